//! An outcome in a few lines for a person.

use std::time::Duration;

use crate::matrix::{Cost, Matrix};
use crate::message::{counted, examples, grouped};
use crate::reduce::{Algorithm, Options, Outcome};

pub fn summary(matrix: &Matrix, outcome: &Outcome, options: &Options, time: Duration) -> String {
    let mut lines = vec![kept(matrix, outcome)];
    if outcome.requirements() > 0 {
        lines.push(covered(matrix, outcome));
    }
    if !outcome.is_optimal() {
        lines.push(gap(outcome, options));
    }
    lines.push(format!("Read as {}. Took {}.", matrix.understood_as, seconds(time)));
    lines.join("\n")
}

fn kept(matrix: &Matrix, outcome: &Outcome) -> String {
    let (size, tests) = (grouped(outcome.selected().len()), counted(outcome.tests(), "test"));
    let mut line = format!("Kept {size} of {tests} ({})", saving(outcome.reduction_rate()));
    if let Some(full) = outcome.full_cost {
        let saved = saving(shortfall(outcome.cost(), full));
        line +=
            &format!(" at a cost of {} of {} ({saved})", grouped(outcome.cost()), grouped(full));
    }
    line + match (outcome.is_optimal(), matrix.is_truncated) {
        (true, false) => ", the proven minimum.",
        (true, true) => ", minimal for this report.",
        (false, _) => ".",
    }
}

fn covered(matrix: &Matrix, outcome: &Outcome) -> String {
    let subject = if outcome.selected().len() == 1 { "It covers" } else { "They cover" };
    let all = match outcome.requirements() {
        1 => "the 1 coverable requirement".to_owned(),
        count => format!("all {} coverable requirements", grouped(count)),
    };
    let names = examples(outcome.uncoverable.iter().map(|&at| matrix.requirements.get(at)));
    match outcome.uncoverable.len() {
        0 => format!("{subject} {all}."),
        1 => format!("{subject} {all}; 1 more is covered by no test: {names}."),
        more => format!("{subject} {all}; {} more are covered by no test: {names}.", grouped(more)),
    }
}

fn gap(outcome: &Outcome, options: &Options) -> String {
    let bound = grouped(outcome.lower_bound());
    let claim = match outcome.full_cost {
        Some(_) => format!("no suite costs less than {bound}"),
        None => format!("the smallest suite has at least {bound}"),
    };
    let is_interrupted = outcome.warnings().iter().any(|warning| warning.code == "interrupted");
    let advice = match options.algorithm {
        _ if is_interrupted => "The search was cut short.".to_owned(),
        Algorithm::Auto | Algorithm::Exact | Algorithm::Local => {
            let longer =
                options.time_limit.map_or(60, |limit| limit.as_secs().saturating_mul(10).max(60));
            format!("To search longer, use --time-limit {longer}s.")
        }
        _ => "The default algorithm searches for a proof.".to_owned(),
    };
    let gap = percent(shortfall(outcome.lower_bound(), outcome.cost()));
    format!("Not proven minimal: {claim}, a gap of {gap}. {advice}")
}

/// What each rule removed, and the time of each phase.
pub fn details(outcome: &Outcome, reading: Duration) -> String {
    let statistics = &outcome.statistics;
    let removed = statistics.removed;
    let rules = [
        ("uncoverable", removed.uncoverable_requirements, "requirements set aside"),
        ("duplicate", removed.duplicate_requirements, "requirements merged"),
        ("implied", removed.implied_requirements, "requirements dropped"),
        ("essential", removed.essential_tests, "tests kept"),
        ("free", removed.free_tests, "tests kept at no cost"),
        ("met", removed.met_requirements, "requirements covered by those"),
        ("subset test", removed.subset_tests, "tests dropped"),
    ];
    let mut lines = vec!["Rules:".to_owned()];
    lines.extend(
        rules.map(|(rule, count, what)| format!("  {rule:<12}{:>10} {what}", grouped(count))),
    );
    lines.push(format!(
        "Core: {} and {} in {}",
        counted(statistics.core_tests, "test"),
        counted(statistics.core_requirements, "requirement"),
        counted(statistics.core_parts, "part"),
    ));
    lines.push("Phases:".to_owned());
    for (phase, time) in [("read", reading)].iter().chain(&statistics.phases.0) {
        lines.push(format!("  {phase:<12}{:>10.1} ms", time.as_secs_f64() * 1e3));
    }
    lines.join("\n")
}

/// The share of `whole` by which `part` is smaller.
fn shortfall(part: Cost, whole: Cost) -> f64 {
    if part == whole { 0.0 } else { 1.0 - part.to_f64() / whole.to_f64() }
}

fn saving(share: f64) -> String {
    if share > 0.0 { format!("−{}", percent(share)) } else { "no saving".to_owned() }
}

/// Never rounded to nothing or to everything unless it is.
fn percent(share: f64) -> String {
    match share * 100.0 {
        percent if percent < 0.05 => "<0.1%".to_owned(),
        percent if percent < 100.0 => format!("{:.1}%", percent.min(99.9)),
        _ => "100%".to_owned(),
    }
}

fn seconds(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds if seconds < 1.0 => format!("{} ms", time.as_millis().max(1)),
        seconds => format!("{seconds:.1} s"),
    }
}

//! An outcome in a few lines for a person.

use std::collections::BTreeMap;
use std::time::Duration;

use super::amounts::{amount, gap, percent, saving, shortfall};
use super::list::Listed;
use crate::bits::Mask;
use crate::matrix::{CostKind, Matrix, Status, TestDetails};
use crate::message::{counted, examples, grouped};
use crate::policy::{Doubt, Policy};
use crate::reduce::{Algorithm, Change, Goal, Options, Outcome};

pub fn summary(
    matrix: &Matrix,
    policy: &Policy,
    outcome: &Outcome,
    options: &Options,
    time: Duration,
) -> String {
    let mut lines = findings(matrix, policy, outcome, options);
    lines.push(format!("Read as {}. Took {}.", matrix.understood_as, seconds(time)));
    lines.join("\n")
}

/// What was kept, what that covers, and how sure this is: a sentence or two each.
pub fn findings(
    matrix: &Matrix,
    policy: &Policy,
    outcome: &Outcome,
    options: &Options,
) -> Vec<String> {
    let lines = [
        Some(kept(matrix, policy, outcome)),
        (outcome.requirements() > 0).then(|| covered(matrix, policy, outcome)),
        (!outcome.is_optimal())
            .then(|| format!("{} {}", unproven(matrix, policy, outcome), advice(outcome, options))),
        shared(matrix, policy, outcome),
        staying(policy, outcome),
        unknown_outcomes(matrix, policy),
        groups(policy, outcome),
        outcome.change.map(change),
        clock(matrix, outcome).or_else(|| caveat(matrix, policy, outcome).map(str::to_owned)),
    ];
    lines.into_iter().flatten().collect()
}

pub fn how_to_run(command: &str, listed: Listed, is_saved: bool) -> String {
    let lead = match (is_saved, listed) {
        (false, _) => "Save this under the name below, and run",
        (true, Listed::Kept) => "Run them with",
        (true, Listed::Dropped) => "Run all but the dropped tests with",
    };
    format!("{lead}:\n  {command}")
}

fn kept(matrix: &Matrix, policy: &Policy, outcome: &Outcome) -> String {
    let (size, tests) = (grouped(outcome.selected().len()), counted(outcome.tests(), "test"));
    let mut line = format!("Kept {size} of {tests} ({})", saving(outcome.reduction_rate()));
    if let Some(full) = outcome.full_cost {
        let saved = saving(shortfall(outcome.cost(), full));
        let [cost, full] = [outcome.cost(), full].map(|cost| amount(matrix, policy, cost));
        line += &format!(" at a cost of {cost} of {full} ({saved})");
    }
    line + &match (outcome.goal, outcome.is_optimal(), matrix.is_truncated) {
        (Goal::MostCovered { budget, .. }, ..) => {
            format!(", within the budget of {}.", amount(matrix, policy, budget))
        }
        (_, true, false) => ", the proven minimum.".into(),
        (_, true, true) => ", minimal for this report.".into(),
        (_, false, _) => ".".into(),
    }
}

fn covered(matrix: &Matrix, policy: &Policy, outcome: &Outcome) -> String {
    let subject = if outcome.selected().len() == 1 { "It covers" } else { "They cover" };
    let mut line = match (outcome.covered(), outcome.requirements()) {
        (1, 1) => format!("{subject} the 1 coverable requirement"),
        (some, all) if some == all => {
            format!("{subject} all {} coverable requirements", grouped(all))
        }
        (some, all) => {
            let (share, all) =
                (percent(some as f64 / all as f64), counted(all, "coverable requirement"));
            let proof = if outcome.is_optimal() { ", the proven most" } else { "" };
            format!("{subject} {} of {all} ({share}){proof}", grouped(some))
        }
    };
    if policy.cover > 1 {
        line += &format!(", each {} times where it can be", grouped(policy.cover));
    }
    let more = |count: usize| {
        format!("; {} more {}", grouped(count), if count == 1 { "is" } else { "are" })
    };
    if !outcome.forbidden_loss.is_empty() {
        line += &(more(outcome.forbidden_loss.len()) + " lost with the forbidden tests");
    }
    let status = |at| matrix.details.status(at);
    let is_gap = |&&at: &&_| match status(at) {
        Some(status) => matches!(status, Status::NotCovered | Status::Survived),
        None => !matrix.details.runs_on_import(at),
    };
    let gaps: Vec<&str> =
        outcome.uncoverable.iter().filter(is_gap).map(|&at| matrix.requirements.get(at)).collect();
    if !gaps.is_empty() {
        line += &format!("{} covered by no test: {}", more(gaps.len()), examples(&gaps));
    }
    line + "." + &untried(matrix, outcome).unwrap_or_default()
}

/// What no test hits, and yet is no gap in the suite.
fn untried(matrix: &Matrix, outcome: &Outcome) -> Option<String> {
    let kind = |at| match matrix.details.status(at) {
        Some(Status::Unviable) => Some(("mutant", "that did not build or load")),
        Some(Status::NotRun) => Some(("mutant", "that did not run")),
        Some(status) if status.is_detected() => Some(("mutant", "with no named killer")),
        None if matrix.details.runs_on_import(at) => Some(("requirement", "run only on import")),
        _ => None,
    };
    let mut counts = BTreeMap::new();
    for kind in outcome.uncoverable.iter().copied().filter_map(kind) {
        *counts.entry(kind).or_default() += 1;
    }
    let parts = counts.into_iter().map(|((noun, what), n)| format!("{} {what}", counted(n, noun)));
    Some(format!(" That leaves aside {}.", parts.reduce(|a, b| format!("{a}, and {b}"))?))
}

fn unproven(matrix: &Matrix, policy: &Policy, outcome: &Outcome) -> String {
    let (claim, gap) = match outcome.goal {
        Goal::LeastCost { bound, .. } => {
            let claim = match outcome.full_cost {
                Some(_) => "no suite costs less than",
                None => "the smallest suite has at least",
            };
            let gap = gap(outcome.cost().to_f64(), bound.to_f64());
            (format!("minimal: {claim} {}", amount(matrix, policy, bound)), gap)
        }
        Goal::MostCovered { bound, .. } => (
            format!("the most: no suite within the budget covers more than {}", grouped(bound)),
            gap(outcome.covered() as f64, bound as f64),
        ),
    };
    let gap = gap.map(|gap| format!(", a gap of {}", percent(gap)));
    format!("Not proven {claim}{}.", gap.unwrap_or_default())
}

fn advice(outcome: &Outcome, options: &Options) -> String {
    if outcome.cheapest_found.is_some() {
        "The saving is within the noise of measured times, so the previous suite comes first."
            .into()
    } else if outcome.warnings().iter().any(|warning| warning.code == "interrupted") {
        "The search was cut short.".to_owned()
    } else if options.algorithm == Algorithm::Local {
        format!(
            "{} Only the default algorithm also raises the bound.",
            search_longer(options.time_limit)
        )
    } else if options.is_search() {
        search_longer(options.time_limit)
    } else {
        "The default algorithm searches for a proof.".to_owned()
    }
}

pub fn search_longer(time_limit: Option<Duration>) -> String {
    let longer = time_limit.map_or(60, |limit| limit.as_secs().saturating_mul(10).max(60));
    format!("To search longer, use --time-limit {longer}s.")
}

fn shared(matrix: &Matrix, policy: &Policy, outcome: &Outcome) -> Option<String> {
    let (cost, all) = (amount(matrix, policy, outcome.shared_cost?), policy.shared_costs(matrix));
    let suite = outcome.suite();
    let paid = grouped(all.iter().filter(|shared| shared.is_paid_by(&suite)).count());
    Some(format!("The cost includes {cost} for {paid} of {}.", counted(all.len(), "shared set-up")))
}

pub fn staying(policy: &Policy, outcome: &Outcome) -> Option<String> {
    let mut counts = BTreeMap::<Doubt, usize>::new();
    policy.staying().for_each(|(_, doubt)| *counts.entry(doubt).or_default() += 1);
    let reasons = counts.iter().map(|(doubt, &n)| format!("{} {}", grouped(n), doubt.in_words()));
    let reasons = reasons.reduce(|all, next| format!("{all}; {next}"))?;
    let staying: usize = counts.values().sum();
    let needed = outcome.kept.len() - staying;
    let (are, stay) =
        (if needed == 1 { "is" } else { "are" }, if staying == 1 { "stays" } else { "stay" });
    let (needed, staying) = (grouped(needed), grouped(staying));
    Some(format!("{needed} {are} needed, and {staying} {stay} for want of evidence: {reasons}."))
}

/// A coverage report does not tell a test that failed from one that passed.
fn unknown_outcomes(matrix: &Matrix, policy: &Policy) -> Option<String> {
    let is_unknown = |facts: &TestDetails| facts.silence.is_some() && facts.outcome.is_none();
    let count = matrix.details.tests().filter(|(_, facts)| is_unknown(facts)).count();
    (count > 0 && policy.evidence.is_heeded()).then(|| {
        let count = counted(count, "test");
        format!(
            "The input has no outcome for {count}, taken to pass; --costs with JUnit XML tells."
        )
    })
}

fn groups(policy: &Policy, outcome: &Outcome) -> Option<String> {
    let all = counted(policy.groups.as_ref()?.all().len(), "group");
    let kept = grouped(outcome.kept.iter().filter(|&&test| policy.leads(test)).count());
    Some(format!(
        "Tests that run only together were kept or dropped whole: {kept} of {all} are kept."
    ))
}

fn change(Change { added, removed, closest }: Change) -> String {
    if added + removed == 0 {
        return "The previous suite is unchanged.".to_owned();
    }
    let proof = if closest { "the least possible" } else { "not proven the least possible" };
    let (added, removed) = (counted(added, "test"), grouped(removed));
    format!("Against the previous suite: {added} added and {removed} removed, {proof}.")
}

pub fn clock(matrix: &Matrix, outcome: &Outcome) -> Option<String> {
    let [reduced, whole] =
        [outcome.suite(), Mask::full(outcome.tests())].map(|suite| matrix.seconds_on_clock(&suite));
    let (reduced, whole) = reduced.zip(whole)?;
    Some(format!(
        "On the clock, with start-up and shared fixtures, expect {reduced:.1} s instead of {whole:.1} s ({}).",
        saving(1.0 - reduced / whole)
    ))
}

fn caveat(matrix: &Matrix, policy: &Policy, outcome: &Outcome) -> Option<&'static str> {
    let kind = policy.costs(matrix).filter(|_| outcome.full_cost > Some(outcome.cost()))?.kind;
    match kind {
        CostKind::Measured | CostKind::Seconds => {
            Some("The saving is of measured test time only: start-up and collection remain.")
        }
        CostKind::Stated => Some(
            "If costs are times, the saving is of measured test time only: start-up and collection remain.",
        ),
        CostKind::Weight => None,
    }
}

/// Each rule's name, how much it removed, and what became of that.
pub fn rules(outcome: &Outcome) -> [(&'static str, usize, &'static str); 7] {
    let removed = outcome.statistics.removed;
    [
        ("uncoverable", removed.uncoverable_requirements, "requirements set aside"),
        ("duplicate", removed.duplicate_requirements, "requirements merged"),
        ("implied", removed.implied_requirements, "requirements dropped"),
        ("essential", removed.essential_tests, "tests kept"),
        ("free", removed.free_tests, "tests kept at no cost"),
        ("met", removed.met_requirements, "requirements covered by those"),
        ("subset test", removed.subset_tests, "tests dropped"),
    ]
}

/// What each rule removed, and the time of each phase.
pub fn details(outcome: &Outcome, reading: Duration) -> String {
    let (statistics, rules) = (&outcome.statistics, rules(outcome));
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
    for (phase, time) in [("read", reading)].iter().chain(&outcome.phases.0) {
        lines.push(format!("  {phase:<12}{:>10.1} ms", time.as_secs_f64() * 1e3));
    }
    lines.join("\n")
}

fn seconds(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds if seconds < 1.0 => format!("{} ms", time.as_millis().max(1)),
        seconds => format!("{seconds:.1} s"),
    }
}

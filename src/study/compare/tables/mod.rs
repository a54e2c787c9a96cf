//! A study as tables for a person: those of each subject, and those across the subjects.

mod across;
mod entry;
mod grid;
mod subject;

pub use across::across;
pub use subject::subject;

use super::Study;
use crate::export::table::Table;
use crate::message::counted;
use crate::study::statistics::SIGNIFICANCE;

pub fn tables(study: &Study) -> Vec<Table> {
    study.subjects.iter().flat_map(|it| subject(study, it)).chain(across(study)).collect()
}

/// How to read the tables, and what repeats them.
pub fn legend(study: &Study) -> Vec<String> {
    let (plan, baseline) = (&study.plan, &study.plan.baseline);
    let (first, last) = (plan.seeds.first().unwrap_or(&0), plan.seeds.last().unwrap_or(&0));
    let runs = counted(plan.seeds.len(), "run");
    let spread = if plan.is_sweep() { "" } else { ", with their interquartile range" };
    let mut lines =
        vec![format!("Means of {runs} (seeds {first} to {last}); times are medians{spread}.")];
    if plan.entrants.len() > 1 {
        lines.push(format!(
            "An asterisk marks a difference from {baseline} at p below {SIGNIFICANCE}. Within a \
             subject, p is Mann-Whitney's, with Holm's correction."
        ));
        if !plan.is_sweep() {
            lines.push(format!("A12 is the chance of a higher figure than {baseline}'s."));
        }
    }
    let of_last = study.subjects.last().into_iter().flat_map(|last| &last.algorithms);
    if study.warnings.iter().any(|warning| warning.code == "interrupted") {
        let fewest = counted(of_last.map(|digest| digest.runs.len()).min().unwrap_or(0), "run");
        lines.push(format!("Interrupted: on the last subject shown, some have only {fewest}."));
    }
    if study.is_evaluated() && !plan.is_sweep() {
        lines.push("By chance is what all suites of the same size lose on average.".into());
    }
    if plan.has_external() {
        lines.push(
            "Net time leaves out the start of an external reducer, until it has read its input."
                .into(),
        );
    }
    lines.push(format!("suitecut {}, {}.", study.version, study.machine));
    lines
}

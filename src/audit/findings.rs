//! An audit in words: a line for each finding, and a summary.

use std::io::{self, Write};

use super::Audit;
use super::optimality::Optimality;
use crate::bits::TestId;
use crate::export::amounts::amount;
use crate::export::list::line_of;
use crate::matrix::Matrix;
use crate::message::{Warning, counted, examples, grouped};
use crate::policy::Policy;

/// `additions` are the tests that would mend a loss.
pub fn write(
    out: &mut dyn Write,
    matrix: &Matrix,
    policy: &Policy,
    audit: &Audit,
    additions: &[TestId],
) -> io::Result<()> {
    let coverage = &audit.coverage;
    let loss = if policy.budget.is_some() { "uncovered" } else { "lost" };
    for &lost in &coverage.lost {
        writeln!(out, "{loss}: {}", line_of(matrix.requirements.get(lost)))?;
    }
    for (finding, tests) in [("missing", &coverage.missing), ("forbidden", &coverage.barred)] {
        for &test in tests {
            writeln!(out, "{finding}: {}", line_of(matrix.tests.get(test)))?;
        }
    }
    if let Some(budget) = policy.budget.filter(|_| coverage.is_within_budget == Some(false)) {
        writeln!(out, "over budget: {} of {budget}", policy.unit(matrix).times(coverage.cost))?;
    }
    audit.unknown.iter().try_for_each(|name| writeln!(out, "unknown: {}", line_of(name)))?;
    audit.false_claims().iter().try_for_each(|claim| writeln!(out, "false: {claim}"))?;
    additions.iter().try_for_each(|&test| writeln!(out, "add: {}", line_of(matrix.tests.get(test))))
}

/// The claims of a result that were neither confirmed nor refuted.
pub fn unchecked(audit: &Audit) -> Option<Warning> {
    let claims = audit.claims.as_ref().filter(|_| audit.has_passed())?;
    let is_by_search = claims.optimality.is_some_and(|it| it.claimed != it.certified);
    let outdated = format!(
        "{}, since this input is read more exactly than when the result was written",
        claims.outdated.join(", ")
    );
    let parts = [
        (!claims.outdated.is_empty()).then_some(outdated.as_str()),
        is_by_search.then_some("the bound beyond the certificate's, which rests on a search"),
        claims.is_closest_by_search.then_some("change.closest, which rests on a search"),
    ];
    let parts = parts.into_iter().flatten().map(String::from).reduce(|a, b| format!("{a}; {b}"))?;
    let message = format!("could not recheck {parts}; to be sure, reduce again");
    Some(Warning::new("unchecked-claims", message))
}

pub fn summary(matrix: &Matrix, policy: &Policy, audit: &Audit) -> String {
    let coverage = &audit.coverage;
    let suite = format!("The suite of {}", counted(audit.suite.count(), "test"));
    let mut all = counted(coverage.coverable, "coverable requirement");
    if policy.cover > 1 {
        all += &format!(", each wanted {} times where it can be", grouped(policy.cover));
    }
    let mut lines = vec![match (coverage.lost.len(), policy.budget) {
        (_, Some(budget)) => {
            let side = if coverage.is_within_budget == Some(true) { "within" } else { "over" };
            let (covered, budget) = (grouped(coverage.covered()), amount(matrix, policy, budget));
            format!("{suite} covers {covered} of {all}, {side} the budget of {budget}.")
        }
        (0, None) => format!("{suite} loses none of {all}."),
        (lost, None) => format!("{suite} loses {} of {all}.", grouped(lost)),
    }];
    let mut note = |count, before: &str, noun, after: &str| {
        lines.extend((count > 0).then(|| format!("{before} {}{after}.", counted(count, noun))));
    };
    note(coverage.missing.len(), "It lacks", "test", " that the policy calls for");
    note(coverage.barred.len(), "It has", "forbidden test", "");
    note(audit.unknown.len(), "It also has", "name", " that the input does not know");
    let mut doubts = coverage.missing.iter().filter_map(|&test| policy.evidence.doubt(test));
    if let Some(first) = doubts.next() {
        let (count, why) = (counted(1 + doubts.count(), "test"), first.in_words());
        lines.push(format!("There is no evidence for dropping {count}; the first {why}."));
    }
    if !audit.left_to_imports.is_empty() {
        let count = counted(audit.left_to_imports.len(), "requirement");
        let labels = examples(audit.left_to_imports.iter().map(|&at| matrix.requirements.get(at)));
        lines.push(format!("It runs {count} on import only, and in no test: {labels}."));
    }
    if !audit.false_claims().is_empty() {
        lines.push(
            "The result does not hold for this input: one of the two has been changed.".into(),
        );
    }
    if let Some(claims) = audit.claims.as_ref().filter(|_| audit.has_passed()) {
        lines.extend(claims.optimality.map(|it| in_words(&it, policy.budget.is_some())));
        lines.push(
            "Its warnings, and the version and solver that made it, are not rechecked.".into(),
        );
    }
    lines.push(format!("Read as {}.", matrix.understood_as));
    lines.join("\n")
}

fn in_words(optimality: &Optimality, has_budget: bool) -> String {
    let Optimality { reached, certified, claimed } = *optimality;
    let (measure, best, beyond) = match has_budget {
        true => ("coverage", "maximal", "within the budget covers more"),
        false => ("cost", "minimal", "costs less"),
    };
    let proves =
        format!("the certificate proves that no suite {beyond} than {}", grouped(certified));
    let figure = format!("{measure} of {}", grouped(reached));
    if certified == reached {
        format!("It is {best}: {proves}.")
    } else if claimed == reached {
        format!(
            "That its {figure} is {best} rests on the search, which is not rechecked; {proves}."
        )
    } else if claimed != certified {
        let claimed = grouped(claimed);
        format!(
            "Its {figure} is not proven {best}: {proves}, and the bound of {claimed} rests on the search."
        )
    } else {
        format!("Its {figure} is not proven {best}: {proves}.")
    }
}

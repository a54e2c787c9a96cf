//! An audit in words: a line for each finding, and a summary.

use std::io::{self, Write};

use super::{Audit, Optimality};
use crate::export::amounts::amount;
use crate::export::list::line_of;
use crate::matrix::Matrix;
use crate::message::{counted, grouped};
use crate::policy::Policy;

pub fn write(
    out: &mut dyn Write,
    matrix: &Matrix,
    policy: &Policy,
    audit: &Audit,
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
    audit.false_claims.iter().try_for_each(|claim| writeln!(out, "false: {claim}"))
}

pub fn summary(matrix: &Matrix, policy: &Policy, audit: &Audit) -> String {
    let coverage = &audit.coverage;
    let suite = format!("The suite of {}", counted(audit.size, "test"));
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
    if !audit.false_claims.is_empty() {
        lines.push(
            "The result does not hold for this input: one of the two has been changed.".into(),
        );
    }
    let optimality = audit.optimality.as_ref().filter(|_| audit.has_passed());
    lines.extend(optimality.map(|optimality| in_words(optimality, policy.budget.is_some())));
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

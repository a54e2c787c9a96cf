//! Says why there are no rows.

use super::sets::{MOST_TUPLES, MOST_TUPLES_OF_A_SET};
use super::solver::MOST_DEAD_ENDS;
use super::space::PairwiseFailure;
use crate::error::Error;
use crate::message::grouped;

const SMALLER: &str = "lower --strength, or give the parameters fewer values";

pub fn explain(failure: PairwiseFailure) -> Error {
    match failure {
        PairwiseFailure::Contradiction { lines, has_invalid } => {
            let row = if has_invalid { "row without an invalid value" } else { "row" };
            let culprits = match lines.len() {
                1 => "this constraint".to_owned(),
                _ => format!("the constraints on {} together", line_list(&lines)),
            };
            let error =
                Error::new(format!("the model is contradictory: no {row} obeys {culprits}"));
            if let [line] = lines[..] { error.at_line(line) } else { error }
        }
        PairwiseFailure::TooHard => {
            let limit = grouped(MOST_DEAD_ENDS);
            Error::new(format!("the constraints are too hard: no verdict after {limit} dead ends"))
                .fix("simplify them, or split the model")
        }
        PairwiseFailure::TooManyTuples => {
            let limit = grouped(MOST_TUPLES);
            Error::new(format!("there are more than {limit} combinations to cover")).fix(SMALLER)
        }
        PairwiseFailure::TooManyRows => {
            let limit = grouped(MOST_TUPLES_OF_A_SET);
            Error::new(format!(
                "some parameters have more than {limit} combinations, a row for each"
            ))
            .fix(SMALLER)
        }
        PairwiseFailure::Interrupted => Error::interrupted(),
        PairwiseFailure::Fault(fault) => {
            Error::new(format!("the rows failed their check: {fault}"))
                .fix("this is a fault in suitecut; please report it with the model and the options")
        }
    }
}

/// `line 3`, `lines 3, 4 and 9`.
pub fn line_list(lines: &[u64]) -> String {
    const MOST: usize = 12;
    let mut shown: Vec<String> = lines.iter().take(MOST).map(u64::to_string).collect();
    if lines.len() > MOST {
        shown.push(format!("{} more", grouped(lines.len() - MOST)));
    }
    match shown.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("lines {} and {last}", rest.join(", ")),
        _ => format!("line {}", shown.concat()),
    }
}

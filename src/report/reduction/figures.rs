//! The few large numbers at the top of the page.

use crate::export::amounts::{percent, rounded_amount, saving, shortfall};
use crate::matrix::Matrix;
use crate::message::grouped;
use crate::policy::Policy;
use crate::reduce::{Outcome, Proof};

pub struct Figure {
    pub title: &'static str,
    pub value: String,
    pub note: String,
    /// How much of its bar is filled, from 0 to 1.
    pub share: Option<f64>,
}

pub fn figures(matrix: &Matrix, policy: &Policy, outcome: &Outcome) -> Vec<Figure> {
    let all = [
        Some(tests(outcome)),
        cost(matrix, policy, outcome),
        (outcome.requirements() > 0).then(|| covered(outcome)),
        Some(proof(matrix, policy, outcome)),
    ];
    all.into_iter().flatten().collect()
}

fn tests(outcome: &Outcome) -> Figure {
    let rate = outcome.reduction_rate();
    Figure {
        title: "Tests kept",
        value: grouped(outcome.kept.len()),
        note: format!("of {} ({})", grouped(outcome.tests()), saving(rate)),
        share: Some(1.0 - rate),
    }
}

fn cost(matrix: &Matrix, policy: &Policy, outcome: &Outcome) -> Option<Figure> {
    let (cost, full) = (outcome.cost(), outcome.full_cost?);
    let saved = shortfall(cost, full);
    Some(Figure {
        title: match (policy.counts_seconds(matrix), outcome.shared_cost) {
            (true, Some(_)) => "Time of tests and shared set-ups",
            (true, None) => "Measured test time only",
            (false, _) => "Cost",
        },
        value: rounded_amount(matrix, policy, cost),
        note: format!("of {} ({})", rounded_amount(matrix, policy, full), saving(saved)),
        share: Some(1.0 - saved),
    })
}

fn covered(outcome: &Outcome) -> Figure {
    let share = outcome.covered() as f64 / outcome.requirements() as f64;
    let mut note = format!("of {} coverable ({})", grouped(outcome.requirements()), percent(share));
    if !outcome.forbidden_loss.is_empty() {
        note += &format!("; {} more are lost", grouped(outcome.forbidden_loss.len()));
    }
    let value = grouped(outcome.covered());
    Figure { title: "Requirements covered", value, note, share: Some(share) }
}

fn proof(matrix: &Matrix, policy: &Policy, outcome: &Outcome) -> Figure {
    let (value, note) = match outcome.proof() {
        Proof::Certificate => ("Proven", "by a certificate"),
        Proof::Search => ("Proven", "by exhaustive search"),
        Proof::None => ("Not proven", "the gap is given below"),
    };
    let title = match (policy.budget, matrix.is_truncated) {
        (Some(_), _) => "Most within the budget",
        (None, true) => "Minimal for this report",
        (None, false) if outcome.full_cost.is_some() => "Least cost",
        (None, false) => "Fewest tests",
    };
    Figure { title, value: value.to_owned(), note: note.to_owned(), share: None }
}

//! Costs and shares as every summary and page writes them.

use crate::matrix::{Cost, Matrix, TimeUnit};
use crate::message::grouped;
use crate::policy::Policy;

/// A cost, with its unit if that is known.
pub fn amount(matrix: &Matrix, policy: &Policy, cost: Cost) -> String {
    match policy.counts_seconds(matrix) {
        true => format!("{} {}", grouped(cost), matrix.time_unit.symbol),
        false => grouped(cost),
    }
}

/// With seconds to the millisecond, for a glance or a column.
pub fn rounded_amount(matrix: &Matrix, policy: &Policy, cost: Cost) -> String {
    let is_in_seconds = policy.counts_seconds(matrix) && matrix.time_unit == TimeUnit::SECONDS;
    match cost.to_f64() {
        _ if !is_in_seconds => amount(matrix, policy, cost),
        seconds if seconds > 0.0 && seconds < 0.0005 => "<0.001 s".into(),
        seconds => format!("{} s", grouped(format!("{seconds:.3}"))),
    }
}

/// The share of `whole` by which `part` is smaller.
pub fn shortfall(part: Cost, whole: Cost) -> f64 {
    if part == whole { 0.0 } else { 1.0 - part.to_f64() / whole.to_f64() }
}

/// How far a suite's cost or coverage is from its bound, as a share of the bound. `None` where
/// only the bound is zero.
pub fn gap(figure: f64, bound: f64) -> Option<f64> {
    if figure == bound { Some(0.0) } else { (bound > 0.0).then(|| (figure - bound).abs() / bound) }
}

pub fn saving(share: f64) -> String {
    if share > 0.0 { format!("−{}", percent(share)) } else { "no saving".to_owned() }
}

/// Never rounded to nothing or to everything unless it is.
pub fn percent(share: f64) -> String {
    match share * 100.0 {
        0.0 => "0%".to_owned(),
        percent if percent < 0.05 => "<0.1%".to_owned(),
        percent if percent < 100.0 => format!("{:.1}%", percent.min(99.9)),
        100.0 => "100%".to_owned(),
        percent => format!("{:.1}%", percent.max(100.1)),
    }
}

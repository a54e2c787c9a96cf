//! Orders numbers and outputs, taking those that are close for equal.

use std::cmp::Ordering;

use super::printed::tokens;
use crate::generate::expression::{Numeric, Operator};
use crate::generate::model::Tolerance;

/// Far above the rounding of a few operations on doubles, and far below most faults.
const ROUNDING: f64 = 1e-9;

pub fn order_numbers(left: Numeric, right: Numeric, tolerance: Tolerance) -> Option<Ordering> {
    let order = left.partial_cmp(&right)?;
    let size = left.real().abs().max(right.real().abs());
    let allowed = match (tolerance, left, right) {
        (Tolerance::Rounding, Numeric::Whole(_), Numeric::Whole(_)) => return Some(order),
        (Tolerance::Rounding, ..) => ROUNDING * size.max(1.0),
        (Tolerance::Absolute(allowed), ..) => allowed,
        (Tolerance::Relative(share), ..) => share * size,
    };
    let is_close =
        size.is_finite() && left.apply(Operator::Subtract, right).real().abs() <= allowed;
    Some(if is_close { Ordering::Equal } else { order })
}

/// The first tokens that differ decide. A number and a text have no order.
pub fn order_outputs(left: &str, right: &str, tolerance: Tolerance) -> Option<Ordering> {
    let (mut left, mut right) = (tokens(left), tokens(right));
    loop {
        let order = match (left.next(), right.next()) {
            (Some(left), Some(right)) => order_tokens(left, right, tolerance)?,
            (left, right) => return Some(left.is_some().cmp(&right.is_some())),
        };
        if order.is_ne() {
            return Some(order);
        }
    }
}

fn order_tokens(left: &str, right: &str, tolerance: Tolerance) -> Option<Ordering> {
    use Tolerance::{Absolute, Relative, Rounding};
    let is_exact = matches!(tolerance, Rounding | Absolute(0.0) | Relative(0.0));
    if let Some(order) = order_integers(left, right).filter(|_| is_exact) {
        return Some(order);
    }
    match (Numeric::parse(left), Numeric::parse(right)) {
        (Some(left), Some(right)) => order_numbers(left, right, tolerance),
        (None, None) => Some(left.cmp(right)),
        _ => None,
    }
}

/// By their digits, since a factorial soon passes 128 bits. `None` unless both have the same sign.
fn order_integers(left: &str, right: &str) -> Option<Ordering> {
    if let Some((left, right)) = left.strip_prefix('-').zip(right.strip_prefix('-')) {
        return order_digits(right, left);
    }
    order_digits(left, right)
}

fn order_digits(left: &str, right: &str) -> Option<Ordering> {
    let are_digits = [left, right]
        .iter()
        .all(|text| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit()));
    let [left, right] = [left, right].map(|text| text.trim_start_matches('0'));
    are_digits.then(|| (left.len(), left).cmp(&(right.len(), right)))
}

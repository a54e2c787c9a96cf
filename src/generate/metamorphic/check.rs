//! Decides whether two outputs are as a relation expects.

use std::cell::Cell;

use super::input::ProgramInput;
use super::printed::Printed;
use super::tolerance::{order_numbers, order_outputs};
use crate::generate::expression::{Comparison, Datum, Operand, Output, RelationRun, Scope};
use crate::generate::model::{Relation, Tolerance};

pub const UNDEFINED: &str = "the comparison is undefined for the outputs";

pub enum RelationVerdict {
    Holds,
    Violated,
    Skipped(&'static str),
}

struct Pair<'a> {
    input: &'a ProgramInput,
    source: &'a Printed,
    follow_up: &'a Printed,
    tolerance: Tolerance,
    has_seen_follow_up: Cell<bool>,
    is_undefined: Cell<bool>,
}

pub fn check(
    relation: &Relation,
    input: &ProgramInput,
    source: &Printed,
    follow_up: &Printed,
) -> RelationVerdict {
    let (has_seen_follow_up, is_undefined) = Default::default();
    let tolerance = relation.tolerance;
    let pair = Pair { input, source, follow_up, tolerance, has_seen_follow_up, is_undefined };
    match relation.expected.evaluate(&pair) {
        Some(false) => RelationVerdict::Violated,
        Some(true) if pair.has_seen_follow_up.get() => RelationVerdict::Holds,
        Some(true) => RelationVerdict::Skipped("EXPECT asks nothing of the follow-up"),
        None if !pair.is_undefined.get() => {
            RelationVerdict::Skipped("a result parameter has no value")
        }
        None if are_unlike(source, follow_up, relation) => RelationVerdict::Violated,
        None => RelationVerdict::Skipped(UNDEFINED),
    }
}

/// Whether one has a number where the other has none, in a part that the relation reads.
fn are_unlike(one: &Printed, other: &Printed, relation: &Relation) -> bool {
    let mut outputs = relation.expected.outputs().into_iter();
    outputs.any(|output| !one.shape(output.word).eq(other.shape(output.word)))
}

impl Scope for Pair<'_> {
    fn parameter(&self, parameter: usize) -> Option<&Datum> {
        self.input.parameter(parameter)
    }

    fn output(&self, output: Output) -> Option<&Datum> {
        if output.run == RelationRun::Source {
            return Some(self.source.word(output.word));
        }
        self.has_seen_follow_up.set(true);
        Some(self.follow_up.word(output.word))
    }

    /// What is undefined decides nothing, or `<>` and `NOT` would let any garbage pass.
    fn compare(
        &self,
        left: Operand<'_>,
        comparison: Comparison,
        right: Operand<'_>,
    ) -> Option<bool> {
        let is_nan = |side: Operand<'_>| side.number.is_some_and(|number| number.real().is_nan());
        let asks_order = !matches!(comparison, Comparison::Equal | Comparison::Unequal);
        let order = match (left.text.zip(right.text), left.number.zip(right.number)) {
            _ if is_nan(left) || is_nan(right) => None,
            // As text, `9ms` would be more than `10ms`.
            (_, None) if left.is_output && right.is_output && asks_order => None,
            (Some((one, other)), _) if left.is_output && right.is_output => {
                order_outputs(&one.written, &other.written, self.tolerance)
            }
            (_, Some((left, right))) => order_numbers(left, right, self.tolerance),
            (texts, None) => texts.map(|(left, right)| left.key.cmp(&right.key)),
        };
        self.is_undefined.set(self.is_undefined.get() || order.is_none());
        order.map(|order| comparison.admits(order))
    }
}

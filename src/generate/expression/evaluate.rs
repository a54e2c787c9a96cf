//! Evaluates on a row that may be partial: `None` is "not decided yet".

use std::cmp::Ordering;

use super::{Atom, Comparison, Condition, Datum, Numeric, Output, Term, Text, wildcard};

pub trait Scope {
    fn parameter(&self, parameter: usize) -> Option<&Datum>;

    fn output(&self, _output: Output) -> Option<&Datum> {
        None
    }

    /// What is undefined is unequal to everything, and nothing else.
    fn compare(
        &self,
        left: Operand<'_>,
        comparison: Comparison,
        right: Operand<'_>,
    ) -> Option<bool> {
        let order = match left.number.zip(right.number) {
            Some((left, right)) => left.partial_cmp(&right),
            None => left.text.zip(right.text).map(|(left, right)| left.key.cmp(&right.key)),
        };
        Some(order.map_or(comparison == Comparison::Unequal, |order| comparison.admits(order)))
    }
}

/// The value of a term.
#[derive(Clone, Copy)]
pub struct Operand<'a> {
    pub number: Option<Numeric>,
    pub text: Option<&'a Text>,
    pub is_output: bool,
}

impl Condition {
    pub fn evaluate(&self, scope: &impl Scope) -> Option<bool> {
        match self {
            Self::Not(inner) => inner.evaluate(scope).map(|holds| !holds),
            Self::All(parts) => settle(false, parts.iter().map(|part| part.evaluate(scope))),
            Self::Any(parts) => settle(true, parts.iter().map(|part| part.evaluate(scope))),
            Self::If { test, then, otherwise } => {
                let otherwise =
                    || otherwise.as_ref().map_or(Some(true), |branch| branch.evaluate(scope));
                match test.evaluate(scope) {
                    Some(true) => then.evaluate(scope),
                    Some(false) => otherwise(),
                    None => then.evaluate(scope).filter(|&holds| otherwise() == Some(holds)),
                }
            }
            Self::Atom(atom) => atom.evaluate(scope),
        }
    }
}

/// One part that is `decisive` decides, whatever the others turn out to be.
fn settle(decisive: bool, parts: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(!decisive);
    for part in parts {
        match part {
            Some(holds) if holds == decisive => return part,
            Some(_) => {}
            None => result = None,
        }
    }
    result
}

impl Atom {
    fn evaluate(&self, scope: &impl Scope) -> Option<bool> {
        match self {
            Self::Compare(left, comparison, right) => {
                scope.compare(left.evaluate(scope)?, *comparison, right.evaluate(scope)?)
            }
            Self::In { term, set, is_negated } => {
                let value = term.evaluate(scope)?;
                let equals = |member: &Term| {
                    scope.compare(value, Comparison::Equal, member.evaluate(scope)?)
                };
                Some(settle(true, set.iter().map(equals))? != *is_negated)
            }
            Self::Like { term, pattern, is_negated } => {
                let texts = pattern.evaluate(scope)?.text.zip(term.evaluate(scope)?.text);
                let is_like =
                    |(pattern, text): (&Text, &Text)| wildcard::matches(&pattern.key, &text.key);
                Some(texts.is_some_and(is_like) != *is_negated)
            }
            Self::IsInvalid { parameter, is_negated } => {
                Some(scope.parameter(*parameter)?.is_invalid != *is_negated)
            }
        }
    }
}

impl Comparison {
    pub fn admits(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }
}

impl Term {
    pub fn evaluate<'a>(&'a self, scope: &'a impl Scope) -> Option<Operand<'a>> {
        let is_output = matches!(self, Self::Output(_));
        let of =
            |datum: &'a Datum| Operand { number: datum.number, text: Some(&datum.text), is_output };
        let number = |term: &Self| Some(term.evaluate(scope)?.number.unwrap_or(Numeric::UNDEFINED));
        let result = match self {
            Self::Text(text) => return Some(Operand { number: None, text: Some(text), is_output }),
            Self::Parameter(parameter) => return scope.parameter(*parameter).map(of),
            Self::Output(output) => return scope.output(*output).map(of),
            Self::Number(number) | Self::Named(_, number) => *number,
            Self::Minus(inner) => number(inner)?.negated(),
            Self::Chain(first, rest) => {
                rest.iter().try_fold(number(first)?, |left, (operator, right)| {
                    Some(left.apply(*operator, number(right)?))
                })?
            }
            Self::Call(function, arguments) => function.call(arguments.iter().map(number))?,
        };
        Some(Operand { number: Some(result), text: None, is_output })
    }
}

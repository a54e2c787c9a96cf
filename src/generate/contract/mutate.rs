//! The mutation operators: each gives a copy of a condition with one change.

use serde::Serialize;

use crate::generate::expression::{Atom, Comparison, Condition, Numeric, Operator};
use crate::generate::model::ParameterModel;

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum MutationKind {
    Relational,
    Logical,
    Negated,
    Removed,
    Constant,
}

pub struct Mutation {
    pub kind: MutationKind,
    /// Of the smallest condition that shows it.
    pub change: String,
    pub result: Condition,
}

pub fn mutations(model: &ParameterModel, condition: &Condition) -> Vec<Mutation> {
    let original = model.print(condition);
    let mutation = |(kind, result)| Mutation {
        kind,
        change: format!("{original}  →  {}", model.print(&result)),
        result,
    };
    let mut found: Vec<Mutation> = at_root(condition).into_iter().map(mutation).collect();
    for (position, part) in parts(&mut condition.clone()).into_iter().enumerate() {
        let mut inner = mutations(model, part);
        // Negating what NOT applies to is the same as dropping the NOT.
        if matches!(condition, Condition::Not(_)) {
            inner.remove(0);
        }
        for Mutation { kind, change, result: part } in inner {
            let mut result = condition.clone();
            *parts(&mut result)[position] = part;
            found.push(Mutation { kind, change, result });
        }
    }
    found
}

fn parts(condition: &mut Condition) -> Vec<&mut Condition> {
    match condition {
        Condition::Not(inner) => vec![inner],
        Condition::All(parts) | Condition::Any(parts) => parts.iter_mut().collect(),
        Condition::If { test, then, otherwise } => {
            [test, then].into_iter().chain(otherwise).map(Box::as_mut).collect()
        }
        Condition::Atom(_) => Vec::new(),
    }
}

/// The negation comes first, where there is one.
fn at_root(condition: &Condition) -> Vec<(MutationKind, Condition)> {
    let mut found = vec![(MutationKind::Negated, Condition::Not(condition.clone().into()))];
    match condition {
        Condition::Not(inner) => return vec![(MutationKind::Negated, *inner.clone())],
        Condition::If { test, then, otherwise } => {
            let rule = |test, then: &Condition| {
                (
                    MutationKind::Removed,
                    Condition::If { test, then: then.clone().into(), otherwise: None },
                )
            };
            found = vec![(MutationKind::Removed, *then.clone())];
            if let Some(otherwise) = otherwise {
                let denied = Condition::Not(test.clone()).into();
                found.extend([rule(test.clone(), then), rule(denied, otherwise)]);
            }
        }
        Condition::All(parts) => {
            found.extend((1..parts.len()).map(|gap| {
                let sides =
                    [&parts[..gap], &parts[gap..]].map(|side| join(Condition::All, side.to_vec()));
                (MutationKind::Logical, Condition::Any(sides.into()))
            }));
            found.extend(
                omissions(parts).map(|rest| (MutationKind::Removed, join(Condition::All, rest))),
            );
        }
        Condition::Any(parts) => {
            found.extend((1..parts.len()).map(|gap| {
                let both = [Condition::All(parts[gap - 1..=gap].to_vec())];
                let parts = [&parts[..gap - 1], &both, &parts[gap + 1..]].concat();
                (MutationKind::Logical, join(Condition::Any, parts))
            }));
            found.extend(
                omissions(parts).map(|rest| (MutationKind::Removed, join(Condition::Any, rest))),
            );
        }
        Condition::Atom(atom) => {
            found.extend(
                of_atom(atom).into_iter().map(|(kind, mutated)| (kind, Condition::Atom(mutated))),
            );
        }
    }
    found
}

fn of_atom(atom: &Atom) -> Vec<(MutationKind, Atom)> {
    let mut found = Vec::new();
    match atom {
        Atom::Compare(left, comparison, right) => {
            let others = Comparison::ALL.into_iter().filter(|other| other != comparison);
            let compare = |other| Atom::Compare(left.clone(), other, right.clone());
            found.extend(others.map(|other| (MutationKind::Relational, compare(other))));
        }
        &Atom::In { ref term, ref set, is_negated } => {
            let within = |set| Atom::In { term: term.clone(), set, is_negated };
            found.extend(omissions(set).map(|set| (MutationKind::Removed, within(set))));
        }
        Atom::Like { .. } | Atom::IsInvalid { .. } => {}
    }
    for (position, number) in atom.clone().constants().into_iter().enumerate() {
        for operator in [Operator::Subtract, Operator::Add] {
            let mut moved = atom.clone();
            *moved.constants()[position] = number.apply(operator, Numeric::Whole(1));
            found.push((MutationKind::Constant, moved));
        }
    }
    found
}

/// Each way to leave out one item, if another remains.
fn omissions<T: Clone>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    let positions = (0..items.len()).filter(|_| items.len() > 1);
    positions.map(|position| [&items[..position], &items[position + 1..]].concat())
}

fn join(connective: fn(Vec<Condition>) -> Condition, mut parts: Vec<Condition>) -> Condition {
    if parts.len() == 1 { parts.remove(0) } else { connective(parts) }
}

//! Pairs the units that a file had with those that it has.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::import::collected::project::{Kind, Outline};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnitChange {
    Added,
    Removed,
    /// Of a function or a class, or the place of a unit among those that it acts on.
    Header,
    Body,
    Doc,
    /// Only its place among others that may enter themselves somewhere, as routes do.
    Rank,
}

/// For each new unit, the old one that it was and how it differs. `is_run_in_order` holds of Python's
/// statements, and not of Rust's items.
pub fn pair(
    old: &[&Outline],
    new: &[Outline],
    is_run_in_order: bool,
) -> Vec<Option<(usize, Option<UnitChange>)>> {
    let mut partners = vec![None; new.len()];
    let mut is_taken = vec![false; old.len()];
    // First the equal ones, since several may have one name. A statement is known by its syntax alone.
    for is_exact in [true, false] {
        let key = |unit: &Outline| {
            let by_syntax = is_exact || matches!(unit.kind, Kind::Import | Kind::Statement);
            (unit.kind, unit.name.clone(), by_syntax.then(|| unit.fingerprint.clone()))
        };
        let mut free = FxHashMap::<_, VecDeque<usize>>::default();
        for at in (0..old.len()).filter(|&at| !is_taken[at]) {
            free.entry(key(old[at])).or_default().push_back(at);
        }
        for (unit, partner) in new.iter().zip(&mut partners).filter(|(_, it)| it.is_none()) {
            *partner = free.get_mut(&key(unit)).and_then(VecDeque::pop_front);
            if let Some(at) = *partner {
                is_taken[at] = true;
            }
        }
    }
    let is_displaced = displaced(&partners, |a, b| is_run_in_order && order_matters(new, a, b));
    let is_outranked = displaced(&partners, |a, b| {
        is_run_in_order && may_register(&new[a]) && may_register(&new[b])
    });
    let change = |at: usize, was: &Outline| match &new[at] {
        unit if is_displaced[at] || unit.header != was.header => Some(UnitChange::Header),
        unit if is_outranked[at]
            && (&unit.fingerprint, &unit.doc) != (&was.fingerprint, &was.doc) =>
        {
            Some(UnitChange::Header)
        }
        _ if is_outranked[at] => Some(UnitChange::Rank),
        unit if unit.fingerprint == was.fingerprint => {
            (unit.doc != was.doc).then_some(UnitChange::Doc)
        }
        unit if unit.kind == Kind::Function => Some(UnitChange::Body),
        _ => Some(UnitChange::Header),
    };
    partners.iter().enumerate().map(|(at, it)| it.map(|was| (was, change(at, old[was])))).collect()
}

fn may_register(unit: &Outline) -> bool {
    unit.is_opaque && unit.kind != Kind::Import
}

/// The units that have changed places with one for which that `matters`.
fn displaced(partners: &[Option<usize>], matters: impl Fn(usize, usize) -> bool) -> Vec<bool> {
    let mut is_displaced = vec![false; partners.len()];
    let paired: Vec<(usize, usize)> =
        partners.iter().enumerate().filter_map(|(at, was)| Some((at, (*was)?))).collect();
    if paired.is_sorted_by_key(|&(_, was)| was) {
        return is_displaced;
    }
    for (count, &(later, was)) in paired.iter().enumerate() {
        for &(earlier, _) in paired[..count].iter().filter(|&&(_, other)| other > was) {
            if matters(earlier, later) {
                (is_displaced[earlier], is_displaced[later]) = (true, true);
            }
        }
    }
    is_displaced
}

fn order_matters(units: &[Outline], earlier: usize, later: usize) -> bool {
    let (a, b) = (&units[earlier], &units[later]);
    let sets = |unit: &Outline, name: &str| {
        let written = if unit.kind == Kind::Function { "" } else { &unit.writes };
        unit.defines.split(' ').chain(written.split(' ')).any(|defined| defined == name)
    };
    let reads =
        |unit: &Outline, other| unit.uses.split_ascii_whitespace().any(|it| sets(other, it));
    let statements = a.kind == Kind::Statement && b.kind == Kind::Statement;
    let is_effect = |unit: &Outline| unit.kind == Kind::Statement && unit.is_opaque;
    match a.parent == b.parent {
        true if (a.defines == "*" || b.defines == "*")
            && (a.kind, b.kind) != (Kind::Import, Kind::Import) =>
        {
            true
        }
        true if a.defines == "*" && b.defines == "*" => true,
        // The fields of a class have an order, and so have effects.
        true if statements && a.parent.is_some() => true,
        true if a.kind != Kind::Function
            && b.kind != Kind::Function
            && (is_effect(a) || is_effect(b)) =>
        {
            true
        }
        true => {
            a.defines.split_ascii_whitespace().any(|it| sets(b, it)) || reads(a, b) || reads(b, a)
        }
        // The body of a class runs where the class stands.
        false => b.parent.is_none() && !a.name.contains("<locals>") && reads(a, b),
    }
}

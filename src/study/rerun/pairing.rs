//! Finds each requirement of one run in another run of the same program.

use rustc_hash::FxHashMap;

use crate::bits::{Per, RequirementId, ids};
use crate::matrix::Matrix;

/// Equal labels pair up in order, and only if both runs have as many: a guess could hide a loss.
pub fn partners(old: &Matrix, new: &Matrix) -> Per<RequirementId, Option<RequirementId>> {
    let mut partners = Per::filled(None, old.requirements.len());
    let theirs = by_label(new);
    for (label, own) in by_label(old) {
        let others = theirs.get(label).filter(|others| others.len() == own.len());
        for (&at, &other) in own.iter().zip(others.into_iter().flatten()) {
            partners[at] = Some(other);
        }
    }
    partners
}

fn by_label(matrix: &Matrix) -> FxHashMap<&str, Vec<RequirementId>> {
    let mut groups: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for at in ids(matrix.requirements.len()) {
        groups.entry(matrix.requirements.get(at)).or_default().push(at);
    }
    groups
}

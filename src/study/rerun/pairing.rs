//! Finds each requirement of one run in another run of the same program.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::bits::{Mask, Per, RequirementId, ids};
use crate::matrix::Matrix;

type Partners = Per<RequirementId, Option<RequirementId>>;

/// Requirements that are alike pair up in order, and only if both runs have as many: a guess could
/// hide a loss.
pub fn partners(old: &Matrix, new: &Matrix) -> Partners {
    let mut partners = Per::filled(None, old.requirements.len());
    pair(old, new, &mut partners, |matrix, at| {
        Some((matrix.details.place(at)?.file, identity(matrix, at)?))
    });
    // A function whose very syntax is known can be followed into another file.
    pair(old, new, &mut partners, |matrix, at| identity(matrix, at).filter(|it| !it[1].is_empty()));
    // Where both runs know a function's syntax and that has changed, equal labels are chance.
    let has_syntax = |matrix: &Matrix| {
        ids(matrix.requirements.len())
            .any(|at| identity(matrix, at).is_some_and(|it| !it[1].is_empty()))
    };
    let has_both = has_syntax(old) && has_syntax(new);
    pair(old, new, &mut partners, |matrix, at| {
        let is_known = has_both && identity(matrix, at).is_some_and(|it| !it[1].is_empty());
        (!is_known).then(|| matrix.requirements.get(at))
    });
    partners
}

/// The function, its fingerprint, the kind and the change.
fn identity(matrix: &Matrix, at: RequirementId) -> Option<[&str; 4]> {
    let (anchor, place) = (matrix.details.anchor(at)?, matrix.details.place(at)?);
    Some([anchor.function, anchor.fingerprint, place.operator, anchor.change])
}

/// Pairs up those that have no partner yet.
fn pair<'m, Key: Hash + Eq>(
    old: &'m Matrix,
    new: &'m Matrix,
    partners: &mut Partners,
    key: impl Fn(&'m Matrix, RequirementId) -> Option<Key>,
) {
    let taken = Mask::of(new.requirements.len(), partners.iter().flatten().copied());
    let groups = |matrix: &'m Matrix, is_free: &dyn Fn(RequirementId) -> bool| {
        let mut groups: FxHashMap<Key, Vec<RequirementId>> = FxHashMap::default();
        for at in ids(matrix.requirements.len()).filter(|&at| is_free(at)) {
            if let Some(key) = key(matrix, at) {
                groups.entry(key).or_default().push(at);
            }
        }
        for group in groups.values_mut() {
            group.sort_by_key(|&at| matrix.details.anchor(at).map(|anchor| anchor.position));
        }
        groups
    };
    let (ours, theirs) =
        (groups(old, &|at| partners[at].is_none()), groups(new, &|at| !taken.contains(at)));
    for (key, group) in ours {
        let others = theirs.get(&key).filter(|others| others.len() == group.len());
        for (&at, &other) in group.iter().zip(others.into_iter().flatten()) {
            partners[at] = Some(other);
        }
    }
}

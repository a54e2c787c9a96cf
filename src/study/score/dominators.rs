//! The classes of mutants with equal killers that no other mutant implies.
//!
//! A implies B if A has killers and they all kill B too.

use crate::bits::{Id, Mask, Per, RequirementId, Sets, TestId, ids, transpose};
use crate::matrix::Matrix;
use crate::simplify::Supersets;

/// In input order, as are the mutants of each.
pub fn classes(matrix: &Matrix) -> Vec<Vec<RequirementId>> {
    // Equal tests tell no mutants apart, and real inputs are full of them.
    let first_equal = matrix.rows.first_equals();
    let tests: Vec<TestId> = ids(first_equal.len()).filter(|&t| first_equal[t] == t).collect();
    let mut killers = transpose(&matrix.rows, &tests);

    let first_equal = killers.first_equals();
    let is_first = |&at: &RequirementId| first_equal[at] == at && killers.size(at) > 0;
    let firsts: Vec<RequirementId> = ids(killers.len()).filter(is_first).collect();
    killers.retain(&firsts);

    let mut class_of = Per::filled(None, first_equal.len());
    let mut classes = Vec::new();
    for minimal in minimal_sets(&killers).iter() {
        class_of[firsts[minimal.index()]] = Some(classes.len());
        classes.push(Vec::new());
    }
    for (mutant, &first) in first_equal.entries() {
        if let Some(class) = class_of[first] {
            classes[class].push(mutant);
        }
    }
    classes
}

/// Those of these distinct sets that contain no other.
fn minimal_sets(killers: &Sets<RequirementId, TestId>) -> Mask<RequirementId> {
    let mut by_size: Vec<RequirementId> = ids(killers.len()).collect();
    let kills = transpose(killers, &by_size);
    by_size.sort_by_key(|&class| killers.size(class));
    let mut supersets = Supersets::among(killers);
    let (mut open, mut minimal) = (Mask::full(killers.len()), Mask::empty(killers.len()));
    // A set's subsets come before it, so one that is still open at its turn has none.
    for class in by_size {
        if open.contains(class) {
            open.remove(class);
            minimal.insert(class);
            let (tests, is_larger) =
                (killers.get(class).iter(), |other| killers.size(other) > killers.size(class));
            let implied = supersets.find(tests, |test| kills.size(test), &kills, &open, is_larger);
            implied.iter().for_each(|&other| open.remove(other));
        }
    }
    minimal
}

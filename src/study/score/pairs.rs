//! How a mutant with two changes compares with the two mutants that have one each.

use serde::Serialize;

use crate::bits::{RequirementId, Sets, TestId, ids, transpose};
use crate::matrix::{Matrix, Status};

#[derive(Serialize)]
pub struct Pair<'a> {
    pub name: &'a str,
    pub parts: [&'a str; 2],
    /// How many tests kill it, and each of its parts.
    pub killers: u32,
    pub part_killers: [u32; 2],
    /// Some test kills it, but fewer than kill either part.
    pub is_harder: bool,
    /// How many tests kill a part, and pass with both changes.
    pub masked_tests: usize,
}

/// Those that were run, as were their parts.
pub fn of(matrix: &Matrix) -> Vec<Pair<'_>> {
    if matrix.details.pairs.is_empty() {
        return Vec::new();
    }
    let killers: Sets<RequirementId, TestId> =
        transpose(&matrix.rows, &Vec::from_iter(ids(matrix.tests.len())));
    let is_tried = |at| matrix.details.status(at).is_some_and(Status::is_tried);
    let pairs = matrix
        .details
        .pairs
        .iter()
        .filter(|&(&pair, &[a, b])| [pair, a, b].into_iter().all(is_tried));
    let compared = |(&pair, parts): (&RequirementId, &[RequirementId; 2])| {
        let (pair_killers, part_killers) =
            (killers.size(pair), parts.map(|part| killers.size(part)));
        let of_parts = killers.union(parts.iter().copied());
        Pair {
            name: matrix.requirements.get(pair),
            parts: parts.map(|part| matrix.requirements.get(part)),
            killers: pair_killers,
            part_killers,
            is_harder: pair_killers > 0 && part_killers.iter().all(|&count| pair_killers < count),
            masked_tests: of_parts.iter().filter(|&test| !killers.get(pair).contains(test)).count(),
        }
    };
    pairs.map(compared).collect()
}

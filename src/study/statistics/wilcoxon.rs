//! Wilcoxon's signed-rank test of paired differences. Zero differences are left out.

use super::both_tails;
use super::ranks::Ranks;

/// The p-value is exact up to this many pairs.
const MOST_EXACT: usize = 50;
const MOST_EXACT_WITH_TIES_OR_ZEROS: usize = 13;

pub struct Wilcoxon {
    /// The lesser of the two sums of ranks.
    pub w: f64,
    pub p: f64,
}

pub fn wilcoxon(differences: &[f64]) -> Wilcoxon {
    let signed: Vec<f64> = differences.iter().copied().filter(|&d| d != 0.0).collect();
    let Ranks { ranks, ties } = Ranks::of(&signed.iter().map(|d| d.abs()).collect::<Vec<_>>());
    let n = signed.len() as f64;
    let total = n * (n + 1.0) / 2.0;
    let positive = ranks.iter().zip(&signed).filter(|&(_, &d)| d > 0.0);
    let positive = positive.fold(0.0, |sum, (rank, _)| sum + rank);
    let w = positive.min(total - positive);
    let is_plain = ties == 0.0 && signed.len() == differences.len();
    let most_exact = if is_plain { MOST_EXACT } else { MOST_EXACT_WITH_TIES_OR_ZEROS };
    let p = if differences.len() <= most_exact || signed.is_empty() {
        (2.0 * chance_of_at_most(w, &ranks)).min(1.0)
    } else {
        let variance = total * (2.0 * n + 1.0) / 12.0 - ties / 48.0;
        both_tails((total / 2.0 - w) / variance.sqrt())
    };
    Wilcoxon { w, p }
}

/// That the ranks sum to no more than `w`, if each counts by the toss of a coin. Shared ranks end
/// in a half, so all is doubled.
fn chance_of_at_most(w: f64, ranks: &[f64]) -> f64 {
    let mut chances = vec![0.0; (2.0 * w) as usize + 1];
    chances[0] = 1.0;
    for &rank in ranks {
        for sum in (0..chances.len()).rev() {
            let with = sum.checked_sub((2.0 * rank) as usize).map_or(0.0, |rest| chances[rest]);
            chances[sum] = (chances[sum] + with) / 2.0;
        }
    }
    chances.iter().sum()
}

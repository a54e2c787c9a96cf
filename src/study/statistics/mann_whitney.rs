//! The Mann-Whitney U test of two independent samples, with Vargha and Delaney's effect size.

use super::both_tails;
use super::ranks::Ranks;

/// Without ties, the p-value is exact if either sample is this small.
const MOST_EXACT: usize = 8;

pub struct MannWhitney {
    /// The pairs in which the first sample has the larger value, and half of the equal ones.
    pub u: f64,
    /// `u` as a share of all pairs.
    pub a12: f64,
    pub p: f64,
}

/// Neither sample may be empty.
pub fn mann_whitney(first: &[f64], second: &[f64]) -> MannWhitney {
    let Ranks { ranks, ties } = Ranks::of(&[first, second].concat());
    let (m, n) = (first.len() as f64, second.len() as f64);
    let u = ranks[..first.len()].iter().sum::<f64>() - m * (m + 1.0) / 2.0;
    let lower = u.min(m * n - u);
    let (fewer, more) = (first.len().min(second.len()), first.len().max(second.len()));
    let p = if ties == 0.0 && fewer <= MOST_EXACT {
        let ways = ways_to_each_u(fewer, more);
        let tail: i128 = ways[..=lower as usize].iter().sum();
        (2.0 * tail as f64 / ways.iter().sum::<i128>() as f64).min(1.0)
    } else {
        let variance = m * n / 12.0 * (m + n + 1.0 - ties / ((m + n) * (m + n - 1.0)));
        let distance = m * n / 2.0 - lower - 0.5;
        if distance > 0.0 { both_tails(distance / variance.sqrt()) } else { 1.0 }
    };
    MannWhitney { u, a12: u / (m * n), p }
}

/// The coefficients of the Gaussian binomial Π (1 − q^(more + i)) / (1 − q^i).
fn ways_to_each_u(fewer: usize, more: usize) -> Vec<i128> {
    let mut ways = vec![0; fewer * more + 1];
    ways[0] = 1;
    for i in 1..=fewer {
        (more + i..ways.len()).rev().for_each(|u| ways[u] -= ways[u - more - i]);
        (i..ways.len()).for_each(|u| ways[u] += ways[u - i]);
    }
    ways
}

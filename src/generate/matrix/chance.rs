//! Many tosses of one biased coin, with far fewer random numbers than tosses.

use rand::RngExt;
use rand::distr::Open01;

use crate::random::Stream;

/// The positions below `count` that come up with this `chance`, ascending. It draws the gaps
/// between them, so its work follows the successes.
pub fn successes(rng: &mut Stream, chance: f64, count: usize) -> impl Iterator<Item = usize> {
    let log_of_miss = (-chance).ln_1p();
    let mut next = if chance > 0.0 { 0 } else { count };
    std::iter::from_fn(move || {
        let gap = (rng.sample::<f64, _>(Open01).ln() / log_of_miss) as usize;
        let success = next.saturating_add(gap);
        next = success.saturating_add(1);
        (success < count).then_some(success)
    })
}

/// Sets each bit with this `chance`, and clears it otherwise.
pub fn fill(rng: &mut Stream, chance: f64, words: &mut [u64]) {
    if chance >= 1.0 {
        return words.fill(u64::MAX);
    }
    let digits = (chance * (1u128 << u64::BITS) as f64) as u64;
    words.fill_with(|| below(rng, digits));
}

/// Compares 64 random fractions with the binary fraction `digits`, all at once and from the first
/// digit on. Each digit settles half of those that are still tied.
fn below(rng: &mut Stream, mut digits: u64) -> u64 {
    let (mut lower, mut tied) = (0, u64::MAX);
    while tied != 0 && digits != 0 {
        let differing = tied & rng.random::<u64>();
        if digits.leading_zeros() == 0 {
            lower |= differing;
        }
        tied ^= differing;
        digits <<= 1;
    }
    lower
}

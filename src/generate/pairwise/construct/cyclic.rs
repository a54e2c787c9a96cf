//! Covers all pairs with the shifts of one starter row, which a search finds.
//!
//! The starter is rotated through its columns, and its moving symbols are shifted round a cycle
//! while the fixed symbols stay. That covers every pair but those of two fixed symbols, if at each
//! distance the starter has every difference, and each fixed symbol before and after a moving one.

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::generate::pairwise::space::{Level, Row};
use crate::random::Stream;
use crate::stop::TickLimit;

const PAIR_TICKS: u64 = 14;
const TRIES_BETWEEN_RESTARTS: u64 = 10_000;
/// A change that loses one more kind of pair is taken once in this many times.
const WORSE_ODDS: u32 = 200;

#[derive(Clone, Copy)]
pub struct CyclicShape {
    pub length: usize,
    /// The symbols below this move, and the next `fixed` stay.
    pub moving: usize,
    pub fixed: usize,
}

impl CyclicShape {
    /// Whether each distance has enough pairs of moving symbols. A fixed symbol stands twice, since
    /// one other fixed symbol would hide it at some distance.
    pub fn has_room(self) -> bool {
        let places = self.fixed_places();
        let meetings = places * places.saturating_sub(1) / (self.length - 1);
        self.length + meetings >= self.moving + 2 * places && self.length > places
    }

    fn fixed_places(self) -> usize {
        if self.fixed > 1 { 2 * self.fixed } else { self.fixed }
    }

    /// The kinds of pairs at one distance. The last is that of two fixed symbols, which is not needed.
    fn kinds(self) -> usize {
        self.moving + 2 * self.fixed + 1
    }

    fn kind(self, a: usize, b: usize) -> usize {
        match (a < self.moving, b < self.moving) {
            (true, true) => (self.moving + b - a) % self.moving,
            (false, true) => a,
            (true, false) => b + self.fixed,
            (false, false) => self.kinds() - 1,
        }
    }
}

struct Starter {
    shape: CyclicShape,
    symbols: Vec<usize>,
    /// [`CyclicShape::kind`], for each two symbols.
    kinds: Vec<usize>,
    /// For each distance up to half the length, how often each kind stands there.
    counts: Vec<u32>,
    missing: i64,
}

impl Starter {
    fn random(shape: CyclicShape, random: &mut Stream) -> Self {
        let CyclicShape { length, moving, fixed } = shape;
        let mut symbols: Vec<usize> =
            (0..shape.fixed_places()).map(|at| moving + at % fixed).collect();
        symbols.resize_with(length, || random.random_range(0..moving));
        symbols.shuffle(random);
        let all = moving + fixed;
        let kinds = (0..all * all).map(|pair| shape.kind(pair / all, pair % all)).collect();
        let mut counts = vec![0; length / 2 * shape.kinds()];
        for (counts, distance) in counts.chunks_mut(shape.kinds()).zip(1..) {
            counts[shape.kinds() - 1] = 1;
            (0..length).for_each(|at| {
                counts[shape.kind(symbols[at], symbols[(at + distance) % length])] += 1
            });
        }
        let missing = counts.iter().filter(|&&count| count == 0).count() as i64;
        Self { shape, symbols, kinds, counts, missing }
    }

    fn set(&mut self, at: usize, symbol: usize) {
        let (length, all) = (self.shape.length, self.shape.moving + self.shape.fixed);
        let old = std::mem::replace(&mut self.symbols[at], symbol);
        let wrap = |place: usize| if place >= length { place - length } else { place };
        for (counts, distance) in self.counts.chunks_mut(self.shape.kinds()).zip(1..) {
            let after = self.symbols[wrap(at + distance)];
            let before = self.symbols[wrap(at + length - distance)];
            for (from, to) in [
                (old * all + after, symbol * all + after),
                (before * all + old, before * all + symbol),
            ] {
                let (from, to) = (self.kinds[from], self.kinds[to]);
                counts[from] -= 1;
                self.missing += i64::from(counts[from] == 0) - i64::from(counts[to] == 0);
                counts[to] += 1;
            }
        }
    }
}

/// A walk that takes a worse starter now and then. It adds its work to `ticks`.
pub fn find(
    shape: CyclicShape,
    random: &mut Stream,
    ticks: &mut u64,
    mut limit: TickLimit,
) -> Option<Vec<usize>> {
    let mut starter = Starter::random(shape, random);
    let mut tries = 0_u64;
    while starter.missing > 0 {
        *ticks += PAIR_TICKS * shape.length as u64;
        tries += 1;
        if !limit.allows(*ticks) {
            return None;
        }
        if tries.is_multiple_of(TRIES_BETWEEN_RESTARTS) {
            starter = Starter::random(shape, random);
            continue;
        }
        let (at, missing) = (random.random_range(0..shape.length), starter.missing);
        let old = starter.symbols[at];
        let other = (old >= shape.moving).then(|| random.random_range(0..shape.length));
        let displaced = other.map(|other| starter.symbols[other]);
        let symbol = displaced.filter(|&symbol| symbol >= shape.moving);
        starter.set(at, symbol.unwrap_or_else(|| random.random_range(0..shape.moving)));
        if let Some(other) = other {
            starter.set(other, old);
        }
        if !(missing..starter.missing).all(|_| random.random_ratio(1, WORSE_ODDS)) {
            if let Some((other, symbol)) = other.zip(displaced) {
                starter.set(other, symbol);
            }
            starter.set(at, old);
        }
    }
    Some(starter.symbols)
}

/// The first `columns` of each rotation and shift of a starter.
pub fn develop(shape: CyclicShape, starter: &[usize], columns: usize) -> Vec<Row> {
    let row = |index: usize| {
        let (rotation, shift) = (index / shape.moving, index % shape.moving);
        let shifted = |&symbol: &usize| {
            (if symbol < shape.moving { (symbol + shift) % shape.moving } else { symbol }) as Level
        };
        starter.iter().cycle().skip(rotation).take(columns).map(shifted).collect()
    };
    (0..shape.length * shape.moving).map(row).collect()
}

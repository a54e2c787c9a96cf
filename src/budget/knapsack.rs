//! What weights on requirements prove, in integer arithmetic.
//!
//! Each copy of a requirement is worth [`SCALE`]. It hands its weight to every test that hits it,
//! and the rest counts whether it is covered or not. A suite then covers at most those rests and
//! its tests' values, which a fractional knapsack bounds.

use std::cmp::Ordering;

use super::meter::Meter;
use crate::bits::{Mask, Per, RequirementId, TestId};
use crate::problem::Model;

/// Divisible by every number up to 16, so that halves, thirds and fifths are exact.
pub const SCALE: u64 = 720_720;

/// For one copy of each requirement, from 0 to [`SCALE`].
pub type Weights = Per<RequirementId, u64>;

/// A value per cost. Values are below 2^52, so cross products fit 128 bits with room to spare.
#[derive(Clone, Copy, Debug)]
pub struct Rate {
    pub value: u64,
    pub cost: u64,
}

impl Rate {
    /// How much more `other` is worth than its cost buys at this rate, times `self.cost`.
    #[inline]
    pub fn surplus(self, other: Self) -> i128 {
        let cross = |a: Self, b: Self| (u128::from(a.value) * u128::from(b.cost)) as i128;
        cross(other, self) - cross(self, other)
    }

    /// The higher rate first. Nothing for nothing has no place in this order.
    #[inline]
    fn falling(self, other: Self) -> Ordering {
        self.surplus(other).cmp(&0)
    }
}

#[derive(Clone, Debug)]
pub struct Knapsack {
    /// The weights that each test hits.
    pub values: Per<TestId, u64>,
    /// That of the first test that does not fit whole, or zero.
    pub rate: Rate,
    /// The bound on coverage, times [`SCALE`] and rounded down.
    pub total: u128,
}

impl Knapsack {
    /// Over the tests that each fit in `limit`.
    pub fn of(model: &Model, weights: &Weights, limit: u64, meter: &mut Meter<'_>) -> Option<Self> {
        let mut values = Per::filled(0, model.test_count());
        let mut total = 0;
        for (at, &weight) in weights.entries() {
            let copies = u64::from(model.copies[at]);
            total += u128::from(copies * (SCALE - weight));
            if weight > 0 {
                let column = meter.read(&model.columns, at)?;
                column.iter().for_each(|test| values[test] += copies * weight);
            }
        }
        let rates =
            values.iter().zip(model.cost.iter()).map(|(&value, &cost)| Rate { value, cost });
        let mut rates: Vec<Rate> = rates.filter(|r| r.value > 0 && r.cost <= limit).collect();
        meter.charge(30 * values.len() as u64 + 2 * weights.len() as u64);
        let (value, rate) = fill(&mut rates, limit);
        Some(Self { values, rate, total: total + value })
    }

    /// No suite within the limit covers more.
    pub fn bound(&self) -> u64 {
        (self.total / u128::from(SCALE)).try_into().unwrap_or(u64::MAX)
    }

    /// The bound before rounding. It steers the search, and proves nothing.
    pub fn level(&self) -> f64 {
        self.total as f64 / SCALE as f64
    }

    /// The tests that every suite has if it covers `wanted`, and those that it may or may not have.
    /// Deciding a test against the sign of its surplus lowers the total by that surplus.
    pub fn fix(&self, model: &Model, wanted: u64) -> (Vec<TestId>, Mask<TestId>) {
        let slack = self.total.saturating_sub(u128::from(wanted) * u128::from(SCALE));
        // The total was rounded down, by less than 1.
        let too_much = (slack + 1).saturating_mul(self.rate.cost.into());
        let (mut taken, mut open) = (Vec::new(), Mask::empty(model.test_count()));
        for (test, &value) in self.values.entries() {
            let surplus = self.rate.surplus(Rate { value, cost: model.cost[test] });
            if surplus.unsigned_abs() < too_much {
                open.insert(test);
            } else if surplus > 0 {
                taken.push(test);
            }
        }
        (taken, open)
    }
}

/// The fractional optimum rounded down, and its last rate. Halving by the median spares a sort.
fn fill(mut rates: &mut [Rate], mut room: u64) -> (u128, Rate) {
    let mut value = 0;
    while !rates.is_empty() {
        let (better, &mut median, worse) =
            rates.select_nth_unstable_by(rates.len() / 2, |a, b| a.falling(*b));
        let cost: u64 = better.iter().map(|rate| rate.cost).sum();
        if cost > room {
            rates = better;
            continue;
        }
        room -= cost;
        value += better.iter().map(|rate| u128::from(rate.value)).sum::<u128>();
        if median.cost > room {
            let part = u128::from(median.value) * u128::from(room) / u128::from(median.cost);
            return (value + part, median);
        }
        room -= median.cost;
        value += u128::from(median.value);
        rates = worse;
    }
    (value, Rate { value: 0, cost: 1 })
}

//! The ascent on a small working set of tests, for when there are far more tests than requirements.

use super::{Ascent, Pace, Relaxation};
use crate::stop::Stop;

/// The working set has this many tests for each requirement: those of least reduced cost.
const TESTS_PER_REQUIREMENT: usize = 5;

#[derive(Clone, Debug, Default)]
pub struct Pricing {
    /// Its weights belong to both relaxations, and its shares to the working set.
    pub ascent: Ascent,
    pub working: Relaxation,
    reduced_cost: Vec<f64>,
}

impl Pricing {
    /// As [`Ascent::climb`]. The bound that it returns holds for all tests.
    pub fn climb(&mut self, all: &Relaxation, goal: (f64, f64), pace: Pace, stop: Stop<'_>) -> f64 {
        if Self::working_share(all) > 0.5 {
            self.working.clone_from(all);
            return self.ascent.climb(all, goal, pace, stop);
        }
        let mut best = (self.price(all), self.ascent.weights.clone());
        let (mut boldness, mut steps_left, mut stint) = (pace.boldness, pace.steps, 20);
        let mut lasting = Vec::new();
        loop {
            let chosen = self.select(all, lasting);
            let steps = stint.min(steps_left);
            let hoped =
                self.ascent.climb(&self.working, goal, Pace { steps, boldness, ..pace }, stop);
            let bound = self.price(all);
            // Without the tests that held the weights down, they would only swing back.
            let shares = chosen.into_iter().zip(&self.ascent.share);
            lasting = shares.filter(|&(_, &share)| share > 0.0).map(|(test, _)| test).collect();
            if bound > best.0 {
                best = (bound, self.ascent.weights.clone());
            }
            // The longer the working set stays true to the whole, the less often it needs renewing.
            if hoped - bound < 0.01 * bound.abs() {
                stint = (2 * stint).min(200);
            }
            (boldness, steps_left) = (self.ascent.boldness, steps_left - steps);
            if steps_left == 0 || best.0 > goal.0 || boldness < Pace::TIMIDEST || stop.is_due() {
                self.ascent.weights = best.1;
                return best.0;
            }
        }
    }

    /// Roughly, with the renewals of the working set.
    pub fn ticks_per_step(all: &Relaxation) -> u64 {
        1 + (all.ticks() as f64 * (2.0 * Self::working_share(all) + 0.03).min(1.0)) as u64
    }

    fn working_share(all: &Relaxation) -> f64 {
        (TESTS_PER_REQUIREMENT * all.requirements.len()) as f64 / all.tests.len().max(1) as f64
    }

    /// Works out every test's reduced cost under the current weights, and returns their bound.
    fn price(&mut self, all: &Relaxation) -> f64 {
        let weights = &self.ascent.weights;
        let reduced = |(row, &cost): (&[u32], &u64)| {
            cost as f64 - row.iter().map(|&at| weights[at as usize]).sum::<f64>()
        };
        self.reduced_cost.clear();
        self.reduced_cost.extend(all.rows().zip(&all.cost).map(reduced));
        self.ascent.ticks += all.ticks();
        let demanded: f64 =
            weights.iter().zip(&all.demand).map(|(weight, &n)| weight * f64::from(n)).sum();
        demanded + self.reduced_cost.iter().map(|reduced| reduced.min(0.0)).sum::<f64>()
    }

    /// Makes the working set, of `lasting` and the tests of least reduced cost, and returns its
    /// positions in `all`.
    fn select(&mut self, all: &Relaxation, lasting: Vec<usize>) -> Vec<usize> {
        let mut wanted: Vec<u32> =
            all.demand.iter().map(|demand| demand - 1 + TESTS_PER_REQUIREMENT as u32).collect();
        let mut order: Vec<(f64, u32)> = self.reduced_cost.iter().copied().zip(0..).collect();
        let by_cost = |a: &(f64, u32), b: &(f64, u32)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
        let (mut chosen, mut rest) = (Vec::new(), &mut order[..]);
        let mut batch = TESTS_PER_REQUIREMENT * all.requirements.len();
        // Sorting all would take longer than the ascent. The first batch satisfies most
        // requirements, and only tests that serve the others go on to the next.
        while !rest.is_empty() {
            let size = batch.min(rest.len());
            rest.select_nth_unstable_by(size - 1, by_cost);
            let (cheapest, others) = rest.split_at_mut(size);
            cheapest.sort_unstable_by(by_cost);
            let is_first = chosen.is_empty();
            for &(_, test) in &*cheapest {
                let row = all.row(test as usize);
                if is_first || row.iter().any(|&at| wanted[at as usize] > 0) {
                    row.iter().for_each(|&at| {
                        wanted[at as usize] = wanted[at as usize].saturating_sub(1)
                    });
                    chosen.push(test as usize);
                }
            }
            let mut useful = 0;
            for at in 0..others.len() {
                others[useful] = others[at];
                let row = all.row(others[at].1 as usize);
                useful += usize::from(row.iter().fold(0, |any, &at| any | wanted[at as usize]) > 0);
            }
            (rest, batch) = (&mut others[..useful], 2 * batch);
        }
        chosen.extend(lasting);
        chosen.sort_unstable();
        chosen.dedup();
        self.working.load_some(all, &chosen);
        self.ascent.ticks += 2 * all.ticks() + 4 * self.working.ticks();
        chosen
    }
}

//! Looks for weights with a high Lagrangian bound, by Barahona and Anbil's volume algorithm.
//!
//! It is the subgradient method with the direction averaged over recent steps, which zigzags less.
//! The same average of the tests taken approaches the fractional optimum, which guides branching.

use super::Relaxation;
use crate::stop::Stop;

/// How long and how boldly to climb.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    pub steps: usize,
    /// The first step, as a share of the one that would reach the target on a straight slope.
    pub boldness: f64,
    /// After this many steps without progress, steps get shorter.
    pub patience: usize,
    /// The weight of the newest step in the averages.
    pub freshness: f64,
}

impl Pace {
    /// Steps this short lead nowhere, so the climb ends.
    pub const TIMIDEST: f64 = 1e-4;
    pub const THOROUGH: Self = Self { steps: 3000, boldness: 0.2, patience: 20, freshness: 0.1 };
    pub const WARM: Self = Self { steps: 40, boldness: 0.15, patience: 5, freshness: 0.15 };

    pub fn within(self, ticks_per_step: u64, ticks: u64) -> Self {
        Self { steps: self.steps.min(1 + (ticks / ticks_per_step.max(1)) as usize), ..self }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Ascent {
    /// By position in the relaxation: where to start, and afterwards the best found.
    pub weights: Vec<f64>,
    /// How much of each test the fractional optimum seems to take, from 0 to 1.
    pub share: Vec<f64>,
    /// Where the last climb left it, for one that goes on.
    pub boldness: f64,
    pub ticks: u64,
    trial: Vec<f64>,
    /// Demand less hits, for the tests that the trial weights make worth taking.
    slope: Vec<f64>,
    direction: Vec<f64>,
    /// A requirement's step is in proportion to its cheapest test, as real costs span many
    /// orders of magnitude.
    stride: Vec<f64>,
    taken: Vec<u32>,
}

impl Ascent {
    /// Climbs toward `target`, the cost of a known suite, until the bound passes `enough`.
    pub fn climb(
        &mut self,
        relaxation: &Relaxation,
        (enough, target): (f64, f64),
        pace: Pace,
        stop: Stop<'_>,
    ) -> f64 {
        self.measure_strides(relaxation);
        self.trial.clone_from(&self.weights);
        let mut best = self.evaluate(relaxation);
        self.direction.clone_from(&self.slope);
        self.share.clear();
        self.share.resize(relaxation.tests.len(), 0.0);
        self.blend_shares(1.0);
        let (mut boldness, mut idle) = (pace.boldness, 0);
        for step in 0..pace.steps {
            let is_check_due = step % 32 == 31 || relaxation.ticks() > 100_000;
            if best > enough || boldness < Pace::TIMIDEST || (is_check_due && stop.is_due()) {
                break;
            }
            if !self.step(boldness * (target - best)) {
                break;
            }
            let value = self.evaluate(relaxation);
            let agreement = self.blend_direction(pace.freshness);
            self.blend_shares(pace.freshness);
            if value > best {
                (best, idle) = (value, 0);
                std::mem::swap(&mut self.weights, &mut self.trial);
                if agreement >= 0.0 {
                    boldness = (boldness * 1.1).min(2.0);
                }
            } else {
                idle += 1;
                if idle >= pace.patience {
                    (boldness, idle) = (boldness * 0.66, 0);
                }
            }
        }
        self.boldness = boldness;
        best
    }

    fn measure_strides(&mut self, relaxation: &Relaxation) {
        self.stride.clear();
        self.stride.resize(relaxation.requirements.len(), f64::MAX);
        for (row, &cost) in relaxation.rows().zip(&relaxation.cost) {
            let cost = cost as f64;
            for &at in row {
                let stride = &mut self.stride[at as usize];
                *stride = if cost < *stride { cost } else { *stride };
            }
        }
        self.ticks += relaxation.ticks();
    }

    /// Sets the trial weights to where the bound would be `rise` higher. False if nothing can move.
    fn step(&mut self, rise: f64) -> bool {
        let mut steepness = 0.0;
        for ((&weight, &direction), stride) in
            self.weights.iter().zip(&self.direction).zip(&self.stride)
        {
            let can_move = weight > 0.0 || direction > 0.0;
            steepness += f64::from(can_move) * direction * direction * stride;
        }
        let length = rise / steepness;
        for (((trial, weight), direction), stride) in
            self.trial.iter_mut().zip(&self.weights).zip(&self.direction).zip(&self.stride)
        {
            *trial = (weight + length * direction * stride).max(0.0);
        }
        length.is_finite() && length > 0.0
    }

    /// The bound of the trial weights. Also fills `slope` and `taken`.
    fn evaluate(&mut self, relaxation: &Relaxation) -> f64 {
        self.slope.clear();
        self.slope.extend(relaxation.demand.iter().map(|&demand| f64::from(demand)));
        self.taken.clear();
        let trial = &self.trial[..];
        let mut value: f64 = trial.iter().zip(&self.slope).map(|(weight, n)| weight * n).sum();
        for (test, (row, &cost)) in relaxation.rows().zip(&relaxation.cost).enumerate() {
            let reduced =
                cost as i64 as f64 - row.iter().map(|&at| trial[at as usize]).sum::<f64>();
            if reduced < 0.0 {
                value += reduced;
                self.taken.push(test as u32);
                row.iter().for_each(|&at| self.slope[at as usize] -= 1.0);
            }
        }
        self.ticks += relaxation.ticks();
        value
    }

    /// Returns how far the new slope agrees with the direction.
    fn blend_direction(&mut self, freshness: f64) -> f64 {
        let mut agreement = 0.0;
        for (direction, slope) in self.direction.iter_mut().zip(&self.slope) {
            *direction += freshness * (slope - *direction);
            agreement += *direction * slope;
        }
        agreement
    }

    fn blend_shares(&mut self, freshness: f64) {
        self.share.iter_mut().for_each(|share| *share *= 1.0 - freshness);
        self.taken.iter().for_each(|&test| self.share[test as usize] += freshness);
    }
}

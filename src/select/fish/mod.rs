//! A binary artificial fish swarm, and the picker that takes the best test of its best cover.

mod behaviour;
mod body;
mod swarm;

use serde::{Deserialize, Serialize};

use super::Picker;
use super::ratio::Ratio;
use crate::bits::{Mask, TestId};
use crate::error::{Error, Result};
use crate::problem::{Problem, Solution, cut, split};
use crate::random::{Stream, stream};
use crate::stop::Stop;

/// The parameters of the fish swarm. Distances count the tests in which two suites differ.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct FishOptions {
    /// The number of fish, from 1 to 10,000.
    pub count: usize,
    /// How far a fish sees.
    pub visual: usize,
    /// The most tests that one move changes, before the suite is repaired.
    pub step: usize,
    /// How many places a fish tries when it preys, up to 10,000.
    pub tries: usize,
    /// A place is crowded when more than this share of the swarm is within sight of it.
    pub crowding: f64,
    /// A swarm ends after this many steps without a better cover.
    pub patience: usize,
}

impl Default for FishOptions {
    fn default() -> Self {
        Self { count: 30, visual: 8, step: 4, tries: 10, crowding: 0.6, patience: 12 }
    }
}

impl FishOptions {
    pub(crate) fn check(&self) -> Result<()> {
        const MOST: usize = 10_000;
        let rules = [
            ("count", (1..=MOST).contains(&self.count), "from 1 to 10,000"),
            ("visual", (1..=MOST).contains(&self.visual), "from 1 to 10,000"),
            ("step", self.step >= 1, "at least 1"),
            ("tries", self.tries <= MOST, "at most 10,000"),
            ("patience", self.patience <= MOST, "at most 10,000"),
            ("crowding", (0.0..=1.0).contains(&self.crowding), "from 0 to 1"),
        ];
        match rules.iter().find(|(_, holds, _)| !holds) {
            Some((name, _, range)) => Err(Error::new(format!("--fish-{name} must be {range}"))),
            None => Ok(()),
        }
    }
}

/// Swarms on one problem, round after round, with the bulletin board that they share.
pub struct School<'s> {
    options: FishOptions,
    rng: Stream,
    ticks_left: u64,
    stop: Stop<'s>,
    /// The best whole cover seen in any round.
    board: Option<Solution>,
    /// The tests of the last round's cover, which the next round starts from.
    plan: Vec<TestId>,
}

impl<'s> School<'s> {
    pub fn new(options: FishOptions, seed: u64, worker: u64, ticks: u64, stop: Stop<'s>) -> Self {
        let rng = stream(seed, worker);
        Self { options, rng, ticks_left: ticks, stop, board: None, plan: Vec::new() }
    }

    /// One swarm on the whole model, with nothing split or simplified.
    pub fn swim_once(mut self, problem: &Problem<'_>) -> Solution {
        let kept = &problem.kept().tests;
        let waters = swarm::Waters { model: problem.model, fixed: kept, start: &[] };
        swarm::swim(&waters, &self.options, &mut self.rng, self.ticks_left, self.stop).0
    }

    /// The better of `last` and the best cover of any round.
    pub fn best(self, mut last: Solution) -> Solution {
        if let Some(board) = self.board {
            last.improve(board);
        }
        last
    }

    fn round(&mut self, problem: &Problem<'_>) {
        let planned = Mask::of(problem.model.test_count(), self.plan.drain(..));
        let parts = cut(&problem.model.rows, &problem.model.cost, split(problem));
        let hits: u64 = parts.iter().map(|part| part.model.hits()).sum();
        // Half of what is left, so that later rounds get their turn.
        let ticks_per_hit = self.ticks_left / 2 / hits;
        for part in &parts {
            let is_planned = |&test: &TestId| planned.contains(part.outer_test[test]);
            let start: Vec<TestId> = part.model.tests().filter(is_planned).collect();
            let waters = swarm::Waters { model: &part.model, fixed: &[], start: &start };
            let ticks = ticks_per_hit * part.model.hits();
            let (best, spent) =
                swarm::swim(&waters, &self.options, &mut self.rng, ticks, self.stop);
            self.ticks_left = self.ticks_left.saturating_sub(spent);
            self.plan.extend(part.outer_tests(&best.tests));
        }
        let whole = Solution::of([&problem.kept().tests[..], &self.plan].concat(), problem.model);
        match &mut self.board {
            Some(board) => _ = board.improve(whole),
            None => self.board = Some(whole),
        }
    }
}

impl Picker for School<'_> {
    fn pick(&mut self, problem: &Problem<'_>) -> TestId {
        self.plan.retain(|&test| problem.open_tests().contains(test) && problem.gain(test) > 0);
        if self.ticks_left > 0 || self.plan.is_empty() {
            self.round(problem);
        }
        let worth =
            |&test: &TestId| Ratio { count: problem.gain(test), cost: problem.model.cost[test] };
        self.plan.iter().copied().max_by_key(worth).expect("a cover of something has a test")
    }
}

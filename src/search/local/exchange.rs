//! Moves for any costs: add the test with the most gain per cost, and remove those with the least
//! loss per cost until the suite is cheaper than the best.

use rand::RngExt;

use super::Mover;
use super::scores::Scores;
use crate::bits::{Per, TestId};
use crate::problem::Model;
use crate::random::Stream;

/// Of a larger suite, a removal looks at a sample of this size.
pub const MOST_COMPARED: usize = 256;
/// A removed test stays out for a random number of moves, up to this many.
const LONGEST_TABU: u32 = 3;

pub struct Exchanges {
    per_cost: Per<TestId, f32>,
    least_cost: u64,
    /// The test that came in last, and may not go out at once.
    newest: Option<TestId>,
}

impl Exchanges {
    pub fn new(model: &Model) -> Self {
        let per_cost = model.cost.iter().map(|&cost| 1.0 / cost as f32).collect();
        Self { per_cost, least_cost: model.cost.iter().copied().min().unwrap_or(0), newest: None }
    }

    #[inline]
    fn worth(&self, scores: &Scores<'_>, test: TestId) -> u32 {
        // Floats that are not negative order as their bits do.
        (scores.score[test] as f32 * self.per_cost[test]).to_bits()
    }

    /// Ties go to the test that has been out the longest.
    fn most_useful(&self, scores: &mut Scores<'_>, rng: &mut Stream) -> Option<TestId> {
        let column = scores.graph.columns.get(scores.random_unmet(rng));
        let tabu_after = scores.moves.saturating_sub(rng.random_range(1..=LONGEST_TABU).into());
        let (mut best, mut rank) = (None, (0, 0));
        for &test in column {
            let worth = self.worth(scores, test);
            if worth >= rank.0 {
                let changed = scores.changed[test];
                if changed <= tabu_after && !scores.is_kept(test) && (worth, !changed) > rank {
                    (best, rank) = (Some(test), (worth, !changed));
                }
            }
        }
        scores.ticks += 40 + column.len() as u64;
        best
    }
}

impl Mover for Exchanges {
    fn step(&mut self, scores: &mut Scores<'_>, limit: u64, rng: &mut Stream) {
        // Where no test fits, removing first lets the choice of the new test allow for the loss.
        if scores.cost + self.least_cost >= limit {
            self.shrink(scores, rng);
        }
        self.newest = self.most_useful(scores, rng);
        match self.newest {
            Some(test) => scores.add(test, |_| {}),
            None => scores.moves += 1,
        }
        while scores.cost >= limit {
            self.shrink(scores, rng);
        }
    }

    fn shrink(&mut self, scores: &mut Scores<'_>, rng: &mut Stream) {
        let kept = &scores.kept;
        let surplus = kept.len().saturating_sub(MOST_COMPARED);
        let first = if surplus > 0 { rng.random_range(0..kept.len()) } else { 0 };
        let (before, onwards) = kept.split_at(first);
        let (mut least, mut rank) = (kept.first().copied(), (u32::MAX, u64::MAX));
        onwards.iter().chain(before).take(MOST_COMPARED).for_each(|&test| {
            let worth = self.worth(scores, test);
            if worth <= rank.0 && Some(test) != self.newest && (worth, scores.changed[test]) < rank
            {
                (least, rank) = (Some(test), (worth, scores.changed[test]));
            }
        });
        scores.ticks += 40 + 2 * (kept.len() - surplus) as u64;
        if let Some(test) = least {
            scores.remove(test);
        }
    }
}

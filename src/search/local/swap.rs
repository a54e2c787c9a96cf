//! Moves for equal costs: hold one test fewer than the best cover, and make the best swap that hits
//! a random unmet requirement.

use super::Mover;
use super::cheapest::Cheapest;
use super::scores::Scores;
use crate::bits::{Id, Per, RequirementId, TestId};
use crate::random::Stream;

/// The two moves of the last swap may not be undone. A longer tabu makes results clearly worse.
const TABU_MOVES: u64 = 2;
/// Of a requirement with more tests than this, only those with the most gain are tried.
const MOST_CANDIDATES: usize = 16;

pub struct Swaps {
    cheapest: Cheapest,
    candidates: Vec<(u64, TestId)>,
    /// By how much each kept test's loss would fall if a candidate came in. Zero in between.
    relief: Per<TestId, i32>,
    /// Room for a list of kept tests whose loss falls.
    relieved: Vec<TestId>,
    /// The test that came in last, which `cheapest` has yet to be told of.
    newest: Option<TestId>,
}

struct Swap {
    /// The change in unmet weight, then the ages: lower is better.
    rank: (i32, u64),
    /// The test that goes out, and the one that comes in.
    tests: Option<(TestId, TestId)>,
}

impl Swaps {
    pub fn new(scores: &Scores<'_>) -> Self {
        let tests = scores.graph.model.test_count();
        Self {
            cheapest: Cheapest::new(scores),
            candidates: Vec::new(),
            relief: Per::filled(0, tests),
            relieved: vec![TestId::default(); tests + 1],
            newest: None,
        }
    }

    #[inline]
    fn shortlist(&mut self, scores: &Scores<'_>, requirement: RequirementId, tabu_after: u64) {
        let column = scores.graph.columns.get(requirement);
        self.candidates.clear();
        let mut least_gain = 0;
        for &test in column {
            let gain = scores.score[test];
            if gain < least_gain || scores.changed[test] > tabu_after || scores.is_kept(test) {
                continue;
            }
            let entry = (Cheapest::key(gain, !scores.changed[test]), test);
            if column.len() <= MOST_CANDIDATES {
                self.candidates.push(entry);
                continue;
            }
            let place = self.candidates.iter().filter(|other| other.0 >= entry.0).count();
            self.candidates.insert(place, entry);
            self.candidates.truncate(MOST_CANDIDATES);
            if let Some(&(_, last)) = self.candidates.get(MOST_CANDIDATES - 1) {
                least_gain = scores.score[last];
            }
        }
    }

    /// Fills `relief` for a candidate, and returns how many tests `relieved` then lists.
    #[inline]
    fn measure_relief(&mut self, scores: &Scores<'_>, into: TestId) -> usize {
        let (relief, relieved) = (self.relief.as_mut_slice(), self.relieved.as_mut_slice());
        let mut count = 0;
        let mut relieve = |owner: TestId, weight| {
            relieved[count] = owner;
            count += usize::from(relief[owner.index()] == 0);
            relief[owner.index()] += weight;
        };
        for &requirement in scores.graph.rows.get(into) {
            let need = scores.needs[requirement];
            if need.spare == 0 && !scores.graph.has_demands {
                relieve(need.owner(), need.weight);
            } else if need.spare == 0 {
                let tests = scores.graph.columns.get(requirement).iter().copied();
                tests
                    .filter(|&test| scores.is_kept(test))
                    .for_each(|test| relieve(test, need.weight));
            }
        }
        count
    }

    /// The best test to go out is one that the candidate relieves, or else the cheapest of all.
    fn best_swap(&mut self, scores: &mut Scores<'_>, tabu_after: u64) -> Option<(TestId, TestId)> {
        let cheapest = self.cheapest.find(scores, tabu_after);
        let mut best = Swap { rank: (i32::MAX, 0), tests: None };
        for index in 0..self.candidates.len() {
            let into = self.candidates[index].1;
            if -scores.score[into] > best.rank.0 {
                continue;
            }
            let count = self.measure_relief(scores, into);
            for &out in self.relieved[..count].iter().chain(&cheapest) {
                let loss = scores.score[out] - std::mem::take(&mut self.relief[out]);
                let change = loss - scores.score[into];
                if change <= best.rank.0 {
                    let rank = (change, scores.changed[out] + scores.changed[into]);
                    if rank < best.rank && scores.changed[out] <= tabu_after {
                        best = Swap { rank, tests: Some((out, into)) };
                    }
                }
            }
            scores.ticks += 20 + 2 * scores.graph.row_ticks(into) + 2 * count as u64;
        }
        best.tests
    }

    fn add(&mut self, scores: &mut Scores<'_>, test: TestId) {
        if !self.cheapest.is_tree() {
            return scores.add(test, |_| {});
        }
        self.candidates.clear();
        scores.add(test, |relieved| self.candidates.push((0, relieved)));
        self.candidates.iter().for_each(|&(_, relieved)| self.cheapest.notice(scores, relieved));
        scores.ticks += 100 + 4 * self.candidates.len() as u64;
    }

    fn release_newest(&mut self, scores: &Scores<'_>) {
        if let Some(test) = self.newest.take() {
            self.cheapest.notice(scores, test);
        }
    }
}

impl Mover for Swaps {
    fn step(&mut self, scores: &mut Scores<'_>, _limit: u64, rng: &mut Stream) {
        let tabu_after = scores.moves.saturating_sub(TABU_MOVES);
        let requirement = scores.random_unmet(rng);
        self.shortlist(scores, requirement, tabu_after);
        scores.ticks += 60 + 2 * scores.graph.columns.get(requirement).len() as u64;
        let swap = self.best_swap(scores, tabu_after);
        self.release_newest(scores);
        let Some((out, into)) = swap else { return scores.moves += TABU_MOVES };
        self.add(scores, into);
        scores.remove(out);
        self.newest = Some(into);
    }

    fn shrink(&mut self, scores: &mut Scores<'_>, _rng: &mut Stream) {
        self.release_newest(scores);
        let out = self.cheapest.find(scores, u64::MAX).or(scores.kept.first().copied());
        if let Some(test) = out {
            scores.remove(test);
        }
        scores.ticks += 60;
    }
}

//! Finds the kept test with the least loss, among thousands, without looking at them all.

use super::scores::Scores;
use crate::bits::{Id, TestId};

const FAN_OUT: usize = 8;
/// Up to this many kept tests, a scan is faster than keeping a tree.
const MOST_SCANNED: usize = 48;
const ABSENT: u64 = u64::MAX;

/// A tree of minima over all tests. A leaf may be below its test's true key, never above: a rise
/// is only put right when that leaf comes out on top.
pub struct Cheapest {
    /// Leaves first, and a single node last. Empty where scanning is faster.
    levels: Vec<Vec<[u64; FAN_OUT]>>,
}

impl Cheapest {
    /// Orders tests by score and then by age. The age wraps, which only changes a tie now and then.
    #[inline]
    pub fn key(score: i32, changed: u64) -> u64 {
        (score as u64) << 34 | changed & ((1 << 34) - 1)
    }

    pub fn new(scores: &Scores<'_>) -> Self {
        let mut cheapest = Self { levels: Vec::new() };
        let mut width = if scores.kept.len() > MOST_SCANNED { scores.score.len() } else { 0 };
        while width > 1 {
            width = width.div_ceil(FAN_OUT);
            cheapest.levels.push(vec![[ABSENT; FAN_OUT]; width]);
        }
        scores.kept.iter().for_each(|&test| cheapest.notice(scores, test));
        cheapest
    }

    #[inline]
    pub fn is_tree(&self) -> bool {
        !self.levels.is_empty()
    }

    /// Must be told of each test that is added, and of each loss that falls.
    #[inline]
    pub fn notice(&mut self, scores: &Scores<'_>, test: TestId) {
        let key = Self::key(scores.score[test], scores.changed[test]);
        let mut at = test.index();
        for level in &mut self.levels {
            let stored = &mut level[at / FAN_OUT][at % FAN_OUT];
            if *stored <= key {
                break;
            }
            *stored = key;
            at /= FAN_OUT;
        }
    }

    /// Leaves out the tests changed after the move `tabu_after`, which must be told of again.
    pub fn find(&mut self, scores: &Scores<'_>, tabu_after: u64) -> Option<TestId> {
        let true_key = |test: TestId| match scores.changed[test] {
            changed if changed <= tabu_after => Self::key(scores.score[test], changed),
            _ => ABSENT,
        };
        if !self.is_tree() {
            let keyed = scores.kept.iter().map(|&test| (true_key(test), test));
            return keyed
                .min_by_key(|&(key, _)| key)
                .filter(|&(key, _)| key != ABSENT)
                .map(|(_, test)| test);
        }
        loop {
            let least = *self.levels.last()?[0].iter().min().filter(|&&least| least != ABSENT)?;
            let mut at = 0;
            for level in self.levels.iter().rev() {
                let matches =
                    (0..FAN_OUT).map(|child| u32::from(level[at][child] == least) << child);
                at = at * FAN_OUT + matches.sum::<u32>().trailing_zeros() as usize;
            }
            let test = TestId::new(at);
            let mut key = if scores.is_kept(test) { true_key(test) } else { ABSENT };
            if key == least {
                return Some(test);
            }
            for level in &mut self.levels {
                let node = &mut level[at / FAN_OUT];
                node[at % FAN_OUT] = key;
                key = node.iter().copied().fold(ABSENT, u64::min);
                at /= FAN_OUT;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random::stream;
    use crate::search::Graph;
    use crate::testing::Case;

    #[test]
    fn the_tree_finds_what_a_scan_finds() {
        let (model, mut rng) = (Case::hard(300, 600, 0.01, 1, 0).model(), stream(0, 0));
        let graph = Graph::of(&model);
        let mut scores = Scores::new(&graph, &model.tests().step_by(2).collect::<Vec<_>>(), 1);
        let (mut tree, mut scan) = (Cheapest::new(&scores), Cheapest { levels: Vec::new() });
        assert!(tree.is_tree());
        for _ in 0..2000 {
            let test = TestId::new(rng.random_range(0..model.test_count()));
            if scores.is_kept(test) {
                scores.remove(test);
            } else {
                let mut cheaper = vec![test];
                scores.add(test, |other| cheaper.push(other));
                cheaper.iter().for_each(|&test| tree.notice(&scores, test));
            }
            scores.raise_all();
            assert_eq!(tree.find(&scores, u64::MAX), scan.find(&scores, u64::MAX));
        }
    }
}

//! Takes the better of two suites wherever they differ, place by place.

use rustc_hash::FxHashMap;

use super::{Cover, Model, Solution};
use crate::bits::{DisjointSets, Mask, TestId};

impl Solution {
    /// Without the tests that both suites have, the rest falls into pieces that share no unmet
    /// requirement. Either suite's tests cover a piece, so each piece takes the cheaper ones, and on a
    /// tie the other's.
    pub fn cross(&mut self, other: &Self, model: &Model) {
        let of = |suite: &Self| Mask::of(model.test_count(), suite.tests.iter().copied());
        let (ours, others) = (of(self), of(other));
        let mut tests =
            Vec::from_iter(self.tests.iter().copied().filter(|&test| others.contains(test)));
        let common = Cover::of(model, &tests);
        let differing = self.tests.iter().chain(&other.tests).copied();
        let differing = Vec::from_iter(differing.filter(|&test| !common.tests().contains(test)));

        let (mut pieces, mut last_to_hit) =
            (DisjointSets::new(differing.len()), FxHashMap::default());
        for (at, &test) in differing.iter().enumerate() {
            for requirement in model.row(test).iter().filter(|&it| common.spare(it) < 0) {
                if let Some(earlier) = last_to_hit.insert(requirement, at) {
                    pieces.join(earlier, at);
                }
            }
        }
        let mut savings = vec![0i128; differing.len()];
        let signed =
            |test: TestId| i128::from(model.cost[test]) * if ours.contains(test) { 1 } else { -1 };
        differing
            .iter()
            .enumerate()
            .for_each(|(at, &test)| savings[pieces.least(at)] += signed(test));
        for (at, &test) in differing.iter().enumerate() {
            if (savings[pieces.least(at)] >= 0) != ours.contains(test) {
                tests.push(test);
            }
        }
        *self = Self::of(tests, model);
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::SliceRandom;

    use super::*;
    use crate::bits::Id;
    use crate::random::stream;
    use crate::testing::Case;

    #[test]
    fn a_cross_is_a_cover_that_costs_no_more_than_either_suite_and_often_less() {
        let mut gains = 0;
        for seed in 0..300 {
            let (model, mut rng) = (Case::up_to(30, 14, seed).model(), stream(seed, 1));
            let [mut crossed, other] = [(); 2].map(|()| {
                let mut tests = Vec::from_iter(model.tests());
                tests.shuffle(&mut rng);
                let mut cover = Cover::of(&model, &tests);
                cover.prune(&tests);
                Solution::of(cover.tests().iter().collect(), &model)
            });
            let better = crossed.cost.min(other.cost);
            crossed.cross(&other, &model);
            assert_eq!(Cover::of(&model, &crossed.tests).unmet().map(Id::index).next(), None);
            assert!(crossed.cost <= better);
            gains += usize::from(crossed.cost < better);
        }
        assert!(gains > 10, "{gains}");
    }
}

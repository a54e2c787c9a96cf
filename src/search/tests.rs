use super::*;
use crate::bound::Scale;
use crate::problem::{Cover, Model, Solution};
use crate::stop::Stop;
use crate::testing::{Case, optimum};

/// Cases that brute force can solve and the rules cannot, at unit and other costs and demands.
fn small_models() -> impl Iterator<Item = (u64, Model)> {
    (0..240).map(|seed| {
        let most_cost = [1, 1, 9, 1_000_000_000_000][seed as usize % 4];
        let mut case = Case::hard(13, 40, [0.2, 0.3, 0.4][seed as usize % 3], most_cost, seed);
        case.policy.cover = [1, 1, 1, 2, 3][seed as usize % 5];
        (seed, case.model())
    })
}

/// The worst start there is, so that the search has to do everything itself.
fn all_tests(model: &Model) -> Standing {
    Standing::new(model, Solution::of(model.tests().collect(), model), Scale::of(model))
}

fn assert_is_cover(model: &Model, solution: &Solution) {
    let cover = Cover::of(model, &solution.tests);
    assert_eq!((cover.unmet().count(), cover.cost()), (0, solution.cost));
}

#[test]
fn branch_and_bound_is_true_at_every_pause_and_ends_at_the_optimum() {
    for (seed, model) in small_models() {
        let (optimum, mut standing) = (optimum(&model), all_tests(&model));
        let mut search = BranchAndBound::new(&model, &standing);
        while !standing.is_proven() {
            standing.bound = search.run(&mut standing.best, 1, Stop::NEVER);
            assert!(standing.bound <= optimum, "seed {seed}");
            assert_is_cover(&model, &standing.best);
        }
    }
}

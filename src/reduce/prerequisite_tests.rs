//! Reductions in which tests need others, against brute force.

use rand::RngExt;

use super::{Options, Order, Watch, reduce_under};
use crate::bits::{Id, Mask, TestId, ids};
use crate::random::stream;
use crate::testing::Case;
use crate::verify::Coverage;

fn with_prerequisites(seed: u64) -> Case {
    let (mut case, mut rng) = (Case::up_to(9, 14, seed), stream(seed, 1));
    let count = case.matrix.tests.len();
    let policy = &mut case.policy;
    for _ in 0..rng.random_range(1..5) {
        let dependent = rng.random_range(1..count);
        policy
            .prerequisites
            .push((TestId::new(dependent), TestId::new(rng.random_range(0..dependent))));
    }
    let (mut forced, mut forbidden) = (policy.forced.clone(), policy.forbidden.clone());
    policy.add_dependents(&mut forbidden);
    forbidden.iter().for_each(|test| forced.remove(test));
    policy.complete(&mut forced);
    (policy.forced, policy.forbidden) = (forced, forbidden);
    case
}

fn suites(case: &Case) -> impl Iterator<Item = Coverage> {
    let count = case.matrix.tests.len();
    let suite = move |bits: u32| {
        Mask::of(count, ids::<TestId>(count).filter(|t| bits >> t.index() & 1 == 1))
    };
    let all =
        (0..1 << count).map(move |bits| Coverage::of(&case.matrix, &case.policy, &suite(bits)));
    all.filter(Coverage::is_acceptable)
}

#[test]
fn the_cheapest_suite_that_has_every_prerequisite_is_found_and_proven() {
    let options = Options { order: Order::Value, ..Options::default() };
    for seed in 0..200 {
        let case = with_prerequisites(seed);
        let outcome = reduce_under(&case.matrix, &case.policy, &options, &Watch::NONE).unwrap();
        let least = suites(&case).map(|coverage| coverage.cost).min().unwrap();
        let least = case.policy.unit(&case.matrix).times(least);
        assert_eq!((outcome.cost(), outcome.lower_bound()), (least, Some(least)), "seed {seed}");
        let position = |test| outcome.kept.iter().position(|&other| other == test);
        for &(dependent, prerequisite) in &case.policy.prerequisites {
            assert!(
                position(dependent).is_none_or(|at| position(prerequisite) < Some(at)),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn under_a_budget_the_suite_has_them_too_and_the_bound_is_true() {
    for seed in 0..100 {
        let mut case = with_prerequisites(seed);
        let Case { matrix, policy } = &mut case;
        let limit = policy
            .total(matrix, policy.forced.iter())
            .max(policy.total(matrix, policy.eligible(matrix)) / 3);
        (policy.cover, policy.budget) = (1, Some(policy.unit(matrix).times(limit)));
        let outcome = reduce_under(matrix, policy, &Options::default(), &Watch::NONE).unwrap();
        let most = suites(&case).map(|coverage| coverage.covered()).max();
        assert!(outcome.covered_bound() >= most && Some(outcome.covered()) <= most, "seed {seed}");
    }
}

//! Reviews of seeded matrices with failing tests, prerequisites and policies, against plain counting.

use std::collections::BTreeSet;

use rand::RngExt;

use super::*;
use crate::bits::ids;
use crate::matrix::{MatrixBuilder, TestOutcome};
use crate::policy::{Constraints, Policy};
use crate::random::stream;
use crate::reduce::{Options, Watch, reduce_under};

const TESTS: usize = 8;

fn matrix(seed: u64) -> Matrix {
    let (mut random, mut builder) = (stream(seed, 0), MatrixBuilder::new());
    for test in 0..TESTS {
        let first = random.random_range(0..6);
        for at in (0..6).filter(|&at| at == first || random.random_bool(0.2)) {
            builder.hit(&format!("t{test}"), &format!("m{at}"));
        }
    }
    let mut matrix = builder.build().unwrap();
    for test in 1..TESTS {
        let facts = matrix.details.test_mut(TestId::new(test));
        match random.random_range(0..10) {
            0 => facts.outcome = Some(TestOutcome::Failed),
            1 | 2 => facts.checks_nothing = true,
            _ => {}
        }
        facts.needs.extend(random.random_bool(0.15).then(|| TestId::new(test - 1)));
    }
    matrix
}

#[test]
fn the_tests_to_delete_go_together_and_each_verdict_is_what_it_says() {
    let mut seen = BTreeSet::new();
    for seed in 0..600 {
        let (matrix, options) = (matrix(seed), Options::default());
        let forbid = Vec::from_iter((seed % 3 == 0).then(|| "t0".to_owned()));
        let constraints = Constraints { forbid, ..Constraints::default() };
        let mut policy = Policy::resolve(&matrix, false, &constraints, Vec::new()).unwrap();
        let old = (seed % 4 == 0).then(|| OldTests::named(Mask::of(TESTS, ids(3))));
        if let Some(old) = &old {
            old.keep(&mut policy).unwrap();
        }
        let suite = reduce_under(&matrix, &policy, &options, &Watch::NONE).unwrap().suite();
        let explainer = Explainer::new(&matrix, &policy, &constraints, suite).unwrap();
        let review = Review::of(&explainer, old.as_ref());
        assert_eq!(review.judgements.len(), if old.is_some() { TESTS - 3 } else { TESTS });

        let facts = |test| matrix.details.test(test).unwrap();
        let passes = |test| facts(test).outcome.is_none();
        let checks = |test| passes(test) && !facts(test).checks_nothing;
        let hits = |tests: &[TestId]| Vec::from_iter(matrix.rows.union(tests.to_vec()).iter());
        let left = |kind: &dyn Fn(TestId) -> bool, gone: &[TestId]| {
            hits(&Vec::from_iter(ids(TESTS).filter(|test| kind(*test) && !gone.contains(test))))
        };
        let idle = Vec::from_iter(review.adding_nothing());
        for gone in [&to_delete(&review.judgements), &idle] {
            assert_eq!(left(&passes, gone), left(&passes, &[]), "seed {seed}");
            assert_eq!(left(&checks, gone), left(&checks, &[]), "seed {seed}");
            let staying = ids(TESTS).filter(|test| !gone.contains(test));
            assert!(staying.flat_map(|test| &facts(test).needs).all(|it| !gone.contains(it)));
        }
        for Judgement { test, advice, replaced_by, requirement, .. } in &review.judgements {
            let (of_test, replaced) = (hits(&[*test]), hits(replaced_by));
            assert!(replaced_by.iter().all(|other| checks(*other) && !idle.contains(other)));
            let is_twin = |it| explainer.facts(it).is_kept && checks(it) && hits(&[it]) == of_test;
            let without_it = left(&checks, &[*test]);
            match advice {
                Advice::Essential => assert!(!without_it.contains(&requirement.unwrap())),
                Advice::Duplicate => assert!(replaced_by.len() == 1 && replaced == of_test),
                Advice::Redundant => {
                    assert!(!ids(TESTS).any(is_twin));
                    assert!(of_test.iter().all(|at| replaced.contains(at)));
                }
                Advice::Needed if seed % 3 > 0 => assert_eq!(without_it, left(&checks, &[])),
                Advice::Needed => {}
                Advice::ChecksNothing => assert!(facts(*test).checks_nothing),
                Advice::Unjudged => assert!(!passes(*test)),
            }
            seen.insert(*advice);
        }
    }
    assert_eq!(seen.len(), 6);
}

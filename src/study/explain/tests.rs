//! Explanations of seeded suites, against counting cell by cell and against the checker.

use std::collections::BTreeSet;

use rand::RngExt;

use super::{Explainer, Reason};
use crate::bits::{Id, Mask, RequirementId, TestId, ids};
use crate::policy::{Constraints, Groups};
use crate::random::stream;
use crate::testing::Case;
use crate::verify::Coverage;

/// For each test of many suites, which may be empty, lose things or break their policy.
fn check(mut property: impl FnMut(&Explainer<'_>, TestId)) {
    for seed in 0..200 {
        let mut rng = stream(seed, 1);
        let Case { matrix, mut policy } = match seed % 4 {
            0 => Case::hard(40, 100, 0.2, 1, seed),
            _ => Case::up_to(24, 40, seed),
        };
        let tests = matrix.tests.len();
        let pair = |first| (TestId::new(first), TestId::new(first + 1));
        let links: Vec<_> = (0..tests - 1).filter(|_| rng.random_bool(0.3)).map(pair).collect();
        policy.groups = Groups::joining(tests, &links).filter(|_| seed % 3 == 0);
        let share = [0.0, 0.2, 0.5, 0.8, 1.0][rng.random_range(0..5)];
        let suite = Mask::of(tests, ids(tests).filter(|_| rng.random_bool(share)));
        let explainer = Explainer::new(&matrix, &policy, &Constraints::default(), suite).unwrap();
        ids(tests).for_each(|test| property(&explainer, test));
    }
}

/// The requirements of `test` that one of `tests` hits.
fn shared(explainer: &Explainer<'_>, test: TestId, tests: &[TestId]) -> Vec<RequirementId> {
    let row = |test| explainer.matrix.rows.get(test);
    row(test).iter().filter(|&at| tests.iter().any(|&other| row(other).contains(at))).collect()
}

fn except(tests: impl IntoIterator<Item = TestId>, test: TestId) -> Vec<TestId> {
    tests.into_iter().filter(|&other| other != test).collect()
}

#[test]
fn replacements_are_kept_and_cover_all_that_the_suite_does_with_none_to_spare() {
    let mut longest = 0;
    check(|explainer, test| {
        let (others, named) = (except(explainer.suite.iter(), test), explainer.replacements(test));
        assert!(named.iter().all(|named| others.contains(named)));
        let all = shared(explainer, test, &others);
        assert_eq!(shared(explainer, test, &named), all);
        for &spared in &named {
            assert_ne!(shared(explainer, test, &except(named.clone(), spared)), all);
        }
        if others.iter().any(|&other| shared(explainer, test, &[other]) == all) {
            assert!(named.len() <= 1);
        }
        longest = longest.max(named.len());
    });
    assert!(longest > 5);
}

#[test]
fn what_only_a_test_covers_is_what_no_other_kept_test_hits() {
    check(|explainer, test| {
        let row = explainer.matrix.rows.get(test);
        let by_kept = shared(explainer, test, &except(explainer.suite.iter(), test));
        let alone: Vec<_> = row.iter().filter(|at| !by_kept.contains(at)).collect();
        assert_eq!(explainer.facts(test).alone, alone);
        let by_any = shared(explainer, test, &except(ids(explainer.matrix.tests.len()), test));
        assert!(row.iter().all(|at| explainer.is_unique(at) != by_any.contains(&at)));
    });
}

#[test]
fn the_checker_confirms_each_reason() {
    let mut seen = BTreeSet::new();
    check(|explainer, test| {
        let Explainer { matrix, policy, suite, .. } = explainer;
        let lost_without = |tests: &[TestId]| {
            let rest = Mask::of(matrix.tests.len(), suite.iter().filter(|t| !tests.contains(t)));
            Coverage::of(matrix, policy, &rest).lost
        };
        let hit_by = |test, at: &RequirementId| matrix.rows.get(test).contains(*at);
        let lost: Vec<_> = lost_without(&[test]).into_iter().filter(|r| hit_by(test, r)).collect();
        let group = policy.group_of(&test);
        let of_group = |at: &_| group.iter().any(|&t| suite.contains(t) && hit_by(t, at));
        let is_group_needed = lost_without(group).iter().any(of_group);

        let facts = explainer.facts(test);
        let mut wanting: Vec<_> = [facts.alone, facts.short].concat();
        wanting.retain(|&at| explainer.demand(at) > 0);
        wanting.sort_unstable();
        assert_eq!(wanting, lost);
        match facts.reason {
            Reason::Cover | Reason::Loses => assert!(!lost.is_empty()),
            Reason::Replaced => assert!(lost.is_empty()),
            Reason::Group => assert!(lost.is_empty() && is_group_needed),
            Reason::Redundant => assert!(!is_group_needed),
            _ => {}
        }
        seen.insert(facts.reason);
    });
    assert_eq!(seen.len(), 9, "every reason but a budget comes up: {seen:?}");
}

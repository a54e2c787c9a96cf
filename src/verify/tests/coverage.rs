use super::{all_suites, coverage, grouped, mask, random_case};
use crate::bits::{RequirementId, TestId, ids};
use crate::testing::{Case, indices};
use crate::verify::Coverage;

#[test]
fn a_requirement_is_lost_with_fewer_hits_than_its_demand() {
    let case = Case::of(&[(1, "abd"), (2, "a"), (4, "ab")]).with_cover(2);
    let found = coverage(&case, &[0, 1]);
    assert_eq!(*found.demand, [2, 2, 0, 1]);
    assert_eq!((found.coverable, found.covered(), found.cost), (3, 2, 3));
    assert!(found.obeys_policy() && !found.is_acceptable());
    assert_eq!(indices(found.lost), [1]);
    assert!(coverage(&case, &[0, 2]).is_acceptable());
}

#[test]
fn a_suite_needs_the_forced_tests_and_the_rest_of_its_groups() {
    let mut case = grouped(Case::of(&[(1, "a"); 6]), &[(0, 1), (2, 3)]);
    case.policy.forced = mask(&case, &[5]);
    let found = coverage(&case, &[1]);
    assert!(found.lost.is_empty() && !found.obeys_policy() && !found.is_acceptable());
    assert_eq!(indices(found.missing), [0, 5]);
    assert!(coverage(&case, &[0, 1, 5]).is_acceptable());
}

#[test]
fn a_forbidden_test_is_barred_and_makes_no_demand() {
    let mut case = Case::of(&[(1, "a"), (1, "ab"), (1, "c")]);
    case.policy.forbidden = mask(&case, &[1, 2]);
    let found = coverage(&case, &[0, 1]);
    assert_eq!(*found.demand, [1, 0, 0]);
    assert!(!found.obeys_policy() && !found.is_acceptable());
    assert_eq!(indices(found.barred), [1]);
    assert!(coverage(&case, &[0]).is_acceptable());
}

#[test]
fn a_budget_excuses_a_loss_but_no_cost_above_it() {
    let mut case = Case::of(&[(2, "a"), (3, "b"), (1, "c")]);
    assert_eq!(coverage(&case, &[0]).is_within_budget, None);
    case.policy.budget = Some(5.into());
    for (suite, fits) in [(&[0][..], true), (&[0, 1], true), (&[0, 1, 2], false)] {
        let found = coverage(&case, suite);
        assert_eq!((found.is_within_budget, found.is_acceptable()), (Some(fits), fits));
    }
}

#[test]
fn the_losses_of_any_suite_are_those_of_a_plain_count() {
    for seed in 0..40 {
        let case = random_case(seed);
        let Case { matrix, policy } = &case;
        let eligible: Vec<TestId> = policy.eligible(matrix).collect();
        let hits = |tests: &[TestId], at: RequirementId| {
            tests.iter().filter(|&&test| matrix.rows.get(test).contains(at)).count() as u32
        };
        for suite in all_suites(&case) {
            let tests: Vec<TestId> = suite.iter().collect();
            let is_lost = |&at: &_| hits(&tests, at) < hits(&eligible, at).min(policy.cover);
            let lost: Vec<_> = ids(matrix.requirements.len()).filter(is_lost).collect();
            assert_eq!(Coverage::of(matrix, policy, &suite).lost, lost, "seed {seed}");
        }
    }
}

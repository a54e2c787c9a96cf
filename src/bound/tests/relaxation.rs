use super::relaxed;
use crate::bits::{Id, TestId};
use crate::bound::Relaxation;
use crate::problem::Problem;
use crate::testing::{Case, indices};

/// Loaded over an older copy, once `a` is met, `b` half met and a test dropped.
fn after_decisions() -> Relaxation {
    let tests = [(1, "ab"), (2, "a"), (3, "bc"), (4, "acd"), (5, "bcd"), (6, "d"), (7, "a")];
    let model = Case::of(&tests).with_cover(2).model();
    let mut problem = Problem::new(&model);
    let mut relaxation = Relaxation::of(&problem);
    problem.keep(TestId::new(0));
    problem.keep(TestId::new(1));
    problem.drop_test(TestId::new(5));
    relaxation.load(&problem);
    relaxation
}

#[test]
fn a_relaxation_holds_the_open_requirements_and_the_open_tests_that_hit_them() {
    let relaxation = after_decisions();
    assert_eq!(relaxation.rows().collect::<Vec<_>>(), [&[0, 1][..], &[1, 2], &[0, 1, 2]]);
    assert_eq!(relaxation.row(1), [1, 2]);
    assert_eq!((indices(relaxation.tests), relaxation.cost), (vec![2, 3, 4], vec![3, 4, 5]));
    assert_eq!(indices(relaxation.requirements), [1, 2, 3]);
    assert_eq!(relaxation.demand, [1, 2, 2]);
}

#[test]
fn a_copy_of_some_tests_has_all_the_requirements() {
    let (all, mut some) = (after_decisions(), relaxed(&Case::of(&[(1, "a")])));
    some.load_some(&all, &[0, 2]);
    assert_eq!(some.rows().collect::<Vec<_>>(), [all.row(0), all.row(2)]);
    assert_eq!((indices(some.tests), some.cost), (vec![2, 4], vec![3, 5]));
    assert_eq!((some.requirements, some.demand), (all.requirements, all.demand));
}

#[test]
fn values_move_between_ids_and_positions() {
    let relaxation = after_decisions();
    let (mut by_id, mut by_position) = (vec![0.5, 1.5, 2.5, 3.5].into(), vec![9.0]);
    relaxation.gather(&by_id, &mut by_position);
    assert_eq!(by_position, [1.5, 2.5, 3.5]);
    relaxation.scatter(&[4.0, 5.0, 6.0], &mut by_id);
    assert_eq!(*by_id, [0.5, 4.0, 5.0, 6.0]);
}

#[test]
fn a_fair_share_is_the_least_cost_per_hit_among_the_tests_of_a_requirement() {
    let relaxation = relaxed(&Case::of(&[(3, "ab"), (12, "abc"), (1, "a")]));
    assert_eq!(relaxation.fair_shares(), [1.0, 1.5, 4.0]);
}

#[test]
fn the_work_of_a_pass_is_in_proportion_to_the_size_and_at_least_the_hits() {
    let once = relaxed(&Case::of(&[(1, "ab"), (1, "bc"), (1, "c")]));
    let twice = [(1, "ab"), (1, "bc"), (1, "c"), (1, "de"), (1, "ef"), (1, "f")];
    assert_eq!(relaxed(&Case::of(&twice)).ticks(), 2 * once.ticks());
    assert!(once.ticks() >= 5 + 3 + 3);
}

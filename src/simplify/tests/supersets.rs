use rand::RngExt;
use rand::seq::index::sample;

use crate::bits::{Id, Mask, RequirementId, Sets, TestId, ids, transpose};
use crate::random::stream;
use crate::simplify::Supersets;
use crate::testing::indices;

const TESTS: usize = 300;
const REQUIREMENTS: usize = 400;

/// Rows from empty to nearly full, so that both they and the columns are stored in either form.
fn rows_of_all_sizes() -> Sets<TestId, RequirementId> {
    let (mut rows, mut rng) = (Sets::new(REQUIREMENTS), stream(0, 0));
    for test in 0..TESTS {
        let (size, among) = match test % 60 {
            0 => (rng.random_range(250..REQUIREMENTS), REQUIREMENTS),
            1..20 => (rng.random_range(0..4), REQUIREMENTS),
            _ => (rng.random_range(1..16), 24),
        };
        let members = sample(&mut rng, among, size).into_iter().map(RequirementId::new);
        rows.push_unsorted(&mut members.collect());
    }
    rows
}

#[test]
fn the_supersets_are_the_open_and_qualified_sets_with_every_member() {
    let rows = rows_of_all_sizes();
    let columns = transpose(&rows, &ids(TESTS).collect::<Vec<_>>());
    let open = Mask::of(TESTS, ids(TESTS).filter(|test: &TestId| test.index() % 7 != 3));
    let is_qualified = |test: TestId| test.index() % 11 != 5;
    let mut supersets = Supersets::among(&rows);
    for test in ids(TESTS) {
        let members: Vec<_> = rows.get(test).iter().collect();
        let has_all = |other| members.iter().all(|&at| rows.get(other).contains(at));
        let is_wanted =
            |&other: &TestId| !members.is_empty() && is_qualified(other) && has_all(other);
        let expected: Vec<_> = open.iter().filter(is_wanted).collect();
        let (before, frequency) = (supersets.ticks, |at| columns.size(at));
        let found = supersets.find(rows.get(test).iter(), frequency, &columns, &open, is_qualified);
        assert_eq!(found, expected, "{test:?}");

        // The work is no less than reading the question and the answer, and no more than a few
        // times that of asking each holder of the rarest member about every member.
        let rarest = members.iter().copied().map(frequency).min().unwrap_or(0) as usize;
        let work = members.len() + expected.len()..=8 * (rarest + 1) * members.len();
        assert!(work.contains(&((supersets.ticks - before) as usize)), "{test:?}");
    }
}

/// The supersets of `members` among 2048 rows, and the work of finding them.
fn ask(members: &[usize], row: impl Fn(usize) -> Vec<usize>) -> (Vec<usize>, u64) {
    let (mut rows, open) = (Sets::new(REQUIREMENTS), Mask::<TestId>::full(2048));
    for test in 0..2048 {
        rows.push_unsorted(&mut row(test).into_iter().map(RequirementId::new).collect());
    }
    let columns = transpose(&rows, &open.iter().collect::<Vec<_>>());
    let mut supersets = Supersets::among(&rows);
    let members = members.iter().copied().map(RequirementId::new);
    let found = supersets.find(members, |at| columns.size(at), &columns, &open, |_| true);
    (indices(found.to_vec()), supersets.ticks)
}

#[test]
fn members_that_fold_onto_one_bit_do_not_hide_a_superset() {
    assert_eq!(ask(&[1], |test| if test == 7 { vec![1, 65] } else { vec![] }).0, [7]);
}

#[test]
fn a_set_that_lacks_a_folded_bit_is_spared_a_binary_search() {
    let with = |second| {
        ask(&[1, 3], |test| match test {
            0..20 => vec![1, second],
            20..51 => vec![3],
            _ => vec![],
        })
    };
    let ((found, plain), (also_found, disguised)) = (with(2), with(64 + 3));
    assert!(found.is_empty() && also_found.is_empty());
    // Twenty searches among 31 holders, of five steps and a comparison.
    assert_eq!(disguised - plain, 20 * 6);
}

#[test]
fn common_members_are_intersected_by_words() {
    // Each member halves the candidates, and the second half of a row gives it every folded bit.
    let row = |test: usize| (0..8).filter(|bit| test >> bit & 1 == 1).chain(64..72).collect();
    let (found, ticks) = ask(&[0, 1, 2, 3, 4, 5, 6, 7], row);
    assert_eq!(found, Vec::from_iter((255..2048).step_by(256)));
    assert!((100..150).contains(&ticks), "{ticks}, where a member has 1024 holders");
}

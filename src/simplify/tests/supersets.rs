use rand::RngExt;
use rand::seq::index::sample;

use crate::bits::{Id, Mask, RequirementId, Sets, TestId, ids, transpose};
use crate::random::stream;
use crate::simplify::Supersets;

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

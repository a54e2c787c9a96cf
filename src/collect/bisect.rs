//! Finds the few earlier tests that a test needs.

use crate::bits::TestId;
use crate::error::Result;

/// Some of the candidates with which `works` holds, none of them to spare. It is known not to hold
/// with none. `None` if it does not hold with all either.
///
/// The likeliest candidates come first. A trial with few tests is cheap, so the search widens from
/// there.
pub fn needed(
    mut candidates: &[TestId],
    mut works: impl FnMut(&[TestId]) -> Result<bool>,
) -> Result<Option<Vec<TestId>>> {
    let mut found = Vec::new();
    loop {
        let mut works_with = |count: usize| works(&[&found, &candidates[..count]].concat());
        let (mut too_few, mut enough) = (0, candidates.len().min(1));
        // After a first find, all the candidates that are left are known to be enough.
        while enough == 0 || (enough < candidates.len() || found.is_empty()) && !works_with(enough)?
        {
            if enough == candidates.len() {
                return Ok(Some(found).filter(|found| !found.is_empty()));
            }
            (too_few, enough) = (enough, candidates.len().min(2 * enough));
        }
        while too_few + 1 < enough {
            let middle = too_few.midpoint(enough);
            *(if works_with(middle)? { &mut enough } else { &mut too_few }) = middle;
        }
        found.push(candidates[enough - 1]);
        candidates = &candidates[..enough - 1];
        if candidates.is_empty() || works(&found)? {
            return Ok(Some(found));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bits::{Id, ids};

    #[test]
    fn exactly_the_needed_tests_are_found_in_few_trials() {
        let candidates: Vec<TestId> = ids(100).collect();
        for wanted in [&[0][..], &[99], &[1, 0], &[70, 3], &[99, 98, 41]] {
            let wanted: Vec<TestId> = wanted.iter().map(|&at| TestId::new(at)).collect();
            let mut trials = 0;
            let found = needed(&candidates, |tests| {
                trials += 1;
                Ok(wanted.iter().all(|test| tests.contains(test)))
            });
            assert_eq!(found.unwrap().as_ref(), Some(&wanted));
            assert!(trials <= 15 * wanted.len(), "{trials}");
        }
    }

    #[test]
    fn nothing_is_found_if_nothing_helps() {
        for count in [0, 1, 5] {
            assert_eq!(needed(&Vec::from_iter(ids(count)), |_| Ok(false)).unwrap(), None);
        }
    }
}

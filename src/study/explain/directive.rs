//! Which flag forces or forbids a test, which a resolved policy no longer says.

use crate::bits::{Mask, Per, TestId, ids};
use crate::error::Result;
use crate::matrix::Matrix;
use crate::policy::{Constraints, Policy, patterns};

/// In place of a flag, for a test that stays for want of evidence.
pub const THE_INPUT: &str = "the input";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Directive {
    pub flag: &'static str,
    /// Whether the flag keeps tests, or forbids them.
    pub keeps: bool,
    /// The test that the flag applies to: the one asked about, or another of its group.
    pub subject: TestId,
}

pub fn directives(
    matrix: &Matrix,
    policy: &Policy,
    constraints: &Constraints,
) -> Result<Per<TestId, Option<Directive>>> {
    let count = matrix.tests.len();
    let failing = matrix.failing_tests().filter(|_| constraints.forbid_failing);
    let flags = [
        ("--keep", true, patterns::matching(matrix, &constraints.keep)?),
        ("--keep-unmeasured", true, Mask::of(count, constraints.kept_unmeasured(matrix))),
        (THE_INPUT, true, Mask::of(count, policy.staying().map(|(test, _)| test))),
        ("--forbid", false, patterns::matching(matrix, &constraints.forbid)?),
        ("--forbid-failing", false, Mask::of(count, failing)),
    ];
    let first_applying = |subject| {
        let applying = flags.iter().filter(|(_, _, tests)| tests.contains(subject));
        let mut applying = applying.map(|&(flag, keeps, _)| Directive { flag, keeps, subject });
        // --keep-unmeasured gives way to a ban, on the test or on its group.
        applying.find(|directive| directive.keeps != policy.forbidden.contains(subject))
    };
    let mut directives: Per<TestId, _> = ids(count).map(first_applying).collect();
    for group in policy.groups.iter().flat_map(|groups| groups.all()) {
        let shared = group.iter().find_map(|&test| directives[test]);
        group.iter().for_each(|&test| directives[test] = directives[test].or(shared));
    }
    Ok(directives)
}

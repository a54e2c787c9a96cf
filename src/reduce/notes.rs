//! The warnings that follow from a suite and the policy that it was selected under.

use crate::bits::{Mask, RequirementId, TestId};
use crate::matrix::Matrix;
use crate::message::{Warning, counted, examples, up_to};
use crate::policy::Policy;

pub fn warnings(
    matrix: &Matrix,
    policy: &Policy,
    suite: &Mask<TestId>,
    lost: &[RequirementId],
) -> Vec<Warning> {
    let is_settled = |warning: &&Warning| {
        warning.code == "failing-tests"
            && matrix.failing_tests().all(|t| policy.forbidden.contains(t))
    };
    let of_input = matrix.warnings.iter().filter(|warning| !is_settled(warning));
    let own = [unmeasured(matrix, policy, suite), forbidden_loss(matrix, lost)];
    of_input.chain(&policy.warnings).cloned().chain(own.into_iter().flatten()).collect()
}

fn unmeasured(matrix: &Matrix, policy: &Policy, suite: &Mask<TestId>) -> Option<Warning> {
    if matrix.rows.total_size() == 0 {
        let fate = if suite.count() == 0 { "the suite is empty" } else { "nothing was compared" };
        return Some(Warning::new("no-hits", format!("no test hits any requirement, so {fate}")));
    }
    let is_dropped = |&test: &TestId| !suite.contains(test) && !policy.forbidden.contains(test);
    let dropped: Vec<&str> =
        matrix.unmeasured_tests().filter(is_dropped).map(|test| matrix.tests.get(test)).collect();
    (!dropped.is_empty()).then(|| {
        let (count, names) = (counted(dropped.len(), "test"), examples(&dropped));
        Warning::new(
            "unmeasured-tests",
            format!(
                "dropped {count} that hit nothing in the input, on no evidence: {names}; \
                 --keep-unmeasured keeps such tests"
            ),
        )
    })
}

fn forbidden_loss(matrix: &Matrix, lost: &[RequirementId]) -> Option<Warning> {
    const SHOWN: usize = 20;
    (!lost.is_empty()).then(|| {
        let count = counted(lost.len(), "requirement");
        let names = up_to(SHOWN, lost.iter().map(|&at| matrix.requirements.get(at)));
        let rest = if lost.len() > SHOWN { "; --to json lists all" } else { "" };
        Warning::new(
            "forbidden-loss",
            format!("lost with the forbidden tests, {count}: {names}{rest}"),
        )
    })
}

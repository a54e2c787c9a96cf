//! The refusal and the warnings that follow from an input, a policy and a suite.

use crate::bits::{Mask, RequirementId, TestId, ids};
use crate::error::{Error, Result};
use crate::matrix::Matrix;
use crate::message::{Warning, counted, examples, up_to};
use crate::policy::{Constraints, Policy};

/// With no hit at all, the cheapest suite would drop every test on no evidence.
pub fn require_hits(matrix: &Matrix, policy: &Policy, constraints: &Constraints) -> Result<()> {
    let staying = policy.staying().map(|(test, _)| test);
    if policy.hits(matrix).total_size() > 0
        || staying.chain(constraints.kept_unmeasured(matrix)).next().is_some()
    {
        return Ok(());
    }
    let cause = matrix.warnings.iter().find(|warning| warning.code == "no-killers");
    let fix = cause.map_or_else(
        || {
            format!(
                "check that the run measured the right code; it was read as {}",
                matrix.understood_as
            )
        },
        |warning| warning.message.clone(),
    );
    Err(Error::new("no test hits any requirement, so there is nothing to reduce by").fix(fix))
}

pub fn warnings(
    matrix: &Matrix,
    policy: &Policy,
    suite: &Mask<TestId>,
    lost: &[RequirementId],
) -> Vec<Warning> {
    let of_reduction = [
        failing(matrix, policy),
        partly_measured(matrix, policy),
        unnamed_killers(matrix, policy),
        unmeasured(matrix, policy, suite),
        forbidden_loss(matrix, lost),
    ];
    let inherited = matrix.warnings.iter().chain(&policy.warnings).cloned();
    inherited.chain(of_reduction.into_iter().flatten()).collect()
}

fn failing(matrix: &Matrix, policy: &Policy) -> Option<Warning> {
    let allowed = matrix.failing_tests().filter(|&test| !policy.forbidden.contains(test));
    let names: Vec<&str> = allowed.map(|test| matrix.tests.get(test)).collect();
    (!names.is_empty()).then(|| {
        let (count, names) = (counted(names.len(), "test"), examples(&names));
        let message = format!(
            "{count} failed in the measured run: {names}; mend such tests and measure again, \
             or drop them with --forbid-failing"
        );
        Warning::new("failing-tests", message)
    })
}

fn partly_measured(matrix: &Matrix, policy: &Policy) -> Option<Warning> {
    let is_partly = |&test: &_| matrix.details.test(test).is_some_and(|it| it.unseen.is_some());
    let tests = policy.staying().map(|(test, _)| test).filter(is_partly);
    let names: Vec<&str> = tests.map(|test| matrix.tests.get(test)).collect();
    (!names.is_empty()).then(|| {
        let (count, names) = (counted(names.len(), "test"), examples(&names));
        let message = format!(
            "kept {count} that could be measured only in part: {names}; explain --test says why, \
             and --forbid drops such a test"
        );
        Warning::new("kept-tests", message)
    })
}

fn unnamed_killers(matrix: &Matrix, policy: &Policy) -> Option<Warning> {
    let mut mutants = matrix.without_named_killer();
    if !mutants.is_empty() {
        let credited = policy.hits(matrix).union_of_all();
        mutants.retain(|&mutant| !credited.contains(mutant));
    }
    // Those that keep every test come first, since they are the ones to act on.
    mutants.sort_by_key(|&mutant| matrix.details.suspects(mutant).is_some());
    let is_any_test_suspect = matrix.details.suspects(*mutants.first()?).is_none();
    let suspects = mutants.iter().filter_map(|&mutant| matrix.details.suspects(mutant));
    let are_kept = match is_any_test_suspect {
        true => policy.forced.count() == matrix.tests.len(),
        false => suspects.flat_map(|it| it.tests()).all(|&test| policy.forced.contains(test)),
    };
    let effect = match (are_kept, is_any_test_suspect) {
        (false, _) => "the suite may miss them, unless you leave out --hits-only and --forbid",
        (true, false) => {
            "every test that reaches one stays, unless --exclude FILE:LINE gives it up"
        }
        (true, true) => {
            "it does not show which tests reach the first, so all stay, unless --exclude \
             FILE:LINE gives up such mutants"
        }
    };
    let names = examples(mutants.iter().map(|&at| matrix.requirements.get(at)));
    let count = counted(mutants.len(), "detected mutant");
    let message = format!(
        "the report names no killer for {count} (time-outs and crashes, as a rule): {names}; {effect}"
    );
    Some(Warning::new("unnamed-killers", message))
}

fn unmeasured(matrix: &Matrix, policy: &Policy, suite: &Mask<TestId>) -> Option<Warning> {
    if policy.hits(matrix).total_size() == 0 {
        let message = "no test hits any requirement, so nothing was compared; \
            check that the run measured the right code";
        return Some(Warning::new("no-hits", message));
    }
    let is_dropped = |&test: &TestId| !suite.contains(test) && !policy.forbidden.contains(test);
    let is_unmeasured =
        |&test: &TestId| !matrix.has_own_hits(test) && matrix.reached_by(test).next().is_none();
    let dropped = ids(matrix.tests.len()).filter(is_unmeasured).filter(is_dropped);
    let dropped: Vec<&str> = dropped.map(|test| matrix.tests.get(test)).collect();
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
            format!(
                "lost with the forbidden tests, {count}: {names}{rest}; \
                 explain --requirement names the tests to allow"
            ),
        )
    })
}

//! Runs each test alone with no mutant, as it would have to run to kill one.
//!
//! Alone, a test fills its own caches and makes its own imports, so what it may infect is known
//! exactly. One that fails alone gets the earlier tests that it needs.

use super::records::Records;
use super::runner::{Code, Ending, Step, Worker, Workers};
use super::subject::Subject;
use super::trials::{Times, spread};
use super::{Observer, Stage, bisect};
use crate::bits::{Id, Mask, TestId, ids};
use crate::error::{Error, Result};
use crate::import::collected::{Keep, Outcome};

/// A test that fails this often alone does so for a reason.
const TRIES_ALONE: usize = 3;

pub struct Isolated {
    /// With its fixtures, for a test that has passed alone.
    pub times: Times,
    pub passed: Mask<TestId>,
}

enum Finding {
    Passed { step: Step, needs: Vec<TestId> },
    Flaky,
    NeverPassed,
}

pub fn isolate(
    workers: &mut Workers<'_>,
    subject: &Subject,
    records: &mut Records,
    observer: &Observer<'_>,
) -> Result<Isolated> {
    // A module that one test imported is there for every later test, with no hit to show its use.
    let has_late_imports = records.at_late_import.iter().next().is_some();
    let may_infect = |&test: &TestId| {
        let record = &records.tests[test];
        let is_served = has_late_imports || record.keep == Some(Keep::Cache);
        record.has_passed()
            && (is_served || record.reached().any(|site| subject.sites[site].is_requirement()))
    };
    let tests: Vec<TestId> = ids(records.tests.len()).filter(may_infect).collect();
    let times = Times(records.generous_seconds());
    let on_done = (observer.on_stage)(Stage::Alone, tests.len());
    let mut findings = spread(workers, &tests, |worker, &test| {
        alone(worker, &times, test).inspect(|_| on_done())
    })?;
    drop(on_done);

    let failing = tests.iter().zip(&findings).filter(|(_, it)| matches!(it, Finding::NeverPassed));
    let failing: Vec<TestId> = failing.map(|(&test, _)| test).collect();
    // What fails even after all earlier tests cannot run in a worker, and is not worth a search.
    if let Some(last) = failing.last() {
        let all: Vec<TestId> = ids(last.index() + 1).collect();
        let steps = times.run(&mut *workers[0], Code::Probed, &all, false)?;
        let passes = |test: &TestId| steps.get(test.index()).is_some_and(Step::has_passed);
        let dependents: Vec<TestId> = failing.into_iter().filter(passes).collect();
        let found =
            spread(workers, &dependents, |worker, &test| after_others(worker, &times, test))?;
        for (test, finding) in dependents.iter().zip(found) {
            findings[tests.partition_point(|other| other < test)] = finding;
        }
    }
    if !tests.is_empty() && findings.iter().all(|it| matches!(it, Finding::NeverPassed)) {
        return Err(Error::new(
            "no test passes in a copy of the project, so none can kill a mutant",
        )
        .fix("start collect in the folder that holds all that the tests need, or raise --memory-limit"));
    }

    let mut isolated = Isolated { times, passed: Mask::empty(records.tests.len()) };
    for (test, finding) in tests.into_iter().zip(findings) {
        let record = &mut records.tests[test];
        match finding {
            Finding::Passed { step, needs } => {
                record.add_hits(&step.hits);
                let lasting =
                    record.keep.filter(|keep| !matches!(keep, Keep::Cache | Keep::Import));
                record.keep = lasting.or(step.has_subprocess.then_some(Keep::Subprocess));
                record.needs = needs;
                isolated.times.0[test] = step.seconds;
                isolated.passed.insert(test);
            }
            Finding::Flaky => record.outcome = Outcome::Flaky,
            Finding::NeverPassed => record.keep = Some(Keep::NeedsOthers),
        }
    }
    Ok(isolated)
}

fn alone(worker: &mut dyn Worker, times: &Times, test: TestId) -> Result<Finding> {
    for earlier_failures in 0..TRIES_ALONE {
        let step = times.last(worker, Code::Probed, &[test])?;
        match step.ending {
            Ending::Passed if earlier_failures > 0 => return Ok(Finding::Flaky),
            Ending::Passed => return Ok(Finding::Passed { step, needs: Vec::new() }),
            // To wait for a hang again would take too long.
            Ending::Hung | Ending::NotRun => break,
            Ending::Failed | Ending::Crashed => {}
        }
    }
    Ok(Finding::NeverPassed)
}

fn after_others(worker: &mut dyn Worker, times: &Times, test: TestId) -> Result<Finding> {
    let mut after = |others: &[TestId]| {
        let mut tests = [others, &[test]].concat();
        tests.sort_unstable();
        times.last(worker, Code::Probed, &tests)
    };
    let nearest_first: Vec<TestId> = ids(test.index()).rev().collect();
    let Some(needs) = bisect::needed(&nearest_first, |others| Ok(after(others)?.has_passed()))?
    else {
        return Ok(Finding::Flaky);
    };
    let step = after(&needs)?;
    Ok(if step.has_passed() { Finding::Passed { step, needs } } else { Finding::Flaky })
}

//! Costs from measured times: a report's own, or those of another file.

mod absent;
mod junit;
mod listed;
mod naming;

use std::path::Path;

use super::source::Source;
use super::{CostFrom, ReadOptions};
use crate::bits::{Per, TestId, ids};
use crate::error::{Error, Result};
use crate::matrix::{Cost, CostKind, Costs, Matrix, TestOutcome, Unseen};
use crate::message::{Warning, counted, examples, quoted};

type Times = Per<TestId, Option<Cost>>;

pub fn apply(matrix: &mut Matrix, options: &ReadOptions) -> Result<()> {
    let ((mut times, kind), origin) = match (&options.costs, options.cost) {
        (None, None) => return Ok(()),
        (Some(path), None) => {
            let times =
                from_file(matrix, path, options).map_err(|error| error.in_file(path.display()))?;
            (times, path.display().to_string())
        }
        (None, Some(CostFrom::Time)) => {
            let seconds = |test| matrix.details.test(test)?.seconds;
            let times = ids(matrix.tests.len()).map(seconds).collect();
            ((times, CostKind::Measured), "its own durations".to_owned())
        }
        (Some(_), Some(_)) => {
            return Err(Error::new("--costs and --cost both give the costs").fix("use one of them"));
        }
    };
    raise_zeros(&mut times);
    let (costs, warning) = with_median(&times, |test| matrix.tests.get(test)).ok_or_else(|| {
        Error::new("the input has no durations for --cost time")
            .fix("give them with --costs, as test,seconds CSV or JUnit XML")
    })?;
    matrix.warnings.extend(warning);
    matrix.costs = Some(Costs { kind, ..Costs::new(&costs, &matrix.tests)? });
    matrix.understood_as += &format!(", with costs from {origin}");
    Ok(())
}

fn from_file(matrix: &mut Matrix, path: &Path, options: &ReadOptions) -> Result<(Times, CostKind)> {
    let source = Source::open(path, options)?;
    let (times, kind, example) = if source.head.trim_start().starts_with('<') {
        let cases = junit::read(source.into_reader())?;
        let example = cases.first().map(junit::Case::title);
        (from_cases(matrix, &cases), CostKind::Measured, example)
    } else {
        listed::read(&source.into_text()?, matrix)?
    };
    if times.iter().all(Option::is_none) {
        let (theirs, ours) =
            (example.map_or("none".into(), quoted), quoted(matrix.tests().next().unwrap_or("")));
        return Err(Error::new(format!(
            "no test of the input has a time here: this file has {theirs}, the input {ours}"
        ))
        .fix("take the times from the same suite, run from the same folder"));
    }
    Ok((times, kind))
}

/// Also records each test's outcome, and adds the tests that the input lacks.
fn from_cases(matrix: &mut Matrix, cases: &[junit::Case]) -> Times {
    let mut cases_of = naming::match_cases(matrix, cases);
    absent::add_tests(matrix, cases, &mut cases_of);
    (matrix.omits_idle_tests, matrix.is_read_anew) = (false, true);
    for (test, positions) in cases_of.entries() {
        for case in positions.iter().map(|&at| &cases[at]) {
            let facts = matrix.details.test_mut(test);
            let mut outcome = case.outcome;
            if outcome == TestOutcome::Skipped && case.may_have_passed && facts.has_run_its_body {
                outcome = TestOutcome::Passed;
                facts.unseen.get_or_insert(Unseen::SkippedSubtest);
            }
            facts.outcome = facts.outcome.max(Some(outcome));
        }
    }
    let time = |own: &Vec<usize>| own.iter().filter_map(|&at| cases[at].seconds).reduce(Cost::plus);
    cases_of.iter().map(time).collect()
}

/// No test is free: a time of zero was rounded, and would get every such test kept. It becomes
/// half of the last decimal place that the times use.
fn raise_zeros(times: &mut Times) {
    let floor = Cost::half_of_last_place(times.iter().flatten().copied());
    times
        .iter_mut()
        .flatten()
        .filter(|time| **time == Cost::default())
        .for_each(|time| *time = floor);
}

/// The costs with the median for those that are missing. `None` if all are.
pub fn with_median<'n>(
    costs: &Times,
    name: impl Fn(TestId) -> &'n str,
) -> Option<(Per<TestId, Cost>, Option<Warning>)> {
    let mut known: Vec<Cost> = costs.iter().flatten().copied().collect();
    known.sort_unstable();
    let median = known.get(known.len().checked_sub(1)? / 2)?.midpoint(known[known.len() / 2]);
    let missing = costs.entries().filter(|(_, cost)| cost.is_none()).map(|(test, _)| name(test));
    let warning = (known.len() < costs.len()).then(|| {
        let (count, names) = (counted(costs.len() - known.len(), "test"), examples(missing));
        Warning::new(
            "missing-costs",
            format!("{count} had no time or cost, and got the median of {median}: {names}; give --costs the times of the whole suite"),
        )
    });
    Some((costs.iter().map(|cost| cost.unwrap_or(median)).collect(), warning))
}

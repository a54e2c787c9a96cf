//! Costs from measured times: a report's own, or those of another file.

mod files;
mod junit;
mod listed;

use std::path::Path;

use super::{CostFrom, ReadOptions};
use crate::bits::{Per, TestId, ids};
use crate::error::{Error, Result};
use crate::matrix::{Cost, CostKind, Costs, Matrix};
use crate::message::{Warning, counted, examples};

type Times = Per<TestId, Option<Cost>>;

pub fn apply(matrix: &mut Matrix, options: &ReadOptions) -> Result<()> {
    let paths: Vec<&Path> =
        options.costs.iter().chain(&options.more_costs).map(|it| &**it).collect();
    let ((mut times, kind), origin) = match (paths.first(), options.cost) {
        (None, None) => return Ok(()),
        (Some(first), None) => {
            let origin = match paths.len() - 1 {
                0 => first.display().to_string(),
                more => format!("{} and {more} more", first.display()),
            };
            (files::read(matrix, &paths, options).map_err(|error| error.in_file(&origin))?, origin)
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
    times.iter_mut().flatten().for_each(|time| *time = matrix.time_unit.of_seconds(*time));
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

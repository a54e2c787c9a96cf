//! The unit of a table's costs, and its times for `--cost time`.

use crate::matrix::{Cost, CostKind, Matrix, TimeUnit};

/// Under a heading such as `Cost (ms)`, the costs are times.
pub fn set_unit(matrix: &mut Matrix, unit: Option<TimeUnit>) {
    if let (Some(costs), Some(unit)) = (&mut matrix.costs, unit) {
        (costs.kind, matrix.time_unit, matrix.is_read_anew) = (CostKind::Seconds, unit, true);
    }
}

/// Records the tests' durations as a report does. Those of one test are added.
pub fn record<'n>(
    matrix: &mut Matrix,
    times: impl Iterator<Item = (&'n str, Cost)>,
    unit: Option<TimeUnit>,
) {
    let unit = unit.unwrap_or(TimeUnit::SECONDS);
    for (name, time) in times {
        let Some(test) = matrix.tests.find(name) else { continue };
        let seconds = matrix.details.test_mut(test).seconds.get_or_insert_default();
        *seconds = seconds.plus(unit.to_seconds(time));
        matrix.time_unit = unit;
    }
}

//! The facts that hold for every report of a format.

use super::Format;
use crate::bits::ids;
use crate::matrix::{Matrix, Silence, TestOutcome};

pub fn note_format(matrix: &mut Matrix, format: Format) {
    use Format::{
        AflShowmap, CargoMutants, CoveragePy, Gzoltar, Lcov, Major, Phpunit, Pit, Stryker,
        Teamscale,
    };
    matrix.omits_idle_tests |= matches!(format, CoveragePy | Phpunit | Pit);
    matrix.is_read_anew |= matches!(format, CargoMutants | Lcov | Major | Pit | Stryker);
    let is_of_mutants = matches!(format, CargoMutants | Major | Pit | Stryker);
    let silence = match format {
        _ if is_of_mutants && matrix.reach.is_none() => Silence::ReachUnknown,
        _ if is_of_mutants => Silence::ReachedNothing,
        AflShowmap | CoveragePy | Gzoltar | Lcov | Phpunit | Teamscale => Silence::ReachedNothing,
        _ => return,
    };
    for test in ids(matrix.tests.len()) {
        let facts = matrix.details.test_mut(test);
        facts.silence.get_or_insert(silence);
        // The mutation tools use only tests that pass.
        if is_of_mutants {
            facts.outcome.get_or_insert(TestOutcome::Passed);
        }
    }
}

//! From a measurement, and any verdicts, to the matrix and the file beside it.

use super::events::Verdict;
use super::measurement::Measurement;
use crate::bits::{Per, RequirementId, Sets, TestId, ids};
use crate::error::Result;
use crate::import::collected::{Companion, Keep, Outcome, State, StoredMutant, StoredTest};
use crate::matrix::{Cost, Kills, Matrix, MatrixBuilder};

/// No test is free.
const LEAST_SECONDS: f64 = 1e-6;

pub type Verdicts = Per<RequirementId, Option<Verdict>>;

/// Branches, and the mutants that each test infects or may infect.
pub fn weak(measured: &Measurement) -> Result<Matrix> {
    let late = measured.at_late_import.iter().filter(|&at| measured.requirements[at].is_mutant);
    // Whatever an import computed, every test may depend on it.
    let shared: Vec<_> = measured.at_import.iter().chain(late).collect();
    matrix(measured, |test| measured.rows.get(test).iter().chain(shared.iter().copied()).collect())
}

/// Branches, and the mutants that each test was seen to kill.
pub fn confirmed(measured: &Measurement, verdicts: &Verdicts) -> Result<Matrix> {
    let mut kills = Per::<TestId, Vec<_>>::filled(Vec::new(), measured.tests.len());
    for (mutant, verdict) in verdicts.entries() {
        let killers = verdict.iter().flat_map(|verdict| &verdict.killers);
        killers
            .filter_map(|name| measured.names.find(name))
            .for_each(|test| kills[test].push(mutant));
    }
    let is_branch = |&at: &RequirementId| !measured.requirements[at].is_mutant;
    let shared: Vec<_> = measured.at_import.iter().filter(is_branch).collect();
    matrix(measured, |test| {
        let branches = measured.rows.get(test).iter().filter(is_branch);
        branches.chain(shared.iter().chain(&kills[test]).copied()).collect()
    })
}

fn matrix(measured: &Measurement, row: impl Fn(TestId) -> Vec<RequirementId>) -> Result<Matrix> {
    let (mut builder, mut rows) = (MatrixBuilder::new(), Sets::new(measured.requirements.len()));
    measured.requirements.iter().for_each(|own| _ = builder.new_requirement(&own.label));
    for (test, own) in measured.tests.entries() {
        let seconds: Cost = format!("{:.6}", own.seconds.max(LEAST_SECONDS)).parse()?;
        builder.cost(measured.names.get(test), seconds);
        // So that even without its companion file the table lets no such test replace another.
        let has_passed = own.outcome == Outcome::Passed;
        rows.push_unsorted(&mut if has_passed { row(test) } else { Vec::new() });
    }
    builder.build_with_rows(rows)
}

pub fn companion(
    measured: &Measurement,
    matrix: &Matrix,
    kills: Kills,
    verdicts: Option<&Verdicts>,
) -> Companion {
    let hit = matrix.rows.union_of_all();
    let state = |at: RequirementId| match verdicts {
        Some(verdicts) => verdicts[at].as_ref().map_or(State::Survived, |verdict| verdict.fate),
        None if !hit.contains(at) => State::NotInfected,
        None if measured.sure.contains(at) => State::Infected,
        None => State::Unknown,
    };
    let mutant =
        |at| StoredMutant { label: measured.requirements[at].label.clone(), state: state(at) };
    let test = |test: TestId| {
        let own = &measured.tests[test];
        let has_kill = verdicts.is_some()
            && matrix.rows.get(test).iter().any(|at| measured.requirements[at].is_mutant);
        StoredTest {
            name: measured.names.get(test).to_owned(),
            outcome: own.outcome,
            hits: matrix.rows.size(test),
            keep: own.keep.or((own.outcome == Outcome::NotRun).then_some(Keep::NotRun)),
            unmeasured: measured.rows.size(test) == 0 && !has_kill,
        }
    };
    let tests = ids(matrix.tests.len()).map(test).collect();
    Companion::new(
        kills,
        matrix.requirements.len(),
        tests,
        measured.mutants().map(mutant).collect(),
    )
}

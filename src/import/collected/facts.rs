//! Copies what a companion file says into the details of its matrix.
//!
//! Rows and columns may have been left out since, so both go by their names.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::companion::{Companion, Keep, NodeRun, RunOutcome, StoredTest, damaged};
use crate::bits::{Per, RequirementId, Sets, TestId, ids};
use crate::error::{Error, Result};
use crate::matrix::{
    Anchor, Clock, CostKind, Matrix, Place, Selector, Survival, TestOutcome, Unseen,
};
use crate::message::quoted;

pub fn of_requirements(matrix: &mut Matrix, companion: &Companion) -> Result<()> {
    let columns: FxHashMap<&str, _> = companion.columns.iter().map(|it| (&*it.label, it)).collect();
    for at in ids(matrix.requirements.len()) {
        let Some(column) = columns.get(matrix.requirements.get(at)) else { continue };
        let function = companion.functions.get(column.function);
        let function =
            function.ok_or_else(|| damaged(format!("it has no function {}", column.function)))?;
        let place = Place { file: &function.file, line: column.line, operator: &column.kind };
        let anchor = Anchor {
            function: &function.name,
            fingerprint: &function.fingerprint,
            change: &column.change,
            position: column.position.into(),
        };
        matrix.details.set_place(at, place);
        matrix.details.set_anchor(at, anchor);
    }
    let by_label = by_label(matrix);
    let find = |at: usize| by_label.get(&*companion.columns.get(at)?.label).copied();
    let pairs = companion.mutants.iter().filter_map(|mutant| {
        let [first, second] = mutant.parts?;
        Some((*by_label.get(&*mutant.label)?, [find(first)?, find(second)?]))
    });
    let test = |at: usize| Some(matrix.tests.find(&companion.tests.get(at)?.name));
    let noted =
        companion.mutants.iter().filter(|it| it.source_line.is_some() || it.infected.is_some());
    let survivals = noted.filter_map(|mutant| {
        let infected =
            mutant.infected.as_ref().map(|it| it.iter().map_while(test).flatten().collect());
        let survival = Survival { source_line: mutant.source_line.clone(), infected };
        Some((*by_label.get(&*mutant.label)?, survival))
    });
    (matrix.details.pairs, matrix.details.survivals) = (pairs.collect(), survivals.collect());
    Ok(())
}

pub fn of_tests(matrix: &mut Matrix, companion: &Companion) -> Result<()> {
    let stored: FxHashMap<&str, _> = companion.tests.iter().map(|it| (&*it.name, it)).collect();
    let is_whole = companion.requirements == matrix.requirements.len();
    let mut tests = Per::<TestId, &StoredTest>::from(Vec::new());
    for test in ids(matrix.tests.len()) {
        let name = matrix.tests.get(test);
        let facts = stored.get(name).filter(|it| !is_whole || it.hits == matrix.rows.size(test));
        tests.push(facts.ok_or_else(|| {
            Error::new(format!(
                "this file belongs to another matrix: they differ on {}",
                quoted(name)
            ))
            .fix("collect the matrix again, or delete this file")
        })?);
    }
    tests.entries().for_each(|(test, facts)| of_test(matrix, test, facts, companion));
    matrix.details.cargo_runs = Vec::from_iter(companion.cargo.clone());
    if let Some(run) = &companion.node {
        of_node_run(matrix, companion, run)?;
    }
    if tests.iter().any(|facts| !facts.stray.is_empty()) {
        matrix.reach = Some(stray_hits(matrix, companion, &tests));
    }
    if let Some(costs) = &mut matrix.costs {
        costs.kind = CostKind::Measured;
    }
    matrix.details.clock = companion.clock.as_ref().map(|clock| {
        let find = |&at: &usize| matrix.tests.find(&companion.tests.get(at)?.name);
        let shared =
            clock.shared.iter().map(|it| (it.seconds, it.tests.iter().filter_map(find).collect()));
        Clock {
            fixed_seconds: clock.fixed_seconds,
            processes: clock.processes.max(1),
            shared: shared.collect(),
        }
    });
    Ok(())
}

fn of_node_run(matrix: &mut Matrix, companion: &Companion, run: &NodeRun) -> Result<()> {
    let mut partial = BTreeSet::new();
    for (at, stored) in companion.tests.iter().enumerate() {
        let (file, title) = stored.name.split_once("::").unwrap_or_default();
        let Some(test) = matrix.tests.find(&stored.name) else {
            // A test whose row was taken out is not dropped, so its file has to be loaded.
            partial.insert(file);
            continue;
        };
        let title = run.titles.get(&at).map_or(title, String::as_str).into();
        let facts = matrix.details.test_mut(test);
        facts.selector = Some(Selector::Titled { file: file.into(), title, is_file_sure: true });
        facts.namesakes = run.namesakes.get(&at).copied().unwrap_or_default();
    }
    for (file, positions) in
        run.test_files.iter().filter(|(file, _)| !partial.contains(file.as_str()))
    {
        let watched =
            positions.iter().map(|at| run.watched.get(at).cloned()).collect::<Option<_>>();
        let watched =
            watched.ok_or_else(|| damaged("it refers to a watched path that it lacks"))?;
        matrix.details.test_files.insert(file.clone(), watched);
    }
    Ok(())
}

fn of_test(matrix: &mut Matrix, test: TestId, stored: &StoredTest, companion: &Companion) {
    let facts = matrix.details.test_mut(test);
    facts.selector = Some(match (&companion.cargo, stored.name.split_once(' ')) {
        (Some(_), _) if stored.keep == Some(Keep::DocTest) => {
            Selector::Rust { binary: "doc:".into(), name: stored.name.clone() }
        }
        (Some(_), Some((binary, name))) => {
            Selector::Rust { binary: binary.into(), name: name.into() }
        }
        _ => Selector::Pytest(stored.name.clone()),
    });
    facts.seconds = matrix.costs.as_ref().map(|costs| costs.of(test));
    facts.outcome = Some(match stored.outcome {
        RunOutcome::Passed => TestOutcome::Passed,
        RunOutcome::Failed => TestOutcome::Failed,
        RunOutcome::Flaky => TestOutcome::Flaky,
        RunOutcome::ExpectedFailure => TestOutcome::ExpectedFailure,
        RunOutcome::Skipped => TestOutcome::Skipped,
        RunOutcome::NotRun => TestOutcome::NotRun,
    });
    facts.unseen = stored.keep.and_then(|keep| match keep {
        Keep::Subprocess => Some(Unseen::Subprocess),
        Keep::Cache => Some(Unseen::Cache),
        Keep::Import => Some(Unseen::Import),
        Keep::Uninstrumented => Some(Unseen::Uninstrumented),
        Keep::NeedsOthers => Some(Unseen::NeedsOthers),
        Keep::Concurrent => Some(Unseen::Concurrent),
        Keep::NotRun | Keep::DocTest => None,
    });
    facts.has_only_import_hits = stored.unmeasured;
    facts.checks_nothing = stored.checks_nothing;
    facts.has_stray_reach = !stored.stray.is_empty();
    facts.needs = stored.needs.iter().filter_map(|name| matrix.tests.find(name)).collect();
}

fn stray_hits(
    matrix: &Matrix,
    companion: &Companion,
    tests: &Per<TestId, &StoredTest>,
) -> Sets<TestId, RequirementId> {
    let by_label = by_label(matrix);
    let find = |&at: &usize| by_label.get(&*companion.columns.get(at)?.label).copied();
    let mut reach = Sets::new(matrix.requirements.len());
    tests
        .iter()
        .for_each(|test| reach.push_unsorted(&mut test.stray.iter().filter_map(find).collect()));
    reach
}

fn by_label(matrix: &Matrix) -> FxHashMap<&str, RequirementId> {
    matrix.requirements().zip(ids(matrix.requirements.len())).collect()
}

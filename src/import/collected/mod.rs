//! A table that `collect` wrote, and the file beside it.

mod companion;
mod facts;
mod label;
pub mod memory;
pub mod project;
mod runs;
mod state;

use std::path::Path;

pub use companion::{
    Column, Companion, Function, Keep, LeftOut, Named, NodeRun, RunOutcome, StoredClock,
    StoredMutant, StoredShared, StoredTest, damaged,
};
pub use runs::Runs;
use rustc_hash::FxHashMap;
pub use state::State;

use super::{Criterion, ReadOptions};
use crate::bits::{Mask, RequirementId, Sets, TestId, ids};
use crate::error::Result;
use crate::matrix::{Kills, Matrix, Selector, Silence, Status};
use crate::message::Warning;

/// The kinds of the requirements that are no mutants.
pub const BRANCH: &str = "branch";
pub const PATH: &str = "path";
/// The kind of a mutant that makes two changes at once.
pub const PAIR: &str = "pair";
/// How the change of the branch starts that stands for entering a function.
pub const ENTER: &str = "enter ";
pub const CRITERIA: &[Criterion] = &[Criterion::Branch, Criterion::Mutant];

/// What a probe stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProbeRole {
    Branch,
    Mutant,
    /// In the source, and no requirement.
    LeftOut,
    /// Outside the source. It shows only that its unit ran.
    Marker,
}

pub fn is_collected(matrix: &Matrix) -> bool {
    matrix.requirements.len() > 0 && matrix.requirements().all(|it| label::place(it).is_some())
}

/// `path` is the table's, unless it came through a pipe.
pub fn complete(matrix: &mut Matrix, path: Option<&Path>, options: &ReadOptions) -> Result<()> {
    let Some(path) = path.map(Companion::path_for).filter(|path| path.is_file()) else {
        return describe(matrix, None);
    };
    let companion = Companion::read(&path, options);
    let described = companion.and_then(|companion| describe(matrix, Some(&companion)));
    described.map_err(|error| error.in_file(path.display()))
}

pub fn describe(matrix: &mut Matrix, companion: Option<&Companion>) -> Result<()> {
    if let Some(companion) = companion {
        facts::of_tests(matrix, companion)?;
        facts::of_requirements(matrix, companion)?;
    } else {
        suspect_import_hits(matrix, &Vec::from_iter(ids(matrix.requirements.len())));
        let message = "the .meta.json file of this collected matrix is not beside it, so the kind of \
            kill, and which tests need others or were measured only in part, are unknown; name the \
            file that collect -o wrote, with its .meta.json";
        matrix.warnings.push(Warning::new("missing-companion", message));
    }
    for test in ids(matrix.tests.len()) {
        matrix.details.test_mut(test).silence = Some(Silence::ReachedNothing);
    }
    set_statuses(matrix, companion);
    let kills = companion.map_or(Kills::Unstated, |companion| companion.kills);
    (matrix.kills, matrix.is_truncated) = (Some(kills), kills == Kills::First);
    let has_no_mutants = companion.is_some_and(|it| it.node.is_some());
    matrix.kills.take_if(|_| has_no_mutants);
    matrix.understood_as = match kills {
        Kills::Weak if has_no_mutants => "a collected matrix of functions and branches",
        Kills::Weak => "a collected matrix of branches and weak kills",
        Kills::First => "a collected matrix of branches and first confirmed kills",
        Kills::All => "a collected matrix of branches and all confirmed kills",
        Kills::Unstated => return Ok(()),
    }
    .into();
    if matrix.details.mutants().any(|(_, status)| status == Status::NotRun) {
        matrix.understood_as += ", with weak ones where a mutant is unconfirmed";
    }
    Ok(())
}

fn set_statuses(matrix: &mut Matrix, companion: Option<&Companion>) {
    let mutants = companion.iter().flat_map(|companion| &companion.mutants);
    let states: FxHashMap<&str, State> = mutants.map(|it| (&*it.label, it.state)).collect();
    let hit = matrix.rows.union_of_all();
    for at in ids(matrix.requirements.len()) {
        let label = matrix.requirements.get(at);
        if matrix.details.place(at).is_none()
            && let Some(place) = label::place(label)
        {
            matrix.details.set_place(at, place);
        }
        let status = match states.get(label) {
            _ if is_of_kind(matrix, at, BRANCH) || is_of_kind(matrix, at, PATH) => continue,
            Some(State::Unconfirmed) => Status::NotRun,
            Some(State::TimedOut) => Status::TimedOut,
            Some(State::Crashed) => Status::Crashed,
            Some(State::Killed) => Status::Killed,
            _ if hit.contains(at) => Status::Killed,
            _ => Status::Survived,
        };
        matrix.details.set_status(at, status);
    }
}

fn is_of_kind(matrix: &Matrix, at: RequirementId, kind: &str) -> bool {
    matrix.details.place(at).is_some_and(|place| place.operator == kind)
}

/// Every test has the hits of the imports, or in JavaScript those of its file's. So one that hits no more
/// of these requirements than all those others do may have none of its own.
pub fn suspect_import_hits(matrix: &mut Matrix, among: &[RequirementId]) {
    let mut by_file = FxHashMap::<_, Vec<TestId>>::default();
    for test in ids(matrix.tests.len()).filter(|&test| matrix.rows.size(test) > 0) {
        by_file.entry(loading_file(matrix, test).map(String::from)).or_default().push(test);
    }
    for measured in by_file.values() {
        let is_shared = |&at: &_| measured.iter().all(|&test| matrix.rows.get(test).contains(at));
        let unshared =
            Mask::of(matrix.requirements.len(), among.iter().copied().filter(|at| !is_shared(at)));
        for &test in measured {
            let has_none = matrix.rows.get(test).count_within(&unshared) == 0;
            matrix.details.test_mut(test).has_only_import_hits |= has_none;
        }
    }
}

/// The file of a test that was collected from Vitest or Jest.
pub fn loading_file(matrix: &Matrix, test: TestId) -> Option<&str> {
    match matrix.details.selector(test)? {
        Selector::Titled { file, is_file_sure: true, .. } => Some(file),
        _ => None,
    }
}

/// A collected matrix does not store who ran a surviving mutant to no effect. This puts the tests that
/// entered its function in their place.
pub fn reach_by_function(matrix: &mut Matrix) {
    let function = |at| Some((matrix.details.place(at)?.file, matrix.details.anchor(at)?));
    let mut survivors = FxHashMap::<_, Vec<RequirementId>>::default();
    for (at, _) in matrix.details.mutants().filter(|&(_, status)| status == Status::Survived) {
        if let Some((file, anchor)) = function(at) {
            survivors.entry((file, anchor.function, anchor.fingerprint)).or_default().push(at);
        }
    }
    let within = |at| {
        let (file, anchor) = function(at).filter(|(_, anchor)| anchor.change.starts_with(ENTER))?;
        survivors.get(&(file, anchor.function, anchor.fingerprint))
    };
    let mut reach = Sets::new(matrix.requirements.len());
    for test in ids(matrix.tests.len()) {
        let entered = matrix.rows.get(test).iter().filter_map(within).flatten().copied();
        reach.push_unsorted(&mut entered.chain(matrix.reach_of(test).iter()).collect());
    }
    // A matrix of format 1 names no functions.
    matrix.reach = (reach.total_size() > 0).then_some(reach);
}

/// Leaves only the branches, or only the mutants.
pub fn narrow(matrix: &mut Matrix, criterion: Criterion) {
    let is_wanted = |matrix: &Matrix, at| match criterion {
        Criterion::Mutant => matrix.details.status(at).is_some(),
        _ => matrix.details.status(at).is_none() && !is_of_kind(matrix, at, PATH),
    };
    let wanted: Vec<_> =
        ids(matrix.requirements.len()).filter(|&at| is_wanted(matrix, at)).collect();
    matrix.retain_requirements(&wanted);
    if criterion != Criterion::Mutant {
        (matrix.kills, matrix.is_truncated) = (None, false);
    }
    matrix.understood_as +=
        if criterion == Criterion::Mutant { ", for its mutants" } else { ", for its branches" };
}

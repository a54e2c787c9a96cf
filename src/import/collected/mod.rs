//! A table that `collect` wrote: the places in its labels, and the file beside it.

mod companion;

use std::path::Path;

pub use companion::{Companion, Keep, Outcome, State, StoredMutant, StoredTest};
use rustc_hash::FxHashMap;

use super::source::Source;
use super::{Criterion, ReadOptions};
use crate::bits::{Mask, RequirementId, TestId, ids};
use crate::error::{Error, Result};
use crate::matrix::{
    CostKind, Kills, Matrix, Place, Selector, Silence, Status, TestOutcome, Unseen,
};
use crate::message::{Warning, quoted};

const BRANCH: &str = "branch";
pub const CRITERIA: &[Criterion] = &[Criterion::Branch, Criterion::Mutant];

/// Reads `package/module.py:LINE:COLUMN OPERATOR: CHANGE`.
fn place(label: &str) -> Option<Place<'_>> {
    let (file, rest) = label.split_at(label.find(".py:")? + ".py".len());
    let (line, rest) = rest[1..].split_once(':')?;
    let (column, rest) = rest.split_once(' ')?;
    let (operator, _) = rest.split_once(": ")?;
    let is_word =
        operator.trim_end_matches(" (contract)").bytes().all(|byte| byte.is_ascii_lowercase());
    (is_word && column.parse::<u32>().is_ok()).then_some(Place {
        file,
        line: line.parse().ok()?,
        operator,
    })
}

pub fn is_branch(label: &str) -> bool {
    place(label).is_some_and(|place| place.operator == BRANCH)
}

pub fn is_collected(matrix: &Matrix) -> bool {
    matrix.requirements.len() > 0 && matrix.requirements().all(|label| place(label).is_some())
}

/// `path` is the table's, unless it came through a pipe.
pub fn complete(matrix: &mut Matrix, path: Option<&Path>, options: &ReadOptions) -> Result<()> {
    // The table may have been saved in another encoding since.
    let options = ReadOptions { encoding: None, ..options.clone() };
    let path = path.map(Companion::path_for).filter(|path| path.is_file());
    let read = |path: &Path| {
        let text = Source::open(path, &options).and_then(Source::into_text);
        let companion = text.and_then(|text| Companion::parse(&text));
        companion
            .and_then(|own| apply(matrix, &own).map(|()| own))
            .map_err(|error| error.in_file(path.display()))
    };
    let companion = path.as_deref().map(read).transpose()?;
    let mutants = companion.iter().flat_map(|companion| &companion.mutants);
    let states: FxHashMap<&str, State> =
        mutants.map(|own| (own.label.as_str(), own.state)).collect();
    let hit = matrix.rows.union_of_all();
    for at in ids(matrix.requirements.len()) {
        let label = matrix.requirements.get(at);
        place(label).into_iter().for_each(|place| matrix.details.set_place(at, place));
        let status = match states.get(label) {
            _ if is_branch(label) => continue,
            Some(State::TimedOut) => Status::TimedOut,
            Some(State::Crashed) => Status::Crashed,
            Some(State::Killed) => Status::Killed,
            _ if hit.contains(at) => Status::Killed,
            _ => Status::Survived,
        };
        matrix.details.set_status(at, status);
    }
    for test in ids(matrix.tests.len()) {
        matrix.details.test_mut(test).silence = Some(Silence::ReachedNothing);
    }
    let kills = companion.as_ref().map_or(Kills::Unstated, |companion| companion.kills);
    if companion.is_none() {
        suspect_import_hits(matrix, &ids(matrix.requirements.len()).collect::<Vec<_>>());
        let message = "the .meta.json file of this collected matrix is not beside it, so the kind of \
            kill and the tests that were measured only in part are unknown; name the file that \
            collect -o wrote, with its .meta.json";
        matrix.warnings.push(Warning::new("missing-companion", message));
    }
    (matrix.kills, matrix.is_truncated) = (Some(kills), kills == Kills::First);
    matrix.understood_as = match kills {
        Kills::Weak => "a collected matrix of branches and weak kills",
        Kills::First => "a collected matrix of branches and first confirmed kills",
        Kills::All => "a collected matrix of branches and all confirmed kills",
        Kills::Unstated => return Ok(()),
    }
    .into();
    Ok(())
}

fn apply(matrix: &mut Matrix, companion: &Companion) -> Result<()> {
    let stored: FxHashMap<&str, _> =
        companion.tests.iter().map(|own| (own.name.as_str(), own)).collect();
    // Rows or columns may have been left out since.
    let is_whole = companion.requirements == matrix.requirements.len();
    for test in ids(matrix.tests.len()) {
        let name = matrix.tests.get(test);
        let own = stored.get(name).filter(|own| !is_whole || own.hits == matrix.rows.size(test));
        let own = own.ok_or_else(|| {
            Error::new(format!(
                "this file belongs to another matrix: they differ on {}",
                quoted(name)
            ))
            .fix("collect the matrix again, or delete this file")
        })?;
        let seconds = matrix.costs.as_ref().map(|costs| costs.of(test));
        let details = matrix.details.test_mut(test);
        (details.selector, details.seconds) = (Some(Selector::Pytest(name.to_owned())), seconds);
        details.outcome = Some(match own.outcome {
            Outcome::Passed => TestOutcome::Passed,
            Outcome::Failed => TestOutcome::Failed,
            Outcome::Skipped => TestOutcome::Skipped,
            Outcome::NotRun => TestOutcome::NotRun,
        });
        details.unseen = own.keep.and_then(|keep| match keep {
            Keep::Subprocess => Some(Unseen::Subprocess),
            Keep::Cache => Some(Unseen::Cache),
            Keep::Import => Some(Unseen::Import),
            Keep::NeedsOthers => Some(Unseen::NeedsOthers),
            Keep::NotRun => None,
        });
        details.has_only_import_hits = own.unmeasured;
    }
    if let Some(costs) = &mut matrix.costs {
        costs.kind = CostKind::Measured;
    }
    Ok(())
}

/// Every test has the hits of the imports. So one that hits no more of these requirements than all
/// others do may have none of its own.
pub fn suspect_import_hits(matrix: &mut Matrix, among: &[RequirementId]) {
    let measured: Vec<TestId> =
        ids(matrix.tests.len()).filter(|&test| matrix.rows.size(test) > 0).collect();
    let is_shared = |&at: &_| measured.iter().all(|&test| matrix.rows.get(test).contains(at));
    let own =
        Mask::of(matrix.requirements.len(), among.iter().copied().filter(|at| !is_shared(at)));
    for &test in &measured {
        let has_none = matrix.rows.get(test).count_within(&own) == 0;
        matrix.details.test_mut(test).has_only_import_hits |= has_none;
    }
}

/// Leaves only the branches, or only the mutants.
pub fn narrow(matrix: &mut Matrix, criterion: Criterion) {
    let is_wanted = |matrix: &Matrix, at| {
        matrix.details.status(at).is_some() == (criterion == Criterion::Mutant)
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

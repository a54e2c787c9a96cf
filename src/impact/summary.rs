//! A selection in a few lines for a person.

use std::time::{Duration, SystemTime};

use super::code::FileState;
use super::diff::UnitChange;
use super::spread::Propagation;
use super::{Demands, Impact, Snapshot};
use crate::export::summary::{clock, staying};
use crate::import::collected::project::{Kind, Probes};
use crate::message::{counted, examples, grouped, printable, up_to};
use crate::reduce::{Goal, Outcome};

const MOST_NAMES: usize = 10;
const MOST_CAUSES: usize = 3;

#[derive(Default)]
pub struct ImpactFindings {
    changed: Vec<String>,
    /// The changed functions of the source that no test reaches.
    unreached: Vec<String>,
    wide: Vec<(String, usize)>,
    age: Duration,
    changed_functions: usize,
    functions: usize,
}

impl ImpactFindings {
    pub(super) fn of(snapshot: &Snapshot, spread: &Propagation<'_>) -> Self {
        let (code, project) = (spread.code, &snapshot.project);
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let age = now.saturating_sub(Duration::from_secs(project.collected_at));
        let mut findings = Self { age, wide: spread.wide.clone(), ..Self::default() };
        findings.wide.dedup_by(|a, b| a.0 == b.0);
        for (at, unit) in code.units.iter().enumerate() {
            let file = &code.files[unit.file];
            let is_counted = unit.is_function() && unit.old.is_some();
            findings.functions += usize::from(is_counted);
            findings.changed_functions +=
                usize::from(is_counted && unit.change.is_some_and(|it| it != UnitChange::Rank));
            let is_inner = unit.old.is_none()
                && code.nearest(at, Kind::Class).is_some_and(|it| code.units[it].old.is_none());
            if unit.change.is_some_and(|it| it != UnitChange::Rank)
                && file.state == FileState::Edited
                && !is_inner
            {
                findings.changed.push(code.label(at));
            }
            let has_run = unit.ran_on_import() || unit.tests().next().is_some();
            let is_edited = matches!(unit.change, Some(UnitChange::Body | UnitChange::Header));
            if is_edited
                && is_counted
                && file.is_source
                && !unit.outline.is_for_tests
                && unit.probes() != Probes::None
                && !has_run
            {
                findings.unreached.push(code.label(at));
            }
        }
        let whole =
            code.files.iter().filter(|it| !matches!(it.state, FileState::Same | FileState::Edited));
        let data =
            project.data.iter().filter(|it| snapshot.now.digests.get(&it.path) != Some(&it.digest));
        findings
            .changed
            .extend(whole.map(|file| file.path.to_owned()).chain(data.map(|it| it.path.clone())));
        findings
    }
}

pub fn summary(impacts: &[Impact], demands: &Demands, outcome: &Outcome) -> String {
    let Demands { matrix, policy, affected } = demands;
    let findings = || impacts.iter().map(|impact| &impact.findings);
    let listed = |names: fn(&Impact) -> &Vec<String>| {
        let mut seen = rustc_hash::FxHashSet::default();
        Vec::from_iter(impacts.iter().flat_map(names).filter(|&name| seen.insert(name)))
    };
    let (changed, unreached) =
        (listed(|it| &it.findings.changed), listed(|it| &it.findings.unreached));
    let (new, wide) =
        (listed(|it| &it.files.new), Vec::from_iter(findings().flat_map(|it| &it.wide)));
    let (chosen, all) = (grouped(outcome.kept.len()), counted(outcome.tests(), "test"));
    let mut lines = vec![match affected {
        0 => format!("Chose {chosen} of {all}."),
        _ => format!("Chose {chosen} of {all}; the change reaches {}.", grouped(affected)),
    }];
    lines.extend(match changed.is_empty() {
        true => wide.is_empty().then(|| "Nothing has changed that a test depends on.".to_owned()),
        false => Some(format!("Changed: {}.", up_to(MOST_NAMES, &changed))),
    });
    lines.extend(
        (!unreached.is_empty())
            .then(|| format!("No test reaches {}.", up_to(MOST_NAMES, &unreached))),
    );
    let why = |(cause, tests): &&(String, usize)| {
        format!("{} could depend on this: {}.", counted(*tests, "test"), printable(cause))
    };
    lines.extend(wide.iter().take(MOST_CAUSES).map(why));
    lines.extend((!new.is_empty()).then(|| format!("New, and to be run too: {}.", examples(&new))));
    if let Goal::MostCovered { .. } = outcome.goal {
        let (some, all) =
            (grouped(outcome.covered()), counted(outcome.requirements(), "requirement"));
        lines.push(format!("Within the budget, they cover {some} of the change's {all}."));
    }
    lines.extend(staying(policy, outcome));
    lines.extend(clock(matrix, outcome));
    lines.extend(findings().max_by_key(|it| it.age).map(|it| {
        let (changed, all) = (grouped(it.changed_functions), counted(it.functions, "function"));
        format!("The matrix is {} old, and its code differs in {changed} of {all}.", age(it.age))
    }));
    lines.join("\n")
}

fn age(time: Duration) -> String {
    let units = [(86_400, "day"), (3_600, "hour"), (60, "minute")];
    let (size, unit) =
        units.into_iter().find(|&(size, _)| time.as_secs() >= size).unwrap_or((1, "second"));
    counted((time.as_secs() / size) as usize, unit)
}

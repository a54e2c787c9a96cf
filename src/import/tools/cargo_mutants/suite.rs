//! Gathers the verdicts of all logs into tests and hits.

use rustc_hash::{FxHashMap, FxHashSet};

use super::binaries::{self, Sighting};
use super::log::ScenarioLog;
use super::outcomes::Mutant;
use super::results::{LoggedEnding, Target, TargetRun};
use super::suspects::{CutRun, Unexplained};
use crate::bits::{Per, RequirementId, TestId, WordId, ids};
use crate::matrix::{Cost, MatrixBuilder, Selector, Suspects, TestOutcome};

#[derive(Default)]
pub struct LoggedSuite {
    /// Each target as the logs name it. Several may turn out to be one binary.
    sightings: Vec<Sighting>,
    /// For each of them, what its tests did.
    records: Vec<Per<WordId, Record>>,
    positions: FxHashMap<Target, usize>,
    sources: FxHashMap<String, String>,
    logs: usize,
    /// The mutants under which no test is known to have failed, and a run did not end by itself.
    unexplained: Vec<(RequirementId, Unexplained)>,
}

#[derive(Clone, Default)]
struct Record {
    kills: Vec<RequirementId>,
    seconds: Option<Cost>,
    has_run: bool,
    is_flaky: bool,
}

impl LoggedSuite {
    /// `mutant` is `None` for the baseline.
    pub fn add(&mut self, log: ScenarioLog, mutant: Option<(RequirementId, &Mutant)>) {
        self.logs += 1;
        self.sources.extend(log.sources);
        let mut unexplained = Unexplained::default();
        let mut has_killer = false;
        for TargetRun { target, verdicts, unfinished } in log.runs {
            let position = self.position(target);
            let is_nextest = matches!(self.sightings[position].target, Target::Nextest(_));
            if unfinished > 0 {
                unexplained.cut_runs.push(CutRun { sighting: position, unfinished });
            }
            for verdict in verdicts {
                let test = self.test(position, &verdict.name, mutant.map(|(_, mutant)| mutant));
                match verdict.ending {
                    LoggedEnding::Unknown if is_nextest => {
                        unexplained.terminated.push((position, test))
                    }
                    LoggedEnding::Unknown if unfinished > 0 => {}
                    _ => unexplained.ended.push((position, test)),
                }
                has_killer |= verdict.has_failed();
                let record = self.records[position].grown_to(test);
                record.has_run |= verdict.ending != LoggedEnding::Ignored;
                match mutant {
                    Some((requirement, _)) if verdict.has_failed() => {
                        record.kills.push(requirement)
                    }
                    Some(_) => {}
                    None => {
                        record.seconds = verdict.seconds;
                        record.is_flaky = verdict.ending == LoggedEnding::Flaky;
                    }
                }
            }
        }
        if let Some((requirement, _)) = mutant.filter(|_| !has_killer && unexplained.has_leads()) {
            self.unexplained.push((requirement, unexplained));
        }
    }

    pub fn fill(self, builder: &mut MatrixBuilder) {
        let names = binaries::names(&self.sightings, &self.sources);
        let mut tests: Vec<Per<WordId, TestId>> = Vec::new();
        let mut ran = FxHashSet::default();
        for ((sighting, records), printed) in self.sightings.iter().zip(&self.records).zip(&names) {
            let add = |position| {
                let (name, record): (_, &Record) =
                    (sighting.tests.get(position), &records[position]);
                let test = builder.test_id(&format!("{printed} {name}"));
                builder.hits_of(test).extend(&record.kills);
                let details = builder.details.test_mut(test);
                let binary = binaries::plain_name(&sighting.target);
                details.selector = Some(Selector::Rust { binary, name: name.to_owned() });
                details.seconds = details.seconds.or(record.seconds);
                if record.is_flaky {
                    details.outcome = Some(TestOutcome::Flaky);
                }
                ran.extend(record.has_run.then_some(test));
                test
            };
            tests.push(ids(sighting.tests.len()).map(add).collect());
        }
        for ignored in ids(builder.test_count()).filter(|test| !ran.contains(test)) {
            builder.details.test_mut(ignored).outcome = Some(TestOutcome::Skipped);
        }
        for (requirement, unexplained) in &self.unexplained {
            let suspects = unexplained.suspects(&tests, &names, &ran);
            builder.details.set_suspects(*requirement, Suspects::AllOf(suspects));
        }
    }

    fn test(&mut self, position: usize, name: &str, mutant: Option<&Mutant>) -> WordId {
        let Sighting { target, tests, .. } = &mut self.sightings[position];
        let moved = match (&*target, mutant) {
            (Target::Docs(library), Some(mutant)) => original_doc_test(name, library, mutant),
            _ => None,
        };
        // The line of a test in an included file need not move with the code.
        let is_known = |name: &str| tests.find(name).is_some();
        let moved = moved.filter(|moved| is_known(moved) || !is_known(name));
        tests.intern(moved.as_deref().unwrap_or(name))
    }

    fn position(&mut self, target: Target) -> usize {
        *self.positions.entry(target).or_insert_with_key(|target| {
            let (target, first_log) = (target.clone(), self.logs);
            self.sightings.push(Sighting { target, first_log, tests: Default::default() });
            self.records.push(Per::default());
            self.sightings.len() - 1
        })
    }
}

/// A doc test is named `FILE - ITEM (line N)`, so a mutant that shortens the file renames those
/// below it.
fn original_doc_test(name: &str, library: &str, mutant: &Mutant) -> Option<String> {
    let (item, line) = name.strip_suffix(')')?.rsplit_once("(line ")?;
    let file = item.split_once(" - ")?.0.replace('\\', "/");
    // Older versions of Cargo give the path from the package, not from the workspace.
    let is_in_package =
        mutant.package.replace('-', "_") == library && mutant.file.ends_with(&format!("/{file}"));
    let line = line.parse().ok().filter(|_| file == mutant.file || is_in_package)?;
    Some(format!("{item}(line {})", mutant.original_line(line)?))
}

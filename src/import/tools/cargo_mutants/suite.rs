//! Gathers the verdicts of all logs into tests and hits.

use rustc_hash::FxHashMap;

use super::binaries::{self, Sighting};
use super::log::{Log, Run, Target};
use super::outcomes::Mutant;
use crate::bits::{Per, RequirementId, WordId, ids};
use crate::matrix::{Cost, MatrixBuilder, Selector};

#[derive(Default)]
pub struct Suite {
    /// Each target as the logs name it. Several may turn out to be one binary.
    sightings: Vec<Sighting>,
    /// For each of them, what its tests did.
    records: Vec<Per<WordId, Record>>,
    positions: FxHashMap<Target, usize>,
    sources: FxHashMap<String, String>,
    logs: usize,
}

#[derive(Clone, Default)]
struct Record {
    kills: Vec<RequirementId>,
    seconds: Option<Cost>,
}

impl Suite {
    /// `mutant` is `None` for the baseline.
    pub fn add(&mut self, log: Log, mutant: Option<(RequirementId, &Mutant)>) {
        self.logs += 1;
        self.sources.extend(log.sources);
        for Run { target, verdicts } in log.runs {
            let position = self.position(target);
            let Sighting { target, tests, .. } = &mut self.sightings[position];
            for verdict in verdicts {
                let moved = match (&*target, mutant) {
                    (Target::Docs(library), Some((_, mutant))) => {
                        original_doc_test(&verdict.name, library, mutant)
                    }
                    _ => None,
                };
                // The line of a test in an included file need not move with the code.
                let is_known = |name: &str| tests.find(name).is_some();
                let moved = moved.filter(|moved| is_known(moved) || !is_known(&verdict.name));
                let test = tests.intern(moved.as_ref().unwrap_or(&verdict.name));
                let record = self.records[position].grown_to(test);
                match mutant {
                    Some((requirement, _)) if verdict.has_failed => record.kills.push(requirement),
                    Some(_) => {}
                    None => record.seconds = verdict.seconds,
                }
            }
        }
    }

    pub fn fill(self, builder: &mut MatrixBuilder) {
        let names = binaries::names(&self.sightings, &self.sources);
        for ((sighting, records), printed) in self.sightings.iter().zip(self.records).zip(names) {
            for own in ids(sighting.tests.len()) {
                let name = sighting.tests.get(own);
                let test = builder.test_id(&format!("{printed} {name}"));
                builder.hits_of(test).extend(&records[own].kills);
                let details = builder.details.test_mut(test);
                let binary = binaries::plain_name(&sighting.target);
                details.selector = Some(Selector::Rust { binary, name: name.to_owned() });
                details.seconds = details.seconds.or(records[own].seconds);
            }
        }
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

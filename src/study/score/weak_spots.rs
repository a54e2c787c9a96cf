//! The functions with the most surviving mutants, and the tests that ran those without noticing.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::script::MutatedScript;
use super::{MutantFate, Score, ScoreMeasure};
use crate::bits::{RequirementId, TestId, ids};
use crate::matrix::Status;
use crate::study::json::named;

#[derive(Serialize)]
pub struct WeakSpot<'m> {
    pub file: &'m str,
    /// `None` if the input names no function there. The spot is then the rest of the file.
    pub function: Option<String>,
    pub mutants: usize,
    pub survivors: Vec<Survivor<'m>>,
}

#[derive(Serialize)]
pub struct Survivor<'m> {
    pub name: &'m str,
    pub line: Option<u32>,
    pub source_line: Option<String>,
    /// `None` if the input does not show who ran it.
    pub unnoticed_by: Option<Vec<&'m str>>,
    /// Only of a collected mutant that infects no test. Whether these ran its line is not known.
    pub function_run_by: Option<Vec<&'m str>>,
}

impl<'m> Score<'m> {
    /// The weakest first.
    pub(super) fn weak_spots(&self) -> Vec<WeakSpot<'m>> {
        if self.measure == ScoreMeasure::Coverage {
            return Vec::new();
        }
        let (matrix, details) = (self.matrix, &self.matrix.details);
        let is_survivor = |at: &RequirementId| self.fates[*at] == MutantFate::Unkilled;
        let mut reaching = FxHashMap::<RequirementId, Vec<TestId>>::default();
        for test in ids(matrix.tests.len()) {
            for at in matrix.reached_by(test).filter(is_survivor) {
                reaching.entry(at).or_default().push(test);
            }
        }
        let (mut spots, mut scripts) = (BTreeMap::new(), FxHashMap::default());
        for (at, _) in self.fates.entries().filter(|(_, fate)| fate.is_live() || fate.is_killed()) {
            let Some(place) = details.place(at).filter(|it| !it.file.is_empty()) else { continue };
            let (file, anchor) = (place.file, details.anchor(at).unwrap_or_default());
            let script = details
                .sources
                .get(file)
                .map(|text| &*scripts.entry(file).or_insert_with(|| MutatedScript::of(file, text)));
            let function = match anchor.function {
                "" => script.and_then(|script| script.function_at(anchor.position)),
                name => Some(name),
            };
            let spot = spots.entry((file, function.map(String::from))).or_insert((0, Vec::new()));
            spot.0 += 1;
            if is_survivor(&at) {
                let mut survivor = self.survivor(at, reaching.get(&at));
                let in_script = || script?.line(place.line);
                survivor.source_line = survivor.source_line.or_else(in_script);
                spot.1.push(survivor);
            }
        }
        let spot = |((file, function), (mutants, mut survivors)): (_, (_, Vec<Survivor<'m>>))| {
            // A test that runs a mutant lacks only a check, so those come first.
            survivors.sort_by_key(|it| it.unnoticed_by.as_ref().is_some_and(Vec::is_empty));
            (!survivors.is_empty()).then_some(WeakSpot { file, function, mutants, survivors })
        };
        let mut spots = Vec::from_iter(spots.into_iter().filter_map(spot));
        spots.sort_by_key(|spot| Reverse(spot.survivors.len()));
        spots
    }

    fn survivor(&self, at: RequirementId, reaching: Option<&Vec<TestId>>) -> Survivor<'m> {
        let (matrix, details) = (self.matrix, &self.matrix.details);
        let is_scored = |test: &TestId| self.suite.as_ref().is_none_or(|it| it.contains(*test));
        let scored = |tests: &Vec<_>| named(&matrix.tests, tests.iter().copied().filter(is_scored));
        let survival = details.survivals.get(&at);
        // A report may give no tests for a mutant that ran, as for one that acts on import.
        let is_not_covered = details.status(at) == Some(Status::NotCovered);
        let reaching = reaching.map(scored).or(is_not_covered.then(Vec::new));
        let (unnoticed_by, function_run_by) =
            match survival.and_then(|it| it.infected.as_ref()).map(scored) {
                Some(infected) if infected.is_empty() => {
                    (Some(infected), reaching.or(Some(Vec::new())))
                }
                infected => (infected.or(reaching), None),
            };
        Survivor {
            name: matrix.requirements.get(at),
            line: details.place(at).map(|place| place.line).filter(|&line| line > 0),
            source_line: survival.and_then(|it| it.source_line.clone()),
            unnoticed_by,
            function_run_by,
        }
    }
}

//! The mutation score of a suite: overall, by operator and file, and on the dominators alone.

mod dominators;
mod equivalent;
mod headline;
pub mod json;
mod measure;
mod pairs;
mod script;
mod suite;
mod tally;
pub mod text;
mod threshold;
mod weak_spots;

use std::collections::BTreeMap;

pub use equivalent::Equivalent;
pub use headline::summary;

pub use suite::ScoredSuite;
pub use threshold::Threshold;

use self::measure::ScoreMeasure;
use self::tally::{FateTally, MutantFate};
use crate::bits::{Mask, Per, RequirementId, TestId, ids};
use crate::error::Result;
use crate::matrix::{Matrix, Place, Status};
use crate::message::Warning;

/// What the whole input says of its mutants, whichever suite is scored.
pub struct ScoredMutants<'m> {
    matrix: &'m Matrix,
    measure: ScoreMeasure,
    /// The mutants that some test of the input kills.
    has_killer: Mask<RequirementId>,
}

pub struct Score<'m> {
    matrix: &'m Matrix,
    measure: ScoreMeasure,
    /// `None` when all tests are scored.
    suite: Option<Mask<TestId>>,
    fates: Per<RequirementId, MutantFate>,
    tally: FateTally,
    /// Of the whole input: a suite that defined its own dominators would kill them all.
    dominators: Vec<Vec<RequirementId>>,
    pairs: Vec<pairs::Pair<'m>>,
    pub warnings: Vec<Warning>,
}

impl<'m> ScoredMutants<'m> {
    pub fn of(matrix: &'m Matrix) -> Result<Self> {
        let has_killer = matrix.rows.union_of_all();
        Ok(Self { matrix, measure: ScoreMeasure::of(matrix)?, has_killer })
    }

    pub fn score(&self, suite: Option<ScoredSuite>, equivalent: Option<Equivalent>) -> Score<'m> {
        let Self { matrix, measure, .. } = *self;
        let by_suite = suite.as_ref().map(|suite| matrix.rows.union(suite.tests.iter()));
        let fate = |mutant| match (self.fate(mutant), &by_suite) {
            (MutantFate::Killed, Some(killed)) if !killed.contains(mutant) => MutantFate::Lost,
            (MutantFate::KilledUnnamed, Some(_)) => MutantFate::Uncredited,
            (MutantFate::Unkilled, _)
                if equivalent.as_ref().is_some_and(|e| e.contains(mutant)) =>
            {
                MutantFate::Equivalent
            }
            (fate, _) => fate,
        };
        let fates: Per<_, _> = ids(matrix.requirements.len()).map(fate).collect();
        let tally: FateTally = fates.iter().copied().collect();
        let (suite, unknown_tests) = suite.map(|it| (it.tests, it.warning)).unzip();

        let mut warnings = matrix.warnings().to_vec();
        warnings.extend(self.absent_survivors());
        warnings.extend(unknown_tests.flatten());
        warnings.extend(equivalent.and_then(|equivalent| equivalent.warning));
        let dominators = dominators::classes(matrix);
        Score {
            matrix,
            measure,
            suite,
            fates,
            tally,
            dominators,
            pairs: pairs::of(matrix),
            warnings,
        }
    }

    /// Under all tests. A named killer outweighs any status.
    fn fate(&self, mutant: RequirementId) -> MutantFate {
        match self.matrix.details.status(mutant) {
            _ if self.has_killer.contains(mutant) => MutantFate::Killed,
            Some(status) if status.is_detected() => MutantFate::KilledUnnamed,
            Some(Status::Unviable) => MutantFate::Unviable,
            Some(Status::NotRun) => MutantFate::NotRun,
            _ => MutantFate::Unkilled,
        }
    }

    /// Pairs, lists and a kill map on its own often have only the kills, and so a perfect score.
    fn absent_survivors(&self) -> Option<Warning> {
        let Self { matrix, measure, has_killer } = self;
        let may_lack_them = ScoreMeasure::is_assumed(matrix) || matrix.has_only_own_ids;
        let count = matrix.requirements.len();
        (may_lack_them && count > 0 && has_killer.count() == count).then(|| {
            let words = measure.words();
            let message = format!(
                "every {} of the input is {}; if it lists only those, the true {} is lower",
                words.mutant, words.killed, words.score
            );
            Warning::new("no-survivors", message)
        })
    }
}

impl Score<'_> {
    fn suite_size(&self) -> Option<usize> {
        self.suite.as_ref().map(Mask::count)
    }

    fn live(&self) -> impl Iterator<Item = RequirementId> {
        self.fates.entries().filter(|(_, fate)| fate.is_live()).map(|(mutant, _)| mutant)
    }

    /// Each class counts once.
    fn on_dominators(&self) -> FateTally {
        self.dominators.iter().map(|class| self.fates[class[0]]).collect()
    }

    /// In the order of the names. A mutant that has none is in no group.
    fn grouped_by(&self, name_of: fn(Place<'_>) -> &str) -> BTreeMap<&str, FateTally> {
        let mut groups = BTreeMap::<_, FateTally>::new();
        for (mutant, &fate) in self.fates.entries() {
            let name = self.matrix.details.place(mutant).map_or("", name_of);
            if !name.is_empty() {
                groups.entry(name).or_default().add(fate);
            }
        }
        groups
    }
}

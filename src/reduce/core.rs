//! Simplifies the matrix down to its core, and puts a suite together from the core's parts.

use super::Phases;
use crate::bits::{TestId, ids};
use crate::bound::Scale;
use crate::problem::{ModelOutline, Part, Solution, Task, cut, split};
use crate::search::Incumbent;
use crate::simplify::{
    ReductionRules, Removed, Simplifier, Witness, merge_requirements, without_twins,
};
use crate::stop::Stop;
use crate::verify::ProofStep;

#[derive(Clone, Debug)]
pub struct Statistics {
    pub removed: Removed,
    pub core_parts: usize,
    pub core_tests: usize,
    pub core_requirements: usize,
}

/// Everything is by the task's ids.
pub struct Core {
    /// The forced tests, then those that the rules kept.
    pub kept: Solution,
    pub witnesses: Vec<Witness>,
    /// What the rules did, for the checker.
    pub reductions: Vec<ProofStep>,
    pub parts: Vec<Part>,
    pub scale: Scale,
    /// The merged requirements, with no tests.
    needs: ModelOutline,
    /// `kept` made a cover in haste, if there was no time to cut the core into parts.
    hasty: Option<Vec<TestId>>,
    removed: Removed,
}

impl Core {
    pub fn of(task: &Task<'_>, phases: &mut Phases, stop: Stop<'_>) -> Self {
        let (core, outlines) = Self::outlined(task, phases, stop);
        Self { parts: phases.time("split", || cut(&task.rows, &task.cost, outlines)), ..core }
    }

    /// The merged model ends here, before the parts are cut: each holds the hits twice.
    fn outlined(task: &Task<'_>, phases: &mut Phases, stop: Stop<'_>) -> (Self, Vec<ModelOutline>) {
        let (mut removed, mut reductions) = (Removed::default(), Vec::new());
        let root = phases.time("merge", || {
            let tests = without_twins(task, &mut removed, &mut reductions);
            merge_requirements(task, tests, &mut removed)
        });
        let (problem, simplifier) = phases.time("simplify", || {
            let mut problem = root.with_forced_kept(task);
            let mut simplifier = Simplifier::new(&problem, ReductionRules::ALL);
            (simplifier.removed, simplifier.steps) = (removed, Some(Vec::new()));
            simplifier.run_keeping_free_tests(&mut problem, stop);
            (problem, simplifier)
        });
        let in_haste = || problem.completed().pruned(&root.model, task.forced.count());
        let hasty = stop.is_overdue().then(|| root.outer_tests(&in_haste().tests));
        let outlines = match hasty {
            Some(_) => Vec::new(),
            None => phases.time("split", || split(&problem)),
        };
        // The checker waives from the start whatever plays no part.
        let steps = simplifier
            .steps
            .into_iter()
            .flatten()
            .filter(|step| !matches!(step, ProofStep::Waive(_)));
        reductions.extend(steps.map(|it| {
            it.renumbered(&|test| root.outer_test[test], &|at| root.outer_requirement[at])
        }));
        let kept = problem.kept();
        let core = Self {
            kept: Solution { tests: root.outer_tests(&kept.tests), cost: kept.cost },
            witnesses: simplifier.witnesses.iter().map(|witness| witness.outside(&root)).collect(),
            reductions,
            parts: Vec::new(),
            scale: Scale::of(&root.model),
            needs: ModelOutline {
                tests: Vec::new(),
                requirements: root.outer_requirement.to_vec(),
                demand: root.model.demand.clone(),
            },
            hasty,
            removed: simplifier.removed,
        };
        (core, outlines.into_iter().map(|outline| outline.outside(&root)).collect())
    }

    /// The kept tests and a suite of each part, less the tests that the others make redundant.
    pub fn suite<'s>(
        &self,
        task: &Task<'_>,
        suites: impl IntoIterator<Item = &'s Solution>,
    ) -> Vec<TestId> {
        if let Some(hasty) = &self.hasty {
            return hasty.clone();
        }
        let mut tests = self.kept.tests.clone();
        for (part, suite) in self.parts.iter().zip(suites) {
            tests.extend(part.outer_tests(&suite.tests));
        }
        let all = ids(tests.len()).collect();
        let outline = ModelOutline { tests, ..self.needs.clone() };
        let suite = cut(&task.rows, &task.cost, vec![outline]).remove(0);
        let pruned = Solution::of(all, &suite.model).pruned(&suite.model, task.forced.count());
        suite.outer_tests(&pruned.tests)
    }

    /// What the rules and the parts' bounds show that any suite costs.
    pub fn bound(&self, incumbents: &[Incumbent]) -> u64 {
        self.kept.cost + incumbents.iter().map(|incumbent| incumbent.bound).sum::<u64>()
    }

    pub fn is_split(&self) -> bool {
        self.hasty.is_none()
    }

    pub fn statistics(&self) -> Statistics {
        let models = || self.parts.iter().map(|part| &part.model);
        Statistics {
            removed: self.removed,
            core_parts: self.parts.len(),
            core_tests: models().map(|model| model.test_count()).sum(),
            core_requirements: models().map(|model| model.requirement_count()).sum(),
        }
    }
}

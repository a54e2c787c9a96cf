//! One input of a study, and the order of the runs on it.

use std::borrow::Cow;

use rand::seq::SliceRandom;

use super::setting::{Setting, Shuffled};
use super::trial::{EntrantTrial, warm_up};
use super::{Evaluation, StudyObserver, StudyPlan};
use crate::bits::{Sets, TestId, ids};
use crate::error::Result;
use crate::matrix::{Cost, Matrix};
use crate::message::Warning;
use crate::policy::{Constraints, CostLimit, Policy};
use crate::problem::Task;
use crate::random::stream;
use crate::reduce::{Outcome, Watch, reduce_under};

/// Apart from the streams that the algorithms draw from under the same seed.
const SHUFFLING_WORKER: u64 = u64::MAX;
const TURNS_WORKER: u64 = u64::MAX - 1;

pub struct StudySubject {
    pub name: String,
    /// Its costs count if it has any.
    pub matrix: Matrix,
    pub evaluation: Option<Evaluation>,
    /// One for each of the plan's scenarios.
    policies: Vec<Policy>,
}

pub struct Trials {
    /// What the reference run found and proved of a full cover.
    pub cover: Optimum,
    pub requirements: usize,
    /// One for each of the plan's scenarios.
    pub rounds: Vec<Round>,
}

/// The runs within one budget, or with none.
pub struct Round {
    pub budget: Option<Cost>,
    reference: Optimum,
    /// For each entrant, in the order of the seeds.
    pub by_entrant: Vec<Vec<EntrantTrial>>,
}

/// In cost units or, within a budget, in requirements covered.
#[derive(Clone, Copy)]
pub struct Optimum {
    pub best: u64,
    pub bound: u64,
}

impl Optimum {
    fn of(outcome: &Outcome) -> Self {
        let units = |cost: Cost| cost.divided_by(outcome.unit);
        match outcome.covered_bound() {
            Some(bound) => Self { best: outcome.covered() as u64, bound: bound as u64 },
            None => Self {
                best: units(outcome.cost()),
                bound: units(outcome.lower_bound().unwrap_or_default()),
            },
        }
    }
}

impl Round {
    /// The best that any run found, and the most that any proved.
    pub fn optimum(&self) -> Optimum {
        let Optimum { mut best, mut bound } = self.reference;
        for run in self.by_entrant.iter().flatten().flat_map(|trial| &trial.result) {
            let proven = run.bound.unwrap_or(bound);
            (best, bound) = match self.budget {
                Some(_) => (best.max(run.covered as u64), bound.min(proven)),
                None => (best.min(run.cost), bound.max(proven)),
            };
        }
        Optimum { best, bound }
    }
}

impl StudySubject {
    /// Fails if a budget does not suit the matrix's costs.
    pub fn new(
        name: String,
        matrix: Matrix,
        evaluation: Option<Evaluation>,
        plan: &StudyPlan,
    ) -> Result<Self> {
        let policy = |budget: Option<CostLimit>| {
            let constraints = Constraints { budget, hits_only: true, ..Constraints::default() };
            Policy::resolve(&matrix, false, &constraints, Vec::new()).map_err(|e| e.in_file(&name))
        };
        let policies = plan.scenarios().into_iter().map(policy).collect::<Result<_>>()?;
        Ok(Self { name, matrix, evaluation, policies })
    }

    /// With no budget.
    pub fn policy(&self) -> Policy {
        Policy::plain(&self.matrix, false)
    }

    pub fn warnings(&self) -> Vec<Warning> {
        let of_evaluation = self.evaluation.iter().flat_map(|evaluation| &evaluation.warnings);
        self.matrix.warnings().iter().chain(of_evaluation).cloned().collect()
    }

    /// The entrants take turns in a random order, so that whatever slows the machine slows them alike.
    pub(super) fn trials(&self, plan: &StudyPlan, observer: &StudyObserver<'_>) -> Result<Trials> {
        let (plain, stop) = (self.policy(), observer.stop);
        let mut trials = self.references(plan, &Watch { stop, ..Watch::NONE })?;
        for &seed in &plan.seeds {
            let (shuffled, mut rng) = (self.shuffled(&plain, seed), stream(seed, TURNS_WORKER));
            for (policy, round) in self.policies.iter().zip(&mut trials.rounds) {
                let setting = Setting { shuffled: &shuffled, policy, timeout: plan.timeout, stop };
                let mut turns: Vec<usize> = (0..plan.entrants.len()).collect();
                turns.shuffle(&mut rng);
                for at in turns {
                    let entrant = &plan.entrants[at];
                    warm_up(entrant, setting, round.by_entrant[at].last());
                    (observer.on_run)(&self.name, &entrant.name);
                    let trial = EntrantTrial::of(entrant, setting, self.evaluation.as_ref())?;
                    if stop.is_due() {
                        return Ok(trials);
                    }
                    round.by_entrant[at].push(trial);
                }
            }
        }
        Ok(trials)
    }

    /// The optimum or a bound for each scenario, and no runs yet.
    fn references(&self, plan: &StudyPlan, watch: &Watch<'_>) -> Result<Trials> {
        let reduce = |policy: &Policy| reduce_under(&self.matrix, policy, &plan.reference, watch);
        let outcome = reduce(&self.policy())?;
        let (cover, requirements) = (Optimum::of(&outcome), outcome.requirements());
        let round = |policy: &Policy| {
            let all = requirements as u64;
            let reference = match policy.limit(&self.matrix) {
                None => cover,
                Some(limit) if cover.best <= limit => Optimum { best: all, bound: all },
                Some(_) if watch.stop.is_due() => Optimum { best: 0, bound: all },
                Some(_) => Optimum::of(&reduce(policy)?),
            };
            let by_entrant = plan.entrants.iter().map(|_| Vec::new()).collect();
            Ok(Round { budget: policy.budget, reference, by_entrant })
        };
        let rounds = self.policies.iter().map(round).collect::<Result<_>>()?;
        Ok(Trials { cover, requirements, rounds })
    }

    /// Ties go to the earlier test, so another order of the tests breaks them another way.
    fn shuffled<'a>(&'a self, policy: &'a Policy, seed: u64) -> Shuffled<'a> {
        let matrix = &self.matrix;
        let mut order: Vec<TestId> = ids(matrix.tests.len()).collect();
        order.shuffle(&mut stream(seed, SHUFFLING_WORKER));
        let mut rows = Sets::new(matrix.requirements.len());
        order.iter().for_each(|&test| rows.push(matrix.rows.get(test)));
        let cost = order.iter().map(|&test| policy.units(matrix, test)).collect();
        let task = Task { rows: Cow::Owned(rows), cost, ..Task::of(matrix, policy) };
        Shuffled { matrix, seed, order: order.into(), task }
    }
}

//! One input of a study, and the order of the runs on it.

use std::borrow::Cow;

use rand::seq::SliceRandom;

use super::trial::{Shuffled, Trial, warm_up};
use super::{Evaluation, Observer, Plan};
use crate::bits::{Sets, TestId, ids};
use crate::error::Result;
use crate::matrix::Matrix;
use crate::message::Warning;
use crate::policy::Policy;
use crate::problem::Task;
use crate::random::stream;
use crate::reduce::{Watch, reduce_under};

/// Apart from the streams that the algorithms draw from under the same seed.
const SHUFFLING_WORKER: u64 = u64::MAX;

pub struct Subject {
    pub name: String,
    /// Its costs count if it has any.
    pub matrix: Matrix,
    pub evaluation: Option<Evaluation>,
}

pub struct Trials {
    /// For each entrant, in the order of the seeds.
    pub by_entrant: Vec<Vec<Trial>>,
    /// What the reference run found and proved, in cost units.
    pub best: u64,
    pub bound: u64,
    pub requirements: usize,
}

impl Subject {
    pub fn policy(&self) -> Policy {
        Policy::plain(&self.matrix, false)
    }

    pub fn warnings(&self) -> impl Iterator<Item = Warning> {
        let of_evaluation = self.evaluation.iter().flat_map(|evaluation| &evaluation.warnings);
        self.matrix.warnings().iter().chain(of_evaluation).map(|warning| warning.of(&self.name))
    }

    /// The entrants take turns, so that a machine that slows down slows them alike.
    pub(super) fn trials(&self, plan: &Plan, observer: &Observer<'_>) -> Result<Trials> {
        let (policy, stop) = (self.policy(), observer.stop);
        let watch = Watch { stop, ..Watch::NONE };
        let reference = reduce_under(&self.matrix, &policy, &plan.reference, &watch)?;
        let mut by_entrant: Vec<Vec<Trial>> = plan.entrants.iter().map(|_| Vec::new()).collect();
        'seeds: for (round, &seed) in plan.seeds.iter().enumerate() {
            let shuffled = self.shuffled(&policy, seed);
            if round == 0 {
                plan.entrants.iter().for_each(|entrant| warm_up(&entrant.method, &shuffled, stop));
            }
            for turn in 0..plan.entrants.len() {
                let at = (round + turn) % plan.entrants.len();
                let entrant = &plan.entrants[at];
                (observer.on_run)(&self.name, &entrant.name);
                let trial = Trial::of(&entrant.method, &shuffled, plan.timeout, stop)?;
                if stop.is_due() {
                    break 'seeds;
                }
                by_entrant[at].push(trial);
            }
        }
        Ok(Trials {
            by_entrant,
            best: reference.cost().divided_by(reference.unit),
            bound: reference.lower_bound().unwrap_or_default().divided_by(reference.unit),
            requirements: reference.requirements(),
        })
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
        Shuffled { subject: self, policy, seed, order: order.into(), task }
    }
}

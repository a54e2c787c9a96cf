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
const TURNS_WORKER: u64 = u64::MAX - 1;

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

    pub fn warnings(&self) -> Vec<Warning> {
        let of_evaluation = self.evaluation.iter().flat_map(|evaluation| &evaluation.warnings);
        self.matrix.warnings().iter().chain(of_evaluation).cloned().collect()
    }

    /// The entrants take turns in a random order, so that whatever slows the machine slows them alike.
    pub(super) fn trials(&self, plan: &Plan, observer: &Observer<'_>) -> Result<Trials> {
        let (policy, stop) = (self.policy(), observer.stop);
        let watch = Watch { stop, ..Watch::NONE };
        let reference = reduce_under(&self.matrix, &policy, &plan.reference, &watch)?;
        let mut by_entrant: Vec<Vec<Trial>> = plan.entrants.iter().map(|_| Vec::new()).collect();
        'seeds: for &seed in &plan.seeds {
            let shuffled = self.shuffled(&policy, seed);
            let mut turns: Vec<usize> = (0..plan.entrants.len()).collect();
            turns.shuffle(&mut stream(seed, TURNS_WORKER));
            for at in turns {
                let entrant = &plan.entrants[at];
                warm_up(&entrant.method, &shuffled, by_entrant[at].last(), stop);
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

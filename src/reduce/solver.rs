//! The stages of a reduction: the cheapest cover, then the previous suite or the budget.

use std::rc::Rc;
use std::time::{Duration, Instant};

use super::certify::{Claim, check};
use super::cheapest::{FoundCover, cheapest};
use super::multicover::Multicover;
use super::previous::Previous;
use super::{Options, Outcome, Phases, Watch};
use crate::bits::{Id, Mask, TestId, ids};
use crate::error::Result;
use crate::matrix::Matrix;
use crate::policy::Policy;
use crate::problem::Task;
use crate::stop::Stop;
use crate::verify::Certificate;

pub struct Solver<'a> {
    pub matrix: &'a Matrix,
    pub policy: &'a Policy,
    pub options: &'a Options,
    pub task: Rc<Task<'a>>,
    multicover: Option<Multicover>,
    /// Only the first run gives the certificate.
    is_first: bool,
    pub phases: Phases,
}

pub fn reduce_under(
    matrix: &Matrix,
    policy: &Policy,
    options: &Options,
    watch: &Watch<'_>,
) -> Result<Outcome> {
    options.check()?;
    let (start, time) = (Instant::now(), time_to_work(matrix, options));
    let past = |time: Option<Duration>| time.and_then(|time| start.elapsed().checked_sub(time));
    let late = |time| watch.stop.0().max(past(time));
    let has_second_stage = options.previous.is_some() || policy.budget.is_some();
    let first_time = time.map(|time| if has_second_stage { time / 2 } else { time });
    let first = Watch { stop: Stop(&|| late(first_time)), ..*watch };
    let second = Watch { stop: Stop(&|| late(time)), ..*watch };

    let task = Rc::new(Task::of(matrix, policy));
    let multicover = Multicover::of(matrix, policy, &task);
    let mut solver = Solver {
        matrix,
        policy,
        options,
        task,
        multicover,
        is_first: true,
        phases: Phases::default(),
    };
    let previous = options.previous.as_ref().map(|names| Previous::of(matrix, names));
    let previous_tests = previous.as_ref().map(|previous| &previous.tests);
    let FoundCover { tests, cost, bound, certificate, statistics } =
        solver.cheapest(None, previous_tests, &first);
    let certificate = in_matrix_ids(certificate, matrix, policy, &solver.task);
    let mut claim = Claim { suite: Task::outer(matrix, policy, &tests), bound, certificate };
    let mut is_closest = false;
    if let Some(limit) = policy.limit(matrix).filter(|&limit| cost > limit) {
        let starts: Vec<_> = [&claim.suite].into_iter().chain(previous_tests).collect();
        claim = solver.best_in_budget(limit, &starts, &second);
        if let Some(previous) = &previous {
            previous.prefer(matrix, policy, &mut claim.suite);
        }
    } else {
        if let Some(previous) = &previous
            && !solver.stay_within_noise(previous, &mut claim.suite, &second)
        {
            is_closest = solver.approach(previous, &mut claim.suite, &second);
        }
        if policy.budget.is_some() {
            // With no weights, a certificate says that no suite covers more than everything.
            (claim.bound, claim.certificate) = (u64::MAX, Certificate::EMPTY);
        }
    }
    let checked = solver.phases.time("verify", || check(matrix, policy, claim))?;
    let change =
        previous.as_ref().map(|previous| previous.change(&checked.claim.suite, is_closest));
    let mut outcome = Outcome::new(matrix, policy, options, checked, statistics, solver.phases);
    outcome.change = change;
    let cheapest = policy.unit(matrix).times(cost);
    outcome.cheapest_found = Some(cheapest).filter(|&cheapest| cheapest < outcome.cost());
    if let Some(previous) = previous {
        let suspicion = previous.suspicion(matrix, &outcome.suite());
        outcome.warnings.extend(previous.warnings.into_iter().chain(suspicion));
    }
    Ok(outcome)
}

impl Solver<'_> {
    /// Solves the matrix's own task, or one with other costs. `hint` is a suite of the matrix.
    pub fn cheapest(
        &mut self,
        task: Option<&Task<'_>>,
        hint: Option<&Mask<TestId>>,
        watch: &Watch<'_>,
    ) -> FoundCover {
        let hint = hint.map(|hint| Task::inner(self.policy, hint));
        let whole_task = Rc::clone(&self.task);
        self.with_prerequisites(task.unwrap_or(&whole_task), hint.as_ref(), watch)
    }

    pub(super) fn relaxed(
        &mut self,
        task: &Task<'_>,
        hint: Option<&Mask<TestId>>,
        watch: &Watch<'_>,
    ) -> FoundCover {
        let wants_proof = std::mem::take(&mut self.is_first) && self.policy.budget.is_none();
        match &self.multicover {
            Some(multicover) => {
                multicover.cheapest(task, hint, self.options, watch, &mut self.phases)
            }
            None => cheapest(task, hint, wants_proof, self.options, watch, &mut self.phases),
        }
    }

    pub(super) fn counts_within_groups(&self) -> bool {
        self.multicover.is_some()
    }
}

/// A group goes by its first test, and the shared costs are numbered on from the tests.
fn in_matrix_ids(
    mut certificate: Certificate,
    matrix: &Matrix,
    policy: &Policy,
    task: &Task<'_>,
) -> Certificate {
    let outer = |inner: TestId| match inner.index().checked_sub(task.rows.len()) {
        Some(shared) => TestId::new(matrix.tests.len() + shared),
        None => Task::members(policy, &inner)[0],
    };
    if let Some(search) = &mut certificate.search {
        search.steps = search.steps.drain(..).map(|it| it.renumbered(&outer, &|at| at)).collect();
    }
    for cut in &mut certificate.cuts {
        cut.given = cut.given.iter().flat_map(|it| Task::members(policy, it)).copied().collect();
    }
    certificate
}

/// The time limit, less what completing and checking the suite will take.
fn time_to_work(matrix: &Matrix, options: &Options) -> Option<Duration> {
    const NANOS_TO_FINISH_PER_TICK: u64 = 20;
    let limit = options.time_limit?;
    let pass: u64 = ids(matrix.tests.len()).map(|test| 1 + matrix.rows.get(test).ticks()).sum();
    Some(limit - Duration::from_nanos(NANOS_TO_FINISH_PER_TICK * pass).min(limit / 4))
}

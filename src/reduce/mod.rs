//! From a matrix and options to a checked outcome: the only place that combines the solvers.

mod baseline;
mod certify;
mod core;
mod options;
mod outcome;
mod parts;
mod searching;
mod watch;

use std::time::{Duration, Instant};

pub use options::{Algorithm, Options};
pub use outcome::{Outcome, Proof};
pub(crate) use watch::Watch;

use self::core::Core;
use crate::error::Result;
use crate::matrix::{Matrix, Policy};
use crate::stop::Stop;

/// Finds a cheap suite that covers every requirement that any test covers.
///
/// The suite and its lower bound are checked against `matrix` before they are returned. The work
/// runs in the current `rayon` pool, and the outcome does not depend on its size.
///
/// ```
/// use suitecut::{MatrixBuilder, Options, reduce};
///
/// let mut builder = MatrixBuilder::new();
/// builder.hit("t1", "m1").hit("t2", "m1").hit("t2", "m2");
/// let outcome = reduce(&builder.build()?, &Options::default())?;
/// assert_eq!(outcome.selected(), ["t2"]);
/// assert!(outcome.is_optimal());
/// # Ok::<(), suitecut::Error>(())
/// ```
pub fn reduce(matrix: &Matrix, options: &Options) -> Result<Outcome> {
    reduce_under(matrix, &Policy::plain(matrix, options.unit_cost), options, &Watch::NONE)
}

pub(crate) fn reduce_under(
    matrix: &Matrix,
    policy: &Policy,
    options: &Options,
    watch: &Watch<'_>,
) -> Result<Outcome> {
    options.check()?;
    let deadline = deadline(matrix, options);
    let past_deadline = || Instant::now().checked_duration_since(deadline?);
    let stop = Stop(&|| watch.stop.0().max(past_deadline()));
    let mut phases = Phases::default();
    let core = Core::of(matrix, policy, &mut phases, stop);
    let (suite, standings) = if options.is_published_baseline() {
        let suite = phases.time("select", || baseline::select(matrix, policy, options, stop));
        (suite, phases.time("bound", || parts::bound_only(&core, stop)))
    } else {
        let standings = parts::solve(&core, options, &mut phases, &Watch { stop, ..*watch });
        (core.suite(&standings), standings)
    };
    let checked =
        phases.time("verify", || certify::check(matrix, policy, &core, &standings, suite));
    Ok(Outcome::new(matrix, policy, checked?, core.statistics(phases)))
}

/// When the work must stop, so that completing and checking the suite still end within the limit.
fn deadline(matrix: &Matrix, options: &Options) -> Option<Instant> {
    const NANOS_TO_FINISH_PER_TICK: u64 = 20;
    let pass: u64 =
        crate::bits::ids(matrix.tests.len()).map(|test| 1 + matrix.rows.get(test).ticks()).sum();
    let limit = options.time_limit?;
    let reserve = Duration::from_nanos(NANOS_TO_FINISH_PER_TICK * pass).min(limit / 4);
    Instant::now().checked_add(limit - reserve)
}

/// The time of each phase, in the order that they first ran.
#[derive(Clone, Debug, Default)]
pub(crate) struct Phases(pub Vec<(&'static str, Duration)>);

impl Phases {
    fn time<T>(&mut self, name: &'static str, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        match self.0.iter_mut().find(|(known, _)| *known == name) {
            Some((_, time)) => *time += start.elapsed(),
            None => self.0.push((name, start.elapsed())),
        }
        result
    }
}

#[cfg(test)]
mod tests;

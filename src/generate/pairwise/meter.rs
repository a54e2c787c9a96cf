//! How much work is allowed, and who is watching it.

use std::time::{Duration, Instant};

use super::space::PairwiseFailure;
use crate::reduce::Watch;

/// After Ctrl-C, how long the first rows may still take.
const GRACE: Duration = Duration::from_secs(1);

/// What is lost if the work at hand is dropped.
#[derive(Clone, Copy)]
pub enum Stake {
    /// The first rows. They heed no limit, and Ctrl-C only after a moment's grace.
    FirstRows,
    /// Rows that have been searched for already, and are of no use without these.
    EarlierWork,
    Improvement,
}

#[derive(Clone, Copy)]
pub struct PairwiseMeter<'a> {
    /// Hears the number of rows and their lower bound, for the part that is being searched.
    pub watch: &'a Watch<'a>,
    pub seed: u64,
    pub ticks: u64,
    pub deadline: Option<Instant>,
    /// Whether a search that has long found nothing ends before its ticks do.
    pub gives_up: bool,
    pub stake: Stake,
}

impl PairwiseMeter<'_> {
    /// For work that gives nothing unless it is finished.
    pub fn go_on(&self) -> Result<(), PairwiseFailure> {
        let is_over = match self.stake {
            Stake::FirstRows => self.watch.stop.0().is_some_and(|late| late > GRACE),
            Stake::EarlierWork => false,
            Stake::Improvement => self.lateness()().is_some(),
        };
        if is_over { Err(PairwiseFailure::Interrupted) } else { Ok(()) }
    }

    /// For a [`Stop`](crate::stop::Stop) that ends work which only improves the rows.
    pub fn lateness(&self) -> impl Fn() -> Option<Duration> + Sync + '_ {
        let (interrupt, deadline) = (self.watch.stop, self.deadline);
        move || interrupt.0().or_else(|| Instant::now().checked_duration_since(deadline?))
    }

    /// The fraction `part / whole` of the ticks, and of the time that is left.
    pub fn share(&self, part: usize, whole: usize) -> Self {
        let fraction = part as f64 / whole.max(part).max(1) as f64;
        let now = Instant::now();
        let sooner = |end: Instant| now + end.saturating_duration_since(now).mul_f64(fraction);
        let (ticks, deadline) = ((self.ticks as f64 * fraction) as u64, self.deadline.map(sooner));
        Self { ticks, deadline, ..*self }
    }
}

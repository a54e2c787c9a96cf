//! How long-running work learns that it has to pause or end.

use std::time::Duration;

use crate::error::{Error, Result};

/// Tells for how long the work should have been over, if at all. It is asked every millisecond or
/// so, and once it has given a time it must keep giving one.
#[derive(Clone, Copy)]
pub struct Stop<'a>(pub &'a (dyn Fn() -> Option<Duration> + Sync));

impl Stop<'_> {
    pub const NEVER: Stop<'static> = Stop(&|| None);
    const GRACE: Duration = Duration::from_millis(30);

    /// Nothing more is to be improved.
    pub fn is_due(self) -> bool {
        self.0().is_some()
    }

    /// For work that has no result until it is complete.
    pub fn check(self) -> Result<()> {
        match self.is_due() {
            true => Err(Error::interrupted()),
            false => Ok(()),
        }
    }

    /// There is no time even to finish a first suite and a first bound properly.
    pub fn is_overdue(self) -> bool {
        self.0().is_some_and(|late| late > Self::GRACE)
    }
}

/// An allowance of ticks, which also asks a [`Stop`] now and then. A tick is an elementary step,
/// weighed so that it takes about a nanosecond.
pub struct TickLimit<'a> {
    limit: u64,
    next_check: u64,
    stop: Stop<'a>,
}

impl<'a> TickLimit<'a> {
    const TICKS_BETWEEN_CHECKS: u64 = 200_000;

    /// For `ticks` more than the `spent` so far.
    pub fn new(spent: u64, ticks: u64, stop: Stop<'a>) -> Self {
        Self { limit: spent.saturating_add(ticks), next_check: 0, stop }
    }

    #[inline]
    pub fn allows(&mut self, spent: u64) -> bool {
        if spent >= self.next_check {
            if spent >= self.limit || self.stop.is_due() {
                return false;
            }
            self.next_check = self.limit.min(spent + Self::TICKS_BETWEEN_CHECKS);
        }
        true
    }
}

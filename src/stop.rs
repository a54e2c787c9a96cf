//! How long-running work learns that it has to pause or end.

/// Asked every millisecond or so. Once it has said yes, it must keep saying so.
#[derive(Clone, Copy)]
pub struct Stop<'a>(pub &'a (dyn Fn() -> bool + Sync));

impl Stop<'_> {
    pub const NEVER: Stop<'static> = Stop(&|| false);

    pub fn is_due(self) -> bool {
        self.0()
    }
}

/// An allowance of ticks, which also asks a [`Stop`] now and then. A tick is an elementary step,
/// weighed so that it takes about a nanosecond.
pub struct Budget<'a> {
    limit: u64,
    next_check: u64,
    stop: Stop<'a>,
}

impl<'a> Budget<'a> {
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

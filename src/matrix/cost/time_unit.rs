//! Times in an input's own unit, and in seconds.

use super::{BILLION, Cost};

/// The unit in which an input gives its times.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeUnit {
    pub symbol: &'static str,
    nanoseconds: u64,
}

impl TimeUnit {
    pub const NANOSECONDS: Self = Self { symbol: "ns", nanoseconds: 1 };
    pub const MICROSECONDS: Self = Self { symbol: "µs", nanoseconds: 1_000 };
    pub const MILLISECONDS: Self = Self { symbol: "ms", nanoseconds: 1_000_000 };
    pub const SECONDS: Self = Self { symbol: "s", nanoseconds: 1_000_000_000 };
    pub const MINUTES: Self = Self { symbol: "min", nanoseconds: 60_000_000_000 };
    pub const HOURS: Self = Self { symbol: "h", nanoseconds: 3_600_000_000_000 };

    /// To the nearest nanosecond.
    pub fn to_seconds(self, time: Cost) -> Cost {
        let scaled = time.billionths.saturating_mul(self.nanoseconds.into());
        Cost { billionths: scaled.saturating_add(BILLION / 2) / BILLION }
    }

    /// Rounded down, so that a budget is never passed.
    pub fn of_seconds(self, seconds: Cost) -> Cost {
        Cost {
            billionths: seconds.billionths.saturating_mul(BILLION) / u128::from(self.nanoseconds),
        }
    }
}

//! Costs as exact decimals.

mod time_unit;
mod units;

use std::fmt;
use std::str::FromStr;

use num_integer::Integer;
use rust_decimal::Decimal;

pub use self::time_unit::TimeUnit;
pub use self::units::{CostKind, Costs, SharedCost};
use crate::error::{Error, Result};
use crate::message::quoted;

const DECIMALS: u32 = 9;
const BILLION: u128 = 10u128.pow(DECIMALS);
/// The most that all tests may cost together, counted in the last decimal place that any uses.
/// It leaves the solvers room to add two sums in 64 bits.
const MOST_TOTAL: u128 = i64::MAX as u128;

/// An exact decimal that is not negative, with up to nine decimal places.
///
/// ```
/// let cost: suitecut::Cost = "0.30000000000000004".parse()?;
/// assert_eq!(cost.to_string(), "0.3");
/// # Ok::<(), suitecut::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cost {
    billionths: u128,
}

impl Cost {
    pub(crate) const ONE: Self = Self { billionths: BILLION };

    /// The nearest floating-point number.
    pub fn to_f64(self) -> f64 {
        self.billionths as f64 / BILLION as f64
    }

    pub(crate) fn times(self, count: u64) -> Self {
        Self { billionths: self.billionths.saturating_mul(count.into()) }
    }

    /// The last decimal place that has a digit, at most the ones.
    pub(crate) fn last_place(self) -> Self {
        let places = (0..=DECIMALS).map(|power| 10u128.pow(power));
        Self {
            billionths: places
                .filter(|&place| self.billionths.is_multiple_of(place))
                .max()
                .unwrap_or(1),
        }
    }

    /// Rounded down.
    pub(crate) fn divided_by(self, unit: Self) -> u64 {
        (self.billionths / unit.billionths).try_into().unwrap_or(u64::MAX)
    }

    /// This many hundredths of `whole`, rounded down. They are at most 100.
    pub(crate) fn percent_of(self, whole: u64) -> u64 {
        (self.billionths * u128::from(whole) / (100 * BILLION)) as u64
    }

    pub(crate) fn midpoint(self, other: Self) -> Self {
        Self { billionths: self.billionths.midpoint(other.billionths) }
    }

    /// The most that a measurement printed like these can be and still be printed as zero. They
    /// are taken to have at least three decimals, as timers do.
    pub(crate) fn half_of_last_place(costs: impl Iterator<Item = Self>) -> Self {
        let place = costs.map(|cost| cost.last_place().billionths).fold(BILLION / 1000, u128::min);
        Self { billionths: place.div_ceil(2) }
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self { billionths: self.billionths.saturating_add(other.billionths) }
    }
}

impl From<u64> for Cost {
    fn from(whole: u64) -> Self {
        Self::ONE.times(whole)
    }
}

impl FromStr for Cost {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let fault = |what| Error::new(format!("the cost {} is {what}", quoted(text)));
        let is_numeral = !text.contains(|it: char| it.is_alphabetic() && !matches!(it, 'e' | 'E'));
        // A float has the range to sort out what `Decimal` has no room for, such as 1e-30.
        let rough = text.parse::<f64>().ok().filter(|_| is_numeral);
        let rough =
            rough.ok_or_else(|| fault("not a number").fix("write costs like 3, 0.25 or 1e-3"))?;
        if rough < 0.0 {
            return Err(fault("negative").fix("a test costs zero or more"));
        }
        let exact = if rough < 1e-10 { Some(Decimal::ZERO) } else { text.parse().ok() };
        let mut exact = exact
            .filter(|&exact| exact <= Decimal::from(MOST_TOTAL))
            .ok_or_else(|| fault("too large").fix("state the costs in a larger unit"))?;
        exact.rescale(DECIMALS);
        Ok(Self { billionths: exact.mantissa().unsigned_abs() })
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (whole, fraction) = self.billionths.div_rem(&BILLION);
        let text = format!("{whole}.{fraction:09}");
        f.pad_integral(true, "", text.trim_end_matches('0').trim_end_matches('.'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_are_exact_to_nine_places() {
        for (text, exact) in [
            ("0", "0"),
            ("-0.0", "0"),
            ("+100", "100"),
            (".5", "0.5"),
            ("5.", "5"),
            ("1.5E3", "1500"),
            ("2.5e-05", "0.000025"),
            ("0.30000000000000004", "0.3"),
            ("0.9999999995", "1"),
            ("5e-10", "0.000000001"),
            ("4e-10", "0"),
            ("1e-99999999999", "0"),
            ("0e99999999999", "0"),
            ("1.2345678901234567e-15", "0"),
            ("1.2345678901234567890123456789012345e-3", "0.001234568"),
            ("0.00000000050000000000000000000000001", "0.000000001"),
            ("9007199254740993", "9007199254740993"),
            ("9223372036854775806.999999999", "9223372036854775806.999999999"),
        ] {
            assert_eq!(text.parse::<Cost>().unwrap().to_string(), exact, "{text}");
        }
    }

    #[test]
    fn what_is_no_cost_is_refused_with_its_fault() {
        let not_numbers = ["", ".", "e3", "1e", "NaN", "inf", "1,5", "2s", "--1", "1.2.3", "1_0"];
        let others = [
            ("-1", "negative"),
            ("-1e-30", "negative"),
            ("1e19", "too large"),
            ("1e999", "too large"),
        ];
        for (text, fault) in not_numbers.map(|text| (text, "not a number")).iter().chain(&others) {
            assert!(text.parse::<Cost>().unwrap_err().to_string().contains(fault), "{text}");
        }
    }
}

//! Costs as exact decimals, and as the whole numbers that the solvers count in.

use std::fmt;
use std::str::FromStr;

use num_integer::Integer;
use rust_decimal::Decimal;
use rustc_hash::FxHashMap;

use super::Names;
use crate::bits::{Mask, Per, TestId};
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

/// What is known of the costs' unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CostKind {
    /// Times that a tool measured, and that another run would not repeat exactly.
    Measured,
    /// Times that a person may have typed.
    Seconds,
    /// A table's column, which often holds times in some unit.
    Stated,
    /// The weights of a set-cover benchmark.
    Weight,
}

impl CostKind {
    pub fn is_time(self) -> bool {
        matches!(self, Self::Measured | Self::Seconds)
    }
}

/// Every test's cost as a multiple of one unit.
#[derive(Clone, Debug)]
pub struct Costs {
    /// The greatest common divisor, so that a bound may be rounded up to a whole unit.
    pub unit: Cost,
    pub units: Per<TestId, u64>,
    /// They come on top of the tests' own costs.
    pub shared: Vec<SharedCost>,
    pub kind: CostKind,
}

/// A cost that a suite pays once if it has any of these tests.
#[derive(Clone, Debug)]
pub struct SharedCost {
    pub units: u64,
    /// Ascending.
    pub tests: Vec<TestId>,
}

impl SharedCost {
    pub fn is_paid_by(&self, suite: &Mask<TestId>) -> bool {
        self.tests.iter().any(|&test| suite.contains(test))
    }
}

impl Costs {
    /// Fails if the total passes the limit.
    pub fn new(costs: &Per<TestId, Cost>, names: &Names<TestId>) -> Result<Self> {
        let divisor = costs.iter().fold(0, |divisor, cost| cost.billionths.gcd(&divisor));
        let unit = if divisor == 0 { Cost::ONE } else { Cost { billionths: divisor } };
        let last_place = unit.last_place().billionths;
        let mut total = Cost::default();
        for (test, &cost) in costs.entries() {
            total = total.plus(cost);
            if total.billionths > MOST_TOTAL * last_place {
                let name = quoted(names.get(test));
                return Err(Error::new(format!("the total cost overflows at the test {name}, which costs {cost}"))
                    .fix("the total may have 18 digits, decimals included: round the costs, or state them in a larger unit"));
            }
        }
        let units = costs.iter().map(|cost| cost.divided_by(unit)).collect();
        Ok(Self { unit, units, shared: Vec::new(), kind: CostKind::Stated })
    }

    /// They keep their positions. Of those with the same tests, the first takes the whole cost.
    pub fn share(&mut self, mut shared: Vec<(Cost, Vec<TestId>)>) -> Result<()> {
        let divisor =
            shared.iter().fold(self.unit.billionths, |it, (cost, _)| it.gcd(&cost.billionths));
        let (unit, mut most) =
            (Cost { billionths: divisor }, self.unit.times(self.units.iter().sum()));
        for (cost, tests) in &mut shared {
            tests.sort_unstable();
            tests.dedup();
            // A search may charge it to each of its tests.
            most = most.plus(cost.times(tests.len().max(1) as u64));
        }
        if most.billionths > MOST_TOTAL * unit.last_place().billionths {
            return Err(Error::new("the total cost overflows").fix("collect the matrix again"));
        }
        self.units = self.units.iter().map(|&it| self.unit.times(it).divided_by(unit)).collect();
        (self.unit, self.shared) = (unit, Vec::new());
        let mut firsts = FxHashMap::default();
        for (at, (cost, tests)) in shared.iter().enumerate() {
            self.shared.push(SharedCost { units: 0, tests: tests.clone() });
            self.shared[*firsts.entry(tests).or_insert(at)].units += cost.divided_by(unit);
        }
        Ok(())
    }

    pub fn of(&self, test: TestId) -> Cost {
        self.unit.times(self.units[test])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn costs(texts: &[&str]) -> Result<Costs> {
        let mut names = Names::default();
        (0..texts.len()).for_each(|test| _ = names.push(&format!("t{test}")));
        Costs::new(&texts.iter().map(|text| text.parse().unwrap()).collect(), &names)
    }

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

    #[test]
    fn the_unit_is_the_greatest_common_divisor() {
        let costs = costs(&["0.5", "0", "1.25"]).unwrap();
        assert_eq!((costs.unit.to_string().as_str(), &**costs.units), ("0.25", &[2, 0, 5][..]));
    }

    #[test]
    fn the_total_is_limited_in_the_finest_decimal_place() {
        assert!(costs(&["9e18", "1"]).is_ok());
        assert!(costs(&["9e18", "9e18"]).unwrap_err().to_string().contains("t1"));
        assert!(costs(&["1e12", "1e-9"]).unwrap_err().to_string().contains("t0"));
    }
}

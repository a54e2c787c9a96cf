//! A matrix's costs, as the whole numbers that the solvers count in.

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::{Cost, MOST_TOTAL};
use crate::bits::{Mask, Per, TestId};
use crate::error::{Error, Result};
use crate::matrix::Names;
use crate::message::quoted;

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

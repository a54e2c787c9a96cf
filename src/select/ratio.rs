//! A count per cost, compared exactly.

use std::cmp::Ordering;

/// A count at no cost beats every count at some cost, and among such the larger count wins.
#[derive(Clone, Copy, Debug)]
pub struct Ratio {
    pub count: u32,
    pub cost: u64,
}

impl Ord for Ratio {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if self.cost == other.cost {
            return self.count.cmp(&other.count);
        }
        let cross = |a: &Self, b: &Self| u128::from(a.count) * u128::from(b.cost);
        cross(self, other).cmp(&cross(other, self))
    }
}

impl PartialOrd for Ratio {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Ratio {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Ratio {}

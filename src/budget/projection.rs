//! Finds the nearest shares of tests that lie between 0 and 1 and keep to the limit.

use super::meter::Meter;

const MOST_TRIES: usize = 60;
/// As a part of the limit.
const TOLERANCE: f64 = 1e-9;

pub struct Projection {
    /// As parts of the limit.
    cost: Vec<f64>,
    /// What a share gives up for its cost. It changes little from one call to the next.
    toll: f64,
}

impl Projection {
    pub fn new(cost: &[u64], limit: u64) -> Self {
        Self { cost: cost.iter().map(|&cost| cost as f64 / limit as f64).collect(), toll: 0.0 }
    }

    /// The cost falls with the toll in straight pieces: Newton's method, kept within a bracket.
    pub fn apply(
        &mut self,
        wanted: &[f64],
        strides: &[f64],
        shares: &mut [f64],
        meter: &mut Meter<'_>,
    ) {
        let (mut low, mut high) = (None, f64::INFINITY);
        for _ in 0..MOST_TRIES {
            let (mut excess, mut slope) = (-1.0, 0.0);
            let tests = wanted.iter().zip(strides).zip(&self.cost);
            for (share, ((wanted, stride), cost)) in shares.iter_mut().zip(tests) {
                let free = wanted - self.toll * stride * cost;
                *share = free.clamp(0.0, 1.0);
                excess += *share * cost;
                slope += f64::from(*share == free) * stride * cost * cost;
            }
            meter.charge(20 + 2 * shares.len() as u64);
            if excess.abs() < TOLERANCE || (excess < 0.0 && self.toll == 0.0) {
                return;
            }
            if excess > 0.0 {
                low = Some(self.toll);
            } else {
                high = self.toll;
            }
            let guess = self.toll + excess / slope;
            self.toll = match low {
                None => guess.max(0.0),
                Some(low) if low < guess && guess < high => guess,
                Some(low) if high.is_finite() => f64::midpoint(low, high),
                Some(low) => 4.0 * low + 1.0,
            };
        }
    }
}

//! Summaries and rank tests. Every test is two-sided, and picks its method as SciPy's does.

mod holm;
mod mann_whitney;
mod ranks;
mod spread;
mod wilcoxon;

pub use holm::holm;
pub use mann_whitney::mann_whitney;
pub use spread::{Spread, mean};
pub use wilcoxon::wilcoxon;

/// The chance that a standard normal value is at least `z` from zero.
fn both_tails(z: f64) -> f64 {
    libm::erfc(z / std::f64::consts::SQRT_2).min(1.0)
}

#[cfg(test)]
mod tests;

//! Searches that improve on a first suite and close the gap to its bound.

mod branch;
mod standing;

pub use branch::BranchAndBound;
pub use standing::Standing;

#[cfg(test)]
mod tests;

//! Ways to pick tests one at a time, alone or alternating with simplification.

mod alternate;
mod fish;
mod ge;
mod gre;
mod greedy;
mod hgs;
mod ratio;
mod tally;

pub use alternate::{Picker, alternate, pick_all};
pub use fish::{FishOptions, School};
pub use ge::ge;
pub use gre::gre;
pub use greedy::Greedy;
pub use hgs::Hgs;
pub use ratio::Ratio;
pub use tally::Tally;

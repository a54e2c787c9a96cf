//! Tables with a column for each parameter of a model.

mod read;
mod seeds;
mod write;

pub use read::GivenRows;
pub use seeds::Seed;
pub use write::{NamedCells, RowsLayout, spell, write};

//! Seeded synthetic matrices, written a row at a time.

mod chance;
mod layout;
mod plant;
mod rows;
mod shape;

use std::io::{self, Write};

pub use layout::Layout;
pub use shape::Shape;

use self::rows::Rows;
use crate::error::Result;

/// A shape that can be written in its layout.
pub struct Generator {
    shape: Shape,
    layout: Layout,
}

/// What was written.
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    pub hits: u64,
    /// What the planted suite costs, if there is one and the tests have costs.
    pub least_cost: Option<u64>,
}

impl Generator {
    pub fn new(shape: Shape, layout: Layout) -> Result<Self> {
        shape.check(layout).map(|()| Self { shape, layout })
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<Totals> {
        let mut rows = Rows::new(&self.shape);
        match self.layout {
            Layout::Matrix => layout::write_matrix(out, &self.shape, &mut rows)?,
            Layout::Pairs => layout::write_pairs(out, &self.shape, &mut rows)?,
        }
        Ok(rows.totals())
    }
}

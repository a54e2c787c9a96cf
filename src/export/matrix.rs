//! Some rows of a matrix, as CSV in the matrix layout.

use std::io::{self, Write};

use super::cell::name_cell;
use crate::bits::{Id, TestId};
use crate::import::table::literal;
use crate::matrix::Matrix;

pub fn write(out: &mut dyn Write, matrix: &Matrix, tests: &[TestId]) -> io::Result<()> {
    out.write_all(literal::corner(matrix, tests).as_bytes())?;
    if matrix.costs.is_some() {
        out.write_all(b",cost")?;
    }
    for (position, label) in (1..).zip(matrix.requirements()) {
        // A header's blank end is read as stray separators.
        if position == matrix.requirements.len() && label.is_empty() {
            write!(out, ",#{position}")?;
        } else if label.is_empty() {
            out.write_all(b",")?;
        } else {
            write!(out, ",{}", name_cell(label))?;
        }
    }
    out.write_all(b"\n")?;
    let misses = b",0".repeat(matrix.requirements.len());
    let mut cells = Vec::new();
    for &test in tests {
        out.write_all(name_cell(matrix.tests.get(test)).as_bytes())?;
        if let Some(costs) = &matrix.costs {
            write!(out, ",{}", costs.of(test))?;
        }
        cells.clone_from(&misses);
        matrix.rows.get(test).iter().for_each(|hit| cells[2 * hit.index() + 1] = b'1');
        cells.push(b'\n');
        out.write_all(&cells)?;
    }
    Ok(())
}

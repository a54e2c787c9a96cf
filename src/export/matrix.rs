//! Some rows of a matrix, as CSV in the matrix layout.

use std::io::{self, Write};

use crate::bits::{Id, TestId};
use crate::import::table::guard::guarded;
use crate::matrix::Matrix;

pub fn write(out: &mut dyn Write, matrix: &Matrix, tests: &[TestId]) -> io::Result<()> {
    out.write_all(b"test")?;
    if matrix.costs.is_some() {
        out.write_all(b",cost")?;
    }
    for label in matrix.requirements() {
        out.write_all(b",")?;
        write_name(out, label)?;
    }
    out.write_all(b"\n")?;
    let misses = b",0".repeat(matrix.requirements.len());
    let mut cells = Vec::new();
    for &test in tests {
        write_name(out, matrix.tests.get(test))?;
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

/// Quotes a name that holds any separator: a spreadsheet set to another one than the comma would
/// split the name there, and could take the second half for a formula.
fn write_name(out: &mut dyn Write, name: &str) -> io::Result<()> {
    let name = guarded(name);
    if name.contains([',', ';', '\t', '|', '"', '\n', '\r']) {
        write!(out, "\"{}\"", name.replace('"', "\"\""))
    } else {
        out.write_all(name.as_bytes())
    }
}

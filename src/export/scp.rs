//! An instance as an OR-Library set-cover file.

use std::io::{self, Write};

use super::instance::{Instance, write_wrapped};
use crate::bits::ids;
use crate::matrix::{Cost, Matrix};

/// The format has whole costs only, so they are written in this power of ten.
pub fn unit(matrix: &Matrix) -> Cost {
    matrix.costs.as_ref().map_or(Cost::ONE, |costs| costs.unit.last_place())
}

pub fn write(out: &mut dyn Write, instance: &Instance<'_>) -> io::Result<()> {
    let (matrix, unit) = (instance.matrix, unit(instance.matrix));
    writeln!(out, " {} {}", instance.coverable().count(), matrix.tests.len())?;
    let cost = |test| matrix.costs.as_ref().map_or(1, |costs| costs.of(test).divided_by(unit));
    write_wrapped(out, ids(matrix.tests.len()).map(cost))?;
    for tests in instance.coverable().map(|requirement| instance.tests_of(requirement)) {
        writeln!(out, " {}", tests.len())?;
        write_wrapped(out, tests)?;
    }
    Ok(())
}

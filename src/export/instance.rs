//! A matrix as other solvers take it: numbered tests, and only requirements that can be met.

use std::io::{self, Write};

use crate::bits::{Id, RequirementId, Sets, TestId, ids, transpose};
use crate::matrix::Matrix;

pub struct Instance<'m> {
    pub matrix: &'m Matrix,
    columns: Sets<RequirementId, TestId>,
}

impl<'m> Instance<'m> {
    pub fn of(matrix: &'m Matrix) -> Self {
        let tests: Vec<TestId> = ids(matrix.tests.len()).collect();
        Self { matrix, columns: transpose(&matrix.rows, &tests) }
    }

    pub fn coverable(&self) -> impl Iterator<Item = RequirementId> {
        ids(self.columns.len()).filter(|&requirement| self.columns.size(requirement) > 0)
    }

    /// The numbers of a requirement's tests, from 1.
    pub fn tests_of(&self, requirement: RequirementId) -> Vec<usize> {
        self.columns.get(requirement).iter().map(|test| test.index() + 1).collect()
    }
}

/// Writes words with a space before each, on lines short enough for any solver's reader.
pub fn write_wrapped(
    out: &mut dyn Write,
    words: impl IntoIterator<Item = impl ToString>,
) -> io::Result<()> {
    const WIDTH: usize = 78;
    let mut used = 0;
    for word in words.into_iter().map(|word| word.to_string()) {
        if used > 0 && used + word.len() > WIDTH {
            writeln!(out)?;
            used = 0;
        }
        write!(out, " {word}")?;
        used += 1 + word.len();
    }
    writeln!(out)
}

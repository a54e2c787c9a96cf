//! What both readers of pairs make, and how they take the cells that are no names.

use std::ops::Range;

use super::cell;
use super::columns::ColumnRole;
use super::notation::Notation;
use crate::bits::TestId;
use crate::error::{Error, Result};
use crate::matrix::{Cost, MatrixBuilder};
use crate::message::quoted;

/// The rows, with each cell as one name.
pub struct PairTable {
    pub builder: MatrixBuilder,
    /// For each side, the columns that its names are made of.
    pub parts: [Vec<usize>; 2],
    /// For each name of several columns, where in it the cell of its side's main column is.
    pub own_parts: Option<[Vec<Range<usize>>; 2]>,
}

pub fn state_cost(builder: &mut MatrixBuilder, test: TestId, cost: Cost) -> Result<()> {
    let earlier = *builder.cost_of(test).get_or_insert(cost);
    if earlier != cost {
        let name = quoted(builder.test_name(test));
        return Err(Error::new(format!("the test {name} costs {cost} here, but {earlier} above"))
            .fix("a test has one cost: repeat it, or leave the cell empty"));
    }
    Ok(())
}

/// Takes a field that is not a name.
#[inline]
pub fn take_other(
    notation: &Notation,
    role: ColumnRole,
    field: &[u8],
    is_miss: &mut bool,
    cost: &mut Option<Cost>,
) -> Result<()> {
    match role {
        ColumnRole::Cell => *is_miss = !notation.read(field)?.0,
        // Here every row is a hit, so it is a word for a miss that would be misread.
        ColumnRole::Label if cell::is_miss_word(field) => return Err(hidden_miss(field)),
        ColumnRole::Cost if !field.trim_ascii().is_empty() => *cost = Some(notation.cost(field)?),
        _ => {}
    }
    Ok(())
}

fn hidden_miss(field: &[u8]) -> Error {
    Error::new(format!(
        "{} looks like a miss, but the first rows of this column hold text",
        quoted(field)
    ))
    .fix("a column that tells hits from misses should be called status")
}

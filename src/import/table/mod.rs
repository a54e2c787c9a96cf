//! Tables in the matrix and pairs layouts.
//!
//! The `csv` crate defines what a table means. A faster path takes the rows that it can prove
//! plain, and leaves every other row, and every error, to the crate's parser.

mod blocks;
mod cell;
mod columns;
mod grid;
pub mod guard;
mod head;
mod interner;
mod pack;
mod pairs;
mod records;
mod stream;

use std::io::Read;

use self::columns::{Columns, Role};
use self::head::Head;
use self::stream::Body;
use super::{Format, ReadOptions};
use crate::error::Result;
use crate::matrix::Matrix;
use crate::message::{Warning, examples, quoted};

/// Small enough that a block is still in the core's own cache when it is parsed.
const BLOCK_BYTES: usize = 256 * 1024;

pub fn read(input: &mut (dyn Read + Send), options: &ReadOptions) -> Result<Matrix> {
    read_in_blocks(input, options, BLOCK_BYTES)
}

fn read_in_blocks(
    input: &mut (dyn Read + Send),
    options: &ReadOptions,
    block_bytes: usize,
) -> Result<Matrix> {
    let mut blocks = blocks::Blocks::new(input, block_bytes);
    let head = Head::read(&mut blocks)?;
    let columns = Columns::of(&head, options)?;
    let first = if options.no_header { head.first_row } else { head.second_row };
    blocks.put_back(&head.text[first.byte..]);
    let body = Body { blocks, dialect: head.dialect, first_line: first.line };
    let (mut matrix, layout) = match columns.format {
        Format::Pairs => (pairs::read(body, &columns)?, "pairs of test and requirement"),
        _ => (grid::read(body, &columns)?, "a matrix with tests in rows"),
    };
    matrix.understood_as = format!("{layout}, separated by {}", head.dialect.separator_name());
    if columns.format == Format::Pairs && columns.roles.contains(&Role::Cell) {
        let label = quoted(columns.label_of(Role::Cell));
        matrix.understood_as += &format!(", with hit or miss in column {label}");
    }
    matrix.warnings.extend(swallowed_rows(&matrix, head.dialect.separator));
    Ok(matrix)
}

/// A quote that lacks its partner runs on to the next quoted cell. That is valid CSV, but it makes
/// one name of all the rows in between.
fn swallowed_rows(matrix: &Matrix, separator: u8) -> Option<Warning> {
    if !matrix.tests.any_contains(b'"') && !matrix.requirements.any_contains(b'"') {
        return None;
    }
    let holds_rows = |name: &&str| {
        name.ends_with('"') && name.contains(['\n', '\r']) && name.contains(char::from(separator))
    };
    let names: Vec<&str> = matrix.tests().chain(matrix.requirements()).filter(holds_rows).collect();
    (!names.is_empty()).then(|| {
        let names = examples(names);
        let message = format!("several lines were read as one name; if they are rows, close the quote that opens {names}");
        Warning::new("rows-in-name", message)
    })
}

#[cfg(test)]
mod tests;

//! Tables in the matrix and pairs layouts.
//!
//! The `csv` crate defines what a table means. A faster path takes the rows that it can prove
//! plain, and leaves every other row, and every error, to the crate's parser.

mod account;
mod blocks;
mod cell;
mod columns;
mod grid;
mod grid_roles;
mod grid_rows;
pub mod guard;
mod head;
mod headless;
mod interner;
pub mod keywords;
pub mod notation;
mod outline;
mod pack;
mod pair_labels;
mod pair_roles;
mod pairs;
mod records;
mod sample;
pub mod skip;
mod stream;
mod top;
mod totals;

use std::io::Read;

use self::columns::{Columns, Role};
use self::head::Head;
use self::notation::Notation;
use self::sample::Sample;
use self::skip::SkippedRows;
use self::stream::Body;
use super::ReadOptions;
use crate::error::{Error, Result};
use crate::matrix::Matrix;
use crate::message::quoted;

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
    let skipped = SkippedRows::new(&options.skip_rows);
    let mut head = Head::read(&mut blocks, !options.no_header, &skipped)?;
    let (dialect, header_line) = (head.dialect, head.header_line);
    let in_header = |error: Error| error.at_line(header_line);
    let notation = Notation::new(options.hit.as_deref(), dialect.separator);
    let mut columns = Columns::of(&head, options).map_err(in_header)?;
    let mut has_more = !blocks.is_done();
    let sample = loop {
        let sample = Sample::of(&head, &columns, &notation, &skipped);
        if sample.is_enough || !has_more {
            break sample;
        }
        has_more = head::read_more(&mut head.text, &mut blocks)?;
    };
    assign_roles(&mut columns, &sample, &notation, options).map_err(in_header)?;

    blocks.put_back(&head.text[sample.body.byte..]);
    let name_column = columns.with_role(Role::Name).next().unwrap_or(0);
    let body =
        Body { blocks, dialect, first_line: sample.body.line, skipped: &skipped, name_column };
    let mut matrix = match columns.is_matrix() {
        true => grid::read(body, &columns, &notation)?,
        false => pairs::read(body, &columns, &notation)?,
    };
    skipped.refuse_unmatched()?;
    notation.refuse_mixed_decimals()?;
    if let Some(hit) = notation.stated_hit().filter(|_| matrix.rows.total_size() == 0) {
        return Err(Error::new(format!("no cell is {}", quoted(hit)))
            .fix("--hit takes the whole text of a cell"));
    }
    matrix.warnings.extend(account::set_aside(&head.titles, &sample.labels, &columns));
    matrix.warnings.extend(account::swallowed_rows(&matrix, dialect.separator));
    Ok(matrix.described(account::description(&columns, dialect, &notation, options)))
}

fn assign_roles(
    columns: &mut Columns,
    sample: &Sample<'_>,
    notation: &Notation,
    options: &ReadOptions,
) -> Result<()> {
    if !columns.is_matrix() {
        return pair_roles::assign(columns, sample, options);
    }
    grid_roles::assign(columns, sample, options)?;
    if options.no_header { Ok(()) } else { headless::refuse_missing_header(columns, notation) }
}

#[cfg(test)]
mod tests;

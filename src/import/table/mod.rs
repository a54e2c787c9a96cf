//! Tables in the matrix and pairs layouts.
//!
//! The `csv` crate defines what a table means. A faster path takes the rows that it can prove
//! plain, and leaves every other row, and every error, to the crate's parser.

mod account;
pub mod advice;
mod blocks;
pub mod brackets;
mod cell;
mod cell_lists;
mod columns;
mod compound;
mod grid;
mod grid_rows;
pub mod guard;
mod head;
pub mod heading;
mod interner;
pub mod keywords;
pub mod likeness;
pub mod literal;
pub mod notation;
mod outline;
mod pack;
mod pair_table;
mod pairs;
mod properties;
mod records;
mod roles;
mod sample;
pub mod skip;
pub mod spacing;
mod stream;
mod times;
mod top;
mod totals;
mod upright;
mod wide_pairs;

use std::io::{BufReader, Read};

pub use self::cell::is_mark;
use self::columns::{ColumnRole, Columns};
use self::head::Head;
use self::notation::Notation;
pub use self::roles::orientation;
use self::sample::{MOST_LABEL_COLUMNS, MOST_VALUES, Sample};
use self::skip::SkippedRows;
use self::spacing::{Spacing, SpacingStyle, Tabbed};
use self::stream::TableBody;
use super::{Format, ReadOptions};
use crate::error::{Error, Result};
use crate::matrix::Matrix;
use crate::message::quoted;

/// Small enough that a block is still in the core's own cache when it is parsed.
const BLOCK_BYTES: usize = 256 * 1024;

/// A table that suitecut made of something else.
pub struct TableOrigin {
    pub separator: u8,
    /// For the summary, in place of the separator.
    pub description: String,
}

pub fn read(input: &mut (dyn Read + Send), options: &ReadOptions) -> Result<Matrix> {
    let mut head = Vec::new();
    input.take(spacing::HEAD_BYTES as u64).read_to_end(&mut head)?;
    let mut input = head.chain(input);
    let Some(spacing) = Spacing::of(&head) else {
        return read_in_blocks(&mut input, options, None, BLOCK_BYTES);
    };
    let no_header = options.no_header || spacing.style != SpacingStyle::Spaces;
    let origin = TableOrigin { separator: b'\t', description: spacing.description().to_owned() };
    let mut input = Tabbed::new(BufReader::new(input), spacing);
    read_made(&mut input, &ReadOptions { no_header, ..options.clone() }, origin)
}

pub fn read_made(
    input: &mut (dyn Read + Send),
    options: &ReadOptions,
    origin: TableOrigin,
) -> Result<Matrix> {
    read_in_blocks(input, options, Some(origin), BLOCK_BYTES)
}

fn read_in_blocks(
    input: &mut (dyn Read + Send),
    options: &ReadOptions,
    origin: Option<TableOrigin>,
    block_bytes: usize,
) -> Result<Matrix> {
    let mut blocks = blocks::Blocks::new(input, block_bytes);
    let skipped = SkippedRows::new(&options.skip_rows);
    let separator = origin.as_ref().map(|origin| origin.separator);
    let mut head = Head::read(&mut blocks, !options.no_header, separator, &skipped)?;
    let (dialect, header_line) = (head.dialect, head.header_line);
    let in_header = |error: Error| error.at_line(header_line);
    let mut notation = Notation::new(options, dialect.separator);
    let mut columns = Columns::of(&head, options).map_err(in_header)?;
    let first_rows = Sample::of(&head, &columns, &notation, &skipped);
    columns.is_pairs = roles::layout(&columns, &first_rows, options)? == Format::Pairs;
    let mut has_more = !blocks.is_done();
    let sample = loop {
        let sample = Sample::of(&head, &columns, &notation, &skipped);
        if sample.is_enough || !has_more {
            break sample;
        }
        has_more = head::read_more(&mut head.text, &mut blocks)?;
    };
    roles::assign(&mut columns, &sample, &notation, options).map_err(in_header)?;
    let values =
        sample.distinct_values(columns.with_role(ColumnRole::Cell).take(MOST_LABEL_COLUMNS));
    let costs: Vec<&[u8]> =
        columns.with_role(ColumnRole::Cost).flat_map(|at| sample.values(at)).collect();
    let costs: Vec<String> =
        costs.into_iter().map(|cost| String::from_utf8_lossy(cost).into()).collect();
    let Sample { body, labels, .. } = sample;
    notation.values = if values.len() < MOST_VALUES { values } else { Vec::new() };
    notation.learn_decimal_mark(costs.iter().map(String::as_str));

    blocks.put_back(&head.text[body.byte..]);
    let name_column = columns.with_role(ColumnRole::Name).next().unwrap_or(0);
    let body = TableBody { blocks, dialect, first_line: body.line, skipped: &skipped, name_column };
    let (mut matrix, found) = match columns.is_matrix() {
        true => grid::read(body, &columns, &notation)?,
        false => pairs::read(body, &columns, &notation, options.split)?,
    };
    skipped.refuse_unmatched()?;
    notation.refuse_unclear_decimals()?;
    if let Some(hit) = notation.stated_hit().filter(|_| matrix.rows.total_size() == 0) {
        return Err(Error::new(format!("no cell is {}", quoted(hit)))
            .fix("--hit takes the whole text of a cell"));
    }
    matrix.warnings.extend(account::set_aside(&head.titles, &labels, &columns, &found));
    matrix.is_read_anew |= columns.is_read_anew
        || columns
            .roles
            .iter()
            .any(|role| matches!(role, ColumnRole::Qualifier | ColumnRole::Duration))
        || (columns.is_pairs && columns.label_of(ColumnRole::Name).to_lowercase() != "test");
    let form = origin
        .map_or_else(|| format!("separated by {}", dialect.separator_name()), |it| it.description);
    Ok(matrix.described(account::description(&columns, &found, &form, &notation, options)))
}

#[cfg(test)]
mod tests;

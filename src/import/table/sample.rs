//! The first rows below the header, which show what is a label and what is a cell.

use rustc_hash::FxHashSet;

use super::cell::{self, Cell};
use super::columns::{ColumnRole, Columns};
use super::head::Head;
use super::heading::Side;
use super::keywords;
use super::notation::Notation;
use super::outline::RowOutline;
use super::records::RecordPosition;
use super::skip::SkippedRows;
use super::top::MOST_TOP_ROWS;

pub const MOST_ROWS: usize = 1000;
/// More different values than this are no marks for hit and miss.
pub const MOST_VALUES: usize = 5;
/// No table has more, and looking at a column takes a pass up to it.
pub const MOST_LABEL_COLUMNS: usize = 64;

pub struct Sample<'t> {
    /// The rows of full width, without those that are skipped or labels.
    pub rows: Vec<RowOutline<'t>>,
    /// The label rows, each by its first cell.
    pub labels: Vec<String>,
    /// Where the rows below the labels begin.
    pub body: RecordPosition,
    /// Whether more text would change nothing about the labels.
    pub is_enough: bool,
    /// The cells of the first columns, since finding one takes a pass along its row.
    first_cells: Vec<Vec<&'t [u8]>>,
    notation: &'t Notation,
    /// With `--hit FAIL`, the likes of `PASS`.
    miss_words: FxHashSet<&'t [u8]>,
}

impl<'t> Sample<'t> {
    pub fn of(
        head: &'t Head,
        columns: &Columns,
        notation: &'t Notation,
        skipped: &SkippedRows,
    ) -> Self {
        // A table may start to the right of an empty margin.
        let margin = || head.rows().take(MOST_ROWS).map(|row| row.indent).min().unwrap_or(0);
        let stated = Side::BOTH.into_iter().find_map(|side| columns.naming(side).main);
        let name_column = stated.or_else(|| columns.find(keywords::is_test)).unwrap_or_else(margin);
        let is_kept = |row: &RowOutline<'_>| !skipped.takes(row.cells(), name_column);
        let mut rows: Vec<_> = head.rows().take(MOST_ROWS).filter(is_kept).collect();
        let miss_words = miss_words(&rows, notation);
        let (labels, body) = (Vec::new(), head.body);
        let mut sample = Self {
            rows: Vec::new(),
            first_cells: Vec::new(),
            labels,
            body,
            is_enough: true,
            notation,
            miss_words,
        };
        // Markdown has a rule below the header.
        let is_rule = |row: &RowOutline<'_>| {
            row.cells().all(|cell| cell.iter().all(|byte| b"-:".contains(byte)))
                && row.cell(row.indent).len() > 2
        };
        if rows.first().is_some_and(is_rule) && !columns.has_own_header() {
            sample.body = rows.remove(0).end;
        }
        if columns.is_matrix() && !columns.is_nameless {
            let is_label = |row: &&RowOutline<'_>| sample.is_label(row, columns, name_column);
            let count = rows.iter().take_while(is_label).count();
            sample.is_enough = rows.len() >= (count + 2).min(MOST_TOP_ROWS);
            // With no test below them they are tests themselves, in words that are not known.
            if count > 0 && count < rows.len().min(MOST_TOP_ROWS) {
                sample.body = rows[count - 1].end;
                sample.labels = rows.drain(..count).map(|row| row.name()).collect();
            }
        }
        let width = columns.used_width();
        rows.retain(|row| row.width >= width && row.filled <= width);
        let first_cells =
            rows.iter().map(|row| row.cells().take(2 * MOST_LABEL_COLUMNS).collect()).collect();
        Self { rows, first_cells, ..sample }
    }

    pub fn values(&self, column: usize) -> impl Iterator<Item = &'t [u8]> {
        let rows = self.rows.iter().zip(&self.first_cells);
        rows.map(move |(row, cells)| cells.get(column).copied().unwrap_or_else(|| row.cell(column)))
    }

    /// Some text, and otherwise nothing.
    pub fn is_text_column(&self, column: usize) -> bool {
        self.values(column).all(|value| is_void(value) || self.is_text(value))
            && self.values(column).any(|value| !is_void(value))
    }

    /// With gaps, text may be a mark that is not known.
    pub fn is_full_text_column(&self, column: usize) -> bool {
        !self.rows.is_empty() && self.values(column).all(|value| self.is_text(value))
    }

    /// Nothing but hits and misses, and no counts.
    pub fn is_mark_column(&self, column: usize) -> bool {
        let is_word = |value| self.miss_words.contains(value) || self.is_stated_hit(value);
        self.values(column).all(|value| cell::is_mark(value) || is_word(value))
    }

    pub fn is_all_different(&self, column: usize) -> bool {
        let mut seen = FxHashSet::default();
        self.values(column).all(|value| !value.is_empty() && seen.insert(value))
    }

    /// The first few.
    pub fn distinct_values(&self, columns: impl IntoIterator<Item = usize>) -> Vec<String> {
        let mut found: Vec<&[u8]> = Vec::new();
        for value in columns.into_iter().flat_map(|at| self.values(at)) {
            if !is_void(value) && !found.contains(&value) && found.len() < MOST_VALUES {
                found.push(value);
            }
        }
        found.into_iter().map(|value| String::from_utf8_lossy(value).into_owned()).collect()
    }

    pub fn is_stated_hit(&self, value: &[u8]) -> bool {
        self.notation.stated_hit().is_some() && self.notation.is_hit(value)
    }

    fn is_text(&self, value: &[u8]) -> bool {
        self.notation.is_text(value) && !self.miss_words.contains(value)
    }

    /// Text with gaps may be a test with marks that are not known, unless the row has no name.
    fn is_label(&self, row: &RowOutline<'_>, columns: &Columns, name_column: usize) -> bool {
        if row.width == 1 {
            return columns.used_width() > 1;
        }
        let may_have_gaps = is_void(row.cell(name_column));
        let cells = || {
            let cells = row.cells().zip(&columns.roles).skip(name_column + 1);
            cells.filter(|&(_, &role)| role == ColumnRole::Cell).map(|(value, _)| value)
        };
        cells().all(|value| self.is_text(value) || (may_have_gaps && is_void(value)))
            && (row.cell(name_column).is_empty() || cells().any(|value| !is_void(value)))
    }
}

pub fn is_void(value: &[u8]) -> bool {
    value.is_empty() || value == b"-"
}

/// What stands to the right of a hit is a cell, and no label.
fn miss_words<'t>(rows: &[RowOutline<'t>], notation: &Notation) -> FxHashSet<&'t [u8]> {
    let is_word = |hit: &str| cell::number(hit.as_bytes()).is_none();
    let rows = if notation.stated_hit().is_some_and(is_word) { rows } else { &[] };
    let cells = rows.iter().flat_map(|row| row.cells().skip_while(|value| !notation.is_hit(value)));
    cells.filter(|value| Cell::of(value).is_none()).collect()
}

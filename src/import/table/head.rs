//! Reads the top of a table, and finds its separator, its titles and its header.

use std::cmp::Reverse;

use memchr::{memchr, memchr_iter};

use super::blocks::{Blocks, MOST_ROW_BYTES};
use super::cell::{self, Cell};
use super::keywords;
use super::outline::Outline;
use super::records::{Dialect, Position, Records, unclosed_quote};
use super::skip::SkippedRows;
use crate::error::{Error, Result};

/// How many rows, from the header on, decide the separator.
const SAMPLE_ROWS: usize = 4;
/// How far down a header, or the first test below it, is looked for.
pub const MOST_TOP_ROWS: usize = 64;
/// Under a wrong separator, a line break in a quoted name looks like the end of a row. With this
/// much text the right separator has whole rows to show too.
const SAMPLE_BYTES: usize = 128 * 1024;

pub struct Head {
    /// All that has been read.
    pub text: Vec<u8>,
    pub dialect: Dialect,
    /// The rows above the header, each by its first cell.
    pub titles: Vec<String>,
    /// Holds the header, or the first row of a table that has none.
    pub record: Records,
    pub header_line: u64,
    /// Where the rows begin that are yet to be read.
    pub body: Position,
}

impl Head {
    pub fn read(blocks: &mut Blocks<'_>, has_header: bool, skipped: &SkippedRows) -> Result<Self> {
        let mut text = Vec::new();
        loop {
            let has_more = read_more(&mut text, blocks)?;
            refuse_binary(&text)?;
            let top = Top::best(&text, has_header, skipped);
            let below = top.header.map_or(0, |header| top.rows.len() - header);
            if has_more && below < SAMPLE_ROWS && top.rows.len() < MOST_TOP_ROWS {
                continue;
            }
            let (dialect, header) = (top.dialect, top.header.unwrap_or(0));
            let titles = top.rows[..header].iter().map(Outline::name).collect();
            let start = top.rows.get(header).map_or(top.start, |row| row.start);
            let above = Outline::all(&text[..start.byte], top.start, dialect);
            above.for_each(|row| _ = skipped.takes(row.cells(), 0));
            let (record, header_line, below) = first_record(&text, start, dialect)?;
            let body = if has_header { below } else { start };
            return Ok(Self { text, dialect, titles, record, header_line, body });
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = Outline<'_>> {
        Outline::all(&self.text, self.body, self.dialect)
    }
}

/// Doubles `text`, which keeps repeated tries linear, and says whether another call can add to it.
pub fn read_more(text: &mut Vec<u8>, blocks: &mut Blocks<'_>) -> Result<bool> {
    let (wanted, mut buffer) = (SAMPLE_BYTES.max(2 * text.len()), Vec::new());
    while text.len() <= wanted && !blocks.is_done() {
        text.extend_from_slice(blocks.next(&mut buffer)?);
    }
    Ok(!blocks.is_done() && text.len() <= MOST_ROW_BYTES)
}

/// With its line, and the position after it.
fn first_record(
    text: &[u8],
    mut at: Position,
    dialect: Dialect,
) -> Result<(Records, u64, Position)> {
    let mut record = Records::new(dialect);
    while at.skip_blank(text, dialect) {
        let line = at.line;
        if !record.read(text, &mut at) {
            return Err(unclosed_quote(line));
        }
        if !record.is_blank() {
            return Ok((record, line, at));
        }
    }
    Err(Error::new("the input is empty")
        .fix("expected a header such as test,m1,m2 and a row for each test"))
}

fn refuse_binary(text: &[u8]) -> Result<()> {
    memchr(0, text).map_or(Ok(()), |at| {
        Err(cell::not_text(&text[at..]).at_line(1 + memchr_iter(b'\n', &text[..at]).count() as u64))
    })
}

/// The first rows as one separator divides them.
struct Top<'t> {
    dialect: Dialect,
    start: Position,
    rows: Vec<Outline<'t>>,
    /// An index into `rows`.
    header: Option<usize>,
}

impl<'t> Top<'t> {
    fn best(text: &'t [u8], has_header: bool, skipped: &SkippedRows) -> Self {
        let has_only_returns = memchr(b'\n', &text[..text.len().saturating_sub(1)]).is_none()
            && memchr(b'\r', text).is_some();
        let line_end = if has_only_returns { b'\r' } else { b'\n' };
        let (stated, start) = stated_separator(text, line_end);
        let separators = Dialect::SEPARATORS.iter().rev().map(|&(separator, _)| separator);
        let tops = separators.filter(|&one| stated.is_none_or(|it| it == one)).map(|separator| {
            let dialect = Dialect { separator, line_end };
            let rows = Outline::all(text, start, dialect).filter(|row| !skipped.has(row.cell(0)));
            let rows: Vec<_> = rows.take(MOST_TOP_ROWS).collect();
            let header = match has_header {
                true => header_among(&rows),
                false => rows.iter().position(|row| row.width > 1),
            };
            Self { dialect, start, rows, header }
        });
        tops.max_by_key(Self::fit).expect("there are separators")
    }

    fn fit(&self) -> Option<impl Ord + use<>> {
        let titles = self.header?;
        let header = &self.rows[titles];
        let sample = || self.rows[titles..].iter().take(SAMPLE_ROWS);
        let agreeing = sample().filter(|row| row.width == header.width).count();
        let others = sample().count() - agreeing;
        Some((has_keyword(header), agreeing, Reverse(others), Reverse(titles), header.width))
    }
}

/// Excel's `sep=;` on the first line, and where the table starts.
fn stated_separator(text: &[u8], line_end: u8) -> (Option<u8>, Position) {
    let length = memchr(line_end, text).unwrap_or(text.len());
    let line = text[..length].strip_prefix(b"\"").unwrap_or(&text[..length]);
    let is_known = |byte: &u8| Dialect::SEPARATORS.iter().any(|(known, _)| known == byte);
    let is_stated = line.get(..4).is_some_and(|start| start.eq_ignore_ascii_case(b"sep="));
    let stated = line.get(4).copied().filter(|byte| is_stated && is_known(byte));
    (stated, Position { byte: stated.map_or(0, |_| length), line: 1 })
}

/// The first row with two cells, unless the table below it has another shape and its own header.
fn header_among(rows: &[Outline<'_>]) -> Option<usize> {
    let has_two =
        |row: &Outline<'_>| row.filled > row.indent + 1 || (row.filled, row.width) == (2, 2);
    let mut header = rows.iter().position(has_two)?;
    for (at, row) in rows.iter().enumerate().skip(header + 1).filter(|(_, row)| has_two(row)) {
        let (above, below) = (&rows[header], &rows[at + 1..]);
        if has_keyword(above) {
            break;
        }
        let is_wider = row.filled > above.filled;
        let is_full = below.first().is_some_and(|next| next.width == row.width);
        let has_cells =
            |row: &Outline<'_>| row.last_cells().take(1).any(|it| Cell::of(it).is_some());
        let is_header = match has_keyword(row) {
            true => is_wider || row.width != above.width,
            false => {
                is_wider
                    && !row.last_cells().take(3).any(cell::is_mark)
                    && below.iter().any(has_cells)
            }
        };
        let is_test = || row.last_cells().take(2).all(cell::is_mark);
        if is_full && is_header && !is_test() {
            header = at;
        } else if row.width == above.width && row.filled > 2 && is_test() {
            break;
        }
    }
    Some(header)
}

fn has_keyword(row: &Outline<'_>) -> bool {
    let is_keyword = |cell: &str| keywords::is_test(cell) || keywords::is_requirement(cell);
    row.cells().take(4).any(|cell| str::from_utf8(cell).is_ok_and(is_keyword))
}

//! Reads the top of a table, and finds its separator and its first row.

use memchr::{memchr, memchr_iter};

use super::blocks::{Blocks, MOST_ROW_BYTES};
use super::cell;
use super::records::{Dialect, Position, Records, unclosed_quote};
use crate::error::{Error, Result};

/// How many rows decide the separator.
const SAMPLE_ROWS: usize = 4;
/// Under a wrong separator, a line break in a quoted name looks like the end of a row. With this
/// much text the right separator has whole rows to show too.
const SAMPLE_BYTES: usize = 128 * 1024;

pub struct Head {
    /// All that has been read.
    pub text: Vec<u8>,
    pub dialect: Dialect,
    /// Holds the first row that is not blank.
    pub record: Records,
    pub first_row: Position,
    pub second_row: Position,
}

impl Head {
    pub fn read(blocks: &mut Blocks<'_>) -> Result<Self> {
        let (mut text, mut buffer) = (Vec::new(), Vec::new());
        loop {
            // Doubling keeps the repeated tries linear.
            let wanted = SAMPLE_BYTES.max(2 * text.len());
            while text.len() <= wanted && !blocks.is_done() {
                text.extend_from_slice(blocks.next(&mut buffer)?);
            }
            refuse_binary(&text)?;
            let is_all = blocks.is_done() || text.len() > MOST_ROW_BYTES;
            let (dialect, sampled) = dialect_of(&text);
            if sampled == SAMPLE_ROWS || is_all {
                return Self::of(text, dialect);
            }
        }
    }

    fn of(text: Vec<u8>, dialect: Dialect) -> Result<Self> {
        let mut record = Records::new(dialect);
        let mut at = Position { byte: 0, line: 1 };
        while at.skip_blank(&text, dialect) {
            let first_row = at;
            if !record.read(&text, &mut at) {
                return Err(unclosed_quote(at.line));
            }
            if !record.is_blank() {
                return Ok(Self { text, dialect, record, first_row, second_row: at });
            }
        }
        Err(Error::new("the input is empty")
            .fix("expected a header such as test,m1,m2 and a row for each test"))
    }
}

fn refuse_binary(text: &[u8]) -> Result<()> {
    memchr(0, text).map_or(Ok(()), |at| {
        Err(cell::not_text(&text[at..]).at_line(1 + memchr_iter(b'\n', &text[..at]).count() as u64))
    })
}

/// The dialect in which the first rows agree best on a width above 1, and how many rows that saw.
fn dialect_of(text: &[u8]) -> (Dialect, usize) {
    let has_only_returns = memchr(b'\n', &text[..text.len().saturating_sub(1)]).is_none()
        && memchr(b'\r', text).is_some();
    let line_end = if has_only_returns { b'\r' } else { b'\n' };
    let judged = Dialect::SEPARATORS.iter().rev().map(|&(separator, _)| {
        let dialect = Dialect { separator, line_end };
        let widths = first_widths(text, dialect);
        let width = widths.first().copied().unwrap_or(0);
        let agreeing = widths.iter().filter(|&&other| other == width).count();
        ((width > 1, agreeing, width), dialect, widths.len())
    });
    let (_, dialect, rows) = judged.max_by_key(|&(fit, ..)| fit).expect("there are separators");
    (dialect, rows)
}

fn first_widths(text: &[u8], dialect: Dialect) -> Vec<usize> {
    let (mut at, mut widths, mut records) = (Position::default(), Vec::new(), None);
    while widths.len() < SAMPLE_ROWS && at.skip_blank(text, dialect) {
        let rest = &text[at.byte..];
        let line = &rest[..memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())];
        // Counting is fifty times faster than parsing, and rows can be megabytes long.
        let width = if memchr(b'"', line).is_none() {
            at.byte += line.len();
            1 + memchr_iter(dialect.separator, line).count()
        } else {
            let records = records.get_or_insert_with(|| Records::new(dialect));
            if !records.read(text, &mut at) {
                break;
            }
            records.width()
        };
        if !line.trim_ascii().is_empty() {
            widths.push(width);
        }
    }
    widths
}

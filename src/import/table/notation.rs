//! How one table writes its hits and its costs.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::cell::{self, Cell};
use crate::error::{Error, Result};
use crate::matrix::Cost;
use crate::message::quoted;

pub struct Notation {
    /// The value of `--hit`, and the same as a number.
    hit: Option<(String, Option<f64>)>,
    may_have_decimal_commas: bool,
    has_decimal_comma: AtomicBool,
    has_decimal_point: AtomicBool,
}

impl Notation {
    pub fn new(hit: Option<&str>, separator: u8) -> Self {
        Self {
            hit: hit.map(|hit| (hit.trim().to_owned(), cell::number(hit.as_bytes()))),
            may_have_decimal_commas: separator != b',',
            has_decimal_comma: AtomicBool::new(false),
            has_decimal_point: AtomicBool::new(false),
        }
    }

    pub fn stated_hit(&self) -> Option<&str> {
        self.hit.as_ref().map(|(hit, _)| hit.as_str())
    }

    /// Whether the field is a hit, and whether it is a count.
    #[inline]
    pub fn read(&self, field: &[u8]) -> Result<(bool, bool)> {
        match self.hit {
            None => Cell::read(field).map(|cell| (cell != Cell::Miss, cell == Cell::Count)),
            Some(_) => Ok((self.is_hit(field), Cell::of(field) == Some(Cell::Count))),
        }
    }

    pub fn is_hit(&self, field: &[u8]) -> bool {
        match &self.hit {
            None => Cell::of(field).is_some_and(|cell| cell != Cell::Miss),
            Some((_, number @ Some(_))) => cell::number(field) == *number,
            Some((word, None)) => field.trim_ascii().eq_ignore_ascii_case(word.as_bytes()),
        }
    }

    /// Neither a number, a hit nor a miss.
    pub fn is_text(&self, field: &[u8]) -> bool {
        Cell::of(field).is_none() && cell::number(field).is_none() && !self.is_hit(field)
    }

    pub fn cost(&self, field: &[u8]) -> Result<Cost> {
        let text = cell::text(field)?;
        let note = |is_seen: &AtomicBool| _ = is_seen.load(Relaxed) || is_seen.swap(true, Relaxed);
        if self.may_have_decimal_commas && text.contains(',') {
            if let Ok(cost) = text.replace(',', ".").parse() {
                note(&self.has_decimal_comma);
                return Ok(cost);
            }
        } else if text.contains('.') {
            note(&self.has_decimal_point);
        }
        text.parse()
    }

    /// Beside `0,5`, the cost `1.234` is more than a thousand; beside `0.5`, so is `1,234`.
    pub fn refuse_mixed_decimals(&self) -> Result<()> {
        if self.has_decimal_comma.load(Relaxed) && self.has_decimal_point.load(Relaxed) {
            return Err(Error::new("some costs have a comma and some a point")
                .fix("write them with one decimal mark, and none between the thousands"));
        }
        Ok(())
    }

    /// The clauses for the summary.
    pub fn description(&self) -> String {
        let commas = self.has_decimal_comma.load(Relaxed).then_some(", with decimal commas");
        let hit = self.stated_hit().map(|hit| format!(", where {} is a hit", quoted(hit)));
        commas.unwrap_or_default().to_owned() + &hit.unwrap_or_default()
    }
}

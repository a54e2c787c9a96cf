//! How one table writes its hits and its costs.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::advice::Advise;
use super::cell::{self, Cell};
use crate::error::{Error, Result};
use crate::import::{DecimalMark, ReadOptions};
use crate::matrix::Cost;
use crate::message::quoted;

pub struct Notation {
    /// The value of `--hit`, and the same as a number.
    hit: Option<(String, Option<f64>)>,
    /// What to offer as the hit when a cell is not understood.
    pub values: Vec<String>,
    /// Where this is known, the other mark stands between thousands.
    decimal_mark: Option<DecimalMark>,
    may_have_decimal_commas: bool,
    has_comma: AtomicBool,
    has_point: AtomicBool,
    /// A cost such as `1,200`.
    may_be_thousands: AtomicBool,
    /// A cost such as `300`, beside which that is more likely 1200 than 1.2.
    has_small_integer: AtomicBool,
    /// A cost such as `0,5` or `1500`, which shows that no mark stands between thousands.
    has_no_groups: AtomicBool,
}

impl Notation {
    pub fn new(options: &ReadOptions, separator: u8) -> Self {
        Self {
            hit: options
                .hit
                .as_ref()
                .map(|hit| (hit.trim().to_owned(), cell::number(hit.as_bytes()))),
            values: Vec::new(),
            decimal_mark: options.decimal_mark,
            may_have_decimal_commas: separator != b',',
            has_comma: AtomicBool::default(),
            has_point: AtomicBool::default(),
            may_be_thousands: AtomicBool::default(),
            has_small_integer: AtomicBool::default(),
            has_no_groups: AtomicBool::default(),
        }
    }

    /// A cost with two marks, such as `1,200.5` or `1.200.000`, can be read in only one way.
    pub fn learn_decimal_mark<'c>(&mut self, costs: impl IntoIterator<Item = &'c str>) {
        let shown = |cost: &str| {
            let marks = [DecimalMark::Point, DecimalMark::Comma].into_iter();
            let mut fitting = marks.filter(|&mark| ungrouped(cost, mark).is_some());
            fitting.next().filter(|_| cost.matches([',', '.']).count() > 1)
        };
        self.decimal_mark = self.decimal_mark.or_else(|| costs.into_iter().find_map(shown));
    }

    pub fn stated_hit(&self) -> Option<&str> {
        self.hit.as_ref().map(|(hit, _)| hit.as_str())
    }

    /// Whether the field is a hit, and whether it is a count.
    #[inline]
    pub fn read(&self, field: &[u8]) -> Result<(bool, bool)> {
        match self.hit {
            None => match Cell::read(field) {
                Ok(cell) => Ok((cell != Cell::Miss, cell == Cell::Count)),
                Err(error) => Err(self.advise_hits(error, field)),
            },
            Some(_) => Ok((self.is_hit(field), Cell::of(field) == Some(Cell::Count))),
        }
    }

    #[cold]
    fn advise_hits(&self, error: Error, field: &[u8]) -> Error {
        let found = String::from_utf8_lossy(field.trim_ascii());
        let others = self.values.iter().map(String::as_str).filter(|&value| value != found);
        cell::advise_hits(error, others.chain([&*found]))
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
        if let Some(mark) = self.decimal_mark {
            return ungrouped(text, mark).as_deref().unwrap_or(text).parse();
        }
        if !self.may_have_decimal_commas {
            return text.parse().map_err(|error| advise_if_marked(error, text));
        }
        let note = |is_seen: &AtomicBool| _ = is_seen.load(Relaxed) || is_seen.swap(true, Relaxed);
        match text.split_once([',', '.']) {
            Some((whole, rest)) if is_first_group(whole) && is_group(rest) => {
                note(&self.may_be_thousands)
            }
            None if is_first_group(text) => note(&self.has_small_integer),
            None if text == "0" => {}
            _ => note(&self.has_no_groups),
        }
        if text.contains('.') {
            note(&self.has_point);
        }
        if !text.contains(',') {
            return text.parse().map_err(|error| advise_if_marked(error, text));
        }
        note(&self.has_comma);
        text.replace(',', ".")
            .parse()
            .or_else(|_| text.parse())
            .map_err(|error| advise_if_marked(error, text))
    }

    pub fn refuse_unclear_decimals(&self) -> Result<()> {
        let [has_comma, has_point, may_be_thousands, has_small_integer, has_no_groups] = [
            &self.has_comma,
            &self.has_point,
            &self.may_be_thousands,
            &self.has_small_integer,
            &self.has_no_groups,
        ]
        .map(|is_seen| is_seen.load(Relaxed));
        let example = if has_comma { "1,200" } else { "1.200" };
        let doubt = match () {
            () if has_comma && has_point => "some costs have a comma and some a point".to_owned(),
            () if may_be_thousands && has_small_integer && !has_no_groups => {
                format!("some costs are written like {example}, which may be 1200 or 1.2")
            }
            () => return Ok(()),
        };
        Err(advise_marks(Error::new(doubt))
            .fix("or write them with one decimal mark, and none between the thousands"))
    }

    /// The clauses for the summary.
    pub fn description(&self) -> String {
        let commas = (self.has_comma.load(Relaxed)
            || self.decimal_mark == Some(DecimalMark::Comma))
        .then_some(", with decimal commas");
        let hit = self.stated_hit().map(|hit| format!(", where {} is a hit", quoted(hit)));
        commas.unwrap_or_default().to_owned() + &hit.unwrap_or_default()
    }
}

fn advise_marks(error: Error) -> Error {
    error
        .advise(
            "if a point stands before decimals and a comma between thousands",
            "--decimal-mark point",
        )
        .advise(
            "if a comma stands before decimals and a point between thousands",
            "--decimal-mark comma",
        )
}

fn advise_if_marked(error: Error, cost: &str) -> Error {
    let fits = |mark| ungrouped(cost, mark).is_some();
    let has_marks =
        cost.contains([',', '.']) && (fits(DecimalMark::Point) || fits(DecimalMark::Comma));
    if has_marks { advise_marks(error) } else { error }
}

fn is_group(digits: &str) -> bool {
    digits.len() == 3 && digits.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_first_group(digits: &str) -> bool {
    matches!(digits.as_bytes(), [b'1'..=b'9', rest @ ..] if rest.len() < 3 && rest.iter().all(u8::is_ascii_digit))
}

/// With a decimal point and nothing between the thousands. `None` if its groups are not of three.
fn ungrouped(cost: &str, mark: DecimalMark) -> Option<String> {
    let (decimal, between) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
    let (whole, fraction) = cost.split_once(decimal).unwrap_or((cost, ""));
    let is_whole = match whole.split_once(between) {
        Some((first, rest)) => is_first_group(first) && rest.split(between).all(is_group),
        None => whole.bytes().all(|byte| byte.is_ascii_digit()),
    };
    (is_whole && !fraction.contains([',', '.']) && !cost.is_empty())
        .then(|| format!("{}.{fraction}", whole.replace(between, "")))
}

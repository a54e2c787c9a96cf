//! A figure on its way into a table, and how figures are written.

use crate::export::amounts::percent;
use crate::export::table::{Table, TextCell};
use crate::message::grouped;
use crate::study::compare::measure::without_rounding_error;
use crate::study::compare::{Digest, Measure, SubjectDigest};
use crate::study::statistics::SIGNIFICANCE;

#[derive(Default)]
pub struct StudyEntry {
    text: String,
    /// Of the entries that have one, the lowest is the best.
    badness: Option<f64>,
    is_significant: bool,
}

/// A heading, and the entry of each row. A column with no entry at all is left out.
pub type StudyColumn<'a, T> = (&'a str, &'a dyn Fn(&T) -> Option<StudyEntry>);

impl StudyEntry {
    pub fn plain(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    pub fn contending(self, badness: f64) -> Self {
        Self { badness: Some(badness), ..self }
    }

    /// A figure that leaves out failed runs cannot be the best.
    pub fn contending_if(self, is_whole: bool) -> Self {
        Self { badness: self.badness.filter(|_| is_whole), ..self }
    }

    pub fn marked(self, is_significant: bool) -> Self {
        Self { is_significant, ..self }
    }

    pub fn tested(self, p: Option<f64>) -> Self {
        self.marked(p.is_some_and(|p| p < SIGNIFICANCE))
    }

    /// A share, or seconds.
    pub fn of(measure: Measure, figure: f64) -> Self {
        // Equal shares that lie halfway must not round apart.
        let share = without_rounding_error(figure);
        let text = match measure {
            Measure::Cost => decimal(figure),
            Measure::Covered | Measure::Lost => percent(share),
            Measure::Apfd | Measure::Apfdc => format!("{share:.3}"),
            Measure::Time | Measure::NetTime => milliseconds(figure),
        };
        Self::plain(text).contending(measure.badness(figure))
    }

    /// An entrant's typical figure, with its test.
    pub fn typical(digest: &Digest, measure: Measure) -> Option<Self> {
        let figure = match measure {
            Measure::Cost => digest.cost?.mean,
            _ => digest.typical(measure)?,
        };
        let p = digest.tests.get(measure).map(|test| test.p_holm);
        Some(Self::of(measure, figure).tested(p).contending_if(digest.failed == 0))
    }
}

/// Entries that contend with each other. All that read the same as the best are the best.
pub fn cells(entries: Vec<Option<StudyEntry>>) -> Vec<TextCell> {
    let contenders = entries.iter().flatten().filter_map(|it| Some((it.badness?, &it.text)));
    let best = contenders.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, text)| text.clone());
    let best = best.filter(|_| entries.len() > 1);
    let cell = |StudyEntry { text, badness, is_significant }| TextCell {
        is_best: badness.is_some() && Some(&text) == best.as_ref(),
        text,
        is_significant,
        ..TextCell::default()
    };
    entries.into_iter().map(|entry| cell(entry.unwrap_or_default())).collect()
}

/// With a row for each entrant.
pub fn table<T>(
    caption: String,
    columns: &[StudyColumn<'_, T>],
    entrants: &[T],
    notes: Vec<String>,
) -> Table {
    let (mut header, mut rows) = (Vec::new(), Vec::from_iter(entrants.iter().map(|_| Vec::new())));
    for &(heading, entry) in columns {
        let entries: Vec<_> = entrants.iter().map(entry).collect();
        if entries.iter().any(Option::is_some) {
            header.push(heading.to_owned());
            rows.iter_mut().zip(cells(entries)).for_each(|(row, cell)| row.push(cell));
        }
    }
    Table { caption, header, rows, notes }
}

/// What a table of this measure alone holds.
pub fn title(measure: Measure, subjects: &[SubjectDigest]) -> &'static str {
    match measure {
        Measure::Cost if subjects.iter().any(|subject| subject.has_costs) => "cost",
        Measure::Cost => "size",
        Measure::Covered => "requirements covered",
        Measure::Lost => "faults lost",
        Measure::Apfd | Measure::Apfdc => measure.label(),
        Measure::Time => "time in ms",
        Measure::NetTime => "net time in ms",
    }
}

pub fn p_value(p: f64) -> String {
    if p < 0.001 { "<0.001".into() } else { format!("{p:.3}") }
}

pub fn decimal(value: f64) -> String {
    if value < 10.0 { significant(value) } else { grouped(format!("{value:.1}")) }
}

pub fn milliseconds(seconds: f64) -> String {
    significant(seconds * 1e3)
}

/// At least three digits that count, however small the value.
pub fn significant(value: f64) -> String {
    let decimals = if value > 0.0 { 2.0 - value.log10().floor() } else { 0.0 };
    grouped(format!("{value:.*}", decimals.max(0.0) as usize))
}

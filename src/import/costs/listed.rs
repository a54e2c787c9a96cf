//! Times as a table of two columns, `test,seconds`, with or without a header.

use super::Times;
use crate::bits::Per;
use crate::error::{Error, Result};
use crate::import::ReadOptions;
use crate::import::table::guard::unescaped;
use crate::import::table::heading::{self, Heading};
use crate::import::table::keywords;
use crate::import::table::notation::Notation;
use crate::matrix::{CostKind, Matrix, TimeUnit};
use crate::message::{examples, quoted};

/// How far down the header is looked for.
const MOST_TOP_ROWS: usize = 10;

struct Row {
    line: u64,
    cells: Vec<String>,
}

impl Row {
    /// A test may be called `test_time`, but then a number stands beside it.
    fn is_header(&self) -> bool {
        let is_time =
            |cell: &String| heading::is_cost(cell) || heading::is_duration(cell) || has_unit(cell);
        let is_number = |cell: &String| cell.starts_with(|first: char| first.is_ascii_digit());
        self.cells.len() > 1 && self.cells.iter().any(is_time) && !self.cells.iter().any(is_number)
    }

    /// Where this header has the names and the times.
    fn columns(&self) -> Result<(usize, usize)> {
        let all = |is_it: fn(&str) -> bool| -> Vec<usize> {
            (0..self.cells.len()).filter(|&at| is_it(&self.cells[at])).collect()
        };
        let times = Some(all(heading::is_duration)).filter(|times| !times.is_empty());
        let time = match (&all(heading::is_cost)[..], &times.unwrap_or_else(|| all(has_unit))[..]) {
            (&[only], _) | ([], &[only]) => only,
            (costs, times) => {
                let labels = examples(costs.iter().chain(times).map(|&at| &self.cells[at]));
                return Err(Error::new(format!(
                    "any of the columns {labels} could hold the times"
                ))
                .at_line(self.line)
                .fix("call the right one cost"));
            }
        };
        let is_name = |label: &str| label.eq_ignore_ascii_case("name");
        let is_labelled = |label: &str| !label.is_empty();
        let heads_tests = |label: &str| Heading::of(label) == Heading::Test;
        let guesses = [keywords::is_test, is_name, heads_tests, is_labelled];
        let name = guesses.into_iter().flat_map(all).find(|&at| at != time);
        Ok((name.unwrap_or(usize::from(time == 0)), time))
    }
}

/// In a file of times, `Laufzeit (ms)` and `ms` can be nothing else.
fn has_unit(label: &str) -> bool {
    heading::time_unit(label).is_some()
}

/// The times of the matrix's tests in seconds, their kind, and a name from the file for messages.
/// The file's unit becomes the matrix's.
pub fn read(
    text: &str,
    matrix: &mut Matrix,
    options: &ReadOptions,
) -> Result<(Times, CostKind, Option<String>)> {
    // The right separator is the one that splits off the most names of the input.
    let known = |rows: &[Row]| {
        rows.iter()
            .filter(|row| {
                row.cells.len() > 1
                    && row.cells.iter().any(|cell| matrix.tests.find(&*unescaped(cell)).is_some())
            })
            .count()
    };
    let readings = b"|\t;,".iter().map(|&separator| (separator, rows(text, separator)));
    let (separator, rows) = readings
        .max_by_key(|(_, rows)| (known(rows), rows.iter().take(MOST_TOP_ROWS).any(Row::is_header)))
        .expect("there are separators");
    let header = rows.iter().take(MOST_TOP_ROWS).position(Row::is_header);
    let (name_column, time_column) = header.map_or(Ok((0, 1)), |at| rows[at].columns())?;
    let width = header.map_or(2, |at| rows[at].cells.len());
    let body = &rows[header.map_or(0, |at| at + 1)..];

    // The input may name a test by its class too, as `A::adds`.
    let is_scope = |&at: &usize| {
        header.is_some_and(|row| matches!(Heading::of(&rows[row].cells[at]), Heading::Scope(_)))
    };
    let scopes: Vec<usize> = (0..width).filter(is_scope).collect();

    let mut times: Times = Per::filled(None, matrix.tests.len());
    let label = header.map_or("", |at| &rows[at].cells[time_column]);
    let unit = heading::time_unit(label).unwrap_or(TimeUnit::SECONDS);
    let mut notation = Notation::new(options, separator);
    notation.learn_decimal_mark(
        body.iter().filter_map(|row| row.cells.get(time_column)).map(String::as_str),
    );
    for Row { line, cells } in body {
        if matches!(&cells[..], [only] if only.contains('\n')) {
            return Err(Error::new("a quote on this line is not closed").at_line(*line));
        }
        let cell = |column: usize| cells.get(column).map_or("", String::as_str);
        let name = unescaped(cell(name_column));
        let in_scope =
            scopes.iter().find_map(|&at| matrix.tests.find(format!("{}::{name}", cell(at))));
        let Some(test) = in_scope.or_else(|| matrix.tests.find(&*name)) else { continue };
        if cells.len() > width {
            return Err(Error::new(format!(
                "the row {} has more than {width} cells",
                quoted(cell(name_column))
            ))
            .at_line(*line)
            .fix("write a decimal point, and put test,seconds above any further columns"));
        }
        let time = cell(time_column);
        if !time.is_empty() {
            let time = notation.cost(time.as_bytes()).map_err(|error| error.at_line(*line))?;
            times[test] = Some(times[test].unwrap_or_default().plus(unit.to_seconds(time)));
        }
    }
    notation.refuse_unclear_decimals()?;
    let kind = if heading::is_cost(label) { CostKind::Seconds } else { CostKind::Measured };
    matrix.time_unit = unit;
    matrix.is_read_anew |= unit != TimeUnit::SECONDS;
    Ok((times, kind, body.last().and_then(|row| row.cells.get(name_column)).cloned()))
}

fn rows(text: &str, separator: u8) -> Vec<Row> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
    // With these settings and text in memory, the parser has no error to give.
    let records = builder.from_reader(text.as_bytes()).into_records().flatten();
    let row = |record: csv::StringRecord| {
        let mut cells: Vec<String> = record.iter().map(str::to_owned).collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        Row { line: record.position().map_or(0, csv::Position::line), cells }
    };
    records.map(row).collect()
}

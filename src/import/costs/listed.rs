//! Times as a table of two columns, `test,seconds`, with or without a header.

use super::Times;
use crate::bits::Per;
use crate::error::{Error, Result};
use crate::import::table::guard::unguarded;
use crate::matrix::{Cost, Matrix};
use crate::message::quoted;

const TIME_LABELS: [&str; 4] = ["seconds", "time", "duration", "cost"];

struct Row {
    line: u64,
    cells: Vec<String>,
}

/// The times of the matrix's tests, and a name from the file for messages.
pub fn read(text: &str, matrix: &Matrix) -> Result<(Times, Option<String>)> {
    // The right separator is the one that splits off the most names of the input.
    let known = |rows: &[Row]| {
        rows.iter()
            .filter(|row| {
                row.cells.len() > 1
                    && row.cells.iter().any(|cell| matrix.tests.find(unguarded(cell)).is_some())
            })
            .count()
    };
    let readings = b"|\t;,".iter().map(|&separator| (separator, rows(text, separator)));
    let (separator, rows) =
        readings.max_by_key(|(_, rows)| known(rows)).expect("there are separators");
    let has_label = |row: &Row, labels: &[&str]| {
        row.cells
            .iter()
            .position(|cell| labels.iter().any(|label| label.eq_ignore_ascii_case(cell)))
    };
    let header = rows
        .iter()
        .take(10)
        .position(|row| row.cells.len() > 1 && has_label(row, &TIME_LABELS).is_some());
    let time_column = header.and_then(|at| has_label(&rows[at], &TIME_LABELS)).unwrap_or(1);
    let name_column = header
        .and_then(|at| has_label(&rows[at], &["test", "name"]))
        .unwrap_or(usize::from(time_column == 0));
    let width = header.map_or(2, |at| rows[at].cells.len());
    let body = &rows[header.map_or(0, |at| at + 1)..];

    let mut times: Times = Per::filled(None, matrix.tests.len());
    for Row { line, cells } in body {
        let cell = |column: usize| cells.get(column).map_or("", String::as_str);
        let Some(test) = matrix.tests.find(unguarded(cell(name_column))) else { continue };
        if cells.len() > width {
            return Err(Error::new(format!(
                "the row {} has more than {width} cells",
                quoted(cell(name_column))
            ))
            .at_line(*line)
            .fix("write a decimal point, and put test,seconds above any further columns"));
        }
        let time = if separator == b',' {
            cell(time_column).to_owned()
        } else {
            cell(time_column).replace(',', ".")
        };
        if !time.is_empty() {
            let time: Cost = time.parse().map_err(|error: Error| error.at_line(*line))?;
            times[test] = Some(times[test].unwrap_or_default().plus(time));
        }
    }
    Ok((times, body.last().and_then(|row| row.cells.get(name_column)).cloned()))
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

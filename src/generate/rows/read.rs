//! Reads rows whose header names parameters, between tabs, commas or semicolons.

use csv::{Reader, ReaderBuilder, StringRecord};

use crate::error::{Error, Result};
use crate::generate::model::ParameterModel;
use crate::import::table::guard::unguarded;
use crate::message::{Warning, counted, examples, quoted};

/// Of two that fit the header equally well, the later one is taken.
const SEPARATORS: [u8; 3] = [b';', b',', b'\t'];

pub struct GivenRows {
    /// Of the file, for messages.
    pub name: String,
    pub rows: Vec<GivenRow>,
    pub warnings: Vec<Warning>,
}

pub struct GivenRow {
    pub line: u64,
    /// One for each parameter; `None` if it has no column.
    pub cells: Vec<Option<String>>,
}

impl GivenRows {
    pub const MOST_BYTES: u64 = 64 << 20;
    const MOST_CELLS: usize = 20_000_000;

    /// Blank lines and rows are left out, so a blank file has no rows.
    pub fn parse(text: &str, name: String, model: &ParameterModel) -> Result<Self> {
        let columns = |header: &StringRecord, separator| -> Vec<Option<usize>> {
            header.iter().map(|label| model.parameter(plain(label, separator))).collect()
        };
        let fit = |&separator: &u8| {
            let header = records(text, separator).next().and_then(Result::ok);
            header.map(|(_, header)| columns(&header, separator).iter().flatten().count())
        };
        let separator = SEPARATORS.into_iter().max_by_key(fit).unwrap_or(b'\t');
        let mut table = Self { name, rows: Vec::new(), warnings: Vec::new() };
        let mut records = records(text, separator);
        let Some((line, header)) = records.next().transpose()? else { return Ok(table) };
        let columns = columns(&header, separator);
        table.review(&header, &columns, model).map_err(|error| error.at_line(line))?;
        for record in records {
            let (line, record) = record?;
            if record.iter().skip(columns.len()).any(|cell| !cell.trim().is_empty()) {
                let (wanted, found) = (counted(columns.len(), "cell"), record.len());
                return Err(Error::new(format!("expected {wanted}, found {found}")).at_line(line));
            }
            if record.iter().any(|cell| cell.contains('\n')) {
                let error = Error::new("a quote opens in this row and is not closed on its line");
                return Err(error.at_line(line).fix("close it; a value has no line break"));
            }
            if (table.rows.len() + 1) * model.parameters.len() > Self::MOST_CELLS {
                return Err(Error::new("expected at most 20 million cells").at_line(line));
            }
            let mut cells = vec![None; model.parameters.len()];
            for (column, parameter) in columns.iter().enumerate() {
                if let Some(parameter) = *parameter {
                    let cell = record.get(column).unwrap_or_default();
                    cells[parameter] = Some(plain(cell, separator).to_owned());
                }
            }
            table.rows.push(GivenRow { line, cells });
        }
        Ok(table)
    }

    fn review(
        &mut self,
        header: &StringRecord,
        columns: &[Option<usize>],
        model: &ParameterModel,
    ) -> Result<()> {
        if columns.iter().all(Option::is_none) {
            let names = examples(model.parameters.iter().map(|parameter| &parameter.name));
            let message = format!("expected a header of parameters, found {}", examples(header));
            return Err(Error::new(message).fix(format!("the model has {names}")));
        }
        let (mut is_seen, mut unknown) = (vec![false; model.parameters.len()], Vec::new());
        for (label, parameter) in header.iter().zip(columns) {
            match *parameter {
                Some(parameter) if is_seen[parameter] => {
                    return Err(Error::new(format!("two columns are named {}", quoted(label))));
                }
                Some(parameter) => is_seen[parameter] = true,
                None => unknown.extend(Some(label).filter(|label| !label.trim().is_empty())),
            }
        }
        if !unknown.is_empty() {
            let message = format!("left out the columns of no parameter: {}", examples(unknown));
            self.warnings.push(Warning::new("unknown-parameter", message).of(&self.name));
        }
        Ok(())
    }
}

/// With their lines. PICT's tables have no quoting, but R quotes even between tabs.
fn records(text: &str, separator: u8) -> impl Iterator<Item = Result<(u64, StringRecord)>> {
    let reader: Reader<&[u8]> = ReaderBuilder::new()
        .delimiter(separator)
        .quoting(separator != b'\t' || text.starts_with('"'))
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let placed = |record: StringRecord| {
        // A record's position is before the empty lines that precede it.
        let (line, byte) = record
            .position()
            .map_or((1, 0), |position| (position.line(), position.byte() as usize));
        let empty_lines = text.bytes().skip(byte).take_while(|&byte| byte == b'\n').count();
        (line + empty_lines as u64, record)
    };
    reader
        .into_records()
        .filter(|record| !matches!(record, Ok(cells) if cells.iter().all(|cell| cell.trim().is_empty())))
        .map(move |record| record.map(placed).map_err(|error| Error::new(error.to_string())))
}

fn plain(cell: &str, separator: u8) -> &str {
    if separator == b'\t' { cell.trim() } else { unguarded(cell.trim()) }
}

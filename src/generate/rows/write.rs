//! Writes rows as PICT does, as CSV or as JSON.

use std::borrow::Cow;
use std::io::{self, Write};

use clap::ValueEnum;
use serde::{Serialize, Serializer};

use crate::export::cell::cell;
use crate::export::json::write_pretty;
use crate::generate::expression::Numeric;
use crate::generate::model::ParameterModel;
use crate::message::quoted;

const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum RowsLayout {
    /// Tab-separated with a header, as PICT's
    Tsv,
    /// Comma-separated with a header
    Csv,
    /// One object
    Json,
}

/// Parameters' names with their values. In JSON it is an object that keeps their order.
pub struct NamedCells<T>(pub Vec<(T, T)>);

impl<T: Serialize> Serialize for NamedCells<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

#[derive(Serialize)]
struct Document<'a, T> {
    format_version: u32,
    parameters: &'a [String],
    rows: Vec<NamedCells<&'a String>>,
    #[serde(flatten)]
    more: T,
}

/// Aliases take turns. `None` is a result that the constraints leave open.
pub fn spell(model: &ParameterModel, rows: &[Vec<Option<usize>>]) -> Vec<Vec<String>> {
    let mut turns: Vec<_> =
        model.parameters.iter().map(|parameter| vec![0; parameter.values.len()]).collect();
    let mut spell = |(parameter, value): (usize, &Option<usize>)| {
        let Some(value) = *value else { return "?".to_owned() };
        turns[parameter][value] += 1;
        model.spell(parameter, value, turns[parameter][value] - 1)
    };
    rows.iter().map(|row| row.iter().enumerate().map(&mut spell).collect()).collect()
}

/// Only JSON has the fields of `more`.
pub fn write(
    out: &mut dyn Write,
    layout: RowsLayout,
    model: &ParameterModel,
    rows: &[Vec<String>],
    more: &impl Serialize,
) -> io::Result<()> {
    let header: Vec<String> =
        model.parameters.iter().map(|parameter| parameter.name.clone()).collect();
    let mut lines = [&header].into_iter().chain(rows);
    match layout {
        RowsLayout::Tsv => match lines.clone().flatten().find(|text| text.contains(['\t', '\n'])) {
            Some(text) => Err(io::Error::other(format!(
                "{} holds a tab or a line end; use --to csv or --to json",
                quoted(text)
            ))),
            None => lines.try_for_each(|line| writeln!(out, "{}", line.join("\t"))),
        },
        RowsLayout::Csv => lines.try_for_each(|line| {
            writeln!(
                out,
                "{}",
                line.iter().map(|text| csv_cell(text)).collect::<Vec<_>>().join(",")
            )
        }),
        RowsLayout::Json => {
            let rows =
                rows.iter().map(|row| NamedCells(header.iter().zip(row).collect())).collect();
            let document =
                Document { format_version: FORMAT_VERSION, parameters: &header, rows, more };
            write_pretty(out, &document)
        }
    }
}

/// A number is no formula, and no word is special here.
fn csv_cell(text: &str) -> Cow<'_, str> {
    let is_decimal = matches!(Numeric::parse(text), Some(number) if number.real().is_finite())
        && !text.contains(['x', 'X']);
    match text {
        "" => "\"\"".into(),
        _ if is_decimal || text.chars().all(char::is_alphabetic) => text.into(),
        _ => cell(text),
    }
}

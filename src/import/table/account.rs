//! Tells the user how a table was understood, and what was set aside.

use super::columns::{Columns, Role};
use super::notation::Notation;
use super::records::Dialect;
use crate::import::ReadOptions;
use crate::matrix::Matrix;
use crate::message::{Warning, counted, examples, quoted};

pub fn description(
    columns: &Columns,
    dialect: Dialect,
    notation: &Notation,
    options: &ReadOptions,
) -> String {
    let layout = match (columns.is_matrix(), columns.are_tests) {
        (false, _) => "pairs of test and requirement",
        (true, false) => "a matrix with tests in rows",
        (true, true) => "a matrix with tests in columns",
    };
    let mut text = format!("{layout}, separated by {}", dialect.separator_name());
    if columns.is_matrix() && columns.roles[0] != Role::Name {
        text += &format!(", with names in column {}", quoted(columns.label_of(Role::Name)));
    }
    if !columns.is_matrix() && columns.roles.contains(&Role::Cell) {
        text += &format!(", with hit or miss in column {}", quoted(columns.label_of(Role::Cell)));
    }
    text += &notation.description();
    for (noun, names) in [("column", &options.skip_columns), ("row", &options.skip_rows)] {
        if !names.is_empty() {
            let plural = if names.len() == 1 { "" } else { "s" };
            text += &format!(", without the {noun}{plural} {}", examples(names));
        }
    }
    text
}

pub fn set_aside(titles: &[String], label_rows: &[String], columns: &Columns) -> Vec<Warning> {
    let labels = |role| -> Vec<String> {
        let label = |at: usize| match columns.label(at) {
            "" => format!("column {}", at + 1),
            label => label.to_owned(),
        };
        columns.with_role(role).map(label).collect()
    };
    let as_costs = if columns.are_tests { "" } else { "; to use one for the costs, call it cost" };
    let kinds = [
        ("title-rows", "row", "above the header", titles.to_vec(), ""),
        ("label-rows", "row", "of labels", label_rows.to_vec(), ""),
        ("label-columns", "column", "of labels", labels(Role::Label), ""),
        ("index-column", "column", "of row numbers", labels(Role::Index), ""),
        ("duration-column", "column", "of times", labels(Role::Duration), as_costs),
    ];
    let found = kinds.into_iter().filter(|(.., names, _)| !names.is_empty());
    let warning = |(code, noun, kind, names, advice): (_, _, _, Vec<String>, _)| {
        let count = counted(names.len(), noun);
        Warning::new(code, format!("set aside {count} {kind}: {}{advice}", examples(names)))
    };
    found.map(warning).collect()
}

/// A quote that lacks its partner runs on to the next quoted cell. That is valid CSV, but it makes
/// one name of all the rows in between.
pub fn swallowed_rows(matrix: &Matrix, separator: u8) -> Option<Warning> {
    if !matrix.tests.any_contains(b'"') && !matrix.requirements.any_contains(b'"') {
        return None;
    }
    let holds_rows = |name: &&str| {
        name.ends_with('"') && name.contains(['\n', '\r']) && name.contains(char::from(separator))
    };
    let names: Vec<&str> = matrix.tests().chain(matrix.requirements()).filter(holds_rows).collect();
    (!names.is_empty()).then(|| {
        let names = examples(names);
        let message = format!("several lines were read as one name; if they are rows, close the quote that opens {names}");
        Warning::new("rows-in-name", message)
    })
}

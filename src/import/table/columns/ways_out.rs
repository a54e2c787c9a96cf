//! The ways out of a refusal that name a table's own columns and rows.

use super::{ColumnRole, Columns};
use crate::error::Error;
use crate::import::table::advice::{Advise, flag};
use crate::import::table::cell;
use crate::import::table::heading::{Heading, Side};
use crate::import::table::keywords;
use crate::import::table::records::RecordParser;
use crate::message::{counted, quoted};

/// More choices than this are no help.
const MOST_CHOICES: usize = 4;

impl Columns {
    /// As `--skip-columns` takes them.
    pub fn labels_of(&self, columns: impl IntoIterator<Item = usize>) -> String {
        Vec::from_iter(columns.into_iter().map(|at| self.label(at))).join(",")
    }

    /// By number where a label would not be found again.
    pub fn flag_for(&self, side: Side, columns: &[usize]) -> String {
        let name = |&at: &usize| {
            let label = self.label(at);
            let is_first = (0..at).all(|before| self.label(before) != label);
            match self.has_header && is_first && !label.is_empty() && !label.contains([',', '\n']) {
                true => label.to_owned(),
                false => (at + 1).to_string(),
            }
        };
        flag(
            &format!("--{}-columns", side.noun()),
            &Vec::from_iter(columns.iter().map(name)).join(","),
        )
    }

    pub fn flags_for(&self, test: &[usize], requirement: &[usize]) -> String {
        [self.flag_for(Side::Test, test), self.flag_for(Side::Requirement, requirement)].join(" ")
    }

    pub fn advise_skipping(&self, error: Error, column: usize) -> Error {
        let label = self.label(column);
        let condition = format!("if the column {} has no bearing on the hits", quoted(label));
        error.advise(condition, flag("--skip-columns", label))
    }

    pub fn advise_without_costs(&self, error: Error) -> Error {
        error.advise("if the costs may go", flag("--skip-columns", self.label_of(ColumnRole::Cost)))
    }

    pub fn advise_names(&self, error: Error, rivals: &[usize]) -> Error {
        let advise = |error: Error, &at: &usize| {
            let condition = format!("if the tests are under {}", quoted(self.label(at)));
            error.advise(condition, self.flag_for(Side::Test, &[at]))
        };
        rivals.iter().take(MOST_CHOICES).fold(error, advise).advise(
            "if these columns name a test together",
            self.flag_for(Side::Test, &rivals[..rivals.len().min(MOST_CHOICES)]),
        )
    }

    /// For a table that was taken for a matrix. Pairs go by headings and names, and else by order.
    pub fn advise_pairs(&self, error: Error) -> Error {
        let is_open = |&at: &usize| {
            !matches!(self.roles[at], ColumnRole::Skipped | ColumnRole::Index | ColumnRole::Cost)
        };
        let open: Vec<usize> = (0..self.used_width()).filter(is_open).take(2).collect();
        let is_headed =
            |&at: &usize| self.has_header && Heading::of(self.label(at)).side().is_some();
        match open[..] {
            [first, second] if !open.iter().any(is_headed) => {
                error.advise("if each row is a test and then a requirement", "--from pairs").advise(
                    "if each row is a requirement and then a test",
                    self.flags_for(&[second], &[first]),
                )
            }
            _ => error.advise("if each row is one test and one requirement", "--from pairs"),
        }
    }

    pub fn pair_as_header(&self) -> Error {
        let [test, requirement] = Side::BOTH.map(|side| self.naming(side).main.unwrap_or(0));
        let row = [test.min(requirement), test.max(requirement)].map(|at| quoted(self.label(at)));
        Error::new(format!("the first row ({}) looks like a pair and not a header", row.join(", ")))
            .advise("if the table has no header", "--no-header")
            .advise("if this is the header", self.flags_for(&[test], &[requirement]))
    }

    /// Adds to the fault of one field its column, and the ways to leave the field out.
    #[cold]
    pub fn locate(&self, mut error: Error, record: &RecordParser, column: usize) -> Error {
        let name = record.fields().nth(self.with_role(ColumnRole::Name).next().unwrap_or(0));
        let name = name.and_then(|name| cell::name(name).ok()).filter(|name| !name.is_empty());
        let is_cell = self.roles[column] == ColumnRole::Cell;
        if is_cell || self.roles[column] == ColumnRole::Label {
            error = self.advise_skipping(error, column);
        }
        if let Some(name) =
            name.filter(|name| (is_cell && self.is_matrix()) || keywords::is_total(name))
        {
            error = error.advise("if this row holds labels or totals", flag("--skip-rows", &name));
        }
        match self.label(column) {
            "" => error.in_column(column + 1),
            label => error.in_column(quoted(label)),
        }
    }

    #[cold]
    pub fn misfit(&self, record: &RecordParser) -> Error {
        let first = String::from_utf8_lossy(record.fields().next().unwrap_or_default());
        let (cells, width) = (counted(record.width(), "cell"), self.used_width());
        let other = if self.has_header { "header" } else { "first row" };
        let error = Error::new(format!(
            "the row {} has {cells}, but the {other} has {width}",
            quoted(&*first)
        ));
        let error = error.fix(match record.width() < width {
            true => "fill in the missing cells, and check that the file is not cut short",
            false => "label every column, and put quotes round a name that holds the separator",
        });
        match record.width() {
            1 => error.advise("if this row is a note", flag("--skip-rows", first.trim())),
            3.. if width == 2 => error
                .advise("if a title was taken for the header", flag("--skip-rows", self.label(0))),
            _ => error,
        }
        .advise_lists()
    }
}

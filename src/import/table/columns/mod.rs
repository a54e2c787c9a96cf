//! A table's columns: their labels, what each is for, and the check of a row against them.

mod flags;
mod ways_out;

use std::borrow::Cow;

use super::advice::Advise;
use super::cell::{self, Cell};
use super::guard::{unescaped, unguarded};
use super::head::Head;
use super::heading::{self, Side};
use super::keywords;
use super::records::RecordParser;
use super::sample::MOST_ROWS;
use crate::bits::{Id, RequirementId};
use crate::error::{Error, Result};
use crate::import::{Format, ReadOptions};
use crate::matrix::Names;
use crate::message::quoted;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnRole {
    /// The row's name: a test, unless the tests are in columns.
    Name,
    /// The other half of a pair.
    Requirement,
    /// Perhaps a further part of either name, as a file is of a line's.
    Qualifier,
    Cost,
    /// A hit or a miss.
    Cell,
    /// Set aside because its first rows hold text. The later ones must not hold cells.
    Label,
    /// Set aside, whatever it holds.
    Note,
    /// Set aside, as running numbers.
    Index,
    /// Set aside, as times.
    Duration,
    /// Named by `--skip-columns`.
    Skipped,
    /// Unlabelled and at the right edge, as a trailing separator makes. It must stay empty.
    Blank,
}

/// The columns that name the tests, or the requirements.
#[derive(Default)]
pub struct Naming {
    /// The one without which there is no name.
    pub main: Option<usize>,
    pub qualifiers: Vec<usize>,
    /// Whether a flag gave the columns.
    pub is_stated: bool,
    /// Whether it gave their labels, so that the first row is a header.
    pub is_stated_by_label: bool,
}

/// What a column of pairs must have one value for, if it is to be set aside.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dependence {
    Requirement,
    /// The test or the requirement.
    Either,
}

#[derive(Default)]
pub struct Columns {
    pub is_pairs: bool,
    pub roles: Vec<ColumnRole>,
    /// By position in the row.
    labels: Names<RequirementId>,
    namings: [Naming; 2],
    pub dependences: Vec<(usize, Dependence)>,
    pub separator: u8,
    pub are_tests: bool,
    /// Whether the caller named the layout, so that look-alikes need no refusal.
    pub is_format_stated: bool,
    /// Whether the first row was taken for a header only because no flag said otherwise.
    pub is_header_assumed: bool,
    /// Whether the names were chosen among several columns for being all different.
    pub are_names_assumed: bool,
    /// Whether nothing showed which way a matrix without names lies.
    pub is_way_assumed: bool,
    pub has_header: bool,
    /// Whether it has neither a header nor a column of names.
    pub is_nameless: bool,
    /// Whether the corner is [`keywords::LITERAL_CORNER`].
    pub is_literal: bool,
    /// Whether times are to be the costs.
    pub takes_times: bool,
    pub fills_down: bool,
    pub is_shard: bool,
    /// See [`crate::Matrix::is_read_anew`].
    pub is_read_anew: bool,
}

impl Columns {
    /// What the header and the flags decide. `roles` does the rest.
    pub fn of(head: &Head, options: &ReadOptions) -> Result<Self> {
        let is_stated = !options.test_columns.is_empty() || !options.requirement_columns.is_empty();
        let may_be_nameless = !head.has_header && !is_stated && options.from != Some(Format::Pairs);
        let is_nameless = may_be_nameless && starts_with_hits(head);
        let labels = labels_of(head, is_nameless)?;
        let is_literal = labels.get(RequirementId::new(0)) == keywords::LITERAL_CORNER;
        let mut columns = Self {
            roles: vec![ColumnRole::Cell; labels.len()],
            labels,
            separator: head.dialect.separator,
            is_format_stated: options.from.is_some() || is_literal,
            has_header: head.has_header,
            is_nameless,
            is_literal,
            fills_down: options.fill_down,
            is_shard: options.shards,
            is_pairs: true,
            ..Self::default()
        };
        let width = columns.roles.len();
        if width < 2 && !keywords::is_test(columns.written_label(0)) {
            let first = quoted(columns.label(0));
            return Err(Error::new(format!("{first} is not the header of a table"))
                .fix("expected cells separated by commas, semicolons, tabs, pipes or spaces")
                .advise_lists());
        }
        let labelled = (1..width).rfind(|&at| !columns.written_label(at).is_empty());
        columns.roles[labelled.unwrap_or(0) + 1..].fill(ColumnRole::Blank);
        columns.skip(&options.skip_columns)?;
        columns.state(Side::Test, &options.test_columns)?;
        columns.state(Side::Requirement, &options.requirement_columns)?;
        columns.assign_cost()?;
        Ok(columns)
    }

    pub fn is_matrix(&self) -> bool {
        !self.is_pairs
    }

    pub fn naming(&self, side: Side) -> &Naming {
        &self.namings[side as usize]
    }

    pub fn set_name(&mut self, column: usize, side: Side) {
        let is_second = self.is_pairs && side == Side::Requirement;
        self.roles[column] = if is_second { ColumnRole::Requirement } else { ColumnRole::Name };
        self.namings[side as usize].main = Some(column);
    }

    /// A name whose columns a flag gave has no others.
    pub fn add_qualifier(&mut self, column: usize, side: Side) {
        if !self.naming(side).is_stated {
            self.roles[column] = ColumnRole::Qualifier;
            self.namings[side as usize].qualifiers.push(column);
        }
    }

    /// In any letter case, and with nothing else but a cost.
    pub fn has_header_of(&self, keywords: &[&str]) -> bool {
        let is_other =
            |&at: &usize| !matches!(self.roles[at], ColumnRole::Cost | ColumnRole::Blank);
        let labels =
            (0..self.roles.len()).filter(is_other).map(|at| self.written_label(at).to_lowercase());
        self.has_header && labels.eq(keywords.iter().copied())
    }

    /// Whether these are pairs as suitecut writes them.
    pub fn has_own_header(&self) -> bool {
        self.has_header_of(&["test", "requirement"])
    }

    /// As a test or a requirement.
    pub fn name(&self, column: usize) -> Cow<'_, str> {
        unescaped(self.written_label(column))
    }

    pub fn label(&self, column: usize) -> &str {
        unguarded(self.written_label(column))
    }

    pub fn written_label(&self, column: usize) -> &str {
        self.labels.get(RequirementId::new(column))
    }

    pub fn with_role(&self, role: ColumnRole) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.roles.len()).filter(move |&column| self.roles[column] == role)
    }

    /// The label of the first column with this role.
    pub fn label_of(&self, role: ColumnRole) -> &str {
        self.with_role(role).next().map_or("", |column| self.label(column))
    }

    /// The first column with such a label that has no other role yet.
    pub fn find(&self, is_it: impl Fn(&str) -> bool) -> Option<usize> {
        self.with_role(ColumnRole::Cell).find(|&at| is_it(self.written_label(at)))
    }

    pub fn used_width(&self) -> usize {
        self.roles.iter().rposition(|&role| role != ColumnRole::Blank).map_or(0, |at| at + 1)
    }

    /// Calls `take` on each field that has a use, and names the column in its errors.
    #[inline]
    pub fn visit<'r>(
        &self,
        record: &'r RecordParser,
        mut take: impl FnMut(ColumnRole, &'r [u8]) -> Result<()>,
    ) -> Result<()> {
        let width = self.used_width();
        let has_surplus =
            || record.fields().skip(width).any(|field| !field.trim_ascii().is_empty());
        if record.width() < width || (record.width() > width && has_surplus()) {
            return Err(self.misfit(record));
        }
        if self.repeats_header(record) {
            let error = Error::new("this row repeats the header")
                .fix("remove it; of tables that are joined, only the first keeps its header");
            let may_be_lists = cell::number(self.label(0).as_bytes()).is_some();
            return Err(if may_be_lists { error.advise_lists() } else { error });
        }
        for (column, (&role, field)) in self.roles[..width].iter().zip(record.fields()).enumerate()
        {
            take(role, field).map_err(|error| self.locate(error, record, column))?;
        }
        Ok(())
    }

    /// As a row, a header would be a test that does not exist. If the labels are numbers, it would
    /// hit everything.
    fn repeats_header(&self, record: &RecordParser) -> bool {
        let mut fields = record.fields().zip(0..self.roles.len());
        self.has_header
            && !self.is_header_assumed
            && fields.all(|(field, column)| cell::is_label(field, self.written_label(column)))
    }

    fn assign_cost(&mut self) -> Result<()> {
        let is_cost = |&at: &usize| {
            let label = self.written_label(at);
            (if self.is_literal { label == "cost" } else { heading::is_cost(label) })
                && (at > 0
                    || self.find(keywords::is_test).is_some()
                    || self.naming(Side::Test).is_stated)
        };
        match self.with_role(ColumnRole::Cell).filter(is_cost).collect::<Vec<_>>()[..] {
            [] => {}
            [cost] => self.roles[cost] = ColumnRole::Cost,
            [_, second, ..] => {
                let error = Error::new("there are two cost columns");
                return Err(error.in_column(second + 1).fix("remove one"));
            }
        }
        Ok(())
    }
}

fn labels_of(head: &Head, is_nameless: bool) -> Result<Names<RequirementId>> {
    let mut labels = Names::default();
    if head.lacks_corner {
        labels.push("");
    }
    // With no names, a trailing separator is no column of misses.
    let width = is_nameless.then(|| head.rows().take(MOST_ROWS).map(|row| row.filled).max());
    for (column, field) in
        head.record.fields().enumerate().take(width.flatten().unwrap_or(usize::MAX))
    {
        let written = cell::text(field).map_err(|error| error.in_column(column + 1))?;
        match head.has_header {
            true => labels.push(written),
            false if is_nameless => labels.push(&(column + 1).to_string()),
            false if column == 0 => labels.push("test"),
            false => labels.push(&column.to_string()),
        };
    }
    Ok(labels)
}

/// Whether the first column of a table with no header holds hits. Numbers that name tests are all
/// different, and a 0 is the first of them.
fn starts_with_hits(head: &Head) -> bool {
    let rows = || head.rows().take(MOST_ROWS);
    let cells: Vec<&[u8]> = rows().map(|row| row.cell(0)).collect();
    let is_zero = |cell: &&[u8]| Cell::of(cell) == Some(Cell::Miss);
    let has_counts = || {
        rows()
            .any(|row| row.last_cells().take(MOST_ROWS).any(|it| Cell::of(it) == Some(Cell::Count)))
    };
    let is_repeated = |(at, cell): (usize, &&[u8])| cells[..at].contains(cell);
    cells.iter().all(|cell| !cell.is_empty() && Cell::of(cell).is_some())
        && (cells.iter().all(|cell| cell::is_mark(cell))
            || cells.iter().filter(|cell| is_zero(cell)).count() > 1
            || (cells.iter().skip(1).any(is_zero) || cells.iter().enumerate().any(is_repeated))
                && has_counts())
}

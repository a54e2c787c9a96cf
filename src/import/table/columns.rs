//! A table's columns: their labels, what each is for, and the check of a row against them.

use super::cell;
use super::guard::unguarded;
use super::head::Head;
use super::keywords;
use super::records::Records;
use crate::bits::{Id, RequirementId};
use crate::error::{Error, Result};
use crate::import::{Format, ReadOptions};
use crate::matrix::Names;
use crate::message::{counted, quoted};

pub const LONG_LAYOUT_FIX: &str = "if each row is one test and one requirement, use --from pairs; if this is a matrix, --from matrix";
pub const LISTS_FIX: &str = "if each line lists what one test hits, use --from lists";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The row's name: a test, unless the tests are in columns.
    Name,
    /// The other half of a pair.
    Requirement,
    Cost,
    /// A hit or a miss.
    Cell,
    /// Set aside because its first rows hold text. The later ones must not hold cells.
    Label,
    /// Set aside, as running numbers.
    Index,
    /// Set aside, as times.
    Duration,
    /// Named by `--skip-columns`.
    Skipped,
    /// Unlabelled and at the right edge, as a trailing separator makes. It must stay empty.
    Blank,
}

pub struct Columns {
    pub format: Format,
    pub roles: Vec<Role>,
    /// By position in the row.
    labels: Names<RequirementId>,
    pub separator: u8,
    pub are_tests: bool,
    /// Whether the caller named the layout, so that look-alikes need no refusal.
    pub is_format_stated: bool,
    /// Whether the first row was taken for a header only because no flag said otherwise.
    pub is_header_assumed: bool,
    /// Whether the names were chosen among several columns for being all different.
    pub are_names_assumed: bool,
    has_header: bool,
}

impl Columns {
    /// What the header alone decides. The layouts give the other roles.
    pub fn of(head: &Head, options: &ReadOptions) -> Result<Self> {
        let mut columns = Self {
            format: Format::Matrix,
            roles: vec![Role::Cell; head.record.width()],
            labels: labels_of(&head.record, options)?,
            separator: head.dialect.separator,
            are_tests: false,
            is_format_stated: options.from.is_some(),
            is_header_assumed: false,
            are_names_assumed: false,
            has_header: !options.no_header,
        };
        let width = columns.roles.len();
        if width < 2 && !keywords::is_test(columns.written_label(0)) {
            return Err(Error::new(format!(
                "{} is not the header of a table",
                quoted(columns.label(0))
            ))
            .fix(
                "expected cells separated by commas, semicolons, tabs or pipes, such as test,m1,m2",
            )
            .fix(LISTS_FIX));
        }
        let labelled = (1..width).rfind(|&at| !columns.written_label(at).is_empty());
        columns.roles[labelled.unwrap_or(0) + 1..].fill(Role::Blank);
        columns.skip(&options.skip_columns)?;
        columns.assign_cost()?;
        let names_pairs = columns.find(keywords::is_test).is_some()
            && columns.find(keywords::is_requirement).is_some()
            && options.tests_in.is_none();
        columns.format =
            options.from.unwrap_or(if names_pairs { Format::Pairs } else { Format::Matrix });
        Ok(columns)
    }

    pub fn is_matrix(&self) -> bool {
        self.format != Format::Pairs
    }

    pub fn label(&self, column: usize) -> &str {
        unguarded(self.written_label(column))
    }

    pub fn written_label(&self, column: usize) -> &str {
        self.labels.get(RequirementId::new(column))
    }

    pub fn with_role(&self, role: Role) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.roles.len()).filter(move |&column| self.roles[column] == role)
    }

    /// The label of the first column with this role.
    pub fn label_of(&self, role: Role) -> &str {
        self.with_role(role).next().map_or("", |column| self.label(column))
    }

    /// The first column with such a label that has no other role yet.
    pub fn find(&self, is_it: impl Fn(&str) -> bool) -> Option<usize> {
        self.with_role(Role::Cell).find(|&at| is_it(self.written_label(at)))
    }

    pub fn used_width(&self) -> usize {
        self.roles.iter().rposition(|&role| role != Role::Blank).map_or(0, |at| at + 1)
    }

    /// Calls `take` on each field that has a use, and names the column in its errors.
    #[inline]
    pub fn visit<'r>(
        &self,
        record: &'r Records,
        mut take: impl FnMut(Role, &'r [u8]) -> Result<()>,
    ) -> Result<()> {
        let width = self.used_width();
        let has_surplus =
            || record.fields().skip(width).any(|field| !field.trim_ascii().is_empty());
        if record.width() < width || (record.width() > width && has_surplus()) {
            return Err(misfit(record, width));
        }
        if self.repeats_header(record) {
            let error = Error::new("this row repeats the header")
                .fix("remove it; of tables that are joined, only the first keeps its header");
            let may_be_lists = cell::number(self.label(0).as_bytes()).is_some();
            return Err(if may_be_lists { error.fix(LISTS_FIX) } else { error });
        }
        for (column, (&role, field)) in self.roles[..width].iter().zip(record.fields()).enumerate()
        {
            take(role, field).map_err(|error| with_advice_on_totals(error, record)).map_err(
                |error| match self.label(column) {
                    "" => error.in_column(column + 1),
                    label => error.in_column(quoted(label)),
                },
            )?;
        }
        Ok(())
    }

    /// As a row, a header would be a test that does not exist. If the labels are numbers, it would
    /// hit everything.
    fn repeats_header(&self, record: &Records) -> bool {
        let mut fields = record.fields().zip(0..self.roles.len());
        self.has_header
            && !self.is_header_assumed
            && fields.all(|(field, column)| cell::is_label(field, self.written_label(column)))
    }

    fn skip(&mut self, names: &[String]) -> Result<()> {
        for name in names.iter().map(|name| name.trim()) {
            let all = 0..self.roles.len();
            let mut found: Vec<usize> = all.clone().filter(|&at| self.label(at) == name).collect();
            if found.is_empty() {
                found.extend(all.filter(|&at| self.label(at).eq_ignore_ascii_case(name)));
            }
            if found.is_empty() {
                return Err(Error::new(format!("there is no column {} to skip", quoted(name)))
                    .fix("--skip-columns takes whole labels of the header, separated by commas"));
            }
            found.into_iter().for_each(|at| self.roles[at] = Role::Skipped);
        }
        Ok(())
    }

    fn assign_cost(&mut self) -> Result<()> {
        let is_cost = |&at: &usize| {
            keywords::is_cost(self.written_label(at))
                && (at > 0 || self.find(keywords::is_test).is_some())
        };
        match self.with_role(Role::Cell).filter(is_cost).collect::<Vec<_>>()[..] {
            [] => {}
            [cost] => self.roles[cost] = Role::Cost,
            [_, second, ..] => {
                let error = Error::new("there are two cost columns");
                return Err(error.in_column(second + 1).fix("remove one"));
            }
        }
        Ok(())
    }
}

fn labels_of(first_row: &Records, options: &ReadOptions) -> Result<Names<RequirementId>> {
    let mut labels = Names::default();
    for (column, field) in first_row.fields().enumerate() {
        let written = cell::text(field).map_err(|error| error.in_column(column + 1))?;
        match options.no_header {
            true if column == 0 => labels.push("test"),
            true => labels.push(&column.to_string()),
            false => labels.push(written),
        };
    }
    Ok(labels)
}

/// A row of totals often has a gap or a percentage where the tests have a cost or a cell.
fn with_advice_on_totals(error: Error, record: &Records) -> Error {
    match record.fields().next().and_then(|first| cell::text(first).ok()) {
        Some(name) if keywords::is_total(name) => {
            error.fix(format!("if this row holds totals, use --skip-rows {}", quoted(name)))
        }
        _ => error,
    }
}

fn misfit(record: &Records, width: usize) -> Error {
    let first = quoted(record.fields().next().unwrap_or_default());
    let cells = counted(record.width(), "cell");
    let error = Error::new(format!("the row {first} has {cells}, but the header has {width}"));
    let error = error.fix(match record.width() < width {
        true => "fill in the missing cells, and check that the file is not cut short",
        false => "label every column, and put quotes round a name that holds the separator",
    });
    match record.width() {
        1 => error.fix("if this row is a note, use --skip-rows"),
        3.. if width == 2 => error.fix("if a title was taken for the header, use --skip-rows"),
        _ => error,
    }
    .fix(LISTS_FIX)
}

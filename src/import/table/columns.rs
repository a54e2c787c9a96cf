//! Decides from the header which layout a table has, and what each column is for.

use super::cell::{self, Cell};
use super::guard::unguarded;
use super::head::Head;
use super::records::Records;
use crate::bits::{Id, RequirementId};
use crate::error::{Error, Result};
use crate::import::{Format, ReadOptions};
use crate::matrix::Names;
use crate::message::{counted, quoted};

pub const LONG_LAYOUT_FIX: &str = "if each row is one test and one requirement, use --from pairs; if this is a matrix, --from matrix";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Test,
    Requirement,
    Cost,
    /// A hit or a miss.
    Cell,
    /// Unlabelled and at the right edge, as a trailing separator makes. It must stay empty.
    Blank,
}

pub struct Columns {
    pub format: Format,
    pub roles: Vec<Role>,
    /// By position in the row.
    labels: Names<RequirementId>,
    pub separator: u8,
    /// Whether the caller named the layout, so that look-alikes need no refusal.
    pub is_format_stated: bool,
    /// Whether the first row was taken for a header only because no flag said otherwise.
    pub is_header_assumed: bool,
    has_header: bool,
}

impl Columns {
    pub fn of(head: &Head, options: &ReadOptions) -> Result<Self> {
        let mut columns = Self {
            format: Format::Matrix,
            roles: Vec::new(),
            labels: Names::default(),
            separator: head.dialect.separator,
            is_format_stated: options.from.is_some(),
            is_header_assumed: false,
            has_header: !options.no_header,
        };
        columns
            .assign(&head.record, options)
            .map_err(|error| error.at_line(head.first_row.line))?;
        Ok(columns)
    }

    pub fn label(&self, column: usize) -> &str {
        unguarded(self.written_label(column))
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = usize> {
        (0..self.roles.len()).filter(move |&column| self.roles[column] == role)
    }

    /// The label of the first column with this role.
    pub fn label_of(&self, role: Role) -> &str {
        self.with_role(role).next().map_or("", |column| self.label(column))
    }

    /// Calls `take` on each field that has a use, and names the column in its errors.
    #[inline]
    pub fn visit<'r>(
        &self,
        record: &'r Records,
        mut take: impl FnMut(Role, &'r [u8]) -> Result<()>,
    ) -> Result<()> {
        let width = self.roles.iter().rposition(|&role| role != Role::Blank).map_or(0, |at| at + 1);
        let has_surplus =
            || record.fields().skip(width).any(|field| !field.trim_ascii().is_empty());
        if record.width() < width || (record.width() > width && has_surplus()) {
            return Err(misfit(record, width));
        }
        if self.repeats_header(record) {
            return Err(Error::new("this row repeats the header")
                .fix("remove it; of tables that are joined, only the first keeps its header"));
        }
        for (column, (&role, field)) in self.roles[..width].iter().zip(record.fields()).enumerate()
        {
            take(role, field).map_err(|error| match self.label(column) {
                "" => error.in_column(column + 1),
                label => error.in_column(quoted(label)),
            })?;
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

    fn assign(&mut self, first_row: &Records, options: &ReadOptions) -> Result<()> {
        for (column, field) in first_row.fields().enumerate() {
            let written = cell::text(field).map_err(|error| error.in_column(column + 1))?;
            match options.no_header {
                true if column == 0 => self.labels.push("test"),
                true => self.labels.push(&column.to_string()),
                false => self.labels.push(written),
            };
        }
        let width = first_row.width();
        if width < 2 && !self.is_labelled(0, "test") {
            return Err(Error::new(format!(
                "{} is not the header of a table",
                quoted(self.label(0))
            ))
            .fix(
                "expected cells separated by commas, semicolons, tabs or pipes, such as test,m1,m2",
            ));
        }
        self.roles = vec![Role::Cell; width];
        for column in (1..width).rev() {
            if !self.written_label(column).is_empty() {
                break;
            }
            self.roles[column] = Role::Blank;
        }
        let test = self.find(&["test"]);
        let requirement = self.find(&["requirement", "mutant"]);
        if let Some(cost) = self.find(&["cost"]).filter(|&cost| cost > 0 || test.is_some()) {
            self.roles[cost] = Role::Cost;
        }
        if let Some(second) =
            self.with_role(Role::Cell).find(|&at| at > 0 && self.is_labelled(at, "cost"))
        {
            return Err(Error::new("there are two cost columns")
                .in_column(second + 1)
                .fix("remove one"));
        }
        let names_pairs = test.is_some() && requirement.is_some();
        self.format =
            options.from.unwrap_or(if names_pairs { Format::Pairs } else { Format::Matrix });
        if self.format == Format::Pairs {
            self.is_header_assumed = !options.no_header && test.or(requirement).is_none();
            return self.assign_pairs(test, requirement);
        }
        if !options.no_header {
            self.refuse_missing_header()?;
        }
        let first = self.with_role(Role::Cell).next().unwrap_or(0);
        self.roles[first] = Role::Test;
        Ok(())
    }

    fn assign_pairs(&mut self, test: Option<usize>, requirement: Option<usize>) -> Result<()> {
        let mut wanted = [(Role::Test, test), (Role::Requirement, requirement)];
        wanted.sort_by_key(|(_, labelled)| labelled.is_none());
        for (role, labelled) in wanted {
            let column =
                labelled.or_else(|| self.with_role(Role::Cell).next()).ok_or_else(|| {
                    Error::new("pairs need two columns")
                        .fix("the header should be test,requirement")
                })?;
            self.roles[column] = role;
        }
        // A third column can say whether the pair is a hit.
        let mut others = self.with_role(Role::Cell).skip(usize::from(self.is_format_stated));
        match others.next().map(|column| quoted(self.label(column))) {
            None => Ok(()),
            Some(other) if self.is_format_stated => Err(Error::new(format!(
                "pairs have no use for the column {other}"
            ))
            .fix("keep the test, the requirement, and at most a cost and one column of hits")),
            Some(other) => Err(Error::new(format!(
                "the header names a test and a requirement, as pairs do, but also {other}"
            ))
            .fix(LONG_LAYOUT_FIX)),
        }
    }

    /// Taking a test for the header would lose it without a trace.
    fn refuse_missing_header(&self) -> Result<()> {
        let labels: Vec<&str> =
            self.with_role(Role::Cell).map(|at| self.written_label(at)).collect();
        let is_mark =
            |label: &&str| Cell::of(label.as_bytes()).is_some_and(|cell| cell != Cell::Count);
        let has_corner = |corner: &str| corner.is_empty() || corner.eq_ignore_ascii_case("test");
        let is_test = match labels[..] {
            [corner, ..] if has_corner(corner) => false,
            [] | [_] => self.roles.len() > 2 && self.roles[1] == Role::Blank,
            // The second cell may be a cost.
            [_, second, ref marks @ ..] => {
                let is_cost = marks.len() > 1 && cell::cost(second.as_bytes()).is_ok();
                ((is_mark(&second) || is_cost) && marks.iter().all(is_mark))
                    || are_counts(&labels[1..])
            }
        };
        if is_test {
            let name = quoted(self.label(0));
            return Err(Error::new(format!("the first row, {name}, looks like a test and not a header"))
                .fix("if the table has no header, use --no-header; if this is the header, call its first cell test"));
        }
        Ok(())
    }

    fn written_label(&self, column: usize) -> &str {
        self.labels.get(RequirementId::new(column))
    }

    fn is_labelled(&self, column: usize, word: &str) -> bool {
        self.written_label(column).eq_ignore_ascii_case(word)
    }

    fn find(&self, words: &[&str]) -> Option<usize> {
        (0..self.labels.len()).find(|&at| words.iter().any(|word| self.is_labelled(at, word)))
    }
}

/// Labels may be numbers too, but then at most one of them is zero.
fn are_counts(labels: &[&str]) -> bool {
    let cells = || labels.iter().map(|label| Cell::of(label.as_bytes()));
    cells().all(|cell| cell.is_some())
        && cells().filter(|&cell| cell == Some(Cell::Miss)).count() > 1
}

fn misfit(record: &Records, width: usize) -> Error {
    let first = quoted(record.fields().next().unwrap_or_default());
    let cells = counted(record.width(), "cell");
    Error::new(format!("the row {first} has {cells}, but the header has {width}")).fix(
        if record.width() < width {
            "fill in the missing cells, and check that the file is not cut short"
        } else {
            "label every column, and put quotes round a name that holds the separator"
        },
    )
}

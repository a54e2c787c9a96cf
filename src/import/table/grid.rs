//! The matrix layout: a row for each test, and a column for each requirement.

use super::cell::{self, Cell};
use super::columns::{Columns, LONG_LAYOUT_FIX, Role};
use super::pack::pack_cells;
use super::records::{Records, is_line_end, plain_field};
use super::stream::{Body, Rows};
use crate::bits::words::{self, words_for};
use crate::bits::{Id, Per, RequirementId, Set, Sets, TestId, ids};
use crate::error::{Error, Result};
use crate::matrix::{Cost, Matrix, MatrixBuilder, Names};
use crate::message::{counted, examples, quoted};

/// A table with no more cell columns than this may be a list of hits in disguise.
const NARROW: usize = 4;

pub fn read(body: Body<'_>, columns: &Columns) -> Result<Matrix> {
    let mut builder = MatrixBuilder::new();
    let cells = columns.with_role(Role::Cell).map(|at| builder.new_requirement(columns.label(at)));
    let width = cells.count();
    let may_be_long = width <= NARROW && !columns.is_format_stated;
    let grid = Grid { builder, rows: Sets::new(width), test_of_row: Vec::new(), has_counts: false };
    let Grid { mut builder, rows, test_of_row, has_counts } =
        body.read(grid, || GridRows::new(columns, width, may_be_long))?;
    if may_be_long && has_counts && width == 1 && test_of_row.len() > 1 {
        let label = quoted(columns.label_of(Role::Cell));
        return Err(Error::new(format!("the numbers under {label} may be counts or ids"))
            .fix(LONG_LAYOUT_FIX));
    }
    if test_of_row.len() == builder.test_count() {
        return builder.build_with_rows(rows);
    }

    let mut row_counts = Per::filled(0, builder.test_count());
    test_of_row.iter().for_each(|&test| row_counts[test] += 1);
    let repeated = row_counts.entries().filter(|&(_, &rows)| rows > 1);
    let repeated: Vec<&str> = repeated.map(|(test, _)| builder.test_name(test)).collect();
    if may_be_long && has_counts {
        let name = quoted(repeated[0]);
        return Err(Error::new(format!(
            "this narrow table has several rows for {name}, and cells that may be ids"
        ))
        .fix(LONG_LAYOUT_FIX));
    }
    let is_mark =
        |test| Cell::of(builder.test_name(test).as_bytes()).is_some_and(|cell| cell != Cell::Count);
    if !columns.is_format_stated && ids(builder.test_count()).all(is_mark) {
        let names = examples(&repeated);
        return Err(Error::new(format!(
            "the first column repeats {names}, like hits and not like names"
        ))
        .fix("put a column of test names in front; if these are the names, use --from matrix"));
    }
    let message = format!(
        "{} on several rows, whose hits were united and costs added: {}",
        counted(repeated.len(), "test name"),
        examples(&repeated),
    );
    builder.warn("repeated-test", message);
    let united = unite(&rows, &test_of_row);
    builder.build_with_rows(united)
}

fn unite(
    rows: &Sets<TestId, RequirementId>,
    test_of_row: &[TestId],
) -> Sets<TestId, RequirementId> {
    let mut order: Vec<(TestId, TestId)> =
        test_of_row.iter().copied().zip(ids(rows.len())).collect();
    order.sort_unstable();
    let mut united = Sets::new(rows.universe());
    for same_test in order.chunk_by(|a, b| a.0 == b.0) {
        match same_test {
            [(_, only)] => united.push(rows.get(*only)),
            _ => united.push_unsorted(
                &mut same_test.iter().flat_map(|&(_, row)| rows.get(row).iter()).collect(),
            ),
        }
    }
    united
}

struct Grid {
    builder: MatrixBuilder,
    rows: Sets<TestId, RequirementId>,
    test_of_row: Vec<TestId>,
    has_counts: bool,
}

struct GridRows<'c> {
    columns: &'c Columns,
    /// The roles left and right of the cells, if those are side by side and not first.
    around_cells: Option<(&'c [Role], &'c [Role])>,
    may_be_long: bool,
    scratch: Vec<u8>,
    row: Row,
    names: Names<TestId>,
    costs: Per<TestId, Option<Cost>>,
    rows: Sets<TestId, RequirementId>,
    has_counts: bool,
}

#[derive(Default)]
struct Row {
    name: String,
    cost: Option<Cost>,
    bits: Vec<u64>,
}

impl Row {
    /// Takes a field that is not one of the cells.
    fn take(&mut self, role: Role, field: &[u8]) -> Result<()> {
        match role {
            Role::Test => {
                cell::name(field)?.clone_into(&mut self.name);
                if self.name.is_empty() {
                    return Err(
                        Error::new("the test has no name").fix("name it, or remove the row")
                    );
                }
            }
            Role::Cost => self.cost = Some(cell::cost(field)?),
            _ => {}
        }
        Ok(())
    }
}

impl<'c> GridRows<'c> {
    fn new(columns: &'c Columns, width: usize, may_be_long: bool) -> Self {
        let first = columns.with_role(Role::Cell).next().filter(|&first| first > 0);
        let around = first.map(|first| (&columns.roles[..first], &columns.roles[first + width..]));
        Self {
            columns,
            around_cells: around.filter(|(_, right)| !right.contains(&Role::Cell)),
            may_be_long,
            scratch: Vec::new(),
            row: Row { bits: vec![0; words_for(width)], ..Row::default() },
            names: Names::default(),
            costs: Per::default(),
            rows: Sets::new(width),
            has_counts: false,
        }
    }

    /// Takes the fields from byte `at` on, and returns where they end.
    fn take_fields(&mut self, roles: &[Role], text: &[u8], mut at: usize) -> Option<usize> {
        let separator = self.columns.separator;
        for (index, &role) in roles.iter().enumerate() {
            if index > 0 || at > 0 {
                at += (*text.get(at)? == separator).then_some(1)?;
            }
            let (field, length) = plain_field(&text[at..], separator, &mut self.scratch)?;
            (role != Role::Blank || field.is_empty()).then_some(())?;
            self.row.take(role, field).ok()?;
            at += length;
        }
        Some(at)
    }

    fn end_row(&mut self) {
        self.names.push(&self.row.name);
        self.costs.push(self.row.cost);
        self.rows.push(Set::Bits(&self.row.bits));
    }
}

impl Rows for GridRows<'_> {
    type Table = Grid;

    fn clear(&mut self) {
        self.names = Names::default();
        self.costs.clear();
        self.rows.clear();
        self.has_counts = false;
    }

    fn take_plain(&mut self, text: &[u8], _line: u64) -> Option<usize> {
        let (left, right) = self.around_cells?;
        let mut at = self.take_fields(left, text, 0)?;
        at += pack_cells(
            &text[at..],
            self.rows.universe(),
            self.columns.separator,
            &mut self.row.bits,
        )?;
        at = self.take_fields(right, text, at)?;
        is_line_end(*text.get(at)?).then(|| self.end_row())?;
        Some(at)
    }

    fn take_record(&mut self, record: &Records, _line: u64) -> Result<()> {
        self.row.bits.fill(0);
        let mut requirement = RequirementId::new(0);
        self.columns.visit(record, |role, field| {
            if role != Role::Cell {
                return self.row.take(role, field);
            }
            let cell = Cell::read(field).map_err(|error| match self.may_be_long {
                true => error.fix("if each row is one test and one requirement, use --from pairs"),
                false => error,
            })?;
            if cell != Cell::Miss {
                words::set(&mut self.row.bits, requirement.index());
                self.has_counts |= cell == Cell::Count;
            }
            requirement = RequirementId::new(requirement.index() + 1);
            Ok(())
        })?;
        self.end_row();
        Ok(())
    }

    fn commit(&mut self, grid: &mut Grid) -> Result<()> {
        for (row, &cost) in self.costs.entries() {
            let test = grid.builder.test_id(self.names.get(row));
            grid.test_of_row.push(test);
            if let Some(cost) = cost {
                let total = grid.builder.cost_of(test).get_or_insert_default();
                *total = total.plus(cost);
            }
        }
        grid.rows.append(&self.rows);
        grid.has_counts |= self.has_counts;
        Ok(())
    }
}

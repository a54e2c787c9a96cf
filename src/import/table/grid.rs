//! The matrix layout: a row for each test and a column for each requirement, or the reverse.

use rustc_hash::FxHashSet;

use super::cell;
use super::columns::{Columns, LONG_LAYOUT_FIX, Role};
use super::grid_rows::{Grid, GridRows};
use super::keywords;
use super::notation::Notation;
use super::stream::Body;
use super::totals::{self, Lines};
use crate::bits::{Id, Per, RequirementId, Set, Sets, TestId, ids, transpose};
use crate::error::{Error, Result};
use crate::matrix::{Cost, Matrix, MatrixBuilder};
use crate::message::{Warning, counted, examples, quoted};

/// A table with no more cell columns than this may be a list of hits in disguise.
const NARROW: usize = 4;

/// A table with a row for each test. Names may still repeat.
struct Upright<'t> {
    tests: Vec<&'t str>,
    /// As many as `tests`.
    costs: Vec<Option<Cost>>,
    requirements: Vec<&'t str>,
    hits: Sets<TestId, RequirementId>,
    counts: Sets<TestId, RequirementId>,
}

pub fn read(body: Body<'_, '_>, columns: &Columns, notation: &Notation) -> Result<Matrix> {
    let labels: Vec<&str> = columns.with_role(Role::Cell).map(|at| columns.label(at)).collect();
    let width = labels.len();
    let may_be_long = width <= NARROW && !columns.is_format_stated;
    let Grid { names, costs, hits, counts, cost_rows } =
        body.read(Grid::new(width), || GridRows::new(columns, notation, width, may_be_long))?;
    let names: Vec<&str> = ids(names.len()).map(|row| names.get(row)).collect();
    if may_be_long {
        refuse_long_layout(columns, &names, width, counts.total_size() > 0)?;
    }
    let mut table = match columns.are_tests {
        false => {
            Upright { tests: names, costs: costs.to_vec(), requirements: labels, hits, counts }
        }
        true => {
            let costs = match &cost_rows[..] {
                [] => vec![None; width],
                [costs] if costs.len() == width => costs.iter().copied().map(Some).collect(),
                _ => {
                    return Err(Error::new("the costs are not one whole row")
                        .fix("keep one row named cost, with a cost for each test"));
                }
            };
            if let Some(at) = columns.with_role(Role::Cell).find(|&at| columns.label(at).is_empty())
            {
                return Err(Error::new("the test has no name")
                    .in_column(at + 1)
                    .fix("name it, or remove the column"));
            }
            let [hits, counts] = [hits, counts].map(|sets| mirrored(&sets));
            Upright { tests: labels, costs, requirements: names, hits, counts }
        }
    };
    let warnings = table.set_totals_aside(columns)?;
    let mut matrix = table.build(columns)?;
    matrix.warnings.extend(warnings);
    Ok(matrix)
}

fn refuse_long_layout(
    columns: &Columns,
    names: &[&str],
    width: usize,
    has_counts: bool,
) -> Result<()> {
    let has_labels = columns.roles.contains(&Role::Label);
    if !has_counts && !has_labels {
        return Ok(());
    }
    let mut seen = FxHashSet::default();
    let repeated = names.iter().find(|&&name| !seen.insert(name));
    let label = |role| quoted(columns.label_of(role));
    let doubt = match repeated {
        _ if width == 1 && names.len() > 1 && has_labels => {
            format!("the column {} may be half of a pair", label(Role::Label))
        }
        _ if width == 1 && names.len() > 1 => {
            format!("the numbers under {} may be counts or ids", label(Role::Cell))
        }
        Some(name) => format!(
            "this narrow table has several rows for {}, and cells that may be ids",
            quoted(name)
        ),
        None => return Ok(()),
    };
    Err(Error::new(doubt).fix(LONG_LAYOUT_FIX))
}

/// The transpose, in which rows and columns swap their types too.
fn mirrored(sets: &Sets<TestId, RequirementId>) -> Sets<TestId, RequirementId> {
    let (columns, mut rows, mut members) = (transposed(sets), Sets::new(sets.len()), Vec::new());
    for column in ids(columns.len()) {
        match columns.get(column) {
            Set::Bits(bits) => rows.push(Set::Bits(bits)),
            Set::List(list) => {
                members.clear();
                members.extend(list.iter().map(|row| RequirementId::new(row.index())));
                rows.push(Set::List(&members));
            }
        }
    }
    rows
}

fn transposed<K: Id, M: Id>(sets: &Sets<K, M>) -> Sets<M, K> {
    transpose(sets, &ids(sets.len()).collect::<Vec<_>>())
}

impl Upright<'_> {
    fn set_totals_aside(&mut self, columns: &Columns) -> Result<Vec<Warning>> {
        let mut warnings = Vec::new();
        let [test_noun, requirement_noun] =
            if columns.are_tests { ["column", "row"] } else { ["row", "column"] };
        if let Some(total) = self.total_of_costs() {
            warnings.push(totals::warning(test_noun, &[self.tests[total.index()]]));
            self.retain(&ids(self.tests.len()).filter(|&test| test != total).collect::<Vec<_>>());
        }
        let has_counts = self.counts.total_size() > 0;
        let is_suspect =
            |names: &[&str]| has_counts || names.iter().any(|name| keywords::is_total(name));
        // A total of requirements is hit by every useful test, so a doubt there changes no suite.
        if is_suspect(&self.requirements) {
            let (hits, counts) = (transposed(&self.hits), transposed(&self.counts));
            let lines = Lines {
                names: &self.requirements,
                crossing: &self.tests,
                hits: &hits,
                counts: &counts,
                noun: requirement_noun,
                is_strict: false,
            };
            let kept = lines.kept(&mut warnings)?;
            if kept.len() < self.requirements.len() {
                let keep = |sets| transpose(sets, &kept);
                (self.hits, self.counts) = (keep(&hits), keep(&counts));
                self.requirements = kept.iter().map(|at| self.requirements[at.index()]).collect();
            }
        }
        if is_suspect(&self.tests) {
            let is_strict = !columns.is_format_stated;
            let lines = Lines {
                names: &self.tests,
                crossing: &self.requirements,
                hits: &self.hits,
                counts: &self.counts,
                noun: test_noun,
                is_strict,
            };
            let kept = lines.kept(&mut warnings)?;
            self.retain(&kept);
        }
        Ok(warnings)
    }

    /// A `Total` that hits nothing, and costs what the others cost together.
    fn total_of_costs(&self) -> Option<TestId> {
        let is_idle_total =
            |&at: &TestId| keywords::is_total(self.tests[at.index()]) && self.hits.size(at) == 0;
        let total = ids(self.tests.len()).rfind(is_idle_total)?;
        let others = self.costs.iter().enumerate().filter(|&(at, _)| at != total.index());
        let sum = others.filter_map(|(_, &cost)| cost).reduce(Cost::plus)?;
        (self.costs[total.index()] == Some(sum)).then_some(total)
    }

    fn retain(&mut self, kept: &[TestId]) {
        self.hits.retain(kept);
        self.counts.retain(kept);
        self.tests = kept.iter().map(|at| self.tests[at.index()]).collect();
        self.costs = kept.iter().map(|at| self.costs[at.index()]).collect();
    }

    fn build(self, columns: &Columns) -> Result<Matrix> {
        let mut builder = MatrixBuilder::new();
        self.requirements.iter().for_each(|label| _ = builder.new_requirement(label));
        let test_of_row: Vec<TestId> =
            self.tests.iter().map(|name| builder.test_id(name)).collect();
        for (&test, &cost) in test_of_row.iter().zip(&self.costs) {
            if let Some(cost) = cost {
                let total = builder.cost_of(test).get_or_insert_default();
                *total = total.plus(cost);
            }
        }
        if test_of_row.len() == builder.test_count() {
            return builder.build_with_rows(self.hits);
        }
        let mut row_counts = Per::filled(0, builder.test_count());
        test_of_row.iter().for_each(|&test| row_counts[test] += 1);
        let repeated = row_counts.entries().filter(|&(_, &rows)| rows > 1);
        let repeated: Vec<&str> = repeated.map(|(test, _)| builder.test_name(test)).collect();
        let (count, names) = (counted(repeated.len(), "test name"), examples(&repeated));
        if columns.are_names_assumed && !columns.are_tests {
            let label = quoted(columns.label_of(Role::Name));
            return Err(Error::new(format!(
                "the column {label} seemed to hold the test names, but repeats {names}"
            ))
            .fix(
                "call the column of names test, or leave the other labels out with --skip-columns",
            ));
        }
        if !columns.is_format_stated && self.tests.iter().all(|name| cell::is_mark(name.as_bytes()))
        {
            return Err(Error::new(format!(
                "the first column repeats {names}, like hits and not like names"
            ))
            .fix(
                "put a column of test names in front; if these are the names, use --from matrix",
            ));
        }
        let lines = if columns.are_tests { "columns" } else { "rows" };
        let message =
            format!("{count} on several {lines}, whose hits were united and costs added: {names}");
        builder.warn("repeated-test", message);
        builder.build_with_rows(unite(&self.hits, &test_of_row))
    }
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

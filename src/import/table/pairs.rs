//! The pairs layout: a row for each hit.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::cell;
use super::columns::{Columns, Role};
use super::interner::Interner;
use super::notation::Notation;
use super::pair_labels::LabelColumn;
use super::records::{Records, is_line_end, plain_field};
use super::stream::{Body, Rows};
use crate::bits::{RequirementId, TestId};
use crate::error::{Error, Result};
use crate::import::limits;
use crate::matrix::{Cost, Matrix, MatrixBuilder};
use crate::message::quoted;

pub fn read(body: Body<'_, '_>, columns: &Columns, notation: &Notation) -> Result<Matrix> {
    let line = body.first_line;
    let labels = columns.with_role(Role::Label).map(|_| LabelColumn::default()).collect();
    let (builder, labels) =
        body.read((MatrixBuilder::new(), labels), || PairRows::new(columns, notation))?;
    if let Some((at, _)) =
        columns.with_role(Role::Label).zip(labels).find(|(_, it)| it.is_about_pairs())
    {
        let label = quoted(columns.label(at));
        return Err(Error::new(format!(
            "the column {label} differs from pair to pair, so it may bear on the hits"
        ))
        .fix("if it tells hits from misses, use --hit; if it does not matter, --skip-columns"));
    }
    let mut matrix = builder.build()?;
    if columns.is_header_assumed {
        let (test, requirement) =
            (columns.label_of(Role::Name), columns.label_of(Role::Requirement));
        let row = format!("the first row ({}, {})", quoted(test), quoted(requirement));
        if matrix.tests.find(test).is_some()
            || matrix.requirements().any(|name| name == requirement)
        {
            return Err(Error::new(format!("{row} looks like a pair and not a header"))
                .at_line(line.saturating_sub(1).max(1))
                .fix("if the table has no header, use --no-header"));
        }
        let message = format!("{row} was read as the header; if it is a pair, use --no-header");
        matrix.warnings.push(crate::message::Warning::new("assumed-header", message));
    }
    Ok(matrix)
}

/// A row, by this worker's own ids.
#[derive(Clone, Copy, Default)]
struct Pair {
    test: TestId,
    requirement: RequirementId,
    is_miss: bool,
}

struct StatedCost {
    /// An index into the block's pairs.
    pair: usize,
    cost: Cost,
    line: u64,
}

struct PairRows<'c> {
    columns: &'c Columns,
    notation: &'c Notation,
    tests: Interner<TestId>,
    requirements: Interner<RequirementId>,
    scratch: Vec<u8>,
    pairs: Vec<Pair>,
    costs: Vec<StatedCost>,
    /// For each pair, a hash of its value in each column of labels.
    labels: Vec<u64>,
    row_labels: Vec<u64>,
}

impl<'c> PairRows<'c> {
    fn new(columns: &'c Columns, notation: &'c Notation) -> Self {
        Self {
            columns,
            notation,
            tests: Interner::new(columns.label_of(Role::Name)),
            requirements: Interner::new(columns.label_of(Role::Requirement)),
            scratch: Vec::new(),
            pairs: Vec::new(),
            costs: Vec::new(),
            labels: Vec::new(),
            row_labels: Vec::new(),
        }
    }

    #[inline]
    fn end_row(&mut self, pair: Pair, cost: Option<Cost>, line: u64) {
        if let Some(cost) = cost {
            self.costs.push(StatedCost { pair: self.pairs.len(), cost, line });
        }
        self.pairs.push(pair);
        if !self.row_labels.is_empty() {
            self.labels.append(&mut self.row_labels);
        }
    }

    fn commit_labels(&self, columns: &mut [LabelColumn]) {
        for (pair, values) in self.pairs.iter().zip(self.labels.chunks(columns.len().max(1))) {
            let test = self.tests.shared_id(pair.test);
            let requirement = self.requirements.shared_id(pair.requirement);
            if let (Some(test), Some(requirement)) = (test, requirement) {
                columns
                    .iter_mut()
                    .zip(values)
                    .for_each(|(column, &value)| column.add(test, requirement, value));
            }
        }
    }

    fn commit_costs(&self, builder: &mut MatrixBuilder) -> Result<()> {
        for &StatedCost { pair, cost, line } in &self.costs {
            let Some(test) = self.tests.shared_id(self.pairs[pair].test) else { continue };
            let earlier = *builder.cost_of(test).get_or_insert(cost);
            if earlier != cost {
                let name = quoted(builder.test_name(test));
                return Err(Error::new(format!(
                    "the test {name} costs {cost} here, but {earlier} above"
                ))
                .at_line(line)
                .fix("a test has one cost: repeat it, or leave the cell empty"));
            }
        }
        Ok(())
    }
}

/// Takes a field that is not a name.
fn take_other(
    notation: &Notation,
    role: Role,
    field: &[u8],
    pair: &mut Pair,
    cost: &mut Option<Cost>,
    labels: &mut Vec<u64>,
) -> Result<()> {
    match role {
        Role::Cell => pair.is_miss = !notation.read(field)?.0,
        // Here every row is a hit, so it is a word for a miss that would be misread.
        Role::Label if cell::is_miss_word(field) => return Err(hidden_miss(field)),
        Role::Label => labels.push(FxBuildHasher.hash_one(field.trim_ascii())),
        Role::Cost if !field.trim_ascii().is_empty() => *cost = Some(notation.cost(field)?),
        _ => {}
    }
    Ok(())
}

fn hidden_miss(field: &[u8]) -> Error {
    Error::new(format!("{} looks like a miss, but the first rows of this column hold text", quoted(field)))
        .fix("if it is a column of labels, leave it out with --skip-columns; if not, call it status and use --hit")
}

impl Rows for PairRows<'_> {
    type Table = (MatrixBuilder, Vec<LabelColumn>);

    fn clear(&mut self) {
        self.pairs.clear();
        self.costs.clear();
        self.labels.clear();
        self.tests.start_block();
        self.requirements.start_block();
    }

    #[inline]
    fn take_plain(&mut self, text: &[u8], line: u64) -> Option<usize> {
        let separator = self.columns.separator;
        self.row_labels.clear();
        let (mut pair, mut cost, mut at) = (Pair::default(), None, 0);
        for (index, &role) in self.columns.roles.iter().enumerate() {
            if index > 0 {
                at += (*text.get(at)? == separator).then_some(1)?;
            }
            let length;
            match role {
                Role::Name => (pair.test, length) = self.tests.plain(&text[at..], separator)?,
                Role::Requirement => {
                    (pair.requirement, length) = self.requirements.plain(&text[at..], separator)?;
                }
                _ => {
                    let field;
                    (field, length) = plain_field(&text[at..], separator, &mut self.scratch)?;
                    (role != Role::Blank || field.is_empty()).then_some(())?;
                    take_other(
                        self.notation,
                        role,
                        field,
                        &mut pair,
                        &mut cost,
                        &mut self.row_labels,
                    )
                    .ok()?;
                }
            }
            at += length;
        }
        is_line_end(*text.get(at)?).then(|| self.end_row(pair, cost, line))?;
        Some(at)
    }

    fn take_record(&mut self, record: &Records, line: u64) -> Result<()> {
        self.row_labels.clear();
        let (mut pair, mut cost) = (Pair::default(), None);
        self.columns.visit(record, |role, field| match role {
            Role::Name => self.tests.field(field).map(|test| pair.test = test),
            Role::Requirement => self.requirements.field(field).map(|id| pair.requirement = id),
            _ => take_other(self.notation, role, field, &mut pair, &mut cost, &mut self.row_labels),
        })?;
        self.end_row(pair, cost, line);
        Ok(())
    }

    fn commit(&mut self, (builder, labels): &mut Self::Table) -> Result<()> {
        let runs = || self.pairs.chunk_by(|a, b| a.test == b.test);
        self.tests.share(runs().map(|run| run[0].test), |names| builder.test_ids(names));
        let requirements = self.pairs.iter().map(|pair| pair.requirement);
        self.requirements.share(requirements, |names| builder.requirement_ids(names));
        for run in runs() {
            let Some(test) = self.tests.shared_id(run[0].test) else { continue };
            let hits = builder.hits_of(test);
            hits.reserve(run.len());
            let hitting = run.iter().filter(|pair| !pair.is_miss);
            hits.extend(hitting.filter_map(|pair| self.requirements.shared_id(pair.requirement)));
        }
        limits::check_counts(builder.test_count(), builder.requirement_count())?;
        self.commit_labels(labels);
        self.commit_costs(builder)
    }
}

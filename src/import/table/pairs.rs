//! The pairs layout: a row for each hit.

use super::account::TableFindings;
use super::columns::{ColumnRole, Columns};
use super::heading::Side;
use super::interner::Interner;
use super::notation::Notation;
use super::pair_table::{PairTable, state_cost, take_other};
use super::records::{RecordParser, is_line_end, plain_field};
use super::stream::{RowParser, TableBody};
use super::{cell_lists, heading, times, totals, wide_pairs};
use crate::bits::{RequirementId, TestId, ids};
use crate::error::Result;
use crate::import::{Split, limits};
use crate::matrix::{Cost, Matrix, MatrixBuilder};
use crate::message::{Warning, quoted};

pub fn read(
    body: TableBody<'_, '_>,
    columns: &Columns,
    notation: &Notation,
    split: Option<Split>,
) -> Result<(Matrix, TableFindings)> {
    let header_line = body.first_line.saturating_sub(1).max(1);
    let is_wide = columns.roles.contains(&ColumnRole::Qualifier) || !columns.dependences.is_empty();
    let PairTable { mut builder, parts, own_parts } = match is_wide || columns.fills_down {
        true => wide_pairs::read(body, columns, notation)?,
        false => PairTable {
            builder: body.read(MatrixBuilder::new(), || PairRows::new(columns, notation))?,
            parts: Side::BOTH.map(|side| Vec::from_iter(columns.naming(side).main)),
            own_parts: None,
        },
    };
    // Times may have gaps, which costs may not.
    let times: Vec<(String, Cost)> = match columns.takes_times {
        true => ids(builder.test_count())
            .filter_map(|test| {
                Some((builder.test_name(test).to_owned(), builder.cost_of(test).take()?))
            })
            .collect(),
        false => Vec::new(),
    };
    let (mut matrix, split) = cell_lists::apply(builder.build()?, own_parts, columns, split)?;
    let unit = heading::time_unit(columns.label_of(ColumnRole::Cost));
    times::record(&mut matrix, times.iter().map(|(name, time)| (&**name, *time)), unit);
    times::set_unit(&mut matrix, unit);
    if !columns.has_own_header() {
        totals::check_last_pair(&mut matrix, columns.is_format_stated)?;
    }
    if columns.is_header_assumed {
        let (test, requirement) =
            (columns.label_of(ColumnRole::Name), columns.label_of(ColumnRole::Requirement));
        if matrix.tests.find(test).is_some()
            || matrix.requirements().any(|name| name == requirement)
        {
            return Err(columns.pair_as_header().at_line(header_line));
        }
        let row = format!("the first row ({}, {})", quoted(test), quoted(requirement));
        let message = format!("{row} was read as the header; if it is a pair, use --no-header");
        matrix.warnings.push(Warning::new("assumed-header", message));
    }
    Ok((matrix, TableFindings { parts, split }))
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
}

impl<'c> PairRows<'c> {
    fn new(columns: &'c Columns, notation: &'c Notation) -> Self {
        Self {
            columns,
            notation,
            tests: Interner::new(columns.label_of(ColumnRole::Name)),
            requirements: Interner::new(columns.label_of(ColumnRole::Requirement)),
            scratch: Vec::new(),
            pairs: Vec::new(),
            costs: Vec::new(),
        }
    }

    #[inline]
    fn end_row(&mut self, pair: Pair, cost: Option<Cost>, line: u64) {
        if let Some(cost) = cost {
            self.costs.push(StatedCost { pair: self.pairs.len(), cost, line });
        }
        self.pairs.push(pair);
    }

    fn commit_costs(&self, builder: &mut MatrixBuilder) -> Result<()> {
        for &StatedCost { pair, cost, line } in &self.costs {
            let Some(test) = self.tests.shared_id(self.pairs[pair].test) else { continue };
            state_cost(builder, test, cost).map_err(|error| error.at_line(line))?;
        }
        Ok(())
    }
}

impl RowParser for PairRows<'_> {
    type Table = MatrixBuilder;

    fn clear(&mut self) {
        self.pairs.clear();
        self.costs.clear();
        self.tests.start_block();
        self.requirements.start_block();
    }

    #[inline]
    fn take_plain(&mut self, text: &[u8], line: u64) -> Option<usize> {
        let separator = self.columns.separator;
        let (mut pair, mut cost, mut at) = (Pair::default(), None, 0);
        for (index, &role) in self.columns.roles.iter().enumerate() {
            if index > 0 {
                at += (*text.get(at)? == separator).then_some(1)?;
            }
            let length;
            match role {
                ColumnRole::Name => {
                    (pair.test, length) = self.tests.plain(&text[at..], separator)?
                }
                ColumnRole::Requirement => {
                    (pair.requirement, length) = self.requirements.plain(&text[at..], separator)?;
                }
                _ => {
                    let field;
                    (field, length) = plain_field(&text[at..], separator, &mut self.scratch)?;
                    (role != ColumnRole::Blank || field.is_empty()).then_some(())?;
                    take_other(self.notation, role, field, &mut pair.is_miss, &mut cost).ok()?;
                }
            }
            at += length;
        }
        is_line_end(*text.get(at)?).then(|| self.end_row(pair, cost, line))?;
        Some(at)
    }

    fn take_record(&mut self, record: &RecordParser, line: u64) -> Result<()> {
        let (mut pair, mut cost) = (Pair::default(), None);
        self.columns.visit(record, |role, field| match role {
            ColumnRole::Name => self.tests.field(field).map(|test| pair.test = test),
            ColumnRole::Requirement => {
                self.requirements.field(field).map(|id| pair.requirement = id)
            }
            _ => take_other(self.notation, role, field, &mut pair.is_miss, &mut cost),
        })?;
        self.end_row(pair, cost, line);
        Ok(())
    }

    fn commit(&mut self, builder: &mut MatrixBuilder) -> Result<()> {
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
        self.commit_costs(builder)
    }
}

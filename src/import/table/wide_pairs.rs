//! Pairs with further columns of text. What those are part of shows only in the whole table.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::advice::Advise;
use super::cell;
use super::columns::{ColumnRole, Columns, Dependence};
use super::compound::{Compound, ValueId, Values, is_blank, varies};
use super::heading::Side;
use super::interner::Interner;
use super::notation::Notation;
use super::pair_table::{PairTable, state_cost, take_other};
use super::records::{RecordParser, is_line_end, plain_field};
use super::stream::{RowParser, TableBody};
use crate::bits::{Per, ids};
use crate::error::{Error, Result};
use crate::import::limits;
use crate::matrix::{Cost, MatrixBuilder};
use crate::message::quoted;

#[derive(Default)]
struct Table {
    /// By column.
    text: FxHashMap<usize, Values>,
    misses: Vec<bool>,
    /// With their rows.
    costs: Vec<(usize, Cost)>,
}

pub fn read(body: TableBody<'_, '_>, columns: &Columns, notation: &Notation) -> Result<PairTable> {
    let text = text_columns(columns).map(|at| (at, Values::default())).collect();
    let mut table =
        body.read(Table { text, ..Table::default() }, || WideRows::new(columns, notation))?;
    if columns.fills_down {
        fill_down(columns, &mut table.text);
    }
    let [tests, requirements] = Side::BOTH.map(|side| Compound::of(columns, side, &mut table.text));
    for &(at, dependence) in &columns.dependences {
        let differs_within = |names: &Compound| varies(&names.keys, &table.text[&at].rows, false);
        if differs_within(&requirements)
            && (dependence == Dependence::Requirement || differs_within(&tests))
        {
            return Err(unexplained(columns, at, [&tests, &requirements], &table.text[&at]));
        }
    }
    build(&table, tests, requirements)
}

fn text_columns(columns: &Columns) -> impl Iterator<Item = usize> {
    let names = [ColumnRole::Name, ColumnRole::Requirement, ColumnRole::Qualifier].into_iter();
    names.flat_map(|role| columns.with_role(role)).chain(columns.dependences.iter().map(|it| it.0))
}

fn fill_down(columns: &Columns, text: &mut FxHashMap<usize, Values>) {
    let namings = Side::BOTH.map(|side| columns.naming(side));
    let first = namings.into_iter().min_by_key(|naming| naming.main).expect("there are two sides");
    let main = first.main.expect("pairs have names");
    let gaps: Vec<bool> = text[&main].rows.iter().map(|&value| is_blank(value)).collect();
    for (_, values) in
        text.iter_mut().filter(|(at, _)| **at == main || first.qualifiers.contains(at))
    {
        values.fill_down(|row| gaps[row]);
    }
}

/// A column that was to be set aside, but tells rows apart that are otherwise equal.
fn unexplained(
    columns: &Columns,
    at: usize,
    [tests, requirements]: [&Compound; 2],
    values: &Values,
) -> Error {
    let label = quoted(columns.label(at));
    let with = |names: &Compound| [&[at], &names.parts[..]].concat();
    let error = Error::new(format!("the column {label} differs between rows with the same names"))
        .advise(
            "if it is part of a requirement's name",
            columns.flags_for(&tests.parts, &with(requirements)),
        )
        .advise(
            "if it is part of a test's name",
            columns.flags_for(&with(tests), &requirements.parts),
        );
    let words = ids(values.names.len()).skip(1).map(|id| values.names.get(id));
    let may_be_hits = values.names.len() <= 5 && !columns.roles.contains(&ColumnRole::Cell);
    columns.advise_skipping(cell::advise_hits(error, words.filter(|_| may_be_hits)), at)
}

fn build(table: &Table, tests: Compound, requirements: Compound) -> Result<PairTable> {
    let mut builder = MatrixBuilder::new();
    let mut own_parts: [Vec<Range<usize>>; 2] = Default::default();
    let (mut test_ids, mut requirement_ids) = (Per::default(), Per::default());
    let mut costs = table.costs.iter().peekable();
    for (row, (&test, &requirement)) in tests.keys.iter().zip(&requirements.keys).enumerate() {
        let requirement = (!is_blank(requirement)).then(|| {
            *Option::get_or_insert_with(requirement_ids.grown_to(requirement), || {
                let (label, own_part) = &requirements.names[requirement];
                own_parts[1].push(own_part.clone());
                builder.new_requirement(label)
            })
        });
        let cost = costs.next_if(|cost| cost.0 == row);
        if is_blank(test) {
            continue;
        }
        let test = *Option::get_or_insert_with(test_ids.grown_to(test), || {
            let (name, own_part) = &tests.names[test];
            let test = builder.test_id(name);
            own_parts[0].resize(builder.test_count(), own_part.clone());
            test
        });
        builder.hits_of(test).extend(requirement.filter(|_| !table.misses[row]));
        if let Some(&(_, cost)) = cost {
            state_cost(&mut builder, test, cost)?;
        }
    }
    Ok(PairTable { builder, own_parts: Some(own_parts), parts: [tests.parts, requirements.parts] })
}

struct WideRows<'c> {
    columns: &'c Columns,
    notation: &'c Notation,
    /// By column: for one of text, its names and this block's values.
    text: Vec<Option<(Interner<ValueId>, Vec<ValueId>)>>,
    scratch: Vec<u8>,
    misses: Vec<bool>,
    costs: Vec<(usize, Cost)>,
}

impl<'c> WideRows<'c> {
    fn new(columns: &'c Columns, notation: &'c Notation) -> Self {
        let mut text: Vec<_> = columns.roles.iter().map(|_| None).collect();
        for at in text_columns(columns) {
            text[at] = Some((Interner::new(columns.label(at)), Vec::new()));
        }
        Self { columns, notation, text, scratch: Vec::new(), misses: Vec::new(), costs: Vec::new() }
    }

    /// Forgets the values of a row that was begun and not taken.
    fn start_row(&mut self) {
        self.text.iter_mut().flatten().for_each(|(_, values)| values.truncate(self.misses.len()));
    }

    fn end_row(&mut self, is_miss: bool, cost: Option<Cost>) {
        self.costs.extend(cost.map(|cost| (self.misses.len(), cost)));
        self.misses.push(is_miss);
    }
}

impl RowParser for WideRows<'_> {
    type Table = Table;

    fn clear(&mut self) {
        self.misses.clear();
        self.costs.clear();
        self.start_row();
        self.text.iter_mut().flatten().for_each(|(names, _)| names.start_block());
    }

    fn take_plain(&mut self, text: &[u8], _line: u64) -> Option<usize> {
        self.start_row();
        let separator = self.columns.separator;
        let (mut is_miss, mut cost, mut at) = (false, None, 0);
        for (column, &role) in self.columns.roles.iter().enumerate() {
            if column > 0 {
                at += (*text.get(at)? == separator).then_some(1)?;
            }
            let mut length = 0;
            if let Some((names, values)) = &mut self.text[column] {
                let value;
                (value, length) = names.plain(&text[at..], separator)?;
                values.push(value);
            }
            if self.text[column].is_none() || role == ColumnRole::Label {
                let field;
                (field, length) = plain_field(&text[at..], separator, &mut self.scratch)?;
                (role != ColumnRole::Blank || field.is_empty()).then_some(())?;
                take_other(self.notation, role, field, &mut is_miss, &mut cost).ok()?;
            }
            at += length;
        }
        is_line_end(*text.get(at)?).then(|| self.end_row(is_miss, cost))?;
        Some(at)
    }

    fn take_record(&mut self, record: &RecordParser, _line: u64) -> Result<()> {
        self.start_row();
        let (mut is_miss, mut cost, mut text) = (false, None, self.text.iter_mut());
        self.columns.visit(record, |role, field| {
            if let Some(Some((names, values))) = text.next() {
                values.push(names.field(field)?);
            }
            take_other(self.notation, role, field, &mut is_miss, &mut cost)
        })?;
        self.end_row(is_miss, cost);
        Ok(())
    }

    fn commit(&mut self, table: &mut Table) -> Result<()> {
        self.start_row();
        for (at, shared) in &mut table.text {
            let (names, values) = self.text[*at].as_mut().expect("both have the same columns");
            names.share(values.iter().copied(), |new| shared.names.intern_all(new));
            shared.rows.extend(values.iter().map(|&id| names.shared_id(id).unwrap_or_default()));
            limits::check_counts(0, shared.names.len() - 1)?;
        }
        table.costs.extend(self.costs.iter().map(|&(row, cost)| (table.misses.len() + row, cost)));
        table.misses.extend_from_slice(&self.misses);
        Ok(())
    }
}

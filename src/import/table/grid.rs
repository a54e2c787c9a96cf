//! The matrix layout: a row for each test and a column for each requirement, or the reverse.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::account::TableFindings;
use super::advice::Advise;
use super::columns::{ColumnRole, Columns};
use super::compound::{Compound, Values};
use super::grid_rows::{Grid, GridRows};
use super::heading::{self, Side};
use super::notation::Notation;
use super::roles::TIMES_FIX;
use super::stream::TableBody;
use super::times;
use super::upright::{Upright, mirrored};
use crate::bits::{Id, RequirementId, ids};
use crate::error::{Error, Result};
use crate::matrix::Matrix;
use crate::message::{Warning, quoted};

/// A table with no more cell columns than this may be a list of hits in disguise.
const NARROW: usize = 4;

pub fn read(
    body: TableBody<'_, '_>,
    columns: &Columns,
    notation: &Notation,
) -> Result<(Matrix, TableFindings)> {
    let labels: Vec<Cow<'_, str>> =
        columns.with_role(ColumnRole::Cell).map(|at| columns.name(at)).collect();
    let labels: Vec<&str> = labels.iter().map(AsRef::as_ref).collect();
    let width = labels.len();
    let may_be_long = width <= NARROW && !columns.is_format_stated;
    let Grid { names, qualifiers, costs, hits, counts, mut cost_rows } =
        body.read(Grid::new(width), || GridRows::new(columns, notation, width, may_be_long))?;
    let mut names: Vec<&str> = ids(names.len()).map(|row| names.get(row)).collect();
    let mut found = TableFindings::default();
    let made = made_names(columns, &names, &qualifiers, &mut found);
    if let Some(made) = &made {
        names = made.iter().map(String::as_str).collect();
    }
    if cost_rows.iter().any(|(name, _)| heading::is_duration(name)) {
        cost_rows.retain(|(name, _)| heading::is_duration(name));
    }
    let unit = heading::time_unit(
        cost_rows.first().map_or(columns.label_of(ColumnRole::Cost), |row| &row.0),
    );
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
                [(_, costs)] if costs.len() == width => costs.clone(),
                _ => {
                    return Err(Error::new("the costs are not one whole row")
                        .fix("keep one row named cost, with a cost for each test"));
                }
            };
            if let Some(at) =
                columns.with_role(ColumnRole::Cell).find(|&at| columns.label(at).is_empty())
            {
                return Err(Error::new("the test has no name")
                    .in_column(at + 1)
                    .fix("name it, or remove the column"));
            }
            let [hits, counts] = [hits, counts].map(|sets| mirrored(&sets));
            Upright { tests: labels, costs, requirements: names, hits, counts }
        }
    };
    let warnings = if columns.is_literal { Vec::new() } else { table.set_totals_aside(columns)? };
    if !columns.is_format_stated {
        table.refuse_properties(columns)?;
    }
    let mut durations = Vec::new();
    if columns.takes_times {
        let tests = table.tests.iter().zip(&mut table.costs);
        durations.extend(tests.filter_map(|(&name, time)| Some((name, time.take()?))));
    }
    let mut matrix = table.build(columns)?;
    times::record(&mut matrix, durations.into_iter(), unit);
    times::set_unit(&mut matrix, unit);
    matrix.warnings.extend(warnings);
    if width == 0 && matrix.costs.is_some() {
        matrix
            .warnings
            .push(Warning::new("no-killers", format!("the table has only costs; {TIMES_FIX}")));
    }
    Ok((matrix, found))
}

/// The rows' names, if they are not those of one column: their numbers, or names of several.
fn made_names(
    columns: &Columns,
    names: &[&str],
    qualifiers: &[String],
    found: &mut TableFindings,
) -> Option<Vec<String>> {
    let Some(name_column) = columns.with_role(ColumnRole::Name).next() else {
        return Some((1..=names.len()).map(|number| number.to_string()).collect());
    };
    let side = if columns.are_tests { Side::Requirement } else { Side::Test };
    found.parts[side as usize] = vec![name_column];
    let count =
        Some(columns.with_role(ColumnRole::Qualifier).count()).filter(|&count| count > 0)?;
    let values = |first| qualifiers.iter().skip(first).step_by(count).map(String::as_str).collect();
    let mut table: FxHashMap<usize, Values> =
        columns.with_role(ColumnRole::Qualifier).zip((0..).map(values)).collect();
    table.insert(name_column, names.iter().copied().collect());
    let Compound { keys, names, parts } = Compound::of(columns, side, &mut table);
    found.parts[side as usize] = parts;
    let name =
        |key: RequirementId| names.get(key.index()).map(|it| it.0.clone()).unwrap_or_default();
    Some(keys.into_iter().map(name).collect())
}

fn refuse_long_layout(
    columns: &Columns,
    names: &[&str],
    width: usize,
    has_counts: bool,
) -> Result<()> {
    let has_labels = columns.roles.contains(&ColumnRole::Label);
    if !has_counts && !has_labels {
        return Ok(());
    }
    let mut seen = FxHashSet::default();
    let repeated = names.iter().find(|&&name| !seen.insert(name));
    let label = |role| quoted(columns.label_of(role));
    let doubt = match repeated {
        _ if width == 1 && names.len() > 1 && has_labels => {
            format!("the column {} may be half of a pair", label(ColumnRole::Label))
        }
        _ if width == 1 && names.len() > 1 => {
            format!("the numbers under {} may be counts or ids", label(ColumnRole::Cell))
        }
        _ if has_counts && !columns.roles.contains(&ColumnRole::Name) => {
            "this narrow table has numbers that may be counts or ids".to_owned()
        }
        Some(name) => format!(
            "this narrow table has several rows for {}, and cells that may be ids",
            quoted(name)
        ),
        None => return Ok(()),
    };
    let error =
        columns.advise_pairs(Error::new(doubt)).advise("if it is a matrix", "--from matrix");
    Err(if width == 1 && !has_labels { error.fix(TIMES_FIX) } else { error })
}

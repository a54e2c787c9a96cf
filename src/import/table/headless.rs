//! Tells a matrix that has no header.

use super::cell::{self, Cell};
use super::columns::{Columns, Role};
use super::keywords;
use super::notation::Notation;
use crate::error::{Error, Result};
use crate::message::quoted;

/// Taking a test for the header would lose it without a trace.
pub fn refuse_missing_header(columns: &Columns, notation: &Notation) -> Result<()> {
    let name = columns.with_role(Role::Name).next().unwrap_or(0);
    let corner = columns.written_label(name);
    if corner.is_empty() || keywords::is_test(corner) || keywords::is_requirement(corner) {
        return Ok(());
    }
    let labels: Vec<&[u8]> =
        columns.with_role(Role::Cell).map(|at| columns.written_label(at).as_bytes()).collect();
    let has_stated_word = notation.stated_hit().is_some_and(|hit| {
        cell::number(hit.as_bytes()).is_none() && labels.iter().any(|label| notation.is_hit(label))
    });
    let is_test = match labels[..] {
        [] => columns.roles.len() > 2 && columns.roles[1] == Role::Blank,
        // The first may be a cost.
        [first, ref marks @ ..] => {
            let is_cost = marks.len() > 1 && cell::number(first).is_some();
            ((cell::is_mark(first) || is_cost) && marks.iter().all(|mark| cell::is_mark(mark)))
                || are_counts(&labels)
        }
    };
    if is_test || has_stated_word {
        let name = quoted(columns.label(name));
        return Err(Error::new(format!("the first row, {name}, looks like a test and not a header"))
            .fix("if the table has no header, use --no-header; if this is the header, call its first cell test"));
    }
    Ok(())
}

/// Labels may be numbers too, but then at most one of them is zero.
fn are_counts(labels: &[&[u8]]) -> bool {
    let cells = || labels.iter().map(|label| Cell::of(label));
    cells().all(|cell| cell.is_some())
        && cells().filter(|&cell| cell == Some(Cell::Miss)).count() > 1
}

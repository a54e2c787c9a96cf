//! Names of several columns: line 7 of one file is not line 7 of another.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::cell_lists;
use super::columns::Columns;
use super::heading::{Heading, HeadingKind, Side};
use crate::bits::{Id, Per, RequirementId, ids};
use crate::matrix::NameIndex;

/// Numbers the different values of one column. The default is that of an empty cell.
pub type ValueId = RequirementId;

/// One column of text.
pub struct Values {
    pub names: NameIndex<ValueId>,
    pub rows: Vec<ValueId>,
}

impl Default for Values {
    fn default() -> Self {
        let mut names = NameIndex::default();
        names.intern("");
        Self { names, rows: Vec::new() }
    }
}

impl<'t> FromIterator<&'t str> for Values {
    fn from_iter<T: IntoIterator<Item = &'t str>>(cells: T) -> Self {
        let mut names = Self::default().names;
        let rows = cells.into_iter().map(|cell| names.intern(cell)).collect();
        Self { names, rows }
    }
}

impl Values {
    /// Gives each empty cell of a row that continues the one above the value of that.
    pub fn fill_down(&mut self, continues: impl Fn(usize) -> bool) {
        for row in 1..self.rows.len() {
            if is_blank(self.rows[row]) && continues(row) {
                self.rows[row] = self.rows[row - 1];
            }
        }
    }
}

pub fn is_blank(value: ValueId) -> bool {
    value.index() == 0
}

/// Whether two rows with the same key differ in their values. A blank key is like no other.
pub fn varies(keys: &[ValueId], values: &[ValueId], do_blanks_count: bool) -> bool {
    let mut firsts: Per<ValueId, Option<ValueId>> = Per::default();
    let rows = keys.iter().zip(values);
    rows.filter(|&(&key, &value)| !is_blank(key) && (do_blanks_count || !is_blank(value)))
        .any(|(&key, &value)| *firsts.grown_to(key).get_or_insert(value) != value)
}

/// The tests of a table, or its requirements.
pub struct Compound {
    /// For each row, the number of its name. That is blank where the row has none.
    pub keys: Vec<ValueId>,
    /// Each name, and where in it the value of the naming's own column is.
    pub names: Per<ValueId, (String, Range<usize>)>,
    /// The columns that the names are made of, in that order.
    pub parts: Vec<usize>,
}

impl Compound {
    /// A column is part of the names if it tells any apart that would be equal without it.
    /// `table` has the values by column.
    pub fn of(columns: &Columns, side: Side, table: &mut FxHashMap<usize, Values>) -> Self {
        let naming = columns.naming(side);
        let main = naming.main.expect("the rows have names");
        let heading = |at| Heading::of(columns.label(at));
        let is_scope = |at| matches!(heading(at), Heading::Scope(_) | Heading::Subject);
        // People and pandas write a file only in the first of its rows.
        for (_, values) in table.iter_mut().filter(|&(&at, _)| at < main && is_scope(at)) {
            values.fill_down(|_| true);
        }
        let own_names = &table[&main].names;
        // Other parts of the run, or other cells' lists, may have the same names in other scopes.
        let needs_scope = columns.is_shard
            || heading(main) == Heading::Requirement(HeadingKind::Place)
            || ids(own_names.len()).any(|id| cell_lists::may_be_list(own_names.get(id)));
        let (mut keys, mut parts) = (table[&main].rows.clone(), vec![main]);
        for &at in &naming.qualifiers {
            let values = &table[&at].rows;
            let is_needed = naming.is_stated || (needs_scope && is_scope(at));
            if is_needed || varies(&keys, values, side == Side::Requirement) {
                refine(&mut keys, values);
                parts.push(at);
            }
        }
        match naming.is_stated {
            true => parts.rotate_left(1),
            false => parts.sort_by_key(|&at| (!is_scope(at), at)),
        }
        let joint = if side == Side::Test { "::" } else { ":" };
        let mut names: Per<ValueId, (String, Range<usize>)> = Per::default();
        for (row, &key) in keys.iter().enumerate().filter(|&(_, &key)| !is_blank(key)) {
            let (name, own_range) = names.grown_to(key);
            for &at in if name.is_empty() { &parts[..] } else { &[] } {
                let value = table[&at].names.get(table[&at].rows[row]);
                if !name.is_empty() && !value.is_empty() {
                    name.push_str(joint);
                }
                if at == main {
                    *own_range = name.len()..name.len() + value.len();
                }
                name.push_str(value);
            }
        }
        Self { keys, names, parts }
    }
}

fn refine(keys: &mut [ValueId], values: &[ValueId]) {
    let mut known = FxHashMap::default();
    for (key, &value) in keys.iter_mut().zip(values).filter(|(key, _)| !is_blank(**key)) {
        let next = ValueId::new(known.len() + 1);
        *key = *known.entry((*key, value)).or_insert(next);
    }
}

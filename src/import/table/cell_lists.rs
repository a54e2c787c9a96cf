//! Cells of pairs that list several names, as in `REQ-1,"TC1, TC2"`, or none, as `n/a` does.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::advice::Advise;
use super::columns::Columns;
use super::heading::{self, Side};
use super::pair_table::state_cost;
use super::{brackets, likeness};
use crate::bits::{Id, RequirementId, TestId, ids};
use crate::error::{Error, Result};
use crate::import::{Split, limits};
use crate::matrix::{Matrix, MatrixBuilder};
use crate::message::{Warning, examples, quoted};

/// A name may hold any that comes later here than the one that separates the names.
const SEPARATORS: [char; 4] = ['\n', ';', '|', ','];
const NOTHING: [&str; 8] = ["-", "--", "–", "—", "?", "n/a", "[]", "{}"];
/// These may be names too, unless the others all look different.
const WORDS_FOR_NOTHING: [&str; 6] = ["na", "nan", "none", "null", "tbd", "todo"];
/// Under our own header a list only gets a warning, which is not worth a look at every name.
const MOST_GLANCED: usize = 1000;

pub fn may_be_list(cell: &str) -> bool {
    cell.contains(SEPARATORS) && brackets::outside(cell).any(|(_, it)| SEPARATORS.contains(&it))
}

/// How the cells of one column are cut.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cut {
    Nowhere,
    At(char),
    /// At every separator and space, since the names are single words.
    Words,
    /// Also at `/`, `&`, `+` and `and`, since the names are ids such as `TC1`.
    Ids,
}

#[derive(Clone, Copy)]
struct Reading {
    cut: Cut,
    /// Whether each cell is in brackets, as Python prints a list.
    is_wrapped: bool,
}

const WHOLE: Reading = Reading { cut: Cut::Nowhere, is_wrapped: false };

impl Reading {
    fn names(self, cell: &str) -> Vec<&str> {
        let inside = if self.is_wrapped { unwrapped(cell).unwrap_or(cell) } else { cell };
        let is_cut = |char: char| match self.cut {
            Cut::Nowhere => false,
            Cut::At(separator) => char == separator,
            Cut::Words => SEPARATORS.contains(&char) || char.is_whitespace(),
            Cut::Ids => !char.is_alphanumeric() && !"-_.".contains(char),
        };
        if self.cut == Cut::Nowhere {
            return vec![cell];
        }
        // A list may have a comma at the end of each of its lines.
        let names = brackets::split(inside, is_cut)
            .map(|name| name.trim_end_matches(SEPARATORS).trim_end());
        let names =
            names.map(|name| if self.is_wrapped { name.trim_matches(['\'', '"']) } else { name });
        names.filter(|&name| !name.is_empty() && (self.cut != Cut::Ids || name != "and")).collect()
    }
}

fn unwrapped(cell: &str) -> Option<&str> {
    cell.strip_prefix(['[', '{'])?.strip_suffix([']', '}'])
}

/// The different cells of a column of names.
struct Cells<'m> {
    all: Vec<&'m str>,
    is_plural: bool,
    has_regular_names: bool,
}

impl<'m> Cells<'m> {
    fn new(all: Vec<&'m str>, is_plural: bool) -> Self {
        Self { has_regular_names: likeness::of_all(&all).is_some(), all, is_plural }
    }

    fn is_placeholder(&self, cell: &str) -> bool {
        let is_it = |word: &&str| word.eq_ignore_ascii_case(cell);
        cell.len() <= 4
            && (NOTHING.iter().any(is_it)
                || self.has_regular_names && WORDS_FOR_NOTHING.iter().any(is_it))
    }

    fn filled(&self) -> impl Iterator<Item = &str> {
        self.all.iter().copied().filter(|cell| !self.is_placeholder(cell))
    }

    /// How the cells are cut if they are lists, and whether they show that they are.
    fn as_lists(&self) -> (Reading, bool) {
        let is_wrapped = self.filled().all(|cell| unwrapped(cell).is_some())
            && self.filled().any(|cell| self.is_plural || cell[1..].starts_with(['\'', '"']));
        let insides =
            || self.filled().map(|cell| unwrapped(cell).filter(|_| is_wrapped).unwrap_or(cell));
        let lists: Vec<&str> = insides().filter(|cell| may_be_list(cell)).collect();
        let is_used = |&it: &char| {
            lists.iter().any(|cell| brackets::outside(cell).any(|(_, char)| char == it))
        };
        let separator = SEPARATORS.into_iter().find(is_used).or(is_wrapped.then_some(','));
        let words = Reading { cut: Cut::Words, is_wrapped };
        let ids = Reading { cut: Cut::Ids, is_wrapped };
        let is_id =
            |name: &&str| likeness::stem(name).is_some() && likeness::of(name.as_bytes()).is_some();
        let has_only_ids = |cell: &str| {
            let names = ids.names(cell);
            !cell.contains([':', '[', '(']) && !names.is_empty() && names.iter().all(is_id)
        };
        let is_joined = |cell: &str| cell.contains(['/', '&', '+']) || cell.contains(" and ");
        if self.filled().any(is_joined) && self.filled().all(has_only_ids) && self.are_ids(ids) {
            return (ids, true);
        }
        let has_spaces = || insides().any(|cell| cell.contains(' '));
        if (separator.is_some() || has_spaces()) && self.are_ids(words) {
            return (words, true);
        }
        let Some(separator) = separator else { return (words, false) };
        let reading = Reading { cut: Cut::At(separator), is_wrapped };
        let whole: FxHashSet<&str> = self.filled().collect();
        let is_name = |name: &&str| {
            let is_word =
                brackets::split(name, |it| it == ' ' || SEPARATORS.contains(&it)).count() == 1;
            whole.contains(name) || (self.is_plural && is_word)
        };
        (reading, is_wrapped || lists.iter().all(|cell| reading.names(cell).iter().all(is_name)))
    }

    /// Whether the names in each cell are all of one sort, such as `TC1` and `TC2`.
    fn are_ids(&self, reading: Reading) -> bool {
        let mut has_list = false;
        let is_of_one_sort = |cell: &str| {
            let names = reading.names(cell);
            let [first, _, ..] = names[..] else { return true };
            has_list = true;
            // `12,5` may be a line and a column, and `test should` the start of a title.
            let stem = likeness::stem(first).filter(|stem| self.is_plural || !stem.is_empty());
            let side = |name: &str| {
                likeness::of(name.as_bytes()).filter(|_| heading::words(name).len() > 1)
            };
            let is_id = |name: &&str| likeness::stem(name).is_some_and(|stem| stem.ends_with('-'));
            (stem.is_some() && names.iter().all(|name| likeness::stem(name) == stem))
                || (side(first).is_some() && names.iter().all(|name| side(name) == side(first)))
                || names.iter().all(is_id)
        };
        self.filled().all(is_of_one_sort) && has_list
    }
}

/// `own_parts` has, for names of several columns, where the cell is in each. Also returns the
/// sides whose cells were split.
pub fn apply(
    mut matrix: Matrix,
    own_parts: Option<[Vec<Range<usize>>; 2]>,
    columns: &Columns,
    asked: Option<Split>,
) -> Result<(Matrix, Vec<Side>)> {
    let is_glance = columns.has_own_header() && asked.is_none();
    if columns.has_own_header() && asked == Some(Split::None) {
        return Ok((matrix, Vec::new()));
    }
    let most = if is_glance { MOST_GLANCED } else { usize::MAX };
    let names: [Vec<&str>; 2] =
        [matrix.tests().take(most).collect(), matrix.requirements().take(most).collect()];
    let own_part = |side: Side, at: usize| match &own_parts {
        Some(parts) => parts[side as usize][at].clone(),
        None => 0..names[side as usize][at].len(),
    };
    let cells = Side::BOTH.map(|side| {
        let all =
            names[side as usize].iter().enumerate().map(|(at, name)| &name[own_part(side, at)]);
        let heading = columns.naming(side).main.map_or("", |at| columns.label(at));
        Cells::new(all.collect(), heading::is_plural(heading))
    });
    let found = cells.each_ref().map(Cells::as_lists);
    let is_split = |side: Side| match asked {
        None => found[side as usize].1,
        Some(asked) => asked == Split::Both || asked == split_of(&[side]),
    };
    let split: Vec<Side> = Side::BOTH.into_iter().filter(|&side| is_split(side)).collect();
    if is_glance {
        matrix.warnings.extend((!split.is_empty()).then(|| unsplit_warning(&split)));
        return Ok((matrix, Vec::new()));
    }
    if asked.is_none() {
        refuse_doubt(&cells, &split, columns.has_header_of(&["test", "mutant"]))?;
    }
    let placeholders =
        cells.iter().flat_map(|cells| cells.all.iter().filter(|it| cells.is_placeholder(it)));
    let placeholders: Vec<&&str> = placeholders.collect();
    if split.is_empty() && placeholders.is_empty() {
        return Ok((matrix, split));
    }
    let renamed = Side::BOTH.map(|side| {
        let reading = if is_split(side) { found[side as usize].0 } else { WHOLE };
        let rename = |(at, name): (usize, &&str)| {
            let part = own_part(side, at);
            let pieces = reading
                .names(&name[part.clone()])
                .into_iter()
                .filter(|it| !cells[side as usize].is_placeholder(it));
            pieces.map(|piece| [&name[..part.start], piece, &name[part.end..]].concat()).collect()
        };
        names[side as usize].iter().enumerate().map(rename).collect()
    });
    let mut expanded = expanded(&matrix, &renamed, columns)?;
    if !placeholders.is_empty() {
        let found = examples(placeholders);
        let message = format!(
            "cells with {found} were taken for empty; under the header test,requirement they are names"
        );
        expanded.warnings.push(Warning::new("placeholders", message));
    }
    Ok((expanded, split))
}

fn split_of(sides: &[Side]) -> Split {
    match sides {
        [] => Split::None,
        [Side::Test] => Split::Tests,
        [Side::Requirement] => Split::Requirements,
        _ => Split::Both,
    }
}

fn flag_for(sides: &[Side]) -> String {
    format!("--split {:?}", split_of(sides)).to_lowercase()
}

fn unsplit_warning(sides: &[Side]) -> Warning {
    let doubt = "some cells look like lists, but under this header each is one name";
    Warning::new("unsplit-cells", format!("{doubt}; to split them, use {}", flag_for(sides)))
}

/// With `has_titles`, a cell that reads like a sentence is one name.
fn refuse_doubt(cells: &[Cells<'_>; 2], split: &[Side], has_titles: bool) -> Result<()> {
    let is_title =
        |cell: &str| has_titles && cell.split(SEPARATORS).any(|piece| piece.trim().contains(' '));
    let doubt = |&side: &Side| {
        let example =
            cells[side as usize].all.iter().find(|cell| may_be_list(cell) && !is_title(cell))?;
        (!split.contains(&side)).then_some((side, example))
    };
    let doubts: Vec<_> = Side::BOTH.iter().filter_map(doubt).collect();
    let Some(&(side, example)) = doubts.first() else { return Ok(()) };
    let mut error =
        Error::new(format!("{} may be one {} or several", quoted(example), side.noun()));
    for &(side, _) in &doubts {
        let condition = format!("if a cell lists several {}s", side.noun());
        error = error.advise(condition, flag_for(&[split, &[side]].concat()));
    }
    if doubts.len() > 1 {
        error = error.advise("if both columns hold lists", flag_for(&Side::BOTH));
    }
    Err(error.advise("if such a cell is one name", flag_for(split)))
}

/// `renamed` has the names that each test and each requirement stands for.
fn expanded(matrix: &Matrix, renamed: &[Vec<Vec<String>>; 2], columns: &Columns) -> Result<Matrix> {
    /// Two lists in one row make a hit of every pair of their names.
    const MOST_NEW_HITS: usize = 200_000_000;
    let [tests, requirements] = renamed;
    let hits = |test: usize| matrix.rows.get(TestId::new(test)).iter();
    let size = |test| hits(test).map(|at| requirements[at.index()].len()).sum::<usize>();
    let total = (0..tests.len())
        .map(|at| size(at).saturating_mul(tests[at].len()))
        .fold(0, usize::saturating_add);
    if total > matrix.rows.total_size() as usize + MOST_NEW_HITS {
        return Err(Error::new("the lists come to more than 200,000,000 hits, which is the limit"));
    }
    let mut builder = MatrixBuilder::new();
    let requirements: Vec<Vec<RequirementId>> = requirements
        .iter()
        .map(|labels| labels.iter().map(|label| builder.requirement_id(label)).collect())
        .collect();
    for (old, names) in ids::<TestId>(tests.len()).zip(tests) {
        if names.len() > 1 && matrix.costs.is_some() {
            let error = Error::new(format!(
                "{} has one cost for several tests",
                quoted(matrix.tests.get(old))
            ));
            return Err(columns.advise_without_costs(error));
        }
        for name in names {
            let test = builder.test_id(name);
            builder
                .hits_of(test)
                .extend(hits(old.index()).flat_map(|at| &requirements[at.index()]));
            if let Some(costs) = &matrix.costs {
                state_cost(&mut builder, test, costs.of(old))?;
            }
        }
        limits::check_counts(builder.test_count(), builder.requirement_count())?;
    }
    Ok(Matrix { is_read_anew: true, ..builder.build()? })
}

//! What the engine works on: columns of numbered values, the rules between them, and what to cover.

use std::rc::Rc;

pub type Level = u32;
/// A cell of a partial row that has no value yet.
pub const FREE: Level = Level::MAX;
pub type Row = Vec<Level>;
/// A column and its value.
pub type Assignment = (usize, Level);

#[derive(Clone)]
pub struct Factor {
    /// One for each value.
    pub weights: Vec<u32>,
    pub is_invalid: Vec<bool>,
}

impl Factor {
    pub fn size(&self) -> usize {
        self.weights.len()
    }
}

/// Takes the cells of a rule's scope, some perhaps [`FREE`], and gives `None` while they leave the
/// verdict open.
pub type Predicate<'a> = Rc<dyn Fn(&[Level]) -> Option<bool> + 'a>;

#[derive(Clone)]
pub struct Rule<'a> {
    pub scope: Vec<usize>,
    pub test: Predicate<'a>,
    /// Of the model, for messages.
    pub line: u64,
}

#[derive(Clone)]
pub struct Space<'a> {
    pub columns: Vec<Factor>,
    pub rules: Vec<Rule<'a>>,
}

impl Space<'_> {
    pub fn sizes(&self) -> Vec<usize> {
        self.columns.iter().map(Factor::size).collect()
    }

    pub fn has_invalid(&self) -> bool {
        self.columns.iter().any(|column| column.is_invalid.contains(&true))
    }

    pub fn is_invalid(&self, (column, value): Assignment) -> bool {
        self.columns[column].is_invalid[value as usize]
    }
}

/// One value for each column of a set: a pair, at strength 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tuple {
    pub set: u32,
    /// The values as the digits of a number, the last column's lowest.
    pub code: u32,
}

/// The values of a tuple's code, with their columns.
pub fn decode(set: &[usize], sizes: &[usize], mut code: usize) -> Vec<Assignment> {
    let mut cells = vec![(0, 0); set.len()];
    for (cell, &column) in cells.iter_mut().zip(set).rev() {
        *cell = (column, (code % sizes[column]) as Level);
        code /= sizes[column];
    }
    cells
}

pub fn encode(cells: impl IntoIterator<Item = Assignment>, sizes: &[usize]) -> usize {
    cells.into_iter().fold(0, |code, (column, value)| code * sizes[column] + value as usize)
}

/// The cells of a partial row that have a value.
pub fn filled(row: &[Level]) -> impl Iterator<Item = Assignment> + '_ {
    row.iter().copied().enumerate().filter(|&(_, value)| value != FREE)
}

/// Whether `row` has every value of `partial`.
pub fn extends(row: &[Level], partial: &[Level]) -> bool {
    row.iter().zip(partial).all(|(&cell, &wanted)| wanted == FREE || cell == wanted)
}

/// Why there are no rows.
#[derive(Debug, PartialEq, Eq)]
pub enum PairwiseFailure {
    /// No row of valid values obeys the rules on these lines.
    Contradiction {
        lines: Vec<u64>,
        has_invalid: bool,
    },
    /// The search could not decide whether some tuple obeys the rules.
    TooHard,
    TooManyTuples,
    TooManyRows,
    Interrupted,
    /// The checker refused the rows.
    Fault(&'static str),
}

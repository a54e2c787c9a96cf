//! The rules, indexed by column and by connected group, with their verdicts remembered.

use super::space::{FREE, Level, Rule};
use crate::bits::DisjointSets;

/// A rule whose scope has more partial rows than this is evaluated each time.
const MOST_REMEMBERED: usize = 1 << 14;
const LOOKUP_TICKS: u64 = 12;
const TEST_TICKS_A_COLUMN: u64 = 60;

pub struct RuleSet<'a> {
    pub list: Vec<Rule<'a>>,
    /// The rules that mention each column.
    pub on: Vec<Vec<usize>>,
    /// For each column, the least column that a chain of rules joins it to.
    pub group: Vec<usize>,
    pub sizes: Vec<usize>,
    pub ticks: u64,
    verdicts: Vec<Vec<Option<Option<bool>>>>,
    cells: Vec<Level>,
}

impl<'a> RuleSet<'a> {
    pub fn new(list: Vec<Rule<'a>>, sizes: Vec<usize>) -> Self {
        let mut on = vec![Vec::new(); sizes.len()];
        let mut joined = DisjointSets::new(sizes.len());
        for (index, rule) in list.iter().enumerate() {
            rule.scope.iter().for_each(|&column| on[column].push(index));
            rule.scope.windows(2).for_each(|two| joined.join(two[0], two[1]));
        }
        let table = |rule: &Rule| {
            let states = rule.scope.iter().map(|&column| sizes[column] + 1);
            let states = states.fold(1, usize::saturating_mul);
            vec![None; if states <= MOST_REMEMBERED { states } else { 0 }]
        };
        let verdicts = list.iter().map(table).collect();
        let group = (0..sizes.len()).map(|column| joined.least(column)).collect();
        Self { list, on, group, sizes, ticks: 0, verdicts, cells: Vec::new() }
    }

    pub fn is_free(&self, column: usize) -> bool {
        self.on[column].is_empty()
    }

    pub fn verdict(&mut self, index: usize, row: &[Level]) -> Option<bool> {
        let (rule, verdicts) = (&self.list[index], &mut self.verdicts[index]);
        self.ticks += LOOKUP_TICKS;
        let mut test = || {
            self.ticks += TEST_TICKS_A_COLUMN * rule.scope.len() as u64;
            self.cells.clear();
            self.cells.extend(rule.scope.iter().map(|&column| row[column]));
            (rule.test)(&self.cells)
        };
        if verdicts.is_empty() {
            return test();
        }
        let digit = |column: usize| if row[column] == FREE { 0 } else { row[column] as usize + 1 };
        let append = |state, &column: &usize| state * (self.sizes[column] + 1) + digit(column);
        *verdicts[rule.scope.iter().fold(0, append)].get_or_insert_with(test)
    }

    /// Whether a valid row stays valid when this one cell changes.
    pub fn allow(&mut self, row: &mut [Level], column: usize, value: Level) -> bool {
        let before = std::mem::replace(&mut row[column], value);
        let count = self.on[column].len();
        let holds = (0..count).all(|at| self.verdict(self.on[column][at], row) == Some(true));
        row[column] = before;
        holds
    }
}

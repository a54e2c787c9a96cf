//! The rows with no invalid value, or those with one given invalid value.
//!
//! A row counts only for tuples that have its invalid value, if it has one. So these parts share
//! no tuple, each is a problem of its own, and their lower bounds add up.

use std::rc::Rc;

use super::goal::TupleGoal;
use super::layout::TupleLayout;
use super::meter::PairwiseMeter;
use super::possible::possible_tuples;
use super::shrink::shrink;
use super::solver::ConstraintSolver;
use super::space::{
    Assignment, FREE, Factor, Level, PairwiseFailure, Row, Rule, Space, Tuple, encode,
};
use super::{bound, contradiction, weights};
use crate::random::stream;

pub struct Subspace<'s, 'a> {
    space: &'s Space<'a>,
    invalid: Option<Assignment>,
    /// For each column, the space's values that this part uses. It numbers them from 0.
    values: Rc<Vec<Vec<Level>>>,
}

/// In the space's numbers.
#[derive(Default)]
pub struct PartRows {
    pub rows: Vec<Row>,
    /// For each seed, the row that was made from it, unless no valid row extends it.
    pub seed_rows: Vec<Option<usize>>,
    pub ruled_out: Vec<Tuple>,
    /// The tuples that are not ruled out.
    pub covered: usize,
    pub bound: usize,
    /// The bound if there were no seeds.
    pub unseeded_bound: usize,
    pub ticks_spent: u64,
}

impl<'s, 'a> Subspace<'s, 'a> {
    pub fn new(space: &'s Space<'a>, invalid: Option<Assignment>) -> Self {
        let values = |column: usize| match invalid {
            Some((invalid_column, value)) if invalid_column == column => vec![value],
            _ => (0..space.columns[column].size() as Level)
                .filter(|&value| !space.is_invalid((column, value)))
                .collect(),
        };
        Self { space, invalid, values: Rc::new((0..space.columns.len()).map(values).collect()) }
    }

    fn solver(&self) -> ConstraintSolver<'a> {
        let rules = self.space.rules.iter().map(|rule| self.restrict(rule)).collect();
        ConstraintSolver::new(rules, self.values.iter().map(Vec::len).collect())
    }

    /// For each seed, whether a valid row of this part extends it.
    pub fn admits(
        &self,
        seeds: &[&Row],
        meter: &PairwiseMeter,
    ) -> Result<Vec<bool>, PairwiseFailure> {
        let (mut solver, random) = (self.solver(), &mut stream(meter.seed, 0));
        let Some(row) = solver.first_row(random)? else { return Ok(vec![false; seeds.len()]) };
        let admits = |seed: &&Row| Ok(solver.complete(&self.inward(seed), &row, random)?.is_some());
        seeds.iter().map(admits).collect()
    }

    /// Covers this part's tuples of the `sets` with the given numbers.
    pub fn cover(
        &self,
        sets: &[Vec<usize>],
        numbers: &[usize],
        seeds: &[&Row],
        meter: &PairwiseMeter,
    ) -> Result<PartRows, PairwiseFailure> {
        let (mut solver, random) = (self.solver(), &mut stream(meter.seed, 0));
        let own_sets = numbers.iter().map(|&at| sets[at].clone()).collect();
        let layout = TupleLayout::new(solver.rules.sizes.clone(), own_sets);
        let mut covering = PartRows { seed_rows: vec![None; seeds.len()], ..PartRows::default() };
        let Some(example) = solver.first_row(random)? else {
            if self.invalid.is_none() {
                let lines = contradiction::culprits(&solver.rules.list, &layout.sizes, random);
                return Err(PairwiseFailure::Contradiction {
                    lines,
                    has_invalid: self.space.has_invalid(),
                });
            }
            covering.ruled_out = self.impossible(&layout, numbers, |_| false);
            return Ok(covering);
        };
        let is_possible = possible_tuples(&layout, &mut solver, &example, random, meter)?;
        covering.ruled_out = self.impossible(&layout, numbers, |tuple| is_possible[tuple]);
        covering.covered = layout.tuples() - covering.ruled_out.len();
        let mut goal = TupleGoal {
            layout,
            is_possible,
            example,
            seeds: Vec::new(),
            seed_examples: Vec::new(),
        };
        for (seed, place) in seeds.iter().zip(&mut covering.seed_rows) {
            let seed = self.inward(seed);
            if let Some(row) = solver.complete(&seed, &goal.example, random)? {
                *place = Some(goal.seeds.len());
                goal.seeds.push(seed);
                goal.seed_examples.push(row);
            }
        }
        if numbers.is_empty() && goal.seeds.is_empty() {
            return Ok(covering);
        }
        covering.unseeded_bound =
            bound::unseeded(&goal, &solver.rules) * usize::from(!numbers.is_empty());
        covering.bound = covering.unseeded_bound.max(bound::seeded(&goal));
        let (rows, left) = shrink(&goal, &mut solver, covering.bound.max(goal.seeds.len()), meter)?;
        let rows = weights::favour(rows, &goal, &self.columns(), &mut solver.rules, random);
        covering.rows = rows.into_iter().map(|row| self.outward(row)).collect();
        covering.ticks_spent = meter.ticks - left;
        Ok(covering)
    }

    fn restrict(&self, rule: &Rule<'a>) -> Rule<'a> {
        let (whole, values) = (rule.clone(), self.values.clone());
        let test = move |cells: &[Level]| {
            let outward = |(&value, &column): (&Level, &usize)| match values[column][..] {
                [only] => only,
                ref values => values.get(value as usize).copied().unwrap_or(FREE),
            };
            (whole.test)(&cells.iter().zip(&whole.scope).map(outward).collect::<Row>())
        };
        Rule { test: Rc::new(test), ..rule.clone() }
    }

    fn columns(&self) -> Vec<Factor> {
        let restrict = |(values, column): (&Vec<Level>, &Factor)| Factor {
            weights: values.iter().map(|&value| column.weights[value as usize]).collect(),
            is_invalid: vec![false; values.len()],
        };
        self.values.iter().zip(&self.space.columns).map(restrict).collect()
    }

    fn inward(&self, seed: &[Level]) -> Row {
        let position = |(value, values): (&Level, &Vec<Level>)| {
            values.binary_search(value).map_or(FREE, |at| at as Level)
        };
        seed.iter().zip(self.values.iter()).map(position).collect()
    }

    fn outward(&self, row: Row) -> Row {
        row.iter().zip(self.values.iter()).map(|(&value, values)| values[value as usize]).collect()
    }

    fn impossible(
        &self,
        layout: &TupleLayout,
        numbers: &[usize],
        is_possible: impl Fn(usize) -> bool,
    ) -> Vec<Tuple> {
        let (sizes, mut tuples) = (self.space.sizes(), Vec::new());
        let outward = |(column, value): Assignment| (column, self.values[column][value as usize]);
        for (set, &number) in numbers.iter().enumerate() {
            for tuple in layout.range(set).filter(|&tuple| !is_possible(tuple)) {
                let code = encode(layout.cells(set, tuple).into_iter().map(outward), &sizes);
                tuples.push(Tuple { set: number as u32, code: code as u32 });
            }
        }
        tuples
    }
}

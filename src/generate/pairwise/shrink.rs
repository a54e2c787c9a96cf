//! Finds few rows for one goal: builds several starts, and races a search from each.

use super::construct::Frame;
use super::goal::TupleGoal;
use super::greedy;
use super::meter::{PairwiseMeter, Stake};
use super::search::RowSearch;
use super::solver::ConstraintSolver;
use super::space::{PairwiseFailure, Row};
use crate::random::{Stream, stream};
use crate::stop::{Stop, TickLimit};

/// By default a search ends after this many ticks for each tuple without a smaller answer, so that
/// a small model is answered at once.
const PATIENCE_A_TUPLE: u64 = 100_000;
/// The constructed starts that race with the greedy one.
const MOST_STARTS: usize = 3;
const TICKS_BETWEEN_REPORTS: u64 = 50_000_000;

struct Work<'s, 'a> {
    goal: &'s TupleGoal,
    solver: &'s mut ConstraintSolver<'a>,
    meter: &'s PairwiseMeter<'s>,
    stop: Stop<'s>,
    random: Stream,
    /// No answer has fewer rows.
    floor: usize,
    patience: u64,
    left: u64,
}

/// The rows, and the ticks that are left.
pub fn shrink(
    goal: &TupleGoal,
    solver: &mut ConstraintSolver,
    floor: usize,
    meter: &PairwiseMeter,
) -> Result<(Vec<Row>, u64), PairwiseFailure> {
    let (lateness, random) = (meter.lateness(), stream(meter.seed, 1));
    let patience = PATIENCE_A_TUPLE * goal.layout.tuples() as u64;
    let (stop, left) = (Stop(&lateness), meter.ticks);
    let mut work = Work { goal, solver, meter, stop, random, floor, patience, left };
    let mut starts = work.starts()?;
    let rows = if work.is_over(&starts) { starts.swap_remove(0) } else { work.race(starts) };
    Ok((rows, work.left))
}

impl Work<'_, '_> {
    fn is_over(&self, starts: &[Vec<Row>]) -> bool {
        starts[0].len() <= self.floor || self.left == 0 || self.stop.is_due()
    }

    /// Completes a sketch, and keeps the starts in order of size.
    fn add(&mut self, starts: &mut Vec<Vec<Row>>, sketch: &[Row]) -> Result<(), PairwiseFailure> {
        let before = self.solver.rules.ticks;
        let stake = if starts.is_empty() { self.meter.stake } else { Stake::Improvement };
        let meter = PairwiseMeter { stake, ..*self.meter };
        match greedy::build(self.goal, sketch, self.solver, &mut self.random, &meter) {
            Ok(rows) => starts.push(rows),
            Err(failure) if starts.is_empty() => return Err(failure),
            Err(_) => {}
        }
        starts.sort_by_key(Vec::len);
        self.left = self.left.saturating_sub(self.solver.rules.ticks - before);
        (self.meter.watch.on_progress)(starts[0].len() as u64, self.floor as u64);
        Ok(())
    }

    /// The smallest comes first.
    fn starts(&mut self) -> Result<Vec<Vec<Row>>, PairwiseFailure> {
        let mut starts = Vec::new();
        self.add(&mut starts, &[])?;
        if self.is_over(&starts) {
            return Ok(starts);
        }
        let Some(frame) = Frame::of(self.goal) else { return Ok(starts) };
        let greedy = starts[0].clone();
        // A sketch has spare cells, so one that is a little larger may still shrink further.
        let ceiling = |starts: &[Vec<Row>]| starts[0].len() + starts[0].len() / 8 + 1;
        for sketch in frame.direct(ceiling(&starts)) {
            if !self.is_over(&starts) && sketch.len() < ceiling(&starts) {
                self.add(&mut starts, &sketch)?;
            }
        }
        if !self.is_over(&starts) {
            let allowed = (self.left / 2).min(self.patience / 4);
            let (sketch, spent) =
                frame.searched(starts[0].len(), allowed, &mut self.random, self.stop);
            self.left = self.left.saturating_sub(spent);
            sketch.map_or(Ok(()), |sketch| self.add(&mut starts, &sketch))?;
        }
        starts.truncate(MOST_STARTS);
        if !starts.contains(&greedy) {
            starts.push(greedy);
        }
        Ok(starts)
    }

    /// Each start is searched for a short while, and the best of them to the end.
    fn race(&mut self, starts: Vec<Vec<Row>>) -> Vec<Row> {
        let heat = (self.left / 4).min(self.patience / 2) / starts.len() as u64;
        let mut leader: Option<RowSearch> = None;
        for (rows, lane) in starts.into_iter().zip(2..) {
            let best = leader.as_ref().map(|leader| leader.best.len());
            if best.is_some_and(|best| best <= self.floor || self.left == 0 || self.stop.is_due()) {
                break;
            }
            let mut search = RowSearch::new(self.goal, rows, stream(self.meter.seed, lane));
            self.left = self.left.saturating_sub(search.ticks());
            self.run(&mut search, heat);
            // Of two that tie, the later started larger, so it has been shrinking faster.
            if best.is_none_or(|best| search.best.len() <= best) {
                leader = Some(search);
            }
        }
        let mut search = leader.expect("there is a start");
        while search.best.len() > self.floor
            && self.left > 0
            && !self.stop.is_due()
            && !(self.meter.gives_up && search.stalled() >= self.patience)
        {
            (self.meter.watch.on_progress)(search.best.len() as u64, self.floor as u64);
            self.run(&mut search, TICKS_BETWEEN_REPORTS.min(self.patience / 4));
        }
        search.best
    }

    fn run(&mut self, search: &mut RowSearch, ticks: u64) {
        let before = search.ticks();
        search.run(
            self.solver,
            self.floor,
            TickLimit::new(before, ticks.min(self.left), self.stop),
        );
        self.left = self.left.saturating_sub(search.ticks() - before);
    }
}

//! Branch and bound on the undo trail, with the Lagrangian bound and fixing by reduced cost.

use super::Standing;
use crate::bits::{Per, RequirementId, TestId};
use crate::bound::{Ascent, Pace, Proof, Relaxation, Scale};
use crate::problem::{Model, Problem, Solution};
use crate::simplify::{Rules, Simplifier};
use crate::stop::Stop;

/// A test that was kept on trial. Dropping it is the branch that remains.
struct Choice {
    test: TestId,
    trail_length: usize,
    /// Of the node where the choice was made.
    bound: u64,
    /// That node's weights, to start the other branch from. Empty on large parts, to save memory.
    weights: Vec<f64>,
}

/// A depth-first search that can pause between any two nodes.
pub struct BranchAndBound<'m> {
    problem: Problem<'m>,
    simplifier: Simplifier,
    choices: Vec<Choice>,
    /// Of the node that `problem` stands at; `None` when the search is over.
    bound: Option<u64>,
    scale: Scale,
    weights: Per<RequirementId, f64>,
    relaxation: Relaxation,
    ascent: Ascent,
    proof: Proof,
    other_ticks: u64,
}

impl<'m> BranchAndBound<'m> {
    const MOST_SAVED_WEIGHTS: usize = 1 << 23;

    pub fn new(model: &'m Model, standing: &Standing) -> Self {
        let problem = Problem::new(model);
        let mut simplifier = Simplifier::new(&problem, Rules::ALL);
        simplifier.tick_limit = u64::MAX;
        Self {
            problem,
            simplifier,
            choices: Vec::new(),
            bound: Some(standing.bound),
            scale: standing.scale,
            weights: standing.weights.iter().map(|&weight| standing.scale.units(weight)).collect(),
            relaxation: Relaxation::default(),
            ascent: Ascent::default(),
            proof: Proof::default(),
            other_ticks: 0,
        }
    }

    /// Searches for about `ticks`, and returns a bound: no suite costs less than both it and `best`.
    pub fn run(&mut self, best: &mut Solution, ticks: u64, stop: Stop<'_>) -> u64 {
        let limit = self.ticks().saturating_add(ticks);
        while let Some(bound) = self.bound
            && self.ticks() < limit
            && !stop.is_due()
        {
            if !self.expand(bound, best, stop) {
                self.backtrack();
            }
        }
        let open = self.choices.iter().map(|choice| choice.bound).chain(self.bound);
        open.fold(best.cost, u64::min)
    }

    fn ticks(&self) -> u64 {
        self.problem.ticks() + self.simplifier.ticks() + self.ascent.ticks + self.other_ticks
    }

    /// Decides something more at this node. False if it holds nothing better than `best`.
    fn expand(&mut self, bound: u64, best: &mut Solution, stop: Stop<'_>) -> bool {
        if bound >= best.cost || !self.simplifier.run(&mut self.problem, stop) {
            return false;
        }
        let kept = self.problem.kept();
        if kept.cost >= best.cost {
            return false;
        }
        if self.problem.is_solved() {
            *best = kept.clone().pruned(self.problem.model, 0);
            return false;
        }
        let (kept_cost, room) = (kept.cost, best.cost - kept.cost - 1);
        self.prove_bound(room, stop);
        let slack = self.scale.cost(room) - self.proof.value;
        if slack < 0 {
            return false;
        }
        let bound = bound.max(kept_cost + self.scale.round_up(self.proof.value));
        self.bound = Some(bound);
        if !self.fix_by_reduced_cost(slack) {
            self.branch(bound);
        }
        true
    }

    /// Tries to prove that what is open costs more than `room`.
    fn prove_bound(&mut self, room: u64, stop: Stop<'_>) {
        self.relaxation.load(&self.problem);
        let requirements = &self.relaxation.requirements;
        self.ascent.weights.clear();
        self.ascent.weights.extend(requirements.iter().map(|&at| self.weights[at]));
        let goal = (room as f64 + 1e-3, room as f64 + 1.0);
        self.ascent.climb(&self.relaxation, goal, Pace::WARM, stop);
        for (&at, &weight) in requirements.iter().zip(&self.ascent.weights) {
            self.weights[at] = weight;
        }
        let exact: Vec<u64> = self.ascent.weights.iter().map(|&w| self.scale.weight(w)).collect();
        self.proof.load(&self.relaxation, &exact, self.scale);
        self.other_ticks += 4 * self.relaxation.ticks();
    }

    /// Decides each test whose other choice would use up more than `slack`. False if there is none.
    fn fix_by_reduced_cost(&mut self, slack: i128) -> bool {
        let before = self.problem.trail().len();
        for (&test, &reduced) in self.relaxation.tests.iter().zip(&self.proof.reduced_cost) {
            if reduced > slack {
                self.problem.drop_test(test);
            } else if -reduced > slack {
                self.problem.keep(test);
            }
        }
        self.problem.trail().len() > before
    }

    fn branch(&mut self, bound: u64) {
        let doubt = |at: usize| {
            let share = self.ascent.share[at];
            let weight: f64 =
                self.relaxation.row(at).iter().map(|&r| self.ascent.weights[r as usize]).sum();
            (share * (1.0 - share) + 1e-3) * weight
        };
        let doubts = (0..self.relaxation.tests.len()).map(|at| (doubt(at), at));
        let (_, at) = doubts.max_by(|a, b| a.0.total_cmp(&b.0)).expect("an open node has a test");
        let test = self.relaxation.tests[at];
        let has_room = self.choices.len() * self.weights.len() < Self::MOST_SAVED_WEIGHTS;
        let weights = if has_room { self.weights.to_vec() } else { Vec::new() };
        self.choices.push(Choice {
            test,
            trail_length: self.problem.trail().len(),
            bound,
            weights,
        });
        self.problem.keep(test);
    }

    fn backtrack(&mut self) {
        self.bound = self.choices.pop().map(|choice| {
            self.problem.undo_to(choice.trail_length);
            self.simplifier.settle(&self.problem);
            self.problem.drop_test(choice.test);
            if !choice.weights.is_empty() {
                self.weights = choice.weights.into();
            }
            choice.bound
        });
    }
}

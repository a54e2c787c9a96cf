//! Branch and bound on the undo trail, with the Lagrangian bound and fixing by reduced cost.

use super::pieces::{Pieces, first_incumbent};
use super::{Recordable, SearchTree, proof_of};
use crate::search::MOST_TICKS_PER_CLIMB;
use crate::search::{Incumbent, Search};

use crate::bits::{Per, RequirementId, TestId};
use crate::bound::{Ascent, LagrangianBound, Pace, Relaxation, Scale};
use crate::problem::{Model, Problem, Solution};
use crate::simplify::{ReductionRules, Simplifier};
use crate::stop::{Stop, TickLimit};
use crate::verify::ProofStep;

/// A test that was kept on trial. Dropping it is the branch that remains.
#[derive(Clone)]
struct Choice {
    test: TestId,
    trail_length: usize,
    /// Of the node where the choice was made.
    bound: u64,
    /// That node's weights, to start the other branch from. Empty on large parts, to save memory.
    weights: Vec<f64>,
}

#[derive(Clone)]
pub struct LagrangianTree<'m> {
    problem: Problem<'m>,
    simplifier: Simplifier,
    choices: Vec<Choice>,
    /// Of the node that `problem` stands at; `None` when the search is over.
    bound: Option<u64>,
    scale: Scale,
    weights: Per<RequirementId, f64>,
    relaxation: Relaxation,
    ascent: Ascent,
    proof: LagrangianBound,
    pieces: Pieces,
    other_ticks: u64,
}

impl<'m> LagrangianTree<'m> {
    const MOST_SAVED_WEIGHTS: usize = 1 << 23;

    pub fn new(model: &'m Model, incumbent: &Incumbent) -> Self {
        let problem = Problem::new(model);
        let simplifier = Simplifier::new(&problem, ReductionRules::ALL);
        Self {
            problem,
            simplifier,
            choices: Vec::new(),
            bound: Some(incumbent.bound),
            scale: incumbent.scale,
            weights: incumbent.float_weights(),
            relaxation: Relaxation::default(),
            ascent: Ascent::default(),
            proof: LagrangianBound::default(),
            pieces: Pieces::default(),
            other_ticks: 0,
        }
    }

    /// Decides something more at this node. False if it holds nothing better than `best`.
    fn expand(&mut self, bound: u64, best: &mut Solution, stop: Stop<'_>) -> bool {
        if bound >= best.cost || !self.simplify(stop) {
            return false;
        }
        let kept = self.problem.kept();
        if kept.cost >= best.cost {
            self.simplifier.note(|| ProofStep::Weigh(Vec::new()));
            return false;
        }
        if self.problem.is_solved() {
            *best = kept.clone().pruned(self.problem.model, 0);
            return false;
        }
        let (kept_cost, room) = (kept.cost, best.cost - kept.cost - 1);
        let weights = self.prove_bound(room, stop);
        let slack = self.scale.cost(room) - self.proof.value;
        if self.proof.reduced_cost.iter().any(|reduced| reduced.abs() > slack) || slack < 0 {
            let weighted = self.relaxation.requirements.iter().copied().zip(weights);
            self.simplifier
                .note(|| ProofStep::Weigh(weighted.filter(|&(_, weight)| weight > 0).collect()));
        }
        if slack < 0 {
            return false;
        }
        let bound = bound.max(kept_cost + self.scale.round_up(self.proof.value));
        self.bound = Some(bound);
        let (tests_before, kept_before) =
            (self.relaxation.tests.len(), self.problem.kept().tests.len());
        let fixed = self.fix_by_reduced_cost(slack);
        if !self.simplify(stop) {
            return false;
        }
        // After a large change it pays to bound again before branching.
        if self.problem.kept().tests.len() == kept_before
            && 10 * fixed < 3 * tests_before
            && !self.keep_easy_pieces(stop)
        {
            self.branch(bound);
        }
        true
    }

    /// Says whether there were any.
    fn keep_easy_pieces(&mut self, stop: Stop<'_>) -> bool {
        let mut has_kept = false;
        for piece in self.pieces.of(&self.problem) {
            let mut incumbent = first_incumbent(&piece, &self.weights, self.scale, stop);
            let tree = LagrangianTree::new(&piece.model, &incumbent);
            if !self.pieces.solve(&piece, tree, &mut incumbent.best, stop) {
                continue;
            }
            if let Some(steps) = &mut self.simplifier.steps {
                let Some(proof) = proof_of(&piece, &incumbent, stop) else { continue };
                steps.push(proof);
            }
            piece
                .outer_tests(&incumbent.best.tests)
                .iter()
                .for_each(|&test| self.problem.keep(test));
            has_kept = true;
        }
        has_kept
    }

    /// The subset rules get about as much work as the bound does. False if the node has no cover.
    fn simplify(&mut self, stop: Stop<'_>) -> bool {
        self.simplifier.rules = ReductionRules::ALL;
        self.simplifier.tick_limit = self.simplifier.ticks() + 20 * self.relaxation.ticks();
        self.simplifier.run(&mut self.problem, stop)
    }

    /// Tries to prove that what is open costs more than `room`, and returns the weights.
    fn prove_bound(&mut self, room: u64, stop: Stop<'_>) -> Vec<u64> {
        self.relaxation.load(&self.problem);
        self.relaxation.gather(&self.weights, &mut self.ascent.weights);
        let goal = (room as f64 + 1e-3, room as f64 + 1.0);
        self.ascent.climb(
            &self.relaxation,
            goal,
            Pace::WARM.within(self.relaxation.ticks(), MOST_TICKS_PER_CLIMB),
            stop,
        );
        self.relaxation.scatter(&self.ascent.weights, &mut self.weights);
        let exact: Vec<u64> = self.ascent.weights.iter().map(|&w| self.scale.weight(w)).collect();
        self.proof.load(&self.relaxation, &exact, self.scale);
        self.other_ticks += 4 * self.relaxation.ticks();
        exact
    }

    /// Decides each test whose other choice would use up more than `slack`, and counts them.
    fn fix_by_reduced_cost(&mut self, slack: i128) -> usize {
        let mut fixed = 0;
        for (&test, &reduced) in self.relaxation.tests.iter().zip(&self.proof.reduced_cost) {
            if reduced > slack {
                self.problem.drop_test(test);
            } else if -reduced > slack {
                self.problem.keep(test);
            }
            fixed += usize::from(reduced.abs() > slack);
        }
        fixed
    }

    /// Tries the test that is both in doubt and weighty, leaning to those that seem taken.
    fn branch(&mut self, bound: u64) {
        let doubt = |at: usize| {
            let share = self.ascent.share[at];
            let weight: f64 =
                self.relaxation.row(at).iter().map(|&r| self.ascent.weights[r as usize]).sum();
            (share * (1.3 - share) + 1e-3) * weight
        };
        let doubts = (0..self.relaxation.tests.len())
            .filter(|&at| self.problem.open_tests().contains(self.relaxation.tests[at]))
            .map(|at| (doubt(at), at));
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
        self.simplifier.note(|| ProofStep::Branch(test));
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

impl Search for LagrangianTree<'_> {
    fn ticks(&self) -> u64 {
        self.problem.ticks()
            + self.simplifier.ticks()
            + self.ascent.ticks
            + self.pieces.ticks
            + self.other_ticks
    }

    fn run(&mut self, best: &mut Solution, ticks: u64, stop: Stop<'_>) {
        let mut limit = TickLimit::new(self.ticks(), ticks, stop);
        while let Some(bound) = self.bound
            && limit.allows(self.ticks())
        {
            if !self.expand(bound, best, stop) {
                self.backtrack();
            }
        }
    }
}

impl<'m> SearchTree<'m> for LagrangianTree<'m> {
    fn bound(&self) -> Option<u64> {
        self.choices.iter().map(|choice| choice.bound).chain(self.bound).min()
    }

    fn split_off(&mut self) -> Option<Box<dyn SearchTree<'m> + 'm>> {
        let first = (!self.choices.is_empty()).then(|| self.choices.remove(0))?;
        let remaining = std::mem::replace(&mut self.choices, vec![first]);
        let mut other = self.clone();
        self.choices = remaining;
        other.backtrack();
        Some(Box::new(other))
    }
}

impl<'m> Recordable<'m> for LagrangianTree<'m> {
    fn steps(&mut self) -> &mut Option<Vec<ProofStep>> {
        &mut self.simplifier.steps
    }
}

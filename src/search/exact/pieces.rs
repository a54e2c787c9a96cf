//! Picks the small pieces that a node's problem has fallen into, to be solved each by itself.
//!
//! Otherwise the tree would search each piece again under every branching in the others.

use super::SearchTree;
use crate::bits::{Per, RequirementId};
use crate::bound::Scale;
use crate::problem::{Part, Problem, Solution, cut, split};
use crate::search::Incumbent;
use crate::select::Greedy;
use crate::stop::Stop;

/// A search cannot pause within a piece.
const MOST_TICKS: u64 = 20_000_000;
const FIRST_MOST_TESTS: usize = 1000;

#[derive(Clone)]
pub struct Pieces {
    /// It falls whenever a piece proves too hard.
    most_tests: usize,
    pub ticks: u64,
}

impl Default for Pieces {
    fn default() -> Self {
        Self { most_tests: FIRST_MOST_TESTS, ticks: 0 }
    }
}

impl Pieces {
    /// All but the largest, as far as they may be easy.
    pub fn of(&mut self, problem: &Problem<'_>) -> Vec<Part> {
        let mut outlines = split(problem);
        self.ticks += outlines
            .iter()
            .flat_map(|it| &it.tests)
            .map(|&test| 4 * problem.model.row(test).ticks())
            .sum::<u64>();
        outlines.sort_by_key(|outline| outline.tests.len());
        outlines.pop();
        outlines.retain(|outline| outline.tests.len() <= self.most_tests);
        if outlines.is_empty() {
            return Vec::new();
        }
        cut(&problem.model.rows, &problem.model.cost, outlines)
    }

    /// Runs the piece's tree, and says whether it has proved `best` the least.
    pub fn solve<'m>(
        &mut self,
        piece: &Part,
        mut tree: impl SearchTree<'m>,
        best: &mut Solution,
        stop: Stop<'_>,
    ) -> bool {
        tree.run(best, MOST_TICKS, stop);
        self.ticks += 2000 + tree.ticks();
        let is_solved = tree.bound().is_none();
        if !is_solved {
            self.most_tests = self.most_tests.min(piece.model.test_count() / 2);
        }
        is_solved
    }
}

/// A greedy suite of the piece, with the weights that its requirements have in the whole.
pub fn first_incumbent(
    piece: &Part,
    weights: &Per<RequirementId, f64>,
    scale: Scale,
    stop: Stop<'_>,
) -> Incumbent {
    let (model, mut problem) = (&piece.model, Problem::new(&piece.model));
    Greedy::finish(&mut problem, stop);
    let mut incumbent = Incumbent::new(model, problem.completed().pruned(model, 0), scale);
    incumbent.weights =
        piece.outer_requirement.iter().map(|&at| scale.weight(weights[at])).collect();
    incumbent
}

//! Branch and bound, with the bound that suits the part.

mod deepening;
mod lagrangian;
mod narrow;
mod pieces;
mod record;
mod shallow;

pub use deepening::Deepening;
pub use record::MOST_PROOF_SIZE;

use self::lagrangian::LagrangianTree;
use self::narrow::NarrowTree;
use self::record::record;
use self::shallow::ShallowTree;
use super::{Incumbent, Search};
use crate::problem::{Model, Part};
use crate::stop::Stop;
use crate::verify::{PartProof, ProofStep};

/// A depth-first search that can pause between any two nodes.
pub trait SearchTree<'m>: Search {
    /// No suite in what is left to search costs less, unless it also costs no less than a `best`
    /// that this tree was run with. `None` once nothing is left.
    fn bound(&self) -> Option<u64>;

    /// Gives away the open branch nearest to the root.
    fn split_off(&mut self) -> Option<Box<dyn SearchTree<'m> + 'm>>;
}

/// A tree whose every step the checker can follow.
trait Recordable<'m>: SearchTree<'m> {
    /// While there is a list, the steps are added to it.
    fn steps(&mut self) -> &mut Option<Vec<ProofStep>>;
}

fn is_plain(model: &Model) -> bool {
    model.has_equal_costs() && model.demand.iter().all(|&demand| demand == 1)
}

pub fn tree<'m>(model: &'m Model, incumbent: &Incumbent) -> Box<dyn SearchTree<'m> + 'm> {
    if is_plain(model) && ShallowTree::suits(model, incumbent) {
        return Box::new(ShallowTree::new(model, incumbent));
    }
    let narrow = match model.test_count() {
        // Each level of the narrow tree holds a copy of the open requirements.
        _ if !is_plain(model) || model.requirement_count() > 20_000 => None,
        0..=64 => narrow::<1>(model, incumbent),
        65..=128 => narrow::<2>(model, incumbent),
        129..=256 => narrow::<4>(model, incumbent),
        _ => None,
    };
    narrow.unwrap_or_else(|| Box::new(LagrangianTree::new(model, incumbent)))
}

/// A node of the narrow tree is a hundred times cheaper, which wins unless its bound is far weaker.
fn narrow<'m, const WORDS: usize>(
    model: &Model,
    incumbent: &Incumbent,
) -> Option<Box<dyn SearchTree<'m> + 'm>> {
    let tree = NarrowTree::<WORDS>::new(model);
    let is_strong = tree.bound().is_some_and(|bound| bound as f64 >= 0.75 * incumbent.bound as f64);
    is_strong.then(|| Box::new(tree) as _)
}

/// The proof that no suite of the part beats its best one, by the ids of what the part was cut from.
/// `None` if it would be too large, or take too long.
pub fn proof_of(part: &Part, incumbent: &Incumbent, stop: Stop<'_>) -> Option<ProofStep> {
    let (requirements, tree) =
        (part.model.requirements().collect(), proof_steps(&part.model, incumbent, stop)?);
    let proof = ProofStep::Part(PartProof { requirements, bound: incumbent.best.cost, tree });
    Some(proof.renumbered(&|test| part.outer_test[test], &|at| part.outer_requirement[at]))
}

fn proof_steps(model: &Model, incumbent: &Incumbent, stop: Stop<'_>) -> Option<Vec<ProofStep>> {
    // A bound that a tree merely inherits would end its search with no reason given.
    let start = incumbent.by_weights_alone();
    if start.is_proven() {
        let weights = incumbent.weights.entries().filter(|&(_, &weight)| weight > 0);
        return Some(vec![ProofStep::Weigh(weights.map(|(at, &weight)| (at, weight)).collect())]);
    }
    // Its leaves prove a little more than one test, which rounds up to two only at a cost of 1.
    match is_plain(model) && model.cost.first() == Some(&1) && ShallowTree::suits(model, &start) {
        true => record(ShallowTree::new(model, &start), incumbent, stop),
        false => record(LagrangianTree::new(model, &start), incumbent, stop),
    }
}

#[cfg(test)]
pub fn every_tree<'m>(
    model: &'m Model,
    incumbent: &Incumbent,
) -> Vec<Box<dyn SearchTree<'m> + 'm>> {
    let mut trees: Vec<Box<dyn SearchTree<'m>>> =
        vec![Box::new(LagrangianTree::new(model, incumbent))];
    if is_plain(model) {
        if model.test_count() <= 64 {
            trees.push(Box::new(ShallowTree::new(model, incumbent)));
            trees.push(Box::new(NarrowTree::<1>::new(model)));
        }
        trees.push(Box::new(NarrowTree::<4>::new(model)));
    }
    trees
}

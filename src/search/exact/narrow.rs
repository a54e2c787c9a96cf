//! Branch and bound for a few hundred tests of equal cost, where a requirement is a few words.
//!
//! The bound packs disjoint groups. Tests that pairwise form two-test requirements are a group
//! that can spare only one of them; any other requirement is a group that needs one.

use multiversion::multiversion;

use super::SearchTree;
use crate::bits::{Id, TestId, words};
use crate::problem::{Model, Solution};
use crate::search::Search;
use crate::stop::{Stop, TickLimit};

#[derive(Clone, Copy, PartialEq)]
struct Tests<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Tests<WORDS> {
    const NONE: Self = Self([0; WORDS]);

    #[inline(always)]
    fn combine(self, other: Self, word: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|at| word(self.0[at], other.0[at])))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        self.combine(other, |a, b| a | b)
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self.combine(other, |a, b| a & b)
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }

    #[inline(always)]
    fn only(test: usize) -> Self {
        Self(std::array::from_fn(|at| u64::from(at == test / 64) << (test % 64)))
    }

    #[inline(always)]
    fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    fn first(self) -> Option<usize> {
        (0..WORDS)
            .find(|&at| self.0[at] != 0)
            .map(|at| at * 64 + self.0[at].trailing_zeros() as usize)
    }
}

/// A node that is yet to be searched.
#[derive(Clone, Copy)]
struct Node<const WORDS: usize> {
    kept: Tests<WORDS>,
    dropped: Tests<WORDS>,
    /// Its parent's open requirements, as a range of the stack.
    start: usize,
    end: usize,
    /// In tests.
    bound: u32,
}

pub struct NarrowTree<const WORDS: usize> {
    nodes: Vec<Node<WORDS>>,
    /// The open requirements of each node on the path, with their undecided tests only.
    stack: Vec<Tests<WORDS>>,
    /// For each test, those that form a two-test requirement with it.
    partners: Vec<Tests<WORDS>>,
    cost_of_each: u64,
    ticks: u64,
}

impl<const WORDS: usize> NarrowTree<WORDS> {
    pub fn new(model: &Model) -> Self {
        let as_words =
            |at| model.column(at).iter().fold(Tests::NONE, |all, t| all.or(Tests::only(t.index())));
        let mut stack: Vec<Tests<WORDS>> = model.requirements().map(as_words).collect();
        stack.sort_by_key(|tests| tests.count());
        let mut partners = vec![Tests::NONE; model.test_count()];
        let bound = pack(&stack, &mut partners);
        let root =
            Node { kept: Tests::NONE, dropped: Tests::NONE, start: 0, end: stack.len(), bound };
        let cost_of_each = model.cost.first().copied().unwrap_or(1);
        Self { nodes: vec![root], stack, partners, cost_of_each, ticks: 0 }
    }
}

impl<const WORDS: usize> Search for NarrowTree<WORDS> {
    fn ticks(&self) -> u64 {
        self.ticks
    }

    fn run(&mut self, best: &mut Solution, ticks: u64, stop: Stop<'_>) {
        let mut limit = TickLimit::new(self.ticks, ticks, stop);
        while limit.allows(self.ticks)
            && let Some(node) = self.nodes.pop()
        {
            let best_size = best.cost.div_ceil(self.cost_of_each) as u32;
            if let Some(cover) = expand(self, node, best_size) {
                let tests: Vec<TestId> = words::ones(cover.0).map(TestId::new).collect();
                *best = Solution { cost: tests.len() as u64 * self.cost_of_each, tests };
            }
        }
    }
}

impl<'m, const WORDS: usize> SearchTree<'m> for NarrowTree<WORDS> {
    fn bound(&self) -> Option<u64> {
        self.nodes.iter().map(|node| u64::from(node.bound) * self.cost_of_each).min()
    }

    fn split_off(&mut self) -> Option<Box<dyn SearchTree<'m> + 'm>> {
        let node = (self.nodes.len() > 1).then(|| self.nodes.remove(0))?;
        let stack = self.stack[node.start..node.end].to_vec();
        let nodes = vec![Node { start: 0, end: stack.len(), ..node }];
        Some(Box::new(Self { nodes, stack, partners: self.partners.clone(), ..*self }))
    }
}

/// Pushes the node's children, or returns its cover if that is smaller than `best_size`.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt", "x86_64+popcnt"))]
fn expand<const WORDS: usize>(
    tree: &mut NarrowTree<WORDS>,
    node: Node<WORDS>,
    best_size: u32,
) -> Option<Tests<WORDS>> {
    let (length, start) = (node.end - node.start, node.end);
    tree.ticks += (40 + tree.partners.len() + (3 + WORDS) * length) as u64;
    tree.stack.resize(tree.stack.len().max(start + length), Tests::NONE);
    let (parents, above) = tree.stack.split_at_mut(start);
    let mut kept = node.kept;
    for tests in &parents[node.start..] {
        let left = tests.without(node.dropped);
        kept = kept.or(if left.count() == 1 { left } else { Tests::NONE });
    }
    let mut count = 0;
    for tests in &parents[node.start..] {
        above[count] = tests.without(node.dropped);
        count += usize::from(tests.and(kept) == Tests::NONE);
    }
    // Every requirement of the parent had two tests or more, and only one test was dropped, so
    // none is left empty.
    let open = &above[..count];
    let bound = node.bound.max(kept.count() + pack(open, &mut tree.partners));
    if bound >= best_size {
        return None;
    }
    if open.is_empty() {
        return Some(kept);
    }
    let test = Tests::only(busiest(open, &tree.partners));
    let child = Node { kept, dropped: Tests::NONE, start, end: start + count, bound };
    tree.nodes.push(Node { dropped: test, ..child });
    tree.nodes.push(Node { kept: kept.or(test), ..child });
    None
}

/// A least number of tests that these requirements need. Also fills `partners`.
#[inline(always)]
fn pack<const WORDS: usize>(open: &[Tests<WORDS>], partners: &mut [Tests<WORDS>]) -> u32 {
    partners.fill(Tests::NONE);
    let mut paired = Tests::NONE;
    for &tests in open.iter().filter(|tests| tests.count() == 2) {
        let a = tests.first().unwrap_or(0);
        let b = tests.without(Tests::only(a)).first().unwrap_or(0);
        partners[a] = partners[a].or(Tests::only(b));
        partners[b] = partners[b].or(Tests::only(a));
        paired = paired.or(tests);
    }
    let (mut needed, mut used) = (0, Tests::NONE);
    while let Some(first) = paired.first() {
        let mut group = Tests::only(first);
        let mut joinable = partners[first].and(paired);
        while let Some(next) = joinable.first() {
            group = group.or(Tests::only(next));
            joinable = joinable.and(partners[next]);
        }
        paired = paired.without(group);
        needed += group.count() - 1;
        used = used.or(if group.count() > 1 { group } else { Tests::NONE });
    }
    for &tests in open {
        if tests.and(used) == Tests::NONE {
            used = used.or(tests);
            needed += 1;
        }
    }
    needed
}

/// The test in the most two-test requirements or, if there are none, in the most requirements.
#[inline(always)]
fn busiest<const WORDS: usize>(open: &[Tests<WORDS>], partners: &[Tests<WORDS>]) -> usize {
    let (pairs, test) =
        (0..partners.len()).map(|test| (partners[test].count(), test)).fold((0, 0), Ord::max);
    if pairs > 0 {
        return test;
    }
    let smallest =
        open.iter().min_by_key(|tests| tests.count()).map_or([0; WORDS], |tests| tests.0);
    let requirements =
        |&test: &usize| open.iter().filter(|tests| words::has(&tests.0, test)).count();
    words::ones(smallest).max_by_key(requirements).unwrap_or(0)
}

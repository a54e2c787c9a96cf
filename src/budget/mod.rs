//! The most requirements within a cost: budgeted maximum coverage.

mod best;
mod greedy;
mod knapsack;
mod meter;

use self::best::Best;
use self::knapsack::{Knapsack, SCALE};
use self::meter::Meter;
use crate::bits::{Per, RequirementId, TestId};
use crate::problem::Model;
use crate::stop::Stop;

pub struct Request<'a> {
    /// From `merge_requirements`: all demands are 1, and a requirement is worth its `copies`.
    /// Costs may be 0.
    pub model: &'a Model,
    /// Must be in the suite. Together they cost at most `limit`.
    pub forced: &'a [TestId],
    /// In the model's cost units.
    pub limit: u64,
    /// Suites to start from, such as a minimum full cover. They may be over the limit, and may
    /// lack forced tests.
    pub starts: &'a [Vec<TestId>],
    pub seed: u64,
    /// About 1 ns each.
    pub ticks: u64,
    pub stop: Stop<'a>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Answer {
    /// Ascending. Includes the forced tests, and no other test that could go without loss.
    pub tests: Vec<TestId>,
    pub covered: u64,
    /// No suite within the limit covers more. Equal to `covered` when proven, by the weights or
    /// by exhaustive search.
    pub bound: u64,
    /// The certificate: for each requirement of the model, the weight of one of its copies, from
    /// 0 to `scale`.
    pub weights: Per<RequirementId, u64>,
    pub scale: u64,
}

pub fn most_covered(request: &Request<'_>) -> Answer {
    let Request { model, forced, limit, .. } = *request;
    let mut meter = Meter::new(u64::MAX, Stop::NEVER);
    let mut best = Best::of(request, greedy::greedy(model, limit, forced, &mut meter).0);
    for start in request.starts {
        best.offer(greedy::by_size_per_cost(model, start.iter().copied()));
    }
    let mut weights = Per::filled(SCALE, model.requirement_count());
    best.suite.tests.iter().for_each(|&test| model.row(test).iter().for_each(|at| weights[at] = 0));
    let room = limit - forced.iter().map(|&test| model.cost[test]).sum::<u64>();
    let all = model.copies.iter().map(|&copies| u64::from(copies)).sum();
    let bound = Knapsack::of(model, &weights, room, &mut meter).map_or(all, |k| k.bound().min(all));
    best.suite.tests.sort_unstable();
    Answer { tests: best.suite.tests, covered: best.covered, bound, weights, scale: SCALE }
}

//! Samples combinations by a random walk along the edge of the precondition.
//!
//! Only a datum that breaks at most one constraint can kill a mutant, and among many constraints
//! a uniform sample would have hardly any.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::domains::{CandidateRow, Domains};
use crate::generate::model::ParameterModel;
use crate::random::{self, Stream};

/// The share of steps that are kept although they lead away, so that the walk is never stuck.
const NOISE: f64 = 0.02;

pub struct CandidateWalk<'a> {
    model: &'a ParameterModel,
    domains: &'a Domains,
    stream: Stream,
    /// Where the walk stands, and the constraints that are broken there.
    values: Vec<u32>,
    broken: Vec<usize>,
    tried: Vec<u32>,
}

impl<'a> CandidateWalk<'a> {
    pub fn new(model: &'a ParameterModel, domains: &'a Domains, seed: u64) -> Self {
        let (mut stream, parameters) = (random::stream(seed, 0), 0..model.parameters.len());
        let values: Vec<u32> =
            parameters.map(|parameter| stream.random_range(0..domains.size(parameter))).collect();
        let broken = broken(model, &CandidateRow(domains, &values));
        Self { model, domains, stream, tried: values.clone(), values, broken }
    }

    /// Draws some parameters of one constraint anew: mostly of a broken one, if there is any.
    pub fn step(&mut self) -> &[u32] {
        let Self { model, domains, stream, .. } = self;
        let any = stream.random_range(0..model.constraints.len());
        let to_mend = self.broken.choose(stream).copied().filter(|_| stream.random_bool(0.8));
        let parameters = &model.constraints[to_mend.unwrap_or(any)].parameters;
        self.tried.clone_from(&self.values);
        while let Some(&parameter) = parameters.choose(stream) {
            self.tried[parameter] = stream.random_range(0..domains.size(parameter));
            if stream.random_bool(0.5) {
                break;
            }
        }
        let broken = broken(model, &CandidateRow(domains, &self.tried));
        if broken.len() <= self.broken.len() || stream.random_bool(NOISE) {
            self.values.clone_from(&self.tried);
            self.broken = broken;
        }
        &self.tried
    }
}

fn broken(model: &ParameterModel, row: &CandidateRow<'_>) -> Vec<usize> {
    (0..model.constraints.len())
        .filter(|&constraint| !row.obeys(&model.constraints[constraint].condition))
        .collect()
}

//! The JSON result. A field is never removed, and never changes its meaning.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::derivation::{StoredCut, StoredDerivation};
use super::json_cost::JsonCost;
use super::list::Listed;
use crate::bits::{Id, RequirementId};
use crate::import::ReadOptions;
use crate::matrix::{Cost, Matrix};
use crate::message::Warning;
use crate::policy::{Doubt, Policy};
use crate::reduce::{Algorithm, Change, Goal, Options, Outcome, Proof};

pub const FORMAT_VERSION: u32 = 2;

#[derive(Serialize)]
struct Document<'a> {
    format_version: u32,
    version: &'static str,
    algorithm: Algorithm,
    seed: u64,
    options: &'a StoredOptions,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    for_change: bool,
    tests: usize,
    requirements: usize,
    covered: usize,
    size: usize,
    cost: JsonCost,
    #[serde(skip_serializing_if = "Option::is_none")]
    shared_cost: Option<JsonCost>,
    lower_bound: Option<JsonCost>,
    #[serde(skip_serializing_if = "Option::is_none")]
    budget: Option<JsonCost>,
    #[serde(skip_serializing_if = "Option::is_none")]
    covered_bound: Option<usize>,
    optimal: bool,
    proof: Proof,
    reduction_rate: f64,
    warnings: &'a [Warning],
    selected: &'a [String],
    without_evidence: Vec<Staying>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dropped: Option<Vec<&'a str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    change: Option<Change>,
    uncoverable: Vec<&'a str>,
    lost_with_forbidden: Vec<&'a str>,
    uncovered: Vec<&'a str>,
    certificate: StoredCertificate,
}

/// A test that stays for want of evidence.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Staying {
    pub name: String,
    pub doubt: Doubt,
}

impl Staying {
    pub fn all(matrix: &Matrix, policy: &Policy) -> Vec<Self> {
        let named = |(test, doubt)| Self { name: matrix.tests.get(test).to_owned(), doubt };
        policy.staying().map(named).collect()
    }
}

/// All that was asked for, under the names of the flags.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StoredOptions {
    #[serde(flatten)]
    pub read: ReadOptions,
    #[serde(flatten)]
    pub reduce: Options,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct StoredCertificate {
    /// Of the weights alone.
    pub bound: JsonCost,
    /// A weight of `scale` is worth this cost or, under a budget, one requirement.
    pub unit: JsonCost,
    pub scale: u64,
    pub weights: Vec<StoredWeight>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cuts: Vec<StoredCut>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub search: Option<StoredDerivation>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct StoredWeight {
    /// The requirement's position in the input, from 0. Labels can repeat.
    pub index: usize,
    pub requirement: String,
    pub weight: u64,
}

pub fn write(
    out: &mut dyn Write,
    matrix: &Matrix,
    policy: &Policy,
    outcome: &Outcome,
    options: &StoredOptions,
    listed: Listed,
    is_for_change: bool,
) -> io::Result<()> {
    let certificate = &outcome.certificate;
    let weights =
        certificate.weights.iter().filter(|(at, _)| at.index() < matrix.requirements.len());
    let weights = weights.map(|&(at, weight)| StoredWeight {
        index: at.index(),
        requirement: matrix.requirements.get(at).to_owned(),
        weight,
    });
    let (budget, certified) = match outcome.goal {
        Goal::LeastCost { certified, .. } => (None, certified),
        Goal::MostCovered { budget, certified, .. } => (Some(budget), (certified as u64).into()),
    };
    let labels =
        |ids: &[RequirementId]| ids.iter().map(|&at| matrix.requirements.get(at)).collect();
    let dropped = || outcome.dropped().into_iter().map(|test| matrix.tests.get(test)).collect();
    let document = Document {
        format_version: FORMAT_VERSION,
        version: env!("CARGO_PKG_VERSION"),
        algorithm: options.reduce.algorithm,
        seed: options.reduce.seed,
        options,
        for_change: is_for_change,
        tests: outcome.tests(),
        requirements: outcome.requirements(),
        covered: outcome.covered(),
        size: outcome.selected().len(),
        cost: JsonCost(outcome.cost()),
        shared_cost: outcome.shared_cost.map(JsonCost),
        lower_bound: outcome.lower_bound().map(JsonCost),
        budget: budget.map(JsonCost),
        covered_bound: outcome.covered_bound(),
        optimal: outcome.is_optimal(),
        proof: outcome.proof(),
        reduction_rate: outcome.reduction_rate(),
        warnings: outcome.warnings(),
        selected: outcome.selected(),
        without_evidence: Staying::all(matrix, policy),
        dropped: (listed == Listed::Dropped).then(dropped),
        change: outcome.change,
        uncoverable: labels(&outcome.uncoverable),
        lost_with_forbidden: labels(&outcome.forbidden_loss),
        uncovered: labels(&outcome.uncovered),
        certificate: StoredCertificate {
            bound: JsonCost(
                budget.map_or(outcome.unit, |_| Cost::ONE).times(outcome.bound_of_weights),
            ),
            unit: JsonCost(outcome.unit),
            scale: outcome.certificate.scale,
            weights: weights.collect(),
            cuts: StoredCut::all(certificate, matrix.requirements.len()),
            search: outcome
                .certificate
                .search
                .as_ref()
                .map(|it| StoredDerivation::of(it, certified)),
        },
    };
    write_pretty(out, &document)
}

/// The layout of every JSON document that the program writes.
pub fn write_pretty(out: &mut dyn Write, document: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, document)?;
    writeln!(out)
}

//! One run as the figures that are written.

use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::setting::EntrantFailure;
use super::trial::{EntrantTrial, Passed};
use crate::bits::TestId;
use crate::export::amounts::gap;
use crate::export::json_cost::JsonCost;
use crate::matrix::{Cost, NameIndex};

#[derive(Serialize)]
pub struct EntrantRun {
    pub seed: u64,
    /// As a cost.
    pub budget: Option<JsonCost>,
    pub seconds: f64,
    /// Until an external reducer had read its input, if that could be seen.
    pub startup_seconds: Option<f64>,
    pub net_seconds: f64,
    #[serde(flatten)]
    pub figures: Option<Figures>,
    pub failure: Option<EntrantFailure>,
}

#[derive(Serialize)]
pub struct Figures {
    pub size: usize,
    pub cost: JsonCost,
    /// The cost in the subject's unit.
    #[serde(skip)]
    pub units: u64,
    pub covered: usize,
    pub covered_share: f64,
    pub reduction_rate: f64,
    pub gap: Option<f64>,
    #[serde(skip)]
    pub meets_bound: bool,
    pub kept: Option<f64>,
    pub random_kept: Option<f64>,
    pub lost: Option<f64>,
    pub apfd: Option<f64>,
    pub apfdc: Option<f64>,
    /// Seconds and cost: each time that a search improved, and its end.
    pub trace: Vec<(f64, JsonCost)>,
    selected: Selected,
}

/// A sweep holds millions of these tests, so they get their names only as they are written.
struct Selected {
    names: Arc<NameIndex<TestId>>,
    tests: Vec<TestId>,
}

impl Serialize for Selected {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.tests.iter().map(|&test| self.names.get(test)))
    }
}

/// What the runs on one subject, within one budget, are measured against.
pub struct Yardstick<'a> {
    pub names: &'a Arc<NameIndex<TestId>>,
    pub requirements: usize,
    pub unit: Cost,
    pub budget: Option<JsonCost>,
    /// On the cost in units or, within a budget, on the requirements covered.
    pub bound: u64,
}

impl Yardstick<'_> {
    pub fn run(
        &self,
        EntrantTrial { seed, seconds, startup_seconds, result }: EntrantTrial,
    ) -> EntrantRun {
        let (figures, failure) = match result {
            Ok(passed) => (Some(self.figures(passed)), None),
            Err(failure) => (None, Some(failure)),
        };
        let net_seconds = seconds - startup_seconds.unwrap_or(0.0);
        EntrantRun {
            seed,
            budget: self.budget,
            seconds,
            startup_seconds,
            net_seconds,
            figures,
            failure,
        }
    }

    fn figures(&self, passed: Passed) -> Figures {
        let Passed { tests, cost, covered, detection, trace, .. } = passed;
        let reached = if self.budget.is_some() { covered as u64 } else { cost };
        let all = self.names.len();
        Figures {
            size: tests.len(),
            cost: JsonCost(self.unit.times(cost)),
            units: cost,
            covered,
            covered_share: share_covered(covered, self.requirements),
            reduction_rate: (all - tests.len()) as f64 / all.max(1) as f64,
            gap: gap(reached as f64, self.bound as f64),
            meets_bound: reached == self.bound,
            kept: detection.map(|it| it.kept),
            random_kept: detection.map(|it| it.kept_by_chance),
            lost: detection.map(|it| it.lost),
            apfd: detection.map(|it| it.apfd),
            apfdc: detection.map(|it| it.apfdc),
            trace: trace.iter().map(|&(at, cost)| (at, JsonCost(self.unit.times(cost)))).collect(),
            selected: Selected { names: Arc::clone(self.names), tests },
        }
    }
}

fn share_covered(covered: usize, requirements: usize) -> f64 {
    if requirements == 0 { 1.0 } else { covered as f64 / requirements as f64 }
}

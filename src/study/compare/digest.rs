//! The runs on one subject as figures: each run, and each entrant's summary.

use serde::Serialize;

use super::contrast::{Contrast, contrasts};
use super::subject::Trials;
use super::trial::{Failure, Passed, Trial};
use super::{Plan, Subject};
use crate::bits::ids;
use crate::export::json::Number;
use crate::matrix::Cost;
use crate::study::statistics::Spread;

#[derive(Serialize)]
pub struct SubjectDigest {
    pub input: String,
    pub read_as: String,
    pub tests: usize,
    pub requirements: usize,
    pub has_costs: bool,
    pub full_cost: Number,
    /// The least cost that any run reached.
    pub best: Number,
    pub lower_bound: Number,
    pub optimal: bool,
    pub evaluated_on: Option<EvaluatedOn>,
    /// In the order of the plan's entrants.
    pub algorithms: Vec<Digest>,
}

#[derive(Serialize)]
pub struct EvaluatedOn {
    pub input: String,
    pub requirements: usize,
}

/// The figures are over the runs that passed.
#[derive(Serialize)]
pub struct Digest {
    pub algorithm: String,
    pub failed: usize,
    /// How many runs reached the optimum, if that is known.
    pub optimum_hits: Option<usize>,
    pub size: Option<Spread>,
    pub cost: Option<Spread>,
    pub reduction_rate: Option<Spread>,
    pub gap: Option<Spread>,
    pub seconds: Option<Spread>,
    pub kept: Option<Spread>,
    pub random_kept: Option<Spread>,
    pub cost_test: Option<Contrast>,
    pub time_test: Option<Contrast>,
    pub runs: Vec<Run>,
}

#[derive(Serialize)]
pub struct Run {
    pub seed: u64,
    pub seconds: f64,
    #[serde(flatten)]
    pub figures: Option<Figures>,
    pub failure: Option<Failure>,
}

#[derive(Serialize)]
pub struct Figures {
    pub size: usize,
    pub cost: Number,
    /// The cost in the subject's unit.
    #[serde(skip)]
    pub units: u64,
    pub reduction_rate: f64,
    /// The cost above the bound, as a share of the bound. `None` above a bound of zero.
    pub gap: Option<f64>,
    pub kept: Option<f64>,
    pub random_kept: Option<f64>,
    /// Seconds and cost: each time that a search improved, and its end.
    pub trace: Vec<(f64, Number)>,
}

impl SubjectDigest {
    pub(super) fn of(subject: &Subject, plan: &Plan, trials: Trials) -> Self {
        let (matrix, policy) = (&subject.matrix, subject.policy());
        let (tests, unit) = (matrix.tests.len(), policy.unit(matrix));
        let passed = || trials.by_entrant.iter().flatten().flat_map(|trial| &trial.result);
        let best = passed().map(|run| run.cost).fold(trials.best, u64::min);
        let bound = passed().map(|run| run.bound).fold(trials.bound, u64::max);
        let optimum = (best == bound).then(|| unit.times(best));
        let run = |Trial { seed, seconds, result }| Run {
            seed,
            seconds,
            figures: result.as_ref().ok().map(|passed| Figures::of(passed, tests, unit, bound)),
            failure: result.err(),
        };
        let mut algorithms: Vec<Digest> = (plan.entrants.iter().zip(trials.by_entrant))
            .map(|(entrant, own)| Digest::of(&entrant.name, own.into_iter().map(run), optimum))
            .collect();
        let costs = contrasts(&algorithms, plan, |_, figures| figures.cost.0.to_f64());
        let times = contrasts(&algorithms, plan, |run, _| run.seconds);
        for (digest, tests) in algorithms.iter_mut().zip(costs.into_iter().zip(times)) {
            (digest.cost_test, digest.time_test) = tests;
        }
        Self {
            input: subject.name.clone(),
            read_as: matrix.understood_as.clone(),
            tests,
            requirements: trials.requirements,
            has_costs: matrix.costs.is_some(),
            full_cost: Number(unit.times(policy.total(matrix, ids(tests)))),
            best: Number(unit.times(best)),
            lower_bound: Number(unit.times(bound)),
            optimal: optimum.is_some(),
            evaluated_on: subject.evaluation.as_ref().map(|other| EvaluatedOn {
                input: other.name.clone(),
                requirements: other.requirements(),
            }),
            algorithms,
        }
    }
}

impl Figures {
    fn of(passed: &Passed, tests: usize, unit: Cost, bound: u64) -> Self {
        let excess = passed.cost.saturating_sub(bound);
        Self {
            size: passed.size,
            cost: Number(unit.times(passed.cost)),
            units: passed.cost,
            reduction_rate: (tests - passed.size) as f64 / tests.max(1) as f64,
            gap: (bound > 0 || excess == 0).then(|| excess as f64 / bound.max(1) as f64),
            kept: passed.kept.map(|kept| kept.share),
            random_kept: passed.kept.map(|kept| kept.by_chance),
            trace: passed.trace.iter().map(|&(at, cost)| (at, Number(unit.times(cost)))).collect(),
        }
    }
}

impl Digest {
    fn of(name: &str, runs: impl Iterator<Item = Run>, optimum: Option<Cost>) -> Self {
        let runs: Vec<Run> = runs.collect();
        let passed = || runs.iter().flat_map(|run| &run.figures);
        let spread = |figure: fn(&Figures) -> Option<f64>| {
            Spread::of(passed().map(figure).collect::<Option<Vec<_>>>()?)
        };
        let times = runs.iter().filter(|run| run.figures.is_some()).map(|run| run.seconds);
        Self {
            algorithm: name.to_owned(),
            failed: runs.len() - passed().count(),
            optimum_hits: optimum.map(|cost| passed().filter(|run| run.cost.0 == cost).count()),
            size: spread(|run| Some(run.size as f64)),
            cost: spread(|run| Some(run.cost.0.to_f64())),
            reduction_rate: spread(|run| Some(run.reduction_rate)),
            gap: spread(|run| run.gap),
            seconds: Spread::of(times),
            kept: spread(|run| run.kept),
            random_kept: spread(|run| run.random_kept),
            cost_test: None,
            time_test: None,
            runs,
        }
    }

    pub fn passed(&self) -> impl Iterator<Item = (&Run, &Figures)> {
        self.runs.iter().filter_map(|run| Some((run, run.figures.as_ref()?)))
    }

    pub fn first_failure(&self) -> Option<&Failure> {
        self.runs.iter().find_map(|run| run.failure.as_ref())
    }
}

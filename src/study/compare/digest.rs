//! The runs on one subject, summed up for each entrant and budget.

use std::sync::Arc;

use serde::Serialize;

use super::contrast::{Contrast, contrasts};
use super::measure::{Measure, SignificanceTests};
use super::run::{EntrantRun, Figures, Yardstick};
use super::setting::EntrantFailure;
use super::subject::{Round, Trials};
use super::{StudyPlan, StudySubject};
use crate::bits::ids;
use crate::export::json_cost::JsonCost;
use crate::policy::CostLimit;
use crate::study::statistics::{Spread, mean};

#[derive(Serialize)]
pub struct SubjectDigest {
    pub input: String,
    pub read_as: String,
    pub tests: usize,
    pub requirements: usize,
    pub has_costs: bool,
    pub full_cost: JsonCost,
    /// The least cost of any full cover that was found.
    pub best: JsonCost,
    pub lower_bound: JsonCost,
    pub optimal: bool,
    pub budgets: Vec<BudgetDigest>,
    pub evaluated_on: Option<EvaluatedOn>,
    /// For each budget in turn, in the order of the plan's entrants.
    pub algorithms: Vec<Digest>,
}

#[derive(Serialize)]
pub struct BudgetDigest {
    pub stated_budget: CostLimit,
    pub budget: JsonCost,
    /// The most that any run covered.
    pub covered: u64,
    pub covered_bound: u64,
    pub optimal: bool,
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
    pub stated_budget: Option<CostLimit>,
    pub budget: Option<JsonCost>,
    pub failed: usize,
    /// How many runs reached the optimum, if that is known.
    pub optimum_hits: Option<usize>,
    pub size: Option<Spread>,
    pub cost: Option<Spread>,
    pub covered: Option<Spread>,
    pub covered_share: Option<Spread>,
    pub reduction_rate: Option<Spread>,
    pub gap: Option<Spread>,
    pub seconds: Option<Spread>,
    pub startup_seconds: Option<Spread>,
    pub net_seconds: Option<Spread>,
    pub kept: Option<Spread>,
    pub random_kept: Option<Spread>,
    pub lost: Option<Spread>,
    pub apfd: Option<Spread>,
    pub apfdc: Option<Spread>,
    #[serde(flatten)]
    pub tests: SignificanceTests<Contrast>,
    pub runs: Vec<EntrantRun>,
}

impl SubjectDigest {
    pub(super) fn of(subject: &StudySubject, plan: &StudyPlan, trials: Trials) -> Self {
        let (matrix, policy) = (&subject.matrix, subject.policy());
        let (names, unit) = (Arc::new(matrix.tests.clone()), policy.unit(matrix));
        let Trials { mut cover, requirements, rounds } = trials;
        let (mut budgets, mut algorithms) = (Vec::new(), Vec::new());
        for (round, stated_budget) in rounds.into_iter().zip(plan.scenarios()) {
            let (optimum, Round { budget, by_entrant, .. }) = (round.optimum(), round);
            let (budget, optimal) = (budget.map(JsonCost), optimum.best == optimum.bound);
            let yardstick =
                Yardstick { names: &names, requirements, unit, budget, bound: optimum.bound };
            let digest = |(entrant, trials): (&super::Entrant, Vec<_>)| {
                let runs = trials.into_iter().map(|trial| yardstick.run(trial)).collect();
                Digest { stated_budget, budget, ..Digest::of(&entrant.name, runs, optimal) }
            };
            let mut digests: Vec<_> = plan.entrants.iter().zip(by_entrant).map(digest).collect();
            add_contrasts(&mut digests, plan);
            algorithms.extend(digests);
            match stated_budget.zip(budget) {
                Some((stated_budget, budget)) => budgets.push(BudgetDigest {
                    stated_budget,
                    budget,
                    covered: optimum.best,
                    covered_bound: optimum.bound,
                    optimal,
                }),
                None => cover = optimum,
            }
        }
        Self {
            input: subject.name.clone(),
            read_as: matrix.understood_as.clone(),
            tests: names.len(),
            requirements,
            has_costs: matrix.costs.is_some(),
            full_cost: JsonCost(unit.times(policy.total(matrix, ids(names.len())))),
            best: JsonCost(unit.times(cover.best)),
            lower_bound: JsonCost(unit.times(cover.bound)),
            optimal: cover.best == cover.bound,
            budgets,
            evaluated_on: subject.evaluation.as_ref().map(|other| EvaluatedOn {
                input: other.name.clone(),
                requirements: other.requirements(),
            }),
            algorithms,
        }
    }

    /// The entrants within each budget, or just once if there is none.
    pub fn by_budget(&self) -> impl Iterator<Item = &[Digest]> {
        self.algorithms.chunk_by(|a, b| a.stated_budget == b.stated_budget)
    }

    /// An entrant's typical figure, as the mean over the budgets. `None` if any of its runs failed.
    pub fn overall(&self, entrant: usize, measure: Measure) -> Option<f64> {
        let each = self.by_budget().map(|digests| digests[entrant].whole()?.typical(measure));
        mean(each.collect::<Option<Vec<_>>>()?)
    }
}

fn add_contrasts(digests: &mut [Digest], plan: &StudyPlan) {
    for measure in Measure::ALL {
        let samples: Vec<_> = digests.iter().map(|digest| digest.sample(measure)).collect();
        let family = contrasts(&samples, plan.baseline_position());
        digests.iter_mut().zip(family).for_each(|(digest, test)| digest.tests.set(measure, test));
    }
}

impl Digest {
    fn of(name: &str, runs: Vec<EntrantRun>, is_optimum_known: bool) -> Self {
        let passed = || runs.iter().filter_map(|run| Some((run, run.figures.as_ref()?)));
        let spread = |figure: fn(&Figures) -> Option<f64>| {
            Spread::of(passed().map(|(_, measured)| figure(measured)).collect::<Option<Vec<_>>>()?)
        };
        let times =
            |time: fn(&EntrantRun) -> Option<f64>| Spread::of(passed().filter_map(|it| time(it.0)));
        Self {
            algorithm: name.to_owned(),
            stated_budget: None,
            budget: None,
            failed: runs.len() - passed().count(),
            optimum_hits: is_optimum_known.then(|| passed().filter(|it| it.1.meets_bound).count()),
            size: spread(|run| Some(run.size as f64)),
            cost: spread(|run| Some(run.cost.0.to_f64())),
            covered: spread(|run| Some(run.covered as f64)),
            covered_share: spread(|run| Some(run.covered_share)),
            reduction_rate: spread(|run| Some(run.reduction_rate)),
            gap: spread(|run| run.gap),
            seconds: times(|run| Some(run.seconds)),
            startup_seconds: times(|run| run.startup_seconds),
            net_seconds: times(|run| Some(run.net_seconds)),
            kept: spread(|run| run.kept),
            random_kept: spread(|run| run.random_kept),
            lost: spread(|run| run.lost),
            apfd: spread(|run| run.apfd),
            apfdc: spread(|run| run.apfdc),
            tests: SignificanceTests::default(),
            runs,
        }
    }

    pub fn passed(&self) -> impl Iterator<Item = (&EntrantRun, &Figures)> {
        self.runs.iter().filter_map(|run| Some((run, run.figures.as_ref()?)))
    }

    pub fn sample(&self, measure: Measure) -> Vec<f64> {
        self.runs.iter().filter_map(|run| measure.of(run)).collect()
    }

    /// The median of times, and the mean of anything else.
    pub fn typical(&self, measure: Measure) -> Option<f64> {
        let spread = Spread::of(self.sample(measure))?;
        Some(if measure.is_time() { spread.median } else { spread.mean })
    }

    /// `None` if a run failed, or if there was no time for any.
    pub fn whole(&self) -> Option<&Self> {
        (self.failed == 0 && !self.runs.is_empty()).then_some(self)
    }

    pub fn first_failure(&self) -> Option<&EntrantFailure> {
        self.runs.iter().find_map(|run| run.failure.as_ref())
    }
}

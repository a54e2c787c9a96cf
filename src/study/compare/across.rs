//! Each entrant over all subjects, and against the baseline with the subjects as pairs.

use num_integer::Integer;
use serde::Serialize;

use super::measure::{Measure, SignificanceTests, without_rounding_error};
use super::{Digest, StudyPlan, SubjectDigest};
use crate::policy::CostLimit;
use crate::study::statistics::{holm, mean, wilcoxon};

/// Over the subjects on which every run of the entrant passed. Each subject weighs the same.
#[derive(Serialize)]
pub struct Across {
    pub algorithm: String,
    pub stated_budget: Option<CostLimit>,
    pub subjects: usize,
    pub covered_share: Option<f64>,
    pub reduction_rate: Option<f64>,
    pub gap: Option<f64>,
    /// The share of runs that reached the optimum, where that is known.
    pub optimum_share: Option<f64>,
    pub kept: Option<f64>,
    pub random_kept: Option<f64>,
    pub lost: Option<f64>,
    pub apfd: Option<f64>,
    pub apfdc: Option<f64>,
    /// Of each subject's typical figure.
    #[serde(flatten)]
    pub tests: SignificanceTests<Paired>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Paired {
    #[serde(flatten)]
    pub effect: Effect,
    pub lower: usize,
    pub equal: usize,
    pub higher: usize,
    pub w: f64,
    pub p: f64,
    pub p_holm: f64,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    /// The geometric mean of the entrant's cost or time over the baseline's.
    Ratio(f64),
    /// The mean of the entrant's share less the baseline's.
    Difference(f64),
}

/// For each budget in turn, in the order of the plan's entrants.
pub fn across(subjects: &[SubjectDigest], plan: &StudyPlan) -> Vec<Across> {
    let within_budget = |at: usize| {
        let rows: Vec<_> =
            subjects.iter().filter_map(|subject| subject.by_budget().nth(at)).collect();
        let mut all: Vec<_> = (0..plan.entrants.len()).map(|at| Across::of(&rows, at)).collect();
        for measure in Measure::ALL {
            let mut family: Vec<_> =
                (0..all.len()).map(|entrant| Paired::of(&rows, plan, entrant, measure)).collect();
            holm(family.iter_mut().flatten().map(|test| &mut test.p_holm));
            all.iter_mut().zip(family).for_each(|(across, test)| across.tests.set(measure, test));
        }
        all
    };
    let budgets = if subjects.len() > 1 { plan.scenarios().len() } else { 0 };
    (0..budgets).flat_map(within_budget).collect()
}

impl Across {
    /// `subjects` holds the entrants of each, within one budget.
    fn of(subjects: &[&[Digest]], entrant: usize) -> Self {
        let complete = || subjects.iter().filter_map(|digests| digests[entrant].whole());
        let mean_of = |figure: fn(&Digest) -> Option<f64>| mean(complete().filter_map(figure));
        Self {
            algorithm: subjects[0][entrant].algorithm.clone(),
            stated_budget: subjects[0][entrant].stated_budget,
            subjects: complete().count(),
            covered_share: mean_of(|digest| Some(digest.covered_share?.mean)),
            reduction_rate: mean_of(|digest| Some(digest.reduction_rate?.mean)),
            gap: mean_of(|digest| Some(digest.gap?.mean)),
            optimum_share: mean_of(|digest| {
                Some(digest.optimum_hits? as f64 / digest.runs.len() as f64)
            }),
            kept: mean_of(|digest| Some(digest.kept?.mean)),
            random_kept: mean_of(|digest| Some(digest.random_kept?.mean)),
            lost: mean_of(|digest| Some(digest.lost?.mean)),
            apfd: mean_of(|digest| Some(digest.apfd?.mean)),
            apfdc: mean_of(|digest| Some(digest.apfdc?.mean)),
            tests: SignificanceTests::default(),
        }
    }

    /// The mean of a measure that is a share.
    pub fn share(&self, measure: Measure) -> Option<f64> {
        match measure {
            Measure::Covered => self.stated_budget.and(self.covered_share),
            Measure::Lost => self.lost,
            Measure::Apfd => self.apfd,
            Measure::Apfdc => self.apfdc,
            Measure::Cost | Measure::Time | Measure::NetTime => None,
        }
    }
}

impl Paired {
    fn of(
        subjects: &[&[Digest]],
        plan: &StudyPlan,
        entrant: usize,
        measure: Measure,
    ) -> Option<Self> {
        let baseline = plan.baseline_position().filter(|&baseline| baseline != entrant)?;
        let of_subject = |digests: &&[Digest]| {
            difference(digests[entrant].whole()?, digests[baseline].whole()?, measure)
        };
        let differences: Vec<f64> = subjects.iter().filter_map(of_subject).collect();
        let count = |is_it: fn(f64) -> bool| differences.iter().filter(|&&d| is_it(d)).count();
        let (mean, test) = (mean(differences.iter().copied())?, wilcoxon(&differences));
        let is_ratio = measure == Measure::Cost || measure.is_time();
        Some(Self {
            effect: if is_ratio { Effect::Ratio(mean.exp()) } else { Effect::Difference(mean) },
            lower: count(|d| d < 0.0),
            equal: count(|d| d == 0.0),
            higher: count(|d| d > 0.0),
            w: test.w,
            p: test.p,
            p_holm: test.p,
        })
    }
}

/// Subjects differ in scale, so costs and times differ by their logarithms. A pair of those with
/// only one zero has no difference, and is left out.
fn difference(digest: &Digest, base: &Digest, measure: Measure) -> Option<f64> {
    let (digest, base) = match measure {
        Measure::Cost => mean_costs(digest, base),
        _ if measure.is_time() => (digest.typical(measure)?, base.typical(measure)?),
        _ => {
            return Some(without_rounding_error(digest.typical(measure)? - base.typical(measure)?));
        }
    };
    Some(if digest == base { 0.0 } else { digest.ln() - base.ln() }).filter(|d| d.is_finite())
}

/// In lowest terms, so that equal ratios are equal to the last bit.
fn mean_costs(digest: &Digest, base: &Digest) -> (f64, f64) {
    let scaled = |one: &Digest, other: &Digest| {
        one.passed().map(|(_, run)| u128::from(run.units)).sum::<u128>() * other.runs.len() as u128
    };
    let (digest, base) = (scaled(digest, base), scaled(base, digest));
    let divisor = digest.gcd(&base).max(1);
    ((digest / divisor) as f64, (base / divisor) as f64)
}

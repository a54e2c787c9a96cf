//! Each entrant over all subjects, and against the baseline with the subjects as pairs.

use num_integer::Integer;
use serde::Serialize;

use super::{Digest, Plan, SubjectDigest};
use crate::study::statistics::{holm, mean, wilcoxon};

/// Over the subjects on which every run of the entrant passed. Each subject weighs the same.
#[derive(Serialize)]
pub struct Across {
    pub algorithm: String,
    pub subjects: usize,
    pub reduction_rate: Option<f64>,
    pub gap: Option<f64>,
    /// The share of runs that reached the optimum, where that is known.
    pub optimum_share: Option<f64>,
    pub kept: Option<f64>,
    pub random_kept: Option<f64>,
    /// Of the mean costs.
    pub cost_test: Option<Paired>,
    /// Of the median times.
    pub time_test: Option<Paired>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Paired {
    /// The geometric mean of the entrant's figure over the baseline's.
    pub ratio: f64,
    pub lower: usize,
    pub equal: usize,
    pub higher: usize,
    pub w: f64,
    pub p: f64,
    pub p_holm: f64,
}

pub fn across(subjects: &[SubjectDigest], plan: &Plan) -> Vec<Across> {
    let entrants = if subjects.len() > 1 { plan.entrants.len() } else { 0 };
    let mut all: Vec<Across> = (0..entrants).map(|at| Across::of(subjects, plan, at)).collect();
    holm(all.iter_mut().flat_map(|across| &mut across.cost_test).map(|test| &mut test.p_holm));
    holm(all.iter_mut().flat_map(|across| &mut across.time_test).map(|test| &mut test.p_holm));
    all
}

fn whole(subject: &SubjectDigest, entrant: usize) -> Option<&Digest> {
    Some(&subject.algorithms[entrant]).filter(|own| own.failed == 0 && !own.runs.is_empty())
}

impl Across {
    fn of(subjects: &[SubjectDigest], plan: &Plan, entrant: usize) -> Self {
        let own = || subjects.iter().filter_map(|subject| whole(subject, entrant));
        let mean_of = |figure: fn(&Digest) -> Option<f64>| mean(own().filter_map(figure));
        let paired = |figures: fn(&Digest, &Digest) -> Option<(f64, f64)>| {
            let baseline = plan.baseline_position().filter(|&baseline| baseline != entrant)?;
            let pair = |subject| figures(whole(subject, entrant)?, whole(subject, baseline)?);
            Paired::of(subjects.iter().filter_map(pair))
        };
        Self {
            algorithm: plan.entrants[entrant].name.clone(),
            subjects: own().count(),
            reduction_rate: mean_of(|own| Some(own.reduction_rate?.mean)),
            gap: mean_of(|own| Some(own.gap?.mean)),
            optimum_share: mean_of(|own| Some(own.optimum_hits? as f64 / own.runs.len() as f64)),
            kept: mean_of(|own| Some(own.kept?.mean)),
            random_kept: mean_of(|own| Some(own.random_kept?.mean)),
            cost_test: paired(|own, base| Some(mean_costs(own, base))),
            time_test: paired(|own, base| Some((own.seconds?.median, base.seconds?.median))),
        }
    }
}

/// In lowest terms, so that equal ratios are equal to the last bit.
fn mean_costs(own: &Digest, base: &Digest) -> (f64, f64) {
    let scaled = |one: &Digest, other: &Digest| {
        one.passed().map(|(_, run)| u128::from(run.units)).sum::<u128>() * other.runs.len() as u128
    };
    let (own, base) = (scaled(own, base), scaled(base, own));
    let divisor = own.gcd(&base).max(1);
    ((own / divisor) as f64, (base / divisor) as f64)
}

impl Paired {
    /// Subjects differ in scale, so the differences are those of logarithms. A pair with only one
    /// zero has none, and is left out.
    fn of(pairs: impl Iterator<Item = (f64, f64)>) -> Option<Self> {
        let difference =
            |(own, base): (f64, f64)| if own == base { 0.0 } else { own.ln() - base.ln() };
        let differences: Vec<f64> = pairs.map(difference).filter(|d| d.is_finite()).collect();
        let count = |is_it: fn(f64) -> bool| differences.iter().filter(|&&d| is_it(d)).count();
        let test = wilcoxon(&differences);
        Some(Self {
            ratio: mean(differences.iter().copied())?.exp(),
            lower: count(|d| d < 0.0),
            equal: count(|d| d == 0.0),
            higher: count(|d| d > 0.0),
            w: test.w,
            p: test.p,
            p_holm: test.p,
        })
    }
}

//! Each entrant against the baseline, within one subject.

use serde::Serialize;

use super::Plan;
use super::digest::{Digest, Figures, Run};
use crate::study::statistics::{holm, mann_whitney};

#[derive(Clone, Copy, Serialize)]
pub struct Contrast {
    pub u: f64,
    /// The chance that a run has a higher figure than one of the baseline; a tie counts half.
    pub a12: f64,
    pub p: f64,
    /// Corrected for the number of entrants that were tested on this figure.
    pub p_holm: f64,
}

/// `None` for the baseline, and where either has no run that passed.
pub fn contrasts(
    digests: &[Digest],
    plan: &Plan,
    figure: fn(&Run, &Figures) -> f64,
) -> Vec<Option<Contrast>> {
    let sample = |at: usize| {
        let sample: Vec<f64> = digests[at].passed().map(|(run, own)| figure(run, own)).collect();
        (!sample.is_empty()).then_some(sample)
    };
    let contrast = |at| {
        let baseline = plan.baseline_position().filter(|&baseline| baseline != at)?;
        let test = mann_whitney(&sample(at)?, &sample(baseline)?);
        Some(Contrast { u: test.u, a12: test.a12, p: test.p, p_holm: test.p })
    };
    let mut all: Vec<_> = (0..digests.len()).map(contrast).collect();
    holm(all.iter_mut().flatten().map(|contrast| &mut contrast.p_holm));
    all
}

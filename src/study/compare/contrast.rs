//! Each entrant against the baseline, within one subject and budget.

use serde::Serialize;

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

/// One for each entrant's sample. The baseline gets none, and there is none where either side is empty.
pub fn contrasts(samples: &[Vec<f64>], baseline: Option<usize>) -> Vec<Option<Contrast>> {
    let sample = |at: usize| Some(&samples[at]).filter(|it| !it.is_empty());
    let contrast = |at| {
        let baseline = baseline.filter(|&baseline| baseline != at)?;
        let test = mann_whitney(sample(at)?, sample(baseline)?);
        Some(Contrast { u: test.u, a12: test.a12, p: test.p, p_holm: test.p })
    };
    let mut family: Vec<_> = (0..samples.len()).map(contrast).collect();
    holm(family.iter_mut().flatten().map(|contrast| &mut contrast.p_holm));
    family
}

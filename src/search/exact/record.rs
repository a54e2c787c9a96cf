//! Searches a part once more, now that its optimum is known, and writes each step down.

use super::Recordable;
use crate::search::Incumbent;
use crate::stop::Stop;
use crate::verify::ProofStep;

/// About half a second.
const MOST_TICKS: u64 = 500_000_000;
const TICKS_BETWEEN_CHECKS: u64 = 200_000;

/// The trees of one result hold at most so many numbers, which is a few megabytes of JSON.
pub const MOST_PROOF_SIZE: usize = 400_000;

/// `None` if the steps would be too many, or take too long.
pub(super) fn record<'m>(
    mut tree: impl Recordable<'m>,
    incumbent: &Incumbent,
    stop: Stop<'_>,
) -> Option<Vec<ProofStep>> {
    let (mut best, mut steps, mut size) = (incumbent.best.clone(), Vec::new(), 0);
    while tree.bound().is_some() {
        if tree.ticks() > MOST_TICKS || size > MOST_PROOF_SIZE || stop.is_due() {
            return None;
        }
        *tree.steps() = Some(Vec::new());
        tree.run(&mut best, TICKS_BETWEEN_CHECKS, stop);
        let more = tree.steps().take()?;
        size += more.iter().map(ProofStep::size).sum::<usize>();
        steps.extend(more);
    }
    Some(steps)
}

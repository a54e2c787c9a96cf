//! The findings, for a person.

use super::InputSpace;
use super::achieved::{Achieved, Closest};
use super::archive::BranchProgress;
use super::findings::PathFindings;
use super::run::Branch;
use crate::message::{counted, grouped};

/// A longer path is left to the JSON.
const MOST_SHOWN_DECISIONS: usize = 20;

impl PathFindings {
    pub fn summary(&self, space: &InputSpace) -> String {
        let evaluations = counted(self.evaluations as usize, "evaluation");
        match &self.achieved {
            Achieved::Path { target, is_taken: true, .. } => {
                format!("Took the path {} after {evaluations}.", self.shown(target))
            }
            Achieved::Path { target, closest, .. } => {
                let closest =
                    closest.as_ref().map(|nearest| self.departure(nearest, target, space));
                let (path, closest) = (self.shown(target), closest.unwrap_or_default());
                format!("No input took the path {path} in {evaluations}.{closest}")
            }
            Achieved::Branches { branches, candidates, is_minimum, .. } => {
                let missing: Vec<_> =
                    branches.iter().filter(|(_, progress)| !progress.is_reached).collect();
                let (all, reached) = (grouped(branches.len()), branches.len() - missing.len());
                let mut text = match (branches.len(), missing.len()) {
                    (0, _) => format!("Found no branches in {evaluations}."),
                    _ => {
                        format!("Reached {} of {all} branches in {evaluations}.", grouped(reached))
                    }
                };
                let proof = if *is_minimum { ", the proven minimum" } else { "" };
                let (kept, all) = (grouped(self.tests.len()), counted(*candidates, "input"));
                text += &match candidates {
                    0 => "\nNo call ended, so there is no test.".to_owned(),
                    _ => format!("\nKept {kept} of {all} with different branches{proof}."),
                };
                text.extend(missing.iter().map(|(branch, progress)| self.miss(*branch, progress)));
                text
            }
        }
    }

    fn shown(&self, path: &[Branch]) -> String {
        match path.len() {
            ..=MOST_SHOWN_DECISIONS => self.decisions.path(path),
            length => format!("of {}", counted(length, "decision")),
        }
    }

    fn departure(&self, closest: &Closest, target: &[Branch], space: &InputSpace) -> String {
        let name = |branch| self.decisions.name(branch);
        let instead =
            closest.instead.map_or("ends".into(), |taken| format!("takes {}", name(taken)));
        let (followed, wanted) = (counted(closest.followed, "decision"), target[closest.followed]);
        let (input, wanted) = (space.shown(&closest.point), name(wanted));
        format!(
            "\nThe closest, {input}, follows it for {followed}, then {instead} in place of {wanted}."
        )
    }

    fn miss(&self, branch: Branch, progress: &BranchProgress) -> String {
        let (name, source) = (self.decisions.name(branch), self.decisions.source(branch));
        let note = match progress {
            BranchProgress { is_unconfirmed: true, .. } => " (only during the search)",
            BranchProgress { is_seen: true, .. } => " (only by calls that did not end)",
            _ => "",
        };
        format!("\nNot reached: {name}, {source}{note}")
    }
}

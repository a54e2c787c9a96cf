//! The entrants ranked across the subjects, by Friedman's test and Nemenyi's.

use std::ops::RangeInclusive;

use serde::Serialize;

use super::{Measure, StudyPlan, SubjectDigest};
use crate::study::statistics::{SIGNIFICANCE, critical_difference, friedman};

#[derive(Serialize)]
pub struct Ranking {
    pub measure: Measure,
    /// Those on which no run of a ranked entrant failed.
    pub subjects: usize,
    pub chi_squared: f64,
    pub p: f64,
    pub critical_difference: f64,
    /// The best first.
    pub ranks: Vec<Rank>,
}

#[derive(Serialize)]
pub struct Rank {
    pub algorithm: String,
    pub mean_rank: f64,
}

impl Ranking {
    /// A subject is one block however many budgets there are, since its budgets are not
    /// independent. An entrant that failed on every subject is left out.
    pub fn of(subjects: &[SubjectDigest], plan: &StudyPlan, measure: Measure) -> Option<Self> {
        let has_figure =
            |&at: &usize| subjects.iter().any(|subject| subject.overall(at, measure).is_some());
        let entrants: Vec<usize> = (0..plan.entrants.len()).filter(has_figure).collect();
        let block = |subject: &SubjectDigest| -> Option<Vec<f64>> {
            entrants
                .iter()
                .map(|&at| Some(measure.badness(subject.overall(at, measure)?)))
                .collect()
        };
        let blocks: Vec<_> = subjects.iter().filter_map(block).collect();
        if blocks.len() < 2 || entrants.len() < 2 {
            return None;
        }
        let test = friedman(&blocks);
        let rank = |(&at, mean_rank): (&usize, f64)| Rank {
            algorithm: plan.entrants[at].name.clone(),
            mean_rank,
        };
        let mut ranks: Vec<Rank> = entrants.iter().zip(test.mean_ranks).map(rank).collect();
        ranks.sort_by(|a, b| a.mean_rank.total_cmp(&b.mean_rank));
        Some(Self {
            measure,
            subjects: blocks.len(),
            chi_squared: test.chi_squared,
            p: test.p,
            critical_difference: critical_difference(entrants.len(), blocks.len()),
            ranks,
        })
    }

    pub fn rank_of(&self, algorithm: &str) -> Option<f64> {
        self.ranks.iter().find(|rank| rank.algorithm == algorithm).map(|rank| rank.mean_rank)
    }

    /// No two ranks differ unless Friedman's test finds that some do.
    pub fn differ(&self, one: f64, other: f64) -> bool {
        self.p < SIGNIFICANCE && (one - other).abs() >= self.critical_difference
    }

    /// The longest runs of two or more `ranks` among which none differ.
    pub fn groups(&self) -> Vec<RangeInclusive<usize>> {
        let mut groups: Vec<RangeInclusive<usize>> = Vec::new();
        for (first, rank) in self.ranks.iter().enumerate() {
            let alike = |other: &Rank| !self.differ(rank.mean_rank, other.mean_rank);
            let last = self.ranks.iter().rposition(alike).unwrap_or(first);
            if last > groups.last().map_or(first, |group| first.max(*group.end())) {
                groups.push(first..=last);
            }
        }
        groups
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_overlap_but_none_lies_within_another() {
        let rank = |mean_rank| Rank { algorithm: String::new(), mean_rank };
        let groups = |p| {
            let ranks = [1.0, 2.0, 2.2, 2.6, 4.5, 6.0].map(rank).into();
            let measure = Measure::Cost;
            Ranking { measure, subjects: 9, chi_squared: 0.0, p, critical_difference: 1.5, ranks }
                .groups()
        };
        assert_eq!(groups(0.01), [0..=2, 1..=3]);
        assert_eq!(groups(0.06), [0..=5]);
    }
}

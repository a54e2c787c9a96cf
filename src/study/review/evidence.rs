//! What it is worth that two tests have the same hits.

use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::bits::{Mask, RequirementId, TestId, ids};
use crate::matrix::{Kills, Matrix};

/// The names are part of the JSON output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Strength {
    Kills,
    FirstKills,
    WeakKills,
    Coverage,
    Unstated,
}

/// Joined inputs may have mutants for some of the tests, and only coverage for the others.
pub struct Strengths {
    pub overall: Strength,
    /// For a test that the mutants say nothing about.
    without_mutants: Strength,
    /// The mutants, and the code on which `collect` made them.
    mutated: Mask<RequirementId>,
}

impl Strengths {
    pub fn of(matrix: &Matrix) -> Self {
        let (details, all) = (&matrix.details, || ids(matrix.requirements.len()));
        let is_mutant = |at| details.status(at).is_some();
        let without_mutants = match all().all(|at| is_mutant(at) || details.place(at).is_some()) {
            true => Strength::Coverage,
            false => Strength::Unstated,
        };
        let overall = match matrix.kills {
            _ if !all().any(is_mutant) => without_mutants,
            Some(Kills::Weak) => Strength::WeakKills,
            Some(Kills::Unstated) => Strength::Unstated,
            _ if all().any(|at| matrix.is_unconfirmed(at)) => Strength::WeakKills,
            _ if matrix.is_truncated => Strength::FirstKills,
            _ => Strength::Kills,
        };
        // A collected matrix does not say who reached a mutant, but its branches show the files.
        let file = |at| details.place(at).filter(|_| matrix.kills.is_some()).map(|it| it.file);
        let files = FxHashSet::from_iter(details.mutants().filter_map(|(at, _)| file(at)));
        let is_mutated = |&at: &_| is_mutant(at) || file(at).is_some_and(|it| files.contains(it));
        let mutated = Mask::of(matrix.requirements.len(), all().filter(is_mutated));
        Self { overall, without_mutants, mutated }
    }

    pub fn of_test(&self, matrix: &Matrix, test: TestId) -> Strength {
        let is_beyond_mutants = matrix.rows.size(test) > 0
            && matrix.rows.get(test).count_within(&self.mutated) == 0
            && matrix.reached_by(test).next().is_none();
        if is_beyond_mutants { self.without_mutants } else { self.overall }
    }
}

impl Strength {
    pub fn is_a_hint(self) -> bool {
        !matches!(self, Self::Kills | Self::FirstKills)
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Kills => {
                "The evidence is confirmed kills. A test can still guard against a bug that no mutant resembles."
            }
            Self::FirstKills => {
                "The evidence is each mutant's first killer. No kill is lost, but other tests may also kill what only \
                 one is named for, and a test can guard against a bug that no mutant resembles."
            }
            Self::WeakKills => {
                "The evidence has weak kills, which are only a hint: a test may check more than those that replace it. \
                 Run collect --confirm all before you delete one."
            }
            Self::Coverage => {
                "The evidence is coverage alone, which is only a hint: tests that run the same code may check different \
                 things. Read each one, or add a mutation report, before you delete it."
            }
            Self::Unstated => {
                "The input does not say what its hits are. If they are coverage, that is only a hint: tests that run the \
                 same code may check different things."
            }
        }
    }
}

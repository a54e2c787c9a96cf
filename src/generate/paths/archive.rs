//! What all runs so far have reached, and the few inputs that reach the same.

use std::collections::BTreeMap;

use super::fitness::FitnessScore;
use super::ranges::Coordinates;
use super::run::{Branch, Execution};
use crate::error::Result;
use crate::matrix::MatrixBuilder;
use crate::reduce::{Options, reduce};

/// Beyond this many, an input is kept only if it reaches something new.
const MOST_CANDIDATES: usize = 5000;

/// How a call ended, and the branches that it took.
pub type Behaviour = (String, Vec<Branch>);

/// The run that came nearest to a branch.
#[derive(Clone)]
pub struct NearestRun {
    pub point: Coordinates,
    pub score: FitnessScore,
    pub gap: f64,
    /// Its decisions before that one, and then the branch.
    pub target: Vec<Branch>,
}

#[derive(Clone, Default)]
pub struct BranchProgress {
    /// By a call that ended.
    pub is_reached: bool,
    /// By any call.
    pub is_seen: bool,
    /// By a call of the search that ended, but by none of the tests.
    pub is_unconfirmed: bool,
    pub witness: Option<NearestRun>,
}

pub struct BranchArchive {
    /// By the branch's index.
    pub branches: Vec<BranchProgress>,
    /// The first input for each behaviour, and its rank in time.
    candidates: BTreeMap<Behaviour, (usize, Coordinates)>,
}

impl BranchArchive {
    pub fn new(decisions: usize) -> Self {
        Self {
            branches: vec![BranchProgress::default(); 2 * decisions],
            candidates: BTreeMap::new(),
        }
    }

    pub fn note(&mut self, point: &Coordinates, run: &Execution) {
        let taken = run.taken();
        taken.iter().for_each(|branch| self.branches[branch.index()].is_seen = true);
        self.note_near_misses(point, run);
        let Ok(ending) = &run.ending else { return };
        let mut is_new = false;
        for branch in &taken {
            is_new |= !std::mem::replace(&mut self.branches[branch.index()].is_reached, true);
        }
        let rank = self.candidates.len();
        let is_known = |ending: &String| {
            let next = self.candidates.range((ending.clone(), Vec::new())..).next();
            next.is_some_and(|((known, _), _)| known == ending)
        };
        if rank < MOST_CANDIDATES || is_new || !is_known(ending) {
            self.candidates.entry((ending.clone(), taken)).or_insert_with(|| (rank, point.clone()));
        }
    }

    fn note_near_misses(&mut self, point: &Coordinates, run: &Execution) {
        let mut nearest = BTreeMap::new();
        for (at, step) in run.steps.iter().enumerate() {
            let (other, score) = (step.branch.other(), FitnessScore::at(step));
            let BranchProgress { is_reached, witness, .. } = &self.branches[other.index()];
            if !is_reached && witness.as_ref().is_none_or(|witness| score < witness.score) {
                let best = nearest.entry(other).or_insert((score, at));
                *best = if score < best.0 { (score, at) } else { *best };
            }
        }
        for (other, (score, at)) in nearest {
            let target = run.steps[..at].iter().map(|step| step.branch).chain([other]).collect();
            self.branches[other.index()].witness =
                Some(NearestRun { point: point.clone(), score, gap: run.steps[at].gap, target });
        }
    }

    pub fn is_made(&self, decision: usize) -> bool {
        [false, true].iter().any(|&way| self.branches[Branch::new(decision, way).index()].is_seen)
    }

    pub fn candidates(&self) -> usize {
        self.candidates.len()
    }

    /// The fewest inputs that keep every branch and every kind of ending, in the order that they
    /// were found, and whether that is proven.
    pub fn reduced(&self) -> Result<(Vec<(Coordinates, Behaviour)>, bool)> {
        let mut candidates: Vec<_> = self.candidates.iter().collect();
        if candidates.is_empty() {
            return Ok((Vec::new(), true));
        }
        candidates.sort_by_key(|(_, (rank, _))| *rank);
        let mut builder = MatrixBuilder::new();
        for ((ending, taken), (rank, _)) in &candidates {
            let test = rank.to_string();
            builder.hit(&test, ending);
            for branch in taken {
                builder.hit(&test, &branch.0.to_string());
            }
        }
        let outcome = reduce(&builder.build()?, &Options::default())?;
        candidates.retain(|(_, (rank, _))| outcome.selected().contains(&rank.to_string()));
        let kept = candidates.into_iter().map(|(path, (_, point))| (point.clone(), path.clone()));
        Ok((kept.collect(), outcome.is_optimal()))
    }
}

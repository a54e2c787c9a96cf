//! A score as JSON.

use std::io::{self, Write};

use serde::Serialize;

use super::pairs::Pair;
use super::weak_spots::WeakSpot;
use super::{FateTally, MutantFate, Score, ScoreMeasure};
use crate::bits::RequirementId;
use crate::matrix::Place;
use crate::study::json::{self, Described, named};

#[derive(Serialize)]
struct Document<'a> {
    measure: ScoreMeasure,
    tests: usize,
    suite_size: Option<usize>,
    #[serde(flatten)]
    counts: Counts,
    first_killers_only: bool,
    dominators_killed: usize,
    dominator_score: Option<f64>,
    by_operator: Vec<Group<'a>>,
    by_file: Vec<Group<'a>>,
    live_mutants: Vec<Live<'a>>,
    weak_spots: Vec<WeakSpot<'a>>,
    dominators: Vec<Vec<&'a str>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pairs: &'a [Pair<'a>],
}

#[derive(Serialize)]
struct Counts {
    mutants: usize,
    killed: usize,
    equivalent: usize,
    live: usize,
    score: Option<f64>,
    unviable: usize,
    not_run: usize,
    no_named_killer: usize,
}

#[derive(Serialize)]
struct Group<'a> {
    name: &'a str,
    #[serde(flatten)]
    counts: Counts,
}

#[derive(Serialize)]
struct Live<'a> {
    #[serde(flatten)]
    described: Described<'a>,
    reason: &'static str,
}

pub fn write(out: &mut dyn Write, score: &Score<'_>) -> io::Result<()> {
    let (matrix, on_dominators) = (score.matrix, score.on_dominators());
    let names = |class: &Vec<_>| named(&matrix.requirements, class.iter().copied());
    let document = Document {
        measure: score.measure,
        tests: matrix.tests.len(),
        suite_size: score.suite_size(),
        counts: counts(score.tally),
        first_killers_only: matrix.is_truncated,
        dominators_killed: on_dominators.killed(),
        dominator_score: on_dominators.score(),
        by_operator: groups(score, |place| place.operator),
        by_file: groups(score, |place| place.file),
        live_mutants: score.live().map(|mutant| live(score, mutant)).collect(),
        weak_spots: score.weak_spots(),
        dominators: score.dominators.iter().map(names).collect(),
        pairs: &score.pairs,
    };
    json::write(out, document, &score.warnings)
}

fn counts(tally: FateTally) -> Counts {
    Counts {
        mutants: tally.mutants(),
        killed: tally.killed(),
        equivalent: tally.of(MutantFate::Equivalent),
        live: tally.live(),
        score: tally.score(),
        unviable: tally.of(MutantFate::Unviable),
        not_run: tally.of(MutantFate::NotRun),
        no_named_killer: tally.unnamed(),
    }
}

fn groups<'a>(score: &'a Score<'_>, name_of: fn(Place<'_>) -> &str) -> Vec<Group<'a>> {
    let groups = score.grouped_by(name_of).into_iter();
    groups.map(|(name, tally)| Group { name, counts: counts(tally) }).collect()
}

fn live<'a>(score: &Score<'a>, mutant: RequirementId) -> Live<'a> {
    Live {
        described: Described::of(score.matrix, mutant),
        reason: match score.fates[mutant] {
            MutantFate::Lost => "lost",
            MutantFate::Uncredited => "uncredited",
            _ => "unkilled",
        },
    }
}

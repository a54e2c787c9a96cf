//! Random small models, judged by trying every row.

mod sample;

use std::collections::BTreeSet;

use super::check::check;
use super::plan::PairwisePlan;
use super::space::Tuple;
use super::{CoveringArray, PairwiseOptions, generate};
use crate::generate::model::{ModelDialect, ParameterModel};
use crate::generate::rows::Seed;
use crate::reduce::Watch;
use sample::{Assignments, RandomModel};

fn parse(text: &str) -> ParameterModel {
    ParameterModel::parse(text, ModelDialect::default()).unwrap()
}

/// `None` if the model is contradictory.
fn run(sample: &RandomModel, seed: u64) -> Option<(CoveringArray, Vec<Vec<usize>>)> {
    let seeds =
        sample.seeds.iter().map(|values| Seed { line: 1, values: values.clone() }).collect();
    let strength = Some(sample.strength);
    let options = PairwiseOptions { strength, seed, effort: Some(1), time_limit: None, seeds };
    match generate(&parse(&sample.text()), &options, &Watch::NONE) {
        Ok(outcome) => {
            let rows = outcome.rows.iter().map(|row| row.iter().flatten().copied().collect());
            let rows = rows.collect();
            Some((outcome, rows))
        }
        Err(error) => {
            assert!(error.to_string().contains("contradictory"), "{error}\n{}", sample.text());
            None
        }
    }
}

fn covered(sample: &RandomModel, rows: &[Vec<usize>]) -> BTreeSet<Assignments> {
    rows.iter().flat_map(|row| sample.tuples(row)).collect()
}

/// Counts the models that were contradictory, and those with tuples ruled out.
fn judge(samples: impl Iterator<Item = RandomModel>) -> (usize, usize) {
    let (mut contradictory, mut constrained) = (0, 0);
    for (sample, seed) in samples.zip(0..) {
        let (text, valid) = (sample.text(), sample.valid_rows());
        let is_sound = valid.iter().any(|row| sample.invalid_values(row) == 0);
        let Some((outcome, rows)) = run(&sample, seed) else {
            assert!(!is_sound, "{text}");
            contradictory += 1;
            continue;
        };
        assert!(is_sound && rows.iter().all(|row| valid.contains(row)), "{text}");
        let possible = covered(&sample, &valid);
        assert_eq!(covered(&sample, &rows), possible, "{text}");
        assert_eq!(outcome.covered, possible.len(), "{text}");
        let ruled_out = &covered(&sample, &sample.all_rows()) - &possible;
        assert_eq!(outcome.ruled_out().collect::<BTreeSet<_>>(), ruled_out, "{text}");
        constrained += usize::from(!ruled_out.is_empty());
        for seed in &sample.seeds {
            let fits =
                |row: &Vec<usize>| row.iter().zip(seed).all(|(&a, b)| b.is_none_or(|b| a == b));
            assert_eq!(rows.iter().any(fits), valid.iter().any(fits), "{text}{seed:?}");
        }
    }
    (contradictory, constrained)
}

#[test]
fn rows_are_valid_and_cover_exactly_the_tuples_that_are_not_ruled_out() {
    let (contradictory, constrained) = judge((0..250).map(|seed| RandomModel::new(seed, 5)));
    assert!(contradictory > 5 && constrained > 80, "{contradictory} {constrained}");
}

#[test]
fn sub_models_lose_no_tuple_and_no_seed_even_when_they_overlap() {
    let (_, constrained) =
        judge((0..150).map(|seed| RandomModel::new(seed, 5).with_submodels(seed)));
    assert!(constrained > 40, "{constrained}");
}

/// Whether `count` of the rows, each given by its tuples, cover the `open` ones.
fn suffice(rows: &[BTreeSet<Assignments>], open: &BTreeSet<Assignments>, count: usize) -> bool {
    let coverers = |&tuple: &&Assignments| rows.iter().filter(|row| row.contains(tuple)).count();
    let Some(rarest) = open.iter().min_by_key(coverers) else { return true };
    let most = rows.iter().map(|row| (row & open).len()).max().unwrap();
    let mut choices = rows.iter().filter(|row| row.contains(rarest));
    most * count >= open.len() && choices.any(|row| suffice(rows, &(open - row), count - 1))
}

#[test]
fn no_rows_fewer_than_the_lower_bound_cover_a_model() {
    let mut judged = 0;
    for seed in 0..120 {
        let mut sample = RandomModel::new(seed, 4);
        sample.seeds.clear();
        let Some((outcome, rows)) = run(&sample, seed) else { continue };
        if outcome.lower_bound <= 7 {
            let valid: Vec<_> = sample.valid_rows().iter().map(|row| sample.tuples(row)).collect();
            let fewer = outcome.lower_bound - 1;
            assert!(!suffice(&valid, &covered(&sample, &rows), fewer), "{}", sample.text());
            judged += 1;
        }
    }
    assert!(judged > 40, "{judged}");
}

#[test]
fn the_checker_refuses_each_kind_of_wrong_rows() {
    let model = parse("A: 0, 1, ~2\nB: 0, ~1\n[A] <> 1;");
    let PairwisePlan { space, sets, .. } = PairwisePlan::new(&model, None).unwrap();
    let tuples =
        |codes: &[u32]| codes.iter().map(|&code| Tuple { set: 0, code }).collect::<Vec<_>>();
    let fault = |rows: &[[u32; 2]], codes: &[u32], seed: [u32; 2]| {
        let rows: Vec<_> = rows.iter().map(|row| row.to_vec()).collect();
        check(&space, &sets, &rows, &tuples(codes), &[(&seed.to_vec(), 0)]).err().unwrap_or("")
    };
    let good = [[0, 0], [0, 1], [2, 0]];
    let with = |row| [&good[..], &[row]].concat();
    assert_eq!(fault(&good, &[2, 3], [0, 0]), "");
    assert_eq!(fault(&good, &[2, 3], [0, 1]), "a seed row is missing");
    assert_eq!(fault(&good[..2], &[2, 3], [0, 0]), "a combination is not covered");
    assert_eq!(fault(&good, &[0, 2, 3], [0, 0]), "a combination is both covered and ruled out");
    assert_eq!(fault(&with([1, 0]), &[3], [0, 0]), "a row breaks a constraint");
    assert_eq!(fault(&with([2, 1]), &[2, 3], [0, 0]), "a row has two invalid values");
    assert_eq!(fault(&with([0, 2]), &[2, 3], [0, 0]), "a row lacks a value");
}

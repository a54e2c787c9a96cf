use std::sync::atomic::{AtomicUsize, Ordering};

use clap::ValueEnum;

use super::*;
use crate::bits::{Id, Mask};
use crate::stop::Stop;
use crate::testing::Case;
use crate::verify::Coverage;

/// Every algorithm, with and without simplification where that is a choice.
fn all_options() -> Vec<Options> {
    let mut all = Vec::new();
    for &algorithm in Algorithm::value_variants() {
        let mut options = Options { algorithm, effort: Some(2), ..Options::default() };
        (options.fish.count, options.fish.patience) = (6, 3);
        all.push(options.clone());
        if matches!(algorithm, Algorithm::Greedy | Algorithm::Hgs | Algorithm::Fish) {
            all.push(Options { simplify: false, ..options });
        }
    }
    all
}

fn run(case: &Case, options: &Options) -> Outcome {
    reduce_under(&case.matrix, &case.policy, options, &Watch::NONE).unwrap()
}

#[test]
fn every_algorithm_gives_a_cover_and_a_true_bound() {
    for seed in 0..300 {
        let case = Case::random(seed);
        let optimum = case.policy.unit(&case.matrix).times(case.optimum());
        for options in all_options() {
            let outcome = run(&case, &options);
            let suite = Mask::of(case.matrix.tests.len(), outcome.kept.iter().copied());
            assert!(Coverage::of(&case.matrix, &case.policy, &suite).is_acceptable());
            assert!(outcome.lower_bound().unwrap() <= optimum, "seed {seed}, {options:?}");
            assert!(optimum <= outcome.cost(), "seed {seed}, {options:?}");
        }
    }
}

#[test]
fn auto_and_exact_prove_the_brute_force_optimum() {
    for seed in 0..2000 {
        let case = Case::random(seed);
        let algorithm = [Algorithm::Auto, Algorithm::Exact][seed as usize % 2];
        let outcome = run(&case, &Options { algorithm, ..Options::default() });
        assert_eq!(outcome.cost(), outcome.unit.times(case.optimum()), "seed {seed}");
        assert!(outcome.is_optimal(), "seed {seed}");
    }
}

#[test]
fn wherever_it_is_interrupted_suite_and_bound_are_true() {
    let mut unproven = 0;
    for seed in 0..12 {
        let mut case = Case::hard(16, 60, 0.2, [1, 50][seed as usize % 2], seed);
        case.policy.cover = 1 + seed as u32 % 3;
        case.policy.forced.insert(Id::new(0));
        let optimum = case.policy.unit(&case.matrix).times(case.optimum());
        for options in all_options() {
            for last_check in (0..12).chain((1..8).map(|step| 12 * step * step)) {
                let checks = AtomicUsize::new(0);
                let late = Duration::from_secs(seed / 6);
                let stop = Stop(&|| {
                    (checks.fetch_add(1, Ordering::Relaxed) >= last_check).then_some(late)
                });
                // It would fail if the independent check found a loss.
                let outcome = reduce_under(
                    &case.matrix,
                    &case.policy,
                    &options,
                    &Watch { stop, ..Watch::NONE },
                )
                .unwrap();
                assert!(
                    outcome.lower_bound().unwrap() <= optimum && optimum <= outcome.cost(),
                    "{options:?}"
                );
                unproven +=
                    usize::from(options.algorithm == Algorithm::Exact && !outcome.is_optimal());
            }
        }
    }
    assert!(unproven > 0);
}

#[test]
fn what_the_rules_solve_under_demand_one_has_a_certificate() {
    let mut solved = 0;
    for case in (0..600).map(Case::random).filter(|case| case.policy.cover == 1) {
        let outcome = run(&case, &Options::default());
        if outcome.statistics.core_parts == 0 {
            assert_eq!(outcome.proof(), Proof::Certificate);
            solved += 1;
        }
    }
    assert!(solved > 100);
}

#[test]
fn a_simplified_suite_has_no_redundant_test() {
    for case in (0..200).map(Case::random) {
        for options in all_options().iter().filter(|options| !options.is_published_baseline()) {
            let kept = run(&case, options).kept;
            for &gone in &kept {
                let others = kept.iter().copied().filter(|&test| test != gone);
                let others = Mask::of(case.matrix.tests.len(), others);
                assert!(!Coverage::of(&case.matrix, &case.policy, &others).is_acceptable());
            }
        }
    }
}

#[test]
fn one_seed_gives_one_suite_on_any_number_of_threads() {
    let pools = [1, 2, 8].map(|n| rayon::ThreadPoolBuilder::new().num_threads(n).build().unwrap());
    for case in [Case::hard(150, 300, 0.04, 1, 1), Case::hard(300, 150, 0.04, 50, 2)] {
        for options in all_options() {
            let options = Options { seed: 7, effort: Some(20), ..options };
            let [one, two, eight] = pools.each_ref().map(|pool| {
                let outcome = pool.install(|| run(&case, &options));
                (outcome.lower_bound(), outcome.kept, outcome.certificate)
            });
            assert!(one == two && one == eight, "{options:?}");
        }
    }
}

#[test]
fn the_swarm_beats_greedy_and_its_seed_matters() {
    let case = Case::hard(80, 200, 0.06, 1, 5);
    let with = |algorithm, seed| {
        let options = Options { algorithm, seed, simplify: false, ..Options::default() };
        run(&case, &options)
    };
    let swarms = [0, 1, 2].map(|seed| with(Algorithm::Fish, seed));
    assert!(swarms.iter().all(|swarm| swarm.cost() < with(Algorithm::Greedy, 0).cost()));
    assert!(swarms.iter().any(|swarm| swarm.kept != swarms[0].kept));
}

/// Greedy, GE and HGS exactly as their papers put them, with ties going to the first test.
fn textbook(case: &Case, algorithm: Algorithm) -> Vec<usize> {
    let Case { matrix, policy } = case;
    let tests = || crate::bits::ids(matrix.tests.len());
    let column = |at| tests().filter(|&t| matrix.rows.get(t).contains(at)).map(Id::index).collect();
    let mut open: Vec<Vec<usize>> =
        crate::bits::ids(matrix.requirements.len()).map(column).collect();
    open.retain(|column| !column.is_empty());
    let cost: Vec<u64> = tests().map(|test| policy.units(matrix, test)).collect();
    let mut kept = Vec::new();
    while let Some(smallest) = open.iter().min_by_key(|column| column.len()) {
        let mut tied: Vec<usize> = (0..cost.len()).collect();
        let mut narrow = |counts: &dyn Fn(&Vec<usize>) -> bool| {
            let count = |test| open.iter().filter(|c| counts(c) && c.contains(&test)).count();
            let worth = |&test: &usize| count(test) as f64 / cost[test] as f64;
            let best = tied.iter().map(worth).fold(0.0, f64::max);
            tied.retain(|test| worth(test) == best);
        };
        match algorithm {
            Algorithm::Ge | Algorithm::Hgs if smallest.len() == 1 => tied = smallest.clone(),
            Algorithm::Hgs => (1..=cost.len()).for_each(|size| narrow(&|c| c.len() == size)),
            _ => narrow(&|_| true),
        }
        kept.push(tied[0]);
        open.retain(|column| !column.contains(&tied[0]));
    }
    kept.sort_unstable();
    kept
}

#[test]
fn the_baselines_pick_as_published() {
    for seed in 0..300 {
        let Case { matrix, .. } = Case::up_to(20, 40, seed);
        let has_free_test = matrix.costs.as_ref().is_some_and(|costs| costs.units.contains(&0));
        let case = Case { policy: Policy::plain(&matrix, has_free_test), matrix };
        for algorithm in [Algorithm::Greedy, Algorithm::Ge, Algorithm::Hgs] {
            let options = Options { algorithm, simplify: false, ..Options::default() };
            let kept: Vec<usize> = run(&case, &options).kept.into_iter().map(Id::index).collect();
            assert_eq!(kept, textbook(&case, algorithm), "{algorithm}, seed {seed}");
        }
    }
}

#[test]
fn a_real_matrix_reaches_its_known_optimum_under_larger_demands() {
    let matrix = crate::read("data/sqlparse.csv", &crate::ReadOptions::default()).unwrap();
    for (cover, optimum) in [(2, 130), (3, 166)] {
        let policy = Policy { cover, ..Policy::plain(&matrix, true) };
        for algorithm in [Algorithm::Auto, Algorithm::Exact, Algorithm::Local] {
            let options = Options { algorithm, effort: Some(50), ..Options::default() };
            let outcome = reduce_under(&matrix, &policy, &options, &Watch::NONE).unwrap();
            assert_eq!(outcome.selected().len(), optimum, "{algorithm}");
            assert!(outcome.is_optimal() || algorithm == Algorithm::Local);
        }
    }
}

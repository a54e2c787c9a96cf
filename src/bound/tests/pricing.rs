use super::{DUE, Planted, bound_of};
use crate::bound::{Pace, Pricing, Relaxation};
use crate::stop::Stop;

fn starting_fair(all: &Relaxation) -> Pricing {
    let mut pricing = Pricing::default();
    pricing.ascent.weights = all.fair_shares();
    pricing
}

/// With fifty tests for each requirement.
fn wide(cover: u32, seed: u64) -> Planted {
    Planted::new(14, 686, cover, 2.0, seed)
}

fn passes(pricing: &Pricing, all: &Relaxation) -> u64 {
    pricing.ascent.ticks / all.ticks()
}

#[test]
fn a_small_working_set_comes_near_the_fractional_optimum_of_all_tests() {
    for (cover, seed) in [(1, 0), (2, 1)] {
        let planted = wide(cover, seed);
        let (all, mut pricing) = (&planted.relaxation, starting_fair(&planted.relaxation));
        let bound = pricing.climb(all, planted.goal(), Pace::THOROUGH, Stop::NEVER);
        planted.assert_within(0.5, bound, &pricing.ascent.weights);
        assert!(pricing.working.tests.len() < all.tests.len() / 3);
        assert!(pricing.working.tests.is_sorted_by(|a, b| a < b));
        assert_eq!(pricing.ascent.share.len(), pricing.working.tests.len());
    }
}

#[test]
fn with_few_tests_for_each_requirement_all_are_the_working_set() {
    let planted = Planted::new(20, 140, 1, 1.0, 0);
    let (all, mut pricing) = (&planted.relaxation, starting_fair(&planted.relaxation));
    let bound = pricing.climb(all, planted.goal(), Pace::WARM, Stop::NEVER);
    planted.assert_within(12.0, bound, &pricing.ascent.weights);
    assert_eq!(pricing.working.tests, all.tests);
}

#[test]
fn the_working_set_has_the_best_tests_of_each_requirement_and_some_to_spare() {
    for cover in [1, 2, 9] {
        let all = Planted::new(14, 686, cover, 4.0, 0).relaxation;
        let mut pricing = Pricing::default();
        pricing.ascent.weights = vec![0.0; 14];
        pricing.climb(&all, (1.0, 1.0), Pace { steps: 0, ..Pace::WARM }, Stop::NEVER);
        assert!(pricing.working.tests.len() < all.tests.len() / 3);
        for at in 0..14 {
            let least_costs = |relaxation: &Relaxation| {
                let tests = relaxation.rows().zip(&relaxation.cost);
                let hitting = tests.filter(|(row, _)| row.contains(&at));
                let mut costs: Vec<u64> = hitting.map(|(_, &cost)| cost).collect();
                costs.sort_unstable();
                costs.truncate(cover as usize + 3);
                costs
            };
            assert_eq!(least_costs(&pricing.working), least_costs(&all), "cover {cover}");
        }
    }
}

#[test]
fn the_bound_holds_for_all_tests_and_is_no_worse_than_at_the_start() {
    let planted = wide(2, 2);
    let all = &planted.relaxation;
    for factor in [0.0, 1.0, 3.0] {
        let mut pricing = starting_fair(all);
        pricing.ascent.weights.iter_mut().for_each(|weight| *weight *= factor);
        let start = bound_of(all, &pricing.ascent.weights);
        let bound = pricing.climb(all, planted.goal(), Pace::WARM, Stop::NEVER);
        assert!(bound >= start - 1e-6, "{bound} from {start}");
        assert!((bound - bound_of(all, &pricing.ascent.weights)).abs() < 1e-6);
    }
}

#[test]
fn pricing_ends_early_when_it_is_to_stop_or_has_enough_or_gets_nowhere() {
    let planted = wide(1, 0);
    let (all, target) = (&planted.relaxation, planted.goal().1);
    let climb = |enough, boldness, stop| {
        let mut pricing = starting_fair(all);
        pricing.climb(all, (enough, target), Pace { boldness, ..Pace::THOROUGH }, stop);
        passes(&pricing, all)
    };
    let (bold, timid) = (Pace::THOROUGH.boldness, Pace::TIMIDEST / 2.0);
    let cut_short = [
        climb(target, bold, DUE),
        climb(0.0, bold, Stop::NEVER),
        climb(target, timid, Stop::NEVER),
    ];
    assert!(cut_short.iter().all(|passes| (2..15).contains(passes)), "{cut_short:?}");
}

#[test]
fn steps_go_on_getting_shorter_over_renewals_until_the_climb_ends_by_itself() {
    let planted = wide(1, 0);
    let (all, mut pricing) = (&planted.relaxation, starting_fair(&planted.relaxation));
    pricing.climb(all, planted.goal(), Pace::THOROUGH, Stop::NEVER);
    assert!(pricing.ascent.boldness < Pace::TIMIDEST);
}

#[test]
fn the_ticks_of_a_step_are_foreseen_within_a_factor_of_two() {
    for decoys in [30, 200, 686, 2000] {
        let planted = Planted::new(14, decoys, 1, 2.0, 0);
        let (all, mut pricing) = (&planted.relaxation, starting_fair(&planted.relaxation));
        pricing.climb(all, planted.goal(), Pace { steps: 200, ..Pace::THOROUGH }, Stop::NEVER);
        let ratio = pricing.ascent.ticks as f64 / (200 * Pricing::ticks_per_step(all)) as f64;
        assert!((0.5..2.0).contains(&ratio), "{ratio} with {decoys} decoys");
    }
}

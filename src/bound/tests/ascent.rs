use std::sync::atomic::{AtomicUsize, Ordering};

use super::{DUE, Planted, relaxed};
use crate::bound::{Ascent, Pace, Relaxation};
use crate::stop::Stop;
use crate::testing::Case;

fn starting_at(weights: Vec<f64>) -> Ascent {
    let mut ascent = Ascent::default();
    ascent.weights = weights;
    ascent
}

fn passes(ascent: &Ascent, relaxation: &Relaxation) -> usize {
    (ascent.ticks / relaxation.ticks()) as usize
}

#[test]
fn the_ascent_finds_the_fractional_optimum_of_an_odd_cycle() {
    let cycle = ["ab", "bc", "cd", "de", "ef", "fg", "ga"].map(|hits| (1, hits));
    let mut ascent = starting_at(vec![1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0]);
    let bound = ascent.climb(&relaxed(&Case::of(&cycle)), (4.0, 4.0), Pace::THOROUGH, Stop::NEVER);
    assert!((3.49..=3.5001).contains(&bound), "{bound}");
    assert!(ascent.share.iter().all(|share| (0.3..0.7).contains(share)), "{:?}", ascent.share);
}

#[test]
fn a_thorough_climb_ends_by_itself_near_the_fractional_optimum() {
    for (cover, decades, seed) in [(1, 1.0, 0), (2, 1.0, 1), (1, 5.0, 2), (2, 5.0, 3)] {
        let planted = Planted::new(20, 40, cover, decades, seed);
        let mut ascent = starting_at(planted.relaxation.fair_shares());
        let bound = ascent.climb(&planted.relaxation, planted.goal(), Pace::THOROUGH, Stop::NEVER);
        planted.assert_within(0.5, bound, &ascent.weights);
        assert!(passes(&ascent, &planted.relaxation) < Pace::THOROUGH.steps);
    }
}

#[test]
fn a_short_climb_from_nothing_comes_most_of_the_way_whatever_the_spread_of_costs() {
    for (cover, decades, seed) in [(1, 1.0, 0), (2, 1.0, 1), (1, 5.0, 2), (2, 5.0, 3)] {
        let planted = Planted::new(20, 40, cover, decades, seed);
        let mut ascent = starting_at(vec![0.0; 20]);
        let bound = ascent.climb(&planted.relaxation, planted.goal(), Pace::WARM, Stop::NEVER);
        planted.assert_within(12.0, bound, &ascent.weights);
    }
}

#[test]
fn a_full_step_on_a_straight_slope_reaches_the_target() {
    // Three tests are taken for `b`, so `a` would have to fall below zero to follow its slope.
    let tests = [(10, "ab"), (10, "ab"), (10, "ab"), (900, "c"), (7001, "d"), (8000, "ad")];
    let relaxation = relaxed(&Case::of(&tests).with_cover(2));
    let mut ascent = starting_at(vec![0.0, 15.0, 100.0, 100.0]);
    let pace = Pace { steps: 1, boldness: 1.0, ..Pace::WARM };
    let bound = ascent.climb(&relaxation, (2000.0, 2000.0), pace, Stop::NEVER);
    assert!((bound - 2000.0).abs() < 1e-9, "{bound}");
}

#[test]
fn a_step_up_makes_the_next_bolder_unless_it_went_over_the_top() {
    // The bound is highest where `a` weighs 1, and is flat in `b`.
    let relaxation = relaxed(&Case::of(&[(1, "a"), (1, "a"), (1, "a"), (1, "b"), (3, "b")]));
    let boldness_after = |weight, target| {
        let mut ascent = starting_at(vec![weight, 2.0]);
        let pace = Pace { steps: 1, boldness: 1.0, ..Pace::WARM };
        ascent.climb(&relaxation, (9.0, target), pace, Stop::NEVER);
        assert_ne!(ascent.weights[0], weight);
        ascent.boldness
    };
    assert!(boldness_after(0.0, 1.5) > 1.0);
    assert!(boldness_after(2.0, 1.0) > 1.0);
    assert_eq!(boldness_after(0.0, 2.2), 1.0);
}

#[test]
fn without_a_step_the_shares_are_the_tests_that_cost_less_than_their_weights() {
    let relaxation = relaxed(&Case::of(&[(3, "ab"), (2, "a"), (4, "b")]));
    let mut ascent = starting_at(vec![2.0, 3.0]);
    let bound = ascent.climb(&relaxation, (9.0, 9.0), Pace { steps: 0, ..Pace::WARM }, Stop::NEVER);
    assert_eq!((bound, ascent.share), (3.0, vec![1.0, 0.0, 0.0]));
}

#[test]
fn the_climb_ends_once_the_bound_is_past_enough() {
    let Planted { relaxation, optimum } = Planted::new(20, 40, 1, 1.0, 0);
    let climb = |enough| {
        starting_at(vec![0.0; 20]).climb(&relaxation, (enough, optimum), Pace::WARM, Stop::NEVER)
    };
    assert_eq!(climb(-1.0), 0.0);
    assert!(climb(0.0) > 0.0);
    assert!((0.5..0.75).contains(&(climb(0.5 * optimum) / optimum)));
}

#[test]
fn the_climb_ends_at_once_where_no_step_leads_up() {
    let relaxation = relaxed(&Case::of(&[(1, "a"), (3, "a")]));
    // The slope is flat; the target is reached; the target is behind.
    for (weight, target) in [(2.0, 5.0), (0.5, 0.5), (0.5, 0.25)] {
        let mut ascent = starting_at(vec![weight]);
        ascent.climb(&relaxation, (9.0, target), Pace::THOROUGH, Stop::NEVER);
        assert!(passes(&ascent, &relaxation) <= 2, "from {weight} to {target}");
        assert_eq!(ascent.weights, [weight]);
    }
}

#[test]
fn a_climb_within_some_ticks_spends_about_that_many() {
    let planted = Planted::new(20, 40, 1, 1.0, 0);
    let pass = planted.relaxation.ticks();
    let mut ascent = starting_at(vec![0.0; 20]);
    let pace = Pace::THOROUGH.within(pass, 50 * pass);
    ascent.climb(&planted.relaxation, planted.goal(), pace, Stop::NEVER);
    assert!((50..=53).contains(&passes(&ascent, &planted.relaxation)));
    assert_eq!(Pace::THOROUGH.within(pass, 0).steps, 1);
    assert_eq!(Pace::WARM.within(0, 1 << 40).steps, Pace::WARM.steps);
}

#[test]
fn a_small_climb_asks_seldom_whether_to_stop_and_obeys() {
    let planted = Planted::new(20, 40, 1, 1.0, 0);
    let passes_until = |stop: Stop<'_>| {
        let mut ascent = starting_at(vec![0.0; 20]);
        ascent.climb(&planted.relaxation, planted.goal(), Pace::THOROUGH, stop);
        passes(&ascent, &planted.relaxation)
    };
    assert!(passes_until(DUE) < 100);
    let questions = AtomicUsize::new(0);
    let passes = passes_until(Stop(&|| {
        questions.fetch_add(1, Ordering::Relaxed);
        None
    }));
    assert!((passes / 100..passes / 10).contains(&questions.into_inner()));
}

#[test]
fn a_large_climb_takes_no_step_once_it_is_to_stop() {
    let mut large = Relaxation::default();
    large.load_some(&relaxed(&Case::of(&[(1, "a")])), &[0; 40_000]);
    assert_eq!(starting_at(vec![0.0]).climb(&large, (1.0, 1.0), Pace::WARM, DUE), 0.0);
}

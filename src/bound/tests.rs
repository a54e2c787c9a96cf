use rand::RngExt;

use super::*;
use crate::bits::Per;
use crate::problem::Problem;
use crate::random::stream;
use crate::stop::Stop;
use crate::testing::{Case, optimum};

#[test]
fn no_weights_prove_more_than_the_optimum_and_packing_never_lowers_them() {
    for seed in 0..400 {
        let (model, mut rng) = (Case::random(seed).model(), stream(seed, 1));
        let (relaxation, scale) = (Relaxation::of(&Problem::new(&model)), Scale::of(&model));
        let largest = scale.0 * model.cost.iter().max().unwrap_or(&0) / 3;
        let mut weights: Per<_, u64> =
            model.requirements().map(|_| rng.random_range(0..=largest)).collect();
        let before = Proof::value_on(&model, &weights, scale);
        packing(&model, &mut weights, scale);
        let mut after = Proof::default();
        after.load(&relaxation, &weights, scale);
        assert!(before <= after.value && scale.round_up(after.value) <= optimum(&model));
        if model.demand.iter().all(|&demand| demand == 1) {
            assert!(after.reduced_cost.iter().all(|&reduced| reduced >= 0), "seed {seed}");
        }
    }
}

#[test]
fn the_ascent_finds_the_fractional_optimum_of_an_odd_cycle() {
    let mut builder = crate::MatrixBuilder::new();
    for edge in 0..7 {
        for end in [edge, (edge + 1) % 7] {
            builder.hit(&format!("t{end}"), &format!("r{edge}"));
        }
    }
    let matrix = builder.build().unwrap();
    let model = Case { policy: crate::policy::Policy::plain(&matrix, true), matrix }.model();
    let mut ascent = Ascent::default();
    ascent.weights = vec![1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0];
    let relaxation = Relaxation::of(&Problem::new(&model));
    let bound = ascent.climb(&relaxation, (4.0, 4.0), Pace::THOROUGH, Stop::NEVER);
    assert!((3.49..=3.5001).contains(&bound), "{bound}");
}

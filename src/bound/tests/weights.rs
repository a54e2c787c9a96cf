//! The weights that are found in integers: by counting, by packing, and by lifting.

use rand::RngExt;

use crate::bits::{Id, Per, RequirementId, TestId};
use crate::bound::{LagrangianBound, Relaxation, Scale, even_weight, lift, packing};
use crate::problem::{Problem, Task, cut, split};
use crate::random::stream;
use crate::simplify::{ReductionRules, Removed, Simplifier, Witness, merge_requirements};
use crate::stop::Stop;
use crate::testing::{Case, optimum};

fn packed(case: &Case, weights: &[u64]) -> Vec<u64> {
    let mut weights = weights.to_vec().into();
    packing(&case.model(), &mut weights, Scale(1));
    weights.to_vec()
}

#[test]
fn the_even_weight_is_the_best_price_for_a_hit_rounded_down() {
    let case = Case::of(&[(7, "abc"), (5, "ad"), (4, "b"), (1, ""), (9, "cd")]);
    assert_eq!(even_weight(&case.model(), Scale(10)), (23, 92));
}

#[test]
fn the_even_weight_proves_what_it_claims() {
    for seed in 0..200 {
        let model = Case::random(seed).model();
        let scale = Scale::of(&model);
        let (weight, value) = even_weight(&model, scale);
        let weights = Per::filled(weight, model.requirement_count());
        assert_eq!(LagrangianBound::value_on(&model, &weights, scale), value, "seed {seed}");
    }
}

#[test]
fn packing_serves_the_requirements_with_few_tests_first() {
    let case = Case::of(&[(5, "ab"), (3, "ac"), (9, "a"), (4, "b")]);
    assert_eq!(packed(&case, &[0, 0, 0]), [0, 4, 3]);
}

#[test]
fn packing_raises_a_weight_until_it_uses_up_as_many_tests_as_the_demand() {
    for (cover, weight) in [(1, 2), (2, 5), (3, 7)] {
        let case = Case::of(&[(7, "a"), (2, "a"), (9, "a"), (5, "a")]).with_cover(cover);
        assert_eq!(packed(&case, &[0]), [weight]);
    }
}

#[test]
fn packing_takes_back_excess_weight_before_it_gives_any() {
    // Were `a` raised first, it would take all of the test that it shares with `c`.
    let case = Case::of(&[(9, "ac"), (1, "bc"), (4, "b"), (7, "c")]);
    assert_eq!(packed(&case, &[0, 6, 1]), [8, 0, 1]);
    let case = Case::of(&[(9, "ab"), (4, "b")]);
    assert_eq!(packed(&case, &[0, 12]), [5, 4]);
}

#[test]
fn packing_never_lowers_a_bound_and_under_demand_one_leaves_no_weight_to_raise() {
    for seed in 0..200 {
        let (model, mut rng) = (Case::random(seed).model(), stream(seed, 1));
        let (relaxation, scale) = (Relaxation::of(&Problem::new(&model)), Scale::of(&model));
        let largest = scale.0 * model.cost.iter().max().unwrap_or(&0) / 3;
        let mut weights: Per<_, u64> =
            model.requirements().map(|_| rng.random_range(0..=largest)).collect();
        let before = LagrangianBound::value_on(&model, &weights, scale);
        packing(&model, &mut weights, scale);
        let mut after = LagrangianBound::default();
        after.load(&relaxation, &weights, scale);
        assert!(before <= after.value && scale.round_up(after.value) <= optimum(&model));
        if model.demand.iter().all(|&demand| demand == 1) {
            assert!(after.reduced_cost.iter().all(|&reduced| reduced >= 0), "seed {seed}");
            let used_up =
                relaxation.rows().zip(&after.reduced_cost).filter(|(_, left)| **left == 0);
            let held: Vec<u32> = used_up.flat_map(|(row, _)| row).copied().collect();
            assert!((0..weights.len() as u32).all(|at| held.contains(&at)), "seed {seed}");
        }
    }
}

#[test]
fn a_witness_gets_what_the_core_and_later_witnesses_leave_of_its_tests_cost() {
    let case = Case::of(&[(9, "abc"), (5, "bd")]);
    let task = Task::of(&case.matrix, &case.policy);
    let witness =
        |(test, at)| Witness { test: TestId::new(test), requirement: RequirementId::new(at) };
    for (in_core, left) in [(1, 3), (6, 0)] {
        let mut weights = vec![in_core, 0, 0, 0].into();
        lift(&task, &[(0, 2), (1, 1)].map(witness), &mut weights, Scale(1));
        assert_eq!(weights.to_vec(), [in_core, 5, left, 0]);
    }
}

#[test]
fn under_demand_one_lifted_weights_prove_the_kept_tests_and_the_bound_of_the_core() {
    let mut with_both = 0;
    for seed in 0..200 {
        let case = Case::random(seed).with_cover(1);
        let task = Task::of(&case.matrix, &case.policy);
        let root = merge_requirements(&task, task.eligible().collect(), &mut Removed::default());
        let (mut problem, scale) = (Problem::new(&root.model), Scale::of(&root.model));
        let mut simplifier = Simplifier::new(&problem, ReductionRules::ALL);
        simplifier.run(&mut problem, Stop::NEVER);
        let mut weights = Per::filled(0, task.rows.universe());
        let mut core_bound = 0;
        let outlines = split(&problem).into_iter().map(|outline| outline.outside(&root));
        for part in cut(&task.rows, &task.cost, outlines.collect()) {
            let mut part_weights = Per::filled(0, part.model.requirement_count());
            packing(&part.model, &mut part_weights, scale);
            core_bound += LagrangianBound::value_on(&part.model, &part_weights, scale);
            part_weights
                .entries()
                .for_each(|(at, &weight)| weights[part.outer_requirement[at]] = weight);
        }
        let witnesses: Vec<_> = simplifier.witnesses.iter().map(|w| w.outside(&root)).collect();
        lift(&task, &witnesses, &mut weights, scale);
        let merged = root.outer_requirement.iter().map(|&at| weights[at]).collect();
        let kept = scale.cost(problem.kept().cost);
        assert_eq!(
            LagrangianBound::value_on(&root.model, &merged, scale),
            kept + core_bound,
            "seed {seed}"
        );
        with_both += usize::from(kept > 0 && core_bound > 0);
    }
    assert!(with_both > 0);
}

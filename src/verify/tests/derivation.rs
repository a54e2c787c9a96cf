use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{covering, grouped};
use crate::bits::{Id, RequirementId, TestId};
use crate::random::{Stream, stream};
use crate::reduce::{Options, Proof, Watch, reduce_under};
use crate::testing::Case;
use crate::verify::ProofStep::{Branch, Drop, Free, Keep, Part, Short, Waive, Weigh};
use crate::verify::{Derivation, PartProof, ProofStep};

fn bound(case: &Case, derivation: &Derivation) -> Option<u64> {
    derivation.bound(&covering(case)).ok()
}

fn by(case: &Case, steps: &[ProofStep]) -> Option<u64> {
    bound(case, &Derivation { scale: 2, steps: steps.to_vec() })
}

fn t(test: usize) -> TestId {
    TestId::new(test)
}

fn r(requirement: usize) -> RequirementId {
    RequirementId::new(requirement)
}

fn part(requirements: &[usize], bound: u64, tree: &[ProofStep]) -> ProofStep {
    Part(PartProof {
        requirements: requirements.iter().copied().map(r).collect(),
        bound,
        tree: tree.to_vec(),
    })
}

fn triangle() -> Case {
    Case::of(&[(1, "ab"), (1, "bc"), (1, "ac")])
}

#[test]
fn a_tree_proves_its_bound_only_if_every_branch_ends_in_a_leaf() {
    let with = [Branch(t(0)), Weigh(vec![(r(2), 2)])];
    let without = [Keep(t(2), r(0)), Keep(t(1), r(1)), Weigh(Vec::new())];
    let tree = [&with[..], &without].concat();
    assert_eq!(by(&triangle(), &[part(&[0, 1, 2], 2, &tree)]), Some(2));
    assert_eq!(by(&triangle(), &[part(&[0, 1, 2], 3, &tree)]), None);
    for length in 0..tree.len() {
        assert_eq!(by(&triangle(), &[part(&[0, 1, 2], 2, &tree[..length])]), None);
    }
    assert_eq!(by(&triangle(), &[part(&[0, 1, 2], 2, &[Short(r(0))])]), None);
    assert_eq!(by(&triangle(), &[part(&[0], 0, &[Weigh(Vec::new())]), Branch(t(1))]), None);
}

#[test]
fn parts_share_no_test_and_no_requirement() {
    let one = |at| part(&[at], 1, &[Weigh(vec![(r(at), 2)])]);
    assert_eq!(by(&triangle(), &[one(0)]), Some(1));
    assert_eq!(by(&triangle(), &[one(0), one(1)]), None);
    assert_eq!(by(&triangle(), &[one(0), one(0)]), None);
    assert_eq!(by(&Case::of(&[(1, "a"), (1, "b")]), &[one(0), one(1)]), Some(2));
    assert_eq!(by(&triangle(), &[one(3)]), None);
}

#[test]
fn a_test_is_kept_or_dropped_only_for_its_reason() {
    let case = Case::of(&[(2, "a"), (2, "ab"), (3, "ab"), (0, "c"), (1, "b")]);
    let [dear, narrow] = [Drop(t(2), vec![t(1)]), Drop(t(0), vec![t(1)])];
    assert_eq!(by(&case, &[dear.clone(), narrow.clone(), Keep(t(1), r(0)), Free(t(3))]), Some(2));
    for wrong in [
        vec![dear.clone(), Keep(t(1), r(0))],
        vec![dear.clone(), narrow.clone(), Keep(t(4), r(0))],
        vec![Drop(t(1), vec![t(2)]), narrow.clone(), Keep(t(2), r(0))],
        vec![Drop(t(0), vec![t(0)]), dear.clone(), Keep(t(1), r(0))],
        vec![Drop(t(0), vec![t(4)]), dear.clone(), Keep(t(1), r(0))],
        vec![Waive(r(0)), dear, narrow, Keep(t(1), r(0))],
        vec![Free(t(4))],
    ] {
        assert_eq!(by(&case, &wrong), None, "{wrong:?}");
    }
    let twice = Case::of(&[(1, "a"), (1, "a"), (1, "a")]).with_cover(2);
    let steps = |others| [Drop(t(0), others), Keep(t(1), r(0)), Keep(t(2), r(0))];
    assert_eq!(by(&twice, &steps(vec![t(1), t(2)])), Some(2));
    assert_eq!(by(&twice, &steps(vec![t(1), t(1)])), None);
}

#[test]
fn there_is_none_under_a_budget_or_for_groups_with_demands() {
    let mut budgeted = triangle();
    budgeted.policy.budget = Some(1.into());
    for case in [budgeted, grouped(triangle(), &[(0, 1)]).with_cover(2)] {
        assert_eq!(by(&case, &[]), None);
    }
    assert_eq!(by(&grouped(triangle(), &[(0, 1)]), &[]), Some(0));
}

/// Cases of every kind, some with twins, forced tests or several parts, and their results' own proofs.
fn proven() -> impl Iterator<Item = (u64, Case, Derivation)> {
    (0..400).filter_map(|seed| {
        let mut case = match seed % 3 {
            0 => Case::up_to(14, 30, seed),
            _ => Case::hard(
                13,
                [16, 40][seed as usize % 2],
                [0.16, 0.25, 0.4][seed as usize / 3 % 3],
                [1, 9][seed as usize / 2 % 2],
                seed,
            ),
        };
        case.policy.cover = case.policy.cover.max([1, 1, 1, 1, 2][seed as usize % 5]);
        if seed % 7 == 1 {
            case.policy.forced.insert(t(0));
            case.policy.forbidden.remove(t(0));
        }
        let outcome =
            reduce_under(&case.matrix, &case.policy, &Options::default(), &Watch::NONE).unwrap();
        assert_eq!(outcome.proof(), Proof::Certificate, "seed {seed}");
        Some((seed, case, outcome.certificate.search?))
    })
}

fn tamper(steps: &mut Vec<ProofStep>, case: &Case, rng: &mut Stream) {
    if steps.is_empty() {
        return;
    }
    let at = rng.random_range(0..steps.len());
    let test = t(rng.random_range(0..=case.matrix.tests.len()));
    let requirement = r(rng.random_range(0..=case.matrix.requirements.len()));
    match (rng.random_range(0..8), &mut steps[at]) {
        (0, _) => _ = steps.remove(at),
        (1, step) => {
            let copy = step.clone();
            steps.insert(at, copy);
        }
        (2, _) => {
            let others = [
                Keep(test, requirement),
                Free(test),
                Drop(test, vec![t(0)]),
                Drop(test, Vec::new()),
                Waive(requirement),
                Branch(test),
                Short(requirement),
            ];
            steps.insert(at, others.choose(rng).unwrap().clone());
        }
        (3, Part(part)) => part.requirements.push(requirement),
        (4, Part(part)) => _ = part.requirements.pop(),
        (_, Part(part)) => tamper(&mut part.tree, case, rng),
        (_, Weigh(weights)) => {
            weights.push((requirement, rng.random::<u64>() >> rng.random_range(0..64)))
        }
        (_, Keep(subject, _) | Free(subject) | Drop(subject, _) | Branch(subject)) => {
            *subject = test
        }
        (_, Waive(subject) | Short(subject)) => *subject = requirement,
    }
}

#[test]
fn every_small_optimum_has_a_certificate_and_no_tampering_makes_it_prove_more() {
    let (mut derivations, mut accepted) = (0, 0);
    for (seed, case, derivation) in proven() {
        let (optimum, mut rng) = (case.optimum(), stream(seed, 2));
        assert_eq!(bound(&case, &derivation), Some(optimum), "seed {seed}");
        derivations += 1;
        for round in 0..100 {
            let mut forged = derivation.clone();
            if let Some(Part(part)) = forged.steps.last_mut() {
                part.bound += round % 2;
            }
            (0..round % 5).for_each(|_| tamper(&mut forged.steps, &case, &mut rng));
            forged.scale =
                [forged.scale, forged.scale, forged.scale / 2, 0, u64::MAX][round as usize / 20];
            accepted += usize::from(bound(&case, &forged).is_some());
            assert!(bound(&case, &forged) <= Some(optimum), "seed {seed}: {forged:?}");
        }
    }
    assert!(derivations > 80 && accepted > derivations, "{derivations}, {accepted}");
}

#[test]
fn a_part_may_fall_into_parts_of_its_own() {
    let mut builder = crate::matrix::MatrixBuilder::new();
    builder.cost("hub", 150.into());
    for (ring, at) in (0..8).flat_map(|ring| (0..5).map(move |at| (ring, at))) {
        let test = format!("{ring}.{at}");
        builder.cost(&test, (100 + ring + 7 * at).into());
        builder.hit(&test, &test).hit(&test, &format!("{ring}.{}", (at + 1) % 5));
        if at == 4 {
            builder.hit(&test, &format!("tie {ring}")).hit("hub", &format!("tie {ring}"));
        }
    }
    let case = Case::plain(builder);
    let outcome =
        reduce_under(&case.matrix, &case.policy, &Options::default(), &Watch::NONE).unwrap();
    let steps = outcome.certificate.search.unwrap().steps;
    assert!(
        matches!(&steps[..], [Part(whole)] if whole.tree.iter().any(|it| matches!(it, Part(_)))),
        "{steps:?}"
    );
}

#[test]
fn a_part_whose_tests_all_cost_several_units_has_a_certificate() {
    let pairs = ["ab", "ac", "ad", "ae", "bc", "bd", "be", "cd", "ce", "de"];
    for cost in [2, 3, 1000] {
        let case = Case::of(&[&pairs.map(|hits| (cost, hits))[..], &[(1, "f")]].concat());
        let outcome =
            reduce_under(&case.matrix, &case.policy, &Options::default(), &Watch::NONE).unwrap();
        assert_eq!((outcome.cost(), outcome.proof()), ((3 * cost + 1).into(), Proof::Certificate));
    }
}

#[test]
fn a_group_is_one_choice_and_a_forbidden_test_is_none() {
    let case = grouped(Case::of(&[(1, "bc"), (2, "ab"), (9, "c")]), &[(0, 1)]);
    let [a, b, c] = [0, 1, 2].map(r);
    assert_eq!(by(&case, &[Keep(t(0), a)]), Some(3));
    assert_eq!(by(&case, &[Keep(t(0), b)]), Some(3));
    assert_eq!(by(&case, &[Keep(t(1), a)]), None);
    assert_eq!(by(&case, &[Keep(t(0), a), Waive(a)]), None);
    assert_eq!(by(&case, &[Drop(t(2), vec![t(0)]), Keep(t(0), c)]), Some(3));
    assert_eq!(by(&case, &[part(&[0, 1, 2], 3, &[Keep(t(0), a), Weigh(Vec::new())])]), Some(3));
    let mut case = Case::of(&[(1, "a"), (2, "a")]);
    case.policy.forbidden.insert(t(0));
    assert_eq!(by(&case, &[Keep(t(1), r(0))]), Some(2));
}

#[test]
fn the_size_of_a_step_counts_all_its_numbers() {
    let tree = [Drop(t(0), vec![t(1), t(2)]), Weigh(vec![(r(0), 1); 3]), Short(r(0))];
    assert_eq!(tree.each_ref().map(ProofStep::size), [3, 7, 2]);
    assert_eq!(part(&[0, 1], 1, &tree).size(), 14);
}

#[test]
fn a_leaf_may_rest_on_a_shortage_a_demand_or_a_test_that_the_weights_decide() {
    let one = Case::of(&[(1, "ab")]);
    let tree = [Waive(r(1)), Branch(t(0)), Weigh(Vec::new()), Short(r(0))];
    assert_eq!(by(&one, &[part(&[0, 1], 1, &tree)]), Some(1));
    let twice = Case::of(&[(1, "a"), (1, "a"), (1, "a")]).with_cover(2);
    assert_eq!(by(&twice, &[part(&[0], 2, &[Weigh(vec![(r(0), 2)])])]), Some(2));
    // No suite below 2 has the dear test, so the others are kept.
    let dear = Case::of(&[(1, "a"), (1, "b"), (5, "ab")]);
    let tree = [Weigh(Vec::new()), Keep(t(0), r(0)), Keep(t(1), r(1)), Weigh(Vec::new())];
    assert_eq!(by(&dear, &[part(&[0, 1], 2, &tree[..1])]), None);
    assert_eq!(by(&dear, &[part(&[0, 1], 2, &tree)]), Some(2));
}

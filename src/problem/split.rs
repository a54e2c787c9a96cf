//! Cuts what is left to decide into parts that share no test.

use rayon::prelude::*;

use super::{Model, Part, Problem};
use crate::bits::{Id, Per, RequirementId, Set, Sets, TestId, ids, transpose};

/// Open tests that hit no open requirement are in no part. Each requirement of a part has one copy.
pub fn split(problem: &Problem<'_>) -> Vec<Part> {
    let members = connected_members(problem);
    let mut inner_requirement =
        Per::filled(RequirementId::new(0), problem.model.requirement_count());
    for (_, requirements) in &members {
        for (inner, &outer) in ids(requirements.len()).zip(requirements) {
            inner_requirement[outer] = inner;
        }
    }
    let cut = |(tests, requirements)| cut(problem, tests, requirements, &inner_requirement);
    members.into_par_iter().map(cut).collect()
}

/// The tests and the requirements of each part, both ascending.
fn connected_members(problem: &Problem<'_>) -> Vec<(Vec<TestId>, Vec<RequirementId>)> {
    let mut unseen_tests = problem.open_tests().clone();
    let mut unseen_requirements = problem.open_requirements().clone();
    let mut parts = Vec::new();
    for first in problem.open_requirements().iter() {
        if !unseen_requirements.contains(first) {
            continue;
        }
        unseen_requirements.remove(first);
        let (mut tests, mut requirements) = (Vec::new(), vec![first]);
        let mut visited = 0;
        while let Some(&requirement) = requirements.get(visited) {
            visited += 1;
            let known_tests = tests.len();
            tests.extend(problem.model.column(requirement).within(&unseen_tests));
            for &test in &tests[known_tests..] {
                unseen_tests.remove(test);
                let known = requirements.len();
                requirements.extend(problem.model.row(test).within(&unseen_requirements));
                requirements[known..].iter().for_each(|&found| unseen_requirements.remove(found));
            }
        }
        tests.sort_unstable();
        requirements.sort_unstable();
        parts.push((tests, requirements));
    }
    parts
}

fn cut(
    problem: &Problem<'_>,
    tests: Vec<TestId>,
    requirements: Vec<RequirementId>,
    inner_requirement: &Per<RequirementId, RequirementId>,
) -> Part {
    let mut rows = Sets::new(requirements.len());
    let mut row = Vec::new();
    for &test in &tests {
        row.clear();
        problem.requirements_of(test).for_each(|outer| row.push(inner_requirement[outer]));
        rows.push(Set::List(&row));
    }
    let model = Model {
        columns: transpose(&rows, &ids(tests.len()).collect::<Vec<_>>()),
        rows,
        cost: tests.iter().map(|&test| problem.model.cost[test]).collect(),
        demand: requirements.iter().map(|&requirement| problem.demand(requirement)).collect(),
        copies: Per::filled(1, requirements.len()),
    };
    Part { model, outer_test: tests.into(), outer_requirement: requirements.into() }
}

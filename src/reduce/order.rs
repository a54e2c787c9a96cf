//! The order in which tests raise coverage fastest for their cost.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::bits::{Mask, RequirementId, TestId};
use crate::matrix::Matrix;
use crate::policy::Policy;
use crate::select::Ratio;

/// Each next test is the one with the most new requirements per cost; ties go to the earlier. A
/// group stays together, and those that add nothing come last, in input order.
pub fn by_value(matrix: &Matrix, policy: &Policy, tests: &[TestId]) -> Vec<TestId> {
    let mut uncovered = Mask::<RequirementId>::full(matrix.requirements.len());
    let mut fresh = Vec::new();
    let value = |leader: TestId, uncovered: &mut Mask<_>, fresh: &mut Vec<_>| {
        let group = policy.group_of(&leader);
        fresh.clear();
        for &test in group {
            let known = fresh.len();
            fresh.extend(policy.hits(matrix).get(test).within(uncovered));
            fresh[known..].iter().for_each(|&at| uncovered.remove(at));
        }
        fresh.iter().for_each(|&at| uncovered.insert(at));
        let cost = if fresh.is_empty() { 1 } else { policy.total(matrix, group.iter().copied()) };
        (Ratio { count: fresh.len() as u32, cost }, Reverse(leader))
    };
    let leaders = tests.iter().copied().filter(|&test| policy.leads(test));
    let mut waiting: BinaryHeap<_> =
        leaders.map(|leader| value(leader, &mut uncovered, &mut fresh)).collect();
    let mut order = Vec::with_capacity(tests.len());
    // Values only fall, so one that is still the best when it is counted afresh is the best.
    while let Some((_, Reverse(leader))) = waiting.pop() {
        let now = value(leader, &mut uncovered, &mut fresh);
        if waiting.peek().is_some_and(|next| *next > now) {
            waiting.push(now);
        } else {
            fresh.iter().for_each(|&at| uncovered.remove(at));
            order.extend(policy.group_of(&leader));
        }
    }
    with_prerequisites_first(policy, matrix.tests.len(), order)
}

fn with_prerequisites_first(policy: &Policy, count: usize, order: Vec<TestId>) -> Vec<TestId> {
    if policy.prerequisites.is_empty() {
        return order;
    }
    let (mut waiting, mut mended) = (Mask::of(count, order.iter().copied()), Vec::new());
    for test in order {
        let mut company = Mask::of(count, [test]);
        policy.complete(&mut company);
        // A test comes after what it needs in the input.
        let due: Vec<TestId> = company.iter().filter(|&other| waiting.contains(other)).collect();
        due.iter().for_each(|&other| waiting.remove(other));
        mended.extend(due);
    }
    mended
}

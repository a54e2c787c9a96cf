//! Seeded small cases for the property tests, and their answers by brute force.

use rand::RngExt;
use rand::seq::index::sample;

use crate::bits::{Id, TestId, ids};
use crate::matrix::{Matrix, MatrixBuilder};
use crate::policy::Policy;
use crate::problem::{Model, Task};
use crate::random::stream;
use crate::simplify::{Removed, merge_requirements};

pub struct Case {
    pub matrix: Matrix,
    pub policy: Policy,
}

impl Case {
    /// Small enough for brute force.
    pub fn random(seed: u64) -> Self {
        Self::up_to(12, 24, seed)
    }

    /// Any mix of density, costs (zero too), demands, and forced and forbidden tests.
    pub fn up_to(tests: usize, requirements: usize, seed: u64) -> Self {
        let mut rng = stream(seed, 0);
        let tests = rng.random_range(tests / 3..=tests);
        let requirements = rng.random_range(requirements / 4..=requirements);
        let density = rng.random_range(1.5..5.0) / tests as f64;
        let costs =
            [1..=1, 1..=1, 0..=3, 1..=100, 1..=1_000_000_000_000][rng.random_range(0..5)].clone();
        let fewest = rng.random_range(0..3);
        let mut builder = MatrixBuilder::new();
        for test in 0..tests {
            builder.cost(&format!("t{test}"), rng.random_range(costs.clone()).into());
        }
        for requirement in 0..requirements {
            let name = format!("r{requirement}");
            builder.requirement(&name);
            let size = (0..tests).filter(|_| rng.random_bool(density.min(0.8))).count().max(fewest);
            for test in sample(&mut rng, tests, size) {
                builder.hit(&format!("t{test}"), &name);
            }
        }
        let matrix = builder.build().unwrap();
        let mut policy = Policy::plain(&matrix, false);
        policy.cover = [1, 1, 1, 2, 2, 3][rng.random_range(0..6)];
        if rng.random_bool(0.3) {
            for test in ids(tests) {
                match rng.random_range(0..10) {
                    0 => policy.forced.insert(test),
                    1 => policy.forbidden.insert(test),
                    _ => {}
                }
            }
        }
        Self { matrix, policy }
    }

    /// Every requirement has the same number of tests, which leaves the rules little to do.
    pub fn hard(
        tests: usize,
        requirements: usize,
        density: f64,
        most_cost: u64,
        seed: u64,
    ) -> Self {
        let mut rng = stream(seed, 0);
        let mut builder = MatrixBuilder::new();
        for test in 0..tests {
            let cost = rng.random_range(most_cost.div_ceil(3)..=most_cost);
            builder.cost(&format!("t{test}"), cost.into());
        }
        for requirement in 0..requirements {
            for test in sample(&mut rng, tests, (density * tests as f64) as usize) {
                builder.hit(&format!("t{test}"), &format!("r{requirement}"));
            }
        }
        let matrix = builder.build().unwrap();
        Self { policy: Policy::plain(&matrix, false), matrix }
    }

    /// The model of the eligible tests. It knows nothing of forced ones.
    pub fn model(&self) -> Model {
        let task = Task::of(&self.matrix, &self.policy);
        merge_requirements(&task, task.eligible().collect(), &mut Removed::default()).model
    }

    /// By brute force on the matrix itself, in cost units.
    pub fn optimum(&self) -> u64 {
        let Self { matrix, policy } = self;
        let eligible = bits(policy.eligible(matrix));
        let needs = ids(matrix.requirements.len()).map(|at| {
            let tests = bits(policy.eligible(matrix).filter(|&t| matrix.rows.get(t).contains(at)));
            (tests & eligible, tests.count_ones().min(policy.cover))
        });
        let forced = policy.forced.iter().map(|test| (1 << test.index(), 1));
        let costs: Vec<u64> = ids(matrix.tests.len()).map(|t| policy.units(matrix, t)).collect();
        cheapest(&costs, &needs.chain(forced).collect::<Vec<_>>())
    }
}

pub fn optimum(model: &Model) -> u64 {
    let needs = model.requirements().map(|at| (bits(model.column(at).iter()), model.demand[at]));
    cheapest(&model.cost, &needs.collect::<Vec<_>>())
}

fn bits(tests: impl Iterator<Item = TestId>) -> u32 {
    tests.map(|test| 1 << test.index()).sum()
}

fn cheapest(costs: &[u64], needs: &[(u32, u32)]) -> u64 {
    let meets = |suite: &u32| needs.iter().all(|&(tests, n)| (suite & tests).count_ones() >= n);
    let cost = |suite: u32| (0..costs.len()).map(|t| u64::from(suite >> t & 1) * costs[t]).sum();
    (0..1 << costs.len()).filter(meets).map(cost).min().unwrap()
}

mod ascent;
mod pricing;
mod proof;
mod relaxation;
mod weights;

use std::time::Duration;

use rand::RngExt;
use rand::seq::index::sample;

use super::Relaxation;
use crate::matrix::MatrixBuilder;
use crate::problem::Problem;
use crate::random::stream;
use crate::stop::Stop;
use crate::testing::Case;

const DUE: Stop<'static> = Stop(&|| Some(Duration::ZERO));

fn relaxed(case: &Case) -> Relaxation {
    Relaxation::of(&Problem::new(&case.model()))
}

/// The Lagrangian bound, straight from its definition.
fn bound_of(relaxation: &Relaxation, weights: &[f64]) -> f64 {
    let demanded = weights.iter().zip(&relaxation.demand).map(|(w, &n)| w * f64::from(n));
    let hit = |row: &[u32]| row.iter().map(|&at| weights[at as usize]).sum::<f64>();
    let tests = relaxation.rows().zip(&relaxation.cost);
    demanded.chain(tests.map(|(row, &cost)| (cost as f64 - hit(row)).min(0.0))).sum()
}

/// A problem whose fractional optimum is known.
///
/// Each requirement has a hidden weight. A ring of tests hits each three times and costs just
/// those weights, so taking `cover` thirds of each costs what the weights prove. Decoys cost more
/// than their weights.
struct Planted {
    relaxation: Relaxation,
    optimum: f64,
}

impl Planted {
    /// The hidden weights span this many powers of ten.
    fn new(requirements: usize, decoys: usize, cover: u32, decades: f64, seed: u64) -> Self {
        let mut rng = stream(seed, 0);
        let weight = |_| 10_f64.powf(1.0 + rng.random_range(0.0..decades)) as u64;
        let hidden: Vec<u64> = (0..requirements).map(weight).collect();
        let mut builder = MatrixBuilder::new();
        for test in 0..requirements + decoys {
            let (row, percent_more) = if test < requirements {
                ((test..test + 3).map(|at| at % requirements).collect(), 0)
            } else {
                let size = rng.random_range(2..=5);
                (sample(&mut rng, requirements, size).into_vec(), rng.random_range(1..60))
            };
            let name = format!("t{test}");
            let weight: u64 = row.iter().map(|&at| hidden[at]).sum();
            builder.cost(&name, (weight + (weight * percent_more).div_ceil(100)).into());
            for at in row {
                builder.hit(&name, &format!("r{at}"));
            }
        }
        let relaxation = relaxed(&Case::plain(builder).with_cover(cover));
        let ring: u64 = relaxation.cost[..requirements].iter().sum();
        Self { relaxation, optimum: ring as f64 * f64::from(cover) / 3.0 }
    }

    /// As if the best suite known cost a tenth more than the fractional optimum.
    fn goal(&self) -> (f64, f64) {
        (1.1 * self.optimum, 1.1 * self.optimum)
    }

    #[track_caller]
    fn assert_within(&self, percent: f64, bound: f64, weights: &[f64]) {
        assert!(weights.iter().all(|&weight| weight >= 0.0));
        assert!((bound - bound_of(&self.relaxation, weights)).abs() < 1e-9 * self.optimum);
        let gap = 100.0 * (1.0 - bound / self.optimum);
        assert!((-1e-7..=percent).contains(&gap), "{gap}% below the fractional optimum");
    }
}

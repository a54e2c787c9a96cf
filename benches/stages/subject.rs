//! A seeded matrix shaped like real coverage: many equal columns, and tests that overlap in runs.

use std::fmt::Write;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use suitecut::{Matrix, ReadOptions};

const TESTS: usize = 3000;
const BLOCKS: usize = 1500;
const REQUIREMENTS_PER_BLOCK: usize = 4;
const REQUIREMENTS: usize = BLOCKS * REQUIREMENTS_PER_BLOCK;

fn rows() -> impl Iterator<Item = (String, Vec<bool>)> {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    (0..TESTS).map(move |test| {
        let mut hits = vec![false; REQUIREMENTS];
        for _ in 0..rng.random_range(1..6) {
            // The square makes some code common and some rare.
            let start = (rng.random::<f64>().powi(2) * (BLOCKS / 10) as f64) as usize * 10;
            let end = start + 1 + (rng.random::<f64>().powi(3) * 10.0) as usize;
            hits[start * REQUIREMENTS_PER_BLOCK..end * REQUIREMENTS_PER_BLOCK].fill(true);
        }
        (format!("tests/test_module_{}.py::test_case_{test}", test / 50), hits)
    })
}

pub fn matrix_text() -> String {
    let mut text = "test".to_owned();
    (0..REQUIREMENTS).for_each(|requirement| write!(text, ",m{requirement}").unwrap());
    for (name, hits) in rows() {
        write!(text, "\n{name}").unwrap();
        text.extend(hits.iter().map(|&hit| if hit { ",1" } else { ",0" }));
    }
    text
}

pub fn pairs_text() -> String {
    let mut text = "test,requirement\n".to_owned();
    for (name, hits) in rows() {
        for requirement in (0..REQUIREMENTS).filter(|&requirement| hits[requirement]) {
            writeln!(text, "{name},src/module.py:{requirement}").unwrap();
        }
    }
    text
}

pub fn matrix() -> Matrix {
    suitecut::read_from(matrix_text().as_bytes(), &ReadOptions::default()).unwrap()
}

//! The matrices that the stages run on.

use suitecut::internals::{Generator, Layout, Shape};
use suitecut::{Matrix, ReadOptions};

pub fn text(shape: Shape, layout: Layout) -> Vec<u8> {
    let mut text = Vec::new();
    Generator::new(shape, layout).unwrap().write(&mut text).unwrap();
    text
}

pub fn generated(shape: Shape) -> Matrix {
    suitecut::read_from(&text(shape, Layout::Pairs)[..], &ReadOptions::default()).unwrap()
}

/// It has what no random matrix has: many equal columns, and tests that contain each other.
pub fn real() -> Matrix {
    suitecut::read("data/sqlparse.csv", &ReadOptions::default()).unwrap()
}

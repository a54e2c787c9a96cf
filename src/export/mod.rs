//! An outcome as text: one file for each output format.

pub mod json;
pub mod list;
pub mod matrix;
pub mod summary;

//! What an entrant is given for one run, and what it hands in.

use std::time::Duration;

use serde::Serialize;

use crate::bits::{Per, TestId};
use crate::matrix::Matrix;
use crate::policy::Policy;
use crate::problem::Task;
use crate::stop::Stop;

/// A subject with its tests in the order of one seed.
pub struct Shuffled<'a> {
    pub matrix: &'a Matrix,
    pub seed: u64,
    /// The matrix's test for each of the task's.
    pub order: Per<TestId, TestId>,
    pub task: Task<'a>,
}

/// All that a run is given.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub shuffled: &'a Shuffled<'a>,
    /// It holds the budget.
    pub policy: &'a Policy,
    /// For an external reducer.
    pub timeout: Duration,
    pub stop: Stop<'a>,
}

#[derive(Clone, Debug, Serialize)]
pub struct EntrantFailure {
    /// `crash`, `timeout`, `bad-output`, `non-cover` or `over-budget`.
    pub status: &'static str,
    pub reason: String,
}

/// What an entrant hands in, not yet checked.
pub struct Submission {
    /// Tests of the matrix, each once, in the order of choice.
    pub tests: std::result::Result<Vec<TestId>, EntrantFailure>,
    pub time: Duration,
    /// The part of `time` that went to starting and reading.
    pub startup: Option<Duration>,
    /// What a search proved of the cost or, within a budget, of the requirements covered.
    pub bound: Option<u64>,
    /// When a search first held each cost, and its end.
    pub trace: Vec<(f64, u64)>,
}

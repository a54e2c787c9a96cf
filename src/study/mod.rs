//! Questions about a matrix and its suites.

//! The policy flags of `reduce` and `verify`.

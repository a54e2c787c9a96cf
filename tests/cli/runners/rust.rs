//! nextest and `cargo test`

//! `--report`

//! `--exclude`, which leaves requirements out by their place.

use serde_json::json;

use crate::run::{SMALL, reduce, result};

/// Each test has a line of its own in `lib.rs`, and `tool` runs nothing but `gen/tool.rs`.
const TRACE: &str = "TN:a\nSF:/p/lib.rs\nDA:1,1\nDA:4,1\nend_of_record\n\
    TN:b\nSF:/p/lib.rs\nDA:1,1\nDA:5,1\nend_of_record\n\
    TN:tool\nSF:/p/gen/tool.rs\nDA:4,1\nend_of_record\n";

#[test]
fn a_range_of_lines_is_left_out_of_its_file_alone() {
    assert_eq!(result(TRACE, &[])["size"], 3);
    for range in ["lib.rs:2-5", "l*.rs:4-", "/p/lib.rs:4-9"] {
        let found = result(TRACE, &["--exclude", range]);
        assert_eq!((&found["size"], &found["requirements"]), (&json!(2), &json!(2)), "{range}");
    }
}

#[test]
fn a_test_that_reached_only_excluded_code_stays() {
    let found = result(TRACE, &["--exclude=gen", "--exclude=lib.rs:4", "--exclude=lib.rs:5"]);
    assert_eq!((&found["size"], &found["requirements"]), (&json!(2), &json!(1)));
    assert_eq!(found["without_evidence"], json!([{"name": "tool", "doubt": "reached-nothing"}]));
}

#[test]
fn a_pattern_that_leaves_nothing_out_is_named() {
    reduce(TRACE, &["--exclude=ib.rs"])
        .ok()
        .says(&["no requirement at \"ib.rs\"", "/p/gen/tool.rs"]);
    reduce(TRACE, &["--exclude=lib.rs:5-4"]).refuses(&["no place for --exclude"]);
    reduce(SMALL, &["--exclude=m1"]).refuses(&["--skip-columns"]);
}

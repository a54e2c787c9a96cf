//! Several inputs, packed inputs, and other encodings.

use std::io::Write;

use serde_json::json;

use crate::run::{Folder, Run, SMALL, reduce, result};

fn join(first: &str, second: &str, flags: &[&str]) -> Run {
    let folder = Folder::new().with("one", first).with("two", second);
    folder.run(&[&["reduce", "one", "two", "--to", "json"], flags].concat())
}

#[test]
fn equal_labels_add_up_unless_the_inputs_are_shards() {
    let (lines, faults) = ("test,r1,r2\na,1,1\nb,0,1\n", "test,requirement\nb,r1\n,r3\n");
    let added = join(lines, faults, &[]).says(&["2 inputs joined by test name"]).json();
    assert_eq!((&added["selected"], &added["requirements"]), (&json!(["a", "b"]), &json!(3)));
    assert_eq!((&added["uncoverable"], &added["warnings"]), (&json!(["[2] r3"]), &json!([])));
    let united = join(lines, faults, &["--shards"]).json();
    assert_eq!((&united["size"], &united["requirements"]), (&json!(1), &json!(2)));
}

#[test]
fn inputs_that_share_no_test_get_a_warning_unless_they_are_shards() {
    let (first, second) = ("test,m1,m2\na,1,1\n", "test,m2,m1\nb,1,0\n");
    assert_eq!(join(first, second, &[]).json()["warnings"][0]["code"], "no-shared-tests");
    let shards = join(first, second, &["--shards"]).json();
    assert_eq!((&shards["selected"], &shards["warnings"]), (&json!(["a"]), &json!([])));
}

#[test]
fn shards_match_repeated_labels_only_under_the_same_header() {
    let first = "test,m,m\na,1,0\n";
    assert_eq!(join(first, "test,m,m\nb,0,1\n", &["--shards"]).json()["size"], 2);
    join(first, "test,m,n\nb,1,0\n", &["--shards"]).refuses(&["two", "labelled \"m\""]);
    join("test,m,n\nb,1,0\n", first, &["--shards"]).refuses(&["labelled \"m\""]);
    join("p hs 1 1\n1\n", "p hs 1 1\n1\n", &["--shards"]).refuses(&["numbers of its own"]);
}

#[test]
fn a_test_in_two_inputs_is_paid_for_once() {
    let first = "test,cost,m1,m2\na,2,1,0\nb,4,0,1\n";
    assert_eq!(join(first, first, &[]).json()["cost"], 6);
    assert_eq!(
        join(first, "test,cost,m1,m2\na,3,1,0\n", &[]).says(&["largest counts"]).json()["cost"],
        7
    );
    assert_eq!(
        join(first, "test,f1,f2\na,1,0\nc,0,1\n", &[]).says(&["median of 3"]).json()["cost"],
        9
    );
}

#[test]
fn a_joined_result_verifies() {
    let folder = Folder::new().with("one", SMALL).with("two", "test,m1,m2\na,1,0\n");
    folder.run(&["reduce", "one", "two", "--to", "json", "-o", "result"]).ok();
    folder.run(&["verify", "./one", "./two", "--suite", "result"]).ok().says(&["It is minimal"]);
    assert_eq!(folder.run(&["verify", "one", "--suite", "result"]).code, 1);
}

#[test]
fn gzip_reads_as_the_plain_file_and_a_cut_one_is_refused() {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(SMALL.as_bytes()).unwrap();
    let packed = packer.finish().unwrap();
    assert_eq!(result(&packed, &[]), result(SMALL, &[]));
    for length in (2..packed.len()).step_by(7) {
        reduce(&packed[..length], &[]).refuses(&["in.csv", "gzip"]);
    }
}

#[test]
fn another_encoding_is_refused_until_it_is_named() {
    let input = b"test,m1,m2\ncaf\xe9,1,1\n";
    reduce(input, &[]).refuses(&["line 2", "--encoding"]);
    assert_eq!(reduce(input, &["--encoding", "latin1"]).out, "café\n");
    reduce(input, &["--encoding", "klingon"]).refuses(&["no encoding \"klingon\""]);
}

#[test]
fn unknown_reports_and_unused_criteria_are_refused() {
    reduce("<?xml version=\"1.0\"?><coverage/>", &[]).refuses(&["XML is no report"]);
    reduce("{\n \"a\": 1, \"b\": 2}", &[]).refuses(&["JSON is no report"]);
    reduce(SMALL, &["--criterion", "line"]).refuses(&["--criterion"]);
    Folder::new().run(&["reduce", "."]).refuses(&["folder"]);
}

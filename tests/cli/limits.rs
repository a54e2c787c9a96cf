//! Inputs past a limit are refused, in little memory.
#![cfg(target_os = "linux")]

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::run::{Folder, Run, SMALL};

const MIB: usize = 1 << 20;

/// The file `in` holds `input`, and the program may map 1.2 GB.
fn capped(input: impl AsRef<[u8]>, arguments: &str) -> Run {
    let folder = Folder::new().with("in", input).with("small.csv", SMALL);
    folder.shell(&format!("ulimit -v 1200000; exec \"$0\" --threads=2 reduce {arguments}"))
}

/// gzip members may follow one another, so a flood costs little to make.
fn bomb(start: &str, unit: &str, mebibytes: usize) -> Vec<u8> {
    let packed = |text: &str| {
        let mut packer = GzEncoder::new(Vec::new(), Compression::best());
        packer.write_all(text.as_bytes()).unwrap();
        packer.finish().unwrap()
    };
    [packed(start), packed(&unit.repeat(MIB / unit.len())).repeat(mebibytes)].concat()
}

#[test]
fn a_header_that_claims_four_billion_rows_is_refused() {
    capped("p hs 4000000000 1\n1\n", "in").refuses(&["claims 4000000000 tests"]);
    capped("4000000000 1\n1\n", "in").refuses(&["claims 4000000000 requirements"]);
    capped("1 4000000000\n1\n", "in --from=rail").refuses(&["claims 4000000000 tests"]);
}

#[test]
fn too_many_tests_or_requirements_are_refused() {
    let tests = "more than 5,000,000 tests";
    capped(bomb("test,m1\n", "t,1\n", 4096), "in").refuses(&[tests]);
    capped(format!("p hs 5000001 0\nc{}", " ".repeat(5 * MIB)), "in").refuses(&[tests]);
    capped(bomb("test", ",m", 40), "in").refuses(&["more than 20,000,000 requirements"]);
}

#[test]
fn a_long_line_name_or_text_is_refused() {
    capped(bomb("test,m1\n", "a", 4096), "in").refuses(&["line is longer than 64 MiB"]);
    capped(bomb("TN:a\nSF:a\n", "a", 4096), "in").refuses(&["line is longer than 64 MiB"]);
    capped(bomb("<mutations>", " ", 4096), "in").refuses(&["text is longer than 64 MiB"]);
    capped(format!("{}: m1\n", "t".repeat(16 * MIB + 1)), "in --from=lists")
        .refuses(&["name", "longer than 16 MiB"]);
}

#[test]
fn a_short_range_of_billions_of_lines_is_refused() {
    let report = |path: &str, lines: &str| {
        format!(
            r#"{{"files":[{{"path":"{path}"}}],"tests":[{{"uniformPath":"t","coverage":{{"0":"{lines}"}}}}]}}"#
        )
    };
    capped(report("a", "1-4000000000"), "in").refuses(&["more than 250 MB"]);
    capped(report(&"a".repeat(4000), "1-100000"), "in").refuses(&["more than 250 MB"]);
    capped(report("a", &"1-100000,".repeat(10_000)), "in").refuses(&["more than 250 MB"]);
    capped(report(&"a".repeat(MIB), "1"), "in").refuses(&["longer than 4 KiB"]);
}

#[test]
fn a_gzip_bomb_is_refused() {
    capped(bomb("<mutations>", &format!("<!--{}-->", " ".repeat(MIB - 7)), 4096), "in")
        .refuses(&["unpacks to more than 500 MB", "gunzip"]);
}

#[test]
fn xml_entities_are_never_expanded() {
    let level = |at: usize| format!("<!ENTITY e{at} \"{}\">", format!("&e{};", at - 1).repeat(10));
    let levels: String = (1..10).map(level).collect();
    let start = format!("<!DOCTYPE a [<!ENTITY e0 SYSTEM \"small.csv\">{levels}]>");
    let mutant = "<mutations><mutation status='KILLED'><mutator>&e9;</mutator>";
    capped(format!("{start}{mutant}"), "in").refuses(&["\"e9\" is no XML reference"]);
    capped(
        format!("{start}<testsuite><testcase name='&e0;'/></testsuite>"),
        "small.csv --costs=in",
    )
    .refuses(&["e0"]);
}

#[test]
fn a_million_nested_brackets_are_refused() {
    let (brackets, tags) = ("[".repeat(1_000_000), "<a>".repeat(1_000_000));
    let nested = "nested more than 128 deep";
    capped(format!("<mutations><mutation status='KILLED'>{tags}"), "in").refuses(&[nested]);
    capped(format!("<testsuite>{tags}"), "small.csv --costs=in").refuses(&[nested]);
    for format in ["stryker", "coverage-py", "cargo-mutants", "teamscale"] {
        for start in ["", "{\"other\": ", "{\"config\": ", "{\"files\": ", "{\"outcomes\": "] {
            capped(format!("{start}{brackets}"), &format!("in --from={format}")).refuses(&["in"]);
        }
    }
    capped(format!("{{\"selected\": {brackets}"), "small.csv --previous=in")
        .refuses(&["not a whole result"]);
}

//! LCOV tracefiles.

use serde_json::json;
use suitecut::{Format, ReadOptions};

use crate::run::{Folder, reduce, result};

/// `wide` covers all lines that any test does, but only `other` takes the second branch.
const TRACE: &str = "TN:wide\nSF:src/a.c\nFN:1,f\nFN:9,g\nFNDA:2,f\nFNDA:0,g\n\
    BRDA:2,0,0,2\nBRDA:2,0,1,0\nBRDA:9,0,0,-\nDA:1,2\nDA:2,2\nDA:9,0\nLF:3\nLH:2\nend_of_record\n\
    SF:src/b.c\nDA:1,1,c2hlY2s\nend_of_record\n\
    TN:other\nSF:src/a.c\nFN:1,f\nFNDA:1,f\nBRDA:2,0,0,0\nBRDA:2,0,1,1\nDA:1,1\nend_of_record\n\
    TN:idle\nSF:src/a.c\nDA:1,0\nend_of_record\n";

fn kept_rows(trace: &str, flags: &[&str]) -> String {
    reduce(trace, &[&["--to", "matrix"], flags].concat()).ok().out
}

#[test]
fn lines_and_branches_are_the_default() {
    let result = result(TRACE, &[]);
    assert_eq!(result["selected"], json!(["wide", "other"]));
    assert_eq!((&result["tests"], &result["requirements"]), (&json!(3), &json!(5)));
    assert_eq!(result["uncoverable"], json!(["src/a.c:9 branch 0,0", "src/a.c:9"]));
    reduce(TRACE, &[]).ok().says(&["an LCOV tracefile of lines and branches"]);
}

#[test]
fn the_criterion_chooses_the_requirements() {
    let lines = kept_rows(TRACE, &["--criterion", "line"]);
    assert_eq!(lines, "test,src/a.c:1,src/a.c:2,src/a.c:9,src/b.c:1\nwide,1,1,0,1\n");
    assert_eq!(result(TRACE, &["--criterion", "branch"])["requirements"], 2);
    let functions = result(TRACE, &["--criterion", "function"]);
    assert_eq!(functions["requirements"], 1);
    assert_eq!(functions["uncoverable"], json!(["src/a.c function g"]));
}

#[test]
fn a_criterion_that_was_not_recorded_is_refused() {
    let lines = "TN:t\nSF:a.c\nDA:1,1\nend_of_record\n";
    reduce(lines, &["--criterion", "branch"]).refuses(&["no branches", "--branch-coverage"]);
    reduce(lines, &["--criterion", "function"]).refuses(&["no functions"]);
    reduce(lines, &[]).ok().says(&["an LCOV tracefile of lines"]);
}

#[test]
fn the_records_of_lcov_2_are_read() {
    let trace = "#a comment\nTN:t\nSF:a.cc\nVER:7\nFN:1,4,old(int, int)\nFNDA:1,old(int, int)\n\
        FNL:0,5,8\nFNA:0,3,f<int, int>\nFNA:0,0,f<char>\n\
        BRDA:6,0,max(a, b),1\nBRDA:6,0,!max(a, b),0\nBRDA:6,e1,0,-\nBRDA:6,fU2,0,0\n\
        MCDC:6,2,t,1,0,a\nDA:6,1e+21\nDA:7,-1\nend_of_record\n";
    let functions = result(trace, &["--criterion", "function"]);
    assert_eq!(functions["requirements"], 2);
    assert_eq!(functions["uncoverable"], json!(["a.cc function f<char>"]));
    let default = result(trace, &[]);
    assert_eq!(default["requirements"], 2);
    let missed = ["a.cc:6 branch 0,!max(a, b)", "a.cc:6 branch e1,0", "a.cc:7"];
    assert_eq!(default["uncoverable"], json!(missed));
    assert_eq!(default["warnings"][0]["code"], "unread-conditions");
}

#[test]
fn equal_names_and_repeated_lines_merge() {
    let trace = "TN:t\nSF:C:\\a.c\nDA:0,1\nDA:0,0\nend_of_record\n\
        TN:u\nSF:C:\\a.c\nDA:0,1\nend_of_record\nTN:t\nSF:C:\\a.c\nDA:2,1\nend_of_record\n";
    assert_eq!(kept_rows(trace, &[]), "test,C:\\a.c:0,C:\\a.c:2\nt,1,1\n");
}

#[test]
fn an_empty_name_is_no_test_and_ends_the_one_before() {
    let unnamed = "TN:\nSF:a.c\nDA:1,1\nDA:2,1\nend_of_record\n";
    reduce(unnamed, &[]).refuses(&["names no test", "--test-name"]);
    reduce(&unnamed[4..], &[]).refuses(&["names no test"]);
    let mixed = result(format!("TN:t\nSF:a.c\nDA:1,1\nend_of_record\n{unnamed}"), &[]);
    assert_eq!((&mixed["tests"], &mixed["uncoverable"]), (&json!(1), &json!(["a.c:2"])));
    assert_eq!(mixed["warnings"][0]["code"], "unnamed-coverage");
}

#[test]
fn a_baseline_adds_requirements_without_a_warning() {
    let result =
        result(format!("TN:\nSF:z.c\nDA:1,0\nend_of_record\n{TRACE}"), &["--keep-unmeasured"]);
    assert_eq!((&result["uncoverable"][0], &result["warnings"]), (&json!("z.c:1"), &json!([])));
}

#[test]
fn line_ends_and_spilled_paths_change_nothing() {
    let variants = [
        TRACE.replace('\n', "\r\n"),
        TRACE.replace("end_of_record\nTN", "end_of_recordTN"),
        TRACE.replace("SF:src/b.c\n", "SF:src/b.c\n  load(\"x://y\");\n}\n"),
    ];
    for variant in variants {
        assert_eq!(kept_rows(&variant, &[]), kept_rows(TRACE, &[]));
    }
}

#[test]
fn shards_unite_by_place() {
    let part = |test, lines| format!("TN:{test}\nSF:a.c\n{lines}end_of_record\n");
    let folder =
        Folder::new().with("1", part("t", "DA:2,1\n")).with("2", part("u", "DA:1,1\nDA:2,1\n"));
    assert_eq!(folder.run(&["reduce", "1", "2", "--shards"]).ok().out, "u\n");
}

#[test]
fn a_malformed_record_is_refused_with_its_line() {
    let broken = |from, to| reduce(TRACE.replacen(from, to, 1), &[]);
    broken("DA:2,2", "DA:2").refuses(&["line 11", "\"DA:2\""]);
    broken("DA:2,2", "DA:2,NaN").refuses(&["line 11"]);
    broken("BRDA:2,0,1,0", "BRDA:2,0,1").refuses(&["line 8"]);
    broken("end_of_record\n", "").refuses(&["line 15", "\"src/a.c\" has no end_of_record"]);
    broken("SF:src/b.c\n", "").refuses(&["line 16", "outside any section"]);
}

#[test]
fn a_cut_is_an_error_unless_it_follows_a_section() {
    let mut options = ReadOptions::default();
    options.from = Some(Format::Lcov);
    for length in 0..=TRACE.len() {
        let cut = &TRACE[..length];
        match suitecut::read_from(cut.as_bytes(), &options) {
            Ok(_) => assert!(cut.trim_end().ends_with("end_of_record"), "{cut}"),
            Err(error) => assert!(error.line().is_some(), "{error}"),
        }
    }
}

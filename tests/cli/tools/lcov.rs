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
    assert_eq!(result["selected"], json!(["wide", "other", "idle"]));
    assert_eq!((&result["tests"], &result["requirements"]), (&json!(3), &json!(5)));
    assert_eq!(result["uncoverable"], json!(["src/a.c:9 branch 0,0 of 1", "src/a.c:9"]));
    reduce(TRACE, &[]).ok().says(&["an LCOV tracefile of lines and branches"]);
}

#[test]
fn the_criterion_chooses_the_requirements() {
    let lines = kept_rows(TRACE, &["--criterion", "line"]);
    assert_eq!(lines, "test,src/a.c:1,src/a.c:2,src/a.c:9,src/b.c:1\nwide,1,1,0,1\nidle,0,0,0,0\n");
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
        MCDC:6,2,t,1,0,a\nMCDC:6,2,f,0,0,a\nMCDC:6,U2,f,0,1,b\nDA:6,1e+21\nDA:7,-1\nend_of_record\n";
    let functions = result(trace, &["--criterion", "function"]);
    assert_eq!(functions["requirements"], 2);
    assert_eq!(functions["uncoverable"], json!(["a.cc function f<char>"]));
    let default = result(trace, &[]);
    assert_eq!(default["requirements"], 4);
    let missed = [
        "a.cc:6 branch 0,!max(a, b)",
        "a.cc:6 branch 0,0 of 1 (e0)",
        "a.cc:6 condition 0 of 2 false: a",
    ];
    assert_eq!((&default["uncoverable"], &default["warnings"]), (&json!(missed), &json!([])));
}

fn section(test: &str, file: &str, records: &str) -> String {
    format!("TN:{test}\nSF:{file}\n{}\nend_of_record\n", records.replace(' ', "\n"))
}

fn two_tests(first: &str, second: &str) -> String {
    section("a", "a.h", first) + &section("b", "a.h", second)
}

#[test]
fn a_test_is_kept_for_a_condition_that_only_it_shows() {
    let trace = two_tests("DA:1,1 MCDC:1,2,t,1,0,x", "DA:1,1 MCDC:1,2,t,0,0,x MCDC:1,2,t,1,1,y");
    assert_eq!(reduce(trace, &[]).ok().out, "a\nb\n");
}

#[test]
fn a_negative_count_is_a_hit_and_nan_is_a_miss() {
    let result = result(two_tests("DA:1,-3 DA:2,NaN BRDA:1,0,0,-1 BRDA:1,0,1,NaN", "DA:1,1"), &[]);
    assert_eq!(result["selected"], json!(["a"]));
    assert_eq!(result["uncoverable"], json!(["a.h:2", "a.h:1 branch 0,1"]));
}

#[test]
fn a_name_with_no_section_is_a_test_that_stays() {
    assert_eq!(
        reduce(format!("TN:none\n{}", section("t", "a.c", "DA:1,1")), &[]).ok().out,
        "none\nt\n"
    );
}

#[test]
fn blocks_are_matched_by_their_signature_and_then_by_their_order() {
    let block = |number: usize, kinds: &str| -> String {
        let record = |(edge, kind)| format!("BRDA:7,{kind}{number},{edge},1 ").replace('b', "");
        kinds.char_indices().map(record).collect()
    };
    let cases = [
        (block(0, "bb"), block(0, "bbbb"), 6),
        (block(0, "fb"), block(0, "fe"), 4),
        (block(0, "bb"), block(0, "bbb") + &block(1, "bb"), 5),
        (block(0, "bb"), block(0, "bb") + &block(1, "bb"), 4),
        // A tool that omits blocks gives each a number of its own.
        (block(0, "bb"), block(1, "bb"), 4),
        (block(0, "fefefefefe"), block(0, "fefefefeef"), 20),
    ];
    for (first, second, branches) in cases {
        assert_eq!(result(two_tests(&first, &second), &[])["requirements"], branches, "{second}");
        let shards = Folder::new().with("a", section("a", "a.h", &first));
        let shards = shards.with("b", section("b", "a.h", &second));
        let joined = shards.run(&["reduce", "a", "b", "--shards", "--to=json"]).json();
        assert_eq!(joined["requirements"], branches, "{second}");
    }
}

/// The warning advises `flags`. With them it is gone, and one of the two tests is enough.
#[track_caller]
fn assert_advises(folder: &Folder, flags: &[&str]) -> serde_json::Value {
    let advice = format!("leave it out with {}\n", flags.join(" "));
    folder.run(&["reduce", "out/all.info"]).ok().says(&[&advice, "Kept 2 of 2"]);
    let result = folder.run(&[&["reduce", "out/all.info", "--to=json"], flags].concat()).json();
    assert_eq!((&result["size"], &result["warnings"]), (&json!(1), &json!([])));
    result
}

#[test]
fn the_lines_of_a_rust_test_module_are_advised_against() {
    let source = "fn f() {}\n#[cfg(test)]\nmod tests {\n#[test] fn a() {}\n#[test] fn b() {}\n}\nfn g() {}\n";
    let trace = section("tests::a", "src/lib.rs", "DA:1,1 DA:4,1 DA:7,1")
        + &section("tests::a", "cli/src/lib.rs", "DA:3,1")
        + &section("tests::b", "src/lib.rs", "DA:1,1 DA:5,1");
    let folder = Folder::new().with("src/lib.rs", source).with("out/all.info", trace);
    assert_eq!(assert_advises(&folder, &["--exclude", "src/lib.rs:2-6"])["requirements"], 3);
}

#[test]
fn without_the_source_the_functions_or_the_path_show_the_tests() {
    let advises = |file: &str, functions: &str, place| {
        let trace = section("test_a", "f.c", "DA:1,1")
            + &section("test_a", file, &format!("{functions} DA:4,1"))
            + &section("test_b", "f.c", "DA:1,1")
            + &section("test_b", file, "DA:6,1");
        assert_advises(&Folder::new().with("out/all.info", trace), &["--exclude", place]);
    };
    advises("lib.rs", "FN:1,_RNvCs1_3toy1f FN:4,_RNvNtCs1_3toy5tests1a", "lib.rs:4-");
    advises("all.c", "FN:3,test_a FN:5,test_b FN:9,main", "all.c:3-8");
    advises("all.c", "FNL:0,3,4 FNA:0,1,test_a FNL:1,5,7 FNA:1,0,test_b", "all.c:3-7");
    advises("tests/all.c", "", "tests/all.c");
}

#[test]
fn a_line_of_its_own_for_every_test_is_a_sign_of_measured_tests() {
    let named_for_functions = two_tests("FN:1,a FN:2,b DA:1,1", "DA:2,1");
    reduce(named_for_functions, &[]).ok().says(&["--exclude FILE:FROM-TO"]);
    reduce(two_tests("DA:1,1 DA:2,1", "DA:2,1"), &[]).ok().omits(&["--exclude"]);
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
    broken("DA:2,2", "DA:2,many").refuses(&["line 11"]);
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

//! GZoltar's matrix and the two lists that name its rows and columns.

use serde_json::json;

use crate::run::{Folder, Run, reduce};

const MATRIX: &str = "1 1 0 0 +\n0 0 1 0 -\n1 0 0 0 +\n0 1 0 0 +\n";
const SPECTRA: &str = "name\np$Sum#add(int,int):4\np$Sum#add(int,int):5\n\
    p$Sum#add(int,int):5\np$Sum$Log#put():9\n";
const TESTS: &str = "name,outcome,runtime,stacktrace\n\
    p.SumTest#both,PASS,9000000,\n\
    p.SumTest#odd[1,FAIL,x],FAIL,500,Error: got a,PASS,1, at p.SumTest.odd(SumTest.java:3)\n\
    p.SumTest#half,PASS,1000000,\n\
    p.SumTest#half,PASS,2000000,\n";

fn report() -> Folder {
    Folder::new()
        .with("sfl/txt/matrix.txt", MATRIX)
        .with("sfl/txt/spectra.csv", SPECTRA)
        .with("sfl/txt/tests.csv", TESTS)
}

fn run_with(name: &str, text: impl AsRef<[u8]>) -> Run {
    report().with(&format!("sfl/txt/{name}"), text).run(&["reduce", "sfl/txt/matrix.txt"])
}

#[test]
fn the_matrix_or_a_folder_above_it_is_read_with_its_names() {
    for input in ["sfl/txt/matrix.txt", "sfl/txt", "sfl", "."] {
        let run = report().run(&["reduce", input, "--to", "json"]);
        let result = run.says(&["a GZoltar coverage matrix"]).json();
        assert_eq!(result["selected"], json!(["p.SumTest#both", "p.SumTest#odd[1,FAIL,x]"]));
        assert_eq!((&result["tests"], &result["requirements"]), (&json!(4), &json!(3)));
        assert_eq!(result["uncoverable"], json!(["p$Sum$Log#put():9"]));
        assert_eq!(result["warnings"][0]["code"], "failing-tests");
    }
}

#[test]
fn runtimes_are_nanoseconds_and_namesakes_stay_apart() {
    let result = report().run(&["reduce", "sfl", "--cost", "time", "--to", "json"]).json();
    let kept = ["p.SumTest#odd[1,FAIL,x]", "p.SumTest#half", "p.SumTest#half (test 4)"];
    assert_eq!((&result["selected"], &result["cost"]), (&json!(kept), &json!(0.0030005)));
}

#[test]
fn a_matrix_alone_has_numbers_that_shards_cannot_match() {
    let run = Folder::new().pipe(MATRIX, &["reduce"]).ok();
    assert_eq!(run.says(&["no tests.csv or spectra.csv", "1 test failed"]).out, "1\n2\n");
    let folder = Folder::new().with("a", MATRIX).with("b", MATRIX);
    folder.run(&["reduce", "a", "b", "--shards"]).refuses(&["only numbers of its own"]);
}

#[test]
fn a_row_longer_than_the_head_is_recognised() {
    let zeros = "0 ".repeat(40_000);
    let run = reduce(format!("{zeros}0 +\n{zeros}1 +\n"), &[]).ok();
    assert_eq!(run.says(&["GZoltar"]).out, "1\n2\n");
}

#[test]
fn the_files_of_early_versions_are_read() {
    let folder = Folder::new().with("matrix", "1 0 +\n").with("spectra", "p.Sum#4\np.Sum#5\n");
    let result = folder.run(&["reduce", ".", "--to", "json"]).json();
    assert_eq!(result["uncoverable"], json!(["p.Sum#5"]));
}

#[test]
fn a_stack_trace_may_spill_over_lines() {
    let spilled = run_with("tests.csv", TESTS.replace(" at ", "\r\n\tat ")).ok();
    assert_eq!(spilled.out, run_with("tests.csv", TESTS).ok().out);
}

#[test]
fn a_failing_test_stays_and_replaces_none() {
    let run = run_with("matrix.txt", MATRIX.replace("0 0 1 0 -", "1 1 1 0 -")).ok();
    assert_eq!(run.out, "p.SumTest#both\np.SumTest#odd[1,FAIL,x]\n");
}

#[test]
fn a_test_that_covers_nothing_or_only_loads_a_class_stays() {
    let folder = Folder::new()
        .with("matrix.txt", "1 1 +\n1 0 +\n0 0 +\n0 1 +\n")
        .with("spectra.csv", "name\np$Sum#<clinit>():2\np$Sum#add():4\n");
    assert_eq!(folder.run(&["reduce", ".", "--dropped"]).ok().out, "4\n");
}

#[test]
fn the_advised_flags_leave_out_the_measured_tests_and_no_more() {
    let tests = ["p.ATest", "q.BTest", "p.Checks$In"].map(|class| format!("{class}#m,PASS,1,\n"));
    for (program, flags) in [("Sum", 2), ("ChiSquareTest", 3)] {
        let spectra =
            format!("p${program}#f():1\np$ATest$1#f():1\nq$BTest#m():1\np$Checks$In#m():1");
        let folder = Folder::new()
            .with("matrix.txt", "1 1 0 0 +\n1 0 1 0 +\n1 0 0 1 +\n")
            .with("spectra.csv", spectra)
            .with("tests.csv", tests.concat());
        let mut arguments = vec!["reduce", ".", "--to", "json"];
        let before = folder.run(&arguments).json();
        let warning = &before["warnings"][0];
        assert_eq!((&before["size"], &warning["code"]), (&json!(3), &json!("measured-tests")));
        let (_, advice) = warning["message"].as_str().unwrap().rsplit_once(" with ").unwrap();
        let words = shlex::split(advice).unwrap();
        assert_eq!(words.len(), 2 * flags, "{advice}");

        arguments.extend(words.iter().map(String::as_str));
        let after = folder.run(&arguments).json();
        assert_eq!((&after["size"], &after["requirements"]), (&json!(1), &json!(1)));
        assert_eq!(after["warnings"], json!([]));
    }
}

#[test]
fn differing_outcomes_are_warned_of() {
    run_with("matrix.txt", MATRIX.replace('-', "+"))
        .ok()
        .says(&["differ on the outcome of 1 test"]);
}

#[test]
fn counts_that_disagree_are_refused() {
    run_with("spectra.csv", format!("{SPECTRA}p$Sum#f():1\n"))
        .refuses(&["4 columns", "spectra.csv has 5 names"]);
    run_with("matrix.txt", &MATRIX[10..]).refuses(&["3 rows", "tests.csv has 4 names"]);
    run_with("matrix.txt", MATRIX.replace("0 0 1 0", "0 1 0"))
        .refuses(&["line 2", "3 columns, but the first has 4"]);
}

#[test]
fn a_malformed_row_is_refused_with_its_place() {
    run_with("matrix.txt", MATRIX.replace("0 0 1 0", "0 0 x 0")).refuses(&["line 2, column 3"]);
    run_with("matrix.txt", "1 1 0").refuses(&["line 1", "does not end in + or -"]);
    run_with("tests.csv", TESTS.replace("both,PASS", "both,OK")).refuses(&["tests.csv, line 2"]);
}

#[test]
fn a_list_is_refused_with_the_way_to_the_matrix() {
    for list in ["sfl/txt/tests.csv", "sfl/txt/spectra.csv"] {
        report().run(&["reduce", list]).refuses(&["read the matrix.txt"]);
    }
}

#[test]
fn a_cut_is_an_error_or_changes_nothing() {
    let read = |folder: Folder| folder.dump("sfl");
    let whole = read(report()).unwrap();
    for (name, text) in [("sfl/txt/matrix.txt", MATRIX), ("sfl/txt/tests.csv", TESTS)] {
        for length in 0..text.len() {
            if let Some(matrix) = read(report().with(name, &text[..length])) {
                assert_eq!(matrix, whole, "{name} cut at {length}");
            }
        }
    }
}

#[test]
fn no_output_replaces_a_file_of_the_report() {
    report().guards("sfl", "sfl/txt/tests.csv");
}

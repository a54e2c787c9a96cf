//! Tables that differ in form and not in meaning.

use serde_json::json;

use crate::run::{SMALL, reduce, result};

#[test]
fn ordinary_ways_to_save_a_table_give_the_clean_result() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let forms: Vec<Vec<u8>> = vec![
        SMALL.replace(',', ";").into(),
        SMALL.replace(',', "\t").into(),
        SMALL.replace(',', " | ").into(),
        SMALL.replace('\n', "\r\n").into(),
        SMALL.replace('\n', "\r").into(),
        SMALL.replace('\n', ",\n").into(),
        SMALL.replace('\n', "\n,,,,,,,\n\n").into(),
        SMALL.replace(",1", ",TRUE").replace(",0", ",false").into(),
        SMALL.replace(",1", ",x").replace(",0", ",").into(),
        SMALL.replace(",1", ",1.0").replace(",0", ",0.0").into(),
        SMALL.replace(",1", ",17").into(),
        SMALL.replace("test", "").trim_end().into(),
        format!("\u{feff}{SMALL}").into(),
        utf16(&format!("\u{feff}{SMALL}")),
    ];
    for form in forms {
        assert_eq!(result(&form, &[]), result(SMALL, &[]), "{}", String::from_utf8_lossy(&form));
    }
}

#[test]
fn pairs_name_idle_tests_and_live_requirements_with_an_empty_cell() {
    let result = result("Mutant,Test\nm1,a\nm2,b\nm1,b\nm1,b\n,idle\nlive,\n", &[]);
    assert_eq!((&result["tests"], &result["requirements"]), (&json!(3), &json!(2)));
    assert_eq!((&result["selected"], &result["uncoverable"]), (&json!(["b"]), &json!(["live"])));
}

#[test]
fn pairs_state_a_tests_cost_once_or_on_every_row() {
    let pairs = "test,requirement,cost\nall,m1,5\nall,m2,5\na,m1,1\nb,m2,2\nb,m1,\n";
    assert_eq!(result(pairs, &[])["cost"], 2);
    reduce(format!("{pairs}all,m3,6\n"), &[]).refuses(&["line 7", "costs 6 here, but 5 above"]);
    reduce(format!("{pairs}new,m3,\n"), &[]).refuses(&["\"new\" has no cost"]);
}

#[test]
fn two_rows_with_one_name_are_one_test() {
    let result = result("test,cost,m1,m2\na,1,1,0\nb,9,1,1\na,2,0,1\n", &[]);
    assert_eq!(
        (&result["tests"], &result["selected"], &result["cost"]),
        (&json!(2), &json!(["a"]), &json!(3))
    );
    assert_eq!(result["warnings"][0]["code"], "repeated-test");
}

#[test]
fn equal_labels_are_different_requirements() {
    assert_eq!(reduce("test,m,m\na,1,0\nb,0,1\n", &[]).out, "a\nb\n");
}

#[test]
fn a_long_layout_with_unknown_headings_is_refused_until_it_is_named() {
    for rows in ["a,p,1\na,q,0\nb,q,1\n", "a,1,1\na,2,0\nb,2,1\n"] {
        reduce(format!("case,id,dead\n{rows}"), &[]).refuses(&["--from pairs"]);
        assert_eq!(reduce(format!("case,id,dead\n{rows}"), &["--from", "pairs"]).out, "a\nb\n");
    }
}

#[test]
fn a_missing_header_is_refused_until_it_is_named() {
    for rows in ["a,1,0\nb,0,1\n", "a,TRUE,FALSE\nb,FALSE,TRUE\n", "a,x,\nb,,x\n"] {
        reduce(rows, &[]).refuses(&["line 1", "--no-header"]);
        assert_eq!(reduce(rows, &["--no-header"]).out, "a\nb\n");
    }
    reduce("a,0.5,1,0\nb,2,0,1\n", &[]).refuses(&["--no-header"]);
    reduce("a,m1\nb,m1\n", &["--from", "pairs"]).refuses(&["--no-header"]);
    assert_eq!(reduce("a,m1\nb,m2\n", &["--from", "pairs", "--no-header"]).out, "a\nb\n");
    assert_eq!(reduce(",0,1\n0,1,0\n1,0,1\n", &[]).out, "0\n1\n");
}

#[test]
fn the_second_header_of_joined_files_is_no_test() {
    for (header, row) in
        [("test,1,2,3", "a,1,0,0"), ("test,requirement", "a,m1"), ("\"Mutant\", Test", "m1,a")]
    {
        for mark in ["", "\u{feff}"] {
            let table = format!("{mark}{header}\n{row}\n");
            reduce(table.repeat(2), &[]).refuses(&["line 3", "repeats the header"]);
        }
    }
    assert_eq!(reduce("test,requirement\ntest,m1\nb,requirement\n", &[]).out, "test\nb\n");
}

#[test]
fn a_first_row_of_counts_is_no_header() {
    let rows = "a,2,0,3,0\nb,0,1,0,0\n";
    reduce(rows, &[]).refuses(&["line 1", "--no-header"]);
    assert_eq!(reduce(rows, &["--no-header"]).out, "a\nb\n");
    assert_eq!(reduce("name,2,0,3,3\nb,0,1,0,0\n", &[]).out, "b\n");
}

#[test]
fn a_single_column_of_numbers_is_refused_until_it_is_named() {
    let table = "test,line\na,1\nb,2\n";
    reduce(table, &[]).refuses(&["\"line\"", "--from pairs"]);
    assert_eq!(reduce(table, &["--from", "pairs"]).out, "a\nb\n");
    assert_eq!(result(table, &["--from", "matrix"])["size"], 1);
}

#[test]
fn a_stray_quote_swallows_no_rows() {
    for table in
        ["test,m1,m2\n\"a,1,0\nb,0,1\n\"c\",0,1\n", "test,requirement\na,\"m1\nb,m2\nc,\"m3\"\n"]
    {
        reduce(table, &[]).refuses(&["line 2", "never closed"]);
    }
    assert_eq!(result("test,m1\n\"f(1,\n2)\",1\n", &[])["warnings"], json!([]));
}

#[test]
fn the_summary_names_the_column_that_turns_pairs_into_misses() {
    let run = reduce("test,mutant,calls\na,m1,0\nb,m2,3\n", &["--from", "pairs"]);
    run.ok().says(&["hit or miss in column \"calls\""]);
}

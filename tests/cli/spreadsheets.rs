//! Tables with more in them than names and cells: titles, labels, times and totals.

use serde_json::{Value, json};

use crate::run::{Folder, SMALL, reduce, result};

const TRANSPOSED: &str = "mutant,a,b,c,idle\n\
    m1,1,1,0,0\nm2,1,1,0,0\nm3,0,1,0,0\nm4,1,0,1,0\nm5,1,0,1,0\nm6,0,0,1,0\nlive,0,0,0,0\n";

/// The table gives what `SMALL` gives, with exactly these warnings besides that of `idle`.
#[track_caller]
fn assert_is_small(table: &str, flags: &[&str], codes: &[&str]) {
    let (found, clean) = (result(table, flags), result(SMALL, &[]));
    for field in ["tests", "requirements", "selected", "uncoverable"] {
        assert_eq!(found[field], clean[field], "{field} of\n{table}");
    }
    let warnings = found["warnings"].as_array().unwrap();
    let found: Vec<&Value> = warnings.iter().map(|warning| &warning["code"]).collect();
    assert_eq!(json!(found), json!([codes, &["unmeasured-tests"]].concat()), "{table}");
}

fn with_column(table: &str, at: usize, cells: &[&str]) -> String {
    let row = |(line, cell): (&str, &&str)| {
        let mut fields: Vec<&str> = line.split(',').collect();
        fields.insert(at, cell);
        fields.join(",") + "\n"
    };
    assert_eq!(table.lines().count(), cells.len());
    table.lines().zip(cells).map(row).collect()
}

fn below_header(table: &str, rows: &str) -> String {
    table.replacen('\n', &format!("\n{rows}"), 1)
}

#[test]
fn title_rows_are_named_and_set_aside() {
    let titles =
        ["Kills\n", "Kills,,,,,,,\n,,,,,,,\n", "Kills, by test\n\n", "By,me,,,,,,\nRun,1,,,,,,\n"];
    for (title, corner) in titles.iter().flat_map(|title| [(title, "test"), (title, "name")]) {
        for separator in [",", ";", "\t"] {
            let table = format!("{title}{}", SMALL.replace("test", corner));
            assert_is_small(&table.replace(',', separator), &[], &["title-rows"]);
        }
    }
    reduce(format!("Kills, by test\n{}", SMALL.replace(',', ";")), &[])
        .ok()
        .says(&["\"Kills, by test\""]);
    assert_eq!(reduce("Kills, run 2, final\ntest,mutant\na,m1\nb,m2\n", &[]).out, "a\nb\n");
    reduce("Kills\n\ntest,m1,m2\na,1,0\nb,1,?\n", &[]).refuses(&["line 5"]);
}

#[test]
fn a_sep_line_names_the_separator() {
    for line in ["sep=;\n", "SEP=;\r\n", "\"sep=;\"\n"] {
        assert_is_small(&format!("{line}{}", SMALL.replace(',', ";")), &[], &[]);
    }
    assert_eq!(reduce("sep=|\nname,x,y|m1\na,1,0|1\n", &[]).out, "a,1,0\n");
}

#[test]
fn label_rows_end_at_the_first_test() {
    let rows = "operator,R,R,R,A,A,A,A\nkills\n,Foo,,,Bar,,,\n";
    assert_is_small(&below_header(SMALL, rows), &[], &["label-rows"]);
    assert_eq!(result(below_header(SMALL, "first,,-,no,,,,\n"), &[])["tests"], 5);
    reduce(format!("{SMALL}operator,R,R,R,A,A,A,A\n"), &[]).refuses(&["line 6", "--skip-rows"]);
    reduce("test,m1,m2\na,✓,\nb,,✓\n", &[]).refuses(&["line 2", "--hit"]);
    reduce("test,m1,m2\na,K,S\nb,S,K\n", &[]).refuses(&["line 2", "--hit"]);
}

#[test]
fn group_labels_and_units_may_stand_round_the_header() {
    let found = result(",,ROR,AOR\ntest,cost,m1,m2\n,s,-,-\na,2,1,0\nb,3,0,1\n", &[]);
    assert_eq!((&found["requirements"], &found["cost"]), (&json!(2), &json!(5)));
    let pivot = "mutant,m1,m2\ntest,,\na,1,0\nb,0,1\n";
    reduce(pivot, &[]).refuses(&["--tests-in"]);
    assert_eq!(reduce(pivot, &["--tests-in", "rows", "--skip-rows", "test"]).out, "a\nb\n");
}

#[test]
fn label_rows_may_be_longer_than_the_first_read() {
    let label = format!("path{}\n", format!(",{}", "p".repeat(40_000)).repeat(7));
    assert_is_small(&below_header(SMALL, &label.repeat(9)), &[], &["label-rows"]);
}

#[test]
fn the_names_are_headed_test_or_all_different() {
    let kinds = ["kind", "unit", "unit", "slow", "slow"];
    for (at, corner) in [(0, "test"), (1, "test"), (0, "name"), (1, "name")] {
        let table = with_column(&SMALL.replace("test", corner), at, &kinds);
        assert_is_small(&table, &[], &["label-columns"]);
    }
    let rivals = with_column(&SMALL.replace("test", "name"), 0, &["alias", "p", "q", "r", "s"]);
    reduce(&rivals, &[]).refuses(&["\"alias\", \"name\"", "--test-columns name"]);
    assert_is_small(&rivals, &["--skip-columns", "alias"], &[]);
    assert_is_small(&rivals.replace("alias", "file"), &[], &["label-columns"]);
    assert_eq!(reduce("m1,m2,test\n1,0,a\n0,1,b\n", &[]).out, "a\nb\n");
}

#[test]
fn text_with_gaps_is_a_label_only_under_a_heading_for_notes() {
    for at in [1, 8] {
        assert_is_small(
            &with_column(SMALL, at, &["Notes", "slow", "", "", "old"]),
            &[],
            &["label-columns"],
        );
        reduce(with_column(SMALL, at, &["m7", "T", "", "", "T"]), &[])
            .refuses(&["\"m7\"", "--hit"]);
    }
}

#[test]
fn row_numbers_before_the_names_are_no_requirement() {
    for (label, corner) in
        [("", "test"), ("Unnamed: 0", "test"), ("#", "name"), ("Test ID", "name"), ("", "name")]
    {
        let table = with_column(&SMALL.replace("test", corner), 0, &[label, "0", "1", "2", "3"]);
        assert_is_small(&table, &[], &["index-column"]);
    }
    reduce(with_column(SMALL, 0, &["rank", "4", "3", "2", "1"]), &[])
        .refuses(&["\"rank\"", "--skip-columns"]);
}

#[test]
fn a_later_row_that_contradicts_the_first_ones_is_refused() {
    let rows: String = (0..2000).map(|test| format!("unit,t{test},0,1,0,1,1\n")).collect();
    let table = format!("kind,who,a,b,c,d,e\n{rows}");
    reduce(format!("{table}1,last,0,1,0,1,1\n"), &[]).refuses(&[
        "line 2002",
        "\"kind\"",
        "--skip-columns",
    ]);
    reduce(format!("{table}slow,t7,0,1,0,1,1\n"), &[]).refuses(&["\"who\"", "repeats \"t7\""]);
    let rows: String = (0..2000).map(|test| format!("t{test},m1,ok\n")).collect();
    reduce(format!("test,mutant,note\n{rows}t,m2,survived\n"), &[]).refuses(&["line 2002"]);
    let table = format!("test,mutant,how\n{rows}t1,m2,bad\nt2,m2,ok\n");
    reduce(&table, &[]).refuses(&["\"how\"", "--hit"]);
    assert_eq!(reduce(&table, &["--hit", "bad"]).out, "t1\n");
}

#[test]
fn the_corner_or_a_flag_puts_the_tests_in_columns() {
    for corner in ["mutant", "Mutant ID", "requirements"] {
        assert_is_small(&TRANSPOSED.replace("mutant", corner), &[], &[]);
    }
    assert_is_small(&TRANSPOSED.replace("mutant", ""), &["--tests-in", "columns"], &[]);
    assert_is_small(&SMALL.replace("test", "mutant"), &["--tests-in", "rows"], &[]);
    let files = with_column(TRANSPOSED, 0, &["file", "p", "q", "r", "s", "t", "u", "v"]);
    assert_is_small(&files, &[], &["label-columns"]);
    reduce(TRANSPOSED, &[]).says(&["tests in columns"]);
    assert_eq!(reduce("mutant,a,b\nm,1,0\nm,0,1\n", &[]).out, "a\nb\n");
    reduce("mutant,case,killed\nm1,a,1\nm2,b,1\n", &[]).refuses(&["--from pairs"]);
}

#[test]
fn tests_in_columns_have_their_costs_in_a_row() {
    let found = result("mutant,all,a,b\ncost,5,1,1.5\nm1,1,1,0\nm2,1,0,1\n", &[]);
    assert_eq!((&found["selected"], &found["cost"]), (&json!(["a", "b"]), &json!(2.5)));
    assert_eq!(reduce("mutant,a,b\ncost,1,0\nm1,1,1\n", &[]).out, "b\n");
}

#[test]
fn a_stated_hit_makes_every_other_cell_a_miss() {
    for (hit, miss) in
        [("0", "1"), ("0", "-1"), ("FAIL", "PASS"), ("✓", ""), ("1", "2"), ("no", "yes")]
    {
        for table in [SMALL, TRANSPOSED] {
            let table = table.replace(",1", ",@").replace(",0", &format!(",{miss}"));
            assert_is_small(&table.replace('@', hit), &["--hit", hit], &[]);
        }
    }
    assert_is_small(&SMALL.replace(",1", ",1.0"), &["--hit", "1"], &[]);
    assert_eq!(result("test,m1,m2\nidle,ok,ok\na,bad,ok\n", &["--hit", "bad"])["tests"], 2);
    assert_eq!(reduce("test,mutant,status\na,m1,F\nb,m2,P\n", &["--hit", "f"]).out, "a\n");
    reduce(SMALL, &["--hit", "dead"]).refuses(&["no cell is \"dead\""]);
}

#[test]
fn skipped_rows_and_columns_may_hold_anything_and_must_exist() {
    let table = with_column(SMALL, 3, &["note", "1", "?", "-5", ""]) + "rate,50%\n";
    let flags = ["--skip-columns", "note", "--skip-rows", "rate"];
    assert_is_small(&table, &flags, &[]);
    reduce(&table, &flags).says(&["without the column \"note\", without the row \"rate\""]);
    reduce(SMALL, &["--skip-columns", "m1,m9"]).refuses(&["no column \"m9\""]);
    reduce(SMALL, &["--skip-rows", "a,z"]).refuses(&["no row \"z\""]);
    assert_eq!(reduce("test,mutant\na,m1\nb,m2\n", &["--skip-rows", "a"]).out, "b\n");
}

#[test]
fn decimal_commas_go_with_the_other_separators() {
    let table = "test;cost;m1;m2\nall;2,5;1,0;1,0\na;0,25;1,0;0,0\nb;1;0,0;1,0\n";
    for table in [table, &table.replace(';', "\t"), &table.replace("test", "")] {
        assert_eq!(result(table, &[])["cost"], 1.25);
    }
    reduce(table, &[]).says(&["semicolons, with decimal commas"]);
    reduce(format!("{table}c;1.234;0;0\n"), &[]).refuses(&["one decimal mark"]);
    reduce("test,cost,m1\na,\"1,234\",1\n", &[]).refuses(&["not a number"]);
}

#[test]
fn totals_are_neither_tests_nor_requirements() {
    let column = with_column(SMALL, 8, &["Total", "4", "3", "3", "0"]);
    assert_is_small(&format!("{SMALL}Total,2,2,1,2,2,1,0\n"), &[], &["totals"]);
    assert_is_small(&column, &[], &["totals"]);
    assert_is_small(&format!("{column}All,2,2,1,2,2,1,0,10\n"), &[], &["totals", "totals"]);
    assert_is_small(&format!("{column}Total,2,2,1,2,2,1,0,\n"), &[], &["totals", "totals"]);
    reduce("test,cost,m1\na,1,1\nb,2,1\nTotal,,2\n", &[]).refuses(&["--skip-rows Total"]);
    let sums = with_column(TRANSPOSED, 5, &["Sum", "2", "2", "1", "2", "2", "1", "0"]);
    assert_is_small(&sums, &[], &["totals"]);
    let counts = SMALL.replace(",1", ",3") + "Total,6,6,3,6,6,3,0\n";
    assert_is_small(&counts, &[], &["totals"]);
}

#[test]
fn a_line_that_may_be_totals_is_refused_until_it_is_named() {
    let table = format!("{SMALL}killers,2,2,1,2,2,1,0\n");
    reduce(&table, &[]).refuses(&["\"killers\"", "--skip-rows", "--from matrix"]);
    assert_eq!(reduce(&table, &["--from", "matrix"]).out, "killers\n");
    reduce(format!("{SMALL}Total,2,2,1,2,2,1,0\n"), &["--hit", "1"]).refuses(&["--skip-rows"]);
    reduce("test,m1,m2\na,1,0\nb,0,1\nTotal,1,1\n", &[]).refuses(&["--skip-rows"]);
    let lines = with_column(TRANSPOSED, 1, &["line", "7", "7", "8", "9", "9", "12", "13"]);
    assert_is_small(&lines, &[], &["label-columns"]);
    reduce(lines.replace("line", "rank"), &[]).refuses(&["\"rank\"", "--skip-columns"]);
    assert_eq!(reduce("test,m1,m2\na,1,0\nb,1,1\nsum,1,1\n", &[]).ok().out.lines().count(), 1);
}

#[test]
fn times_are_no_requirement() {
    for (at, label) in [(1, "duration"), (4, "Time (s)"), (8, "seconds")] {
        let table = with_column(SMALL, at, &[label, "0.5", "1", "2", "0.1"]);
        assert_is_small(&table, &[], &["duration-column"]);
    }
    assert_is_small(&below_header(TRANSPOSED, "time,0.5,1,2,0.1\n"), &[], &["totals"]);
    assert_is_small(&SMALL.replace("m3", "time"), &[], &[]);
}

#[test]
fn pairs_set_aside_only_the_columns_that_cannot_matter() {
    let run = reduce(",test,file,mutant,time\n0,a,p,m1,0\n1,b,q,m2,3\n2,b,p,m1,3\n", &[]).ok();
    assert_eq!(run.says(&["row numbers", "labels: \"file\"", "times: \"time\""]).out, "b\n");
    let varying = "test,mutant,how\na,m1,PASS\na,m2,FAIL\nb,m1,FAIL\n";
    reduce(varying, &[]).refuses(&["\"how\"", "--skip-columns"]);
    reduce("test,mutant,status\na,m1,PASS\n", &["--from", "pairs"]).refuses(&["--hit"]);
}

fn as_matrix(table: &str) -> String {
    Folder::new().pipe(table, &["convert", "--to", "matrix"]).ok().out
}

#[test]
fn an_empty_margin_does_not_make_labels_of_the_first_rows() {
    for header in [",name,m1,m2", ",,m1,m2"] {
        let table = format!("{header}\n,idle,,\n,a,x,\n,b,,x\n");
        assert_eq!(as_matrix(&table), "test,m1,m2\nidle,0,0\na,1,0\nb,0,1\n");
    }
}

#[test]
fn numbers_under_a_heading_for_names_are_the_names() {
    let before = [["", "0", "1", "2"], ["", "", "", ""], ["kind", "ROR", "ROR", "AOR"]];
    for cells in before {
        for heading in ["Mutant ID", "mutants", "Requirement", "requirement \\ test"] {
            let table = with_column(&format!("{heading},a,b\n1,1,0\n2,0,1\n3,0,1\n"), 0, &cells);
            assert_eq!(as_matrix(&table), "test,1,2,3\na,1,0,0\nb,0,1,1\n", "{table}");
        }
        for heading in ["name", "Test case", "test_id"] {
            let table = with_column(&format!("{heading},m1,m2\n1,1,0\n2,0,1\n3,0,1\n"), 0, &cells);
            assert_eq!(as_matrix(&table), "test,m1,m2\n1,1,0\n2,0,1\n3,0,1\n", "{table}");
        }
    }
    assert_eq!(as_matrix(",Mutant 1,m2\n7,2,0\n8,3,1\n"), "test,Mutant 1,m2\n7,1,0\n8,1,1\n");
}

#[test]
fn a_total_of_the_costs_alone_is_no_test() {
    let table = "test,cost,m1,m2\na,0.5,1,0\nb,2,0,1\n";
    assert_eq!(as_matrix(&format!("{table}Total,2.5,,\n")), table);
    reduce(format!("{table}Total,2.5,,\n"), &[]).ok().says(&["set aside: \"Total\""]);
    assert_eq!(as_matrix(&format!("{table}Total,1,,\n")), format!("{table}Total,1,0,0\n"));
}

#[test]
fn a_title_that_looks_like_a_header_is_refused_with_the_flag() {
    let table = format!("Test,nightly\n{}", SMALL.replace("test", "name"));
    reduce(&table, &[]).refuses(&["a title was taken for the header", "--skip-rows"]);
    assert_is_small(&table, &["--skip-rows", "Test"], &[]);
}

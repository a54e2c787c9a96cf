//! A line for each test.

use serde_json::json;

use crate::run::{reduce, result};

#[test]
fn named_lists_are_recognised_in_any_spelling() {
    let lists = "a:1 2\nb:2 3 4\nidle:\nc:1 5\n";
    for form in [
        lists.to_owned(),
        lists.replace(' ', ","),
        lists.replace(' ', "\t"),
        lists.replace(' ', ", ").replace(':', " : "),
        lists.replace('\n', "\r\n\r\n"),
        lists.replace('\n', "\r"),
        format!("# kills\n{lists}"),
    ] {
        let found = result(&form, &[]);
        assert_eq!((&found["tests"], &found["requirements"]), (&json!(4), &json!(5)), "{form}");
        assert_eq!(found["selected"], json!(["b", "c"]));
    }
}

#[test]
fn names_and_ids_may_hold_colons() {
    let run =
        reduce("t.py::a[1:2, x]:m.py:1 m.py:2\nt.py::B::c: m.py:3\nui:it adds: m.py:4\n", &[]);
    assert_eq!(run.out, "t.py::a[1:2, x]\nt.py::B::c\nui:it adds\n");
}

#[test]
fn bare_lists_need_the_flag_and_are_named_by_line() {
    let lists = "4,7,9\n4,7\n\n8\n4,7\n";
    reduce(lists, &[]).refuses(&["--from lists"]);
    reduce("1,2\n3,4,5\n6,7,8\n", &[]).refuses(&["--from lists"]);
    let found = result(lists, &["--from", "lists"]);
    assert_eq!((&found["tests"], &found["selected"]), (&json!(4), &json!(["1", "4"])));
    assert_eq!(reduce("m.py:1 m.py:2\nm.py:3\n", &["--from", "lists"]).out, "1\n2\n");
}

#[test]
fn a_line_without_a_name_is_refused_among_named_ones() {
    let lists = "Kills\na:1 2\nb:3\n";
    reduce(lists, &[]).refuses(&["--from lists"]);
    reduce(lists, &["--from", "lists"]).refuses(&["line 1", "--skip-rows"]);
    assert_eq!(reduce(lists, &["--from", "lists", "--skip-rows", "Kills"]).out, "a\nb\n");
}

#[test]
fn lines_with_one_name_are_one_test() {
    let found = result("a:1\nb:2\na:2\n", &[]);
    assert_eq!(found["selected"], json!(["a"]));
    assert_eq!(found["warnings"][0]["code"], "repeated-test");
}

#[test]
fn a_table_with_a_colon_in_every_name_is_not_taken_for_lists() {
    let rows = "ui:a,1,0\nui:b,0,1\n";
    reduce(rows, &[]).refuses(&["--from lists", "--from matrix"]);
    assert_eq!(reduce(rows, &["--no-header"]).out, "ui:a\nui:b\n");
    assert_eq!(reduce(format!("test,m.py:1,m.py:2\n{rows}"), &[]).out, "ui:a\nui:b\n");
}

#[test]
fn a_tabbed_table_with_an_empty_corner_is_not_taken_for_lists() {
    let table = "\tm.py:1\tm.py:2\nui: a\t1\t0\nui: b\t0\t1\n";
    assert_eq!(reduce(table, &[]).out, "ui: a\nui: b\n");
    assert_eq!(reduce("\ta: 1\n\tb: 2 3\n", &[]).out, "a\nb\n");
}

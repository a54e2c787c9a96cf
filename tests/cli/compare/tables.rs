//! The tables for a terminal or a paper.

use super::compare;
use crate::run::SMALL;

#[test]
fn names_stay_text_in_every_format() {
    let written =
        |to| compare(SMALL, &["--algorithms=@a_b|*<i>%\\\x1b=auto", "--runs=1", to]).ok().out;
    for (to, text) in [
        ("--to=table", r"@a_b|*<i>%\\u{1b}"),
        ("--to=markdown", r"| @<!-- -->a\_b\|\*\<i\>%\\\\u{1b} |"),
        ("--to=latex", r"@a\_b\textbar{}*\textless{}i\textgreater{}\%\textbackslash{}"),
        ("--to=csv", ",\"'@a_b|"),
    ] {
        assert!(written(to).contains(text), "{}", written(to));
    }
}

#[test]
fn latex_has_no_ligature_and_no_character_that_pdftex_lacks() {
    let latex = compare(SMALL, &["--algorithms=λ--é=auto", "--runs=1", "--to=latex"]).ok().out;
    assert!(latex.contains("[U+03BB]-{}-{}é &"), "{latex}");
}

fn table(flags: &[&str]) -> String {
    compare(SMALL, &[&["--algorithms=plain=greedy:no-simplify,auto"], flags].concat()).ok().out
}

#[test]
fn the_best_is_bold_and_a_significant_difference_is_marked() {
    for (to, worse, better) in [
        ("--to=table", " 3.00  ", " 2.00* "),
        ("--to=markdown", "| plain | 3.00 |", r"| auto | **2.00**\* |"),
        ("--to=latex", "plain & 3.00 &", r"auto & \textbf{2.00}\rlap{$^{*}$} &"),
    ] {
        let table = table(&[to]);
        assert!(table.contains(worse) && table.contains(better), "{table}");
    }
    assert!(table(&["--to=markdown", "--runs=2"]).contains("| auto | **2.00** |"));
}

#[test]
fn booktabs_is_used_only_on_request() {
    let rules = |to| [r"\toprule", r"\hline"].map(|rule| table(&[to]).contains(rule));
    assert_eq!([rules("--to=booktabs"), rules("--to=latex")], [[true, false], [false, true]]);
}

#[test]
fn a_sweep_has_a_row_for_each_budget_with_its_best() {
    let table = table(&["--budget=1,2", "--to=markdown"]);
    let rows = "| 1 | **66.7%** | **66.7%** | 66.7% |\n| 2 | 83.3% | **100%**\\* | 100% |\n\
        | mean | 75.0% | **83.3%** |  |";
    assert!(table.contains(rows), "{table}");
}

#[test]
fn a_table_longer_than_a_page_is_continued_with_every_row() {
    let latex = table(&["--budget=1..100", "--runs=1", "--to=latex"]);
    let (covered, _) = latex.split_once("time in ms").unwrap();
    assert_eq!(covered.matches("(continued)").count(), 2);
    assert!((1..=100).all(|budget| covered.matches(&format!("{{}}{budget} &")).count() == 1));
}

//! `generate contract`

mod oracle;

use serde_json::{Value, json};

use crate::run::{Folder, Run, data};

fn contract(model: &str, flags: &[&str]) -> Run {
    Folder::new().pipe(model, &[&["generate", "contract", "-"], flags].concat())
}

fn on_data(model: &str, table: &str, flags: &[&str]) -> Run {
    let arguments = [&["generate", "contract", "-", "--data", "d.csv"], flags].concat();
    Folder::new().with("d.csv", table).pipe(model, &arguments)
}

fn lcm(flags: &[&str]) -> Value {
    let model = data("lcm.txt");
    Folder::new().run(&[&["generate", "contract", &model, "--to=json"], flags].concat()).json()
}

/// The mutated constraints that have this status.
fn with_status<'a>(result: &'a Value, status: &str) -> Vec<&'a str> {
    let mutants = result["mutants"].as_array().unwrap().iter();
    let chosen = mutants.filter(|mutant| mutant["status"] == status);
    chosen.map(|mutant| mutant["constraint"].as_str().unwrap_or("removed")).collect()
}

#[test]
fn one_comparison_needs_a_value_below_on_and_just_above_its_bound() {
    let run = contract("x: -1, 0, 1, 2\nfree: ~no, yes\n[x] > 0;", &[]).ok();
    assert_eq!(run.out, "x\tfree\n-1\tyes\n0\tyes\n1\tyes\n");
    run.says(&["Kept 3 of 4 combinations, the proven minimum", "9 of 9 mutants: a score of 100%"]);
}

#[test]
fn a_mutant_is_equivalent_only_when_every_combination_was_tried() {
    let model = "x: 0, 1, 2\n[x] > 0;";
    let all = contract(model, &["--to=json"]).json();
    assert_eq!((with_status(&all, "equivalent"), &all["score"]), (vec!["[x] <> 0"], &json!(1.0)));
    contract(model, &[]).ok().says(&["Equivalent", "line 2: [x] > 0  →  [x] <> 0"]);
    let listed = on_data(model, "x\n0\n1\n2\n", &["--to=json"]).json();
    assert_eq!(
        (with_status(&listed, "live"), &listed["equivalent"]),
        (vec!["[x] <> 0"], &json!(0))
    );
    let sampled = contract(model, &["--candidates=2"]).ok();
    sampled.says(&["of 2 sampled combinations", "Live"]).omits(&["Equivalent", "100%"]);
}

#[test]
fn what_only_rejected_data_kill_is_live_under_valid_only() {
    let result = contract("x: 0, 1, 2\n[x] > 0;", &["--valid-only", "--to=json"]).json();
    assert_eq!((&result["rows"], &result["accepted"]), (&json!([{"x": "1"}]), &json!([true])));
    assert_eq!(with_status(&result, "live"), ["[x] >= 0", "[x] > -1", "removed"]);
    assert_eq!(with_status(&result, "equivalent"), ["[x] <> 0"]);
}

#[test]
fn sets_patterns_and_branches_are_mutated() {
    let model = "s: ab, ~b\nn: 1, 2\nIF [s] LIKE \"a*\" THEN [n] IN {1, 5} ELSE NOT IsPositive(s);";
    let result = contract(model, &["--to=json"]).json();
    let all = [with_status(&result, "killed"), with_status(&result, "equivalent")].concat();
    let wanted = [
        "[n] IN {1, 5}",
        "IF [s] LIKE \"a*\" THEN [n] IN {1, 5}",
        "IF NOT ([s] LIKE \"a*\") THEN NOT (IsPositive(s))",
        "IF [s] LIKE \"a*\" THEN [n] IN {5} ELSE NOT (IsPositive(s))",
        "IF [s] LIKE \"a*\" THEN [n] IN {1, 6} ELSE NOT (IsPositive(s))",
        "IF [s] LIKE \"a*\" THEN [n] IN {1, 5} ELSE IsPositive(s)",
    ];
    assert!(wanted.iter().all(|mutant| all.contains(mutant)) && all.len() == 13, "{all:#?}");
}

#[test]
fn the_classic_filter_kills_as_many_with_more_data() {
    let table = data("lcm-data.tsv");
    for source in [&[][..], &["--data", &table]] {
        let (best, classic) = (lcm(source), lcm(&[source, &["--algorithm=sequential"]].concat()));
        assert_eq!((&best["optimal"], &classic["optimal"]), (&json!(true), &json!(false)));
        assert_eq!(best["killed"], classic["killed"]);
        assert!(best["size"].as_u64() < classic["size"].as_u64());
    }
}

#[test]
fn a_sample_finds_the_edge_of_many_constraints() {
    // One combination in 2.4 million is valid.
    let parameters = (0..16).map(|at| format!("p{at}: -1, 0, 1, 2, -2\n"));
    let model: String = parameters.chain((0..16).map(|at| format!("[p{at}] > 0;\n"))).collect();
    let flags = ["--candidates=5000", "--to=json"];
    let result = contract(&model, &flags).json();
    assert_eq!((&result["candidates_from"], &result["live"]), (&json!("sample"), &json!(0)));
    assert_eq!(result, contract(&model, &flags).json());
}

#[test]
fn data_may_lie_outside_the_model_and_are_printed_as_given() {
    let model = "n: 1 | one\nnote: x\n[n] >= 1;";
    let run =
        on_data(model, "\u{feff}id;N;note\r\n\r\n7;-3;=1+1\r\n8;one;test\r\n;;\r\n", &["--to=csv"]);
    let out = run.ok().says(&["no parameter: \"id\""]).out;
    assert_eq!(out, "n,note\n-3,'=1+1\none,test\n");
    assert_eq!(on_data(model, &out, &[]).ok().out, "n\tnote\n-3\t=1+1\none\ttest\n");
}

#[test]
fn bad_data_and_useless_models_are_refused() {
    let model = "a: 1\nb: 1\n[a] > 0;\n[b] > 0;";
    let tables = [
        ("a,b\n1,1\n\n1,x\n", "d.csv, line 4, column \"b\": expected a number, found \"x\""),
        ("a,b\n1\n", "line 2, column \"b\": expected a number"),
        ("a,b\nNaN,1\n", "expected a number, found \"NaN\""),
        ("a,b\n1,2,3\n", "line 2: expected 2 cells, found 3"),
        ("a\n1\n", "expected a column \"b\""),
        ("a,b,A\n1,1,1\n", "two columns are named \"A\""),
        ("1,2\n", "line 1: expected a header of parameters"),
        ("a,b\n", "there are no data"),
        ("a,b\n0,0\n", "no candidate kills a mutant"),
    ];
    for (table, message) in tables {
        on_data(model, table, &[]).refuses(&[message]);
    }
    on_data(model, "a,b\n0,1\n", &["--valid-only"]).refuses(&["accepts no candidate"]);
    on_data(model, "a,b\n0,1\n", &[]).ok().says(&["warning: the precondition accepts no"]);
    on_data(model, "a,b\n1,1\n", &["-o", "d.csv"]).refuses(&["overwrite the input"]);
    contract(model, &["--data", "-"]).refuses(&["cannot both come from standard input"]);
    contract("a: 1, 2", &[]).refuses(&["no constraint"]);
    contract("a: 1, 2\n[a] > 1; [a] < 2;", &[]).refuses(&["contradict"]);
    let long = format!("a: 1, 2\n{};", ["[a] > 0"; 1000].join(" AND "));
    contract(&long, &[]).refuses(&["line 2, column 1", "too large to mutate"]);
}

#[test]
fn a_quote_in_the_data_swallows_no_row() {
    let model = "x: 0\ny: a\n[x] > 0;";
    on_data(model, "x,y\n1,a\n0,\"a\n5,b\n-1,c\n", &[]).refuses(&["line 3", "quote"]);
    let quoted = on_data(model, "\"x\"\t\"y\"\n1\t\"a\"\n0\t\"a\"\n", &[]).ok();
    assert_eq!(quoted.out, "x\ty\n1\ta\n0\ta\n");
}

//! With measured times, the previous suite stays unless another saves more than the noise.

use serde_json::{Value, json};

use crate::run::Folder;

/// Three pairs of tests that can replace each other. The previous suite has the first of each.
const HITS: [&str; 6] = ["a1,m1", "a2,m1", "b1,m2", "b2,m2", "c1,m3", "c2,m3"];

fn renewed(hits: &[&str], seconds: [f64; 6], header: &str) -> Value {
    let names = hits.iter().map(|hit| &hit[..2]);
    let times: String = names.zip(seconds).map(|(name, time)| format!("{name},{time}\n")).collect();
    let folder = Folder::new()
        .with("in.csv", format!("test,requirement\n{}\n", hits.join("\n")))
        .with("times.csv", format!("test,{header}\n{times}"))
        .with("drop.txt", "a2\nb2\nc2\n");
    let flags = ["in.csv", "--costs=times.csv", "--previous-dropped=drop.txt", "--to=json"];
    let result = folder.run(&[&["reduce"], &flags[..]].concat()).json();
    folder.with("r", result.to_string()).run(&["verify", "in.csv", "--suite=r"]).ok();
    result
}

#[test]
fn a_saving_within_the_noise_changes_nothing_and_the_bound_stays_true() {
    let result = renewed(&HITS, [1.0, 0.9, 1.0, 0.9, 1.0, 0.9], "seconds");
    assert_eq!(result["selected"], json!(["a1", "b1", "c1"]));
    assert_eq!((&result["lower_bound"], &result["optimal"]), (&json!(2.7), &json!(false)));
    let quick = renewed(&HITS, [0.004, 0.0002, 0.0003, 0.0002, 0.0003, 0.0002], "seconds");
    assert_eq!(quick["selected"], json!(["a1", "b1", "c1"]));
}

#[test]
fn typed_costs_are_exact() {
    let result = renewed(&HITS, [1.0, 0.99, 1.0, 0.99, 1.0, 1.0], "cost");
    assert_eq!(result["selected"], json!(["a2", "b2", "c1"]));
}

#[test]
fn only_the_test_that_became_slow_is_replaced() {
    let result = renewed(&HITS, [5.0, 0.9, 1.0, 0.9, 1.0, 0.9], "seconds");
    assert_eq!(result["selected"], json!(["a2", "b1", "c1"]));
}

#[test]
fn a_previous_suite_that_loses_something_is_changed_only_there() {
    let mut hits = HITS;
    hits[0] = "a1,m2";
    let result = renewed(&hits, [1.0, 0.9, 1.0, 0.9, 1.0, 0.9], "seconds");
    assert_eq!((&result["change"]["added"], &result["selected"][2]), (&json!(1), &json!("c1")));
}

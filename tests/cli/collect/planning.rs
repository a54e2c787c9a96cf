//! `--time-limit`, `--shard`, `--only-changed` and `--pairs`.

use serde_json::{Value, json};

use super::{PICK, PICK_TESTS, PYTEST, assert_hits, collect, columns, companion, kept, project};
use crate::run::Folder;

fn score(folder: &Folder, inputs: &[&str]) -> Value {
    serde_json::from_str(&folder.run(&[&["score", "--to=json"], inputs].concat()).ok().out).unwrap()
}

fn unconfirmed(folder: &Folder) -> Vec<String> {
    let mutants = companion(folder)["mutants"].as_array().unwrap().clone();
    let open = mutants.iter().filter(|mutant| mutant["state"] == "unconfirmed");
    open.map(|mutant| mutant["label"].as_str().unwrap().to_owned()).collect()
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn what_the_time_limit_leaves_keeps_its_weak_hits_counts_in_no_score_and_is_next() {
    let folder = project(PICK, PICK_TESTS);
    collect(&folder, &[], &[]).ok();
    let weak = columns(&folder);
    collect(&folder, &["--confirm", "--time-limit=0"], &[]).ok().says(&[
        "Estimate:",
        "the time limit left 11 mutants",
        "too short to get on",
    ]);
    assert_eq!((columns(&folder), unconfirmed(&folder).len()), (weak, 11));
    let counts = score(&folder, &["m.csv"]);
    assert_eq!(
        [&counts["killed"], &counts["not_run"], &counts["score"]],
        [&json!(0), &json!(11), &Value::Null]
    );
    assert_eq!(kept(&folder, &[]), "below equal above");

    collect(&folder, &["--confirm", "--time-limit=1h"], &[])
        .ok()
        .omits(&["time limit", "Unconfirmed"]);
    assert_hits(&folder, &[("2:9 relational: < -> <=", ""), ("4:13 arithmetic: * -> /", "equal")]);
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn a_trial_that_the_time_limit_cuts_off_is_no_kill() {
    let tests = "import time\ndef test_one(): assert calc.one() == 1\ndef test_two():\n    time.sleep(0.05 if calc.two() == 2 else 4.5)\n";
    let folder = project("def one(): return 1\ndef two(): return 2\n", tests);
    collect(&folder, &["--confirm", "--time-limit=5s", "--threads=1"], &[])
        .ok()
        .says(&["0 of them by a hang"]);
    assert!(unconfirmed(&folder).iter().any(|label| label.contains(":2:")));
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn shards_split_the_mutants_and_join_to_the_whole() {
    let folder = project(PICK, PICK_TESTS);
    collect(&folder, &["--confirm=all"], &[]).ok();
    let whole = score(&folder, &["m.csv"]);
    let mut confirmed = 0;
    for (shard, file) in [("1/2", "a.csv"), ("2/2", "b.csv")] {
        folder
            .run(&[
                "collect",
                "--source=calc",
                "--confirm=all",
                "--shard",
                shard,
                "-o",
                file,
                "--",
                PYTEST,
            ])
            .ok();
        let in_file = score(&folder, &[file])["mutants"].as_u64().unwrap();
        assert!(in_file > 0);
        confirmed += in_file;
    }
    assert_eq!(json!(confirmed), whole["mutants"]);
    folder.run(&["reduce", "--shards", "a.csv", "b.csv"]).ok().omits(&["differ on the cost"]);
    let joined = score(&folder, &["--shards", "a.csv", "b.csv"]);
    for field in ["killed", "not_run", "live_mutants", "dominators"] {
        assert_eq!(joined[field], whole[field], "{field}");
    }
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn only_the_changed_function_is_confirmed() {
    let tests = "def test_one(): assert calc.one() == 1\ndef test_two(): assert calc.two() > 1\n";
    let folder = project("def one(): return 1\ndef two(): return 2\n", tests);
    collect(&folder, &["--confirm", "--only-changed"], &[])
        .refuses(&["m.csv.meta.json", "before the change"]);
    collect(&folder, &[], &[]).ok();
    let folder =
        folder.with("calc/__init__.py", "# moved\ndef one(): return 1\ndef two(): return 3\n");
    collect(&folder, &["--confirm", "--only-changed"], &[])
        .ok()
        .says(&["1 killed", "1 survived"])
        .omits(&["warning"]);
    assert!(unconfirmed(&folder).iter().map(|label| label.contains(".py:2:")).eq([true, true]));
}

#[test]
fn the_flags_of_a_confirmation_are_checked_before_any_test_runs() {
    let folder = Folder::new();
    for shard in ["0/2", "3/2", "1", "1/0", "a/b"] {
        collect(&folder, &["--confirm", "--shard", shard], &[]).refuses(&["K from 1 to N"]);
    }
    for flag in ["--fresh", "--time-limit=1m", "--shard=1/2", "--only-changed", "--pairs=3"] {
        collect(&folder, &[flag], &[]).refuses(&["--confirm"]);
    }
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn pairs_are_requirements_and_score_tells_which_mask_and_which_are_harder() {
    let source = "def f(x):\n    y = x + 1\n    return y - 1\n";
    let tests = "def test_same(): assert calc.f(4) == 4\ndef test_low(): assert calc.f(4) <= 4\ndef test_high(): assert calc.f(4) >= 4\n";
    let folder = project(source, tests);
    collect(&folder, &["--confirm", "--pairs=100"], &[]).ok();
    assert_hits(
        &folder,
        &[
            ("2:13 pair: constant 1 -> 2 & constant 1 -> 2 (2)", ""),
            ("2:10 pair: arithmetic + -> - & constant 1 -> 2 (2)", "same high"),
            ("2:13 constant: 1 -> 2", "same low"),
        ],
    );
    let pairs = score(&folder, &["m.csv"])["pairs"].as_array().unwrap().clone();
    let pair =
        |end: &str| pairs.iter().find(|it| it["name"].as_str().unwrap().ends_with(end)).unwrap();
    let cancelling = pair("constant 1 -> 2 & constant 1 -> 2 (2)");
    assert_eq!([&cancelling["masked_tests"], &cancelling["is_harder"]], [&json!(3), &json!(false)]);
    assert!(folder.run(&["score", "m.csv"]).ok().out.contains("masks the other from some test:\n"));

    let drawn = |seed: &str| {
        collect(&folder, &["--confirm", "--pairs=3", seed], &[]).ok();
        Vec::from_iter(columns(&folder).into_keys().filter(|label| label.contains(" pair: ")))
    };
    let first = drawn("--seed=1");
    assert!(first.len() == 3 && first != drawn("--seed=2") && first == drawn("--seed=1"));
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn a_pair_that_fewer_tests_kill_than_either_part_is_harder() {
    let source = "def f(x):\n    y = x + 1\n    return y * 2\n";
    let tests =
        "@pytest.mark.parametrize('x', [-4, 7])\ndef test_f(x): assert calc.f(x) == 2 * x + 2\n";
    let folder = project(source, tests);
    collect(&folder, &["--confirm", "--pairs=100"], &[]).ok();
    // With 2 for 1 and 3 for 2, -4 still gives -6.
    assert_hits(&folder, &[("2:13 pair: constant 1 -> 2 & constant 2 -> 3", "f[7]")]);
    let text = folder.run(&["score", "m.csv", "--all"]).ok().out;
    let harder = text.split("\n\n").find(|part| part.starts_with("Pairs that are harder")).unwrap();
    assert!(harder.contains("2:13 constant: 1 -> 2 and calc/__init__.py:3:16 constant: 2 -> 3 (1 killer; the parts have 2 and 2)"));
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn a_weak_spot_has_its_lines_and_blames_only_the_tests_that_ran_them() {
    let source = "def f(x):\n    if x is None:\n        return 7\n    return x + 1\n";
    let folder = project(
        source,
        "def test_lax(): assert calc.f(4)\ndef test_zero(): assert calc.f(0) is not None\n",
    );
    collect(&folder, &["--confirm"], &[]).ok();
    let spots = score(&folder, &["m.csv"])["weak_spots"].clone();
    assert_eq!([&spots[0]["function"], &spots[1]], [&json!("f"), &json!(null)]);
    let survivors = spots[0]["survivors"].as_array().unwrap();
    let count = |tests: &serde_json::Value| tests.as_array().map(Vec::len);
    let on = |line: u32| survivors.iter().filter(move |it| it["line"] == line);
    assert!(
        on(4)
            .any(|it| it["source_line"] == "return x + 1" && count(&it["unnoticed_by"]) == Some(2))
    );
    let unrun = on(3).next().unwrap();
    assert_eq!([&unrun["unnoticed_by"], &unrun["function_run_by"]].map(count), [Some(0), Some(2)]);
}

//! `suitecut score`

use std::collections::BTreeSet;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::run::{Folder, Run, data};

const TRACE: &str = "TN:a\nSF:a.c\nDA:1,1\nDA:2,0\nDA:3,0\nDA:4,1\nend_of_record\n";

fn p71() -> Folder {
    Folder::new().with("in", std::fs::read(data("p71-strong.csv")).unwrap())
}

/// A Stryker report with every status. `a.js` has what is detected, and `b.js` the rest.
fn report(is_full: bool) -> Folder {
    let mutant = |line: u32, operator: &str, status: &str, killers: &[&str]| {
        let at = json!({"line": line, "column": 1});
        json!({
            "id": "1", "mutatorName": operator, "replacement": "x", "status": status,
            "location": {"start": at, "end": at}, "killedBy": killers,
        })
    };
    let report = json!({
        "schemaVersion": "1.0",
        "config": {"disableBail": is_full},
        "files": {
            "a.js": {"mutants": [
                mutant(1, "Op", "Killed", &["0"]), mutant(2, "Op", "Killed", &["1"]),
                mutant(3, "Loop", "Timeout", &[]),
            ]},
            "b.js": {"mutants": [
                mutant(4, "Op", "Survived", &[]), mutant(5, "Op", "NoCoverage", &[]),
                mutant(6, "Op", "CompileError", &[]), mutant(7, "Op", "Ignored", &[]),
                mutant(8, "Op", "Ignored", &[]),
            ]},
        },
        "testFiles": {"t.js": {"tests": [{"id": "0", "name": "adds"}, {"id": "1", "name": "cuts"}]}},
    });
    Folder::new().with("in", report.to_string())
}

fn score(folder: &Folder, flags: &[&str]) -> Run {
    folder.run(&[&["score", "in"], flags].concat())
}

fn as_json(folder: &Folder, flags: &[&str]) -> Value {
    score(folder, &[&["--to", "json"], flags].concat()).json()
}

fn counts(score: &Value) -> Value {
    ["mutants", "killed", "equivalent", "live", "score"].iter().map(|&f| score[f].clone()).collect()
}

fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

#[test]
fn the_worked_example_kills_seven_of_eight() {
    let result = as_json(&p71(), &[]);
    assert_eq!(counts(&result), json!([8, 7, 0, 1, 0.875]));
    assert_eq!(result["dominators"], json!([["M1", "M3", "M4", "M5"], ["M6"]]));
    assert_eq!(each(&result["live_mutants"], "name"), json!(["M2"]));
    assert_eq!((&result["measure"], &result["warnings"]), (&json!("mutation"), &json!([])));
}

#[test]
fn a_list_of_equivalents_reads_the_same_however_it_was_saved() {
    let utf16: Vec<u8> = "\u{feff}M2\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for list in [b"M2", "\u{feff}M2\r\n".as_bytes(), b"# why\n\n M2 \nM2\n", &utf16] {
        let result = as_json(&p71().with("eq", list), &["--equivalent", "eq"]);
        assert_eq!(counts(&result), json!([8, 7, 1, 0, 1.0]));
    }
}

#[test]
fn a_killed_or_unknown_mutant_cannot_be_equivalent() {
    let flags = ["--equivalent", "eq", "--suite", "suite", "-o", "out"];
    let folder = p71().with("suite", "t2\n").with("out", "old").with("eq", "M2\nM6\n");
    score(&folder, &flags).refuses(&["eq, line 2", "\"M6\"", "killed by 1 test: \"t4\""]);
    let folder = folder.with("eq", "m2\n");
    score(&folder, &flags).refuses(&["eq, line 1", "no mutant named \"m2\"", "M2"]);
    assert_eq!(folder.read("out"), "old");
    let folder = report(true).with("eq", "a.js:3:1-3:1 Loop: x\n");
    score(&folder, &["--equivalent", "eq"]).refuses(&["timed-out"]);
}

#[test]
fn a_shared_label_is_equivalent_only_if_none_of_its_mutants_is_killed() {
    let folder = Folder::new().with("in", "test,a,a,b,b\nt1,1,0,0,0\nt2,1,0,0,0\n");
    let folder = folder.with("a", "a\n").with("b", "b\nb\n");
    score(&folder, &["--equivalent", "a"]).refuses(&["stands for 2 mutants"]);
    let result = as_json(&folder, &["--equivalent", "b"]);
    assert_eq!(counts(&result), json!([4, 1, 2, 1, 0.5]));
    assert_eq!(each(&result["warnings"], "code"), json!(["shared-labels"]));
}

#[test]
fn time_outs_are_killed_and_what_never_ran_is_counted_apart() {
    let result = as_json(&report(true), &[]);
    assert_eq!(counts(&result), json!([5, 3, 0, 2, 0.6]));
    let apart = ["unviable", "not_run", "no_named_killer"].map(|field| &result[field]);
    assert_eq!(apart, [1, 2, 1]);
    assert_eq!(each(&result["live_mutants"], "status"), json!(["survived", "not-covered"]));
    assert_eq!(each(&result["live_mutants"], "line"), json!([4, 5]));
    assert_eq!(result["warnings"], json!([]));
}

#[test]
fn an_unviable_mutant_that_is_listed_as_equivalent_is_left_out_once() {
    let folder = report(true).with("eq", "b.js:6:1-6:1 Op: x\nb.js:4:1-4:1 Op: x\n");
    assert_eq!(counts(&as_json(&folder, &["--equivalent", "eq"])), json!([5, 3, 1, 1, 0.75]));
}

#[test]
fn a_report_is_scored_by_operator_and_by_file() {
    let result = as_json(&report(true), &[]);
    assert_eq!(each(&result["by_operator"], "name"), json!(["Loop", "Op"]));
    assert_eq!(counts(&result["by_operator"][1]), json!([4, 2, 0, 2, 0.5]));
    assert_eq!(each(&result["by_file"], "score"), json!([1.0, 0.0]));
    let text = score(&report(true), &[]).ok().out;
    for line in [
        "Left out: 1 not viable, 2 not run.\n",
        "50.0%          2          2  Op\n",
        "0%          0          2  b.js\n",
        "  b.js:5:1-5:1 Op: x (not covered)\n",
    ] {
        assert!(text.contains(line), "{line:?} is not in:\n{text}");
    }
}

#[test]
fn a_suite_gets_no_credit_for_a_kill_with_no_named_killer() {
    let folder = report(true).with("suite", "adds\n");
    let result = as_json(&folder, &["--suite", "suite"]);
    assert_eq!(counts(&result), json!([5, 1, 0, 4, 0.2]));
    let reasons = json!(["lost", "uncredited", "unkilled", "unkilled"]);
    assert_eq!(each(&result["live_mutants"], "reason"), reasons);
    assert!(score(&folder, &["--suite", "suite"]).out.contains("which would make 40.0%"));
}

#[test]
fn a_suite_is_a_list_the_complement_of_one_or_a_result_cut_on_other_input() {
    let folder = p71().with("kept", "\u{feff}t2\r\n t3 \r\n").with("gone", "t1\nt4\n");
    let folder = folder.with("other", "test,l1,l2,note\nt2,K,L,a\nt3,L,K,b\n");
    folder.run(&["reduce", "other", "--hit", "K", "--to", "json", "-o", "result"]).ok();
    for flags in [&["kept"][..], &["gone", "--dropped"], &["result"]] {
        let result = as_json(&folder, &[&["--suite"], flags].concat());
        assert_eq!(counts(&result), json!([8, 6, 0, 2, 0.75]), "{flags:?}");
        assert_eq!((&result["suite_size"], &result["dominator_score"]), (&json!(2), &json!(0.5)));
    }
}

#[test]
fn some_unknown_tests_are_a_warning_and_only_unknown_ones_an_error() {
    let folder = p71().with("some", "t2\nt9\n").with("only", "t9\n").with("empty", "");
    let result = as_json(&folder, &["--suite", "some"]);
    assert_eq!(each(&result["warnings"], "code"), json!(["unknown-tests"]));
    assert_eq!(result["killed"], 4);
    score(&folder, &["--suite", "only"]).refuses(&["only: ", "\"t9\"", "like \"t1\""]);
    score(&folder, &["--suite", "only", "--dropped"]).refuses(&["\"t9\""]);
    assert_eq!(as_json(&folder, &["--suite", "empty"])["score"], 0.0);
}

#[test]
fn a_score_that_equals_the_threshold_passes_however_that_is_written() {
    let table = |killed: usize, all: usize| {
        let pair = |m| if m < killed { format!("t,m{m}\n") } else { format!(",m{m}\n") };
        Folder::new().with("in", format!("test,mutant\n{}", String::from_iter((0..all).map(pair))))
    };
    // In floating point, 0.29 × 100 and 0.57 × 100 fall short, and 0.07 × 100 is over.
    for percent in [7, 29, 57] {
        let (enough, too_few) = (table(percent, 100), table(percent - 1, 100));
        for least in [format!("{percent}"), format!("{percent}%"), format!("0.{percent:02}")] {
            score(&enough, &["--fail-under", &least]).ok();
            let run = score(&too_few, &["--fail-under", &least, "-q"]);
            assert!(run.code == 1 && run.out.starts_with("Mutation score"), "{run:?}");
            run.says(&[&format!("below {percent}%: that takes {percent} of 100")]);
        }
    }
    let code = |least| score(&table(5, 6), &["--fail-under", least]).code;
    let own_score = (5.0 / 6.0).to_string();
    assert_eq!(["83.33", "83.34", &own_score, "1", "1%", "0"].map(code), [0, 1, 0, 1, 0, 0]);
}

#[test]
fn what_is_no_threshold_is_refused() {
    for least in ["101", "100.1%", "-1", "nan", "inf", "", "%", "0,8", "80%%"] {
        score(&p71(), &["--fail-under", least]).refuses(&["80%, 80 or 0.8"]);
    }
}

#[test]
fn with_nothing_to_kill_there_is_no_score_and_no_threshold_is_met() {
    let folder = Folder::new().with("in", "test,a,b\nt1,0,0\nt2,0,0\n").with("eq", "a\nb\n");
    let result = as_json(&folder, &["--equivalent", "eq"]);
    assert_eq!(counts(&result), json!([2, 0, 2, 0, null]));
    assert_eq!((&result["dominators"], &result["dominator_score"]), (&json!([]), &Value::Null));
    let run = score(&folder, &["--equivalent", "eq", "--fail-under", "50"]);
    assert!(run.code == 1 && run.out.starts_with("Mutation score: none"), "{run:?}");
}

#[test]
fn coverage_is_never_called_a_mutation_score() {
    for (report, share) in [(TRACE, "50.0%"), ("1 0 0 1 +\n1 1 0 0 -\n", "75.0%")] {
        let folder = Folder::new().with("in", report);
        let run = score(&folder, &["--fail-under", "90"]);
        assert!(run.out.starts_with(&format!("Covered share: {share}")), "{run:?}");
        let all = (run.out + &run.err).to_lowercase();
        assert!(!all.contains("muta") && !all.contains("kill"), "{all}");
        assert_eq!(as_json(&folder, &[])["measure"], "coverage");
    }
    score(&report(true).with("trace", TRACE), &["trace"]).refuses(&["score them separately"]);
}

#[test]
fn first_killers_make_the_dominators_and_the_score_of_a_suite_doubtful() {
    for is_full in [true, false] {
        let folder = report(is_full).with("suite", "adds\n");
        assert_eq!(as_json(&folder, &[])["first_killers_only"], !is_full);
        let text = score(&folder, &["--suite", "suite"]).ok().out;
        assert_eq!(text.matches("only first killers").count(), if is_full { 0 } else { 2 });
    }
}

#[test]
fn a_perfect_score_on_a_list_of_kills_gets_a_warning() {
    let result = as_json(&Folder::new().with("in", "test,mutant\nt1,m1\nt2,m2\n"), &[]);
    assert_eq!(each(&result["warnings"], "code"), json!(["no-survivors"]));
}

#[test]
fn long_lists_are_cut_unless_all_are_wanted_and_names_cannot_steer_a_terminal() {
    let live = String::from_iter((0..30).map(|m| format!(",m\x1b{m}\n")));
    let folder = Folder::new().with("in", format!("test,mutant\nt,k\n{live}"));
    let (cut, whole) = (score(&folder, &[]).ok().out, score(&folder, &["--all"]).ok().out);
    assert_eq!([&cut, &whole].map(|text| text.matches("m\\u{1b}").count()), [20, 30]);
    assert!(cut.contains("and 10 more") && !whole.contains('\x1b'));
}

#[test]
fn no_input_is_overwritten_or_shares_the_pipe() {
    let folder = p71().with("eq", "M2\n");
    score(&folder, &["--equivalent", "eq", "-o", "eq"]).refuses(&["overwrite"]);
    score(&folder, &["--equivalent", "-", "--suite", "-"]).refuses(&["the pipe"]);
    assert_eq!(score(&folder, &["-o", "out"]).ok().out, "");
    assert_eq!(folder.read("out"), score(&folder, &[]).out);
}

/// Many are made from earlier ones, so that equal sets and subsets occur at any size.
fn random_killers(rng: &mut ChaCha8Rng, tests: usize) -> Vec<BTreeSet<usize>> {
    let density = [0.005, 0.03, 0.2, 0.6][rng.random_range(0..4)];
    let mut all: Vec<BTreeSet<usize>> = Vec::new();
    for _ in 0..rng.random_range(2..400) {
        let mut killers = BTreeSet::new();
        if all.is_empty() || rng.random_bool(0.5) {
            killers.extend((0..tests).filter(|_| rng.random_bool(density)));
        } else {
            killers.clone_from(&all[rng.random_range(0..all.len())]);
            killers.retain(|_| rng.random_bool(0.98));
            killers.extend((0..rng.random_range(0..3)).map(|_| rng.random_range(0..tests)));
        }
        all.push(killers);
    }
    all
}

#[test]
fn the_dominators_are_those_of_brute_force() {
    for seed in 0..100 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let tests = [2, 6, 70, 500][rng.random_range(0..4)];
        let killers = random_killers(&mut rng, tests);
        let mut text = String::from_iter((0..tests).map(|test| format!(",t{test}")));
        for (mutant, tests_of_mutant) in killers.iter().enumerate() {
            text += &format!("\nm{mutant}");
            text.extend(
                (0..tests).map(|test| if tests_of_mutant.contains(&test) { ",1" } else { ",0" }),
            );
        }
        let mut expected: Vec<Vec<String>> = Vec::new();
        for (mutant, tests_of_mutant) in
            killers.iter().enumerate().filter(|(_, tests_of_mutant)| !tests_of_mutant.is_empty())
        {
            let implies =
                |other: &BTreeSet<_>| !other.is_empty() && other.is_subset(tests_of_mutant);
            let is_first = !killers[..mutant].contains(tests_of_mutant);
            if is_first && killers.iter().all(|other| other == tests_of_mutant || !implies(other)) {
                let equals = (0..killers.len()).filter(|&other| killers[other] == *tests_of_mutant);
                expected.push(equals.map(|other| format!("m{other}")).collect());
            }
        }
        let result = as_json(&Folder::new().with("in", format!("mutant{text}\n")), &[]);
        assert_eq!(result["dominators"], json!(expected), "seed {seed}");
    }
}

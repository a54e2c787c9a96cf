//! The `mutants.out` folder of cargo-mutants.

use serde_json::{Value, json};
use suitecut::{Matrix, ReadOptions};

use crate::run::{Folder, Run};

const LIBTEST: &[&str] = &["cargo", "test", "--verbose", "--no-fail-fast"];
const NEXTEST: &[&str] = &["cargo", "nextest", "run", "--verbose"];
const OUTCOMES: &str = "mutants.out/outcomes.json";

/// Each scenario is its summary and what its tests printed. `Success` is the baseline. The mutant
/// at position N replaces lines 10N to 10N + 3 with one.
fn report(argv: &[&str], scenarios: &[(&str, String)]) -> Folder {
    let mut folder = Folder::new();
    let mut outcomes = Vec::new();
    for (number, (summary, output)) in scenarios.iter().enumerate() {
        let line = 10 * number;
        let name = format!("src/lib.rs:{line}:5: replace f with ()");
        let mutant = json!({"Mutant": {
            "name": name, "package": "toy", "file": "src/lib.rs", "genre": "FnValue",
            "span": {"start": {"line": line}, "end": {"line": line + 3}}, "replacement": "()",
        }});
        outcomes.push(json!({
            "scenario": if *summary == "Success" { json!("Baseline") } else { mutant },
            "summary": summary, "log_path": format!("log/{number}.log"),
            "phase_results": [{"phase": "Build", "argv": []}, {"phase": "Test", "argv": argv}],
        }));
        let log = format!(
            "\n*** {name}\n\n*** cargo build\n\n*** result: Success\n\n*** cargo test\n{output}\n*** result: Failure(101)\n"
        );
        folder = folder.with(&format!("mutants.out/log/{number}.log"), log);
    }
    folder.with(OUTCOMES, json!({"outcomes": outcomes, "end_time": "noon"}).to_string())
}

fn changed(folder: Folder, change: impl FnOnce(&mut Value)) -> Folder {
    let mut outcomes = serde_json::from_str(&folder.read(OUTCOMES)).unwrap();
    change(&mut outcomes);
    folder.with(OUTCOMES, outcomes.to_string())
}

fn running(stem: &str, hash: u64) -> String {
    format!("     Running `/my toy/target/debug/deps/{stem}-{hash:016x}`\n")
}

fn compiling(stem: &str, source: &str, hash: u64) -> String {
    format!(
        "     Running `rustc --crate-name {stem} {source} --test -C extra-filename=-{hash:016x}`\n"
    )
}

/// What libtest prints. Each failing test has printed a verdict of its own making.
fn harness(passed: &[&str], failed: &[&str]) -> String {
    let each = |names: &[&str], form: &str| {
        names.iter().map(|name| form.replace('@', name)).collect::<String>()
    };
    let mut text = format!("\nrunning {} tests\n", passed.len() + failed.len());
    text += &(each(passed, "test @ ... ok\n") + &each(failed, "test @ ... FAILED\n"));
    if !failed.is_empty() {
        let output = each(failed, "---- @ stdout ----\ntest forged ... FAILED\n");
        let list = each(failed, "    @\n").replace(" - should panic", "");
        text += &format!("\nfailures:\n\n{output}\nfailures:\n{list}");
    }
    let (passed, failed) = (passed.len(), failed.len());
    text + &format!("\ntest result: ok. {passed} passed; {failed} failed; 0 ignored; 0 measured\n")
}

/// `eq` is in both binaries, and each of the two kills a mutant of its own.
fn two_binaries(argv: &[&str]) -> Folder {
    let (unit, api) = (running("toy", 1), running("api", 2));
    let both = |first: String, second: String| format!("{unit}{first}{api}{second}");
    let (panics, passes) = ("odd - should panic", || harness(&["eq"], &[]));
    report(
        argv,
        &[
            ("Success", both(harness(&["eq", panics], &[]), passes())),
            ("CaughtMutant", both(harness(&[], &["eq", panics]), passes())),
            ("CaughtMutant", both(harness(&["eq", panics], &[]), harness(&[], &["eq"]))),
            ("CaughtMutant", both(harness(&[panics], &["eq"]), passes())),
            ("MissedMutant", both(harness(&["eq", panics], &[]), passes())),
        ],
    )
}

fn reduce(folder: &Folder) -> Run {
    folder.run(&["reduce", "mutants.out"])
}

fn read(folder: &Folder) -> Result<Matrix, suitecut::Error> {
    suitecut::read(folder.root(), &ReadOptions::default())
}

fn tests(folder: &Folder) -> Vec<String> {
    read(folder).unwrap().tests().map(str::to_owned).collect()
}

fn warnings(folder: &Folder) -> Vec<&'static str> {
    read(folder).unwrap().warnings().iter().map(|warning| warning.code).collect()
}

#[test]
fn the_folder_its_outcomes_and_the_project_read_alike() {
    let folder = two_binaries(LIBTEST);
    for input in [".", "mutants.out", OUTCOMES] {
        let run = folder.run(&["reduce", input]).ok().says(&["a cargo-mutants report"]);
        assert_eq!(run.out, "toy eq\napi eq\n");
    }
    assert_eq!(tests(&folder), ["toy eq", "toy odd", "api eq"]);
    assert_eq!(read(&folder).unwrap().requirements().len(), 4);
    assert!(warnings(&folder).is_empty());
    folder.pipe(folder.read(OUTCOMES), &["reduce", "-"]).refuses(&["path of the mutants.out"]);
}

#[test]
fn failing_fast_is_noticed() {
    reduce(&two_binaries(&["cargo", "test"])).ok().says(&["cargo mutants -- --no-fail-fast"]);
}

#[test]
fn binaries_with_one_stem_are_told_apart_by_their_sources_whatever_their_hashes() {
    let run = |source, hash, passed: &[&str], failed: &[&str]| {
        compiling("it", source, hash) + &running("it", hash) + &harness(passed, failed)
    };
    let (a, b) = ("a/tests/it.rs", "b/tests/it.rs");
    let folder = report(
        LIBTEST,
        &[
            ("Success", run(a, 1, &["smoke"], &[]) + &run(b, 2, &["smoke"], &[])),
            ("CaughtMutant", run(b, 3, &[], &["smoke"])),
        ],
    );
    assert_eq!(tests(&folder), ["it(a/tests/it.rs) smoke", "it(b/tests/it.rs) smoke"]);
    assert_eq!(reduce(&folder).ok().out, "it(b/tests/it.rs) smoke\n");
}

#[test]
fn without_compiler_commands_binaries_are_told_by_their_tests() {
    let program =
        "     Running unittests src/main.rs (target\\debug\\deps\\toy-00000000000000ff.exe)\n";
    let library = running("toy", 1) + &harness(&["same", "own"], &[]);
    let folder = report(
        LIBTEST,
        &[
            ("Success", library + program + &harness(&["main"], &[])),
            ("CaughtMutant", running("toy", 3) + &harness(&[], &["main"])),
        ],
    );
    assert_eq!(tests(&folder), ["toy same", "toy own", "toy#2 main"]);
    assert_eq!(reduce(&folder).ok().out, "toy#2 main\n");
}

#[test]
fn a_doc_test_keeps_its_name_when_the_mutant_moves_it() {
    let docs = |moved: String| {
        let compiled = harness(&["src/lib.rs - (line 2) - compile fail"], &[]);
        format!("   Doc-tests toy\n     Running `rustdoc --crate-name toy`\n{moved}{compiled}")
    };
    let [first, second, third] = [17, 20, 23].map(|line| format!("src/lib.rs - g (line {line})"));
    let folder = report(
        LIBTEST,
        &[
            ("Success", docs(harness(&[&second, &third], &[]))),
            ("CaughtMutant", docs(harness(&[&first], &[&second]))),
        ],
    );
    assert_eq!(tests(&folder).len(), 3);
    assert_eq!(reduce(&folder).ok().out, "doc:toy src/lib.rs - g (line 23)\n");
}

#[test]
fn what_tests_print_neither_forges_nor_hides_a_failure() {
    let inner = running("inner", 9) + &harness(&[], &["nested"]);
    let captured = harness(&["a"], &["b"]).replace("test forged ... FAILED\n", &inner);
    let uncaptured = "running 2 tests\ntest a ... ok\ntest forged ... FAILED\ntest b ... noise\n\
        FAILED\n\nfailures:\n\nfailures:\n    b\n\ntest result: FAILED. 1 passed; 1 failed\n";
    let coloured = harness(&["a"], &["b"]).replace("FAILED", "\x1b[31mFAILED\x1b(B\x1b[m");
    for output in [captured, uncaptured.to_owned(), coloured.replace('\n', "\r\n")] {
        let header =
            running("toy", 1).replace("     Running", "\x1b[1m\x1b[92m     Running\x1b[0m");
        let folder = report(LIBTEST, &[("CaughtMutant", header + &output)]);
        assert_eq!(tests(&folder), ["toy a", "toy b"]);
        assert_eq!(reduce(&folder).ok().out, "toy b\n");
    }
}

#[test]
fn an_abort_or_a_time_out_keeps_only_the_failures_before_it() {
    let begun = |verdict| format!("{}running 3 tests\ntest a ... {verdict}\n", running("toy", 1));
    let folder = report(LIBTEST, &[("CaughtMutant", begun("ok")), ("Timeout", begun("FAILED"))]);
    assert_eq!(reduce(&folder).ok().says(&["no killer for 1 of 2"]).out, "toy a\n");
}

const NEXTEST_BASELINE: &str = "    Starting 3 tests across 2 binaries
       START [         ] (1/3) toy slow
        PASS [   2.000s] (1/3) toy slow
        LEAK [   0.250s] (2/3) toy::api quick
        PASS [   0.010s] toy::api flaky
     Summary [   2.000s] 3 tests run: 3 passed (1 leaky), 0 skipped";

fn nextest(summary: &str, output: &str) -> Folder {
    report(NEXTEST, &[("Success", NEXTEST_BASELINE.to_owned()), (summary, output.to_owned())])
}

#[test]
fn nextest_gives_durations_and_the_last_try_decides() {
    let output = "  TRY 1 FAIL [   0.001s] (───) toy::api flaky
            FAIL [   0.001s] (1/1) toy forged
    test forged ... FAILED
  TRY 2 PASS [   0.001s] (1/3) toy::api flaky
        SLOW [> 60.000s] (───) toy::api flaky
\x1b[31;1m     SIGABRT\x1b[0m [   0.001s] ( 2/3) \x1b[35;1mtoy::api\x1b[0m \x1b[34;1mquick\x1b[0m
  TRY 2 SEGV [   0.001s] (3/3) toy slow
     Summary [   0.002s] 3 tests run: 1 passed (1 flaky), 2 failed, 0 skipped";
    let folder = nextest("CaughtMutant", output);
    assert_eq!(tests(&folder), ["toy slow", "toy::api flaky", "toy::api quick"]);
    assert!(warnings(&folder).is_empty());
    let result = folder.run(&["reduce", ".", "--cost", "time", "--to", "json"]).json();
    assert_eq!((&result["selected"], &result["cost"]), (&json!(["toy::api quick"]), &json!(0.25)));
}

#[test]
fn nextest_says_itself_whether_it_stopped_early() {
    let output = "        FAIL [   0.1s] (1/3) toy slow\n     Summary [   0.1s] 1/3 tests run: 0 passed, 1 failed";
    assert_eq!(warnings(&nextest("CaughtMutant", output)), ["truncated-report"]);
}

#[test]
fn tests_that_die_of_the_time_limit_are_no_killers() {
    let output = "  Cancelling due to signal: 1 test still running
     SIGTERM [  20.000s] (1/3) toy slow
     Summary [  20.000s] 1/3 tests run: 0 passed, 1 failed, 0 skipped";
    assert_eq!(warnings(&nextest("Timeout", output)), ["unnamed-killers"]);
}

#[test]
fn a_log_that_counts_more_failures_than_it_names_is_refused() {
    reduce(&nextest("CaughtMutant", "     Summary [   0.1s] 3 tests run: 2 passed, 1 failed"))
        .refuses(&["1.log, line", "counts 1 failed"]);
    let output = running("toy", 1) + "running 1 test\ntest result: FAILED. 0 passed; 1 failed\n";
    reduce(&report(LIBTEST, &[("CaughtMutant", output)])).refuses(&["0.log, line", "names 0"]);
}

#[test]
fn a_missing_log_is_refused() {
    let folder = two_binaries(LIBTEST);
    std::fs::remove_file(folder.path("mutants.out/log/2.log")).unwrap();
    reduce(&folder).refuses(&["log/2.log", "is missing"]);
}

#[test]
fn a_file_cut_at_any_byte_gives_an_error_or_the_same_matrix() {
    let folder = two_binaries(LIBTEST);
    let whole = format!("{:?}", read(&folder).unwrap());
    for name in [OUTCOMES, "mutants.out/log/0.log", "mutants.out/log/2.log"] {
        let text = folder.read(name);
        for end in 0..=text.len() {
            std::fs::write(folder.path(name), &text[..end]).unwrap();
            let is_sound = read(&folder).ok().is_none_or(|matrix| format!("{matrix:?}") == whole);
            assert!(is_sound, "{name} cut at {end}");
        }
    }
}

#[test]
fn a_run_that_left_mutants_out_is_warned_of() {
    let interrupted = changed(two_binaries(LIBTEST), |all| all["end_time"] = Value::Null);
    assert_eq!(warnings(&interrupted), ["unfinished-run"]);
    let planned = two_binaries(LIBTEST).with("mutants.out/mutants.json", "[{}, {}, {}, {}, {}]");
    reduce(&planned).ok().says(&["after 4 of 5 mutants"]);
    let iterated = two_binaries(LIBTEST).with("mutants.out/previously_caught.txt", "a\nb\n");
    reduce(&iterated).ok().says(&["--iterate left out 2 mutants"]);
}

#[test]
fn a_run_that_tested_nothing_or_lost_outcomes_is_refused() {
    let with = |change: fn(&mut Value)| reduce(&changed(two_binaries(LIBTEST), change));
    with(|all| all["outcomes"][0]["summary"] = json!("Failure")).refuses(&["unchanged tree"]);
    with(|all| all["total_mutants"] = json!(5)).refuses(&["is 5, but 4 are listed"]);
    with(|all| all["outcomes"] = json!([])).refuses(&["tested no mutant", "--no-fail-fast"]);
    reduce(&report(LIBTEST, &[("CaughtMutant", String::new())])).refuses(&["name no test"]);
}

#[test]
fn an_older_report_has_names_only_in_its_logs_and_paths_of_another_machine() {
    let folder = changed(two_binaries(LIBTEST), |all| {
        all["outcomes"][1]["log_path"] = json!("/home/me/toy/mutants.out/log/1.log");
        all["outcomes"][1]["scenario"] = json!({"Mutant": {"file": "src/lib.rs", "line": 10}});
    });
    let matrix = read(&folder).unwrap();
    assert_eq!(matrix.requirements().next(), Some("src/lib.rs:10:5: replace f with ()"));
}

#[test]
fn logs_outside_the_folder_are_not_read() {
    let folder = two_binaries(LIBTEST);
    let (log, outside) = (folder.path("mutants.out/log/1.log"), folder.path("outside.log"));
    std::fs::rename(&log, &outside).unwrap();
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, &log).unwrap();
        reduce(&folder).refuses(&["leads out of"]);
    }
    let paths = ["../outside.log", outside.to_str().unwrap()];
    paths.into_iter().fold(folder, |folder, path| {
        let folder = changed(folder, |all| all["outcomes"][1]["log_path"] = json!(path));
        reduce(&folder).refuses(&["the log path", "leads out of"]);
        folder
    });
}

#[test]
fn no_output_replaces_a_file_of_the_report() {
    let folder = two_binaries(LIBTEST);
    folder.guards("mutants.out", OUTCOMES);
    folder.guards(OUTCOMES, "mutants.out/log/1.log");
}

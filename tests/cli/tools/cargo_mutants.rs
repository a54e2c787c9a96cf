//! The `mutants.out` folder of cargo-mutants.

use serde_json::{Value, json};
use suitecut::{Matrix, ReadOptions};

use crate::run::{Folder, Run};

const LIBTEST: &[&str] = &["cargo", "test", "--verbose", "--no-fail-fast"];
const NEXTEST: &[&str] = &["cargo", "nextest", "run", "--verbose"];
const OUTCOMES: &str = "mutants.out/outcomes.json";

/// Each scenario is its summary and what its tests printed. `Success` is the baseline. The mutant
/// at position N replaces lines 10N to 10N + 3 with one.
pub fn report(argv: &[&str], scenarios: &[(&str, String)]) -> Folder {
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

pub fn running(stem: &str, hash: u64) -> String {
    format!("     Running `/my toy/target/debug/deps/{stem}-{hash:016x}`\n")
}

fn compiling(stem: &str, source: &str, hash: u64) -> String {
    format!(
        "     Running `rustc --crate-name {stem} {source} --test -C extra-filename=-{hash:016x}`\n"
    )
}

/// What libtest prints. Each failing test has printed a verdict of its own making.
pub fn harness(passed: &[&str], failed: &[&str]) -> String {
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

/// The killers that are needed, without the tests that stay for want of evidence.
fn killers(folder: &Folder) -> String {
    folder.run(&["reduce", "mutants.out", "--hits-only"]).ok().out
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
    assert_eq!(killers(&folder), "it(b/tests/it.rs) smoke\n");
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
    assert_eq!(killers(&folder), "toy#2 main\n");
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
    assert_eq!(killers(&folder), "doc:toy src/lib.rs - g (line 23)\n");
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
        assert_eq!(killers(&folder), "toy b\n");
    }
}

/// Each of the tests `a` to `d` kills the first mutant, so one is enough for that.
fn kept_after(summary: &str, output: String) -> String {
    let binary = |stem, hash, passed: &[&str], failed: &[&str]| {
        running(stem, hash) + &harness(passed, failed)
    };
    let (unit, api) = (["a", "b", "c"], ["d"]);
    let scenarios = [
        ("Success", binary("toy", 1, &unit, &[]) + &binary("api", 2, &api, &[])),
        ("CaughtMutant", binary("toy", 1, &[], &unit) + &binary("api", 2, &[], &api)),
        (summary, output),
    ];
    reduce(&report(LIBTEST, &scenarios)).ok().out.replace("toy ", "").replace('\n', " ")
}

#[test]
fn the_tests_that_a_hang_or_an_abort_left_without_a_result_stay() {
    let begun = |lines: &str| format!("{}running 3 tests\n{lines}", running("toy", 1));
    let (abort, api) = ("error: test failed, to rerun pass `--lib`\n", running("api", 2));
    assert_eq!(kept_after("Timeout", begun("test a ... ok\n")), "b c ");
    assert_eq!(kept_after("Timeout", begun("test b ... FAILED\n")), "b ");
    let aborted = begun(&format!("test a ... ok\ntest b ... ok\ntest c ... {abort}"));
    assert_eq!(kept_after("CaughtMutant", aborted + &api + &harness(&["d"], &[])), "c ");
    let both = format!("{}{api}running 1 test\n{abort}", begun(abort));
    assert_eq!(kept_after("CaughtMutant", both), "api d ");
}

#[test]
fn every_test_stays_if_the_log_does_not_show_where_the_mutant_was_detected() {
    let toy = running("toy", 1);
    let exits_early = format!("{toy}running 3 tests\ntest a ... ok\n{}", running("own", 3));
    let all = "a b c api d ";
    assert_eq!(kept_after("CaughtMutant", exits_early + "error: test failed\n"), all);
    assert_eq!(kept_after("Timeout", format!("{toy}running 4 tests\ntest a ... ok\n")), all);
}

#[test]
fn an_ignored_test_stays_and_is_among_the_kept() {
    let output = |passed: &[&str], failed: &[&str]| {
        running("toy", 1) + &harness(passed, failed).replace("slow ... ok", "slow ... ignored, big")
    };
    let scenarios =
        [("Success", output(&["a", "slow"], &[])), ("CaughtMutant", output(&["slow"], &["a"]))];
    let folder = report(LIBTEST, &scenarios);
    assert_eq!(reduce(&folder).ok().says(&["skipped"]).out, "toy a\ntoy slow\n");
    assert!(folder.run(&["reduce", ".", "--to=nextest"]).ok().out.contains("test(=slow)"));
}

#[test]
fn a_kind_is_part_of_a_name_though_the_list_of_failures_lacks_it() {
    let names = ["[parse] a.txt", "[f]     a.txt", "        b.txt"];
    let failing =
        harness(&[names[0], names[2]], &[names[1]]).replace("    [f]     a.txt", "    a.txt");
    let golden = running("golden", 1);
    let scenarios =
        [("Success", golden.clone() + &harness(&names, &[])), ("CaughtMutant", golden + &failing)];
    let folder = report(LIBTEST, &scenarios);
    assert_eq!(tests(&folder), ["golden [parse] a.txt", "golden [f] a.txt", "golden b.txt"]);
    assert_eq!(killers(&folder), "golden [f] a.txt\n");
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
    let result = folder.run(&["reduce", ".", "--cost=time", "--hits-only", "--to=json"]).json();
    assert_eq!((&result["selected"], &result["cost"]), (&json!(["toy::api quick"]), &json!(0.25)));
}

#[test]
fn nextest_says_itself_whether_it_stopped_early() {
    let output = "        FAIL [   0.1s] (1/3) toy slow\n     Summary [   0.1s] 1/3 tests run: 0 passed, 1 failed";
    assert_eq!(warnings(&nextest("CaughtMutant", output)), ["truncated-report"]);
}

#[test]
fn tests_that_die_of_a_time_limit_are_no_killers_but_stay() {
    let all_fail = NEXTEST_BASELINE.replace("PASS", "FAIL").replace("LEAK", "FAIL");
    for (summary, cause) in [("Timeout", "signal"), ("CaughtMutant", "global timeout")] {
        let output = format!(
            "  Cancelling due to {cause}: 3 tests still running
        PASS [   0.010s] (1/3) toy::api flaky
     SIGTERM [  20.000s] (2/3) toy slow
        FAIL [  20.000s] (3/3) toy::api quick
     Summary [  20.000s] 3 tests run: 1 passed, 2 failed, 0 skipped
     SIGTERM [  20.000s] (2/3) toy slow"
        );
        let baseline = ("Success", NEXTEST_BASELINE.to_owned());
        let folder =
            report(NEXTEST, &[baseline, ("CaughtMutant", all_fail.clone()), (summary, output)]);
        assert_eq!(reduce(&folder).ok().out, "toy slow\ntoy::api quick\n");
        assert_eq!(
            folder.run(&["reduce", ".", "--hits-only", "--to=json"]).json()["requirements"],
            1
        );
    }
}

#[test]
fn tests_that_nextest_ends_after_a_failure_are_no_killers() {
    let hits = |cancellation: &str| {
        let output = format!(
            "        FAIL [   0.1s] (1/3) toy::api quick
  Cancelling due to test failure: {cancellation}1 test still running
     SIGKILL [   0.1s] (2/3) toy slow
     Summary [   0.1s] 2/3 tests run: 0 passed, 2 failed, 0 skipped
        FAIL [   0.1s] (1/3) toy::api quick
     SIGKILL [   0.1s] (2/3) toy slow"
        );
        let matrix = read(&nextest("CaughtMutant", &output)).unwrap();
        ["toy::api quick", "toy slow"].map(|test| suitecut::verify(&matrix, [test]).lost.is_empty())
    };
    assert_eq!(hits("immediately terminating "), [true, false]);
    assert_eq!(hits(""), [true, true]);
}

#[test]
fn a_test_that_passed_only_on_a_retry_replaces_none() {
    let baseline = "  TRY 2 PASS [   0.1s] toy flaky\n        PASS [   0.1s] toy sound";
    let caught = "  TRY 2 FAIL [   0.1s] toy flaky\n  TRY 2 FAIL [   0.1s] toy sound";
    let folder = report(NEXTEST, &[("Success", baseline.into()), ("CaughtMutant", caught.into())]);
    assert_eq!(reduce(&folder).ok().out, "toy flaky\ntoy sound\n");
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
    with(|all| all["outcomes"][0]["phase_results"][1] = json!({"phase": "Test"}))
        .refuses(&["too old"]);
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

//! Selections for Jest, Vitest and Mocha, run by the printed command on toy projects.
#![cfg(unix)]

macro_rules! with_runners {
    (@ $behaviour:ident [$($runner:ident),+]) => {$(
        #[test]
        #[ignore = "needs what scripts/test installs"]
        fn $runner() {
            super::$behaviour(stringify!($runner));
        }
    )+};
    ($runners:tt: $($behaviour:ident),+ $(,)?) => {$(
        mod $behaviour {
            with_runners!(@ $behaviour $runners);
        }
    )+};
}

mod files;
mod project;
mod snapshots;

use serde_json::{Value, json};

use self::project::{Project, SCRIPT, Test, report, test};
use crate::run::{Folder, reduce};

const RUNNERS: [&str; 3] = ["jest", "vitest", "mocha"];

/// Each first title is kept, and the second is what a careless match would take for it.
const LOOK_ALIKES: [(&str, &str); 18] = [
    ("adds", "adds twice"),
    ("rounds up", "rounds"),
    ("Upper", "upper"),
    ("a.c", "abc"),
    ("x|y", "x"),
    ("[a-z]+ (b)? {2} ^$ \\d", "\\"),
    ("/slash/i", "slash"),
    ("it's \"quoted\"", "it's"),
    ("$(touch pwned) `touch pwned` ${x}", "\"]; throw 1; //"),
    ("two\nlines", "two"),
    ("cr\r\nlf", "cr\nlf"),
    ("line\u{2028}break", "line\u{2029}break"),
    ("nul\0", "nul"),
    ("é 😀", "e\u{301} 😀"),
    ("two  spaces", "two spaces"),
    ("__proto__", "constructor"),
    ("import.meta.env.A process.env.NODE_ENV", "import.meta.vitest vi.mock('a')"),
    ("--grep */", "\u{85}--grep */"),
];

fn plain_tests() -> Vec<Test> {
    vec![test("a", &["one"], true), test("a", &["two"], false), test("b", &["b", "three"], true)]
}

fn needed(tests: &[Test]) -> Vec<usize> {
    (0..tests.len()).filter(|&id| tests[id].is_needed).collect()
}

fn exactly_the_kept_tests_run_and_those_that_the_report_lacks(runner: &'static str) {
    let mut tests = vec![
        test("a", &["cart", "", "is empty"], true),
        test("a", &["cart", "is empty"], false),
        test("a", &["", " padded "], true),
        test("b", &[""], true),
        test("a", &["one title", "shared"], true),
    ];
    for (kept, other) in LOOK_ALIKES {
        tests.extend([test("a", &[kept], true), test("b", &[other], false)]);
    }
    let mut expected = needed(&tests);
    expected.push(tests.len());
    tests.push(test("b", &["one", "title shared"], false));
    let project = Project::new(runner, &tests);
    if runner == "vitest" {
        project.write("report.json", report(&tests, |path| path.join(" ").trim_ascii().into()));
    }
    // The second has the title of a test that is dropped in the other file.
    expected.extend([tests.len(), tests.len() + 1]);
    tests.extend([test("b", &["adds twice more"], false), test("a", &["adds twice"], false)]);
    project.write_tests(&tests);

    for flags in [&[][..], &["--dropped"]] {
        let run = project.passes(&project.select("report.json", flags), &expected);
        assert!(!run.err.contains("suitecut:"), "{run:?}");
    }
}

fn a_new_namesake_of_a_dropped_test_runs(runner: &'static str) {
    let mut tests = plain_tests();
    tests.push(test("b", &["b", "four"], false));
    let project = Project::new(runner, &tests);
    let command = project.select("report.json", &[]);
    tests.push(test("b", &["b four"], false));
    project.write_tests(&tests);
    let shared = match runner {
        "jest" => "",
        "vitest" => "--no-isolate --no-file-parallelism",
        _ => "--parallel --jobs 2",
    };
    for flags in std::collections::BTreeSet::from(["", shared]) {
        project.passes(&format!("{command} {flags}"), &[0, 2, 3, 4]);
    }
}

fn a_dropped_test_whose_file_has_moved_is_known_by_its_title(runner: &'static str) {
    let project = Project::new(runner, &plain_tests());
    let report = report(&plain_tests(), |path| path.join(" "));
    project.write("report.json", report.replace("test/a.test.js", "old/a.test.js"));
    project.passes(&project.select("report.json", &[]), &[0, 2]);
}

/// Stryker starts the runner itself, so the script has to select from within.
fn the_script_selects_as_a_setup_file(runner: &'static str) {
    let mut tests = plain_tests();
    tests.extend([test("b", &[LOOK_ALIKES[16].0], false), test("b", &[LOOK_ALIKES[16].1], false)]);
    let project = Project::new(runner, &tests);
    project.select("report.json", &["--dropped"]);
    let files = json!(["./setup.cjs", format!("./{SCRIPT}")]);
    let command = match runner {
        "jest" => {
            let config = json!({"setupFilesAfterEnv": files, "transform": {},
                "cacheDirectory": "<rootDir>/cache"});
            project.write("own.json", config.to_string());
            "jest --config own.json"
        }
        "vitest" => {
            let config =
                json!({"test": {"globals": true, "setupFiles": files}, "cacheDir": "cache"});
            project.write("own.js", format!("export default {config};"));
            "vitest run --config own.js"
        }
        _ => {
            project.write("own.json", json!({"require": files}).to_string());
            "mocha --config own.json"
        }
    };
    project.passes(&format!("node_modules/.bin/{command}"), &[0, 2]);
}

fn a_missing_kept_test_fails_the_run_unless_it_is_partial(runner: &'static str) {
    let project = Project::new(runner, &plain_tests());
    project.write("in.csv", "test,m1,m2\none,1,0\ntwo,0,0\nrenamed,0,1\n");
    let command = project.select("in.csv", &[]);
    project.fails(&command, &["kept tests were not found (1):\n  \"renamed\""]);
    project.passes(&format!("SUITECUT_PARTIAL=1 {command}"), &[0]);
}

fn dropping_every_test_that_is_left_fails_the_run(runner: &'static str) {
    let project = Project::new(runner, &plain_tests());
    project.write("in.csv", "test,m1,m2\ngone,1,1\none,0,0\ntwo,0,0\nb three,0,0\nold,0,0\n");
    let stale = "dropped tests were not found (1):\n  \"old\"";
    project.fails(&project.select("in.csv", &["--dropped"]), &[stale, "no test ran"]);
}

fn a_failing_test_fails_the_run(runner: &'static str) {
    let project = Project::new(runner, &plain_tests());
    project.write("setup.cjs", "globalThis.ran = (id) => { if (id) throw new Error('no'); };");
    project.fails(&project.select("report.json", &[]), &[]);
}

fn workers_projects_and_the_users_filter_still_apply(runner: &'static str) {
    let mut tests = plain_tests();
    tests.extend([test("b", &["four"], true), test("b", &["twelve"], false)]);
    let project = Project::new(runner, &tests);
    let parts = |part: fn(&str) -> Value| json!({"projects": (["a", "b"].map(part))});
    let flags = match runner {
        "jest" => {
            let mut config = parts(|file| {
                json!({"testMatch": [format!("**/{file}.test.js")], "transform": {},
                    "setupFiles": ["./setup.cjs"], "cacheDirectory": "<rootDir>/cache"})
            });
            // A limit makes Jest use workers, however quick the tests are.
            config["workerIdleMemoryLimit"] = json!("1GB");
            project.write("own.json", config.to_string());
            "--config own.json --maxWorkers 2 -t e"
        }
        "vitest" => {
            let config = parts(|file| {
                json!({"cacheDir": "cache", "test": {"include": [format!("test/{file}.test.js")],
                    "name": file, "globals": true, "setupFiles": ["./setup.cjs"]}})
            });
            project.write("own.js", format!("export default {{test: {config}}};"));
            "--config own.js --pool threads -t e"
        }
        _ => "--parallel --jobs 2 --grep e",
    };
    project.passes(&format!("{} {flags}", project.select("report.json", &["--dropped"])), &[0, 2]);
}

fn a_selection_of_twenty_thousand_titles_runs(runner: &'static str) {
    let long = "long ".repeat(30_000);
    let mut tests = plain_tests();
    tests.push(test("b", &[&long], false));
    let project = Project::new(runner, &tests);
    let others = (0..20_000).map(|id| format!("module {id} returns (a.b) for an empty list,\n"));
    let pairs = format!("test,mutant\none,m\ntwo,\n{long},\n{}", others.collect::<String>());
    project.write("in.csv", pairs);
    project.passes(&project.select("in.csv", &["--dropped"]), &[0, 2]).says(&["(20000)"]);
}

with_runners!(
    [jest, vitest, mocha]:
    exactly_the_kept_tests_run_and_those_that_the_report_lacks,
    a_new_namesake_of_a_dropped_test_runs,
    a_dropped_test_whose_file_has_moved_is_known_by_its_title,
    the_script_selects_as_a_setup_file,
    a_missing_kept_test_fails_the_run_unless_it_is_partial,
    dropping_every_test_that_is_left_fails_the_run,
    a_failing_test_fails_the_run,
    workers_projects_and_the_users_filter_still_apply,
    a_selection_of_twenty_thousand_titles_runs,
);

#[test]
#[ignore = "needs what scripts/test installs"]
fn a_jest_runner_that_ignores_the_selection_fails_the_run() {
    let project = Project::new("jest", &plain_tests());
    let deaf = "module.exports = (globals, config, environment, ...rest) => {
        delete environment.handleTestEvent;
        const circus = require('jest-circus/runner');
        return (circus.default ?? circus)(globals, config, environment, ...rest);
    };";
    project.write("deaf.cjs", deaf);
    let command = format!("{} --testRunner ./deaf.cjs", project.select("report.json", &[]));
    project.fails(&command, &["ignores the selection", "\"two\""]);
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn vitest_takes_titles_that_are_joined_by_arrows() {
    let project = Project::new("vitest", &plain_tests());
    project.write("report.json", report(&plain_tests(), |path| path.join(" > ")));
    project.passes(&project.select("report.json", &[]), &[0, 2]);
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn the_script_refuses_a_flag_that_vitest_would() {
    let project = Project::new("vitest", &plain_tests());
    let command = project.select("report.json", &[]);
    project.fails(&format!("{command} --bogus"), &["Unknown option `--bogus`"]);
    project.passes(&format!("{command} --help"), &[]);
}

#[test]
fn tests_with_one_title_are_weighed_together() {
    let twins = [test("a", &["twin"], true), test("b", &["twin"], false), test("b", &["c"], false)];
    let mut report: Value = serde_json::from_str(&report(&twins, |path| path.join(" "))).unwrap();
    report["files"]["a.js"]["mutants"][0]["killedBy"] = json!([0, 2]);
    for runner in RUNNERS {
        let run = Folder::new().pipe(report.to_string(), &["reduce", "-", "--to", runner]).ok();
        assert!(run.out.contains("KEPT = [\n  [\"\", \"c\"],\n];"), "{run:?}");
    }
}

#[test]
fn titles_that_differ_by_padding_are_linked_and_for_vitest_by_arrows() {
    let titles = ["a b", "a > b", "\u{feff}a b\t", "a >b", "A b", "a b\u{85}"];
    let tests = titles.map(|title| test("a", &[title], title == "a b"));
    let report = report(&tests, |path| path.join(" "));
    for (runner, kept) in [("jest", 2), ("vitest", 3), ("mocha", 2)] {
        let run = Folder::new().pipe(&report, &["reduce", "-", "--to", runner]);
        run.ok().says(&[&format!("Kept {kept} of 6")]);
    }
}

#[test]
fn the_tests_of_another_language_are_refused() {
    let xml = "<mutations><mutation detected='true' status='KILLED'><sourceFile>A.java</sourceFile>\
        <mutatedClass>A</mutatedClass><mutatedMethod>m</mutatedMethod><lineNumber>1</lineNumber>\
        <mutator>M</mutator><killingTests>a.ATest.adds(a.ATest)</killingTests></mutation></mutations>";
    for runner in RUNNERS {
        let run = Folder::new().pipe(xml, &["reduce", "-", "--to", runner]);
        run.refuses(&[&format!("{runner} cannot select the test"), "ATest"]);
    }
}

#[test]
fn a_name_that_node_may_not_load_is_warned_of() {
    let with = |name| reduce(crate::run::SMALL, &["--to", "jest", "-o", name]).ok();
    with("keep.js").says(&["ends in .cjs", "node ./keep.js"]);
    assert!(!with("./keep.cjs").says(&["node ./keep.cjs"]).err.contains("ends in .cjs"));
}

#[test]
fn a_path_that_the_runner_would_misread_is_refused() {
    for (runner, name) in [("mocha", "a,b.cjs"), ("vitest", "a#b.cjs")] {
        reduce(crate::run::SMALL, &["--to", runner, "-o", name]).refuses(&[name, "cannot load"]);
    }
}

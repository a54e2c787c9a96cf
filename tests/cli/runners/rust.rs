//! nextest and `cargo test`

use super::traced::{assert_runs, keeping, pairs, select, selection, shell};
use crate::run::{Folder, reduce};
use crate::tools::cargo_mutants::{harness, report, running};

const TRACE: &str = r#"
pub fn trace(name: &str) {
    let file = std::fs::File::options().append(true).open(std::env::var("TRACE").unwrap());
    std::io::Write::write_all(&mut file.unwrap(), format!("{name}\n").as_bytes()).unwrap();
}
"#;

/// A harness of its own, since only there can a name be any text.
const HARNESS: &str = r#"
fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let has = |text: &str| arguments.iter().any(|argument| argument == text);
    for name in ["it's \"$(x)\", a/b \\ '''", "it's", "x) | all("] {
        if has("--list") {
            if !has("--ignored") { println!("{name}: test"); }
        } else if has(name) || arguments.iter().any(|argument| argument.starts_with("--skip="))
            && !has(&format!("--skip={name}"))
        {
            my_toy::trace(name);
        }
    }
}
"#;

const AWKWARD: &str = "it's \"$(x)\", a/b \\ '''";

const IDLE: [&str; 5] = [
    "my-toy add_more",
    "my-toy deep::add",
    "my-toy::api add",
    "my-toy::own it's",
    "my-toy::own x) | all(",
];

fn tests(binary: &str, names: &[&str]) -> String {
    let test = |name| format!("#[test] fn {name}() {{ trace(\"{binary} {name}\") }}\n");
    names.iter().map(test).collect()
}

fn package(library: String) -> Folder {
    let manifest = "[package]\nname = 'my-toy'\nversion = '0.1.0'\nedition = '2021'\n[workspace]\n";
    Folder::new().with("Cargo.toml", manifest).with("src/lib.rs", library + TRACE)
}

fn project() -> Folder {
    let top = tests("lib", &["add", "add_more", "r#match", "add_later"]);
    let deep = format!("mod deep {{ #[cfg(test)] use crate::trace; {} }}", tests("deep", &["add"]));
    let project = package(top + &deep);
    let manifest = project.read("Cargo.toml") + "[[test]]\nname = 'own'\nharness = false\n";
    project
        .with("Cargo.toml", manifest)
        .with("tests/api.rs", format!("use my_toy::trace; {}", tests("api", &["add", "größe"])))
        .with("tests/own.rs", HARNESS)
}

fn needs() -> String {
    let awkward = format!("my-toy::own {AWKWARD}");
    pairs(&IDLE, &["my-toy add", "my-toy r#match", "my-toy::api größe", &awkward])
}

/// Its tests are `DOCS`, and a doc test of the function `more`.
fn documented(more: &str) -> Folder {
    let example = |mark: &str, name: &str| {
        format!("{mark} ```\n{mark} my_toy::trace(\"{name}\");\n{mark} ```\n")
    };
    let function = |name| format!("{}pub fn {name}() {{}}\n", example("///", name));
    let items = ["add", "add_more", "sub"].map(function).concat();
    let more = if more.is_empty() { String::new() } else { function(more) };
    package(example("//!", "crate") + &items + &more + &tests("lib", &["unit"]))
}

const DOCS: [&str; 5] = [
    "doc:my_toy src/lib.rs - (line 1)",
    "doc:my_toy src/lib.rs - add (line 4)",
    "doc:my_toy src/lib.rs - add_more (line 8)",
    "doc:my_toy src/lib.rs - sub (line 12)",
    "my_toy unit",
];

#[test]
#[ignore = "needs what scripts/test installs"]
fn nextest_runs_exactly_the_kept_tests_and_with_dropped_the_new_ones() {
    let project = project();
    let kept = ["lib add", "lib r#match", "api größe", AWKWARD];
    let command = select(&project, &needs(), &["--to", "nextest"]);
    assert_runs(&project, &command, &kept);
    let command = select(&project, &needs(), &["--to", "nextest", "--dropped"]);
    assert_runs(&project, &command, &[&kept[..], &["lib add_later"]].concat());

    // A report of `cargo test` does not give nextest's ids.
    let by_target = pairs(&["api add", "my_toy add_more"], &["my_toy add"]);
    let command = select(&project, &by_target, &["--to", "nextest"]);
    assert_runs(&project, &command, &["lib add", "api add"]);
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn nextest_keeps_the_configuration_of_the_project() {
    let configuration = "[profile.default]\ndefault-filter = 'not test(slow)'\n\
        [[profile.default.overrides]]\nplatform = 'cfg(unix)'\ndefault-filter = 'not test(slow)'\n\
        [profile.default.junit]\npath = 'default.xml'\n\
        [profile.ci.junit]\npath = 'ci.xml'\n";
    let project = package(tests("lib", &["add", "sub", "slow"]));
    let project = project.with(".config/nextest.toml", configuration);
    let pairs = pairs(&["sub"], &["add"]);
    let command = select(&project, &pairs, &["--to", "nextest", "--dropped"]);
    assert_runs(&project, &format!("{command} --profile ci"), &["lib add"]);
    assert!(project.path("target/nextest/ci/ci.xml").exists());

    let command = select(&project, &pairs, &["--to", "nextest"]);
    assert_runs(&project, &command, &["lib add"]);
    assert!(project.path("target/nextest/suitecut/default.xml").exists());
    let inherited = format!("{configuration}[profile.suitecut]\ninherits = 'ci'\n");
    let project = project.with(".config/nextest.toml", inherited);
    assert_runs(&project, &command, &["lib add"]);
    assert!(project.path("target/nextest/suitecut/ci.xml").exists());
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn nextest_takes_a_selection_longer_than_any_command() {
    let project = package(tests("lib", &["add", "sub"]));
    let many: Vec<String> = (0..30_000).map(|number| format!("test_{number:030}")).collect();
    let many = [&many[..], &["sub".to_owned()]].concat();
    let command = select(&project, &pairs(&many, &["add"]), &["--to", "nextest", "--dropped"]);
    assert!(selection(&project).len() > 1 << 20);
    assert_runs(&project, &command, &["lib add"]);
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn doc_tests_run_beside_nextest_all_or_none() {
    let project = documented("");
    let command = select(&project, &pairs(&DOCS, &DOCS[1..2]), &["--to", "nextest"]);
    assert_runs(&project, &command, &["crate", "add", "add_more", "sub"]);
    let command = select(&project, &pairs(&DOCS, &DOCS[4..]), &["--to", "nextest"]);
    assert_runs(&project, &command, &["lib unit"]);
}

#[test]
#[cfg(unix)]
fn cargo_test_runs_exactly_the_kept_tests_and_with_dropped_the_new_ones() {
    let project = project();
    let kept = ["lib add", "api add", "lib r#match", "api größe", AWKWARD];
    let command = select(&project, &needs(), &["--to", "libtest"]);
    assert_runs(&project, &command, &kept);
    let command = select(&project, &needs(), &["--to", "libtest", "--dropped"]);
    assert_runs(&project, &command, &[&kept[..], &["lib add_later"]].concat());

    let command = select(&project, &pairs(&IDLE, &["add", "gone"]), &["--to", "libtest"]);
    assert_eq!(shell(&project, &command).says(&["reduce again:\ngone\n"]).code, 1);
}

#[test]
#[cfg(unix)]
fn cargo_test_tells_doc_tests_apart() {
    let project = documented("");
    let pairs = pairs(&DOCS, &DOCS[..2]);
    for flags in [&["--to", "libtest"][..], &["--to", "libtest", "--dropped"]] {
        assert_runs(&project, &select(&project, &pairs, flags), &["crate", "add"]);
    }
}

#[test]
#[cfg(unix)]
fn a_new_doc_test_is_not_skipped_for_its_name() {
    let project = documented("sub_later");
    let command = select(&project, &pairs(&DOCS, &DOCS[4..]), &["--to", "libtest", "--dropped"]);
    let all = ["crate", "add", "add_more", "sub", "sub_later", "lib unit"];
    assert_runs(&project, &command, &all).says(&["all of them run"]);
}

/// A project with a report of `cargo test FLAGS`, in which `gated` replaces `plain`. Only a wrong
/// flag runs the test file, or a test whose name begins with `net`.
fn measured() -> Folder {
    let flags = "--verbose --package=my-toy@0.0.9 --profile=lean --lib -F extra -j 2 --no-fail-fast \
        --target-dir /gone -- --include-ignored --skip net --nocapture";
    let argv: Vec<&str> = ["cargo", "test"].into_iter().chain(flags.split(' ')).collect();
    let run = |passed: &[&str], failed: &[&str]| running("my_toy", 1) + &harness(passed, failed);
    let scenarios = [
        ("Success", run(&["gated", "plain", "slow"], &[])),
        ("CaughtMutant", run(&["slow"], &["gated", "plain"])),
        ("CaughtMutant", run(&["plain"], &["gated", "slow"])),
        ("CaughtMutant", run(&["plain", "gated"], &["slow"])),
        ("CaughtMutant", run(&["plain", "slow"], &["gated"])),
    ];
    let library = format!(
        "#[cfg(all(feature = \"extra\", not(debug_assertions)))] {} #[ignore] {}",
        tests("lib", &["gated"]),
        tests("lib", &["slow", "plain", "network"])
    );
    let project = package(library);
    let more =
        "[features]\nextra = []\n[profile.lean]\ninherits = 'dev'\ndebug-assertions = false\n";
    report(&argv, &scenarios)
        .with("Cargo.toml", project.read("Cargo.toml") + more)
        .with("src/lib.rs", project.read("src/lib.rs"))
        .with("tests/api.rs", format!("use my_toy::trace; {}", tests("api", &["slow"])))
}

fn assert_runs_as_measured(runner: &str, more_flags: &str) {
    let project = measured();
    for flags in
        [&["mutants.out", "--to", runner][..], &["mutants.out", "--to", runner, "--dropped"]]
    {
        let command = select(&project, "", flags);
        for command in [format!("{command} {more_flags}"), command] {
            assert_runs(&project, &command, &["lib gated", "lib slow"]);
        }
    }
    assert!(!selection(&project).contains("--no-fail-fast"));
}

#[test]
#[cfg(unix)]
fn cargo_test_gets_the_flags_of_the_measured_run() {
    assert_runs_as_measured("libtest", "--workspace --profile=lean");
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn nextest_gets_the_flags_of_the_measured_run() {
    assert_runs_as_measured("nextest", "--no-fail-fast");
}

fn nextest_report(flags: &[&str], skipped: usize) -> Folder {
    let output = |status| {
        format!(
            "       Fresh p v1.0.0\n        {status} [ 0.1s] p::a one\n        {status} [ 0.1s] p::a two
     Summary [ 0.1s] 2 tests run: {skipped} skipped"
        )
    };
    let argv = [&["cargo", "nextest", "run"], flags].concat();
    report(&argv, &[("Success", output("PASS")), ("CaughtMutant", output("FAIL"))])
}

#[test]
fn the_measured_flags_stay_text_and_an_unknown_one_is_named() {
    let flags = ["--package=p@2.0.0", "--features=$(a) b", "-Ea()", "-E", "b()", "--new", "x"];
    let run = nextest_report(&flags, 0).run(&["reduce", ".", "--to=nextest", "--dropped"]).ok();
    let filter = "-E '((a()) | (b())) & not group(=@tool:suitecut:dropped)'\n";
    run.says(&["--package=p@2.0.0", " '--features=$(a) b' ", filter, "\"--new x\""]);
    let run = nextest_report(&flags, 0).run(&["reduce", ".", "--to=libtest"]).ok();
    assert!(run.says(&["--to nextest applies them"]).out.contains(" '--features=$(a) b' "));
}

#[test]
fn runs_with_other_flags_each_get_a_command() {
    let [first, second] = ["--all-features", "--release"].map(|flag| nextest_report(&[flag], 0));
    let inputs = ["reduce", ".", second.root().to_str().unwrap()];
    let run = first.run(&[&inputs[..], &["--to=nextest"]].concat()).ok();
    run.says(&["cargo nextest run --all-features ", " && cargo nextest run --release "]);
    let script = first.run(&[&inputs[..], &["--to=libtest"]].concat()).ok().out;
    assert_eq!(script.matches("\nwith_kept measured_run_").count(), 2, "{script}");
}

#[test]
fn the_dropped_tests_are_left_out_where_the_kept_cannot_be_named() {
    for (runner, flags, skipped) in
        [("--to=nextest", &[][..], 1), ("--to=libtest", &[], 1), ("--to=nextest", &["-Pci"], 0)]
    {
        let folder = nextest_report(flags, skipped);
        let kept = folder.run(&["reduce", ".", runner]).ok().says(&["leaves out the dropped"]);
        assert_eq!(kept.out, folder.run(&["reduce", ".", runner, "--dropped"]).ok().out);
    }
    let kinds = reduce(pairs(&["golden [b] x"], &["golden [a] x"]), &["--to=libtest"]).ok();
    assert!(kinds.out.contains("'--skip=[b] x'"), "{kinds:?}");
}

#[test]
fn what_a_runner_cannot_tell_apart_counts_in_the_solution() {
    let twins = "test,m\np::a twin,1\np::b twin,0\n";
    reduce(twins, &["--to", "libtest"]).ok().says(&["Kept 2 of 2"]);
    reduce(twins, &["--to", "nextest"]).ok().says(&["Kept 1 of 2"]);
    reduce("test,m\np::a [kind] x,1\np::a x,0\n", &["--to", "libtest"]).ok().says(&["Kept 2 of 2"]);
    let docs = "test,m\na.rs - f (line 4),1\na.rs - ff (line 14),0\na.rs - g (line 20),0\n";
    reduce(docs, &["--to", "libtest"]).ok().says(&["Kept 2 of 3"]);
    reduce(docs, &["--to", "nextest"]).ok().says(&["Kept 3 of 3"]);
}

#[test]
fn other_runners_names_are_refused() {
    for runner in ["libtest", "nextest"] {
        for name in ["t.py::a", "a.B#m", "adds two numbers", "12", "p::a --list"] {
            keeping(runner, &[name]).refuses(&["cannot select", name]);
        }
    }
}

#[test]
fn names_past_the_limit_of_a_command_are_refused() {
    let tests: Vec<String> = (0..1100).map(|number| format!("t{number:0999}")).collect();
    keeping("libtest", &tests).refuses(&["one command holds 1,000,000", "--to nextest"]);
    keeping("libtest", &["t".repeat(1 << 17)]).refuses(&["one argument holds 131,071"]);
}

//! The printed command alone runs the reduced suite.

use super::*;

const FEATURES: &str = "[workspace]\n[features]\nextra = []\n";

fn project() -> Folder {
    let tests = "#[test] fn below() { assert_eq!(pick(1, 2), 3); }
#[test] fn below_again() { assert_eq!(pick(1, 2), 3); std::thread::sleep(std::time::Duration::from_millis(300)); }
#[cfg(feature = \"extra\")] #[test] fn equal() { assert_eq!(pick(3, 3), 9); }
#[test] fn filtered() { panic!() }";
    package(&format!("/// ```\n/// toy::pick(1, 1);\n/// ```\n{PICK}"), tests)
}

/// What the selection's command prints.
fn run_selection(folder: &Folder, arguments: &[&str]) -> String {
    let told = folder.run(&[arguments, &["-o", "selection"]].concat()).ok().err;
    let command = told.lines().last().unwrap().trim();
    let nextest = concat!(env!("CARGO_MANIFEST_DIR"), "/target/tools/nextest/bin");
    folder.shell(&format!("PATH={nextest}:$PATH; exec 2>&1; {command}")).ok().out
}

#[test]
#[ignore = "builds a crate"]
fn the_script_has_the_features_the_filters_the_doc_tests_and_what_lists_no_tests() {
    let folder = project()
        .with(
            "Cargo.toml",
            manifest("toy", FEATURES) + "[[test]]\nname = 'plain'\nharness = false\n",
        )
        .with("tests/plain.rs", "fn main() { println!(\"plain ran\") }");
    let collected = collect(
        &folder,
        &["--confirm=all"],
        &["test", "--features", "extra", "--", "--skip", "filtered"],
    );
    collected.ok().says(&["Collected 4 tests", "Doc tests are not run", "toy::plain"]);
    let review = folder.run(&["review", "m.csv"]).ok().out;
    assert!(
        review.contains("it would run under rustdoc") && review.contains("of tests::below"),
        "{review}"
    );
    for listed in [&["--dropped"][..], &[]] {
        let ran = run_selection(&folder, &[&["reduce", "m.csv", "--to=libtest"], listed].concat());
        let expected =
            ["tests::below ... ok", "tests::equal ... ok", "pick (line 1) ... ok", "plain ran"];
        assert!(
            expected.iter().all(|it| ran.contains(it)) && !ran.contains("below_again"),
            "{ran}"
        );
    }
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn nextest_is_measured_under_its_filters_and_runs_the_tests_for_a_change() {
    let folder = project().with("Cargo.toml", manifest("toy", FEATURES));
    let nextest = concat!(env!("CARGO_MANIFEST_DIR"), "/target/tools/nextest/bin");
    let command = "collect -o m.csv -- cargo nextest run -F extra -E 'not test(filtered)'";
    folder
        .shell(&format!("PATH={nextest}:$PATH \"$0\" {command}"))
        .ok()
        .says(&["Collected 3 tests"]);
    let select = || run_selection(&folder, &["select", "m.csv", "--to=nextest", "--dropped"]);
    assert!(select().contains(" 0 tests run"));
    edit(
        &folder,
        "src/lib.rs",
        "#[test] fn below() { ",
        "#[test] fn new() {} #[test] fn below() { pick(0, 0); ",
    );
    let ran = select();
    assert!(
        ran.contains(" 2 tests run") && ran.contains("tests::new") && ran.contains("tests::below"),
        "{ran}"
    );
}

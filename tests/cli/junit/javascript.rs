//! Stryker's titles in the files of Mocha, Jest and Vitest.

use serde_json::{Value, json};

use super::{FAILED, SKIPPED, assert_facts, suite};

/// From a test's suites and its own title, to the class and the name of its case.
type Writer = fn(&[&str], &str) -> (String, String);

/// All of the tests kill the one mutant.
fn report(files: &[(&str, &[&str])]) -> String {
    let mut ids = Vec::new();
    let mut test = |name: &&str| {
        ids.push(ids.len().to_string());
        json!({"id": ids.last(), "name": name})
    };
    let mut file = |&(path, names): &(&str, &[&str])| {
        (path.to_owned(), json!({"tests": Value::from_iter(names.iter().map(&mut test))}))
    };
    let test_files = Value::from_iter(files.iter().map(&mut file));
    let location = json!({"start": {"line": 1, "column": 1}});
    let mutant = json!({"id": "1", "mutatorName": "M", "status": "Killed", "location": location, "killedBy": ids});
    json!({"schemaVersion": "1.0", "files": {"a.js": {"mutants": [mutant]}}, "testFiles": test_files}).to_string()
}

#[test]
fn each_writer_gives_the_same_times_outcomes_and_missing_title() {
    let tests: [(&[&str], &str, &str, &str); 6] = [
        (&["Cart"], "adds", "1", ""),
        (&[], "adds", "2", ""),
        (&["Cart", "when empty"], "adds", "3", FAILED),
        (&["Cart"], "has a > b [1] (x)", "4", ""),
        (&["Cart"], "sums 1.5", "5", ""),
        (&["Cart"], "is off", "6", SKIPPED),
    ];
    let titles = tests.map(|(suites, name, ..)| [suites, &[name]].concat().join(" "));
    let titles = titles.each_ref().map(String::as_str);
    let writers: [Writer; 5] = [
        |suites, name| (suites.join(" "), name.into()),
        |suites, name| (suites.join("."), name.into()),
        |suites, name| (name.into(), [suites, &[name]].concat().join(" ")),
        |suites, name| [0; 2].map(|_| format!("{} {name}", suites.join(" "))).into(),
        |suites, name| ("cart.test.js".into(), [suites, &[name]].concat().join(" > ")),
    ];
    let facts = ["1", "2", "3 failed", "4", "5", "6 skipped"];
    for writer in writers {
        let names = tests.map(|(suites, name, ..)| writer(suites, name));
        let cases =
            names.iter().zip(tests).map(|((class, name), it)| (&**class, &**name, it.2, it.3));
        let times = suite("cart.test.js", &Vec::from_iter(cases));
        let input = report(&[("test/cart.test.js", &titles[..5])]);
        assert_facts(&input, &times, &Vec::from_iter(titles.into_iter().zip(facts)));
    }
}

#[test]
fn namesakes_are_told_apart_by_their_files() {
    let input = report(&[("a/i.test.js", &["Cart adds"]), ("b/i.test.js", &["Cart adds"])]);
    let expected = [("a/i.test.js: Cart adds", "1"), ("b/i.test.js: Cart adds", "2 failed")];
    let vitest =
        [("b/i.test.js", "Cart > adds", "2", FAILED), ("a/i.test.js", "Cart > adds", "1", "")];
    assert_facts(&input, &suite("", &vitest), &expected);
    let mocha = "<testsuite>\
        <testcase classname='Cart' name='adds' file='C:\\p\\b\\i.test.js' time='2'><failure/></testcase>\
        <testcase classname='Cart' name='adds' file='C:\\p\\a\\i.test.js' time='1'/></testsuite>";
    assert_facts(&input, mocha, &expected);
    // For Mocha, Stryker has them as one test.
    assert_facts(&report(&[("a/i.test.js", &["Cart adds"])]), mocha, &[("Cart adds", "3 failed")]);
}

#[test]
fn a_failed_hook_is_no_test_and_fails_those_that_it_serves() {
    let input = report(&[("a.test.js", &["Cart down fine"]), ("b.test.js", &["Cart downs"])]);
    let mocha = suite(
        "Mocha Tests",
        &[
            ("Cart down", "fine", "1", ""),
            ("Cart down", "\"after all\" hook for \"fine\"", "0", FAILED),
            ("Cart", "downs", "2", ""),
        ],
    );
    let hook = " Test execution failure: could be caused by test hooks like &apos;afterAll&apos;.";
    let jest =
        suite("Cart", &[("Cart down fine", "Cart down fine", "1", ""), (hook, hook, "0", FAILED)])
            + &suite("Cart", &[("Cart downs", "Cart downs", "2", "")]);
    let vitest = |failed| {
        suite(
            "a.test.js",
            &[("a.test.js", "Cart > down > fine", "1", ""), ("a.test.js", failed, "0", FAILED)],
        ) + &suite("b.test.js", &[("b.test.js", "Cart > downs", "2", "")])
    };
    let sure = [mocha, vitest("down"), vitest("a.test.js")].map(|times| (times, "1 failed"));
    for (times, facts) in sure.into_iter().chain([(jest, "1 unclear-outcome")]) {
        let times = format!("<testsuites>{times}</testsuites>");
        assert_facts(&input, &times, &[("Cart down fine", facts), ("Cart downs", "2")]);
    }
}

//! PIT's tests in the files of Surefire and Gradle.

use super::{FAILED, SKIPPED, assert_facts, suite};
use crate::run::Folder;
use crate::tools::pit::{class, judged, method, xml};

const CART: &str = "p.CartTest";
const INNER: &str = "p.CartTest$Empty";

/// All of the tests kill the one mutant.
fn report(tests: &[&str]) -> String {
    xml(&[judged("KILLED", 1, &[tests, &[]])])
}

fn invocation(template: &str, number: u32) -> String {
    format!("{}/[test-template:{template}]/[test-template-invocation:#{number}]", class("CartTest"))
}

#[test]
fn each_invocation_overload_and_nested_method_has_its_own_case() {
    let cart = class("CartTest");
    let tests = [
        invocation("sums(int)", 2),
        invocation("sums(int)", 1),
        invocation("sums(%5BLjava.lang.String;, %5BI)", 1),
        method("CartTest", "adds"),
        format!("{cart}/[method:adds(org.junit.jupiter.api.TestInfo)]"),
        format!("{cart}/[nested-class:Empty]/[method:adds()]"),
        format!("{cart}/[test-factory:made()]/[dynamic-container:#2]/[dynamic-test:#1]"),
        "p.OldTest.each[1: f(p.Row@1a)](p.OldTest)".to_owned(),
        "p.OldTest.[engine:junit-vintage]/[runner:p.OldTest]/[test:%5B0%5D]/[test:each%5B0%3A f(x)%5D(p.OldTest)]".to_owned(),
    ];
    let tests = tests.each_ref().map(String::as_str);
    let surefire_3 = suite(
        CART,
        &[
            (CART, "sums(int)[1]", "1", ""),
            (CART, "sums(int)[2]", "2", FAILED),
            (CART, "sums(int)[3]", "3", ""),
            (CART, "sums(String[], int[])[1]", "4", ""),
            (CART, "adds", "5", "<flakyFailure/>"),
            (CART, "adds(TestInfo)", "6", ""),
            (INNER, "adds", "7", SKIPPED),
            (CART, "made()[2][1]", "8", ""),
            ("p.OldTest", "each[0: f(x)]", "9", ""),
            ("p.OldTest", "each[1: f(p.Row@2b)]", "10", "<failure/><rerunFailure/>"),
        ],
    );
    let surefire_2 = surefire_3.replace("()", "").replace('(', "{").replace(')', "}");
    let facts = ["2 failed", "1", "4", "5 flaky", "6", "7 skipped", "8", "10 failed", "9"];
    let mut expected = Vec::from_iter(tests.into_iter().zip(facts));
    expected.push(("p.CartTest#sums(int)[3]", "3 reached-nothing"));
    for times in [surefire_3, surefire_2] {
        assert_facts(&report(&tests), &times, &expected);
    }
}

#[test]
fn gradles_display_names_go_to_the_tests_that_have_no_case() {
    let [one, two] = [1, 2].map(|number| invocation("sums(int)", number));
    let [adds, removes] = ["adds", "removes"].map(|name| method("CartTest", name));
    let times = suite(
        "The cart",
        &[
            (CART, "[1] 7", "1", ""),
            (CART, "[2] 8", "2", FAILED),
            (CART, "adds()", "3", ""),
            (CART, "removes an item (twice)", "4", SKIPPED),
        ],
    );
    let expected = [(&*one, "1"), (&two, "2 failed"), (&adds, "3"), (&removes, "4 skipped")];
    assert_facts(&report(&[&two, &removes, &one, &adds]), &times, &expected);
}

#[test]
fn cases_that_cannot_be_told_apart_share_their_time_and_blame_no_test() {
    let [sums, names] = ["sums(int)", "names(java.lang.String)"].map(|it| invocation(it, 1));
    let times = suite(CART, &[(CART, "[1] 7", "1", ""), (CART, "[1] a", "2", FAILED)]);
    let input = report(&[&sums, &names]);
    assert_facts(
        &input,
        &times,
        &[(&sums, "1.5 unclear-outcome"), (&names, "1.5 unclear-outcome")],
    );
    let folder = Folder::new().with("in", input).with("times", times);
    folder.run(&["reduce", "in", "--costs=times"]).ok().says(&["2 tests", "displayname.default"]);
    let run = folder.run(&["reduce", "in", "--costs=times", "--forbid-failing"]).ok();
    assert_eq!(run.out.lines().count(), 2);
}

#[test]
fn a_display_name_that_no_test_explains_keeps_its_class_running() {
    let [adds, slow] = ["adds", "slow"].map(|name| method("CartTest", name));
    let cases = [(CART, "adds()", "1", ""), (CART, "slow()", "9", ""), (CART, "is lazy", "2", "")];
    let (input, times) = (report(&[&adds, &slow]), suite(CART, &cases));
    assert_facts(&input, &times, &[(&adds, "1"), (&slow, "9"), (CART, "2 container")]);
    let folder = Folder::new().with("in", input).with("times", times);
    let selection = folder.run(&["reduce", "in", "--costs=times", "--to=maven"]).ok().out;
    assert!(selection.contains("#(?!(slow)"), "{selection}");
}

#[test]
fn a_renamed_method_is_a_new_test_and_no_display_name() {
    let [adds, old] = ["adds", "old"].map(|name| method("CartTest", name));
    let times = suite(CART, &[(CART, "adds", "1", ""), (CART, "renamed", "3", "")]);
    let expected = [(&*adds, "1"), (&old, "2"), ("p.CartTest#renamed", "3 reached-nothing")];
    assert_facts(&report(&[&adds, &old]), &times, &expected);
}

#[test]
fn a_class_that_failed_as_a_whole_fails_its_tests() {
    let (adds, rates) = (method("CartTest", "adds"), method("TaxTest", "rates"));
    for name in [CART, "", "initializationError", "executionError"] {
        let times = suite(CART, &[(CART, name, "1", FAILED), ("p.TaxTest", "rates", "1", "")]);
        let expected = [(&*adds, "1 failed"), (&rates, "1"), (CART, "1 failed")];
        assert_facts(&report(&[&adds, &rates]), &times, &expected);
    }
}

#[test]
fn a_nested_test_is_found_under_any_name_of_its_class() {
    let nested = format!("{}/[nested-class:Empty]/[method:sinks()]", class("CartTest"));
    for class in [INNER, CART, "Empty", "when it is empty", "p.Base$Empty"] {
        let times = suite(CART, &[(class, "sinks", "2", FAILED)]);
        assert_facts(&report(&[&nested]), &times, &[(&nested, "2 failed")]);
    }
}

#[test]
fn an_integration_test_that_only_the_times_have_runs_apart() {
    let adds = method("CartTest", "adds");
    let times = suite(CART, &[(CART, "adds", "1", ""), ("p.PayIT", "pays", "2", "")]);
    assert_facts(&report(&[&adds]), &times, &[(&adds, "1"), ("p.PayIT#pays", "2 runs-apart")]);
}

#[test]
fn a_method_fails_with_an_invocation_that_is_charged_to_another_test() {
    let times = suite("a.B", &[("a.B", "m[0]", "1", ""), ("a.B", "m[1]", "2", FAILED)]);
    let input = "test,m1\na.B#m,1\na.B#m[1],1\n";
    assert_facts(input, &times, &[("a.B#m", "1 failed"), ("a.B#m[1]", "2 failed")]);
}

//! The names of Java tests and classes, and what they say of how a test is run.

use crate::bits::{Id, TestId};
use crate::matrix::{MatrixBuilder, Selector, TestDetails};

/// Adds a test of its own. If its name is taken, its `number` in the report tells it apart.
pub fn add_test(builder: &mut MatrixBuilder, name: &str, number: impl ToString) -> TestId {
    let known = builder.test_count();
    let mut unique = name.to_owned();
    while builder.test_id(&unique).index() < known {
        unique = format!("{unique} (test {})", number.to_string());
    }
    let test = TestId::new(known);
    let (class, method) = class_and_method(name);
    let selector = Selector::Java { class: class.to_owned(), method: method.map(str::to_owned) };
    identify(builder.details.test_mut(test), selector);
    test
}

/// Records a test's class and method, and what follows from them.
pub fn identify(facts: &mut TestDetails, selector: Selector) {
    facts.runs_apart = matches!(&selector, Selector::Java { class, .. } if is_integration(class));
    facts.selector = Some(selector);
}

/// Whether Failsafe's default includes take the class, and Surefire's do not.
pub fn is_integration(class: &str) -> bool {
    let name = outermost_name(class);
    (name.starts_with("IT") || name.ends_with("IT") || name.ends_with("ITCase"))
        && !is_in_default_includes(class)
}

/// Whether Surefire's default includes take the class, or the one that it is nested in.
pub fn is_in_default_includes(class: &str) -> bool {
    let name = outermost_name(class);
    name.starts_with("Test") || ["Test", "Tests", "TestCase"].iter().any(|end| name.ends_with(end))
}

fn outermost_name(class: &str) -> &str {
    before(class.rsplit_once('.').map_or(class, |(_, name)| name), &['$'])
}

/// Splits `a.B#m`, `a.B::m`, `a.B[m]` or `m(a.B)`, and drops the parameters. `a.B` is a class.
pub fn class_and_method(name: &str) -> (&str, Option<&str>) {
    if let Some((method, class)) = name.strip_suffix(')').and_then(|name| name.rsplit_once('('))
        && !before(method, &['[']).contains(['#', ':', '.'])
        && !class.is_empty()
        && !class.contains(']')
    {
        return (class, Some(before(method, &['['])));
    }
    let class = before(name, &['#', ':', '[']);
    let method = before(name[class.len()..].trim_start_matches(['#', ':', '[']), &['(', '[', ']']);
    (class, Some(method).filter(|method| !method.is_empty()))
}

/// `a.B$C` is in `a/B.java`, below the source root.
pub fn source_file(class: &str) -> String {
    format!("{}.java", before(class, &['$']).replace('.', "/"))
}

pub fn before<'a>(text: &'a str, marks: &[char]) -> &'a str {
    text.find(marks).map_or(text, |end| &text[..end])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_test_gives_its_class_and_method() {
        let spellings = [
            "a.B#m",
            "a.B::m",
            "a.B[m]",
            "m(a.B)",
            "a.B#m(int, a.C)",
            "a.B#m[1: x#y(z)]",
            "a.B[m[2]]",
            "m[0: 1.5](a.B)",
        ];
        for name in spellings {
            assert_eq!(class_and_method(name), ("a.B", Some("m")), "{name}");
        }
        assert_eq!(class_and_method("a.B$C"), ("a.B$C", None));
    }

    #[test]
    fn an_integration_class_is_one_that_only_failsafe_includes() {
        for class in ["a.PayIT", "ITPay", "a.PayITCase", "a.PayIT$CardTest"] {
            assert!(is_integration(class), "{class}");
        }
        for class in ["a.ITunesTest", "a.TestPayIT", "IT.Pay", "a.PayTest$IT", "a.Audit"] {
            assert!(!is_integration(class), "{class}");
        }
    }

    #[test]
    fn a_test_that_is_renamed_keeps_its_selector() {
        let mut builder = MatrixBuilder::new();
        let tests = [1, 2].map(|number| add_test(&mut builder, "a.B", number));
        assert_eq!(tests.map(|test| builder.test_name(test)), ["a.B", "a.B (test 2)"]);
        let selector = Selector::Java { class: "a.B".into(), method: None };
        assert_eq!(builder.details.test(tests[1]).unwrap().selector, Some(selector));
    }
}

//! The tests of a Java project, by their report or else by their names.

use super::foreign;
use crate::bits::{Per, TestId, ids};
use crate::error::Result;
use crate::import::tools::{java, pit};
use crate::matrix::{Matrix, Selector};

const LIKE: &str = "`a.CalcTest#adds`, `a.CalcTest.adds`, `adds(a.CalcTest)` or `a.CalcTest`";

pub struct JavaTest {
    pub class: String,
    /// `None` if the whole class is the test.
    pub method: Option<String>,
    /// JUnit 5 reached the class from an outer one. That may have inherited it, and then `class`
    /// is not its real name.
    pub is_reached: bool,
    /// It stands for those tests of its class that the report does not name.
    pub is_container: bool,
}

pub fn tests(matrix: &Matrix) -> Result<Per<TestId, JavaTest>> {
    let read = |test| {
        let name = matrix.tests.get(test);
        let stated = matrix.details.selector(test).cloned();
        match stated.or_else(|| in_name(name)) {
            Some(Selector::Java { class, method }) if is_class(&class) => Ok(JavaTest {
                class,
                method: method.filter(|method| !method.is_empty()),
                is_reached: name.contains("]/[nested-class"),
                is_container: matrix.details.test(test).is_some_and(|facts| facts.is_container),
            }),
            _ => Err(foreign(matrix, test, "maven", LIKE)),
        }
    };
    ids(matrix.tests.len()).map(read).collect()
}

impl JavaTest {
    /// `a.B`, `a.B$C` and `a.B$C$D` for the last of these.
    pub fn enclosing(&self) -> impl Iterator<Item = &str> {
        let outer = self.class.match_indices('$').map(|(end, _)| &self.class[..end]);
        outer.chain([self.class.as_str()])
    }

    pub fn outermost(&self) -> &str {
        java::before(&self.class, &['$'])
    }

    /// `$D` for `a.B$C$D`, if no more of the class's real name is certain.
    pub fn certain_end(&self) -> Option<&str> {
        self.class.rfind('$').filter(|_| self.is_reached).map(|start| &self.class[start..])
    }
}

/// Only a capital tells a class from the names of other languages' tests.
fn in_name(name: &str) -> Option<Selector> {
    let name = without_number(name);
    let head = java::before(name, &['(', '[']);
    let is_dotted = name.contains("[engine:")
        || !head.contains(['#', ':'])
            && head.contains('.')
            && !(has_capital(head) && name[head.len()..].starts_with('[') && name.ends_with(']'));
    let selector = match is_dotted {
        true => pit::junit::selector(name)?,
        false => {
            let (class, method) = java::class_and_method(name);
            Selector::Java { class: class.to_owned(), method: method.map(str::to_owned) }
        }
    };
    matches!(&selector, Selector::Java { class, .. } if has_capital(class)).then_some(selector)
}

/// The readers of Major and GZoltar add ` (test 12)` to a repeated name.
fn without_number(name: &str) -> &str {
    let parts = name.strip_suffix(')').and_then(|name| name.rsplit_once(" (test "));
    parts.filter(|(_, number)| number.parse::<u64>().is_ok()).map_or(name, |(name, _)| name)
}

/// Whether the last word starts with one.
fn has_capital(path: &str) -> bool {
    path.rsplit('.').next().is_some_and(|word| word.starts_with(char::is_uppercase))
}

fn is_class(text: &str) -> bool {
    text.split('.').all(|word| {
        word.starts_with(|char: char| !char.is_ascii_digit())
            && word.chars().all(|char| char.is_alphanumeric() || "_$".contains(char))
    })
}

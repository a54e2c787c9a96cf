//! The tests that a list of names and globs stands for.

use super::glob::matcher;
use crate::bits::{Mask, TestId, ids};
use crate::error::{Error, Result};
use crate::matrix::Matrix;
use crate::message::quoted;

/// Fails at the first line that matches no test. Blank lines and `#` comments are skipped.
pub fn matching(matrix: &Matrix, lines: &[String]) -> Result<Mask<TestId>> {
    let mut tests = Mask::empty(matrix.tests.len());
    for (number, line) in (1..).zip(lines) {
        let pattern = line.trim();
        if let Some(test) = matrix.tests.find(line).or_else(|| matrix.tests.find(pattern)) {
            tests.insert(test);
        } else if !pattern.is_empty() && !pattern.starts_with('#') {
            let matches = by_glob(matrix, pattern).ok_or_else(|| unmatched(matrix, pattern));
            let matches = matches.map_err(|error| error.at_line(number))?;
            matches.into_iter().for_each(|test| tests.insert(test));
        }
    }
    Ok(tests)
}

/// Ids contain brackets, so `*[slow]` means those very characters if any name has them. Only
/// otherwise is it a class of four letters.
fn by_glob(matrix: &Matrix, pattern: &str) -> Option<Vec<TestId>> {
    let literal = globset::escape(pattern).replace("[*]", "*").replace("[?]", "?");
    let has_wildcard = pattern.contains(['*', '?']);
    let readings = has_wildcard.then_some((literal.as_str(), false)).into_iter();
    readings.chain([(pattern, true)]).find_map(|(glob, has_escapes)| {
        let matcher = matcher(glob, has_escapes)?;
        let tests = ids(matrix.tests.len());
        let matches: Vec<_> = tests.filter(|&t| matcher.is_match(matrix.tests.get(t))).collect();
        (!matches.is_empty()).then_some(matches)
    })
}

fn unmatched(matrix: &Matrix, pattern: &str) -> Error {
    let error = Error::new(format!("{} matches no test", quoted(pattern)));
    match matrix.tests().find(|name| name.contains(pattern)) {
        Some(name) => error.fix(format!(
            "a line must match a whole name, such as {}; * stands for any text",
            quoted(name)
        )),
        None => error.fix(format!(
            "mend or remove the line; the input has names like {}",
            quoted(matrix.tests().next().unwrap_or_default())
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matched(line: &str) -> Vec<&'static str> {
        let names = ["a/t.py::x[1]", "a/t.py::x1", "a/t.py::x[slow]", "b.py::low", "*", r"c\d{e}"];
        let mut builder = crate::MatrixBuilder::new();
        names.iter().for_each(|name| _ = builder.test(name));
        let tests = matching(&builder.build().unwrap(), &[line.to_owned()]).unwrap();
        tests.iter().map(|test| names[crate::bits::Id::index(test)]).collect()
    }

    #[test]
    fn an_exact_name_wins_over_a_glob() {
        assert_eq!(matched("a/t.py::x[1]"), ["a/t.py::x[1]"]);
        assert_eq!(matched(" * "), ["*"]);
    }

    #[test]
    fn brackets_are_text_where_a_name_has_them_and_otherwise_a_class() {
        assert_eq!(matched("*[slow]"), ["a/t.py::x[slow]"]);
        assert_eq!(matched("*::x[*]"), ["a/t.py::x[1]", "a/t.py::x[slow]"]);
        assert_eq!(matched("*::x[0-9]"), ["a/t.py::x1"]);
        assert_eq!(matched(r"c\d{?}"), [r"c\d{e}"]);
        assert_eq!(matched(r"*x\[1\]"), ["a/t.py::x[1]"]);
    }

    #[test]
    fn braces_are_alternatives_where_no_name_has_them() {
        assert_eq!(matched("*::{x1,low}"), ["a/t.py::x1", "b.py::low"]);
    }

    #[test]
    fn a_star_crosses_folders() {
        assert_eq!(matched("a*1"), ["a/t.py::x1"]);
        assert!(matched("# a comment").is_empty());
    }
}

//! pytest's name for a test, `FILE::CLASS::FUNCTION[PARAMETERS]`, and its parts.

use crate::bits::TestId;
use crate::error::Result;
use crate::export::runner::foreign;
use crate::matrix::{Matrix, Selector};

pub fn of(matrix: &Matrix, test: TestId) -> Result<&str> {
    let id = match matrix.details.selector(test) {
        // A file that was named from outside pytest's rootdir has no path in its ids.
        Some(Selector::Pytest(id)) => Some(id.as_str()).filter(|id| !file(id).is_empty()),
        Some(_) => None,
        None => in_name(matrix.tests.get(test)),
    };
    id.map(without_xdist_group).ok_or_else(|| {
        foreign(matrix, test, "pytest", "tests/test_a.py::Class::test_b[1]").fix(
            "to record such names, run pytest --cov=PACKAGE --cov-context=test in its rootdir, without coverage.py's dynamic_context",
        )
    })
}

pub fn file(id: &str) -> &str {
    id.split_once("::").map_or(id, |(file, _)| file)
}

/// The id, and then each shorter one that selects it too: its function, its classes, its file.
pub fn scopes(id: &str) -> impl Iterator<Item = &str> {
    let start = file(id).len();
    let function = id[start..].find('[').map_or(id, |at| &id[..start + at]);
    let outer = function.rmatch_indices("::").map(|(at, _)| &id[..at]);
    [id, function].into_iter().chain(outer)
}

/// A table that was converted from coverage.py's data has any static context in front.
fn in_name(name: &str) -> Option<&str> {
    let id = &name[file(name).rfind('|').map_or(0, |at| at + 1)..];
    let id = id.strip_prefix("./").unwrap_or(id);
    let (_, extension) = file(id).rsplit_once('.')?;
    // Plugins collect other files than Python's, but `a.B::m` is a Java method.
    let is_extension = extension.starts_with(|first: char| first.is_ascii_lowercase())
        && extension.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let is_node_id = match id.split_once("::") {
        Some((_, rest)) => is_extension && !rest.is_empty(),
        None => extension == "py",
    };
    is_node_id.then_some(id)
}

/// Before 3.9, pytest-xdist's `--dist loadgroup` adds `@GROUP`, which no argument may have.
fn without_xdist_group(id: &str) -> &str {
    let (file, rest) = id.split_at(file(id).len());
    let end = match rest.find(['@', '[']) {
        _ if !file.ends_with(".py") => None,
        Some(at) if rest[at..].starts_with('@') => Some(at),
        _ if rest.ends_with(']') => None,
        _ => rest.rfind("]@").map(|at| at + 1),
    };
    end.map_or(id, |end| &id[..file.len() + end])
}

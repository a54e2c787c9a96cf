//! The class and the file that a test is in, by its report or else by its name.

use super::GroupBy;
use crate::bits::TestId;
use crate::matrix::{Matrix, Selector};

/// Equal for the tests of one class or file. `None` if the input does not tell.
pub fn scope(matrix: &Matrix, test: TestId, by: GroupBy) -> Option<(&str, &str)> {
    let whole = |scope| Some(("", scope));
    match (matrix.details.selector(test), by) {
        (Some(Selector::Pytest(id)), _) => whole(in_name(id, by)?),
        (Some(Selector::Java { class, .. }), _) => whole(of_class(class, by)),
        (Some(Selector::Rust { binary, name }), GroupBy::Class) => {
            Some((binary, name.rsplit_once("::").map_or("", |(module, _)| module)))
        }
        (Some(Selector::Rust { binary, .. }), GroupBy::File) => whole(binary),
        (Some(Selector::Titled { file, .. }), GroupBy::File) if !file.is_empty() => whole(file),
        // A title does not show where the `describe` blocks end.
        (Some(Selector::Titled { .. }), _) => None,
        (None, _) => whole(in_name(matrix.tests.get(test), by)?),
    }
}

/// The start of the name that all cases of a parameterised test share.
pub fn function(matrix: &Matrix, test: TestId) -> &str {
    let name = matrix.tests.get(test);
    match matrix.details.selector(test) {
        // Each case has a title of its own.
        Some(Selector::Titled { .. }) => name,
        Some(Selector::Rust { .. }) => {
            name.rsplit_once("::case_").map_or(name, |(function, _)| function)
        }
        // JUnit 5's ids have brackets throughout.
        _ if name.contains("[engine:") => {
            let case = ["/[test-template-invocation:", "/[dynamic-"].map(|it| name.find(it));
            &name[..case.into_iter().flatten().min().unwrap_or(name.len())]
        }
        _ if !name.ends_with([']', ')']) => name,
        _ => {
            let file = name.find(".py::").unwrap_or(0);
            &name[..name[file..].find('[').filter(|&at| at > 0).map_or(name.len(), |at| file + at)]
        }
    }
}

/// Reads `a/b.py::C::t[x::y]`, `a.B#m`, `a.B.m(int)` and `m(a.B)`.
fn in_name(name: &str, by: GroupBy) -> Option<&str> {
    // A path may have brackets, so the parameters are looked for after it.
    if let Some((file, rest)) = name.split_once("::")
        && (file.ends_with(".py") || !file.contains(['[', '(']))
    {
        let class = before_parameters(rest).rfind("::").map_or(0, |end| "::".len() + end);
        let is_path = file.contains('/') || file.ends_with(".py");
        return Some(match by {
            GroupBy::Class => &name[..file.len() + class],
            GroupBy::File if is_path => file,
            GroupBy::File => of_class(file, by),
        });
    }
    let head = before_parameters(name);
    let in_front = head.split_once('#').or_else(|| head.rsplit_once('.')).map(|(class, _)| class);
    let behind = || Some(name.strip_suffix(')')?.rsplit_once('(')?.1);
    let is_class = |class: &&str| !class.is_empty() && !class.contains(char::is_whitespace);
    in_front.or_else(behind).filter(is_class).map(|class| of_class(class, by))
}

fn before_parameters(name: &str) -> &str {
    name.find(['[', '(']).map_or(name, |end| &name[..end])
}

/// A nested class is in the file of the outermost one.
fn of_class(class: &str, by: GroupBy) -> &str {
    match by {
        GroupBy::Class => class,
        GroupBy::File => class.split_once('$').map_or(class, |(outer, _)| outer),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_its_class_and_its_file() {
        for (name, class, file) in [
            ("a/b.py::C::t[x::y]", "a/b.py::C", "a/b.py"),
            ("a/b.py::C::D::t", "a/b.py::C::D", "a/b.py"),
            ("a/[id]/b$.py::t[1.5]", "a/[id]/b$.py", "a/[id]/b$.py"),
            ("a.B$C#m[x::y]", "a.B$C", "a.B"),
            ("a.B$C::m", "a.B$C", "a.B"),
            ("a.B.m(a.C)", "a.B", "a.B"),
            ("m[0: 1.5](a.B)", "a.B", "a.B"),
        ] {
            let found = [GroupBy::Class, GroupBy::File].map(|by| in_name(name, by));
            assert_eq!(found, [Some(class), Some(file)], "{name}");
        }
        for name in ["t1", "parses 1.5 as a float", "t[a.b]"] {
            assert_eq!(in_name(name, GroupBy::Class), None, "{name}");
        }
    }
}

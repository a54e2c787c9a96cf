//! Finds each test's cases in a JUnit XML file. Names are mapped forwards, from test to case,
//! because a dotted class name does not tell where its file ends.

use rustc_hash::FxHashMap;

use super::junit::Case;
use crate::bits::{Per, TestId, ids};
use crate::matrix::{Matrix, Selector};

/// For each test, the positions of its cases.
pub fn match_cases(matrix: &Matrix, cases: &[Case]) -> Per<TestId, Vec<usize>> {
    let mut by_key: FxHashMap<Key, Vec<usize>> = FxHashMap::default();
    for (at, case) in cases.iter().enumerate() {
        keys_of_case(case).into_iter().for_each(|key| by_key.entry(key).or_default().push(at));
    }
    let cases_of = |test| keys_of_test(matrix, test).into_iter().find_map(|key| by_key.get(&key));
    ids(matrix.tests.len()).map(|test| cases_of(test).cloned().unwrap_or_default()).collect()
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    /// A class and a name.
    Case(String, String),
    /// All invocations of a method.
    Method(String, String),
    Class(String),
    /// A name under any class.
    Name(String),
}

fn keys_of_case(Case { class, name, .. }: &Case) -> [Key; 4] {
    let method = name.split(['(', '[']).next().unwrap_or(name);
    [
        Key::Case(class.clone(), name.clone()),
        Key::Method(class.clone(), method.to_owned()),
        Key::Class(class.clone()),
        Key::Name(name.trim().to_owned()),
    ]
}

/// The most exact first.
fn keys_of_test(matrix: &Matrix, test: TestId) -> Vec<Key> {
    let name = matrix.tests.get(test);
    match matrix.details.selector(test).cloned() {
        Some(Selector::Pytest(id)) => pytest_case(&id).into_iter().collect(),
        Some(Selector::Java { class, method: None }) => vec![Key::Class(class)],
        Some(Selector::Java { class, method: Some(method) }) => {
            let mut keys = split_cases(name);
            keys.push(Key::Method(class, method));
            keys
        }
        Some(Selector::Rust { binary, name }) => {
            vec![Key::Case(binary, name.clone()), Key::Name(name)]
        }
        Some(Selector::Titled { title, .. }) => vec![Key::Name(title)],
        None => {
            let mut keys: Vec<Key> =
                pytest_case(name).into_iter().chain(split_cases(name)).collect();
            keys.extend([Key::Name(name.to_owned()), Key::Class(name.to_owned())]);
            keys
        }
    }
}

/// `a/b.py::C::t[x::y]` is the case `t[x::y]` of the class `a.b.C`.
fn pytest_case(id: &str) -> Option<Key> {
    let (head, parameters) = id.split_at(id.find('[').unwrap_or(id.len()));
    let (scope, function) = head.rsplit_once("::")?;
    let mut pieces: Vec<&str> = scope.split("::").collect();
    pieces[0] = pieces[0].strip_suffix(".py").unwrap_or(pieces[0]);
    Some(Key::Case(pieces.join(".").replace('/', "."), format!("{function}{parameters}")))
}

/// `a.B#m`, `a.B::m`, `a.B.m` and `m(a.B)` are the method `m` of the class `a.B`.
fn split_cases(name: &str) -> Vec<Key> {
    let head = &name[..name.find(['(', '[']).unwrap_or(name.len())];
    let split = ["#", "::", "."].iter().find_map(|mark| head.rsplit_once(mark));
    let in_brackets = name.strip_suffix(')').and_then(|name| name.rsplit_once('('));
    let mut keys = Vec::new();
    if let Some((class, method)) = split {
        let rest = &name[head.len()..];
        let own = rest.strip_suffix(&format!("({class})")).unwrap_or(rest);
        keys.push(Key::Case(class.to_owned(), format!("{method}{own}")));
        if own.is_empty() || own == "()" {
            keys.push(Key::Method(class.to_owned(), method.to_owned()));
        }
    }
    keys.extend(in_brackets.map(|(method, class)| Key::Case(class.to_owned(), method.to_owned())));
    keys
}

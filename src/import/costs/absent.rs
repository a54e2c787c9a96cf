//! The tests that only JUnit XML knows. A report may leave out a test that hit nothing, and a list
//! of the kept tests would then lose it.

use rustc_hash::FxHashMap;

use super::junit::Case;
use crate::bits::{Per, TestId};
use crate::import::tools::java::before;
use crate::matrix::{Matrix, Selector, Silence};

/// Adds a test for each case that has none, named in the way of the tests that were found.
pub fn add_tests(matrix: &mut Matrix, cases: &[Case], cases_of: &mut Per<TestId, Vec<usize>>) {
    let found = || cases_of.entries().filter_map(|(test, own)| Some((test, &cases[*own.first()?])));
    let Some((model, its_case)) = found().next() else { return };
    let files = found().filter_map(|(test, _)| python_module(matrix, test)).collect();
    let selector = matrix.details.selector(model).cloned();
    let silence = matrix.details.test(model).and_then(|facts| facts.silence);
    let spellings = |case| spellings(case, &files);
    let usual = match &selector {
        _ if python_module(matrix, model).is_some() => NODE_ID,
        Some(Selector::Java { method: Some(_), .. }) => CLASS_AND_METHOD,
        Some(Selector::Java { method: None, .. }) => CLASS,
        Some(Selector::Titled { .. }) => NAME,
        _ => {
            let is_right = |name: &String| name == matrix.tests.get(model);
            spellings(its_case).iter().position(is_right).unwrap_or(CLASS_AND_METHOD)
        }
    };

    let mut is_found = vec![false; cases.len()];
    cases_of.iter().flatten().for_each(|&at| is_found[at] = true);
    for (at, case) in cases.iter().enumerate().filter(|&(at, _)| !is_found[at]) {
        let name = &spellings(case)[usual];
        let is_new = matrix.tests.find(name).is_none();
        let test = matrix.add_test(name);
        cases_of.grown_to(test).push(at);
        if is_new {
            let facts = matrix.details.test_mut(test);
            facts.selector = selector.as_ref().map(|like| selector_like(like, case, name));
            facts.silence = silence.or(Some(Silence::ReachUnknown));
        }
    }
}

const NODE_ID: usize = 0;
const CLASS_AND_METHOD: usize = 1;
const CLASS: usize = 2;
const NAME: usize = 3;

fn spellings(case: &Case, files: &FxHashMap<String, String>) -> [String; 8] {
    let Case { class, name, .. } = case;
    let joined =
        |mark| if class.is_empty() { name.clone() } else { format!("{class}{mark}{name}") };
    [
        node_id(case, files),
        joined("#"),
        class.clone(),
        name.clone(),
        joined("::"),
        joined("."),
        joined(" "),
        format!("{name}({class})"),
    ]
}

fn selector_like(like: &Selector, Case { class, name, .. }: &Case, printed: &str) -> Selector {
    match like {
        Selector::Pytest(_) => Selector::Pytest(printed.to_owned()),
        Selector::Java { method, .. } => {
            let own = method.as_ref().map(|_| before(name, &['(', '[', '{']).to_owned());
            Selector::Java { class: class.clone(), method: own }
        }
        Selector::Rust { .. } => Selector::Rust { binary: class.clone(), name: name.clone() },
        Selector::Titled { .. } => Selector::Titled { file: String::new(), title: printed.into() },
    }
}

/// The dotted name and the path of a pytest test's file.
fn python_module(matrix: &Matrix, test: TestId) -> Option<(String, String)> {
    let id = match matrix.details.selector(test) {
        Some(Selector::Pytest(id)) => id,
        _ => matrix.tests.get(test),
    };
    let (file, _) = id.split_once("::")?;
    Some((file.strip_suffix(".py")?.replace('/', "."), file.to_owned()))
}

/// A dotted name does not tell where its file ends. A known file does, and else the capitals.
fn node_id(Case { class, name, .. }: &Case, files: &FxHashMap<String, String>) -> String {
    // A whole module that was skipped, or failed to load, has no class.
    let (scope, function) = if class.is_empty() { (name, None) } else { (class, Some(&**name)) };
    let words: Vec<&str> = scope.split('.').collect();
    let known = (1..=words.len()).rev().find_map(|n| Some((n, files.get(&words[..n].join("."))?)));
    let (length, file) = known.map(|(length, file)| (length, file.clone())).unwrap_or_else(|| {
        let module = words.iter().rposition(|word| !word.starts_with(char::is_uppercase));
        let length = module.unwrap_or(0) + 1;
        (length, words[..length].join("/") + ".py")
    });
    let parts = [&*file].into_iter().chain(words[length..].iter().copied()).chain(function);
    parts.collect::<Vec<_>>().join("::")
}

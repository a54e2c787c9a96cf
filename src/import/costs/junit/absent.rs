//! The tests that only JUnit XML knows. A report may leave out a test that hit nothing, and a list
//! of the kept tests would then lose it.

use rustc_hash::FxHashMap;

use super::JunitCase;
use super::ledger::CaseLedger;
use super::member::{Member, with_parentheses};
use super::titles::TestTitles;
use crate::bits::{Id, TestId, ids};
use crate::import::tools::java::{self, before};
use crate::matrix::{Matrix, Selector, Silence};

/// So many of the matched tests show how a table spells its names.
const MOST_VOTES: usize = 1000;

#[derive(Clone, Copy)]
enum Spelling {
    NodeId,
    /// What stands between the parts of the class, and what between it and the method.
    Joined(&'static str, &'static str),
    ClassInBrackets,
    Class,
    Title,
}

/// Of those that fit equally well, the last counts.
const SPELLINGS: [Spelling; 9] = [
    Spelling::ClassInBrackets,
    Spelling::Joined("/", "/"),
    Spelling::Joined("\\", "::"),
    Spelling::Joined(".", "."),
    Spelling::Joined(".", "::"),
    Spelling::Class,
    Spelling::Title,
    JAVA,
    Spelling::NodeId,
];
const JAVA: Spelling = Spelling::Joined(".", "#");

struct Speller<'a> {
    titles: &'a TestTitles,
    /// The path of each Python module, by its dotted name.
    modules: FxHashMap<String, String>,
}

/// Adds a test for each case that has none, named in the way of the tests that were found.
pub fn add_tests(matrix: &mut Matrix, ledger: &mut CaseLedger<'_>, titles: &TestTitles) {
    let Some(model) = ledger.matches().map(|(test, _)| test).next() else { return };
    let modules = ledger.matches().filter_map(|(test, _)| python_module(matrix, test)).collect();
    let speller = Speller { titles, modules };
    let selector = matrix.details.selector(model).cloned();
    let has_methods = |(test, _)| {
        matches!(matrix.details.selector(test), Some(Selector::Java { method: Some(_), .. }))
    };
    let spelling = match &selector {
        _ if python_module(matrix, model).is_some() => Spelling::NodeId,
        Some(Selector::Java { .. }) if ledger.matches().any(has_methods) => JAVA,
        Some(Selector::Java { .. }) => Spelling::Class,
        Some(Selector::Titled { .. }) => Spelling::Title,
        _ => speller.most_used(matrix, ledger),
    };
    let is_java =
        Member::of_test(matrix.tests.get(model), selector.as_ref()).is_some_and(|it| it.is_java);
    let (known, silence) = (matrix.tests.len(), silence(matrix));
    for at in ledger.free_cases().collect::<Vec<_>>() {
        let case = &ledger.cases[at];
        let call = if is_java { &with_parentheses(&case.name) } else { &case.name };
        let mut name = speller.spell(case, call, spelling);
        let case_selector =
            selector.as_ref().map(|like| selector_like(like, case, &name, spelling, titles));
        if let Some(Selector::Titled { file, .. }) = case_selector.as_ref()
            && !file.is_empty()
            && matrix.tests.find(&name).is_some_and(|namesake| namesake.index() < known)
        {
            name = format!("{file}: {name}");
        }
        let is_new = matrix.tests.find(&name).is_none();
        let test = matrix.add_test(&name);
        ledger.charge(&[test], &[at], 1);
        ledger.tell(&[test], ledger.outcomes(&[at]));
        if is_new {
            let facts = matrix.details.test_mut(test);
            facts.silence = Some(silence);
            if let Some(case_selector) = case_selector {
                java::identify(facts, case_selector);
            }
        }
    }
}

/// Stands for the tests of a Java class whose methods nothing names.
pub fn add_container(matrix: &mut Matrix, class: &str) -> TestId {
    if let Some(test) = matrix.tests.find(class) {
        return test;
    }
    let (silence, test) = (silence(matrix), matrix.add_test(class));
    let facts = matrix.details.test_mut(test);
    (facts.is_container, facts.silence) = (true, Some(silence));
    java::identify(facts, Selector::Java { class: class.to_owned(), method: None });
    test
}

/// What it means that the input does not have a test.
fn silence(matrix: &Matrix) -> Silence {
    let first = ids(matrix.tests.len()).next().and_then(|test| matrix.details.test(test));
    first.and_then(|facts| facts.silence).unwrap_or(Silence::ReachUnknown)
}

impl Speller<'_> {
    fn spell(&self, case: &JunitCase, name: &str, spelling: Spelling) -> String {
        let class = &case.class;
        match spelling {
            Spelling::NodeId => node_id(case, &self.modules),
            Spelling::Title => self.titles.title(case),
            _ if class.is_empty() => name.to_owned(),
            Spelling::Joined(inner, mark) => format!("{}{mark}{name}", class.replace('.', inner)),
            Spelling::ClassInBrackets => format!("{name}({class})"),
            Spelling::Class => class.clone(),
        }
    }

    fn most_used(&self, matrix: &Matrix, ledger: &CaseLedger<'_>) -> Spelling {
        let votes = |&spelling: &Spelling| {
            let (mut whole, mut start) = (0, 0);
            for (test, case) in ledger.matches().take(MOST_VOTES) {
                let (in_matrix, spelled) =
                    (matrix.tests.get(test), self.spell(case, &case.name, spelling));
                whole += usize::from(in_matrix == spelled);
                start += usize::from(without_arguments(in_matrix) == without_arguments(&spelled));
            }
            (start, whole)
        };
        SPELLINGS.into_iter().max_by_key(votes).filter(|best| votes(best).0 > 0).unwrap_or(JAVA)
    }
}

fn without_arguments(name: &str) -> &str {
    let name = before(name, &['(', '[', '{']);
    // PHPUnit's data sets.
    let marks = [" with data set ", "#"].into_iter().filter(|_| name.contains("::"));
    marks.filter_map(|mark| name.find(mark)).min().map_or(name, |end| &name[..end])
}

fn selector_like(
    like: &Selector,
    case: &JunitCase,
    printed: &str,
    spelling: Spelling,
    titles: &TestTitles,
) -> Selector {
    let JunitCase { class, name, .. } = case;
    match like {
        Selector::Pytest(_) => Selector::Pytest(printed.to_owned()),
        Selector::Java { .. } => {
            let method = before(name, &['(', '[', '{']).to_owned();
            let method = (!matches!(spelling, Spelling::Class)).then_some(method);
            Selector::Java { class: class.clone(), method }
        }
        Selector::Rust { .. } => Selector::Rust { binary: class.clone(), name: name.clone() },
        &Selector::Titled { is_file_sure, .. } => {
            let file = titles.file(case).to_owned();
            let is_file_sure = is_file_sure && !file.is_empty();
            Selector::Titled { file, title: printed.to_owned(), is_file_sure }
        }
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
fn node_id(JunitCase { class, name, .. }: &JunitCase, files: &FxHashMap<String, String>) -> String {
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

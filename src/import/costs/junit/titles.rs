//! Matches tests that are known by a title, or by a bare name.
//!
//! | writer | `classname` | `name` |
//! |---|---|---|
//! | Mocha's xunit | `Cart` | `adds` |
//! | mocha-junit-reporter | `adds` | `Cart adds` |
//! | jest-junit | `Cart adds` | `Cart adds` |
//! | Vitest | `cart.test.js` | `Cart > adds` |

use rustc_hash::{FxHashMap, FxHashSet};

use super::JunitCase;
use super::ledger::CaseLedger;
use crate::bits::{Per, TestId, ids};
use crate::javascript::sources::EXTENSIONS;
use crate::matrix::{Matrix, Selector, TestOutcome};

const VITEST_JOINT: &str = " > ";

pub struct TestTitles {
    tests: Per<TestId, Option<Title>>,
    /// The input's name for each file that the cases have.
    files: FxHashMap<String, String>,
    /// Whether the cases have the start of their titles in `classname`.
    is_split: bool,
}

struct Title {
    words: String,
    /// `None` unless a report says that this is a title.
    file: Option<String>,
}

impl TestTitles {
    pub fn of(matrix: &Matrix, cases: &[JunitCase]) -> Self {
        let of_test = |test| match matrix.details.selector(test) {
            Some(Selector::Titled { file, title, .. }) => Some((&**title, Some(file.clone()))),
            Some(Selector::Rust { name, .. }) => Some((&**name, None)),
            Some(_) => None,
            None => Some((matrix.tests.get(test), None)),
        };
        let title = |(text, file)| Title { words: words(text), file };
        let tests: Per<TestId, _> =
            ids(matrix.tests.len()).map(|at| of_test(at).map(title)).collect();
        let known: FxHashSet<&str> = tests.iter().flatten().map(|title| &*title.words).collect();
        let count = |is_split| {
            cases.iter().filter(|case| known.contains(&*words(&title_of(case, is_split)))).count()
        };
        let is_split = !known.is_empty() && count(true) > count(false);
        let files = own_files(tests.iter().flatten().filter_map(|it| it.file.as_deref()), cases);
        Self { tests, files, is_split }
    }

    /// The full title, as the runner has it.
    pub fn title(&self, case: &JunitCase) -> String {
        title_of(case, self.is_split)
    }

    /// As the input has it, if it does.
    pub fn file<'a>(&'a self, case: &'a JunitCase) -> &'a str {
        self.files.get(file_of(case)).map_or(file_of(case), |file| file)
    }

    pub fn match_cases(&self, ledger: &mut CaseLedger<'_>) {
        let cases = ledger.cases;
        let title = |test: TestId| self.tests[test].as_ref();
        let mut namesakes: FxHashMap<&str, usize> = FxHashMap::default();
        for title in self.tests.iter().flatten() {
            *namesakes.entry(&title.words).or_default() += 1;
        }
        // For Jest and Mocha, Stryker makes one test of the namesakes in all files.
        let in_file = |at: usize| {
            let words = words(&self.title(&cases[at]));
            let is_apart = is_in_script(&cases[at]) || *namesakes.get(&*words)? > 1;
            is_apart.then(|| (self.file(&cases[at]), words))
        };
        ledger.round(
            |test| Some((title(test)?.file.as_deref()?, title(test)?.words.clone())),
            in_file,
        );
        let spellings = [self.is_split, !self.is_split];
        for is_split in spellings {
            let of_case = |at: usize| Some(words(&title_of(&cases[at], is_split)));
            ledger.round(|test| Some(title(test)?.words.clone()), of_case);
        }
        for is_split in spellings {
            let of_test =
                |test| title(test).filter(|it| it.file.is_some()).map(|it| letters(&it.words));
            ledger.round(of_test, |at| Some(letters(&title_of(&cases[at], is_split))));
        }
    }

    /// A hook that failed is written as a case, but is no test. It fails the tests that it serves.
    pub fn blame_hooks(&self, ledger: &mut CaseLedger<'_>) {
        let cases = ledger.cases;
        let has_failed = |&at: &usize| cases[at].outcome == TestOutcome::Failed;
        let failed: Vec<usize> = ledger.free_cases().filter(has_failed).collect();
        if failed.is_empty() {
            return;
        }
        let suites: FxHashSet<Scope<'_>> = cases.iter().flat_map(vitest_suites).collect();
        let mut scopes = FxHashSet::default();
        let mut hooks = Vec::new();
        for at in failed {
            if let Some(scope) = self.scope_of_hook(&cases[at], &suites) {
                scopes.insert(scope);
                hooks.push(at);
                ledger.set_aside(at);
            }
        }
        let in_title = |words: &str| {
            let mut ends = words.match_indices(' ').map(|(end, _)| end).chain([0]);
            ends.any(|end| scopes.contains(&Scope::Titles(words[..end].to_owned())))
        };
        let is_served = |case: &JunitCase| {
            vitest_suites(case).chain([Scope::File(self.file(case))]).any(|it| scopes.contains(&it))
        };
        let by_case = ledger.matches().filter(|(_, case)| is_served(case)).map(|(test, _)| test);
        let by_title = self.tests.entries().filter(|(_, title)| {
            title.as_ref().is_some_and(|Title { words, file }| {
                in_title(words) || file.as_ref().is_some_and(|it| scopes.contains(&Scope::File(it)))
            })
        });
        let served: Vec<TestId> = by_case.chain(by_title.map(|(test, _)| test)).collect();
        let outcomes = ledger.outcomes(&hooks);
        ledger.tell(&served, outcomes);
        // Jest tells only in which file the hook is.
        let is_near =
            |(_, case): &(_, &JunitCase)| scopes.contains(&Scope::Element(case.suite_number));
        let near: Vec<TestId> = ledger.matches().filter(is_near).map(|(test, _)| test).collect();
        ledger.tell(&near, outcomes.blurred());
    }

    fn scope_of_hook<'a>(
        &'a self,
        case: &'a JunitCase,
        suites: &FxHashSet<Scope<'_>>,
    ) -> Option<Scope<'a>> {
        let title = self.title(case);
        let mocha_hooks = ["before all", "before each", "after each", "after all"];
        let start = mocha_hooks.iter().find_map(|hook| title.find(&format!("\"{hook}\" hook")));
        let jest_faults =
            ["Test execution failure: could be caused by", "Test suite failed to run"];
        let suite = Scope::Suite(&case.class, case.name.trim());
        match start {
            Some(start) => Some(Scope::Titles(words(&title[..start]))),
            None if jest_faults
                .iter()
                .any(|it| case.name.contains(it) || case.class.contains(it)) =>
            {
                Some(Scope::Element(case.suite_number))
            }
            None if is_in_script(case) && case.name == case.class => {
                Some(Scope::File(self.file(case)))
            }
            None => suites.contains(&suite).then_some(suite),
        }
    }
}

/// The tests that a hook serves.
#[derive(PartialEq, Eq, Hash)]
enum Scope<'a> {
    /// Those whose titles start with these words.
    Titles(String),
    /// Those of one `testsuite` element.
    Element(usize),
    File(&'a str),
    /// Those in this file's suites of this name, at any depth.
    Suite(&'a str, &'a str),
}

fn vitest_suites(case: &JunitCase) -> impl Iterator<Item = Scope<'_>> {
    let path = case.name.rsplit_once(VITEST_JOINT).filter(|_| is_in_script(case));
    let paths = path.into_iter().map(|(path, _)| path);
    // A failed suite is written under its own name, or under its whole path.
    let names = paths.flat_map(|path| {
        let starts = path.match_indices(VITEST_JOINT).map(|(end, _)| &path[..end]);
        path.split(VITEST_JOINT).chain(starts).chain([path])
    });
    names.map(|name| Scope::Suite(&case.class, name.trim()))
}

fn title_of(case: &JunitCase, is_split: bool) -> String {
    match () {
        () if is_in_script(case) => case.name.replace(VITEST_JOINT, " ").trim().to_owned(),
        () if is_split => format!("{} {}", case.class, case.name).trim().to_owned(),
        () => case.name.trim().to_owned(),
    }
}

/// Whether the class is the test's file. Mocha's suites may be named after the file under test.
fn is_in_script(case: &JunitCase) -> bool {
    let is_script = case.class.rsplit_once('.').is_some_and(|(_, end)| EXTENSIONS.contains(&end));
    let is_own_file = case.file.is_empty() || case.file.ends_with(&case.class);
    is_script
        && is_own_file
        && (*case.suite == *case.class || case.name.contains(VITEST_JOINT) || !case.file.is_empty())
}

fn file_of(case: &JunitCase) -> &str {
    if is_in_script(case) { &case.class } else { &case.file }
}

/// One side's paths may be absolute, or start in another folder.
fn own_files<'a>(
    matrix_files: impl Iterator<Item = &'a str>,
    cases: &[JunitCase],
) -> FxHashMap<String, String> {
    let matrix_files: FxHashSet<&str> = matrix_files.filter(|file| !file.is_empty()).collect();
    let mut by_end: FxHashMap<&str, Option<&str>> = FxHashMap::default();
    for &file in &matrix_files {
        for end in ends(file) {
            by_end.entry(end).and_modify(|only| *only = None).or_insert(Some(file));
        }
    }
    let theirs: FxHashSet<&str> = cases.iter().map(file_of).collect();
    let find = |file: &str| {
        let path = file.replace('\\', "/");
        let longest = ends(&path).find_map(|end| matrix_files.get(end).copied());
        let found = longest.or_else(|| *by_end.get(&*path)?)?;
        Some((file.to_owned(), found.to_owned()))
    };
    theirs.into_iter().filter_map(find).collect()
}

/// The path, and what is left without each further folder.
fn ends(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(path.split_once('/')?.1))
}

/// Writers join the parts of a title differently, and drop what XML cannot hold.
fn words(title: &str) -> String {
    let words = title.split_whitespace().filter(|word| !matches!(*word, ">" | "›"));
    words.collect::<Vec<_>>().join(" ").replace(char::is_control, "")
}

/// Some join the parts with dots.
fn letters(title: &str) -> String {
    words(title).replace([' ', '.'], "")
}

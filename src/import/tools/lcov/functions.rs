//! Where the tests' own functions are, by a tracefile's function records.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rustc_hash::{FxHashMap, FxHashSet};

/// Parts of a name, plain or mangled, that mark Rust's module `tests` and a test of GoogleTest.
const MARKS: [&str; 4] = ["::tests::", "5tests", "_Test::TestBody", "_Test8TestBody"];

/// By file and first line.
#[derive(Default)]
pub struct Functions(FxHashMap<String, BTreeMap<u32, Function>>);

struct Function {
    name: String,
    last_line: Option<u32>,
}

impl Functions {
    pub fn note(&mut self, file: &str, line: u32, last_line: Option<u32>, name: &str) {
        if !self.0.get(file).is_some_and(|known| known.contains_key(&line)) {
            let function = Function { name: name.to_owned(), last_line };
            self.0.entry(file.to_owned()).or_default().insert(line, function);
        }
    }

    /// The lines of each run of test functions in `file`. `tests` has the names of the tests.
    pub fn test_ranges(&self, file: &str, tests: &FxHashSet<&str>) -> Vec<RangeInclusive<u32>> {
        let Some(functions) = self.0.get(file) else { return Vec::new() };
        let functions: Vec<(u32, &Function, bool)> = functions
            .iter()
            .map(|(&line, function)| (line, function, is_test(&function.name, tests)))
            .collect();
        let mut runs = functions.chunk_by(|(.., one), (.., next)| one == next).peekable();
        let mut ranges = Vec::new();
        while let Some(run) = runs.next() {
            if let (first_line, _, true) = run[0] {
                let ends: Option<Vec<u32>> =
                    run.iter().map(|(_, function, _)| function.last_line).collect();
                let before_next = runs.peek().map_or(u32::MAX, |next| next[0].0 - 1);
                let last_line = ends.and_then(|ends| ends.into_iter().max());
                ranges.push(first_line..=last_line.unwrap_or(before_next));
            }
        }
        ranges
    }
}

/// A test is often named after the function that it checks, so an equal name is not enough.
fn is_test(function: &str, tests: &FxHashSet<&str>) -> bool {
    let plain = function.split('(').next().unwrap_or(function);
    MARKS.iter().any(|mark| function.contains(mark))
        || tests.contains(plain) && plain.split('_').any(|word| word.eq_ignore_ascii_case("test"))
}

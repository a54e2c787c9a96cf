//! What Jest, Vitest and Mocha share: the selection is a script with a set of full titles.
//!
//! Their own filters take one regular expression. For 20,000 titles that is 1 MB, which no argument
//! holds, and which Node takes seconds to compile, again for each test file.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::{Choice, Selection, foreign, shell};
use crate::bits::{TestId, ids};
use crate::error::{Error, Result};
use crate::export::list::Listed;
use crate::matrix::{Matrix, Selector};
use crate::message::{Warning, quoted};
use crate::policy::{Link, links_by};

const SHARED_CODE: &str = include_str!("shared.cjs");

pub struct Script {
    pub runner: &'static str,
    /// The command, up to the script's path.
    pub command: &'static str,
    /// What the runner would misread in the script's path.
    pub not_in_path: &'static [char],
    /// The runner's own part, which defines `keyOf`.
    pub code: &'static str,
    /// The twin of `keyOf`: equal for the titles that the script cannot tell apart.
    pub key: fn(&str) -> Cow<'_, str>,
}

impl Script {
    /// Files do not tell tests apart: for Jest and Mocha, Stryker reports all the tests with one
    /// title as a single test, in the last of their files.
    pub fn links(&self, matrix: &Matrix) -> Result<Vec<Link>> {
        let keys =
            ids(matrix.tests.len()).map(|test| Ok((test, (self.key)(self.title(matrix, test)?))));
        Ok(links_by(keys.collect::<Result<Vec<_>>>()?))
    }

    pub fn select(&self, choice: &Choice<'_>) -> Result<Selection> {
        let Self { runner, command, code, .. } = self;
        let matrix = choice.matrix;
        let path = choice.path(&format!("suitecut.{runner}.cjs"));
        if let Some(sign) = path.matches(self.not_in_path).next() {
            let fault = format!("{runner} cannot load a file with {} in its path", quoted(sign));
            return Err(Error::new(fault).in_file(&path).fix("give -o another name"));
        }
        let kept = match choice.listed {
            Listed::Kept => array(choice.kept, |test| Ok(literal(self.title(matrix, test)?)))?,
            Listed::Dropped => "[]".to_owned(),
        };
        // Stryker omits skipped tests and the files that import no mutated one, so only the tests
        // that it judged may be left out.
        let is_titled = |test| file(matrix, test).is_some();
        let dropped = if choice.listed == Listed::Dropped || ids(matrix.tests.len()).any(is_titled)
        {
            array(choice.dropped, |test| {
                let file = literal(file(matrix, test).unwrap_or_default());
                Ok(format!("[{file}, {}]", literal(self.title(matrix, test)?)))
            })?
        } else {
            "null".to_owned()
        };
        let text = format!(
            "// Written by suitecut for {runner}. Run it with: {command} THIS_FILE\n\
             /* eslint-disable */ /* istanbul ignore file */ /* v8 ignore start */\n\
             'use strict';\n\n\
             // The titles that have to exist.\n\
             const KEPT = {kept};\n\
             // The file and title of each test to leave out. If null, only the kept tests run.\n\
             const DROPPED = {dropped};\n\n\
             {SHARED_CODE}\n{code}"
        );
        let warnings = name_warning(&path).into_iter().collect();
        // A bare name could be taken for a flag or a package.
        let path: PathBuf = Path::new(".").join(path).components().collect();
        let command = format!("{command} {}", shell::word(&path.to_string_lossy()));
        Ok(Selection { text, command, warnings })
    }

    fn title<'a>(&self, matrix: &'a Matrix, test: TestId) -> Result<&'a str> {
        match matrix.details.selector(test) {
            Some(Selector::Titled { title, .. }) => Ok(title),
            None => Ok(matrix.tests.get(test)),
            Some(_) => Err(foreign(matrix, test, self.runner, "\"Cart adds an item\"")),
        }
    }
}

fn file(matrix: &Matrix, test: TestId) -> Option<&str> {
    match matrix.details.selector(test)? {
        Selector::Titled { file, .. } => Some(file),
        _ => None,
    }
}

fn array(tests: &[TestId], item: impl Fn(TestId) -> Result<String>) -> Result<String> {
    let lines = tests.iter().map(|&test| Ok(format!("  {},\n", item(test)?)));
    Ok(format!("[\n{}]", lines.collect::<Result<String>>()?))
}

/// As JavaScript does it.
pub fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c == '\u{feff}' || c.is_whitespace() && c != '\u{85}')
}

/// Editors and older parsers end a line at U+2028 and U+2029, which JSON leaves bare. Vitest
/// rewrites `import.meta` even in a string.
fn literal(text: &str) -> String {
    let json = serde_json::Value::from(text).to_string();
    json.replace('\u{2028}', r"\u2028")
        .replace('\u{2029}', r"\u2029")
        .replace("import.meta", r"import\u002emeta")
}

fn name_warning(path: &str) -> Option<Warning> {
    (!path.ends_with(".cjs")).then(|| {
        let name = quoted(path);
        let message =
            format!("{name} is a CommonJS script, and may not load unless it ends in .cjs; give -o such a name");
        Warning::new("script-name", message)
    })
}

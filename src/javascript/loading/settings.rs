//! What the runner's configuration adds to every test file.
//!
//! It is code, so this only searches its text. The script knows the real set-up files, and loads
//! everything if one of them was missed here.

use std::collections::BTreeSet;

use super::project::{ModuleLoader, joined, package_of};
use super::{JavaScriptRunner, registers_no_test};
use crate::javascript::settings;
use crate::matrix::Watched;

/// With these, the report may lack some tests of a file.
const FILTERS: [&str; 2] = ["testNamePattern", "grep"];

pub struct RunnerConfig {
    text: String,
    pub has_setup_files: bool,
    pub watched: BTreeSet<Watched>,
}

impl RunnerConfig {
    /// `None` if it filters tests, or if a set-up file may register some.
    pub fn read(project: &ModuleLoader<'_>, runner: JavaScriptRunner) -> Option<Self> {
        let (root, stems) = (project.root, runner.stems_of_settings());
        let mut files = settings::present(root, root, stems);
        let mut text: String =
            files.iter().map(|file| project.text(file)).collect::<Option<_>>()?;
        let key_in_manifest = match runner {
            JavaScriptRunner::Jest => Some("jest").filter(|_| files.is_empty()),
            JavaScriptRunner::Vitest => None,
            JavaScriptRunner::Mocha => Some("mocha"),
        };
        if let Some(key) = key_in_manifest {
            files.insert("package.json".into());
            let manifest = project.text("package.json").unwrap_or_default();
            let manifest: serde_json::Value = serde_json::from_str(&manifest).unwrap_or_default();
            text += &manifest[key].to_string();
        }
        if FILTERS.iter().any(|key| text.contains(key)) {
            return None;
        }
        files.extend(settings::possible(root, root, stems));
        let mut watched = BTreeSet::from_iter(files.iter().map(|path| project.watched(path)));
        // Mocha has no such list: its set-up is loaded once, whichever files are.
        let lists =
            text.split("setupFiles").skip(1).filter_map(|rest| rest.split([']', '}']).next());
        for word in lists.flat_map(|list| list.split(['\'', '"', '`'])) {
            let path = joined("", word.trim_start_matches("<rootDir>"));
            let mut rivals = BTreeSet::new();
            for file in project.files_at(&path, &mut rivals) {
                watched.append(&mut rivals);
                let closure = project.closure(&file, |_| true)?;
                closure.modules.values().all(|it| registers_no_test(it)).then_some(())?;
                watched.extend(closure.watched);
            }
        }
        Some(Self { has_setup_files: text.contains("setupFiles"), text, watched })
    }

    /// Whether an import of this package may lead to the project's own code instead.
    pub fn may_redirect(&self, specifier: &str) -> bool {
        let mut maps =
            ["alias", "moduleNameMapper"].iter().filter_map(|key| self.text.split_once(key));
        maps.any(|(_, rest)| rest.contains(package_of(specifier)))
    }
}

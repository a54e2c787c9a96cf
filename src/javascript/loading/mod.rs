//! What the sources in a Stryker report show of the test files that need not be loaded.
//!
//! A file qualifies if its text alone decides which tests it has, and the report lists just those.
//! Every doubt ends in `None`, and the file is loaded.

mod dormant;
mod module;
mod project;
mod registration;
mod settings;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use self::module::{LoadedModule, Use};
pub use self::project::ModuleLoader;
use self::project::{Closure, is_of_node};
use self::registration::ReportedTitles;
use self::settings::RunnerConfig;
use super::imports::ImportTime;
pub use super::test_api::JavaScriptRunner;
use super::test_api::is_assertion_library;
use crate::matrix::Watched;

/// Takes the titles that the report lists for each test file, and gives `Details::test_files`.
pub fn test_files(
    project: &ModuleLoader<'_>,
    runner: JavaScriptRunner,
    tests: &BTreeMap<String, Vec<&str>>,
) -> BTreeMap<String, Vec<Watched>> {
    let Some(settings) = RunnerConfig::read(project, runner) else { return BTreeMap::new() };
    let titles = ReportedTitles::new(tests);
    let always_loaded = (runner == JavaScriptRunner::Mocha).then(|| loaded_by_all(project, tests));
    let watched = |file: &String| {
        let module =
            project.module(file).filter(|it| project.is_reported(file) && !it.has_skips)?;
        let closure = project.closure(file, |_| true)?;
        // For Jest and Mocha, Stryker lists a title in only one of the files that have it.
        let is_safe = titles.are_those_of(file, &module.titles)
            && (runner == JavaScriptRunner::Vitest || !titles.may_hide_in(file, &module.titles))
            // A call that makes several tests may have lost some to a helper that skips them.
            && !(module.has_computed_titles && closure.imported(file).any(|it| it.has_skips))
            && !closure.packages.iter().any(|package| settings.may_redirect(package))
            && closure.imported(file).all(registers_no_test)
            && match &always_loaded {
                Some(always_loaded) => leaves_nothing_behind(file, &closure, always_loaded),
                None => has_fixed_tests(project, file, &closure, settings.has_setup_files),
            };
        is_safe.then(|| Vec::from_iter(closure.watched.union(&settings.watched).cloned()))
    };
    tests.keys().filter_map(|file| Some((file.clone(), watched(file)?))).collect()
}

fn registers_no_test(module: &LoadedModule) -> bool {
    !module.anywhere.iter().any(|it| matches!(it, Use::Test | Use::Opaque))
}

/// What the file uses of the project while it loads has to be as Stryker saw it, and so has all that
/// could have changed it.
fn has_fixed_tests(
    project: &ModuleLoader<'_>,
    file: &str,
    closure: &Closure,
    has_setup: bool,
) -> bool {
    let uses = &closure.modules[file].on_load;
    let is_of_itself = |it: &Use| match it {
        Use::Import(name) => is_assertion_library(name),
        Use::Test | Use::Hook { .. } | Use::Runner | Use::Mock | Use::Patch => true,
        Use::Exports | Use::Outside | Use::Opaque => false,
    };
    let is_plain = |it: &Use| match it {
        Use::Import(name) => name.starts_with('.') || is_assertion_library(name),
        _ => *it == Use::Exports,
    };
    uses.iter().all(is_of_itself)
        || !has_setup
            && !uses.contains(&Use::Mock)
            && uses.iter().all(|it| is_of_itself(it) || is_plain(it) && *it != Use::Exports)
            && closure.modules.keys().all(|path| project.is_reported(path))
            && closure.imported(file).all(|module| module.anywhere.iter().all(is_plain))
}

/// Mocha's files share a process. What all of them load is loaded by any that stays.
fn leaves_nothing_behind(file: &str, closure: &Closure, always_loaded: &BTreeSet<String>) -> bool {
    let is_inert = |(path, module): (&String, &std::rc::Rc<LoadedModule>)| match path == file {
        true => {
            module.on_load.iter().all(|it| matches!(it, Use::Test | Use::Hook { is_root: false }))
        }
        false => {
            always_loaded.contains(path) || module.on_load.iter().all(|it| *it == Use::Exports)
        }
    };
    let is_harmless = |package: &String| {
        always_loaded.contains(package) || is_of_node(package) || is_assertion_library(package)
    };
    closure.modules.iter().all(is_inert) && closure.packages.iter().all(is_harmless)
}

/// Modules and packages.
fn loaded_by_all(
    project: &ModuleLoader<'_>,
    tests: &BTreeMap<String, Vec<&str>>,
) -> BTreeSet<String> {
    let loaded = |file: &String| {
        let closure = project.closure(file, |time| time == ImportTime::OnLoad).unwrap_or_default();
        BTreeSet::from_iter(closure.modules.into_keys().chain(closure.packages))
    };
    tests.keys().map(loaded).reduce(|all, next| &all & &next).unwrap_or_default()
}

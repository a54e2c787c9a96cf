//! Describes what the tests depend on, so that `select` and a selection's script can tell what has changed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::answers::{Answers, Owner};
use super::launch::NodeLauncher;
use super::modules::Modules;
use super::titles::TitleIndex;
use super::trace::{Trace, TracedStretch};
use crate::bits::Id;
use crate::collect::subject::{Subject, SubjectFile};
use crate::import::collected::NodeRun;
use crate::import::collected::project::{Data, Environment, File, Kind, NodeProject, Project};
use crate::javascript::settings;
use crate::javascript::sources::{self, TREE};
use crate::matrix::Watched;

/// All but the units, which later runs add to.
pub fn take(
    launcher: &NodeLauncher<'_>,
    folders: &[String],
    answers: &Answers,
    traces: &[Trace<'_>],
    modules: &Modules,
    subject: &Subject,
    test_index: &TitleIndex,
) -> (Project, NodeRun) {
    let (root, seen) = (&launcher.root, Seen { modules, subject });
    let settings = settings(launcher, answers, subject);
    let mut readers = BTreeMap::<String, BTreeSet<usize>>::new();
    let mut watched = BTreeMap::<&str, Option<BTreeSet<String>>>::new();
    let sharing =
        Vec::from_iter(traces.iter().filter(|it| !it.run.is_isolated).flat_map(Trace::all_tests));
    for trace in traces {
        let neighbours = if trace.run.is_isolated { trace.all_tests() } else { sharing.clone() };
        let mut depends_on = settings.clone();
        for stretch in &trace.stretches {
            // A module, once loaded, serves all that follows.
            let (imported, read) = (seen.imported(stretch), seen.read(stretch));
            let tests = if stretch.told.kind == Owner::Loading || stretch.is_concurrent {
                &neighbours
            } else {
                &stretch.tests
            };
            for (path, tests) in
                imported.iter().map(|it| (it, &neighbours)).chain(read.iter().map(|it| (it, tests)))
            {
                readers
                    .entry(path.clone())
                    .or_default()
                    .extend(tests.iter().map(|test| test.index()));
            }
            depends_on.extend(
                stretch.loaded.iter().map(|&file| subject.files[file].name.clone()).chain(imported),
            );
            depends_on.extend(read.into_iter().filter(|_| stretch.told.kind == Owner::Loading));
        }
        let is_settled = trace.run.is_isolated
            && trace.run.has_loaded
            && !trace.loading().any(|it| seen.varies(it));
        let is_settled = is_settled && !depends_on.iter().any(|path| path.ends_with(TREE));
        let earlier = watched.entry(&trace.file).or_insert(Some(BTreeSet::new()));
        *earlier = earlier.take().filter(|_| is_settled).map(|earlier| &earlier | &depends_on);
    }

    let digest = |path: &str| sources::digest(root, path);
    let data = readers.into_iter().filter(|(path, _)| !settings.contains(path));
    let file = |it: &SubjectFile| File {
        path: it.path.clone(),
        digest: it.digest.clone(),
        is_source: it.is_source,
        is_whole: false,
    };
    let mut not_run = sources::files_named_as_tests(root, subject.files.iter().map(|it| &*it.path));
    not_run.retain(|path| !modules.has(path));
    let project = Project {
        other_files: not_run.into_iter().collect(),
        collected_at: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs(),
        environment: Environment {
            interpreter: answers.sessions[0].node.clone(),
            settings: settings.iter().map(|path| (path.clone(), digest(path))).collect(),
            ..Environment::default()
        },
        files: subject.files.iter().map(file).collect(),
        data: data
            .map(|(path, tests)| Data {
                digest: digest(&path),
                path,
                tests: tests.into_iter().collect(),
                ..Data::default()
            })
            .collect(),
        node: Some(NodeProject { sources: folders.to_vec() }),
        ..Project::default()
    };
    let paths = Vec::from_iter(BTreeSet::from_iter(watched.values().flatten().flatten()));
    let positions = |of_file: &BTreeSet<String>| {
        of_file.iter().map(|path| paths.partition_point(|&it| it < path)).collect()
    };
    let run = NodeRun {
        titles: test_index.hidden_titles(),
        namesakes: test_index.namesakes(),
        test_files: watched
            .iter()
            .filter_map(|(&file, paths)| Some((file.to_owned(), positions(paths.as_ref()?))))
            .collect(),
        watched: paths
            .iter()
            .map(|&path| Watched { path: path.clone(), digest: digest(path) })
            .collect(),
    };
    (project, run)
}

fn settings(launcher: &NodeLauncher<'_>, answers: &Answers, subject: &Subject) -> BTreeSet<String> {
    let NodeLauncher { root, repository, .. } = launcher;
    let of_sessions = answers.sessions.iter().flat_map(|it| &it.settings);
    let told =
        BTreeSet::from_iter(of_sessions.chain(answers.files.iter().flat_map(|it| &it.settings)));
    let told = told.into_iter().map(|it| root.join(it)).filter(|it| it.is_file());
    let mut paths =
        settings::of_project(root, repository, subject.files.iter().map(|it| &*it.path));
    paths.extend(told.map(|path| sources::name_of(root, &path)));
    paths
}

struct Seen<'a> {
    modules: &'a Modules,
    subject: &'a Subject,
}

impl Seen<'_> {
    fn name(&self, path: &Path) -> String {
        sources::name_of(&self.modules.root, path)
    }

    /// The modules that have no outline, and the names that could come to hide a module.
    fn imported(&self, stretch: &TracedStretch<'_>) -> BTreeSet<String> {
        let told =
            stretch.told.imported.iter().map(|it| self.name(it)).filter(|it| !self.modules.has(it));
        let mut paths =
            BTreeSet::from_iter(told.chain(stretch.unplaced.union(&stretch.built).cloned()));
        for &file in &stretch.loaded {
            let path = self.modules.root.join(&self.subject.files[file].path);
            let folder = path.parent().unwrap_or(&path);
            let stems = [path.with_extension("")]
                .into_iter()
                .chain((path.file_stem() == Some("index".as_ref())).then(|| folder.to_owned()));
            paths.extend(
                stems
                    .map(|stem| self.name(&stem))
                    .filter(|it| !it.is_empty())
                    .map(|stem| stem + ".*"),
            );
            paths.insert(self.name(&folder.join("__mocks__")));
            // A mock of a module that is gone may be an error.
            for specifier in
                self.modules.parsed[file].module.mocked.iter().filter(|it| it.starts_with('.'))
            {
                let target = folder.join(specifier);
                paths.insert(
                    self.name(&if sources::is_script(specifier) {
                        target.with_extension("")
                    } else {
                        target
                    }) + ".*",
                );
            }
            // Vite lists these as it compiles the module.
            for pattern in
                self.modules.parsed[file].module.globs.iter().filter(|it| !it.starts_with('!'))
            {
                let parts =
                    pattern.split('/').take_while(|part| !part.contains(['*', '?', '[', '{', '(']));
                let start = if pattern.starts_with('.') {
                    folder.join(PathBuf::from_iter(parts))
                } else {
                    self.modules.root.clone()
                };
                paths.insert(self.name(&start.join(TREE)));
            }
        }
        paths
    }

    fn read(&self, stretch: &TracedStretch<'_>) -> BTreeSet<String> {
        let trees = stretch.told.trees.iter().map(|folder| folder.join(TREE));
        stretch.told.read.iter().cloned().chain(trees).map(|path| self.name(&path)).collect()
    }

    /// Whether the same code may declare other tests in another run.
    fn varies(&self, loading: &TracedStretch<'_>) -> bool {
        let Subject { files, units, sites, .. } = self.subject;
        let is_of_tests =
            |unit: usize| !files[units[unit].file].is_source || units[unit].outline.is_for_tests;
        let statements = loading.loaded.iter().flat_map(|&file| self.modules.parsed[file].units());
        let statements = statements.filter(|&unit| units[unit].outline.kind != Kind::Function);
        let mut run = statements.chain(loading.hits.iter().map(|&site| sites[site].unit));
        loading.told.has_subprocess
            || run.any(|unit| is_of_tests(unit) && self.modules.unit(self.subject, unit).varies)
    }
}

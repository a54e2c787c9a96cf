//! The run of a test file, in the subject's tests and sites.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::answers::{self, Answers, FileRun, Owner};
use super::counts::{self, Counter};
use super::modules::Modules;
use super::titles::TitleIndex;
use crate::bits::{SiteId, TestId};
use crate::error::Result;
use crate::javascript::sources;

/// Of the files that a runner turns into modules, these hold no code that tests could exercise.
const ASSETS: [&str; 22] = [
    "json", "json5", "jsonc", "yaml", "yml", "toml", "csv", "txt", "md", "html", "xml", "css",
    "scss", "sass", "less", "styl", "svg", "png", "jpg", "jpeg", "gif", "webp",
];

pub struct Trace<'a> {
    pub run: &'a FileRun,
    pub file: String,
    /// One for each of the run's. In a later run, a test may have a title that the first did not know.
    pub tests: Vec<Option<TestId>>,
    pub stretches: Vec<TracedStretch<'a>>,
}

pub struct TracedStretch<'a> {
    pub told: &'a answers::Stretch,
    /// Those for which it ran. For loading, all of the file.
    pub tests: Vec<TestId>,
    /// Whether other tests ran meanwhile, or may have.
    pub is_concurrent: bool,
    pub hits: Vec<SiteId>,
    /// The files of the subject whose modules it loaded.
    pub loaded: BTreeSet<usize>,
    /// The files whose code ran with no probes.
    pub unplaced: BTreeSet<String>,
    /// The scripts that were built from other files.
    pub built: BTreeSet<String>,
}

impl<'a> Trace<'a> {
    pub fn of_all(
        answers: &'a Answers,
        modules: &Modules,
        test_index: &TitleIndex,
    ) -> Result<Vec<Self>> {
        let placed = modules.place_all(answers)?;
        let trace = |run: &'a FileRun| {
            let script = |(id, script): (&'a String, &'a answers::Script)| {
                let placed = &placed[&modules.key(script)];
                (id, (placed, Counter::new(&placed.probes, &script.functions)))
            };
            let scripts = BTreeMap::from_iter(run.scripts.iter().map(script));
            let tests = Vec::from_iter(
                run.tests.iter().map(|test| test_index.find(&run.path, &test.title)),
            );
            let stretch = |told: &'a answers::Stretch| {
                let positions = match told.kind {
                    Owner::Loading => Vec::from_iter(0..tests.len()),
                    _ => told.tests.iter().copied().filter(|&at| at < tests.len()).collect(),
                };
                let is_concurrent = told.kind != Owner::Loading
                    && positions.iter().all(|&at| run.tests[at].is_concurrent);
                let tests = Vec::from_iter(BTreeSet::from_iter(
                    positions.iter().filter_map(|&at| tests[at]),
                ));
                let (hits, loaded, unplaced, built) = Default::default();
                let mut stretch =
                    TracedStretch { told, tests, is_concurrent, hits, loaded, unplaced, built };
                for ((placed, counter), ranges) in
                    told.scripts.iter().filter_map(|(id, it)| Some((scripts.get(id)?, it)))
                {
                    stretch.hits.extend(counter.hits(ranges));
                    stretch
                        .loaded
                        .extend(placed.files.iter().filter(|_| counts::is_loading(ranges)));
                    stretch.unplaced.extend(placed.unplaced.iter().cloned());
                    stretch.built.extend(placed.built.clone());
                }
                stretch.hits.sort_unstable();
                stretch.hits.dedup();
                stretch
            };
            let stretches = run.stretches.iter().map(stretch).collect();
            Self { run, file: sources::name_of(&modules.root, &run.path), tests, stretches }
        };
        Ok(answers.files.par_iter().map(trace).collect())
    }

    /// Ascending.
    pub fn all_tests(&self) -> Vec<TestId> {
        Vec::from_iter(BTreeSet::from_iter(self.tests.iter().flatten().copied()))
    }

    pub fn loading(&self) -> impl Iterator<Item = &TracedStretch<'a>> {
        self.stretches.iter().filter(|it| it.told.kind == Owner::Loading)
    }

    /// The modules that this stretch has loaded for later tests too.
    pub fn left_loaded(&self, at: usize) -> impl Iterator<Item = usize> {
        let (stretch, later) = (&self.stretches[at], &self.stretches[at + 1..]);
        let is_other = |it: &&TracedStretch<'_>| {
            it.told.kind == Owner::Test && it.tests.iter().any(|test| !stretch.tests.contains(test))
        };
        stretch
            .loaded
            .iter()
            .copied()
            .filter(move |file| later.iter().filter(is_other).any(|it| !it.loaded.contains(file)))
    }
}

impl TracedStretch<'_> {
    /// The files of the source that it ran with no probes.
    pub fn unmeasured(&self, folders: &[String]) -> impl Iterator<Item = &String> {
        let is_asset = |name: &str| {
            name.rsplit_once('.').is_some_and(|(_, extension)| ASSETS.contains(&extension))
        };
        self.unplaced
            .iter()
            .filter(move |name| !is_asset(name) && sources::is_source(folders, name))
    }
}

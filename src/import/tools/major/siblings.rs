//! Finds and reads the optional files that say what the numbers in a kill map stand for.

use std::path::{Path, PathBuf};

use super::log::{self, MajorMutant};
use super::tables::{self, MajorTest, Numbered};
use crate::error::{Error, Result};
use crate::import::ReadOptions;
use crate::import::source::Source;
use crate::matrix::Status;

pub struct Sibling<T> {
    pub name: String,
    pub entries: Numbered<T>,
}

pub struct Siblings {
    pub tests: Option<Sibling<MajorTest>>,
    pub statuses: Option<Sibling<Status>>,
    pub mutants: Option<Sibling<MajorMutant>>,
    /// The mutants of each test, sorted.
    pub reach: Option<Sibling<Vec<u32>>>,
}

impl Siblings {
    /// `7.killMap.csv` goes with `7.testMap.csv`. Parts of a run may share the plain `testMap.csv`
    /// and `mutants.log`, but statuses and reach belong to one part.
    pub fn of(map: &Source<'_>, options: &ReadOptions) -> Result<Self> {
        let name = map.path.as_deref().map(file_name).unwrap_or_default();
        let affixes = name.trim_end_matches(".gz").trim_end_matches(".csv").split_once("killMap");
        let named_alike = |stem: &str, extension: &str| {
            let (prefix, suffix) = affixes?;
            find(map, &format!("{prefix}{stem}{suffix}.{extension}"))
        };
        let tests = named_alike("testMap", "csv").or_else(|| find(map, "testMap.csv"));
        let statuses =
            ["kill", "killed", "details"].into_iter().find_map(|stem| named_alike(stem, "csv"));
        let mutants = named_alike("mutants", "log").or_else(|| find(map, "mutants.log"));
        Ok(Self {
            tests: read(tests, tables::read_tests, options)?,
            statuses: read(statuses, tables::read_statuses, options)?,
            mutants: read(mutants, log::read, options)?,
            reach: read(named_alike("covMap", "csv"), tables::read_reach, options)?,
        })
    }

    pub fn names(&self) -> Vec<&str> {
        let names = [
            self.tests.as_ref().map(|file| file.name.as_str()),
            self.statuses.as_ref().map(|file| file.name.as_str()),
            self.mutants.as_ref().map(|file| file.name.as_str()),
            self.reach.as_ref().map(|file| file.name.as_str()),
        ];
        names.into_iter().flatten().collect()
    }
}

/// Fails if there is such a file and it lacks a number that the map uses.
pub fn check_listed<T>(sibling: &Option<Sibling<T>>, noun: &str, number: u32) -> Result<()> {
    match sibling {
        Some(Sibling { name, entries }) if !entries.contains_key(&number) => Err(Error::new(
            format!("{name} has no {noun} {number}"),
        )
        .fix(format!("it is cut short or from another run; the map can be read without {name}"))),
        _ => Ok(()),
    }
}

/// The companion of this name, packed or not.
pub fn find(source: &Source<'_>, name: &str) -> Option<PathBuf> {
    source.companion(name).or_else(|| source.companion(format!("{name}.gz")))
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn read<T>(
    path: Option<PathBuf>,
    parse: fn(Source<'_>) -> Result<Numbered<T>>,
    options: &ReadOptions,
) -> Result<Option<Sibling<T>>> {
    let Some(path) = path else { return Ok(None) };
    let entries = parse(Source::open(&path, options)?).map_err(|error| {
        error.in_file(path.display()).fix("the map can be read without this file")
    })?;
    Ok(Some(Sibling { name: file_name(&path), entries }))
}

//! GZoltar's coverage matrix, whose rows and columns two other files name by position.

mod lists;
mod naming;
mod rows;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use self::naming::{add_elements, add_tests, note_loading_only};
use super::{java, test_code};
use crate::error::{Error, Result};
use crate::import::reader::Reader;
use crate::import::source::Source;
use crate::import::{Format, ReadOptions, exclude};
use crate::matrix::{Matrix, MatrixBuilder};
use crate::message::counted;

pub const READER: Reader = Reader { format: Format::Gzoltar, criteria: &[], recognises, read };

/// The report is in `sfl/txt` below the output folder. Early versions gave no extensions.
const MATRIX: &[&str] = &["matrix.txt", "txt/matrix.txt", "sfl/txt/matrix.txt", "matrix"];
const SPECTRA: &[&str] = &["spectra.csv", "spectra"];
const TESTS: &[&str] = &["tests.csv"];

fn recognises(source: &Source<'_>) -> bool {
    if source.is_folder() {
        return find(source, MATRIX).is_some();
    }
    // A matrix that is cut in its first row would pass for a list.
    let is_in_its_place = is_named(source, MATRIX)
        && find(source, SPECTRA).is_some()
        && source.head.chars().all(|letter| matches!(letter, '0' | '1' | ' '));
    rows::is_recognised(&source.head) || is_in_its_place || is_list(source)
}

fn read(source: Source<'_>, options: &ReadOptions) -> Result<Matrix> {
    if source.is_folder() {
        let path = find(&source, MATRIX).ok_or_else(|| {
            Error::new("this folder has no matrix.txt")
                .fix("write it with GZoltar's faultLocalizationReport --formatter txt")
        })?;
        return read(Source::open(&path, options)?, options)
            .map_err(|error| error.in_file(path.display()));
    }
    if is_list(&source) {
        return Err(Error::new("this file of GZoltar's has names and no coverage")
            .fix("read the matrix.txt that goes with it"));
    }
    let (spectra, tests) = (find(&source, SPECTRA), find(&source, TESTS));
    let rows = rows::read(source.into_reader())?;
    let (width, height) = (rows.hits.universe(), rows.hits.len());
    let elements = read_list(spectra.as_deref(), (width, "column"), options, |list| {
        lists::read_elements(list.into_reader())
    })?;
    let tests = read_list(tests.as_deref(), (height, "row"), options, |list| {
        lists::read_tests(list.into_reader())
    })?;
    let mut builder = MatrixBuilder::new();
    add_elements(&mut builder, elements.as_deref(), width);
    add_tests(&mut builder, tests.as_deref(), &rows.are_failing);
    if let Some(elements) = &elements {
        note_loading_only(&mut builder, elements, &rows);
    }
    let numbered = match (&elements, &tests) {
        (Some(_), Some(_)) => "",
        (Some(_), None) => ", with numbers for tests as there is no tests.csv",
        (None, Some(_)) => ", with numbers for code as there is no spectra.csv",
        (None, None) => ", with numbers for names as there is no tests.csv or spectra.csv",
    };
    let mut matrix = builder.build_with_rows(rows.hits)?;
    let classes = tests.iter().flatten().map(|test| java::class_and_method(&test.name).0);
    let test_files: BTreeSet<String> = classes.map(java::source_file).collect();
    let is_excluded = exclude::whole_files(&options.exclude)?;
    let warning = test_code::warning(&matrix, |file| test_files.contains(file), is_excluded);
    matrix.warnings.extend(warning);
    let matrix = Matrix { has_only_own_ids: elements.is_none(), ..matrix };
    Ok(matrix.described(format!("a GZoltar coverage matrix{numbered}")))
}

fn find(source: &Source<'_>, names: &[&str]) -> Option<PathBuf> {
    names
        .iter()
        .find_map(|name| source.companion(name).or_else(|| source.companion(format!("{name}.gz"))))
}

fn is_named(source: &Source<'_>, names: &[&str]) -> bool {
    source.path.as_deref().is_some_and(|path| names.iter().any(|name| path.ends_with(name)))
}

fn is_list(source: &Source<'_>) -> bool {
    let header = source.head.lines().next();
    header == Some(lists::TESTS_HEADER) || (header == Some("name") && is_named(source, SPECTRA))
}

/// Reads the list at `path`, which must name each of the matrix's `count` rows or columns.
fn read_list<T>(
    path: Option<&Path>,
    (count, noun): (usize, &str),
    options: &ReadOptions,
    parse: fn(Source<'_>) -> Result<Vec<T>>,
) -> Result<Option<Vec<T>>> {
    let Some(path) = path else { return Ok(None) };
    let list =
        parse(Source::open(path, options)?).map_err(|error| error.in_file(path.display()))?;
    if list.len() != count {
        let (in_matrix, named) = (counted(count, noun), counted(list.len(), "name"));
        return Err(Error::new(format!(
            "the matrix has {in_matrix}, but {} has {named}",
            path.display()
        ))
        .fix("they match by position, so one is cut short or from another run"));
    }
    Ok(Some(list))
}

//! PHPUnit's `--coverage-xml`: an index of the tests and files, and a page for each source file.

mod index;
mod page;

use std::path::{Path, PathBuf};

use self::index::Index;
use super::test_code;
use crate::error::{Error, Result};
use crate::import::reader::Reader;
use crate::import::source::Source;
use crate::import::{Criterion, Format, ReadOptions, exclude, gzip, xml};
use crate::matrix::{Matrix, MatrixBuilder};

pub const READER: Reader =
    Reader { format: Format::Phpunit, criteria: &[Criterion::Line], recognises, read };

const INDEX: &str = "index.xml";
const RECIPE: &str = "run phpunit --coverage-xml FOLDER, and name that folder";

fn recognises(source: &Source<'_>) -> bool {
    // PHPUnit's configuration has the same root.
    let is_coverage = |head: &str| {
        xml::root(head).is_some_and(|root| root == "phpunit")
            && head.contains("schema.phpunit.de/coverage/")
    };
    match source.companion(INDEX).filter(|_| source.is_folder()) {
        Some(index) => {
            Source::open(&index, &ReadOptions::default()).is_ok_and(|it| is_coverage(&it.head))
        }
        None => is_coverage(&source.head),
    }
}

fn read(source: Source<'_>, options: &ReadOptions) -> Result<Matrix> {
    let source = match source.companion(INDEX).filter(|_| source.is_folder()) {
        Some(index) => Source::open(&index, options)?,
        None if source.is_folder() => return Err(Error::new("there is no index.xml").fix(RECIPE)),
        None => source,
    };
    let Some(path) = source.path.clone().filter(|path| path.is_file()) else {
        return Err(Error::new("PHPUnit's coverage is a folder of files, which no pipe can hold")
            .fix("name the folder that has the index.xml"));
    };
    let mut builder = MatrixBuilder::new();
    let index = Index::read(source.into_reader(), &mut builder);
    let Index { pages } = index.map_err(|error| error.in_file(path.display()))?;
    if builder.test_count() == 0 {
        return Err(Error::new("this report names no test that ran measured code").fix(
            "check the <source> or <coverage> filter in phpunit.xml, and that pcov or Xdebug is on",
        ));
    }
    for file in &pages {
        let path = page_path(path.parent().unwrap_or(Path::new("")), file)?;
        let page = Source::open(&path, options)?.into_reader();
        page::read(page, file, &mut builder).map_err(|error| error.in_file(path.display()))?;
    }
    let mut matrix = builder.build()?.described("PHPUnit's coverage of lines");
    let class_of = |test| str::split(test, "::").next()?.rsplit('\\').next();
    let classes: Vec<&str> = matrix.tests().filter_map(class_of).collect();
    let is_excluded = exclude::whole_files(&options.exclude)?;
    let warning = test_code::in_files_named(&matrix, &classes, is_excluded);
    matrix.warnings.extend(warning);
    Ok(matrix)
}

fn page_path(folder: &Path, file: &str) -> Result<PathBuf> {
    let packed = folder.join(format!("{file}.xml.gz"));
    let plain = gzip::unpacked_name(&packed).unwrap_or_default();
    let missing = || {
        Error::new("index.xml names this file, but it is not there")
            .in_file(plain.display())
            .fix("the report is the whole folder that --coverage-xml wrote")
    };
    [&plain, &packed].into_iter().find(|path| path.is_file()).cloned().ok_or_else(missing)
}

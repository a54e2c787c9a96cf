//! The `.coverage` database and the JSON report of coverage.py.

mod connection;
mod contexts;
mod database;
mod json;
mod keys;
mod line_bits;
mod points;
mod relay;
mod unpacker;

use crate::error::{Error, Result};
use crate::import::reader::Reader;
use crate::import::source::Source;
use crate::import::{Criterion, Format, ReadOptions};
use crate::matrix::Matrix;

pub const READER: Reader = Reader {
    format: Format::CoveragePy,
    criteria: &[Criterion::Line, Criterion::Branch],
    recognises: |source| {
        let head = &source.head;
        head.starts_with(SQLITE_MAGIC) || head.starts_with(OLD_MAGIC) || json::is_recognised(head)
    },
    read,
};

const SQLITE_MAGIC: &str = "SQLite format 3\0";
/// How a data file began before version 5, which brought contexts.
const OLD_MAGIC: &str = "!coverage.py:";

const RECORD_CONTEXTS: &str =
    "record each test's coverage with: pytest --cov=PACKAGE --cov-branch --cov-context=test";

fn read(source: Source<'_>, options: &ReadOptions) -> Result<Matrix> {
    if source.head.starts_with(SQLITE_MAGIC) {
        database::read(&connection::open(source, options)?.connection, options)
    } else if source.head.trim_start().starts_with('{') {
        json::read(source.into_reader(), options)
    } else if source.head.starts_with(OLD_MAGIC) {
        Err(Error::new("this data is from before coverage.py 5, and has no per-test data")
            .fix(RECORD_CONTEXTS))
    } else {
        Err(Error::new("this is neither the database nor the JSON report of coverage.py")
            .fix("name the .coverage file itself"))
    }
}

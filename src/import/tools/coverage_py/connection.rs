//! Opens a database so that nothing is written to it or beside it.

use std::fmt::Write;
use std::io;
use std::path::Path;

use rusqlite::{Connection, OpenFlags};
use tempfile::{NamedTempFile, TempPath};

use crate::error::{Error, Result};
use crate::import::ReadOptions;
use crate::import::source::Source;
use crate::message::{grouped, quoted};

pub struct Database {
    pub connection: Connection,
    /// Removes the copy, after the connection has closed.
    _copy: Option<TempPath>,
}

pub fn open(source: Source<'_>, options: &ReadOptions) -> Result<Database> {
    if let Some(path) = source.plain_file() {
        refuse_pending_writes(path)?;
        return Ok(Database { connection: connect(path)?, _copy: None });
    }
    if options.encoding()?.is_some() {
        return Err(Error::new("a database is not text, and --encoding would garble it")
            .fix("leave the flag out, or name the unpacked file"));
    }
    // SQLite reads only what it can seek in.
    let mut copy = NamedTempFile::new().map_err(|error| {
        Error::new(format!("no temporary file can be made for the database: {error}"))
            .fix("name the unpacked file, or set TMPDIR")
    })?;
    io::copy(&mut source.into_reader(), copy.as_file_mut())?;
    let copy = copy.into_temp_path();
    Ok(Database { connection: connect(&copy)?, _copy: Some(copy) })
}

/// A connection to an immutable file would not see them.
fn refuse_pending_writes(path: &Path) -> Result<()> {
    let mut log = path.as_os_str().to_owned();
    log.push("-wal");
    if std::fs::metadata(&log).is_ok_and(|log| log.len() > 0) {
        return Err(Error::new(format!("part of this database is still in {}", log.display()))
            .fix("close the program that has it open"));
    }
    Ok(())
}

fn connect(path: &Path) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY
        | OpenFlags::SQLITE_OPEN_URI
        | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(immutable_uri(path)?, flags).map_err(damaged)?;
    // SQLite reads zeros for the missing part of a last page, and may not notice.
    let pragma = |name| connection.pragma_query_value(None, name, |row| row.get::<_, u32>(0));
    let pages = u64::from(pragma("page_count").map_err(damaged)?);
    let expected = pages * u64::from(pragma("page_size").map_err(damaged)?);
    let length = path.metadata()?.len();
    if length < expected {
        let (length, expected) = (grouped(length), grouped(expected));
        return Err(Error::new(format!("the database ends after {length} of {expected} bytes"))
            .fix("check that the file is whole"));
    }
    Ok(connection)
}

/// Merely read-only, a database in write-ahead mode would get two files beside it.
fn immutable_uri(path: &Path) -> Result<String> {
    let mut uri = String::from("file:");
    for byte in std::path::absolute(path)?.as_os_str().as_encoded_bytes() {
        write!(uri, "%{byte:02x}").expect("a string takes any text");
    }
    Ok(uri + "?immutable=1")
}

#[cold]
pub fn damaged(error: rusqlite::Error) -> Error {
    Error::new(format!("the database cannot be read: {}", quoted(error.to_string())))
        .fix("check that the file is whole, and that the test run has ended")
}

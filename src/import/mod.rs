//! Bytes to a [`Matrix`].

mod hgr;
mod integers;
mod options;
mod scp;
pub(crate) mod table;
mod text;

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use options::{Format, ReadOptions};
pub(crate) use text::read_text;

use crate::error::{Error, Result};
use crate::matrix::Matrix;

/// Reads a file.
///
/// ```
/// let matrix = suitecut::read("data/toolz.csv", &suitecut::ReadOptions::default())?;
/// assert_eq!(matrix.tests().len(), 189);
/// # Ok::<(), suitecut::Error>(())
/// ```
pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Matrix> {
    let path = path.as_ref();
    read_from(open(path)?, options).map_err(|error| error.in_file(path.display()))
}

/// Reads a stream, which needs no buffer around it and is never held whole.
///
/// ```
/// let csv = "test,m1,m2\nt1,1,0\n";
/// let matrix = suitecut::read_from(csv.as_bytes(), &suitecut::ReadOptions::default())?;
/// assert!(matrix.requirements().eq(["m1", "m2"]));
/// # Ok::<(), suitecut::Error>(())
/// ```
pub fn read_from(input: impl Read + Send, options: &ReadOptions) -> Result<Matrix> {
    const HEAD_BYTES: u64 = 64 * 1024;
    let (mut input, mut head) = (text::decoded(input), Vec::new());
    input.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
    let format = options.from.or_else(|| recognise(&String::from_utf8_lossy(&head)));
    let mut input = head.chain(input);
    match format {
        Some(Format::Scp) => scp::read(&read_text(input)?),
        Some(Format::Hgr) => hgr::read(&read_text(input)?),
        _ => table::read(&mut input, options),
    }
}

/// `None` for a table, whose header decides its layout.
fn recognise(head: &str) -> Option<Format> {
    hgr::is_recognised(head)
        .then_some(Format::Hgr)
        .or(scp::is_recognised(head).then_some(Format::Scp))
}

pub(crate) fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|error| Error::from(error).in_file(path.display()))
}

//! Unpacks gzip data, unless a small file turns out to hold a flood.

use std::io::{self, Read, Take};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;

pub const MAGIC: [u8; 2] = [0x1f, 0x8b];
/// Data may unpack to this many bytes, or to `MOST_RATIO` times its own size if that is more.
const FREE_BYTES: u64 = 500_000_000;
const MOST_RATIO: u64 = 250;

/// What `gunzip` would call this file. `None` unless its name ends in `.gz`.
pub fn unpacked_name(path: &Path) -> Option<PathBuf> {
    (path.extension()? == "gz").then(|| path.with_extension(""))
}

pub struct Unpacked<R> {
    /// `Take` is here to count the packed bytes.
    decoder: MultiGzDecoder<Take<R>>,
    bytes: u64,
}

impl<R: Read> Unpacked<R> {
    pub fn new(packed: R) -> Self {
        Self { decoder: MultiGzDecoder::new(packed.take(u64::MAX)), bytes: 0 }
    }
}

impl<R: Read> Read for Unpacked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.decoder.read(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::Interrupted => error,
            _ => io::Error::other(format!("the gzip data is damaged or cut short: {error}")),
        })?;
        self.bytes += length as u64;
        let packed_bytes = u64::MAX - self.decoder.get_ref().limit();
        if self.bytes > FREE_BYTES.max(packed_bytes.saturating_mul(MOST_RATIO)) {
            return Err(io::Error::other(format!(
                "the gzip data unpacks to more than 500 MB and {MOST_RATIO} times its size, which \
                 is the limit; if you trust it, pipe it through gunzip"
            )));
        }
        Ok(length)
    }
}

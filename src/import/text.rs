//! Bytes to UTF-8.

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::Result;

/// Follows a byte-order mark and removes it. UTF-8 passes through as it is, so that a reader can
/// name the place of a byte that is not valid.
pub fn decoded(input: impl Read + Send) -> impl Read + Send {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}

/// All of a small input.
pub fn read_text(input: impl Read + Send) -> Result<String> {
    Ok(std::io::read_to_string(decoded(input))?)
}

//! Placeholder.

use crate::import::Format;
use crate::import::reader::Reader;

pub const READER: Reader = Reader {
    format: Format::Stryker,
    criteria: &[],
    recognises: |_| false,
    read: |_, _| Err(crate::Error::new("not built")),
};

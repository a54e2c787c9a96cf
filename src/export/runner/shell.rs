//! Text as one word of a POSIX shell command.

use std::borrow::Cow;

/// Linux passes no longer argument to a program.
pub const MOST_ARGUMENT_BYTES: usize = 128 * 1024 - 1;

pub fn word(text: &str) -> Cow<'_, str> {
    let quoter = shlex::Quoter::new().allow_nul(true);
    quoter.quote(text).expect("only a NUL byte is ever refused")
}

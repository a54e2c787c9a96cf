//! Text as words of a POSIX shell command, and the limits on a command's size.

use std::borrow::Cow;
use std::path::Path;

use crate::error::{Error, Result};
use crate::message::grouped;

/// Linux passes no longer argument to a program.
pub const MOST_ARGUMENT_BYTES: usize = 128 * 1024 - 1;

/// macOS allows 1 MiB and Linux mostly 2, for the arguments and the environment together.
const MOST_COMMAND_BYTES: usize = 1_000_000;

pub fn word(text: &str) -> Cow<'_, str> {
    let quoter = shlex::Quoter::new().allow_nul(true);
    quoter.quote(text).expect("only a NUL byte is ever refused")
}

/// A path as a word that no program takes for an option.
pub fn operand(path: &str) -> String {
    format!("{}{}", if path.starts_with('-') { "./" } else { "" }, word(path))
}

/// A path as a word that is absolute wherever the project is checked out.
pub fn from_root(path: &str) -> String {
    format!("{}{}", if Path::new(path).is_absolute() { "" } else { "\"$PWD\"/" }, word(path))
}

/// The end of a command, with a space before each argument.
pub fn words(arguments: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    arguments.into_iter().map(|argument| format!(" {}", word(argument.as_ref()))).collect()
}

/// The end of a command in a script, with one argument a line.
pub fn continued(arguments: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    arguments.into_iter().map(|argument| format!(" \\\n    {}", word(argument.as_ref()))).collect()
}

/// Refuses arguments with which the system would not start `program`.
pub fn require_room(program: &str, arguments: &[impl AsRef<str>]) -> Result<()> {
    let lengths = arguments.iter().map(|argument| argument.as_ref().len());
    let longest = lengths.clone().max().unwrap_or(0);
    // Each argument also takes a NUL byte and a pointer.
    let total: usize = lengths.map(|length| length + 1 + size_of::<u64>()).sum();
    let (bytes, most, what) = match longest > MOST_ARGUMENT_BYTES {
        true => (longest, MOST_ARGUMENT_BYTES, "one argument"),
        false => (total, MOST_COMMAND_BYTES, "one command"),
    };
    if bytes <= most {
        return Ok(());
    }
    let (bytes, most) = (grouped(bytes), grouped(most));
    Err(Error::new(format!(
        "{program} reads no file of tests, and the selection takes {bytes} bytes where {what} holds {most}"
    )))
}

//! Advice that can be pasted: each way out is one line, `if CONDITION, use FLAGS`.

use crate::error::Error;

pub trait Advise {
    /// The flags must lead to the right result whenever the condition holds.
    fn advise(self, condition: impl AsRef<str>, flags: impl AsRef<str>) -> Self;

    fn advise_lists(self) -> Self;
}

impl Advise for Error {
    fn advise(self, condition: impl AsRef<str>, flags: impl AsRef<str>) -> Self {
        self.fix(format!("{}, use {}", condition.as_ref(), flags.as_ref()))
    }

    fn advise_lists(self) -> Self {
        self.advise("if each line lists what one test hits", "--from lists")
    }
}

/// A flag with a value from the input, quoted for a shell.
pub fn flag(name: &str, value: &str) -> String {
    let is_plain = |char: char| char.is_alphanumeric() || ",._-".contains(char);
    let word = match !value.is_empty() && value.chars().all(is_plain) {
        true => value.into(),
        false => shlex::try_quote(value).unwrap_or_default(),
    };
    format!("{name}{}{word}", if value.starts_with('-') { '=' } else { ' ' })
}

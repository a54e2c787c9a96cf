//! The one error type: what is wrong, where, and how to put it right.

use std::fmt;

use crate::message::printable;

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Bad input or bad options. It prints the place, the text found and the fix.
///
/// ```
/// let csv = "test,m1,m2\nt1,1,0\nt2,0,maybe\n";
/// let error = suitecut::read_from(csv.as_bytes(), &Default::default()).unwrap_err();
/// assert_eq!(error.line(), Some(3));
/// assert!(error.to_string().contains("maybe"));
/// ```
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug, Default)]
struct Details {
    message: String,
    file: Option<String>,
    line: Option<u64>,
    column: Option<String>,
    fixes: Vec<String>,
}

impl Error {
    /// The line of the input that is at fault, counted from 1.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), ..Details::default() }))
    }

    pub(crate) fn interrupted() -> Self {
        Self::new("interrupted, so nothing was written")
    }

    /// An error that already names a file keeps it: one input can be several files.
    pub(crate) fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.0.file.get_or_insert_with(|| file.to_string());
        self
    }

    pub(crate) fn at_line(mut self, line: u64) -> Self {
        self.0.line = Some(line);
        self
    }

    pub(crate) fn in_column(mut self, column: impl fmt::Display) -> Self {
        self.0.column = Some(column.to_string());
        self
    }

    /// Adds a line of advice.
    pub(crate) fn fix(mut self, fix: impl Into<String>) -> Self {
        self.0.fixes.push(fix.into());
        self
    }

    /// Turns a line counted from the start of a block into a line of the file.
    pub(crate) fn below_line(mut self, first_line: u64) -> Self {
        self.0.line = self.0.line.map(|line| first_line + line);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { message, file, line, column, fixes } = &*self.0;
        let line = line.map(|line| format!("line {line}"));
        let column = column.as_ref().map(|column| format!("column {column}"));
        let place: Vec<String> = [file.clone(), line, column].into_iter().flatten().collect();
        if !place.is_empty() {
            write!(f, "{}: ", printable(&place.join(", ")))?;
        }
        f.write_str(&printable_lines(message))?;
        fixes.iter().try_for_each(|fix| write!(f, "\n  {}", printable_lines(fix)))
    }
}

/// A library's or a child's message may repeat the input as it was.
fn printable_lines(text: &str) -> String {
    Vec::from_iter(text.lines().map(printable)).join("\n")
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::new(error.to_string())
    }
}

//! Where results and messages go.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use same_file::Handle;

use crate::error::{Error, Result};
use crate::message::Warning;

/// Writes a line to standard error. There is nowhere to report that this failed.
pub fn tell(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

pub fn warn(warnings: &[Warning]) {
    warnings.iter().for_each(|warning| tell(format_args!("warning: {}", warning.message)));
}

pub enum Destination {
    StandardOutput,
    /// A device or a named pipe, which cannot be replaced.
    Stream(PathBuf),
    /// Replaced in one step, once it is whole.
    File(PathBuf, AtomicWriteFile),
}

impl Destination {
    /// Opened before the work, so that a bad path does not waste it. An `input` of `None` is
    /// standard input.
    pub fn open(path: Option<&Path>, input: Option<&Path>) -> Result<Self> {
        let Some(path) = path.filter(|&path| path != "-") else { return Ok(Self::StandardOutput) };
        let refuse = |why| Err(Error::new(why).in_file(path.display()).fix("give -o another name"));
        match path.metadata() {
            Ok(data) if data.is_dir() => return refuse("this is a folder"),
            Ok(data) if !data.is_file() => return Ok(Self::Stream(path.to_owned())),
            Ok(_) if is_input(path, input) => {
                return refuse("the result would overwrite the input");
            }
            _ => {}
        }
        // Through a link, it is the target that gets replaced.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let file =
            AtomicWriteFile::open(target).map_err(|error| cannot_write(path.display(), error))?;
        Ok(Self::File(path.to_owned(), file))
    }

    /// Returns false if the reader has closed the pipe, which is no error.
    pub fn write(self, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<bool> {
        let buffered = |out: &mut dyn Write| {
            let mut out = BufWriter::with_capacity(1 << 16, out);
            content(&mut out).and_then(|()| out.flush())
        };
        let (name, written) = match self {
            Self::StandardOutput => ("standard output".into(), buffered(&mut io::stdout().lock())),
            Self::Stream(path) => {
                let stream = std::fs::OpenOptions::new().write(true).open(&path);
                (path, stream.and_then(|mut stream| buffered(&mut stream)))
            }
            Self::File(path, mut file) => (path, buffered(&mut file).and_then(|()| file.commit())),
        };
        match written {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(cannot_write(name.display(), error))
            }
            written => Ok(written.is_ok()),
        }
    }
}

fn is_input(output: &Path, input: Option<&Path>) -> bool {
    let input = match input {
        // Opening a named pipe to compare it would take it from its reader.
        Some(path) if !path.is_file() => return false,
        Some(path) => Handle::from_path(path),
        None => Handle::stdin(),
    };
    matches!((input, Handle::from_path(output)), (Ok(input), Ok(output)) if input == output)
}

fn cannot_write(name: impl Display, error: io::Error) -> Error {
    Error::new(format!("cannot write: {error}")).in_file(name)
}

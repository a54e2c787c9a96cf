//! Where results and messages go.

use std::fmt::Display;
use std::fs::OpenOptions;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf, is_separator};

use atomic_write_file::AtomicWriteFile;
use clap::Args;
use flate2::Compression;
use flate2::write::GzEncoder;
use same_file::Handle;

use crate::error::{Error, Result};
use crate::import::gzip;
use crate::message::Warning;

/// Where the links to this process's open files are, such as the one behind `/dev/stderr`.
const DESCRIPTOR_FOLDER: &str = "/dev/fd";
/// As many as Linux follows.
const MOST_LINKS: usize = 40;
const OVERWRITES: &str = "the result would overwrite the input";

#[derive(Args)]
pub struct OutputFlags {
    /// Write to this file, whole or not at all
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    pub output: Option<PathBuf>,
    /// Show no summary and no progress; warnings remain
    #[arg(short, long, help_heading = "Output")]
    pub quiet: bool,
}

/// Writes a line to standard error. There is nowhere to report that this failed.
pub fn tell(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

pub fn warn(warnings: &[Warning]) {
    warnings.iter().for_each(|warning| tell(format_args!("warning: {}", warning.message)));
}

pub enum Destination {
    StandardOutput,
    /// A device, a named pipe or a file that the shell has opened, which cannot be replaced.
    Stream(PathBuf),
    /// Replaced in one step, once it is whole.
    File(PathBuf, AtomicWriteFile),
}

impl Destination {
    /// Opened before the work, so that a bad path does not waste it. An input of `None` is
    /// standard input.
    pub fn open(path: Option<&Path>, inputs: &[Option<&Path>]) -> Result<Self> {
        Self::open_for("-o", path, inputs)
    }

    /// `flag` is the one that gave the path.
    pub fn open_for(flag: &str, path: Option<&Path>, inputs: &[Option<&Path>]) -> Result<Self> {
        let Some(path) = path.filter(|&path| path != "-") else { return Ok(Self::StandardOutput) };
        let fix = format!("give {flag} another name");
        let refuse = |why| Err(Error::new(why).in_file(path.display()).fix(&fix));
        let failed = |error| cannot_write(path.display(), error);
        // Through a link, it is the target that gets replaced.
        let target = link_chain(path).last().unwrap_or_default();
        match path.metadata() {
            Ok(data) if data.is_dir() => return refuse("this is a folder"),
            Ok(data) if !data.is_file() => return Ok(Self::Stream(path.to_owned())),
            Ok(_) if inputs.iter().any(|&input| is_input(path, input)) => {
                return refuse(OVERWRITES);
            }
            Ok(_) if is_file_at(Handle::stdout(), path) && gzip::unpacked_name(path).is_none() => {
                return Ok(Self::StandardOutput);
            }
            Ok(_) if link_chain(path).any(|link| is_descriptor(&link)) => {
                return Ok(Self::Stream(path.to_owned()));
            }
            Ok(data) if data.permissions().readonly() => return refuse("this file is read-only"),
            // Replacing a file asks only for the right to write to its folder.
            Ok(_) => drop(OpenOptions::new().write(true).open(path).map_err(failed)?),
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(failed(error)),
            Err(_) if names_folder(&target) => return refuse("this is the name of a folder"),
            Err(_) => {}
        }
        let file = AtomicWriteFile::open(target).map_err(failed)?;
        Ok(Self::File(path.to_owned(), file))
    }

    /// Fails if this is one of the files that a reader opened by itself, which only reading tells.
    pub fn refuse_overwrite(&self, flag: &str, opened: &[PathBuf]) -> Result<()> {
        let Some(path) = opened.iter().find_map(|input| self.replacing(input)) else {
            return Ok(());
        };
        let fix =
            format!("this file is read with the one that you named; give {flag} another name");
        Err(Error::new(OVERWRITES).in_file(path.display()).fix(fix))
    }

    /// Its own path, if that is another name for this file.
    pub fn replacing(&self, file: &Path) -> Option<&Path> {
        let (Self::File(path, _) | Self::Stream(path)) = self else { return None };
        (path.is_file() && is_input(path, Some(file))).then_some(path)
    }

    /// The path, if the result can be read from there later.
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::File(path, _) => Some(path),
            Self::StandardOutput | Self::Stream(_) => None,
        }
    }

    /// Whether writing both would mix them or lose one. The files need not exist yet.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let place = |destination: &Self| {
            let (Self::File(path, _) | Self::Stream(path)) = destination else { return None };
            let target = std::path::absolute(link_chain(path).last()?).ok()?;
            Some(target.parent()?.canonicalize().ok()?.join(target.file_name()?))
        };
        match (self, other) {
            (Self::StandardOutput, Self::StandardOutput) => true,
            // Such as /dev/null twice: a stream takes one after the other.
            (Self::Stream(_), Self::Stream(_)) => false,
            _ => place(self).is_some_and(|this| place(other) == Some(this)),
        }
    }

    /// Returns false if the reader has closed the pipe, which is no error.
    pub fn write(self, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<bool> {
        let buffered = |out: &mut dyn Write| {
            let mut out = BufWriter::with_capacity(1 << 16, out);
            content(&mut out).and_then(|()| out.flush())
        };
        let encoded = |path: &Path, out: &mut dyn Write| match gzip::unpacked_name(path) {
            Some(_) => {
                let mut packer = GzEncoder::new(out, Compression::default());
                buffered(&mut packer).and_then(|()| packer.try_finish())
            }
            None => buffered(out),
        };
        let (written, name) = match self {
            Self::StandardOutput => {
                (encoded(Path::new("-"), &mut io::stdout().lock()), "standard output".into())
            }
            Self::Stream(path) => {
                let stream = OpenOptions::new().append(true).open(&path);
                (stream.and_then(|mut stream| encoded(&path, &mut stream)), path)
            }
            Self::File(path, mut file) => {
                (encoded(&path, &mut file).and_then(|()| file.commit()), path)
            }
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
    is_file_at(input, output)
}

fn is_file_at(file: io::Result<Handle>, path: &Path) -> bool {
    matches!((file, Handle::from_path(path)), (Ok(file), Ok(other)) if file == other)
}

/// `path`, and each path that links lead to from there. The last need not exist.
fn link_chain(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS + 1)
}

fn is_descriptor(path: &Path) -> bool {
    let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
    folder.is_some() && folder == Path::new(DESCRIPTOR_FOLDER).canonicalize().ok()
}

/// `Path` itself overlooks a final `/` or `/.`.
fn names_folder(path: &Path) -> bool {
    matches!(path.to_string_lossy().rsplit(is_separator).next(), Some("" | "." | ".."))
}

fn cannot_write(name: impl Display, error: io::Error) -> Error {
    Error::new(format!("cannot write: {error}")).in_file(name)
}

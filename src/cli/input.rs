//! The input arguments that all commands share, and reading with a progress bar.

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::error::{Error, Result};
use crate::import::{self, Format, ReadOptions};
use crate::matrix::Matrix;

/// Work that is over sooner than this shows no progress.
pub const QUIET_START: Duration = Duration::from_millis(300);

#[derive(Args)]
pub struct Input {
    /// A CSV file of which tests hit which requirements; - or nothing reads a pipe
    input: Option<PathBuf>,
    /// The input's layout [default: recognised by its content]
    #[arg(long, value_name = "FORMAT", help_heading = "Input")]
    from: Option<Format>,
    /// The first row is data, not labels
    #[arg(long, help_heading = "Input")]
    no_header: bool,
}

impl Input {
    /// `None` is standard input.
    pub fn path(&self) -> Option<&Path> {
        self.input.as_deref().filter(|&path| path != "-")
    }

    /// The flags, and `defaults` where none is given.
    pub fn options(&self, defaults: ReadOptions) -> ReadOptions {
        ReadOptions {
            from: self.from.or(defaults.from),
            no_header: self.no_header || defaults.no_header,
        }
    }

    pub fn read(&self, options: &ReadOptions, quiet: bool) -> Result<Matrix> {
        if self.input.is_none() && io::stdin().is_terminal() {
            return Err(Error::new("no input").fix("name a file, or pipe one in"));
        }
        let (name, source) = Source::open(self.path())?;
        let source = Source { is_shown: !quiet && io::stderr().is_terminal(), ..source };
        import::read_from(source, options).map_err(|error| error.in_file(name))
    }
}

/// A file or standard input, which shows a bar once reading has taken a while.
pub struct Source {
    reader: Box<dyn Read + Send>,
    length: Option<u64>,
    position: u64,
    start: Instant,
    is_shown: bool,
    bar: Option<ProgressBar>,
}

impl Source {
    /// Also returns its name for messages.
    pub fn open(path: Option<&Path>) -> Result<(String, Self)> {
        let (name, reader, length): (_, Box<dyn Read + Send>, _) = match path {
            Some(path) => {
                let file = import::open(path)?;
                let length =
                    file.metadata().ok().filter(|data| data.is_file()).map(|data| data.len());
                (path.display().to_string(), Box::new(file), length)
            }
            None => {
                widen_pipe();
                ("standard input".to_owned(), Box::new(io::stdin()), None)
            }
        };
        let start = Instant::now();
        Ok((name, Self { reader, length, position: 0, start, is_shown: false, bar: None }))
    }
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.position += count as u64;
        if self.is_shown && self.start.elapsed() > QUIET_START {
            self.bar.get_or_insert_with(|| new_bar(self.length)).set_position(self.position);
        }
        Ok(count)
    }
}

fn new_bar(length: Option<u64>) -> ProgressBar {
    let (bar, template) = match length {
        Some(length) => (ProgressBar::new(length), "Reading {wide_bar} {bytes} of {total_bytes}"),
        None => (ProgressBar::no_length(), "Reading {spinner} {bytes}"),
    };
    let style = ProgressStyle::with_template(template).expect("the templates are valid");
    bar.with_style(style).with_finish(ProgressFinish::AndClear)
}

/// With the default 64 KiB, writer and reader spend most of their time waking each other.
fn widen_pipe() {
    // This fails harmlessly where standard input is no pipe.
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(io::stdin(), 1 << 20);
}

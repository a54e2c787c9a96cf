//! The input arguments that all commands share, and the opening of what they name.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;

use super::progress::ReadingBar;
use crate::error::{Error, Result};
use crate::import::source::{self, ByteStream, Source};
use crate::import::{self, CostFrom, Criterion, DecimalMark, Format, ReadOptions, Split, TestsIn};
use crate::matrix::Matrix;

#[derive(Args)]
pub struct Input {
    /// Tables, or reports of mutation or coverage tools; - or nothing reads a pipe
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The format [default: recognised by its content]
    #[arg(long, value_name = "FORMAT", help_heading = "Input")]
    from: Option<Format>,
    /// What a coverage report's requirements are [default: the finest that it has]
    #[arg(long, value_name = "KIND", help_heading = "Input", hide_short_help = true)]
    criterion: Option<Criterion>,
    /// Leave out the requirements in these files or lines: tests, '*_pb2.py' or src/a.rs:40-90
    #[arg(long, value_name = "PLACE", help_heading = "Input", hide_short_help = true)]
    exclude: Vec<String>,
    /// The inputs are parts of one run: unite their equal requirements
    #[arg(long, help_heading = "Input", hide_short_help = true)]
    shards: bool,
    /// Take the costs from a test,seconds CSV, JUnit XML or its folder; it repeats
    #[arg(long, value_name = "PATH", help_heading = "Input")]
    costs: Vec<PathBuf>,
    /// Take the costs from the report itself, or from a table's column of times
    #[arg(long, value_name = "KIND", conflicts_with = "costs")]
    #[arg(help_heading = "Input", hide_short_help = true)]
    cost: Option<CostFrom>,
    /// The text's encoding [default: UTF-8, or what its byte-order mark says]
    #[arg(long, value_name = "NAME", help_heading = "Input", hide_short_help = true)]
    encoding: Option<String>,
    /// The first row is data, not labels
    #[arg(long, help_heading = "Tables", hide_short_help = true)]
    no_header: bool,
    /// Which way the table lies [default: by its headings and names]
    #[arg(long, value_name = "WAY", help_heading = "Tables", hide_short_help = true)]
    tests_in: Option<TestsIn>,
    /// This value is a hit, and every other cell a miss
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    #[arg(help_heading = "Tables", hide_short_help = true)]
    hit: Option<String>,
    /// Leave out the columns with these labels, separated by commas
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    #[arg(help_heading = "Tables", hide_short_help = true)]
    skip_columns: Vec<String>,
    /// Leave out the rows with these names, separated by commas
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    #[arg(help_heading = "Tables", hide_short_help = true)]
    skip_rows: Vec<String>,
    /// The columns that together name a test: labels or numbers, separated by commas
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    #[arg(help_heading = "Tables", hide_short_help = true)]
    test_columns: Vec<String>,
    /// The columns that together name a requirement, such as file,line
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    #[arg(help_heading = "Tables", hide_short_help = true)]
    requirement_columns: Vec<String>,
    /// Which cells of pairs list several names [default: those that clearly do]
    #[arg(long, value_name = "CELLS", help_heading = "Tables", hide_short_help = true)]
    split: Option<Split>,
    /// In pairs, an empty cell in the first column of names repeats the one above
    #[arg(long, help_heading = "Tables", hide_short_help = true)]
    fill_down: bool,
    /// What stands before the decimals of a cost [default: what the costs show]
    #[arg(long, value_name = "MARK", help_heading = "Tables", hide_short_help = true)]
    decimal_mark: Option<DecimalMark>,
    /// The sheet of a workbook [default: the only one with a table]
    #[arg(long, value_name = "NAME", help_heading = "Tables", hide_short_help = true)]
    sheet: Option<String>,
}

impl Input {
    /// `None` is standard input.
    pub fn paths(&self) -> Vec<Option<&Path>> {
        let named = self.inputs.iter().map(|path| file_or_pipe(path));
        named.chain(self.inputs.is_empty().then_some(None)).collect()
    }

    /// Whether it names an input, or says where costs or further shards come from.
    pub fn says_more_than_how_to_read(&self) -> bool {
        !self.inputs.is_empty() || !self.costs.is_empty() || self.cost.is_some() || self.shards
    }

    /// For a heading.
    pub fn title(&self) -> String {
        let names: Vec<String> = self.paths().into_iter().map(name).collect();
        match names.as_slice() {
            [first, rest @ ..] if rest.len() > 2 => format!("{first} and {} more", rest.len()),
            _ => names.join(", "),
        }
    }

    /// Every file that the command line names for reading.
    pub fn files(&self) -> Vec<Option<&Path>> {
        self.paths().into_iter().chain(self.costs.iter().map(|path| Some(&**path))).collect()
    }

    /// The flags, and `defaults` where none is given.
    pub fn options(&self, defaults: ReadOptions) -> ReadOptions {
        let or =
            |given: &Vec<String>, default| if given.is_empty() { default } else { given.clone() };
        let (costs, more_costs, cost) = match (self.costs.split_first(), self.cost) {
            (Some((first, more)), cost) => (Some(first.clone()), more.to_vec(), cost),
            (None, None) => (defaults.costs, defaults.more_costs, defaults.cost),
            (None, cost) => (None, Vec::new(), cost),
        };
        ReadOptions {
            from: self.from.or(defaults.from),
            encoding: self.encoding.clone().or(defaults.encoding),
            no_header: self.no_header || defaults.no_header,
            tests_in: self.tests_in.or(defaults.tests_in),
            hit: self.hit.clone().or(defaults.hit),
            skip_columns: or(&self.skip_columns, defaults.skip_columns),
            skip_rows: or(&self.skip_rows, defaults.skip_rows),
            test_columns: or(&self.test_columns, defaults.test_columns),
            requirement_columns: or(&self.requirement_columns, defaults.requirement_columns),
            split: self.split.or(defaults.split),
            fill_down: self.fill_down || defaults.fill_down,
            decimal_mark: self.decimal_mark.or(defaults.decimal_mark),
            sheet: self.sheet.clone().or(defaults.sheet),
            criterion: self.criterion.or(defaults.criterion),
            exclude: or(&self.exclude, defaults.exclude),
            shards: self.shards || defaults.shards,
            costs,
            more_costs,
            cost,
            opened: defaults.opened,
        }
    }

    /// Fails if reading would wait for someone to type the input.
    pub fn check_for_terminal(&self) -> Result<()> {
        if self.inputs.is_empty() && io::stdin().is_terminal() {
            return Err(Error::new("no input").fix("name a file, or pipe one in"));
        }
        Ok(())
    }

    pub fn read(&self, options: &ReadOptions, quiet: bool) -> Result<Matrix> {
        self.check_for_terminal()?;
        read(self.paths().into_iter(), options, quiet)
    }
}

/// `None` is standard input.
pub fn read<'a>(
    paths: impl Iterator<Item = Option<&'a Path>>,
    options: &ReadOptions,
    quiet: bool,
) -> Result<Matrix> {
    import::read_sources(paths.map(|path| (name(path), open(path, options, quiet))), options)
}

/// `None` is standard input.
pub fn file_or_pipe(path: &Path) -> Option<&Path> {
    Some(path).filter(|&path| path != "-")
}

/// For messages. `None` is standard input.
pub fn name(path: Option<&Path>) -> String {
    path.map_or("standard input".to_owned(), |path| path.display().to_string())
}

/// Names the file, or the pipe, in an error.
pub fn blame(path: &Path) -> impl FnOnce(Error) -> Error {
    move |error| error.in_file(name(file_or_pipe(path)))
}

pub fn check_one_pipe<'a>(files: impl IntoIterator<Item = Option<&'a Path>>) -> Result<()> {
    if files.into_iter().filter(Option::is_none).count() > 1 {
        return Err(
            Error::new("two inputs cannot both come from the pipe").fix("name a file for one")
        );
    }
    Ok(())
}

/// The whole of a small file, such as a list of names.
pub fn text(path: &Path) -> Result<String> {
    let source = open_file(file_or_pipe(path), &ReadOptions::default(), true);
    source.and_then(Source::into_text).map_err(blame(path))
}

/// A file, a folder or standard input.
fn open(path: Option<&Path>, options: &ReadOptions, quiet: bool) -> Result<Source<'static>> {
    match path {
        Some(folder) if folder.is_dir() => Source::open(folder, options),
        _ => open_file(path, options, quiet),
    }
}

/// `None` is standard input.
pub fn open_file(
    path: Option<&Path>,
    options: &ReadOptions,
    quiet: bool,
) -> Result<Source<'static>> {
    let (stream, length): (ByteStream<'_>, _) = match path {
        Some(folder) if folder.is_dir() => {
            return Err(Error::new("this is a folder").fix("name a file"));
        }
        Some(file) => {
            let data = file.metadata().ok().filter(|data| data.is_file());
            (source::open(file)?, data.map(|data| data.len()))
        }
        None => {
            widen_pipe();
            (Box::new(io::stdin()), None)
        }
    };
    Source::new(Box::new(ReadingBar::new(stream, length, quiet)), path, options)
}

/// With the default 64 KiB, writer and reader spend most of their time waking each other.
fn widen_pipe() {
    // This fails harmlessly where standard input is no pipe.
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(io::stdin(), 1 << 20);
}

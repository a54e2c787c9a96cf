//! Bytes to a [`Matrix`].

mod clocks;
pub(crate) mod collected;
mod costs;
mod counting;
pub(crate) mod exclude;
mod folder;
mod format;
pub(crate) mod gzip;
mod hgr;
mod integers;
mod join;
mod limits;
mod lists;
mod opened;
mod options;
mod packing;
mod reader;
mod readers;
mod review;
mod scp;
pub(crate) mod source;
pub(crate) mod table;
pub(crate) mod text;
pub(crate) mod titled;
pub(crate) mod tools;
mod workbook;
mod xml;

use std::io::Read;
use std::path::Path;

pub use format::Format;
pub use options::{CostFrom, Criterion, DecimalMark, ReadOptions, Split, TestsIn};

use self::join::NamedMatrix;
use self::opened::Opened;
use self::source::Source;
use crate::error::{Error, Result};
use crate::matrix::Matrix;

/// Reads a table, or a tool's report file or folder.
///
/// It fails on an input that is unreadable, malformed or ambiguous. What it only sets aside is in
/// [`Matrix::warnings`].
///
/// ```
/// let matrix = suitecut::read("data/toolz.csv", &suitecut::ReadOptions::default())?;
/// assert_eq!(matrix.tests().len(), 189);
/// # Ok::<(), suitecut::Error>(())
/// ```
pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Matrix> {
    read_all([path], options)
}

/// Reads several inputs and joins them by test name. Their requirements add up, unless they are
/// [`shards`](ReadOptions::shards).
///
/// ```
/// let paths = ["data/p71-strong.csv", "data/p71-weak.csv"];
/// let matrix = suitecut::read_all(paths, &suitecut::ReadOptions::default())?;
/// assert_eq!((matrix.tests().len(), matrix.requirements().len()), (4, 16));
/// # Ok::<(), suitecut::Error>(())
/// ```
pub fn read_all(
    paths: impl IntoIterator<Item = impl AsRef<Path>>,
    options: &ReadOptions,
) -> Result<Matrix> {
    let named = |path: &Path| (path.display().to_string(), Source::open(path, options));
    read_sources(paths.into_iter().map(|path| named(path.as_ref())), options)
}

/// Reads a stream, which needs no buffer around it.
///
/// ```
/// let csv = "test,m1,m2\nt1,1,0\n";
/// let matrix = suitecut::read_from(csv.as_bytes(), &suitecut::ReadOptions::default())?;
/// assert!(matrix.requirements().eq(["m1", "m2"]));
/// # Ok::<(), suitecut::Error>(())
/// ```
pub fn read_from(input: impl Read + Send, options: &ReadOptions) -> Result<Matrix> {
    read_sources([("input".to_owned(), Source::new(Box::new(input), None, options))], options)
}

/// Each source comes with its name for messages.
pub(crate) fn read_sources<'a>(
    sources: impl IntoIterator<Item = (String, Result<Source<'a>>)>,
    options: &ReadOptions,
) -> Result<Matrix> {
    let options = &ReadOptions { opened: Opened::recording(), ..options.clone() };
    let mut inputs = Vec::new();
    let mut is_criterion_used = false;
    for (name, source) in sources {
        let read = |source: Source<'_>| {
            let reader = readers::reader_for(&source, options)?;
            let criterion = criterion_for(reader.criteria, options.criterion)?;
            is_criterion_used |= criterion.is_some();
            let path = source.path.clone();
            let mut matrix = (reader.read)(source, &ReadOptions { criterion, ..options.clone() })?;
            limits::check(&matrix)?;
            if reader.format == Format::Matrix && collected::is_collected(&matrix) {
                collected::complete(&mut matrix, path.as_deref(), options)?;
                let criterion = criterion_for(collected::CRITERIA, options.criterion)?;
                is_criterion_used |= criterion.is_some();
                if let Some(criterion) = criterion {
                    collected::narrow(&mut matrix, criterion);
                }
            }
            review::note_format(&mut matrix, reader.format);
            Ok((matrix, reader.format))
        };
        let (matrix, format) = source.and_then(read).map_err(|error| error.in_file(&name))?;
        inputs.push(NamedMatrix { name, format, matrix });
    }
    if options.criterion.is_some() && !is_criterion_used {
        return Err(Error::new("no input is a report that offers this --criterion")
            .fix("leave the flag out"));
    }
    let mut matrix = join::join(inputs, options)?;
    limits::check_counts(matrix.tests.len(), matrix.requirements.len())?;
    exclude::apply(&mut matrix, &options.exclude)?;
    costs::apply(&mut matrix, options)?;
    // Other tools' times hold each set-up already, as a rule in the first test that needs it.
    if options.costs.is_none() && options.more_costs.is_empty() && options.cost.is_none() {
        matrix.count_shared_costs()?;
    }
    Ok(Matrix { opened: options.opened.paths(), ..matrix })
}

/// A coverage criterion says nothing about a mutation report beside it, and the other way round.
fn criterion_for(offered: &[Criterion], asked: Option<Criterion>) -> Result<Option<Criterion>> {
    let Some(asked) = asked else { return Ok(None) };
    let is_coverage = |criterion: &Criterion| *criterion != Criterion::Mutant;
    if is_coverage(&asked) && offered.iter().any(is_coverage) && !offered.contains(&asked) {
        let offered = format!("{offered:?}").to_lowercase();
        return Err(Error::new(format!(
            "this report has no {} coverage",
            format!("{asked:?}").to_lowercase()
        ))
        .fix(format!("--criterion can be one of: {}", offered.trim_matches(['[', ']']))));
    }
    Ok(offered.contains(&asked).then_some(asked))
}

//! The flags of the commands that read a model and write rows.

use std::io::Read;
use std::path::{Path, PathBuf};

use clap::Args;

use crate::cli::input::{self, file_or_pipe};
use crate::cli::output::{Destination, OutputFlags, warn};
use crate::error::{Error, Result};
use crate::generate::model::{ModelDialect, ParameterModel};
use crate::generate::rows::{GivenRows, RowsLayout};
use crate::import::{ReadOptions, text};

const HEADING: &str = "Model";

#[derive(Args)]
pub struct ModelArguments {
    /// A model in PICT's language; - is standard input
    model: PathBuf,
    /// Case matters in names and text (PICT's /c)
    #[arg(long, help_heading = HEADING, hide_short_help = true)]
    case_sensitive: bool,
    /// The character between values, or tab or space (PICT's /d)
    #[arg(long, value_name = "CHAR", default_value = ",", value_parser = character)]
    #[arg(help_heading = HEADING, hide_short_help = true)]
    value_separator: char,
    /// The character between the names of one value (PICT's /a)
    #[arg(long, value_name = "CHAR", default_value = "|", value_parser = character)]
    #[arg(help_heading = HEADING, hide_short_help = true)]
    alias_separator: char,
    /// The character that marks an invalid value (PICT's /n)
    #[arg(long, value_name = "CHAR", default_value = "~", value_parser = character)]
    #[arg(help_heading = HEADING, hide_short_help = true)]
    invalid_prefix: char,
    /// Leave out a constraint that names an unknown parameter, as PICT does
    #[arg(long, help_heading = HEADING, hide_short_help = true)]
    skip_unknown: bool,
    /// The text's encoding [default: UTF-8, or what its byte-order mark says]
    #[arg(long, value_name = "NAME", help_heading = HEADING, hide_short_help = true)]
    encoding: Option<String>,
}

#[derive(Args)]
pub struct RowsArguments {
    /// What to write
    #[arg(long, value_name = "FORMAT", default_value = "tsv", help_heading = "Output")]
    pub to: RowsLayout,
    #[command(flatten)]
    pub output: OutputFlags,
}

impl ModelArguments {
    /// `None` is standard input.
    pub fn input(&self) -> Option<&Path> {
        file_or_pipe(&self.model)
    }

    /// Prints the model's warnings.
    pub fn read(&self) -> Result<ParameterModel> {
        let dialect = ModelDialect {
            value_separator: self.value_separator,
            alias_separator: self.alias_separator,
            invalid_prefix: self.invalid_prefix,
            is_case_sensitive: self.case_sensitive,
            skips_unknown: self.skip_unknown,
        };
        let name = input::name(self.input());
        let text = self.text(&self.model, ParameterModel::MOST_BYTES);
        let model = text.and_then(|text| ParameterModel::parse(&text, dialect));
        let mut model = model.map_err(|error| error.in_file(&name))?;
        warn(&model.warnings.iter().map(|warning| warning.of(&name)).collect::<Vec<_>>());
        model.name = name;
        Ok(model)
    }

    /// Opens the output, which may be neither input, and reads the model and the rows at `table`.
    pub fn open(
        &self,
        table: Option<&Path>,
        output: Option<&Path>,
    ) -> Result<(Destination, ParameterModel, Option<GivenRows>)> {
        let inputs = Vec::from_iter(table.map(file_or_pipe).into_iter().chain([self.input()]));
        let (destination, model) = (Destination::open(output, &inputs)?, self.read()?);
        let table = table.map(|path| self.read_rows(path, &model)).transpose()?;
        Ok((destination, model, table))
    }

    fn read_rows(&self, path: &Path, model: &ParameterModel) -> Result<GivenRows> {
        if file_or_pipe(path).or(self.input()).is_none() {
            return Err(Error::new("the model and the rows cannot both come from standard input"));
        }
        let text = self.text(path, GivenRows::MOST_BYTES);
        let table =
            text.and_then(|text| GivenRows::parse(&text, input::name(file_or_pipe(path)), model));
        table.map_err(input::blame(path))
    }

    fn text(&self, path: &Path, most_bytes: u64) -> Result<String> {
        let options = ReadOptions { encoding: self.encoding.clone(), ..ReadOptions::default() };
        let mut bytes = Vec::new();
        let source = input::open_file(file_or_pipe(path), &options, true)?;
        source.into_reader().take(most_bytes + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > most_bytes {
            return Err(Error::new(format!("this file is larger than {} MiB", most_bytes >> 20)));
        }
        text::whole(bytes.as_slice())
    }
}

fn character(text: &str) -> std::result::Result<char, &'static str> {
    match text {
        "tab" => Ok('\t'),
        "space" => Ok(' '),
        _ => text.parse().map_err(|_| "expected one character, tab or space"),
    }
}

//! What was checked, skipped and violated, for JSON and for a person.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;

use super::check::UNDEFINED;
use super::shown::ShownRun;
use crate::error::{Error, Result};
use crate::generate::model::ParameterModel;
use crate::message::{Warning, counted, grouped, printable, quoted};

const FORMAT_VERSION: u32 = 1;
const ONLY_NUMBERS: &str =
    "arithmetic and order need single numbers, such as source(2), and no division by 0";

#[derive(Serialize)]
pub struct MetamorphicReport {
    format_version: u32,
    sources: usize,
    pub(super) relations: Vec<RelationTally>,
    pub violations: Vec<Violation>,
    /// The source rows on which the program fails.
    pub(super) dropped: Vec<ShownRun>,
    pub warnings: Vec<Warning>,
}

#[derive(Default, Serialize)]
pub struct RelationTally {
    name: String,
    line: u64,
    pub checked: usize,
    pub violated: usize,
    /// By the reason.
    pub skipped: BTreeMap<&'static str, usize>,
    #[serde(skip)]
    pub has_output: bool,
    /// The checks that held on a follow-up which equals its source.
    #[serde(skip)]
    pub unchanged: usize,
}

#[derive(Serialize)]
pub struct Violation {
    pub relation: String,
    pub line: u64,
    pub expected: String,
    pub source: ShownRun,
    pub followup: ShownRun,
}

impl MetamorphicReport {
    pub(super) fn new(model: &ParameterModel, sources: usize) -> Self {
        let tallies = model.relations.iter().map(|relation| RelationTally {
            name: relation.name.clone(),
            line: relation.place.line,
            ..RelationTally::default()
        });
        Self {
            format_version: FORMAT_VERSION,
            sources,
            relations: tallies.collect(),
            violations: Vec::new(),
            dropped: Vec::new(),
            warnings: model.warnings.clone(),
        }
    }

    /// Fails if the run would pass although a relation was never put to the test.
    pub fn require_checks(&self, model: &ParameterModel) -> Result<()> {
        if let Some(first) = self.dropped.first().filter(|_| self.dropped.len() == self.sources) {
            let message = "nothing was checked: the program fails on every source row";
            return Err(Error::new(message).fix(first.to_string()));
        }
        let untested = self.relations.iter().find(|tally| !tally.has_output);
        let Some(tally) = untested.filter(|_| self.violations.is_empty()) else { return Ok(()) };
        let why = if tally.checked == 0 {
            tally.skips()
        } else {
            "the program prints nothing".to_owned()
        };
        let error = Error::new(format!("{} was never checked: {why}", quoted(&tally.name)));
        let error = error.in_file(&model.name).at_line(tally.line);
        Err(if tally.skipped.contains_key(UNDEFINED) { error.fix(ONLY_NUMBERS) } else { error })
    }

    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        self.violations.iter().try_for_each(|violation| {
            let (name, expected) = (quoted(&violation.relation), printable(&violation.expected));
            writeln!(out, "{name} is violated: expected {expected}")?;
            writeln!(out, "  source    {}\n  followup  {}", violation.source, violation.followup)
        })
    }

    /// Adds a warning for each thing that weakens a pass, and returns those.
    pub fn note_doubts(&mut self) -> Vec<Warning> {
        let of_relations = self.relations.iter().flat_map(RelationTally::doubts);
        let doubts: Vec<Warning> = self.on_dropped().into_iter().chain(of_relations).collect();
        self.warnings.extend_from_slice(&doubts);
        doubts
    }

    /// The first dropped row stands for all.
    fn on_dropped(&self) -> Option<Warning> {
        let (first, sources) = (self.dropped.first()?, counted(self.sources, "source row"));
        let count = grouped(self.dropped.len());
        let message =
            format!("dropped {count} of {sources}, on which the program fails, first {first}");
        Some(Warning::new("dropped-sources", message))
    }

    pub fn summary(&self) -> String {
        let sources = counted(self.sources - self.dropped.len(), "source row");
        let (relations, violations) = (self.relations.len(), self.violations.len());
        let head = format!(
            "Tried {} on {sources}: {}.",
            counted(relations, "relation"),
            counted(violations, "violation")
        );
        self.relations.iter().fold(head, |text, tally| {
            let checks = counted(tally.checked, "check");
            let verdict = match (tally.violated, tally.checked) {
                (_, 0) => "was never checked".to_owned(),
                (0, _) => format!("held in {checks}"),
                (violated, _) => format!("failed {} of {checks}", grouped(violated)),
            };
            let skips = if tally.skipped.is_empty() {
                String::new()
            } else {
                format!("; {}", tally.skips())
            };
            format!("{text}\n  {} {verdict}{skips}", quoted(&tally.name))
        })
    }
}

impl RelationTally {
    fn doubts(&self) -> impl Iterator<Item = Warning> {
        let name = quoted(&self.name);
        let undefined = self.skipped.get(UNDEFINED).map(|&count| {
            let rows = counted(count, "row");
            Warning::new(
                "undefined-checks",
                format!("{name} is undefined on {rows}; {ONLY_NUMBERS}"),
            )
        });
        let unchanged = (self.checked > 0 && self.unchanged == self.checked).then(|| {
            let message = format!("{name} held only on follow-ups that equal their source");
            Warning::new("unchanged-follow-ups", message)
        });
        undefined.into_iter().chain(unchanged)
    }

    fn skips(&self) -> String {
        let skips = self
            .skipped
            .iter()
            .map(|(reason, &count)| format!("on {} {reason}", counted(count, "row")));
        skips.collect::<Vec<_>>().join("; ")
    }
}

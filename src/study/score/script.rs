//! The line and the function of a mutant, from the script's text in a Stryker report.

use std::ops::Range;

use crate::import::collected::project::Kind;
use crate::javascript::lines::LineIndex;
use crate::javascript::outline;
use crate::matrix::Anchor;
use crate::message::excerpt;

pub struct MutatedScript<'m> {
    lines: Vec<&'m str>,
    /// Each with the positions of its mutants' anchors. None if the script does not parse.
    functions: Vec<(Range<u64>, String)>,
}

impl<'m> MutatedScript<'m> {
    pub fn of(path: &str, text: &'m str) -> Self {
        let index = LineIndex::of(text);
        let position = |byte| {
            let (line, column) = index.position(byte);
            Anchor::position_at(line + 1, column + 1)
        };
        let units = outline::of(path, text).into_iter().flat_map(|module| module.units);
        let functions = units.filter(|unit| unit.outline.kind == Kind::Function);
        let functions =
            functions.map(|it| (position(it.span.start)..position(it.span.end), it.outline.name));
        Self { lines: text.lines().collect(), functions: functions.collect() }
    }

    pub fn line(&self, number: u32) -> Option<String> {
        self.lines.get(number.checked_sub(1)? as usize).copied().map(excerpt)
    }

    /// The innermost.
    pub fn function_at(&self, position: u64) -> Option<&str> {
        let around = self.functions.iter().filter(|(span, _)| span.contains(&position));
        around.max_by_key(|(span, _)| span.start).map(|(_, name)| name.as_str())
    }
}

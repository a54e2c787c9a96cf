//! The decisions of a file, and the names of their branches, such as `5T` or `7:12F`.

use serde::{Deserialize, Serialize};

use super::run::Branch;
use crate::error::{Error, Result};
use crate::message::quoted;

const MOST_SHOWN_CHARS: usize = 70;
const HOW: &str = "write each decision's line and then T or F, as in \"5F 7T\"; \
    --decisions lists them";

#[derive(Deserialize, Serialize)]
pub struct Decision {
    function: String,
    line: u32,
    column: u32,
    kind: String,
    text: String,
}

#[derive(Default, Deserialize)]
pub struct Decisions(Vec<Decision>);

impl Decisions {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn of(&self, branch: Branch) -> &Decision {
        &self.0[branch.decision()]
    }

    pub fn function(&self, decision: usize) -> &str {
        &self.0[decision].function
    }

    /// In the order of the file. A handler is only ever entered, so it has no false branch.
    pub fn branches(&self) -> Vec<Branch> {
        let all = (0..self.len()).flat_map(|at| [Branch::new(at, true), Branch::new(at, false)]);
        let mut all: Vec<_> =
            all.filter(|&branch| branch.outcome() || self.of(branch).kind != "except").collect();
        all.sort_by_key(|&branch| (self.of(branch).line, self.of(branch).column));
        all
    }

    /// With the column only where the line has several.
    fn place(&self, branch: Branch) -> String {
        let Decision { line, column, .. } = self.of(branch);
        match self.0.iter().filter(|other| other.line == *line).count() {
            1 => line.to_string(),
            _ => format!("{line}:{column}"),
        }
    }

    pub fn name(&self, branch: Branch) -> String {
        self.place(branch) + if branch.outcome() { "T" } else { "F" }
    }

    pub fn path(&self, branches: &[Branch]) -> String {
        branches.iter().map(|&branch| self.name(branch)).collect::<Vec<_>>().join(" ")
    }

    /// As in `if a < b`, short, and with nothing that a terminal would obey.
    pub fn source(&self, branch: Branch) -> String {
        let Decision { kind, text, .. } = self.of(branch);
        let mut text = text.chars().map(|c| if c.is_control() { ' ' } else { c });
        let shown: String = text.by_ref().take(MOST_SHOWN_CHARS).collect();
        format!("{kind} {shown}{}", text.next().map_or("", |_| "…")).trim_end().to_owned()
    }

    pub fn table(&self) -> String {
        let (mut text, mut function) = (String::new(), "");
        for branch in self.branches().into_iter().filter(|branch| branch.outcome()) {
            let name = self.function(branch.decision());
            if std::mem::replace(&mut function, name) != name {
                text += &format!("{name}\n");
            }
            text += &format!("  {:<7} {}\n", self.place(branch), self.source(branch));
        }
        text
    }

    pub fn parse(&self, path: &str) -> Result<Vec<Branch>> {
        let (all, mut column, mut target) = (self.branches(), 1, Vec::new());
        for word in path.split(|c: char| c.is_whitespace() || c == ',') {
            if !word.is_empty() {
                let branch = self.find(word, &all);
                target.push(branch.map_err(|error| error.in_file("--target").in_column(column))?);
            }
            column += word.chars().count() + 1;
        }
        if target.is_empty() {
            return Err(Error::new("--target names no decision").fix(HOW));
        }
        Ok(target)
    }

    fn find(&self, word: &str, all: &[Branch]) -> Result<Branch> {
        let (line, column, outcome) = split(word).ok_or_else(|| {
            Error::new(format!("expected a line and T or F, not {}", quoted(word))).fix(HOW)
        })?;
        let is_meant = |branch: &&Branch| {
            let decision = self.of(**branch);
            decision.line == line
                && column.is_none_or(|at| at == decision.column)
                && branch.outcome() == outcome
        };
        match all.iter().filter(is_meant).copied().collect::<Vec<_>>()[..] {
            [branch] => Ok(branch),
            [] => Err(Error::new(format!("there is no branch {}", quoted(word))).fix(HOW)),
            ref several => Err(Error::new(format!("line {line} has several decisions"))
                .fix(format!("write one of {}", self.path(several)))),
        }
    }
}

fn split(word: &str) -> Option<(u32, Option<u32>, bool)> {
    let place = word.strip_suffix(['T', 't', 'F', 'f'])?;
    let (line, column) = match place.split_once(':') {
        Some((line, column)) => (line, Some(column.parse().ok()?)),
        None => (place, None),
    };
    Some((line.parse().ok()?, column, word.ends_with(['T', 't'])))
}

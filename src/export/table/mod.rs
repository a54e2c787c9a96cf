//! Tables of figures for a terminal or a paper. Every string in them stays plain text.

mod latex;
mod markdown;
mod terminal;

use std::io::{self, Write};
use std::ops::Range;

use crate::message::printable;

/// The first column holds names, and the others as a rule figures.
pub struct Table {
    pub caption: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<TextCell>>,
    pub notes: Vec<String>,
}

#[derive(Default)]
pub struct TextCell {
    pub text: String,
    /// It is set in bold, except in a terminal.
    pub is_best: bool,
    /// It gets an asterisk.
    pub is_significant: bool,
    /// Its column is aligned as names are.
    pub is_text: bool,
    /// The parts of `text` that Markdown sets as code, in order.
    pub names: Vec<Range<usize>>,
}

impl TextCell {
    pub fn words(text: impl Into<String>) -> Self {
        Self { is_text: true, ..text.into().into() }
    }

    pub fn and_words(mut self, words: &str) -> Self {
        self.text += words;
        self
    }

    pub fn and_name(mut self, name: &str) -> Self {
        self.names.push(self.text.len()..self.text.len() + name.len());
        self.and_words(name)
    }
}

impl Table {
    pub fn has_figures_in(&self, column: usize) -> bool {
        column > 0 && !self.rows.iter().any(|row| row[column].is_text)
    }
}

impl From<String> for TextCell {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Markup {
    Terminal,
    Markdown,
    /// It needs no package.
    Latex,
    /// LaTeX with the rules of that package.
    Booktabs,
}

type Render = fn(&str) -> String;

/// The tables, and then the `legend` that holds for all.
pub fn write(
    out: &mut dyn Write,
    markup: Markup,
    tables: &[Table],
    legend: &[String],
) -> io::Result<()> {
    let (blocks, line): (Vec<String>, Render) = match markup {
        Markup::Terminal => (tables.iter().map(terminal::table).collect(), printable),
        Markup::Markdown => (tables.iter().map(markdown::table).collect(), markdown::text),
        Markup::Latex => (latex::blocks(tables, &latex::PLAIN), latex::text),
        Markup::Booktabs => (latex::blocks(tables, &latex::BOOKTABS), latex::text),
    };
    blocks.iter().try_for_each(|block| writeln!(out, "{block}\n"))?;
    legend.iter().try_for_each(|each| writeln!(out, "{}", line(each)))
}

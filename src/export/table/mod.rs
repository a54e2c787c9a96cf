//! Tables of figures for a terminal or a paper. Every string in them stays plain text.

mod latex;
mod markdown;
mod terminal;

use std::io::{self, Write};

use crate::message::printable;

/// The first column holds names, and the others figures.
pub struct Table {
    pub caption: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub notes: Vec<String>,
}

#[derive(Clone, Copy)]
pub enum Markup {
    Terminal,
    Markdown,
    Latex,
}

type Render<T> = fn(&T) -> String;

/// The tables, and then the `legend` that holds for all.
pub fn write(
    out: &mut dyn Write,
    markup: Markup,
    tables: &[Table],
    legend: &[String],
) -> io::Result<()> {
    let (table, line): (Render<Table>, Render<str>) = match markup {
        Markup::Terminal => (terminal::table, printable),
        Markup::Markdown => (markdown::table, markdown::text),
        Markup::Latex => (latex::table, latex::text),
    };
    for (count, each) in (1usize..).zip(tables) {
        writeln!(out, "{}\n", table(each))?;
        if matches!(markup, Markup::Latex) && count.is_multiple_of(latex::MOST_WAITING) {
            writeln!(out, "\\clearpage\n")?;
        }
    }
    legend.iter().try_for_each(|each| writeln!(out, "{}", line(each)))
}

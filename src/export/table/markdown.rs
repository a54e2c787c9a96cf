//! A table in GitHub's Markdown.

use super::{Table, TextCell};
use crate::message::printable;

pub fn table(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("\n| {} |", cells.join(" | "));
    let header = line(table.header.iter().map(|heading| text(heading)).collect());
    let rules =
        (0..table.header.len()).map(|at| if table.has_figures_in(at) { "--:|" } else { "---|" });
    let rule = format!("\n|{}", String::from_iter(rules));
    let rows: String = table.rows.iter().map(|row| line(row.iter().map(cell).collect())).collect();
    let notes: String = table.notes.iter().map(|note| format!("\n\n{}", text(note))).collect();
    format!("**{}**\n{header}{rule}{rows}{notes}", text(&table.caption))
}

fn cell(cell: &TextCell) -> String {
    let bold = if cell.is_best { "**" } else { "" };
    let (mut content, mut end) = (String::new(), 0);
    for name in &cell.names {
        content.extend([text(&cell.text[end..name.start]), code(&cell.text[name.clone()])]);
        end = name.end;
    }
    content += &text(&cell.text[end..]);
    format!("{bold}{content}{bold}{}", if cell.is_significant { r"\*" } else { "" })
}

/// Outside code, GitHub makes mentions, links and emoji of `@a`, `#1` and `::bug::`, escaped or not.
fn code(name: &str) -> String {
    // Renderers differ on where a span with one of these ends.
    match name.contains(['`', '|', '<']) || name.is_empty() || name.trim() != name {
        true => format!("<code>{}</code>", text(name)),
        false => format!("`{}`", printable(name)),
    }
}

pub fn text(text: &str) -> String {
    let escaped = |(at, c): (usize, char)| {
        let is_markup = r"\`*_[]<>|~&$#!".contains(c) || (at == 0 && "+-".contains(c));
        is_markup.then_some('\\').into_iter().chain([c])
    };
    let text: String = printable(text).char_indices().flat_map(escaped).collect();
    // A bare address would become a link that shows the backslashes, and `@a` would notify someone.
    text.replace("://", r"\://").replace("www.", r"www\.").replace('@', "@<!-- -->")
}

//! A table in GitHub's Markdown.

use super::Table;
use crate::message::printable;

pub fn table(table: &Table) -> String {
    let row = |cells: &Vec<String>| {
        format!("\n| {} |", cells.iter().map(|cell| text(cell)).collect::<Vec<_>>().join(" | "))
    };
    let rule = format!("\n|---|{}", "--:|".repeat(table.header.len().saturating_sub(1)));
    let rows: String = table.rows.iter().map(row).collect();
    let notes: String = table.notes.iter().map(|note| format!("\n\n{}", text(note))).collect();
    format!("**{}**\n{}{rule}{rows}{notes}", text(&table.caption), row(&table.header))
}

pub fn text(text: &str) -> String {
    let escaped = |(at, c): (usize, char)| {
        let is_markup = r"\`*_[]<>|~&$#!".contains(c) || (at == 0 && "+-".contains(c));
        is_markup.then_some('\\').into_iter().chain([c])
    };
    printable(text).char_indices().flat_map(escaped).collect()
}

//! A LaTeX table that needs no package.

use super::Table;
use crate::message::printable;

/// LaTeX gives up when too many tables wait for a place.
pub const MOST_WAITING: usize = 12;
/// As many figures as fit beside a name in the width of an article.
const MOST_COLUMNS: usize = 6;

pub fn table(table: &Table) -> String {
    let figures: Vec<usize> = (1..table.header.len()).collect();
    let parts = figures.len().div_ceil(MOST_COLUMNS).max(1);
    let parts = figures.chunks(figures.len().div_ceil(parts).max(1));
    let parts: Vec<String> = parts.map(|columns| tabular(table, columns)).collect();
    let notes: String =
        table.notes.iter().map(|note| format!("  \\par {}\n", text(note))).collect();
    format!(
        "\\begin{{table}}[htbp]\n  \\centering\\footnotesize\\setlength{{\\tabcolsep}}{{3pt}}\n  \
         \\caption{{{}}}\n{}{notes}\\end{{table}}",
        text(&table.caption),
        parts.join("  \\par\\medskip\n"),
    )
}

/// The names, and these columns.
fn tabular(table: &Table, columns: &[usize]) -> String {
    // Without the braces, a row that starts with `[` or `*` would be an option of the `\\` above.
    let row = |cells: &Vec<String>| {
        let cells: Vec<String> = [0].iter().chain(columns).map(|&at| text(&cells[at])).collect();
        format!("    {{}}{} \\\\\n", cells.join(" & "))
    };
    let (header, rows) = (row(&table.header), table.rows.iter().map(row).collect::<String>());
    format!(
        "  \\begin{{tabular}}{{l{}}}\n    \\hline\n{header}    \\hline\n{rows}    \\hline\n  \\end{{tabular}}\n",
        "r".repeat(columns.len())
    )
}

pub fn text(text: &str) -> String {
    let escaped = |c| match c {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => r"\textbackslash{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '<' => r"\textless{}".into(),
        '>' => r"\textgreater{}".into(),
        '|' => r"\textbar{}".into(),
        '`' => r"\textasciigrave{}".into(),
        '"' => r"\texttt{\char34}".into(),
        '…' => r"\dots{}".into(),
        // pdfTeX stops at a character for which no package has given it a font.
        foreign if foreign > 'ÿ' => format!("[U+{:04X}]", u32::from(foreign)),
        plain => plain.to_string(),
    };
    printable(text)
        .chars()
        .map(escaped)
        .collect::<String>()
        .replace("--", "-{}-{}")
        .replace("''", "'{}'{}")
}

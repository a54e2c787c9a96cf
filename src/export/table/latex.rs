//! A LaTeX table that needs no package.

use super::{Table, printable};

pub fn table(table: &Table) -> String {
    // Without the braces, a row that starts with `[` or `*` would be an option of the `\\` above.
    let row = |cells: &Vec<String>| {
        let cells: Vec<String> = cells.iter().map(|cell| text(cell)).collect();
        format!("    {{}}{} \\\\\n", cells.join(" & "))
    };
    let columns = "r".repeat(table.header.len().saturating_sub(1));
    let (header, rows) = (row(&table.header), table.rows.iter().map(row).collect::<String>());
    let notes: String =
        table.notes.iter().map(|note| format!("  \\par {}\n", text(note))).collect();
    format!(
        "\\begin{{table}}[htbp]\n  \\centering\\footnotesize\\setlength{{\\tabcolsep}}{{3pt}}\n  \
         \\caption{{{}}}\n  \\begin{{tabular}}{{l{columns}}}\n    \\hline\n{header}    \\hline\n\
         {rows}    \\hline\n  \\end{{tabular}}\n{notes}\\end{{table}}",
        text(&table.caption)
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
        plain => plain.to_string(),
    };
    printable(text).chars().map(escaped).collect()
}

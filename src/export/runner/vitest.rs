//! A script that starts Vitest on the selection.

use super::Dialect;
use super::javascript::{Script, trim};

pub const DIALECT: Dialect = Dialect {
    links: |matrix, _| SCRIPT.links(matrix),
    select: |choice| SCRIPT.select(choice),
    keeps_order: false,
};

const SCRIPT: Script = Script {
    runner: "vitest",
    command: "node",
    // Vite reads a path as a URL.
    not_in_path: &['#', '?'],
    code: include_str!("javascript/vitest.cjs"),
    key: |title| key(title).into(),
};

/// Stryker trims a title, and its parts are joined by ` ` up to Vitest 4 and by ` > ` after.
fn key(title: &str) -> String {
    let words: Vec<&str> = trim(title).split(' ').filter(|&word| word != ">").collect();
    trim(&words.join(" ")).to_owned()
}

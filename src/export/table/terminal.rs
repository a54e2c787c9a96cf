//! A table in aligned columns.

use comfy_table::{CellAlignment, presets};

use super::Table;
use crate::message::printable;

pub fn table(table: &Table) -> String {
    let mut grid = comfy_table::Table::new();
    grid.load_style(presets::NOTHING);
    for row in [&table.header].into_iter().chain(&table.rows) {
        grid.add_row(row.iter().map(|cell| printable(cell)));
    }
    grid.column_iter_mut()
        .skip(1)
        .for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    let notes = table.notes.iter().map(|note| printable(note));
    [printable(&table.caption), grid.trim_fmt()]
        .into_iter()
        .chain(notes)
        .collect::<Vec<_>>()
        .join("\n")
}

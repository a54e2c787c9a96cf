//! Checks finished rows from scratch. It shares no counts, tables or solver with the search.

use super::space::{Row, Space, Tuple, extends};

/// Every row is valid, every seed is in its row, and every tuple with at most one invalid value is
/// either covered or among the ascending `ruled_out`, never both.
pub fn check(
    space: &Space,
    sets: &[Vec<usize>],
    rows: &[Row],
    ruled_out: &[Tuple],
    seeded: &[(&Row, usize)],
) -> Result<(), &'static str> {
    let mut invalid_columns = Vec::new();
    for row in rows {
        invalid_columns.push(check_row(space, row)?);
    }
    if !seeded.iter().all(|&(seed, row)| rows.get(row).is_some_and(|row| extends(row, seed))) {
        return Err("a seed row is missing");
    }
    let mut ruled_out = ruled_out.iter().peekable();
    for (number, set) in sets.iter().enumerate() {
        // For each tuple in the order of their codes, its invalid values.
        let mut invalid_counts = vec![0];
        for &column in set {
            let flags = &space.columns[column].is_invalid;
            let extend = |count: usize| flags.iter().map(move |&flag| count + usize::from(flag));
            invalid_counts = invalid_counts.into_iter().flat_map(extend).collect();
        }
        let mut is_covered = vec![false; invalid_counts.len()];
        for (row, invalid) in rows.iter().zip(&invalid_columns) {
            // An invalid value masks whatever else its row holds.
            if invalid.is_none_or(|column| set.contains(&column)) {
                let append = |code, &at: &usize| code * space.columns[at].size() + row[at] as usize;
                is_covered[set.iter().fold(0, append)] = true;
            }
        }
        for code in (0..is_covered.len()).filter(|&code| invalid_counts[code] <= 1) {
            let tuple = Tuple { set: number as u32, code: code as u32 };
            match (is_covered[code], ruled_out.next_if_eq(&&tuple).is_some()) {
                (false, false) => return Err("a combination is not covered"),
                (true, true) => return Err("a combination is both covered and ruled out"),
                _ => {}
            }
        }
    }
    ruled_out.next().map_or(Ok(()), |_| Err("an unknown combination is ruled out"))
}

/// Gives the column of the row's invalid value.
fn check_row(space: &Space, row: &Row) -> Result<Option<usize>, &'static str> {
    let columns = &space.columns;
    if row.len() != columns.len()
        || row.iter().zip(columns).any(|(&at, column)| at as usize >= column.size())
    {
        return Err("a row lacks a value");
    }
    for rule in &space.rules {
        let cells: Row = rule.scope.iter().map(|&column| row[column]).collect();
        if (rule.test)(&cells) != Some(true) {
            return Err("a row breaks a constraint");
        }
    }
    let mut invalid = (0..row.len()).filter(|&at| columns[at].is_invalid[row[at] as usize]);
    match (invalid.next(), invalid.next()) {
        (column, None) => Ok(column),
        _ => Err("a row has two invalid values"),
    }
}

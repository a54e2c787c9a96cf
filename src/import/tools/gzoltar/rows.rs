//! `matrix.txt`: for each test a line of `0` and `1`, and then `+` if it passed or `-` if not.

use std::io::BufRead;

use crate::bits::{Id, RequirementId, Sets, TestId};
use crate::error::{Error, Result};
use crate::import::text::for_each_line;
use crate::message::{counted, quoted};

pub struct SpectrumRows {
    pub hits: Sets<TestId, RequirementId>,
    pub are_failing: Vec<bool>,
}

pub fn is_recognised(head: &str) -> bool {
    /// A row this long has its outcome out of view, and could be no other format's.
    const LONG_ROW_BYTES: usize = 60_000;
    let row = head.trim_start().lines().next().unwrap_or("").trim_end();
    let cells = row.strip_suffix(" +").or_else(|| row.strip_suffix(" -"));
    cells
        .or((row.len() > LONG_ROW_BYTES).then_some(row))
        .is_some_and(|cells| cells.split_ascii_whitespace().all(|cell| matches!(cell, "0" | "1")))
}

pub fn read(input: impl BufRead) -> Result<SpectrumRows> {
    let mut rows: Option<SpectrumRows> = None;
    let mut hits = Vec::new();
    for_each_line(input, |_, text| {
        if text.trim().is_empty() {
            return Ok(());
        }
        hits.clear();
        let (width, is_failing) = parse(text, &mut hits)?;
        let rows = rows.get_or_insert_with(|| SpectrumRows {
            hits: Sets::new(width),
            are_failing: Vec::new(),
        });
        if width != rows.hits.universe() {
            let (found, first) =
                (counted(width, "column"), counted(rows.hits.universe(), "column"));
            return Err(Error::new(format!("this row has {found}, but the first has {first}"))
                .fix("write the report again"));
        }
        rows.hits.push_unsorted(&mut hits);
        rows.are_failing.push(is_failing);
        Ok(())
    })?;
    rows.ok_or_else(|| {
        Error::new("this matrix has no rows").fix("check that GZoltar found and ran the tests")
    })
}

/// Returns the row's width and whether its test failed.
fn parse(text: &str, hits: &mut Vec<RequirementId>) -> Result<(usize, bool)> {
    let mut cells = text.split_ascii_whitespace();
    let is_failing = match cells.next_back() {
        Some("+") => false,
        Some("-") => true,
        _ => {
            return Err(Error::new("this row does not end in + or -")
                .fix("check that the file is not cut short"));
        }
    };
    let mut width = 0;
    for cell in cells {
        match cell {
            "0" => {}
            "1" => hits.push(RequirementId::new(width)),
            _ => {
                return Err(Error::new(format!("{} is neither 0 nor 1", quoted(cell)))
                    .in_column(width + 1)
                    .fix("write the report again"));
            }
        }
        width += 1;
    }
    Ok((width, is_failing))
}

//! What a label shows of its requirement. That is all there is for a matrix of format 1, or one
//! whose companion file is missing.

use crate::javascript::sources::EXTENSIONS;
use crate::matrix::Place;

/// Reads `package/module.py:LINE:COLUMN OPERATOR: CHANGE`, or the same of another language's file.
pub fn place(label: &str) -> Option<Place<'_>> {
    let ends_a_path = |&colon: &usize| {
        let extension = label[..colon].rsplit_once('.').unwrap_or_default().1;
        ["py", "rs"].contains(&extension) || EXTENSIONS.contains(&extension)
    };
    let end = label.match_indices(':').map(|(colon, _)| colon).find(ends_a_path)?;
    let (file, rest) = label.split_at(end);
    let (line, rest) = rest[1..].split_once(':')?;
    let (column, rest) = rest.split_once(' ')?;
    let (operator, _) = rest.split_once(": ")?;
    let is_word =
        operator.trim_end_matches(" (contract)").bytes().all(|byte| byte.is_ascii_lowercase());
    let line = line.parse().ok().filter(|_| is_word && column.parse::<u32>().is_ok())?;
    Some(Place { file, line, operator })
}

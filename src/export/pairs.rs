//! A matrix as CSV in the pairs layout.

use std::io::{self, Write};

use rustc_hash::{FxHashMap, FxHashSet};

use super::cell::name_cell;
use crate::bits::{Mask, Per, RequirementId, ids};
use crate::matrix::Matrix;

pub fn write(out: &mut dyn Write, matrix: &Matrix) -> io::Result<()> {
    let labels = distinct_labels(matrix);
    let if_costs = |text| if matrix.costs.is_some() { text } else { "" };
    writeln!(out, "test,requirement{}", if_costs(",cost"))?;
    let mut unhit = Mask::full(labels.len());
    for test in ids(matrix.tests.len()) {
        let name = name_cell(matrix.tests.get(test));
        let cost =
            matrix.costs.as_ref().map_or(String::new(), |costs| format!(",{}", costs.of(test)));
        if matrix.rows.size(test) == 0 {
            writeln!(out, "{name},{cost}")?;
        }
        for requirement in matrix.rows.get(test).iter() {
            unhit.remove(requirement);
            writeln!(out, "{name},{}{cost}", labels[requirement])?;
        }
    }
    unhit
        .iter()
        .try_for_each(|requirement| writeln!(out, ",{}{}", labels[requirement], if_costs(",")))
}

/// In pairs a requirement is its label, so equal or empty labels would lose requirements.
fn distinct_labels(matrix: &Matrix) -> Per<RequirementId, String> {
    let given: FxHashSet<&str> = matrix.requirements().collect();
    let mut uses = FxHashMap::default();
    let distinct = |label| {
        let uses: &mut usize = uses.entry(label).or_default();
        loop {
            *uses += 1;
            if *uses == 1 && !str::is_empty(label) {
                return name_cell(label).into_owned();
            }
            let numbered = format!("{label}#{uses}");
            if !given.contains(numbered.as_str()) {
                return name_cell(&numbered).into_owned();
            }
        }
    };
    matrix.requirements().map(distinct).collect()
}

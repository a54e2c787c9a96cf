//! Which tests use code that has no probes, by the names that their functions mention.

use rustc_hash::FxHashSet;

use super::records::Records;
use super::subject::{Role, Subject};
use crate::import::collected::Keep;

/// Takes the mutants of these units out of the requirements, since nothing shows who may infect them.
/// Marks the tests that may use the units or the names.
pub fn leave_alone(
    subject: &mut Subject,
    records: &mut Records,
    units: &[usize],
    names: &[String],
) {
    let is_alone: FxHashSet<usize> = units.iter().copied().collect();
    for site in subject
        .sites
        .iter_mut()
        .filter(|site| site.role == Role::Mutant && is_alone.contains(&site.unit))
    {
        site.role = Role::LeftOut;
    }
    let defined = units.iter().flat_map(|&unit| &subject.units[unit].defines);
    let mut names: FxHashSet<&String> = defined.chain(names).collect();
    // A table or an import gives such code further names.
    let mut is_user = vec![false; subject.units.len()];
    let mut known = 0;
    while std::mem::replace(&mut known, names.len()) < names.len() {
        for (unit, is_user) in subject.units.iter().zip(&mut is_user) {
            *is_user = unit.uses.iter().any(|name| names.contains(name));
            names.extend(unit.defines.iter().filter(|_| *is_user && !unit.is_function));
        }
    }
    for record in records.tests.iter_mut().filter(|record| record.has_passed()) {
        if record.reached().any(|site| is_user[subject.sites[site].unit]) {
            record.keep = Some(Keep::Uninstrumented);
        }
    }
}

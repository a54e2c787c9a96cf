//! Which tests an edited file has lost and gained, as far as its text shows their titles.

use std::collections::BTreeSet;

use crate::impact::code::{CodeUnit, Codebase};
use crate::impact::diff::UnitChange;
use crate::javascript::{TitlePattern, is_literal, test_name};

/// One call that declares tests.
struct Declaration {
    pattern: TitlePattern,
    /// If its title is computed, it declared only the tests that reached a function in its unit.
    reached_by: Option<BTreeSet<usize>>,
}

/// The measured tests whose calls are gone, and which no other call may declare now.
pub(in crate::impact) fn gone_tests(code: &Codebase<'_>, file: usize) -> Vec<usize> {
    let (mut removed, mut kept, mut added) = (Vec::new(), Vec::new(), Vec::new());
    // Of two calls that look alike, nothing tells which is the one that has gone.
    let units = &code.files[file].units;
    let remaining = BTreeSet::from_iter(units.iter().flat_map(|&at| titles(&code.units[at]).1));
    for &at in units {
        let (before, now) = titles(&code.units[at]);
        for title in before {
            let tests = || code.functions_in(at).flat_map(|it| code.units[it].tests()).collect();
            let reached_by = (!is_literal(title)).then(tests);
            let declaration = Declaration { pattern: TitlePattern::new(title), reached_by };
            if remaining.contains(title) { &mut kept } else { &mut removed }.push(declaration);
        }
        let new = now.iter().filter(|title| !before.contains(title));
        added.extend(new.map(|title| TitlePattern::new(title)));
    }
    if removed.is_empty() || may_call_a_new_helper(code, file) {
        return Vec::new();
    }
    let is_gone = |test: &usize| {
        let title = title_of(code, *test);
        let declared = |it: &Declaration| {
            it.reached_by.as_ref().is_none_or(|tests| tests.contains(test))
                && it.pattern.matches(title)
        };
        removed.iter().any(declared)
            && !kept.iter().any(declared)
            && !added.iter().any(|pattern| pattern.matches(title))
    };
    code.files[file].tests.iter().copied().filter(is_gone).collect()
}

/// The names of those whose titles are written out.
pub(in crate::impact) fn new_tests(code: &Codebase<'_>, file: usize) -> Vec<String> {
    let file = &code.files[file];
    let mut known = BTreeSet::from_iter(file.tests.iter().map(|&test| code.tests[test].clone()));
    let added = file.units.iter().flat_map(|&at| {
        let (before, now) = titles(&code.units[at]);
        now.iter().filter(|title| is_literal(title) && !before.contains(title))
    });
    let names = added.map(|title| test_name(file.path, title));
    names.filter(|name| known.insert(name.clone())).collect()
}

/// The measured tests of its file whose titles the unit may now give to other tests.
pub(super) fn namesakes(code: &Codebase<'_>, unit: &CodeUnit<'_>) -> Vec<usize> {
    let patterns = titles(unit).1.iter().map(|title| TitlePattern::new(title));
    let matching = |pattern: TitlePattern| {
        let tests = code.files[unit.file].tests.iter().copied();
        tests.filter(move |&test| pattern.matches(title_of(code, test)))
    };
    patterns.flat_map(matching).collect()
}

fn title_of<'a>(code: &Codebase<'a>, test: usize) -> &'a str {
    code.tests[test].split_once("::").unwrap_or_default().1
}

/// As they were, and as they are.
fn titles<'a>(unit: &CodeUnit<'a>) -> (&'a [String], &'a [String]) {
    let is_there = unit.change != Some(UnitChange::Removed);
    (
        unit.old.map_or(&[], |old| &old.outline.titles),
        if is_there { &unit.outline.titles } else { &[] },
    )
}

/// Whether it has a new statement that may declare tests in another file, to which they have moved.
fn may_call_a_new_helper(code: &Codebase<'_>, file: usize) -> bool {
    let units = || code.files[file].units.iter().map(|&at| &code.units[at]);
    let before = BTreeSet::from_iter(units().filter_map(|it| Some(&it.old?.outline.fingerprint)));
    units().any(|it| it.outline.is_opaque && !before.contains(&it.outline.fingerprint))
}

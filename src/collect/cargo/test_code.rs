//! What a test's own code shows: whether it checks anything, and whether it is about code with no mutants.

use std::collections::BTreeSet;

use super::sources::SourceFile;
use crate::collect::records::TestRecord;
use crate::collect::subject::Subject;
use crate::import::collected::Keep;
use crate::import::collected::project::{Kind, Outline};

/// Any other macro may check something.
const INERT_MACROS: [&str; 8] =
    ["vec!", "format!", "print!", "println!", "eprint!", "eprintln!", "dbg!", "matches!"];
/// A name with one of these in it may.
const CHECKS: [&str; 9] =
    ["assert", "unwrap", "expect", "panic", "check", "verify", "success", "failure", "?"];
/// These make tests take turns within one process, and no longer do once each has its own.
const TURN_TAKING: [&str; 2] = ["serial", "sequential"];

pub struct TestCode<'a> {
    /// The names of the logic that has no mutants, and those that test code gives to what it makes of it.
    unseen: BTreeSet<&'a str>,
    /// Those of the source's other functions.
    measured: BTreeSet<&'a str>,
    /// Whether a macro among the tests uses one.
    is_in_macro: bool,
}

fn mentions(outline: &Outline) -> impl Iterator<Item = &str> + Clone {
    outline.uses.split(' ').chain(outline.body_uses.split(' '))
}

impl<'a> TestCode<'a> {
    pub fn of(files: &'a [SourceFile]) -> Self {
        let (of_tests, of_source): (Vec<_>, Vec<_>) =
            files.iter().flat_map(|file| &file.units).partition(|unit| unit.outline.is_for_tests);
        let mut unseen =
            BTreeSet::from_iter(of_source.iter().flat_map(|unit| &unit.unseen).map(|it| &**it));
        let items =
            of_tests.iter().map(|unit| &unit.outline).filter(|it| it.kind == Kind::Statement);
        let (mut known, mut is_in_macro) = (0, false);
        while std::mem::replace(&mut known, unseen.len()) < unseen.len() {
            for item in items.clone() {
                if mentions(item).any(|name| unseen.contains(name)) {
                    unseen.extend(item.defines.split_ascii_whitespace());
                    is_in_macro |= item.is_opaque;
                }
            }
        }
        let measured =
            of_source.iter().filter(|it| it.unseen.is_empty() && it.outline.kind == Kind::Function);
        Self { unseen, measured: measured.map(|it| it.outline.own_name()).collect(), is_in_macro }
    }

    /// Says whether the test must not run beside another.
    pub fn judge(&self, record: &mut TestRecord, subject: &Subject, name: &str) -> bool {
        let units = BTreeSet::from_iter(record.hits.iter().map(|&site| subject.sites[site].unit));
        let outlines = units.iter().map(|&unit| &subject.units[unit].outline);
        let test_functions = Vec::from_iter(
            outlines.clone().filter(|it| it.is_for_tests && it.kind == Kind::Function),
        );
        let names = || test_functions.iter().flat_map(|it| mentions(it));
        let may_check = |name: &str| {
            name.ends_with('!') && !INERT_MACROS.contains(&name)
                || name == "Result"
                || CHECKS.iter().any(|it| name.contains(it))
        };
        // Then a macro has made it.
        let is_unread = !test_functions.iter().any(|it| it.is_rust_test(name));
        record.has_checked = is_unread || names().any(may_check);
        // A name as common as `new` most likely means the function that the test was seen to enter.
        let entered = BTreeSet::from_iter(outlines.map(Outline::own_name));
        let is_unseen = |name| {
            self.unseen.contains(name) && !(entered.contains(name) && self.measured.contains(name))
        };
        let is_about_unseen = is_unread && self.is_in_macro || names().any(is_unseen);
        record.keep = is_about_unseen.then_some(Keep::Uninstrumented);
        test_functions.iter().any(|it| it.uses.split(' ').any(|name| TURN_TAKING.contains(&name)))
    }
}

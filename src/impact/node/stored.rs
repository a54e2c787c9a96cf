//! A later test may get from a variable what an affected test has put there.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::bindings::Bindings;
use crate::export::runner::node_id;
use crate::impact::code::{Codebase, words};
use crate::impact::need::Share;
use crate::impact::spread::Propagation;
use crate::javascript::outline::FIXTURE;

pub struct StoredResults<'a> {
    code: &'a Codebase<'a>,
    /// The functions that change a variable from outside.
    writers: Vec<usize>,
    /// For each name, the functions that use it, alone or as a property.
    callers: FxHashMap<&'a str, BTreeSet<usize>>,
    /// The tests of the files that are not isolated from each other.
    sharing: BTreeSet<usize>,
}

/// The affected tests of one file.
struct Producers<'p> {
    first: usize,
    is_only_one: bool,
    /// Those of every file.
    all: &'p BTreeSet<usize>,
    rest_of_file: Range<usize>,
    /// The tests that may run in the same process, in any order.
    sharing: Option<&'p BTreeSet<usize>>,
}

impl Producers<'_> {
    /// Whether this test is not affected itself, and may find what these have left.
    fn serve(&self, test: usize) -> bool {
        !self.all.contains(&test)
            && (self.rest_of_file.contains(&test)
                || self.sharing.is_some_and(|it| it.contains(&test)))
    }
}

/// Some later tests, and how many of them have to run.
type Served = (Vec<usize>, Share);

impl<'a> StoredResults<'a> {
    pub fn of(code: &'a Codebase<'a>) -> Self {
        let (writers, callers, sharing) = Default::default();
        let mut stored = Self { code, writers, callers, sharing };
        // Without isolation, the tests of other files count among a test file's loaders.
        for (at, file) in code.files.iter().enumerate().filter(|(_, it)| it.is_for_tests) {
            if file.tests.first().is_some_and(|test| !stored.sharing.contains(test)) {
                let loaders = Some(code.loaders(at)).filter(|it| it.len() > file.tests.len());
                stored.sharing.extend(loaders.unwrap_or_default());
            }
        }
        for (at, unit) in code.units.iter().enumerate() {
            stored.writers.extend((!unit.outline.body_writes.is_empty()).then_some(at));
            for name in words(&unit.outline.body_uses).filter_map(|it| it.rsplit('.').next()) {
                stored.callers.entry(name).or_default().insert(at);
            }
        }
        stored
    }

    /// These tests get another result from the function, or else from a file.
    pub fn follow(
        &self,
        function: Option<usize>,
        tests: &BTreeSet<usize>,
        bindings: &Bindings<'_>,
        spread: &mut Propagation<'_>,
    ) {
        let code = self.code;
        let callers = function.and_then(|it| self.callers.get(code.units[it].outline.own_name()));
        let mut need = |holder: usize, (tests, share): Served| {
            spread.need(format!("may get what {} has stored", code.label(holder)), tests, share)
        };
        for producers in self.by_file(tests) {
            for &caller in callers.into_iter().flatten() {
                if let Some(served) = self.by_caller(caller, &producers) {
                    need(caller, served);
                }
            }
            for &writer in &self.writers {
                let has_result = function.is_none_or(|it| {
                    it == writer || callers.is_some_and(|it| it.contains(&writer))
                });
                let served = match &*code.units[writer].outline.body_writes {
                    FIXTURE => self.by_fixture(writer, &producers),
                    _ => self.by_variable(writer, has_result, &producers, bindings),
                };
                if let Some(served) = served {
                    need(writer, served);
                }
            }
        }
    }

    fn by_file<'p>(&'p self, all: &'p BTreeSet<usize>) -> Vec<Producers<'p>> {
        let file_of = |test: usize| node_id::file(&self.code.tests[test]);
        let producers = |of_file: &[usize]| {
            let (first, count) = (of_file[0], self.code.tests.len());
            let end = (first..count).find(|&it| file_of(it) != file_of(first)).unwrap_or(count);
            let sharing = Some(&self.sharing).filter(|it| it.contains(&first));
            Producers {
                first,
                is_only_one: of_file.len() == 1,
                all,
                rest_of_file: first..end,
                sharing,
            }
        };
        let tests = Vec::from_iter(all.iter().copied());
        tests.chunk_by(|&a, &b| file_of(a) == file_of(b)).map(producers).collect()
    }

    /// A caller that ran the function for one test only may have stored the result by any means.
    fn by_caller(&self, caller: usize, producers: &Producers<'_>) -> Option<Served> {
        let tests = || self.code.units[caller].tests();
        (producers.is_only_one && tests().any(|it| it == producers.first))
            .then(|| (tests().filter(|&it| producers.serve(it)).collect(), Share::Few))
    }

    /// Nothing shows which later tests take a fixture that is set up once for their file.
    fn by_fixture(&self, fixture: usize, producers: &Producers<'_>) -> Option<Served> {
        let has_run = self.code.units[fixture].tests().any(|it| it == producers.first);
        let served = (0..self.code.tests.len()).filter(|&it| producers.serve(it));
        has_run.then(|| (served.collect(), Share::All))
    }

    /// Those that read what the writer sets, if it has the result at first hand or fills a cache.
    fn by_variable(
        &self,
        writer: usize,
        has_result: bool,
        producers: &Producers<'_>,
        bindings: &Bindings<'_>,
    ) -> Option<Served> {
        let writer = &self.code.units[writer];
        let way = writer.old?.reach.iter().find(|way| way.contains(producers.first))?;
        // Only the first to ask fills a cache, and it takes another way than the rest.
        let has_filled = producers.is_only_one && !way.iter().any(|it| producers.serve(it));
        let share = if has_filled { Some(Share::All) } else { has_result.then_some(Share::Few) }?;
        let names = words(&writer.outline.body_writes).map(|name| (writer.file, name.to_owned()));
        let readers = names.flat_map(|name| bindings.users(&name).0);
        let tests = readers.flat_map(|reader| self.code.units[reader].tests());
        Some((tests.filter(|&it| producers.serve(it)).collect(), share))
    }
}

//! The cases whose names do not tell their method: display names, and those of a whole class.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Java, is_renamed, outermost, owner};
use crate::import::costs::junit::JunitCase;
use crate::import::costs::junit::ledger::{CaseGroup, CaseLedger, CaseOutcomes};
use crate::import::costs::junit::member::{is_identifier, leading_digits};
use crate::matrix::{Cost, TestOutcome};

/// What Gradle and Surefire call the set-up or the tear-down of a class that failed in it.
const FIXTURE_NAMES: [&str; 4] = ["", "initializationError", "executionError", "classMethod"];

/// For each class, the time and the outcomes of the cases whose tests have no name.
pub type Unnamed<'a> = BTreeMap<&'a str, (Option<Cost>, CaseOutcomes)>;

fn add_unnamed<'a>(
    all: &mut Unnamed<'a>,
    class: &'a str,
    time: Option<Cost>,
    outcomes: CaseOutcomes,
) {
    let (seconds, known) = all.entry(class).or_default();
    *seconds = seconds.iter().copied().chain(time).reduce(Cost::plus);
    known.add(outcomes);
}

impl Java {
    /// A class that failed or was skipped as a whole is one case, and its tests may have none.
    pub(super) fn blame_fixtures<'a>(
        &self,
        ledger: &mut CaseLedger<'a>,
        unnamed: &mut Unnamed<'a>,
    ) {
        let mut by_class: FxHashMap<&str, CaseOutcomes> = FxHashMap::default();
        for at in ledger.free_cases().collect::<Vec<_>>() {
            let case = &ledger.cases[at];
            let is_fixture = case.name == case.class || FIXTURE_NAMES.contains(&&*case.name);
            if let Some(class) =
                owner(case).filter(|_| is_fixture && case.outcome != TestOutcome::Passed)
            {
                by_class.entry(class).or_default().add(CaseOutcomes::of(case));
                add_unnamed(unnamed, class, case.seconds, CaseOutcomes::of(case));
                ledger.set_aside(at);
            }
        }
        for (test, member) in self.members() {
            let outer = member.class.match_indices('$').map(|(end, _)| &member.class[..end]);
            for outcomes in outer.chain([&*member.class]).filter_map(|class| by_class.get(class)) {
                ledger.tell(&[test], *outcomes);
            }
        }
    }

    /// Such a case belongs to one of its class's tests that have no case, or to a test that the
    /// input lacks. Only the counts tell which.
    pub(super) fn match_display_names<'a>(
        &self,
        ledger: &mut CaseLedger<'a>,
        unnamed: &mut Unnamed<'a>,
    ) {
        let cases = ledger.cases;
        // Where a method is written as `m()`, a bare word is none.
        let in_brackets = cases.iter().filter(|case| case.name.ends_with("()"));
        let bracketing: FxHashSet<&str> = in_brackets.map(|case| &*case.class).collect();
        let is_display_name = |at: usize| {
            let (case, member) = (&cases[at], &self.cases[at]);
            let is_bare = member.method == case.name && bracketing.contains(&*case.class);
            let is_call = is_identifier(&member.method) || case.name.ends_with("()");
            is_renamed(case) || is_bare || !is_call
        };
        let methods = || self.members().filter(|(_, member)| !member.method.is_empty());
        let with_methods: FxHashSet<&str> = methods().map(|(_, member)| &*member.class).collect();
        let wholes = self.members().filter(|(_, member)| member.method.is_empty());
        let wholes: FxHashSet<&str> = wholes.map(|(_, member)| &*member.class).collect();
        let mut pools: BTreeMap<&str, CaseGroup> = BTreeMap::new();
        for at in ledger.free_cases().filter(|&at| is_display_name(at)) {
            let Some(declaring) = owner(&cases[at]) else { continue };
            let is_known = |class| with_methods.contains(class) || wholes.contains(class);
            let class = if is_known(declaring) { declaring } else { outermost(declaring) };
            // A class that is known only as a whole takes all of its cases.
            if with_methods.contains(class) || !wholes.contains(class) {
                pools.entry(class).or_default().cases.push(at);
            }
        }
        for test in ledger.unmatched_tests() {
            let Some(member) = self.tests[test].as_ref().filter(|it| !it.method.is_empty()) else {
                continue;
            };
            let has_pool = pools.contains_key(&*member.class);
            let class = if has_pool { &member.class } else { outermost(&member.class) };
            if let Some(pool) = pools.get_mut(class) {
                pool.tests.push(test);
            }
        }
        for (class, pool) in pools {
            let parts = self.by_index(&pool, cases);
            let is_clear = parts.iter().all(|part| part.tests.len() == part.cases.len());
            if !is_clear {
                let outcomes = ledger.outcomes(&pool.cases).blurred();
                ledger.tell(&pool.tests, outcomes);
                add_unnamed(unnamed, class, Some(Cost::default()), outcomes);
            }
            for part @ CaseGroup { tests, cases } in
                parts.iter().filter(|part| !part.cases.is_empty())
            {
                if is_clear {
                    ledger.tell_of(part);
                }
                let each = ledger.charge(tests, cases, tests.len().max(cases.len()));
                if cases.len() > tests.len() {
                    let rest = each.map(|each| each.times((cases.len() - tests.len()) as u64));
                    add_unnamed(unnamed, class, rest, CaseOutcomes::default());
                }
            }
        }
    }

    /// Sets apart the invocations of each number that has enough cases, such as `[2] x`.
    fn by_index(&self, pool: &CaseGroup, cases: &[JunitCase]) -> Vec<CaseGroup> {
        let mut parts: BTreeMap<Option<u64>, CaseGroup> = BTreeMap::new();
        for &test in &pool.tests {
            parts.entry(self.index_of(test)).or_default().tests.push(test);
        }
        for &at in &pool.cases {
            let rest = ["[", "repetition "].iter().find_map(|it| cases[at].name.strip_prefix(it));
            let index = rest.and_then(|rest| leading_digits(rest).parse().ok());
            parts.entry(index).or_default().cases.push(at);
        }
        let (mut numbered, mut rest) = (Vec::new(), CaseGroup::default());
        for (index, part) in parts {
            if index.is_some() && (1..=part.cases.len()).contains(&part.tests.len()) {
                numbered.push(part);
            } else {
                rest.tests.extend(part.tests);
                rest.cases.extend(part.cases);
            }
        }
        numbered.push(rest);
        numbered
    }
}

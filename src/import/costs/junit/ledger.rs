//! Which cases are still free, and what each test has been charged and told.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::JunitCase;
use crate::bits::{Per, TestId};
use crate::import::costs::Times;
use crate::matrix::{Cost, Matrix, TestOutcome, Unseen};
use crate::message::{Warning, counted, examples};

/// The worst outcome of some cases.
#[derive(Clone, Copy, Default)]
pub struct CaseOutcomes {
    worst: Option<TestOutcome>,
    /// Of the cases that may have skipped only a subtest, and are not in `worst`.
    has_doubtful_skip: bool,
}

impl CaseOutcomes {
    pub fn of(case: &JunitCase) -> Self {
        let has_doubtful_skip = case.outcome == TestOutcome::Skipped && case.may_have_passed;
        Self { worst: Some(case.outcome).filter(|_| !has_doubtful_skip), has_doubtful_skip }
    }

    pub fn add(&mut self, other: Self) {
        self.worst = self.worst.max(other.worst);
        self.has_doubtful_skip |= other.has_doubtful_skip;
    }

    /// For a test that may own these cases, or others. It must not be called failing on a guess,
    /// since `--forbid-failing` would drop it.
    pub fn blurred(self) -> Self {
        let worst = if self.has_doubtful_skip { Some(TestOutcome::Unclear) } else { self.worst };
        Self { worst: worst.min(Some(TestOutcome::Unclear)), has_doubtful_skip: false }
    }
}

#[derive(Clone, Default)]
struct Account {
    seconds: Option<Cost>,
    outcomes: CaseOutcomes,
    /// One of the cases that it was charged for.
    case: Option<usize>,
    has_only_a_share: bool,
}

/// Tests, and the positions of the cases that are theirs.
#[derive(Default)]
pub struct CaseGroup {
    pub tests: Vec<TestId>,
    pub cases: Vec<usize>,
}

pub struct CaseLedger<'a> {
    pub cases: &'a [JunitCase],
    is_free: Vec<bool>,
    accounts: Per<TestId, Account>,
}

impl<'a> CaseLedger<'a> {
    pub fn new(tests: usize, cases: &'a [JunitCase]) -> Self {
        let accounts = Per::filled(Account::default(), tests);
        Self { cases, is_free: vec![true; cases.len()], accounts }
    }

    pub fn free_cases(&self) -> impl Iterator<Item = usize> {
        (0..self.cases.len()).filter(|&at| self.is_free[at])
    }

    pub fn unmatched_tests(&self) -> impl Iterator<Item = TestId> {
        self.accounts.entries().filter(|(_, account)| account.case.is_none()).map(|(test, _)| test)
    }

    pub fn matches(&self) -> impl Iterator<Item = (TestId, &'a JunitCase)> {
        self.accounts
            .entries()
            .filter_map(|(test, account)| Some((test, &self.cases[account.case?])))
    }

    /// The unmatched tests and the free cases with each key that has both.
    pub fn groups<K: Hash + Eq>(
        &self,
        of_test: impl Fn(TestId) -> Option<K>,
        of_case: impl Fn(usize) -> Option<K>,
    ) -> Vec<CaseGroup> {
        let mut groups: FxHashMap<K, CaseGroup> = FxHashMap::default();
        for (key, test) in self.unmatched_tests().filter_map(|test| Some((of_test(test)?, test))) {
            groups.entry(key).or_default().tests.push(test);
        }
        for at in self.free_cases().take_while(|_| !groups.is_empty()).collect::<Vec<_>>() {
            if let Some(group) = of_case(at).and_then(|key| groups.get_mut(&key)) {
                group.cases.push(at);
            }
        }
        groups.into_values().filter(|group| !group.cases.is_empty()).collect()
    }

    /// Matches the unmatched tests with the free cases that have their keys.
    pub fn round<K: Hash + Eq>(
        &mut self,
        of_test: impl Fn(TestId) -> Option<K>,
        of_case: impl Fn(usize) -> Option<K>,
    ) {
        for group in self.groups(of_test, of_case) {
            self.settle(&group);
        }
    }

    pub fn settle(&mut self, group: &CaseGroup) {
        let CaseGroup { tests, cases } = group;
        self.tell_of(group);
        let are_namesakes =
            cases.iter().all(|&at| self.cases[at].name == self.cases[cases[0]].name);
        if tests.len() == cases.len() && are_namesakes {
            // Reports and JUnit files both list them in the order of the run.
            for (&test, &at) in tests.iter().zip(cases) {
                self.charge(&[test], &[at], 1);
            }
        } else {
            self.charge(tests, cases, tests.len());
        }
    }

    /// Splits the cases' time into `parts`, and gives each test one. Returns that part.
    pub fn charge(&mut self, tests: &[TestId], cases: &[usize], parts: usize) -> Option<Cost> {
        let total = cases.iter().filter_map(|&at| self.cases[at].seconds).reduce(Cost::plus);
        let part = total.map(|total| share(total, parts));
        for &test in tests {
            let account = self.accounts.grown_to(test);
            account.case = account.case.or(cases.first().copied());
            account.has_only_a_share |= parts > 1;
            self.add_time(test, part);
        }
        cases.iter().for_each(|&at| self.set_aside(at));
        part
    }

    pub fn add_time(&mut self, test: TestId, time: Option<Cost>) {
        let seconds = &mut self.accounts.grown_to(test).seconds;
        *seconds = seconds.iter().copied().chain(time).reduce(Cost::plus);
    }

    pub fn set_aside(&mut self, case: usize) {
        self.is_free[case] = false;
    }

    pub fn outcomes(&self, cases: &[usize]) -> CaseOutcomes {
        let mut outcomes = CaseOutcomes::default();
        cases.iter().for_each(|&at| outcomes.add(CaseOutcomes::of(&self.cases[at])));
        outcomes
    }

    /// Where a group has several tests, any case may be any test's.
    pub fn tell_of(&mut self, CaseGroup { tests, cases }: &CaseGroup) {
        let outcomes = self.outcomes(cases);
        let is_unanimous = cases.len() >= tests.len()
            && cases.iter().all(|&at| Some(self.cases[at].outcome) == outcomes.worst);
        let is_sure = tests.len() == 1 || is_unanimous;
        self.tell(tests, if is_sure { outcomes } else { outcomes.blurred() });
    }

    pub fn tell(&mut self, tests: &[TestId], outcomes: CaseOutcomes) {
        for &test in tests {
            self.accounts.grown_to(test).outcomes.add(outcomes);
        }
    }

    /// Records the outcomes, and returns the times.
    pub fn close(mut self, matrix: &mut Matrix) -> Times {
        self.accounts.resize(matrix.tests.len(), Account::default());
        for (test, Account { outcomes, .. }) in self.accounts.entries() {
            let mut outcome = outcomes.worst;
            if outcome.is_none() && !outcomes.has_doubtful_skip {
                continue;
            }
            let facts = matrix.details.test_mut(test);
            if outcomes.has_doubtful_skip && facts.has_run_its_body {
                facts.unseen.get_or_insert(Unseen::SkippedSubtest);
                outcome = outcome.max(Some(TestOutcome::Passed));
            } else if outcomes.has_doubtful_skip {
                outcome = outcome.max(Some(TestOutcome::Skipped));
            }
            facts.outcome = facts.outcome.max(outcome);
        }
        let sharing = self.accounts.entries().filter(|(_, account)| account.has_only_a_share);
        let names: Vec<&str> = sharing.map(|(test, _)| matrix.tests.get(test)).collect();
        if !names.is_empty() {
            let (count, names) = (counted(names.len(), "test"), examples(names));
            let message = format!(
                "the JUnit XML does not tell which case is whose for {count}, which share their \
                 cases' time: {names}; Surefire's files name each method, and Gradle's do for tests \
                 with no display name, once junit-platform.properties has {NAMED_INVOCATIONS}"
            );
            matrix.warnings.push(Warning::new("shared-cases", message));
        }
        self.accounts.iter().map(|account| account.seconds).collect()
    }
}

const NAMED_INVOCATIONS: &str = "junit.jupiter.params.displayname.default={displayName}[{index}]";

/// With no more decimals than the timer had.
fn share(total: Cost, parts: usize) -> Cost {
    if parts == 1 {
        return total;
    }
    let unit = Cost::half_of_last_place([total].into_iter()).times(2);
    unit.times(total.divided_by(unit) / parts as u64)
}

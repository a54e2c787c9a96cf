//! The plain covering problem that a certificate speaks of. Every suite is a cover of it, at the same cost.
//!
//! A shared cost is a choice of its own there, which no test needs. Only cuts ask for it.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::bits::{Id, Mask, Per, RequirementId, TestId, ids};
use crate::matrix::{Matrix, SharedCost};
use crate::policy::Policy;

/// A further requirement: to hit this one, a suite pays one of these shared costs, or has a test
/// outside them all.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cut {
    pub requirement: RequirementId,
    /// By their positions.
    pub shared: Vec<usize>,
    /// Tests that are taken to be in the suite, so that the cut asks for the rest of the demand.
    pub given: Vec<TestId>,
}

/// The shared costs are numbered on from the tests, and the cuts from the requirements.
pub struct Covering<'a> {
    pub matrix: &'a Matrix,
    pub policy: &'a Policy,
    pub demand: Per<RequirementId, u32>,
    cuts_of: FxHashMap<TestId, Vec<RequirementId>>,
    /// What a test or group pays for the shared costs that it has to itself.
    folded: FxHashMap<TestId, u64>,
    /// For each shared cost, what is left of it, and whether a forced test pays it.
    shared: Vec<(u64, bool)>,
}

/// An eligible test, a group of them, or a shared cost.
pub struct Choice {
    pub id: TestId,
    /// Below 2^63.
    pub cost: u64,
    pub is_forced: bool,
}

impl<'a> Covering<'a> {
    /// `None` if a cut names what the input lacks, or if there is one under a budget.
    pub fn of(
        matrix: &'a Matrix,
        policy: &'a Policy,
        demand: &Per<RequirementId, u32>,
        cuts: &[Cut],
    ) -> Option<Self> {
        let mut folded = FxHashMap::default();
        let rest = |SharedCost { units, tests }: &SharedCost| {
            let mut leaders = tests.iter().map(|test| policy.group_of(test)[0]);
            match leaders.next().filter(|&first| leaders.all(|leader| leader == first)) {
                Some(only) => {
                    *folded.entry(only).or_default() += units;
                    (0, false)
                }
                None => (*units, tests.iter().any(|&test| policy.forced.contains(test))),
            }
        };
        let shared = policy.shared_costs(matrix).iter().map(rest).collect();
        let (demand, cuts_of) = (demand.clone(), FxHashMap::default());
        let mut covering = Self { matrix, policy, demand, cuts_of, folded, shared };
        let is_known = |cut: &Cut| {
            cut.requirement.index() < covering.demand.len()
                && cut.shared.iter().all(|&at| at < covering.shared.len())
                && cut.given.iter().all(|test| test.index() < matrix.tests.len())
        };
        if !cuts.is_empty() {
            (policy.budget.is_none() && cuts.iter().all(is_known)).then(|| covering.add(cuts))?;
        }
        Some(covering)
    }

    fn add(&mut self, cuts: &[Cut]) {
        let Self { matrix, policy, .. } = *self;
        let named = Mask::of(self.demand.len(), cuts.iter().map(|cut| cut.requirement));
        let mut tests_of = FxHashMap::<RequirementId, Vec<TestId>>::default();
        for test in policy.eligible(matrix) {
            let hits = policy.hits(matrix).get(test).within(&named);
            hits.for_each(|at| tests_of.entry(at).or_default().push(test));
        }
        // By the first test of each group, since any of its tests brings in the others.
        let mut shared_of = Per::<TestId, _>::filled(BTreeSet::new(), matrix.tests.len());
        for (at, shared) in policy.shared_costs(matrix).iter().enumerate() {
            for test in &shared.tests {
                shared_of[policy.group_of(test)[0]].insert(self.id_of_shared(at));
            }
        }
        for cut in cuts {
            let listed: BTreeSet<TestId> =
                cut.shared.iter().map(|&at| self.id_of_shared(at)).collect();
            let given: FxHashSet<TestId> = cut.given.iter().copied().collect();
            let mut lacking = self.demand[cut.requirement];
            // How many of the requirement's tests each choice stands for.
            let mut offers = FxHashMap::<TestId, u32>::default();
            for &test in tests_of.get(&cut.requirement).into_iter().flatten() {
                let mut stand_ins =
                    shared_of[policy.group_of(&test)[0]].intersection(&listed).peekable();
                if given.contains(&test) {
                    lacking = lacking.saturating_sub(1);
                } else if stand_ins.peek().is_none() {
                    offers.insert(test, 1);
                } else {
                    stand_ins.for_each(|&shared| *offers.entry(shared).or_default() += 1);
                }
            }
            let id = RequirementId::new(self.demand.len());
            offers.keys().for_each(|&choice| self.cuts_of.entry(choice).or_default().push(id));
            self.demand.push(fewest_to_reach(lacking, offers.into_values().collect()));
        }
    }

    fn id_of_shared(&self, position: usize) -> TestId {
        TestId::new(self.matrix.tests.len() + position)
    }

    /// One more than the highest id of a choice.
    pub fn id_count(&self) -> usize {
        self.matrix.tests.len() + self.shared.len()
    }

    /// A group goes by its first test.
    pub fn choice(&self, id: TestId) -> Option<Choice> {
        let Self { matrix, policy, .. } = *self;
        if let Some(position) = id.index().checked_sub(matrix.tests.len()) {
            let (cost, is_forced) = self.shared[position];
            return Some(Choice { id, cost, is_forced });
        }
        (policy.leads(id) && !policy.forbidden.contains(id)).then(|| {
            let of_group = policy.total(matrix, policy.group_of(&id).iter().copied());
            let cost = of_group + self.folded.get(&id).unwrap_or(&0);
            Choice { id, cost, is_forced: policy.forced.contains(id) }
        })
    }

    pub fn choices(&self) -> impl Iterator<Item = Choice> {
        ids(self.id_count()).filter_map(|id| self.choice(id))
    }

    /// The tests of a group, or else the choice itself.
    pub fn members<'c>(&'c self, choice: &'c Choice) -> &'c [TestId] {
        match choice.id.index() < self.matrix.tests.len() {
            true => self.policy.group_of(&choice.id),
            false => std::slice::from_ref(&choice.id),
        }
    }

    pub fn hits<'c>(
        &'c self,
        member: TestId,
        wanted: &'c Mask<RequirementId>,
    ) -> impl Iterator<Item = RequirementId> {
        let rows = self.policy.hits(self.matrix);
        let row = (member.index() < rows.len()).then(|| rows.get(member).within(wanted));
        let cuts = self.cuts_of.get(&member).into_iter().flatten().copied();
        row.into_iter().flatten().chain(cuts.filter(|&cut| wanted.contains(cut)))
    }
}

fn fewest_to_reach(mut lacking: u32, mut offers: Vec<u32>) -> u32 {
    offers.sort_unstable_by_key(|&offer| Reverse(offer));
    let is_needed = |&&offer: &&u32| {
        let was_lacking = lacking > 0;
        lacking = lacking.saturating_sub(offer);
        was_lacking
    };
    offers.iter().take_while(is_needed).count() as u32
}

//! A proof by search, written down: reductions, splits into parts, and a tree of branchings for each part.
//!
//! Each step keeps at least one cheapest suite among those that are still allowed, or allows more.

use super::Covering;
use super::ledger::Ledger;
use crate::bits::{RequirementId, TestId};

/// A group of tests goes by its first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ProofStep {
    /// The requirement cannot do without the test.
    Keep(TestId, RequirementId),
    /// The test costs nothing.
    Free(TestId),
    /// These others each hit all that it hits and cost no more, and are as many as any of that needs.
    Drop(TestId, Vec<TestId>),
    /// To ask for less raises no bound, so this needs no reason.
    Waive(RequirementId),
    /// No open test hits both these requirements and another, so their bound adds to that of the rest.
    Part(PartProof),
    /// The steps that follow are for suites with this test, up to a leaf, and then for those without.
    Branch(TestId),
    /// A leaf if these prove the part's bound. Otherwise each test is decided for which the other
    /// choice would.
    Weigh(Vec<(RequirementId, u64)>),
    /// A leaf, since the requirement has too few tests left.
    Short(RequirementId),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Derivation {
    /// A weight of `scale` is worth one cost unit.
    pub scale: u64,
    /// With no branch and no leaf. They prove the cost of the tests that they keep, and of their parts.
    pub steps: Vec<ProofStep>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PartProof {
    pub requirements: Vec<RequirementId>,
    /// In cost units.
    pub bound: u64,
    pub tree: Vec<ProofStep>,
}

impl ProofStep {
    /// How many numbers it takes to write.
    pub fn size(&self) -> usize {
        match self {
            Self::Drop(_, others) => 1 + others.len(),
            Self::Weigh(weights) => 1 + 2 * weights.len(),
            Self::Part(part) => {
                part.requirements.len() + part.tree.iter().map(Self::size).sum::<usize>()
            }
            _ => 2,
        }
    }

    pub fn renumbered(
        self,
        test: &dyn Fn(TestId) -> TestId,
        requirement: &dyn Fn(RequirementId) -> RequirementId,
    ) -> Self {
        match self {
            Self::Keep(id, at) => Self::Keep(test(id), requirement(at)),
            Self::Free(id) => Self::Free(test(id)),
            Self::Drop(id, others) => Self::Drop(test(id), others.into_iter().map(test).collect()),
            Self::Waive(at) => Self::Waive(requirement(at)),
            Self::Branch(id) => Self::Branch(test(id)),
            Self::Weigh(weights) => {
                Self::Weigh(weights.into_iter().map(|(at, w)| (requirement(at), w)).collect())
            }
            Self::Short(at) => Self::Short(requirement(at)),
            Self::Part(PartProof { requirements, bound, tree }) => Self::Part(PartProof {
                requirements: requirements.into_iter().map(requirement).collect(),
                bound,
                tree: tree.into_iter().map(|step| step.renumbered(test, requirement)).collect(),
            }),
        }
    }
}

impl Derivation {
    /// Those that it speaks of. All others are waived from the start.
    pub fn requirements(&self) -> impl Iterator<Item = RequirementId> {
        let named = self.steps.iter().flat_map(|step| match step {
            ProofStep::Keep(_, requirement) => std::slice::from_ref(requirement),
            ProofStep::Part(part) => &part.requirements,
            _ => &[],
        });
        named.copied()
    }

    /// The least that a suite costs, in units, or else what is wrong with the proof.
    pub fn bound(&self, covering: &Covering<'_>) -> Result<u64, String> {
        let policy = covering.policy;
        if policy.budget.is_some() || policy.groups.is_some() && policy.cover > 1 {
            return Err("there is none for a budget, or for groups under a demand above 1".into());
        }
        let mut whole = Ledger::of(covering, self.requirements())
            .ok_or("it names a requirement that the input lacks")?;
        for (at, step) in self.steps.iter().enumerate() {
            reduce(&mut whole, step, self.scale)
                .ok_or_else(|| format!("step {at} does not hold"))?;
        }
        Ok(whole.spent())
    }
}

impl PartProof {
    /// Succeeds only if no suite of the part costs less than its bound.
    fn follow(&self, ledger: &mut Ledger, scale: u64) -> Option<()> {
        // The branches whose second half is yet to come.
        let mut open = Vec::new();
        for step in &self.tree {
            let is_leaf = match step {
                ProofStep::Branch(test) => {
                    open.push((ledger.mark(), *test));
                    ledger.keep(*test).map(|()| false)
                }
                ProofStep::Weigh(weights) => ledger.weigh(weights, scale, self.bound),
                ProofStep::Short(requirement) => (ledger.spare(*requirement)? < 0).then_some(true),
                _ => reduce(ledger, step, scale).map(|()| false),
            };
            if is_leaf? {
                let Some((mark, test)) = open.pop() else { return Some(()) };
                ledger.undo_to(mark);
                ledger.drop(test)?;
            }
        }
        None
    }
}

fn reduce(ledger: &mut Ledger, step: &ProofStep, scale: u64) -> Option<()> {
    match *step {
        ProofStep::Keep(test, requirement)
            if ledger.hits(test, requirement) && ledger.spare(requirement)? <= 0 =>
        {
            ledger.keep(test)
        }
        ProofStep::Free(test) if ledger.cost(test)? == 0 => ledger.keep(test),
        ProofStep::Drop(test, ref others) if ledger.is_replaceable(test, others)? => {
            ledger.drop(test)
        }
        ProofStep::Waive(requirement) => ledger.waive(requirement),
        ProofStep::Part(ref part) => {
            part.follow(&mut ledger.split_off(&part.requirements, part.bound)?, scale)
        }
        _ => None,
    }
}

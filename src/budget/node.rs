//! A node of branch and bound. Each is cut down to a core of its own, so deep ones are small.

use std::rc::Rc;

use super::best::Best;
use super::branching::{History, PendingBranch};
use super::core::BudgetCore;
use super::knapsack::Knapsack;
use super::meter::Meter;
use super::point::FractionalSuite;
use super::relaxation::BudgetRelaxation;
use crate::bits::{Mask, TestId};

const MOST_STEPS: usize = 300;
/// A node branches once its bound can fall by less than this part of what would close it.
const HOPELESS: f64 = 0.3;

/// The suites of `core` with all of `taken`, and otherwise only tests of `open`.
#[derive(Clone)]
pub struct BudgetNode {
    core: Rc<BudgetCore>,
    point: Rc<FractionalSuite>,
    taken: Vec<TestId>,
    open: Mask<TestId>,
    /// None of them covers more.
    pub bound: u64,
    branch: Option<PendingBranch>,
}

impl BudgetNode {
    pub fn whole(core: Rc<BudgetCore>, point: FractionalSuite, bound: u64) -> Self {
        let open = Mask::full(core.model.test_count());
        Self { core, point: Rc::new(point), taken: Vec::new(), open, bound, branch: None }
    }

    pub fn bytes(&self) -> u64 {
        self.core.bytes()
    }

    /// The children, the most promising last. If the node has a suite better than `best`, then
    /// one of them has one as good. `None` if the work has to end first.
    pub fn expand(
        &self,
        best: &mut Best<'_>,
        history: &mut History,
        meter: &mut Meter<'_>,
    ) -> Option<Vec<Self>> {
        meter.spend(5000)?;
        let (core, cut) = self.core.narrowed(&self.taken, self.open.clone(), meter)?;
        let model = &core.model;
        if model.cost.iter().sum::<u64>() <= core.limit {
            best.offer_from(&core, &model.tests().collect::<Vec<_>>(), core.worth(), meter);
            return Some(Vec::new());
        }
        let mut relaxation = BudgetRelaxation::new(&core, self.point.carried(&cut, model), meter)?;
        let wanted = (best.covered + 1).saturating_sub(core.banked);
        let knapsack = tighten(&core, &mut relaxation, wanted, meter)?;
        let level = core.banked as f64 + knapsack.level();
        if let Some(branch) = self.branch {
            history.learn(branch, level);
        }
        let bound = self.bound.min(core.banked + knapsack.bound());
        if bound <= best.covered {
            return Some(Vec::new());
        }
        let point = Rc::new(relaxation.point);
        best.offer_rounded(&core, &point.share, meter);
        let (taken, open) = knapsack.fix(model, (best.covered + 1).saturating_sub(core.banked));
        let is_worth_a_cut = is_halved(&open, &core);
        let test = history.pick(&core, &open, &point.share).filter(|_| !is_worth_a_cut);
        let rest = Self { core: Rc::new(core), point, taken, open, bound, branch: None };
        let mut children = match test {
            Some(test) => [false, true].map(|side| rest.decided(test, side, level)).into(),
            None => vec![rest],
        };
        children.retain(Self::fits);
        Some(children)
    }

    fn decided(&self, test: TestId, is_taken: bool, level: f64) -> Self {
        let (original, share) = (self.core.original[test], self.point.share[test]);
        let branch = Some(PendingBranch { test: original, is_taken, share, level });
        let mut child = Self { branch, ..self.clone() };
        child.open.remove(test);
        child.taken.extend(is_taken.then_some(test));
        child
    }

    fn fits(&self) -> bool {
        self.taken.iter().map(|&test| self.core.model.cost[test]).sum::<u64>() <= self.core.limit
    }
}

/// The lowest bound found on the way to ruling out `wanted`, for as long as that seems worthwhile.
fn tighten(
    core: &BudgetCore,
    relaxation: &mut BudgetRelaxation<'_>,
    wanted: u64,
    meter: &mut Meter<'_>,
) -> Option<Knapsack> {
    let model = &core.model;
    let mut lowest: Option<Knapsack> = None;
    loop {
        relaxation.advance(meter)?;
        let new = Knapsack::of(model, &relaxation.point.weights(model), core.limit, meter)?;
        let knapsack = lowest.filter(|old| old.total < new.total).unwrap_or(new);
        let level = knapsack.level();
        if knapsack.bound() < wanted
            || relaxation.steps >= MOST_STEPS
            || is_halved(&knapsack.fix(model, wanted).1, core)
            || level - relaxation.point.coverage(model, meter)? < HOPELESS * (level - wanted as f64)
        {
            return Some(knapsack);
        }
        lowest = Some(knapsack);
    }
}

fn is_halved(open: &Mask<TestId>, core: &BudgetCore) -> bool {
    2 * open.count() < core.model.test_count()
}

//! A share against the budget, with a line for each entrant.

use std::mem::discriminant;
use std::slice;

use super::quantity::{Plot, Quantity};
use crate::policy::CostLimit;
use crate::report::plot::{Axis, AxisScale, LinePlot, Series};
use crate::study::compare::{Study, SubjectDigest};
use crate::study::statistics::mean;

pub fn of_subject(study: &Study, subject: &SubjectDigest, quantity: &Quantity) -> Plot {
    let shares = subject.algorithms.iter().map(|digest| digest.typical(quantity.measure));
    plot(study, slice::from_ref(subject), quantity, shares.collect())
}

pub fn across(study: &Study, quantity: &Quantity) -> Plot {
    let shares = study.across.iter().map(|across| across.share(quantity.measure));
    plot(study, &study.subjects, quantity, shares.collect())
}

/// `shares` has the entrants of each budget in turn.
fn plot(
    study: &Study,
    subjects: &[SubjectDigest],
    quantity: &Quantity,
    shares: Vec<Option<f64>>,
) -> Plot {
    let (title, places) = budgets(&study.plan.budgets, subjects);
    let entrants = &study.plan.entrants;
    let line = |at: usize| {
        let by_budget = places.iter().zip(shares.chunks(entrants.len()));
        let mut points: Vec<_> =
            by_budget.filter_map(|(&x, shares)| Some((x, shares[at]? * quantity.factor))).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        Series { label: entrants[at].name.clone(), points }
    };
    let lines: Vec<Series> = (0..entrants.len()).map(line).collect();
    let values = lines.iter().flat_map(|line| &line.points).map(|&(_, value)| value);
    let y = Axis::around(&quantity.title(), AxisScale::Linear, values);
    let are_whole = places.iter().all(|place| place.fract() == 0.0);
    let scale = if are_whole { AxisScale::Whole } else { AxisScale::Linear };
    let x = Axis::around(title, scale, places.iter().copied());
    Plot {
        kind: format!("{}-by-budget", quantity.kind),
        caption: format!("{}: the mean within each budget", quantity.name),
        svg: LinePlot { x, y, lines }.column_svg(),
    }
}

/// The axis's title, and each budget's place on it. Budgets in several units meet as shares.
fn budgets(budgets: &[CostLimit], subjects: &[SubjectDigest]) -> (&'static str, Vec<f64>) {
    let has_costs = subjects.iter().any(|subject| subject.has_costs);
    let share_title = if has_costs { "Budget (% of the cost)" } else { "Budget (% of the tests)" };
    if budgets.iter().any(|budget| discriminant(budget) != discriminant(&budgets[0])) {
        let share = |subject: &SubjectDigest, at: usize| {
            let (budget, full) = (subject.budgets[at].budget.0, subject.full_cost.0);
            if budget < full { 100.0 * budget.to_f64() / full.to_f64() } else { 100.0 }
        };
        let place = |at| mean(subjects.iter().map(|subject| share(subject, at)));
        return (share_title, (0..budgets.len()).filter_map(place).collect());
    }
    let title = match budgets[0] {
        CostLimit::Percent(_) => share_title,
        CostLimit::Seconds(_) => "Budget (s)",
        CostLimit::Cost(_) if has_costs => "Budget (cost)",
        CostLimit::Cost(_) => "Budget (tests)",
    };
    (title, budgets.iter().map(|budget| budget.amount().to_f64()).collect())
}

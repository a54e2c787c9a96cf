//! Which plots a study gets, and its box plots and diagrams of ranks.

use super::quantity::{Plot, Quantity};
use super::{progress, sweep};
use crate::report::plot::RankDiagram;
use crate::study::compare::{Ranking, Study, SubjectDigest};
use crate::study::statistics::Spread;

pub fn of_subject(study: &Study, subject: &SubjectDigest) -> Vec<Plot> {
    let plot = |quantity: Quantity| match quantity.is_by_budget(study) {
        true => sweep::of_subject(study, subject, &quantity),
        false => quantity.boxes(study, "each run", |at| quantity.spread(subject, at)),
    };
    Quantity::all(study).map(plot).chain(progress::cost_over_time(subject)).collect()
}

pub fn across(study: &Study) -> Vec<Plot> {
    let plot = |quantity: Quantity| {
        if quantity.is_by_budget(study) {
            return sweep::across(study, &quantity);
        }
        let is_time = quantity.measure.is_time();
        let of = if is_time { "each subject's median" } else { "each subject's mean" };
        quantity.boxes(study, of, |at| {
            let spreads = study.subjects.iter().filter_map(|subject| quantity.spread(subject, at));
            Spread::of(spreads.map(|spread| if is_time { spread.median } else { spread.mean }))
        })
    };
    Quantity::all(study).map(plot).chain(study.rankings.iter().map(diagram)).collect()
}

fn diagram(ranking: &Ranking) -> Plot {
    let diagram = RankDiagram {
        ranks: ranking.ranks.iter().map(|rank| (rank.algorithm.clone(), rank.mean_rank)).collect(),
        critical_difference: ranking.critical_difference,
        groups: ranking.groups(),
    };
    Plot {
        kind: format!("ranks-{}", ranking.measure.name().replace('_', "-")),
        caption: format!(
            "Ranks, {}: a bar joins those that do not differ",
            ranking.measure.label()
        ),
        svg: diagram.svg(),
    }
}

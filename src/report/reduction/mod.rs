//! The page of `reduce --report` and `review --report`.

mod curve;
mod figures;
mod rows;

use std::io::{self, Write};

use askama::Template;

use crate::export::summary;
use crate::message::{counted, grouped};
use crate::reduce::{Options, Outcome};
use crate::study::explain::Explainer;
use crate::study::review::Review;
use crate::study::review::overview::{Overview, Truncation};

/// Text in a plot shrinks with it, so a narrow window gets a plot of its own.
const PLOT_SIZES: [(&str, super::plot::PlotSize); 2] =
    [("wide", (600, 360)), ("narrow", (340, 300))];

pub struct Reduction<'a> {
    /// Of the outcome's suite.
    pub review: &'a Review<'a>,
    pub outcome: &'a Outcome,
    pub options: &'a Options,
    /// The inputs, as the user named them.
    pub inputs: &'a str,
}

#[derive(Template)]
#[template(path = "reduction.html")]
struct Page<'a> {
    reduction: &'a Reduction<'a>,
    figures: Vec<figures::Figure>,
    findings: Vec<String>,
    /// Each with its class.
    plots: [(&'static str, String); 2],
    rules: Vec<(&'static str, String, &'static str)>,
    rule_notes: Vec<String>,
    overview: Overview,
    table: rows::TestTable<'a>,
}

impl Reduction<'_> {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { review: review @ Review { explainer, .. }, outcome, options, .. } = *self;
        let Explainer { matrix, policy, .. } = **explainer;
        let plot = curve::plot(matrix, policy, outcome);
        let rules = summary::rules(outcome).into_iter();
        let page = Page {
            reduction: self,
            figures: figures::figures(matrix, policy, outcome),
            findings: summary::findings(matrix, policy, outcome, options),
            plots: PLOT_SIZES.map(|(class, size)| (class, plot.svg(size))),
            rules: rules.map(|(rule, count, what)| (rule, grouped(count), what)).collect(),
            rule_notes: self.rule_notes(),
            overview: Overview::of(review, Truncation::PAGE),
            table: rows::TestTable::of(explainer),
        };
        page.write_into(out)
    }

    fn rule_notes(&self) -> Vec<String> {
        let (statistics, policy) = (&self.outcome.statistics, self.review.explainer.policy);
        let core = match statistics.core_parts {
            // An interrupted run has no parts either.
            0 if !self.outcome.is_optimal() && policy.budget.is_none() => None,
            0 => Some("The rules left nothing to decide.".to_owned()),
            _ => Some(format!(
                "The rules left {} and {} to decide.",
                counted(statistics.core_tests, "test"),
                counted(statistics.core_requirements, "requirement"),
            )),
        };
        let notes = [
            (policy.groups.is_some(), "A group counts as one test here."),
            (policy.budget.is_some(), "These counts are of the full cover, before the budget."),
            (
                self.options.is_published_baseline(),
                "The algorithm ran as published, so these rules served only the bound.",
            ),
        ];
        let notes = notes.into_iter().filter(|&(holds, _)| holds).map(|(_, note)| note.to_owned());
        core.into_iter().chain(notes).collect()
    }
}

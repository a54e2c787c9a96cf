//! A review as JSON.

use std::io::{self, Write};

use serde::Serialize;

use super::{Advice, Judgement, Review, Strength};
use crate::export::json_cost::JsonCost;
use crate::message::Warning;
use crate::study::json::{self, named};

#[derive(Serialize)]
struct Document<'a> {
    evidence: Strength,
    caveat: String,
    tests: Vec<Test<'a>>,
    renamed: Vec<Renamed<'a>>,
}

#[derive(Serialize)]
struct Test<'a> {
    name: &'a str,
    verdict: Advice,
    reason: &'static str,
    replaced_by: Vec<&'a str>,
    requirement: Option<&'a str>,
    evidence: Strength,
    adds_nothing: bool,
    kept: bool,
    cost: JsonCost,
    #[serde(skip_serializing_if = "Option::is_none")]
    adds: Option<Vec<&'a str>>,
}

#[derive(Serialize)]
struct Renamed<'a> {
    from: &'a str,
    to: &'a str,
}

pub fn write(out: &mut dyn Write, review: &Review<'_>, warnings: &[Warning]) -> io::Result<()> {
    let (tests, labels) = (&review.matrix().tests, &review.matrix().requirements);
    let test = |it: &Judgement| Test {
        name: tests.get(it.test),
        verdict: it.advice,
        reason: it.reason,
        replaced_by: named(tests, it.replaced_by.iter().copied()),
        requirement: it.requirement.map(|at| labels.get(at)),
        evidence: review.strength(it.test),
        adds_nothing: it.adds_nothing,
        kept: it.is_kept,
        cost: JsonCost(review.explainer.cost(it.test)),
        adds: review.adds(it.test).map(|added| named(labels, added)),
    };
    let renamed =
        review.renamed().iter().map(|(test, from)| Renamed { from, to: tests.get(*test) });
    let document = Document {
        evidence: review.strengths.overall,
        caveat: review.caveat(),
        tests: review.judgements.iter().map(test).collect(),
        renamed: renamed.collect(),
    };
    json::write(out, document, warnings)
}

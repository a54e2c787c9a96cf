//! Explanations as JSON.

use std::io::{self, Write};

use serde::Serialize;

use super::coverers::Coverers;
use super::facts::Facts;
use super::{Explainer, Question, Reason};
use crate::bits::{RequirementId, TestId};
use crate::export::json_cost::JsonCost;
use crate::message::Warning;
use crate::policy::Doubt;
use crate::study::json::{self, Described, named};

#[derive(Serialize)]
struct Document<'a> {
    tests: Vec<Test<'a>>,
    requirements: Vec<Requirement<'a>>,
}

#[derive(Serialize)]
struct Test<'a> {
    name: &'a str,
    kept: bool,
    reason: Reason,
    doubt: Option<Doubt>,
    cost: JsonCost,
    policy: Option<Directive<'a>>,
    hits: Vec<&'a str>,
    only: Vec<&'a str>,
    unique: Vec<&'a str>,
    lost: Vec<&'a str>,
    short: Vec<&'a str>,
    replaced_by: Vec<&'a str>,
    group: Vec<&'a str>,
    group_needed_for: Vec<&'a str>,
}

#[derive(Serialize)]
struct Directive<'a> {
    flag: &'static str,
    test: &'a str,
}

#[derive(Serialize)]
struct Requirement<'a> {
    #[serde(flatten)]
    described: Described<'a>,
    demand: u32,
    kept: Vec<&'a str>,
    dropped: Vec<&'a str>,
    forbidden: Vec<&'a str>,
}

pub fn write(
    out: &mut dyn Write,
    explainer: &Explainer<'_>,
    question: &Question,
    warnings: &[Warning],
) -> io::Result<()> {
    let document = Document {
        tests: question.tests.iter().map(|&test| on_test(explainer, test)).collect(),
        requirements: question.requirements.iter().map(|&r| on_requirement(explainer, r)).collect(),
    };
    json::write(out, document, warnings)
}

fn on_test<'a>(explainer: &Explainer<'a>, test: TestId) -> Test<'a> {
    let matrix = explainer.matrix;
    let (tests, labels) = (&matrix.tests, &matrix.requirements);
    let Facts { is_kept, reason, directive, alone, short, .. } = explainer.facts(test);
    let (only, lost) = if is_kept { (alone, Vec::new()) } else { (Vec::new(), alone) };
    let hits = || explainer.row(test).iter();
    let fellows = explainer.policy.group_of(&test).iter().copied().filter(|&other| other != test);
    Test {
        name: tests.get(test),
        kept: is_kept,
        reason,
        doubt: explainer.policy.evidence.doubt(test),
        cost: JsonCost(explainer.cost(test)),
        policy: directive.map(|it| Directive { flag: it.flag, test: tests.get(it.subject) }),
        hits: named(labels, hits()),
        only: named(labels, only),
        unique: named(labels, hits().filter(|&at| explainer.is_unique(at))),
        lost: named(labels, lost),
        short: named(labels, short),
        replaced_by: named(tests, explainer.replacements(test)),
        group: named(tests, fellows),
        group_needed_for: named(labels, explainer.group_needs(test).iter().copied()),
    }
}

fn on_requirement<'a>(explainer: &Explainer<'a>, at: RequirementId) -> Requirement<'a> {
    let matrix = explainer.matrix;
    let Coverers { kept, dropped, forbidden } = explainer.coverers(at);
    Requirement {
        described: Described::of(matrix, at),
        demand: explainer.demand(at),
        kept: named(&matrix.tests, kept),
        dropped: named(&matrix.tests, dropped),
        forbidden: named(&matrix.tests, forbidden),
    }
}

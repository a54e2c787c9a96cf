//! The plots of a study: reduction rate, runtime, and the searches' cost over time.

use crate::report::plot::{Axis, Boxes, Line, Lines, Scale};
use crate::study::compare::{Digest, Study, SubjectDigest};
use crate::study::statistics::Spread;

const RATE: &str = "Reduction rate (%)";
const TIME: &str = "Runtime (ms)";
/// How many moments of a search's time are drawn.
const MOMENTS: u32 = 200;

pub struct Plot {
    /// For a file's name.
    pub kind: &'static str,
    pub caption: &'static str,
    pub svg: String,
}

pub fn of_subject(subject: &SubjectDigest) -> Vec<Plot> {
    let samples = |figure: &dyn Fn(&Digest) -> Option<Spread>| {
        subject.algorithms.iter().map(|own| (own.algorithm.clone(), figure(own))).collect()
    };
    let rates = samples(&|own| Spread::of(own.passed().map(|(_, run)| run.reduction_rate * 100.0)));
    let times = samples(&|own| Spread::of(own.passed().map(|(run, _)| run.seconds * 1e3)));
    let captions = ["Reduction rate of the runs", "Runtime of the runs"];
    boxes(rates, times, captions).into_iter().chain(cost_over_time(subject)).collect()
}

pub fn across(study: &Study) -> Vec<Plot> {
    let samples = |figure: fn(&Digest) -> Option<f64>| {
        let entrants = study.plan.entrants.iter().enumerate();
        let values =
            |at: usize| study.subjects.iter().filter_map(move |own| figure(&own.algorithms[at]));
        entrants.map(|(at, entrant)| (entrant.name.clone(), Spread::of(values(at)))).collect()
    };
    let rates = samples(|own| Some(own.reduction_rate?.mean * 100.0));
    let times = samples(|own| Some(own.seconds?.median * 1e3));
    boxes(rates, times, ["Mean reduction rate of the subjects", "Median runtime of the subjects"])
        .into()
}

type Samples = Vec<(String, Option<Spread>)>;

fn boxes(rates: Samples, times: Samples, captions: [&'static str; 2]) -> [Plot; 2] {
    [
        Plot {
            kind: "reduction",
            caption: captions[0],
            svg: Boxes::new(RATE, Scale::Linear, rates).svg(),
        },
        Plot {
            kind: "runtime",
            caption: captions[1],
            svg: Boxes::new(TIME, Scale::Logarithmic, times).svg(),
        },
    ]
}

fn cost_over_time(subject: &SubjectDigest) -> Option<Plot> {
    let lines: Vec<Line> = subject.algorithms.iter().filter_map(median_course).collect();
    let points = || lines.iter().flat_map(|line| line.points.iter().copied());
    points().next()?;
    let (title, scale) =
        if subject.has_costs { ("Cost", Scale::Linear) } else { ("Tests", Scale::Whole) };
    let x = Axis::around("Time (ms)", Scale::Logarithmic, points().map(|(time, _)| time));
    let y = Axis::around(title, scale, points().map(|(_, cost)| cost));
    let size = (600, 300 + 20 * lines.len() as u32);
    let caption = "Median cost over time, from when every run has a suite";
    Some(Plot { kind: "cost-over-time", caption, svg: Lines { x, y, lines }.svg(size) })
}

/// A staircase, at moments that are evenly spaced on a logarithmic axis.
fn median_course(digest: &Digest) -> Option<Line> {
    let traces = || digest.passed().map(|(_, run)| &run.trace);
    let start = traces().filter_map(|trace| Some(trace.first()?.0)).reduce(f64::max)?.max(1e-9);
    let end = digest.seconds?.max.max(start);
    let mut points: Vec<(f64, f64)> = Vec::new();
    for moment in 0..=MOMENTS {
        let share = f64::from(moment) / f64::from(MOMENTS);
        let time = if moment == MOMENTS { end } else { start * (end / start).powf(share) };
        let held = traces().filter_map(|trace| trace.iter().rfind(|&&(at, _)| at <= time));
        let cost = Spread::of(held.map(|(_, cost)| cost.0.to_f64()))?.median;
        points.extend(points.last().map(|&(_, before)| (time * 1e3, before)));
        points.push((time * 1e3, cost));
    }
    Some(Line { label: digest.algorithm.clone(), points })
}

//! A study as CSV, with a row for each run.

use std::io::{self, Write};

use super::{Method, Study};
use crate::export::cell::cell;

pub fn write(out: &mut dyn Write, study: &Study) -> io::Result<()> {
    let is_evaluated = study.subjects.iter().any(|subject| subject.evaluated_on.is_some());
    let mut methods = study.plan.entrants.iter().map(|entrant| &entrant.method);
    let has_status = methods.any(|method| matches!(method, Method::External { .. }));
    write!(out, "input,algorithm,seed,tests,size,cost,reduction_rate,gap,seconds")?;
    let extra = |is_shown, text: String| if is_shown { text } else { String::new() };
    let (kept, status) = (",kept,random_kept".into(), ",status".into());
    writeln!(out, "{}{}", extra(is_evaluated, kept), extra(has_status, status))?;
    for subject in &study.subjects {
        for digest in &subject.algorithms {
            let (input, algorithm) = (cell(&subject.input), cell(&digest.algorithm));
            for run in &digest.runs {
                let figures = run.figures.as_ref();
                let size = or_blank(figures.map(|own| own.size));
                let cost = or_blank(figures.map(|own| own.cost.0));
                let rate = or_blank(figures.map(|own| own.reduction_rate));
                let gap = or_blank(figures.and_then(|own| own.gap));
                let kept = or_blank(figures.and_then(|own| own.kept));
                let random = or_blank(figures.and_then(|own| own.random_kept));
                let status = run.failure.as_ref().map_or("ok", |failure| failure.status);
                writeln!(
                    out,
                    "{input},{algorithm},{},{},{size},{cost},{rate},{gap},{}{}{}",
                    run.seed,
                    subject.tests,
                    run.seconds,
                    extra(is_evaluated, format!(",{kept},{random}")),
                    extra(has_status, format!(",{status}")),
                )?;
            }
        }
    }
    Ok(())
}

fn or_blank(figure: Option<impl ToString>) -> String {
    figure.map(|figure| figure.to_string()).unwrap_or_default()
}

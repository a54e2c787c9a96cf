//! The page of `compare --report`, and its plots as files.

mod plots;
mod progress;
mod quantity;
mod sweep;

use std::io::{self, Write};
use std::path::Path;

use askama::Template;

use crate::export::table::Table;
use crate::study::compare::{Study, tables};
use quantity::Plot;

#[derive(Template)]
#[template(path = "comparison.html")]
struct Page<'a> {
    study: &'a Study,
    legend: Vec<String>,
    sections: Vec<(Vec<Table>, Vec<Plot>)>,
}

pub fn write(out: &mut dyn Write, study: &Study) -> io::Result<()> {
    let across = (!study.across.is_empty()).then(|| (tables::across(study), plots::across(study)));
    let subjects = study
        .subjects
        .iter()
        .map(|subject| (tables::subject(study, subject), plots::of_subject(study, subject)));
    let sections = across.into_iter().chain(subjects).collect();
    Page { study, legend: tables::legend(study), sections }.write_into(out)
}

/// Each plot's file name and SVG. A subject's number keeps equal names apart.
pub fn plot_files(study: &Study) -> Vec<(String, String)> {
    let across = (!study.across.is_empty()).then(|| ("across".to_owned(), plots::across(study)));
    let subjects = (1..).zip(&study.subjects).map(|(number, subject)| {
        let stem = Path::new(&subject.input).file_stem().unwrap_or_default().to_string_lossy();
        let plain = stem.chars().take(40).map(|c| if c.is_alphanumeric() { c } else { '-' });
        (format!("{number}-{}", plain.collect::<String>()), plots::of_subject(study, subject))
    });
    let files = |(stem, plots): (String, Vec<Plot>)| {
        plots.into_iter().map(move |plot| (format!("{stem}-{}.svg", plot.kind), plot.svg))
    };
    across.into_iter().chain(subjects).flat_map(files).collect()
}

//! A study as tables for a person: one for each subject, and one across them.

use super::across::Paired;
use super::contrast::Contrast;
use super::{Across, Digest, Study, SubjectDigest};
use crate::export::amounts::percent;
use crate::export::table::Table;
use crate::message::{counted, grouped};
use crate::study::statistics::Spread;

/// A heading, and the cell of each row. A column with no cell at all is left out.
type Column<'a, T> = (&'a str, &'a dyn Fn(&T) -> Option<String>);

pub fn tables(study: &Study) -> Vec<Table> {
    let across = (!study.across.is_empty()).then(|| across(study));
    study.subjects.iter().map(subject).chain(across).collect()
}

/// How to read the tables, and what repeats them.
pub fn legend(study: &Study) -> Vec<String> {
    let (seeds, baseline) = (&study.plan.seeds, &study.plan.baseline);
    let (first, last) = (seeds.first().unwrap_or(&0), seeds.last().unwrap_or(&0));
    let runs = counted(seeds.len(), "run");
    let mut lines = vec![
        format!(
            "Means of {runs} (seeds {first} to {last}); times are medians, with their interquartile range."
        ),
        format!(
            "A12 is the chance of a higher figure than {baseline}'s; p is Mann-Whitney's, with Holm's correction."
        ),
    ];
    lines.truncate(study.plan.entrants.len());
    let of_last = study.subjects.last().into_iter().flat_map(|last| &last.algorithms);
    if study.warnings.iter().any(|warning| warning.code == "interrupted") {
        let fewest = counted(of_last.map(|own| own.runs.len()).min().unwrap_or(0), "run");
        lines.push(format!("Interrupted: on the last subject shown, some have only {fewest}."));
    }
    if study.subjects.iter().any(|subject| subject.evaluated_on.is_some()) {
        lines.push("Random is what all suites of the same size keep on average.".into());
    }
    lines.push(format!("suitecut {}, {}.", study.version, study.machine));
    lines
}

pub fn subject(subject: &SubjectDigest) -> Table {
    let share = |spread: Option<Spread>| Some(percent(spread?.mean));
    let columns: [Column<'_, Digest>; 13] = [
        ("algorithm", &|own| Some(own.algorithm.clone())),
        ("size", &|own| Some(decimal(own.size?.mean))),
        ("cost", &|own| subject.has_costs.then_some(decimal(own.cost?.mean))),
        ("reduction", &|own| share(own.reduction_rate)),
        ("gap", &|own| share(own.gap)),
        ("optimal", &|own| Some(format!("{}/{}", own.optimum_hits?, own.runs.len()))),
        ("kept", &|own| share(own.kept)),
        ("random", &|own| share(own.random_kept)),
        ("ms", &|own| Some(significant(own.seconds?.median * 1e3))),
        ("IQR", &|own| own.seconds.map(|time| significant((time.q3 - time.q1) * 1e3))),
        ("cost A12 (p)", &|own| own.cost_test.map(contrast)),
        ("time A12 (p)", &|own| own.time_test.map(contrast)),
        ("failed", &|own| {
            Some(format!("{}/{} {}", own.failed, own.runs.len(), own.first_failure()?.status))
        }),
    ];
    let failure =
        |own: &Digest| Some(format!("{} failed: {}.", own.algorithm, own.first_failure()?.reason));
    let notes = subject.algorithms.iter().filter_map(failure).collect();
    table(caption(subject), &columns, &subject.algorithms, notes)
}

fn caption(subject: &SubjectDigest) -> String {
    let (best, bound) = (grouped(subject.best.0), grouped(subject.lower_bound.0));
    let size = format!(
        "{}, {}",
        counted(subject.tests, "test"),
        counted(subject.requirements, "requirement")
    );
    let optimum = match subject.optimal {
        true => format!("optimum {best}"),
        false => format!("best {best}, gaps to the bound of {bound}"),
    };
    let other = subject.evaluated_on.iter().map(|other| {
        format!(
            "; kept is of the {} of {}",
            counted(other.requirements, "requirement"),
            other.input
        )
    });
    format!("{}: {size}, {optimum}{}", subject.input, other.collect::<String>())
}

pub fn across(study: &Study) -> Table {
    let all = study.subjects.len();
    let ratio = |test: Option<Paired>| Some(significant(test?.ratio));
    let columns: [Column<'_, Across>; 11] = [
        ("algorithm", &|own| Some(own.algorithm.clone())),
        ("reduction", &|own| own.reduction_rate.map(percent)),
        ("gap", &|own| own.gap.map(percent)),
        ("optimal", &|own| own.optimum_share.map(percent)),
        ("kept", &|own| own.kept.map(percent)),
        ("random", &|own| own.random_kept.map(percent)),
        ("cost ratio", &|own| ratio(own.cost_test)),
        ("cost L/E/H (p)", &|own| own.cost_test.map(paired)),
        ("time ratio", &|own| ratio(own.time_test)),
        ("time L/E/H (p)", &|own| own.time_test.map(paired)),
        ("left out", &|own| (own.subjects < all).then(|| counted(all - own.subjects, "subject"))),
    ];
    let note = format!(
        "Ratios are geometric means against {}. L/E/H counts the subjects with a lower, equal and \
         higher figure; p is Wilcoxon's, with Holm's correction. Optimal counts only where that is proven.",
        study.plan.baseline
    );
    let notes = (study.across.len() > 1).then_some(note).into_iter().collect();
    table(format!("Across {}", counted(all, "subject")), &columns, &study.across, notes)
}

fn table<T>(caption: String, columns: &[Column<'_, T>], rows: &[T], notes: Vec<String>) -> Table {
    let shown = || columns.iter().filter(|(_, cell)| rows.iter().any(|row| cell(row).is_some()));
    let cells = |row| shown().map(|(_, cell)| cell(row).unwrap_or_default()).collect();
    let header = shown().map(|&(heading, _)| heading.to_owned()).collect();
    Table { caption, header, rows: rows.iter().map(cells).collect(), notes }
}

fn contrast(test: Contrast) -> String {
    format!("{:.2} ({})", test.a12, p_value(test.p_holm))
}

fn paired(test: Paired) -> String {
    format!("{}/{}/{} ({})", test.lower, test.equal, test.higher, p_value(test.p_holm))
}

fn p_value(p: f64) -> String {
    if p < 0.001 { "<0.001".into() } else { format!("{p:.3}") }
}

fn decimal(value: f64) -> String {
    if value < 10.0 { significant(value) } else { grouped(format!("{value:.1}")) }
}

/// At least three digits that count, however small the value.
fn significant(value: f64) -> String {
    let decimals = if value > 0.0 { 2.0 - value.log10().floor() } else { 0.0 };
    grouped(format!("{value:.*}", decimals.max(0.0) as usize))
}

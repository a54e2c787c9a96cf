//! The tables of one subject.

use super::entry::{StudyColumn, StudyEntry, decimal, milliseconds, p_value, table, title};
use super::grid::grid;
use crate::export::amounts::percent;
use crate::export::table::Table;
use crate::message::{counted, grouped};
use crate::study::compare::{Digest, Measure, Study, StudyPlan, SubjectDigest};
use crate::study::statistics::Spread;

/// One table or, for several budgets, one for each measure.
pub fn subject(study: &Study, subject: &SubjectDigest) -> Vec<Table> {
    let plan = &study.plan;
    if !plan.is_sweep() {
        return vec![overview(plan, subject)];
    }
    study.measures().into_iter().map(|measure| sweep(plan, subject, measure)).collect()
}

fn overview(plan: &StudyPlan, subject: &SubjectDigest) -> Table {
    let rated = |digest: &Digest, text, badness| {
        Some(StudyEntry::plain(text).contending(badness).contending_if(digest.failed == 0))
    };
    let text = |text| Some(StudyEntry::plain(text));
    let is_cover = plan.budgets.is_empty();
    // Within a budget, a smaller suite is no better.
    let cost = |digest: &Digest| match is_cover {
        true => StudyEntry::typical(digest, Measure::Cost),
        false => text(decimal(digest.cost?.mean)),
    };
    let contrast = |digest: &Digest, measure| {
        let test = digest.tests.get(measure)?;
        text(format!("{:.2} ({})", test.a12, p_value(test.p_holm)))
    };
    let [goal, time] = [plan.goal(), plan.time()].map(|it| format!("{} A12 (p)", it.label()));
    let columns: [StudyColumn<'_, Digest>; 19] = [
        ("algorithm", &|digest| text(digest.algorithm.clone())),
        ("size", &|digest| {
            if subject.has_costs { text(decimal(digest.size?.mean)) } else { cost(digest) }
        }),
        ("cost", &|digest| cost(digest).filter(|_| subject.has_costs)),
        ("covered", &|digest| StudyEntry::typical(digest, Measure::Covered)),
        ("reduction", &|digest| {
            let rate = digest.reduction_rate?.mean;
            Some(rated(digest, percent(rate), -rate)?.contending_if(is_cover))
        }),
        ("gap", &|digest| rated(digest, percent(digest.gap?.mean), digest.gap?.mean)),
        ("optimal", &|digest| text(format!("{}/{}", digest.optimum_hits?, digest.runs.len()))),
        ("lost", &|digest| StudyEntry::typical(digest, Measure::Lost)),
        ("by chance", &|digest| text(percent(1.0 - digest.random_kept?.mean))),
        ("APFD", &|digest| StudyEntry::typical(digest, Measure::Apfd)),
        ("APFDc", &|digest| {
            StudyEntry::typical(digest, Measure::Apfdc).filter(|_| subject.has_costs)
        }),
        ("ms", &|digest| match plan.time() {
            Measure::Time => StudyEntry::typical(digest, Measure::Time),
            _ => text(milliseconds(digest.seconds?.median)),
        }),
        ("IQR", &|digest| text(milliseconds(digest.seconds.map(|time| time.q3 - time.q1)?))),
        ("start ms", &|digest| text(milliseconds(digest.startup_seconds?.median))),
        ("net ms", &|digest| {
            StudyEntry::typical(digest, Measure::NetTime).filter(|_| plan.has_external())
        }),
        (&goal, &|digest| contrast(digest, plan.goal())),
        ("lost A12 (p)", &|digest| contrast(digest, Measure::Lost)),
        (&time, &|digest| contrast(digest, plan.time())),
        ("failed", &|digest| {
            text(format!(
                "{}/{} {}",
                digest.failed,
                digest.runs.len(),
                digest.first_failure()?.status
            ))
        }),
    ];
    let caption = format!("{}, {}{}", described(subject), optimum(subject), faults(subject));
    table(caption, &columns, &subject.algorithms, failures(plan, subject))
}

fn sweep(plan: &StudyPlan, subject: &SubjectDigest, measure: Measure) -> Table {
    let rows = plan.budgets.iter().zip(subject.by_budget()).map(|(budget, digests)| {
        (
            budget.to_string(),
            digests.iter().map(|digest| StudyEntry::typical(digest, measure)).collect(),
        )
    });
    let overall = |at| Some(StudyEntry::of(measure, subject.overall(at, measure)?));
    let mean = ("mean".to_owned(), (0..plan.entrants.len()).map(overall).collect());
    let title = title(measure, &[]);
    let faults = if measure == Measure::Lost { faults(subject) } else { String::new() };
    let caption = format!("{}; {title} within each budget{faults}", described(subject));
    let mut table = grid(caption, "budget", plan, rows.chain([mean]));
    table.notes = failures(plan, subject);
    if measure == Measure::Covered {
        table.header.push("bound".into());
        let all = subject.requirements as f64;
        let share = |bound: u64| if all > 0.0 { percent(bound as f64 / all) } else { percent(1.0) };
        let mut bounds = subject.budgets.iter().map(|budgeted| share(budgeted.covered_bound));
        table.rows.iter_mut().for_each(|row| row.push(bounds.next().unwrap_or_default().into()));
    }
    if measure == Measure::NetTime {
        table.notes.extend((0..plan.entrants.len()).filter_map(|at| {
            let runs = subject.by_budget().flat_map(|digests| digests[at].passed());
            let median = Spread::of(runs.filter_map(|(run, _)| run.startup_seconds))?.median;
            let name = &plan.entrants[at].name;
            Some(format!("{name} takes {} ms more to start and read.", milliseconds(median)))
        }));
    }
    table
}

fn described(subject: &SubjectDigest) -> String {
    let (tests, requirements) =
        (counted(subject.tests, "test"), counted(subject.requirements, "requirement"));
    format!("{}: {tests}, {requirements}", subject.input)
}

fn optimum(subject: &SubjectDigest) -> String {
    let (lead, best, bound) = match subject.budgets.first() {
        Some(budgeted) => (
            format!("budget {}, ", grouped(budgeted.budget.0)),
            format!("{} covered", grouped(budgeted.covered)),
            (!budgeted.optimal).then(|| grouped(budgeted.covered_bound)),
        ),
        None => (
            String::new(),
            grouped(subject.best.0),
            (!subject.optimal).then(|| grouped(subject.lower_bound.0)),
        ),
    };
    match bound {
        None => format!("{lead}optimum {best}"),
        Some(bound) => format!("{lead}best {best}, gaps to the bound of {bound}"),
    }
}

fn faults(subject: &SubjectDigest) -> String {
    let Some(other) = &subject.evaluated_on else { return String::new() };
    format!("; lost is of the {} of {}", counted(other.requirements, "requirement"), other.input)
}

fn failures(plan: &StudyPlan, subject: &SubjectDigest) -> Vec<String> {
    let first = |at: usize| {
        let failure = subject.by_budget().find_map(|digests| digests[at].first_failure())?;
        Some(format!("{} failed: {}.", plan.entrants[at].name, failure.reason))
    };
    (0..plan.entrants.len()).filter_map(first).collect()
}

//! The tables across the subjects.

use std::path::Path;

use super::entry::{StudyColumn, StudyEntry, cells, p_value, significant, table, title};
use super::grid::grid;
use crate::export::amounts::percent;
use crate::export::table::{Table, TextCell};
use crate::message::counted;
use crate::study::compare::across::Effect;
use crate::study::compare::{Across, Measure, Ranking, Study, SubjectDigest};
use crate::study::statistics::mean;

const PAIRED: &str = "p is Wilcoxon's over the subjects, with Holm's correction";

/// There are none for one subject.
pub fn across(study: &Study) -> Vec<Table> {
    if study.across.is_empty() {
        return Vec::new();
    }
    let measures = study.measures().into_iter().filter(|measure| !measure.is_time());
    let mut tables: Vec<Table> = if study.plan.is_sweep() {
        measures.map(|measure| by_budget(study, measure)).collect()
    } else {
        let main = measures.filter(|&it| it == study.plan.goal() || it == Measure::Lost);
        main.map(|measure| by_subject(study, measure)).chain([overview(study)]).collect()
    };
    tables.extend((!study.rankings.is_empty()).then(|| ranks(study)));
    tables
}

fn overview(study: &Study) -> Table {
    let (all, plan) = (study.subjects.len(), &study.plan);
    let text = |text| Some(StudyEntry::plain(text));
    let rated = |row: &Across, figure: f64, badness| {
        Some(
            StudyEntry::plain(percent(figure))
                .contending(badness)
                .contending_if(row.subjects == all),
        )
    };
    let ratio = |row: &Across, measure| {
        let test = row.tests.get(measure)?;
        let Effect::Ratio(ratio) = test.effect else { return None };
        Some(StudyEntry::plain(significant(ratio)).tested(Some(test.p_holm)))
    };
    let paired = |row: &Across, measure| {
        let test = row.tests.get(measure)?;
        text(format!("{}/{}/{} ({})", test.lower, test.equal, test.higher, p_value(test.p_holm)))
    };
    let [goal, time] = [plan.goal(), plan.time()].map(|it| format!("{} L/E/H (p)", it.label()));
    let time_ratio = format!("{} ratio", plan.time().label());
    let has_costs = study.measures().contains(&Measure::Apfdc);
    let is_cover = plan.budgets.is_empty();
    let columns: [StudyColumn<'_, Across>; 15] = [
        ("algorithm", &|row| text(row.algorithm.clone())),
        ("covered", &|row| share(study, row, Measure::Covered)),
        ("reduction", &|row| {
            Some(rated(row, row.reduction_rate?, -row.reduction_rate?)?.contending_if(is_cover))
        }),
        ("gap", &|row| rated(row, row.gap?, row.gap?)),
        ("optimal", &|row| rated(row, row.optimum_share?, -row.optimum_share?)),
        ("lost", &|row| share(study, row, Measure::Lost)),
        ("by chance", &|row| text(percent(1.0 - row.random_kept?))),
        ("APFD", &|row| share(study, row, Measure::Apfd)),
        ("APFDc", &|row| share(study, row, Measure::Apfdc).filter(|_| has_costs)),
        ("cost ratio", &|row| ratio(row, plan.goal())),
        (&goal, &|row| paired(row, plan.goal())),
        ("lost L/E/H (p)", &|row| paired(row, Measure::Lost)),
        (&time_ratio, &|row| ratio(row, plan.time())),
        (&time, &|row| paired(row, plan.time())),
        ("left out", &|row| {
            text(counted(all - row.subjects, "subject")).filter(|_| row.subjects < all)
        }),
    ];
    let note = format!(
        "Ratios are geometric means against {}. L/E/H counts the subjects with a lower, equal and \
         higher figure; {PAIRED}. Optimal counts only where that is proven.",
        plan.baseline
    );
    let notes = (study.across.len() > 1).then_some(note).into_iter().collect();
    table(
        format!("Across {}{}", counted(all, "subject"), within(study)),
        &columns,
        &study.across,
        notes,
    )
}

/// For a study with one budget at most.
fn within(study: &Study) -> String {
    study.plan.budgets.first().map(|it| format!(", within a budget of {it}")).unwrap_or_default()
}

fn share(study: &Study, row: &Across, measure: Measure) -> Option<StudyEntry> {
    let p = row.tests.get(measure).map(|test| test.p_holm);
    let entry = StudyEntry::of(measure, row.share(measure)?).tested(p);
    Some(entry.contending_if(row.subjects == study.subjects.len()))
}

fn by_subject(study: &Study, measure: Measure) -> Table {
    let stem = |subject: &SubjectDigest| {
        Path::new(&subject.input).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    };
    let rows = study.subjects.iter().map(|subject| {
        let is_unique = study.subjects.iter().filter(|it| stem(it) == stem(subject)).count() == 1;
        let entries = subject.algorithms.iter().map(|digest| StudyEntry::typical(digest, measure));
        (if is_unique { stem(subject) } else { subject.input.clone() }, entries.collect())
    });
    let caption = format!("Each subject{}: {}", within(study), title(measure, &study.subjects));
    grid(caption, "subject", &study.plan, rows)
}

fn by_budget(study: &Study, measure: Measure) -> Table {
    let (plan, all) = (&study.plan, study.subjects.len());
    let budgets = || study.across.chunks(plan.entrants.len());
    let rows = plan.budgets.iter().zip(budgets()).map(|(budget, entrants)| {
        (budget.to_string(), entrants.iter().map(|row| share(study, row, measure)).collect())
    });
    let is_whole = |at: usize| budgets().all(|entrants| entrants[at].subjects == all);
    let overall = |at: usize| {
        let mean = mean(budgets().filter_map(|entrants| entrants[at].share(measure)))?;
        is_whole(at).then(|| StudyEntry::of(measure, mean))
    };
    let last = ("mean".to_owned(), (0..plan.entrants.len()).map(overall).collect());
    let title = title(measure, &study.subjects);
    let caption = format!("Across {}: {title} within each budget", counted(all, "subject"));
    let partial = (0..plan.entrants.len()).filter(|&at| !is_whole(at)).map(|at| {
        format!("{} leaves out the subjects on which a run failed.", plan.entrants[at].name)
    });
    let test = (plan.entrants.len() > 1).then(|| format!("Here {PAIRED}."));
    let notes = test.into_iter().chain(partial).collect();
    Table { notes, ..grid(caption, "budget", plan, rows.chain([last])) }
}

fn ranks(study: &Study) -> Table {
    let plan = &study.plan;
    let names = plan.entrants.iter().map(|entrant| entrant.name.as_str());
    let labels = names.clone().chain(["subjects", "chi-squared", "p", "critical difference"]);
    let mut rows: Vec<Vec<TextCell>> = labels.map(|label| vec![label.to_owned().into()]).collect();
    for ranking in &study.rankings {
        let entry = |name| {
            let rank = ranking.rank_of(name)?;
            let differs =
                ranking.rank_of(&plan.baseline).is_some_and(|it| ranking.differ(rank, it));
            Some(StudyEntry::plain(format!("{rank:.2}")).contending(rank).marked(differs))
        };
        let Ranking { subjects, chi_squared, p, critical_difference: least, .. } = *ranking;
        let test =
            [subjects.to_string(), format!("{chi_squared:.2}"), p_value(p), format!("{least:.2}")];
        let column =
            cells(names.clone().map(entry).collect()).into_iter().chain(test.map(TextCell::from));
        rows.iter_mut().zip(column).for_each(|(row, cell)| row.push(cell));
    }
    let measures = study.rankings.iter().map(|ranking| ranking.measure.label());
    let over = if plan.is_sweep() { ", by the mean over the budgets" } else { "" };
    Table {
        caption: format!("Mean ranks across the subjects{over}"),
        header: ["algorithm"].into_iter().chain(measures).map(String::from).collect(),
        rows,
        notes: vec![
            "The best has the rank 1; p is Friedman's. Where p is significant, ranks differ if they \
             are Nemenyi's critical difference apart."
                .into(),
        ],
    }
}

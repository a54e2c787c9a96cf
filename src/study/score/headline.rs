//! The sentences that state a score, and what it rests on.

use super::{FateTally, MutantFate, Score, ScoreMeasure};
use crate::export::amounts::percent;
use crate::message::{counted, grouped};

pub fn overall(score: &Score<'_>) -> Vec<String> {
    let (tally, words) = (score.tally, score.measure.words());
    let tests = counted(score.matrix.tests.len(), "test");
    let suite = score.suite_size().map(|size| format!(" of {} of {tests}", grouped(size)));
    let title = format!("{}{}", capitalised(words.score), suite.unwrap_or_default());
    let mut lines = vec![match tally.score() {
        Some(_) => {
            let (killed, all) = (grouped(tally.killed()), counted(tally.killable(), words.mutant));
            format!("{title}: {} ({killed} of {all} {}).", figure(tally), words.killed)
        }
        None => format!("{title}: none, as no {} counts.", words.mutant),
    }];

    let apart = [
        (MutantFate::Equivalent, words.equivalent),
        (MutantFate::Unviable, "not viable"),
        (MutantFate::NotRun, "not run"),
    ];
    let apart = apart.into_iter().filter(|&(fate, _)| tally.of(fate) > 0);
    let apart: Vec<_> =
        apart.map(|(fate, why)| format!("{} {why}", grouped(tally.of(fate)))).collect();
    lines.extend((!apart.is_empty()).then(|| format!("Left out: {}.", apart.join(", "))));
    lines.extend(unnamed_kills(score));
    if score.matrix.is_truncated && tally.of(MutantFate::Lost) > 0 {
        lines.push("The report names only first killers, so the suite may kill more.".into());
    }
    lines.extend(words.caveat.map(String::from));
    lines
}

fn unnamed_kills(score: &Score<'_>) -> Option<String> {
    let (tally, words) = (score.tally, score.measure.words());
    let count = (tally.unnamed() > 0).then(|| counted(tally.unnamed(), words.mutant))?;
    let unnamed = format!("{count} detected with no named killer");
    let at_most = percent((tally.killed() + tally.unnamed()) as f64 / tally.killable() as f64);
    Some(match score.suite_size() {
        None => format!("Counted as {}: {unnamed}.", words.killed),
        Some(_) => format!("Not credited to the suite: {unnamed}, which would make {at_most}."),
    })
}

/// The lines above the list of classes.
pub fn dominators(score: &Score<'_>) -> Vec<String> {
    let (tally, words) = (score.on_dominators(), score.measure.words());
    let members = counted(score.dominators.iter().map(Vec::len).sum(), words.mutant);
    let count = score.dominators.len();
    let classes = format!("{} {}", grouped(count), if count == 1 { "class" } else { "classes" });
    let mut lines = vec![format!("Dominators: {classes} with {members}.")];
    lines.push(match score.suite_size() {
        None => "All tests score 100% on them by definition; --suite scores fewer.".into(),
        Some(_) => {
            let killed = grouped(tally.killed());
            format!("Score on them alone: {} ({killed} {}).", figure(tally), words.killed)
        }
    });
    if score.matrix.is_truncated {
        lines.push("The report names only first killers, so these are not the true ones.".into());
    }
    lines
}

/// How the input was understood.
pub fn summary(score: &Score<'_>) -> String {
    let assumed = ScoreMeasure::is_assumed(score.matrix)
        .then(|| format!(" Its requirements are taken to be {}s.", score.measure.words().mutant));
    format!("Read as {}.{}", score.matrix.understood_as, assumed.unwrap_or_default())
}

pub fn figure(tally: FateTally) -> String {
    tally.score().map_or("–".into(), percent)
}

pub fn capitalised(words: &str) -> String {
    words[..1].to_uppercase() + &words[1..]
}

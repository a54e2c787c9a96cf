//! The tests to delete: a table for each file and a row for each function, the largest saving first.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::{Truncation, more};
use crate::bits::TestId;
use crate::export::table::{Table, TextCell};
use crate::matrix::Cost;
use crate::matrix::Selector;
use crate::message::{counted, grouped};
use crate::policy::{GroupBy, scope};
use crate::study::json::named;
use crate::study::review::{Advice, Judgement, Review, to_delete};

/// The reviewed tests of a file or a function, some of which can be deleted.
struct Candidates<'r> {
    name: &'r str,
    judged: Vec<&'r Judgement>,
    to_delete: Vec<TestId>,
    saving: Cost,
}

struct FileTable<'r> {
    review: &'r Review<'r>,
    file: &'r Candidates<'r>,
    truncation: Truncation,
}

pub fn by_file(review: &Review<'_>, truncation: Truncation) -> Vec<Table> {
    let file_of = |test| scope::scope(review.matrix(), test, GroupBy::File).map_or("", |it| it.1);
    let files = ranked(review, &review.judgements, file_of);
    let shown = &files[..files.len().min(truncation.files)];
    let table =
        |file| FileTable { review, file, truncation }.table(truncation.candidates / shown.len());
    let mut tables = Vec::from_iter(shown.iter().map(table));
    if let Some(last) = tables.last_mut() {
        last.notes.extend(more(files.len() - shown.len(), "file"));
    }
    tables
}

fn ranked<'r>(
    review: &Review<'_>,
    judged: impl IntoIterator<Item = &'r Judgement>,
    name_of: impl Fn(TestId) -> &'r str,
) -> Vec<Candidates<'r>> {
    let mut groups = BTreeMap::<&str, Vec<&Judgement>>::new();
    judged.into_iter().for_each(|it| groups.entry(name_of(it.test)).or_default().push(it));
    let candidates = |(name, judged): (_, Vec<&'r Judgement>)| {
        let to_delete = Some(to_delete(judged.iter().copied())).filter(|it| !it.is_empty())?;
        Some(Candidates { name, judged, saving: review.saving(&to_delete), to_delete })
    };
    let mut groups = Vec::from_iter(groups.into_iter().filter_map(candidates));
    groups.sort_by_key(|group| (Reverse(group.saving), group.to_delete[0]));
    groups
}

impl FileTable<'_> {
    fn table(&self, most_rows: usize) -> Table {
        let Self { review, file, .. } = *self;
        let function_of = |test| scope::function(review.matrix(), test);
        let functions = ranked(review, file.judged.iter().copied(), function_of);
        let saving = review.shown(file.saving);
        let title = if file.name.is_empty() { "To delete" } else { file.name };
        let mut caption = format!("{title}: {}", self.share(file, "test"));
        caption.extend(saving.as_ref().map(|saving| format!(", {saving}")));
        let header = [Some("test"), saving.map(|_| "saves"), Some("why")];
        Table {
            caption,
            header: header.into_iter().flatten().map(String::from).collect(),
            rows: functions.iter().take(most_rows).map(|function| self.row(function)).collect(),
            notes: Vec::from_iter(more(functions.len().saturating_sub(most_rows), "row")),
        }
    }

    fn row(&self, function: &Candidates<'_>) -> Vec<TextCell> {
        let Self { review, truncation, .. } = *self;
        let (name, mut why) = match function.judged[..] {
            [only] => (review.matrix().tests.get(only.test), self.why(only)),
            _ => (function.name, self.why_cases(function)),
        };
        if function.to_delete.iter().any(|&test| review.has_only_coverage(test)) {
            why = why.and_words(" (by coverage alone)");
        }
        let is_prerequisite =
            |&test: &_| review.explainer.policy.dependents_of(test).next().is_some();
        if function.to_delete.iter().any(is_prerequisite) {
            why = why.and_words(" (another test to delete needs it)");
        }
        let name = truncation.names(TextCell::words(""), &[self.short(name)]);
        let saving = review.shown(function.saving).map(TextCell::from);
        [Some(name), saving, Some(why)].into_iter().flatten().collect()
    }

    fn why(&self, judgement: &Judgement) -> TextCell {
        let words = match judgement.advice {
            Advice::Duplicate => "duplicate of ",
            _ if judgement.replaced_by.is_empty() => judgement.reason,
            _ => "covered by ",
        };
        self.tests(words, judgement.replaced_by.iter().copied())
    }

    /// It names the cases to keep or those to delete, whichever are fewer.
    fn why_cases(&self, function: &Candidates<'_>) -> TextCell {
        let Candidates { name, judged, to_delete, .. } = function;
        let verb = if to_delete.len() == 1 { "adds" } else { "add" };
        let finding = format!("{} {verb} nothing", self.share(function, "case"));
        let staying = judged.iter().filter(|it| !it.advice.is_to_delete()).map(|it| it.test);
        let (link, cases) = match Vec::from_iter(staying) {
            staying if staying.is_empty() => {
                let others = BTreeSet::from_iter(judged.iter().flat_map(|it| &it.replaced_by));
                let link = if others.is_empty() { "" } else { "; covered by " };
                return self.tests(&(finding + link), others.into_iter().copied());
            }
            staying if staying.len() < to_delete.len() => ("; keep ", staying),
            _ => (": ", to_delete.clone()),
        };
        let cases = named(&self.review.matrix().tests, cases).into_iter();
        let cases = cases.map(|case| rest_or(case.strip_prefix(name), case));
        self.truncation.names(TextCell::words(finding + link), &Vec::from_iter(cases))
    }

    fn tests(&self, words: &str, tests: impl Iterator<Item = TestId>) -> TextCell {
        let names = tests.map(|test| self.short(self.review.matrix().tests.get(test)));
        self.truncation.names(TextCell::words(words), &Vec::from_iter(names))
    }

    fn share(&self, group: &Candidates<'_>, noun: &str) -> String {
        let noun = if self.review.old.is_some() { format!("new {noun}") } else { noun.into() };
        format!("{} of {}", grouped(group.to_delete.len()), counted(group.judged.len(), &noun))
    }

    /// Without the table's file or class, which PIT repeats within a name.
    fn short<'n>(&self, name: &'n str) -> &'n str {
        let file = self.file.name;
        let rest = name.strip_prefix(file).filter(|_| !file.is_empty());
        // The name of one Rust binary may begin with that of another, and two colons.
        let matrix = self.review.matrix();
        let gaps = match matrix.tests.find(name).and_then(|test| matrix.details.selector(test)) {
            Some(Selector::Rust { .. }) => &[" "][..],
            _ => &["::", "#", "."],
        };
        let rest = rest.and_then(|rest| gaps.iter().find_map(|&gap| rest.strip_prefix(gap)));
        let name = rest_or(rest, name);
        let name = rest_or(name.split_once(&format!("/[class:{file}]/")).map(|it| it.1), name);
        rest_or(name.strip_suffix(&format!("({file})")), name)
    }
}

/// What is left of a name, or the `whole` if nothing is.
fn rest_or<'n>(rest: Option<&'n str>, whole: &'n str) -> &'n str {
    rest.filter(|rest| !rest.is_empty()).unwrap_or(whole)
}

//! A review for people: the finding, the tests to delete, and then a list for each other verdict.

mod candidates;
mod lead;

use std::io::{self, Write};

use super::{Advice, Judgement, Review};
use crate::export::table::{self, Markup, Table, TextCell};
use crate::message::{counted, grouped};
use crate::study::json::named;

pub struct Overview {
    pub lead: Vec<String>,
    pub tables: Vec<Table>,
}

/// The most that is shown.
#[derive(Clone, Copy)]
pub struct Truncation {
    files: usize,
    /// Of all those files together.
    candidates: usize,
    /// The rows of each other table.
    listed: usize,
    /// The characters of a name, and of the names in one cell.
    width: usize,
}

impl Truncation {
    pub const GLANCE: Self = Self { files: 5, candidates: 25, listed: 5, width: 90 };
    /// Its tables fold.
    pub const PAGE: Self = Self { files: 50, candidates: 1_000, listed: 100, width: 300 };
    pub const NONE: Self =
        Self { files: usize::MAX, candidates: usize::MAX, listed: usize::MAX, width: usize::MAX };

    /// The first name always, and more while they fit.
    fn names(self, mut cell: TextCell, names: &[&str]) -> TextCell {
        for (at, name) in names.iter().enumerate() {
            if at > 0 && cell.text.len() + name.len() > self.width / 3 * 2 {
                return cell.and_words(&format!(" and {} more", grouped(names.len() - at)));
            }
            cell = cell.and_words(if at > 0 { ", " } else { "" });
            // Its end tells it from its neighbours, and its start where it is.
            let skip = |count| name.char_indices().nth(count).map_or("", |(at, _)| &name[at..]);
            cell = match name.chars().count().saturating_sub(self.width) {
                0 => cell.and_name(name),
                excess => {
                    let start = &name[..name.len() - skip(self.width / 3).len()];
                    cell.and_name(&format!("{start}…{}", skip(self.width / 3 + excess)))
                }
            };
        }
        cell
    }
}

impl Overview {
    pub fn of(review: &Review<'_>, truncation: Truncation) -> Self {
        let (matrix, mut tables) = (review.matrix(), candidates::by_file(review, truncation));
        let labels = |all| truncation.names(TextCell::words(""), &named(&matrix.requirements, all));
        let reason = |it: &Judgement| TextCell::words(format!("it {}", it.reason));
        let adds = |it: &Judgement| review.adds(it.test).unwrap_or_default();
        let caption = |it: &Judgement| match it.advice {
            Advice::Duplicate | Advice::Redundant => "",
            Advice::ChecksNothing => CHECKING_NOTHING,
            Advice::Unjudged => UNJUDGED,
            _ if !adds(it).is_empty() => ADDING,
            Advice::Essential => ESSENTIAL,
            Advice::Needed => NEEDED,
        };
        let mut list = |name: &str, heading: &str, note: &dyn Fn(&Judgement) -> TextCell| {
            let judged = Vec::from_iter(review.judgements.iter().filter(|it| caption(it) == name));
            let test = |it: &Judgement| {
                truncation.names(TextCell::words(""), &[matrix.tests.get(it.test)])
            };
            tables.extend((!judged.is_empty()).then(|| {
                Table {
                    caption: format!("{name}: {}", grouped(judged.len())),
                    header: vec!["test".into(), heading.into()],
                    rows: judged
                        .iter()
                        .take(truncation.listed)
                        .map(|it| vec![test(it), note(it)])
                        .collect(),
                    notes: Vec::from_iter(more(
                        judged.len().saturating_sub(truncation.listed),
                        "test",
                    )),
                }
            }));
        };
        list(ADDING, "what no old test hits", &|it| labels(adds(it)));
        list(CHECKING_NOTHING, "advice", &|it| {
            TextCell::words(match it.adds_nothing {
                true => "add a check, or delete it",
                false => "add a check: it has to stay",
            })
        });
        list(UNJUDGED, "why", &reason);
        list(ESSENTIAL, "only it hits", &|it| labels(Vec::from_iter(it.requirement)));
        list(NEEDED, "why", &|it| match it.requirement.filter(|_| it.is_kept) {
            Some(at) => truncation.names(
                TextCell::words("no other chosen test hits "),
                &[matrix.requirements.get(at)],
            ),
            None => reason(it),
        });
        Self { lead: review.lead(), tables }
    }

    pub fn write(&self, out: &mut dyn Write, markup: Markup) -> io::Result<()> {
        table::write(out, markup, &[], &self.lead)?;
        writeln!(out)?;
        table::write(out, markup, &self.tables, &[])
    }
}

const ADDING: &str = "New tests that add something";
const CHECKING_NOTHING: &str = "Tests that check nothing";
const UNJUDGED: &str = "Tests that could not be judged";
const ESSENTIAL: &str = "Essential tests";
const NEEDED: &str = "Needed tests";

fn more(count: usize, noun: &str) -> Option<String> {
    let rest = counted(count, &format!("more {noun}"));
    (count > 0).then(|| format!("… and {rest}; review --all lists them"))
}

//! A score for a terminal: the figure, tables by operator and file, live mutants and dominators.

use std::io::{self, Write};

use super::headline::{self, capitalised, figure};
use super::pairs::Pair;
use super::weak_spots::Survivor;
use super::{MutantFate, Score};
use crate::bits::RequirementId;
use crate::matrix::{Place, Status};
use crate::message::{counted, grouped, printable, up_to};
use crate::study::explain::text::shown;

const MOST_LINES: usize = 20;
/// Of weak spots, and of the survivors in each.
const MOST_SPOTS: usize = 5;
const MOST_TESTS: usize = 2;

struct Page<'a> {
    out: &'a mut dyn Write,
    score: &'a Score<'a>,
    is_whole: bool,
}

/// Long lists are cut, unless it `is_whole`.
pub fn write(out: &mut dyn Write, score: &Score<'_>, is_whole: bool) -> io::Result<()> {
    writeln!(out, "{}", headline::overall(score).join("\n"))?;
    let mut page = Page { out, score, is_whole };
    page.table("operator", |place| place.operator)?;
    page.table("file", |place| place.file)?;
    page.weak_spots()?;
    page.live()?;
    page.pairs()?;
    page.dominators()
}

impl Page<'_> {
    /// The most live mutants first, since that is where tests are wanted.
    fn table(&mut self, kind: &str, name_of: fn(Place<'_>) -> &str) -> io::Result<()> {
        let mut groups = Vec::from_iter(self.score.grouped_by(name_of));
        groups.sort_by_key(|(_, tally)| std::cmp::Reverse(tally.live()));
        let words = self.score.measure.words();
        // Names come last, so that no width of theirs can spoil the columns.
        let row = |score: &str, killed: &str, live: &str, name: &str| {
            format!("{score:>7} {killed:>10} {live:>10}  {name}")
        };
        let heading = format!("By {kind}:\n  {}", row("score", words.killed, words.live, kind));
        self.section(&heading, &groups, |&(name, tally)| {
            row(&figure(tally), &grouped(tally.killed()), &grouped(tally.live()), &shown(name))
        })
    }

    fn weak_spots(&mut self) -> io::Result<()> {
        let (spots, words) = (self.score.weak_spots(), self.score.measure.words());
        let most = if self.is_whole { usize::MAX } else { MOST_SPOTS };
        for (at, spot) in spots.iter().take(most).enumerate() {
            let mut name = spot.file.to_owned();
            name.extend(spot.function.as_ref().map(|function| format!(": {function}")));
            let (live, all) = (grouped(spot.survivors.len()), counted(spot.mutants, words.mutant));
            let heading = if at == 0 { "\nWeak spots:\n" } else { "" };
            writeln!(self.out, "{heading}  {} ({live} {} of {all})", shown(&name), words.live)?;
            spot.survivors.iter().take(most).try_for_each(|survivor| self.survivor(survivor))?;
            self.rest("    ", spot.survivors.len().saturating_sub(most))?;
        }
        self.rest("  ", spots.len().saturating_sub(most))
    }

    fn survivor(&mut self, survivor: &Survivor<'_>) -> io::Result<()> {
        let line = survivor.line.filter(|line| !survivor.name.contains(&format!(":{line}")));
        let line = line.map_or(String::new(), |line| format!("line {line}: "));
        writeln!(self.out, "    {line}{}", shown(survivor.name))?;
        if let Some(code) = &survivor.source_line {
            writeln!(self.out, "      | {}", printable(code))?;
        }
        let names =
            |tests: &[&str]| up_to(if self.is_whole { usize::MAX } else { MOST_TESTS }, tests);
        let who = match (survivor.unnoticed_by.as_deref(), survivor.function_run_by.as_deref()) {
            (_, Some([])) => "no test ran it, or it changed no value".into(),
            (_, Some(tests)) => {
                format!("it changes no value in the tests that run its function: {}", names(tests))
            }
            (None, _) => return Ok(()),
            (Some([]), _) => "no test ran it".into(),
            (Some(tests), _) => format!("unnoticed by {}", names(tests)),
        };
        writeln!(self.out, "      {who}")
    }

    fn rest(&mut self, indent: &str, count: usize) -> io::Result<()> {
        match count {
            0 => Ok(()),
            _ => writeln!(self.out, "{indent}… and {} more; --all lists them", grouped(count)),
        }
    }

    fn live(&mut self) -> io::Result<()> {
        let (score, words) = (self.score, self.score.measure.words());
        let mut live: Vec<RequirementId> = score.live().collect();
        live.sort_by_key(|&mutant| score.fates[mutant] != MutantFate::Lost);
        let heading = format!("{} {}s:", capitalised(words.live), words.mutant);
        self.section(&heading, &live, |&mutant| described(score, mutant))
    }

    fn pairs(&mut self) -> io::Result<()> {
        let all = &self.score.pairs;
        let (harder, mut masking): (Vec<&Pair<'_>>, Vec<_>) = (
            all.iter().filter(|it| it.is_harder).collect(),
            all.iter().filter(|it| it.masked_tests > 0).collect(),
        );
        masking.sort_by_key(|pair| pair.killers);
        if !all.is_empty() {
            let (tried, harder, masking) =
                (grouped(all.len()), grouped(harder.len()), grouped(masking.len()));
            writeln!(
                self.out,
                "\nPairs: {tried} tried, {harder} harder to kill than either part, {masking} masking."
            )?;
        }
        let line = |pair: &&Pair<'_>| {
            let ([first, second], [a, b]) = (pair.parts.map(shown), pair.part_killers.map(grouped));
            let killers = counted(pair.killers as usize, "killer");
            format!("{first} and {second} ({killers}; the parts have {a} and {b})")
        };
        self.section("Pairs that are harder to kill than either part:", &harder, line)?;
        self.section("Pairs in which one change masks the other from some test:", &masking, line)
    }

    fn dominators(&mut self) -> io::Result<()> {
        let Self { score, is_whole, .. } = *self;
        let mut classes: Vec<_> = score.dominators.iter().collect();
        classes.sort_by_key(|class| score.fates[class[0]].is_killed());
        self.section(&headline::dominators(score).join("\n"), &classes, |class| {
            let first = described(score, class[0]);
            let others = class[1..].iter().map(|&at| shown(score.matrix.requirements.get(at)));
            match others.len() {
                more if more > 0 && !is_whole => format!("{first} and {} more", grouped(more)),
                _ => others.fold(first, |lines, name| lines + "\n    " + &name),
            }
        })
    }

    /// Nothing if there are no items.
    fn section<T>(
        &mut self,
        heading: &str,
        items: &[T],
        line_of: impl Fn(&T) -> String,
    ) -> io::Result<()> {
        if items.is_empty() {
            return Ok(());
        }
        let count = if self.is_whole { items.len() } else { items.len().min(MOST_LINES) };
        writeln!(self.out, "\n{heading}")?;
        items[..count].iter().try_for_each(|item| writeln!(self.out, "  {}", line_of(item)))?;
        self.rest("  ", items.len() - count)
    }
}

/// The label, and in brackets what it does not tell.
fn described(score: &Score<'_>, mutant: RequirementId) -> String {
    let matrix = score.matrix;
    let label = matrix.requirements.get(mutant);
    let place = matrix.details.place(mutant).filter(|place| !label.contains(place.file));
    let place = place.map(|Place { file, line, .. }| match line {
        0 => shown(file).into(),
        _ => format!("{}:{line}", shown(file)),
    });
    let cause = match (score.fates[mutant], matrix.details.status(mutant)) {
        (MutantFate::Lost, _) => Some("lost by the suite"),
        (MutantFate::Uncredited, _) => Some("no named killer"),
        (MutantFate::Unkilled, Some(Status::NotCovered)) => Some("not covered"),
        _ => None,
    };
    let notes: Vec<&str> = place.as_deref().into_iter().chain(cause).collect();
    match notes[..] {
        [] => shown(label).into(),
        _ => format!("{} ({})", shown(label), notes.join(", ")),
    }
}

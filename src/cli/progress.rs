//! What shows on a terminal that long work goes on.

use std::fmt;
use std::io::{self, IsTerminal, Read};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

use crate::matrix::Cost;
use crate::message::grouped;

/// Work that is over sooner than this shows no progress.
const QUIET_START: Duration = Duration::from_millis(300);

fn is_shown(quiet: bool) -> bool {
    !quiet && io::stderr().is_terminal()
}

/// The bar is cleared when it is dropped.
fn styled(bar: ProgressBar, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    bar.with_style(style).with_finish(ProgressFinish::AndClear)
}

pub fn steps_bar(step: &'static str, steps: usize, quiet: bool) -> ProgressBar {
    let bar = if quiet { ProgressBar::hidden() } else { ProgressBar::new(steps as u64) };
    let bar = styled(bar, "{bar:30} {prefix} {pos} of {len}{left} {wide_msg}").with_prefix(step);
    let left = |state: &ProgressState, out: &mut dyn fmt::Write| {
        if state.pos() > 0 {
            let _ = write!(out, ", {:#} left", HumanDuration(state.eta()));
        }
    };
    bar.set_style(bar.style().with_key("left", left));
    bar
}

pub struct SearchLine(Option<ProgressBar>);

impl SearchLine {
    pub fn new(quiet: bool) -> Self {
        let line = || styled(ProgressBar::no_length(), "Searching for {elapsed}: {wide_msg}");
        Self(is_shown(quiet).then(line))
    }

    pub fn show(&self, cost: Cost, bound: Cost) {
        let (cost, bound) = (grouped(cost), grouped(bound));
        self.say(format!("best {cost}, bound {bound}. Ctrl-C takes the best so far."));
    }

    pub fn say(&self, message: String) {
        if let Some(line) = self.0.as_ref().filter(|line| line.elapsed() > QUIET_START) {
            line.set_message(message);
        }
    }
}

/// Shows a bar once reading has taken a while.
pub struct ReadingBar<R> {
    reader: R,
    length: Option<u64>,
    position: u64,
    start: Instant,
    is_shown: bool,
    bar: Option<ProgressBar>,
}

impl<R> ReadingBar<R> {
    pub fn new(reader: R, length: Option<u64>, quiet: bool) -> Self {
        let (start, is_shown) = (Instant::now(), is_shown(quiet));
        Self { reader, length, position: 0, start, is_shown, bar: None }
    }
}

impl<R: Read> Read for ReadingBar<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.position += count as u64;
        if self.is_shown && self.start.elapsed() > QUIET_START {
            self.bar.get_or_insert_with(|| bytes_bar(self.length)).set_position(self.position);
        }
        Ok(count)
    }
}

fn bytes_bar(length: Option<u64>) -> ProgressBar {
    match length {
        Some(all) => styled(ProgressBar::new(all), "Reading {wide_bar} {bytes} of {total_bytes}"),
        None => styled(ProgressBar::no_length(), "Reading {spinner} {bytes}"),
    }
}

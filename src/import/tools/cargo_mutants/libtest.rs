//! The output of `cargo test`. What the tests themselves print is mixed in, and may look the same.

use rustc_hash::FxHashSet;

use super::log::{Run, Target, Verdict, tally, unnamed_failures};
use crate::error::{Error, Result};

#[derive(Default)]
pub struct Libtest {
    runs: Vec<Run>,
    target: Option<Target>,
    open: Option<OpenRun>,
}

/// What lies between `running N tests` and `test result:`.
#[derive(Default)]
struct OpenRun {
    announced: usize,
    /// What a harness announced that one of the tests started.
    nested: Option<usize>,
    verdicts: Vec<Verdict>,
    /// The tests are over, and their captured output follows.
    is_replaying: bool,
    /// The names under the latest `failures:`.
    failures: Vec<String>,
    is_listing: bool,
}

impl Libtest {
    pub fn take(&mut self, line: &str) -> Result<()> {
        let is_replaying = self.open.as_ref().is_some_and(|open| open.is_replaying);
        if let Some(target) = target(line).filter(|_| !is_replaying) {
            // A binary that aborts prints no result.
            self.close();
            self.target = Some(target);
        } else if let Some(open) = &mut self.open {
            match line.strip_prefix("test result: ") {
                Some(summary) if open.ends_with(summary) => {
                    open.settle(summary)?;
                    self.close();
                }
                Some(_) => {}
                None => open.take(line),
            }
        } else if let Some(announced) = announcement(line) {
            if self.target.is_none() {
                return Err(Error::new("the log does not say which binary these tests are in")
                    .fix("run cargo mutants without options that make Cargo quiet"));
            }
            self.open = Some(OpenRun { announced, ..OpenRun::default() });
        }
        Ok(())
    }

    pub fn finish(mut self, was_stopped: bool) -> Result<Vec<Run>> {
        if !was_stopped && self.open.as_ref().is_some_and(|open| open.is_replaying) {
            return Err(Error::new("a list of failures is not followed by its \"test result\"")
                .fix("check that the file is whole"));
        }
        self.close();
        Ok(self.runs)
    }

    fn close(&mut self) {
        if let (Some(open), Some(target)) = (self.open.take(), self.target.clone()) {
            self.runs.push(Run { target, verdicts: open.verdicts });
        }
    }
}

impl OpenRun {
    fn take(&mut self, line: &str) {
        if let Some(name) = line.strip_prefix("    ").filter(|_| self.is_listing) {
            self.failures.push(without_mode(name).to_owned());
            return;
        }
        self.is_listing = line == "failures:";
        if self.is_listing {
            self.failures.clear();
        }
        if self.is_listing || line == "successes:" {
            self.is_replaying |= self.nested.is_none();
        } else if let Some(count) = announcement(line) {
            self.nested = Some(count);
        } else if !self.is_replaying {
            self.verdicts.extend(verdict(line));
        }
    }

    /// Whether this result is the binary's own.
    fn ends_with(&mut self, summary: &str) -> bool {
        let total = tally(summary, &["passed", "failed", "ignored", "measured"]);
        let listed: FxHashSet<&String> = self.failures.iter().collect();
        let mut failed = self.verdicts.iter().filter(|verdict| verdict.has_failed).peekable();
        let lists_our_failures = self.is_replaying
            && failed.peek().is_some()
            && failed.all(|verdict| listed.contains(&verdict.name));
        lists_our_failures || self.nested.take() != Some(total) && total == self.announced
    }

    /// The closing list decides who failed: a test's own output can break or forge a verdict.
    fn settle(&mut self, summary: &str) -> Result<()> {
        let failed = tally(summary, &["failed"]);
        if failed == 0 {
            self.failures.clear();
        }
        if self.failures.len() == failed {
            self.verdicts.retain(|verdict| !verdict.has_failed);
            let failure = |name| Verdict { name, has_failed: true, seconds: None };
            let listed: FxHashSet<&String> = self.failures.iter().collect();
            self.verdicts.retain(|verdict| !listed.contains(&verdict.name));
            self.verdicts.extend(self.failures.drain(..).map(failure));
        }
        let named = self.verdicts.iter().filter(|verdict| verdict.has_failed).count();
        if named != failed {
            return Err(unnamed_failures(failed, named));
        }
        // trybuild prints a verdict for each of its files, all inside one test.
        if self.verdicts.len() > self.announced {
            self.verdicts.retain(|verdict| verdict.has_failed || !verdict.name.contains(".rs"));
        }
        Ok(())
    }
}

fn announcement(line: &str) -> Option<usize> {
    let (count, noun) = line.strip_prefix("running ")?.split_once(' ')?;
    count.parse().ok().filter(|_| matches!(noun, "test" | "tests"))
}

/// `None` for an ignored test too.
fn verdict(line: &str) -> Option<Verdict> {
    let (name, result) = match line.strip_suffix(" --- FAILED") {
        Some(name) => (name, "FAILED"),
        None => line.strip_prefix("test ")?.split_once(" ...")?,
    };
    let result = result.trim_start();
    let timed = result.strip_prefix("ok <").and_then(|rest| rest.strip_suffix("s>"));
    (!result.starts_with("ignored")).then(|| Verdict {
        name: without_mode(name).to_owned(),
        has_failed: result.starts_with("FAILED"),
        seconds: timed.and_then(|seconds| seconds.parse().ok()),
    })
}

fn without_mode(name: &str) -> &str {
    let name = name.trim();
    let modes = [" - should panic", " - compile fail", " - compile"];
    modes.iter().find_map(|mode| name.strip_suffix(mode)).unwrap_or(name)
}

/// The words of a command that Cargo ran.
fn command(line: &str) -> Option<impl Iterator<Item = &str> + Clone> {
    let words = line.strip_prefix("     Running ")?.split(' ');
    Some(words.map(|word| word.trim_matches(['`', '\'', '"', '(', ')'])))
}

fn target(line: &str) -> Option<Target> {
    if let Some(name) = line.strip_prefix("   Doc-tests ") {
        return Some(Target::Docs(name.replace('-', "_")));
    }
    let words = command(line).filter(|_| !line.contains(" --crate-name "))?;
    words.filter(|word| !word.contains('=')).find_map(|path| {
        let (_, file) = path.rsplit_once(['/', '\\'])?;
        let (stem, hash) = file.split('.').next()?.rsplit_once('-')?;
        let is_hash = hash.len() == 16 && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_hash.then(|| Target::Executable { stem: stem.to_owned(), hash: hash.to_owned() })
    })
}

/// The hash and the root source file of what a compiler command makes, if that may be a test.
pub fn compiled_test(line: &str) -> Option<(String, String)> {
    let mut words = command(line)?.skip_while(|&word| word != "--crate-name");
    words.clone().find(|&word| word == "--test" || word == "test")?;
    let source = words.find(|word| word.ends_with(".rs"))?;
    let hash = words.find_map(|word| word.strip_prefix("extra-filename=-"))?;
    Some((hash.to_owned(), source.replace('\\', "/")))
}

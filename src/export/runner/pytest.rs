//! A file of arguments for `pytest @FILE`: the kept node ids, or `--deselect` for each dropped one.

mod lookup;
pub mod node_id;

use rustc_hash::FxHashSet;

pub use self::lookup::NodeIds;
use super::{ChosenTests, Dialect, RunnerSelection, shell};
use crate::bits::{Per, TestId, ids};
use crate::error::{Error, Result};
use crate::export::list::Listed;
use crate::matrix::Matrix;
use crate::message::{Warning, counted, examples, quoted};
use crate::policy::{GroupLink, links_by};

pub const DIALECT: Dialect = Dialect { links, select, keeps_order: true };

pub const DESELECT: &str = "--deselect=";

const USE_PLUGIN: &str = "pytest --suitecut-drop=FILE matches whole ids, and takes the list that --dropped writes without --to";

/// Where Python's `str.splitlines`, and so pytest, ends an argument. There is no escape.
const LINE_ENDS: [char; 10] =
    ['\n', '\r', '\x0b', '\x0c', '\x1c', '\x1d', '\x1e', '\u{85}', '\u{2028}', '\u{2029}'];

/// From here on, pytest spends seconds on the options alone: twice as many take four times as long.
const MANY_OPTIONS: usize = 2_000;

fn links(matrix: &Matrix, listed: Listed) -> Result<Vec<GroupLink>> {
    Ok(links_by(handles(matrix, listed)?.entries()))
}

fn select(choice: &ChosenTests<'_>) -> Result<RunnerSelection> {
    let handles = handles(choice.matrix, choice.listed)?;
    let mut seen = FxHashSet::default();
    let listed = choice.listed_tests().into_iter().map(|test| handles[test]);
    let listed: Vec<&str> = listed.filter(|&id| seen.insert(id)).collect();
    let ((text, warnings), suggested) = match choice.listed {
        Listed::Kept => ((to_run(&listed)?, Vec::new()), "keep.txt"),
        Listed::Dropped => {
            let kept = choice.kept.iter().map(|&test| handles[test]).collect();
            (to_deselect(&listed, kept), "drop.txt")
        }
    };
    // Python would read the file in the locale's encoding.
    let encoding = if text.is_ascii() { "" } else { "PYTHONUTF8=1 " };
    let command = format!("{encoding}pytest @{}", shell::word(&choice.path(suggested)));
    Ok(RunnerSelection { text, command, warnings })
}

/// For each test, the id that stands for it in the file. Tests that share one go together.
fn handles(matrix: &Matrix, listed: Listed) -> Result<Per<TestId, &str>> {
    let writable = |id| writable(id, listed);
    let node_ids = ids(matrix.tests.len()).map(|test| node_id::of(matrix, test).map(writable));
    let node_ids: Vec<&str> = node_ids.collect::<Result<_>>()?;
    let all: FxHashSet<&str> = node_ids.iter().copied().collect();
    let outermost = |id| node_id::scopes(id).filter(|scope| all.contains(scope)).last();
    Ok(node_ids.into_iter().map(|id| outermost(id).unwrap_or(id)).collect())
}

fn writable(id: &str, listed: Listed) -> &str {
    match listed {
        Listed::Kept => node_id::scopes(id).find(|scope| !scope.contains(LINE_ENDS)).unwrap_or(id),
        Listed::Dropped => id,
    }
}

fn to_run(kept: &[&str]) -> Result<String> {
    let line = |id: &&str| {
        let file = node_id::file(id);
        if file.contains('[') || file.contains(LINE_ENDS) {
            let fault = "pytest @FILE takes no path with a bracket or a line break";
            return Err(Error::new(format!("{fault}, and {} is kept", quoted(id))).fix(USE_PLUGIN));
        }
        // These would start an option, or name another file of arguments.
        let here = if id.starts_with(['-', '@']) { "./" } else { "" };
        Ok(format!("{here}{id}\n"))
    };
    kept.iter().map(line).collect()
}

/// `--deselect` takes out every test whose id starts with its value.
fn to_deselect(dropped: &[&str], mut kept: Vec<&str>) -> (String, Vec<Warning>) {
    kept.sort_unstable();
    let starts_a_kept_id = |id: &str| {
        kept.get(kept.partition_point(|&other| other < id)).is_some_and(|next| next.starts_with(id))
    };
    let (left_in, written): (Vec<&str>, Vec<&str>) =
        dropped.iter().partition(|id| id.contains(LINE_ENDS) || starts_a_kept_id(id));
    // A later test's id can hardly go on after the parameters.
    let open_ended: Vec<&str> = written.iter().copied().filter(|id| !id.ends_with(']')).collect();

    let mut warnings = Vec::new();
    if !left_in.is_empty() {
        let (count, names) = (counted(left_in.len(), "dropped test"), examples(&left_in));
        let message = format!(
            "{count} may still run, since --deselect cannot take an id that starts a kept one or has a line break: {names}; {USE_PLUGIN}"
        );
        warnings.push(Warning::new("not-deselected", message));
    }
    if let Some(id) = open_ended.first() {
        let (count, later) = (counted(open_ended.len(), "line"), quoted(format!("{id}_new")));
        let message = format!(
            "--deselect matches by prefix, so {count} would also hide a later test with a longer name, such as {later}; {USE_PLUGIN}"
        );
        warnings.push(Warning::new("hides-new-tests", message));
    }
    if written.len() > MANY_OPTIONS {
        let count = counted(written.len(), "line");
        let message = format!("pytest can take seconds or minutes to read {count}; {USE_PLUGIN}");
        warnings.push(Warning::new("slow-selection", message));
    }
    (written.iter().map(|id| format!("{DESELECT}{id}\n")).collect(), warnings)
}

//! The tests and requirements that typed names stand for, or the names that may have been meant.

use rayon::prelude::*;

use crate::bits::{Id, RequirementId, TestId, ids};
use crate::error::{Error, Result};
use crate::matrix::{Matrix, Names};
use crate::message::{grouped, quoted};

const MOST_SUGGESTIONS: usize = 5;

pub struct Question {
    pub tests: Vec<TestId>,
    pub requirements: Vec<RequirementId>,
}

impl Question {
    /// A label that several requirements share stands for them all.
    pub fn of(matrix: &Matrix, tests: &[String], requirements: &[String]) -> Result<Self> {
        Ok(Self {
            tests: find_all(&matrix.tests, tests, "test")?,
            requirements: find_all(&matrix.requirements, requirements, "requirement")?,
        })
    }
}

fn find_all<I: Id>(names: &Names<I>, typed: &[String], kind: &str) -> Result<Vec<I>> {
    let named = |name: &str| {
        let found: Vec<I> = ids(names.len()).filter(|&id| names.get(id) == name).collect();
        (!found.is_empty()).then_some(found)
    };
    let mut all = Vec::new();
    for name in typed {
        let found = named(name).or_else(|| named(name.trim()));
        all.extend(found.ok_or_else(|| unknown(names, name, kind))?);
    }
    Ok(all)
}

pub fn unknown<I: Id>(names: &Names<I>, typed: &str, kind: &str) -> Error {
    let error = Error::new(format!("the input has no {kind} named {}", quoted(typed)));
    let near = near_names(names, typed);
    if near.is_empty() {
        let like = |first| format!("its {kind}s have names like {}", quoted(names.get(first)));
        return ids(names.len()).take(1).map(like).fold(error, Error::fix);
    }
    let more = near.len().checked_sub(MOST_SUGGESTIONS).filter(|&more| more > 0);
    let shown = near.iter().take(MOST_SUGGESTIONS).map(|name| super::text::shown(name).into());
    let lines = shown.chain(more.map(|more| format!("… and {} more", grouped(more))));
    lines.fold(error.fix("the nearest names are:"), |error, line| error.fix(format!("  {line}")))
}

/// The names that contain the text or, if none does, those a few typing errors away; nearest first.
fn near_names<'n, I: Id>(names: &'n Names<I>, typed: &str) -> Vec<&'n str> {
    let typed = typed.trim().to_lowercase();
    let scored = (0..names.len()).into_par_iter().filter_map(|index| {
        let name = names.get(I::new(index));
        Some((distance(&typed, &name.to_lowercase())?, name.len(), name))
    });
    let mut near: Vec<_> = scored.collect();
    near.sort_unstable();
    near.dedup();
    let least = near.first().map_or(0, |&(distance, ..)| distance);
    let close = near.into_iter().take_while(|&(distance, ..)| distance <= 2 * least);
    close.map(|(.., name)| name).collect()
}

/// A longer name is compared by its end, since people leave out the path in front.
fn distance(typed: &str, name: &str) -> Option<usize> {
    if name.contains(typed) {
        return Some(0);
    }
    let (length, name_length) = (typed.chars().count(), name.chars().count());
    let most = length.div_ceil(4);
    if name_length + most < length {
        return None;
    }
    let skipped = if name_length > length + most { name_length - length } else { 0 };
    let end: String = name.chars().skip(skipped).collect();
    Some(strsim::osa_distance(typed, &end)).filter(|&distance| distance <= most)
}

//! Rewrites a file so that it holds all of its mutants, each behind a switch that is read at run
//! time, and records what a test reaches and infects.
//!
//! No types are known here. So every mutant that might compile is written, and those that the
//! compiler rejects are withdrawn.

use std::ops::Range;

use crate::import::collected::ProbeRole;
use rewrite::Rewrite;

mod blame;
mod bodies;
mod catalog;
mod control;
mod expressions;
mod items;
mod literals;
mod macros;
mod operators;
mod patches;
mod render;
mod render_arithmetic;
mod rewrite;
#[cfg(test)]
#[allow(dead_code, unused_imports)]
mod runtime;
mod scope;
mod syntax;
#[cfg(test)]
mod tests;

/// The source of the crate `__suitecut`, in edition 2018.
pub const RUNTIME: &str = include_str!("runtime.rs");
/// The variable that switches on one site, by its number, or two with a comma between them.
pub const MUTANT: &str = "SUITECUT_MUTANT";
/// The variable with the absolute path of a file, to which each process appends the numbers of the
/// sites that it hits, as little-endian `u32`. Racing threads may repeat one.
pub const HITS: &str = "SUITECUT_HITS";
/// Set in a second record of a mutant, once it is infected for certain.
pub const SURE: u32 = 1 << 31;

#[derive(Clone, Debug)]
pub struct RustSite {
    /// A byte of the original text, inside the site's function.
    pub offset: usize,
    pub line: u32,
    /// In bytes, from 0. That of a binary operator is where its left operand ends.
    pub column: u32,
    pub kind: String,
    pub change: String,
    pub role: ProbeRole,
}

/// One error of the compiler.
#[derive(Clone, Debug)]
pub struct Rejection {
    pub code: Option<String>,
    /// Bytes of the rewritten text, the primary range first.
    pub ranges: Vec<Range<usize>>,
}

#[derive(Default)]
struct Function {
    /// With its attributes and its signature.
    range: Range<usize>,
    body_start: usize,
    /// Whether the cause of an error in it has been guessed before.
    was_suspected: bool,
    /// Whether an error has pointed at its signature alone.
    was_shown: bool,
}

/// The sites of one file, and the rewrites that serve them.
#[derive(Default)]
pub struct Schema {
    original: String,
    sites: Vec<RustSite>,
    withdrawn: Vec<bool>,
    functions: Vec<Function>,
    /// Each comes before those that lie within it.
    rewrites: Vec<Rewrite>,
    /// Under `#![no_implicit_prelude]` the runtime is `::__suitecut`, which edition 2015 rejects.
    needs_absolute_path: bool,
}

impl Schema {
    /// `file` was parsed from `text`. A site on a line that is left out has the role `LeftOut`, and
    /// is withdrawn from the start unless it is a function's entry.
    pub fn of(
        text: &str,
        file: &syn::File,
        is_source: bool,
        is_left_out: &dyn Fn(u32) -> bool,
    ) -> Self {
        catalog::Catalog::of(text, file, is_source, is_left_out)
    }

    /// Site `i` has the number `first + i`.
    pub fn sites(&self) -> &[RustSite] {
        &self.sites
    }

    pub fn is_withdrawn(&self, site: usize) -> bool {
        self.withdrawn[site]
    }

    /// The rewritten file. Every original token keeps its line.
    pub fn text(&self, first: u32) -> String {
        render::render(self, first).text
    }

    /// Takes the errors of one build of `text(first)`, and withdraws as little as is likely to mend
    /// them. False if nothing was left to withdraw.
    pub fn withdraw(&mut self, first: u32, errors: &[Rejection]) -> bool {
        blame::withdraw(self, &render::render(self, first), errors)
    }

    fn has_live(&self, sites: &Range<usize>) -> bool {
        self.withdrawn[sites.clone()].contains(&false)
    }
}

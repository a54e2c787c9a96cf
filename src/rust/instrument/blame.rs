//! Finds the rewrites that the compiler's errors are due to, and withdraws them.
//!
//! An error within a mutant or a probe names its cause. For any other there is one guess, then the
//! function loses all but its entry, and then that too.

use std::collections::BTreeSet;
use std::ops::Range;

use super::patches::{PatchRole, Patched};
use super::render::CRATE;
use super::rewrite::{Rewrite, RewriteShape};
use super::{Rejection, Schema};

const UNRESOLVED_PATH: &str = "E0433";
const BORROW_CONFLICTS: [&str; 5] = ["E0499", "E0502", "E0503", "E0506", "E0793"];
const UNSATISFIED_BOUND: &str = "E0277";

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Remedy {
    UseAbsolutePath,
    Withdraw { site: usize },
    Demote { rewrite: usize },
    Suspect { function: usize },
    Wait { function: usize },
}

pub fn withdraw(schema: &mut Schema, patched: &Patched, errors: &[Rejection]) -> bool {
    // All are judged by what was built, so an error that two targets report counts once.
    let blame = Blame { schema, patched };
    let mut remedies: BTreeSet<_> = errors.iter().flat_map(|error| blame.remedies(error)).collect();
    if remedies.contains(&Remedy::UseAbsolutePath) {
        remedies = [Remedy::UseAbsolutePath].into();
    }
    for remedy in &remedies {
        match *remedy {
            Remedy::UseAbsolutePath => schema.needs_absolute_path = true,
            Remedy::Withdraw { site } => schema.withdrawn[site] = true,
            Remedy::Suspect { function } => schema.functions[function].was_suspected = true,
            Remedy::Wait { function } => schema.functions[function].was_shown = true,
            Remedy::Demote { rewrite } => demote(schema, rewrite),
        }
    }
    !remedies.is_empty()
}

fn demote(schema: &mut Schema, at: usize) {
    schema.rewrites[at].is_demoted = true;
    let Rewrite { shape: RewriteShape::Arithmetic(_), range, function, .. } = &schema.rewrites[at]
    else {
        return;
    };
    let (end, function) = (range.end, *function);
    // The arithmetic around it is likely to be of the same type, which the error may have hidden.
    let earlier = schema.rewrites[..=at].iter_mut().rev().take_while(|it| it.function == function);
    for rewrite in earlier.filter(|it| it.range.end >= end) {
        if let RewriteShape::Arithmetic(chain) = &rewrite.shape {
            rewrite.is_demoted = true;
            // Regrouping uses each operand twice, which only primitives are known to allow.
            let mutants = chain.links.iter().flat_map(|link| &link.mutants);
            mutants.for_each(|it| schema.withdrawn[it.site] |= it.regroups);
        }
    }
}

struct Blame<'a> {
    schema: &'a Schema,
    patched: &'a Patched,
}

impl Blame<'_> {
    fn remedies(&self, error: &Rejection) -> Vec<Remedy> {
        let code = error.code.as_deref().unwrap_or_default();
        let Some(primary) = error.ranges.first() else { return Vec::new() };
        let is_runtime = self.patched.text.get(primary.clone()) == Some(CRATE);
        if code == UNRESOLVED_PATH && is_runtime && !self.schema.needs_absolute_path {
            return vec![Remedy::UseAbsolutePath];
        }
        self.named(code, &error.ranges).unwrap_or_else(|| self.guessed(code, &error.ranges))
    }

    fn guessed(&self, code: &str, ranges: &[Range<usize>]) -> Vec<Remedy> {
        let Blame { schema, patched } = self;
        let origins = ranges.iter().map(|it| patched.origin(it.start)..patched.origin(it.end));
        let origins = Vec::from_iter(origins);
        let mut functions = BTreeSet::from_iter(origins.iter().filter_map(|range| {
            self.function_at(range.start).filter(|&at| range.end >= schema.functions[at].body_start)
        }));
        // A signature alone is mostly shown by a note on an error in a caller, in another file.
        if let Some(function) = self.function_at(origins[0].start).filter(|_| functions.is_empty())
        {
            if !code.is_empty() && !schema.functions[function].was_shown {
                return vec![Remedy::Wait { function }];
            }
            functions.insert(function);
        }
        let live = || {
            let all = schema.rewrites.iter().enumerate();
            all.filter(|(_, it)| functions.contains(&it.function) && schema.has_live(&it.sites))
        };
        let guess = |is_cause: &dyn Fn(usize, &Rewrite) -> bool| {
            let fresh = live().filter(|(_, it)| !schema.functions[it.function].was_suspected);
            let causes = fresh.filter(|&(at, it)| is_intrusive(it) && is_cause(at, it));
            let remedies = causes.flat_map(|(_, it)| {
                self.withdrawals(it).chain([Remedy::Suspect { function: it.function }])
            });
            Vec::from_iter(remedies)
        };
        // Of two borrows that conflict, either may be ours.
        let causes = if BORROW_CONFLICTS.contains(&code) { ranges } else { &ranges[..1] };
        let touched = causes.iter().filter_map(|it| Some(patched.mark_at(it.start)?.rewrite));
        let touched = BTreeSet::from_iter(touched);
        let is_near = |it: &Rewrite| {
            origins.iter().any(|range| range.start <= it.range.end && it.range.start <= range.end)
        };
        let bodies = live().filter(|(_, it)| !matches!(it.shape, RewriteShape::Entry));
        let attempts = [
            guess(&|at, it| touched.contains(&at) || is_usual_cause(it, code)),
            guess(&|_, it| is_near(it)),
            bodies.flat_map(|(_, it)| self.withdrawals(it)).collect(),
            live().flat_map(|(_, it)| self.withdrawals(it)).collect(),
        ];
        attempts.into_iter().find(|it| !it.is_empty()).unwrap_or_default()
    }

    /// Where the error itself shows its cause.
    fn named(&self, code: &str, ranges: &[Range<usize>]) -> Option<Vec<Remedy>> {
        ranges.iter().enumerate().find_map(|(at, range)| {
            let mark = self.patched.mark_at(range.start)?;
            let (rewrite, is_within) =
                (&self.schema.rewrites[mark.rewrite], range.end <= mark.range.end);
            let demotion = || Some(vec![Remedy::Demote { rewrite: mark.rewrite }]);
            match (mark.part, &rewrite.shape) {
                (PatchRole::Mutant(site), _) if is_within => Some(vec![Remedy::Withdraw { site }]),
                // The second form would evaluate a primitive's operands in the wrong order.
                (PatchRole::Probe, RewriteShape::Augmented(_)) if code != UNSATISFIED_BOUND => None,
                (PatchRole::Probe, _) => demotion(),
                // The second form copies the operands of a comparison.
                (_, RewriteShape::Ordering(_))
                    if !rewrite.is_demoted && BORROW_CONFLICTS.contains(&code) =>
                {
                    demotion()
                }
                // No code can be added to this function, as when an attribute makes it `const`.
                (_, RewriteShape::Entry) if at == 0 && is_within => {
                    let of_function =
                        self.schema.rewrites.iter().filter(|it| it.function == rewrite.function);
                    Some(of_function.flat_map(|it| self.withdrawals(it)).collect())
                }
                _ => None,
            }
        })
    }

    /// The innermost.
    fn function_at(&self, byte: usize) -> Option<usize> {
        self.schema.functions.iter().rposition(|function| function.range.contains(&byte))
    }

    fn withdrawals(&self, rewrite: &Rewrite) -> impl Iterator<Item = Remedy> {
        let live = rewrite.sites.clone().filter(|&site| !self.schema.withdrawn[site]);
        live.map(|site| Remedy::Withdraw { site })
    }
}

/// Whether it could change what the compiler infers of types, moves or borrows.
fn is_intrusive(rewrite: &Rewrite) -> bool {
    use RewriteShape::*;
    !matches!(rewrite.shape, Entry | Branch | BranchBefore | BranchAfter | BranchElse)
}

/// These errors show up away from the rewrite that causes them.
fn is_usual_cause(rewrite: &Rewrite, code: &str) -> bool {
    match code {
        // An arm is missing.
        "E0004" => matches!(rewrite.shape, RewriteShape::Arm),
        // A statement that may be passed over sets no variable, ends no borrow and always returns.
        "E0381" | "E0382" | "E0384" | "E0499" | "E0502" | "E0503" | "E0505" | "E0506" | "E0597" => {
            matches!(rewrite.shape, RewriteShape::Statement)
        }
        _ => false,
    }
}

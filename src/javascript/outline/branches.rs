//! The branches of a module, and the places whose counts show that each was taken.

use oxc_ast::AstKind;
use oxc_ast::ast::{FunctionBody, Statement};
use oxc_span::{GetSpan, Span};
use rustc_hash::FxHashMap;

use crate::import::collected::ENTER;

pub struct BranchSite {
    pub unit: usize,
    pub offset: u32,
    pub change: String,
    pub evidence: BranchEvidence<Span>,
}

/// A place is a stretch with no function in it. Its first token tells how often it ran.
#[derive(Clone, Debug)]
pub enum BranchEvidence<Place> {
    Loaded,
    /// The function around the first of these that can be found has run.
    Entered([Place; 2]),
    Ran(Place),
    /// The condition ran more often than what it guards. V8 does not count the statements of a
    /// block apart, so only what follows can show that no earlier one has thrown.
    Bypassed {
        condition: Place,
        guarded: Place,
        following: Option<Place>,
    },
}

impl<Place> BranchEvidence<Place> {
    pub fn places(&self) -> Vec<&Place> {
        match self {
            Self::Loaded => Vec::new(),
            Self::Entered(places) => places.iter().collect(),
            Self::Ran(place) => vec![place],
            Self::Bypassed { condition, guarded, following } => {
                [condition, guarded].into_iter().chain(following).collect()
            }
        }
    }
}

impl<Place: Copy> BranchEvidence<Place> {
    pub fn map<Other>(&self, mut new: impl FnMut(Place) -> Other) -> BranchEvidence<Other> {
        match *self {
            Self::Loaded => BranchEvidence::Loaded,
            Self::Entered(places) => BranchEvidence::Entered(places.map(new)),
            Self::Ran(place) => BranchEvidence::Ran(new(place)),
            Self::Bypassed { condition, guarded, following } => BranchEvidence::Bypassed {
                condition: new(condition),
                guarded: new(guarded),
                following: following.map(new),
            },
        }
    }
}

#[derive(Default)]
pub struct Finder {
    found: Vec<BranchSite>,
    /// Where each function and class starts.
    functions: Vec<u32>,
    /// For each `if` by its start, the statements after it.
    following: FxHashMap<u32, Span>,
}

pub fn body_of<'a>(node: AstKind<'a>) -> Option<&'a FunctionBody<'a>> {
    match node {
        AstKind::Function(it) => it.body.as_deref(),
        AstKind::ArrowFunctionExpression(it) => Some(&it.body),
        _ => None,
    }
}

/// A declared function is made before the statements around it run.
fn code_of(statements: &[Statement<'_>]) -> Option<Span> {
    let first = statements.iter().find(|it| !matches!(it, Statement::FunctionDeclaration(_)))?;
    Some(first.span().merge(statements.last()?.span()))
}

fn arm(statement: &Statement<'_>) -> Span {
    match statement {
        Statement::BlockStatement(block) => code_of(&block.body).unwrap_or(block.span),
        other => other.span(),
    }
}

impl Finder {
    pub fn note_neighbours(&mut self, statements: &[Statement<'_>]) {
        for (at, statement) in statements.iter().enumerate() {
            if let Statement::IfStatement(it) = statement {
                self.following
                    .extend(code_of(&statements[at + 1..]).map(|rest| (it.span.start, rest)));
            }
        }
    }

    pub fn note(&mut self, node: AstKind<'_>, unit: usize, name: &str) {
        let Self { found, functions, following } = self;
        let start = node.span().start;
        let mut add = |offset, change: &str, evidence| {
            found.push(BranchSite { unit, offset, change: change.into(), evidence })
        };
        let mut repeats = |body| add(start, "loop runs", BranchEvidence::Ran(arm(body)));
        match node {
            AstKind::ForStatement(it) => repeats(&it.body),
            AstKind::ForInStatement(it) => repeats(&it.body),
            AstKind::ForOfStatement(it) => repeats(&it.body),
            AstKind::WhileStatement(it) => repeats(&it.body),
            AstKind::IfStatement(it) => {
                let (condition, guarded) = (it.test.span(), arm(&it.consequent));
                let bypassed = BranchEvidence::Bypassed {
                    condition,
                    guarded,
                    following: following.remove(&start),
                };
                add(start, "if true", BranchEvidence::Ran(guarded));
                add(
                    start,
                    "if false",
                    it.alternate.as_ref().map_or(bypassed, |it| BranchEvidence::Ran(arm(it))),
                );
            }
            AstKind::ConditionalExpression(it) => {
                add(it.test.span().end, "? true", BranchEvidence::Ran(it.consequent.span()));
                add(it.test.span().end, "? false", BranchEvidence::Ran(it.alternate.span()));
            }
            AstKind::LogicalExpression(it) => {
                let (condition, guarded, sign) =
                    (it.left.span(), it.right.span(), it.operator.as_str());
                add(condition.end, &format!("{sign} goes on"), BranchEvidence::Ran(guarded));
                add(
                    condition.end,
                    &format!("{sign} stops"),
                    BranchEvidence::Bypassed { condition, guarded, following: None },
                );
            }
            AstKind::SwitchCase(it) => {
                let code = match &it.consequent[..] {
                    [only] => Some(arm(only)),
                    all => code_of(all),
                };
                if let Some(code) = code {
                    add(
                        start,
                        if it.test.is_some() { "case" } else { "default" },
                        BranchEvidence::Ran(code),
                    );
                }
            }
            AstKind::CatchClause(it) => add(
                start,
                "catch",
                BranchEvidence::Ran(code_of(&it.body.body).unwrap_or(it.body.span)),
            ),
            AstKind::ClassBody(_) => functions.push(start),
            _ => {
                let Some(body) = body_of(node) else { return };
                functions.push(start);
                // Past the function's own start, which may be where it is only made.
                let (code, head) = (code_of(&body.statements), Span::new(start, body.span.start));
                add(
                    start,
                    &format!("{ENTER}{name}"),
                    BranchEvidence::Entered([code.unwrap_or(body.span), head]),
                );
            }
        }
    }

    pub fn finish(mut self) -> Vec<BranchSite> {
        self.functions.sort_unstable();
        let clipped = |span: Span, from: u32| {
            let next = self.functions.get(self.functions.partition_point(|&start| start < from));
            Span::new(span.start, next.map_or(span.end, |&start| start.min(span.end)))
        };
        let loaded = BranchSite {
            unit: 0,
            offset: 0,
            change: "load".into(),
            evidence: BranchEvidence::Loaded,
        };
        let found = self.found.iter().filter_map(|branch| {
            let evidence = match branch.evidence {
                BranchEvidence::Entered([code, head]) => BranchEvidence::Entered([clipped(code, code.start), clipped(head, head.start + 1)]),
                ref other => other.map(|place| clipped(place, place.start)),
            };
            // An arm that is only a function has no count of its own.
            let is_hidden = matches!(evidence, BranchEvidence::Ran(place) | BranchEvidence::Bypassed { guarded: place, .. } if place.is_empty());
            (!is_hidden).then(|| BranchSite { evidence, change: branch.change.clone(), ..*branch })
        });
        [loaded].into_iter().chain(found).collect()
    }
}

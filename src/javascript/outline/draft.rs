//! What the walk has found of each unit, and the outlines that follow once the whole module is known.

use std::collections::BTreeSet;

use oxc_ast::ast::Program;
use oxc_span::Span;

use super::JavaScriptUnit;
use super::fingerprint::SyntaxShape;
use super::interface::FROM;
use super::mentions::Mentions;
use crate::import::collected::project::{Kind, Outline};
use crate::javascript::test_api::is_assertion_library;
use crate::javascript::watch::digest_of;

/// What a fixture writes that is set up once for all the tests of a file.
pub const FIXTURE: &str = "*";

#[derive(Default)]
pub struct Draft {
    pub kind: Kind,
    pub name: String,
    pub span: Span,
    pub parent: Option<usize>,
    /// The depth of the node with which it ends.
    pub depth: usize,
    pub shape: SyntaxShape,
    pub defines: BTreeSet<String>,
    pub mentions: Mentions,
    /// Whether its own code may change anything but its own names.
    pub has_effect: bool,
    pub is_for_tests: bool,
    /// Whether it declares a suite, or is the function of one.
    pub is_suite: bool,
    pub titles: Vec<String>,
    /// Of a function that is a statement of the module. That of any other is part of the code around it.
    pub signature: String,
}

struct Module<'a> {
    drafts: &'a [Draft],
    variables: BTreeSet<&'a str>,
    /// The variables that a hook sets before each test.
    renewed: BTreeSet<String>,
    /// The names that it has given to a library of assertions, or to a part of one.
    assertions: BTreeSet<&'a str>,
}

pub fn units(drafts: &[Draft], program: &Program<'_>) -> Vec<JavaScriptUnit> {
    let module = Module::of(drafts);
    let mut inner = vec![Vec::new(); drafts.len()];
    for draft in drafts {
        if let Some(parent) = draft.parent {
            inner[parent].push(draft.span);
        }
    }
    let unit = |(at, draft): (usize, &Draft)| {
        let has_text = at > 0 && draft.kind != Kind::Import;
        let mut outline = module.outline(draft);
        outline.fingerprint =
            draft.shape.digest(program, has_text.then_some(draft.span), &inner[at]);
        outline.is_opaque |= at == 0;
        let (checks, varies) = (module.checks(&draft.mentions), draft.mentions.varies);
        JavaScriptUnit { span: draft.span, outline, checks, varies }
    };
    drafts.iter().enumerate().map(unit).collect()
}

impl<'a> Module<'a> {
    fn of(drafts: &'a [Draft]) -> Self {
        let defined_by = |is_wanted: fn(&&Draft) -> bool| {
            drafts.iter().filter(is_wanted).flat_map(|it| &it.defines).map(String::as_str).collect()
        };
        let is_renewing = |it: &&Draft| {
            it.name.rsplit('.').next().is_some_and(|it| it.starts_with("<beforeEach>"))
        };
        Self {
            drafts,
            variables: defined_by(|it| it.kind == Kind::Statement && !it.mentions.imports()),
            renewed: drafts
                .iter()
                .filter(is_renewing)
                .flat_map(|it| it.mentions.outer_writes())
                .collect(),
            assertions: defined_by(|it| {
                it.kind != Kind::Function
                    && it.mentions.uses.iter().any(|it| imports_assertions(it))
            }),
        }
    }

    fn outline(&self, draft: &Draft) -> Outline {
        let Draft { kind, parent, mentions, .. } = draft;
        let outline = Outline {
            name: draft.name.clone(),
            kind: *kind,
            parent: *parent,
            defines: words(&draft.defines),
            titles: draft.titles.clone(),
            is_opaque: mentions.mocks
                || draft.has_effect && (*kind != Kind::Function || draft.is_suite),
            is_for_tests: draft.is_for_tests || mentions.has_own_tests,
            ..Outline::default()
        };
        if *kind != Kind::Function {
            return Outline { uses: words(&mentions.uses), ..outline };
        }
        let header = outline.defines.clone() + &draft.signature;
        let is_fixture = parent.is_some_and(|it| self.drafts[it].mentions.has_shared_fixture);
        Outline {
            header: if header.is_empty() { header } else { digest_of(header) },
            body_uses: words(&mentions.uses),
            body_writes: if is_fixture { FIXTURE.into() } else { words(&self.writes(draft)) },
            ..outline
        }
    }

    /// A test may change an object that the file keeps by any method, unless a hook makes that anew.
    fn writes(&self, function: &Draft) -> BTreeSet<String> {
        let mut writes = function.mentions.outer_writes();
        if function.is_for_tests {
            let around = std::iter::successors(function.parent, |&at| self.drafts[at].parent);
            let suites = Vec::from_iter(around.map(|at| &self.drafts[at].mentions.declares));
            let is_kept = |name: &String| {
                self.variables.contains(&**name) || suites.iter().any(|it| it.contains(name))
            };
            writes.extend(function.mentions.outer_receivers().into_iter().filter(is_kept));
        }
        &writes - &self.renewed
    }

    fn checks(&self, mentions: &Mentions) -> bool {
        let asserts = |word: &String| {
            self.assertions.contains(word.split('.').next().unwrap_or_default())
                || imports_assertions(word)
        };
        mentions.checks || mentions.uses.iter().any(asserts)
    }
}

fn imports_assertions(word: &str) -> bool {
    word.split_once(FROM).is_some_and(|(_, specifier)| is_assertion_library(specifier))
}

fn words(names: &BTreeSet<String>) -> String {
    Vec::from_iter(names.iter().map(String::as_str)).join(" ")
}

//! Divides a module into units with fingerprints and names, and finds their branches.
//!
//! The first unit stands for the module itself. Each function is a unit, and so is each statement
//! outside any, each imported or re-exported name, and each call that declares a test or a suite. Such
//! a call is no part of what is around it, so that a new test changes no other.

mod branches;
mod draft;
mod effects;
mod fingerprint;
mod interface;
mod mentions;
mod naming;
#[cfg(test)]
mod tests;

use oxc_allocator::Allocator;
use oxc_ast::AstKind;
use oxc_ast::ast::Statement;
use oxc_ast_visit::Visit;
use oxc_semantic::SemanticBuilder;
use oxc_span::{GetSpan, Span};
use rustc_hash::FxHashMap;

pub use self::branches::{BranchEvidence, BranchSite};
use self::draft::Draft;
pub use self::draft::FIXTURE;
pub use self::interface::{ANY, EXPORT, FROM, MAYBE, SAME};
use super::test_api::{Declared, root_of};
use super::{imports, title};
use crate::import::collected::project::{Kind, Outline};

const MODULE: &str = "<module>";

pub struct ModuleOutline {
    pub units: Vec<JavaScriptUnit>,
    pub branches: Vec<BranchSite>,
    /// Whether it tests itself, under `import.meta.vitest`.
    pub has_own_tests: bool,
    /// The patterns of `import.meta.glob`.
    pub globs: Vec<String>,
    /// The specifiers of the modules that it mocks.
    pub mocked: Vec<String>,
}

pub struct JavaScriptUnit {
    pub span: Span,
    pub outline: Outline,
    /// Whether it names a way to fail a test which the runner does not count.
    pub checks: bool,
    /// Whether it reads the process, which may differ in another run of the same code.
    pub varies: bool,
}

/// `None` if it does not parse.
pub fn of(path: &str, text: &str) -> Option<ModuleOutline> {
    let allocator = Allocator::default();
    let program = super::parse(&allocator, path, text)?;
    let mut walk = Walk::default();
    walk.begin(Kind::Statement, MODULE.into(), program.span);
    walk.drafts[0].shape.add(fingerprint::of_pragmas(&program));
    program.body.iter().for_each(|statement| walk.top_level(statement, text));
    let mut units = draft::units(&walk.drafts, &program);
    let imports = imports::of(&SemanticBuilder::new().build(&program).semantic);
    units[0].outline.loads = interface::loads(&imports);
    let mentions = || walk.drafts.iter().map(|draft| &draft.mentions);
    Some(ModuleOutline {
        units,
        has_own_tests: mentions().any(|it| it.has_own_tests),
        mocked: mentions().flat_map(|it| it.mocked.iter().cloned()).collect(),
        globs: mentions().flat_map(|it| it.globs.iter().cloned()).collect(),
        branches: walk.branches.finish(),
    })
}

#[derive(Default)]
struct Walk<'a> {
    drafts: Vec<Draft>,
    open: Vec<usize>,
    ancestors: Vec<AstKind<'a>>,
    uses_of_names: FxHashMap<String, usize>,
    branches: branches::Finder,
}

impl<'a> Walk<'a> {
    fn current(&mut self) -> &mut Draft {
        &mut self.drafts[self.open[self.open.len() - 1]]
    }

    fn begin(&mut self, kind: Kind, mut name: String, span: Span) {
        let parent = self.open.last().copied().filter(|&at| at > 0);
        if matches!(kind, Kind::Function | Kind::Class) {
            let uses = self.uses_of_names.entry(name.clone()).or_default();
            *uses += 1;
            name.extend((*uses > 1).then(|| format!("#{uses}")));
        }
        let around = parent.map(|at| &self.drafts[at]);
        let is_for_tests = around.is_some_and(|it| it.is_for_tests || it.mentions.has_own_tests);
        let is_suite = around.is_some_and(|it| it.is_suite && it.kind == Kind::Class);
        let depth = self.ancestors.len();
        self.open.push(self.drafts.len());
        let draft = Draft { kind, name, span, parent, depth, ..Draft::default() };
        self.drafts.push(Draft { is_for_tests, is_suite, ..draft });
    }

    fn top_level(&mut self, statement: &Statement<'a>, text: &str) {
        if interface::is_only_type(statement) {
            return;
        }
        if let Some(bindings) = interface::bindings(statement) {
            for binding in bindings {
                self.begin(Kind::Import, MODULE.into(), statement.span());
                let draft = self.current();
                draft.shape.add((
                    &binding.defines,
                    &binding.uses,
                    binding.attributes.source_text(text),
                ));
                draft.defines.insert(binding.defines);
                draft.mentions.uses.insert(binding.uses);
                self.open.pop();
            }
        } else if naming::test_call(statement).is_some() {
            self.visit_statement(statement);
        } else {
            let (kind, name) =
                naming::declared(statement).unwrap_or((Kind::Statement, MODULE.into()));
            self.begin(kind, name, statement.span());
            self.current().depth = usize::MAX;
            self.current().defines = interface::defined(statement);
            self.visit_statement(statement);
            self.open.pop();
        }
    }

    /// Whether this function is the statement that the current unit was begun for.
    fn is_declared_at_top(&self) -> bool {
        let is_export = |it: &AstKind<'_>| {
            matches!(it, AstKind::ExportNamedDeclaration(_) | AstKind::ExportDefaultDeclaration(_))
        };
        self.ancestors.iter().all(is_export)
            && self.drafts[self.open[self.open.len() - 1]].kind == Kind::Function
    }

    /// The name of the nearest unit that has one, as a prefix.
    fn scope(&self) -> String {
        let mut named = self.open.iter().rev().map(|&at| &self.drafts[at]);
        named.find(|it| it.name != MODULE).map_or(String::new(), |it| format!("{}.", it.name))
    }
}

impl<'a> Visit<'a> for Walk<'a> {
    fn visit_statements(&mut self, statements: &oxc_allocator::Vec<'a, Statement<'a>>) {
        self.branches.note_neighbours(statements);
        statements.iter().for_each(|statement| self.visit_statement(statement));
    }

    fn enter_node(&mut self, node: AstKind<'a>) {
        let is_among_tests = match self.ancestors.last() {
            None => self.open.len() == 1,
            Some(parent) => matches!(parent, AstKind::FunctionBody(_)) && self.current().is_suite,
        };
        let body = branches::body_of(node);
        if let AstKind::ExpressionStatement(statement) = node
            && let Some(call) =
                naming::declared_test(&statement.expression).filter(|_| is_among_tests)
        {
            self.begin(Kind::Class, self.scope() + &call.name, statement.span);
            (self.current().is_for_tests, self.current().is_suite) = (true, call.is_suite);
        } else if body.is_some() && self.is_declared_at_top() {
            self.current().signature = fingerprint::signature(node);
        } else if body.is_some() {
            self.current().shape.enter(node);
            self.current().shape.add(fingerprint::signature(node));
            let name = self.scope() + &naming::of_function(node, &self.ancestors);
            self.begin(Kind::Function, name, node.span());
        }
        let at = self.open[self.open.len() - 1];
        let draft = &mut self.drafts[at];
        draft.shape.enter(node);
        draft.mentions.note(node, &self.ancestors);
        if let AstKind::CallExpression(call) = node
            && root_of(&call.callee).and_then(Declared::by) == Some(Declared::Test)
        {
            draft.titles.extend(title::full_title(call, self.ancestors.iter().rev().copied()));
        }
        // These calls act only on the tests that they declare, or on those of their suite.
        let is_confined = draft.kind == Kind::Class && draft.is_for_tests
            || draft.is_suite && effects::is_hook(node);
        draft.has_effect |= effects::has_effect(node) && !is_confined;
        self.branches.note(node, at, &draft.name);
        self.ancestors.push(node);
    }

    fn leave_node(&mut self, _: AstKind<'a>) {
        self.ancestors.pop();
        self.current().shape.leave();
        if self.open.len() > 1 && self.current().depth == self.ancestors.len() {
            self.open.pop();
        }
    }
}

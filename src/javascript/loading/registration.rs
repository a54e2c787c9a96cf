//! The calls that register tests, and whether a report has the tests of those calls.

use std::collections::BTreeMap;

use oxc_ast::AstKind;
use oxc_ast::ast::{BindingPatternKind, CallExpression, Expression, IdentifierReference};
use oxc_semantic::{AstNode, NodeId, Semantic};
use oxc_span::GetSpan;

use crate::javascript::imports::required;
use crate::javascript::test_api::{
    Declared, MODES, TABLES, has_skipping_prefix, is_runner, maker_of,
};
use crate::javascript::title::{TitlePattern, full_title, squeezed};

/// A call of the runner's own function, which skips nothing.
pub struct Registration<'a> {
    pub kind: Declared,
    call: &'a CallExpression<'a>,
    /// That of the runner's name with which the call begins.
    start: NodeId,
}

/// The squeezed titles of a report in order, each with its file, and those of each file.
pub struct ReportedTitles<'a> {
    all: Vec<(String, &'a str)>,
    by_file: &'a BTreeMap<String, Vec<&'a str>>,
}

/// The name, if it is a global or was taken from the runner's module as it is.
pub fn runner_name<'a>(semantic: &Semantic<'_>, name: &IdentifierReference<'a>) -> Option<&'a str> {
    let Some(symbol) = semantic.scoping().get_reference(name.reference_id()).symbol_id() else {
        return Some(name.name.as_str());
    };
    let declaration = semantic.symbol_declaration(symbol);
    let is_of_runner = match (declaration.kind(), semantic.nodes().parent_kind(declaration.id())) {
        (AstKind::ImportSpecifier(it), AstKind::ImportDeclaration(import)) => {
            is_runner(&import.source.value) && it.imported.name() == name.name
        }
        (declaration, _) => takes_from_runner(semantic, declaration),
    };
    is_of_runner.then_some(name.name.as_str())
}

/// As in `const { it } = require('mocha')`, with no name changed.
pub fn takes_from_runner(semantic: &Semantic<'_>, declaration: AstKind<'_>) -> bool {
    let AstKind::VariableDeclarator(it) = declaration else { return false };
    matches!(
        (&it.id.kind, &it.init),
        (BindingPatternKind::ObjectPattern(names), Some(Expression::CallExpression(call)))
            if required(semantic, call).is_some_and(is_runner)
                && names.rest.is_none()
                && names.properties.iter().all(|it| it.shorthand)
    )
}

impl<'a> Registration<'a> {
    pub fn of(semantic: &Semantic<'a>, call: &'a CallExpression<'a>) -> Option<Self> {
        let mut callee = match maker_of(&call.callee) {
            Some(Expression::StaticMemberExpression(it))
                if TABLES.contains(&&*it.property.name) =>
            {
                &it.object
            }
            _ => &call.callee,
        };
        while let Expression::StaticMemberExpression(it) = callee
            && MODES.contains(&&*it.property.name)
        {
            callee = &it.object;
        }
        let Expression::Identifier(identifier) = callee else { return None };
        let name = runner_name(semantic, identifier).filter(|it| !has_skipping_prefix(it))?;
        let start = semantic.scoping().get_reference(identifier.reference_id()).node_id();
        Some(Self { kind: Declared::in_any_runner_by(name)?, call, start })
    }

    pub fn begun_at(semantic: &Semantic<'a>, name: &AstNode<'a>) -> Option<Self> {
        let begins_here = |it: &AstKind<'a>| it.span().start == name.span().start;
        let outer = semantic.nodes().ancestor_kinds(name.id()).take_while(begins_here);
        let mut calls = outer.filter_map(|it| Self::of(semantic, it.as_call_expression()?));
        calls.find(|it| it.start == name.id())
    }

    /// Whether it is in the function of no suite.
    pub fn is_root(&self, semantic: &Semantic<'a>) -> bool {
        let nodes = semantic.nodes();
        let functions = nodes.ancestors(self.start).filter(|it| it.kind().is_function_like());
        let callers = functions.filter_map(|it| nodes.parent_kind(it.id()).as_call_expression());
        !callers.filter_map(|call| Self::of(semantic, call)).any(|it| it.kind == Declared::Suite)
    }

    /// `None` for a suite or a hook.
    pub fn title(&self, semantic: &Semantic<'a>) -> Option<String> {
        full_title(self.call, semantic.nodes().ancestor_kinds(self.start))
            .filter(|_| self.kind == Declared::Test)
    }
}

impl<'a> ReportedTitles<'a> {
    pub fn new(by_file: &'a BTreeMap<String, Vec<&'a str>>) -> Self {
        let all = by_file
            .iter()
            .flat_map(|(file, titles)| titles.iter().map(|it| (squeezed(it), &**file)));
        let mut all = Vec::from_iter(all);
        all.sort_unstable();
        Self { all, by_file }
    }

    /// Whether each of the file's tests has a call that registers it, and each call has a test.
    pub fn are_those_of(&self, file: &str, patterns: &[TitlePattern]) -> bool {
        let mut is_explained = vec![false; self.all.len()];
        let all_have_tests = patterns.iter().all(|pattern| {
            let tests = self.matching(pattern).filter(|&at| self.all[at].1 == file);
            tests.map(|at| is_explained[at] = true).count() > 0
        });
        all_have_tests && is_explained.iter().filter(|&&it| it).count() == self.by_file[file].len()
    }

    /// Whether the file may have the namesake of another file's test.
    pub fn may_hide_in(&self, file: &str, patterns: &[TitlePattern]) -> bool {
        patterns.iter().flat_map(|it| self.matching(it)).any(|at| self.all[at].1 != file)
    }

    fn matching(&self, pattern: &TitlePattern) -> impl Iterator<Item = usize> {
        let start = pattern.start();
        let first = self.all.partition_point(|(title, _)| **title < *start);
        let near = (first..self.all.len()).take_while(move |&at| self.all[at].0.starts_with(start));
        near.filter(|&at| pattern.matches(&self.all[at].0))
    }
}

//! The runners, and the names by which a test file declares suites, tests and hooks.

use oxc_ast::ast::Expression;

const SUITES: [&str; 2] = ["describe", "suite"];
const TESTS: [&str; 2] = ["test", "it"];
const HOOKS: [&str; 6] =
    ["beforeAll", "beforeEach", "afterEach", "afterAll", "aroundAll", "aroundEach"];
const MOCHA_HOOKS: [&str; 6] =
    ["before", "after", "setup", "teardown", "suiteSetup", "suiteTeardown"];
/// As in `xit`, which skips a test, and in `fit`, which skips the others.
const SKIPPING_PREFIXES: [char; 2] = ['x', 'f'];

/// As in `it.skip`. These may keep some tests from running.
pub const SKIPS: [&str; 6] = ["skip", "only", "todo", "skipIf", "runIf", "pending"];
/// As in `it.concurrent`. These change only how a test runs.
pub const MODES: [&str; 5] = ["concurrent", "sequential", "shuffle", "fails", "failing"];
/// As in `it.each(table)(title, function)`.
pub const TABLES: [&str; 2] = ["each", "for"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JavaScriptRunner {
    Jest,
    Vitest,
    Mocha,
}

/// What a function of the runner declares.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Declared {
    Suite,
    Test,
    Hook,
}

impl Declared {
    /// In Jest and Vitest. Mocha's further names are too common in other code.
    pub fn by(name: &str) -> Option<Self> {
        match name.strip_prefix(SKIPPING_PREFIXES).unwrap_or(name) {
            plain if SUITES.contains(&plain) => Some(Self::Suite),
            plain if TESTS.contains(&plain) => Some(Self::Test),
            _ => HOOKS.contains(&name).then_some(Self::Hook),
        }
    }

    pub fn in_any_runner_by(name: &str) -> Option<Self> {
        match name {
            "context" | "xcontext" => Some(Self::Suite),
            "specify" | "xspecify" => Some(Self::Test),
            _ => Self::by(name).or(MOCHA_HOOKS.contains(&name).then_some(Self::Hook)),
        }
    }
}

/// Of a name that declares something.
pub fn has_skipping_prefix(name: &str) -> bool {
    name.starts_with(SKIPPING_PREFIXES)
}

pub fn is_runner(specifier: &str) -> bool {
    matches!(specifier, "vitest" | "@jest/globals" | "mocha" | "node:test")
}

pub fn is_assertion_library(specifier: &str) -> bool {
    let name = specifier.trim_start_matches("node:");
    matches!(name, "assert" | "assert/strict" | "chai" | "power-assert")
}

/// The `it.each` of `it.each(table)`, whether the table is an argument or a template.
pub fn maker_of<'a>(callee: &'a Expression<'a>) -> Option<&'a Expression<'a>> {
    match callee {
        Expression::CallExpression(it) => Some(&it.callee),
        Expression::TaggedTemplateExpression(it) => Some(&it.tag),
        _ => None,
    }
}

/// The `a` of `a.b(c).d`.
pub fn root_of<'a>(expression: &Expression<'a>) -> Option<&'a str> {
    match expression.get_inner_expression() {
        Expression::Identifier(it) => Some(it.name.as_str()),
        Expression::CallExpression(it) => root_of(&it.callee),
        Expression::TaggedTemplateExpression(it) => root_of(&it.tag),
        other => root_of(other.as_member_expression()?.object()),
    }
}

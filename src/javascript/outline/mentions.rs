//! The names that one unit reads and changes, and what else its syntax tells.

use std::collections::BTreeSet;

use oxc_ast::AstKind;
use oxc_ast::ast::{
    Argument, ArrayExpressionElement, CallExpression, Expression, MemberExpression,
    SimpleAssignmentTarget, StaticMemberExpression,
};
use oxc_span::GetSpan;

use super::interface::{ANY, FROM, imported};
use crate::javascript::test_api::root_of;

const CHANGING_METHODS: [&str; 6] = ["set", "add", "push", "unshift", "splice", "assign"];
/// They load a module for the caller.
const LOADERS: [&str; 5] =
    ["require", "requireActual", "requireMock", "importActual", "importMock"];
/// Wherever they stand, they are moved to the top of the file.
const HOISTED: [&str; 3] = ["mock", "unmock", "hoisted"];
/// What JSX is compiled to calls of, as a rule.
const JSX_FACTORIES: [&str; 4] = ["React.createElement", "h", "jsx", "Fragment"];
const STARTS_OF_CHECKS: [&str; 7] =
    ["assert", "should", "verify", "getBy", "getAllBy", "findBy", "findAllBy"];

#[derive(Default)]
pub struct Mentions {
    /// `a.b` stands for that property of `a`, and nothing else of it.
    pub uses: BTreeSet<String>,
    writes: BTreeSet<String>,
    /// Those whose methods it calls.
    receivers: BTreeSet<String>,
    pub declares: BTreeSet<String>,
    pub checks: bool,
    pub varies: bool,
    pub mocks: bool,
    pub has_own_tests: bool,
    pub has_shared_fixture: bool,
    pub globs: Vec<String>,
    pub mocked: Vec<String>,
}

impl Mentions {
    /// The variables from outside that it assigns, or whose objects it may change.
    pub fn outer_writes(&self) -> BTreeSet<String> {
        &self.writes - &self.declares
    }

    pub fn outer_receivers(&self) -> BTreeSet<String> {
        &self.receivers - &self.declares
    }

    pub fn imports(&self) -> bool {
        self.uses.iter().any(|word| word.contains(FROM))
    }

    pub fn note(&mut self, node: AstKind<'_>, ancestors: &[AstKind<'_>]) {
        match node {
            AstKind::IdentifierReference(it) => {
                self.uses.insert(match ancestors.last() {
                    Some(AstKind::StaticMemberExpression(member)) => {
                        format!("{}.{}", it.name, member.property.name)
                    }
                    _ => it.name.to_string(),
                });
                self.writes.extend(is_unpacked_into(ancestors).then(|| it.name.to_string()));
                self.checks |= is_check(&it.name);
                self.varies |= it.name == "process" && is_read(node, ancestors);
            }
            AstKind::ThisExpression(_) => self.uses.extend(match ancestors.last() {
                Some(AstKind::StaticMemberExpression(it)) => {
                    Some(format!("this.{}", it.property.name))
                }
                Some(AstKind::PrivateFieldExpression(it)) => {
                    Some(format!("this.{}", it.field.name))
                }
                _ => None,
            }),
            AstKind::JSXElement(_) | AstKind::JSXFragment(_) => {
                self.uses.extend(JSX_FACTORIES.map(String::from))
            }
            AstKind::ImportDeclaration(it) => _ = self.uses.insert(imported("", &it.source.value)),
            AstKind::BindingIdentifier(it) => _ = self.declares.insert(it.name.to_string()),
            AstKind::StaticMemberExpression(member) => self.member(member),
            AstKind::CallExpression(call) => self.call(call),
            AstKind::ImportExpression(it) => self.import(Some(&it.source)),
            AstKind::AssignmentExpression(it) => self.write(it.left.as_simple_assignment_target()),
            AstKind::UpdateExpression(it) => self.write(Some(&it.argument)),
            AstKind::ThrowStatement(_) => self.checks = true,
            AstKind::ObjectProperty(it) => {
                let is_wide = ["file", "worker"]
                    .iter()
                    .any(|scope| it.value.is_specific_string_literal(scope));
                self.has_shared_fixture |= is_wide && it.key.is_specific_static_name("scope");
            }
            _ => {}
        }
    }

    fn member(&mut self, member: &StaticMemberExpression<'_>) {
        let name = member.property.name.as_str();
        self.checks |= is_check(name) || name == "expect";
        if matches!(member.object, Expression::MetaProperty(_)) {
            self.varies |= name == "env";
            self.has_own_tests |= name == "vitest";
        }
    }

    fn call(&mut self, call: &CallExpression<'_>) {
        let (name, root) = (call.callee_name().unwrap_or_default(), root_of(&call.callee));
        let first = call.arguments.first().and_then(Argument::as_expression);
        let object = call.callee.as_member_expression().map(|it| it.object());
        if LOADERS.contains(&name) {
            self.import(first);
        }
        if HOISTED.contains(&name) && matches!(root, Some("vi" | "vitest" | "jest")) {
            self.mocks = true;
            self.mocked.extend(first.and_then(text_of).map(String::from));
        }
        self.receivers.extend(root.filter(|_| object.is_some()).map(String::from));
        self.varies |= call.callee.is_specific_id("inject");
        if CHANGING_METHODS.contains(&name) && object.is_some() {
            self.writes.extend(if name == "assign" { first } else { object }.and_then(holder));
        }
        if name == "glob" && matches!(object, Some(Expression::MetaProperty(_))) {
            let patterns = match first {
                Some(Expression::ArrayExpression(all)) => {
                    all.elements.iter().map(ArrayExpressionElement::as_expression).collect()
                }
                one => vec![one],
            };
            self.globs.extend(
                patterns.into_iter().map(|it| it.and_then(text_of).unwrap_or_default().to_owned()),
            );
            self.import(None);
        }
    }

    /// One whose specifier is computed may be of any module.
    fn import(&mut self, specifier: Option<&Expression<'_>>) {
        self.uses.insert(imported(ANY, specifier.and_then(text_of).unwrap_or_default()));
    }

    fn write(&mut self, target: Option<&SimpleAssignmentTarget<'_>>) {
        self.writes.extend(target.and_then(|target| match target {
            SimpleAssignmentTarget::AssignmentTargetIdentifier(it) => Some(it.name.to_string()),
            other => holder_of_member(other.as_member_expression()?),
        }));
    }
}

/// The variable that leads to an object, or the property of `this`.
fn holder(object: &Expression<'_>) -> Option<String> {
    match object.get_inner_expression().as_member_expression() {
        Some(member) => holder_of_member(member),
        None => root_of(object).map(String::from),
    }
}

fn holder_of_member(member: &MemberExpression<'_>) -> Option<String> {
    match (member.object(), member) {
        (Expression::ThisExpression(_), MemberExpression::PrivateFieldExpression(it)) => {
            Some(format!("this.{}", it.field.name))
        }
        (Expression::ThisExpression(_), _) => {
            Some(format!("this.{}", member.static_property_name()?))
        }
        (object, _) => holder(object),
    }
}

fn text_of<'a>(expression: &Expression<'a>) -> Option<&'a str> {
    match expression {
        Expression::StringLiteral(it) => Some(it.value.as_str()),
        Expression::TemplateLiteral(it) => Some(it.single_quasi()?.as_str()),
        _ => None,
    }
}

/// Whether these are the ancestors of a target, as in `[a, b.c] = pair`.
fn is_unpacked_into(ancestors: &[AstKind<'_>]) -> bool {
    matches!(
        ancestors.iter().rfind(|it| it.as_member_expression_kind().is_none()),
        Some(
            AstKind::ArrayAssignmentTarget(_)
                | AstKind::AssignmentTargetPropertyIdentifier(_)
                | AstKind::AssignmentTargetPropertyProperty(_)
                | AstKind::AssignmentTargetWithDefault(_)
                | AstKind::AssignmentTargetRest(_)
        )
    )
}

fn is_check(name: &str) -> bool {
    STARTS_OF_CHECKS.iter().any(|start| name.starts_with(start))
}

/// Of `process`: neither the target of an assignment, nor asked for the working folder.
fn is_read(process: AstKind<'_>, ancestors: &[AstKind<'_>]) -> bool {
    let is_member = |it: &&AstKind<'_>| it.as_member_expression_kind().is_some();
    let is_assigned = matches!(ancestors.iter().rev().find(|it| !is_member(it)),
        Some(AstKind::AssignmentExpression(it)) if it.left.span().start == process.span().start);
    !is_assigned
        && !matches!(ancestors.last(), Some(AstKind::StaticMemberExpression(it)) if it.property.name == "cwd")
}

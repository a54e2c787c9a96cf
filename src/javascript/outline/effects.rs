//! Whether a node may change what other code sees, by other means than the names that it defines.

use oxc_ast::AstKind;
use oxc_ast::ast::{
    AssignmentTarget, CallExpression, Expression, ExpressionStatement, UnaryOperator,
};

use crate::javascript::test_api::{Declared, root_of};

const PLAIN_CLASSES: [&str; 12] = [
    "Array",
    "Date",
    "Error",
    "Map",
    "RegExp",
    "Set",
    "TextDecoder",
    "TextEncoder",
    "URL",
    "Uint8Array",
    "WeakMap",
    "WeakSet",
];
const PLAIN_FUNCTIONS: [&str; 10] = [
    "Array", "BigInt", "JSON", "Math", "Number", "Object", "RegExp", "String", "Symbol", "require",
];
const CHANGING_METHODS: [&str; 4] =
    ["assign", "defineProperty", "defineProperties", "setPrototypeOf"];

pub fn has_effect(node: AstKind<'_>) -> bool {
    match node {
        AstKind::CallExpression(call) => !is_plain(call),
        AstKind::NewExpression(it) => {
            !PLAIN_CLASSES.iter().any(|name| it.callee.is_specific_id(name))
        }
        AstKind::AssignmentExpression(it) => !is_export(&it.left),
        AstKind::UnaryExpression(it) => it.operator == UnaryOperator::Delete,
        // It is there for nothing else.
        AstKind::ExpressionStatement(it) => {
            !matches!(it.expression, Expression::AssignmentExpression(_))
        }
        AstKind::TaggedTemplateExpression(it) => root_of(&it.tag) != Some("String"),
        // Outside a function, these decide which other code runs.
        AstKind::UpdateExpression(_)
        | AstKind::Decorator(_)
        | AstKind::ImportDeclaration(_)
        | AstKind::ImportExpression(_)
        | AstKind::ThrowStatement(_)
        | AstKind::ReturnStatement(_)
        | AstKind::IfStatement(_)
        | AstKind::TryStatement(_)
        | AstKind::BlockStatement(_) => true,
        _ => false,
    }
}

/// A function among the arguments could do anything, so only those count that call none.
fn is_plain(call: &CallExpression<'_>) -> bool {
    let Some(member) = call.callee.as_member_expression() else {
        return PLAIN_FUNCTIONS.iter().any(|name| call.callee.is_specific_id(name));
    };
    let name = member.static_property_name().unwrap_or_default();
    let has_callback =
        ["from", "parse", "stringify", "groupBy"].contains(&name) && call.arguments.len() > 1;
    match member.object() {
        Expression::Identifier(object) => {
            PLAIN_FUNCTIONS.contains(&object.name.as_str())
                && !CHANGING_METHODS.contains(&name)
                && !has_callback
        }
        Expression::ArrayExpression(_) | Expression::StringLiteral(_) => {
            ["concat", "join", "split"].contains(&name)
        }
        _ => false,
    }
}

/// A hook acts only on the tests of its suite.
pub fn is_hook(node: AstKind<'_>) -> bool {
    let call = match node {
        AstKind::CallExpression(call) => call,
        AstKind::ExpressionStatement(ExpressionStatement {
            expression: Expression::CallExpression(call),
            ..
        }) => call,
        _ => return false,
    };
    let callee = call.callee.get_identifier_reference();
    callee.is_some_and(|it| Declared::by(&it.name) == Some(Declared::Hook))
}

/// Whether it is `module.exports`, `exports`, or a property of one.
pub fn is_export(target: &AssignmentTarget<'_>) -> bool {
    match target.as_member_expression() {
        Some(member) => {
            let object = member.object();
            member.is_specific_member_access("module", "exports")
                || object.is_specific_id("exports")
                || object.is_specific_member_access("module", "exports")
        }
        None => target.get_identifier_name() == Some("exports"),
    }
}

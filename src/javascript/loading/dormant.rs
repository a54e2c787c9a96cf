//! Which code runs, or is looked at, while its module loads.

use oxc_ast::AstKind;
use oxc_ast::ast::{AssignmentTarget, Class, ClassElement, Expression};
use oxc_semantic::{AstNode, Semantic, SymbolId};
use oxc_span::GetSpan;

use super::registration::Registration;
use crate::javascript::test_api::Declared;

/// `None` if loading may reach this node. Otherwise it does so only through one of these names: the
/// node is in a function, or is a value that is merely stored. A test's callback has no such name.
pub fn holders<'a>(semantic: &Semantic<'a>, node: &AstNode<'a>) -> Option<Vec<SymbolId>> {
    // What a namespace exports is reached by the namespace's name, and not by its own.
    if semantic.nodes().ancestor_kinds(node.id()).any(|it| matches!(it, AstKind::TSModuleBlock(_)))
    {
        return None;
    }
    let (mut child, mut is_stored) =
        (node.kind(), !matches!(node.kind(), AstKind::ImportExpression(_)));
    for parent in semantic.nodes().ancestors(node.id()) {
        match child {
            AstKind::Function(function) if function.is_declaration() => {
                return Some(Vec::from_iter(function.id.as_ref().map(|id| id.symbol_id())));
            }
            AstKind::Class(class) if is_stored && class.is_declaration() => {
                return Some(Vec::from_iter(class.id.as_ref().map(|id| id.symbol_id())));
            }
            AstKind::Function(_) | AstKind::ArrowFunctionExpression(_) => is_stored = true,
            _ => {}
        }
        let is_child = |it: &Expression<'_>| it.span() == child.span();
        match parent.kind() {
            _ if !is_stored => {}
            AstKind::VariableDeclarator(it) if it.init.as_ref().is_some_and(is_child) => {
                let names = it.id.get_binding_identifiers();
                return Some(names.iter().map(|name| name.symbol_id()).collect());
            }
            AstKind::AssignmentExpression(it) if is_export(semantic, &it.left) => {
                let is_statement = matches!(
                    semantic.nodes().parent_kind(parent.id()),
                    AstKind::ExpressionStatement(_)
                );
                if is_statement && is_at_top(semantic, semantic.nodes().parent_node(parent.id())) {
                    return Some(Vec::new());
                }
                is_stored = false;
            }
            AstKind::ExportDefaultDeclaration(_) | AstKind::ExportSpecifier(_) => {
                return Some(Vec::new());
            }
            AstKind::ExpressionStatement(_) if is_at_top(semantic, parent) => {
                return Some(Vec::new());
            }
            AstKind::CallExpression(call) => {
                let first_callback = match Registration::of(semantic, call).map(|it| it.kind) {
                    Some(Declared::Hook) => 0,
                    Some(Declared::Test) => 1,
                    _ => usize::MAX,
                };
                let mut callbacks = call.arguments.iter().skip(first_callback);
                if callbacks.any(|it| it.span() == child.span()) {
                    return Some(Vec::new());
                }
                is_stored = false;
            }
            AstKind::ObjectProperty(it) => is_stored = !it.computed,
            AstKind::Class(class) => is_stored = is_only_declared(class),
            AstKind::StaticMemberExpression(_)
            | AstKind::ObjectExpression(_)
            | AstKind::ArrayExpression(_)
            | AstKind::MethodDefinition(_)
            | AstKind::ClassBody(_)
            | AstKind::TSAsExpression(_)
            | AstKind::TSSatisfiesExpression(_)
            | AstKind::TSNonNullExpression(_) => {}
            _ => is_stored = false,
        }
        child = parent.kind();
    }
    None
}

fn is_at_top(semantic: &Semantic<'_>, statement: &AstNode<'_>) -> bool {
    matches!(semantic.nodes().parent_kind(statement.id()), AstKind::Program(_))
}

/// `module.exports`, or a member of that or of `exports`.
fn is_export(semantic: &Semantic<'_>, target: &AssignmentTarget<'_>) -> bool {
    let AssignmentTarget::StaticMemberExpression(member) = target else { return false };
    let root = match &member.object {
        Expression::StaticMemberExpression(inner) if inner.property.name == "exports" => {
            &inner.object
        }
        object => object,
    };
    matches!(root, Expression::Identifier(it)
        if matches!(&*it.name, "module" | "exports") && semantic.is_reference_to_global_variable(it))
}

/// Whether defining it cannot call one of its methods.
fn is_only_declared(class: &Class<'_>) -> bool {
    let is_passive = |element: &ClassElement<'_>| match element {
        ClassElement::MethodDefinition(it) => !it.computed && it.decorators.is_empty(),
        ClassElement::PropertyDefinition(it) => !it.r#static && it.decorators.is_empty(),
        _ => false,
    };
    class.decorators.is_empty() && class.body.body.iter().all(is_passive)
}

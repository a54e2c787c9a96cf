//! The modules that a module loads by name, and when.

use oxc_ast::AstKind;
use oxc_ast::ast::{Argument, CallExpression, Expression, ImportDeclaration, TSModuleReference};
use oxc_semantic::{AstNode, Semantic};

pub struct Import {
    pub specifier: String,
    pub time: ImportTime,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ImportTime {
    OnLoad,
    /// Unless a condition prevents it, or the compiler drops it as one of types.
    MaybeOnLoad,
    InFunction,
}

/// In the order of the text.
pub fn of(semantic: &Semantic<'_>) -> Vec<Import> {
    semantic.nodes().iter().filter_map(|node| import_at(semantic, node)).collect()
}

/// The specifier of `require('...')`.
pub fn required<'a>(semantic: &Semantic<'_>, call: &'a CallExpression<'_>) -> Option<&'a str> {
    let (Expression::Identifier(callee), [Argument::StringLiteral(specifier)]) =
        (&call.callee, &call.arguments[..])
    else {
        return None;
    };
    (callee.name == "require" && semantic.is_reference_to_global_variable(callee))
        .then_some(&specifier.value)
}

pub fn literal<'a>(expression: &'a Expression<'_>) -> Option<&'a str> {
    if let Expression::StringLiteral(it) = expression { Some(&it.value) } else { None }
}

fn import_at<'a>(semantic: &Semantic<'a>, node: &AstNode<'a>) -> Option<Import> {
    let has_types = semantic.source_type().is_typescript();
    let ancestors = || semantic.nodes().ancestor_kinds(node.id());
    let (specifier, is_sure): (&str, _) = match node.kind() {
        AstKind::ImportDeclaration(it) if it.import_kind.is_value() => {
            (&it.source.value, !has_types || is_more_than_types(semantic, it))
        }
        AstKind::ExportAllDeclaration(it) if it.export_kind.is_value() => (&it.source.value, true),
        AstKind::ExportNamedDeclaration(it) if it.export_kind.is_value() => {
            (&it.source.as_ref()?.value, !has_types)
        }
        AstKind::TSImportEqualsDeclaration(it) => match &it.module_reference {
            TSModuleReference::ExternalModuleReference(from) => (&from.expression.value, false),
            _ => return None,
        },
        AstKind::ImportExpression(it) => (literal(&it.source)?, false),
        AstKind::CallExpression(it) => (required(semantic, it)?, ancestors().all(is_unconditional)),
        _ => return None,
    };
    let time = match is_sure {
        true => ImportTime::OnLoad,
        false if ancestors().any(AstKind::is_function_like) => ImportTime::InFunction,
        false => ImportTime::MaybeOnLoad,
    };
    Some(Import { specifier: specifier.to_owned(), time })
}

/// TypeScript drops an import if none of its names is used as a value.
fn is_more_than_types(semantic: &Semantic<'_>, import: &ImportDeclaration<'_>) -> bool {
    import.specifiers.as_ref().is_none_or(|names| {
        let symbols = names.iter().map(|name| name.local().symbol_id());
        symbols.flat_map(|symbol| semantic.symbol_references(symbol)).any(|it| it.is_value())
    })
}

fn is_unconditional(parent: AstKind<'_>) -> bool {
    match parent {
        AstKind::Program(_)
        | AstKind::ExpressionStatement(_)
        | AstKind::StaticMemberExpression(_)
        | AstKind::VariableDeclaration(_)
        | AstKind::VariableDeclarator(_) => true,
        AstKind::AssignmentExpression(it) => it.operator.is_assign(),
        _ => false,
    }
}

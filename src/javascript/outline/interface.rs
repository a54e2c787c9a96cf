//! What a module's statements define, import and export, in the words of an outline.
//!
//! `x` is a name of the module, `>x` one that it exports, and `x<./a` the export `x` of `./a`.

use std::collections::BTreeSet;

use oxc_ast::ast::{
    Declaration, ExportDefaultDeclarationKind, Expression, ImportDeclarationSpecifier, Statement,
    TSModuleReference,
};
use oxc_span::Span;

use crate::javascript::imports::{Import, ImportTime};

pub const EXPORT: char = '>';
pub const FROM: char = '<';
/// Every export, or one that is not known.
pub const ANY: &str = "*";
/// As an export: each name that comes in goes out, as in `export * from`.
pub const SAME: &str = "=";

/// Before a module that may not be loaded after all.
pub const MAYBE: &str = "?";

/// One name of an import, or of an export that declares nothing.
pub struct Binding {
    pub defines: String,
    pub uses: String,
    pub attributes: Span,
}

/// An outline's lists are separated by spaces.
fn word(text: &str) -> String {
    text.replace(|it: char| it.is_ascii_whitespace(), "%20")
}

pub fn imported(name: &str, specifier: &str) -> String {
    word(&format!("{name}{FROM}{specifier}"))
}

fn exported(name: &str) -> String {
    word(&format!("{EXPORT}{name}"))
}

/// The specifiers of the modules that are loaded with this one, in order and each once.
pub fn loads(imports: &[Import]) -> String {
    let words = imports.iter().filter_map(|Import { specifier, time }| match time {
        ImportTime::OnLoad => Some(word(specifier)),
        ImportTime::MaybeOnLoad => Some(format!("{MAYBE}{}", word(specifier))),
        ImportTime::InFunction => None,
    });
    let mut seen = BTreeSet::new();
    Vec::from_iter(words.filter(|word| seen.insert(word.clone()))).join(" ")
}

/// Whether the compiler leaves nothing of it.
pub fn is_only_type(statement: &Statement<'_>) -> bool {
    let is_type = |declaration: &Declaration<'_>| match declaration {
        Declaration::FunctionDeclaration(function) => function.body.is_none(),
        other => other.is_type() || other.declare(),
    };
    match statement {
        Statement::ImportDeclaration(it) => it.import_kind.is_type(),
        Statement::ExportAllDeclaration(it) => it.export_kind.is_type(),
        Statement::ExportNamedDeclaration(it) => {
            it.declaration.as_ref().map_or(it.export_kind.is_type(), is_type)
        }
        Statement::ExportDefaultDeclaration(it) => match &it.declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(function) => function.body.is_none(),
            other => matches!(other, ExportDefaultDeclarationKind::TSInterfaceDeclaration(_)),
        },
        Statement::EmptyStatement(_) => true,
        other => other.as_declaration().is_some_and(is_type),
    }
}

/// `None` for a statement that has code of its own.
pub fn bindings(statement: &Statement<'_>) -> Option<Vec<Binding>> {
    let (pairs, attributes): (Vec<(String, String)>, _) = match statement {
        Statement::ImportDeclaration(import) => {
            let from = |name: &str| imported(name, &import.source.value);
            let pair = |specifier: &ImportDeclarationSpecifier<'_>| {
                let uses = match specifier {
                    ImportDeclarationSpecifier::ImportSpecifier(it) if it.import_kind.is_type() => {
                        return None;
                    }
                    ImportDeclarationSpecifier::ImportSpecifier(it) => from(&it.imported.name()),
                    ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => from("default"),
                    ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => from(ANY),
                };
                Some((specifier.local().name.to_string(), uses))
            };
            // One with no names is there for its effect, as a statement is.
            let specifiers = import.specifiers.as_ref().filter(|all| !all.is_empty())?;
            (specifiers.iter().filter_map(pair).collect(), &import.with_clause)
        }
        Statement::ExportAllDeclaration(export) => {
            let name = export.exported.as_ref().map_or(SAME, |it| it.name().as_str());
            (vec![(exported(name), imported(ANY, &export.source.value))], &export.with_clause)
        }
        Statement::ExportNamedDeclaration(export) if export.declaration.is_none() => {
            let values = export.specifiers.iter().filter(|it| !it.export_kind.is_type());
            let pairs = values.map(|it| {
                let local = it.local.name();
                let uses = export
                    .source
                    .as_ref()
                    .map_or(word(&local), |from| imported(&local, &from.value));
                (exported(&it.exported.name()), uses)
            });
            (pairs.collect(), &export.with_clause)
        }
        Statement::TSImportEqualsDeclaration(import) => {
            let TSModuleReference::ExternalModuleReference(from) = &import.module_reference else {
                return None;
            };
            (vec![(import.id.name.to_string(), imported(ANY, &from.expression.value))], &None)
        }
        _ => return None,
    };
    let attributes = attributes.as_ref().map_or(Span::empty(0), |it| it.span);
    Some(pairs.into_iter().map(|(defines, uses)| Binding { defines, uses, attributes }).collect())
}

pub fn defined(statement: &Statement<'_>) -> BTreeSet<String> {
    let declared = |declaration: &Declaration<'_>| match declaration {
        Declaration::VariableDeclaration(it) => {
            let names = it.declarations.iter().flat_map(|it| it.id.get_binding_identifiers());
            names.map(|it| it.name.to_string()).collect()
        }
        other => Vec::from_iter(other.id().map(|it| it.name.to_string())),
    };
    match statement {
        Statement::ExportNamedDeclaration(export) => export
            .declaration
            .iter()
            .flat_map(declared)
            .flat_map(|name| [exported(&name), name])
            .collect(),
        Statement::ExportDefaultDeclaration(export) => {
            let id = match &export.declaration {
                ExportDefaultDeclarationKind::FunctionDeclaration(it) => it.id.as_ref(),
                ExportDefaultDeclarationKind::ClassDeclaration(it) => it.id.as_ref(),
                _ => None,
            };
            id.map(|it| it.name.to_string()).into_iter().chain([exported("default")]).collect()
        }
        Statement::TSExportAssignment(_) => [exported(ANY)].into(),
        Statement::ExpressionStatement(it) => {
            let mut names = BTreeSet::new();
            let mut value = &it.expression;
            while let Expression::AssignmentExpression(assignment) = value {
                // The module's own code may read it back by either name.
                let defined = [exported(ANY), "exports".into(), "module".into()];
                names.extend(
                    defined.into_iter().filter(|_| super::effects::is_export(&assignment.left)),
                );
                value = &assignment.right;
            }
            names
        }
        other => other.as_declaration().into_iter().flat_map(declared).collect(),
    }
}

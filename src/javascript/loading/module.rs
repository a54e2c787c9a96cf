//! What one module imports, and what it uses besides its own declarations and pure built-ins.

use std::collections::BTreeSet;

use oxc_allocator::Allocator;
use oxc_ast::AstKind;
use oxc_ast::ast::IdentifierReference;
use oxc_semantic::{AstNode, NodeId, Semantic, SemanticBuilder, SymbolId};
use oxc_span::GetSpan;
use rustc_hash::FxHashMap;

use super::dormant::holders;
use super::registration::{Registration, runner_name, takes_from_runner};
use crate::javascript::imports::{self, Import, literal, required};
use crate::javascript::test_api::{Declared, SKIPS, is_runner};
use crate::javascript::{TitlePattern, is_literal, parse};

/// The globals that give the same results in every run, but for `Math.random`.
const PURE_GLOBALS: &str = "undefined NaN Infinity arguments console Object Array String Number \
    Boolean BigInt Symbol RegExp JSON Math Map Set WeakMap WeakSet Promise Proxy Reflect Error \
    TypeError RangeError SyntaxError ReferenceError URIError AggregateError ArrayBuffer DataView \
    Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array Uint32Array Float32Array \
    Float64Array BigInt64Array BigUint64Array Buffer TextEncoder TextDecoder URL URLSearchParams \
    parseInt parseFloat isNaN isFinite encodeURI decodeURI encodeURIComponent decodeURIComponent \
    structuredClone atob btoa";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    /// Of something that this specifier gave.
    Import(String),
    /// It registers a test or a suite.
    Test,
    Hook {
        is_root: bool,
    },
    /// Of something of the runner's that registers nothing, and loads no module.
    Runner,
    Mock,
    /// It may change a built-in.
    Patch,
    Exports,
    /// Of the machine, the clock, chance or an unknown global.
    Outside,
    /// It may load any module, or register anything.
    Opaque,
}

#[derive(Default)]
pub struct LoadedModule {
    /// Without the runner's.
    pub imports: Vec<Import>,
    pub anywhere: BTreeSet<Use>,
    pub on_load: BTreeSet<Use>,
    /// One for each call that registers tests on loading.
    pub titles: Vec<TitlePattern>,
    pub has_computed_titles: bool,
    /// Stryker omits a test that is skipped.
    pub has_skips: bool,
}

impl LoadedModule {
    pub fn read(path: &str, text: &str) -> Option<Self> {
        let allocator = Allocator::default();
        let program = parse(&allocator, path, text)?;
        let semantic = &SemanticBuilder::new().build(&program).semantic;
        let mut module = Self { imports: imports::of(semantic), ..Self::default() };
        module.imports.retain(|import| !is_runner(&import.specifier));
        let (mut reached, mut held) = (Vec::new(), FxHashMap::<SymbolId, Vec<NodeId>>::default());
        for node in semantic.nodes().iter() {
            module.has_skips |= may_skip(semantic, node);
            let used = use_at(semantic, node);
            if used.is_some() || symbol_at(semantic, node).is_some() {
                match holders(semantic, node) {
                    Some(names) => {
                        names.iter().for_each(|&it| held.entry(it).or_default().push(node.id()))
                    }
                    None => reached.push(node.id()),
                }
            }
            module.anywhere.extend(used);
        }
        while let Some(id) = reached.pop() {
            let node = semantic.nodes().get_node(id);
            reached.extend(
                symbol_at(semantic, node).and_then(|it| held.remove(&it)).unwrap_or_default(),
            );
            module.on_load.extend(use_at(semantic, node));
            if let Some(title) =
                Registration::begun_at(semantic, node).and_then(|it| it.title(semantic))
            {
                module.has_computed_titles |= !is_literal(&title);
                module.titles.push(TitlePattern::new(&title));
            }
        }
        Some(module)
    }
}

/// As a property, however that is written.
fn may_skip<'a>(semantic: &Semantic<'a>, node: &AstNode<'a>) -> bool {
    match (node.kind(), semantic.nodes().parent_kind(node.id())) {
        (AstKind::IdentifierName(it), _) => SKIPS.contains(&&*it.name),
        (
            AstKind::StringLiteral(it),
            AstKind::ComputedMemberExpression(_) | AstKind::ObjectProperty(_),
        ) => SKIPS.contains(&&*it.value),
        _ => false,
    }
}

/// The module's own declaration to which this node refers.
fn symbol_at<'a>(semantic: &Semantic<'a>, node: &AstNode<'a>) -> Option<SymbolId> {
    let AstKind::IdentifierReference(name) = node.kind() else { return None };
    let reference = semantic.scoping().get_reference(name.reference_id());
    reference.symbol_id().filter(|_| reference.is_value() && runner_name(semantic, name).is_none())
}

fn use_at<'a>(semantic: &Semantic<'a>, node: &AstNode<'a>) -> Option<Use> {
    match node.kind() {
        AstKind::IdentifierReference(name) => use_of_name(semantic, node, name),
        AstKind::CallExpression(call) => match required(semantic, call)? {
            _ if takes_from_runner(semantic, semantic.nodes().parent_kind(node.id())) => None,
            specifier if is_runner(specifier) => Some(Use::Opaque),
            specifier => Some(Use::Import(specifier.into())),
        },
        AstKind::ImportExpression(it) if literal(&it.source).is_none_or(is_runner) => {
            Some(Use::Opaque)
        }
        AstKind::MetaProperty(it) if it.meta.name == "import" => {
            let is_glob = member_of(semantic, node).is_some_and(|it| it.starts_with("glob"));
            Some(if is_glob { Use::Opaque } else { Use::Outside })
        }
        AstKind::ImportExpression(_) | AstKind::WithStatement(_) => Some(Use::Outside),
        AstKind::TSImportEqualsDeclaration(_) => Some(Use::Opaque),
        AstKind::ExportAllDeclaration(it) if is_runner(&it.source.value) => Some(Use::Opaque),
        AstKind::ExportNamedDeclaration(it) => {
            is_runner(&it.source.as_ref()?.value).then_some(Use::Opaque)
        }
        _ => None,
    }
}

fn use_of_name<'a>(
    semantic: &Semantic<'a>,
    node: &AstNode<'a>,
    name: &IdentifierReference<'a>,
) -> Option<Use> {
    let (nodes, reference) =
        (semantic.nodes(), semantic.scoping().get_reference(name.reference_id()));
    if !reference.is_value() {
        return None;
    }
    let Some(name) = runner_name(semantic, name) else {
        let declaration = semantic.symbol_declaration(reference.symbol_id()?);
        // `declare const` makes a name for a global.
        if semantic.scoping().symbol_flags(reference.symbol_id()?).is_ambient() {
            return Some(Use::Outside);
        }
        let AstKind::ImportDeclaration(import) = nodes.parent_kind(declaration.id()) else {
            return None;
        };
        let specifier = &import.source.value;
        return Some(if is_runner(specifier) {
            Use::Opaque
        } else {
            Use::Import(specifier.to_string())
        });
    };
    if let Some(registration) = Registration::begun_at(semantic, node) {
        return Some(match registration.kind {
            Declared::Hook => Use::Hook { is_root: registration.is_root(semantic) },
            Declared::Suite | Declared::Test => Use::Test,
        });
    }
    Some(match (name, member_of(semantic, node)) {
        ("require", None) if matches!(nodes.parent_kind(node.id()), AstKind::CallExpression(it) if required(semantic, it).is_some()) =>
        {
            return None;
        }
        ("require", Some("main" | "resolve")) => Use::Outside,
        ("require" | "eval", _) => Use::Opaque,
        ("globalThis" | "global" | "window", Some(name)) | (name, _)
            if Declared::in_any_runner_by(name).is_some() =>
        {
            Use::Opaque
        }
        ("exports", _) | ("module", Some("exports")) => Use::Exports,
        ("vi" | "jest", Some("mock")) => Use::Mock,
        ("vi" | "jest", Some("fn" | "setTimeout" | "setConfig"))
        | ("expect" | "expectTypeOf", _) => Use::Runner,
        ("Math", None | Some("random")) | ("Buffer", Some("allocUnsafe")) => Use::Outside,
        _ if !PURE_GLOBALS.split(' ').any(|it| it == name) => Use::Outside,
        _ => return may_be_patched(semantic, node).then_some(Use::Patch),
    })
}

fn member_of<'a>(semantic: &Semantic<'a>, node: &AstNode<'a>) -> Option<&'a str> {
    let AstKind::StaticMemberExpression(member) = semantic.nodes().parent_kind(node.id()) else {
        return None;
    };
    Some(member.property.name.as_str())
}

/// Whether a built-in is assigned to, or it or its prototype is handed to what could do that.
fn may_be_patched<'a>(semantic: &Semantic<'a>, built_in: &AstNode<'a>) -> bool {
    let (mut span, mut last) = (built_in.span(), None);
    for parent in semantic.nodes().ancestor_kinds(built_in.id()) {
        match parent {
            AstKind::StaticMemberExpression(it) => last = Some(it.property.name.as_str()),
            AstKind::ComputedMemberExpression(it) if it.object.span() == span => last = Some(""),
            AstKind::TSAsExpression(_) | AstKind::TSNonNullExpression(_) => {}
            AstKind::AssignmentExpression(it) if it.left.span() == span => return true,
            AstKind::UnaryExpression(it) => return it.operator.is_delete(),
            AstKind::VariableDeclarator(_) if last.is_none() => return true,
            AstKind::CallExpression(it) if last.is_none() && it.callee.span() != span => {
                // `map(String)` is harmless, and `Object.assign(String, more)` is not.
                return it.arguments.len() > 1;
            }
            _ => break,
        }
        span = parent.span();
    }
    last == Some("prototype")
}

//! Divides a file into units: its functions, the headers of its `impl` blocks, and its other items.
//!
//! What lies within a function is part of it, even another function.

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Attribute, Block, ImplItem, Item, Signature, TraitItem, UseTree};

use super::is_for_tests;
use super::tokens::{Docs, Summary};
use crate::import::collected::project::{Kind, Outline};

/// What a glob import defines.
pub const ANY_NAME: &str = "*";
const BUILT_IN_DERIVES: [&str; 9] =
    ["Clone", "Copy", "Debug", "Default", "Eq", "Hash", "Ord", "PartialEq", "PartialOrd"];

pub struct RustUnit {
    pub outline: Outline,
    /// An inner unit comes after the one around it.
    pub bytes: Range<usize>,
    pub lines: RangeInclusive<u32>,
    /// The names by which other code uses logic here that can have no mutants.
    pub unseen: Vec<String>,
    /// The predicates of each `cfg` on it, or around it in the file.
    pub conditions: Vec<String>,
}

pub fn units(file: &syn::File, is_for_tests: bool) -> Vec<RustUnit> {
    let mut units = Units(Vec::new());
    let scope = Scope { is_for_tests, ..Scope::default() }.under(&file.attrs);
    let attrs = &file.attrs;
    let summary = Summary::of(quote!(#(#attrs)*), Docs::Ignored);
    if !summary.is_empty {
        units.push_opaque(&scope, &summary, Span::call_site());
    }
    units.add_items(&file.items, &scope);
    units.0
}

#[derive(Clone, Default)]
struct Scope {
    name: String,
    parent: Option<usize>,
    is_for_tests: bool,
    /// Those of an `impl` header, which its methods mean by `Self`.
    names: BTreeSet<String>,
    conditions: Vec<String>,
}

impl Scope {
    fn qualified(&self, name: &str) -> String {
        if self.name.is_empty() { name.to_owned() } else { format!("{}::{name}", self.name) }
    }

    fn under(&self, attrs: &[Attribute]) -> Self {
        let added = attrs
            .iter()
            .filter(|it| it.path().is_ident("cfg"))
            .flat_map(|it| it.meta.require_list());
        let conditions =
            self.conditions.iter().cloned().chain(added.map(|it| it.tokens.to_string())).collect();
        Self { is_for_tests: self.is_for_tests || is_for_tests(attrs), conditions, ..self.clone() }
    }

    fn within(&self, parent: usize, name: &str, names: BTreeSet<String>) -> Self {
        Self { name: self.qualified(name), parent: Some(parent), names, ..self.clone() }
    }
}

struct Units(Vec<RustUnit>);

impl Units {
    fn add_items(&mut self, items: &[Item], outer: &Scope) {
        for item in items {
            let (attrs, span) = (&outer_attributes(item.to_token_stream()), item.span());
            let scope = &outer.under(attrs);
            match item {
                Item::Fn(it) => self.add_function(scope, item, &it.sig, &it.block),
                Item::Mod(it) => {
                    let scope = &scope.under(&it.attrs);
                    let (attrs, name) = (&it.attrs, &it.ident);
                    let summary = Summary::of(quote!(#(#attrs)* mod #name), Docs::Ignored);
                    // A condition or a path can swap a whole file for another.
                    let is_plain = Summary::of(quote!(#(#attrs)*), Docs::Ignored)
                        .names
                        .iter()
                        .all(|it| it == "cfg" || it == "test");
                    let at = self.push(
                        scope,
                        &summary,
                        span,
                        Outline { is_opaque: !is_plain, ..statement([]) },
                    );
                    self.0[at].outline.uses.clear();
                    if let Some((_, items)) = &it.content {
                        self.add_items(
                            items,
                            &scope.within(at, &name.to_string(), BTreeSet::new()),
                        );
                    }
                }
                Item::Impl(it) => self.add_impl(scope, it),
                Item::Trait(it) => self.add_trait(scope, it),
                Item::Use(it) => self.add_imports(scope, attrs, &it.tree, TokenStream::new()),
                Item::Enum(it) => {
                    let variants = it.variants.iter().map(|variant| &variant.ident);
                    self.add_definition(scope, item, [&it.ident].into_iter().chain(variants));
                }
                Item::Const(it) if it.ident != "_" => self.add_definition(scope, item, [&it.ident]),
                Item::Static(syn::ItemStatic { ident, .. })
                | Item::Struct(syn::ItemStruct { ident, .. })
                | Item::Union(syn::ItemUnion { ident, .. })
                | Item::Type(syn::ItemType { ident, .. }) => {
                    self.add_definition(scope, item, [ident])
                }
                Item::Macro(syn::ItemMacro { ident: Some(ident), mac, .. }) => {
                    self.add_definition(scope, item, [ident]);
                    self.note_macro(Some(format!("{ident}!")), &mac.tokens);
                }
                Item::Macro(syn::ItemMacro { mac, .. }) => self.add_call(scope, item, mac),
                _ => self.add_opaque(scope, item),
            }
        }
    }

    fn add_impl(&mut self, scope: &Scope, block: &syn::ItemImpl) {
        let header = syn::ItemImpl { items: Vec::new(), ..block.clone() };
        let summary = Summary::of(header.into_token_stream(), Docs::Ignored);
        let of_type = Summary::of(block.self_ty.to_token_stream(), Docs::Ignored).names;
        let name = match &block.trait_ {
            Some((path, _)) => format!("<{} as {}>", compact(&block.self_ty), compact(path)),
            None => compact(&block.self_ty),
        };
        let outline =
            Outline { name: scope.qualified(&name), kind: Kind::Class, ..statement(of_type) };
        let inner =
            &scope.within(self.push(scope, &summary, block.span(), outline), &name, summary.names);
        for item in &block.items {
            let scope = &inner.under(&outer_attributes(item.to_token_stream()));
            match item {
                ImplItem::Fn(it) => self.add_function(scope, item, &it.sig, &it.block),
                ImplItem::Const(it) => self.add_definition(scope, item, [&it.ident]),
                ImplItem::Macro(it) => self.add_call(scope, item, &it.mac),
                ImplItem::Type(it) => self.add_definition(scope, item, [&it.ident]),
                _ => self.add_opaque(scope, item),
            }
        }
    }

    fn add_trait(&mut self, scope: &Scope, block: &syn::ItemTrait) {
        let header = syn::ItemTrait { items: Vec::new(), ..block.clone() };
        let (summary, name) =
            (Summary::of(header.into_token_stream(), Docs::Ignored), block.ident.to_string());
        let at = self.push(scope, &summary, block.span(), statement([name.clone()]));
        let inner = &scope.within(at, &name, summary.names);
        for item in &block.items {
            match item {
                TraitItem::Fn(syn::TraitItemFn { sig, default: Some(body), .. }) => {
                    self.add_function(inner, item, sig, body)
                }
                // Whatever changes here changes in each implementation too.
                TraitItem::Fn(_) | TraitItem::Type(_) => self.add_definition(inner, item, []),
                TraitItem::Const(it) => self.add_definition(inner, item, [&it.ident]),
                _ => self.add_opaque(inner, item),
            }
        }
    }

    fn add_function(
        &mut self,
        scope: &Scope,
        item: &impl ToTokens,
        signature: &Signature,
        body: &Block,
    ) {
        let (tokens, name) = (item.to_token_stream(), signature.ident.unraw().to_string());
        let mut before_body = Vec::from_iter(tokens.clone());
        before_body.pop();
        let header = Summary::of(before_body.into_iter().collect(), Docs::Ignored);
        let mut whole = Summary::of(tokens, Docs::Ignored);
        let body_uses = joined(Summary::of(body.to_token_stream(), Docs::Ignored).names);
        whole.names = header.names.union(&scope.names).filter(|&it| *it != name).cloned().collect();
        let outline = Outline {
            name: scope.qualified(&name),
            header: header.fingerprint(),
            defines: name,
            body_uses,
            ..Outline::default()
        };
        let at = self.push(scope, &whole, item.span(), outline);
        let RustUnit { outline, unseen, .. } = &mut self.0[at];
        let is_left_alone =
            signature.constness.is_some() || matches!(signature.safety, syn::Safety::Unsafe(_));
        if outline.uses.contains("proc_macro") {
            // A derive has its name in the attribute.
            unseen.extend(header.names.into_iter().filter(|it| it.starts_with(char::is_uppercase)));
        }
        if outline.uses.contains("proc_macro") || is_left_alone && Logic::is_in(body) {
            unseen.push(outline.defines.clone());
        }
    }

    fn add_definition<'a>(
        &mut self,
        scope: &Scope,
        item: &impl ToTokens,
        names: impl IntoIterator<Item = &'a syn::Ident>,
    ) {
        let attrs = outer_attributes(item.to_token_stream());
        let derives =
            attrs.iter().map(|attr| Summary::of(attr.to_token_stream(), Docs::Ignored).names);
        let mut derived = derives.filter(|names| names.contains("derive")).flatten();
        let is_built_in =
            derived.all(|name| name == "derive" || BUILT_IN_DERIVES.contains(&&*name));
        let docs = if is_built_in { Docs::Ignored } else { Docs::Counted };
        let mut outline = statement(names.into_iter().map(|name| name.unraw().to_string()));
        // The compiler, and not a name, puts it to work.
        outline.is_opaque = attrs.iter().any(|attr| attr.path().is_ident("global_allocator"));
        self.push(scope, &Summary::of(item.to_token_stream(), docs), item.span(), outline);
    }

    /// One for each name, so that another name beside it changes nothing.
    fn add_imports(
        &mut self,
        scope: &Scope,
        attrs: &[Attribute],
        tree: &UseTree,
        path: TokenStream,
    ) {
        let name = match tree {
            UseTree::Path(syn::UsePath { ident, tree, .. }) => {
                return self.add_imports(scope, attrs, tree, quote!(#path #ident));
            }
            UseTree::Group(group) => {
                return group
                    .items
                    .iter()
                    .for_each(|it| self.add_imports(scope, attrs, it, path.clone()));
            }
            UseTree::Name(it) if it.ident == "self" => {
                path.clone().into_iter().last().map(|it| it.to_string()).unwrap_or_default()
            }
            UseTree::Name(it) => it.ident.unraw().to_string(),
            UseTree::Rename(it) if it.rename != "_" => it.rename.unraw().to_string(),
            UseTree::Rename(_) | UseTree::Glob(_) => ANY_NAME.to_owned(),
        };
        let summary = Summary::of(quote!(#(#attrs)* #path #tree), Docs::Ignored);
        self.push(
            scope,
            &summary,
            tree.span(),
            Outline { kind: Kind::Import, ..statement([name]) },
        );
    }

    fn add_call(&mut self, scope: &Scope, item: &impl ToTokens, call: &syn::Macro) {
        self.add_opaque(scope, item);
        // A macro that makes a function is often given its name, and nothing else is bare and in lower case.
        let words = call.tokens.clone().into_iter().map(|token| token.to_string());
        let is_name = |word: &String| {
            word.starts_with(char::is_lowercase)
                && !is_primitive(word)
                && syn::parse_str::<syn::Ident>(word).is_ok()
        };
        self.note_macro(words.filter(is_name), &call.tokens);
    }

    /// Of the last unit. What its tokens declare is what it `writes`.
    fn note_macro(&mut self, names: impl IntoIterator<Item = String>, tokens: &TokenStream) {
        let declared = Summary::of(tokens.clone(), Docs::Ignored).declared;
        let unit = self.0.last_mut().expect("it was just added");
        unit.outline.writes = joined(declared.iter().cloned());
        unit.unseen.extend(declared.into_iter().chain(names));
    }

    /// One that may define anything.
    fn add_opaque(&mut self, scope: &Scope, item: &impl ToTokens) {
        self.push_opaque(scope, &Summary::of(item.to_token_stream(), Docs::Ignored), item.span());
    }

    fn push_opaque(&mut self, scope: &Scope, summary: &Summary, span: Span) {
        self.push(scope, summary, span, Outline { is_opaque: true, ..statement([]) });
    }

    fn push(&mut self, scope: &Scope, summary: &Summary, span: Span, outline: Outline) -> usize {
        let outline = Outline {
            name: if outline.name.is_empty() { scope.name.clone() } else { outline.name },
            fingerprint: summary.fingerprint(),
            parent: scope.parent,
            uses: joined(summary.names.iter().cloned()),
            is_for_tests: scope.is_for_tests,
            ..outline
        };
        let lines = span.start().line as u32..=span.end().line as u32;
        let (bytes, conditions) = (span.byte_range(), scope.conditions.clone());
        self.0.push(RustUnit { outline, bytes, lines, unseen: Vec::new(), conditions });
        self.0.len() - 1
    }
}

fn statement(defines: impl IntoIterator<Item = String>) -> Outline {
    Outline { kind: Kind::Statement, defines: joined(defines), ..Outline::default() }
}

fn is_primitive(word: &str) -> bool {
    let bits = word.strip_prefix(['i', 'u', 'f']).unwrap_or(word);
    ["8", "16", "32", "64", "128", "size", "bool", "char", "str"].contains(&bits)
}

fn joined(names: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(names).join(" ")
}

fn compact(syntax: &impl ToTokens) -> String {
    let words = Vec::from_iter(syntax.to_token_stream());
    let is_word = |at: usize| matches!(words.get(at), Some(TokenTree::Ident(_)));
    let spaced =
        |(at, word)| format!("{word}{}", if is_word(at) && is_word(at + 1) { " " } else { "" });
    words.iter().enumerate().map(spaced).collect()
}

fn outer_attributes(item: TokenStream) -> Vec<Attribute> {
    let leading = |input: ParseStream<'_>| {
        let attrs = input.call(Attribute::parse_outer)?;
        input.parse::<TokenStream>().map(|_| attrs)
    };
    leading.parse2(item).unwrap_or_default()
}

/// Looks for an operator or a decision.
struct Logic(bool);

impl Logic {
    fn is_in(body: &Block) -> bool {
        let mut logic = Self(false);
        logic.visit_block(body);
        logic.0
    }
}

impl Visit<'_> for Logic {
    fn visit_expr(&mut self, expr: &syn::Expr) {
        use syn::Expr::{Binary, If, Loop, Macro, Match, While};
        self.0 |= matches!(expr, Binary(_) | If(_) | Loop(_) | Macro(_) | Match(_) | While(_));
        visit::visit_expr(self, expr);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outlines(text: &str) -> Vec<Outline> {
        units(&syn::parse_file(text).unwrap(), false).into_iter().map(|unit| unit.outline).collect()
    }

    #[test]
    fn a_fingerprint_changes_with_the_meaning_and_not_with_the_layout() {
        let print = |text| outlines(text).remove(0).fingerprint;
        let plain = print("fn f(a: u8) -> u8 { a + 1 }");
        assert_eq!(plain, print("\n/// Adds.\n#[allow(unused)] fn f(a:u8)->u8{ // one\n a+1 }"));
        assert_ne!(plain, print("fn f(a: u8) -> u8 { a + 2 }"));
        assert_ne!(print("fn f() { m!(a && b) }"), print("fn f() { m!(a & &b) }"));
        assert_eq!(print("/// A\n#[derive(Eq)] struct S;"), print("#[derive(Eq)] struct S;"));
        assert_ne!(
            print("/// A\n#[derive(Parser)] struct S;"),
            print("#[derive(Parser)] struct S;")
        );
    }

    #[test]
    fn a_method_has_the_names_of_its_block_and_of_its_format_strings() {
        let all = outlines(
            r#"#[cfg(test)] mod m { impl<T> Show for A<T> { fn show(&self) { say!("{TOP}") } } }"#,
        );
        let Outline { name, uses, body_uses, parent, is_for_tests, .. } = &all[2];
        assert_eq!(
            (&**name, &**uses, &**body_uses),
            ("m::<A<T> as Show>::show", "A Show T", "TOP say say!")
        );
        assert_eq!((*parent, *is_for_tests), (Some(1), true));
    }
}

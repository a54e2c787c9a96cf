//! Functions: their entries, and which of them are mutated.

use std::ops::Range;

use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{Attribute, Block, Item, ReturnType, Safety, Signature};

use super::catalog::Catalog;
use super::rewrite::RewriteShape;
use super::scope::FunctionScope;
use super::{Function, bodies, syntax};
use crate::import::collected::{BRANCH, ENTER, ProbeRole};

impl Catalog<'_> {
    pub fn item(&mut self, item: &Item) {
        let attrs: &[Attribute] = match item {
            Item::Fn(it) => {
                return self.function(syntax::extent(it), &it.attrs, &it.sig, &it.block);
            }
            Item::Const(it) => &it.attrs,
            Item::Impl(it) => &it.attrs,
            Item::Mod(it) => &it.attrs,
            Item::Static(it) => &it.attrs,
            Item::Trait(it) => &it.attrs,
            _ => return,
        };
        self.under(attrs, |catalog| visit::visit_item(catalog, item));
    }

    pub fn function(
        &mut self,
        range: Range<usize>,
        attrs: &[Attribute],
        signature: &Signature,
        body: &Block,
    ) {
        self.under(attrs, |catalog| {
            if signature.constness.is_some() {
                return catalog.visit_block(body);
            }
            let start = syntax::inside(body, attrs);
            if catalog.entry(range, signature, start) == ProbeRole::Branch {
                let scope = catalog.scope();
                scope.variables.insert("self".to_owned());
                scope.visit_signature(signature);
                scope.visit_block(body);
                if matches!(signature.output, ReturnType::Default) {
                    catalog.mark_unit_block(body);
                }
                catalog.body_values(signature, body, start);
            } else {
                catalog.scope = None;
            }
            catalog.visit_block(body);
            catalog.scope = None;
        });
    }

    /// Only for code that is not left alone.
    pub fn scope(&mut self) -> &mut FunctionScope {
        self.scope.get_or_insert_default()
    }

    fn entry(&mut self, range: Range<usize>, signature: &Signature, start: usize) -> ProbeRole {
        let role = match (self.role, &signature.safety) {
            (ProbeRole::Branch, Safety::Unsafe(_)) => ProbeRole::LeftOut,
            (role, _) => role,
        };
        let (entry, offset) = (self.next_site(), signature.fn_token.span.byte_range().start);
        let role = self.site(offset, BRANCH, format!("{ENTER}{}", signature.ident), role).role;
        self.schema.withdrawn[entry] = false;
        self.scope = Some(FunctionScope {
            function: self.schema.functions.len(),
            ..FunctionScope::default()
        });
        self.schema.functions.push(Function { range, body_start: start, ..Function::default() });
        self.rewrite(RewriteShape::Entry, start..start, entry);
        role
    }

    fn body_values(&mut self, signature: &Signature, body: &Block, start: usize) {
        // Each of these tends to call the other, so the mutant would only recurse.
        let is_constructor = signature.ident == "default" || signature.ident == "new";
        let Some(statement) = body.stmts.first().filter(|_| !is_constructor) else { return };
        let squeezed = |text: &str| text.replace(' ', "");
        let only =
            (body.stmts.len() == 1).then(|| squeezed(&statement.to_token_stream().to_string()));
        let mut values = bodies::values(&signature.output);
        values.retain(|value| only != Some(squeezed(&value.shown)));
        let (first, offset) = (self.next_site(), syntax::extent(statement).start);
        for value in &values {
            self.mutant(offset, "body", format!("replaced by {}", value.shown));
        }
        let code = values.into_iter().map(|value| value.code).collect();
        self.rewrite(RewriteShape::Body(code), start..start, first);
    }
}

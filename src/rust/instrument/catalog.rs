//! The walk through a file, which lists its sites and their rewrites.

use std::ops::Range;

use rustc_hash::FxHashSet;
use syn::visit::{self, Visit};

use super::rewrite::{Rewrite, RewriteShape};
use super::scope::{FunctionScope, macro_names};
use super::{RustSite, Schema, syntax};
use crate::import::collected::{BRANCH, ProbeRole};
use crate::rust::{is_for_tests, is_skipped};

pub struct Catalog<'a> {
    pub schema: Schema,
    pub text: &'a str,
    line_starts: Vec<usize>,
    is_left_out: &'a dyn Fn(u32) -> bool,
    /// Macros that the file defines or imports, which are not those of `std` whatever their names.
    pub own_macros: FxHashSet<String>,
    /// Of the entry of a function here.
    pub role: ProbeRole,
    /// Absent where code is left alone.
    pub scope: Option<FunctionScope>,
}

impl<'a> Catalog<'a> {
    pub fn of(
        text: &'a str,
        file: &syn::File,
        is_source: bool,
        is_left_out: &'a dyn Fn(u32) -> bool,
    ) -> Schema {
        let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        let mut catalog = Catalog {
            schema: Schema { original: text.to_owned(), ..Schema::default() },
            text,
            line_starts: [0].into_iter().chain(breaks).collect(),
            is_left_out,
            own_macros: macro_names(file),
            role: if is_source { ProbeRole::Branch } else { ProbeRole::Marker },
            scope: None,
        };
        catalog.under(&file.attrs, |catalog| visit::visit_file(catalog, file));
        catalog.schema
    }

    pub fn next_site(&self) -> usize {
        self.schema.sites.len()
    }

    pub fn site(
        &mut self,
        offset: usize,
        kind: &str,
        change: String,
        role: ProbeRole,
    ) -> &mut RustSite {
        let line = self.line_starts.partition_point(|&start| start <= offset);
        let column = (offset - self.line_starts[line - 1]) as u32;
        let line = line as u32;
        let is_left_out = role != ProbeRole::Marker && (self.is_left_out)(line);
        let role = if is_left_out { ProbeRole::LeftOut } else { role };
        let at = self.next_site();
        self.schema.withdrawn.push(is_left_out);
        self.schema.sites.push(RustSite {
            offset,
            line,
            column,
            kind: kind.to_owned(),
            change,
            role,
        });
        &mut self.schema.sites[at]
    }

    pub fn branch(&mut self, offset: usize, change: &str) {
        self.site(offset, BRANCH, change.to_owned(), ProbeRole::Branch);
    }

    pub fn mutant(&mut self, offset: usize, kind: &str, change: String) {
        let is_contract = self.scope.as_ref().is_some_and(|scope| scope.is_contract);
        let tag = if is_contract { " (contract)" } else { "" };
        self.site(offset, &format!("{kind}{tag}"), change, ProbeRole::Mutant);
    }

    /// It serves the sites from `first` to the latest.
    pub fn rewrite(&mut self, shape: RewriteShape, range: Range<usize>, first: usize) {
        if let Some(scope) = &self.scope {
            let (sites, function) = (first..self.next_site(), scope.function);
            self.schema.rewrites.push(Rewrite { shape, range, sites, function, is_demoted: false });
        }
    }

    /// Only the functions that are nested in this code get sites.
    pub fn leave_alone(&mut self, walk: impl FnOnce(&mut Self)) {
        let scope = self.scope.take();
        walk(self);
        self.scope = scope;
    }

    /// Walks what has these attributes.
    pub fn under(&mut self, attrs: &[syn::Attribute], walk: impl FnOnce(&mut Self)) {
        let outer = self.role;
        self.role = match () {
            () if is_for_tests(attrs) => ProbeRole::Marker,
            () if is_skipped(attrs) && outer == ProbeRole::Branch => ProbeRole::LeftOut,
            () => outer,
        };
        match self.role == outer {
            true => walk(self),
            false => self.leave_alone(walk),
        }
        self.role = outer;
    }
}

impl<'ast> Visit<'ast> for Catalog<'_> {
    fn visit_item(&mut self, item: &'ast syn::Item) {
        self.leave_alone(|catalog| catalog.item(item));
    }

    fn visit_impl_item_fn(&mut self, it: &'ast syn::ImplItemFn) {
        self.function(syntax::extent(it), &it.attrs, &it.sig, &it.block);
    }

    fn visit_trait_item_fn(&mut self, it: &'ast syn::TraitItemFn) {
        if let Some(body) = &it.default {
            self.function(syntax::extent(it), &it.attrs, &it.sig, body);
        }
    }

    fn visit_block(&mut self, block: &'ast syn::Block) {
        match self.scope {
            Some(_) => self.block(block),
            None => visit::visit_block(self, block),
        }
    }

    fn visit_expr(&mut self, expr: &'ast syn::Expr) {
        self.under(syntax::attributes(expr), |catalog| match catalog.scope {
            Some(_) => catalog.expression(expr),
            None => visit::visit_expr(catalog, expr),
        });
    }

    fn visit_field_value(&mut self, field: &'ast syn::FieldValue) {
        self.under(&field.attrs, |catalog| catalog.visit_expr(&field.expr));
    }

    fn visit_macro(&mut self, it: &'ast syn::Macro) {
        if self.scope.is_some() {
            self.macro_call(it);
        }
    }

    // What is an expression in these is a constant.
    fn visit_attribute(&mut self, _: &'ast syn::Attribute) {}
    fn visit_generic_argument(&mut self, _: &'ast syn::GenericArgument) {}
    fn visit_pat(&mut self, _: &'ast syn::Pat) {}
    fn visit_type(&mut self, _: &'ast syn::Type) {}
}

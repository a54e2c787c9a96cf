//! The sites of statements, conditions, loops and matches.

use std::ops::Range;

use syn::visit::Visit;
use syn::{Arm, Block, Expr, ExprForLoop, ExprIf, ExprMatch, ExprWhile, Local, Pat, Stmt};

use super::catalog::Catalog;
use super::rewrite::RewriteShape;
use super::scope::FunctionScope;
use super::syntax::{self, extent, inside};

impl Catalog<'_> {
    pub fn block(&mut self, block: &Block) {
        let is_unit = self.scope().unit_blocks.contains(&inside(block, &[]));
        for (at, statement) in block.stmts.iter().enumerate() {
            let is_last = at + 1 == block.stmts.len();
            match statement {
                Stmt::Local(it) => self.under(&it.attrs, |catalog| catalog.local(it)),
                Stmt::Item(it) => self.visit_item(it),
                Stmt::Macro(it) => self.under(&it.attrs, |catalog| catalog.visit_macro(&it.mac)),
                Stmt::Expr(expr, semicolon) => {
                    if is_unit || !is_last {
                        self.mark_unit(expr);
                        if let Some(semicolon) = semicolon {
                            let end = semicolon.span.byte_range().end;
                            self.under(syntax::attributes(expr), |it| it.removal(expr, end));
                        }
                    }
                    self.mark_final(expr);
                    self.visit_expr(expr);
                }
            }
        }
    }

    pub fn mark_unit_block(&mut self, block: &Block) {
        self.scope().unit_blocks.insert(inside(block, &[]));
    }

    fn mark_unit(&mut self, expr: &Expr) {
        match expr {
            Expr::Block(it) => self.mark_unit_block(&it.block),
            Expr::Match(it) => it.arms.iter().for_each(|arm| self.mark_unit(&arm.body)),
            Expr::If(it) => {
                self.mark_unit_block(&it.then_branch);
                if let Some((_, rest)) = &it.else_branch {
                    self.mark_unit(rest);
                }
            }
            _ => {}
        }
    }

    fn removal(&mut self, expr: &Expr, end: usize) {
        let is_removable = self.scope.as_ref().is_some_and(|scope| is_removable(expr, scope));
        if is_removable && !syntax::mentions(expr, "unsafe") {
            let (first, start) = (self.next_site(), syntax::start(expr));
            self.mutant(start, "statement", "removed".to_owned());
            self.rewrite(RewriteShape::Statement, start..end, first);
        }
    }

    fn local(&mut self, local: &Local) {
        let Some(init) = &local.init else { return };
        let offset = local.let_token.span.byte_range().start;
        if self.scope.is_some() && init.diverge.is_none() {
            self.mark_final(&init.expr);
        }
        self.visit_expr(&init.expr);
        let Some((_, otherwise)) = &init.diverge else { return };
        if let (Some(_), Expr::Block(it)) = (&self.scope, &**otherwise) {
            // A statement after this one would not share its `cfg`.
            if !local.attrs.iter().any(|attr| attr.path().is_ident("cfg")) {
                self.way_at(offset, "let true", local.semi_token.span.byte_range().end);
            }
            self.way_at(offset, "let false", inside(&it.block, &[]));
        }
        self.visit_expr(otherwise);
    }

    fn way(&mut self, offset: usize, change: &str, shape: RewriteShape, range: Range<usize>) {
        let first = self.next_site();
        self.branch(offset, change);
        self.rewrite(shape, range, first);
    }

    fn way_at(&mut self, offset: usize, change: &str, point: usize) {
        self.way(offset, change, RewriteShape::Branch, point..point);
    }

    fn condition(&mut self, condition: &Expr, keyword: &str, shape: RewriteShape) {
        // The way not taken may call what cannot be linked.
        if is_fixed(condition) {
            return;
        }
        let (first, range) = (self.next_site(), syntax::range(condition));
        self.branch(range.start, &format!("{keyword} true"));
        self.branch(range.start, &format!("{keyword} false"));
        self.mutant(range.start, "condition", "forced false".to_owned());
        if keyword != "while" {
            self.mutant(range.start, "condition", "forced true".to_owned());
        }
        self.rewrite(shape, range, first);
        self.visit_expr(condition);
    }

    pub fn if_expression(&mut self, it: &ExprIf) {
        if it.else_branch.is_none() {
            self.mark_unit_block(&it.then_branch);
        }
        if syntax::has_let(&it.cond) {
            let offset = syntax::start(&it.cond);
            self.way_at(offset, "if true", inside(&it.then_branch, &[]));
            match it.else_branch.as_ref().map(|(_, rest)| &**rest) {
                Some(Expr::Block(rest)) => {
                    self.way_at(offset, "if false", inside(&rest.block, &[]))
                }
                Some(rest) => {
                    self.way(offset, "if false", RewriteShape::BranchBefore, syntax::range(rest))
                }
                None => {
                    let range = it.then_branch.brace_token.span.join().byte_range();
                    self.way(offset, "if false", RewriteShape::BranchElse, range);
                }
            }
            self.visit_expr(&it.cond);
        } else {
            let was_contract = self.scope().is_contract;
            self.scope().is_contract |= ends_in_panic(&it.then_branch);
            self.condition(&it.cond, "if", RewriteShape::Condition);
            self.scope().is_contract = was_contract;
        }
        self.block(&it.then_branch);
        if let Some((_, rest)) = &it.else_branch {
            self.visit_expr(rest);
        }
    }

    pub fn while_loop(&mut self, expr: &Expr, it: &ExprWhile) {
        if syntax::has_let(&it.cond) {
            let offset = syntax::start(&it.cond);
            self.way_at(offset, "while body", inside(&it.body, &it.attrs));
            self.way(offset, "while end", RewriteShape::BranchAfter, syntax::range(expr));
            self.visit_expr(&it.cond);
        } else {
            self.condition(&it.cond, "while", RewriteShape::Condition);
        }
        self.loop_body(&it.body);
    }

    pub fn for_loop(&mut self, expr: &Expr, it: &ExprForLoop) {
        let offset = it.for_token.span.byte_range().start;
        self.way_at(offset, "for body", inside(&it.body, &it.attrs));
        self.way(offset, "for end", RewriteShape::BranchAfter, syntax::range(expr));
        self.visit_expr(&it.expr);
        self.loop_body(&it.body);
    }

    pub fn loop_body(&mut self, body: &Block) {
        self.mark_unit_block(body);
        self.block(body);
    }

    pub fn match_expression(&mut self, it: &ExprMatch) {
        self.visit_expr(&it.expr);
        let is_wild = |arm: &Arm| matches!(arm.pat, Pat::Wild(_));
        let catch_all = it.arms.iter().position(|arm| is_wild(arm) && arm.attrs.is_empty());
        for (at, arm) in it.arms.iter().enumerate() {
            self.under(&arm.attrs, |catalog| {
                if catalog.scope.is_some() {
                    catalog.arm(arm, catch_all.is_some_and(|last| at < last));
                }
                catalog.visit_expr(&arm.body);
            });
        }
    }

    fn arm(&mut self, arm: &Arm, is_removable: bool) {
        let offset = extent(&arm.pat).start;
        match &arm.pat {
            Pat::Guard(it) if syntax::has_let(&it.guard) => self.visit_expr(&it.guard),
            Pat::Guard(it) => {
                let shape = RewriteShape::Guard { is_inert: syntax::is_inert(&it.guard) };
                self.condition(&it.guard, "guard", shape);
            }
            _ if is_removable => {
                let (first, point) = (self.next_site(), extent(&arm.fat_arrow_token).start);
                self.mutant(offset, "arm", "removed".to_owned());
                self.rewrite(RewriteShape::Arm, point..point, first);
            }
            _ => {}
        }
        let start = syntax::attributes(&arm.body).first().map(|attr| extent(attr).start);
        let range = syntax::range(&arm.body);
        let start = start.map_or(range.start, |start| start.min(range.start));
        self.way(offset, "arm", RewriteShape::BranchBefore, start..range.end);
        self.mark_final(&arm.body);
    }
}

/// Not where the compiler is likely to rely on it, to end a borrow or to set a variable.
fn is_removable(expr: &Expr, scope: &FunctionScope) -> bool {
    match expr {
        Expr::MethodCall(_) => true,
        Expr::Call(it) => {
            !matches!(&*syntax::callee(it), "drop" | "forget" | "exit" | "abort" | "resume_unwind")
        }
        Expr::Await(it) => is_removable(&it.base, scope),
        Expr::Try(it) => is_removable(&it.expr, scope),
        Expr::Assign(it) => match (&*it.left, &*it.right) {
            (Expr::Path(name), Expr::Binary(_)) => {
                !scope.unset_variables.contains(&syntax::last_name(&name.path))
            }
            (Expr::Field(_) | Expr::Index(_) | Expr::Unary(_), _) => true,
            _ => false,
        },
        _ => false,
    }
}

fn is_fixed(condition: &Expr) -> bool {
    match condition {
        Expr::Macro(it) => syntax::last_name(&it.mac.path) == "cfg",
        Expr::Unary(it) => is_fixed(&it.expr),
        _ => matches!(condition, Expr::Lit(_)),
    }
}

fn ends_in_panic(block: &Block) -> bool {
    match block.stmts.last() {
        Some(Stmt::Macro(syn::StmtMacro { mac, .. }))
        | Some(Stmt::Expr(Expr::Macro(syn::ExprMacro { mac, .. }), _)) => {
            syntax::last_name(&mac.path) == "panic"
        }
        _ => false,
    }
}

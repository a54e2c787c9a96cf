//! The sites of operators, and which parts of an expression may have any.

use std::ops::Range;

use syn::visit::{self, Visit};
use syn::{Expr, ExprBinary, ExprUnary, Lit, UnOp};

use super::catalog::Catalog;
use super::operators::{OperatorFamily, RustOperator, grouping, is_assignment};
use super::rewrite::{BinaryExpression, ChainLink, OperatorChain, Replacement, RewriteShape};
use super::syntax::{self, extent, without_parentheses};

/// The compiler expands macros only 128 deep, and the runtime's masks have 32 bits.
const DEEPEST: usize = 48;
const LONGEST_LOGICAL_CHAIN: usize = 32;
const LONGEST_REGROUPED_CHAIN: usize = 16;
/// An array of more constants is a table, whose every entry would be a requirement.
const LONGEST_LIST: usize = 16;

impl Catalog<'_> {
    pub fn expression(&mut self, expr: &Expr) {
        match without_parentheses(expr) {
            // The compiler counts parentheses as part of an operation, whose panic has their line.
            Expr::Binary(it) => return self.binary(it, syntax::range(expr)),
            Expr::Unary(it) => return self.unary(expr, it),
            _ => {}
        }
        match expr {
            Expr::If(it) => self.if_expression(it),
            Expr::While(it) => self.while_loop(expr, it),
            Expr::ForLoop(it) => self.for_loop(expr, it),
            Expr::Loop(it) => self.loop_body(&it.body),
            Expr::Match(it) => self.match_expression(it),
            Expr::Lit(it) => self.literal(expr, &it.lit, false),
            Expr::Try(it) => {
                let (first, range) = (self.next_site(), syntax::range(&it.expr));
                self.branch(range.end, "? goes on");
                self.branch(range.end, "? returns");
                self.rewrite(RewriteShape::Attempt, range, first);
                self.visit_expr(&it.expr);
            }
            Expr::Struct(it) => {
                self.removed_fields(expr, it);
                visit::visit_expr(self, expr);
            }
            Expr::Return(syn::ExprReturn { expr: Some(value), .. })
            | Expr::Closure(syn::ExprClosure { body: value, constness: None, .. }) => {
                self.mark_final(value);
                self.visit_expr(value);
            }
            Expr::Reference(it) => self.borrowed(&it.expr),
            Expr::Index(it) => {
                self.borrowed(&it.expr);
                self.visit_expr(&it.index);
            }
            Expr::MethodCall(it) => {
                match without_parentheses(&it.receiver) {
                    Expr::Lit(_) | Expr::Binary(_) | Expr::Unary(_) => {
                        self.visit_expr(&it.receiver)
                    }
                    _ => self.borrowed(&it.receiver),
                }
                self.arguments(&it.method.to_string(), &it.args);
            }
            Expr::Call(it) => {
                self.visit_expr(&it.func);
                self.arguments(&syntax::callee(it), &it.args);
            }
            Expr::Repeat(it) => self.visit_expr(&it.expr),
            Expr::Array(it) => self.list(&Vec::from_iter(&it.elems)),
            Expr::Cast(it) if syntax::is_typed_by_cast(&it.expr) => self.pass_over(expr),
            Expr::Closure(_) | Expr::Const(_) | Expr::Unsafe(_) => self.pass_over(expr),
            _ => visit::visit_expr(self, expr),
        }
    }

    fn pass_over(&mut self, expr: &Expr) {
        self.leave_alone(|catalog| visit::visit_expr(catalog, expr));
    }

    pub fn borrowed(&mut self, expr: &Expr) {
        let is_constant = syntax::may_be_promoted(expr, &self.scope().variables);
        match is_constant && !matches!(expr, Expr::Macro(_)) {
            true => self.pass_over(expr),
            false => self.visit_expr(expr),
        }
    }

    pub fn list(&mut self, items: &[&Expr]) {
        for item in items {
            match items.len() > LONGEST_LIST {
                true => self.borrowed(item),
                false => self.visit_expr(item),
            }
        }
    }

    fn arguments<'e>(&mut self, callee: &str, arguments: impl IntoIterator<Item = &'e Expr>) {
        let was_message = self.scope().is_message;
        self.scope().is_message |= matches!(callee, "Err" | "expect" | "expect_err" | "context");
        for argument in arguments {
            match callee {
                // No test can tell.
                "with_capacity" => self.pass_over(argument),
                _ => self.visit_expr(argument),
            }
        }
        self.scope().is_message = was_message;
    }

    fn unary(&mut self, expr: &Expr, it: &ExprUnary) {
        let symbol = match (&it.op, without_parentheses(&it.expr)) {
            (
                UnOp::Neg(_),
                Expr::Lit(syn::ExprLit { lit: lit @ (Lit::Int(_) | Lit::Float(_)), .. }),
            ) => {
                return self.literal(expr, lit, true);
            }
            (UnOp::Neg(_), _) => '-',
            (UnOp::Not(_), _) => '!',
            _ => return self.visit_expr(&it.expr),
        };
        let (first, operator) = (self.next_site(), extent(&it.op));
        self.mutant(operator.start, "negation", format!("{symbol} removed"));
        self.rewrite(RewriteShape::Negation { operator, symbol }, syntax::range(expr), first);
        self.visit_expr(&it.expr);
    }

    fn binary(&mut self, it: &ExprBinary, range: Range<usize>) {
        let Some(operator) = RustOperator::of(&it.op) else { return };
        let first = self.next_site();
        let binary = || BinaryExpression {
            operator,
            token: extent(&it.op),
            right_start: syntax::start(&it.right),
        };
        // The operands of these get parentheses of their own.
        let bare = || syntax::start(&it.left)..syntax::end(&it.right);
        match operator.family {
            _ if is_assignment(&it.op) => {
                if !syntax::is_text(&it.right) {
                    self.replacements(it, operator, "augmented", "=");
                    self.rewrite(RewriteShape::Augmented(binary()), bare(), first);
                }
            }
            OperatorFamily::Equality => {
                self.replacements(it, operator, "relational", "");
                self.rewrite(RewriteShape::Equality, range, first);
            }
            OperatorFamily::Ordering => {
                self.replacements(it, operator, "relational", "");
                self.rewrite(RewriteShape::Ordering(binary()), bare(), first);
            }
            OperatorFamily::Logical => return self.logical(&Flat::of(it, operator.family), bare()),
            family => return self.arithmetic(&Flat::of(it, family), range),
        }
        self.visit_expr(&it.left);
        self.visit_expr(&it.right);
    }

    fn replacements(&mut self, it: &ExprBinary, original: &RustOperator, kind: &str, suffix: &str) {
        let offset = syntax::end(&it.left);
        for other in original.mutants() {
            self.mutant(
                offset,
                kind,
                format!("{}{suffix} -> {}{suffix}", original.symbol, other.symbol),
            );
        }
    }

    fn logical(&mut self, flat: &Flat, range: Range<usize>) {
        let has_let = flat.operands.iter().any(|it| matches!(it, Expr::Let(_)));
        if !has_let && flat.links.len() <= LONGEST_LOGICAL_CHAIN {
            let (first, mut ors) = (self.next_site(), 0);
            for (at, &(link, operator)) in flat.links.iter().enumerate() {
                self.replacements(link, operator, "logical", "");
                ors |= u32::from(operator.symbol == "||") << at;
            }
            let operators = flat.links.iter().map(|(link, _)| extent(&link.op)).collect();
            let inert_from =
                flat.operands.iter().rposition(|it| !syntax::is_inert(it)).unwrap_or(0);
            self.rewrite(RewriteShape::Logical { operators, ors, inert_from }, range, first);
        }
        flat.operands.iter().for_each(|operand| self.visit_expr(operand));
    }

    fn arithmetic(&mut self, flat: &Flat, range: Range<usize>) {
        let outer = self.scope().depth;
        if outer + flat.links.len() <= DEEPEST
            && !flat.operands.iter().any(|it| syntax::is_text(it))
        {
            self.scope().depth += flat.links.len();
            let first = self.next_site();
            let links = (0..flat.links.len()).map(|at| self.link(flat, at, &range)).collect();
            self.rewrite(RewriteShape::Arithmetic(OperatorChain { links }), range, first);
        }
        flat.operands.iter().for_each(|operand| self.visit_expr(operand));
        self.scope().depth = outer;
    }

    fn link(&mut self, flat: &Flat, at: usize, whole: &Range<usize>) -> ChainLink {
        let (it, operator) = flat.links[at];
        let mut operators: Vec<_> = flat.links.iter().map(|&(_, operator)| operator).collect();
        let (original, mut mutants) = (grouping(&operators), Vec::new());
        for other in operator.mutants() {
            operators[at] = other;
            let regroups = grouping(&operators) != original;
            if !regroups || operators.len() <= LONGEST_REGROUPED_CHAIN {
                mutants.push(Replacement { site: self.next_site(), operator: other, regroups });
                let change = format!("{} -> {}", operator.symbol, other.symbol);
                self.mutant(syntax::end(&it.left), "arithmetic", change);
            }
        }
        let operands = original[at].clone();
        let range = match operands.len() == flat.operands.len() {
            true => whole.clone(),
            false => syntax::start(&it.left)..syntax::end(&it.right),
        };
        ChainLink { operator, token: extent(&it.op), range, operands, mutants }
    }
}

/// The operators of one family that no parentheses part, and their operands, in the text's order.
#[derive(Default)]
struct Flat<'e> {
    operands: Vec<&'e Expr>,
    links: Vec<(&'e ExprBinary, &'static RustOperator)>,
}

impl<'e> Flat<'e> {
    fn of(root: &'e ExprBinary, family: OperatorFamily) -> Self {
        let mut flat = Flat::default();
        flat.add(root, family);
        flat
    }

    fn add(&mut self, link: &'e ExprBinary, family: OperatorFamily) {
        self.add_operand(&link.left, family);
        self.links.extend(RustOperator::of(&link.op).map(|operator| (link, operator)));
        self.add_operand(&link.right, family);
    }

    fn add_operand(&mut self, operand: &'e Expr, family: OperatorFamily) {
        match operand {
            Expr::Binary(it) if RustOperator::of(&it.op).is_some_and(|it| it.family == family) => {
                self.add(it, family);
            }
            _ => self.operands.push(operand),
        }
    }
}

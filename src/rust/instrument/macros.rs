//! The macros of `std` whose arguments are plain expressions.

use syn::parse::ParseStream;
use syn::visit::Visit;
use syn::{Expr, Macro, Token};

use super::catalog::Catalog;
use super::rewrite::RewriteShape;
use super::scope::STANDARD_CRATES;
use super::syntax::{self, extent};

impl Catalog<'_> {
    pub fn macro_call(&mut self, call: &Macro) {
        let name = syntax::last_name(&call.path);
        let is_standard = match call.path.segments.len() {
            1 => !self.own_macros.contains(&name),
            _ => STANDARD_CRATES.iter().any(|name| call.path.segments[0].ident == name),
        };
        let walk: fn(&mut Self, &[Expr]) = match name.trim_start_matches("debug_") {
            _ if !is_standard => return,
            "assert" => Self::assertion,
            "assert_eq" | "assert_ne" => |catalog, arguments| {
                catalog
                    .in_contract(|it| arguments.iter().take(2).for_each(|side| it.borrowed(side)));
            },
            "vec" => |catalog, arguments| catalog.list(&Vec::from_iter(arguments)),
            "format" | "print" | "println" | "eprint" | "eprintln" => {
                |catalog, arguments| arguments.iter().skip(1).for_each(|it| catalog.formatted(it))
            }
            "write" | "writeln" => {
                |catalog, arguments| arguments.iter().skip(2).for_each(|it| catalog.formatted(it))
            }
            _ => return,
        };
        if let Ok(arguments) = call.parse_body_with(arguments) {
            walk(self, &arguments);
        }
    }

    fn in_contract(&mut self, walk: impl FnOnce(&mut Self)) {
        let was_contract = std::mem::replace(&mut self.scope().is_contract, true);
        walk(self);
        self.scope().is_contract = was_contract;
    }

    fn assertion(&mut self, arguments: &[Expr]) {
        let Some(condition) = arguments.first() else { return };
        let (first, at) = (self.next_site(), self.schema.rewrites.len());
        if arguments.len() == 1 {
            let message = format!("assertion failed: {}", printed(self.text, condition));
            self.rewrite(RewriteShape::Message(message), syntax::range(condition), first);
        }
        self.in_contract(|catalog| catalog.visit_expr(condition));
        if arguments.len() == 1 {
            self.schema.rewrites[at].sites.end = self.next_site();
        }
    }

    fn formatted(&mut self, argument: &Expr) {
        match argument {
            Expr::Assign(named) => self.borrowed(&named.right),
            _ => self.borrowed(argument),
        }
    }
}

/// Also those of `vec![item; count]`.
fn arguments(input: ParseStream) -> syn::Result<Vec<Expr>> {
    let mut arguments = Vec::new();
    while !input.is_empty() {
        arguments.push(input.parse()?);
        if !input.is_empty() && input.parse::<Option<Token![;]>>()?.is_none() {
            input.parse::<Token![,]>()?;
        }
    }
    Ok(arguments)
}

/// Nearly as the compiler prints it: on one line, with spaces around binary operators.
fn printed(text: &str, expr: &Expr) -> String {
    struct Operators(Vec<std::ops::Range<usize>>);
    impl<'ast> Visit<'ast> for Operators {
        fn visit_bin_op(&mut self, operator: &'ast syn::BinOp) {
            self.0.push(extent(operator));
        }
    }
    let mut operators = Operators(Vec::new());
    operators.visit_expr(expr);
    let (range, mut pieces) = (syntax::range(expr), Vec::new());
    let mut done = range.start;
    for operator in operators.0 {
        pieces.extend([text[done..operator.start].trim(), &text[operator.clone()]]);
        done = operator.end;
    }
    pieces.push(text[done..range.end].trim());
    let mut printed = String::new();
    for line in pieces.join(" ").lines().map(str::trim) {
        let is_joined =
            printed.is_empty() || printed.ends_with('(') || line.starts_with(['.', ')']);
        printed.extend([if is_joined { "" } else { " " }, line]);
    }
    printed
}

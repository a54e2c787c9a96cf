//! Rust's binary operators, and what each is mutated to.

use std::ops::Range;

use syn::BinOp;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OperatorFamily {
    Arithmetic,
    Shift,
    Bitwise,
    Ordering,
    Equality,
    Logical,
}

pub struct RustOperator {
    pub symbol: &'static str,
    /// As the runtime spells it.
    pub code: char,
    /// A mutant stays within it, and so changes no grouping outside it.
    pub family: OperatorFamily,
    /// Within the family.
    precedence: u8,
    mutants: &'static [&'static str],
}

const fn row(
    symbol: &'static str,
    code: char,
    family: OperatorFamily,
    precedence: u8,
    mutants: &'static [&'static str],
) -> RustOperator {
    RustOperator { symbol, code, family, precedence, mutants }
}

static OPERATORS: [RustOperator; 18] = [
    row("+", '+', OperatorFamily::Arithmetic, 0, &["-", "*"]),
    row("-", '-', OperatorFamily::Arithmetic, 0, &["+", "/"]),
    row("*", '*', OperatorFamily::Arithmetic, 1, &["+", "/"]),
    row("/", '/', OperatorFamily::Arithmetic, 1, &["*", "%"]),
    row("%", '%', OperatorFamily::Arithmetic, 1, &["/", "+"]),
    row("<<", '<', OperatorFamily::Shift, 0, &[">>"]),
    row(">>", '>', OperatorFamily::Shift, 0, &["<<"]),
    row("&", '&', OperatorFamily::Bitwise, 2, &["|", "^"]),
    row("^", '^', OperatorFamily::Bitwise, 1, &["|", "&"]),
    row("|", '|', OperatorFamily::Bitwise, 0, &["&", "^"]),
    row("<", '<', OperatorFamily::Ordering, 0, &["<=", ">=", "!=", "==", ">"]),
    row(">", '>', OperatorFamily::Ordering, 0, &[">=", "<=", "!=", "==", "<"]),
    row("<=", 'l', OperatorFamily::Ordering, 0, &["<", ">", "=="]),
    row(">=", 'g', OperatorFamily::Ordering, 0, &[">", "<", "=="]),
    row("==", '=', OperatorFamily::Equality, 0, &["!="]),
    row("!=", '!', OperatorFamily::Equality, 0, &["=="]),
    row("&&", ' ', OperatorFamily::Logical, 1, &["||"]),
    row("||", ' ', OperatorFamily::Logical, 0, &["&&"]),
];

impl RustOperator {
    /// That of `+=` is `+`.
    pub fn of(operator: &BinOp) -> Option<&'static RustOperator> {
        let symbol = quote::ToTokens::to_token_stream(operator).to_string();
        Self::named(&symbol).or_else(|| Self::named(symbol.strip_suffix('=')?))
    }

    fn named(symbol: &str) -> Option<&'static RustOperator> {
        OPERATORS.iter().find(|it| it.symbol == symbol)
    }

    pub fn mutants(&self) -> impl Iterator<Item = &'static RustOperator> + use<> {
        self.mutants.iter().filter_map(|symbol| Self::named(symbol))
    }
}

pub fn is_assignment(operator: &BinOp) -> bool {
    use BinOp::*;
    matches!(operator, AddAssign(_) | SubAssign(_) | MulAssign(_) | DivAssign(_) | RemAssign(_))
        || matches!(operator, BitXorAssign(_) | BitAndAssign(_) | BitOrAssign(_))
        || matches!(operator, ShlAssign(_) | ShrAssign(_))
}

/// For each operator of a chain without parentheses, the operands that it spans.
pub fn grouping(chain: &[&RustOperator]) -> Vec<Range<usize>> {
    let spanned = |(at, operator): (usize, &&RustOperator)| {
        let before = chain[..at].iter().rev().take_while(|it| it.precedence >= operator.precedence);
        let after = chain[at + 1..].iter().take_while(|it| it.precedence > operator.precedence);
        at - before.count()..at + after.count() + 2
    };
    chain.iter().enumerate().map(spanned).collect()
}

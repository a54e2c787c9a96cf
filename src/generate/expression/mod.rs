//! The language of constraints and relations: PICT's, with arithmetic.

mod cursor;
mod evaluate;
mod function;
mod number;
mod operand;
mod operator;
mod parse;
mod print;
mod tree;
mod typing;
mod vocabulary;
mod walk;
mod wildcard;

pub use cursor::{Cursor, TextPosition};
pub use evaluate::{Operand, Scope};
pub use number::Numeric;
pub use operator::Operator;
pub use parse::Parser;
pub use print::Printer;
pub use tree::{Atom, Comparison, Condition, Datum, Output, RelationRun, Term, Text};
pub use typing::TermType;
pub use vocabulary::Vocabulary;

//! A tree as one line, which reads back as the same tree.

use super::operator::Operator;
use super::{Atom, Condition, RelationRun, Term, Vocabulary};

pub struct Printer<'a>(pub &'a dyn Vocabulary);

impl Printer<'_> {
    pub fn condition(&self, condition: &Condition) -> String {
        let joined = |parts: &[Condition], word| {
            parts.iter().map(|part| self.part(part)).collect::<Vec<_>>().join(word)
        };
        match condition {
            Condition::Not(inner) => format!("NOT ({})", self.condition(inner)),
            Condition::All(parts) => joined(parts, " AND "),
            Condition::Any(parts) => joined(parts, " OR "),
            Condition::If { test, then, otherwise } => {
                let otherwise =
                    otherwise.as_ref().map(|branch| format!(" ELSE {}", self.condition(branch)));
                let (test, then) = (self.condition(test), self.condition(then));
                format!("IF {test} THEN {then}{}", otherwise.unwrap_or_default())
            }
            Condition::Atom(atom) => self.atom(atom),
        }
    }

    fn part(&self, part: &Condition) -> String {
        match part {
            Condition::Not(_) | Condition::Atom(_) => self.condition(part),
            _ => format!("({})", self.condition(part)),
        }
    }

    fn atom(&self, atom: &Atom) -> String {
        let not = |is_negated: bool| if is_negated { "NOT " } else { "" };
        match atom {
            Atom::Compare(left, comparison, right) => {
                format!("{} {} {}", self.term(left), comparison.sign(), self.term(right))
            }
            Atom::In { term, set, is_negated } => {
                format!("{} {}IN {{{}}}", self.term(term), not(*is_negated), self.list(set))
            }
            Atom::Like { term, pattern, is_negated } => {
                format!("{} {}LIKE {}", self.term(term), not(*is_negated), self.term(pattern))
            }
            Atom::IsInvalid { parameter, is_negated } => {
                let function = if *is_negated { "IsPositive" } else { "IsNegative" };
                format!("{function}({})", escaped(self.0.name(*parameter), ')'))
            }
        }
    }

    fn term(&self, term: &Term) -> String {
        match term {
            Term::Number(number) => number.to_string(),
            Term::Named(name, _) => (*name).to_owned(),
            Term::Text(text) => format!("\"{}\"", escaped(&text.written, '"')),
            Term::Parameter(parameter) => format!("[{}]", escaped(self.0.name(*parameter), ']')),
            Term::Output(output) => {
                let run = if output.run == RelationRun::Source { "source" } else { "followup" };
                output.word.map_or(run.to_owned(), |word| format!("{run}({})", word + 1))
            }
            Term::Minus(inner) => format!("-{}", self.link(inner, false)),
            Term::Chain(first, rest) => {
                let in_sum = is_sum(rest);
                rest.iter().fold(self.link(first, in_sum), |text, (operator, term)| {
                    text + " " + operator.sign() + " " + &self.link(term, in_sum)
                })
            }
            Term::Call(function, arguments) => {
                format!("{}({})", function.name, self.list(arguments))
            }
        }
    }

    fn link(&self, term: &Term, in_sum: bool) -> String {
        match term {
            Term::Chain(_, rest) if is_sum(rest) || !in_sum => format!("({})", self.term(term)),
            _ => self.term(term),
        }
    }

    fn list(&self, terms: &[Term]) -> String {
        terms.iter().map(|term| self.term(term)).collect::<Vec<_>>().join(", ")
    }
}

fn is_sum(chain: &[(Operator, Term)]) -> bool {
    chain.first().is_some_and(|(operator, _)| Operator::OF_SUMS.contains(operator))
}

fn escaped(text: &str, end: char) -> String {
    text.replace('\\', r"\\").replace(end, &format!("\\{end}"))
}

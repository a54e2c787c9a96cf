//! Reads conditions and terms, from the operator that binds least to the one that binds most.

use super::operator::Operator;
use super::{
    Atom, Comparison, Condition, Cursor, Numeric, Term, TermType, TextPosition, Vocabulary,
};
use crate::error::{Error, Result};

/// Every walk of a tree is recursive, and has to fit the stack of any thread.
const MOST_DEPTH: usize = 64;
const MOST_OPERANDS: usize = 1_000_000;

/// Only the end of a parenthesis tells which of the two it holds.
pub enum ParsedExpression {
    Condition(Condition),
    Term(Term),
}

pub struct Parser<'a> {
    pub cursor: Cursor<'a>,
    /// Whether `source` and `followup` mean something here.
    pub knows_outputs: bool,
    /// About the first name that is no parameter. The tree that holds it means nothing.
    pub unknown: Option<Error>,
    pub(super) vocabulary: &'a dyn Vocabulary,
    depth: usize,
    operands: usize,
}

impl<'a> Parser<'a> {
    pub fn new(cursor: Cursor<'a>, vocabulary: &'a dyn Vocabulary) -> Self {
        Self { cursor, knows_outputs: false, unknown: None, vocabulary, depth: 0, operands: 0 }
    }

    /// A condition, or `IF … THEN … ELSE …`.
    pub fn rule(&mut self) -> Result<Condition> {
        if !self.cursor.keyword("IF") {
            return self.condition();
        }
        let test = self.condition()?.into();
        if !self.cursor.keyword("THEN") {
            return Err(self.cursor.expected("THEN, AND or OR"));
        }
        let then = self.condition()?.into();
        let otherwise = self.cursor.keyword("ELSE").then(|| self.condition()).transpose()?;
        Ok(Condition::If { test, then, otherwise: otherwise.map(Box::new) })
    }

    pub fn condition(&mut self) -> Result<Condition> {
        let parsed = self.either()?;
        self.as_condition(parsed)
    }

    pub fn term(&mut self, wanted: Option<TermType>) -> Result<Term> {
        self.typed(wanted, Self::sum)
    }

    pub(super) fn either(&mut self) -> Result<ParsedExpression> {
        self.joined("OR", Condition::Any, |this| this.joined("AND", Condition::All, Self::negation))
    }

    fn joined(
        &mut self,
        keyword: &str,
        join: fn(Vec<Condition>) -> Condition,
        part: Rule<'a>,
    ) -> Result<ParsedExpression> {
        let mut parts = match part(self)? {
            ParsedExpression::Condition(first) if self.cursor.clone().keyword(keyword) => {
                vec![first]
            }
            alone => return Ok(alone),
        };
        while self.cursor.keyword(keyword) {
            let next = part(self)?;
            parts.push(self.as_condition(next)?);
        }
        Ok(ParsedExpression::Condition(join(parts)))
    }

    fn negation(&mut self) -> Result<ParsedExpression> {
        if !self.cursor.keyword("NOT") {
            return self.comparison();
        }
        let inner = self.nested(Self::negation)?;
        Ok(ParsedExpression::Condition(Condition::Not(self.as_condition(inner)?.into())))
    }

    fn comparison(&mut self) -> Result<ParsedExpression> {
        let place = self.cursor.place();
        let term = match self.sum()? {
            ParsedExpression::Term(term) => term,
            condition => return Ok(condition),
        };
        let kind = self.kind(&term);
        let is_negated = self.cursor.keyword("NOT");
        let atom = if self.cursor.keyword("IN") {
            self.cursor.expect("{", "{ and a list of values")?;
            Atom::In { term, set: self.list(kind, "}")?, is_negated }
        } else if self.cursor.keyword("LIKE") {
            let term = self.as_term(ParsedExpression::Term(term), Some(TermType::Text), place)?;
            Atom::Like { term, pattern: self.term(Some(TermType::Text))?, is_negated }
        } else if is_negated {
            return Err(self.cursor.expected("IN or LIKE"));
        } else if let Some(sign) = Comparison::ALL.iter().find(|it| self.cursor.sign(it.sign())) {
            Atom::Compare(term, *sign, self.term(kind)?)
        } else {
            return Ok(ParsedExpression::Term(term));
        };
        Ok(ParsedExpression::Condition(Condition::Atom(atom)))
    }

    pub(super) fn list(&mut self, kind: Option<TermType>, close: &str) -> Result<Vec<Term>> {
        let mut terms = vec![self.term(kind)?];
        while self.cursor.sign(",") {
            terms.push(self.term(kind)?);
        }
        self.cursor.expect(close, &format!("a comma or {close}")).map(|()| terms)
    }

    fn sum(&mut self) -> Result<ParsedExpression> {
        self.chain(Operator::OF_SUMS, |this| this.chain(Operator::OF_PRODUCTS, Self::signed))
    }

    fn chain(&mut self, operators: &[Operator], link: Rule<'a>) -> Result<ParsedExpression> {
        let (place, first, mut rest) = (self.cursor.place(), link(self)?, Vec::new());
        while let Some(operator) = operators.iter().find(|it| self.cursor.sign(it.sign())) {
            rest.push((*operator, self.typed(Some(TermType::Number), link)?));
        }
        if rest.is_empty() {
            return Ok(first);
        }
        Ok(ParsedExpression::Term(Term::Chain(
            self.as_term(first, Some(TermType::Number), place)?.into(),
            rest,
        )))
    }

    fn signed(&mut self) -> Result<ParsedExpression> {
        let is_minus = self.cursor.sign("-");
        if !is_minus && !self.cursor.sign("+") {
            return self.count(1).and_then(|()| self.operand());
        }
        Ok(ParsedExpression::Term(
            match self.typed(Some(TermType::Number), |this| this.nested(Self::signed))? {
                Term::Number(number) if is_minus => Term::Number(Numeric::negated(number)),
                term if is_minus => Term::Minus(term.into()),
                term => term,
            },
        ))
    }

    fn typed(&mut self, wanted: Option<TermType>, rule: Rule<'a>) -> Result<Term> {
        let (place, parsed) = (self.cursor.place(), rule(self)?);
        self.as_term(parsed, wanted, place)
    }

    /// To be called just after `parsed` was read.
    fn as_condition(&self, parsed: ParsedExpression) -> Result<Condition> {
        match parsed {
            ParsedExpression::Condition(condition) => Ok(condition),
            ParsedExpression::Term(_) => Err(self.cursor.expected("one of = <> < <= > >= IN LIKE")),
        }
    }

    /// `wanted` is `None` if any kind will do.
    fn as_term(
        &self,
        parsed: ParsedExpression,
        wanted: Option<TermType>,
        place: TextPosition,
    ) -> Result<Term> {
        let ParsedExpression::Term(term) = parsed else {
            return Err(place.error("expected a value, found a condition"));
        };
        match wanted.zip(self.kind(&term)) {
            Some((wanted, found)) if wanted != found => {
                Err(wanted.expected(&term, place, self.vocabulary))
            }
            _ => Ok(term),
        }
    }

    /// `None` for an output, and in a constraint that will be skipped.
    pub fn kind(&self, term: &Term) -> Option<TermType> {
        self.unknown.is_none().then(|| TermType::of(term, self.vocabulary))?
    }

    pub(super) fn nested<T>(&mut self, rule: fn(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MOST_DEPTH {
            let message = format!("expected at most {MOST_DEPTH} levels of nesting");
            return Err(self.cursor.place().error(message));
        }
        self.depth += 1;
        let result = rule(self);
        self.depth -= 1;
        result
    }

    pub(super) fn count(&mut self, operands: usize) -> Result<()> {
        self.operands += operands;
        match self.operands > MOST_OPERANDS {
            true => Err(self.cursor.place().error("expected at most a million operands in all")),
            false => Ok(()),
        }
    }
}

type Rule<'a> = fn(&mut Parser<'a>) -> Result<ParsedExpression>;

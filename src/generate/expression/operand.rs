//! Reads what operators apply to: values, parameters, calls and parentheses.

use super::function::{BuiltinFunction, CONSTANTS, FUNCTIONS};
use super::parse::ParsedExpression;
use super::{Atom, Condition, Numeric, Output, Parser, RelationRun, Term, TermType, TextPosition};
use crate::error::{Error, Result};
use crate::message::{quoted, up_to};

impl Parser<'_> {
    pub(super) fn operand(&mut self) -> Result<ParsedExpression> {
        if self.cursor.sign("(") {
            let inner = self.nested(Self::either)?;
            return self.cursor.expect(")", "an operator or )").map(|()| inner);
        }
        for (name, is_negated) in [("IsNegative", false), ("IsPositive", true)] {
            if self.cursor.name(name) {
                return self.validity(is_negated).map(ParsedExpression::Condition);
            }
        }
        let place = self.cursor.place();
        match FUNCTIONS.iter().find(|function| self.cursor.name(function.name)) {
            Some(function) => self.call(function, place).map(ParsedExpression::Term),
            None => self.value().map(ParsedExpression::Term),
        }
    }

    /// `[Name]`, if that is next.
    pub fn parameter(&mut self) -> Result<Option<usize>> {
        let place = self.cursor.place();
        Ok(self.cursor.enclosed('[', ']')?.map(|name| self.resolve(&name, place)))
    }

    fn value(&mut self) -> Result<Term> {
        if let Some(parameter) = self.parameter()? {
            Ok(Term::Parameter(parameter))
        } else if let Some(text) = self.cursor.enclosed('"', '"')? {
            Ok(Term::Text(self.vocabulary.text(text)))
        } else if let Some(number) = self.cursor.number() {
            Ok(Term::Number(number))
        } else if let Some(&(name, number)) =
            CONSTANTS.iter().find(|constant| self.cursor.name(constant.0))
        {
            Ok(Term::Named(name, number))
        } else if let Some(number) = Numeric::parse(self.cursor.word()) {
            // What is left of numbers are the words, such as `inf`.
            self.cursor.name(self.cursor.word());
            Ok(Term::Number(number))
        } else if self.knows_outputs && self.cursor.name("source") {
            self.output(RelationRun::Source)
        } else if self.knows_outputs && self.cursor.name("followup") {
            self.output(RelationRun::FollowUp)
        } else {
            Err(self.no_value())
        }
    }

    fn no_value(&self) -> Error {
        let word = self.cursor.word();
        let outputs = if self.knows_outputs { "source, followup, " } else { "" };
        let error = self.cursor.expected(&format!("{outputs}a [parameter], a number or \"text\""));
        if word.is_empty() {
            error
        } else if self.vocabulary.find(word).is_some() {
            error.fix(format!("a parameter goes in brackets: [{word}]"))
        } else if self.cursor.rest()[word.len()..].starts_with('(') {
            let names: Vec<&str> = FUNCTIONS.iter().map(|function| function.name).collect();
            error.fix(format!("the functions are {}", names.join(", ")))
        } else {
            error
        }
    }

    fn output(&mut self, run: RelationRun) -> Result<Term> {
        if !self.cursor.sign("(") {
            return Ok(Term::Output(Output { run, word: None }));
        }
        let missing = self.cursor.expected("the position of a word of the output, from 1");
        let position = self.cursor.number().and_then(Numeric::whole);
        let word =
            position.and_then(|position| usize::try_from(position - 1).ok()).ok_or(missing)?;
        self.cursor.expect(")", ")").map(|()| Term::Output(Output { run, word: Some(word) }))
    }

    fn call(&mut self, function: &'static BuiltinFunction, place: TextPosition) -> Result<Term> {
        self.cursor.expect("(", "( and the function's arguments")?;
        let arguments = self.nested(|this| this.list(Some(TermType::Number), ")"))?;
        match function.wants(arguments.len()) {
            Some(count) => Err(place.error(format!("expected {count} for {}", function.name))),
            None => Ok(Term::Call(function, arguments)),
        }
    }

    /// With no name, `IsNegative()` asks about any parameter and `IsPositive()` about all.
    fn validity(&mut self, is_negated: bool) -> Result<Condition> {
        let place = self.cursor.place();
        let name = self.cursor.enclosed('(', ')')?;
        let name = name.ok_or_else(|| self.cursor.expected("( and a parameter's name"))?;
        let atom = |parameter| Condition::Atom(Atom::IsInvalid { parameter, is_negated });
        let name = name.trim();
        if name.is_empty() {
            let atoms: Vec<Condition> = self.vocabulary.inputs().into_iter().map(atom).collect();
            self.count(atoms.len())?;
            return Ok(if is_negated { Condition::All(atoms) } else { Condition::Any(atoms) });
        }
        let bare = name.strip_prefix('[').and_then(|name| name.strip_suffix(']'));
        let bare = bare.filter(|_| self.vocabulary.find(name).is_none());
        Ok(atom(self.resolve(bare.unwrap_or(name), place)))
    }

    fn resolve(&mut self, name: &str, place: TextPosition) -> usize {
        self.vocabulary.find(name.trim()).unwrap_or_else(|| {
            self.unknown.get_or_insert_with(|| {
                let inputs = self.vocabulary.inputs();
                let names = inputs.iter().map(|&parameter| self.vocabulary.name(parameter));
                place
                    .error(format!("expected the name of a parameter, found {}", quoted(name)))
                    .fix(format!("the model has {}", up_to(10, names)))
            });
            0
        })
    }
}

//! Reads `RELATION "name" WHEN … SET [x] = …, [y] = … EXPECT … WITHIN 1e-9`, after its first word.

use crate::error::Result;
use crate::generate::expression::{
    Condition, Cursor, Numeric, Parser, RelationRun, Term, TextPosition,
};

/// How a change of the input must change the output.
#[derive(Clone, Debug)]
pub struct Relation {
    pub name: String,
    /// The source rows that it applies to.
    pub when: Option<Condition>,
    /// Each term sees the source row, so the changes happen at once.
    pub changes: Vec<(usize, Term)>,
    pub expected: Condition,
    pub tolerance: Tolerance,
    pub place: TextPosition,
}

/// How far apart two numbers may be and still be equal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tolerance {
    /// As far as floating-point arithmetic explains.
    Rounding,
    Absolute(f64),
    /// A share of the larger.
    Relative(f64),
}

pub fn read(parser: &mut Parser<'_>, place: TextPosition) -> Result<Relation> {
    let name = parser.cursor.enclosed('"', '"')?;
    let name =
        name.ok_or_else(|| parser.cursor.expected("the relation's name, in double quotes"))?;
    let when = parser.cursor.keyword("WHEN").then(|| parser.condition()).transpose()?;
    if !parser.cursor.keyword("SET") {
        return Err(parser.cursor.expected(if when.is_some() { "SET" } else { "WHEN or SET" }));
    }
    let changes = changes(parser)?;
    if !parser.cursor.keyword("EXPECT") {
        return Err(parser.cursor.expected("a comma or EXPECT"));
    }
    let expected = expectation(parser)?;
    Ok(Relation { name, when, changes, expected, tolerance: tolerance(&mut parser.cursor)?, place })
}

fn tolerance(cursor: &mut Cursor<'_>) -> Result<Tolerance> {
    if !cursor.keyword("WITHIN") {
        return Ok(Tolerance::Rounding);
    }
    let missing = cursor.expected("a tolerance, such as 1e-6 or 0.1%");
    let size = cursor.number().map(Numeric::real).filter(|size| size.is_finite()).ok_or(missing)?;
    Ok(if cursor.sign("%") { Tolerance::Relative(size / 100.0) } else { Tolerance::Absolute(size) })
}

fn changes(parser: &mut Parser<'_>) -> Result<Vec<(usize, Term)>> {
    let mut changes: Vec<(usize, Term)> = Vec::new();
    while changes.is_empty() || parser.cursor.sign(",") {
        let place = parser.cursor.place();
        let parameter =
            parser.parameter()?.ok_or_else(|| parser.cursor.expected("a [parameter]"))?;
        if let Some(unknown) = parser.unknown.take() {
            return Err(unknown);
        }
        if changes.iter().any(|(changed, _)| *changed == parameter) {
            return Err(place.error("expected a parameter that is not set yet"));
        }
        parser.cursor.expect("=", "= and its value in the follow-up")?;
        changes.push((parameter, parser.term(parser.kind(&Term::Parameter(parameter)))?));
    }
    Ok(changes)
}

fn expectation(parser: &mut Parser<'_>) -> Result<Condition> {
    let place = parser.cursor.place();
    parser.knows_outputs = true;
    let expected = parser.rule()?;
    parser.knows_outputs = false;
    match expected.outputs().iter().any(|output| output.run == RelationRun::FollowUp) {
        true => Ok(expected),
        false => Err(place.error("expected a condition on followup, the follow-up's output")),
    }
}

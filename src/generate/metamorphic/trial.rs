//! Runs each source row, and for each relation its follow-up.

use super::check::{RelationVerdict, check};
use super::input::ProgramInput;
use super::printed::Printed;
use super::program::ProgramUnderTest;
use super::report::{MetamorphicReport, RelationTally, Violation};
use super::shown::ShownRun;
use crate::error::{Error, Result};
use crate::generate::model::{ParameterModel, Relation};
use crate::generate::rows;
use crate::message::quoted;

/// Fails unless the model has relations, and the program sees all that they change.
pub fn require_relations(model: &ParameterModel, program: &ProgramUnderTest<'_>) -> Result<()> {
    if model.relations.is_empty() {
        return Err(Error::new("this model has no relation")
            .in_file(&model.name)
            .fix("add one, such as RELATION \"even\" SET [x] = -[x] EXPECT followup = source;"));
    }
    for relation in &model.relations {
        if let Some((unseen, _)) =
            relation.changes.iter().find(|change| !program.is_given(change.0))
        {
            let name = quoted(&model.parameters[*unseen].name);
            let error =
                relation.place.error(format!("this sets {name}, which --run does not pass on"));
            return Err(error.in_file(&model.name));
        }
    }
    Ok(())
}

/// Calls `on_row` after each source row.
pub fn try_relations(
    model: &ParameterModel,
    sources: &[Vec<Option<usize>>],
    program: &ProgramUnderTest<'_>,
    on_row: impl Fn(),
) -> Result<MetamorphicReport> {
    let mut report = MetamorphicReport::new(model, sources.len());
    for (values, names) in sources.iter().zip(rows::spell(model, sources)) {
        let input = ProgramInput::source(model, values, &names);
        match program.run(&input)? {
            Ok(output) => {
                for (relation, tally) in model.relations.iter().zip(&mut report.relations) {
                    let violation = follow_up(model, relation, program, (&input, &output), tally)?;
                    report.violations.extend(violation);
                }
            }
            Err(failure) => report.dropped.push(ShownRun::new(model, &input, Err(&failure))),
        }
        on_row();
    }
    Ok(report)
}

fn follow_up(
    model: &ParameterModel,
    relation: &Relation,
    program: &ProgramUnderTest<'_>,
    (input, source): (&ProgramInput, &Printed),
    tally: &mut RelationTally,
) -> Result<Option<Violation>> {
    let applies = relation.when.as_ref().is_none_or(|when| when.evaluate(input) == Some(true));
    let reason = match input.follow_up(model, relation) {
        _ if !applies => "WHEN does not hold",
        None => "a value of the follow-up is undefined",
        Some(next) if next.breaks(model) => "the follow-up breaks a constraint",
        Some(next) => {
            let answer = program.run(&next)?;
            match answer
                .as_ref()
                .map_or(RelationVerdict::Violated, |output| check(relation, input, source, output))
            {
                RelationVerdict::Skipped(reason) => reason,
                RelationVerdict::Holds => {
                    tally.checked += 1;
                    tally.unchanged += usize::from(!next.differs_from(input, relation));
                    tally.has_output |= answer.is_ok_and(|output| {
                        [source, &output].iter().any(|printed| !printed.text().is_empty())
                    });
                    return Ok(None);
                }
                RelationVerdict::Violated => {
                    (tally.checked, tally.violated) = (tally.checked + 1, tally.violated + 1);
                    return Ok(Some(Violation {
                        relation: relation.name.clone(),
                        line: relation.place.line,
                        expected: model.print(&relation.expected),
                        source: ShownRun::new(model, input, Ok(source)),
                        followup: ShownRun::new(model, &next, answer.as_ref()),
                    }));
                }
            }
        }
    };
    *tally.skipped.entry(reason).or_default() += 1;
    Ok(None)
}

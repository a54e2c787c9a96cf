//! What both of PIT's formats say of a mutant, and the matrix that grows from it.

use super::roster::Roster;
use crate::bits::TestId;
use crate::error::{Error, Result};
use crate::matrix::{Matrix, MatrixBuilder, Place, Status};
use crate::message::quoted;

const FULL_MATRIX: &str = "run PIT with -DfullMutationMatrix=true -DoutputFormats=XML";

/// What a format does not state is empty.
#[derive(Default)]
pub struct Mutant<'a> {
    /// Without its folder.
    pub file: &'a str,
    pub class: &'a str,
    pub method: &'a str,
    /// Such as `(I)V`. It tells overloads apart.
    pub descriptor: &'a str,
    pub line: &'a str,
    pub mutator: &'a str,
    /// The changed instruction's position in its method.
    pub index: &'a str,
    pub description: &'a str,
}

#[derive(Default)]
pub struct Report {
    builder: MatrixBuilder,
    pub roster: Roster,
    pub has_first_killers_only: bool,
    /// Kept from mutant to mutant for its capacity.
    label: String,
    /// The latest package, and the same as a path.
    package: String,
    folder: String,
}

impl Report {
    pub fn add(&mut self, mutant: &Mutant<'_>, status: Status, killers: &[TestId]) -> Result<()> {
        let line: i32 = mutant.line.parse().map_err(|_| {
            Error::new(format!("{} is not the line number of a mutant", quoted(mutant.line)))
        })?;
        let (package, class) = mutant.class.rsplit_once('.').unwrap_or(("", mutant.class));
        let operator = mutant.mutator.rsplit_once('.').map_or(mutant.mutator, |(_, name)| name);
        if self.package != package {
            (self.package, self.folder) = (package.to_owned(), package.replace('.', "/"));
        }

        let label = &mut self.label;
        label.clear();
        // Files in different packages may share a name.
        if !package.is_empty() && !mutant.file.contains('/') {
            label.extend([&self.folder, "/"]);
        }
        label.push_str(mutant.file);
        let file_length = label.len();
        label.extend([":", mutant.line, " ", class, ".", mutant.method, mutant.descriptor]);
        for (mark, part) in [(" ", operator), (" #", mutant.index), (": ", mutant.description)] {
            if !part.is_empty() {
                label.extend([mark, part]);
            }
        }

        let requirement = self.builder.new_requirement(label);
        // Code without debug information has no positive line.
        let line = line.try_into().unwrap_or(0);
        let place = Place { file: &label[..file_length], line, operator };
        self.builder.details.set_place(requirement, place);
        self.builder.details.set_status(requirement, status);
        for &killer in killers {
            let hits = self.builder.hits_of(killer);
            if hits.last() != Some(&requirement) {
                hits.push(requirement);
            }
        }
        Ok(())
    }

    /// One shard of a run may well have no mutant that a test reaches.
    pub fn into_matrix(mut self, is_shard: bool) -> Result<Matrix> {
        self.roster.enter_into(&mut self.builder);
        if !is_shard && self.builder.requirement_count() == 0 {
            return Err(Error::new("this PIT report has no mutants")
                .fix("check that PIT's targetClasses match the code"));
        }
        if !is_shard && self.builder.test_count() == 0 {
            return Err(Error::new("this PIT report names no test")
                .fix(format!("check that PIT's targetTests match the tests, and {FULL_MATRIX}")));
        }
        if self.has_first_killers_only {
            self.builder.warn_of_truncation(FULL_MATRIX);
        }
        self.builder.build()
    }
}

pub fn status(word: &str) -> Option<Status> {
    Some(match word {
        "KILLED" => Status::Killed,
        "SURVIVED" => Status::Survived,
        "NO_COVERAGE" => Status::NotCovered,
        "TIMED_OUT" => Status::TimedOut,
        "MEMORY_ERROR" | "RUN_ERROR" => Status::Crashed,
        "NON_VIABLE" => Status::Unviable,
        "NOT_STARTED" | "STARTED" | "EQUIVALENT" => Status::NotRun,
        _ => return None,
    })
}

//! The matrix that grows from the mutants of either of PIT's formats.

use super::containers::ContainerKill;
use super::mutant::{PitMutant, PitTests};
use super::suspects::UnnamedKills;
use super::test_index::TestIndex;
use crate::bits::RequirementId;
use crate::error::{Error, Result};
use crate::matrix::{Anchor, Matrix, MatrixBuilder, Place, Status};
use crate::message::quoted;

const FULL_MATRIX: &str = "run PIT with -DfullMutationMatrix=true -DoutputFormats=XML";

#[derive(Default)]
pub struct PitReport {
    builder: MatrixBuilder,
    pub test_index: TestIndex,
    pub has_first_killers_only: bool,
    names_a_killer: bool,
    unnamed_kills: UnnamedKills,
    container_kills: Vec<ContainerKill>,
    /// Kept from mutant to mutant for its capacity.
    label: String,
    /// The latest package, and the same as a path.
    package: String,
    folder: String,
}

impl PitReport {
    pub fn add(
        &mut self,
        mutant: &PitMutant<'_>,
        status: Status,
        tests: &PitTests<'_>,
    ) -> Result<()> {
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
        label.extend([":", mutant.line, " "]);
        let start = label.len();
        label.extend([class, ".", mutant.method, mutant.descriptor]);
        let function = start..label.len();
        for (mark, part) in [(" ", operator), (" #", mutant.index), (": ", mutant.description)] {
            if !part.is_empty() {
                label.extend([mark, part]);
            }
        }

        let requirement = self.builder.new_requirement(label);
        // Code without debug information has no positive line.
        let line: u32 = line.try_into().unwrap_or(0);
        let place = Place { file: &label[..file_length], line, operator };
        self.builder.details.set_place(requirement, place);
        let anchor = Anchor {
            function: &label[function],
            change: mutant.description,
            position: mutant.index.parse().unwrap_or(line.into()),
            ..Anchor::default()
        };
        self.builder.details.set_anchor(requirement, anchor);
        self.builder.details.set_status(requirement, status);
        self.add_tests(requirement, tests);
        self.unnamed_kills.add(requirement, mutant, status, tests);
        Ok(())
    }

    fn add_tests(&mut self, mutant: RequirementId, tests: &PitTests<'_>) {
        let add_to = |mutants: &mut Vec<RequirementId>| {
            if mutants.last() != Some(&mutant) {
                mutants.push(mutant);
            }
        };
        if tests.succeeding.or(tests.covering).is_some() {
            self.builder.tells_reach = true;
            for test in tests.finished().chain(tests.covering.unwrap_or_default().iter().copied()) {
                add_to(self.builder.reach_of(test));
            }
        }
        self.names_a_killer |= !tests.killers.is_empty();
        for &killer in tests.killers {
            if tests.succeeding.is_none() || !self.test_index.is_container(killer) {
                add_to(self.builder.hits_of(killer));
            } else {
                let mut of_mutant =
                    self.container_kills.iter().rev().take_while(|it| it.mutant == mutant);
                if !of_mutant.any(|kill| kill.container == killer) {
                    self.container_kills.push(ContainerKill::new(mutant, killer, tests));
                }
            }
        }
    }

    /// One shard of a run may well have no mutant.
    pub fn into_matrix(mut self, is_shard: bool) -> Result<Matrix> {
        if !is_shard && self.builder.requirement_count() == 0 {
            return Err(Error::new("this PIT report has no mutants")
                .fix("check that PIT's targetClasses match the code"));
        }
        self.test_index.enter_into(&mut self.builder);
        let members = self.test_index.members();
        self.container_kills.iter().for_each(|kill| kill.enter_into(&mut self.builder, &members));
        self.unnamed_kills.enter_into(&mut self.builder, &members);
        if !is_shard && !self.names_a_killer {
            let advice = format!("check that PIT's targetTests match the tests, and {FULL_MATRIX}");
            self.builder.warn("no-killers", format!("this PIT report names no killer; {advice}"));
        }
        if self.has_first_killers_only && self.names_a_killer {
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

//! Reads the inputs of `compare`, each with the matrix that evaluates its suites.

use std::path::{Path, PathBuf};

use clap::{Args, Parser};

use super::input::{self, Input};
use crate::error::{Error, Result};
use crate::import::ReadOptions;
use crate::matrix::Matrix;
use crate::message::{counted, quoted};
use crate::study::compare::{Evaluation, StudyPlan, StudySubject, WHERE_FLAGS_GO};

#[derive(Args)]
pub struct EvaluateFlags {
    /// Measure what each suite keeps of this matrix; give one, or one for each input
    #[arg(long, value_name = "OTHER")]
    evaluate: Vec<PathBuf>,
    /// The input flags for OTHER, in quotes: '--from lists'; give them once, or for each OTHER
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true, requires = "evaluate")]
    #[arg(hide_short_help = true)]
    evaluate_flags: Vec<String>,
}

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct OtherInput {
    #[command(flatten)]
    input: Input,
}

impl EvaluateFlags {
    pub fn files(&self) -> impl Iterator<Item = Option<&Path>> {
        self.evaluate.iter().map(|path| input::file_or_pipe(path))
    }

    /// Each matrix with its name. The flags that describe the inputs need not fit another kind of
    /// file, so they do not apply.
    fn read(&self, inputs: usize, quiet: bool) -> Result<Vec<(String, Matrix)>> {
        check_count("--evaluate", self.evaluate.len(), inputs, "input")?;
        let others = self.evaluate.len();
        check_count("--evaluate-flags", self.evaluate_flags.len(), others, "--evaluate flag")?;
        let read = |(at, path)| {
            let flags = one_or_each(&self.evaluate_flags, at).map_or("", String::as_str);
            let options = read_options(flags).map_err(|error| error.in_file("--evaluate-flags"))?;
            let matrix = input::read([path].into_iter(), &options, quiet).map_err(|error| {
                if error.to_string().contains(" --") { error.fix(WHERE_FLAGS_GO) } else { error }
            })?;
            Ok((name(path), matrix))
        };
        self.files().enumerate().map(read).collect()
    }
}

fn read_options(flags: &str) -> Result<ReadOptions> {
    const HOW: &str = "give flags that say how to read a file, such as '--from lists'";
    let refusal = |cause: String| Error::new(cause).fix(HOW);
    let words = shlex::split(flags)
        .ok_or_else(|| refusal(format!("{} has an open quote", quoted(flags))))?;
    let OtherInput { input } =
        OtherInput::try_parse_from(words).map_err(|error| refusal(super::cause_of(&error)))?;
    if input.says_more_than_how_to_read() {
        return Err(refusal("the second matrix takes no further files, costs or shards".into()));
    }
    Ok(input.options(ReadOptions::default()))
}

/// All are read before the first run, so that a bad one wastes no time. Also gives the
/// files that the readers opened.
pub fn read(
    inputs: &Input,
    evaluate: &EvaluateFlags,
    plan: &StudyPlan,
    quiet: bool,
) -> Result<(Vec<StudySubject>, Vec<PathBuf>)> {
    let options = inputs.options(ReadOptions::default());
    let paths = inputs.paths();
    if options.shards {
        return Err(Error::new("compare takes each input as a subject of its own")
            .fix("join shards first, with suitecut convert --shards"));
    }
    inputs.check_for_terminal()?;
    let others = evaluate.read(paths.len(), quiet)?;
    let subject = |(at, path): (usize, _)| {
        let mut matrix = input::read([path].into_iter(), &options, quiet)?;
        matrix.costs.take_if(|_| plan.reference.unit_cost);
        // The algorithms of other studies, and external reducers, know only a cost for each test.
        if let Some(costs) = &mut matrix.costs {
            costs.shared.clear();
        }
        let other = one_or_each(&others, at);
        let evaluation = other.map(|(name, other)| Evaluation::new(&matrix, name.clone(), other));
        StudySubject::new(name(path), matrix, evaluation.transpose()?, plan)
    };
    let subjects = paths.into_iter().enumerate().map(subject).collect::<Result<Vec<_>>>()?;
    let all = subjects
        .iter()
        .map(|subject| &subject.matrix)
        .chain(others.iter().map(|(_, matrix)| matrix));
    let opened = all.flat_map(|matrix| matrix.opened.clone()).collect();
    Ok((subjects, opened))
}

fn name(path: Option<&Path>) -> String {
    path.map_or("-".into(), |path| path.display().to_string())
}

fn check_count(flag: &str, given: usize, wanted: usize, noun: &str) -> Result<()> {
    if given > 1 && given != wanted {
        let error =
            Error::new(format!("{flag} is given {given} times for {}", counted(wanted, noun)));
        return Err(error.fix(format!("give it once, or once for each {noun} in their order")));
    }
    Ok(())
}

fn one_or_each<T>(given: &[T], at: usize) -> Option<&T> {
    given.get(at).or(given.first())
}

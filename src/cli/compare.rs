//! `suitecut compare`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::{Args, ValueEnum, value_parser};

use super::input::{self, Input};
use super::interrupt::{catch_interrupts, since_interrupt};
use super::output::{Destination, OutputFlags, tell, warn};
use super::progress::steps_bar;
use super::report::open_page;
use super::solver::parse_time;
use super::{INTERRUPTED, budgets, entrants, subjects};
use crate::error::{Error, Result};
use crate::export::json::write_pretty;
use crate::export::table::{self, Markup};
use crate::message::Warning;
use crate::reduce::Options;
use crate::report::comparison;
use crate::stop::Stop;
use crate::study::compare::{self, Entrant, Method, Study, StudyObserver, StudyPlan, tables};

const MOST_RUNS: u64 = 10_000;

/// Compare algorithms on each input, with statistics and plots
#[derive(Args)]
#[command(
    after_help = "Example:\n  suitecut compare a.csv b.csv --algorithms greedy,hgs,fish,exact --runs 30"
)]
pub struct CompareArguments {
    /// Names, with options if need be: greedy:no-simplify,big=fish:count=50
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = entrants::DEFAULT)]
    #[arg(hide_default_value = true)]
    algorithms: Vec<String>,
    /// Also run this shell command, which reads the matrix and prints the names to keep
    #[arg(long, value_name = "NAME=COMMAND")]
    external: Vec<String>,
    /// Test the others against this algorithm [default: the first]
    #[arg(long, value_name = "NAME")]
    baseline: Option<String>,
    /// Runs of each algorithm on each input
    #[arg(long, value_name = "N", default_value_t = 30)]
    #[arg(value_parser = value_parser!(u64).range(1..=MOST_RUNS))]
    runs: u64,
    /// The seed of the first run; each next run has the next
    #[arg(long, value_name = "N", default_value_t = 0, hide_short_help = true)]
    seed: u64,
    /// Run within each budget: 5,20 or 60s or 1%..30% or 10%..50%:10
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    budget: Vec<String>,
    #[command(flatten)]
    evaluate: subjects::EvaluateFlags,
    /// Count tests, whatever they cost
    #[arg(long)]
    unit_cost: bool,
    /// Let each search take about N million steps
    #[arg(long, value_name = "N", hide_short_help = true)]
    effort: Option<u64>,
    /// Let each search take this long
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    time_limit: Option<Duration>,
    /// End a run of an external command after this long
    #[arg(long, value_name = "TIME", value_parser = parse_time, default_value = "60s")]
    timeout: Duration,
    /// What to write
    #[arg(long, value_name = "FORMAT", default_value = "table", help_heading = "Output")]
    to: To,
    /// Also write the tables and plots as one page
    #[arg(long, value_name = "FILE.html", help_heading = "Output")]
    report: Option<PathBuf>,
    /// Also write each plot as an SVG file in this folder
    #[arg(long, value_name = "FOLDER", help_heading = "Output")]
    plots: Option<PathBuf>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    input: Input,
}

#[derive(Clone, Copy, ValueEnum)]
enum To {
    Table,
    Markdown,
    Latex,
    Booktabs,
    Json,
    Csv,
}

pub fn run(arguments: CompareArguments) -> Result<ExitCode> {
    let plan = arguments.plan()?;
    let OutputFlags { ref output, quiet } = arguments.output;
    let others = arguments.evaluate.files();
    let files: Vec<_> = arguments.input.files().into_iter().chain(others).collect();
    input::check_one_pipe(files.iter().copied())?;
    let destination = Destination::open(output.as_deref(), &files)?;
    let page =
        arguments.report.as_ref().map(|path| open_page(path, &files, &destination)).transpose()?;
    let (subjects, opened) = subjects::read(&arguments.input, &arguments.evaluate, &plan, quiet)?;
    destination.refuse_overwrite("-o", &opened)?;
    if let Some(page) = &page {
        page.refuse_overwrite("--report", &opened)?;
    }
    if let Some(folder) = &arguments.plots {
        let mut results = output.iter().chain(&arguments.report);
        if let Some(path) = results.find(|path| path.extension().is_some_and(|end| end == "svg")) {
            let error = Error::new("a plot could replace this file").in_file(path.display());
            return Err(error.fix("give it a name that does not end in .svg"));
        }
        std::fs::create_dir_all(folder)
            .map_err(|error| Error::from(error).in_file(folder.display()))?;
    }
    let of_each: Vec<_> = subjects.iter().map(|it| (it.name.as_str(), it.warnings())).collect();
    let of_subjects = Warning::merged(of_each.iter().map(|(name, all)| (*name, &all[..])));
    warn(&of_subjects);
    if !quiet {
        subjects.iter().for_each(|subject| {
            tell(format!("Read {} as {}.", subject.name, subject.matrix.understood_as))
        });
    }

    catch_interrupts();
    let runs_each = plan.scenarios().len() * plan.entrants.len() * plan.seeds.len();
    let bar = steps_bar("run", subjects.len() * runs_each, quiet);
    let on_run = |subject: &str, entrant: &str| {
        bar.set_message(format!("({entrant} on {subject})"));
        bar.inc(1);
    };
    let observer = StudyObserver { stop: Stop(&since_interrupt), on_run: &on_run };
    let mut study = compare::compare(&subjects, plan, &observer)?;
    drop(bar);
    let is_cut = since_interrupt().is_some();
    let cut = is_cut.then(|| Warning::new("interrupted", "interrupted: these are the runs so far"));
    let of_runs: Vec<Warning> = study.failures().chain(cut).collect();
    warn(&of_runs);
    study.warnings = [of_subjects, of_runs].concat();
    destination.write(|out| write(out, &study, arguments.to))?;
    page.map(|page| page.write(|out| comparison::write(out, &study))).transpose()?;
    if let Some(folder) = &arguments.plots {
        for (name, svg) in comparison::plot_files(&study) {
            let file = Destination::open_for("--plots", Some(&folder.join(name)), &files)?;
            file.refuse_overwrite("--plots", &opened)?;
            file.write(|out| out.write_all(svg.as_bytes()))?;
        }
    }
    Ok(if is_cut { INTERRUPTED.into() } else { ExitCode::SUCCESS })
}

fn write(out: &mut dyn Write, study: &Study, to: To) -> io::Result<()> {
    let markup = match to {
        To::Table => Markup::Terminal,
        To::Markdown => Markup::Markdown,
        To::Latex => Markup::Latex,
        To::Booktabs => Markup::Booktabs,
        To::Csv => return compare::csv::write(out, study),
        To::Json => return write_pretty(out, study),
    };
    table::write(out, markup, &tables::tables(study), &tables::legend(study))
}

impl CompareArguments {
    fn plan(&self) -> Result<StudyPlan> {
        let Self { unit_cost, effort, time_limit, seed, timeout, .. } = *self;
        let reference = Options { unit_cost, effort, time_limit, seed, ..Options::default() };
        let built_in = self.algorithms.iter().map(|text| entrants::built_in(text, &reference));
        let external = self.external.iter().map(|text| entrants::external(text));
        let entrants = built_in.chain(external).collect::<Result<Vec<_>>>()?;
        let baseline = entrants::baseline(&entrants, self.baseline.clone())?;
        let seeds = (0..self.runs).map(|run| seed.wrapping_add(run)).collect();
        let budgets = budgets::parse(&self.budget)?;
        let fills =
            |entrant: &Entrant| matches!(entrant.method, Method::BuiltIn { fill: true, .. });
        if budgets.is_empty() && entrants.iter().any(fills) {
            return Err(Error::new("there is no budget to fill")
                .fix("give --budget, or leave out the option fill"));
        }
        Ok(StudyPlan { entrants, baseline, seeds, budgets, reference, timeout })
    }
}

//! `suitecut front`

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use clap::{Args, ValueEnum};

use super::input::{self, Input};
use super::interrupt::{catch_interrupts, done_or_interrupted, since_interrupt};
use super::output::{Destination, OutputFlags, tell, warn};
use super::policy::PolicyFlags;
use super::progress::SearchLine;
use super::solver::parse_time;
use crate::error::{Error, Result};
use crate::export::front::ShownFront;
use crate::export::json::StoredOptions;
use crate::export::table::{self, Markup};
use crate::front::{DEFAULT_EFFORT, DEFAULT_POINTS, FrontObserver, MOST_POINTS, front};
use crate::import::ReadOptions;
use crate::message::counted;
use crate::policy::{Constraints, Policy};
use crate::reduce::{Options, require_hits};
use crate::report;
use crate::stop::Stop;

/// Find the most coverage at each cost: the Pareto front, with its knee
#[derive(Args)]
#[command(after_help = "Example:\n  suitecut front kills.csv --plot front.svg")]
#[command(mut_arg("budget", |flag| flag.hide(true)), mut_arg("cover", |flag| flag.hide(true)))]
pub struct FrontArguments {
    #[arg(long, value_name = "N", help = format!(
        "How many points [default: one for each size at equal costs, else {DEFAULT_POINTS}]"
    ))]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=MOST_POINTS as u64))]
    points: Option<usize>,
    /// Count tests, whatever they cost
    #[arg(long)]
    unit_cost: bool,
    /// The same input, options and seed give the same front
    #[arg(long, value_name = "N", default_value_t = 0, hide_short_help = true)]
    seed: u64,
    #[arg(long, value_name = "N", hide_short_help = true, help = format!(
        "Search for about N million steps in all [default: {DEFAULT_EFFORT}]"
    ))]
    effort: Option<u64>,
    /// Search for this long in all, such as 30s or 2m
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    time_limit: Option<Duration>,
    /// What to write
    #[arg(long, value_name = "FORMAT", default_value = "table", help_heading = "Output")]
    to: To,
    /// Also write the plot
    #[arg(long, value_name = "FILE.svg", help_heading = "Output")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    policy: PolicyFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum To {
    Table,
    Markdown,
    Latex,
    Booktabs,
    Json,
    Csv,
    Svg,
}

pub fn run(arguments: FrontArguments) -> Result<ExitCode> {
    let FrontArguments { ref input, points, unit_cost, seed, effort, time_limit, .. } = arguments;
    let OutputFlags { ref output, quiet } = arguments.output;
    let files: Vec<_> = input.files().into_iter().chain(arguments.policy.files()).collect();
    input::check_one_pipe(files.iter().copied())?;
    let flags = arguments.policy.read()?;
    let constraints = flags.constraints(Constraints::default());
    check_for_front(&constraints)?;
    let destination = Destination::open(output.as_deref(), &files)?;
    let plot =
        arguments.plot.as_deref().map(|path| open_plot(path, &files, &destination)).transpose()?;

    let read = input.options(ReadOptions::default());
    let matrix = input.read(&read, quiet)?;
    destination.refuse_overwrite("-o", &matrix.opened)?;
    if let Some(plot) = &plot {
        plot.refuse_overwrite("--plot", &matrix.opened)?;
    }
    flags.check_lines(&matrix)?;
    let policy = Policy::resolve(&matrix, unit_cost, &constraints, Vec::new())?;
    require_hits(&matrix, &policy, &constraints)?;

    catch_interrupts();
    let reduce = Options { unit_cost, seed, effort, time_limit, constraints, ..Options::default() };
    let line = SearchLine::new(quiet);
    let on_progress = |points, proven| {
        let points = counted(points, "point");
        line.say(format!("{points}, {proven} proven. Ctrl-C takes the points so far."));
    };
    let observer = FrontObserver { stop: Stop(&since_interrupt), on_progress: &on_progress };
    let front = front(&matrix, &policy, &reduce, points, &observer)?;
    drop(line);

    warn(&front.warnings);
    let shown = ShownFront { matrix: &matrix, policy: &policy, front: &front };
    let is_read = destination.write(|out| {
        let markup = match arguments.to {
            To::Table => Markup::Terminal,
            To::Markdown => Markup::Markdown,
            To::Latex => Markup::Latex,
            To::Booktabs => Markup::Booktabs,
            To::Json => return shown.write_json(out, &StoredOptions { read, reduce }),
            To::Csv => return shown.write_csv(out),
            To::Svg => return out.write_all(report::front::svg(shown).as_bytes()),
        };
        table::write(out, markup, &[shown.table(&input.title())], &[])
    })?;
    if let Some(plot) = plot {
        plot.write(|out| out.write_all(report::front::svg(shown).as_bytes()))?;
    }
    if is_read && !quiet {
        shown.summary().into_iter().for_each(tell);
        tell(format_args!("Read as {}.", matrix.understood_as));
    }
    Ok(done_or_interrupted())
}

fn check_for_front(constraints: &Constraints) -> Result<()> {
    if constraints.budget.is_some() {
        return Err(Error::new("a front spans every budget, so it takes no --budget")
            .fix("leave it out; for the suite of one budget, use reduce --budget"));
    }
    if constraints.cover.get() > 1 {
        return Err(Error::new("a front counts each requirement once, so it takes no --cover")
            .fix("leave it out"));
    }
    Ok(())
}

fn open_plot(path: &Path, files: &[Option<&Path>], result: &Destination) -> Result<Destination> {
    let refuse = |why, fix| Err(Error::new(why).in_file(path.display()).fix(fix));
    // Otherwise `--plot kills.csv` would replace an input, and front.pdf be no PDF.
    if !path.extension().is_some_and(|end| end.eq_ignore_ascii_case("svg")) {
        return refuse("--plot writes SVG", "give it a name that ends in .svg, or use --to svg");
    }
    let plot = Destination::open_for("--plot", Some(path), files)?;
    if plot.is_same_as(result) {
        return refuse("the plot and the result cannot both go here", "give each its own file");
    }
    Ok(plot)
}

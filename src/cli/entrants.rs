//! The algorithms of `compare`, each written as `[LABEL=]NAME[:OPTION]...`.

use clap::Parser;

use super::solver::SolverFlags;
use crate::error::{Error, Result};
use crate::message::quoted;
use crate::reduce::{Algorithm, Options};
use crate::study::compare::{Entrant, Method};

/// The published baselines, the three alternating methods, and the default of `reduce`.
pub const DEFAULT: &str =
    "greedy:no-simplify,hgs:no-simplify,ge,gre,sequential,greedy,hgs,fish,auto";
const FISH_OPTIONS: [&str; 6] = ["count", "visual", "step", "tries", "crowding", "patience"];
const OPTIONS: [&str; 4] = ["no-simplify", "fill", "effort", "time-limit"];

/// An option of the solver means what the flag of `reduce` means.
#[derive(Parser)]
struct AsFlags {
    #[command(flatten)]
    solver: SolverFlags,
    #[arg(long)]
    fill: bool,
}

/// An entrant with no limit of its own takes those of `shared`.
pub fn built_in(text: &str, shared: &Options) -> Result<Entrant> {
    let text = text.trim();
    let labelled = text.split_once('=').filter(|(label, _)| !label.contains(':'));
    let (name, recipe) = labelled.unwrap_or((text, text));
    let method = method(recipe, shared).map_err(|error| error.in_file(quoted(text)))?;
    Ok(Entrant { name: name.to_owned(), method })
}

fn method(recipe: &str, shared: &Options) -> Result<Method> {
    if recipe == "rules" {
        return Ok(Method::Rules);
    }
    let mut words = recipe.split(':');
    let algorithm = format!("--algorithm={}", words.next().unwrap_or_default());
    let flags: Vec<String> = words.map(flag).collect::<Result<_>>()?;
    let parsed = AsFlags::try_parse_from([String::new(), algorithm].into_iter().chain(flags));
    let AsFlags { solver, fill } = parsed.map_err(refusal)?;
    let mut options = solver.options();
    // Cut short, any other would be finished by greedy, and no longer be itself.
    let takes_limits =
        options.is_search() || matches!(options.algorithm, Algorithm::Fish | Algorithm::Genetic);
    match (takes_limits, options.effort.is_some() || options.time_limit.is_some()) {
        (true, false) => (options.effort, options.time_limit) = (shared.effort, shared.time_limit),
        (false, true) => {
            return Err(Error::new("only the searches, fish and genetic take a limit"));
        }
        _ => {}
    }
    options.unit_cost = shared.unit_cost;
    options.check()?;
    Ok(Method::BuiltIn { options: Box::new(options), fill })
}

fn flag(option: &str) -> Result<String> {
    let short = option.strip_prefix("fish-").unwrap_or(option);
    let key = short.split('=').next().unwrap_or_default();
    match (FISH_OPTIONS.contains(&key), OPTIONS.contains(&key)) {
        (true, _) => Ok(format!("--fish-{short}")),
        (_, true) => Ok(format!("--{option}")),
        _ => Err(Error::new(format!("{} is no option of an algorithm", quoted(option))).fix(
            format!("there are {}, and for fish {}", OPTIONS.join(", "), FISH_OPTIONS.join(", ")),
        )),
    }
}

fn refusal(error: clap::Error) -> Error {
    Error::new(super::cause_of(&error))
        .fix("write algorithms like greedy,greedy:no-simplify,big=fish:count=50,rules")
}

pub fn external(text: &str) -> Result<Entrant> {
    let parts = text.split_once('=').map(|(name, command)| (name.trim(), command.trim()));
    let (name, command) = parts.filter(|(_, command)| !command.is_empty()).ok_or_else(|| {
        Error::new(format!("{} is not NAME=COMMAND", quoted(text)))
            .fix("write it like --external 'mine=python3 reduce.py'")
    })?;
    Ok(Entrant { name: name.into(), method: Method::External { command: command.into() } })
}

/// The baseline's name, once it is clear that names tell the entrants apart.
pub fn baseline(entrants: &[Entrant], stated: Option<String>) -> Result<String> {
    let names: Vec<&str> = entrants.iter().map(|entrant| entrant.name.as_str()).collect();
    let unclear =
        names.iter().enumerate().find(|&(at, name)| name.is_empty() || names[..at].contains(name));
    if let Some((_, name)) = unclear {
        return Err(Error::new(format!("the name {} does not tell one algorithm", quoted(name)))
            .fix("give each a label of its own, as in again=greedy"));
    }
    let name = stated.unwrap_or_else(|| names[0].to_owned());
    if !names.contains(&name.as_str()) {
        return Err(Error::new(format!("the baseline {} is not being compared", quoted(name)))
            .fix(format!("choose from {}", names.join(", "))));
    }
    Ok(name)
}

//! The search for every branch: each that is still missing becomes a target in turn.

use rustc_hash::FxHashSet;

use super::achieved::Achieved;
use super::archive::{BranchArchive, BranchProgress, NearestRun};
use super::decisions::Decisions;
use super::fitness::{Fitness, FitnessScore};
use super::ranges::Coordinates;
use super::run::{Branch, Execution};
use super::search::InputSearch;
use crate::error::Result;

/// Inputs that are drawn before the first target, so that there is a choice to reduce.
const FIRST_SAMPLE: usize = 200;
/// A jump moves one number by the branch distance. That meets `x == 123456789` at once, where a
/// swarm needs thousands of calls.
const MOST_JUMPS: usize = 10;

pub fn cover(
    search: &mut InputSearch<'_>,
    function: &str,
    on_progress: &dyn Fn(usize, usize),
) -> Result<(Vec<Coordinates>, Achieved)> {
    let mut archive = BranchArchive::new(search.subject.decisions.len());
    let mut sampled = 0;
    search.pursue(None, |point, run| {
        archive.note(point, run);
        sampled += 1;
        (sampled < FIRST_SAMPLE).then_some(FitnessScore::WORST)
    })?;
    let mut tried = FxHashSet::default();
    loop {
        let wanted = wanted(&search.subject.decisions, function, &archive);
        let progress = |branch: &Branch| &archive.branches[branch.index()];
        let missing: Vec<_> = wanted.iter().filter(|branch| !progress(branch).is_reached).collect();
        on_progress(wanted.len() - missing.len(), wanted.len());
        let untried = missing.iter().filter(|branch| !tried.contains(**branch));
        let next = untried
            .filter_map(|&&branch| Some((branch, progress(&branch).witness.clone()?)))
            .next();
        if let Some((branch, witness)) = next {
            tried.insert(branch);
            approach(search, &mut archive, branch, witness)?;
        } else if !stumble(search, &mut archive, &wanted)? {
            break;
        }
    }
    let wanted = wanted(&search.subject.decisions, function, &archive);
    let (kept, is_minimum) = archive.reduced()?;
    let (inputs, expected) = kept.into_iter().unzip();
    let branches =
        wanted.into_iter().map(|branch| (branch, archive.branches[branch.index()].clone()));
    let (branches, candidates) = (branches.collect(), archive.candidates());
    Ok((inputs, Achieved::Branches { branches, expected, candidates, is_minimum }))
}

fn approach(
    search: &mut InputSearch<'_>,
    archive: &mut BranchArchive,
    branch: Branch,
    mut witness: NearestRun,
) -> Result<()> {
    let fitness = search.settings.fitness;
    let is_guided = fitness != Fitness::Random;
    for _ in (0..MOST_JUMPS).filter(|_| is_guided) {
        let mut points = search.space.around(&witness.point, witness.gap);
        points.truncate(search.settings.evaluations as usize / MOST_JUMPS);
        points.iter().zip(search.probe(&points)?).for_each(|(at, run)| archive.note(at, &run));
        match &archive.branches[branch.index()] {
            BranchProgress { is_reached: true, .. } => return Ok(()),
            BranchProgress { witness: Some(closer), .. } if closer.score < witness.score => {
                witness = closer.clone()
            }
            _ => break,
        }
    }
    search.pursue(is_guided.then_some(witness.point), |point, run| {
        archive.note(point, run);
        let is_missing = !archive.branches[branch.index()].is_reached;
        is_missing.then(|| score(fitness, branch, &witness.target, run))
    })
}

/// Nothing leads to a decision that no call has made, such as an `except`, so one blind search
/// serves them all. Returns whether it found any.
fn stumble(
    search: &mut InputSearch<'_>,
    archive: &mut BranchArchive,
    wanted: &[Branch],
) -> Result<bool> {
    let mut unmade: Vec<_> = wanted.iter().map(|branch| branch.decision()).collect();
    unmade.retain(|&decision| !archive.is_made(decision));
    let has_found =
        |archive: &BranchArchive| unmade.iter().any(|&decision| archive.is_made(decision));
    if !unmade.is_empty() {
        search.pursue(None, |point, run| {
            archive.note(point, run);
            (!has_found(archive)).then_some(FitnessScore::WORST)
        })?;
    }
    Ok(has_found(archive))
}

/// Any way to the decision will do. Only a run that does not get there is judged by the path.
fn score(fitness: Fitness, branch: Branch, target: &[Branch], run: &Execution) -> FitnessScore {
    if fitness == Fitness::Random || run.steps.is_empty() && run.ending.is_err() {
        return FitnessScore::WORST;
    }
    let misses =
        run.steps.iter().filter(|step| step.branch == branch.other()).map(FitnessScore::at);
    match misses.reduce(|best, score| if score < best { score } else { best }) {
        Some(score) => score,
        // It took the branch, and did not end.
        None if run.steps.iter().any(|step| step.branch == branch) => FitnessScore::WORST,
        None => fitness.score(target, run),
    }
}

/// The branches of the function, and of each other one in which a call has made a decision.
fn wanted(decisions: &Decisions, function: &str, archive: &BranchArchive) -> Vec<Branch> {
    let made = (0..decisions.len()).filter(|&decision| archive.is_made(decision));
    let entered: FxHashSet<_> = made.map(|at| decisions.function(at)).chain([function]).collect();
    let mut branches = decisions.branches();
    branches.retain(|branch| entered.contains(decisions.function(branch.decision())));
    branches
}

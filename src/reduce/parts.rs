//! Solves and bounds the parts of the core, side by side.

use rayon::prelude::*;

use super::core::Core;
use super::{Algorithm, Options, Phases};
use crate::problem::{Model, Problem, Solution};
use crate::search::{BranchAndBound, Standing};
use crate::select::{Greedy, Hgs, Picker, School, alternate};
use crate::simplify::{Rules, Simplifier};
use crate::stop::Stop;

/// A part, and its share of every budget.
struct Job<'c> {
    index: usize,
    model: &'c Model,
    share: f64,
}

pub fn solve(core: &Core, options: &Options, phases: &mut Phases, stop: Stop<'_>) -> Vec<Standing> {
    let jobs = jobs(core);
    let suites =
        phases.time("select", || jobs.par_iter().map(|j| select(j, options, stop)).collect());
    let mut standings = phases.time("bound", || bound(core, &jobs, suites, stop));
    if options.algorithm == Algorithm::Auto {
        phases.time("search", || {
            jobs.par_iter()
                .zip(&mut standings)
                .filter(|(_, standing)| !standing.is_proven())
                .for_each(|(job, standing)| {
                    let mut search = BranchAndBound::new(job.model, standing);
                    let first_cost = standing.best.cost;
                    let bound = search.run(&mut standing.best, job.ticks(options), stop);
                    standing.bound = standing.bound.max(bound);
                    if standing.best.cost < first_cost {
                        standing.raise_weights(job.model, job.share, stop);
                    }
                });
        });
    }
    standings
}

/// Bounds for a suite that was selected without the core.
pub fn bound_only(core: &Core, stop: Stop<'_>) -> Vec<Standing> {
    let jobs = jobs(core);
    let greedy = Options { algorithm: Algorithm::Greedy, ..Options::default() };
    bound(core, &jobs, jobs.par_iter().map(|job| select(job, &greedy, stop)).collect(), stop)
}

fn jobs(core: &Core) -> Vec<Job<'_>> {
    let hits: u64 = core.parts.iter().map(|part| part.model.hits()).sum();
    let models = core.parts.iter().map(|part| &part.model).enumerate();
    models
        .map(|(index, model)| Job { index, model, share: model.hits() as f64 / hits as f64 })
        .collect()
}

impl Job<'_> {
    fn ticks(&self, options: &Options) -> u64 {
        (options.ticks() as f64 * self.share) as u64
    }

    fn alternate_with(
        &self,
        mut problem: Problem<'_>,
        picker: &mut impl Picker,
        stop: Stop<'_>,
    ) -> Solution {
        let mut simplifier = Simplifier::new(&problem, Rules::ALL);
        simplifier.settle(&problem);
        alternate(&mut problem, &mut simplifier, picker, stop);
        problem.kept().clone().pruned(self.model, 0)
    }
}

fn select(job: &Job<'_>, options: &Options, stop: Stop<'_>) -> Solution {
    let problem = Problem::new(job.model);
    match options.algorithm {
        Algorithm::Fish => {
            let (worker, ticks) = (job.index as u64, job.ticks(options));
            let mut school = School::new(options.fish, options.seed, worker, ticks, stop);
            let last = job.alternate_with(problem, &mut school, stop);
            school.best(last).pruned(job.model, 0)
        }
        Algorithm::Hgs => {
            let mut hgs = Hgs::new(&problem);
            job.alternate_with(problem, &mut hgs, stop)
        }
        _ => {
            let mut greedy = Greedy::new(&problem);
            job.alternate_with(problem, &mut greedy, stop)
        }
    }
}

fn bound(core: &Core, jobs: &[Job<'_>], suites: Vec<Solution>, stop: Stop<'_>) -> Vec<Standing> {
    let stand = |(job, suite): (&Job<'_>, Solution)| {
        let mut standing = Standing::new(job.model, suite, core.scale);
        standing.raise_weights(job.model, job.share, stop);
        standing
    };
    jobs.par_iter().zip(suites).map(stand).collect()
}

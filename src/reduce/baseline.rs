//! Runs an algorithm as it was published, on the whole matrix.

use super::core::with_forced_kept;
use super::{Algorithm, Options};
use crate::bits::TestId;
use crate::problem::Task;
use crate::select::{Hgs, School, Tally, ge, gre, pick_all};
use crate::simplify::{Removed, Rules, Simplifier, merge_requirements};
use crate::stop::Stop;

pub fn select(task: &Task<'_>, options: &Options, stop: Stop<'_>) -> Vec<TestId> {
    let tally = match options.algorithm {
        Algorithm::Greedy => Tally::new(task, 0).greedy(stop),
        Algorithm::Sequential => Tally::new(task, 0).filter(),
        Algorithm::Ge => ge(task, stop),
        _ => return with_columns(task, options, stop),
    };
    tally.kept.iter().collect()
}

fn with_columns(task: &Task<'_>, options: &Options, stop: Stop<'_>) -> Vec<TestId> {
    // Merged requirements count their copies, so merging changes no pick.
    let tests = task.eligible().collect();
    let root = merge_requirements(task, tests, &mut Removed::default());
    let mut problem = with_forced_kept(&root, task);
    match options.algorithm {
        Algorithm::Fish => {
            let school = School::new(options.fish, options.seed, 0, options.ticks(), stop);
            return root.outer_tests(&school.swim_once(&problem).tests);
        }
        Algorithm::Hgs => {
            Simplifier::new(&problem, Rules::ESSENTIAL).run(&mut problem, stop);
            let mut hgs = Hgs::new(&problem);
            pick_all(&mut problem, &mut hgs, stop);
        }
        _ => gre(&mut problem, stop),
    }
    root.outer_tests(&problem.completed().tests)
}

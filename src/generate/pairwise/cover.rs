//! Covers the sets of a space part by part, and has the rows checked.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::check::check;
use super::meter::{PairwiseMeter, Stake};
use super::part::{PartRows, Subspace};
use super::space::{Assignment, Level, PairwiseFailure, Row, Space, extends, filled};

#[derive(Default)]
struct Job {
    sets: Vec<usize>,
    seeds: Vec<usize>,
    tuples: usize,
}

/// The rows of the seeds come first, and those with an invalid value last.
pub fn cover(
    space: &Space,
    sets: &[Vec<usize>],
    seeds: &[Row],
    meter: &PairwiseMeter,
) -> Result<PartRows, PairwiseFailure> {
    let jobs = jobs(space, sets, seeds);
    let mut whole = PartRows { seed_rows: vec![None; seeds.len()], ..PartRows::default() };
    let (mut meter, mut tuples) = (*meter, jobs.values().map(|job| job.tuples).sum());
    for (invalid, job) in jobs {
        let job_seeds: Vec<&Row> = job.seeds.iter().map(|&seed| &seeds[seed]).collect();
        let share = meter.share(job.tuples, tuples);
        let part = Subspace::new(space, invalid).cover(sets, &job.sets, &job_seeds, &share)?;
        for (&seed, row) in job.seeds.iter().zip(part.seed_rows) {
            whole.seed_rows[seed] = row.map(|row| whole.rows.len() + row);
        }
        whole.rows.extend(part.rows);
        whole.ruled_out.extend(part.ruled_out);
        whole.covered += part.covered;
        whole.bound += part.bound;
        whole.unseeded_bound += part.unseeded_bound;
        whole.ticks_spent += part.ticks_spent;
        meter.ticks = meter.ticks.saturating_sub(part.ticks_spent);
        meter.stake = Stake::EarlierWork;
        tuples -= job.tuples;
    }
    whole.ruled_out.sort_unstable();
    put_seeds_first(&mut whole);
    let seeded = seeds.iter().zip(&whole.seed_rows);
    let seeded: Vec<(&Row, usize)> = seeded.filter_map(|(seed, &row)| Some((seed, row?))).collect();
    check(space, sets, &whole.rows, &whole.ruled_out, &seeded).map_err(PairwiseFailure::Fault)?;
    Ok(whole)
}

/// By invalid value. A seed with two of those belongs to no job.
fn jobs(space: &Space, sets: &[Vec<usize>], seeds: &[Row]) -> BTreeMap<Option<Assignment>, Job> {
    let invalid_cells = |column: usize| -> Vec<Assignment> {
        let cells = (0..space.columns[column].size() as Level).map(|value| (column, value));
        cells.filter(|&cell| space.is_invalid(cell)).collect()
    };
    let invalid: Vec<Vec<Assignment>> = (0..space.columns.len()).map(invalid_cells).collect();
    let valid = |column: usize| space.columns[column].size() - invalid[column].len();
    let mut jobs = BTreeMap::from([(None, Job::default())]);
    for (number, set) in sets.iter().enumerate() {
        let tuples: usize = set.iter().map(|&column| valid(column)).product();
        for cell in set.iter().flat_map(|&column| &invalid[column]).copied().map(Some).chain([None])
        {
            let job = jobs.entry(cell).or_default();
            job.sets.push(number);
            job.tuples += tuples / cell.map_or(1, |(column, _)| valid(column));
        }
    }
    for (number, seed) in seeds.iter().enumerate() {
        let mut invalid = filled(seed).filter(|&cell| space.is_invalid(cell));
        if let (cell, None) = (invalid.next(), invalid.next()) {
            jobs.entry(cell).or_default().seeds.push(number);
        }
    }
    jobs
}

fn put_seeds_first(covering: &mut PartRows) {
    let mut rows: Vec<Option<Row>> = covering.rows.drain(..).map(Some).collect();
    for place in covering.seed_rows.iter_mut().flatten() {
        covering.rows.extend(rows[*place].take());
        *place = covering.rows.len() - 1;
    }
    covering.rows.extend(rows.into_iter().flatten());
}

/// The seeds that get a row, and the numbers of those that no valid row extends.
pub fn usable_seeds(
    space: &Space,
    seeds: &[Row],
    meter: &PairwiseMeter,
) -> Result<(Vec<Row>, Vec<usize>), PairwiseFailure> {
    let mut is_usable = vec![false; seeds.len()];
    for (invalid, job) in
        jobs(space, &[], seeds).into_iter().filter(|(_, job)| !job.seeds.is_empty())
    {
        let job_seeds: Vec<&Row> = job.seeds.iter().map(|&seed| &seeds[seed]).collect();
        let answers = Subspace::new(space, invalid).admits(&job_seeds, meter)?;
        job.seeds.iter().zip(answers).for_each(|(&seed, answer)| is_usable[seed] = answer);
    }
    let (usable, skipped): (Vec<usize>, _) = (0..seeds.len()).partition(|&seed| is_usable[seed]);
    Ok((essential(&usable.iter().map(|&seed| seeds[seed].clone()).collect::<Vec<_>>()), skipped))
}

pub fn distinct(rows: &[Row]) -> Vec<Row> {
    let mut seen = FxHashSet::default();
    rows.iter().filter(|&row| seen.insert(row)).cloned().collect()
}

/// The seeds that need a row of their own: those that have a value, and that no other extends.
pub fn essential(seeds: &[Row]) -> Vec<Row> {
    let seeds = distinct(seeds);
    let counts: Vec<usize> = seeds.iter().map(|seed| filled(seed).count()).collect();
    let most = counts.iter().copied().max().unwrap_or(0);
    let is_implied = |at: usize| {
        let is_fuller =
            |other: usize| counts[other] > counts[at] && extends(&seeds[other], &seeds[at]);
        counts[at] == 0 || counts[at] < most && (0..seeds.len()).any(is_fuller)
    };
    (0..seeds.len()).filter(|&at| !is_implied(at)).map(|at| seeds[at].clone()).collect()
}

//! Joins several inputs by test name.

use rustc_hash::FxHashMap;

use super::clocks::JoinedClock;
use super::titled::{self, CollectedTitles};
use super::{Format, ReadOptions};
use crate::bits::{Per, RequirementId, Sets, TestId, ids};
use crate::error::{Error, Result};
use crate::matrix::{CostKind, Matrix, MatrixBuilder, Place, Status, TimeUnit};
use crate::message::{Warning, quoted};

pub struct NamedMatrix {
    pub name: String,
    pub format: Format,
    pub matrix: Matrix,
}

/// Each input's requirements by their ids in the joined matrix.
type Renumbering = Per<RequirementId, RequirementId>;

/// The first input that has some label and place, and its requirements with them.
type FirstSeen = (usize, Vec<RequirementId>);

pub fn join(mut inputs: Vec<NamedMatrix>, options: &ReadOptions) -> Result<Matrix> {
    if inputs.len() <= 1 {
        return inputs.pop().map(|only| only.matrix).ok_or_else(|| Error::new("no input"));
    }
    let mut builder = MatrixBuilder::new();
    let renumberings = match options.shards {
        true => united_requirements(&inputs, &mut builder)?,
        false => added_requirements(&inputs, &mut builder),
    };
    // For each joined test, its rows: the input and the id there.
    let mut rows_of: Per<TestId, Vec<(usize, TestId)>> = Per::default();
    let collected = CollectedTitles::among(inputs.iter().map(|input| &input.matrix));
    let mut unmatched = Vec::new();
    let mut clocks = JoinedClock::default();
    for (index, (input, renumbering)) in inputs.iter().zip(&renumberings).enumerate() {
        let matrix = &input.matrix;
        let tests = collected.add_tests(matrix, &mut builder);
        unmatched.extend(collected.warning(matrix).map(|warning| warning.of(&input.name)));
        tests.entries().for_each(|(row, &test)| rows_of.grown_to(test).push((index, row)));
        copy_details(matrix, &tests, renumbering, &mut builder);
        clocks.add(matrix.details.clock.as_ref(), &tests);
    }
    builder.details.test_files = titled::test_files(inputs.iter().map(|input| &input.matrix));
    builder.details.clock = clocks.joined;
    for (test, rows) in rows_of.entries() {
        let matrices = || rows.iter().map(|&(index, row)| (&inputs[index].matrix, row));
        if matrices().any(|(matrix, row)| matrix.rows.size(row) > 0)
            && !matrices().any(|(matrix, row)| matrix.has_own_hits(row))
        {
            builder.details.test_mut(test).has_only_import_hits = true;
        }
    }
    let mut warnings =
        Warning::merged(inputs.iter().map(|input| (input.name.as_str(), input.matrix.warnings())));
    warnings.extend(unmatched);
    warnings.extend(strangers(&inputs, &rows_of, options.shards));
    if options.costs.is_none() && options.cost.is_none() {
        warnings.extend(join_costs(&inputs, &rows_of, options.shards, &mut builder));
    }
    let mut rows = Sets::new(builder.requirement_count());
    for own_rows in rows_of.iter() {
        let mut hits = Vec::new();
        for &(index, row) in own_rows {
            let (matrix, joined) = (&inputs[index].matrix, &renumberings[index]);
            // A weak hit says nothing more once another shard has run that mutant.
            let counts = |&at: &RequirementId| {
                !matrix.is_unconfirmed(at)
                    || builder.details.status(joined[at]) == Some(Status::NotRun)
            };
            hits.extend(matrix.rows.get(row).iter().filter(counts).map(|at| joined[at]));
        }
        rows.push_unsorted(&mut hits);
    }
    let is_truncated = inputs.iter().any(|input| input.matrix.is_truncated);
    let mut matrix = builder.build_with_rows(rows)?.described(description(&inputs, options.shards));
    matrix.time_unit = time_unit(&inputs);
    let kinds = || inputs.iter().flat_map(|input| &input.matrix.costs).map(|costs| costs.kind);
    if let Some(costs) = &mut matrix.costs
        && kinds().all(CostKind::is_time)
    {
        costs.kind = kinds().find(|&kind| kind == CostKind::Seconds).unwrap_or(CostKind::Measured);
    }
    let kills = inputs.iter().filter_map(|input| input.matrix.kills).min();
    let omits_idle_tests = inputs.iter().any(|input| input.matrix.omits_idle_tests);
    let is_read_anew = inputs.iter().any(|input| input.matrix.is_read_anew);
    Ok(Matrix { warnings, is_truncated, kills, omits_idle_tests, is_read_anew, ..matrix })
}

/// Equal labels in different inputs are different requirements, so each is told by its input's
/// number. File names would tie a stored result to the folder that it was made in.
fn added_requirements(inputs: &[NamedMatrix], builder: &mut MatrixBuilder) -> Vec<Renumbering> {
    let add = |(number, input): (usize, &NamedMatrix)| {
        input
            .matrix
            .requirements()
            .map(|label| builder.new_requirement(&format!("[{number}] {label}")))
            .collect()
    };
    (1..).zip(inputs).map(add).collect()
}

fn united_requirements(
    inputs: &[NamedMatrix],
    builder: &mut MatrixBuilder,
) -> Result<Vec<Renumbering>> {
    let mut known: FxHashMap<(&str, Option<Place<'_>>), FirstSeen> = FxHashMap::default();
    let mut renumberings: Vec<Renumbering> = Vec::new();
    for (index, NamedMatrix { name, format, matrix }) in inputs.iter().enumerate() {
        let refusal = |why: String| {
            Error::new(why)
                .in_file(name)
                .fix("without --shards the requirements add up, which loses nothing")
        };
        if matrix.has_only_own_ids || matches!(format, Format::Scp | Format::Rail | Format::Hgr) {
            return Err(refusal(
                "its requirements have only numbers of its own, which cannot be matched".into(),
            ));
        }
        // Only where two inputs list the same requirements does the position tell equal labels apart.
        let same_list = inputs[..index]
            .iter()
            .position(|other| other.matrix.requirements().eq(matrix.requirements()));
        if let Some(other) = same_list {
            renumberings.push(renumberings[other].clone());
            continue;
        }
        let mut renumbering = Renumbering::default();
        let mut matched = rustc_hash::FxHashSet::default();
        for requirement in ids(matrix.requirements.len()) {
            let label = matrix.requirements.get(requirement);
            let (first, equals) = known
                .entry((label, matrix.details.place(requirement)))
                .or_insert((index, Vec::new()));
            if *first == index {
                equals.push(builder.new_requirement(label));
            } else if equals.len() > 1 || !matched.insert(equals[0]) {
                return Err(refusal(format!(
                    "several requirements are labelled {}, so the shards cannot be matched",
                    quoted(label)
                )));
            }
            renumbering.extend(equals.last());
        }
        renumberings.push(renumbering);
    }
    Ok(renumberings)
}

fn copy_details(
    from: &Matrix,
    tests: &Per<TestId, TestId>,
    requirements: &Renumbering,
    builder: &mut MatrixBuilder,
) {
    for (row, facts) in from.details.tests() {
        builder.details.test_mut(tests[row]).absorb(facts, |other| tests[other]);
    }
    if from.reach.is_some() {
        for (row, &test) in tests.entries() {
            builder.reach_of(test).extend(from.reach_of(row).iter().map(|at| requirements[at]));
        }
    }
    let details = &mut builder.details;
    details.cargo_runs.extend_from_slice(&from.details.cargo_runs);
    details.sources.extend(from.details.sources.clone());
    for (&mutant, survival) in &from.details.survivals {
        let mut survival = survival.clone();
        survival.infected.iter_mut().flatten().for_each(|test| *test = tests[*test]);
        let earlier = details.survivals.remove(&requirements[mutant]).and_then(|it| it.infected);
        if let Some(infected) = &mut survival.infected {
            infected.extend(earlier.into_iter().flatten());
            infected.sort_unstable();
            infected.dedup();
        }
        details.survivals.insert(requirements[mutant], survival);
    }
    details
        .pairs
        .extend(from.details.renumbered_pairs(|requirement| Some(requirements[requirement])));
    for (requirement, &joined) in requirements.entries() {
        if let Some(place) = from.details.place(requirement) {
            details.set_place(joined, place);
        }
        if let Some(anchor) = from.details.anchor(requirement) {
            details.set_anchor(joined, anchor);
        }
        if let Some(status) = from.details.status(requirement).max(details.status(joined)) {
            details.set_status(joined, status);
        }
        if from.details.runs_on_import(requirement) {
            details.set_runs_on_import(joined);
        }
        // Each shard that detected the mutant has a detector among its suspects, so one will do.
        if let Some(suspects) = from.details.suspects(requirement) {
            details.set_suspects(joined, suspects.renumbered(|test| tests[test]));
        }
    }
}

/// Seconds, unless all inputs have another.
fn time_unit(inputs: &[NamedMatrix]) -> TimeUnit {
    let has_times =
        |it: &&NamedMatrix| it.matrix.costs.is_some() || it.matrix.time_unit != TimeUnit::SECONDS;
    let mut units = inputs.iter().filter(has_times).map(|input| input.matrix.time_unit);
    units.next().filter(|&first| units.all(|unit| unit == first)).unwrap_or(TimeUnit::SECONDS)
}

/// A test runs once however many inputs have it, so its costs are not added: the largest counts.
fn join_costs(
    inputs: &[NamedMatrix],
    rows_of: &Per<TestId, Vec<(usize, TestId)>>,
    are_shards: bool,
    builder: &mut MatrixBuilder,
) -> Vec<Warning> {
    let unit = time_unit(inputs);
    let cost = |matrix: &Matrix, test| {
        let cost = matrix.costs.as_ref()?.of(test);
        Some(if matrix.time_unit == unit { cost } else { matrix.time_unit.to_seconds(cost) })
    };
    let mut differing = Vec::new();
    let mut costs = Per::default();
    for (test, rows) in rows_of.entries() {
        let stated = || rows.iter().filter_map(|&(index, row)| cost(&inputs[index].matrix, row));
        if stated().min() != stated().max() {
            differing.push(builder.test_name(test));
        }
        costs.push(stated().max());
    }
    let mut warnings = Vec::new();
    // Each shard of a mutation run times the whole suite, and no two timings are the same.
    let mut kinds = inputs.iter().filter_map(|input| Some(input.matrix.costs.as_ref()?.kind));
    let is_noise = are_shards && kinds.all(|kind| kind == CostKind::Measured);
    if !differing.is_empty() && !is_noise {
        let (count, names) =
            (crate::message::counted(differing.len(), "test"), crate::message::examples(differing));
        warnings.push(Warning::new(
            "differing-costs",
            format!("the inputs differ on the cost of {count}, and the largest counts: {names}; --costs gives one set of times for all"),
        ));
    }
    if let Some((costs, warning)) =
        super::costs::with_median(&costs, |test| builder.test_name(test))
    {
        warnings.extend(warning);
        costs.entries().for_each(|(test, &cost)| *builder.cost_of(test) = Some(cost));
    }
    warnings
}

/// Shards may well share no test. Different measures of one suite should.
fn strangers(
    inputs: &[NamedMatrix],
    rows_of: &Per<TestId, Vec<(usize, TestId)>>,
    are_shards: bool,
) -> Vec<Warning> {
    let mut is_alone = vec![!are_shards; inputs.len()];
    rows_of
        .iter()
        .filter(|rows| rows.len() > 1)
        .flatten()
        .for_each(|&(index, _)| is_alone[index] = false);
    let warning = |(input, _): (&NamedMatrix, bool)| {
        let example = quoted(input.matrix.tests().next()?);
        Some(Warning::new(
            "no-shared-tests",
            format!(
                "{} shares no test with another input, so names like {example} may be spelled differently; if the inputs are parts of one run, use --shards",
                input.name,
            ),
        ))
    };
    inputs.iter().zip(is_alone).filter(|(_, is_alone)| *is_alone).filter_map(warning).collect()
}

fn description(inputs: &[NamedMatrix], are_shards: bool) -> String {
    if are_shards {
        let mut kinds: Vec<&str> =
            inputs.iter().map(|input| input.matrix.understood_as.as_str()).collect();
        kinds.sort_unstable();
        kinds.dedup();
        return format!("{} shards of one run: {}", inputs.len(), kinds.join("; "));
    }
    let each = (1..).zip(inputs).map(|(number, input)| {
        format!("[{number}] {}, {}", input.name, input.matrix.understood_as)
    });
    format!("{} inputs joined by test name: {}", inputs.len(), each.collect::<Vec<_>>().join("; "))
}

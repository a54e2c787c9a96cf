//! Sub-models: each gets few rows of its own, which then count as the values of one column.

use super::cover;
use super::meter::{PairwiseMeter, Stake};
use super::part::PartRows;
use super::plan::{Bundle, PairwisePlan};
use super::sets::ColumnSets;
use super::space::{FREE, Level, PairwiseFailure, Row, Rule, Space, extends};
use super::units::{ColumnGroup, upper_space};

pub fn cover(
    plan: &PairwisePlan,
    seeds: &[Row],
    meter: &PairwiseMeter,
) -> Result<PartRows, PairwiseFailure> {
    let PairwisePlan { space, bundles, .. } = plan;
    let (mut meter, mut units) = (*meter, Vec::new());
    for (done, bundle) in bundles.iter().enumerate() {
        // A row saved here saves many in the end, so these get most of the effort.
        let share = meter.share(2, 2 * (bundles.len() - done) + 1);
        let (unit, spent) = bundled(plan, bundle, seeds, &share)?;
        units.push(unit);
        meter.ticks = meter.ticks.saturating_sub(spent);
    }
    for &(column, order) in &plan.loose {
        let rows: Vec<Row> =
            (0..space.columns[column].size() as Level).map(|at| vec![at]).collect();
        units.push(ColumnGroup { columns: vec![column], bound: rows.len(), rows, order });
    }
    let rows = combine(space, &units, seeds, &meter.share(4, 5))?;
    meter.stake = Stake::EarlierWork;

    // Constraints between units can leave a valid tuple or a seed with no place among these rows.
    let place = |seed: &Row| rows.iter().find(|row| extends(row, seed)).unwrap_or(seed).clone();
    let start: Vec<Row> = seeds.iter().map(place).chain(rows.iter().cloned()).collect();
    let mut covering =
        cover::cover(space, &plan.sets, &cover::distinct(&start), &meter.share(1, 5))?;
    covering.bound = covering.unseeded_bound.max(product_bound(plan, &units));
    Ok(covering)
}

fn bundled(
    plan: &PairwisePlan,
    bundle: &Bundle,
    seeds: &[Row],
    meter: &PairwiseMeter,
) -> Result<(ColumnGroup, u64), PairwiseFailure> {
    let Bundle { columns, sets } = bundle;
    let restricted = |seed: &Row| -> Row {
        (0..seed.len()).map(|at| if columns.contains(&at) { seed[at] } else { FREE }).collect()
    };
    let seeds = cover::essential(&seeds.iter().map(restricted).collect::<Vec<_>>());
    let covering = cover::cover(&plan.space, sets, &seeds, meter)?;
    let (order, bound) = (plan.strength, covering.unseeded_bound);
    let mut unit = ColumnGroup { columns: columns.clone(), rows: Vec::new(), order, bound };
    unit.rows =
        cover::distinct(&covering.rows.iter().map(|row| unit.project(row)).collect::<Vec<_>>());
    Ok((unit, covering.ticks_spent))
}

/// Whole rows that cover the combinations of the units' rows.
fn combine(
    space: &Space,
    units: &[ColumnGroup],
    seeds: &[Row],
    meter: &PairwiseMeter,
) -> Result<Vec<Row>, PairwiseFailure> {
    let upper = upper_space(space, units);
    let sizes = upper.sizes();
    let mut sets = ColumnSets::new(&sizes);
    sets.by_orders(&units.iter().map(|unit| unit.order).collect::<Vec<_>>())?;
    let lift = |seed: &Row| -> Row {
        let value = |unit: &ColumnGroup| {
            let projected = Some(unit.project(seed))
                .filter(|projected| projected.iter().any(|&cell| cell != FREE))?;
            unit.rows.iter().position(|row| extends(row, &projected))
        };
        units.iter().map(|unit| value(unit).map_or(FREE, |at| at as Level)).collect()
    };
    let seeds = cover::essential(&seeds.iter().map(lift).collect::<Vec<_>>());
    let rows = match cover::cover(&upper, &sets.finish(), &seeds, meter) {
        Err(PairwiseFailure::Contradiction { .. }) => Vec::new(),
        covering => covering?.rows,
    };
    let expand = |choices: &Row| {
        let mut row = vec![FREE; space.columns.len()];
        for (unit, &choice) in units.iter().zip(choices) {
            let cells = unit.columns.iter().zip(&unit.rows[choice as usize]);
            cells.for_each(|(&column, &value)| row[column] = value);
        }
        row
    };
    Ok(rows.iter().map(expand).collect())
}

/// If nothing ties one unit to another, every combination of their rows is needed.
fn product_bound(plan: &PairwisePlan, units: &[ColumnGroup]) -> usize {
    let Space { columns, rules } = &plan.space;
    let holds =
        |unit: &ColumnGroup, rule: &Rule| rule.scope.iter().all(|at| unit.columns.contains(at));
    let is_bundled = |rule: &Rule| units[..plan.bundles.len()].iter().any(|unit| holds(unit, rule));
    let is_plain = units.iter().map(|unit| unit.columns.len()).sum::<usize>() == columns.len()
        && rules.iter().all(is_bundled)
        && !plan.space.has_invalid();
    let combined = units.iter().filter(|unit| is_plain && unit.order == plan.strength);
    let mut bounds: Vec<usize> = combined.map(|unit| unit.bound).collect();
    bounds.sort_unstable();
    bounds.iter().rev().take(plan.strength).product()
}

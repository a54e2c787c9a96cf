//! The corner of a matrix that suitecut writes, which keeps its names from being taken for more.

use super::guard::escaped;
use super::heading::{self, Heading, Side};
use super::likeness::{self, MOST_NAMES};
use super::{keywords, properties};
use crate::bits::{Id, RequirementId, TestId};
use crate::matrix::{Cost, Matrix};

pub fn corner(matrix: &Matrix, tests: &[TestId]) -> &'static str {
    let label = |at| matrix.requirements.get(RequirementId::new(at));
    let labels: Vec<&str> = properties::at_edges(matrix.requirements.len()).map(label).collect();
    let headings = || labels.iter().map(|label| Heading::of(&escaped(label)));
    let names: Vec<&str> = tests.iter().map(|&test| matrix.tests.get(test)).collect();
    let has_heading = headings().any(|heading| heading.side().is_some())
        || (!labels.is_empty()
            && matrix.costs.is_some()
            && headings().all(|it| it != Heading::Unknown))
        || matrix.requirements().any(|label| heading::is_cost(label) && label.len() > "cost".len());
    let looks_like = |side| move |name: &str| likeness::of(name.as_bytes()) == Some(side);
    let looks_turned = names.iter().copied().take(MOST_NAMES).any(looks_like(Side::Requirement))
        && matrix
            .requirements()
            .filter(|it| !it.is_empty())
            .take(MOST_NAMES)
            .any(looks_like(Side::Test));
    let is_doubtful = has_heading
        || looks_turned
        || [&names, &labels].iter().any(|names| !properties::among(names).is_empty())
        || has_false_total(matrix, tests);
    if is_doubtful { keywords::LITERAL_CORNER } else { "test" }
}

/// A test with a name such as `sum`, which hits or costs what all the others do together.
fn has_false_total(matrix: &Matrix, tests: &[TestId]) -> bool {
    let is_total = |&test: &TestId| keywords::is_total(matrix.tests.get(test));
    let totals: Vec<TestId> = tests.iter().copied().filter(is_total).collect();
    let all_costs = matrix.costs.as_ref().filter(|_| !totals.is_empty()).map(|costs| {
        (costs, tests.iter().map(|&test| costs.of(test)).fold(Cost::default(), Cost::plus))
    });
    let others = tests.iter().filter(|test| !totals.is_empty() && !is_total(test));
    let largest = others.map(|&test| matrix.rows.size(test)).max().unwrap_or(0);
    totals.into_iter().any(|total| {
        matrix.rows.size(total) >= largest
            || all_costs.is_some_and(|(costs, sum)| costs.of(total).times(2) == sum)
    })
}

//! Finds the test, the requirement and the outcome among the columns of pairs.

use super::columns::{Columns, LONG_LAYOUT_FIX, Role};
use super::grid_roles::set_durations_aside;
use super::keywords;
use super::sample::{MOST_LABEL_COLUMNS, Sample};
use crate::error::{Error, Result};
use crate::import::ReadOptions;
use crate::message::{examples, quoted};

pub fn assign(columns: &mut Columns, sample: &Sample<'_>, options: &ReadOptions) -> Result<()> {
    if options.tests_in.is_some() {
        return Err(Error::new("pairs have no tests in rows or in columns")
            .fix("leave out --tests-in, and call the column of tests test"));
    }
    let (test, requirement) =
        (columns.find(keywords::is_test), columns.find(keywords::is_requirement));
    columns.is_header_assumed = !options.no_header && test.or(requirement).is_none();
    let has_spare = columns.with_role(Role::Cell).count() > 2;
    let is_unambiguous = test.and(requirement).is_some() || columns.written_label(0).is_empty();
    if has_spare && is_unambiguous && columns.find(keywords::is_index) == Some(0) {
        columns.roles[0] = Role::Index;
    }
    let mut wanted = [(Role::Name, test), (Role::Requirement, requirement)];
    wanted.sort_by_key(|(_, labelled)| labelled.is_none());

    for (role, labelled) in wanted {
        let column =
            labelled.or_else(|| columns.with_role(Role::Cell).next()).ok_or_else(|| {
                Error::new("pairs need two columns").fix("the header should be test,requirement")
            })?;
        columns.roles[column] = role;
    }
    set_durations_aside(columns, sample);
    let is_needed_for_hits = options.hit.is_some() && columns.with_role(Role::Cell).count() == 1;
    let is_label = |&at: &usize| {
        !keywords::is_outcome(columns.written_label(at))
            && test.and(requirement).is_some()
            && sample.is_text_column(at)
            && !is_needed_for_hits
    };
    let labels: Vec<usize> =
        columns.with_role(Role::Cell).take(MOST_LABEL_COLUMNS).filter(is_label).collect();
    labels.into_iter().for_each(|at| columns.roles[at] = Role::Label);
    refuse_other_columns(columns, options)
}

/// One more column can say whether the pair is a hit, once a flag has said so.
fn refuse_other_columns(columns: &Columns, options: &ReadOptions) -> Result<()> {
    const SKIP_FIX: &str = "leave out what has no bearing on the hits with --skip-columns";
    let others: Vec<&str> = columns.with_role(Role::Cell).map(|at| columns.label(at)).collect();
    match others[..] {
        [] if options.hit.is_some() => Err(Error::new("these pairs have no column of hits")
            .fix("leave out --hit: every row is a hit")),
        [] => Ok(()),
        [_] if columns.is_format_stated || options.hit.is_some() => Ok(()),
        [other, ..] if !columns.is_format_stated => Err(Error::new(format!(
            "the header names a test and a requirement, as pairs do, but also {}",
            quoted(other)
        ))
        .fix(LONG_LAYOUT_FIX)
        .fix(SKIP_FIX)),
        _ => Err(Error::new(format!(
            "pairs have at most one column of hits, but here are {}",
            examples(&others)
        ))
        .fix(SKIP_FIX)),
    }
}

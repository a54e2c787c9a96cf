//! Finds the names and the labels among the columns of a matrix, and which way it lies.

use super::columns::{Columns, Role};
use super::keywords;
use super::outline::Outline;
use super::sample::{MOST_LABEL_COLUMNS, Sample};
use crate::error::{Error, Result};
use crate::import::{ReadOptions, TestsIn};
use crate::message::{examples, quoted};

pub fn assign(columns: &mut Columns, sample: &Sample<'_>, options: &ReadOptions) -> Result<()> {
    let open: Vec<usize> = columns.with_role(Role::Cell).take(MOST_LABEL_COLUMNS + 1).collect();
    let Some((&corner, others)) = open.split_first() else {
        return Err(Error::new("no column is left for the names").fix("skip fewer columns"));
    };
    // A column of hits that happens to be headed `test` holds no names.
    let holds_names =
        |&at: &usize| at == corner || !sample.is_mark_column(at) || !sample.is_text_column(corner);
    let test = columns.find(keywords::is_test).filter(holds_names);
    // The last column is never a label: text there is more likely a mark that is not known.
    let inner = others.iter().take(others.len().saturating_sub(1)).copied();
    let numbered = test.is_none().then(|| numbered_names(&open, columns, sample)).flatten();
    let is_leading = |&at: &usize| {
        test.or(numbered).is_some_and(|name| at <= name) || sample.is_full_text_column(at)
    };
    let leading: Vec<usize> = [corner].into_iter().chain(inner.take_while(is_leading)).collect();

    let heads_requirements = |at| keywords::heads_requirements(columns.written_label(at));
    if let Some(test) = test.filter(|_| heads_requirements(corner) && options.tests_in.is_none()) {
        let (corner, test) = (quoted(columns.label(corner)), quoted(columns.label(test)));
        return Err(Error::new(format!("the header has both {corner} and {test}"))
            .fix("if each row is one test and one requirement, use --from pairs; if this is a matrix, --tests-in rows or --tests-in columns"));
    }
    let headed = match options.tests_in {
        Some(TestsIn::Rows) => test,
        _ => test.or(leading.iter().copied().find(|&at| {
            heads_requirements(at)
                && (at == corner || keywords::is_requirement(columns.written_label(at)))
        })),
    };
    let headed = headed.or(numbered);
    let name = match headed {
        Some(name) => name,
        None if options.tests_in == Some(TestsIn::Columns) => {
            name_among(&leading, columns, sample).unwrap_or(corner)
        }
        None => name_among(&leading, columns, sample)?,
    };
    columns.are_tests =
        options.tests_in.map_or(heads_requirements(name), |way| way == TestsIn::Columns);
    // pandas can write the name of the columns in the corner, and that of the rows below it.
    let heads_tests = |row: &Outline<'_>| row.filled == 1 && keywords::is_test(&row.name());
    if columns.are_tests
        && options.tests_in.is_none()
        && sample.rows.first().is_some_and(heads_tests)
    {
        return Err(Error::new("the corner says that the rows are requirements, and the cell below it that they are tests")
        .fix("use --tests-in rows or --tests-in columns, and --skip-rows for the second row"));
    }
    columns.are_names_assumed = headed.is_none() && leading.len() > 1;
    columns.roles[name] = Role::Name;
    for at in leading.into_iter().filter(|&at| at != name) {
        columns.roles[at] = leading_role(at, columns, sample)?;
    }
    set_durations_aside(columns, sample);
    set_notes_aside(columns, sample);
    if columns.are_tests {
        // What a requirement costs has no bearing on the suite.
        let costs = columns.roles.iter_mut().filter(|role| **role == Role::Cost);
        costs.for_each(|role| *role = Role::Duration);
    }
    Ok(())
}

pub fn set_durations_aside(columns: &mut Columns, sample: &Sample<'_>) {
    let is_duration = |&at: &usize| {
        keywords::is_duration(columns.written_label(at)) && !sample.is_mark_column(at)
    };
    for at in columns.with_role(Role::Cell).filter(is_duration).collect::<Vec<_>>() {
        columns.roles[at] = Role::Duration;
    }
}

/// People add these at the right edge, and fill them in here and there.
fn set_notes_aside(columns: &mut Columns, sample: &Sample<'_>) {
    let last = columns.with_role(Role::Cell).rev();
    let is_note =
        |&at: &usize| keywords::is_note(columns.written_label(at)) && sample.is_text_column(at);
    for at in last.take(MOST_LABEL_COLUMNS).filter(is_note).collect::<Vec<_>>() {
        columns.roles[at] = Role::Label;
    }
}

/// Numbers under a heading such as `Mutant ID`, after columns that hold no names: an index, a
/// margin or categories. As cells they would hit everything.
fn numbered_names(open: &[usize], columns: &Columns, sample: &Sample<'_>) -> Option<usize> {
    let is_headed = |at| keywords::heads_names(columns.written_label(at));
    let is_nameless = |&at: &usize| match sample.is_text_column(at) {
        true => !sample.is_all_different(at),
        false => keywords::is_index(columns.written_label(at)) && !is_headed(at),
    };
    let before = open.iter().take_while(|at| is_nameless(at)).count();
    open.get(before).copied().filter(|&at| {
        let has_numbers = !sample.is_text_column(at) && !sample.is_mark_column(at);
        before > 0 && is_headed(at) && has_numbers && sample.is_all_different(at)
    })
}

/// The only column of text whose values are all different. Failing that, names may be numbers.
fn name_among(leading: &[usize], columns: &Columns, sample: &Sample<'_>) -> Result<usize> {
    let could_be = |&at: &usize| {
        sample.is_text_column(at)
            && sample.is_all_different(at)
            && !keywords::is_duration(columns.written_label(at))
    };
    let different: Vec<usize> = leading.iter().copied().filter(could_be).collect();
    match (leading, &different[..]) {
        (&[only], _) | (_, &[only]) => Ok(only),
        (&[corner, ..], []) if sample.is_all_different(corner) => Ok(corner),
        _ => {
            let rivals = if different.is_empty() { leading } else { &different };
            let labels = examples(rivals.iter().map(|&at| columns.label(at)));
            Err(Error::new(format!("any of the columns {labels} could hold the test names"))
                .fix("call the right one test, or leave the others out with --skip-columns")
                .fix("if each row is one test and one requirement, use --from pairs"))
        }
    }
}

/// For a column that is not the names, and stands before them or holds text.
fn leading_role(at: usize, columns: &Columns, sample: &Sample<'_>) -> Result<Role> {
    let label = columns.written_label(at);
    let are_cells_after_names =
        columns.with_role(Role::Cell).next_back() > columns.with_role(Role::Name).next();
    Ok(match () {
        () if keywords::is_index(label) && !sample.is_text_column(at) => Role::Index,
        () if keywords::is_duration(label) && !sample.is_mark_column(at) => Role::Duration,
        () if sample.is_text_column(at) => Role::Label,
        () if sample.is_mark_column(at) || !are_cells_after_names || columns.is_format_stated => {
            Role::Cell
        }
        () => {
            return Err(Error::new(format!("the column {} before the names may hold counts or labels", quoted(label)))
                .fix("if it holds labels, leave it out with --skip-columns; if counts, use --from matrix"));
        }
    })
}

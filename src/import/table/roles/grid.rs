//! Finds the names and the labels among the columns of a matrix, and which way it lies.

use super::orientation::{self, OrientationClues};
use super::qualifiers;
use super::survey::{ColumnContent, ColumnSurvey, SurveyedColumn};
use crate::error::{Error, Result};
use crate::import::table::advice::{Advise, flag};
use crate::import::table::columns::{ColumnRole, Columns};
use crate::import::table::heading::{Heading, Side};
use crate::import::table::outline::RowOutline;
use crate::import::table::sample::Sample;
use crate::import::table::{keywords, likeness, properties};
use crate::import::{ReadOptions, TestsIn};
use crate::message::{examples, quoted};

pub fn assign(
    columns: &mut Columns,
    survey: &ColumnSurvey,
    sample: &Sample<'_>,
    options: &ReadOptions,
) -> Result<()> {
    let stated = Side::BOTH.into_iter().find(|&side| columns.naming(side).is_stated);
    let asked = options.tests_in.map(|way| match way {
        TestsIn::Rows => Side::Test,
        TestsIn::Columns => Side::Requirement,
    });
    if stated.zip(asked).is_some_and(|(stated, asked)| stated != asked) {
        return Err(Error::new("--tests-in contradicts the flag that names the columns")
            .fix("leave out --tests-in"));
    }
    let stated_name = stated.and_then(|side| columns.naming(side).main);
    let is_nameless = stated.is_none() && has_no_names(columns, survey, sample);
    let (name, leading) = match stated_name {
        _ if is_nameless => (None, Vec::new()),
        Some(name) => (Some(name), leading(survey, Some(name), sample)),
        None => names(columns, survey, sample, asked).map(|(name, rest)| (Some(name), rest))?,
    };
    let others: Vec<&SurveyedColumn> = leading.iter().filter(|it| Some(it.at) != name).collect();
    let last_cell = columns.with_role(ColumnRole::Cell).next_back();
    for column in &others {
        columns.roles[column.at] = leading_role(column, last_cell > name, columns, sample)?;
    }
    set_notes_aside(columns, sample, name);
    let side = match stated.or(asked) {
        Some(side) => side,
        None => side_of_rows(columns, sample, name)?,
    };
    columns.are_tests = side == Side::Requirement;
    if let Some(name) = name {
        columns.set_name(name, side);
    }
    for column in others.into_iter().filter(|it| qualifiers::is_of_rows(it)) {
        if matches!(columns.roles[column.at], ColumnRole::Label | ColumnRole::Note) {
            columns.add_qualifier(column.at, side);
        }
    }
    Ok(())
}

/// Whether the first column holds hits like all the others.
fn has_no_names(columns: &Columns, survey: &ColumnSurvey, sample: &Sample<'_>) -> bool {
    let [first, second, ..] = &survey.columns[..] else { return columns.is_nameless };
    let [corner, next] = [first, second].map(|it| columns.written_label(it.at));
    let stem = likeness::stem(corner).filter(|stem| !stem.is_empty());
    let is_like_next = stem.is_some() && stem == likeness::stem(next);
    let is_open = first.heading == Heading::Unknown && !keywords::is_index(corner);
    let holds_hits = match first.content {
        ColumnContent::Marks => true,
        ColumnContent::Numbers => is_like_next || (first.has_miss && !first.is_all_different),
        ColumnContent::Empty | ColumnContent::Text => false,
    };
    let has_text = survey.columns.iter().any(|it| sample.is_text_column(it.at));
    let has_gaps = sample.values(first.at).any(<[u8]>::is_empty);
    columns.is_nameless
        || (columns.has_header && is_open && holds_hits && !has_text && !has_gaps)
            && columns.find(keywords::is_test).is_none()
}

/// The first column, those up to the names, and the text or the places that follow.
fn leading(survey: &ColumnSurvey, name: Option<usize>, sample: &Sample<'_>) -> Vec<SurveyedColumn> {
    // The last column is never a label: text there is more likely a mark that is not known.
    let inner =
        &survey.columns[..survey.columns.len().saturating_sub(1).max(1).min(survey.columns.len())];
    let mut is_after_scope = false;
    let is_leading = |column: &&SurveyedColumn| {
        let is_place = qualifiers::is_of_rows(column)
            && (column.content == ColumnContent::Numbers || is_after_scope);
        is_after_scope = matches!(column.heading, Heading::Scope(_));
        name.map_or(column.at == inner[0].at, |name| column.at <= name)
            || sample.is_full_text_column(column.at)
            || is_place
    };
    inner.iter().take_while(is_leading).copied().collect()
}

/// The column of the names, and the leading ones.
fn names(
    columns: &mut Columns,
    survey: &ColumnSurvey,
    sample: &Sample<'_>,
    asked: Option<Side>,
) -> Result<(usize, Vec<SurveyedColumn>)> {
    let Some(corner) = survey.columns.first().map(|it| it.at) else {
        return Err(Error::new("no column is left for the names").fix("skip fewer columns"));
    };
    // A column of hits that happens to be headed `test` holds no names.
    let holds_names =
        |&at: &usize| at == corner || !sample.is_mark_column(at) || !sample.is_text_column(corner);
    let test = columns.find(keywords::is_test).filter(holds_names);
    let numbered = test.is_none().then(|| numbered_names(survey, columns, sample)).flatten();
    let placed = numbered.or_else(|| names_after_hits(survey).filter(|_| test.is_none()));
    let leading = leading(survey, test.or(placed), sample);

    let heads_requirements = |at| keywords::heads_requirements(columns.written_label(at));
    if let Some(test) = test.filter(|_| heads_requirements(corner) && asked.is_none()) {
        let labels = [corner, test].map(|at| quoted(columns.label(at))).join(" and ");
        return Err(orientation::advise(Error::new(format!("the header has both {labels}")), ""));
    }
    let is_keyword = |it: &&SurveyedColumn| {
        keywords::is_requirement(columns.written_label(it.at))
            || (it.at == corner && heads_requirements(corner))
    };
    let requirement = leading.iter().find(is_keyword).map(|it| it.at);
    let headed = match asked {
        Some(Side::Test) => test,
        Some(Side::Requirement) => requirement.or(test),
        None => test.or(requirement),
    };
    let name = match headed.or(placed).or_else(|| headed_names(&leading, asked)) {
        Some(name) => name,
        None if asked == Some(Side::Requirement) => name_among(&leading, columns).unwrap_or(corner),
        None => {
            columns.are_names_assumed = leading.len() > 1;
            name_among(&leading, columns)?
        }
    };
    columns.is_read_anew |= headed.or(placed).is_none() && leading.len() > 1;
    Ok((name, leading))
}

/// The leading column whose heading says most clearly that it holds the names.
fn headed_names(leading: &[SurveyedColumn], asked: Option<Side>) -> Option<usize> {
    let is_text = |it: &SurveyedColumn| it.content == ColumnContent::Text;
    let is_context = |it: &SurveyedColumn| {
        it.heading != Heading::Unknown || !it.is_all_different || !is_text(it)
    };
    let rank = |it: &SurveyedColumn| match it.heading {
        Heading::Test if is_text(it) && asked != Some(Side::Requirement) => Some(0),
        Heading::Name | Heading::Routine if is_text(it) && it.likeness == Some(Side::Test) => {
            Some(1)
        }
        Heading::Name if is_text(it) && leading.iter().all(is_context) => Some(2),
        Heading::Requirement(_) if asked != Some(Side::Test) && !it.is_tally() => {
            leading.iter().all(|other| other.likeness != Some(Side::Test)).then_some(3)
        }
        Heading::Routine if is_text(it) => Some(4),
        _ => None,
    };
    let ranked =
        leading.iter().filter_map(|it| Some((rank(it)?, it.kind(), !it.is_all_different, it.at)));
    ranked.min().map(|(.., at)| at)
}

/// Numbers under a heading such as `Mutant ID`, after columns that hold no names: an index, a
/// margin or categories. As cells they would hit everything.
fn numbered_names(survey: &ColumnSurvey, columns: &Columns, sample: &Sample<'_>) -> Option<usize> {
    let is_headed = |it: &SurveyedColumn| {
        it.heading.side().is_some() || (it.heading == Heading::Name && !it.is_index)
    };
    let is_nameless = |it: &&SurveyedColumn| match sample.is_text_column(it.at) {
        true => !it.is_all_different && !it.heading.heads_names() && it.likeness.is_none(),
        false => keywords::is_index(columns.written_label(it.at)) && !is_headed(it),
    };
    let before = survey.columns.iter().take_while(is_nameless).count();
    let next = survey.columns.get(before).filter(|it| before > 0 && is_headed(it))?;
    let is_scoped = matches!(survey.columns[before - 1].heading, Heading::Scope(_));
    (next.content == ColumnContent::Numbers && (next.is_all_different || is_scoped))
        .then_some(next.at)
}

/// The names need not come first, if their heading says what they are.
fn names_after_hits(survey: &ColumnSurvey) -> Option<usize> {
    let holds_hits =
        |it: &&SurveyedColumn| matches!(it.content, ColumnContent::Marks | ColumnContent::Empty);
    let before = survey.columns.iter().take_while(holds_hits).count();
    let next = survey.columns.get(before).filter(|_| before + 1 == survey.columns.len())?;
    (before > 0 && next.heading.heads_names() && next.content == ColumnContent::Text)
        .then_some(next.at)
}

/// The only column of text whose values are all different. Failing that, names may be numbers.
fn name_among(leading: &[SurveyedColumn], columns: &Columns) -> Result<usize> {
    let could_be = |it: &&SurveyedColumn| it.content == ColumnContent::Text && it.is_all_different;
    let different: Vec<SurveyedColumn> = leading.iter().filter(could_be).copied().collect();
    match (leading, &different[..]) {
        ([only], _) | (_, [only]) => Ok(only.at),
        ([corner, ..], []) if corner.is_all_different => Ok(corner.at),
        _ => {
            let rivals = if different.is_empty() { leading } else { &different };
            let rivals: Vec<usize> = rivals.iter().map(|it| it.at).collect();
            let labels = examples(rivals.iter().map(|&at| columns.label(at)));
            let error =
                Error::new(format!("any of the columns {labels} could hold the test names"));
            Err(columns.advise_pairs(columns.advise_names(error, &rivals)))
        }
    }
}

fn side_of_rows(columns: &mut Columns, sample: &Sample<'_>, name: Option<usize>) -> Result<Side> {
    let corner = name.filter(|_| columns.has_header).map_or("", |at| columns.written_label(at));
    let labels = columns.with_role(ColumnRole::Cell).filter(|&at| Some(at) != name);
    let evidence = OrientationClues {
        corner,
        rows: name.and_then(|at| likeness::of_all(sample.values(at))),
        across: likeness::of_all(labels.map(|at| columns.label(at))),
    };
    // pandas can write the name of the columns in the corner, and that of the rows below it.
    let heads_tests = |row: &&RowOutline<'_>| row.filled == 1 && keywords::is_test(&row.name());
    let has_keyword = keywords::heads_requirements(corner);
    if let Some(row) = sample.rows.first().filter(heads_tests).filter(|_| has_keyword) {
        let error = Error::new(
            "the corner says that the rows are requirements, and the cell below it that they are tests",
        );
        return Err(orientation::advise(error, &format!(" {}", flag("--skip-rows", &row.name()))));
    }
    let side = evidence.side_of_rows()?;
    columns.is_way_assumed = name.is_none() && evidence.across.is_none();
    columns.is_read_anew |= name.is_none() || (side == Side::Requirement && !has_keyword);
    Ok(side)
}

/// People add these at either edge, and fill them in here and there. Numbers under `priority` are
/// notes too, unless the other labels are such words as well.
fn set_notes_aside(columns: &mut Columns, sample: &Sample<'_>, name: Option<usize>) {
    let cells: Vec<usize> =
        columns.with_role(ColumnRole::Cell).filter(|&at| Some(at) != name).collect();
    let labels = cells.iter().map(|&at| columns.label(at)).take(likeness::MOST_NAMES);
    let has_regular_labels =
        likeness::of_all(labels.filter(|label| Heading::of(label) == Heading::Unknown)).is_some();
    for at in properties::at_edges(cells.len()).map(|position| cells[position]) {
        columns.roles[at] = match Heading::of(columns.written_label(at)) {
            Heading::Note | Heading::Status if sample.is_text_column(at) => ColumnRole::Label,
            Heading::Note if has_regular_labels && !sample.is_mark_column(at) => ColumnRole::Note,
            _ => ColumnRole::Cell,
        };
        columns.is_read_anew |= columns.roles[at] == ColumnRole::Note;
    }
}

/// For a column that is not the names, and stands before them or holds text or places.
fn leading_role(
    column: &SurveyedColumn,
    are_cells_after_names: bool,
    columns: &Columns,
    sample: &Sample<'_>,
) -> Result<ColumnRole> {
    let label = columns.written_label(column.at);
    let is_text = sample.is_text_column(column.at);
    Ok(match () {
        () if keywords::is_index(label) && !is_text => ColumnRole::Index,
        () if is_text => ColumnRole::Label,
        () if qualifiers::is_of_rows(column) && are_cells_after_names => ColumnRole::Note,
        () if sample.is_mark_column(column.at) => ColumnRole::Cell,
        () if !are_cells_after_names || columns.is_format_stated => ColumnRole::Cell,
        () => {
            let doubt =
                format!("the column {} before the names may hold counts or labels", quoted(label));
            return Err(columns
                .advise_skipping(Error::new(doubt), column.at)
                .advise("if it holds counts", "--from matrix"));
        }
    })
}

//! What the heading and the first rows show of each column that has no role yet.

use crate::import::table::cell::{self, Cell};
use crate::import::table::columns::{ColumnRole, Columns};
use crate::import::table::heading::{self, Heading, HeadingKind, Side};
use crate::import::table::sample::{MOST_LABEL_COLUMNS, Sample, is_void};
use crate::import::table::{keywords, likeness};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnContent {
    Empty,
    /// Hits and misses, and no counts.
    Marks,
    Numbers,
    Text,
}

#[derive(Clone, Copy)]
pub struct SurveyedColumn {
    pub at: usize,
    pub heading: Heading,
    pub content: ColumnContent,
    /// The side that its values look like.
    pub likeness: Option<Side>,
    pub is_index: bool,
    pub has_miss: bool,
    pub is_all_different: bool,
    /// Whether the heading is one of ours: `test`, `requirement` or `mutant`.
    is_keyword: bool,
    is_identifier: bool,
    is_plural: bool,
    /// Whether it holds hits and misses, perhaps below some rows of labels.
    holds_cells: bool,
    /// Whether its label looks like the name of a test or a requirement.
    pub is_labelled_by_name: bool,
}

pub struct ColumnSurvey {
    pub columns: Vec<SurveyedColumn>,
    stated: [Option<SurveyedColumn>; 2],
}

impl SurveyedColumn {
    fn of(at: usize, columns: &Columns, sample: &Sample<'_>) -> Self {
        let label = if columns.has_header { columns.written_label(at) } else { "" };
        let values = || sample.values(at);
        // Under a heading for names, `1,2` is no decimal.
        let is_list = |value: &[u8]| value.contains(&b',') && Heading::of(label).side().is_some();
        let is_number =
            |value| is_void(value) || (cell::number(value).is_some() && !is_list(value));
        let content = match () {
            () if values().all(is_void) => ColumnContent::Empty,
            () if sample.is_mark_column(at) => ColumnContent::Marks,
            () if values().all(is_number) => ColumnContent::Numbers,
            () => ColumnContent::Text,
        };
        let is_file = |value| str::from_utf8(value).is_ok_and(likeness::is_source_file);
        let heading = match Heading::of(label) {
            Heading::Unknown if content == ColumnContent::Text && values().all(is_file) => {
                Heading::Scope(None)
            }
            Heading::Unknown if is_stacked_value(at, columns) => Heading::Hit,
            heading => heading,
        };
        let below_labels = || values().skip_while(|value| Cell::of(value).is_none());
        let is_numeric = matches!(content, ColumnContent::Marks | ColumnContent::Numbers);
        Self {
            at,
            heading,
            content,
            likeness: (content == ColumnContent::Text)
                .then(|| likeness::of_all(values()))
                .flatten(),
            is_index: is_numeric
                && columns.has_header
                && keywords::is_index(label)
                && heading.side().is_none()
                && sample.is_all_different(at),
            has_miss: values().any(|value| Cell::of(value) == Some(Cell::Miss)),
            is_all_different: sample.is_all_different(at),
            is_keyword: keywords::is_test(label) || keywords::is_requirement(label),
            is_identifier: heading::is_identifier(label),
            is_plural: heading::is_plural(label),
            holds_cells: below_labels().all(|value| Cell::of(value).is_some())
                && below_labels().any(|value| !is_void(value)),
            is_labelled_by_name: likeness::of(label.as_bytes()).is_some()
                || (label.contains(char::is_numeric) && !keywords::is_index(label)),
        }
    }

    pub fn kind(&self) -> Option<HeadingKind> {
        match self.heading {
            Heading::Requirement(kind) => Some(kind),
            _ => None,
        }
    }

    /// Numbers under `lines` or `tests` say how many there are.
    pub fn is_tally(&self) -> bool {
        self.heading.side().is_some()
            && self.is_plural
            && self.content == ColumnContent::Numbers
            && !self.is_identifier
    }

    /// Whether its heading leaves no doubt that it names one side of a pair.
    fn is_firm(&self) -> bool {
        self.heading == Heading::Test || self.kind().is_some_and(|kind| kind < HeadingKind::Fault)
    }
}

/// pandas calls the values of a stacked table `0`, and leaves the column before them unnamed.
fn is_stacked_value(at: usize, columns: &Columns) -> bool {
    at > 1
        && at + 1 == columns.used_width()
        && columns.label(at) == "0"
        && (columns.label(at - 1).is_empty() || columns.label(at - 1).starts_with("level_"))
}

impl ColumnSurvey {
    pub fn of(columns: &Columns, sample: &Sample<'_>) -> Self {
        let open = columns.with_role(ColumnRole::Cell).take(MOST_LABEL_COLUMNS);
        let describe = |at| SurveyedColumn::of(at, columns, sample);
        Self {
            columns: open.map(describe).collect(),
            stated: Side::BOTH.map(|side| columns.naming(side).main.map(describe)),
        }
    }

    /// The columns of the tests and of the requirements, as far as anything shows them.
    pub fn sides(&self) -> [Option<SurveyedColumn>; 2] {
        let [test, requirement] = self.stated;
        let test = test.or_else(|| self.headed(Side::Test));
        let requirement = requirement.or_else(|| self.headed(Side::Requirement));
        let test = test.or_else(|| self.looking_like(Side::Test, requirement));
        let requirement = requirement.or_else(|| self.looking_like(Side::Requirement, test));
        let routine = |other: Option<SurveyedColumn>| {
            let is_free = |it: &&SurveyedColumn| other.is_some_and(|other| other.at != it.at);
            let routines = self.columns.iter().filter(|it| it.heading == Heading::Routine);
            routines.filter(|it| it.content == ColumnContent::Text).find(is_free).copied()
        };
        let test = test.or_else(|| routine(requirement.filter(SurveyedColumn::is_firm)));
        [test, requirement.or_else(|| routine(test))]
    }

    fn headed(&self, side: Side) -> Option<SurveyedColumn> {
        let is_named = |it: &&SurveyedColumn| it.heading.side() == Some(side) && !it.is_tally();
        // Of `req_id` and `Requirement text` the id is the name, unless it only counts the rows.
        let rank = |it: &&SurveyedColumn| {
            let is_text = it.content == ColumnContent::Text;
            (
                it.content == ColumnContent::Empty,
                it.kind(),
                !it.is_keyword,
                !is_text,
                !it.is_identifier,
            )
        };
        let best = self.columns.iter().filter(is_named).min_by_key(rank)?;
        let is_its_id = |it: &&SurveyedColumn| {
            it.kind() == Some(HeadingKind::Specification)
                && it.is_identifier
                && it.content == ColumnContent::Text
        };
        let id = self.columns.iter().find(is_its_id).filter(|it| it.kind() == best.kind());
        Some(*id.unwrap_or(best))
    }

    fn looking_like(&self, side: Side, other: Option<SurveyedColumn>) -> Option<SurveyedColumn> {
        let is_free = |it: &&SurveyedColumn| other.is_none_or(|other| other.at != it.at);
        let is_open = |it: &&SurveyedColumn| {
            matches!(it.heading, Heading::Unknown | Heading::Name | Heading::Routine)
        };
        self.columns
            .iter()
            .filter(is_free)
            .filter(is_open)
            .find(|it| it.likeness == Some(side))
            .copied()
    }

    /// Whether each row is a test and a requirement, and not a row of a matrix.
    pub fn shows_pairs(&self) -> bool {
        let sides = self.sides();
        let is_other = |it: &&SurveyedColumn| {
            !it.is_index && sides.iter().flatten().all(|side| side.at != it.at)
        };
        let others = || self.columns.iter().filter(is_other);
        let unknown = || others().filter(|it| it.heading == Heading::Unknown);
        let (test, requirement) = match sides {
            [Some(test), Some(requirement)] => (test, requirement),
            [None, None] => return false,
            // A melted table: one side is known, and only one column is left for the other.
            [Some(known), None] | [None, Some(known)] => {
                return matches!(others().collect::<Vec<_>>()[..], [other, hit]
                    if hit.heading == Heading::Hit
                        && other.content != ColumnContent::Marks
                        && !known.is_all_different
                        && !other.is_all_different);
            }
        };
        let has_scope = others().any(|it| matches!(it.heading, Heading::Scope(_)));
        // In a matrix, a column of hits or of counts may be labelled `line` or `unit test`.
        let may_be_cells = |one: SurveyedColumn, other: SurveyedColumn| {
            let is_doubtful = match one.content {
                ColumnContent::Marks => !one.is_identifier,
                ColumnContent::Numbers => !one.is_identifier && !one.is_firm(),
                _ => false,
            };
            is_doubtful && other.is_all_different && !has_scope
        };
        let is_firm = test.is_firm() && requirement.is_firm();
        let named = unknown().filter(|it| it.is_labelled_by_name).count();
        let has_cells = match is_firm {
            true => named > 1,
            false => named > 0 || unknown().any(|it| it.holds_cells),
        };
        !has_cells && !may_be_cells(test, requirement) && !may_be_cells(requirement, test)
    }
}

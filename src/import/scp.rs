//! OR-Library set-cover files. Both of its layouts start with the numbers of requirements and tests.

use super::integers::{Integer, backed_count, numbered_tests};
use super::reader::Reader;
use super::table::spacing;
use super::{Format, limits};
use crate::bits::{Id, RequirementId, TestId, ids};
use crate::error::{Error, Result};
use crate::matrix::{Matrix, MatrixBuilder};

pub const READER: Reader = Reader {
    format: Format::Scp,
    criteria: &[],
    recognises: |source| is_recognised(&source.head),
    read: |source, options| read(&source.into_text()?, options.from.is_some()),
};

pub const RAILWAY_READER: Reader = Reader {
    format: Format::Rail,
    recognises: |_| false,
    read: |source, _| read_railway(&source.into_text()?),
    ..READER
};

fn is_recognised(head: &str) -> bool {
    !spacing::has_only_bits(head.as_bytes())
        && head.bytes().all(|byte| byte.is_ascii_digit() || byte.is_ascii_whitespace())
        && head.trim_start().lines().next().is_some_and(|line| line.split_whitespace().count() == 2)
}

fn read(text: &str, is_format_stated: bool) -> Result<Matrix> {
    let usual = read_with(text, by_requirement, "an OR-Library set-cover file");
    if !has_railway_lines(text) {
        return usual.map_err(|error| {
            error.fix("if each line is a test with its requirements, use --from lists")
        });
    }
    match (usual, read_railway(text)) {
        (Ok(_), Ok(_)) if !is_format_stated => Err(Error::new(
            "these numbers fit both of the OR-Library's layouts",
        )
        .fix("use --from scp if all costs come first, or --from rail if each line is a test")),
        (Ok(usual), _) => Ok(usual),
        (Err(_), railway) => railway,
    }
}

fn read_railway(text: &str) -> Result<Matrix> {
    read_with(text, by_test, "an OR-Library railway file")
}

/// Whether each line below the header is a cost, a length, and that many numbers.
fn has_railway_lines(text: &str) -> bool {
    text.lines().filter(|line| !line.trim().is_empty()).skip(1).all(|line| {
        let mut words = line.split_ascii_whitespace();
        words.nth(1).and_then(|length| length.parse().ok()) == Some(words.count())
    })
}

type Layout = fn(&mut Numbers<'_>, &mut MatrixBuilder, usize) -> Result<()>;

fn read_with(text: &str, layout: Layout, description: &str) -> Result<Matrix> {
    let words = (1..)
        .zip(text.lines())
        .flat_map(|(line, words)| words.split_ascii_whitespace().map(move |word| (line, word)));
    let mut numbers = Numbers { words: Box::new(words), line: 1 };
    let requirements = backed_count(numbers.next("the header")?, "requirement", text.len())?;
    limits::check_counts(0, requirements)?;
    let mut builder =
        numbered_tests(backed_count(numbers.next("the header")?, "test", text.len())?)?;
    (1..=requirements).for_each(|number| _ = builder.new_requirement(&number.to_string()));
    layout(&mut numbers, &mut builder, requirements)?;
    if let Some((line, _)) = numbers.words.next() {
        return Err(Error::new("the file goes on past what its header announces")
            .at_line(line)
            .fix("correct the counts in the header"));
    }
    let mut matrix = builder.build()?.described(description);
    if let Some(costs) = &mut matrix.costs {
        costs.kind = crate::matrix::CostKind::Weight;
    }
    matrix
        .costs
        .take_if(|costs| costs.unit == 1.into() && costs.units.iter().all(|&units| units == 1));
    Ok(matrix)
}

/// Every test's cost, then for each requirement the number of its tests and those tests.
fn by_requirement(
    numbers: &mut Numbers<'_>,
    builder: &mut MatrixBuilder,
    requirements: usize,
) -> Result<()> {
    let tests = builder.test_count();
    for test in ids(tests) {
        *builder.cost_of(test) = Some(numbers.next("the costs")?.value.into());
    }
    for requirement in ids(requirements) {
        for _ in 0..numbers.next("the requirements")?.value {
            let test = numbers.next("the requirements")?.index("test", tests as u64)?;
            builder.hits_of(TestId::new(test)).push(requirement);
        }
    }
    Ok(())
}

/// For each test its cost, the number of its requirements and those requirements.
fn by_test(
    numbers: &mut Numbers<'_>,
    builder: &mut MatrixBuilder,
    requirements: usize,
) -> Result<()> {
    for test in ids(builder.test_count()) {
        *builder.cost_of(test) = Some(numbers.next("the tests")?.value.into());
        for _ in 0..numbers.next("the tests")?.value {
            let requirement =
                numbers.next("the tests")?.index("requirement", requirements as u64)?;
            builder.hits_of(test).push(RequirementId::new(requirement));
        }
    }
    Ok(())
}

struct Numbers<'t> {
    words: Box<dyn Iterator<Item = (u64, &'t str)> + 't>,
    line: u64,
}

impl Numbers<'_> {
    fn next(&mut self, section: &str) -> Result<Integer> {
        let (line, word) = self.words.next().ok_or_else(|| {
            Error::new(format!("the file ends in the middle of {section}"))
                .at_line(self.line)
                .fix("check that it is whole, and that the counts in its header are right")
        })?;
        self.line = line;
        Integer::parse(word, line)
    }
}

//! The test cases of a JUnit XML file.

use std::io::Read;

use quick_xml::events::{BytesStart, Event};

use crate::error::{Error, Result};
use crate::import::xml::{Events, malformed};
use crate::matrix::{Cost, TestOutcome};

pub struct Case {
    pub class: String,
    pub name: String,
    pub seconds: Option<Cost>,
    pub outcome: TestOutcome,
    /// Whether all that was skipped may be a subtest.
    pub may_have_passed: bool,
}

impl Case {
    pub fn title(&self) -> String {
        format!("{} {}", self.class, self.name)
    }

    fn take(&mut self, child: &BytesStart<'_>) -> Result<()> {
        let outcome = match child.local_name().as_ref() {
            "failure" | "error" | "rerunFailure" | "rerunError" => TestOutcome::Failed,
            "flakyFailure" | "flakyError" => TestOutcome::Flaky,
            "skipped" => match attribute(child, "type")?.as_str() {
                "pytest.xfail" => TestOutcome::ExpectedFailure,
                kind => {
                    self.may_have_passed = kind == "pytest.skip";
                    TestOutcome::Skipped
                }
            },
            _ => return Ok(()),
        };
        self.outcome = self.outcome.max(outcome);
        Ok(())
    }
}

pub fn read(input: impl Read) -> Result<Vec<Case>> {
    let mut events = Events::new(input);
    read_cases(&mut events).map_err(|error| error.at_line(events.line()))
}

fn read_cases(events: &mut Events<impl Read>) -> Result<Vec<Case>> {
    let (mut cases, mut is_in_case) = (Vec::<Case>::new(), false);
    // Where the latest suite's cases start, and how many tests it announced.
    let mut suite = (0, 0);
    loop {
        let depth = events.depth();
        match events.next()? {
            Event::Start(element) => match element.local_name().as_ref() {
                "testsuite" => {
                    suite = (cases.len(), attribute(&element, "tests")?.parse().unwrap_or(0));
                }
                "testcase" => {
                    cases.push(case(&element)?);
                    is_in_case = true;
                }
                _ => {
                    if let Some(case) = cases.last_mut().filter(|_| is_in_case) {
                        case.take(&element)?;
                    }
                }
            },
            Event::End(element) => match element.local_name().as_ref() {
                "testsuite" => rule_out_subtests(&mut cases[suite.0..], suite.1),
                "testcase" => is_in_case = false,
                _ => {}
            },
            Event::Eof if depth > 0 => {
                return Err(Error::new("the XML ends before its last tag")
                    .fix("check that the file is whole"));
            }
            Event::Eof => return Ok(cases),
            _ => {}
        }
    }
}

/// pytest marks a test that skipped a subtest as it marks a skipped test. But it counts subtests
/// among the suite's tests, and writes no case for them.
fn rule_out_subtests(cases: &mut [Case], announced: usize) {
    if announced <= cases.len() {
        cases.iter_mut().for_each(|case| case.may_have_passed = false);
    }
}

fn case(element: &BytesStart<'_>) -> Result<Case> {
    // Surefire groups the thousands, as in 1,234.5, and some locales write a decimal comma.
    let time = attribute(element, "time")?;
    let time = time.replace(',', if time.contains('.') { "" } else { "." });
    let seconds = (!time.is_empty()).then(|| time.trim().parse()).transpose()?;
    // GoogleTest and CTest give the outcome here.
    let outcome = match attribute(element, "status")?.as_str() {
        "notrun" | "disabled" | "skipped" => TestOutcome::Skipped,
        "fail" | "failed" => TestOutcome::Failed,
        _ => TestOutcome::Passed,
    };
    let (class, name) = (attribute(element, "classname")?, attribute(element, "name")?);
    Ok(Case { class, name, seconds, outcome, may_have_passed: false })
}

fn attribute(element: &BytesStart<'_>, key: &str) -> Result<String> {
    let Some(found) = element.try_get_attribute(key).map_err(malformed)? else {
        return Ok(String::new());
    };
    Ok(quick_xml::escape::unescape(&found.value).map_err(malformed)?.into_owned())
}

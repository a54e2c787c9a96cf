//! The test cases of a JUnit XML file.

use std::io::BufRead;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::error::{Error, Result};
use crate::matrix::Cost;

pub struct Case {
    pub class: String,
    pub name: String,
    pub seconds: Option<Cost>,
    pub is_failing: bool,
    pub is_skipped: bool,
}

impl Case {
    pub fn title(&self) -> String {
        format!("{} {}", self.class, self.name)
    }
}

pub fn read(input: impl BufRead) -> Result<Vec<Case>> {
    let mut reader = Reader::from_reader(input);
    reader.config_mut().expand_empty_elements = true;
    let (mut cases, mut buffer) = (Vec::<Case>::new(), Vec::new());
    let (mut depth, mut is_in_case) = (0usize, false);
    loop {
        buffer.clear();
        let start = reader.buffer_position();
        let at_byte = |what: &dyn std::fmt::Display| Error::new(format!("at byte {start}: {what}"));
        match reader.read_event_into(&mut buffer).map_err(|error| at_byte(&error))? {
            Event::Start(element) => {
                depth += 1;
                match element.local_name().as_ref() {
                    "testcase" => {
                        cases.push(case(&element).map_err(|error| at_byte(&error))?);
                        is_in_case = true;
                    }
                    "failure" | "error" if is_in_case => {
                        cases.last_mut().into_iter().for_each(|case| case.is_failing = true)
                    }
                    "skipped" if is_in_case => {
                        cases.last_mut().into_iter().for_each(|case| case.is_skipped = true)
                    }
                    _ => {}
                }
            }
            Event::End(element) => {
                depth = depth.saturating_sub(1);
                is_in_case &= element.local_name().as_ref() != "testcase";
            }
            Event::Eof if depth > 0 => {
                return Err(at_byte(&"the XML ends before its last tag")
                    .fix("check that the file is whole"));
            }
            Event::Eof => return Ok(cases),
            _ => {}
        }
    }
}

fn case(element: &BytesStart<'_>) -> Result<Case> {
    let malformed = |error: &dyn std::fmt::Display| Error::new(error.to_string());
    let attribute = |key: &str| -> Result<String> {
        let Some(found) = element.try_get_attribute(key).map_err(|error| malformed(&error))? else {
            return Ok(String::new());
        };
        Ok(quick_xml::escape::unescape(&found.value)
            .map_err(|error| malformed(&error))?
            .into_owned())
    };
    // Surefire groups the thousands, as in 1,234.5, and some locales write a decimal comma.
    let time = attribute("time")?;
    let time = time.replace(',', if time.contains('.') { "" } else { "." });
    let seconds = (!time.is_empty()).then(|| time.trim().parse()).transpose()?;
    Ok(Case {
        class: attribute("classname")?,
        name: attribute("name")?,
        seconds,
        is_failing: false,
        is_skipped: false,
    })
}

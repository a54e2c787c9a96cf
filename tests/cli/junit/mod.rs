//! Times and outcomes from JUnit XML. The cases are spelled as the named tools write them.

mod files;
mod java;
mod javascript;

use std::collections::BTreeMap;

use crate::run::Folder;

const FAILED: &str = "<failure/>";
const SKIPPED: &str = "<skipped/>";

/// A class, a name, a time and the element's content.
type Case<'a> = (&'a str, &'a str, &'a str, &'a str);

fn suite(name: &str, cases: &[Case<'_>]) -> String {
    let case = |(class, name, time, content): &Case<'_>| {
        format!("<testcase classname='{class}' name='{name}' time='{time}'>{content}</testcase>\n")
    };
    format!(
        "<testsuite name='{name}'>\n{}</testsuite>\n",
        cases.iter().map(case).collect::<String>()
    )
}

/// For each test of the input `in`, its cost and any doubt about it, as in `0.5 failed`.
fn facts(folder: &Folder, costs: &[&str]) -> BTreeMap<String, String> {
    let flags: Vec<&str> = costs.iter().flat_map(|&path| ["--costs", path]).collect();
    let run = |words: &[&str]| folder.run(&[words, &flags].concat());
    let table = run(&["convert", "in", "--to=matrix"]).ok().out;
    let result = run(&["reduce", "in", "--to=json"]).json();
    let doubt = |name: &str| {
        let kept =
            result["without_evidence"].as_array().unwrap().iter().find(|test| test["name"] == name);
        kept.and_then(|test| test["doubt"].as_str()).map_or(String::new(), |it| format!(" {it}"))
    };
    let rows = csv::Reader::from_reader(table.as_bytes()).into_records().map(Result::unwrap);
    rows.map(|row| (row[0].to_owned(), format!("{}{}", &row[1], doubt(&row[0])))).collect()
}

#[track_caller]
fn assert_facts(input: &str, times: &str, expected: &[(&str, &str)]) {
    let folder = Folder::new().with("in", input).with("times.xml", times);
    let expected = expected.iter().map(|&(name, facts)| (name.to_owned(), facts.to_owned()));
    assert_eq!(facts(&folder, &["times.xml"]), BTreeMap::from_iter(expected));
}

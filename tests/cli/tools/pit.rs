//! PIT's XML and CSV reports.

use suitecut::{Error, Matrix, ReadOptions, read_from};

use crate::run::{Folder, reduce, result};

const A: &str = "p.CalcTest.adds(p.CalcTest)";
const B: &str = "p.CalcTest.negates(p.CalcTest)";
const C: &str = "p.CalcTest.[engine:junit-jupiter]/[class:p.CalcTest]/[method:sums(int, int)]";
const FULL_MATRIX: &str = "-DfullMutationMatrix=true";

fn mutation(status: &str, index: u32, tests: &str) -> String {
    format!(
        "<mutation detected='true' status='{status}' numberOfTestsRun='0'>\
         <sourceFile>Calc.java</sourceFile><mutatedClass>p.q.Calc</mutatedClass>\
         <mutatedMethod>&#60;init&gt;</mutatedMethod><methodDescription>(I)V</methodDescription>\
         <lineNumber>7</lineNumber><mutator>org.pitest.MathMutator</mutator>\
         <indexes><index>{index}</index><index>99</index></indexes><blocks><block>0</block></blocks>\
         {tests}<description>+ to -</description></mutation>\n"
    )
}

fn killed(index: u32, killers: &[&str]) -> String {
    mutation("KILLED", index, &format!("<killingTests>{}</killingTests>", killers.join("|")))
}

pub fn xml(mutations: &[String]) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<mutations partial=\"true\">\n{}</mutations>\n",
        mutations.concat()
    )
}

fn full() -> String {
    let passed = format!("<killingTests/><succeedingTests>{A}|{C}</succeedingTests>");
    xml(&[
        killed(1, &[A, B, A]),
        killed(2, &[B]),
        mutation("SURVIVED", 3, &passed),
        mutation("NO_COVERAGE", 4, "<killingTests></killingTests>"),
    ])
}

/// A mutant of a full matrix, with its killing, succeeding and, if given, covering tests.
pub fn judged(status: &str, index: u32, lists: &[&[&str]]) -> String {
    let list = |(tag, tests): (&str, &&[&str])| format!("<{tag}>{}</{tag}>", tests.join("|"));
    let tags = ["killingTests", "succeedingTests", "coveringTests"];
    let lists: String = tags.into_iter().zip(lists).map(list).collect();
    mutation(status, index, &lists).replace("Run='0'", "Run='1'")
}

pub fn class(name: &str) -> String {
    format!("p.{name}.[engine:junit-jupiter]/[class:p.{name}]")
}

pub fn method(class_name: &str, name: &str) -> String {
    format!("{}/[method:{name}()]", class(class_name))
}

#[track_caller]
fn dropped(mutations: &[String]) -> Vec<String> {
    reduce(xml(mutations), &["--dropped"]).ok().out.lines().map(str::to_owned).collect()
}

fn row(status: &str, killer: &str) -> String {
    format!("Calc.java,p.q.Calc,org.pitest.MathMutator,add,7,{status},{killer}\n")
}

fn read(text: impl AsRef<[u8]>) -> Result<Matrix, Error> {
    read_from(text.as_ref(), &ReadOptions::default())
}

fn tests_of(text: impl AsRef<[u8]>) -> Vec<String> {
    read(text).unwrap().tests().map(str::to_owned).collect()
}

#[test]
fn a_full_matrix_gives_the_true_minimum() {
    let run = reduce(full(), &[]).ok().says(&["a PIT XML report"]);
    assert_eq!(run.out, format!("{B}\n"));
    assert!(!run.err.contains(FULL_MATRIX));
}

#[test]
fn survivors_are_requirements_and_succeeding_tests_are_tests() {
    assert_eq!(tests_of(full()), [A, B, C]);
    let label = |index| format!("p/q/Calc.java:7 Calc.<init>(I)V MathMutator #{index}: + to -");
    assert!(read(full()).unwrap().requirements().eq((1..=4).map(label)));
}

#[test]
fn first_killers_only_are_a_truncated_report() {
    let first =
        |index, name| mutation("KILLED", index, &format!("<killingTest>{name}</killingTest>"));
    let report = xml(&[first(1, A), first(2, "a|b"), mutation("SURVIVED", 3, "<killingTest/>")]);
    assert_eq!(reduce(report, &[]).ok().says(&[FULL_MATRIX]).out, format!("{A}\na|b\n"));
}

#[test]
fn a_pipe_within_a_name_does_not_split_it() {
    let names = [
        "p.T.plain",
        "p.T.m[0: a|b](p.T)",
        "p.T.m[1: a||c.d|(](p.T)",
        "p.T.m[2: ]|](p.T)",
        "p.T.left | right(p.T)",
        "p.T.[engine:junit-jupiter]/[class:p.T]/[method:a|b()]",
        "p.T.data[x|y]",
        "p.T.open[",
        A,
        "one",
        "two",
    ];
    let reversed: Vec<&str> = names.into_iter().rev().collect();
    assert_eq!(tests_of(xml(&[killed(1, &names), killed(2, &reversed), killed(3, &names)])), names);
    assert_eq!(tests_of(xml(&[killed(1, &reversed)])), reversed);
}

#[test]
fn a_name_that_extends_the_expected_one_is_another_test() {
    let report = xml(&[killed(1, &["T.a", "T.b"]), killed(2, &["T.a", "T.b2"])]);
    assert_eq!(tests_of(report), ["T.a", "T.b", "T.b2"]);
}

#[test]
fn references_and_cdata_are_decoded() {
    let names = ["T.a&amp;&#233;&#x41;", "T.b&#55357;&#56832;", "<![CDATA[T.c<&>]]>"];
    assert_eq!(tests_of(xml(&[killed(1, &names)])), ["T.a&éA", "T.b😀", "T.c<&>"]);
}

#[test]
fn an_indented_report_reads_the_same() {
    assert_eq!(result(full().replace("><", ">\r\n  <"), &[]), result(full(), &[]));
}

#[test]
fn an_unknown_status_goes_by_the_verdict_of_pit() {
    let report = xml(&[killed(1, &[A, B]), mutation("TOO_SLOW", 2, "")]);
    assert_eq!(result(&report, &[])["size"], 2);
    assert_eq!(result(report.replace("detected='true'", "detected='false'"), &[])["size"], 1);
    reduce(report.replace("detected='true'", ""), &[]).refuses(&["line 4", "\"TOO_SLOW\""]);
}

#[test]
fn shards_unite_by_place_and_change() {
    let folder = Folder::new()
        .with("1.xml", xml(&[killed(1, &[A]), killed(2, &[B])]))
        .with("2.xml", xml(&[killed(3, &[B]), killed(1, &[B])]))
        .with("3.xml", xml(&[mutation("NO_COVERAGE", 4, "<killingTests/>")]));
    let arguments = ["reduce", "1.xml", "2.xml", "3.xml", "--shards", "--to", "json"];
    let result = folder.run(&arguments).json();
    assert_eq!((&result["requirements"], &result["size"]), (&3.into(), &1.into()));
}

#[test]
fn a_report_without_killers_is_scored_and_not_reduced() {
    let report = xml(&[1, 2].map(|index| mutation("SURVIVED", index, "<killingTest/>")));
    reduce(&report, &[]).refuses(&["names no killer", FULL_MATRIX]);
    let score = Folder::new().pipe(&report, &["score"]).ok();
    assert!(score.out.contains("0 of 2"), "{score:?}");
    reduce("<mutations/>", &[]).refuses(&["no mutants"]);
}

#[test]
fn a_test_that_ran_on_a_mutant_and_killed_nothing_is_dropped() {
    assert_eq!(dropped(&[judged("KILLED", 1, &[&[A], &[B]])]), [B]);
    assert_eq!(dropped(&[judged("KILLED", 1, &[&[A], &[], &[B, A]])]), [B]);
    let unviable = judged("NON_VIABLE", 2, &[&[], &[], &[C]]);
    assert_eq!(dropped(&[judged("KILLED", 1, &[&[A], &[B], &[A, B]]), unviable]), [B]);
}

#[test]
fn the_tests_that_cover_a_time_out_or_a_crash_stay() {
    for status in ["TIMED_OUT", "MEMORY_ERROR", "RUN_ERROR"] {
        let killed = judged("KILLED", 1, &[&[A], &[B, C], &[A, B, C]]);
        assert_eq!(dropped(&[killed.clone(), judged(status, 2, &[&[], &[], &[B]])]), [C]);
        assert!(dropped(&[killed, judged(status, 2, &[&[], &[], &[]])]).is_empty());
    }
}

#[test]
fn without_covering_tests_those_of_a_mutant_in_the_same_block_stay() {
    let elsewhere = judged("KILLED", 1, &[&[A], &[B, C]]).replace("<block>0", "<block>5");
    let (time_out, twin) =
        (judged("TIMED_OUT", 2, &[&[], &[]]), judged("SURVIVED", 3, &[&[], &[B]]));
    let with = |twin: &str, change: fn(&String) -> String| {
        dropped(&[elsewhere.clone(), time_out.clone(), twin.to_owned()].each_ref().map(change))
    };
    let next_line = twin.replace("<lineNumber>7", "<lineNumber>8");
    assert_eq!(with(&next_line, String::clone), [C]);
    for (from, to) in [("<block>0", "<block>1"), ("(I)V", "(J)V"), ("Run='1'", "Run='0'")] {
        assert!(with(&twin.replace(from, to), String::clone).is_empty(), "{to}");
    }

    let before_1_9 = |text: &String| text.replace("<blocks>", "").replace("</blocks>", "");
    assert_eq!(with(&twin, before_1_9), [C]);
    assert!(with(&next_line, before_1_9).is_empty());
}

#[test]
fn a_time_out_keeps_the_methods_of_the_testng_class_that_covers_it() {
    let killed = judged("KILLED", 1, &[&[A], &["p.NgTest.spins", B], &[A, B, "p.NgTest._"]]);
    assert_eq!(dropped(&[killed, judged("TIMED_OUT", 2, &[&[], &[], &["p.NgTest._"]])]), [B]);
}

#[test]
fn an_integration_test_stays_and_replaces_none() {
    let pays = &*method("CheckoutIT", "pays");
    assert_eq!(dropped(&[killed(1, &[A, pays]), killed(2, &[B, pays])]), [""; 0]);
}

#[test]
fn a_failed_set_up_needs_one_test_of_its_class() {
    let (class, [one, two]) = (class("UpTest"), ["one", "two"].map(|name| method("UpTest", name)));
    let reached = judged("KILLED", 1, &[&[A], &[&one, &two]]);
    let left = dropped(&[reached, judged("KILLED", 2, &[&[&class], &[]])]);
    assert!(left == [one] || left == [two], "{left:?}");
}

#[test]
fn a_failed_tear_down_needs_the_tests_after_which_it_may_have_failed() {
    let class = &*class("DownTest");
    let [one, two, idle] = ["one", "two", "idle"].map(|name| method("DownTest", name));
    let reached = judged("KILLED", 1, &[&[A], &[&idle]]);
    let failing = |times: &[&str]| judged("KILLED", 2, &[times, &[&one, &two]]);
    assert_eq!(dropped(&[reached.clone(), failing(&[class])]), [idle.as_str()]);
    let left = dropped(&[reached, failing(&[class, class])]);
    assert!(left.len() == 2 && left.contains(&idle), "{left:?}");
}

#[test]
fn malformed_xml_is_refused_with_its_line() {
    let faults = [
        ("<lineNumber>7", "<lineNumber>seven", "\"seven\""),
        ("<lineNumber>7</lineNumber>", "", "no <lineNumber>"),
        ("</mutator>", "</mutant>", "malformed"),
        ("&gt;", "&what;", "\"what\""),
        ("status='KILLED'", "", "no status"),
        ("<mutation ", "<other ", "\"other\""),
        ("<blocks>", "<mutation>", "no tag \"mutation\""),
        ("<mutation ", "stray<mutation ", "\"stray\""),
    ];
    // Enough lines to fill several buffers.
    let good = killed(1, &[A]).repeat(500);
    for (from, to, message) in faults {
        let report = xml(&[good.clone(), killed(2, &[B]).replace(from, to), good.clone()]);
        reduce(report, &[]).refuses(&["line 503", message]);
    }
}

#[test]
fn xml_cut_at_any_byte_is_refused() {
    let report = full();
    let mut options = ReadOptions::default();
    options.from = Some(suitecut::Format::Pit);
    for length in 0..report.trim_end().len() {
        assert!(read_from(&report.as_bytes()[..length], &options).is_err(), "{length}");
        assert!(read(&report[..length]).is_err(), "{length}");
    }
}

#[test]
fn each_csv_row_is_a_mutant_and_its_killer_keeps_commas_and_pipes() {
    let piped = "p.T.m[a|b,c](p.T)";
    let rows = [row("KILLED", C), row("KILLED", piped), row("KILLED", &format!("\"{C}\""))];
    let report = rows.concat() + &row("SURVIVED", "none");
    for report in [report.clone(), report.replace('\n', "\r\n")] {
        let run = reduce(&report, &[]).ok().says(&["a PIT CSV report", FULL_MATRIX]);
        assert_eq!(run.out, format!("{C}\n{piped}\n"));
        let labels = ["p/q/Calc.java:7 Calc.add MathMutator"; 4];
        assert!(read(report).unwrap().requirements().eq(labels));
    }
}

#[test]
fn csv_cut_within_a_row_is_refused() {
    let (first, last) = (row("KILLED", A), row("KILLED", B));
    for length in 1..last.trim_end().len() {
        let error = read(format!("{first}{}", &last[..length])).unwrap_err();
        assert_eq!(error.line(), Some(2), "{error}");
    }
    assert_eq!(tests_of(first + last.trim_end()), [A, B]);
}

#[test]
fn a_csv_row_with_an_unknown_status_is_refused() {
    reduce(row("KILLED", A) + &row("DEAD", B), &[]).refuses(&["line 2, column 6", "\"DEAD\""]);
}

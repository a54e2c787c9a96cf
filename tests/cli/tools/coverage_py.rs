//! The database and the JSON report of coverage.py.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use rusqlite::Connection;
use serde_json::json;
use suitecut::{Criterion, Error, Format, Matrix, ReadOptions, read_from};

use crate::run::{Folder, reduce};

const A: &str = "t.py::test_a[x|run]";
const B: &str = "t.py::test_b";
const IDLE: &str = "t.py::test_idle";
const RECORD: &str = "--cov-context=test";

const TABLES: &str = "
    pragma page_size = 512;
    create table coverage_schema (version integer);
    create table meta (key text, value text);
    create table file (id integer primary key, path text);
    create table context (id integer primary key, context text);
    create table line_bits (file_id integer, context_id integer, numbits blob);
    create table arc (file_id integer, context_id integer, fromno integer, tono integer);
    insert into coverage_schema values (7);
    insert into file values (1, 'z.py'), (9000000000, 'm.py');
    insert into context values (1, ''), (2, 't.py::test_a[x|run]|setup'), (3, 't.py::test_b|run'),
        (4, 't.py::test_a[x|run]|run'), (7, 't.py::test_idle|teardown');";

/// Both tests run lines 2 and 3 of `m.py`, but each leaves by its own way.
const ARCS: &str = "
    insert into meta values ('has_arcs', '1');
    insert into arc values (1, 1, -1, 1), (9000000000, 2, -1, 2), (9000000000, 4, 2, 3),
        (9000000000, 4, 3, -1), (9000000000, 3, 2, 3), (9000000000, 3, 2, -1), (1, 4, 5, -4);";

/// Line 1 is run on import, 2 and 64 by the phases of one test, and 2 and 9 by the other.
const LINES: &str = "
    insert into meta values ('has_arcs', '0');
    insert into line_bits values (1, 1, x'02'), (1, 2, x'04'), (1, 3, x'0402'),
        (1, 4, x'040000000000000001'), (9000000000, 3, x'0000000000000080'), (9000000000, 7, x'');";

fn database(statements: &[&str]) -> Vec<u8> {
    let folder = Folder::new();
    let connection = Connection::open(folder.path("db")).unwrap();
    connection.execute_batch("pragma synchronous = off").unwrap();
    connection.execute_batch(&[&[TABLES], statements].concat().join(";")).unwrap();
    connection.close().unwrap();
    std::fs::read(folder.path("db")).unwrap()
}

/// The same run as `LINES`.
fn report() -> String {
    let (setup, run, b) = (format!("{A}|setup"), format!("{A}|run"), format!("{B}|run"));
    let z = json!({"1": [""], "2": [setup, run, b], "9": [b], "64": [run]});
    let files = json!({
        "z.py": {"executed_lines": [1], "contexts": z, "functions": {"f": {"contexts": {"5": ["x"]}}}},
        "m.py": {"missing_lines": [70], "contexts": {"63": [b]}},
    });
    json!({"meta": {"show_contexts": true}, "files": files, "totals": {}}).to_string()
}

fn read(bytes: impl AsRef<[u8]>, criterion: Option<Criterion>) -> Result<Matrix, Error> {
    let mut options = ReadOptions::default();
    (options.from, options.criterion) = (Some(Format::CoveragePy), criterion);
    read_from(bytes.as_ref(), &options)
}

/// The labels of what one test hits, joined by spaces.
fn hits(matrix: &Matrix, test: &str) -> String {
    let lost = |suite: &[&str]| suitecut::verify(matrix, suite).lost;
    let (mut labels, missed) = (lost(&[]), lost(&[test]));
    labels.retain(|label| !missed.contains(label));
    labels.join(" ")
}

#[test]
fn arcs_are_the_requirements_and_phases_are_one_test() {
    let matrix = read(database(&[ARCS]), None).unwrap();
    assert!(matrix.tests().eq([A, B, IDLE]));
    assert_eq!(hits(&matrix, A), "m.py:-1->2 m.py:2->3 m.py:3->-1 z.py:5->-4");
    assert_eq!(hits(&matrix, B), "m.py:2->-1 m.py:2->3");
    assert!(matrix.requirements().any(|label| label == "z.py:-1->1"));
    let run = reduce(database(&[ARCS]), &[]).ok().says(&["a coverage.py database of branches"]);
    assert_eq!(run.out, format!("{A}\n{B}\n{IDLE}\n"));
}

#[test]
fn the_positive_ends_of_arcs_are_lines() {
    let matrix = read(database(&[ARCS]), Some(Criterion::Line)).unwrap();
    assert!(matrix.requirements().eq(["m.py:2", "m.py:3", "z.py:1", "z.py:5"]));
    assert_eq!(
        reduce(database(&[ARCS]), &["--criterion", "line"]).ok().out,
        format!("{A}\n{IDLE}\n")
    );
}

#[test]
fn line_bits_and_json_give_the_same_hits() {
    for bytes in [database(&[LINES]), report().into_bytes()] {
        let matrix = read(&bytes, None).unwrap();
        assert_eq!(hits(&matrix, A), "z.py:2 z.py:64");
        assert_eq!(hits(&matrix, B), "m.py:63 z.py:2 z.py:9");
        reduce(&bytes, &[]).ok().says(&["coverage.py", "of lines"]);
        reduce(&bytes, &["--criterion", "branch"]).refuses(&["--criterion line"]);
    }
}

#[test]
fn lines_that_no_test_runs_are_requirements() {
    let labels = ["m.py:63", "m.py:70", "z.py:1", "z.py:2", "z.py:9", "z.py:64"];
    assert!(read(report(), None).unwrap().requirements().eq(labels));
}

#[test]
fn a_database_comes_through_a_pipe_or_gzip() {
    let bytes = database(&[ARCS]);
    let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
    packed.write_all(&bytes).unwrap();
    let expected = format!("{A}\n{B}\n{IDLE}\n");
    assert_eq!(reduce(packed.finish().unwrap(), &[]).ok().out, expected);
    assert_eq!(Folder::new().pipe(&bytes, &["reduce"]).ok().out, expected);
    Folder::new().pipe(&bytes, &["reduce", "--encoding", "latin1"]).refuses(&["not text"]);
}

#[test]
fn reading_leaves_the_folder_as_it_was() {
    let (name, bytes) = ("50% of #1 é.coverage", database(&[ARCS, "pragma journal_mode = wal"]));
    let folder = Folder::new().with(name, &bytes);
    folder.run(&["reduce", name]).ok();
    assert_eq!(folder.root().read_dir().unwrap().count(), 1);
    assert_eq!(std::fs::read(folder.path(name)).unwrap(), bytes);
    folder.with(&format!("{name}-wal"), "pending").run(&["reduce", name]).refuses(&["-wal"]);
}

#[test]
fn a_static_context_alone_is_no_test() {
    let rename = "update context set context = iif(id = 1, 'ci', 'ci|t.test_' || id)";
    let matrix = read(database(&[LINES, rename]), None).unwrap();
    assert!(matrix.tests().eq([2, 3, 4, 7].map(|id| format!("ci|t.test_{id}"))));
    reduce(database(&[LINES, "update context set context = 'ci'"]), &[]).ok().says(&["whole run"]);
}

#[test]
fn measured_test_files_get_a_warning() {
    let warnings = |path| {
        let rename = format!("update file set path = '{path}' where id = 1");
        let matrix = read(database(&[LINES, &rename]), None).unwrap();
        matrix.warnings().iter().map(|warning| warning.code).collect::<Vec<_>>()
    };
    assert_eq!(warnings("/project/t.py"), ["measured-tests"]);
    assert!(warnings("/project/cart.py").is_empty());
}

#[test]
fn coverage_without_contexts_is_refused_with_the_command() {
    reduce(database(&[LINES, "update context set context = ''"]), &[]).refuses(&[RECORD]);
    reduce(database(&[]), &[]).refuses(&[RECORD]);
    reduce("!coverage.py: This is a private format", &[]).refuses(&[RECORD]);
    let with =
        |file| json!({"meta": {"show_contexts": false}, "files": {"m.py": file}}).to_string();
    reduce(with(json!({"executed_lines": [1]})), &[]).refuses(&[RECORD, "--show-contexts"]);
    reduce(with(json!({"contexts": {"1": [""]}})), &[]).refuses(&[RECORD]);
}

#[test]
fn a_malformed_database_is_refused_with_the_table() {
    let faults = [
        (ARCS, "drop table coverage_schema", "not one of coverage.py"),
        (ARCS, "update coverage_schema set version = 8", "version is 8"),
        (ARCS, "update meta set value = 'maybe'", "\"maybe\""),
        (ARCS, "delete from context where id = 3", "table arc, there is no context 3"),
        (ARCS, "update arc set tono = 'x'", "table arc"),
        (ARCS, "update arc set tono = 9000000000", "table arc"),
        (LINES, "delete from file", "table line_bits, there is no file 1"),
        (LINES, "update line_bits set numbits = 5", "not a blob"),
    ];
    for (rows, change, message) in faults {
        reduce(database(&[rows, change]), &[]).refuses(&[message]);
    }
}

#[test]
fn malformed_json_is_refused_with_the_place() {
    reduce(report().replace("\"63\"", "\n\"x\""), &[]).refuses(&["line 2, column", "a line"]);
    reduce(report().replace("[\"\"]", "[1]"), &[]).refuses(&["line 1, column", "context"]);
    reduce(report() + "{", &[]).refuses(&["line 1, column", "trailing"]);
}

#[test]
fn a_report_cut_at_any_byte_is_refused() {
    for bytes in [database(&[ARCS]), report().into_bytes()] {
        for length in 0..bytes.len() {
            assert!(read(&bytes[..length], None).is_err(), "{length}");
        }
    }
}

#[test]
fn rows_keep_their_tests_across_batches() {
    // Test i runs line 3 of one file and, in a row far from that, line 8 * (i % 20) of the other.
    let rows = "
        insert into meta values ('has_arcs', '0');
        with recursive n(i) as (select 10 union all select i + 1 from n where i < 9000)
        insert into context select i, 't.py::t' || i || '|run' from n;
        insert into line_bits select 1, id, x'08' from context where id >= 10;
        insert into line_bits select 9000000000, id, cast(zeroblob(id % 20) || x'01' as blob)
        from context where id >= 10";
    let matrix = read(database(&[rows]), None).unwrap();
    for test in [10, 263, 4711, 9000] {
        let expected = format!("m.py:{} z.py:3", 8 * (test % 20));
        assert_eq!(hits(&matrix, &format!("t.py::t{test}")), expected);
    }
}

#[test]
fn the_advice_on_measured_tests_leaves_their_lines_out() {
    let bytes = database(&[LINES, "update file set path = 't.py' where id = 1"]);
    reduce(&bytes, &[]).ok().says(&["--exclude \"t.py\""]);
    let run = reduce(&bytes, &["--exclude", "t.py", "--to=json"]).omits(&["--exclude"]);
    assert_eq!(run.json()["requirements"], 1);
}

#[test]
fn a_line_that_also_runs_on_import_gets_a_test_but_is_never_lost() {
    let lines = json!({"2": ["", "t.py::rate|run"], "5": ["t.py::clamp|run"]});
    let json = json!({"meta": {"show_contexts": true}, "files": {"m.py": {"contexts": lines}}});
    let bits = "insert into meta values ('has_arcs', '0');
        update context set context = 't.py::rate|run' where id = 2;
        delete from context where id > 3;
        insert into line_bits values (1, 1, x'04'), (1, 2, x'04'), (1, 3, x'20')";
    for bytes in [json.to_string().into_bytes(), database(&[bits])] {
        let folder = Folder::new().with("in", bytes).with("drop.txt", "t.py::rate");
        assert_eq!(folder.run(&["reduce", "in", "--dropped"]).ok().out, "");
        let verify = ["verify", "in", "--suite=drop.txt", "--dropped"];
        assert_eq!(folder.run(&verify).ok().says(&["on import only"]).out, "");
        folder.run(&[&verify[..], &["--against=in"]].concat()).ok();
        assert_eq!(folder.run(&[&verify[..], &["--hits-only"]].concat()).code, 1);
    }
}

#[test]
fn flags_that_need_more_than_coverage_warn_unless_junit_xml_tells() {
    let times = r#"<testsuite><testcase classname="t" name="test_a[x|run]" time="1"/>
        <testcase classname="t" name="test_b" time="1"/></testsuite>"#;
    let folder = Folder::new().with("in", report()).with("times.xml", times);
    for (flag, warning) in [
        ("--forbid-failing", "no outcome for 2 tests"),
        ("--keep-unmeasured", "--dropped leaves them running"),
        ("--to=pytest", "will not run"),
    ] {
        folder.run(&["reduce", "in", "-q", flag]).ok().says(&[warning, "--costs with JUnit XML"]);
        folder.run(&["reduce", "in", "in", "--shards", flag]).ok().says(&[warning]);
        assert_eq!(folder.run(&["reduce", "in", "-q", flag, "--costs=times.xml"]).ok().err, "");
    }
    folder.run(&["reduce", "in", "--to=pytest", "--dropped"]).ok().omits(&["will not run"]);
}

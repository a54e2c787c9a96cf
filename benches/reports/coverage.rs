//! `.coverage` databases in which each test runs a few functions in each of a few files.

use std::hint::black_box;
use std::path::Path;

use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use rusqlite::{Connection, OpenFlags};

const FILES: i64 = 300;
const FILES_PER_TEST: usize = 20;
const FUNCTIONS_PER_FILE: u32 = 40;
const FUNCTION_LINES: u32 = 15;

const TABLES: &str = "
    pragma journal_mode = off;
    pragma synchronous = off;
    begin;
    create table coverage_schema (version integer);
    create table meta (key text, value text, unique (key));
    create table file (id integer primary key, path text, unique (path));
    create table context (id integer primary key, context text, unique (context));
    create table line_bits (file_id integer, context_id integer, numbits blob,
        unique (file_id, context_id));
    create table arc (file_id integer, context_id integer, fromno integer, tono integer,
        unique (file_id, context_id, fromno, tono));
    insert into coverage_schema values (7);";

/// The lines that ran in one call, after the line that defines the function.
type Call = Vec<u32>;

pub fn write_arcs(path: &Path, bytes: u64) {
    write(path, bytes, true, |connection, file, context, calls| {
        let mut insert = connection.prepare_cached("insert into arc values (?, ?, ?, ?)").unwrap();
        for call in calls {
            let outside = -i64::from(call[0]);
            let inside = call[1..].iter().map(|&line| i64::from(line));
            let steps: Vec<i64> = [outside].into_iter().chain(inside).chain([outside]).collect();
            for arc in steps.windows(2) {
                insert.execute((file, context, arc[0], arc[1])).unwrap();
            }
        }
    });
}

pub fn write_lines(path: &Path, bytes: u64) {
    write(path, bytes, false, |connection, file, context, calls| {
        let mut numbits = Vec::new();
        for line in calls.iter().flat_map(|call| &call[1..]).map(|&line| line as usize) {
            numbits.resize(numbits.len().max(line / 8 + 1), 0_u8);
            numbits[line / 8] |= 1 << (line % 8);
        }
        let mut insert =
            connection.prepare_cached("insert into line_bits values (?, ?, ?)").unwrap();
        insert.execute((file, context, numbits)).unwrap();
    });
}

fn write(path: &Path, bytes: u64, has_arcs: bool, record: fn(&Connection, i64, i64, &[Call])) {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let connection = Connection::open(path).unwrap();
    connection.execute_batch(TABLES).unwrap();
    connection.execute("insert into meta values ('has_arcs', ?)", [has_arcs]).unwrap();
    let files: Vec<i64> = (1..=FILES).collect();
    for file in &files {
        let path = format!("/home/dev/shop/src/shop/part{}/module{file}.py", file / 20);
        connection.execute("insert into file values (?, ?)", (file, path)).unwrap();
    }
    let pragma = |name| connection.pragma_query_value(None, name, |row| row.get::<_, u32>(0));
    let pages = bytes / u64::from(pragma("page_size").unwrap());
    for context in (1..).take_while(|_| u64::from(pragma("page_count").unwrap()) < pages) {
        let (test, phase) = (context / 2, if context % 2 == 0 { "setup" } else { "run" });
        let name = format!("tests/test_module{}.py::test_case[{test}]|{phase}", test / 50);
        connection.execute("insert into context values (?, ?)", (context, name)).unwrap();
        let count = if phase == "run" { FILES_PER_TEST } else { 2 };
        for &file in files.sample(&mut random, count) {
            record(&connection, file, context, &calls(&mut random));
        }
    }
    connection.execute_batch("commit").unwrap();
}

fn calls(random: &mut ChaCha8Rng) -> Vec<Call> {
    let functions: Vec<u32> = (0..FUNCTIONS_PER_FILE).collect();
    let count = random.random_range(1..=4);
    let chosen: Vec<&u32> = functions.sample(random, count).collect();
    let call = |function: &u32| {
        let first = function * FUNCTION_LINES + 1;
        let runs = |&line: &u32| line <= first + 1 || random.random_bool(0.6);
        (first..first + FUNCTION_LINES).filter(runs).collect()
    };
    chosen.into_iter().map(call).collect()
}

pub fn scan_arcs(path: &Path) {
    scan(path, "select file_id, context_id, fromno, tono from arc");
}

pub fn scan_lines(path: &Path) {
    scan(path, "select file_id, context_id, numbits from line_bits");
}

/// Fetches every value of the names and the hits, and does nothing with it.
fn scan(path: &Path, hits: &str) {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(path, flags).unwrap();
    for query in ["select id, path from file", "select id, context from context", hits] {
        let mut statement = connection.prepare(query).unwrap();
        let columns = statement.column_count();
        let mut rows = statement.query([]).unwrap();
        while let Some(row) = rows.next().unwrap() {
            for column in 0..columns {
                black_box(row.get_ref(column).unwrap());
            }
        }
    }
}

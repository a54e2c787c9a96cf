//! Reading large reports, beside a bare pass of the library that parses each.
//!
//! `cargo bench --profile dist --bench reports [-- MEGABYTES]` prints a Markdown table. The PIT reports have that
//! size, 400 by default, and the databases about a quarter of it.

mod coverage;
mod pit;

use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use suitecut::ReadOptions;

const ROUNDS: usize = 5;
const MEGABYTE: u64 = 1_000_000;
/// Makes this program read one file and print its peak memory.
const PEAK_FLAG: &str = "--peak-of";

struct Case {
    name: &'static str,
    write: fn(&Path, u64),
    bare_pass: fn(&Path),
}

const CASES: [Case; 4] = [
    Case { name: "PIT, full matrix", write: pit::write_full_matrix, bare_pass: pit::bare_pass },
    Case { name: "PIT, first killers", write: pit::write_first_killers, bare_pass: pit::bare_pass },
    Case {
        name: "`.coverage`, branches",
        write: |path, bytes| coverage::write_arcs(path, bytes / 4),
        bare_pass: coverage::scan_arcs,
    },
    Case {
        name: "`.coverage`, lines",
        write: |path, bytes| coverage::write_lines(path, bytes / 4),
        bare_pass: coverage::scan_lines,
    },
];

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, path] = &arguments[..]
        && flag == PEAK_FLAG
    {
        read(path.as_ref());
        return println!("{}", own_peak().map_or("unknown".into(), megabytes));
    }
    // Only `cargo bench` passes this flag. `cargo test --benches` just has to see it work.
    let default = if arguments.iter().any(|argument| argument == "--bench") { 400 } else { 1 };
    let size = arguments.iter().find_map(|argument| argument.parse().ok()).unwrap_or(default);

    println!("| input | size | bare pass | suitecut | ratio | peak memory |");
    println!("|---|--:|--:|--:|--:|--:|");
    for case in CASES {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("report");
        (case.write)(&path, size * MEGABYTE);
        // In turns, so that a busy moment of the machine slows both.
        let (mut bare, mut ours) = (Duration::MAX, Duration::MAX);
        for _ in 0..ROUNDS {
            bare = bare.min(timed(case.bare_pass, &path));
            ours = ours.min(timed(read, &path));
        }
        let (size, ratio) =
            (megabytes(path.metadata().unwrap().len()), ours.div_duration_f64(bare));
        let (name, peak) = (case.name, peak_of_reading(&path));
        let (bare, ours) = (bare.as_millis(), ours.as_millis());
        println!("| {name} | {size} | {bare} ms | {ours} ms | {ratio:.2} | {peak} |");
    }
}

fn read(path: &Path) {
    black_box(suitecut::read(path, &ReadOptions::default()).unwrap());
}

fn timed(pass: fn(&Path), path: &Path) -> Duration {
    let start = Instant::now();
    pass(path);
    start.elapsed()
}

/// In a process of its own, whose peak owes nothing to the generators.
fn peak_of_reading(path: &Path) -> String {
    let program = std::env::current_exe().unwrap();
    let output = Command::new(program).arg(PEAK_FLAG).arg(path).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

/// In bytes. Only Linux has this file.
fn own_peak() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}

fn megabytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / MEGABYTE as f64)
}

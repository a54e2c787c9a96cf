//! Whole runs on very large matrices, at a tenth and at full size, beside a pass of the `csv` crate.
//!
//! `cargo bench --profile dist --bench scale --features internals [-- NAME]` prints a Markdown table. It needs GNU
//! time, and 4 GB in the temporary folder.

mod inputs;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::{ChildStdout, Command, Stdio};
use std::time::Instant;

use serde_json::Value;

use self::inputs::{CASES, Case};

const PROGRAM: &str = env!("CARGO_BIN_EXE_suitecut");
const ROUNDS: usize = 3;

struct Run {
    seconds: f64,
    peak_bytes: f64,
    result: Value,
}

fn main() {
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with("--"));
    println!("| input | size | bare pass | suitecut | ratio | peak memory | kept | bound |");
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    for case in CASES.iter().filter(|case| case.name.starts_with(wanted.as_deref().unwrap_or(""))) {
        [10, 1].into_iter().try_for_each(|divisor| print_row(case, divisor)).unwrap();
    }
}

fn print_row(case: &Case, divisor: usize) -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("input.csv");
    let mut out = BufWriter::new(File::create(&path)?);
    let shape = (case.write)(&mut out, divisor)?;
    out.flush()?;
    // In turns, so that a busy moment of the machine slows both.
    let rounds = (0..ROUNDS).map(|_| Ok((piped(&path, bare_pass)?, piped(&path, reduce)?)));
    let (bare, runs): (Vec<f64>, Vec<Run>) = rounds.collect::<io::Result<_>>()?;
    let bare = bare.into_iter().fold(f64::MAX, f64::min);
    let best = runs.iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)).expect("a round");
    let peak = runs.iter().map(|run| run.peak_bytes).fold(0.0, f64::max);
    println!(
        "| {}, {shape} | {:.0} MB | {bare:.2} s | {:.2} s | {:.1} | {:.0} MB | {} | {} |",
        case.name,
        path.metadata()?.len() as f64 / 1e6,
        best.seconds,
        best.seconds / bare,
        peak / 1e6,
        best.result["size"],
        best.result["lower_bound"],
    );
    Ok(())
}

fn piped<T>(path: &Path, take: fn(ChildStdout) -> io::Result<T>) -> io::Result<T> {
    let mut cat = Command::new("cat").arg(path).stdout(Stdio::piped()).spawn()?;
    let taken = take(cat.stdout.take().expect("it is piped"));
    cat.wait().and(taken)
}

fn bare_pass(input: ChildStdout) -> io::Result<f64> {
    let start = Instant::now();
    let (mut reader, mut record) = (csv::Reader::from_reader(input), csv::ByteRecord::new());
    while reader.read_byte_record(&mut record)? {}
    Ok(start.elapsed().as_secs_f64())
}

/// The program succeeds only if its checker has passed the suite.
fn reduce(input: ChildStdout) -> io::Result<Run> {
    let start = Instant::now();
    let words = ["-f", "%M", PROGRAM, "reduce", "--quiet", "--to=json"];
    let output = Command::new("time").args(words).stdin(input).output()?;
    let (seconds, told) = (start.elapsed().as_secs_f64(), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success(), "{told}");
    let kibibytes: f64 = told.lines().last().and_then(|line| line.parse().ok()).expect("a peak");
    Ok(Run {
        seconds,
        peak_bytes: kibibytes * 1024.0,
        result: serde_json::from_slice(&output.stdout)?,
    })
}

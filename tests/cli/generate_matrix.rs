//! `suitecut generate matrix`

use std::collections::BTreeSet;
use std::io::Read;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::run::{Folder, PROGRAM, Run, result};

fn generate(flags: &str) -> Run {
    Folder::new().run(&Vec::from_iter(["generate", "matrix"].into_iter().chain(flags.split(' '))))
}

/// The hits of each test, from a matrix without costs.
fn rows(flags: &str) -> Vec<Vec<bool>> {
    let row = |line: &str| line.split(',').skip(1).map(|cell| cell == "1").collect();
    generate(flags).ok().out.lines().skip(1).map(row).collect()
}

fn size(row: &[bool]) -> usize {
    row.iter().filter(|&&hit| hit).count()
}

/// Whether `count` is within five standard deviations of the mean of a binomial.
fn is_likely(count: usize, trials: usize, chance: f64) -> bool {
    let mean = trials as f64 * chance;
    (count as f64 - mean).abs() <= 5.0 * (mean * (1.0 - chance)).sqrt()
}

#[test]
fn the_seed_decides_the_matrix_and_costs_leave_the_hits_alone() {
    for flags in ["--tests 30 --requirements 70", "--tests 30 --requirements 70 --optimum 5"] {
        let text = |more: &str| generate(&format!("{flags} {more}")).ok().out;
        assert_eq!(text("--seed 1"), text("--seed 1"));
        assert_ne!(text("--seed 1"), text("--seed 2"));
        let convert = ["convert", "--to", "matrix", "--unit-cost"];
        assert_eq!(Folder::new().pipe(text("--max-cost 9"), &convert).ok().out, text("--seed 0"));
    }
}

#[test]
fn both_layouts_hold_the_same_matrix() {
    let facts = |text: &str| -> BTreeSet<String> {
        let pairs = Folder::new().pipe(text, &["convert", "--to", "pairs"]).ok().out;
        pairs.lines().map(String::from).collect()
    };
    for flags in [
        "--tests 1 --requirements 1 --density 1",
        "--tests 9 --requirements 1 --density 0.5 --max-cost 1",
        "--tests 5 --requirements 7 --density 0",
        "--tests 40 --requirements 64 --density 0.3",
        "--tests 40 --requirements 131 --density 0.01 --max-cost 50",
        "--tests 40 --requirements 131 --optimum 4 --max-cost 50",
        "--tests 150 --requirements 300 --optimum 60",
    ] {
        let [matrix, pairs] = ["matrix", "pairs"].map(|to| generate(&format!("{flags} --to {to}")));
        assert_eq!(facts(&matrix.out), facts(&pairs.out), "{flags}");
        assert_eq!(matrix.err, pairs.err);
    }
}

#[test]
fn the_hits_have_the_density_and_are_spread_evenly() {
    for density in [0.0, 0.004, 0.03, 0.04, 0.5, 0.93, 1.0] {
        let rows = rows(&format!("--tests 2000 --requirements 100 --density {density}"));
        assert!(rows.len() == 2000 && rows.iter().all(|row| row.len() == 100));
        assert!(is_likely(rows.iter().map(|row| size(row)).sum(), 200_000, density), "{density}");
        let column = |at: usize| rows.iter().filter(|row| row[at]).count();
        assert!((0..100).all(|at| is_likely(column(at), 2000, density)), "{density}");
        assert!(density < 0.5 || rows.iter().all(|row| is_likely(size(row), 100, density)));
    }
}

#[test]
fn the_solver_proves_the_planted_size_and_cost() {
    let shapes = [(1, 1, 1), (9, 9, 9), (30, 4, 4), (20, 50, 1), (60, 90, 6), (150, 200, 60)];
    for (tests, requirements, optimum) in shapes {
        let least = format!("--density {}", 1.0 / f64::from(optimum));
        for (seed, density) in [(0, "--to matrix"), (1, "--to pairs"), (2, &least)] {
            let size = format!("--tests {tests} --requirements {requirements} --optimum {optimum}");
            let made = generate(&format!("{size} --max-cost 9 --seed {seed} {density}")).ok();
            let (fewest, cheapest) = (result(&made.out, &["--unit-cost"]), result(&made.out, &[]));
            let found = json!([fewest["size"], fewest["requirements"], fewest["optimal"]]);
            assert_eq!(found, json!([optimum, requirements, true]), "{size}");
            assert_eq!(cheapest["optimal"], true);
            made.says(&[&format!("has {optimum} test"), &format!("costs {}.", cheapest["cost"])]);
        }
    }
}

#[test]
fn the_planted_tests_stand_out_by_neither_place_nor_size_and_greedy_misses_them() {
    for (tests, requirements, optimum) in [(100, 600, 10), (250, 2000, 50)] {
        let flags = format!("--tests {tests} --requirements {requirements} --optimum {optimum}");
        let (text, rows) = (generate(&flags).out, rows(&flags));
        let density = 1.5 / optimum as f64;
        assert!(is_likely(rows.iter().map(|row| size(row)).sum(), tests * requirements, density));

        let names: Vec<String> =
            serde_json::from_value(result(&text, &[])["selected"].take()).unwrap();
        let planted =
            Vec::from_iter(names.iter().map(|name| name[1..].parse::<usize>().unwrap() - 1));
        assert_eq!(planted.len(), optimum);
        assert!(planted[optimum - 1] - planted[0] > tests / 2);
        assert!(is_likely(
            planted.iter().map(|&t| size(&rows[t])).sum(),
            optimum * requirements,
            density
        ));
        // With the rules before each of its steps.
        let greedy = result(&text, &["--algorithm", "greedy"]);
        assert!(greedy["size"].as_u64().unwrap() > optimum as u64, "{flags}");
    }
}

#[test]
fn a_sparse_matrix_takes_no_work_for_its_empty_cells() {
    let made = generate("--tests 50000 --requirements 200000 --density 1e-5 --to pairs").ok();
    let hits = made.out.lines().filter(|line| line.starts_with('t') && line.contains(",m"));
    assert!(is_likely(hits.count(), 10_000_000_000, 1e-5));
}

#[test]
fn rows_come_as_they_are_drawn_and_a_closed_pipe_ends_the_run_quietly() {
    let mut child = Command::new(PROGRAM)
        .args(["generate", "matrix", "--tests", "20000000", "--requirements", "5000"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100_000]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn absurd_sizes_and_impossible_wishes_are_refused() {
    for (flags, advice) in [
        ("--tests 0 --requirements 5", "--tests cannot be 0"),
        ("--tests -1 --requirements 5", "--tests"),
        ("--tests 5 --requirements 99999999999999", "1 to 20,000,000"),
        ("--tests 5 --requirements 6000000", "--to pairs"),
        ("--tests 500000 --requirements 2000000", "--to pairs"),
        ("--tests 500000 --requirements 2000000 --to pairs", "lower --density"),
        ("--tests 5 --requirements 5 --density 5", "from 0 to 1"),
        ("--tests 5 --requirements 5 --density -0.1", "from 0 to 1"),
        ("--tests 5 --requirements 5 --density nan", "from 0 to 1"),
        ("--tests 5 --requirements 5 --max-cost 0", "--max-cost"),
        ("--tests 5 --requirements 9 --optimum 0", "1 to 5"),
        ("--tests 9 --requirements 5 --optimum 6", "1 to 5"),
        ("--tests 50 --requirements 50 --optimum 5 --density 0.1", "--density to 0.2 or more"),
        ("--tests 50 --requirements 50 --optimum 6 --density 1", "--density to 0.9 or less"),
    ] {
        generate(flags).refuses(&[advice]);
    }
}

#[test]
fn a_file_gets_what_the_pipe_would() {
    let folder = Folder::new();
    let command = ["generate", "matrix", "--tests", "3", "--requirements", "40", "-q"];
    let run = folder.run(&[&command[..], &["-o", "m.csv"]].concat()).ok();
    assert_eq!((run.out.as_str(), run.err.as_str()), ("", ""));
    assert_eq!(folder.read("m.csv"), folder.run(&command).out);
}

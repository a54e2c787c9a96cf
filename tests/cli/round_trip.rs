//! All that suitecut writes reads back, whatever the names.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::run::Folder;

/// What a reader could take for structure, for a heading, or for a sign of something.
const PIECES: &[&str] = &[
    "\0",
    " ",
    "\t",
    "\n",
    "\r",
    "\u{a0}",
    "\u{feff}",
    "\x1b",
    ",",
    ";",
    "|",
    "\"",
    "'",
    "'\"",
    "\\",
    ":",
    ": ",
    "[",
    "]",
    "=",
    "-",
    "#",
    "0",
    "1",
    "0101",
    "x",
    "none",
    "test",
    "Tests",
    "mutant",
    "cost",
    "cost_ms",
    "time",
    "Total",
    "line",
    "killed",
    "is_flaky",
    "m1",
    "m2",
    "m3",
    "t1",
    "t2",
    "t3",
    "sep=;",
    "test (as named)",
];

fn name(rng: &mut ChaCha8Rng) -> String {
    let count = *[0, 1, 1, 1, 1, 1, 1, 2, 2, 3, 5].choose(rng).unwrap();
    let piece = |_| match rng.random_range(0..8) {
        0 => rng.random::<char>().to_string(),
        _ => PIECES.choose(rng).unwrap().to_string(),
    };
    (0..count).map(piece).collect()
}

fn names(rng: &mut ChaCha8Rng) -> Vec<String> {
    let mut names = Vec::new();
    for _ in 0..rng.random_range(1..6) {
        let name = name(rng);
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

/// Pairs, with the names written as the manual says.
fn table(tests: &[String], labels: &[String], rng: &mut ChaCha8Rng) -> String {
    let cell = |name: &String| {
        let is_plain = !name.is_empty()
            && name.trim() == name
            && !name.contains('\0')
            && !name.starts_with("'\"");
        let is_guarded = ["test", "cost", "mutant"]
            .contains(&name.trim_start_matches('\'').to_lowercase().as_str())
            || name.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r']);
        let text = match is_plain {
            true => format!("{}{name}", if is_guarded { "'" } else { "" }),
            false => format!("'{}", json!(name)),
        };
        format!("\"{}\"", text.replace('"', "\"\""))
    };
    let mut text = "test,requirement\n".to_owned();
    text.extend(labels.iter().map(|label| format!(",{}\n", cell(label))));
    for test in tests {
        let hits = labels
            .iter()
            .enumerate()
            .filter(|&(at, _)| rng.random() || (at == 0 && test == &tests[0]));
        text += &format!("{},\n", cell(test));
        text.extend(hits.map(|(_, label)| format!("{},{}\n", cell(test), cell(label))));
    }
    text
}

/// The tests, each with the labels of what it misses.
fn content(folder: &Folder, file: &str) -> Vec<(String, Vec<String>)> {
    let matrix = suitecut::read(folder.path(file), &Default::default())
        .unwrap_or_else(|error| panic!("{error}\n{}", folder.read(file)));
    let missed = |test: &str| {
        let mut missing: Vec<String> =
            suitecut::verify(&matrix, [test]).lost.iter().map(|it| it.to_string()).collect();
        missing.sort();
        (test.to_owned(), missing)
    };
    matrix.tests().map(missed).collect()
}

#[test]
fn names_with_any_character_read_back_from_every_format() {
    for seed in 0..200 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let (tests, mut labels) = (names(&mut rng), names(&mut rng));
        // An empty label is no name, and is numbered.
        labels.iter_mut().filter(|label| label.is_empty()).for_each(|label| label.push('?'));
        let folder = Folder::new().with("in", table(&tests, &labels, &mut rng));
        let original = content(&folder, "in");
        assert!(original.iter().map(|test| &test.0).eq(&tests), "{seed}");
        for layout in ["matrix", "pairs"] {
            folder.run(&["convert", "in", "--to", layout, "-o", layout]).ok();
            assert_eq!(content(&folder, layout), original, "{seed}:\n{}", folder.read(layout));
        }
        if seed % 8 > 0 {
            continue;
        }
        for to in ["list", "json"] {
            folder.run(&["reduce", "matrix", "--to", to, "-o", to]).ok();
            folder.run(&["verify", "matrix", "--suite", to]).ok();
        }
        let size = |file| -> Value {
            folder.run(&["reduce", file, "--hits-only", "--to=json"]).json()["size"].take()
        };
        for format in ["scp", "hgr"] {
            folder.run(&["convert", "in", "--to", format, "-o", format]).ok();
            assert_eq!(size(format), size("in"), "{seed}");
        }
    }
}

#[test]
fn a_nul_in_a_reports_title_leaves_the_table_plain_text() {
    let place = json!({"start": {"line": 1, "column": 1}, "end": {"line": 1, "column": 2}});
    let mutant = json!({"id": "0", "mutatorName": "M", "location": place, "status": "Killed", "killedBy": ["0"]});
    let report = json!({
        "schemaVersion": "1.0",
        "files": {"a.js": {"language": "javascript", "source": "x", "mutants": [mutant]}},
        "testFiles": {"a.test.js": {"tests": [{"id": "0", "name": "rejects \0url"}]}},
    });
    let folder = Folder::new().with("report.json", report.to_string());
    let table = folder.run(&["convert", "report.json", "--to=matrix"]).ok().out;
    assert!(!table.contains('\0'));
    assert!(folder.pipe(table, &["reduce"]).ok().out.ends_with("rejects \0url\n"));
}

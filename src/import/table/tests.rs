use std::collections::BTreeSet;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::*;
use crate::bits::{Id, ids};
use crate::import::Format;
use crate::random::{Stream, stream};

/// Tests with their costs and the positions of their hits, then the requirements.
type Content = (Vec<(String, Option<String>, BTreeSet<usize>)>, Vec<String>);

fn content(matrix: &Matrix) -> Content {
    let test = |test| {
        let cost = matrix.costs.as_ref().map(|costs| costs.of(test).to_string());
        (
            matrix.tests.get(test).to_owned(),
            cost,
            matrix.rows.get(test).iter().map(Id::index).collect(),
        )
    };
    (
        ids(matrix.tests.len()).map(test).collect(),
        matrix.requirements().map(str::to_owned).collect(),
    )
}

fn position_of<T>(list: &mut Vec<T>, is_it: impl Fn(&T) -> bool, new: T) -> usize {
    list.iter().position(is_it).unwrap_or_else(|| {
        list.push(new);
        list.len() - 1
    })
}

/// The same table by the `csv` crate alone.
fn by_csv_crate(text: &str, separator: u8) -> Content {
    let mut reader = csv::ReaderBuilder::new().delimiter(separator).from_reader(text.as_bytes());
    let header = reader.headers().unwrap().clone();
    let cost_column = header.iter().position(|label| label == "cost");
    let is_pairs = header.iter().any(|label| label == "requirement");
    let cells = || (1..header.len()).filter(|&at| Some(at) != cost_column);
    let (mut tests, mut requirements): Content = Content::default();
    if !is_pairs {
        requirements = cells().map(|at| header[at].trim().to_owned()).collect();
    }
    for record in reader.records().map(|record| record.unwrap()) {
        let name = record[0].trim();
        let new = (name.to_owned(), cost_column.map(|at| record[at].to_owned()), BTreeSet::new());
        let test = position_of(&mut tests, |test| test.0 == name, new);
        for (position, cell) in cells().map(|at| record[at].trim()).enumerate() {
            if is_pairs {
                tests[test].2.insert(position_of(
                    &mut requirements,
                    |known| known == cell,
                    cell.into(),
                ));
            } else if ["1", "x", "10"].contains(&cell) {
                tests[test].2.insert(position);
            }
        }
    }
    (tests, requirements)
}

/// A field with the id in it, among characters that could be taken for structure.
fn awkward_name(id: usize, separator: char, rng: &mut Stream) -> String {
    let pieces =
        ["a", "\"", "\"\"", ",", ";", "\n", "\r\n", ",0,1\n", "é", " ", "\u{feff}", "\n\n"];
    let mut name_random = stream(id as u64, 1);
    let middle: String = (0..name_random.random_range(0..4))
        .map(|_| *pieces.choose(&mut name_random).unwrap())
        .collect();
    let name = format!("{}n{middle}{id}", if id % 7 == 6 { "\u{feff}" } else { "" });
    match rng.random_range(0..8) {
        _ if name.contains([separator, '\n']) => format!("\"{}\"", name.replace('"', "\"\"")),
        0 => format!("\"{}\"", name.replace('"', "\"\"")),
        1 if !name.contains('"') => format!("\"{}\"{id}", name.trim_end_matches(char::is_numeric)),
        _ => name,
    }
}

fn generated_table(seed: u64) -> (String, u8) {
    let mut rng = stream(seed, 0);
    let separator = *[',', ',', ';', '\t', '|'].choose(&mut rng).unwrap();
    let is_pairs = seed % 2 == 1;
    let width = if is_pairs { 1 } else { *[1, 5, 63, 64, 65, 130].choose(&mut rng).unwrap() };
    let cost_column = [None, Some(1), Some(width + 1)].choose(&mut rng).copied().unwrap();
    let label =
        |at| if is_pairs { "requirement".into() } else { awkward_name(at, separator, &mut rng) };
    let mut rows = vec![std::iter::once("test".to_owned()).chain((0..width).map(label)).collect()];
    let mut costs = vec!["cost".to_owned()];
    for row in 0..rng.random_range(1..14) {
        let test = if is_pairs { rng.random_range(0..4) } else { row };
        let marks: &[&str] = if rng.random_bool(0.8) {
            &["0", "1"]
        } else {
            &["0", "1", "", "x", "\"1\"", "10", " 1"]
        };
        let mut fields = vec![awkward_name(test, separator, &mut rng)];
        fields.extend((0..width).map(|_| match is_pairs {
            true => awkward_name(rng.random_range(0..12), separator, &mut rng),
            false => marks.choose(&mut rng).unwrap().to_string(),
        }));
        rows.push(fields);
        costs.push(format!("{test}.5"));
    }
    let line_end = ["\n", "\n", "\r\n", "\r", "\n\n"].choose(&mut rng).unwrap();
    let line = |(mut fields, cost): (Vec<String>, String)| {
        if let Some(at) = cost_column {
            fields.insert(at, cost.clone());
        }
        fields.join(&separator.to_string())
    };
    let text = rows.into_iter().zip(costs).map(line).collect::<Vec<_>>().join(line_end);
    (text + if rng.random() { line_end } else { "" }, separator as u8)
}

fn read_text(text: &str, block_bytes: usize) -> Result<Matrix> {
    read_in_blocks(&mut text.as_bytes(), &ReadOptions::default(), None, block_bytes)
}

#[test]
fn the_reader_equals_the_csv_crate_wherever_blocks_end() {
    for seed in 0..300 {
        let (text, separator) = generated_table(seed);
        let expected = by_csv_crate(&text, separator);
        // A single column of counts could be pairs too, until the layout is named.
        let from = (seed % 2 == 0).then_some(Format::Matrix);
        let options = ReadOptions { from, ..ReadOptions::default() };
        let every_size = if seed < 24 { text.len().min(400) } else { 3 };
        for block_bytes in (1..=every_size).chain([17, 100, BLOCK_BYTES]) {
            let matrix = read_in_blocks(&mut text.as_bytes(), &options, None, block_bytes)
                .unwrap_or_else(|e| panic!("{seed}: {e}"));
            assert_eq!(content(&matrix), expected, "seed {seed}, blocks of {block_bytes}");
        }
    }
}

#[test]
fn the_first_error_and_its_line_do_not_depend_on_the_blocks() {
    for line_end in ["\n", "\r\n", "\r"] {
        let rows = (0..20).map(|test| format!("\"t\n{test}\",0,1\n\n")).collect::<String>();
        for (fault, message) in [
            ("bad,0,maybe\nworse,0\n", "neither a hit nor a miss"),
            ("\"open,0,1\nt,1,1\n", "never closed"),
        ] {
            let text = format!("test,a,b\n{rows}{fault}").replace('\n', line_end);
            for block_bytes in 1..text.len() + 2 {
                let error = read_text(&text, block_bytes).unwrap_err();
                assert!(error.to_string().contains(message), "{error}");
                assert_eq!(error.line(), Some(62), "{line_end:?}, blocks of {block_bytes}");
            }
        }
    }
}

#[test]
fn damaged_tables_read_the_same_in_any_blocks_and_never_panic() {
    for seed in 0..600 {
        let (mut text, mut rng) = (generated_table(seed).0.into_bytes(), stream(seed, 2));
        for _ in 0..rng.random_range(1..4) {
            let at = rng.random_range(0..text.len());
            text[at] = *b"\",\n01 \xff-".choose(&mut rng).unwrap();
        }
        let [small, large] = [7, BLOCK_BYTES].map(|block_bytes| {
            let matrix = read_in_blocks(&mut &text[..], &ReadOptions::default(), None, block_bytes);
            matrix.ok().map(|matrix| content(&matrix))
        });
        assert_eq!(small, large, "seed {seed}");
    }
}

#[test]
fn pairs_with_more_names_than_a_worker_remembers_equal_the_hits_that_were_written() {
    let mut rng = stream(0, 0);
    let (mut text, mut builder) = ("test,requirement\n".to_owned(), crate::MatrixBuilder::new());
    for row in 0..400_000 {
        let test = format!("t{}", if row % 50 == 0 { row % 999 } else { row / 7 });
        let requirement = format!("m{}", rng.random_range(0..500_000));
        text += &format!("{test},{}{requirement}\n", if row % 9 == 0 { " " } else { "" });
        builder.hit(&test, &requirement);
    }
    // Small blocks, so that a worker also goes back to remembering.
    assert!(content(&read_text(&text, 2000).unwrap()) == content(&builder.build().unwrap()));
}

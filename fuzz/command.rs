//! Runs a target's command line in this process.

use std::fs;
use std::process::ExitCode;

use suitecut::internals::run_words;

use crate::targets::{ABSENT, ARGUMENT, INPUT};

/// The first command may refuse its input. Those after `&&` read what it wrote, and must pass.
pub fn run(line: &str, input: &str, argument: &str) -> Result<(), String> {
    let line = line.replace(INPUT, input);
    let mut commands = line.split(" && ");
    match run_one(commands.next().unwrap_or_default(), argument) {
        Ok(ExitCode::SUCCESS) => {}
        Err(error) if !error.contains(ABSENT) => return Err(error),
        _ => return Ok(()),
    }
    for command in commands {
        // A table with a NUL in a name is refused as binary data.
        if command.starts_with("convert out") && text("out").contains('\0') {
            break;
        }
        match command.strip_prefix("cmp ").and_then(|files| files.split_once(' ')) {
            Some((one, other)) => assert_eq!(rows(one), rows(other), "{line}"),
            None => assert_eq!(run_one(command, argument), Ok(ExitCode::SUCCESS), "{line}"),
        }
    }
    Ok(())
}

fn run_one(command: &str, argument: &str) -> Result<ExitCode, String> {
    let words = shlex::split(command).expect("a target's quotes are closed");
    let words = words.into_iter().map(|word| word.replace(ARGUMENT, argument));
    run_words(["suitecut".into()].into_iter().chain(words)).inspect_err(|error| {
        // The fuzzer learns these words. Only clap quotes an input with its line breaks.
        let is_from_clap = error.starts_with("error: invalid value");
        assert!(is_from_clap || !error.contains("\n  this is a fault in suitecut"), "{error}");
        // What a file holds must not steer the terminal. An argument was typed there.
        let is_plain = error.chars().all(|character| character == '\n' || !character.is_control());
        assert!(is_plain || !argument.is_empty(), "{error:?}");
    })
}

fn text(file: &str) -> String {
    fs::read_to_string(file).expect("the command wrote text")
}

/// Sorted, since pairs keep no order of the requirements. Reading drops the spaces round a name,
/// after which it may need an apostrophe.
fn rows(file: &str) -> Vec<Vec<String>> {
    let bare = |cell: &str| cell.trim().trim_start_matches('\'').to_owned();
    let reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_path(file);
    let records = reader.expect("the command wrote a file").into_records();
    let cells = records.map(|row| row.expect("it is text").iter().map(bare).collect());
    let mut rows = Vec::from_iter(cells);
    rows.sort_unstable();
    rows
}

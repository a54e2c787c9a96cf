//! Feeds one parser through the commands that use it. `scripts/fuzz` builds and runs this.
//!
//! A fault is a panic, a hang, a flood of memory, a result that the checker turns down, output
//! that does not read back, or an error with control characters in it.
#![no_main]

mod calls;
mod command;
mod targets;

use std::sync::LazyLock;
use std::{env, fs};

use libfuzzer_sys::fuzz_target;
use memchr::memmem;

use self::targets::{ARGUMENT, FIXTURES, TARGETS, Target, Use};

/// Stands between the files of one input.
const DIVIDER: &[u8] = b"\n====\n";
/// An input's first byte chooses the target's use. This one marks a seed, which gets them all.
const SEED: u8 = b'!';

static TARGET: LazyLock<(&Target, Vec<Use>)> = LazyLock::new(|| {
    let name = env::var("SUITECUT_FUZZ").expect("SUITECUT_FUZZ names the target");
    let target = TARGETS.iter().find(|target| target.name == name).expect("there is such a target");
    FIXTURES.iter().for_each(|(file, text)| write(file, text.as_bytes()));
    // To wake another thread takes longer than the work that it would get.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread();
    pool.build_global().expect("there is no pool yet");
    (target, target.uses.concat())
});
static CHECKS_SEEDS: LazyLock<bool> = LazyLock::new(|| env::var_os("SUITECUT_FUZZ_SEED").is_some());

fuzz_target!(|input: &[u8]| {
    let (target, uses) = &*TARGET;
    let Some((&choice, parts)) = input.split_first() else { return };
    let argument = unpack(parts, target.files);
    let run = |usage: &Use| match *usage {
        Use::Line(line) => command::run(line, target.input, &argument),
        Use::Call(call) => call(&argument).ok_or_else(|| "the call refused it".into()),
    };
    if choice == SEED && *CHECKS_SEEDS {
        // A seed that every use refuses would leave most of its parser unreached.
        let refusals: Vec<String> = uses.iter().filter_map(|usage| run(usage).err()).collect();
        assert!(refusals.len() < uses.len(), "{refusals:#?}");
    } else {
        _ = run(&uses[usize::from(choice) % uses.len()]);
    }
});

/// Writes each part to its file, and returns the one that is an argument.
fn unpack(mut parts: &[u8], files: &[&str]) -> String {
    let mut argument = String::new();
    for &file in files {
        let end = memmem::find(parts, DIVIDER).unwrap_or(parts.len());
        match file {
            ARGUMENT => argument = String::from_utf8_lossy(&parts[..end]).into_owned(),
            file => write(file, &parts[..end]),
        }
        parts = parts.get(end + DIVIDER.len()..).unwrap_or_default();
    }
    argument
}

fn write(file: &str, bytes: &[u8]) {
    fs::write(file, bytes).expect("the folder is writable");
}

//! A write that fails or is cut off leaves no partial file, and the old one as it was.
#![cfg(target_os = "linux")]

use std::process::Command;
use std::time::Duration;

use crate::run::{Folder, PROGRAM, data};

#[track_caller]
fn assert_untouched(folder: &Folder) {
    assert_eq!(folder.read("old.html"), "old\n");
    assert_eq!(folder.root().read_dir().unwrap().count(), 1);
}

#[test]
fn a_full_disk_is_an_error_and_changes_no_file() {
    let input = data("toolz.csv");
    for command in [
        format!("reduce '{input}' -o"),
        format!("reduce '{input}' -o /dev/null --report"),
        format!("convert '{input}' --to=pairs -o"),
        format!("score '{input}' --to=json -o"),
        format!("compare '{input}' --algorithms=greedy --runs=1 --to=json -o"),
        "generate matrix --tests=99 --requirements=99 -o".into(),
    ] {
        let folder = Folder::new().with("old.html", "old\n");
        for name in ["old.html", "new.html"] {
            // Past this limit a write fails part of the way, as on a full disk.
            let run = folder.shell(&format!("trap '' XFSZ; ulimit -f 1; \"$0\" {command} {name}"));
            run.refuses(&[name, "cannot write"]);
        }
        assert_untouched(&folder);
    }
    let run = Folder::new().shell(&format!("\"$0\" reduce '{input}' > /dev/full"));
    run.refuses(&["standard output", "cannot write"]);
}

#[test]
fn a_signal_in_the_middle_of_a_write_changes_no_file() {
    for (signal, name) in [("-INT", "old.html"), ("-KILL", "old.html"), ("-TERM", "new")] {
        let folder = Folder::new().with("old.html", "old\n");
        // Tests that run as a background job inherit an ignored Ctrl-C.
        let mut command = Command::new("env");
        command.args(["--default-signal", PROGRAM]);
        command.args(["generate", "matrix", "--tests=99999", "--requirements=99999", "-o", name]);
        let mut child = command.current_dir(folder.root()).spawn().unwrap();
        let counters = format!("/proc/{}/io", child.id());
        while std::fs::read_to_string(&counters).unwrap().contains("wchar: 0\n") {
            std::thread::sleep(Duration::from_millis(1));
        }
        Command::new("kill").args([signal, &child.id().to_string()]).status().unwrap();
        assert!(!child.wait().unwrap().success());
        assert_untouched(&folder);
    }
}

//! Output formats, and files that are written whole or not at all.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::run::{Folder, PROGRAM, SMALL, reduce, result};

#[test]
fn the_matrix_format_has_the_kept_rows() {
    let run = reduce("test,m1,cost,m2\n\"a,1\",1,0.50,0\nb,1,9,1\nc,0,1,1\n", &["--to", "matrix"]);
    assert_eq!(run.out, "test,cost,m1,m2\n\"a,1\",0.5,1,0\nc,1,0,1\n");
}

#[test]
fn names_stay_text_in_a_spreadsheet_and_read_back() {
    let pairs = "test,requirement\n=1+1,@a\n-b,cost\n";
    let written = reduce(pairs, &["--to", "matrix"]).out;
    assert_eq!(written, "test,'@a,'cost\n'=1+1,1,0\n'-b,0,1\n");
    assert_eq!(result(written, &[]), result(pairs, &[]));
}

#[test]
fn a_name_with_a_line_break_takes_one_line_and_verifies() {
    let folder = Folder::new().with("in.csv", "test,m1\n\"a\nb\",1\n");
    folder.run(&["reduce", "in.csv", "-o", "keep.txt"]).ok().says(&["JSON string"]);
    assert_eq!(folder.read("keep.txt"), "\"a\\nb\"\n");
    assert_eq!(folder.run(&["verify", "in.csv", "--suite", "keep.txt"]).ok().out, "");
}

#[test]
fn an_existing_file_survives_bad_input_and_is_replaced_by_a_result() {
    let folder = Folder::new().with("keep.txt", "old\n");
    folder.pipe("test,m1\nt1,maybe\n", &["reduce", "-o", "keep.txt"]).refuses(&["maybe"]);
    assert_eq!(folder.read("keep.txt"), "old\n");
    assert_eq!(folder.pipe(SMALL, &["reduce", "-o", "keep.txt"]).ok().out, "");
    assert_eq!(folder.read("keep.txt"), "b\nc\n");
    assert_eq!(folder.root().read_dir().unwrap().count(), 1);
}

#[test]
fn the_input_is_never_overwritten() {
    let folder = Folder::new().with("in.csv", SMALL);
    folder.run(&["reduce", "in.csv", "-o", "./in.csv"]).refuses(&["overwrite the input"]);
    folder.run(&["reduce", "in.csv", "-o", "no/folder.txt"]).refuses(&["cannot write"]);
    assert_eq!(folder.read("in.csv"), SMALL);
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let mut command = Command::new(PROGRAM);
    command.arg("reduce").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(SMALL.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}

#[test]
fn a_name_that_ends_like_a_folders_writes_no_file() {
    let folder = Folder::new().with("in.csv", SMALL);
    for name in ["in.csv/", "in.csv/.", "new/", "new/."] {
        folder.run(&["reduce", "in.csv", "-o", name]).refuses(&[name]);
    }
    assert_eq!(folder.read("in.csv"), SMALL);
    assert_eq!(folder.root().read_dir().unwrap().count(), 1);
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let folder = Folder::new().with("keep.txt", "old\n");
    let mut permissions = folder.path("keep.txt").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("keep.txt"), permissions).unwrap();
    folder.pipe(SMALL, &["reduce", "-o", "keep.txt"]).refuses(&["read-only"]);
    assert_eq!(folder.read("keep.txt"), "old\n");
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_whether_or_not_its_target_exists() {
    let folder = Folder::new().with("in.csv", SMALL).with("sub/old", "old\n");
    for (link, target) in [("a", "old"), ("b", "new"), ("c", "../in.csv"), ("d", "d")] {
        let link = format!("sub/{link}");
        std::os::unix::fs::symlink(target, folder.path(&link)).unwrap();
        let run = folder.run(&["reduce", "in.csv", "-o", &link]);
        assert_eq!(run.code, if ["old", "new"].contains(&target) { 0 } else { 2 }, "{run:?}");
        assert!(folder.path(&link).is_symlink());
    }
    let files = ["sub/old", "sub/new", "in.csv"].map(|name| folder.read(name));
    assert_eq!(files, ["b\nc\n", "b\nc\n", SMALL]);
}

#[cfg(unix)]
#[test]
fn a_file_that_the_shell_has_opened_keeps_its_other_lines() {
    for script in [
        r#"(echo before; "$0" reduce in.csv -q -o /dev/stdout; echo after) > log"#,
        r#"(echo before >&2; "$0" reduce in.csv -q -o /dev/stderr; echo after >&2) 2>> log"#,
        r#"(echo before >&3; "$0" reduce in.csv -q -o /dev/fd/3; echo after >&3) 3>> log"#,
    ] {
        let folder = Folder::new().with("in.csv", "test,m1,m2\nb,1,0\nc,0,1\n");
        Command::new("sh")
            .args(["-c", script, PROGRAM])
            .current_dir(folder.root())
            .status()
            .unwrap();
        assert_eq!(folder.read("log"), "before\nb\nc\nafter\n", "{script}");
    }
}

//! Model files, which every generator reads in the same way.

use crate::run::{Folder, Run};

const MODEL: &str = "# Größen\nGröße: -1, 0, 1\n\nIF [größe] <> 0\nTHEN [GRÖßE] > 0;\n";

fn read(model: impl AsRef<[u8]>, flags: &[&str]) -> Run {
    Folder::new().with("m.txt", model).run(&[&["generate", "contract", "m.txt"], flags].concat())
}

#[test]
fn a_model_saved_by_windows_means_the_same() {
    let clean = read(MODEL, &[]).ok();
    assert!(clean.out.starts_with("Größe\n-1\n"));
    let windows = format!("\u{feff}{}", MODEL.replace('\n', " \r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin: Vec<u8> = MODEL.chars().map(|character| character as u8).collect();
    for run in [read(&windows, &[]), read(&utf16, &[]), read(&latin, &["--encoding=latin1"])] {
        assert_eq!((run.out, run.err), (clean.out.clone(), clean.err.clone()));
    }
    read(&latin, &[]).refuses(&["m.txt, line 1", "--encoding"]);
    read(MODEL.replace('\n', "\r"), &[]).refuses(&["line 1, column 9", "line ends"]);
}

#[test]
fn picts_options_are_flags() {
    let flags =
        ["--value-separator=tab", "--alias-separator=/", "--invalid-prefix=!", "--case-sensitive"];
    let run = read("a\tx,y / z\t!X,Y\n[a] = \"x,y\";", &flags).ok();
    assert_eq!(run.out, "a\nx,y\n!X,Y\n");
    read(MODEL, &["--value-separator=ab"]).refuses(&["one character"]);
}

#[test]
fn a_constraint_on_an_unknown_parameter_is_left_out_only_on_request() {
    let model = "a: 1, 2\n[a] > 1;\nIF [b] = \"x\" THEN [a] = 1;";
    read(model, &[]).refuses(&["m.txt, line 3, column 4: expected the name", "--skip-unknown"]);
    let run = read(model, &["--skip-unknown"]).ok().says(&["warning: m.txt: line 3: skipped"]);
    assert_eq!(run.out, "a\n1\n2\n");
}

#[test]
fn a_tab_in_a_value_never_shifts_a_column() {
    let model = "a: 1, 2\nb: x\ty\n[a] > 1;";
    read(model, &[]).refuses(&["holds a tab", "--to csv"]);
    assert_eq!(read(model, &["--to=csv"]).ok().out, "a,b\n1,\"x\ty\"\n2,\"x\ty\"\n");
}

#[test]
fn the_deepest_model_is_read_and_an_empty_or_huge_one_is_refused() {
    let deep = format!("a: 1, 2\n{}[a] > 1{};", "([a] > 0 AND ".repeat(64), ")".repeat(64));
    assert_eq!(read(deep, &[]).ok().out, "a\n1\n2\n");
    read("# nothing\n", &[]).refuses(&["m.txt, line 2, column 1: expected a parameter"]);
    read("#\n".repeat(3 << 20), &[]).refuses(&["larger than 4 MiB"]);
}

#[test]
fn a_likely_typing_mistake_is_named() {
    let pairwise = |model: &str| Folder::new().pipe(model, &["generate", "pairwise", "-", "-q"]);
    let two = "A: a | aa, b\nB: x, y\n";
    pairwise(&format!("{two}IF [A] = \"aa\" THEN [B] IN {{\"X\", \"z\"}};"))
        .ok()
        .says(&["line 3: \"A\" has no value \"aa\"", "\"B\" has no value \"z\"\n"]);
    pairwise("OS: Windows (2019), Windows (2022)\n").ok().says(&["\"Windows\" more than once"]);
    pairwise(&format!("{two}IF A = 1 THEN B IN {{1, 3}};")).refuses(&["line 3, column 4"]);
    pairwise("A: 1, 2,\n[A] > 1;").refuses(&["line 1: a value of \"A\" is blank"]);
}

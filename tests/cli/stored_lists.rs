//! The files that `--suite`, `--previous` and `--previous-dropped` read.

use crate::run::Folder;

const OLD: &str = "test,m1,m2\nt.py::all,1,1\nt.py::one,1,0\nt.py::two,0,1\n";

/// Has `drop.txt`, which deselects `one` and `two`.
fn trimmed(input: &str) -> Folder {
    let folder = Folder::new().with("old.csv", input);
    folder.run(&["reduce", "old.csv", "--to=pytest", "--dropped", "-o", "drop.txt"]).ok();
    folder
}

fn verify(folder: &Folder, input: &str) -> (i32, String) {
    let run = folder.pipe(input, &["verify", "-", "--suite", "drop.txt", "--dropped"]);
    (run.code, run.out)
}

#[test]
fn deselect_lines_drop_their_tests_in_every_command() {
    let folder = trimmed(OLD);
    assert_eq!(verify(&folder, OLD), (0, String::new()));
    assert_eq!(
        verify(&folder, &OLD.replace("all,1,1", "all,1,0")),
        (1, "lost: m2\nadd: t.py::two\n".into())
    );
    let why =
        folder.run(&["explain", "old.csv", "--suite=drop.txt", "--dropped", "--test=t.py::one"]);
    why.ok().says(&["The suite of 1 test loses none"]);
    let again = folder.run(&["reduce", "old.csv", "--previous-dropped=drop.txt"]);
    again.ok().says(&["suite is unchanged"]);
}

#[test]
fn a_deselect_line_also_drops_a_later_test_with_a_longer_id() {
    let new = "test,m1,m2\nt.py::all,1,0\nt.py::one,1,0\nt.py::two,0,0\nt.py::two_more,0,1\n";
    assert_eq!(verify(&trimmed(OLD), new), (1, "lost: m2\nadd: t.py::two_more\n".into()));
}

#[test]
fn a_selection_for_pytest_reads_back_where_names_are_not_node_ids() {
    let input = "test,m1,m2\nci|-t.py::all@db,1,1\nci|-t.py::one,1,0\nmac|-t.py::one,0,1\n";
    let folder = trimmed(input);
    assert_eq!(
        verify(&folder, &input.replace("@db,1,1", "@db,1,0")),
        (1, "lost: m2\nadd: mac|-t.py::one\n".into())
    );
    folder.run(&["reduce", "old.csv", "--to=pytest", "-o", "keep.txt"]).ok();
    assert_eq!(folder.run(&["verify", "old.csv", "--suite=keep.txt"]).ok().out, "");
}

#[test]
fn a_file_with_no_test_of_the_input_is_refused_as_dropped_or_previous() {
    let folder = Folder::new().with("in.csv", "test,m1,m2\nTestAll,1,1\nTestOne,1,0\n");
    for to in ["go", "libtest", "nextest", "jest", "vitest", "mocha", "matrix"] {
        folder.run(&["reduce", "in.csv", "--to", to, "--dropped", "-o", "file"]).ok();
        for command in [
            "verify in.csv --suite file --dropped",
            "verify in.csv --against in.csv --suite file --dropped",
            "explain in.csv --suite file --dropped --test TestAll",
            "reduce in.csv --previous-dropped file",
            "reduce in.csv --previous file",
        ] {
            let run = folder.run(&command.split(' ').collect::<Vec<_>>());
            run.refuses(&["file: no name here is a test", "like \"TestAll\""]);
        }
    }
    let run = trimmed(OLD).run(&["reduce", "old.csv", "--previous=drop.txt"]);
    run.refuses(&["--previous-dropped"]);
}

#[test]
fn an_empty_list_drops_nothing_and_a_kept_list_of_strangers_fails() {
    let folder = Folder::new().with("in.csv", OLD).with("empty", "\n").with("other", "x\ny\n");
    folder.run(&["verify", "in.csv", "--suite=empty", "--dropped"]).ok();
    let run = folder.run(&["verify", "in.csv", "--suite=other"]);
    assert_eq!(
        (run.code, run.out.as_str()),
        (1, "lost: m1\nlost: m2\nunknown: x\nunknown: y\nadd: t.py::all\n")
    );
}

#[test]
fn a_script_is_refused_even_if_one_of_its_lines_is_a_test() {
    let folder = Folder::new().with("in.csv", "test,m1,m2\na,1,0\nb,0,1\n");
    folder.run(&["reduce", "in.csv", "--to=libtest", "-o", "fast.sh"]).ok();
    folder.run(&["reduce", "in.csv", "--previous=fast.sh"]).refuses(&["a script"]);
}

#[test]
fn a_file_is_renewed_in_place_only_in_its_own_form() {
    let forms = ["--to=list", "--dropped", "--dropped --to=pytest", "--to=json", "--to=matrix"];
    let folder = Folder::new().with("old.csv", OLD);
    let reduce = |flags: String| {
        folder.run(&Vec::from_iter(format!("reduce old.csv -o file {flags}").split(' ')))
    };
    for old in &forms[..4] {
        reduce(old.to_string()).ok();
        let previous = if old.contains("dropped") { "--previous-dropped" } else { "--previous" };
        let written = folder.read("file");
        for new in forms.iter().filter(|&new| new != old) {
            reduce(format!("{new} {previous} ./file")).refuses(&["to renew it, give"]);
            assert_eq!(folder.read("file"), written, "{old}, {new}");
        }
        reduce(format!("{old} {previous} file")).ok().says(&["suite is unchanged"]);
    }
}

#[test]
fn a_folder_is_no_empty_list() {
    let folder = Folder::new().with("old.csv", OLD).with("lists/keep.txt", "t.py::one\n");
    for command in [
        "reduce old.csv --keep lists",
        "reduce old.csv --forbid lists",
        "reduce old.csv --previous lists",
        "verify old.csv --dropped --suite lists",
        "score old.csv --equivalent lists",
        "generate pairwise lists",
    ] {
        folder.run(&Vec::from_iter(command.split(' '))).refuses(&["lists: this is a folder"]);
    }
}

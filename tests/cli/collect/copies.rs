//! No mutant reaches the user's checkout, another worker or a later trial.

use super::{PYTEST, assert_hits, collect, columns, project};
use crate::run::Folder;

/// The mutant of the guard lets a test write. Nothing checks `unchecked`.
const SOURCE: &str = "import os
def open_resource(path, mode):
    if mode != 'r': raise ValueError('read only')
    return open(os.path.join(os.path.dirname(__file__), path), mode)
def unchecked(x): return x * 2 + 3
";

fn tests(path: &str) -> String {
    format!(
        "def test_refuses():
    with pytest.raises(ValueError): calc.open_resource('{path}', 'w')
def test_reads():
    calc.unchecked(1)
    with calc.open_resource('{path}', 'r') as file: assert file.read() == 'hello'
"
    )
}

#[track_caller]
fn assert_unharmed(folder: &Folder, file: &str) {
    assert_eq!(folder.read(file), "hello");
    let columns = columns(folder);
    let of_unchecked =
        columns.iter().filter(|(label, _)| label.starts_with("5:") && !label.contains("branch"));
    assert!(of_unchecked.map(|(_, killers)| killers).all(String::is_empty), "{columns:#?}");
    assert_eq!(columns["3:8 condition (contract): forced False"], "refuses");
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn a_file_that_a_mutant_empties_is_whole_in_the_checkout_and_in_the_next_trial() {
    for file in ["calc/data.txt", "node_modules/data.txt", ".venv/data.txt"] {
        let folder = project(SOURCE, &tests(&format!("../{file}"))).with(file, "hello");
        let folder = folder.with(".venv/pyvenv.cfg", "");
        collect(&folder, &["--confirm=all", "--threads=1"], &[]).ok();
        assert_unharmed(&folder, file);
    }
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn an_editable_install_and_absolute_paths_in_the_command_lead_into_the_copy() {
    let finder = "import sys, importlib.util, os
class Finder:
    def find_spec(name, path=None, target=None):
        if name == 'calc': return importlib.util.spec_from_file_location(name, os.environ['CALC'])
sys.meta_path.append(Finder)
";
    for (source, install) in [
        ("project/src", "PYTHONPATH=$PWD/src"),
        ("elsewhere", "PYTHONPATH=$PWD/../elsewhere"),
        ("project/src", "PYTHONPATH=$PWD/../site CALC=$PWD/src/calc/__init__.py"),
    ] {
        let file = format!("{source}/calc/data.txt");
        let folder = Folder::new()
            .with("site/sitecustomize.py", finder)
            .with(&format!("{source}/calc/__init__.py"), SOURCE)
            .with(&file, "hello")
            .with("project/test_it.py", format!("import pytest, calc\n{}", tests("data.txt")));
        let collect = "\"$0\" collect --source calc --confirm=all -o ../m.csv";
        folder
            .shell(&format!("cd project; {install} {collect} -- {PYTEST} \"$PWD/test_it.py\""))
            .ok();
        assert_unharmed(&folder, &file);
    }
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn workers_share_no_file_of_the_project_and_no_temporary_one() {
    let source: String = (0..4).map(|n| format!("def f{n}(): return {n}\n")).collect();
    let tests = "import os, tempfile, time
def test_scratch():
    calc.f0(), calc.f1(), calc.f2(), calc.f3()
    for path in 'out.tmp', os.path.join(tempfile.gettempdir(), 'suitecut-test-out.tmp'):
        with open(path, 'x'): time.sleep(0.02)
        os.remove(path)
";
    let folder = project(&source, tests);
    collect(&folder, &["--confirm", "--threads=3"], &[]).ok().says(&["0 killed"]).omits(&["flaky"]);
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn what_an_import_writes_is_there_for_the_tests_of_that_import() {
    let source = "SIZE = 3\nwith open('made.txt', 'w') as file: file.write('x' * SIZE)\ndef one(): return 1\n";
    let tests = "def test_made():\n    with open('made.txt') as file: assert len(file.read()) == calc.SIZE\n    assert calc.one() == 1\n";
    let folder = project(source, tests);
    collect(&folder, &["--confirm"], &[]).ok().omits(&["flaky"]);
    assert_hits(&folder, &[("1:8 constant: 3 -> 4", ""), ("3:19 constant: 1 -> 2", "made")]);
    assert_eq!(folder.read("made.txt"), "xxx");
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn no_path_and_no_child_leads_a_mutant_to_the_checkout() {
    for write in [
        "open(os.path.realpath('node_modules/../node_modules/data.txt'), 'w')",
        "open(os.path.realpath('../shared/data.txt'), 'w')",
        "open(os.environ['HERE'] + '/src/calc/data.txt', 'w')",
        "subprocess.run([sys.executable, '-c', 'import calc.reset'])",
    ] {
        let source = format!(
            "import os, subprocess, sys\ndef load(reset):\n    if reset: {write}\n    return 1\n"
        );
        let files = ["shared/data.txt", "p/node_modules/data.txt", "p/src/calc/data.txt"];
        let folder = Folder::new()
            .with(".git/HEAD", "")
            .with("site/sitecustomize.py", "import os, sys\nsys.path.append(os.path.dirname(os.path.dirname(__file__)) + '/p/src')")
            .with("p/src/calc/__init__.py", source)
            .with("p/src/calc/reset.py", "open(__file__.replace('reset.py', 'data.txt'), 'w')  # pragma: no mutate")
            .with("p/test_it.py", "import calc\ndef test_load(): assert calc.load(False)");
        let folder = files.iter().fold(folder, |folder, file| folder.with(file, "hello"));
        let collect = "\"$0\" collect --source calc --confirm -o ../m.csv";
        folder
            .shell(&format!("export PYTHONPATH=$PWD/site; cd p; HERE=$PWD {collect} -- {PYTEST}"))
            .ok();
        files.iter().for_each(|file| assert_eq!(folder.read(file), "hello", "{write}"));
    }
}

//! `suitecut generate paths`, on small functions under the real Python.
#![cfg(unix)]

use std::process::{Command, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process, test_kill_process};
use serde_json::{Value, json};

use crate::run::{Folder, PROGRAM, Run, data};

const PYTHON: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/target/tools/python/bin/python");
const SIDES: &str = "a=1..100 b=1..100 c=1..100";

/// `words` are split at spaces.
fn paths(folder: &Folder, function: &str, words: &str, flags: &[&str]) -> Run {
    let start = ["generate", "paths", "--python", PYTHON, function];
    folder.run(&[&start, &words.split_whitespace().collect::<Vec<_>>()[..], flags].concat())
}

fn classic(name: &str, words: &str, flags: &[&str]) -> Run {
    paths(&Folder::new(), &format!("{}:{name}", data(&format!("programs/{name}.py"))), words, flags)
}

/// Of the function `f` in that source.
fn search(source: &str, words: &str) -> Run {
    paths(&Folder::new().with("m.py", source), "m.py:f", words, &[])
}

/// Writes a test file and runs it from another folder. Returns its text and pytest's report.
#[track_caller]
fn written(folder: &Folder, function: &str, words: &str, file: &str) -> (String, String) {
    paths(folder, function, words, &["--to=pytest", "-o", file]).ok();
    (folder.read(file), pytest(folder, file))
}

fn pytest(folder: &Folder, file: &str) -> String {
    let mut command = Command::new(PYTHON);
    command.args(["-B", "-m", "pytest", "-q", "-p", "no:cacheprovider"]).arg(folder.path(file));
    let output = command.current_dir(Folder::new().root()).output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn every_kind_of_triangle_is_found_once_and_the_seed_fixes_which() {
    let run = classic("triangle", SIDES, &[]).ok().says(&["8 of 8 branches", "proven minimum"]);
    for kind in ["equilateral", "isosceles", "right", "scalene", "not a triangle"] {
        assert_eq!(run.out.matches(kind).count(), 1, "{run:?}");
    }
    assert_eq!(run.out.lines().count(), 5);
    assert_eq!(classic("triangle", SIDES, &[]).out, run.out);
    assert_ne!(classic("triangle", SIDES, &["--seed=1"]).out, run.out);
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn a_helper_counts_once_it_is_entered_and_the_kept_paths_hold_every_branch() {
    let dates = "year=1..9999 month=1..12 day=1..31 --to=json";
    let result = classic("next_date", dates, &[]).json();
    let [branches, tests] = ["branches", "tests"].map(|key| result[key].as_array().unwrap());
    assert_eq!((branches.len(), tests.len()), (16, 6));
    for branch in branches {
        let takes = |test: &Value| {
            test["path"].as_str().unwrap().split(' ').any(|step| branch["name"] == step)
        };
        assert!(tests.iter().any(takes), "{branch}");
    }
    let source = "def unused(x):\n  if x: pass\ndef f(x):\n  if x: pass\n";
    search(source, "x=0..1").ok().says(&["2 of 2 branches"]);
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn both_fitnesses_take_a_path_that_random_search_misses() {
    let flags = |fitness| ["--like=[9, 8, 7, 6, 5, 4, 3, 2, 1]", "--to=json", fitness];
    for fitness in ["--fitness=ordered", "--fitness=ahmed"] {
        let result = classic("bubble_sort", "items=9x1..100", &flags(fitness)).json();
        let items: Vec<u8> =
            serde_json::from_value(result["tests"][0]["arguments"]["items"].clone()).unwrap();
        assert!(items.is_sorted_by(|a, b| a > b) && items.len() == 9, "{items:?}");
        assert_eq!(result["tests"][0]["path"], result["target"]);
    }
    let random =
        classic("bubble_sort", "items=9x1..100 --evaluations=1500", &flags("--fitness=random"));
    let result: Value = serde_json::from_str(&random.out).unwrap();
    assert_eq!(
        (random.code, &result["evaluations"], &result["tests"]),
        (1, &json!(1500), &json!([]))
    );
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn all_searches_start_from_the_same_swarm() {
    let first = ["ordered", "ahmed", "random"].map(|fitness| {
        let run = classic("triangle", SIDES, &["--target=5F 7F 9F", "--fitness", fitness]).ok();
        (run.out, run.err)
    });
    assert!(first.iter().all(|run| *run == first[0]), "{first:?}");
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn exact_constants_are_met_in_wide_ranges_and_in_floats() {
    let source = "def f(a, b):\n  if a == 123456789 and b == -a: return 'met'\n";
    let wide = "a=-1_000_000_000..1_000_000_000 b=-1000000000..1000000000";
    assert!(search(source, wide).ok().out.contains("f(123456789, -123456789) returns 'met'"));
    let source = "def f(x, *, y):\n  if x == 2.5 and y == 0: pass\n";
    assert_eq!(
        search(source, "y=-1e3..1e3 x=-9..9.0 --target=2T").ok().out,
        "f(2.5, y=0.0) returns None\n"
    );
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn what_is_not_reached_is_named_and_exits_with_1() {
    let folder =
        Folder::new().with("m.py", "def f(x):\n  if x > 9:\n    if x: pass\n").with("old", "kept");
    let run = paths(&folder, "m.py:f", "x=0..9 --evaluations=50 --quiet", &[]);
    assert_eq!((run.code, run.out.lines().count()), (1, 1));
    run.says(&["Reached 1 of 4", "Not reached: 2T, if x > 9", "Not reached: 3F, if x"]);
    let run = paths(&folder, "m.py:f", "x=0..9 --evaluations=50 --target=2T,3T -o old", &[]);
    assert_eq!((run.code, folder.read("old").as_str()), (1, "kept"));
    run.says(&["No input took the path 2T 3T in 50 evaluations", "takes 2F in place of 2T"]);
}

const UNRULY: &str = "import os, sys, time
print('imported')
def f(x):
    print('\\0' * 99); os.write(1, b'raw'); os.write(2, b'raw')
    match x:
        case 0: sys.exit(3)
        case 1: return sys.stdin.read()
        case 2: return input()
        case 3: raise KeyboardInterrupt
        case 4:
            while True: pass
        case 5: return (lambda g: g(g))(lambda g: g(g))
        case 6: os.abort()
        case 7: time.sleep(600)
        case 8: return bytearray(1 << 40)
    return 'calm'
";

#[test]
#[ignore = "needs what scripts/test installs"]
fn the_search_outlives_whatever_a_call_does_and_leaves_no_bytecode() {
    let folder = Folder::new().with("m.py", UNRULY);
    let words = "x=0..29 --timeout=0.5s --evaluations=120 --to=pytest -o test_m.py";
    let run = paths(&folder, "m.py:f", words, &[]);
    assert_eq!(run.code, 1, "{run:?}");
    run.says(&[
        "within --max-decisions, the first with x=4",
        "out of stack, the first with x=5",
        "ended the Python process, the first with x=6",
        "within --timeout, the first with x=7",
        "out of memory, the first with x=8",
        "10T, case 4 (only by calls that did not end)",
    ]);
    assert_eq!(folder.root().read_dir().unwrap().count(), 2);
    let report = pytest(&folder, "test_m.py");
    assert!(report.contains("\n5 passed"), "{report}{}", folder.read("test_m.py"));
}

const RESULTS: &str = r#"import dataclasses, decimal, functools, os
from . import sibling
class Own(Exception): pass
@dataclasses.dataclass
class Pair: a: int
@functools.cache
def cached(x): return 1 if x % 2 else 2
def f(x, items):
    if x == 0: return '"""\n\'\\ é {}'
    if x == 1: return [float('nan'), float('inf'), {'a', 'b', 'c'}]
    if x == 2: return Pair(cached(x))
    if x == 3: return object()
    if x == 4: raise Own('said "so"\n', cached(x + 1))
    if x == 5: return decimal.Decimal(1) / 0
    if x == 6: return os.getpid()
    if x == 7: items.append(sibling.SEVEN)
    if x == 8: return 10 ** 5000
"#;

#[test]
#[ignore = "needs what scripts/test installs"]
fn the_test_file_passes_as_written_and_fails_once_the_function_changes() {
    let folder = Folder::new().with("it's/p/m.py", RESULTS).with("it's/p/__init__.py", "");
    let folder = folder.with("it's/p/sibling.py", "SEVEN = 7").with("it's/p/t/empty", "");
    let file = "it's/p/t/test_m.py";
    let (text, report) = written(&folder, "it's/p/m.py:f", "x=0..9 items=2x5", file);
    assert!(report.contains("\n9 passed"), "{report}{text}");
    for line in [
        "raises(subject.Own)",
        "== 'Pair(a=2)'",
        "the_items == [5, 5, 7]",
        "f(6, [5, 5])).__name__ == 'int'",
    ] {
        assert!(text.contains(line), "{line} is not in {text}");
    }
    let folder = folder.with("it's/p/m.py", RESULTS.replace("said", "told").replace("é", "e"));
    assert!(pytest(&folder, file).contains("2 failed, 7 passed"));
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn a_file_may_have_any_name_and_be_saved_on_windows() {
    let source =
        "\u{feff}class C:\r\n  @staticmethod\r\n  def f(n):\r\n    for i in range(n): yield i\r\n";
    for name in ["json.py", "my file.v2.py"] {
        let folder = Folder::new().with(name, source);
        let (text, report) = written(&folder, &format!("{name}:C.f"), "n=2", "test_it.py");
        assert!(text.contains("assert list(subject.C.f(2)) == [0, 1]"), "{text}");
        assert!(report.contains("\n1 passed"), "{report}");
    }
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn decisions_that_share_a_line_are_named_by_their_columns() {
    let source = "def f(x):\n  if x: return 1 if x > 5 else 2\n  while x: pass\n";
    let table = "f\n  2:6     if x\n  2:21    if x > 5\n  3       while x\n";
    assert_eq!(search(source, "--decisions").ok().out, table);
    search(source, "x=0..9 --target=2T").refuses(&["write one of 2:6T 2:21T"]);
    assert!(search(source, "x=0..9 --target=2:6t,2:21F").ok().out.ends_with("returns 2\n"));
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn mistakes_are_refused_with_their_place_and_a_fix() {
    let plain = "def f(x, y=1):\n  if x: pass\n";
    for (source, words, said) in [
        (plain, "", "'x' of f has no range"),
        (plain, "x=1 z=1", "no parameter 'z'\n  it has: x, y"),
        (plain, "x=1 x=2", "\"x\" has two ranges"),
        (plain, "x=2..1", "the lower end comes first"),
        (plain, "x=1-9", "expected a number, not \"1-9\""),
        (plain, "x=0..nan", "is not between"),
        (plain, "x=1...9", "two dots"),
        (plain, "x=99999x1..2", "at most 1,000 numbers"),
        (plain, "x=1 --target=2T,7F", "--target, column 4: there is no branch \"7F\""),
        (plain, "x=1 --target=TF", "expected a line and T or F"),
        (plain, "x=1 --like=print(1)", "with literals alone"),
        (plain, "x=1 --like=1,2,3", "the example does not fit f(x, y=1)"),
        (plain, "x=1 -o m.py", "overwrite the input"),
        ("def f(x):\n  while x: pass\n", "x=1 --like=1", "the example did not end"),
        ("def f(x):\n  if x pass\n", "x=1", "m.py, line 2, column 8: "),
        (
            "\nimport absent_module\n",
            "x=1",
            "m.py, line 2: importing it raised ModuleNotFoundError",
        ),
        ("import os\nos._exit(0)\n", "x=1", "ended while importing it"),
        ("def g(): pass\n", "", "no function 'f'\n  its functions are: g"),
        ("from textwrap import dedent as f\n", "text=1", "f is defined in textwrap"),
        ("async def f(): pass\n", "", "f is asynchronous"),
        ("async def g(): pass\ndef f(): return g()\n", "", "f is asynchronous"),
    ] {
        search(source, words).refuses(&[said]);
    }
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn what_only_the_state_of_the_search_reached_is_not_claimed() {
    let once = "seen = set()\ndef f(n):\n  if n in seen: raise ValueError\n  seen.add(n)\n";
    let run = search(once, "n=1..100");
    assert!(run.code == 1 && !run.err.contains("proven") && !run.out.contains("raises"), "{run:?}");
    run.says(&["Reached 1 of 2", "3T, if n in seen (only during the search)", "may keep state"]);
    let run = search(once, "n=1..100 --target=3T --to=pytest");
    assert_eq!((run.code, run.out.as_str()), (1, ""));
    run.says(&["No input took the path 3T", "takes 3F in place of 3T", "may keep state"]);
    // The two tests of n=1 depend on their order, so both are skipped.
    let run = search(once, "n=1 --to=pytest");
    assert_eq!(run.code, 1);
    run.says(&["Reached 0 of 2", "is skipped"]);
    let growing = "def f(n, all=[]):\n  all.append(n)\n  return 'many' if all[3:] else 'few'\n";
    assert!(search(growing, "n=0..9 --like=1").ok().out.ends_with("returns 'few'\n"));
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn no_test_asserts_the_order_of_a_set() {
    // The first two hash seeds give this one the same order.
    let run = search("def f(): return list({'a', 'b'})\n", "--to=pytest").ok();
    assert!(run.out.contains("assert type(subject.f()).__name__ == 'list'"), "{run:?}");
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn the_result_decides_whether_it_is_read_as_an_iterator() {
    let source = "import functools, itertools
def summed(g): return functools.wraps(g)(lambda n: sum(g(n)))
@summed
def total(n): yield from range(n)
def f(n):
    if n == 0: return (1 // x for x in [n])
    if n == 1: return itertools.count(n)
    return map(abs, (x for x in [n, -n] if x < 0))
";
    let folder = Folder::new().with("m.py", source);
    assert_eq!(paths(&folder, "m.py:total", "n=4", &[]).ok().out, "total(4) returns 6\n");
    let (text, report) = written(&folder, "m.py:f", "n=0..2", "test_m.py");
    assert!(text.contains("assert list(subject.f(2)) == [2]"), "{text}");
    assert!(report.contains("\n3 passed"), "{report}{text}");
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn a_lost_input_is_not_tried_again_and_many_losses_end_a_search() {
    let source = "import os\ndef f(n):\n  if n > 5: os._exit(0)\n";
    let run = search(source, "n=0..9 --evaluations=500").says(&["4 calls ended the Python"]);
    assert!(run.code == 1 && !run.err.contains("gave up"), "{run:?}");
    search(source, "n=6..1000000 --target=3T").says(&["10 calls ended the Python", "gave up"]);
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn a_package_needs_no_init_file() {
    for import in ["from ns.c import K", "from ..c import K", "from .near import K"] {
        let folder = Folder::new().with("ns/c.py", "K = 5").with("t/empty", "");
        let folder = folder.with("ns/util/near.py", "from ..c import K");
        let folder =
            folder.with("ns/util/m.py", format!("{import}\ndef f(n):\n  if n > K: pass\n"));
        let (text, report) = written(&folder, "ns/util/m.py:f", "n=0..9", "t/test_m.py");
        assert!(report.contains("\n2 passed"), "{report}{text}");
    }
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn a_method_is_told_to_get_a_wrapper() {
    let source = "class A:\n  def m(this, n): pass\n  @classmethod\n  def c(cls, n): pass\n";
    let folder = Folder::new().with("m.py", source);
    paths(&folder, "m.py:A.m", "n=0..3", &[]).refuses(&["is a method", "makes an instance"]);
    paths(&folder, "m.py:A.c", "", &[]).refuses(&["'n' of A.c has no range"]);
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn a_match_leaves_no_local_behind() {
    let source = "def f(n):\n  match n:\n    case 1: pass\n  return locals()\n";
    assert!(search(source, "n=1..2").ok().out.contains("f(2) returns {'n': 2}\n"));
}

#[test]
fn a_missing_file_or_python_is_named() {
    let folder = Folder::new().with("m.py", "def f(): pass");
    folder.run(&["generate", "paths", "n.py:f"]).refuses(&["n.py: there is no such file"]);
    folder.run(&["generate", "paths", "m.py"]).refuses(&["a colon and the function"]);
    folder
        .run(&["generate", "paths", "m.py:f", "--python=./absent"])
        .refuses(&["cannot start", "--python"]);
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn ctrl_c_exits_with_130_and_ends_the_worker() {
    let source = "import os, time\ndef f():\n  print(os.getpid(), file=open('new', 'w'), end='', flush=True)\n  \
        os.rename('new', 'pid'); time.sleep(600)\n";
    let folder = Folder::new().with("m.py", source);
    let mut command = Command::new(PROGRAM);
    command.args(["generate", "paths", "m.py:f", "--timeout=10m", "-o", "out", "--python", PYTHON]);
    let mut child = command.current_dir(folder.root()).stderr(Stdio::null()).spawn().unwrap();
    while !folder.path("pid").exists() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(10));
    }
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(
        test_kill_process(Pid::from_raw(folder.read("pid").parse().unwrap()).unwrap()).is_err()
    );
    assert!(!folder.path("out").exists());
}

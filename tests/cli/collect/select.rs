//! What `suitecut select` chooses.

use std::fs;

use super::{PYTEST, collect};
use crate::run::{Folder, Run};

pub const FILES: [(&str, &str); 12] = [
    ("pyproject.toml", "[project]\nversion = '1'\n[tool.pytest.ini_options]\npythonpath = '.'\n"),
    ("calc/__init__.py", "from .rates import tax\n"),
    ("calc/limits.py", "MOST = 10\nLEAST = 1\n"),
    ("calc/names.txt", "a b"),
    (
        "calc/rates.py",
        "import os
from .limits import MOST
with open(os.path.join(os.path.dirname(__file__), 'names.txt')) as file:
    NAMES = file.read().split()
REGISTRY = {}
def register(function):
    REGISTRY[function.__name__] = function
    return function
def squares(): return [1, 4]
SQUARES = squares()
def tax(x, rate=2):
    return x * rate
def clip(x): return min(x, MOST)
def name(at): return NAMES[at]
def square(at): return SQUARES[at]
@register
def half(x): return x / 2
def known(): return sorted(REGISTRY)
def unused(): return 0
",
    ),
    (
        "calc/shapes.py",
        "class Shape:
    sides = 0
    def area(self): return 0
    def count(self): return self.sides
class Dot(Shape):
    pass
class Box(Shape):
    def area(self): return 4
",
    ),
    ("outside.py", "def double(x): return 2 * x\n"),
    ("tests/case.txt", "7"),
    ("tests/conftest.py", "import pytest\n@pytest.fixture\ndef five(): return 5\n"),
    (
        "tests/test_rates.py",
        "import pathlib, pytest, calc, outside
from calc import rates
@pytest.mark.parametrize('x', range(5))
def test_tax(x): assert calc.tax(x) == 2 * x
def test_clip(five): assert rates.clip(five) == 5
def test_name(): assert rates.name(int(pathlib.Path('tests/case.txt').read_text()) % 2) == 'b'
def test_square(): assert rates.square(1) == outside.double(2)
def test_known(): assert rates.known() == ['half']
",
    ),
    (
        "tests/test_shapes.py",
        "from calc.shapes import Box, Dot
def test_dot(): assert Dot().area() == 0
def test_box(): assert Box().area() == 4
def test_count(): assert Box().count() == 0
",
    ),
    ("README", "text"),
];
const TAX: &str = "tax[0] tax[1] tax[2] tax[3] tax[4]";
const ALL: &str = "tax[0] tax[1] tax[2] tax[3] tax[4] clip name square known dot box count";

pub fn collected() -> Folder {
    let folder = FILES.iter().fold(Folder::new(), |folder, (name, text)| folder.with(name, text));
    collect(&folder, &["--no-rerun"], &[]).ok();
    folder
}

/// Does the work with one text replaced in a file. With no old text, the new one is added.
pub fn edited<T>(
    folder: &Folder,
    (file, old, new): (&str, &str, &str),
    work: impl FnOnce() -> T,
) -> T {
    let before = fs::read_to_string(folder.path(file)).ok();
    let text = before.clone().unwrap_or_default();
    assert!(text.contains(old), "{old}");
    let text = if old.is_empty() { text + new } else { text.replacen(old, new, 1) };
    fs::write(folder.path(file), text).unwrap();
    let result = work();
    before
        .map_or_else(|| fs::remove_file(folder.path(file)), |it| fs::write(folder.path(file), it))
        .unwrap();
    result
}

pub fn select(folder: &Folder, flags: &[&str]) -> Run {
    folder.run(&[&["select", "m.csv", "--unit-cost"], flags].concat()).ok()
}

fn short(run: &Run) -> Vec<&str> {
    run.out.lines().map(|name| name.rsplit("::test_").next().unwrap()).collect()
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn each_kind_of_change_runs_the_tests_that_depend_on_it() {
    let folder = collected();
    let (rates, shapes, tests) = ("calc/rates.py", "calc/shapes.py", "tests/test_rates.py");
    // The last says how many more may run, to show that a module still loads.
    for (edit, wanted, more) in [
        ((rates, "x * rate", "(x  # comment\n\n  * rate)"), "", 0),
        (
            (
                shapes,
                "    def area(self): return 0\n    def count(self): return self.sides\n",
                "    def count(self): return self.sides\n    def area(self): return 0\n",
            ),
            "",
            0,
        ),
        ((rates, "    return x * rate", "    'Says more.'\n    return x * rate"), "", 0),
        (("pyproject.toml", "'1'", "'2'"), "", 0),
        (("README", "text", "more"), "", 0),
        ((rates, "return 0", "return 1"), "", 0),
        ((rates, "min(", "max("), "clip", 0),
        ((rates, "rate=2", "rate=3"), TAX, 1),
        (("calc/limits.py", "10", "4"), "clip", 1),
        (("calc/limits.py", "LEAST = 1", "LEAST = 2"), "", 1),
        ((rates, "import MOST", "import LEAST as MOST"), "clip", 0),
        ((rates, "[1, 4]", "[1, 5]"), "square", 0),
        ((rates, "@register\n", ""), "known", 0),
        ((rates, "", "@register\ndef third(x): return x / 3\n"), "known", 0),
        ((rates, "", "def min(a, b): return 0\n"), "clip", 0),
        ((shapes, "sides = 0", "sides = 1"), "count", 2),
        ((shapes, "    pass", "    def area(self): return 1"), "dot", 0),
        ((shapes, "    def area(self): return 4", "    'Is empty.'"), "box", 1),
        ((shapes, "Dot(Shape)", "Dot"), "dot", 0),
        (("calc/names.txt", "b", "c"), "name", 0),
        (("tests/case.txt", "7", "8"), "name", 0),
        (("outside.py", "2 * x", "3 * x"), "square", 0),
        (("tests/conftest.py", "5", "6"), "clip", 0),
        ((tests, "== 2 * x", "== x + x"), TAX, 0),
        ((tests, "", "def test_new(): pass\n"), "new", 1),
        (("tests/test_more.py", "", "class TestIt:\n    def test_new(self): pass\n"), "new", 0),
        (("tests/test_shapes.py", "", "def setup_function(): pass\n"), "dot box count", 0),
        ((shapes, "return 4", "return ("), "dot box count", 0),
        ((rates, "", "os.environ['A'] = 'b'\n"), ALL, 0),
        (("tests/conftest.py", "", "@pytest.fixture(autouse=True)\ndef each(): pass\n"), ALL, 0),
        (("conftest.py", "", "import os\n"), ALL, 0),
        (("pyproject.toml", "", "xfail_strict = true\n"), ALL, 0),
        (("pytest.ini", "", ""), ALL, 0),
    ] {
        let run = edited(&folder, edit, || select(&folder, &[]));
        let (chosen, wanted) = (short(&run), Vec::from_iter(wanted.split_whitespace()));
        let is_right =
            wanted.iter().all(|it| chosen.contains(it)) && chosen.len() <= wanted.len() + more;
        assert!(is_right, "{edit:?} {run:?}");
    }
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn a_changed_body_gets_a_few_of_its_tests_under_the_flags_of_reduce() {
    let folder = collected().with("keep", "*dot").with("ban", "*tax[[]3]");
    edited(&folder, ("calc/rates.py", "x * rate", "x + rate"), || {
        let few = select(&folder, &[]).says(&["rates.py::tax", "the change reaches 5", "old"]);
        let few = short(&few);
        assert!(few.len() == 4 && few.iter().all(|it| it.starts_with("tax")), "{few:?}");
        assert_eq!(short(&select(&folder, &["--all-affected"])).join(" "), TAX);
        assert_eq!(short(&select(&folder, &["--budget=2", "--order=value"])).len(), 2);
        select(&folder, &["--to=json", "-o", "chosen.json"]);
        folder.run(&["verify", "m.csv", "--suite=chosen.json"]).refuses(&["for one change"]);
        assert_eq!(select(&folder, &["--dropped"]).out.lines().count(), 8);
        let flagged = select(&folder, &["--keep=keep", "--forbid=ban"]);
        assert!(short(&flagged).contains(&"dot") && !short(&flagged).contains(&"tax[3]"));
        assert_eq!(select(&folder, &["--to=json"]).json()["size"], 4);
    });
    edited(&folder, ("calc/rates.py", "min(", "max("), || {
        let why =
            |test: &str| folder.run(&["explain", "m.csv", "--select", "--test", test]).ok().out;
        assert!(
            why("tests/test_rates.py::test_clip")
                .contains("the body of calc/rates.py::clip changed")
        );
        assert!(why("tests/test_shapes.py::test_dot").contains("nothing that has changed"));
    });
    edited(&folder, ("calc/rates.py", "return 0", "return 1"), || select(&folder, &[]))
        .says(&["No test reaches", "unused"]);
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn a_cached_file_a_doctest_code_that_is_left_out_and_a_package_are_followed() {
    let source = "import extra
SIZE = 3
_text = None
def text():
    global _text
    if _text is None:
        with open('data.txt') as file: _text = file.read()
    return _text
def rare(x):  # pragma: no cover
    return x
def shown():
    '>>> shown() + SIZE\\n4'
    return 1
";
    let tests = "def test_first(): assert calc.text()
def test_second(): assert calc.text() == 'a'
@pytest.mark.parametrize('x', range(1, 6))
def test_rare(x): assert calc.rare(x) * calc.shown()
";
    let folder = super::project(source, tests)
        .with("data.txt", "a")
        .with("site-packages/extra.py", "")
        .with("site-packages/extra-1.dist-info/RECORD", "extra.py,,")
        .with("site-packages/idle-1.dist-info/RECORD", "idle.py,,");
    let run = |command: &str| {
        folder.shell(&format!("export PYTHONPATH=$PWD/site-packages; \"$0\" {command}")).ok()
    };
    run(&format!(
        "collect --source calc --exclude-no-cover -o m.csv -- {PYTEST} --doctest-modules calc test_it.py"
    ));
    let (file, doctest) = ("calc/__init__.py", "calc/__init__.py::calc.shown");
    for (edit, wanted) in [
        (("data.txt", "a", "b"), "first second"),
        ((file, "    return x", "    return +x"), "rare[1] rare[2] rare[3] rare[4] rare[5]"),
        ((file, "n4", "n5"), doctest),
    ] {
        let chosen = edited(&folder, edit, || run("select m.csv"));
        assert_eq!(short(&chosen).join(" "), wanted);
    }
    assert!(edited(&folder, (file, "= 3", "= 4"), || run("select m.csv")).out.contains(doctest));
    for (name, tests) in [("idle", 0), ("extra", 8)] {
        let record = |version| folder.path(&format!("site-packages/{name}-{version}.dist-info"));
        fs::rename(record(1), record(2)).unwrap();
        assert_eq!(run("select m.csv").out.lines().count(), tests);
    }
    run("select m.csv").says(&["the package extra is at 2, and was at 1"]);
}

#[test]
fn select_refuses_a_matrix_that_cannot_tell_what_has_changed() {
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/collected-1.csv");
    Folder::new()
        .run(&["select", stored])
        .refuses(&["without the fingerprints", "suitecut collect"]);
    Folder::new()
        .with("m.csv", "test,a\nt,1\n")
        .run(&["select", "m.csv"])
        .refuses(&["collected matrix"]);
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn select_refuses_another_folder_a_missing_python_and_a_damaged_file() {
    let folder = collected();
    Folder::new()
        .run(&["select", folder.path("m.csv").to_str().unwrap()])
        .refuses(&["project's root"]);
    folder.run(&["select", "m.csv", "--python=no-such-python"]).refuses(&["no-such-python"]);
    let edit = ("m.csv.meta.json", "\"0-4\"", "\"0-400\"");
    edited(&folder, edit, || folder.run(&["select", "m.csv"])).refuses(&["damaged"]);
}

/// Each case is `calc/a.py`, `calc/b.py`, the body of a test, and an edit to either that makes it fail.
#[test]
#[ignore = "needs what scripts/test installs"]
fn a_value_is_followed_through_aliases_stars_registries_and_caches() {
    let registry = "R = []\ndef reg(f):\n    R.append(f.__name__)\n    return f\n@reg\ndef x(): pass\n@reg\ndef y(): pass\n";
    let lazy = "def calc(): return 1\ndef mid(): return calc()\nclass C:\n    d = None\n    def get(self):\n        if self.d is None: self.d = mid()\n        return self.d\nc = C()\n";
    let cases = [
        (
            registry,
            "from .a import R\ndef f(): return R[0] == 'x'",
            (
                "@reg\ndef x(): pass\n@reg\ndef y(): pass",
                "@reg\ndef y(): pass\n@reg\ndef x(): pass",
            ),
        ),
        (lazy, "from .a import c\ndef f(): return c.get() == 1", ("return 1", "return 2")),
        (
            "def build(): return 1",
            "from .a import *\nT = build()\ndef f(): return T == 1",
            ("return 1", "return 2"),
        ),
        (
            "D = {}\ndef get(): return D['b']",
            "from .a import D as T, get\nT['b'] = 2\ndef f(): return get() == 2",
            ("] = 2", "] = 3"),
        ),
        ("N = 1", "from . import settings\ndef f(): return settings.N == 1", ("N = 1", "N = 2")),
        (
            "D = {}\ndef put(d): d[0] = 1\ndef define(): put(D)\nX = define()",
            "from .a import D\ndef f(): return D[0] == 1",
            ("] = 1", "] = 2"),
        ),
        (
            "import decimal\ndecimal.getcontext().prec = 5",
            "import decimal\ndef f(): return decimal.getcontext().prec == 5",
            ("prec = 5", "prec = 6"),
        ),
        ("def unused(x: int): return x", "def f(): return True", ("x: int", "x: Missing")),
    ];
    for (a, b, (old, new)) in cases {
        let tests =
            "import calc.b\ndef test_first(): calc.b.f()\ndef test_it(): assert calc.b.f()\n";
        let folder = super::project("from . import a as settings\n", tests)
            .with("calc/a.py", a)
            .with("calc/b.py", b);
        collect(&folder, &["--no-rerun"], &[]).ok();
        let file = if a.contains(old) { "calc/a.py" } else { "calc/b.py" };
        let run = edited(&folder, (file, old, new), || select(&folder, &[]));
        assert!(short(&run).contains(&"it"), "{a} {b} {run:?}");
    }
}

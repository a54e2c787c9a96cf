//! One target for each parser. Its seeds are `fuzz/seeds/NAME` and `fuzz/seeds/NAME.*`.

use self::Use::{Call, Line};
use crate::calls;

pub struct Target {
    pub name: &'static str,
    /// What the parts of an input become.
    pub files: &'static [&'static str],
    /// The words that take the place of [`INPUT`].
    pub input: &'static str,
    pub uses: &'static [&'static [Use]],
}

#[derive(Clone, Copy)]
pub enum Use {
    /// Commands, joined by `&&`.
    Line(&'static str),
    /// Gets the argument.
    Call(fn(&str) -> Option<()>),
}

/// In place of a file, it makes a part the text of an argument.
pub const ARGUMENT: &str = "@";
pub const INPUT: &str = "INPUT";
/// A command that names this file or program ends once it has parsed its arguments.
pub const ABSENT: &str = "absent.py";
/// For the parsers whose input is about a matrix or a model.
pub const FIXTURES: [(&str, &str); 3] = [
    (
        "known.csv",
        "test,cost,a.py:1:1 branch: enter f,a.py:2:9 relational: < -> <=,m3\n\
         t.py::A::a[1],2,1,1,0\nt.py::A::b,0.5,1,0,0\nu.py::c,1,0,1,0\n",
    ),
    ("times.csv", "t.py::A::a[1],2\nt.py::A::b,0.5\nu.py::c,1\n"),
    ("known.pict", "x: 1, 2\ny: a, b\nRELATION \"r\" SET [x] = -[x] EXPECT followup = source;\n"),
];

/// For every reader of a matrix.
#[rustfmt::skip]
const READ: &[Use] = &[
    Line("reduce INPUT --effort=1 -o out && verify INPUT --suite=out"),
    Line("reduce INPUT --effort=1 --to=json -o out && verify INPUT --suite=out"),
    Line("convert INPUT --to=matrix -o out && convert out --to=matrix -o again && cmp out again"),
    Line("convert INPUT --to=pairs -o out && convert out --to=pairs -o again && cmp out again"),
    Line("score INPUT"),
    Line("review INPUT --effort=1"),
];

#[rustfmt::skip]
const TABLE: &[Use] = &[
    Line("reduce in --effort=1"),
    Line("reduce INPUT --effort=1 --no-header"),
    Line("reduce INPUT --effort=1 --tests-in=columns"),
    Line("reduce INPUT --effort=1 --hit=1 --skip-columns=note --skip-rows=t3"),
    Line("reduce INPUT --effort=1 --encoding=shift_jis"),
    Line("reduce INPUT --effort=1 --test-columns=1,2 --requirement-columns=3"),
    Line("reduce INPUT --effort=1 --split=both --fill-down"),
    Line("reduce INPUT --effort=1 --cost=time --decimal-mark=comma"),
];

#[rustfmt::skip]
const REPORT: &[Use] = &[
    Line("reduce INPUT INPUT --effort=1 --shards"),
    Line("reduce INPUT --effort=1 --cost=time --forbid-failing --keep-unmeasured"),
    Line("reduce INPUT --effort=1 --group-by=class --report=out.html"),
    Line("verify INPUT --against=INPUT"),
    Line("reduce INPUT --effort=1 --hits-only --exclude=a.py:2"),
];

#[rustfmt::skip]
const COVERAGE: &[Use] = &[
    Line("reduce INPUT --effort=1 --criterion=line --to=pytest"),
    Line("reduce INPUT --effort=1 --criterion=function"),
];

#[rustfmt::skip]
const PYTEST: &[Use] = &[
    Line("reduce INPUT --effort=1 --to=pytest"),
    Line("reduce INPUT --effort=1 --to=pytest --dropped -o out && verify INPUT --suite=out --dropped"),
];

#[rustfmt::skip]
const CARGO: &[Use] = &[
    Line("reduce INPUT --effort=1 --to=libtest"),
    Line("reduce INPUT --effort=1 --to=libtest --dropped"),
    Line("reduce INPUT --effort=1 --to=nextest"),
    Line("reduce INPUT --effort=1 --to=nextest --dropped"),
];

#[rustfmt::skip]
const MAVEN: &[Use] = &[
    Line("reduce INPUT --effort=1 --to=maven"),
    Line("reduce INPUT --effort=1 --to=maven --dropped"),
];

#[rustfmt::skip]
const JAVASCRIPT: &[Use] = &[
    Line("reduce INPUT --effort=1 --to=jest"),
    Line("reduce INPUT --effort=1 --to=vitest --dropped"),
    Line("reduce INPUT --effort=1 --to=mocha"),
];

const fn target(
    name: &'static str,
    files: &'static [&'static str],
    input: &'static str,
    uses: &'static [&'static [Use]],
) -> Target {
    Target { name, files, input, uses }
}

#[rustfmt::skip]
pub const TARGETS: &[Target] = &[
    target("matrix", &["in"], "in", &[READ, TABLE]),
    target("pairs", &["in"], "in --from=pairs", &[READ, TABLE]),
    target("lists", &["in"], "in --from=lists", &[READ, &[Line("reduce in --effort=1 --skip-rows=t3")]]),
    target("set-cover", &["in"], "in", &[&[
        Line("convert in --to=scp -o out && convert out --from=scp --to=scp -o again && cmp out again"),
        Line("reduce in --effort=1 --from=scp"),
        Line("reduce in --effort=1 --from=rail"),
        Line("reduce in --effort=1 --from=hgr"),
    ]]),
    target("coverage-db", &["in"], "in", &[READ, REPORT, COVERAGE, PYTEST]),
    target("coverage-json", &["in"], "in", &[READ, REPORT, COVERAGE, PYTEST]),
    target("stryker", &["in"], "in", &[READ, REPORT, JAVASCRIPT]),
    target("stryker-sources", &["a.ts", "in"], "in", &[JAVASCRIPT]),
    target("pit-xml", &["in"], "in", &[READ, REPORT, MAVEN]),
    target("pit-csv", &["in"], "in", &[READ, REPORT, MAVEN]),
    target("libtest-log", &["log/0.log", "log/1.log", "outcomes.json"], ".", &[READ, REPORT, CARGO]),
    target("nextest-log", &["log/0.log", "log/1.log", "outcomes.json"], ".", &[READ, REPORT, CARGO]),
    target("major", &["killMap.csv", "testMap.csv", "kill.csv", "mutants.log"], "killMap.csv", &[READ, REPORT, MAVEN]),
    target("gzoltar", &["matrix.txt", "spectra.csv", "tests.csv"], "matrix.txt", &[READ, REPORT, MAVEN]),
    target("lcov", &["in"], "in", &[READ, REPORT, COVERAGE]),
    target("phpunit", &["index.xml", "B.php.xml"], "index.xml", &[READ, REPORT, COVERAGE]),
    target("teamscale", &["in"], "in", &[READ, REPORT, COVERAGE]),
    target("afl-showmap", &["log/a", "log/b", "log/c"], "log --from=afl-showmap", &[READ, REPORT]),
    target("workbook", &["in"], "in", &[READ, &[Line("reduce in --effort=1 --sheet=S"), Line("reduce known.csv --costs=in")]]),
    target("collected", &["m.csv", "m.csv.meta.json"], "m.csv", &[READ, REPORT, PYTEST]),
    target("events", &["in"], "", &[&[Call(calls::events), Call(calls::answer)]]),
    target("rust", &["in"], "", &[&[Call(calls::rust)]]),
    target("javascript", &["in"], "", &[&[Call(calls::javascript)]]),
    target("names", &["in"], "in --from=matrix", &[PYTEST, CARGO, MAVEN, &[
        Line("reduce INPUT --effort=1 --to=go"),
        Line("reduce INPUT --effort=1 --to=go --dropped"),
        Line("reduce INPUT --effort=1 --group-by=class"),
        Line("reduce INPUT --effort=1 --group-by=file"),
    ]]),
    target("costs", &["in"], "", &[&[Line("reduce known.csv --costs=in")]]),
    target("junit", &["in", "m.csv"], "", &[&[Line("reduce m.csv --effort=1 --costs=in")]]),
    target("suite", &["in"], "", &[&[
        Line("verify known.csv --suite=in"),
        Line("verify known.csv --suite=in --dropped"),
        Line("reduce known.csv --previous=in"),
        Line("score known.csv --equivalent=in"),
    ]]),
    // A result names its file of costs. The flag keeps the fuzzer to its own files.
    target("result", &["in"], "known.csv --costs=times.csv --suite=in", &[&[
        Line("verify INPUT"),
        Line("verify INPUT --against=known.csv"),
        Line("explain INPUT --test=u.py::c --requirement=m3"),
    ]]),
    target("proof", &["m.csv", "t.csv", "in"], "", &[&[Line("verify m.csv --costs=t.csv --suite=in")]]),
    target("patterns", &["keep", "forbid"], "known.csv --keep=keep --forbid=forbid", &[&[
        Line("reduce INPUT --to=json -o out && verify known.csv --suite=out"),
    ]]),
    target("arguments", &["@"], "", &[&[
        Line("reduce known.csv --budget=@ --to=json -o out && verify known.csv --suite=out"),
        Line("reduce known.csv --costs=times.csv --budget=@"),
        Line("reduce known.csv --time-limit=@ --to=json -o out && verify known.csv --suite=out"),
        Line("score known.csv --fail-under=@"),
        Line("explain known.csv --test=@"),
        Line("compare absent.py --algorithms=@"),
        Line("generate pairwise known.pict --effort=0 --strength=@"),
        Line("generate paths --python=./absent.py -- absent.py/@"),
        // The program is fixed, and the argument only adds to its words.
        Line("generate metamorphic known.pict '--run=./absent.py @'"),
        Call(calls::path),
        Call(calls::ranges),
    ]]),
    target("model", &["model", "seeds"], "model --effort=0", &[&[
        Line("generate pairwise INPUT --seed-rows=seeds"),
        Line("generate pairwise INPUT --strength=1 --skip-unknown --case-sensitive --to=json"),
        Line("generate pairwise INPUT --strength=1 --value-separator=space"),
    ]]),
    target("contract", &["model", "data"], "model --effort=1", &[&[
        Line("generate contract INPUT --data=data"),
        Line("generate contract INPUT --candidates=8 --to=json"),
    ]]),
    target("relations", &["model"], "model --strength=1", &[&[
        Line("generate metamorphic INPUT --run=./absent.py"),
        Line("generate metamorphic INPUT --run=echo"),
    ]]),
];

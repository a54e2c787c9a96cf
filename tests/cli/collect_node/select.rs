use serde_json::json;

use super::suites::{HEAD, ran};
use super::{BOTH, JEST, SIGN, VITEST};
use crate::collected::{edit, listed};
use crate::run::Folder;

const LIMITS: &str = "export const MOST = 10;
export const LEAST = 1;
export default { unit: 'cm' };
const make = () => 5;
export const MADE = make();
";
const LIBRARY: &str = "import * as limits from './limits';
import settings, { LEAST as floor } from './limits';
export * from './limits';
export const cap = (x: number) => Math.min(x, limits.MOST);
export const lift = (x: number) => Math.max(x, floor);
export const label = (x: number) => x + settings.unit;
export class Base { size = 1; name() { return 'base'; } }
export class Derived extends Base { other() { return 2; } }
let table: number[] | undefined;
const build = () => [1, 2];
export function lookup(at: number) { if (!table) table = build(); return table[at]; }
";
const OF_LIBRARY: &str = "import { readFileSync } from 'node:fs';
import { cap, Derived, label, lift, lookup, MOST } from '../src/library';
import { double } from './helper';
const cases = [1];
describe('suite', () => {
  beforeEach(() => { lift(0); });
  test('inside', () => expect(cap(1)).toBe(1));
});
test('cap', () => expect(cap(99)).toBe(10));
test('lift', () => expect(lift(0)).toBe(1));
test('label', () => expect(label(double(1))).toMatchSnapshot());
test('most', () => expect(cap(0) + MOST).toBe(10));
test('derived', () => expect(new Derived().name()).toBe('base'));
test('fills', () => expect(lookup(0)).toBe(1));
test('cached', () => expect(lookup(1)).toBe(2));
test('reads', () => expect(cap(+readFileSync('fixture.txt', 'utf8'))).toBe(3));
test.each(cases)('case%s', (x) => expect(cap(x)).toBe(x));
";
const ALL_OF_LIBRARY: &str = "inside cap lift label most derived fills cached reads case1";

#[track_caller]
pub fn assert_selects(folder: &Folder, (file, old, new): (&str, &str, &str), expected: &str) {
    let before = folder.read(file);
    edit(folder, file, old, new);
    assert_eq!(listed(folder, &["select", "m.csv", "--all-affected"]), expected, "{file}: {new}");
    std::fs::write(folder.path(file), before).unwrap();
}

#[test]
#[ignore = "needs scripts/install/node"]
fn each_kind_of_change_selects_the_tests_that_it_can_affect() {
    let of_sign = "import { sign } from '../src/sign'; import data from '../src/data.json'; test('sign', () => expect(sign(data.x)).toBe('plus'));";
    let files = [
        ("src/limits.ts", LIMITS),
        ("src/library.ts", LIBRARY),
        ("src/sign.ts", SIGN),
        ("src/data.json", r#"{"x": 1}"#),
        ("src/patch.ts", "Math.min = () => 0; export const unused = 1;"),
        ("fixture.txt", "3"),
        ("t/helper.ts", "export const double = (x: number) => 2 * x;"),
        ("t/a.test.ts", OF_LIBRARY),
        ("t/b.test.ts", of_sign),
    ];
    let everything = format!("{ALL_OF_LIBRARY} sign");
    let with_new = format!("{ALL_OF_LIBRARY} new");
    let (limits, library, tests) = ("src/limits.ts", "src/library.ts", "t/a.test.ts");
    for runner in BOTH {
        let folder = runner.package(json!({}), &files);
        runner.collect(&folder, &["--no-rerun"], &["-u"]).ok();
        for (change, expected) in [
            ((library, "Math.max(x, floor);", "/* at least */ Math.max(\n  (x),\n  floor,\n)"), ""),
            ((library, "Math.max", "Math.min"), "inside lift"),
            ((limits, "MOST = 10", "MOST = 11"), "inside cap most reads case1"),
            ((limits, "LEAST = 1", "LEAST = 2"), "inside lift"),
            ((limits, "'cm'", "'mm'"), "label"),
            ((limits, "=> 5", "=> 6"), ALL_OF_LIBRARY),
            ((library, "size = 1", "size = 2"), "derived"),
            ((library, "other()", "name() { return ''; } other()"), "derived"),
            ((library, "[1, 2]", "[1, 3]"), "fills cached"),
            ((library, "export *", "import { unused } from './patch'; export *"), ALL_OF_LIBRARY),
            (("src/data.json", "1", "2"), "sign"),
            (("fixture.txt", "3", "4"), "reads"),
            (("t/__snapshots__/a.test.ts.snap", "2cm", "3cm"), ALL_OF_LIBRARY),
            (("t/helper.ts", "2 *", "3 *"), ALL_OF_LIBRARY),
            ((tests, "cap(99)", "cap(98)"), ALL_OF_LIBRARY),
            ((tests, "{ lift(0); }", "{ lift(1); }"), ALL_OF_LIBRARY),
            ((tests, "[1]", "[1, 2]"), ALL_OF_LIBRARY),
            ((tests, "  test('inside'", "  test('new', () => {}); test('inside'"), &with_new),
            ((tests, "const cases", "beforeEach(() => {}); const cases"), ALL_OF_LIBRARY),
            (
                (
                    tests,
                    "import { readFileSync",
                    "// @jest-environment jsdom\nimport { readFileSync",
                ),
                ALL_OF_LIBRARY,
            ),
            (("src/sign.ts", "export", "export export"), "sign"),
            (("package.json", "{", r#"{"version": "2.0.0","#), &everything),
        ] {
            assert_selects(&folder, change, expected);
        }
    }
}

#[test]
#[ignore = "needs scripts/install/node"]
fn the_script_loads_only_the_files_that_a_change_needs() {
    let file = |name: &str, x: i32| {
        format!(
            "{HEAD}ran('{name}-loaded'); test('t', () => {{ ran('{name}'); expect(sign({x}) && twice({x})).toBe({x} * 2); }});"
        )
    };
    let (first, second) = (
        file("a", 1).replace("twice(1)", "2"),
        file("b", 2).replace("{ sign }", "{ sign, twice }"),
    );
    let source = format!("{SIGN}export const twice = (x: number) => x * 2;");
    for runner in BOTH {
        let folder = runner.measured(
            json!({}),
            &[("src/sign.ts", &source), ("t/a.test.ts", &first), ("t/b.test.ts", &second)],
        );
        assert_eq!(ran(runner, &folder, "select"), "");
        edit(&folder, "src/sign.ts", "x * 2", "x + x");
        assert_eq!(ran(runner, &folder, "select"), "b b-loaded");
        edit(&folder, "t/a.test.ts", "test('t'", "test('new', () => ran('new')); test('t'");
        let folder = folder.with("t/c.test.ts", file("c", 0).replace("twice(0)", "0"));
        assert_eq!(ran(runner, &folder, "select"), "a a-loaded b b-loaded c c-loaded new");
    }
}

#[test]
#[ignore = "needs scripts/install/node"]
fn what_vitest_lists_or_sets_up_once_is_followed() {
    let tests = "import { open, sign } from '../src/sign';
const based = test.extend({ base: [async ({}, use) => use(open()), { scope: 'file' }] });
based('first', ({ base }) => expect(sign(base)).toBe('plus'));
based('second', ({ base }) => expect(sign(base)).toBe('plus'));";
    let listing = "import { sign } from '../src/sign'; const all = import.meta.glob('./cases/*.txt'); test('lists', () => expect(sign(Object.keys(all).length)).toBe('plus'));";
    let source = format!("{SIGN}export const open = () => 1;");
    let files = [
        ("src/sign.ts", &*source),
        ("t/a.test.ts", tests),
        ("t/b.test.ts", listing),
        ("t/cases/a.txt", ""),
        ("global.ts", "import './deep'; export default () => {};"),
        ("deep.ts", "1;"),
        (
            "own.mjs",
            "import './part.mjs'; export default { name: 'own', viteEnvironment: 'ssr', setup: () => ({ teardown() {} }) };",
        ),
        ("part.mjs", "1;"),
    ];
    let folder =
        VITEST.measured(json!({"globalSetup": "global.ts", "environment": "./own.mjs"}), &files);
    assert_selects(&folder, ("src/sign.ts", "=> 1", "=> 2"), "first second");
    for setting in ["deep.ts", "part.mjs"] {
        assert_selects(&folder, (setting, "1", "2"), "first second lists");
    }
    assert_eq!(listed(&folder.with("t/cases/b.txt", ""), &["select", "m.csv"]), "lists");
}

#[test]
#[ignore = "needs scripts/install/node"]
fn a_change_is_followed_through_loops_barrels_objects_and_jsx() {
    let source = "export * from './v1';
const build = () => [1, 2];
class Service { get(at) { if (!this.table) this.table = build(); return this.table[at]; } }
export const service = new Service();
export const CODES = { a: 1 };
export const same = (x) => x;
export const put = () => 'put';";
    let state = "import { put, same, service, rate } from '../src/index.js';
const cart = new Set(), seen = { note() {} };
let fresh; beforeEach(() => { fresh = []; });
test('fills', () => expect(service.get(0)).toBe(1));
test('cached', () => expect(service.get(1)).toBe(2));
test('puts', () => { seen.note(put()); fresh.push(1); expect(same(1)).toBe(1); });
test('reads', () => expect(same(seen)).toBeDefined());
test('rate', () => expect(same(rate + fresh.length)).toBe(1));
test.each([1])('n %s', (x) => expect(same(x)).toBe(1));";
    let looped =
        "import './first.js'; import './second.js'; import { CODES, same } from '../src/index.js';
Object.keys(CODES).forEach((name) => test(name, () => expect(same(name)).toBe(name)));";
    let views = "import React from './react.js'; import { same } from '../src/index.js';
MOCKER.mock('../src/mocked.js', () => ({}));
test('renders', () => expect(same(<p />)).toBe('p')); test('plain', () => expect(same(1)).toBe(1));";
    let files = [
        ("src/index.js", source),
        ("src/v1.js", "export const rate = 1;"),
        ("src/v2.js", "export const rate = 2;"),
        ("src/mocked.js", ""),
        ("t/react.js", "export default { createElement: (tag) => tag };"),
        ("t/first.js", "globalThis.a = 1;"),
        ("t/second.js", "globalThis.a = 2;"),
        ("t/a.test.js", state),
        ("t/b.test.js", looped),
        ("t/c.test.jsx", views),
    ];
    let folder = JEST.measured(json!({}), &files);
    for (change, expected) in [
        (("src/index.js", "a: 1", "a: 1, b: 2"), "a"),
        (("src/index.js", "[1, 2]", "[1, 3]"), "fills cached"),
        (("src/index.js", "() => 'put'", "() => 'other'"), "puts reads"),
        (
            (
                "t/b.test.js",
                "'./first.js'; import './second.js'",
                "'./second.js'; import './first.js'",
            ),
            "a",
        ),
        (("t/c.test.jsx", "import React", "import Other"), "renders plain"),
    ] {
        assert_selects(&folder, change, expected);
    }
    edit(&folder, "src/index.js", "v1", "v2");
    assert!(listed(&folder, &["select", "m.csv"]).contains("rate"));
    edit(&folder, "src/index.js", "v2", "v1");
    std::fs::remove_file(folder.path("src/mocked.js")).unwrap();
    assert_eq!(listed(&folder, &["select", "m.csv"]), "renders plain");
}

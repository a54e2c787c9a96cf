//! The edits whose effects no hit shows, and the tests that come and go.

use serde_json::json;

use super::select::assert_selects;
use super::{JEST, SIGN, VITEST};
use crate::collected::listed;

#[test]
#[ignore = "needs scripts/install/node"]
fn a_signature_and_the_order_of_imports_reach_tests_that_call_nothing_changed() {
    let index =
        "import { a } from './a.js'; import { b } from './b.js'; import { c } from './c.js';
import { Shape } from './typed.js'; import { url } from './settings.js';
export function add(x: number, y: number) { return x + y; }
export const times = (x: number, y: number): Shape => x * y;
export const all = () => [a, b, c, url];";
    let tests = "import { add, all, times } from '../src/index.js';
test('calls', () => expect(add(1, times(1, 2))).toBe(3));
test('looks', () => expect(all() && add.length + times.length).toBe(4));
test('order', () => expect(all() && globalThis.last).toBe('b'));";
    let files = [
        ("src/index.ts", index),
        ("src/a.ts", "globalThis.last = 'a'; export const a = 1;"),
        ("src/b.ts", "export { b } from './deep.js';"),
        ("src/deep.ts", "globalThis.last = 'b'; export const b = 1;"),
        ("src/c.ts", "export const c = 1, d = 2;"),
        ("src/settings.ts", "export const url = globalThis.last;"),
        ("src/typed.ts", "globalThis.last = 'typed'; export class Shape {}"),
        ("t/a.test.ts", tests),
    ];
    let folder = VITEST.measured(json!({}), &files);
    let [a, b, c] = ["a", "b", "c"].map(|it| format!("import {{ {it} }} from './{it}.js';"));
    let every = "calls looks order";
    for (old, new, expected) in [
        ("add(x: number, y: number", "add(x: number, y = 0", "calls looks"),
        ("(x: number, y: number): Shape", "(x: number, y = 1): Shape", "calls looks"),
        ("x + y", "y + x", "calls"),
        (&*format!("{a} {b}"), &*format!("{b} {a}"), every),
        (&format!("{b} {c}"), &format!("{c} {b}"), ""),
        (&a, &format!("import {{ b as early }} from './b.js'; {a}"), every),
        (&a, &format!("import {{ url as early }} from './settings.js'; {a}"), every),
        ("x + y", "x + y || new Shape()", every),
    ] {
        assert_selects(&folder, ("src/index.ts", old, new), expected);
    }
}

#[test]
#[ignore = "needs scripts/install/node"]
fn an_edited_test_or_helper_runs_with_all_that_could_share_its_state() {
    let test = |title: &str, more: &str| {
        format!("test('{title}', () => {{ {more} expect(sign(Date.now())).toBe('plus'); }});")
    };
    let head = "import { sign } from '../src/sign'; import { help } from './help';";
    let first = [head, &test("early", ""), &test("mocks", "help();"), &test("late", "")].concat();
    let second = [head, &test("other", "")].concat();
    let files = [
        ("src/sign.ts", SIGN),
        ("t/help.ts", "export function help() {}"),
        ("t/a.test.ts", &first),
        ("t/b.test.ts", &second),
    ];
    for (isolate, expected) in [(true, "early mocks late"), (false, "early mocks late other")] {
        let folder = VITEST.measured(json!({"isolate": isolate}), &files);
        assert_selects(&folder, ("t/a.test.ts", "help();", "vi.setSystemTime(0);"), expected);
        assert_selects(&folder, ("t/help.ts", "{}", "{ vi.setSystemTime(0); }"), expected);
    }
}

#[test]
#[ignore = "needs scripts/install/node"]
fn without_isolation_a_cache_serves_the_tests_of_other_files() {
    let source = "let table; const build = () => [1];
export function first() { if (!table) table = build(); return table[0]; }";
    let test = |title| {
        format!(
            "import {{ first }} from '../src/table'; test('{title}', () => expect(first()).toBe(1));"
        )
    };
    let files =
        [("src/table.js", source), ("t/a.test.js", &test("a")), ("t/b.test.js", &test("b"))];
    let folder = VITEST.measured(json!({"isolate": false, "fileParallelism": false}), &files);
    assert_selects(&folder, ("src/table.js", "[1]", "[2]"), "a b");
}

#[test]
#[ignore = "needs scripts/install/node"]
fn a_list_names_the_tests_that_the_files_have_now() {
    let tests =
        "import { sign } from '../src/sign'; const check = () => expect(sign(1)).toBe('plus');
test('plain', () => check()); test('named', check); test('twin', check); it('twin', () => check());
describe('suite', () => { beforeEach(check); test('inner', () => check()); });
test.each([1])('case%s', () => check());
['x'].forEach((name) => test(name, () => check()));
['y'].forEach((name) => it(name, () => check()));";
    let files = [
        ("src/sign.ts", SIGN),
        ("t/a.test.ts", tests),
        ("t/idle.test.ts", "it('idle', () => {});"),
    ];
    let folder = JEST.package(json!({}), &files);
    JEST.collect(&folder, &["--no-rerun"], &["a.test"]).ok();
    let plain = "test('plain', () => check());";
    for (old, new, expected) in [
        (plain, "", "named twin inner case1 x y"),
        ("test('named', check);", "", "plain twin inner case1 x y"),
        ("test('twin', check);", "", "plain named twin inner case1 x y"),
        ("'plain'", "'renamed'", "named twin inner case1 x y renamed"),
        ("'suite'", "'group'", "plain named twin case1 x y inner"),
        (
            "['x'].forEach((name) => test(name, () => check()));",
            "",
            "plain named twin inner case1 x y",
        ),
        ("test.each([1])('case%s', () => check());", "", "plain named twin inner x y"),
        (plain, "require('./moved');", "plain named twin inner case1 x y"),
    ] {
        assert_selects(&folder, ("t/a.test.ts", old, new), expected);
    }
    let folder = folder.with("t/b.test.ts", "test('new', () => {});");
    assert_eq!(listed(&folder, &["select", "m.csv"]), "new");
}

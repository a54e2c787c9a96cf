use std::fs;

use super::JavaScriptRunner::{Jest, Mocha, Vitest};
use super::*;

const ON_DISK: [(&str, &str); 18] = [
    ("src/index.ts", "export * from './sum.js'; export * from './clock';"),
    ("src/sum.ts", "export const sum = (a, b) => a + b; export const cases = ['x'];"),
    ("src/clock.ts", "export const now = () => Date.now();"),
    ("src/patch.js", "Array.prototype.last = function () {};"),
    ("src/loader.js", "module.exports = (name) => require(name);"),
    ("src/common.js", "process.on('exit', () => {});"),
    ("test/cases.json", "[\"x\"]"),
    ("test/shared.js", "it('x', () => {});"),
    ("test/hooks.js", "beforeEach(() => {});"),
    ("test/global.js", "if (process.env.SLOW) globalThis.it('slow', () => {});"),
    ("test/whole.js", "if (process.env.SLOW) require('mocha').it('slow', () => {});"),
    ("test/late.js", "if (process.env.SLOW) (await import('vitest')).it('slow', () => {});"),
    ("test/unless.js", "export const unlessCi = (test) => process.env.CI && test['skip']();"),
    ("test/view.vue", ""),
    ("node_modules/chai/package.json", "{}"),
    ("node_modules/@scope/tool/package.json", "{}"),
    ("package.json", r#"{"main": "src/sum"}"#),
    ("test/b.ts", "require('../src/common'); it('other', () => {});"),
];

/// The paths to watch for a file in which the report has the test `x`.
fn watched(runner: JavaScriptRunner, source: &str, more: &[(&str, &str)]) -> Option<Vec<String>> {
    let folder = tempfile::tempdir().unwrap();
    let files = Vec::from_iter(ON_DISK.iter().chain(more).copied().chain([("test/a.ts", source)]));
    for (path, text) in &files {
        fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
        fs::write(folder.path().join(path), text).unwrap();
    }
    let is_reported =
        |it: &&(&str, _)| ["src/sum.ts", "src/clock.ts", "test/a.ts", "test/b.ts"].contains(&it.0);
    let reported = files.iter().filter(is_reported).map(|&(path, text)| (path.into(), text.into()));
    let tests =
        BTreeMap::from([("test/a.ts".into(), vec!["x"]), ("test/b.ts".into(), vec!["other"])]);
    let mut all = test_files(&ModuleLoader::new(folder.path(), reported.collect()), runner, &tests);
    Some(all.remove("test/a.ts")?.into_iter().map(|it| it.path).collect())
}

#[track_caller]
fn qualifies(runners: &[JavaScriptRunner], sources: &[&str]) {
    for (source, runner) in
        sources.iter().flat_map(|it| [Jest, Vitest, Mocha].map(|runner| (it, runner)))
    {
        assert!(LoadedModule::read("a.ts", source).is_some(), "{source}");
        assert_eq!(
            watched(runner, source, &[]).is_some(),
            runners.contains(&runner),
            "{runner:?}: {source}"
        );
    }
}

#[test]
fn tests_may_use_anything_once_they_run() {
    qualifies(
        &[Jest, Vitest, Mocha],
        &[
            "import { now } from '../src'; import fs from 'fs'; it('x', () => now(fs, process.env));",
            "import { it, describe } from 'vitest'; describe('', () => { beforeEach(() => Date()); it('x', () => {}) });",
            "const { it } = require('mocha'), sum = require('..').sum, { expect } = require('chai'); it('x', () => expect(sum));",
            "function check() { return Math.random(); } const all = { check, env: process.env }; it('x', check);",
            "class Clock { now() { return Date.now(); } } it('x', () => new Clock());",
            "import type { A } from './gone'; import cases from './cases.json'; const a: A = 1; it('x', () => cases);",
            "require('../src/common'); for (const n of [Math.max(1)].map(String)) it(`x${n}`, () => {});",
            "it.each([1])('x%s', () => {});",
        ],
    );
}

#[test]
fn a_file_is_loaded_if_more_than_its_text_decides_its_tests() {
    let tests = "for (const n of list) it('x' + n, () => {});";
    let sources = [
        "import fs from 'fs'; const list = fs.readdirSync('.');",
        "const { readdirSync } = require('fs'), read = () => readdirSync('.'), list = read();",
        "const env = process.env, list = [env.A];",
        "function other(process) {} const list = process.argv;",
        "declare const list: string[];",
        "",
        "const list = [Math.random()];",
        "const { random } = Math, list = [random()];",
        "class A { static all = this.read(); static read() { return [Date.now()]; } } const list = [];",
        "const list = import.meta.glob('*');",
        "const list = await import('./cases.json');",
        "import list from './cases.json';",
        "import { cases as list } from '../src';",
        "import { now } from '../src/clock'; const list = [now()];",
        "import { cases as list } from '../src/sum'; vi.mock('../src/sum');",
        "import list from '@scope/tool';",
        "exports.read = () => process.argv; const list = exports.read();",
        "const list = jest.requireActual('./cases.json');",
        "namespace N { export const all = process.argv; } const list = N.all;",
        "import { unlessCi } from './unless'; const list = ['', 1];",
    ];
    qualifies(&[], &sources.map(|it| format!("{it} {tests}")).each_ref().map(String::as_str));
    qualifies(
        &[Jest, Vitest],
        &[&format!("import {{ cases as list }} from '../src/sum'; {tests}")],
    );
}

#[test]
fn a_file_is_loaded_unless_the_report_has_just_its_tests() {
    qualifies(
        &[],
        &[
            "it('x', () => {}); it('y', () => {});",
            "it('y', () => {});",
            "it('x', () => {}); xit('x', () => {});",
            "for (const n of ['', 1]) it('x' + n, function () { if (n) this.skip(); });",
            "const more = import(`./${'shared'}.js`); it('x', () => {});",
            "it.only('x', () => {});",
            "import { it as check } from 'vitest'; it('x', () => {}); check('y', () => {});",
        ],
    );
    qualifies(
        &[Vitest],
        &[
            "['x', 'other'].forEach((title) => it(title, () => {}));",
            "function add(end) { it('' + end, () => {}); } add('x');",
        ],
    );
}

#[test]
fn a_file_is_loaded_if_an_import_is_unknown_or_may_add_tests() {
    let unknown = ["../src/loader", "./gone", "./view.vue", "@/alias", "./cases.json?raw"];
    let imports = unknown.into_iter().chain(["./shared", "./global", "./whole", "./late"]);
    imports.for_each(|it| qualifies(&[], &[&format!("import '{it}'; it('x', () => {{}});")]));
}

#[test]
fn under_mocha_a_file_is_loaded_if_it_may_act_on_others() {
    let effects = [
        "beforeEach(() => {});",
        "import './hooks';",
        "import '../src/patch';",
        "import '@scope/tool/register';",
        "import '../src/common'; require('chai').should();",
        "String.prototype.a = 1;",
        "Object.assign(Array, {});",
        "import { cases } from '../src/sum'; cases.push(1);",
    ];
    qualifies(
        &[Jest, Vitest],
        &effects.map(|it| format!("{it} it('x', () => {{}});")).each_ref().map(String::as_str),
    );
}

#[test]
fn the_imports_their_rivals_and_the_set_up_are_watched() {
    let source = "import '../src/'; import 'chai'; it('x', () => {});";
    let with = |config| watched(Jest, source, &[("jest.config.js", config)]);
    let expected = "jest.config.* jest.config.js node_modules/chai/package.json src.* src/clock.* \
        src/clock.ts src/index.* src/index.ts src/package.json src/sum.* src/sum.ts test/a.ts \
        test/hooks.* test/hooks.js";
    assert_eq!(
        with("x = { setupFilesAfterEnv: ['<rootDir>/test/hooks'] }").unwrap().join(" "),
        expected
    );
    assert_eq!(with("x = { setupFilesAfterEnv: ['./test/shared.js'] }"), None);
    assert_eq!(with("x = { moduleNameMapper: { '^chai$': './src' } }"), None);
}

#[test]
fn every_file_is_loaded_if_the_settings_filter_tests() {
    for (runner, settings) in [
        (Jest, ("package.json", r#"{"jest": {"testNamePattern": "x"}}"#)),
        (Vitest, ("vite.config.mts", "export default { test: { testNamePattern: /x/ } };")),
        (Mocha, (".mocharc.yml", "fgrep: x")),
    ] {
        assert_eq!(watched(runner, "it('x', () => {});", &[settings]), None);
    }
}

#[test]
fn under_mocha_an_import_of_types_loads_nothing_for_the_other_files() {
    let (source, other) = ("import '../src/common'; it('x', () => {});", "test/b.ts");
    let with = |more| {
        let text = format!("import {{ A }} from '../src/common'; it('other', () => {more});");
        watched(Mocha, source, &[(other, &text)])
    };
    assert!(with("A").is_some() && with("1 as A").is_none());
}

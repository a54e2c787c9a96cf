//! From a collected matrix to a run of the reduced suite.

use serde_json::json;

use super::{ALL, BOTH, Runner, SIGN, companion, facts};
use crate::collected::{edit, listed};
use crate::run::Folder;

/// Tests and files say that they ran in `ran.log`.
pub const HEAD: &str =
    "import { appendFileSync } from 'node:fs'; import { sign } from '../src/sign';
const ran = (name: string) => appendFileSync('ran.log', name + ' ');\n";

/// What says that it ran under the script that this command writes, sorted.
pub fn ran(runner: Runner, folder: &Folder, command: &str) -> String {
    folder.run(&[command, "m.csv", "--to", runner.name, "--dropped", "-o", "s.cjs"]).ok();
    ran_again(folder)
}

fn ran_again(folder: &Folder) -> String {
    let log = folder.shell(": > ran.log; node s.cjs >&2 && cat ran.log").ok().out;
    let mut names = Vec::from_iter(log.split_whitespace());
    names.sort_unstable();
    names.join(" ")
}

#[test]
#[ignore = "needs scripts/install/node"]
fn an_idle_file_is_loaded_only_once_it_may_have_gained_a_test() {
    let first = format!(
        "{HEAD}test('same', () => {{ ran('kept'); expect(sign(1)).toBe('plus'); }}); test('own', () => expect(sign(0)).toBe('zero'));"
    );
    let second = format!(
        "{HEAD}import {{ readdirSync }} from 'node:fs'; import {{ more }} from './more'; ran('loaded');
for (const name of [...readdirSync('cases'), ...more]) test(name, async () => {{ ran(name); await new Promise((done) => setTimeout(done, 500)); expect(sign(1)).toBe('plus'); }});"
    );
    for runner in ALL {
        let files = [
            ("src/sign.ts", SIGN),
            ("t/a.test.ts", &first),
            ("t/b.test.ts", &second),
            ("t/more/index.ts", "export const more = [];"),
            ("cases/same", ""),
        ];
        let folder = runner.package(json!({}), &files);
        runner.collect(&folder, &[], &[]).ok().says(&["The reduced suite of 2 tests was run"]);
        assert_eq!(ran(runner, &folder, "reduce"), "kept");
        for (path, text, expected) in [
            ("cases/new", "", "kept loaded new"),
            ("t/more.ts", "export const more = ['more'];", "kept loaded more"),
        ] {
            std::fs::write(folder.path(path), text).unwrap();
            assert_eq!(ran_again(&folder), expected);
            std::fs::remove_file(folder.path(path)).unwrap();
        }
        edit(&folder, "t/more/index.ts", "[]", "['edited']");
        assert_eq!(ran_again(&folder), "edited kept loaded");
    }
}

#[test]
#[ignore = "needs scripts/install/node"]
fn a_file_whose_tests_can_vary_is_always_loaded() {
    let test = |head: &str| {
        format!("{HEAD}{head}; test('a', () => expect(sign(process.pid)).toBe('plus'));")
    };
    let (plain, varying) =
        (test("process.env.TZ = 'UTC'"), test("if (process.env.SLOW) test('slow', () => {})"));
    for runner in BOTH {
        let folder = runner.measured(
            json!({}),
            &[("src/sign.ts", SIGN), ("t/a.test.ts", &plain), ("t/b.test.ts", &varying)],
        );
        assert_eq!(
            Vec::from_iter(companion(&folder)["node"]["test_files"].as_object().unwrap().keys()),
            ["t/a.test.ts"]
        );
    }
}

#[test]
#[ignore = "needs scripts/install/node"]
fn a_kept_test_keeps_the_one_that_it_needs_and_the_second_run_writes_nothing() {
    let tests = format!(
        "{HEAD}let ready = false;
test('quick', () => expect(sign(1)).toMatchSnapshot('hint'));
test('prepares', async () => {{ await new Promise((done) => setTimeout(done, 200)); ready = sign(1) > ''; expect(ready).toBe(true); }});
test('spare', async () => {{ await new Promise((done) => setTimeout(done, 200)); expect(sign(1)).toMatchSnapshot('hint'); }});
test('a \"line\"\\nbreak ', () => expect(ready && sign(-1)).toBe('minus'));"
    );
    for runner in BOTH {
        let folder = runner.package(json!({}), &[("src/sign.ts", SIGN), ("t/a.test.ts", &tests)]);
        let report = if runner.is_jest() { "--json" } else { "--reporter=json" };
        let command = ["npm", "test", "--", "-u", report, "--outputFile=report.json"];
        folder
            .run(&[&["collect", "--source=src", "-o", "m.csv", "--"], &command[..]].concat())
            .ok();
        assert_eq!(facts(&folder, "break")["needs"], json!(["t/a.test.ts::prepares"]));
        assert_eq!(listed(&folder, &["reduce", "m.csv", "--dropped"]), "quick spare");
        assert!(folder.read("t/__snapshots__/a.test.ts.snap").contains("spare"));
        assert!(folder.read("report.json").contains("\"numPassedTests\":4"));
        folder.run(&["reduce", "m.csv", "--to", runner.name, "-o", "s.cjs"]).ok();
        folder.shell("node s.cjs").ok();
    }
}

#[test]
#[ignore = "needs scripts/install/node"]
fn dropped_namesakes_run_once_their_file_has_one_more() {
    let twin = |name: &str| {
        format!("test('twin', () => {{ ran('{name}'); expect(sign(1)).toBe('plus'); }});")
    };
    let kept = "test('kept', () => expect(sign(1) + sign(0)).toBe('pluszero'));";
    let tests = [HEAD, kept, &twin("first"), &twin("second")].concat();
    for runner in ALL {
        let folder = runner.measured(json!({}), &[("src/sign.ts", SIGN), ("t/a.test.ts", &tests)]);
        let folder = folder.with("twin.txt", "t/a.test.ts::twin");
        folder
            .run(&["reduce", "m.csv", "--forbid=twin.txt", "--to", runner.name, "-o", "s.cjs"])
            .ok();
        assert_eq!(ran_again(&folder), "");
        edit(&folder, "t/a.test.ts", kept, &(twin("new") + kept));
        assert_eq!(ran_again(&folder), "first new second");
    }
}

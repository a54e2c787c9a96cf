use serde_json::json;

use super::{ALL, BOTH, SIGN};
use crate::run::Folder;

#[test]
fn a_request_that_cannot_be_met_is_refused_before_anything_runs() {
    let folder = Folder::new().with("src/sign.ts", SIGN).with("only/a.test.ts", "");
    let refuses = |flags: &[&str], parts: &[&str]| {
        folder.run(&[&["collect"], flags, &["--", "npx", "jest"]].concat()).refuses(parts)
    };
    refuses(
        &["--source=src", "--confirm"],
        &["--confirm runs no mutants", "stryker run --disableBail"],
    );
    refuses(&[], &["--source is missing"]);
    refuses(&["--source=lib"], &["\"lib\" does not exist"]);
    refuses(&["--source=only"], &["no JavaScript or TypeScript besides tests"]);
    refuses(&["--source=src", "--exclude-no-cover"], &["--exclude"]);
}

#[test]
#[ignore = "needs scripts/install/node"]
fn a_run_that_measures_nothing_writes_no_matrix() {
    for runner in BOTH {
        let folder = runner.package(json!({}), &[("src/sign.ts", SIGN)]);
        runner.collect(&folder, &["-q"], &[]).refuses(&["no test was measured"]);
        folder
            .run(&["collect", "--source=src", "--", "node", "-e", "0"])
            .refuses(&["did not run Vitest or Jest"]);
        let folder = folder.with("a.test.ts", "test('a', () => {});");
        runner.collect(&folder, &["-q"], &[]).refuses(&["the tests ran no code of --source"]);
        assert!(!folder.path("m.csv").exists());
    }
}

#[test]
#[ignore = "needs scripts/install/node"]
fn a_flag_that_the_runner_refuses_is_refused() {
    let test = "import { sign } from '../src/sign'; test('a', () => expect(sign(1)).toBe('plus'));";
    for runner in ALL {
        let folder = runner.package(json!({}), &[("src/sign.ts", SIGN), ("t/a.test.ts", test)]);
        runner.collect(&folder, &["-q"], &["--bogus"]).refuses(&["did not run", "bogus"]);
    }
}

#[test]
fn the_advice_for_a_missing_matrix_names_every_runner() {
    Folder::new().run(&["select", "m.csv"]).refuses(&["pytest", "vitest", "jest", "cargo test"]);
}

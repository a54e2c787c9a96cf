//! `suitecut collect`, on toy packages under the real Vitest and Jest.
#![cfg(unix)]

mod edits;
mod evidence;
mod hits;
mod refusals;
mod select;
mod suites;

use serde_json::{Value, json};

use crate::run::{Folder, Run};

const SIGN: &str = "export function sign(x: number): string {
  if (x < 0) return 'minus';
  return x > 0 ? 'plus' : 'zero';
}
";

#[derive(Clone, Copy, Debug)]
struct Runner {
    name: &'static str,
    /// The folder of `target/tools` that has it.
    tools: &'static str,
}

const VITEST: Runner = Runner { name: "vitest", tools: "node" };
const JEST: Runner = Runner { name: "jest", tools: "node" };
const BOTH: [Runner; 2] = [VITEST, JEST];
const OLDEST: [Runner; 2] =
    [Runner { tools: "node-oldest", ..VITEST }, Runner { tools: "node-oldest", ..JEST }];
const ALL: [Runner; 4] = [VITEST, JEST, OLDEST[0], OLDEST[1]];

impl Runner {
    fn is_jest(self) -> bool {
        self.name == "jest"
    }

    /// `MOCKER` in a file stands for `vi` or `jest`.
    fn package(self, settings: Value, files: &[(&str, &str)]) -> Folder {
        println!("{self:?}");
        let mut all = match self.is_jest() {
            true => json!({"cacheDirectory": "<rootDir>/.cache"}),
            false => json!({"globals": true, "cache": false}),
        };
        all.as_object_mut().unwrap().extend(settings.as_object().cloned().unwrap_or_default());
        let presets = json!([["@babel/preset-env", {"targets": {"node": "current"}}], "@babel/preset-typescript", "@babel/preset-react"]);
        let folder =
            Folder::new().with("package.json", json!({"scripts": {"test": self.name}}).to_string());
        let folder = match self.is_jest() {
            true => folder
                .with("jest.config.json", all.to_string())
                .with(".babelrc", json!({"presets": presets}).to_string()),
            false => folder.with(
                "vitest.config.mjs",
                format!("export default {};", json!({"test": all, "cacheDir": ".cache"})),
            ),
        };
        let modules =
            format!("{}/target/tools/{}/node_modules", env!("CARGO_MANIFEST_DIR"), self.tools);
        assert!(std::fs::exists(&modules).unwrap(), "run scripts/install/node");
        std::os::unix::fs::symlink(modules, folder.path("node_modules")).unwrap();
        let mocker = if self.is_jest() { "jest" } else { "vi" };
        files
            .iter()
            .fold(folder, |folder, (name, text)| folder.with(name, text.replace("MOCKER", mocker)))
    }

    fn collect(self, folder: &Folder, flags: &[&str], runner_flags: &[&str]) -> Run {
        let program = format!("node_modules/.bin/{}", self.name);
        folder.run(
            &[&["collect", "--source=src", "-o", "m.csv"], flags, &["--", &program], runner_flags]
                .concat(),
        )
    }

    /// With no run of the reduced suite.
    fn measured(self, settings: Value, files: &[(&str, &str)]) -> Folder {
        let folder = self.package(settings, files);
        self.collect(&folder, &["--no-rerun"], &[]).ok();
        folder
    }
}

fn companion(folder: &Folder) -> Value {
    serde_json::from_str(&folder.read("m.csv.meta.json")).unwrap()
}

/// What the companion says of the test whose name ends so.
fn facts(folder: &Folder, end: &str) -> Value {
    let all = companion(folder)["tests"].as_array().unwrap().clone();
    all.into_iter().find(|it| it["name"].as_str().unwrap().ends_with(end)).expect(end)
}

//! A toy package, its Stryker report, and which of its tests a command runs.

use std::process::Command;

use serde_json::{Value, json};

use crate::run::{Folder, Run};

pub const SCRIPT: &str = "-it's $(a) b.cjs";

/// A test is its file and the titles that lead to it.
pub struct Test {
    file: &'static str,
    path: Vec<String>,
    pub is_needed: bool,
}

pub fn test(file: &'static str, path: &[&str], is_needed: bool) -> Test {
    Test { file, path: path.iter().map(|&title| title.into()).collect(), is_needed }
}

/// A Stryker report in which each needed test alone kills a mutant, and all tests reach it.
pub fn report(tests: &[Test], name: impl Fn(&[String]) -> String) -> String {
    let (mut files, mut mutants) = (json!({}), Vec::new());
    let all: Vec<usize> = (0..tests.len()).collect();
    for (id, test) in tests.iter().enumerate() {
        let listed = &mut files[format!("test/{}.test.js", test.file)]["tests"];
        if listed.is_null() {
            *listed = json!([]);
        }
        listed.as_array_mut().unwrap().push(json!({"id": id, "name": name(&test.path)}));
        mutants.extend(test.is_needed.then(|| {
            let location = json!({"start": {"line": id + 1, "column": 1}});
            json!({"mutatorName": "M", "status": "Killed", "killedBy": [id], "coveredBy": all,
                "location": location})
        }));
    }
    let config = json!({"disableBail": true});
    json!({"config": config, "files": {"a.js": {"mutants": mutants}}, "testFiles": files})
        .to_string()
}

/// An ES-module package. Its tests log through `ran`, which only its own configuration defines.
pub struct Project {
    runner: &'static str,
    folder: Folder,
}

impl Project {
    pub fn new(runner: &'static str, tests: &[Test]) -> Self {
        let setup = "globalThis.ran = (id) => require('fs').appendFileSync('ran.log', id + '\\n');";
        let jest = json!({"setupFilesAfterEnv": ["./setup.cjs"], "transform": {},
            "cacheDirectory": "<rootDir>/cache"});
        let vitest = json!({"test": {"globals": true, "setupFiles": ["./setup.cjs"]},
            "cacheDir": "cache"});
        let folder = Folder::new()
            .with("package.json", json!({"type": "module", "jest": jest}).to_string())
            .with("vitest.config.js", format!("export default {vitest};"))
            .with(".mocharc.json", r#"{"require": "./setup.cjs", "reporter": "dot"}"#)
            .with("setup.cjs", setup)
            .with("test/package.json", "{}")
            .with("report.json", report(tests, |path| path.join(" ")));
        let modules = concat!(env!("CARGO_MANIFEST_DIR"), "/target/tools/node/node_modules");
        assert!(std::fs::exists(modules).unwrap(), "run scripts/install/node");
        std::os::unix::fs::symlink(modules, folder.path("node_modules")).unwrap();
        let project = Self { runner, folder };
        project.write_tests(tests);
        project
    }

    /// With test files that are written out, and a report that has their sources.
    pub fn with_sources(runner: &'static str, tests: &[Test], sources: &[(&str, &str)]) -> Self {
        let project = Self::new(runner, tests);
        let mut report: Value = serde_json::from_str(&project.read("report.json")).unwrap();
        report["config"]["testRunner"] = json!(runner);
        for (file, source) in sources {
            let path = format!("test/{file}.test.js");
            project.write(&path, source);
            report["testFiles"][path]["source"] = json!(source);
        }
        project.write("report.json", report.to_string());
        project
    }

    pub fn read(&self, name: &str) -> String {
        self.folder.read(name)
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.folder.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.folder.path(name), text).unwrap();
    }

    pub fn write_tests(&self, tests: &[Test]) {
        for file in ["a", "b"] {
            let of_file = tests.iter().enumerate().filter(|(_, test)| test.file == file);
            let of_file: Vec<Value> = of_file.map(|(id, test)| json!([id, test.path])).collect();
            let code = "const add = (id, [title, ...rest]) => void (rest.length
                ? describe(title, () => add(id, rest)) : it(title, () => ran(id)));";
            // Decoded at run time, so that no transform sees the titles.
            self.write(&format!("{file}.json"), json!(of_file).to_string());
            let data = format!("JSON.parse(require('fs').readFileSync('{file}.json', 'utf8'))");
            let text = format!("{code}\n{data}.forEach(([id, path]) => add(id, path));");
            self.write(&format!("test/{file}.test.js"), text);
        }
    }

    /// Returns the printed command.
    pub fn select(&self, input: &str, flags: &[&str]) -> String {
        let output = format!("--output={SCRIPT}");
        let arguments = [&["reduce", input, "--to", self.runner, &output], flags].concat();
        let run = self.folder.run(&arguments).ok();
        run.err.split_once(" with:\n").unwrap().1.trim().to_owned()
    }

    /// Returns the run, and the positions of the tests that ran.
    pub fn run(&self, command: &str) -> (Run, Vec<usize>) {
        self.write("ran.log", "");
        let mut shell = Command::new("sh");
        // It decides whether the runners write snapshots.
        shell.env("CI", "false");
        let output = shell.args(["-c", command]).current_dir(self.folder.root()).output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let code = output.status.code().unwrap();
        let log = self.folder.read("ran.log");
        let mut ran: Vec<usize> = log.lines().map(|id| id.parse().unwrap()).collect();
        ran.sort();
        assert!(!self.folder.path("pwned").exists());
        (Run { code, out: text(&output.stdout), err: text(&output.stderr) }, ran)
    }

    #[track_caller]
    pub fn passes(&self, command: &str, expected: &[usize]) -> Run {
        let (run, ran) = self.run(command);
        let run = run.ok();
        assert_eq!(ran, expected, "{command}");
        run
    }

    #[track_caller]
    pub fn fails(&self, command: &str, parts: &[&str]) {
        let (run, _) = self.run(command);
        assert_eq!(run.code, 1, "{run:?}");
        run.says(parts);
    }
}

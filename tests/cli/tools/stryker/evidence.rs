//! Which tests stay for what they reached, and for mutants with no named killer.

use serde_json::{Value, json};

use super::{matrix, mutant, reduce};
use crate::run::Folder;

/// `spare` reaches a mutant and kills nothing, and `killer` is always needed.
struct Case {
    titles: Vec<&'static str>,
    report: Value,
}

impl Case {
    /// The further tests have the ids from 2 on, and all reach the first mutant.
    fn new(further: &[&'static str]) -> Self {
        let titles = [&["killer", "spare"], further].concat();
        let ids: Vec<String> = (0..titles.len()).map(|id| id.to_string()).collect();
        let tests = ids.iter().zip(&titles).map(|(id, name)| json!({"id": id, "name": name}));
        let mut first = mutant(1, "Killed", &["0"]);
        first["coveredBy"] = json!(ids);
        let report = json!({
            "framework": {"name": "StrykerJS"},
            "config": {"disableBail": true, "testRunner": "mocha", "coverageAnalysis": "perTest"},
            "files": {"a.js": {"mutants": [first]}},
            "testFiles": {"t.js": {"tests": tests.collect::<Vec<_>>()}},
        });
        Self { titles, report }
    }

    fn with(mut self, status: &str, fields: Value) -> Self {
        let mutants = self.report["files"]["a.js"]["mutants"].as_array_mut().unwrap();
        let mut added = mutant(mutants.len() as u32 + 1, status, &[]);
        added["coveredBy"] = Value::Null;
        added.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        mutants.push(added);
        self
    }

    fn killed_on_import_by(self, killer: &str) -> Self {
        self.with("Killed", json!({"static": true, "coveredBy": [], "killedBy": [killer]}))
    }

    fn set(mut self, path: &[&str], value: Value) -> Self {
        *path.iter().fold(&mut self.report, |outer, key| &mut outer[key]) = value;
        self
    }

    fn reached_by(mut self, ids: Value) -> Self {
        self.report["files"]["a.js"]["mutants"][0]["coveredBy"] = ids;
        self
    }

    /// Besides `killer`.
    #[track_caller]
    fn kept(&self) -> Vec<String> {
        assert!(matrix(&self.report).tests().take(self.titles.len()).eq(self.titles.clone()));
        reduce(&self.report).ok().out.lines().skip(1).map(str::to_owned).collect()
    }
}

#[test]
fn a_test_that_kills_nothing_is_dropped_only_if_it_ran_a_mutant() {
    assert!(Case::new(&["other"]).kept().is_empty());
    assert_eq!(Case::new(&["other"]).reached_by(json!(["0", "1"])).kept(), ["other"]);
    assert_eq!(Case::new(&["other"]).reached_by(Value::Null).kept(), ["spare", "other"]);
    let with_gaps = json!({"0": "0", "3": "1"});
    assert_eq!(Case::new(&["other"]).reached_by(with_gaps).kept(), ["other"]);
}

#[test]
fn lists_that_include_bystanders_are_no_reach() {
    assert_eq!(Case::new(&[]).set(&["framework", "name"], json!("Stryker4s")).kept(), ["spare"]);
    let on_import = || {
        let fields = json!({"static": true, "coveredBy": ["1"]});
        Case::new(&[]).reached_by(json!(["0"])).with("Survived", fields)
    };
    assert!(on_import().kept().is_empty());
    assert_eq!(on_import().set(&["framework"], Value::Null).kept(), ["spare"]);
}

#[test]
fn a_test_that_kills_only_static_mutants_stays() {
    let case = Case::new(&["limit"]).reached_by(json!(["0", "1"]));
    let case = case.with("Killed", json!({"static": true, "killedBy": ["0", "2"]}));
    assert_eq!(case.kept(), ["limit"]);
}

#[test]
fn a_padded_title_whose_coverage_was_lost_stays() {
    let case = Case::new(&[" padded"]).reached_by(json!(["0", "1"]));
    assert_eq!(case.with("Killed", json!({"killedBy": ["0", "2"]})).kept(), [" padded"]);
}

#[test]
fn a_test_that_stryker_net_found_failing_stays() {
    let reason = "Only covered by already failing tests.";
    let case =
        Case::new(&["red"]).with("Survived", json!({"coveredBy": ["2"], "statusReason": reason}));
    assert_eq!(case.kept(), ["red"]);
}

#[test]
fn a_time_out_keeps_every_test_that_was_run_on_it() {
    let with = |fields| Case::new(&["loops", "loops too"]).with("Timeout", fields);
    let all = ["spare", "loops", "loops too"];
    assert_eq!(with(json!({"coveredBy": ["2", "3"]})).kept(), all[1..]);
    assert_eq!(
        with(json!({"coveredBy": ["2", "unlisted"]})).set(&["framework"], Value::Null).kept(),
        ["loops", "unlisted"]
    );
    assert_eq!(with(json!({"coveredBy": []})).kept(), all);
    assert_eq!(with(json!({})).kept(), all);
    let hybrid = || with(json!({"coveredBy": ["2"], "static": true}));
    assert_eq!(hybrid().kept(), all);
    assert_eq!(hybrid().set(&["config", "ignoreStatic"], json!(true)).kept(), ["loops"]);
}

#[test]
fn a_test_that_jest_lists_but_left_out_is_offered_to_mend_a_loss() {
    let old = Case::new(&["halves"]).with("Killed", json!({"killedBy": ["2"], "coveredBy": ["2"]}));
    let new = Case::new(&["halves"]).reached_by(json!(["0"])).with("NoCoverage", json!({}));
    let folder = Folder::new()
        .with("old.json", old.report.to_string())
        .with("new.json", new.report.to_string());
    let run = folder.run(&["verify", "new.json", "--against", "old.json"]);
    assert!(run.code == 1 && run.out.contains("add: halves\n"), "{run:?}");
}

const SHOP: [&str; 2] = ["a shop sums one", "a shop sums two"];
const SOURCE: [&str; 3] = ["testFiles", "t.js", "source"];

#[test]
fn a_hook_is_no_test_and_keeps_the_tests_of_its_suite() {
    for kind in ["before all", "after all", "before each", "after each"] {
        for end in ["", ": open", " in \"shop\"", ": \"after all\" hook for \"one\""] {
            let case =
                Case::new(&SHOP).killed_on_import_by(&format!("a shop \"{kind}\" hook{end}"));
            assert_eq!(case.kept(), SHOP, "{kind}{end}");
            assert_eq!(case.set(&["config"], Value::Null).kept(), SHOP, "{kind}{end}");
        }
    }
}

#[test]
fn one_test_sets_off_a_before_all_hook_if_it_is_surely_in_its_suite() {
    let kept = |kind: &str, source: &str| {
        let case =
            Case::new(&SHOP).killed_on_import_by(&format!("a shop \"{kind}\" hook in \"shop\""));
        case.set(&SOURCE, json!(source)).kept()
    };
    let plain = "describe('a', () => describe(`shop`, () => new shop('shopper', './shop')));";
    assert!(matches!(&kept("before all", plain)[..], [one] if SHOP.contains(&&**one)));
    assert_eq!(kept("after all", plain), SHOP);
    for other in ["describe('a shop')", "it(\"shop sums one\")", "describe('shop')"] {
        assert_eq!(kept("before all", &format!("{plain} {other}")), SHOP, "{other}");
    }
}

#[test]
fn any_test_sets_off_a_root_hook_that_runs_first() {
    let kept = |killer| Case::new(&SHOP).killed_on_import_by(killer).kept();
    assert!(kept("\"before all\" hook: start in \"{root}\"").is_empty());
    assert_eq!(kept("\"after all\" hook in \"{root}\"").len(), 3);
    assert_eq!(kept("\"before all\" hook in \"\"").len(), 3);
    assert_eq!(kept("Uncaught error outside test suite").len(), 3);
}

#[test]
fn a_listed_test_with_the_title_of_a_hook_is_a_test() {
    let title = "\"before all\" hook";
    assert_eq!(Case::new(&[title]).killed_on_import_by("2").kept(), [title]);
}

#[test]
fn a_skipped_test_that_vitest_blames_for_a_hook_replaces_no_test() {
    let elsewhere = json!({"tests": [{"id": "9", "name": "elsewhere"}]});
    let case = || {
        Case::new(&[])
            .set(&["testFiles", "u.js"], elsewhere.clone())
            .reached_by(json!(["0", "1", "9"]))
    };
    assert_eq!(case().killed_on_import_by("u.js#on Windows").kept(), ["elsewhere"]);
    let both = case().with("Killed", json!({"killedBy": ["u.js#on Windows", "1"]}));
    assert_eq!(both.kept(), ["spare"]);
}

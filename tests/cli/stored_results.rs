//! Results that a released version wrote. The files in `tests/stored` never change.

use crate::run::Folder;

fn stored(name: &str) -> String {
    format!("{}/tests/stored/{name}", env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn results_of_format_1_verify_and_serve_as_the_previous_suite() {
    for name in ["result-1.json", "result-1-policy.json", "result-1-budget.json"] {
        let (folder, matrix, result) = (Folder::new(), stored("matrix.csv"), stored(name));
        folder.run(&["verify", &matrix, "--suite", &result]).ok();
        folder.run(&["reduce", &matrix, "--previous", &result]).ok();
    }
}

#[test]
fn a_stored_result_decides_between_equal_suites() {
    let (folder, matrix) = (Folder::new(), stored("matrix.csv"));
    let kept = |flags: &[&str]| folder.run(&[&["reduce", &matrix], flags].concat()).ok().out;
    assert!(!kept(&[]).contains("five"));
    assert!(kept(&["--previous", &stored("result-1.json")]).contains("five"));
}

#[test]
fn the_policy_in_a_stored_result_is_applied() {
    let result = std::fs::read_to_string(stored("result-1-policy.json")).unwrap();
    let folder = Folder::new().with("result.json", result.replace("*::six", "*::four"));
    let run = folder.run(&["verify", &stored("matrix.csv"), "--suite", "result.json"]);
    assert!(run.code == 1 && run.out.contains("forbidden: b.py::four"), "{run:?}");
}

#[test]
fn a_result_of_format_1_claims_the_bare_cover_and_what_collect_marked() {
    let (matrix, result) = (stored("collected-1.csv"), stored("result-1-collected.json"));
    Folder::new().run(&["verify", &matrix, "--suite", &result]).ok().says(&["It is minimal"]);
    let text = std::fs::read_to_string(result).unwrap();
    let mut lacking: serde_json::Value = serde_json::from_str(&text).unwrap();
    lacking["selected"].as_array_mut().unwrap().retain(|name| name != "test_it.py::test_spawns");
    let run = Folder::new().pipe(lacking.to_string(), &["verify", &matrix, "--suite=-"]);
    assert!(run.out.contains("missing: test_it.py::test_spawns"), "{run:?}");
}

#[test]
fn a_collected_matrix_of_format_1_gives_its_evidence() {
    let result = Folder::new().run(&["reduce", &stored("collected-1.csv"), "--to=json"]).json();
    let staying = result["without_evidence"].as_array().unwrap();
    let doubts = staying.iter().map(|test| test["doubt"].as_str().unwrap());
    assert!(doubts.eq(["failed", "skipped", "only-imports", "subprocess"]), "{staying:?}");
    assert!(result["selected"].as_array().unwrap().contains(&"test_it.py::test_good".into()));
}

#[test]
fn figures_that_a_corrected_reader_changes_are_named_and_the_cover_is_checked() {
    let read = |name| std::fs::read_to_string(stored(name)).unwrap();
    let verify = |table: String| {
        let folder = Folder::new().with("in.csv", table).with("times.xml", read("times.xml"));
        folder.run(&["verify", "in.csv", "--suite", &stored("result-1-times.json")])
    };
    let table = "test,m1,m2\nt.py::a,1,1\nt.py::b,1,0\n";
    let run = verify(table.into()).ok().says(&["could not recheck tests,", "lower_bound"]);
    run.omits(&["It is minimal"]);
    assert_eq!(verify(table.replace("a,1,1", "a,0,1")).code, 1);
}

//! `suitecut review`

use serde_json::{Value, json};

use crate::run::Folder;

const KILLS: &str = "test,cost,a,b,c,d
t.py::only,1,1,0,0,0
t.py::twin[1],1,0,1,1,0
t.py::twin[2],2,0,1,1,0
t.py::twin[3],2,0,1,1,0
u.py::<b>|part,9,0,1,0,0
u.py::silent,1,0,0,0,0
u.py::fresh,1,0,0,0,1
";

fn folder() -> Folder {
    Folder::new().with("m.csv", KILLS)
}

/// Each test's verdict, and who replaces it.
fn verdicts(folder: &Folder, flags: &[&str]) -> Vec<String> {
    let review = folder.run(&[&["review", "--to=json"], flags].concat()).json();
    let short = |name: &Value| name.as_str().unwrap().rsplit("::").next().unwrap().to_owned();
    let line = |test: &Value| {
        let words = [&test["name"], &test["verdict"]]
            .into_iter()
            .chain(test["replaced_by"].as_array().unwrap());
        Vec::from_iter(words.map(short)).join(" ")
    };
    review["tests"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn every_test_gets_a_verdict_and_one_of_equal_tests_stays() {
    let expected = [
        "only essential",
        "twin[1] needed",
        "twin[2] duplicate twin[1]",
        "twin[3] duplicate twin[1]",
        "<b>|part redundant twin[1]",
        "silent unjudged",
        "fresh essential",
    ];
    assert_eq!(verdicts(&folder(), &["m.csv"]), expected);
    assert_eq!(
        folder()
            .run(&["review", "m.csv", "--to=list"])
            .ok()
            .says(&["only a hint"])
            .out
            .lines()
            .count(),
        3
    );
    folder().run(&["review", "m.csv", "--to=list", "-q"]).ok().says(&["only a hint"]);
}

#[test]
fn no_flag_makes_a_test_deletable_whose_requirement_would_be_lost() {
    let folder = folder().with("keep", "t.py::twin[3]").with("forbid", "t.py::only");
    assert_eq!(verdicts(&folder, &["m.csv", "--keep=keep"])[1], "twin[1] duplicate twin[3]");
    assert_eq!(verdicts(&folder, &["m.csv", "--forbid=forbid"])[0], "only essential");
    let poor = verdicts(&folder, &["m.csv", "--budget=0.5"]);
    assert!(
        poor.iter().all(|it| !it.contains("duplicate") && !it.contains("redundant")),
        "{poor:?}"
    );
    assert_eq!(verdicts(&folder, &["m.csv", "--cover=2"])[2], "twin[2] needed");
}

#[test]
fn people_get_the_largest_saving_first_and_names_stay_text() {
    let folder = folder();
    let text = folder.run(&["review", "m.csv", "--report=r.html"]).ok().out;
    assert!(
        text.starts_with(
            "3 of 7 tests add nothing, and can be deleted together, which saves 13 (76.5%)."
        ),
        "{text}"
    );
    let positions = [
        "only a hint",
        "u.py: 1 of 3 tests, 9",
        "covered by t.py::twin[1]",
        "2 of 3 cases add nothing; keep [1]",
        "silent",
        "Essential tests: 2",
    ]
    .map(|part| text.find(part).expect(part));
    assert!(positions.is_sorted(), "{text}");
    assert!(
        folder
            .run(&["review", "m.csv", "--to=markdown"])
            .ok()
            .out
            .contains(r"| <code>\<b\>\|part</code> | 9 | covered by `t.py::twin[1]` |")
    );
    let page = folder.read("r.html");
    assert!(page.contains("2 of 3 cases add nothing") && !page.contains("<b>"));
}

#[test]
fn a_new_test_is_judged_against_all_the_old_ones() {
    let folder =
        folder().with("old.csv", "test,x\nt.py::only,1\nt.py::twin[3],1\nu.py::silent,0\ngone,1\n");
    let expected = [
        "twin[1] duplicate twin[3]",
        "twin[2] duplicate twin[3]",
        "<b>|part redundant twin[3]",
        "fresh essential",
    ];
    assert_eq!(verdicts(&folder, &["m.csv", "--against=old.csv"]), expected);
    let failed = folder
        .run(&["review", "m.csv", "--against=old.csv", "--fail-on-redundant"])
        .says(&["nothing is added by 3 tests"]);
    assert!(
        failed.code == 1 && failed.out.contains("New tests that add something: 1"),
        "{failed:?}"
    );

    let all_but_fresh =
        Vec::from_iter(KILLS.lines().skip(1).take(6).map(|row| row.split(',').next().unwrap()))
            .join("\n");
    let review = folder
        .pipe(
            all_but_fresh,
            &["review", "m.csv", "--old-tests=-", "--fail-on-redundant", "--to=json"],
        )
        .json();
    assert_eq!((&review["tests"][0]["adds"], &review["tests"][1]), (&json!(["d"]), &Value::Null));
}

#[test]
fn an_older_input_of_other_tests_is_refused_and_never_overwritten() {
    let folder = folder().with("old.csv", "test,x\nother,1\n");
    folder
        .run(&["review", "m.csv", "--against=old.csv"])
        .refuses(&["none of these older tests", "other"]);
    folder.run(&["review", "m.csv", "--against=old.csv", "-o", "old.csv"]).refuses(&["overwrite"]);
    let folder = folder.with("keep", "t.py::only");
    folder.run(&["review", "m.csv", "--previous=keep", "-o=keep"]).refuses(&["overwrite"]);
}

#[test]
fn only_the_cases_of_one_function_share_a_row() {
    let junit = |end| format!("a.B.[engine:junit-jupiter]/[class:a.B]/{end}");
    let case = |at| junit(format!("[test-template:each(int)]/[test-template-invocation:#{at}]"));
    let methods = ["one", "two"].map(|it| junit(format!("[method:{it}()]")));
    let titles = ["reads [] as empty", "reads [1] as one"].map(String::from);
    let rows = [methods, [case(1), case(2)], titles].concat().join(",1,0\n");
    let text =
        Folder::new().pipe(format!("test,a,b\nall,1,1\n{rows},1,0\n"), &["review", "-"]).ok().out;
    assert!(text.contains(" [method:two()] ") && text.contains("reads [1] as one"), "{text}");
    assert_eq!(text.matches("cases add nothing").count(), 1, "{text}");
}

/// Two of three tests reach two mutants, and the first kills one.
fn stryker(disable_bail: bool) -> String {
    let mutant = |line, status, killers| json!({"mutatorName": "M", "status": status, "killedBy": killers, "coveredBy": ["0", "1"], "location": {"start": {"line": line, "column": 1}}});
    let tests = json!([{"id": "0", "name": "kills"}, {"id": "1", "name": "misses"}, {"id": "2", "name": "apart"}]);
    let files = json!({"a.js": {"mutants": [mutant(1, "Killed", json!(["0"])), mutant(2, "Survived", json!([]))]}});
    json!({"config": {"disableBail": disable_bail}, "files": files, "testFiles": {"a.test.js": {"tests": tests}}}).to_string()
}

#[test]
fn the_strength_of_the_evidence_is_that_of_the_input() {
    let lcov = "TN:a\nSF:a.c\nDA:1,1\nend_of_record\nTN:b\nSF:a.c\nDA:1,1\nend_of_record\n";
    for (input, evidence) in [
        (stryker(true), "kills"),
        (stryker(false), "first-kills"),
        (lcov.into(), "coverage"),
        (KILLS.into(), "unstated"),
    ] {
        assert_eq!(
            Folder::new().pipe(input, &["review", "-", "--to=json"]).json()["evidence"],
            evidence
        );
    }
    let folder = Folder::new().with("r.json", stryker(true));
    assert_eq!(
        verdicts(&folder, &["r.json"]),
        ["kills essential", "misses redundant", "apart unjudged"]
    );
}

#[test]
fn a_test_that_was_never_tried_is_not_said_to_kill_nothing() {
    let text = Folder::new().pipe(stryker(false), &["review", "-"]).ok().out;
    assert!(text.contains("is no mutant's first killer") && !text.contains("kills none"), "{text}");
}

#[test]
fn a_test_that_no_mutant_bears_on_is_said_to_rest_on_coverage() {
    let lcov = ["kills", "c", "d"].map(|it| format!("TN:{it}\nSF:b.js\nDA:1,1\nend_of_record\n"));
    let folder = Folder::new().with("r.json", stryker(true)).with("c.info", lcov.concat());
    let review = folder.run(&["review", "r.json", "c.info", "--to=json"]).json();
    let evidence = [1, 3].map(|at| review["tests"][at]["evidence"].clone());
    assert_eq!(evidence, ["kills", "coverage"]);
    let text = folder.run(&["review", "r.json", "c.info"]).ok().out;
    assert!(text.contains("no mutant bears on 2 tests"), "{text}");
    assert_eq!(text.matches("by coverage alone").count(), 2, "{text}");
}

#[test]
fn a_renamed_test_is_not_new_but_a_second_copy_of_it_is() {
    let old = "test,a,b\nt.py::all,1,1\nt.py::part,1,0\n";
    let folder = Folder::new().with("old.csv", old).with("moved.csv", old.replace("t.py", "u.py"));
    let review = |input| ["review", input, "--against=old.csv", "--fail-on-redundant", "--to=json"];
    let moved = folder.run(&review("moved.csv")).json();
    assert_eq!(moved["tests"], json!([]));
    assert_eq!(moved["renamed"][1], json!({"from": "t.py::part", "to": "u.py::part"}));
    let folder = folder.with("more.csv", "test,a,b\nt.py::all,1,1\nx,1,0\ny,1,0\n");
    assert_eq!(folder.run(&review("more.csv")).says(&["1 test: \"y\""]).code, 1);
}

#[test]
fn the_old_tests_of_a_result_include_those_that_it_dropped() {
    let folder = folder();
    folder.run(&["reduce", "m.csv", "--to=json", "-o=kept.json"]).ok();
    folder
        .run(&["review", "m.csv", "--old-tests=kept.json"])
        .refuses(&["only the tests that it kept"]);
    folder.run(&["reduce", "m.csv", "--to=json", "--dropped", "-o=all.json"]).ok();
    assert!(verdicts(&folder, &["m.csv", "--old-tests=all.json"]).is_empty());
}

#[test]
fn a_weak_spot_is_a_function_with_its_lines_and_the_tests_that_ran_them() {
    let mut report: Value = serde_json::from_str(&stryker(true)).unwrap();
    let file = &mut report["files"]["a.js"];
    file["source"] = "function add(a) {\nreturn a + 1;\n}\nconst limit = 3;\n".into();
    let location = json!({"start": {"line": 4, "column": 15}});
    let on_import = json!({"mutatorName": "M", "status": "Survived", "location": location});
    file["mutants"].as_array_mut().unwrap().push(on_import);
    let folder = Folder::new().with("r.json", report.to_string()).with("suite", "misses");
    let spots = folder.run(&["score", "r.json", "--to=json"]).json()["weak_spots"].take();
    assert_eq!(spots[0]["survivors"][0]["unnoticed_by"], Value::Null);
    let survivor = json!({"name": "a.js:2:1 M", "line": 2, "source_line": "return a + 1;", "unnoticed_by": ["kills", "misses"], "function_run_by": null});
    assert_eq!(
        spots[1],
        json!({"file": "a.js", "function": "add", "mutants": 2, "survivors": [survivor]})
    );
    let text = folder.run(&["score", "r.json", "--suite=suite"]).ok().out;
    assert!(
        text.contains("a.js:2:1 M\n      | return a + 1;\n      unnoticed by \"misses\"\n"),
        "{text}"
    );
}

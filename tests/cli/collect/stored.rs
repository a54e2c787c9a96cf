//! What other commands make of a collected matrix of format 1.

use crate::run::Folder;

const MATRIX: &str = "test,cost,a.py:1:1 branch: enter f,a.py:2:9 relational: < -> <=,a.py:2:9 relational: < -> !=\n\
    t.py::both,2,1,1,0\n\
    t.py::branch,1,1,0,0\n\
    t.py::spawns,1,0,0,0\n";

const COMPANION: &str = r#"{"format_version": 1, "version": "0.1.0", "kills": "weak", "requirements": 3,
    "tests": [
        {"name": "t.py::both", "outcome": "passed", "hits": 2, "keep": null, "unmeasured": false},
        {"name": "t.py::branch", "outcome": "passed", "hits": 1, "keep": null, "unmeasured": false},
        {"name": "t.py::spawns", "outcome": "passed", "hits": 0, "keep": "subprocess", "unmeasured": true}],
    "mutants": [
        {"label": "a.py:2:9 relational: < -> <=", "state": "infected"},
        {"label": "a.py:2:9 relational: < -> !=", "state": "not-infected"}]}"#;

fn stored(companion: &str) -> Folder {
    Folder::new().with("m.csv", MATRIX).with("m.csv.meta.json", companion)
}

#[test]
fn reduce_keeps_what_the_file_beside_the_matrix_says() {
    let folder = stored(COMPANION).with("list", "*spawns\n");
    let kept = |flag| folder.run(&["reduce", "m.csv", flag]).ok().out;
    assert_eq!(kept("--budget=3s"), "t.py::both\nt.py::spawns\n");
    assert_eq!(kept("--criterion=branch"), "t.py::branch\nt.py::spawns\n");
    assert_eq!(kept("--forbid=list"), "t.py::both\n");
    let why = folder.run(&["explain", "m.csv", "--test", "t.py::spawns"]).ok().out;
    assert!(why.contains("started a subprocess"), "{why}");
}

#[test]
fn a_weak_score_is_never_called_a_mutation_score_and_counts_no_branch() {
    let folder = stored(COMPANION);
    let unstated = folder.pipe(MATRIX, &["score"]).ok().says(&[".meta.json"]);
    for run in [folder.run(&["score", "m.csv"]).ok(), unstated] {
        assert!(
            run.out.contains("50")
                && !(run.out + &run.err).to_lowercase().contains("mutation score")
        );
    }
    let score = |kills| {
        stored(&COMPANION.replace("weak", kills)).run(&["score", "m.csv", "--to=json"]).json()
    };
    assert_eq!(
        (&score("weak")["measure"], &score("all")["measure"]),
        (&"weak-mutation".into(), &"mutation".into())
    );
    assert_eq!(score("all")["mutants"], 2);
}

#[test]
fn a_file_that_is_damaged_newer_or_of_another_matrix_is_refused() {
    for (from, to, cause) in [
        ("]}", "", "damaged"),
        ("\"format_version\": 1", "\"format_version\": 3", "upgrade"),
        ("\"hits\": 2", "\"hits\": 1", "another matrix"),
    ] {
        stored(&COMPANION.replace(from, to))
            .run(&["reduce", "m.csv"])
            .refuses(&["m.csv.meta.json", cause]);
    }
}

#[test]
fn no_output_replaces_the_file_beside_the_matrix() {
    stored(COMPANION).guards("m.csv", "m.csv.meta.json");
}

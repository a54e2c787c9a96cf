//! Major's kill map and the files beside it.

use serde_json::{Value, json};

use crate::run::{Folder, Run, reduce, result};

const MAP: &str = "TestNo,MutantNo,[FAIL | TIME | EXC]\n\
    1,1,FAIL\n2,1,FAIL\n2,2,TIME\n3,12,EXC\n3,3,FAIL\n";
const TESTS: &str = "TestNo,TestName\n1,p.T::a\n2,p.T::b\n3,p.T::b\n4,p.T::idle\n";
const STATUSES: &str = "MutantNo,[FAIL | TIME | EXC | LIVE | UNCOV]\n\
    1,FAIL\n2,TIME\n3,FAIL\n4,LIVE\n12,EXC\n";
const REACH: &str = "TestNo,MutantNo\n1,1\n2,1\n2,2\n3,3\n3,12\n4,4\n";
const LOG: &str = "1:ROR:<(int,int):<=(int,int):p.Sum@add(int):7:i < n |==> i <= n\n\
    2:LVR:POS:0:p.Sum@add(int):8:1 |==> 0\n\
    3:LVR:POS:0:p.Sum@add(int):8:1 |==> 0\n\
    4:STD:<CALL>:<NO-OP>:p.Sum$Log@put():20:311:say(\"a:b\") |==> <NO-OP>\n\
    12:LVR:0:POS:p.Sum:3:0 |==> 1\n";

fn report() -> Folder {
    Folder::new()
        .with("run/killMap.csv", MAP)
        .with("run/testMap.csv", TESTS)
        .with("run/kill.csv", STATUSES)
        .with("run/mutants.log", LOG)
}

fn run(folder: Folder) -> Run {
    folder.run(&["reduce", "run", "--to", "json"])
}

fn codes(result: &Value) -> Vec<&Value> {
    result["warnings"].as_array().unwrap().iter().map(|warning| &warning["code"]).collect()
}

#[test]
fn a_map_alone_is_read_by_its_numbers() {
    let rows = "test,1,2,3,12\n2,1,1,0,0\n3,0,0,1,1\n";
    assert_eq!(reduce(MAP, &["--to", "matrix"]).ok().says(&["a Major kill map"]).out, rows);
    let older = "TestNo,MutantNo\r\n3,12\r\n1,1\r\n2,1\r\n2,2\r\n3,3";
    assert_eq!(Folder::new().pipe(older, &["reduce", "--to", "matrix"]).ok().out, rows);
}

#[test]
fn the_siblings_give_names_places_and_survivors() {
    let result = run(report()).says(&["with testMap.csv, kill.csv, mutants.log"]).json();
    assert_eq!(result["selected"], json!(["p.T::b", "p.T::b (test 3)", "p.T::idle"]));
    assert_eq!((&result["tests"], &result["requirements"]), (&json!(4), &json!(4)));
    let survivor = "p/Sum.java:20 (offset 311) STD: say(\"a:b\") -> <NO-OP>";
    assert_eq!(result["uncoverable"], json!([survivor]));
    assert_eq!(report().run(&["reduce", "run/killMap.csv", "--to", "json"]).json(), result);
}

#[test]
fn a_map_with_a_prefix_takes_the_files_of_its_own_run() {
    let folder = Folder::new()
        .with("7f.killMap.csv", "TestNo,MutantNo\n1,1\n")
        .with("7f.testMap.csv", "TestNo,TestName\n1,p.Own\n")
        .with("testMap.csv", TESTS)
        .with("kill.csv", STATUSES);
    assert_eq!(folder.run(&["reduce", "7f.killMap.csv"]).ok().out, "p.Own\n");
}

#[test]
fn runtimes_are_milliseconds_after_a_name_that_may_have_commas() {
    let tests = "TestNo,TestName,Runtime\n1,p.T[a],5\n2,p.T[b[1, 2]],20\n3,p.T[c],1500\n";
    let folder = report().with("run/testMap.csv", tests);
    let result = folder.run(&["reduce", "run", "--cost", "time", "--to", "json"]).json();
    assert_eq!(result["selected"], json!(["p.T[b[1, 2]]", "p.T[c]"]));
    assert_eq!(result["cost"], 1.52);
}

#[test]
fn the_other_files_are_refused_with_the_way_to_the_map() {
    for (name, text) in [
        ("kill.csv", STATUSES),
        ("testMap.csv", TESTS),
        ("mutants.log", LOG),
        ("covMap.csv", "TestNo,MutantNo\n1,1\n"),
    ] {
        let folder = Folder::new().with(name, text);
        folder.run(&["reduce", name]).refuses(&[name, "exportKillMap=\"true\""]);
    }
    run(Folder::new().with("run/kill.csv", STATUSES)).refuses(&["exportKillMap=\"true\""]);
    report().run(&["reduce", "run/kill.csv"]).refuses(&["killMap.csv instead"]);
}

#[test]
fn a_table_with_a_like_header_is_still_a_table() {
    assert_eq!(result("TestNo,m1,m2\na,1,0\nb,1,1\n", &[])["selected"], json!(["b"]));
}

#[test]
fn a_denied_kill_counts_and_is_warned_of() {
    let denied = run(report().with("run/kill.csv", STATUSES.replace("3,FAIL", "3,LIVE"))).json();
    assert!(codes(&denied).contains(&&json!("differing-outcomes")));
    assert_eq!(denied["requirements"], 4);
}

fn dropped(folder: Folder) -> Run {
    folder.run(&["reduce", "run", "--dropped"]).ok()
}

#[test]
fn a_test_that_killed_nothing_is_dropped_only_if_it_reached_a_mutant_that_was_run() {
    let with = |reach: &str| dropped(report().with("run/covMap.csv", reach));
    assert_eq!(dropped(report()).out, "p.T::a\n");
    assert_eq!(with(REACH).says(&["covMap.csv"]).out, "p.T::a\np.T::idle\n");
    assert_eq!(with(&REACH.replace("4,4\n", "")).out, "p.T::a\n");
    assert_eq!(with(&REACH.replace("4,4", "4,99")).out, "p.T::a\n");
}

#[test]
fn reach_from_another_run_is_not_used() {
    for reach in [REACH.replace("3,12\n", ""), format!("{REACH}9,1\n")] {
        let run = dropped(report().with("run/covMap.csv", reach));
        assert_eq!(run.says(&["covMap.csv is not used"]).out, "p.T::a\n");
    }
}

#[test]
fn a_time_out_with_no_killer_keeps_the_tests_that_may_reach_it() {
    let timed_out = || report().with("run/kill.csv", STATUSES.replace("4,LIVE", "4,TIME"));
    assert_eq!(dropped(timed_out()).out, "");
    assert_eq!(dropped(timed_out().with("run/covMap.csv", REACH)).out, "p.T::a\n");
}

#[test]
fn a_map_with_no_kills_is_scored() {
    let folder = Folder::new()
        .with("killMap.csv", "TestNo,MutantNo\n")
        .with("kill.csv", "MutantNo,[FAIL | TIME | EXC | LIVE]\n1,LIVE\n2,LIVE\n");
    let score = folder.run(&["score", "killMap.csv"]).ok();
    assert!(score.out.contains("0 of 2"), "{score:?}");
    folder.run(&["reduce", "killMap.csv"]).refuses(&["no kills"]);
}

#[test]
fn files_that_do_not_belong_together_are_refused() {
    let with = |name, text: String| run(report().with(name, text));
    with("run/testMap.csv", TESTS.replace("3,p.T::b\n", ""))
        .refuses(&["killMap.csv, line 5", "testMap.csv has no test 3"]);
    with("run/kill.csv", STATUSES.replace("12,EXC\n", "")).refuses(&["kill.csv has no mutant 12"]);
    with("run/mutants.log", LOG.replace("12:", "13:")).refuses(&["mutants.log has no mutant 12"]);
    with("run/killMap.csv", MAP.replace("3,3,FAIL\n", "")).refuses(&["mutant 3", "cut short"]);
}

#[test]
fn a_malformed_row_is_refused_with_its_file_and_line() {
    let with = |name, text: String| run(report().with(name, text));
    with("run/killMap.csv", MAP.replace("2,2,", "2,x,")).refuses(&["killMap.csv, line 4", "\"x\""]);
    with("run/killMap.csv", MAP.replace("2,TIME", "2,LIVE")).refuses(&["line 4", "\"LIVE\""]);
    with("run/testMap.csv", TESTS.replace("4,", "1,")).refuses(&["testMap.csv, line 5", "twice"]);
    with("run/mutants.log", format!("{LOG}13:LVR:0")).refuses(&["mutants.log, line 6"]);
    reduce("TestNo,MutantNo\n", &[]).refuses(&["no kills"]);
}

#[test]
fn shards_need_the_log_to_be_united() {
    let header = "TestNo,MutantNo\n";
    let folder = Folder::new()
        .with("killMap-1.csv", format!("{header}1,1\n"))
        .with("killMap-2.csv", format!("{header}2,1\n2,2\n"))
        .with("testMap.csv", TESTS);
    let arguments = ["reduce", "killMap-1.csv", "killMap-2.csv", "--shards"];
    folder.run(&arguments).refuses(&["only numbers of its own"]);
    let kept = folder.with("mutants.log", LOG).run(&arguments).ok().out;
    assert_eq!(kept, "p.T::b\np.T::b (test 3)\np.T::idle\n");
}

#[test]
fn a_cut_that_loses_a_mutant_is_an_error() {
    let read = |folder: Folder| folder.dump("run");
    let whole = read(report()).unwrap();
    for length in 0..MAP.len() {
        if let Some(matrix) = read(report().with("run/killMap.csv", &MAP[..length])) {
            assert_eq!(matrix, whole, "{length}");
        }
    }
}

#[test]
fn no_output_replaces_a_file_of_the_report() {
    let folder = report();
    folder.guards("run", "run/killMap.csv");
    folder.guards("run/killMap.csv", "run/testMap.csv");
    let folder = folder.with("run/keep.txt", "old");
    folder.run(&["reduce", "run", "-o", "run/keep.txt"]).ok();
}

#[cfg(unix)]
#[test]
fn no_page_replaces_a_file_of_the_report_through_a_link() {
    let folder = report();
    std::os::unix::fs::symlink("run/kill.csv", folder.path("page.html")).unwrap();
    for command in ["reduce", "compare"] {
        folder.run(&[command, "run", "--report=page.html"]).refuses(&["overwrite the input"]);
    }
}

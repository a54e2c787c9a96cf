//! `suitecut compare`

use serde_json::{Value, json};

use crate::run::{Folder, Run, SMALL, data};

/// Greedy needs a third test if a tie makes it start with `middle`.
const TIED: &str = "test,m1,m2,m3,m4\nleft,1,1,0,0\nright,0,0,1,1\nmiddle,0,1,1,0\n";

fn compare(input: &str, flags: &[&str]) -> Run {
    Folder::new().with("in.csv", input).run(&[&["compare", "in.csv"], flags].concat())
}

/// The algorithms of the only subject.
fn digests(input: &str, flags: &[&str]) -> Value {
    compare(input, &[flags, &["--to=json"]].concat()).json()["subjects"][0]["algorithms"].take()
}

fn each(list: &Value, pointer: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item.pointer(pointer).cloned()).collect()
}

#[test]
fn csv_has_a_row_for_each_run() {
    let flags = ["--algorithms=greedy:no-simplify,exact", "--runs=2", "--seed=7", "--to=csv"];
    let out = compare(SMALL, &flags).ok().out;
    let (rows, times): (Vec<_>, Vec<_>) =
        out.lines().map(|row| row.rsplit_once(',').unwrap()).unzip();
    let expected = [
        "input,algorithm,seed,tests,size,cost,reduction_rate,gap",
        "in.csv,greedy:no-simplify,7,4,3,3,0.25,0.5",
        "in.csv,greedy:no-simplify,8,4,3,3,0.25,0.5",
        "in.csv,exact,7,4,2,2,0.5,0",
        "in.csv,exact,8,4,2,2,0.5,0",
    ];
    assert_eq!((rows, times[0]), (expected.to_vec(), "seconds"));
    assert!(times[1..].iter().all(|time| time.parse::<f64>().unwrap() > 0.0));
}

#[test]
fn the_default_set_runs_and_the_study_records_what_repeats_it() {
    let study = compare(SMALL, &["--runs=3", "--threads=1", "--to=json"]).json();
    let names = "greedy:no-simplify hgs:no-simplify ge gre sequential greedy hgs fish auto";
    assert_eq!(each(&study["algorithms"], "/name"), json!(names.split(' ').collect::<Vec<_>>()));
    assert_eq!((&study["seeds"], &study["machine"]["threads"]), (&json!([0, 1, 2]), &json!(1)));
    assert_eq!(study["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(each(&study["subjects"][0]["algorithms"], "/failed"), json!(vec![0; 9]));
}

#[test]
fn seeds_break_ties_differently_and_repeatably() {
    let sizes = || each(&digests(TIED, &["--algorithms=greedy:no-simplify"])[0]["runs"], "/size");
    let first = sizes();
    assert!([2, 3].iter().all(|size| first.as_array().unwrap().contains(&json!(size))));
    assert_eq!(first, sizes());
}

#[test]
fn each_algorithm_is_tested_against_the_baseline() {
    let flags = ["--algorithms=auto,plain=greedy:no-simplify,greedy", "--baseline=plain"];
    let digests = digests(SMALL, &flags);
    assert_eq!(each(&digests, "/optimum_hits"), json!([30, 0, 30]));
    assert_eq!(each(&digests, "/cost_test/a12"), json!([0.0, null, 0.0]));
    let p = |field: &str| digests[0]["cost_test"][field].as_f64().unwrap() / 1.685298194892643e-14;
    assert!((p("p") - 1.0).abs() < 1e-9 && (p("p_holm") - 2.0).abs() < 1e-9);
}

#[test]
fn several_inputs_are_subjects_of_their_own_and_pairs_of_a_test() {
    let folder = Folder::new().with("a.csv", SMALL).with("b.csv", "test,m\nonly,1\n");
    let flags = ["--algorithms=greedy:no-simplify,auto", "--runs=2", "--to=json"];
    let study = folder.run(&[&["compare", "a.csv", "b.csv", "a.csv"][..], &flags].concat()).json();
    assert_eq!(each(&study["subjects"], "/best"), json!([2, 1, 2]));
    let test = &study["across"][1]["cost_test"];
    assert_eq!(
        json!([test["lower"], test["equal"], test["higher"], test["p"]]),
        json!([2, 1, 0, 0.5])
    );
    assert!((test["ratio"].as_f64().unwrap() - (4.0f64 / 9.0).cbrt()).abs() < 1e-12);
}

#[test]
fn options_reach_the_algorithm_and_the_rules_alone_leave_the_core() {
    let flags = ["--algorithms=fish:count=4:no-simplify,fish:fish-count=9:effort=2", "--effort=3"];
    let study = compare(SMALL, &[&flags[..], &["--runs=1", "--to=json"]].concat()).json();
    let options = |pointer| each(&study["algorithms"], &format!("/options/{pointer}"));
    assert_eq!((options("fish/count"), options("effort")), (json!([4, 9]), json!([3, 2])));
    let ring = "test,m1,m2,m3\na,1,1,0\nb,0,1,1\nc,1,0,1\npart,1,0,0\n";
    assert_eq!(each(&digests(ring, &["--algorithms=rules,auto"]), "/size/mean"), json!([3.0, 2.0]));
}

#[test]
fn costs_count_unless_they_are_set_aside() {
    let input = std::fs::read_to_string(data("toolz.csv")).unwrap();
    let cost =
        |flag| digests(&input, &["--algorithms=exact", "--runs=2", flag])[0]["runs"][1].take();
    assert_eq!((&cost("-q")["cost"], &cost("--unit-cost")["cost"]), (&json!(432_609), &json!(97)));
    assert_eq!(cost("-q")["trace"].as_array().unwrap().last().unwrap()[1], 432_609);
}

#[test]
fn a_second_matrix_shows_what_suites_and_chance_keep() {
    let folder = Folder::new().with("in.csv", SMALL).with("strange.csv", "test,f\nother,1\n");
    let folder = folder.with("faults.csv", "test,requirement\na,f1\nb,f2\nc,f2\nghost,f3\n");
    let run = |other| folder.run(&["compare", "in.csv", "--algorithms=auto", "--to=json", other]);
    let study = run("--evaluate=faults.csv").says(&["\"ghost\""]).json();
    let digest = &study["subjects"][0]["algorithms"][0];
    assert_eq!(digest["kept"]["mean"], 0.5);
    assert!((digest["random_kept"]["mean"].as_f64().unwrap() - 2.0 / 3.0).abs() < 1e-12);
    run("--evaluate=strange.csv").refuses(&["strange.csv", "matched by name"]);
}

#[cfg(unix)]
#[test]
fn an_external_reducer_is_checked_and_a_failure_is_only_a_marked_row() {
    let externals = [
        "all=tail -n +2 | cut -d, -f1",
        "seeded=test $SUITECUT_SEED = 0 && printf 'b\\r\\nc\\r\\n'",
        "crash=echo oh no >&2; exit 3",
        "hang=sleep 600 & timeout 600 sleep 600; true",
        "short=echo a",
        "chatty=echo done",
        "endless=yes",
    ];
    let mut flags = vec!["--algorithms=auto", "--runs=2", "--timeout=1s"];
    flags.extend(externals.iter().flat_map(|external| ["--external", external]));
    let input = SMALL.replace("idle", "=idle");
    let digests = digests(&input, &flags);
    assert_eq!(each(&digests, "/size/mean"), json!([2.0, 4.0, 2.0, null, null, null, null, null]));
    let statuses =
        json!([null, null, "crash", "crash", "timeout", "non-cover", "bad-output", "bad-output"]);
    assert_eq!(each(&digests, "/runs/1/failure/status"), statuses);

    let flags = ["--algorithms=auto", "--runs=1", "--external", externals[2]];
    let table = compare(SMALL, &flags).ok().says(&["warning: in.csv: crash", "oh no"]).out;
    assert!(table.contains("1/1 crash"), "{table}");
    let rows = compare(SMALL, &[&flags[..], &["--to=csv"]].concat()).ok().out;
    assert!(rows.contains(",ok\nin.csv,crash,0,4,,,,,") && rows.ends_with(",crash\n"), "{rows}");
}

#[test]
fn names_stay_text_in_every_format() {
    let written =
        |to| compare(SMALL, &["--algorithms=@a_b|*<i>%\\\x1b=auto", "--runs=1", to]).ok().out;
    for (to, text) in [
        ("--to=table", r"@a_b|*<i>%\\u{1b}"),
        ("--to=markdown", r"| @a\_b\|\*\<i\>%\\\\u{1b} |"),
        ("--to=latex", r"@a\_b\textbar{}*\textless{}i\textgreater{}\%\textbackslash{}"),
        ("--to=csv", ",\"'@a_b|"),
    ] {
        assert!(written(to).contains(text), "{}", written(to));
    }
}

#[test]
fn a_bad_plan_is_refused_before_any_run() {
    for (flag, cause) in [
        ("--algorithms=gredy", "gredy"),
        ("--algorithms=greedy,", "\"\""),
        ("--algorithms=fish:size=3", "no option"),
        ("--algorithms=fish:count=0", "--fish-count"),
        ("--algorithms=auto:no-simplify", "always simplifies"),
        ("--algorithms=hgs:time-limit=1ms", "take a limit"),
        ("--algorithms=ge,ge", "label of its own"),
        ("--baseline=exact", "not being compared"),
        ("--external=nothing", "NAME=COMMAND"),
        ("--runs=0", "--runs"),
        ("--shards", "subject of its own"),
        ("--output=in.csv", "overwrite"),
    ] {
        compare(SMALL, &[flag]).refuses(&[cause]);
    }
    compare(SMALL, &["--plots=.", "-o", "1-in-runtime.svg"]).refuses(&["a plot could replace"]);
    compare(SMALL, &["--evaluate=a", "--evaluate=b"]).refuses(&["2 times for 1 input"]);
}

fn plotted() -> Folder {
    let folder = Folder::new().with("a b.csv", SMALL).with("zero.csv", "test,cost,m\nt,0,0\n");
    let flags = ["--algorithms=<img src>&=ge,exact", "--runs=3", "--report=r.html", "--plots=svg"];
    folder.run(&[&["compare", "a b.csv", "zero.csv"][..], &flags].concat()).ok();
    folder
}

#[test]
fn each_plot_is_a_file_of_well_formed_svg() {
    let folder = plotted();
    let files = folder.path("svg").read_dir().unwrap();
    let mut names: Vec<_> =
        files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    assert_eq!(
        names[..3],
        ["1-a-b-cost-over-time.svg", "1-a-b-reduction.svg", "1-a-b-runtime.svg"]
    );
    assert_eq!(names[6..], ["across-reduction.svg", "across-runtime.svg"]);
    for name in names {
        let svg = folder.read(&format!("svg/{name}"));
        let mut reader = quick_xml::Reader::from_str(&svg);
        while reader.read_event().unwrap() != quick_xml::events::Event::Eof {}
        assert!(svg.contains("exact") && !svg.contains("NaN") && !svg.contains("<img"), "{name}");
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs what scripts/test installs"]
fn the_page_shows_every_table_and_plot_with_names_as_text() {
    let script =
        r#"return [all("table").length, all("svg").length, all("img").length, texts("td")[0]];"#;
    assert_eq!(
        crate::browser::browse(&plotted(), "r.html", 1200, script),
        json!([3, 8, 0, "<img src>&"])
    );
}

#[test]
fn a_gap_may_be_more_than_the_optimum() {
    let input = "test,cost,m\ndear,7,1\ncheap,2,1\n";
    let table = |seed| compare(input, &["--algorithms=sequential", "--runs=1", "--seed", seed]).out;
    assert!(["0", "1", "2", "3", "4"].into_iter().any(|seed| table(seed).contains("250.0%")));
}

#[test]
fn a_shared_limit_cuts_only_searches_and_the_swarm() {
    let study =
        compare(SMALL, &["--algorithms=hgs,fish,local", "--time-limit=2", "--runs=1", "--to=json"])
            .json();
    assert_eq!(each(&study["algorithms"], "/options/time_limit"), json!([null, 2.0, 2.0]));
}

#[test]
fn latex_has_no_ligature_and_no_character_that_pdftex_lacks() {
    let latex = compare(SMALL, &["--algorithms=λ--é=auto", "--runs=1", "--to=latex"]).ok().out;
    assert!(latex.contains("[U+03BB]-{}-{}é &"), "{latex}");
}

#[cfg(unix)]
#[test]
fn a_study_that_is_terminated_says_how_far_it_came() {
    let ender = "end=if test $SUITECUT_SEED = 2; then kill $PPID; sleep 600; fi; echo b; echo c";
    let run = compare(SMALL, &["--algorithms=auto", "--external", ender]);
    assert!(run.code == 130 && run.out.contains("some have only 2 runs"), "{run:?}");
}

//! `generate metamorphic`
#![cfg(unix)]

use std::collections::BTreeSet;
use std::process::{Command, Stdio};
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::run::{Folder, PROGRAM, Run, data};

const NEGATE: &str = "x: 1, 2\nRELATION \"r\" SET [x] = -[x] EXPECT";

fn with_command(model: &str, command: &str, script: &str, flags: &[&str]) -> (Run, Folder) {
    let folder = Folder::new().with("p.sh", script);
    let arguments = [&["generate", "metamorphic", "-", "--run", command], flags].concat();
    (folder.pipe(model, &arguments), folder)
}

fn run(model: &str, script: &str, flags: &[&str]) -> Run {
    with_command(model, "sh p.sh", script, flags).0
}

fn report(run: &Run) -> Value {
    serde_json::from_str(&run.out).unwrap_or_else(|_| panic!("{run:?}"))
}

#[test]
fn the_sine_passes_and_a_false_relation_and_a_fault_are_caught() {
    let sine = |model, flag| {
        let command = format!("python3 '{}' {flag}", data("sine.py"));
        Folder::new().run(&["generate", "metamorphic", &data(model), "--run", &command])
    };
    assert_eq!(sine("sine.txt", "").ok().says(&["0 violations", "held in 6 checks"]).out, "");
    for caught in [sine("sine-false.txt", ""), sine("sine.txt", "--fault")] {
        assert_eq!(caught.code, 1, "{caught:?}");
        let parts =
            ["is violated: expected followup = source", "source    x = 0, y", "followup  x = "];
        assert!(parts.iter().all(|part| caught.out.contains(part)), "{}", caught.out);
    }
}

#[test]
fn outputs_compare_word_by_word_within_the_tolerance() {
    let long = "123456789012345678901234567890123456789012345";
    let cases = [
        ("followup = source", "0.3", "0.30000000000000004", 0),
        ("followup = source", "1000000000000", "1000000000001", 1),
        ("followup = source", &format!("{long}1"), &format!("{long}2"), 1),
        ("followup = source", "[1.0, 2] ok", "[1,2.0000000000001]  ok", 0),
        ("followup = source", "[[1], 2]", "[1, [2]]", 1),
        ("followup = source", "1 2", "1 2 3", 1),
        ("followup = source", "ok", "OK", 1),
        ("followup = source", "\\377", "\\376", 1),
        ("followup = source", "1", "", 1),
        ("followup = source", "inf", "inf", 0),
        ("followup = source", "1e300", "inf", 1),
        ("followup = source WITHIN 0.5", "100", "100.5", 0),
        ("followup = source WITHIN 0.5", "100", "101", 1),
        ("followup = source WITHIN 1%", "100", "101", 0),
        ("followup = source WITHIN 1%", "1", "1.1", 1),
        ("followup >= source", "9", "10", 0),
        ("followup >= source", "-9", "-10", 1),
        ("followup >= source", "9", "error", 1),
        ("followup = source OR followup = \"none\"", "9", "none", 0),
        ("source < 5 AND followup = source", "9", "9", 1),
        ("followup <> source + 1", "9", "nan", 1),
        ("followup(2) = 2 * source(1) AND followup(1) = \"sum\"", "(3, 4)", "Sum: 6", 0),
        ("followup(2) = source(2)", "1 2", "1", 1),
        ("followup(2) = source(2)", "1", "1", 2),
        ("followup = source", "nan", "nan", 2),
        ("followup = -source", "usage", "usage", 2),
        ("followup / source = 1", "0", "0", 2),
    ];
    for (expected, source, follow_up, code) in cases {
        let script =
            format!("if [ $1 -gt 0 ]; then printf -- '{source}'; else printf -- '{follow_up}'; fi");
        let run = run(&format!("{NEGATE} {expected};"), &script, &[]);
        assert_eq!(run.code, code, "{expected} on {source} and {follow_up}: {run:?}");
    }
}

#[test]
fn a_failing_source_is_dropped_and_a_failing_follow_up_is_a_violation() {
    let script = "case $1 in 1) echo broken >&2; exit 3;; 2|-3) sleep 60;; -4) yes;; esac; echo 7";
    let model = "x: 1, 2, 3, 4, 5\nRELATION \"r\" SET [x] = -[x] EXPECT followup = source;";
    let run =
        run(model, script, &["--timeout=2s", "--to=json"]).says(&["dropped 2 of 5 source rows"]);
    let report = report(&run);
    let failures = |list: &str, pointer| -> BTreeSet<&str> {
        report[list]
            .as_array()
            .unwrap()
            .iter()
            .map(|violation| violation.pointer(pointer).unwrap().as_str().unwrap())
            .collect()
    };
    let late = "it ran past the --timeout of 2s";
    assert_eq!(failures("dropped", "/failure"), ["exit status: 3, after \"broken\"", late].into());
    assert_eq!(
        failures("violations", "/followup/failure"),
        ["it printed more than 1 MiB", late].into()
    );
    assert_eq!((run.code, &report["relations"][0]["checked"]), (1, &json!(3)));
}

#[test]
fn a_run_that_checks_nothing_does_not_pass() {
    let same = format!("{NEGATE} followup = source;");
    run(&same, "exit 1", &[]).refuses(&["fails on every source row", "exit status: 1"]);
    run(&same, "", &[]).refuses(&["line 2", "never checked: the program prints nothing"]);
    run(&format!("{same} [x] > 0;"), "echo 1", &[])
        .refuses(&["on 2 rows the follow-up breaks a constraint"]);
    let idle = [
        ("WHEN [x] > 5 SET [x] = 0 EXPECT followup = source", "WHEN does not hold"),
        ("SET [x] = [x] / 0 EXPECT followup = source", "follow-up is undefined"),
        ("SET [x] = 0 EXPECT IF source > 5 THEN followup = 0", "asks nothing of the follow-up"),
    ];
    for (relation, reason) in idle {
        run(&format!("{same}\nRELATION \"idle\" {relation};"), "echo 1", &[])
            .refuses(&["\"idle\"", reason]);
    }
    run("x: 1, 2", "echo 1", &[]).refuses(&["no relation"]);
}

#[test]
fn values_arrive_as_they_are_and_no_shell_reads_them() {
    let model = "a b: $(touch made); `touch made` * 'x\nn: 0x10\n\
        RELATION \"r\" SET [a b] = \"> made\", [n] = [n] / 32 EXPECT followup = source;";
    let script = "printf '<%s>' \"$@\" >> log; echo >> log; echo 1";
    let value = "$(touch made); `touch made` * 'x";
    let cases = [
        ("sh p.sh", format!("<{value}><0x10>\n<> made><0.5>\n")),
        (
            "sh p.sh --n={N} 'in {n}' '{a b}'",
            format!("<--n=0x10><in {{n}}><{value}>\n<--n=0.5><in {{n}}><> made>\n"),
        ),
    ];
    for (command, log) in cases {
        let (run, folder) = with_command(model, command, script, &[]);
        assert_eq!((run.code, folder.read("log"), folder.path("made").exists()), (0, log, false));
    }
    let marked = "n: 1, ~-1\n$r: a\nRELATION \"r\" SET [n] = 5 EXPECT followup = source;";
    assert_eq!(with_command(marked, "sh p.sh", script, &[]).1.read("log"), "<1>\n<5>\n<-1>\n<5>\n");
}

#[test]
fn a_command_that_cannot_work_is_refused() {
    let model = "x: 1\ny: 2\nRELATION \"r\" SET [x] = [y], [y] = [x] EXPECT followup = source;";
    let cases = [
        ("./missing", "cannot run \"./missing\""),
        ("sh 'p.sh", "not closed"),
        (" ", "names no program"),
        ("sh p.sh {z}", "\"{z}\", which is no input"),
        ("sh p.sh {x}", "line 3, column 1: this sets \"y\", which --run does not pass on"),
    ];
    for (command, message) in cases {
        with_command(model, command, "", &[]).0.refuses(&[message]);
    }
    run(model, "echo 1", &["-o", "p.sh"]).refuses(&["overwrite the input"]);
}

#[test]
fn an_interrupt_exits_130_and_ends_the_program() {
    let folder = Folder::new().with("m.txt", format!("{NEGATE} followup = source;"));
    let command = "sh -c 'echo $$ > own; mv own pid; exec sleep 60'";
    let mut child = Command::new(PROGRAM);
    child.args(["generate", "metamorphic", "m.txt", "--run", command]).current_dir(folder.root());
    let mut child = child.stderr(Stdio::null()).spawn().unwrap();
    while !folder.path("pid").exists() {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(10));
    }
    let signal = |name: &str, pid: &str| {
        Command::new("sh")
            .args(["-c", &format!("kill -{name} {pid}")])
            .output()
            .unwrap()
            .status
            .success()
    };
    assert!(signal("INT", &child.id().to_string()));
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(!signal("0", &folder.read("pid")));
}

#[test]
fn exactly_the_rows_that_meet_a_planted_fault_are_violations() {
    let mut violations = 0;
    for seed in 0..12 {
        let mut stream = ChaCha8Rng::seed_from_u64(seed);
        let [faulty, failing, barred] = [(); 3].map(|()| stream.random_range(0..4));
        let model = format!(
            "a: 0, 1, 2, 3\nb: <a>\n[a] + [b] <> {barred};\n\
             RELATION \"swap\" SET [a] = [b], [b] = [a] EXPECT followup = source + [b] - [a];"
        );
        let script = format!("[ $2 != {failing} ] && echo $(( 2 * $1 + $2 + ($1 == {faulty}) ))");
        let program = |a: i64, b| (b != failing).then(|| 2 * a + b + i64::from(a == faulty));
        let rows = (0..16).map(|at| (at / 4, at % 4)).filter(|(a, b)| a + b != barred);
        let is_violated = |&(a, b): &(i64, i64)| {
            program(a, b).is_some_and(|output| program(b, a) != Some(output + b - a))
        };
        let wanted: BTreeSet<(i64, i64)> = rows.filter(is_violated).collect();

        let run = run(&model, &script, &["--to=json"]);
        let report = report(&run);
        let found = report["violations"].as_array().unwrap().iter().map(|violation| {
            let value = |side: &str, name: &str| {
                violation[side]["input"][name].as_str().unwrap().parse().unwrap()
            };
            let (a, b) = (value("source", "a"), value("source", "b"));
            assert_eq!((value("followup", "a"), value("followup", "b")), (b, a));
            assert_eq!(
                violation["followup"]["output"],
                json!(program(b, a).map(|output| output.to_string()))
            );
            (a, b)
        });
        assert_eq!(
            (found.collect(), run.code),
            (wanted.clone(), i32::from(!wanted.is_empty())),
            "{model}"
        );
        violations += wanted.len();
    }
    assert!(violations > 20);
}

#[test]
fn pairwise_takes_a_model_that_has_relations() {
    let rows = Folder::new().run(&["generate", "pairwise", &data("sine.txt")]).ok().out;
    assert_eq!((rows.lines().next(), rows.lines().count()), (Some("x\ty\tz"), 7));
}

#[test]
fn only_single_numbers_have_an_order() {
    for (source, follow_up) in [("10ms", "9ms"), ("1 9", "5 0")] {
        let script = format!("if [ $1 -gt 0 ]; then echo {source}; else echo {follow_up}; fi");
        run(&format!("{NEGATE} followup >= source;"), &script, &[])
            .refuses(&["never checked", "single numbers"]);
    }
}

#[test]
fn no_tolerance_is_exact_for_huge_integers() {
    let script = format!("if [ $1 -gt 0 ]; then echo {0}0; else echo {0}1; fi", "1".repeat(45));
    assert_eq!(run(&format!("{NEGATE} followup = source WITHIN 0;"), &script, &[]).code, 1);
}

#[test]
fn a_pass_that_proves_little_has_a_warning() {
    let same = "x: 1, 2\nRELATION \"r\" SET [x] = abs([x]) EXPECT followup = source;";
    run(same, "echo $1", &["-q"]).ok().says(&["only on follow-ups that equal their source"]);
    run(&format!("{NEGATE} followup / source = 1;"), "echo $(($1 * $1 - 1))", &["-q"])
        .ok()
        .says(&["undefined on 1 row"]);
}

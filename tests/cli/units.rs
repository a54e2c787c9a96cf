//! Times in other units than seconds, and the marks in their numbers.

use serde_json::{Value, json};

use crate::run::{Folder, reduce, result};

const THREE: &str = "test,m1,m2,m3\na,1,0,0\nb,0,1,0\nc,0,0,1\n";

fn size_and_cost(result: Value) -> Value {
    json!([result["size"], result["cost"]])
}

#[test]
fn a_budget_of_time_is_converted_and_all_else_stays_in_the_files_unit() {
    for (heading, half_a_minute, symbol) in [
        ("duration_ms", "30000", "90,000 ms"),
        ("Time (ms)", "30000", "90,000 ms"),
        ("elapsedMillis", "30000", "90,000 ms"),
        ("Laufzeit [ms]", "30000", "90,000 ms"),
        ("cost (ms)", "30000", "90,000 ms"),
        ("runtime (µs)", "30000000", "90,000,000 µs"),
        ("time_ns", "30000000000", "90,000,000,000 ns"),
        ("Duration (min)", "0.5", "1.5 min"),
        ("time", "30", "90 s"),
    ] {
        let times = format!("test,{heading}\na,@\nb,@\nc,@\n").replace('@', half_a_minute);
        let folder = Folder::new().with("in.csv", THREE).with("times", times);
        let run =
            |flags: &[&str]| folder.run(&[&["reduce", "in.csv", "--costs=times"], flags].concat());
        let one: f64 = half_a_minute.parse().unwrap();
        let within = run(&["--budget=1m", "--to=json"]).json();
        assert_eq!((&within["size"], within["cost"].as_f64()), (&json!(2), Some(2.0 * one)));
        assert_eq!(run(&["--budget", half_a_minute]).out.lines().count(), 1, "{heading}");
        run(&["--budget=1m", "--to=json", "-o", "result"]).ok();
        folder.run(&["verify", "in.csv", "--suite=result"]).ok();
        run(&[]).ok().says(&[symbol]);
    }
}

#[test]
fn a_tables_times_are_set_aside_until_they_are_asked_for() {
    for table in [
        "test,Time (ms),m1,m2\nall,1500,1,1\na,300,1,0\nb,400,0,1\n",
        "mutant,all,a,b\nduration_ms,1500,300,400\nm1,1,1,0\nm2,1,0,1\n",
        "test,mutant,time_ms\nall,m1,1500\nall,m2,\na,m1,300\nb,m2,400\n",
    ] {
        assert_eq!(reduce(table, &[]).says(&["set aside"]).out, "all\n");
        assert_eq!(size_and_cost(result(table, &["--cost=time"])), json!([2, 700]));
        let within = result(table, &["--cost=time", "--budget=350ms"]);
        assert_eq!(size_and_cost(within), json!([1, 300]));
    }
    let gap = reduce("test,time,m1\na,1,1\nb,,1\nc,3,1\n", &["--cost=time"]);
    assert_eq!(gap.says(&["median of 2"]).out, "a\n");
}

#[test]
fn inputs_with_different_units_are_joined_in_seconds() {
    let folder = Folder::new()
        .with("a", "test,cost_ms,m1\na,1500,1\n")
        .with("b", "test,Cost (s),m1\nb,2,1\n");
    assert_eq!(folder.run(&["reduce", "a", "--to=json", "--budget=2s"]).json()["cost"], 1500);
    assert_eq!(folder.run(&["reduce", "a", "b", "--to=json"]).json()["cost"], 3.5);
}

#[test]
fn noise_is_as_large_in_milliseconds_as_in_seconds() {
    for (heading, old, new) in [("seconds", "0.05", "0.02"), ("time_ms", "50", "20")] {
        let table = format!("test,{heading},m1\nold,{old},1\nnew,{new},1\n");
        let folder = Folder::new().with("in.csv", table).with("kept", "old\n");
        assert_eq!(
            folder.run(&["reduce", "in.csv", "--cost=time", "--previous=kept"]).out,
            "old\n"
        );
    }
}

#[test]
fn a_mark_before_three_digits_is_read_where_another_cost_decides() {
    let cost_of_first = |costs: [&str; 3]| {
        let rows = costs.iter().zip(["a\t@\t1\n", "b\t@\t0\n", "c\t@\t0\n"]);
        let table: String = rows.map(|(cost, row)| row.replace('@', cost)).collect();
        reduce(format!("test\tcost\tm1\n{table}"), &["--hits-only", "--to=json"])
    };
    for (costs, first) in [
        (["1,200", "300", "0,5"], 1.2),
        (["1.200", "300", "0.250"], 1.2),
        (["1.200", "300", "1500"], 1.2),
        (["1.200", "2.350", "0"], 1.2),
        (["1,200", "300", "2,000.5"], 1200.0),
        (["1.200", "300", "2.000.000"], 1200.0),
    ] {
        assert_eq!(cost_of_first(costs).json()["cost"].as_f64(), Some(first), "{costs:?}");
    }
    for costs in [["1,200", "300", "400"], ["1.200", "300", "0"]] {
        cost_of_first(costs).refuses(&["1200 or 1.2", "--decimal-mark"]);
    }
    assert_eq!(result("test,cost,m1\na,1.200,1\nb,300,1\n", &[])["cost"], 1.2);
    let folder = Folder::new().with("in.csv", THREE).with("times", "a;1.200\nb;300\nc;1\n");
    folder.run(&["reduce", "in.csv", "--costs=times"]).refuses(&["times: ", "--decimal-mark"]);
    let flags = ["reduce", "in.csv", "--costs=times", "--decimal-mark=comma", "--to=json"];
    assert_eq!(folder.run(&flags).json()["cost"], 1501);
}

#[test]
fn times_find_tests_whose_names_have_a_class() {
    let folder = Folder::new()
        .with("in.csv", "class,test,mutant\nA,adds,m1\nB,adds,m1\n")
        .with("times", "classname;name;time\nA;adds;5\nB;adds;2\n");
    assert_eq!(folder.run(&["reduce", "in.csv", "--costs=times"]).ok().out, "B::adds\n");
}

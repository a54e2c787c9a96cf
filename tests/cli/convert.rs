//! `convert` writes the same problem in every format.

use crate::run::{Folder, Run, data, result};

const COSTLY: &str =
    "test,cost,m,m,live,\"a,b\"\nt1,0.25,1,0,0,1\n=t2,1.5,0,1,0,1\nidle,2,0,0,0,0\n";

fn convert(input: impl AsRef<[u8]>, flags: &[&str]) -> Run {
    Folder::new().pipe(input, &[&["convert", "--to"], flags].concat())
}

#[test]
fn a_real_matrix_keeps_its_optimum_in_every_format_that_reads_back() {
    let original = std::fs::read(data("toolz.csv")).unwrap();
    for (flags, cost) in [
        (&["matrix"][..], 432_609),
        (&["pairs"], 432_609),
        (&["scp"], 432_609),
        (&["hgr", "--unit-cost"], 97),
    ] {
        let result = result(convert(&original, flags).ok().out, &[]);
        let figures =
            ["tests", "requirements", "cost"].map(|field| result[field].as_u64().unwrap());
        assert_eq!(figures, [189, 1495, cost], "{flags:?}");
    }
}

#[test]
fn pairs_keep_equal_labels_apart_and_list_what_has_no_hit() {
    assert_eq!(
        convert(COSTLY, &["pairs"]).ok().out,
        "test,requirement,cost\nt1,m,0.25\nt1,\"a,b\",0.25\n'=t2,m#2,1.5\n'=t2,\"a,b\",1.5\nidle,,2\n,live,\n",
    );
    let pairs = convert("test,m,m,m#2\na,1,0,0\nb,0,1,0\nc,0,0,1\n", &["pairs"]).out;
    assert_eq!(pairs, "test,requirement\na,m\nb,m#3\nc,m#2\n");
}

#[test]
fn solver_formats_leave_out_what_nothing_covers() {
    let scp = convert(COSTLY, &["scp"]).ok().says(&["units of 0.01", "leaving out 1"]);
    assert_eq!(scp.out, " 3 3\n 25 150 200\n 1\n 1\n 1\n 2\n 2\n 1 2\n");
    convert(COSTLY, &["hgr"]).refuses(&["--unit-cost"]);
    assert_eq!(convert(COSTLY, &["hgr", "--unit-cost"]).out, "p hs 3 3\n1\n2\n1 2\n");
}

#[test]
fn an_lp_file_has_names_only_in_comments() {
    assert_eq!(
        convert("test,cost,m1,m2\n\"a\nEnd\",0.5,1,1\nb,2,0,1\n", &["lp"]).ok().out,
        "\\ t1 is \"a\\nEnd\"\n\\ t2 is \"b\"\nMinimize\n cost: + 0.5 t1 + 2 t2\n\
         Subject To\n r1: + t1 >= 1\n r2: + t1 + t2 >= 1\nBinary\n t1 t2\nEnd\n",
    );
}

#[test]
fn whatever_the_names_a_written_table_reads_back_the_same() {
    let names = [
        "Total", "sum", "time", "seconds", "duration", "cost", "test", "mutant", "-1", "0", "1",
        "x", "sep=;", "@a", "a|b",
    ];
    let pairs: String = names.iter().map(|name| format!("\"{name}\",\"{name}\"\n")).collect();
    let flags = ["--from", "pairs", "--no-header", "--split=none"];
    for layout in ["matrix", "pairs"] {
        let written =
            convert(format!("first,first\n{pairs}"), &[&[layout], &flags[..]].concat()).ok().out;
        let result = result(written, &[]);
        assert_eq!(
            result["selected"].as_array().unwrap()[1..],
            names.map(serde_json::Value::from),
            "{layout}"
        );
    }
}

#[test]
fn tests_that_differ_only_in_spaces_stay_apart() {
    for (one, other) in
        [("adds", "adds "), ("\u{a0}adds", "adds\x0c"), ("=a", " '=a"), ("adds", " ")]
    {
        let report = format!("A.java,p.A,M,f,1,KILLED,{one}\nA.java,p.A,M,f,2,KILLED,{other}\n");
        for layout in ["pairs", "matrix"] {
            let written = convert(&report, &[layout]).ok().out;
            assert_eq!(result(written, &[])["selected"], serde_json::json!([one, other]));
        }
    }
}

#[test]
fn a_header_that_looks_like_a_row_of_pit_reads_back_as_a_header() {
    let table = "test,a,b,c,7,KILLED,d\nt1,1,0,1,0,1,0\n";
    let folder = Folder::new().with("in.csv", table);
    assert_eq!(folder.run(&["convert", "in.csv", "--to", "matrix"]).ok().out, table);
}

#[test]
fn a_last_requirement_with_no_label_is_numbered_so_that_the_matrix_reads_back() {
    let written = convert("test,,a,,cost\nt1,0,1,0,1\nt2,0,0,1,2\n", &["matrix"]).ok().out;
    assert_eq!(written, "test,cost,,a,#3\nt1,1,0,1,0\nt2,2,0,0,1\n");
    assert_eq!(result(written, &[])["size"], 2);
}

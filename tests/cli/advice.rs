//! Whatever a refusal of a table advises leads to what the clean file gives.

use std::path::Path;

use crate::roles::as_pairs;
use crate::workbooks::xlsx;

const CLEAN: &str = "test,m1,m2\na,1,0\nb,0,1\n";
const NAMED: &str = "test,m1,m2\nt1,1,0\nt2,0,1\n";
const NUMBERED: &str = "test,1,2\na,1,0\nb,0,1\n";

/// An input, the flags that it is first given, the conditions that hold of it in the order of
/// its refusals, and the same table as a clean file.
type Case = (&'static str, &'static str, &'static [&'static str], &'static str);

#[rustfmt::skip]
const CASES: &[Case] = &[
    // Cells.
    ("test,m1,m2\na,✓,\nb,,✓\n", "", &["if the only hit is \"✓\""], CLEAN),
    ("test,m1,m2\na,it's dead,ok\nb,ok,it's dead\n", "", &["if the only hit is \"it's dead\""], CLEAN),
    ("test,m1,m2\na,1,NA\nb,-1,1\n", "", &["if the only hit is \"1\""], CLEAN),
    ("test,m1,\"Size, $(all)\",m2\na,1,?,0\nb,0,3,1\n", "", &["if the column \"Size, $(all)\" has no"], CLEAN),
    ("test,m1,m2\na,1,0\nb,0,1\n\"-rate, all\",50%,50%\n", "", &["if this row holds labels"], CLEAN),
    ("test,m1,m2\na,1,0\nb,0,1\nSee the wiki\n", "", &["if this row is a note"], CLEAN),
    ("Test,nightly\nname,m1,m2\na,1,0\nb,0,1\n", "", &["if a title was taken"], CLEAN),
    // Rows and columns that are no hits.
    ("test,m1,m2\na,1,0\nb,0,1\nTotal,1,1\n", "", &["if it holds no hits"], CLEAN),
    ("test,is_flaky,m1,m2,passed\na,0,1,0,1\nb,1,0,1,1\n", "", &["if it holds no hits"], CLEAN),
    ("mutant,t1,t2,killed\nm1,1,0,1\nm2,0,1,1\n", "", &["if it holds no hits"], NAMED),
    ("test,m1,m2,slow\na,1,0,0\nb,0,1,1\n", "", &["if it does hold hits"], "test,requirement\na,m1\nb,m2\nb,slow\n"),
    ("Req,Test\nm1,a\nm2,b\nTotal,2\n", "", &["if it holds no hits"], CLEAN),
    ("Test,Req\na,m1\nSum,m2\n", "", &["if it does hold hits"], "test,requirement\na,m1\nSum,m2\n"),
    ("rank,test,m1,m2\n4,a,1,0\n3,b,0,1\n", "", &["if the column \"rank\" has no"], CLEAN),
    ("m1,test,m2\n4,a,0\n0,b,1\n", "", &["if it holds counts"], CLEAN),
    // Headers.
    ("a,1,0\nb,0,1\n", "", &["if the table has no header"], NUMBERED),
    ("a 1 0\nb 0 1\n", "", &["if the table has no header"], NUMBERED),
    ("3,0,2,0,0\n0,2,0,1,0\n1,0,0,0,7\n", "", &["if the table has no header"], "test,1,2,3,4,5\n1,1,0,1,0,0\n2,0,1,0,1,0\n3,1,0,0,0,1\n"),
    ("who,0,1\na,1,0\nb,0,1\n", "", &["if this is the header"], "test,0,1\na,1,0\nb,0,1\n"),
    ("m1,t1\nm2,t2\n", "", &["if the table has no header"], NAMED),
    ("t0,m0\nt1,m1\nt2,m2\n", "", &["if this is the header"], NAMED),
    // Names.
    ("wer,was,m1,m2\np,a,1,0\nq,b,0,1\n", "", &["if the tests are under \"was\""], CLEAN),
    ("wo,was,m1,m2\np,a,1,0\np,b,0,1\nq,a,0,1\n", "", &["if these columns name a test together"], "test,m1,m2\np::a,1,0\np::b,0,1\nq::a,0,1\n"),
    ("name,m1,m2\n1,1,0\n0,0,1\n1,1,0\n", "", &["if these are the names"], "test,m1,m2\n1,1,0\n0,0,1\n"),
    ("test,class,mutant\na,Cart,1\nb,Shop,1\n", "", &["if it is part of a requirement's"], "test,Cart:1,Shop:1\na,1,0\nb,0,1\n"),
    ("test,sut,mutant\na,Cart,1\nb,Shop,1\n", "", &["if it is part of a requirement's"], "test,Cart:1,Shop:1\na,1,0\nb,0,1\n"),
    ("test,class,mutant\na,Cart,m1\na,Shop,m1\n", "", &["if it is part of a test's"], "test,m1\nCart::a,1\nShop::a,1\n"),
    ("test,mutant,host\na,m1,p\na,m1,q\nb,m2,p\n", "", &["if the column \"host\" has no"], CLEAN),
    ("test,mutant,how\na,m1,F\na,m2,P\nb,m2,F\n", "", &["if the only hit is \"F\""], CLEAN),
    // Which way it lies.
    ("Mutant\\Test,m1,m2\nt1,1,0\nt2,0,1\n", "", &["if each row is a test,"], NAMED),
    ("test,t1,t2\nm1,1,0\nm2,0,1\n", "", &["if each row is a requirement,"], NAMED),
    (",a,b\nm1,1,0\nm2,0,1\n", "", &["if each row is a requirement,"], CLEAN),
    ("mutant,m1,m2\ntest,,\na,1,0\nb,0,1\n", "", &["if each row is a test,"], CLEAN),
    ("m1: a\nm2: b\n", "", &["if each row is a requirement,"], CLEAN),
    ("test_id,mutant_id\nm1,t1\nm2,t2\n", "", &["if the tests are under \"mutant_id\""], NAMED),
    // Pairs or a matrix.
    ("test,line\na,1\nb,2\n", "", &["if each row is one test and one"], NUMBERED),
    ("test,line\na,1\nb,2\n", "", &["if it is a matrix"], "test,requirement\na,line\nb,line\n"),
    ("wer,was\na,x\nb,y\n", "", &["if each row is a test and then"], "test,x,y\na,1,0\nb,0,1\n"),
    ("was,wer\nx,a\ny,b\n", "", &["if each row is a requirement and then"], "test,x,y\na,1,0\nb,0,1\n"),
    ("1,1\n1,2\n2,2\n", "", &["if each row is a test and then"], "test,1,2\n1,1,1\n2,0,1\n"),
    ("test,datei,zeile\na,p.py,1\na,p.py,2\nb,q.py,1\n", "", &["if each row is one test and one"], "test,p.py:1,p.py:2,q.py:1\na,1,1,0\nb,0,0,1\n"),
    ("test,mutant,m1,m2\na,p,1,0\nb,q,0,1\n", "", &["if it is a matrix"], CLEAN),
    ("ui:a,1,0\nui:b,0,1\n", "", &["if it is a matrix", "if the table has no header"], "test,1,2\nui:a,1,0\nui:b,0,1\n"),
    // The column of hits.
    ("test,mutant,passed\na,m1,0\na,m2,1\nb,m2,0\n", "", &["if the only hit is \"0\""], CLEAN),
    ("test,mutant,status\na,m1,FAIL\na,m2,PASS\nb,m2,FAIL\n", "", &["if the only hit is \"FAIL\""], CLEAN),
    ("Test,Req,Status\na,m1,Pass\nb,m2,Fail\n", "", &["if every row is a hit"], CLEAN),
    ("test,mutant,calls\na,m1,2\na,m2,0\nb,m2,7\n", "", &["if it counts the hits"], CLEAN),
    ("test,mutant,covered,killed\na,m1,1,1\na,m2,1,0\nb,m2,1,1\n", "", &["if the hits are under \"killed\""], CLEAN),
    // Gaps and lists.
    ("Test,Req ID,Requirement text\na,m1,in\n,m2,out\nb,m2,out\n", "", &["if they continue"], "test,m1,m2\na,1,1\nb,0,1\n"),
    ("Req,Test\nm1,a\n,idle\nm2,b\n", "", &["if they stand alone"], "test,m1,m2\na,1,0\nidle,0,0\nb,0,1\n"),
    ("Req,Test\nm1,\"logs in, logs out\"\n", "", &["if a cell lists several tests"], "test,m1\nlogs in,1\nlogs out,1\n"),
    ("Req,Test\nm1,\"logs in, then out; fails\"\n", "", &["if a cell lists several tests"], "test,m1\n\"logs in, then out\",1\nfails,1\n"),
    ("Req,Test\nm1,\"logs in, then out\"\n", "", &["if such a cell is one name"], "test,m1\n\"logs in, then out\",1\n"),
    ("Req,Test\n\"in, out\",\"a, b\"\n", "", &["if both columns hold lists"], "test,requirement\na,in\na,out\nb,in\nb,out\n"),
    ("Req,Tests,cost\nm1,\"t1, t2\",5\n", "", &["if the costs may go"], "test,m1\nt1,1\nt2,1\n"),
    ("4,7,9\n4,8,2\n5,7,3\n", "", &["if each line lists"], "1: 4 7 9\n2: 4 8 2\n3: 5 7 3\n"),
    ("4 7 9\n8\n4 7\n", "", &["if each line lists"], "1: 4 7 9\n2: 8\n3: 4 7\n"),
    ("a,m1,m2\nb,m2\n", "", &["if each line lists"], "a: m1 m2\nb: m2\n"),
    ("Requirement,Tests\nm1,a,b\nm2,b\n", "", &["if each line lists"], "a: m1\nb: m1 m2\n"),
    ("t1 m1 m2\nt2 m3\n", "", &["if each line lists"], "t1: m1 m2\nt2: m3\n"),
    ("Kills\na: m1\nb: m2\n", "--from=lists", &["if this row is a note"], CLEAN),
    // Costs.
    ("test\tcost\tm1\na\t1,200\t1\nb\t300\t1\n", "", &["if a point stands before"], "test,cost,m1\na,1200,1\nb,300,1\n"),
    ("test\tcost\tm1\na\t1,200\t1\nb\t300\t1\n", "", &["if a comma stands before"], "test,cost,m1\na,1.2,1\nb,300,1\n"),
    ("test;cost;m1\na;1.234;1\nb;0,5;1\n", "", &["if a comma stands before"], "test,cost,m1\na,1234,1\nb,0.5,1\n"),
    ("test,cost,m1\na,\"1,234\",1\n", "", &["if a point stands before"], "test,cost,m1\na,1234,1\n"),
    ("test,cpu_time,wall_time,m1\na,2,3,1\n", "--cost=time", &["if the times are under \"wall_time\""], "test,cost,m1\na,3,1\n"),
];

/// Adds to the flags those of each condition's line, as a shell would take them.
fn follow(input: &[u8], first_flags: &str, conditions: &[&str], clean: &str) {
    let mut flags = shlex::split(first_flags).unwrap();
    let run = |flags: &[String]| as_pairs(input, &Vec::from_iter(flags.iter().map(String::as_str)));
    let shown = String::from_utf8_lossy(input);
    for condition in conditions {
        let refusal = run(&flags);
        let line = refusal.err.lines().find(|line| line.trim().starts_with(condition));
        let line = line
            .filter(|_| refusal.code == 2)
            .unwrap_or_else(|| panic!("{condition}\n{shown}\n{refusal:#?}"));
        flags.extend(shlex::split(line.rsplit_once(", use ").unwrap().1).unwrap());
    }
    let followed = run(&flags);
    assert_eq!(followed.out, as_pairs(clean, &[]).ok().out, "{flags:?}\n{shown}\n{}", followed.err);
}

const SHEET: &str = "if the table is in \"Run 2\"";

#[test]
fn following_a_refusal_gives_the_result_of_the_clean_file() {
    for (input, flags, conditions, clean) in CASES {
        follow(input.as_bytes(), flags, conditions, clean);
    }
    follow(&xlsx(&[("Run 1", NAMED), ("Run 2", CLEAN)]), "", &[SHEET], CLEAN);
}

fn sources(path: &Path) -> String {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => std::fs::read_to_string(path).unwrap(),
    }
}

#[test]
fn every_piece_of_advice_is_followed_by_some_case() {
    let import = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/import");
    let code = ["table", "workbook", "lists"].map(|name| sources(&import.join(name))).concat();
    let followed: Vec<&str> =
        CASES.iter().flat_map(|case| case.2).copied().chain([SHEET]).collect();
    let offered: Vec<&str> =
        code.split("\"if ").skip(1).flat_map(|rest| rest.split(['"', '{']).next()).collect();
    assert!(offered.len() > 30);
    for condition in offered.into_iter().map(|rest| format!("if {rest}")) {
        let is_it = |case: &&str| case.starts_with(&condition) || condition.starts_with(case);
        assert!(followed.iter().any(is_it), "no case follows {condition:?}");
    }
}

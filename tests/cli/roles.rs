//! Tables whose columns need understanding: names of several, roles, lists in cells, bare bits.

use crate::run::{Folder, Run, reduce};

/// What was read, as `test=requirement requirement; test=`. Those that nothing hits come last.
#[track_caller]
pub fn hits_in(run: Run) -> String {
    let text = run.ok().out;
    let mut lines: Vec<(String, Vec<String>)> = Vec::new();
    for row in csv::Reader::from_reader(text.as_bytes()).records().map(Result::unwrap) {
        if lines.last().is_none_or(|last| last.0 != row[0]) {
            lines.push((row[0].to_owned(), Vec::new()));
        }
        lines.last_mut().unwrap().1.push(row[1].to_owned());
    }
    Vec::from_iter(lines.iter().map(|(test, hits)| format!("{test}={}", hits.join(" ")))).join("; ")
}

pub fn as_pairs(table: impl AsRef<[u8]>, flags: &[&str]) -> Run {
    Folder::new().pipe(table, &[&["convert", "--to", "pairs"], flags].concat())
}

/// Each table is read so with no flag, whatever its line ends.
#[track_caller]
fn assert_all(expected: &str, tables: &[&str]) {
    for table in tables {
        for table in [table.to_string(), table.replace('\n', "\r\n")] {
            let run = as_pairs(&table, &[]);
            assert_eq!(run.code, 0, "{table}\n{}", run.err);
            assert_eq!(hits_in(run), expected, "{table}");
        }
    }
}

#[test]
fn equal_numbers_in_two_files_are_two_requirements() {
    assert_all(
        "t1=a.py:1 a.py:2; t2=b.py:1 b.py:2",
        &[
            "test,file,line\nt1,a.py,1\nt2,b.py,1\nt1,a.py,2\nt2,b.py,2\n",
            "test,file,mutant\nt1,a.py,1\nt2,b.py,1\nt1,a.py,2\nt2,b.py,2\n",
            "Mutant ID;Path;Test name\n1;a.py;t1\n2;a.py;t1\n1;b.py;t2\n2;b.py;t2\n",
            "filename,lineno,nodeid,hits\na.py,1,t1,3\na.py,2,t1,1\nb.py,1,t1,0\nb.py,1,t2,1\nb.py,2,t2,9\n",
            ",test,datei,mutant\n0,t1,a.py,1\n1,t1,a.py,2\n2,t2,b.py,1\n3,t2,b.py,2\n",
            "file,line,t1,t2\na.py,1,1,0\na.py,2,1,0\nb.py,1,0,1\nb.py,2,0,1\n",
            "file,mutant,t1,t2\na.py,1,1,0\n,2,1,0\nb.py,1,0,1\n,2,0,1\n",
            "test,file,lines\nt1,a.py,\"1,2\"\nt2,b.py,\"1,2\"\n",
        ],
    );
    let operators = "test,file,line,operator\nt1,a.py,1,ROR\nt2,a.py,1,AOR\n";
    assert_all("t1=a.py:1:ROR; t2=a.py:1:AOR", &[operators]);
    let says = ["requirements under \"file\" + \"line\" + \"operator\""];
    reduce(operators, &[]).ok().says(&says).omits(&["set aside"]);
}

#[test]
fn equal_methods_of_two_classes_are_two_tests() {
    assert_all(
        "A::adds=m1; B::adds=m2",
        &[
            "class,test,mutant\nA,adds,m1\nB,adds,m2\n",
            "mutant,test_class,test_method\nm1,A,adds\nm2,B,adds\n",
            "class,method,mutant\nA,adds,m1\nB,adds,m2\n",
            "class,test,m1,m2\nA,adds,1,0\nB,adds,0,1\n",
            "classname,name,m1,m2\nA,adds,1,0\nB,adds,0,1\n",
        ],
    );
    let files = "test,file,mutant\nadds,test_a.py,m1\nadds,test_b.py,m1\n";
    assert_all("test_a.py::adds=m1; test_b.py::adds=m1", &[files]);
    let projects = "project,test,mutant\np,t1,1\nq,t1,1\n";
    assert_all("p::t1=p:1; q::t1=q:1", &[projects]);
}

#[test]
fn a_column_that_tells_no_names_apart_is_no_part_of_them_unless_in_shards() {
    let table = "class,test,file,mutant,line\nA,adds,a.py,m1,7\nB,subs,b.py,m2,7\n";
    assert_all("adds=m1; subs=m2", &[table]);
    assert_eq!(hits_in(as_pairs(table, &["--shards"])), "A::adds=a.py:m1; B::subs=b.py:m2");
    let flags = ["--test-columns", "class,2", "--requirement-columns", "FILE,line"];
    assert_eq!(hits_in(as_pairs(table, &flags)), "A::adds=a.py:7; B::subs=b.py:7");
    as_pairs(table, &["--test-columns", "6"]).refuses(&["no column \"6\""]);
    as_pairs(table, &["--test-columns=test", "--requirement-columns=2"]).refuses(&["twice"]);
}

#[test]
fn a_clash_of_names_counts_wherever_it_is_in_the_file() {
    let rows: String =
        (0..40_000).map(|mutant| format!("t{},a.py,{mutant}\n", mutant % 9)).collect();
    let run = reduce(format!("test,file,mutant\n{rows}late,b.py,5\n"), &[]).ok();
    assert!(run.out.lines().any(|test| test == "late"));
}

#[test]
fn headings_and_names_say_where_the_tests_are() {
    assert_all(
        "TC1=R1 R2; TC2=R2",
        &[
            "Req ID,TC1,TC2\nR1,x,\nR2,x,x\n",
            "TC1,TC2,Req ID\nx,,R1\nx,x,R2\n",
            "Req ID,Priority,TC1,TC2,Status\nR1,1,x,,Done\nR2,2,x,x,Open\n",
            "Fault,TC1,TC2\nR1,1,0\nR2,1,1\n",
            ",TC1,TC2\nR1,1,0\nR2,1,1\n",
            "id,Description,TC1,TC2\nR1,logs in,1,0\nR2,logs out,1,1\n",
            ",R1,R2\nTC1,1,1\nTC2,0,1\n",
            "req_id,test_id\nR1,TC1\nR2,TC1\nR2,TC2\n",
            "von,nach\nR1,TC1\nR2,TC1\nR2,TC2\n",
            "R1: TC1\nR2: TC1 TC2\n",
            "| Requirement | Test |\n|---|---|\n| R1 | TC1 |\n| R2 | TC1 |\n| R2 | TC2 |\n",
            "Project:,Shop,,\nReq ID,Requirement,Test Case ID,Status\n\
             R1,\"Logs in, always\",TC1,Pass\nR2,Logs out,TC1,Pass\nR2,Logs out,TC2,Pass\n",
        ],
    );
    assert_all("a=m1 m2; b=m2", &["mutation_id,a,b\nm1,1,0\nm2,1,1\n"]);
    let swapped = "mutant_id,test_id\nm1,ta\nm2,ta\nm2,tb\nm3,tc\n";
    for flags in [&[][..], &["--from", "pairs"]] {
        assert_eq!(reduce(swapped, flags).says(&["tests under \"test_id\""]).out, "ta\ntc\n");
    }
}

#[test]
fn a_melted_table_needs_no_flag() {
    assert_all(
        "t1=m1; t2=m2",
        &[
            "test,mutant,killed\nt1,m1,1\nt1,m2,0\nt2,m1,0\nt2,m2,1\n",
            "mutant_id,test_id,status\nm1,t1,KILLED\nm2,t1,SURVIVED\nm2,t2,KILLED\n",
            "test,mutant,is_flaky,killed\nt1,m1,0,True\nt1,m2,0,False\nt2,m2,1,True\n",
            ",,0\nt1,m1,1\nt1,m2,0\nt2,m1,0\nt2,m2,1\n",
            ",test,variable,value\n0,t1,m1,1\n1,t2,m1,0\n2,t1,m2,0\n3,t2,m2,1\n",
            "\"\",\"Var1\",\"Var2\",\"Freq\"\n\"1\",\"m1\",\"t1\",1\n\"2\",\"m2\",\"t1\",0\n\"3\",\"m2\",\"t2\",1\n",
        ],
    );
    assert_all("0=0; 1=1", &["test_id,mutant_id,killed\n0,0,1\n0,1,0\n1,0,0\n1,1,1\n"]);
}

#[test]
fn a_list_in_a_cell_is_split_on_evidence() {
    assert_all(
        "TC1=R1; TC2=R1 R2; =R3",
        &[
            "Requirement,Test\nR1,\"TC1, TC2\"\nR2,TC2\nR3,\n",
            "Requirement,Test cases\nR1,TC1; TC2\nR2,TC2\nR3,N/A\n",
            "req,tests\nR1,\"TC1,\nTC2\"\nR2,TC2\nR3,-\n",
            "req,tests\nR1,TC1 TC2\nR2,TC2\nR3,none\n",
            "req,test\nR1,TC1 and TC2\nR2,TC2\nR3,\n",
            "req,test\nR1,TC1/TC2\nR2,TC2\nR3,\n",
            "mutant,killed_by\nR1,TC1|TC2\nR2,TC2\nR3,\n",
            "mutant,killers\nR1,\"['TC1', 'TC2']\"\nR2,['TC2']\nR3,[]\n",
            "Test,Requirements\nTC1,R1\nTC2,\"R1, R2\"\n-,R3\n",
        ],
    );
    let brackets = "req,test\nR1,\"test_v[a,b], test_v[c, d]\"\nR2,\"test_v[a,b]\"\n";
    assert_all("test_v[a,b]=R1 R2; test_v[c, d]=R1", &[brackets]);
    assert_all("zero=m1; nan=m2", &["test_name,mutant\nzero,m1\nnan,m2\n"]);
    assert_all("f(a, b)=R1", &["req,test\nR1,\"f(a, b)\"\n"]);
    assert_all("adds, then subtracts=m1", &["test,mutant\n\"adds, then subtracts\",m1\n"]);
}

#[test]
fn under_our_own_header_a_cell_is_one_name_until_a_flag_splits_it() {
    let table = "test,requirement\nt1,\"R1, R2\"\nt2,R2\nt3,none\n";
    assert_eq!(reduce(table, &[]).says(&["use --split requirements"]).out, "t1\nt2\nt3\n");
    assert_eq!(hits_in(as_pairs(table, &["--split", "requirements"])), "t1=R1 R2; t2=R2; t3=none");
}

#[test]
fn research_matrices_read_as_they_are_written() {
    assert_all(
        "t1=m1 m3; t2=m2",
        &[
            "test m1 m2 m3\nt1 1 0 1\nt2 0 1 0\n",
            "Kills of the nightly run, by test\n    m1  m2  m3\nt1   1   0   1\nt2   0   1   0\n",
            "\"m1\" \"m2\" \"m3\"\n\"t1\" TRUE FALSE TRUE\n\"t2\" FALSE TRUE FALSE\n",
            "m1\tm2\tm3\nt1\t1\t0\t1\nt2\t0\t1\t0\n",
            "\"test\" \"m1\" \"m2\" \"m3\"\n\"1\" \"t1\" 1 0 1\n\"2\" \"t2\" 0 1 0\n",
            "\"test\" \"mutant\"\n\"1\" \"t1\" \"m1\"\n\"2\" \"t2\" \"m2\"\n\"3\" \"t1\" \"m3\"\n",
        ],
    );
    assert_all(
        "say \"a b\"=m1; f[1,2]=m2",
        &["\"m1\" \"m2\"\n\"say \\\"a b\\\"\" 1 0\nf[1,2] 0 1\n"],
    );
    assert_all(
        "1=1 4; 2=2; 3=3; 4=1",
        &[
            "1,0,0,1\n0,1,0,0\n0,0,1,0\n1,0,0,0\n",
            "1 0 0 1 \n0 1 0 0 \n0 0 1 0 \n1 0 0 0 \n",
            "1;0;0;1;\n0;1;0;0;\n0;0;1;0;\n1;0;0;0;\n",
            "4 4\n1 0 0 1\n0 1 0 0\n0 0 1 0\n1 0 0 0\n",
            "# rows are tests\n1 0 0 1\n0 1 0 0\n0 0 1 0\n1 0 0 0\n",
            "1001\n0100\n0010\n1000",
            "Coverage\n1001\n0100\n0010\n1000\n",
            "[[1. 0. 0. 1.]\n [0. 1. 0. 0.]\n [0. 0. 1. 0.]\n [1. 0. 0. 0.]]\n",
            "[[true, false, false, true], [false, true, false, false],\n[0, 0, 1, 0], [1, 0, 0, 0]]\n",
            "1,2,3,4\n1,0,0,1\n0,1,0,0\n0,0,1,0\n1,0,0,0\n",
        ],
    );
    assert_all(
        "a=1 3; b=2",
        &[
            "a 101\nb 010\n",
            "test,coverage\na,101\nb,010\n",
            "a: 1 0 1\nb: 0 1 0\n",
            "a: 101\nb: 010\n",
        ],
    );
    assert_all("=m1 1100", &["test,requirement\n,m1\n,1100\n"]);
    assert_all("1=1; 2=2; 3=1 2", &["1 0\n0 1\n1 1\n"]);
    assert_all("1=m1; 2=m2; 3=m3", &["m1,m2,m3\n1,0,0\n0,1,0\n0,0,1\n"]);
    assert_all("test_a=1; test_b=2 3", &["test_a,test_b\n1,0\n0,1\n0,1\n"]);
    reduce("10\n01\n11\n", &[]).says(&["use --tests-in columns"]);
    assert_eq!(hits_in(as_pairs("10\n01\n11\n", &["--tests-in=columns"])), "1=1 3; 2=2 3");
    let damaged = "NaN,0,0,1\n0,1,0,0\n0,0,1,0\n1,0,0,0\n";
    reduce(damaged, &[]).refuses(&["--no-header"]);
    reduce(damaged, &["--no-header"]).refuses(&["like hits"]);
    reduce("1001\n010\n", &[]).refuses(&["line 2", "3 cells"]);
}

#[test]
fn a_file_of_times_is_no_input() {
    for times in [
        "test_id,execution_time\ntests/test_a.py::test_x,0.62\ntests/test_a.py::test_y,0.59\n",
        "classname,name,time,status\nA,adds,0.5,passed\nA,subs,2,failed\n",
        ",Testfall,Duration (ms)\n0,a,500\n1,b,20\n",
        "test,start,end,duration\na,100,101,0.5\nb,102,104,2\n",
        "a,0.62\nb,0.59\nc,3\n",
    ] {
        reduce(times, &[]).refuses(&["--costs"]);
    }
    reduce("test,cost\na,1\nb,2\n", &[]).refuses(&["--costs"]);
}

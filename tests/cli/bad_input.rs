//! Bad input exits 2 with the place, the text found and the fix.

use crate::run::{Folder, reduce};

#[test]
fn each_fault_names_its_place_and_its_fix() {
    let cases: [(&[u8], &[&str]); 14] = [
        (
            b"test,a,b\nt1,1,0\nt2,0,maybe\n",
            &["in.csv, line 3, column \"b\"", "\"maybe\"", "hits are", "--hit"],
        ),
        (b"test,a,b\nt1,1,-1\n", &["line 2", "\"-1\" is neither"]),
        (b"test,a,b\nt1,1,NaN\n", &["line 2", "\"NaN\" is neither"]),
        (
            b"test,a,b\nt1,1\n",
            &["line 2", "\"t1\" has 2 cells, but the header has 3", "fill in", "--from lists"],
        ),
        (b"test,a,b\nt,1,1,0\n", &["line 2", "has 4 cells", "quotes"]),
        (b"test,a,b\n,1,0\n", &["line 2", "no name"]),
        (b"test,a,b\n\"t1,1,0\nt2,0,1\n", &["line 2", "never closed"]),
        (b"test,cost,a\nt1,-3,1\n", &["line 2, column \"cost\"", "\"-3\" is negative"]),
        (b"test,cost,a\nt1,slow,1\n", &["line 2", "\"slow\" is not a number"]),
        (b"test,cost,a\nt1,1e40,1\n", &["line 2", "too large", "larger unit"]),
        (b"test,cost,a\nt1,9e18,1\nt2,9e18,1\n", &["overflows at the test \"t2\"", "larger unit"]),
        (b"test,a\ncaf\xe9,1\n", &["line 2", "not UTF-8"]),
        (b" \n\n", &["in.csv", "empty"]),
        (b"\x7fELF\x02\x01\x01\0\0\0", &["in.csv", "binary"]),
    ];
    for (input, message) in cases {
        reduce(input, &[]).refuses(message);
    }
}

#[test]
fn a_missing_file_is_named() {
    Folder::new().run(&["reduce", "absent.csv"]).refuses(&["absent.csv"]);
}

#[test]
fn a_fault_deep_in_a_long_pipe_has_the_right_line() {
    let rows: String = (0..100_000).map(|test| format!("t{test},0,1,0,1,1\n")).collect();
    let run = Folder::new().pipe(format!("test,a,b,c,d,e\n{rows}last,0,1,?,1,1\n"), &["reduce"]);
    run.refuses(&["standard input, line 100002, column \"c\""]);
}

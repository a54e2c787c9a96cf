//! What `verify` finds in lists and in results.

use serde_json::{Value, json};

use crate::run::{Folder, Run, SMALL, result};

/// Two triangles: four tests are needed, but no weights prove more than three.
const TRIANGLES: &str = "test,requirement\n\
    a,1\nb,1\nb,2\nc,2\nc,3\na,3\nd,4\ne,4\ne,5\nf,5\nf,6\nd,6\n";

fn verify(input: &str, suite: impl ToString) -> Run {
    let folder = Folder::new().with("in.csv", input).with("suite", suite.to_string());
    folder.run(&["verify", "in.csv", "--suite", "suite"])
}

#[test]
fn a_list_as_people_type_it_passes() {
    let run = verify(SMALL, "\u{feff}b \r\n\r\nc\r\nb").ok().says(&["2 tests loses none of 6"]);
    assert_eq!(run.out, "");
}

#[test]
fn a_list_keeps_a_first_name_that_starts_like_a_byte_order_mark() {
    let input = "test,m1\n\"\u{feff}a\",1\n";
    let list = Folder::new().with("in.csv", input).run(&["reduce", "in.csv"]).ok().out;
    assert_eq!(list, "\"\u{feff}a\"\n");
    verify(input, list).ok();
}

#[test]
fn a_damaged_result_cannot_steer_the_terminal() {
    let mut damaged = result(SMALL, &[]);
    damaged["options"]["order"] = json!("a\u{1b}[2J\u{85}");
    verify(SMALL, damaged).refuses(&[r"`a\u{1b}[2J\u{85}`"]);
}

#[test]
fn lost_requirements_and_unknown_names_are_named() {
    let run = verify(SMALL, "a\nb\ngone\n").says(&["loses 1 of 6", "1 name"]);
    assert_eq!((run.code, run.out.as_str()), (1, "lost: m6\nunknown: gone\n"));
    assert_eq!(verify(SMALL, "").code, 1);
    assert_eq!(verify(SMALL, "b\nc\ngone\n").ok().out, "unknown: gone\n");
}

#[test]
fn a_result_is_minimal_by_its_certificate_or_by_the_search() {
    verify(SMALL, result(SMALL, &[])).ok().says(&["It is minimal: the certificate proves"]);
    let searched = result(TRIANGLES, &[]);
    assert_eq!(
        (&searched["proof"], &searched["certificate"]["bound"]),
        (&json!("search"), &json!(3))
    );
    verify(TRIANGLES, searched).ok().says(&["minimal rests on the search"]);
}

#[test]
fn the_stored_options_apply() {
    let costly = "test,cost,m1,m2\nboth,9,1,1\none,1,1,0\ntwo,1,0,1\n";
    verify(costly, result(costly, &["--unit-cost"])).ok().says(&["less than 1"]);
    verify("a,1,0\nb,0,1\n", result("a,1,0\nb,0,1\n", &["--no-header"])).ok();
}

#[test]
fn a_tampered_result_fails() {
    let changes: [(&str, Value); 16] = [
        ("/reduction_rate", json!(0.9)),
        ("/certificate/weights/0/weight", json!(0)),
        ("/certificate/weights/0/index", json!(0)),
        ("/certificate/weights/0/index", json!(u64::MAX)),
        ("/certificate/weights/0/requirement", json!("m1")),
        ("/certificate/weights", json!([])),
        ("/certificate/scale", json!(0)),
        ("/certificate/scale", json!(2)),
        ("/certificate/unit", json!(2)),
        ("/certificate/bound", json!(3)),
        ("/lower_bound", json!(3)),
        ("/cost", json!(1)),
        ("/optimal", json!(false)),
        ("/proof", json!("none")),
        ("/selected", json!(["b"])),
        ("/selected", json!(["a", "b", "c"])),
    ];
    for (field, value) in changes {
        let mut tampered = result(SMALL, &[]);
        *tampered.pointer_mut(field).unwrap() = value;
        let run = verify(SMALL, tampered);
        assert!(run.code == 1 && run.out.contains("false: "), "{field}: {run:?}");
    }
    let mut promoted = result(TRIANGLES, &[]);
    promoted["proof"] = json!("certificate");
    assert_eq!(verify(TRIANGLES, promoted).code, 1);
}

#[test]
fn a_cut_or_newer_result_is_refused() {
    let mut whole = result(SMALL, &[]);
    let text = whole.to_string();
    verify(SMALL, &text[..text.len() - 9]).refuses(&["not a whole result"]);
    whole["format_version"] = json!(2);
    verify(SMALL, whole).refuses(&["upgrade"]);
}

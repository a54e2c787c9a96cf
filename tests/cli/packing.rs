//! gzip as an output, and the packed inputs that are not read.

use std::io::Read;

use flate2::read::GzDecoder;

use crate::run::{Folder, SMALL, reduce};

fn unpacked(folder: &Folder, name: &str) -> String {
    let mut text = String::new();
    let file = std::fs::File::open(folder.path(name)).unwrap();
    GzDecoder::new(file).read_to_string(&mut text).unwrap();
    text
}

#[test]
fn a_file_named_gz_is_gzip_in_every_command() {
    let folder = Folder::new().with("in.csv", SMALL).with("model", "x: 1, 2\ny: a, b\n");
    for command in [
        "reduce in.csv",
        "convert in.csv --to=pairs",
        "score in.csv",
        "explain in.csv --test=a",
        "generate pairwise model",
    ] {
        let words: Vec<&str> = command.split(' ').collect();
        folder.run(&[&words[..], &["-o", "out.gz"]].concat()).ok();
        assert_eq!(unpacked(&folder, "out.gz"), folder.run(&words).ok().out, "{command}");
    }
    folder.shell(r#""$0" reduce in.csv -o out.gz > out.gz"#).ok();
    assert_eq!(unpacked(&folder, "out.gz"), "b\nc\n");
    folder.run(&["verify", "in.csv", "--suite", "out.gz"]).ok();
    for _ in 0..2 {
        folder.run(&["reduce", "in.csv", "--report", "page.html.gz"]).ok();
    }
    assert!(unpacked(&folder, "page.html.gz").contains("</html>"));
}

#[test]
fn the_command_for_a_packed_selection_unpacks_it_first() {
    let folder = Folder::new().with("in.csv", "test,m1\nt.py::a,1\nt.py::b,0\n");
    let run = folder.run(&["reduce", "in.csv", "--to=pytest", "-o", "my keep.gz"]).ok();
    let (unpack, rest) = run.err.lines().last().unwrap().split_once(" && ").unwrap();
    let plain = folder.run(&["reduce", "in.csv", "--to=pytest", "-o", "my keep"]).ok();
    assert_eq!(plain.err.lines().last().unwrap().trim(), rest);
    let selection = folder.read("my keep");
    let folder = folder.with("my keep", "stale");
    folder.shell(unpack).ok();
    assert_eq!(folder.read("my keep"), selection);
}

#[test]
fn a_packed_collection_leaves_the_companion_of_its_plain_namesake() {
    let folder = Folder::new().with("m.csv", SMALL).with("m.csv.meta.json", "{}");
    let run = folder.run(&["collect", "--source=p", "-o", "m.csv.gz", "--", "pytest"]);
    run.refuses(&["m.csv: ", ".meta.json", "another name"]);
}

#[test]
fn a_packed_input_is_named_with_its_program() {
    let tar = [&[b'a'; 257][..], b"ustar\0"].concat();
    let cases: [(&[u8], &[&str]); 6] = [
        (b"\xfd7zXZ\0\0", &["xz data", "xz -dc < in.csv | suitecut"]),
        (b"\x28\xb5\x2f\xfd\x04", &["zstd data", "zstd -dc < in.csv | suitecut"]),
        (b"BZh91AY&SY", &["bzip2 data", "bzip2 -dc < in.csv | suitecut"]),
        (b"PAR1\x15\x04", &["Parquet", "read_parquet", "in.csv | suitecut"]),
        (b"PK\x03\x04\x14\0", &["zip archive", "unzip in.csv"]),
        (&tar, &["tar archive", "tar -xkf in.csv"]),
    ];
    for (input, message) in cases {
        reduce(input, &[]).refuses(message);
        reduce(input, &["--from=pairs"]).refuses(message);
    }
    Folder::new().pipe(b"\xfd7zXZ\0\0", &["reduce"]).refuses(&["pipe it through xz -dc"]);
    for corner in ["PAR1", "BZh9", "PK"] {
        assert_eq!(reduce(SMALL.replacen("test", corner, 1), &[]).ok().out, "b\nc\n");
    }
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn the_advice_for_a_packed_input_gives_the_result_of_the_plain_one() {
    let folder = Folder::new().with("in.csv", SMALL).with("times", "a,1\nb,9\nc,9\nidle,1\n");
    let advice = |arguments: &[&str]| {
        let run = folder.run(arguments);
        let command = run.err.lines().nth(1).unwrap().split_once(": ").unwrap().1;
        command.replace("| suitecut", "| \"$0\"")
    };
    for pack in ["xz <", "zstd <", "bzip2 <", "zip -q -"] {
        folder.shell(&format!("{pack} in.csv > \"-it's in\" && {pack} times > packed")).ok();
        let piped = advice(&["reduce", "--", "-it's in"]);
        assert_eq!(folder.shell(&piped).ok().out, "b\nc\n", "{piped}");
        folder.shell(&advice(&["reduce", "in.csv", "--costs=packed"])).ok();
        assert_eq!(folder.read("NEW_FILE"), folder.read("times"));
    }
    for pack in ["zip -q - in.csv times", "tar -cz in.csv times"] {
        folder.shell(&format!("{pack} > both && rm in.csv times")).ok();
        folder.shell(&advice(&["reduce", "both"])).ok();
        assert_eq!(folder.read("in.csv"), SMALL);
    }
}

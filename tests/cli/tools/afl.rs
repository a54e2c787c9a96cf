//! The maps of afl-showmap.

use crate::run::Folder;

/// Each input, with its edges and the classes of their counts. Only `often` loops five times.
const INPUTS: [(&str, &[(usize, u8)]); 4] = [
    ("id:000000,orig:a", &[(1, 1), (9, 7)]),
    ("often", &[(1, 1), (40, 4)]),
    ("once", &[(1, 1), (40, 1)]),
    ("wide", &[(1, 1), (9, 7), (12, 6), (40, 1)]),
];
const KEPT: &str = "often\nwide\n";

fn maps(write: impl Fn(&str, &[(usize, u8)]) -> Vec<u8>) -> Folder {
    let add = |folder: Folder, (name, edges): (&str, _)| {
        folder.with(&format!("maps/{}", name.replace(':', "_")), write(name, edges))
    };
    INPUTS.into_iter().fold(Folder::new(), add)
}

fn text(line: impl Fn(&str, usize, u8) -> String) -> Folder {
    maps(|name, edges| {
        edges.iter().flat_map(|&(edge, class)| line(name, edge, class).into_bytes()).collect()
    })
}

fn usual() -> Folder {
    text(|_, edge, class| format!("{edge:06}:{class}\n"))
}

fn binary() -> Folder {
    maps(|_, edges| {
        let mut map = vec![0; 64];
        edges.iter().for_each(|&(edge, class)| map[edge] = 1 << (class - 1));
        map
    })
}

#[test]
fn text_bits_and_raw_counts_give_the_same_matrix() {
    let raw = text(|name, edge, class| {
        let count = match class {
            4 => 5,
            6 => 31,
            7 if name == "wide" => 127,
            7 => 32,
            small => small,
        };
        format!("{edge:06}:{count}\r\n")
    });
    let bits = text(|_, edge, class| format!("{edge:06}:{}\n", 1 << (class - 1)));
    let table = |folder: &Folder| folder.run(&["convert", "maps", "--to=matrix"]).ok().out;
    let expected = table(&usual());
    assert!(expected.starts_with("test,000001:1,000009:7,000012:6,000040:1,000040:4\n"));
    for folder in [usual(), raw, bits, binary()] {
        assert_eq!(table(&folder), expected);
        assert_eq!(folder.run(&["reduce", "maps"]).ok().out, KEPT);
    }
    usual().guards("maps", "maps/once");
}

#[test]
fn the_traces_of_afl_cmin_are_read_without_its_working_files() {
    let older = text(|_, edge, class| format!("{class}{edge}\n"));
    for folder in [older, text(|_, edge, class| format!("{edge}{class:03}\n"))] {
        let wide = folder.read("maps/wide") + &folder.read("maps/often");
        let folder = folder.with("maps/.run_test", wide).with("maps/.DS_Store", "\0\0\0\u{1}Bud1");
        assert_eq!(folder.run(&["reduce", "maps"]).ok().out, KEPT);
    }
}

#[test]
fn hidden_inputs_and_those_in_inner_folders_count() {
    let folder = usual().with("maps/.seed", "000002:1\n").with("maps/more/x", "000003:1\n");
    assert_eq!(folder.run(&["reduce", "maps"]).ok().out, "often\nwide\nmore/x\n.seed\n");
}

#[test]
fn an_input_with_an_empty_map_stays_unless_only_hits_count() {
    for folder in [usual().with("maps/crash", ""), binary().with("maps/crash", [0; 64])] {
        let run = folder.run(&["reduce", "maps"]).ok().says(&["\"crash\"", "--hits-only"]);
        assert_eq!(run.out, format!("crash\n{KEPT}"));
        assert_eq!(folder.run(&["reduce", "maps", "--hits-only"]).ok().out, KEPT);
    }
}

#[test]
fn what_is_no_folder_of_maps_is_refused() {
    let run = |folder: Folder| folder.run(&["reduce", "maps"]);
    run(usual().with("maps/README", "The maps\n")).refuses(&["README, line 1", "only the maps"]);
    run(usual().with("maps/wide", "000001:1\n000009:")).refuses(&["wide, line 2"]);
    run(usual().with("maps/wide", "000001:1\n000009:256\n")).refuses(&["wide, line 2"]);
    run(binary().with("maps/wide", [0; 63])).refuses(&["wide", "in size"]);
    run(Folder::new().with("maps/input", "some text\n")).refuses(&["no report"]);
    usual().run(&["reduce", "maps/once", "maps/wide"]).refuses(&["name the folder"]);
    let empty = Folder::new().with("maps/a", "");
    empty.run(&["reduce", "maps", "--from=afl-showmap"]).refuses(&["instrumented"]);
}

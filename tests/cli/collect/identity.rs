//! A requirement is known by its function's syntax, and not by its line.

use super::{PICK, PICK_TESTS, collect, project};

#[test]
#[ignore = "needs what scripts/test installs"]
fn comments_formatting_and_moves_lose_no_requirement_and_an_edit_loses_its_function_alone() {
    let (twice, test) =
        ("def twice(x):\n    return x + x + x\n", "def test_twice(): assert calc.twice(3)\n");
    let folder = project(&format!("LIMIT = 1\n{PICK}{twice}"), &format!("{PICK_TESTS}{test}"));
    collect(&folder, &[], &[]).ok();
    let (table, companion) = (folder.read("m.csv"), folder.read("m.csv.meta.json"));
    let mut folder = folder.with("old.csv", table).with("old.csv.meta.json", companion);
    let spaced = twice.replace("x + x + x", "(  # thrice\n        x + x\n        + x\n    )");
    let documented = PICK.replace("y):\n", "y):\n    'Picks.'\n");
    for (source, lost) in [
        (format!("# new\nimport os\n{spaced}{documented}LIMIT = 1\n"), 0),
        (format!("from .more import twice\nLIMIT = 1\n{PICK}"), 0),
        (format!("LIMIT = 1\n{PICK}{}", twice.replace("return", "x; return")), 6),
    ] {
        let more = if source.contains(".more") { twice } else { "" };
        folder = folder.with("calc/__init__.py", &source).with("calc/more.py", more);
        collect(&folder, &[], &[]).ok();
        let run = folder.run(&["verify", "m.csv", "--against=old.csv"]);
        let lines: Vec<&str> = run.out.lines().filter(|line| line.starts_with("lost: ")).collect();
        assert_eq!(lines.len(), lost, "{source}\n{run:?}");
        assert!(lines.iter().all(|line| line.contains(".py:6:") || line.contains(".py:7:")));
    }
}

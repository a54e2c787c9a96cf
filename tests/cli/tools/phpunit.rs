//! PHPUnit's `--coverage-xml`.

use crate::run::Folder;

const START: &str =
    "<?xml version=\"1.0\"?>\n<phpunit xmlns=\"https://schema.phpunit.de/coverage/1.0\">";

/// Each test has its name and its further attributes.
fn index(tests: &[(&str, &str)], links: &[&str]) -> String {
    let test = |(name, rest): &(&str, &str)| format!("<test name='App\\CartTest::{name}' {rest}/>");
    let tests: String = tests.iter().map(test).collect();
    let files: String =
        links.iter().map(|link| format!("<file name='x' href='{link}'/>")).collect();
    format!(
        "{START}<project source='/p/src'><tests>{tests}</tests><directory name='/'>{files}</directory></project></phpunit>"
    )
}

fn page(lines: &[(u32, &[&str])]) -> String {
    let line = |(number, tests): &(u32, &[&str])| {
        let covered = tests.iter().map(|name| format!("<covered by='App\\CartTest::{name}'/>"));
        format!("<line nr='{number}'>{}</line>\n", covered.collect::<String>())
    };
    let lines: String = lines.iter().map(line).collect();
    format!(
        "{START}<file name='x' path='/'><coverage>{lines}</coverage><source><line no='1'/></source></file></phpunit>"
    )
}

fn report(status_of_all: &str) -> Folder {
    let all = format!("status='{status_of_all}' time='9.000000'");
    let tests = [
        ("adds", "status='success' time='0.5'"),
        ("rates#0", "status='PASSED' time='1'"),
        ("all", &all),
    ];
    Folder::new()
        .with("cov/index.xml", index(&tests, &["Cart.php.xml", "Tax/Cart.php.xml"]))
        .with("cov/Cart.php.xml", page(&[(7, &["adds", "all"])]))
        .with("cov/Tax/Cart.php.xml", page(&[(7, &["rates#0", "all"])]))
        .with("cov/Stale.php.xml", page(&[(1, &["gone"])]))
}

fn kept(folder: &Folder, arguments: &[&str]) -> String {
    folder.run(&[&["reduce"], arguments].concat()).ok().out.replace("App\\CartTest::", "")
}

#[test]
fn the_folder_or_its_index_gives_the_lines_of_each_file() {
    let folder = report("PASSED");
    for input in ["cov", "cov/index.xml"] {
        let table = folder.run(&["convert", input, "--to=matrix"]).ok().out;
        assert!(table.starts_with("test,Cart.php:7,Tax/Cart.php:7\n"), "{table}");
        assert_eq!(kept(&folder, &[input]), "all\n");
        folder.guards(input, "cov/Tax/Cart.php.xml");
    }
    folder.guards("cov", "cov/index.xml");
    assert_eq!(kept(&folder, &["cov", "--cost=time"]), "adds\nrates#0\n");
    assert_eq!(kept(&folder, &["cov", "--cost=time", "--exclude=Tax"]), "adds\nrates#0\n");
    folder.run(&["reduce", "cov", "--criterion=branch"]).refuses(&["no branch coverage"]);
    let untimed =
        ["0.5", "1", "9.000000"].iter().fold(folder.read("cov/index.xml"), |index, time| {
            index.replace(&format!("time='{time}'"), "time='0.000000'")
        });
    folder
        .with("cov/index.xml", untimed)
        .run(&["reduce", "cov", "--cost=time"])
        .refuses(&["--costs"]);
}

#[test]
fn a_test_that_did_not_pass_stays_and_replaces_none() {
    for status in ["FAILURE", "failure", "ERROR", "RISKY", "WARNING", "SKIPPED", "INCOMPLETE"] {
        assert_eq!(kept(&report(status), &["cov"]), "adds\nrates#0\nall\n", "{status}");
    }
    assert_eq!(kept(&report("unknown"), &["cov"]), "all\n");
    report("fine").run(&["reduce", "cov"]).refuses(&["index.xml, line 2", "\"fine\""]);
}

#[test]
fn junit_xml_gives_the_times_of_data_sets_and_the_tests_that_the_report_omits() {
    let case =
        |(name, time)| format!("<testcase classname='App.CartTest' name='{name}' time='{time}'/>");
    let cases = [("adds", 1), ("rates with data set #0", 1), ("all", 3), ("constant", 1)];
    let folder = report("PASSED")
        .with("junit.xml", format!("<testsuite>{}</testsuite>", cases.map(case).concat()));
    let run = folder.run(&["reduce", "cov", "--costs=junit.xml"]).ok().omits(&["median"]);
    assert_eq!(run.out, "App\\CartTest::adds\nApp\\CartTest::rates#0\nApp\\CartTest::constant\n");
}

#[test]
fn the_warning_about_measured_tests_gives_the_flag() {
    let tests = [("a", "status='PASSED'"), ("b", "status='PASSED'")];
    let folder = Folder::new()
        .with("index.xml", index(&tests, &["Cart.php.xml", "tests/CartTest.php.xml"]))
        .with("Cart.php.xml", page(&[(7, &["a", "b"]), (8, &["a"])]))
        .with("tests/CartTest.php.xml", page(&[(1, &["a"]), (2, &["b"])]));
    folder.run(&["reduce", "."]).ok().says(&["--exclude 'tests/CartTest.php'"]);
    assert_eq!(kept(&folder, &[".", "--exclude=tests/CartTest.php"]), "a\n");
}

#[test]
fn a_report_that_is_not_whole_is_refused() {
    let whole = page(&[(7, &["adds"])]);
    let linking = |link| index(&[("adds", "")], &[link]);
    let cases: [(&str, &str, &[&str]); 7] = [
        ("cov/Cart.php.xml", &whole[..whole.len() - 10], &["Cart.php.xml", "ends before"]),
        ("cov/Cart.php.xml", "", &["Cart.php.xml", "no page"]),
        ("cov/Cart.php.xml", &page(&[(7, &["other"])]), &["does not list", "other"]),
        ("cov/Cart.php.xml", &whole.replace("'7'", "'x'"), &["\"x\" is no line number"]),
        ("cov/index.xml", &linking("Gone.php.xml"), &["Gone.php.xml", "not there"]),
        ("cov/index.xml", &linking("../cov/Cart.php.xml"), &["in the report's folder"]),
        ("cov/index.xml", &index(&[], &[]), &["names no test"]),
    ];
    for (file, content, message) in cases {
        report("PASSED").with(file, content).run(&["reduce", "cov"]).refuses(message);
    }
    let folder = report("PASSED");
    folder.run(&["reduce", "cov/Cart.php.xml"]).refuses(&["not the index", "name the folder"]);
    folder.pipe(folder.read("cov/index.xml"), &["reduce"]).refuses(&["name the folder"]);
}

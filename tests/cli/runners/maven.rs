//! Maven's Surefire

use super::traced::{TOOLS, assert_runs, keeping, pairs, select, selection};
use crate::run::{Folder, reduce};
use crate::tools::pit::{class, judged, method, xml};

const TRACE: &str = r#"package t;
import java.nio.file.*;
public class T {
  public static void ran(String name) throws Exception {
    Files.writeString(Path.of(System.getenv("TRACE")), name + "\n", StandardOpenOption.APPEND);
  }
}"#;

fn project(dependencies: &[(&str, &str, &str)], classes: &[(&str, &str)], imports: &str) -> Folder {
    let dependency = |(group, artifact, version): &(&str, &str, &str)| {
        format!(
            "<dependency><groupId>{group}</groupId><artifactId>{artifact}</artifactId><version>{version}</version></dependency>"
        )
    };
    let plugin = |(name, version)| {
        format!(
            "<plugin><artifactId>maven-{name}-plugin</artifactId><version>{version}</version></plugin>"
        )
    };
    let pom = format!(
        "<project><modelVersion>4.0.0</modelVersion>
        <groupId>toy</groupId><artifactId>toy</artifactId><version>1</version>
        <properties><maven.compiler.release>11</maven.compiler.release>
        <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding></properties>
        <dependencies>{}</dependencies><build><plugins>{}</plugins></build></project>",
        dependencies.iter().map(dependency).collect::<String>(),
        [("resources", "3.3.0"), ("compiler", "3.10.1"), ("surefire", "2.22.3")]
            .map(plugin)
            .concat(),
    );
    let project = Folder::new()
        .with("pom.xml", pom)
        .with(".mvn/maven.config", format!("--offline\n-Dmaven.repo.local={TOOLS}/maven-repo\n"))
        .with(".mvn/jvm.config", "-XX:TieredStopAtLevel=1")
        .with("src/test/java/t/T.java", TRACE);
    classes.iter().fold(project, |project, (class, source)| {
        let package = class.rsplit_once('.').unwrap().0;
        let path = format!("src/test/java/{}.java", class.replace('.', "/"));
        project.with(&path, format!("package {package}; {imports} {source}"))
    })
}

fn methods(class: &str, names: &[&str]) -> String {
    let method = |name| {
        format!("@Test public void {name}() throws Exception {{ t.T.ran(\"{class}{name}\"); }}\n")
    };
    names.iter().map(method).collect()
}

/// Surefire 2 takes no method from a file, but reads the same patterns from `-Dtest`.
fn as_property(project: &Folder) -> &'static str {
    std::fs::write(project.path("drop.txt"), selection(project)).unwrap();
    r#"mvn test -Dtest="$(sed 's/^/!/' drop.txt | paste -sd, -)""#
}

fn junit4() -> Folder {
    let calc = methods("", &["add", "addMore", "größe", "a$b", "addLater"]);
    let calc = format!("public class CalcTest {{ {calc} }}");
    let twin = format!("public class CalcTest {{ {} }}", methods("x.", &["add"]));
    let table = r#"@RunWith(Parameterized.class) public class TableTest {
        @Parameterized.Parameters(name = "{index}: {0}")
        public static Object[] rows() { return new Object[] {"a,b#c", "$(x)\n!"}; }
        @Parameterized.Parameter public String row;
        @Test public void each() throws Exception { t.T.ran("each"); }
        @Test public void eachMore() throws Exception { t.T.ran("eachMore"); }
    }"#;
    let classes = [("a.CalcTest", &*calc), ("x.a.CalcTest", &twin), ("a.TableTest", table)];
    let imports = "import org.junit.*; import org.junit.runner.*; import org.junit.runners.*;";
    project(&[("junit", "junit", "4.13.2")], &classes, imports)
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn junit_4_runs_exactly_the_kept_tests_and_with_dropped_the_new_ones() {
    let project = junit4();
    let idle = [
        "a.CalcTest::addMore",
        "x.a.CalcTest.add",
        "each[1: $(x)\n!](a.TableTest)",
        "a.TableTest[eachMore[0: a,b#c]]",
    ];
    let needed = [
        "a.CalcTest#add",
        "a.CalcTest#größe (test 7)",
        "a$b(a.CalcTest)",
        "a.TableTest.each[0: a,b#c](a.TableTest)",
    ];
    let (pairs, kept) = (pairs(&idle, &needed), ["add", "größe", "a$b", "each", "each"]);
    assert_runs(&project, &select(&project, &pairs, &["--to", "maven"]), &kept);
    select(&project, &pairs, &["--to", "maven", "--dropped"]);
    assert_runs(&project, as_property(&project), &[&kept[..], &["addLater"]].concat());
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn surefire_reads_whole_classes_from_either_file() {
    let project = junit4();
    let pairs_of_few = pairs(&["a.CalcTest", "a.TableTest"], &["x.a.CalcTest"]);
    let command = select(&project, &pairs_of_few, &["--to", "maven", "--dropped"]);
    assert_runs(&project, &command, &["x.add"]);

    let many = (0..1000).map(|number| format!("a.Gone{number:0120}"));
    let many: Vec<String> = many.chain(["x.a.CalcTest".to_owned()]).collect();
    let command = select(&project, &pairs(&["a.CalcTest"], &many), &["--to", "maven"]);
    assert!(command.contains("includesFile"), "{command}");
    assert_runs(&project, &command, &["x.add"]);
}

fn junit5(classes: &[(&str, &str)]) -> Folder {
    let imports = "import org.junit.jupiter.api.*; import org.junit.jupiter.params.*;
        import org.junit.jupiter.params.provider.*;";
    let parts = ["junit-jupiter-engine", "junit-jupiter-params"];
    project(&parts.map(|part| ("org.junit.jupiter", part, "5.9.2")), classes, imports)
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn a_failed_set_up_still_runs_and_an_integration_class_does_not() {
    let source = |class: &str, names| format!("class {class} {{ {} }}", methods("", names));
    let project = junit5(&[
        ("p.UpTest", &source("UpTest", &["kills", "idle", "idleUnnamed"])),
        ("p.BlindTest", &source("BlindTest", &["blind"])),
        ("p.PayIT", &source("PayIT", &["pays"])),
    ]);
    let [kills, idle] = ["kills", "idle"].map(|name| method("UpTest", name));
    let report = xml(&[
        judged("KILLED", 1, &[&[&kills, &method("PayIT", "pays")], &[&idle]]),
        judged("KILLED", 2, &[&[&class("UpTest"), &class("BlindTest")], &[]]),
    ]);
    let command = select(&project, &report, &["--to", "maven"]);
    assert_runs(&project, &command, &["kills", "idleUnnamed", "blind"]);
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn junit_5_runs_nested_inherited_and_overloaded_tests() {
    let nested =
        |name, tests| format!("@Nested class {name} {{ {} }}", methods(&format!("{name}."), tests));
    let overload = r#"@ParameterizedTest @ValueSource(ints = {1, 2})
        void add(int n) throws Exception { t.T.ran("add" + n); }"#;
    let (outer, inner) = (methods("", &["add", "sub", "later"]), nested("In", &["add", "sub"]));
    let classes = [
        ("a.CalcTest", &*format!("class CalcTest {{ {outer} {overload} {inner} }}")),
        ("a.Base", &format!("abstract class Base {{ {} }}", nested("Handed", &["down"]))),
        ("a.HeirTest", &format!("class HeirTest extends Base {{ {} }}", methods("", &["own"]))),
        ("a.WholeTest", &format!("class WholeTest {{ {} }}", nested("Part", &["of"]))),
    ];
    let project = junit5(&classes);

    let id = |(class, rest)| format!("a.{class}.[engine:junit-jupiter]/[class:a.{class}]{rest}");
    let needed = [
        ("CalcTest", "/[test-template:add(int)]/[test-template-invocation:#2]"),
        ("CalcTest", "/[nested-class:In]/[method:sub()]"),
        ("HeirTest", "/[nested-class:Handed]/[method:down()]"),
        ("WholeTest", ""),
    ];
    let idle = [
        ("CalcTest", "/[method:add()]"),
        ("CalcTest", "/[method:sub()]"),
        ("CalcTest", "/[nested-class:In]/[method:add()]"),
        ("HeirTest", "/[method:own()]"),
    ];
    let pairs = pairs(&idle.map(id), &needed.map(id));
    let kept = ["add", "add1", "add2", "In.sub", "Handed.down", "Part.of"];
    assert_runs(&project, &select(&project, &pairs, &["--to", "maven"]), &kept);
    select(&project, &pairs, &["--to", "maven", "--dropped"]);
    assert_runs(&project, as_property(&project), &[&kept[..], &["later"]].concat());
}

#[test]
fn what_surefire_cannot_tell_apart_counts_in_the_solution() {
    let nested = |class| format!("[engine:x]/[class:{class}]/[nested-class:In]/[method:m()]");
    for twins in [
        ["a.B#m[0]", "a.B#m[1]"],
        ["a.B#m()", "a.B#m(int)"],
        ["a.B#m", "a.B"],
        ["a.B$In#m", "a.B"],
        [&nested("a.Heir"), "a.Base$In#m"],
    ] {
        let input = pairs(&[twins[1], "a.Bb#m"], &twins[..1]);
        reduce(input, &["--to", "maven"]).ok().says(&["Kept 2 of 3"]);
    }
}

#[test]
fn a_class_with_known_methods_is_excluded_by_them() {
    let input = pairs(&["a.BTest", "a.BTest#m"], &["a.CTest"]);
    let run = reduce(input, &["--to", "maven", "--dropped"]).ok();
    assert_eq!(run.says(&["since 3.0.0-M6"]).out, "%regex[a\\WBTest\\.class#(m)(?s:[\\[(].*)?]\n");
}

#[test]
fn an_integration_class_of_a_table_is_in_no_selection_and_replaces_nothing() {
    let table = "test,m1,m2\na.PayIT#all,1,1\na.BTest#one,1,0\na.BTest#two,0,1\n";
    assert_eq!(reduce(table, &["--to", "maven", "--dropped"]).ok().out, "");
    let kept = reduce(table, &["--to", "maven"]).ok().out;
    assert!(kept.contains("#(one|two)") && !kept.contains("PayIT"), "{kept}");
    reduce("test,m1\na.PayIT#all,1\n", &["--to", "maven"]).refuses(&["--to list"]);
}

#[test]
fn a_class_outside_the_default_includes_stands_in_only_where_it_is_named() {
    let table = "test,m1,m2\na.CalcSpec#all,1,1\na.BTest#one,1,0\na.BTest#two,0,1\n";
    let run = reduce(table, &["--to", "maven", "--dropped"]).ok();
    assert_eq!(run.says(&["\"a.CalcSpec\"", "without --dropped"]).out, "");
    let kept = reduce(table, &["--to", "maven"]).ok().out;
    assert!(kept.contains("CalcSpec") && !kept.contains("BTest"), "{kept}");
    let alone = reduce("test,m1\na.CalcSpec#all,1\n", &["--to", "maven", "--dropped"]).ok();
    assert_eq!(alone.says(&["without --dropped"]).out, "");
}

#[test]
fn a_nested_class_of_junit_4_may_not_run_with_its_outer_one() {
    let [nested, one, two] = [("BTest$In", "all"), ("BTest", "one"), ("BTest", "two")]
        .map(|(class, method)| format!("p.{class}.{method}(p.{class})"));
    let kills = [(1, &one), (2, &two)]
        .map(|(n, invocation)| judged("KILLED", n, &[&[&nested, invocation]]));
    assert_eq!(reduce(xml(&kills), &["--to", "maven", "--dropped"]).ok().out, "");
}

#[test]
fn a_class_whose_set_up_failed_is_never_excluded_whole() {
    let (adds, report) = (method("CalcTest", "adds"), class("ReportTest"));
    let input = xml(&[judged("KILLED", 1, &[&[&adds, &report], &[]])]);
    assert_eq!(reduce(&input, &["--to", "maven", "--dropped"]).ok().out, "");
    assert!(reduce(&input, &["--to", "maven"]).ok().out.contains("ReportTest"));
}

#[test]
fn a_method_is_named_without_the_class_that_declares_it() {
    let names = ["base.Contract#adds", "divides"].map(|name| method("CalcTest", name));
    assert!(keeping("maven", &names).ok().out.contains("#(adds|divides)"));
}

#[test]
fn an_inclusion_read_whole_matches_the_name_of_its_class() {
    let run = keeping("maven", &["a.B#m"]).ok();
    assert!(run.out.starts_with(r"%regex[a\WB(\.class)?|#(m)"), "{run:?}");
}

#[test]
fn a_method_cannot_end_its_pattern() {
    let run = keeping("maven", &["a.B#a, b! ${c}\nd"]).ok();
    assert!(run.out.contains(r"#(a\x{2c}\x{20}b\x{21}\x{20}\$\x{7b}c\x{7d}\x{a}d)"), "{run:?}");
}

#[test]
fn other_runners_names_are_refused() {
    for name in ["t1", "12", "t.py::test_a", "tests::adds", "Calc adds two numbers", "a/B#m"] {
        keeping("maven", &[name]).refuses(&["maven cannot select", name]);
    }
}

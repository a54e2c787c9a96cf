//! The report inside an HTML page.

use serde_json::json;

use super::{changed, reduce};
use crate::run::Folder;

const TITLE: &str = "adds </script> <\"+\" app.report = {\"a\": 1};";
const OLD_TARGET: &str = "document.querySelector('mutation-test-report-app')";

fn json() -> String {
    changed(|report| report["testFiles"]["t.js"]["tests"][0]["name"] = json!(TITLE)).to_string()
}

fn page(body: &str) -> String {
    let viewer = "this.report={files:{}};a.report==b;".repeat(3_000);
    format!("<!DOCTYPE html>\n<html>\n<script>{viewer}</script>\n{body}\n</html>")
}

#[test]
fn each_writers_page_reads_as_its_json() {
    for escape in ["<\"+\"", "<\" + \"", "\\u003C", "<"] {
        for target in ["app.report = ", "item(0).report =\n  "] {
            let script =
                format!("<script>{target}{}\n;go();</script>", json().replace('<', escape));
            assert_eq!(reduce(page(&script)).ok().out, format!("{TITLE}\ndivides\n"), "{escape}");
        }
    }
}

#[test]
fn an_older_page_has_its_report_in_a_script_beside_it() {
    for script in ["bind-mutation-test-report.js", "report.js"] {
        let folder = Folder::new()
            .with("index.html", page(&format!("<script src=\"{script}\"></script>")))
            .with(script, format!("{OLD_TARGET}.report = {};", json()));
        for input in ["index.html", script] {
            assert_eq!(folder.run(&["reduce", input]).ok().out, format!("{TITLE}\ndivides\n"));
        }
        folder.guards("index.html", script);
    }
}

#[test]
fn a_page_without_a_whole_report_is_refused() {
    reduce(page("<table></table>")).refuses(&["holds no Stryker report", "mutation.json"]);
    let whole = page(&format!("<script>app.report = {};</script>", json()));
    reduce(&whole[..whole.len() - 40]).refuses(&["line 4", "ends too early"]);
}

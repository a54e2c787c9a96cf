//! Opens a page in headless Chromium, and uses it as a person would.

use std::process::Command;

use serde_json::Value;

use crate::run::Folder;

/// A script sees the page as `page`, and has these.
const HELPERS: &str = r#"
    const all = (selector) => [...page.querySelectorAll(selector)];
    const texts = (selector) => all(selector).map((node) => node.textContent);
    const click = (selector) => page.querySelector(selector).click();
    const enter = (selector, value) => {
        const field = Object.assign(page.querySelector(selector), { value });
        for (const kind of ["input", "change"]) field.dispatchEvent(new Event(kind));
    };
"#;

const FLAGS: [&str; 11] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--allow-file-access-from-files",
    "--enable-logging=stderr",
    "--dump-dom",
];

/// What `script` returns, run on the folder's `page` in a window of this width. Fails if anything
/// reaches the console: a script's error, or an attempt to load something.
pub fn browse(folder: &Folder, page: &str, width: u32, script: &str) -> Value {
    // In a frame the page stays as it was written, and may be narrower than a headless window.
    let driver = format!(
        r#"<!doctype html><meta charset="utf-8"><output></output>
        <iframe src="{page}" width="{width}" height="800"></iframe>
        <script>onload = () => {{
            const page = frames[0].document;
            {HELPERS}
            const bytes = new TextEncoder().encode(JSON.stringify((() => {{ {script} }})()));
            document.querySelector("output").textContent = `[${{bytes}}]`;
        }};</script>"#
    );
    std::fs::write(folder.path("driver.html"), driver).unwrap();
    let output = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()))
        .args(FLAGS)
        .args(is_root(folder).then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", folder.path("profile").display()))
        .arg(folder.path("driver.html"))
        .output()
        .expect("scripts/install/chromium provides a browser");
    let [dom, log] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success() && !log.contains("CONSOLE"), "{log}");
    let bytes = dom.split_once("<output>").unwrap().1.split_once("</output>").unwrap().0;
    serde_json::from_slice(&serde_json::from_str::<Vec<u8>>(bytes).expect(&log)).unwrap()
}

/// Chromium's sandbox refuses to start for root.
fn is_root(folder: &Folder) -> bool {
    std::os::unix::fs::MetadataExt::uid(&folder.root().metadata().unwrap()) == 0
}

//! Runs the tests of `tests/browser`, which work the pages in Chromium.

use std::process::Command;

use crate::harness::{Run, binary, repository, say_skipped};

#[test]
fn the_pages_work_in_a_browser() {
    let names = std::env::var("CHROMIUM")
        .into_iter()
        .chain(["chromium", "chromium-browser", "google-chrome"].map(String::from));
    let folders: Vec<_> = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
    let chromium =
        names.into_iter().find_map(|name| folders.iter().map(|it| it.join(&name)).find(|path| path.is_file()));
    let imports = Command::new("python3").args(["-c", "import playwright, axe_playwright_python"]).output();
    let Some(chromium) = chromium.filter(|_| imports.is_ok_and(|output| output.status.success())) else {
        return say_skipped("the pages need Chromium, and Python with the packages of .ci/requirements.txt");
    };
    let mut tests = Command::new("python3");
    tests.arg(repository("tests/browser/test_pages.py")).env("FSMITH", binary()).env("CHROMIUM", chromium);
    let run = Run::from(tests.output().unwrap());
    assert!(run.status == Some(0), "{}", run.stderr);
}

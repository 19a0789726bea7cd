//! Runs the tests of `python/tests` on the module that this build has made, so that nothing is built twice.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const MODULE: &str = if cfg!(windows) { "_native.pyd" } else { "_native.abi3.so" };
const HAS_REQUIREMENTS: &str = "import sys, pytest, numpy; assert sys.version_info >= (3, 10)";
const REMEDY: &str = "in a virtual environment, run `pip install -r python/tests/requirements.txt`";

/// Written directly, since the test runner hides what `eprintln` prints.
fn say(line: &str) {
    let _ = writeln!(std::io::stderr(), "{line}");
}

#[test]
fn the_python_package_passes_its_tests() {
    if !Command::new(PYTHON).args(["-c", HAS_REQUIREMENTS]).output().is_ok_and(|output| output.status.success()) {
        return say(&format!(
            "skipped: the Python package's tests need Python 3.10 or later with pytest and NumPy; {REMEDY}"
        ));
    }
    let (root, staged) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."), tempfile::tempdir().unwrap());
    let package = staged.path().join("fsmith");
    fs::create_dir(&package).unwrap();
    for source in fs::read_dir(root.join("python/fsmith")).unwrap().map(|entry| entry.unwrap().path()) {
        if source.extension().is_some_and(|extension| ["py", "pyi", "typed"].iter().any(|own| extension == *own)) {
            fs::copy(&source, package.join(source.file_name().unwrap())).unwrap();
        }
    }
    let library = std::env::current_exe().unwrap().with_file_name(format!("{DLL_PREFIX}_native{DLL_SUFFIX}"));
    fs::copy(library, package.join(MODULE)).unwrap();

    let mut pytest = Command::new(PYTHON);
    pytest.args(["-m", "pytest", "-q", "-rfEs", "-p", "no:cacheprovider"]).current_dir(root);
    let output = pytest.env("PYTHONPATH", staged.path()).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{printed}{}", String::from_utf8_lossy(&output.stderr));
    for skipped in printed.lines().filter_map(|line| line.strip_prefix("SKIPPED ")) {
        let remedy = if skipped.contains("'torch'") { "run `pip install torch`" } else { REMEDY };
        say(&format!("skipped: {skipped}; {remedy}"));
    }
}

//! The binary away from the repository. This test also makes `cargo test` build it, which the workspace's `tests` need.

use std::process::Command;

#[test]
fn the_main_job_runs_in_an_empty_folder() {
    let folder = tempfile::tempdir().unwrap();
    for line in [
        "generate --tomita 4 --training-set -o sample.csv --save-target target.json",
        "learn sample.csv -o machine.json -o machine.svg",
        "diff machine.json target.json",
    ] {
        let output =
            Command::new(env!("CARGO_BIN_EXE_fsmith")).args(line.split(' ')).current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{line}: {output:?}");
    }
    assert!(std::fs::read_to_string(folder.path().join("machine.svg")).unwrap().contains("<svg"));
}

//! Runs every `console` block of the README and the manual, and compares the output with what the page shows.
//!
//! A page's commands share a scratch folder with copies of `examples/` and `configs/`. In shown output, `...` stands for
//! any text. After `<!-- needs: COMMAND -->`, the rest of a page is skipped if that command fails.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::harness::{Folder, binary, repository, say_skipped};

/// Each command with the output shown under it.
fn commands(page: &str) -> Vec<(String, String)> {
    let mut commands: Vec<(String, String)> = Vec::new();
    for block in page.split("```console\n").skip(1) {
        for line in block.lines().take_while(|line| *line != "```") {
            match (line.strip_prefix("$ "), commands.last_mut()) {
                (Some(command), _) => commands.push((command.to_owned(), String::new())),
                (None, Some((command, _))) if command.ends_with('\\') => *command += &format!("\n{line}"),
                (None, Some((_, shown))) => *shown += &format!("{line}\n"),
                (None, None) => panic!("a console block must begin with a command, not {line:?}"),
            }
        }
    }
    commands
}

/// The page up to the first need that this computer does not meet.
fn runnable(page: &Path) -> String {
    let text = fs::read_to_string(page).unwrap();
    let mut needs = text.match_indices("<!-- needs: ").map(|(at, mark)| (at, &text[at + mark.len()..]));
    let unmet = needs.find(|(_, rest)| {
        let need = rest.split_once(" -->").unwrap().0;
        let is_met = Command::new("bash").args(["-c", need]).output().unwrap().status.success();
        if !is_met {
            say_skipped(&format!("the rest of {} needs `{need}`", page.display()));
        }
        !is_met
    });
    text[..unmet.map_or(text.len(), |(at, _)| at)].to_owned()
}

fn matches(shown: &str, printed: &str) -> bool {
    let [shown, printed] = [shown, printed].map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "));
    let parts: Vec<&str> = shown.split("...").map(str::trim).collect();
    let [first, middle @ .., last] = parts.as_slice() else { return shown == printed };
    let rest = middle.iter().fold(printed.strip_prefix(first), |rest, part| Some(rest?.split_once(part)?.1));
    rest.is_some_and(|rest| rest.ends_with(last))
}

fn faults(page: &Path) -> Vec<String> {
    let folder = Folder::new();
    let copied =
        Command::new("cp").arg("-r").args(["examples", "configs"].map(repository)).arg(folder.path("")).status();
    assert!(copied.unwrap().success());
    let path = format!("{}:{}", binary().parent().unwrap().display(), std::env::var("PATH").unwrap());
    let fault = |(command, shown): (String, String)| {
        let mut shell = Command::new("bash");
        shell.arg("-c").arg(format!("exec 2>&1; {command}")).current_dir(folder.path("")).env("PATH", &path);
        let output = shell.output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        let as_shown = if shown.is_empty() { output.status.success() } else { matches(&shown, &printed) };
        let ended_well = matches!(output.status.code(), Some(0 | 1 | 3)) || shown.contains("error:");
        (!as_shown || !ended_well).then(|| format!("{}: $ {command}\n{printed}but it shows\n{shown}", page.display()))
    };
    commands(&runnable(page)).into_iter().filter_map(fault).collect()
}

#[test]
fn every_command_prints_what_its_page_shows() {
    let manual = fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = manual.chain([repository("README.md")]).filter(|page| page.extension().is_some_and(|it| it == "md"));
    let faults: Vec<String> = pages.flat_map(|page| faults(&page)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn shown_output_must_match_but_for_dots() {
    assert!(matches("a\n...\nd\n", "a\nb\nc\nd\n") && matches("took ... s", "took 1.5 s"));
    assert!(!matches("a\n...\nd\n", "a\nb\n") && !matches("a\n", "a\nb\n"));
}

#[test]
fn every_command_has_an_example_in_its_help() {
    let (folder, mut waiting, mut seen) = (Folder::new(), vec![String::new()], 0);
    while let Some(command) = waiting.pop() {
        let help = folder.run(&format!("{command} --help")).succeeds().stdout;
        let listed =
            help.split("Commands:\n").skip(1).flat_map(|list| list.lines().take_while(|line| !line.is_empty()));
        let names = listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next());
        waiting.extend(names.filter(|name| *name != "help").map(|name| format!("{command} {name}")));
        assert!(help.contains("Example") && help.contains(&format!("fsmith{command} ")), "{command}: {help}");
        seen += 1;
    }
    assert!(seen > 20);
}

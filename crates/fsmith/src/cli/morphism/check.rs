//! `fsmith morphism check`.

use anyhow::Result;
use morphism::{CheckSettings, Class, Conflict, Pairs, Verdict};
use serde_json::json;

use super::{SearchFlags, output};
use crate::cli::summary::counted;
use crate::cli::{Console, Status};

/// Lines of a conflict that are quoted. The JSON lists them all.
const LINES_SHOWN: usize = 20;
const CHARACTERS_SHOWN: usize = 80;

/// Find a morphism that gives every pair, or prove that there is none
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  fsmith morphism check pairs.tsv --window 3 -o rules.json

Exit status: 0 there is one, 1 there is none, 3 time ran out.")]
pub struct Args {
    #[command(flatten)]
    search: SearchFlags,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let SearchFlags { source, class, window, time, output: files } = &self.search;
        let pairs = self.search.pairs(console)?;
        let mut settings = CheckSettings::default();
        (settings.class, settings.window) = (*class, *window);
        let spinner = console.progress(None);
        let verdict =
            morphism::check(&pairs, &settings, &console.budget(Some(*time))).map_err(|it| source.blame(it))?;
        drop(spinner);

        let (status, text, object) = match verdict {
            Verdict::Consistent(found) => {
                output::save(&found, files)?;
                let rules = if files.is_empty() { output::table(&found) } else { String::new() };
                let (count, all) = (counted(found.rules().len(), "rule"), counted(pairs.len(), "pair"));
                let text =
                    format!("{rules}Consistent: a morphism of the class {class}, with {count}, gives all {all}.");
                (Status::Done, text, json!({ "consistent": true, "morphism": output::json(&found) }))
            }
            Verdict::Inconsistent(conflict) => {
                let Conflict { lines, irreducible, .. } = &conflict;
                let object =
                    json!({ "consistent": false, "morphism": null, "lines": lines, "irreducible": irreducible });
                (Status::No, explain(&conflict, &pairs, *class, &source.pairs.display().to_string()), object)
            }
            Verdict::Undecided => (
                Status::Undecided,
                "Undecided: time ran out. Give more --time, or try `fit --method local`.".to_owned(),
                json!({ "consistent": null, "morphism": null }),
            ),
        };
        if console.json() { console.print_json(&object) } else { console.print(text) }?;
        Ok(status)
    }
}

fn explain(conflict: &Conflict, pairs: &Pairs, class: Class, file: &str) -> String {
    let blamed: Vec<_> = conflict.lines.iter().filter_map(|&line| pairs.on_line(line)).collect();
    let cause = match blamed[..] {
        [pair] if !class.output_lengths(pair.input.len()).contains(&pair.output.len()) => {
            let fault = if pair.output.len() > pair.input.len() { "long" } else { "short" };
            let (input, output) = (counted(pair.input.len(), "input symbol"), pair.output.len());
            format!("This output is too {fault} for the class: {input} cannot give {output}")
        }
        [_] => "This line cannot hold, even alone".to_owned(),
        _ if conflict.irreducible => format!("These {} lines cannot all hold, though any fewer can", blamed.len()),
        _ => format!("These {} lines cannot all hold", blamed.len()),
    };
    let mut lines = vec![format!("Inconsistent: no morphism of the class {class} gives every pair."), cause + ":"];
    for &pair in blamed.iter().take(LINES_SHOWN) {
        let (input, output) = pairs.written(pair);
        lines.push(format!("  {file}:{}: {input:.CHARACTERS_SHOWN$} → {output:.CHARACTERS_SHOWN$}", pair.line));
    }
    if blamed.len() > LINES_SHOWN {
        lines.push(format!("  and {} more, which --json lists", blamed.len() - LINES_SHOWN));
    }
    lines.push("`fsmith morphism fit` finds the morphism that comes closest.".to_owned());
    lines.join("\n")
}

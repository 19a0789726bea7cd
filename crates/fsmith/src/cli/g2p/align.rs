//! `fsmith g2p align`.

use std::io::Write;

use anyhow::Result;
use g2p::{Alignment, Link};
use serde::Serialize;

use super::{LexiconFlags, read_lexicon};
use crate::cli::{Console, Status};

const AFTER_HELP: &str = "\
Each line has a word and then, between tabs, each of its letters with a colon and that letter's phones.

Example:
  fsmith g2p align lexicon.tsv";

/// Print which letter gives which phones in each entry of a dictionary
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    #[command(flatten)]
    source: LexiconFlags,
}

#[derive(Serialize)]
struct Record<'a> {
    word: &'a str,
    letters: Vec<Link<'a>>,
}

#[derive(Serialize)]
struct Records<'a> {
    entries: Vec<Record<'a>>,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let settings = self.source.settings(console)?;
        let lexicon = read_lexicon(console, &self.source.lexicon)?;
        let alignment = Alignment::learn(&lexicon, &settings)?;
        let entries = lexicon.entries().iter().zip(alignment.entries());
        let records = entries.map(|(entry, letters)| Record { word: entry.word(), letters });
        if console.json() {
            console.print_json(&Records { entries: records.collect() })?;
            return Ok(Status::Done);
        }
        let mut out = console.lines();
        for Record { word, letters } in records {
            write!(out, "{word}")?;
            for Link { letter, phones, .. } in letters {
                write!(out, "\t{letter}:{}", phones.join(" "))?;
            }
            writeln!(out)?;
        }
        out.flush()?;
        Ok(Status::Done)
    }
}

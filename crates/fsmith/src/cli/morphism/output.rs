//! A morphism on the terminal, in JSON output, and in files.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use automata::MachineFormat;
use base::{FileError, files};
use morphism::Morphism;
use serde_json::Value;

use crate::cli::flags;

const SYMBOL_TABLES: [&str; 2] = ["isyms", "osyms"];

fn is_att(path: &Path) -> bool {
    matches!(MachineFormat::from_path(path), Ok(MachineFormat::Att))
}

pub fn check_writable(outputs: &[PathBuf], input: &Path) -> Result<()> {
    for output in outputs {
        ensure!(
            matches!(MachineFormat::from_path(output), Ok(MachineFormat::Json | MachineFormat::Att) | Err(_)),
            "{}: a morphism has no such form; end the name in .json or .att",
            output.display()
        );
        let tables = SYMBOL_TABLES.iter().filter(|_| is_att(output)).map(|table| output.with_extension(table));
        for path in tables.chain([output.clone()]) {
            flags::check_not_an_input(&path, [input])?;
            files::check_writable(&path)?;
        }
    }
    Ok(())
}

/// Tries every output, even after one has failed.
pub fn save(morphism: &Morphism, outputs: &[PathBuf]) -> Result<(), FileError> {
    let save_one = |path: &PathBuf| {
        if !is_att(path) {
            return files::write(path, morphism.to_json());
        }
        let att = morphism.to_att();
        files::write(&path.with_extension(SYMBOL_TABLES[0]), att.input_symbols)?;
        files::write(&path.with_extension(SYMBOL_TABLES[1]), att.output_symbols)?;
        files::write(path, att.transducer)
    };
    let written: Vec<_> = outputs.iter().map(save_one).collect();
    written.into_iter().collect()
}

/// An object from each window to the list of its output symbols.
pub fn json(morphism: &Morphism) -> Value {
    morphism.named_rules().collect()
}

/// One rule on each line.
pub fn table(morphism: &Morphism) -> String {
    let line = |(window, image): (String, Vec<&str>)| {
        format!("{window} → {}\n", if image.is_empty() { "ε".to_owned() } else { image.join(" ") })
    };
    morphism.named_rules().map(line).collect()
}

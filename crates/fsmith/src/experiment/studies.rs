//! The list of kinds of experiment.

use anyhow::{Result, bail};

use super::study::{Prepared, prepare};

type Preparer = fn(toml::Table) -> Result<Prepared>;

const STUDIES: &[(&str, Preparer)] = &[
    ("learn", prepare::<super::learning::Learning>),
    ("hints", prepare::<super::hints::Hints>),
    ("tomita", prepare::<super::paper::Start>),
    ("bounds", prepare::<super::paper::Bounds>),
    ("clause-ratio", prepare::<super::morphism::ClauseRatio>),
    ("local-search", prepare::<super::morphism::LocalSearch>),
    ("padding", prepare::<super::morphism::Padding>),
];

pub(super) fn named(name: &str) -> Result<Preparer> {
    let Some(&(_, preparer)) = STUDIES.iter().find(|(known, _)| *known == name) else {
        let names: Vec<&str> = STUDIES.iter().map(|&(name, _)| name).collect();
        bail!("there is no study {name:?}; choose one of {}", names.join(", "));
    };
    Ok(preparer)
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::experiment::study::Run;

    /// Declared columns are what a config is checked against, so one that is missing would refuse a sound config.
    #[test]
    fn every_study_declares_the_columns_of_its_rows() {
        let measures = ["clusters", "states", "histogram", "lengths", "certificate"];
        let tomita = measures.map(|measure| format!("language = 1\nr2bf.epochs = 200\nmeasure = '{measure}'"));
        let tomita =
            tomita.iter().filter(|_| cfg!(feature = "neural")).map(|parameters| ("tomita", parameters.as_str()));
        let cases = [
            (
                "learn",
                "settings.rounds = 1\ndata = { source = 'random', states = 2, symbols = 2, strings = 9, max_length = 5 }",
            ),
            ("hints", "states = 2\nstrings = 9\nknown = 0.5\nsettings.rounds = 1"),
            ("bounds", "rho = 0.1\nfan_in = 2"),
            ("clause-ratio", "variables = 3\nratio = 1.0"),
            ("local-search", "letters = 2\noutputs = 2\npairs = 2\ncorrupted = 0.0"),
            ("padding", "size = 6\nplace = 'end'"),
        ];
        assert_eq!(cases.len() + 1, STUDIES.len());
        for (name, parameters) in cases.into_iter().chain(tomita) {
            let (study, budget) = (named(name).unwrap()(parameters.parse().unwrap()).unwrap(), &Default::default());
            let mut run =
                Run { seed: 0, budget, config_folder: Path::new("."), rows: Vec::new(), files: Default::default() };
            (study.work)(&mut run).unwrap();
            let undeclared: Vec<_> = run
                .rows
                .iter()
                .flat_map(|row| row.keys())
                .filter(|key| !study.columns.contains(&key.as_str()))
                .collect();
            assert!(!run.rows.is_empty() && undeclared.is_empty(), "{name}: {undeclared:?}");
        }
    }
}

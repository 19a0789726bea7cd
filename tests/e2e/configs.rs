//! The files in `configs/` say what the defaults in Rust say.

use fsmith::base::{Encoding, Text};
use fsmith::{Settings, g2p, r2bf, read_config};

use crate::harness::repository;

fn text(path: &str) -> Text {
    Text::read(repository(path), Encoding::default()).unwrap()
}

#[test]
fn the_shipped_configs_hold_the_defaults() {
    assert_eq!(Settings::from_toml(&text("configs/default.toml")), Ok(Settings::default()));
    assert_eq!(Settings::from_toml(&text("configs/paper.toml")).unwrap().r2bf, r2bf::Settings::paper());
    assert_eq!(read_config(&text("configs/g2p.toml"), g2p::Settings::check), Ok(g2p::Settings::default()));
}

#[test]
fn a_config_of_version_1_with_every_key_still_loads() {
    let settings = Settings::from_toml(&text("tests/formats/config-v1.toml")).unwrap();
    assert_eq!((settings.max_states, settings.r2bf.neurons), (Some(20), Some(32)));
}

//! Logs in every form, gzipped or not. The first byte picks the options.
#![no_main]

use std::io::Cursor;

use fsmith::automata::SampleFormat;
use fsmith::base::{Budget, Text};
use fsmith::logs::{Model, ReadOptions, Settings, Source, learn};

/// Longer logs are only read, which keeps the runs quick.
const MOST_LEARNED: usize = 6;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, bytes)) = bytes.split_first() else { return };
    let mut options = ReadOptions::default();
    match choice {
        b'o' => options.order_column = Some("at".into()),
        b'l' => options.lifecycle = true,
        b'p' => options.pattern = Some(r"id=(?<id>\w+)".into()),
        b'm' => options.pattern = Some(r"(?<message>.*?) (?<id>\S*)$".into()),
        b'n' => options.format = Some(SampleFormat::Lines),
        _ => {}
    }
    let read = |model| Source::new("fuzz", Cursor::new(bytes.to_vec()), Default::default())?.read(&options, model);
    let Ok((log, _)) = read(None) else { return };
    assert_eq!(log.traces().map(<[_]>::len).sum::<usize>(), log.event_count());
    if !(1..=MOST_LEARNED).contains(&log.event_count()) {
        return;
    }
    let mut settings = Settings::default();
    settings.rounds = Some(1);
    let model = learn(&log, &settings, &Budget::unlimited(), &|_| {}).expect("a small log gives a model").model;
    assert_eq!(Model::from_json(&Text::new("written", model.to_json())).as_ref(), Ok(&model));
    if let Ok((again, _)) = read(Some(&model)) {
        assert!(model.score(&again).iter().all(|score| score.bits.is_finite()));
    }
});

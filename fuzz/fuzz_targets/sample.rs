//! Samples in every form. The first byte picks the options.
#![no_main]

use fsmith::automata::{Kind, SampleFormat, SampleOptions, read_sample, write_sample};
use fsmith::base::{Split, Text};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, bytes)) = bytes.split_first() else { return };
    let mut options = SampleOptions::default();
    match choice {
        b'a' => options.format = Some(SampleFormat::Abbadingo),
        b's' => options.format = Some(SampleFormat::Stamina),
        b't' => options.format = Some(SampleFormat::Tsv),
        b'e' => options.format = Some(SampleFormat::Events),
        b'r' => options.format = Some(SampleFormat::Traces),
        b'm' => options.kind = Some(Kind::Moore),
        b'c' => options.symbols = Some(Split::Chars),
        b'p' => (options.string_column, options.label_column) = (Some("2".into()), Some("1".into())),
        _ => {}
    }
    let Ok((sample, _)) = read_sample(&fsmith_fuzz::text(bytes), &options) else { return };
    let Ok(written) = write_sample(&sample, SampleFormat::Csv) else { return };
    let mut options = SampleOptions::default();
    (options.kind, options.symbols) = (Some(sample.signature().kind()), Some(sample.signature().split()));
    let (back, _) =
        read_sample(&Text::new("written", written.as_str()), &options).expect("what is written can be read");
    assert_eq!(write_sample(&back, SampleFormat::Csv), Ok(written));
});

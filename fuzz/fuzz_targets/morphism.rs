//! Morphism files. One that opens must print, run, and read back as it is written.
#![no_main]

use fsmith::base::Text;
use fsmith::morphism::{Morphism, Pairs};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(morphism) = Morphism::from_json(&fsmith_fuzz::text(bytes)) else { return };
    let pairs = Pairs::parse(&Text::new("pairs", "ace\ta s e\nca\tk a\n"), Default::default()).expect("they are pairs");
    let _ = (morphism.named_rules().count(), fsmith::morphism::verify(&morphism, &pairs));
    let written = morphism.to_json();
    assert_eq!(Morphism::from_json(&Text::new("written", &*written)).expect("it can be read").to_json(), written);
});

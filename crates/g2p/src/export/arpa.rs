//! The joint n-grams as an ARPA file.

use std::f64::consts::LN_10;
use std::fmt::Write;

use crate::inventory::{Graphone, Inventory};
use crate::ngram::Forward;

/// What ARPA files give as the log probability of the start, which is never predicted.
const NEVER: f64 = -99.0;

/// A letter or a phone, with the marks that Phonetisaurus reserves written as in `<U+005F>`.
pub fn escaped(name: &str) -> String {
    let is_reserved =
        |character: char| character.is_whitespace() || character.is_control() || "_|}".contains(character);
    name.chars().map(|own| if is_reserved(own) { format!("<U+{:04X}>", u32::from(own)) } else { own.into() }).collect()
}

fn token(inventory: &Inventory, graphone: Graphone) -> String {
    let phones: Vec<String> = inventory.phone_names(inventory.sound(graphone)).into_iter().map(escaped).collect();
    format!(
        "{}}}{}",
        escaped(inventory.letter_name(graphone)),
        if phones.is_empty() { "_".into() } else { phones.join("|") }
    )
}

pub fn write(ngrams: &Forward, inventory: &Inventory) -> String {
    let names: Vec<String> = (0..ngrams.boundary()).map(|graphone| token(inventory, graphone)).collect();
    // For each order, its lines and their number.
    let mut orders: Vec<(String, usize)> = Vec::new();
    let mut add = |tokens: &[Graphone], start: &str, log_probability: f64, back_off: Option<f64>| {
        orders.resize(orders.len().max(tokens.len()), Default::default());
        let (text, count) = &mut orders[tokens.len() - 1];
        let _ = write!(text, "{log_probability:.6}");
        for (place, &token) in tokens.iter().enumerate() {
            let (gap, boundary) = if place == 0 { ("\t", start) } else { (" ", "</s>") };
            text.extend([gap, names.get(usize::from(token)).map_or(boundary, String::as_str)]);
        }
        let _ = back_off.map(|cost| write!(text, "\t{:.6}", 0.0 - cost / LN_10));
        text.push('\n');
        *count += 1;
    };
    ngrams.each_ngram(|tokens, cost, back_off| {
        if tokens == [ngrams.boundary()] {
            add(tokens, "</s>", 0.0 - cost / LN_10, None);
            add(tokens, "<s>", NEVER, back_off);
        } else {
            add(tokens, "<s>", 0.0 - cost / LN_10, back_off);
        }
    });
    let mut file = "\n\\data\\\n".to_owned();
    (1..).zip(&orders).for_each(|(order, (_, count))| file += &format!("ngram {order}={count}\n"));
    (1..).zip(orders).for_each(|(order, (lines, _))| file.extend([&*format!("\n\\{order}-grams:\n"), &lines]));
    file + "\n\\end\\\n"
}

//! The morphism file: versioned JSON with one rule a line.

use std::fmt;

use base::stored::Format;
use base::{Alphabet, FileError, Split, Text};
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Cell, Morphism, Width};

const FORMAT: Format = Format::new("fsmith-morphism", 1);

#[derive(Serialize, Deserialize)]
struct MorphismFile {
    symbols: Split,
    window: Width,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    padding: Option<String>,
    rules: Rules,
}

/// A JSON object that keeps its order and its repeated keys, which a map would drop.
struct Rules(Vec<(String, String)>);

impl Serialize for Rules {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(window, image)| (window, image)))
    }
}

impl<'de> Deserialize<'de> for Rules {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Rules {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object that gives each window its image")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some(rule) = entries.next_entry()? {
            self.0.push(rule);
        }
        Ok(self)
    }
}

impl Morphism {
    /// Whether `text` claims to hold a morphism.
    #[doc(hidden)]
    pub fn recognises(text: &Text) -> bool {
        FORMAT.is_claimed_by(text)
    }

    /// The text of a morphism file. Symbols that no rule mentions are not stored.
    pub fn to_json(&self) -> String {
        FORMAT.to_json(&MorphismFile {
            symbols: self.split(),
            window: self.width(),
            padding: (self.width() > Width::ONE).then(|| self.padding().to_owned()),
            rules: Rules(self.named_rules().map(|(window, image)| (window, image.join(" "))).collect()),
        })
    }

    /// Reads a morphism file, and checks each rule as [`insert`](Self::insert) does.
    pub fn from_json(text: &Text) -> Result<Self, FileError> {
        let MorphismFile { symbols: split, window: width, padding, rules: Rules(rules) } = FORMAT.from_json(text)?;
        let blame = |window: &str, cause: &dyn fmt::Display| {
            let error = text.file_error(format!("in the rule for {window:?}: {cause}"), "mend or delete that rule");
            match text.content().rfind(&format!("{}:", serde_json::Value::from(window))) {
                Some(offset) => error.at_line(text.line_at(offset)),
                None => error,
            }
        };
        let (mut inputs, mut outputs) = (Alphabet::default(), Alphabet::default());
        let mut numbered = Vec::new();
        for (name, image) in &rules {
            let cell = |name| (Some(name) != padding.as_deref()).then(|| inputs.intern(name)).transpose();
            let window: Result<Vec<Cell>, _> = split.tokens(name).map(cell).collect();
            let image: Result<Vec<_>, _> = image.split_whitespace().map(|name| outputs.intern(name)).collect();
            numbered.push(window.and_then(|window| Ok((name, window, image?))).map_err(|error| blame(name, &error))?);
        }
        let mut morphism =
            Self::new(inputs, outputs, split, width).map_err(|error| text.file_error(error, "rename the symbol"))?;
        for (name, window, image) in numbered {
            morphism.insert(&window, &image).map_err(|error| blame(name, &error))?;
        }
        Ok(morphism)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::pairs;
    use crate::{CheckSettings, Verdict, check, verify};

    fn load(rules: &str) -> Result<Morphism, FileError> {
        let head = r##"{"format": "fsmith-morphism", "version": 1, "symbols": "chars", "window": 3, "padding": "#","##;
        Morphism::from_json(&Text::new("m.json", format!("{head}\n\"rules\": {{\n{rules}\n}}}}")))
    }

    #[test]
    fn a_file_gives_back_its_rules_even_if_inputs_look_like_padding() {
        let pairs = pairs(&[("#_\"", "x \\"), ("#", "x")]);
        for cells in [1, 3, 5] {
            let settings = CheckSettings { window: Width::new(cells).unwrap(), ..CheckSettings::default() };
            let Ok(Verdict::Consistent(found)) = check(&pairs, &settings, &base::Budget::unlimited()) else { panic!() };
            let loaded = Morphism::from_json(&Text::new("m.json", found.to_json())).unwrap();
            assert_eq!(verify(&loaded, &pairs), Ok(()));
            assert_eq!(loaded.to_json(), found.to_json());
        }
    }

    #[test]
    fn a_bad_rule_is_refused_with_its_line() {
        assert_eq!(load(r##""#a#": "x y z""##).unwrap().translate("a").unwrap(), ["x", "y", "z"]);
        for (rule, cause) in
            [(r##""#a#": "y""##, "two rules"), (r#""ab": "y""#, "3 places"), (r#""a#a": """#, "middle")]
        {
            let error = load(&format!("\"#a#\": \"x\",\n{rule}")).unwrap_err();
            assert!(error.line == Some(4) && error.cause.contains(cause), "{error}");
        }
    }
}

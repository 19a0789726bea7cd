//! The parts of a page, and its HTML. Users' text enters it only through [`escape_markup`] and as JSON.

use std::path::Path;

use automata::{Graph, escape_markup};
use serde::Serialize;

use super::listing::{Listing, Words};
use super::machine::{MachineData, picture};

/// The page may fetch nothing, whatever a symbol's name holds.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
const SCRIPTS: [&str; 6] = [
    include_str!("script/machine.js"),
    include_str!("script/widgets.js"),
    include_str!("script/picture.js"),
    include_str!("script/panel.js"),
    include_str!("script/listings.js"),
    include_str!("script/main.js"),
];

/// What is serialised is the script's data.
#[derive(Default, Serialize)]
pub struct Page {
    #[serde(skip)]
    title: String,
    /// Large figures, each with what it means.
    #[serde(skip)]
    pub figures: Vec<(String, String)>,
    #[serde(skip)]
    summary: String,
    #[serde(skip)]
    pictures: Vec<String>,
    machines: Vec<MachineData>,
    pub listings: Vec<Listing>,
    #[serde(flatten)]
    pub words: Words,
    /// HTML that ends the page.
    #[serde(skip)]
    pub appendix: String,
}

impl Page {
    /// `summary` is what the command prints, and may name settings.
    pub fn new(title: String, summary: &str) -> Self {
        let summary = base::spell_settings(summary, |key, _| (key == "json").then(|| "the JSON result".to_owned()));
        Self { title, summary: summary.to_string(), ..Self::default() }
    }

    /// The page about a file that holds one machine of this `kind`.
    pub fn of_file(kind: &str, path: &str, graph: Graph) -> Self {
        let (machine, name) = (graph.machine, file_name(path));
        let mut page = Self::new(format!("The {kind} in {name}"), "");
        let sizes = [(machine.state_count(), "states"), (machine.signature().inputs().len(), "inputs")];
        page.figures = sizes.map(|(size, what)| (size.to_string(), what.to_owned())).into();
        page.add_machine(name, graph);
        page
    }

    /// Gives the machine's data, for its caller to add to.
    pub fn add_machine(&mut self, name: &str, graph: Graph) -> &mut MachineData {
        self.pictures.push(picture(graph));
        self.machines.push_mut(MachineData::of(name, graph))
    }

    pub fn html(&self) -> String {
        let title = escape_markup(&self.title);
        let tile = |(figure, meaning): &(String, String)| {
            format!("<div><b>{}</b>{}</div>", escape_markup(figure), escape_markup(meaning))
        };
        let tiles: String = self.figures.iter().map(tile).collect();
        let sentences: String =
            self.summary.lines().map(|line| format!("<p>{}</p>", escape_markup(line.trim()))).collect();
        let frame = |picture| {
            format!(
                "<div class=\"picture\" tabindex=\"0\" role=\"group\" aria-label=\"Picture\" hidden>{picture}</div>"
            )
        };
        let pictures = self.pictures.iter().map(frame).collect::<String>().replacen(" hidden>", ">", 1);
        let (before, after) = include_str!("explorer.html").split_once("<!-- pictures -->").unwrap_or_default();
        format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
             <title>{title}</title>\n<style>\n{}</style>\n</head>\n<body>\n<main>\n<h1>{title}</h1>\n\
             <div class=\"figures\">{tiles}</div>\n<div class=\"summary\">{sentences}</div>\n\
             {before}{pictures}{after}<div id=\"listings\"></div>\n{}</main>\n\
             <script type=\"application/json\" id=\"data\">{}</script>\n\
             <script>\n\"use strict\";\n{}</script>\n</body>\n</html>\n",
            include_str!("style.css"),
            self.appendix,
            self.data(),
            SCRIPTS.join("\n"),
        )
    }

    /// No name can close the script element if it has no `<`. JSON leaves some control characters as they are.
    fn data(&self) -> String {
        let json = serde_json::to_string(self).expect("names, numbers and lists of them are always JSON");
        let mut text = String::with_capacity(json.len());
        for character in json.chars() {
            match character == '<' || character.is_control() {
                true => text += &format!("\\u{:04x}", u32::from(character)),
                false => text.push(character),
            }
        }
        text
    }
}

/// A file's name without its folders, which are no business of the page's readers.
pub fn file_name(path: &str) -> &str {
    Path::new(path).file_name().and_then(|name| name.to_str()).unwrap_or(path)
}

/// What stands in the place of a picture that cannot be drawn.
pub fn no_picture(cause: impl std::fmt::Display) -> String {
    format!("<p>There is no picture: {}.</p>", escape_markup(&cause.to_string()))
}

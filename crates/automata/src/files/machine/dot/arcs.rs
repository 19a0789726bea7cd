//! The arcs that an arrow's label stands for. People stack them in lines, and list them with commas.

use base::FileError;
use rustc_hash::FxHashSet;

use super::NAME_IT_VERBATIM;
use super::label::Label;
use super::read::{Arrow, Dialect, Reader};
use crate::Kind;

/// One of the arcs that an arrow stands for.
pub struct Arc<'a> {
    pub arrow: &'a Arrow<'a>,
    pub input: String,
    pub output: Option<String>,
}

impl Reader<'_> {
    pub fn arcs<'a>(&mut self, arrows: &'a [Arrow], kind: Kind) -> Result<Vec<Arc<'a>>, FileError> {
        let (mut arcs, mut first_list) = (Vec::new(), None);
        for arrow in arrows {
            if self.is_verbatim() {
                arcs.push(self.arc(arrow, &arrow.label, kind)?);
                continue;
            }
            let lines = arrow.label.lines();
            match &lines[..] {
                [] => return Err(self.no_input(arrow.line)),
                [inputs, output] if kind == Kind::Mealy && arrow.label.is_html && !inputs.has_output() => {
                    arcs.push(Arc { arrow, input: inputs.text(), output: Some(output.text()) });
                    continue;
                }
                _ => {}
            }
            for line in &lines {
                let pairs = line.listed_pairs().filter(|_| kind == Kind::Mealy && self.dialect == Dialect::Foreign);
                first_list = first_list.or(pairs.as_ref().map(|_| arrow));
                for label in pairs.as_deref().unwrap_or(std::slice::from_ref(line)) {
                    arcs.push(self.arc(arrow, label, kind)?);
                }
            }
        }
        if let Some(arrow) = first_list {
            let message = format!("{:?} is read as several arcs; if it is one, {NAME_IT_VERBATIM}", arrow.label.text());
            self.warnings.push(self.text.warning(arrow.line, message));
        }
        if self.is_verbatim() { Ok(arcs) } else { self.tidied(arcs) }
    }

    fn arc<'a>(&self, arrow: &'a Arrow, label: &Label, kind: Kind) -> Result<Arc<'a>, FileError> {
        if kind != Kind::Mealy {
            return Ok(Arc { arrow, input: label.text(), output: None });
        }
        let [input, output] = label.halves().ok_or_else(|| {
            let remedy = "label it input/output or, if this is no Mealy machine, name its kind with `kind=`";
            self.text.error(arrow.line, "this edge has no output", remedy)
        })?;
        Ok(Arc { arrow, input, output: Some(output) })
    }

    /// The arcs with their names trimmed, and with an arc for each member of a list of inputs.
    fn tidied<'a>(&mut self, arcs: Vec<Arc<'a>>) -> Result<Vec<Arc<'a>>, FileError> {
        // LearnLib's HTML labels list inputs as `a | b`.
        let arcs = for_each_input(&arcs, |arc| match arc.arrow.label.is_html {
            true => arc.input.split(" | ").collect(),
            false => vec![&arc.input],
        });
        if let Some(arc) = arcs.iter().find(|arc| arc.input.is_empty()) {
            return Err(self.no_input(arc.arrow.line));
        }
        if let Some(arc) = arcs.iter().find(|arc| self.dialect == Dialect::Foreign && matches!(&*arc.input, "ε" | "ϵ"))
        {
            let message = format!("{} is read as a symbol, since every arc of a machine takes an input", arc.input);
            self.warnings.push(self.text.warning(arc.arrow.line, message));
        }
        Ok(self.split_lists(arcs))
    }

    /// People write `a,b` for two arcs, but a comma may be part of a symbol. It is taken as a list only where some
    /// member labels another edge alone, and no state would then have two arcs on one input.
    fn split_lists<'a>(&mut self, arcs: Vec<Arc<'a>>) -> Vec<Arc<'a>> {
        let Some(listing) = arcs.iter().find(|arc| members(&arc.input).len() > 1) else { return arcs };
        let whole: FxHashSet<&str> = arcs.iter().map(|arc| arc.input.as_str()).collect();
        let is_known = arcs
            .iter()
            .any(|arc| members(&arc.input).iter().any(|member| *member != arc.input && whole.contains(member)));
        let mut seen = FxHashSet::default();
        let is_list = is_known
            && arcs.iter().all(|arc| members(&arc.input).into_iter().all(|one| seen.insert((arc.arrow.ends[0], one))));
        let message = match is_list {
            true => format!("{:?} is read as several symbols; if it is one, {NAME_IT_VERBATIM}", listing.input),
            false => format!("{:?} is read as one symbol; for several, write an edge for each", listing.input),
        };
        self.warnings.push(self.text.warning(listing.arrow.line, message));
        if is_list { for_each_input(&arcs, |arc| members(&arc.input)) } else { arcs }
    }
}

/// An arc, with trimmed names, for each of the `inputs` of each of `arcs`.
fn for_each_input<'a>(arcs: &[Arc<'a>], inputs: impl for<'b> Fn(&'b Arc) -> Vec<&'b str>) -> Vec<Arc<'a>> {
    let mut split = Vec::with_capacity(arcs.len());
    for arc in arcs {
        let output = || arc.output.as_ref().map(|output| output.trim().to_owned());
        let with_input = |input: &str| Arc { arrow: arc.arrow, input: input.trim().to_owned(), output: output() };
        split.extend(inputs(arc).into_iter().map(with_input));
    }
    split
}

fn members(input: &str) -> Vec<&str> {
    let members: Vec<&str> = input.split(',').map(str::trim).collect();
    if input.contains(['(', '[', '{']) || members.contains(&"") { vec![input] } else { members }
}

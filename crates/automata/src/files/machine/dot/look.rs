//! The few attributes of a node or an edge that matter to a machine.

use super::token::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Single,
    Double,
    Record,
    /// Text with no outline.
    Bare,
    Point,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Outlines {
    AsShape,
    One,
    Several,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Solid,
    Dashed,
    Invisible,
}

/// Where an edge has its arrowheads.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Forward,
    Back,
    Both,
}

/// What a node or an edge looks like. An attribute that was never set is None.
#[derive(Clone, Copy, Default)]
pub struct Look<'a> {
    pub label: Option<Value<'a>>,
    /// The label as it is meant, where `label` had to be bent to suit Graphviz or LearnLib.
    pub exact_label: Option<Value<'a>>,
    pub xlabel: Option<Value<'a>>,
    /// Edges with the same ends and the same key are one edge.
    pub key: Option<Value<'a>>,
    shape: Option<Shape>,
    outlines: Option<Outlines>,
    style: Option<Style>,
    direction: Option<Direction>,
}

impl<'a> Look<'a> {
    pub fn set(&mut self, key: &str, value: Value<'a>) {
        let word = || value.raw().trim().to_ascii_lowercase();
        match key.to_ascii_lowercase().as_str() {
            "label" => self.label = Some(value),
            "exact_label" => self.exact_label = Some(value),
            "xlabel" => self.xlabel = Some(value),
            "key" => self.key = Some(value),
            "shape" => {
                self.shape = Some(match word().as_str() {
                    "doublecircle" | "doubleoctagon" | "tripleoctagon" => Shape::Double,
                    "record" | "mrecord" => Shape::Record,
                    "none" | "plain" | "plaintext" => Shape::Bare,
                    "point" => Shape::Point,
                    _ => Shape::Single,
                })
            }
            "peripheries" => {
                self.outlines = Some(match word().parse::<f64>() {
                    Ok(2.0..) => Outlines::Several,
                    Ok(_) => Outlines::One,
                    Err(_) => Outlines::AsShape,
                })
            }
            "style" => {
                self.style = Some(match word() {
                    styles if styles.contains("invis") => Style::Invisible,
                    styles if styles.contains("dashed") => Style::Dashed,
                    _ => Style::Solid,
                })
            }
            "dir" => {
                self.direction = Some(match word().as_str() {
                    "back" => Direction::Back,
                    "both" => Direction::Both,
                    _ => Direction::Forward,
                })
            }
            _ => {}
        }
    }

    /// These attributes, with those of `earlier` where they are not set.
    pub fn over(self, earlier: Self) -> Self {
        Self {
            label: self.label.or(earlier.label),
            exact_label: self.exact_label.or(earlier.exact_label),
            xlabel: self.xlabel.or(earlier.xlabel),
            key: self.key.or(earlier.key),
            shape: self.shape.or(earlier.shape),
            outlines: self.outlines.or(earlier.outlines),
            style: self.style.or(earlier.style),
            direction: self.direction.or(earlier.direction),
        }
    }

    pub fn is_double(&self) -> bool {
        match self.outlines {
            None | Some(Outlines::AsShape) => self.shape == Some(Shape::Double),
            Some(outlines) => outlines == Outlines::Several,
        }
    }

    pub fn is_record(&self) -> bool {
        self.shape == Some(Shape::Record)
    }

    pub fn is_dashed(&self) -> bool {
        self.style == Some(Style::Dashed)
    }

    pub fn is_invisible(&self) -> bool {
        self.style == Some(Style::Invisible)
    }

    /// Whether a node has no outline of the kind that a state has.
    pub fn is_bare(&self) -> bool {
        self.is_invisible() || matches!(self.shape, Some(Shape::Bare | Shape::Point))
    }

    /// Whether a node shows nothing, or only a dot.
    pub fn is_blank(&self) -> bool {
        self.is_bare() && (self.shape != Some(Shape::Bare) || self.label.is_some_and(is_empty))
    }

    /// The text on an edge, if it has any. Graphviz places only an `xlabel` on edges with square corners.
    pub fn caption(&self) -> Option<Value<'a>> {
        [self.label, self.xlabel].into_iter().flatten().find(|&value| !is_empty(value))
    }

    /// The source and target of each arrow that an edge between `ends` shows.
    pub fn arrows(&self, [tail, head]: [usize; 2]) -> impl Iterator<Item = [usize; 2]> + use<> {
        let direction = self.direction.unwrap_or(Direction::Forward);
        let forward = (direction != Direction::Back).then_some([tail, head]);
        forward.into_iter().chain((direction != Direction::Forward).then_some([head, tail]))
    }
}

fn is_empty(value: Value) -> bool {
    value.raw().trim().is_empty()
}

//! Regular expressions that simplify themselves as they are built, in the syntax that most engines share.
//!
//! The rules are identities of Kleene algebra, applied only at the top, so a join looks at few parts and shares the rest.

use std::fmt::{self, Display, Formatter, Write};
use std::rc::Rc;

/// The characters that a line of a text file cannot hold.
pub const CODED: [char; 3] = ['\0', '\n', '\r'];
/// The largest count that POSIX promises, and the most parts in a block that gets one.
const MOST_COUNTED: usize = 255;
const LONGEST_BLOCK: usize = 8;

/// A shared expression. The size comes first, so that most comparisons end there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expression(Rc<(usize, Form)>);

#[derive(Debug, PartialEq, Eq)]
enum Form {
    /// Any one of these symbol spellings, which are sorted.
    Symbols(Vec<Rc<str>>),
    /// A symbol of a spaced string ends here.
    Boundary,
    /// With no parts, the empty string.
    Sequence(Vec<Expression>),
    Choice(Vec<Expression>),
    Repeat {
        body: Expression,
        may_skip: bool,
        may_repeat: bool,
    },
}

impl Expression {
    fn new(form: Form) -> Self {
        let sum = |parts: &[Self]| parts.iter().fold(0, |sum: usize, part| sum.saturating_add(part.size()));
        let size = match &form {
            Form::Symbols(names) => symbols_text(names).len(),
            Form::Boundary => 5,
            Form::Sequence(parts) => sum(parts),
            Form::Choice(parts) => sum(parts).saturating_add(parts.len() + 1),
            Form::Repeat { body, .. } => body.size().saturating_add(if body.is_atom() { 1 } else { 3 }),
        };
        Self(Rc::new((size, form)))
    }

    /// The empty string.
    pub fn empty() -> Self {
        Self::new(Form::Sequence(Vec::new()))
    }

    /// Any one of the spellings. If `is_spaced`, a space or the end of the string must follow.
    pub fn symbols(mut spellings: Vec<Rc<str>>, is_spaced: bool) -> Self {
        spellings.sort();
        spellings.dedup();
        let symbols = Self::new(Form::Symbols(spellings));
        if is_spaced { symbols.then(&Self::new(Form::Boundary)) } else { symbols }
    }

    /// About how many characters it takes to write.
    pub fn size(&self) -> usize {
        self.0.0
    }

    fn form(&self) -> &Form {
        &self.0.1
    }

    fn parts(&self) -> &[Self] {
        if let Form::Sequence(parts) = self.form() { parts } else { std::slice::from_ref(self) }
    }

    fn sequence(parts: &[Self]) -> Self {
        if let [only] = parts { only.clone() } else { Self::new(Form::Sequence(parts.to_vec())) }
    }

    fn starred_body(&self) -> Option<&Self> {
        if let Form::Repeat { body, may_skip: true, may_repeat: true } = self.form() { Some(body) } else { None }
    }

    fn repeat(&self, may_skip: bool, may_repeat: bool) -> Self {
        match self.form() {
            Form::Sequence(parts) if parts.is_empty() => self.clone(),
            Form::Repeat { body, may_skip: skips, may_repeat: repeats } => {
                body.repeat(may_skip || *skips, may_repeat || *repeats)
            }
            _ => Self::new(Form::Repeat { body: self.clone(), may_skip, may_repeat }),
        }
    }

    /// Any number of this.
    pub fn star(&self) -> Self {
        self.repeat(true, true)
    }

    /// This, then `next`. Both `xx*` and `x*x` become `x+`.
    pub fn then(&self, next: &Self) -> Self {
        let (mut parts, mut rest) = (self.parts().to_vec(), next.parts());
        if let Some(body) = rest.first().and_then(Self::starred_body).filter(|body| parts.ends_with(body.parts())) {
            parts.truncate(parts.len() - body.parts().len());
            parts.push(body.repeat(false, true));
            rest = &rest[1..];
        } else if let Some(body) =
            self.parts().last().and_then(Self::starred_body).filter(|body| rest.starts_with(body.parts()))
        {
            parts.pop();
            parts.push(body.repeat(false, true));
            rest = &rest[body.parts().len()..];
        }
        parts.extend_from_slice(rest);
        Self::sequence(&parts)
    }

    /// This or `other`. Alternatives that start or end alike share that part.
    pub fn or(&self, other: &Self) -> Self {
        let (mut options, mut may_skip) = self.options();
        let (others, other_may_skip) = other.options();
        may_skip |= other_may_skip;
        for new in others {
            match options.iter().enumerate().find_map(|(index, old)| Some((index, old.joined(&new)?))) {
                Some((index, joined)) => options[index] = joined,
                None => options.push(new),
            }
        }
        let choice = if options.len() > 1 { Self::new(Form::Choice(options)) } else { Self::sequence(&options) };
        if may_skip { choice.repeat(true, false) } else { choice }
    }

    /// The alternatives, and whether the empty string is one more.
    fn options(&self) -> (Vec<Self>, bool) {
        match self.form() {
            Form::Sequence(parts) if parts.is_empty() => (Vec::new(), true),
            Form::Choice(options) => (options.clone(), false),
            Form::Repeat { body, may_skip: true, may_repeat: false } => (body.options().0, true),
            _ => (vec![self.clone()], false),
        }
    }

    /// One expression for two alternatives, if they have something in common.
    fn joined(&self, other: &Self) -> Option<Self> {
        if let (Form::Symbols(first), Form::Symbols(second)) = (self.form(), other.form()) {
            return Some(Self::symbols([first.as_slice(), second].concat(), false));
        }
        let (first, second) = (self.parts(), other.parts());
        let head = first.iter().zip(second).take_while(|(one, another)| one == another).count();
        let tail = first[head..]
            .iter()
            .rev()
            .zip(second[head..].iter().rev())
            .take_while(|(one, another)| one == another)
            .count();
        (head + tail > 0).then(|| {
            let [one, another] = [first, second].map(|parts| Self::sequence(&parts[head..parts.len() - tail]));
            Self::sequence(&first[..head]).then(&one.or(&another)).then(&Self::sequence(&first[first.len() - tail..]))
        })
    }

    /// Itself as a run of one set of symbols, if it is that.
    fn as_count(&self) -> Option<Count<'_>> {
        match self.form() {
            Form::Symbols(_) if self.is_atom() => Some(Count { body: self, least: 1, most: Some(1) }),
            Form::Sequence(parts) => {
                let (first, rest) = parts.split_first()?;
                rest.iter().try_fold(first.as_count()?, |count, part| count.then(part.as_count()?))
            }
            Form::Repeat { body, may_skip, may_repeat } => {
                let count = body.as_count().filter(|count| count.least <= 1)?;
                Some(Count {
                    least: if *may_skip { 0 } else { count.least },
                    most: count.most.filter(|_| !may_repeat),
                    ..count
                })
            }
            _ => None,
        }
    }

    /// Whether a repeat may follow it with no brackets.
    fn is_atom(&self) -> bool {
        match self.form() {
            Form::Symbols(names) => names.len() > 1 || is_one_byte(&names[0]),
            Form::Boundary | Form::Choice(_) => true,
            Form::Sequence(_) | Form::Repeat { .. } => false,
        }
    }
}

impl Display for Expression {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(counted) = self.as_count().and_then(|count| count.text()) {
            return f.write_str(&counted);
        }
        match self.form() {
            Form::Symbols(names) => f.write_str(&symbols_text(names)),
            Form::Boundary => f.write_str("( |$)"),
            Form::Sequence(parts) => f.write_str(&sequence_text(parts)),
            Form::Choice(options) => {
                for (index, option) in options.iter().enumerate() {
                    write!(f, "{}{option}", if index == 0 { '(' } else { '|' })?;
                }
                f.write_char(')')
            }
            Form::Repeat { body, may_skip, may_repeat } => {
                if body.is_atom() { body.fmt(f) } else { write!(f, "({body})") }?;
                f.write_char(if !may_repeat {
                    '?'
                } else if *may_skip {
                    '*'
                } else {
                    '+'
                })
            }
        }
    }
}

/// Whether a name is one character even to an engine that works in bytes, as grep does in the C locale.
fn is_one_byte(name: &str) -> bool {
    name.len() == 1
}

/// A set of symbols, some number of times.
#[derive(Clone, Copy)]
struct Count<'a> {
    body: &'a Expression,
    least: usize,
    most: Option<usize>,
}

impl Count<'_> {
    fn then(self, next: Self) -> Option<Self> {
        let most = self.most.zip(next.most).map(|(own, more)| own + more);
        (self.body == next.body).then_some(Self { least: self.least + next.least, most, ..self })
    }

    /// With braces, unless a plainer way says the same.
    fn text(self) -> Option<String> {
        let Form::Symbols(names) = self.body.form() else { return None };
        let body = symbols_text(names);
        let bounds = match (self.least, self.most) {
            (least, most) if most.unwrap_or(least) > MOST_COUNTED => return None,
            (0 | 1, None | Some(1)) => return None,
            (least, Some(most)) if least == most => (body.len() * least > body.len() + 3).then(|| least.to_string())?,
            (least, Some(most)) => format!("{least},{most}"),
            (least, None) => format!("{least},"),
        };
        Some(format!("{body}{{{bounds}}}"))
    }
}

/// Parts in a row, with a count for each run of one set of symbols and for each block that comes three times or more.
fn sequence_text(mut parts: &[Expression]) -> String {
    let mut text = String::new();
    while let [first, rest @ ..] = parts {
        let run = rest.iter().scan(first.as_count(), |count, part| {
            *count = (*count)?.then(part.as_count()?);
            *count
        });
        let counted = (2..).zip(run).last().and_then(|(length, count)| Some((length, count.text()?)));
        let repeated = || {
            let copies = |size: usize| {
                parts.chunks(size).take(MOST_COUNTED).take_while(|block| *block == &parts[..size]).count()
            };
            let is_compound = |size: usize| size > 1 || matches!(first.form(), Form::Choice(_));
            let size =
                (1..=(parts.len() / 3).min(LONGEST_BLOCK)).find(|&size| is_compound(size) && copies(size) >= 3)?;
            let block = sequence_text(&parts[..size]);
            Some((
                size * copies(size),
                format!("{}{{{}}}", if size == 1 { block } else { format!("({block})") }, copies(size)),
            ))
        };
        let (length, written) = counted.or_else(repeated).unwrap_or_else(|| (1, first.to_string()));
        text.push_str(&written);
        parts = &parts[length..];
    }
    text
}

/// Only ASCII goes in a class, and none of the marks that engines escape differently there. A hyphen stands last.
fn symbols_text(names: &[Rc<str>]) -> String {
    let is_plain = |name: &&Rc<str>| {
        names.len() > 1 && is_one_byte(name) && name.chars().all(|it| it.is_ascii_graphic() && !"[]\\^".contains(it))
    };
    let (mut plain, mut others): (Vec<_>, Vec<_>) = names.iter().partition(is_plain);
    if plain.len() == 1 {
        (plain, others) = (Vec::new(), names.iter().collect());
    }
    let mut plain: Vec<char> = plain.iter().flat_map(|name| name.chars()).collect();
    plain.sort_by_key(|&character| (character == '-', !character.is_alphanumeric(), character.is_numeric(), character));
    let run_text = |run: &[char]| match run {
        [first, _, _, .., last] => format!("{first}-{last}"),
        _ => run.iter().collect(),
    };
    let is_run = |first: &char, second: &char| {
        *first as u32 + 1 == *second as u32 && first.is_alphanumeric() && second.is_alphanumeric()
    };
    let class = (!plain.is_empty()).then(|| format!("[{}]", plain.chunk_by(is_run).map(run_text).collect::<String>()));
    let options: Vec<String> = class.into_iter().chain(others.iter().map(|name| escaped(name))).collect();
    if options.len() > 1 { format!("({})", options.join("|")) } else { options.concat() }
}

/// grep knows no codes, so a tab and its like stand as they are.
fn escaped(name: &str) -> String {
    let piece = |character: char| match character {
        '\\' | '.' | '+' | '*' | '?' | '(' | ')' | '|' | '[' | ']' | '{' | '}' | '^' | '$' => format!("\\{character}"),
        _ if CODED.contains(&character) => format!("\\x{:02x}", character as u32),
        _ => character.to_string(),
    };
    name.chars().map(piece).collect()
}

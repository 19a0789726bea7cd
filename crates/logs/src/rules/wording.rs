//! Rules as sentences.

use base::{Alphabet, Symbol};

use super::{Relation, Rule};

fn quoted(events: &Alphabet, event: u16) -> String {
    format!("{:?}", events.name(Symbol::new(usize::from(event))))
}

impl Rule {
    /// What every trace has, as in `as many "close" as "open"`.
    pub fn sentence(&self, events: &Alphabet) -> String {
        let side = |sign: i16| self.terms.iter().filter(move |term| term.1.signum() == sign);
        let list = |sign: i16| {
            let names: Vec<String> = side(sign).map(|term| quoted(events, term.0)).collect();
            match names.split_last() {
                Some((last, others @ [_, ..])) => format!("{} and {last} together", others.join(", ")),
                _ => names.concat(),
            }
        };
        let sum = |sign: i16, constant: i64| {
            let term = |&(event, weight): &(u16, i16)| match weight.unsigned_abs() {
                1 => quoted(events, event),
                weight => format!("{weight} × {}", quoted(events, event)),
            };
            let parts: Vec<String> = side(sign).map(term).chain((constant > 0).then(|| constant.to_string())).collect();
            if parts.is_empty() { "0".to_owned() } else { parts.join(" + ") }
        };
        let (is_plain, constant) = (self.terms.iter().all(|term| term.1.unsigned_abs() == 1), i64::from(self.constant));
        let (more, fewer) = (list(1), list(-1));
        let claim = match (self.relation, constant) {
            (Relation::Equal, _) if is_plain && fewer.is_empty() => format!("exactly {constant} of {more}"),
            (Relation::AtMost, _) if is_plain && fewer.is_empty() => format!("at most {constant} of {more}"),
            (Relation::AtMost, _) if is_plain && more.is_empty() => format!("at least {} of {fewer}", -constant),
            (Relation::Equal, 0) if is_plain => format!("as many {more} as {fewer}"),
            (Relation::Equal, 1..) if is_plain => format!("{constant} more {more} than {fewer}"),
            (Relation::Equal, _) if is_plain => format!("{} more {fewer} than {more}", -constant),
            (Relation::AtMost, 0) if is_plain => format!("no more {more} than {fewer}"),
            (relation, _) => {
                let sign = if relation == Relation::Equal { '=' } else { '≤' };
                format!("counts such that {} {sign} {}", sum(1, -constant), sum(-1, constant))
            }
        };
        claim + &self.unless.map(|event| format!(", unless {} occurs", quoted(events, event))).unwrap_or_default()
    }

    /// The counts that the rule is about, as in `1 of "close" and 2 of "open"`.
    pub fn tally(&self, events: &Alphabet, counts: &[u32]) -> String {
        let parts =
            self.terms.iter().map(|&(event, _)| format!("{} of {}", counts[usize::from(event)], quoted(events, event)));
        parts.collect::<Vec<_>>().join(" and ")
    }
}

#[test]
fn each_shape_of_rule_has_its_sentence() {
    let events = Alphabet::new(["a", "b", "c"]).unwrap();
    let cases: [(&[(u16, i16)], _, _, _); 7] = [
        (&[(0, 1)], Relation::Equal, 3, "exactly 3 of a"),
        (&[(0, -1)], Relation::AtMost, -2, "at least 2 of a"),
        (&[(0, 1), (1, -1)], Relation::AtMost, 0, "no more a than b"),
        (&[(0, 1), (1, -1), (2, -1)], Relation::Equal, 0, "as many a as b and c together"),
        (&[(0, 1), (1, -1)], Relation::Equal, -1, "1 more b than a"),
        (&[(0, 1), (1, -2)], Relation::Equal, 1, "counts such that a = 2 × b + 1"),
        (&[(0, 2), (1, -1)], Relation::Equal, -1, "counts such that 2 × a + 1 = b"),
    ];
    for (terms, relation, constant, expected) in cases {
        assert_eq!(Rule::new(terms.to_vec(), relation, constant).sentence(&events).replace('"', ""), expected);
    }
}

//! Reading DIMACS CNF.

use base::{FileError, Text, Warning};

use super::Formula;
use crate::limits;

const HEADER: &str = "start the formula with `p cnf VARIABLES CLAUSES`";

impl Formula {
    /// Reads DIMACS CNF. A `%` ends the file, as in SATLIB. A header whose counts are wrong gives a warning.
    pub fn parse(text: &Text) -> Result<(Self, Vec<Warning>), FileError> {
        let lines = text.filled_lines().map(|(number, line)| (number, line.trim()));
        let mut lines = lines.filter(|(_, line)| !line.starts_with(['c', 'C'])).take_while(|it| !it.1.starts_with('%'));
        let (header_line, header) = lines.next().ok_or_else(|| text.file_error("it holds no formula", HEADER))?;
        let [variables, claimed] =
            counts(header).ok_or_else(|| text.error(header_line, "this is no header", HEADER))?;

        let (mut clauses, mut clause, mut last_line, mut highest) = (Vec::new(), Vec::new(), header_line, 0);
        for (number, word) in lines.flat_map(|(number, line)| line.split_whitespace().map(move |word| (number, word))) {
            let literal: i64 = word.parse().map_err(|_| {
                let start: String = word.chars().take(20).collect();
                text.error(
                    number,
                    format!("{start:?} is not a literal"),
                    "write whole numbers, and 0 after each clause",
                )
            })?;
            (last_line, highest) = (number, highest.max(literal.unsigned_abs()));
            limits::VARIABLE_NUMBER.check(highest as usize).map_err(|error| text.limit_error(number, error))?;
            match literal {
                0 => clauses.push(std::mem::take(&mut clause)),
                _ => clause.push(literal as i32),
            }
            // Each clause needs at least one symbol, so a formula too large to reduce is refused as it is read.
            let size = clauses.len().max(clause.len());
            limits::REDUCTION_SYMBOLS.check(size).map_err(|error| text.limit_error(number, error))?;
        }
        if !clause.is_empty() {
            return Err(text.error(
                last_line,
                "the last clause has no closing 0",
                "add it, unless the file is cut off",
            ));
        }
        if clauses.is_empty() {
            return Err(text.error(header_line, "no clause follows the header", "write one on each line, ending in 0"));
        }
        let found = clauses.len();
        let mut warnings = Vec::new();
        if found as u64 != claimed {
            warnings
                .push(text.warning(header_line, format!("the header says {claimed} clauses; all {found} were read")));
        }
        if highest > variables {
            let message = format!("the header says {variables} variables, but variable {highest} occurs");
            warnings.push(text.warning(header_line, message));
        }
        Ok((Self::new(clauses).map_err(|error| text.file_error(error, "correct the formula"))?, warnings))
    }
}

fn counts(header: &str) -> Option<[u64; 2]> {
    match header.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
        ["p", "cnf", variables, clauses] => Some([variables.parse().ok()?, clauses.parse().ok()?]),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(content: &str) -> Result<(Formula, Vec<Warning>), FileError> {
        Formula::parse(&Text::new("f.cnf", content))
    }

    #[test]
    fn satlibs_closing_lines_are_not_an_empty_clause() {
        let (formula, warnings) = parse("c two clauses\np cnf 3  2 \n 1 -2\n3 0 -1 0\n%\n0\n").unwrap();
        assert_eq!((formula.clauses(), warnings), (&[vec![1, -2, 3], vec![-1]][..], vec![]));
    }

    #[test]
    fn a_malformed_formula_gives_its_line() {
        for (content, line) in
            [("1 2 0", 1), ("p cnf 2 1\n\n1 x 0", 3), ("p cnf 2 2\n1 0\n2", 3), ("p cnf 1 1\n9999999999 0", 2)]
        {
            assert_eq!(parse(content).unwrap_err().line, Some(line), "{content}");
        }
        assert_eq!(parse("p cnf 1 100000000000000\n1 2 0").unwrap().1.len(), 2);
    }
}

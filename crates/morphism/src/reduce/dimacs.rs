//! Reading DIMACS CNF.

use base::{FileError, Text, Warning};

use super::Formula;
use crate::limits;

const HEADER: &str = "start the formula with `p cnf VARIABLES CLAUSES`";

impl Formula {
    /// Reads DIMACS CNF. A `%` ends the clauses, as in SATLIB. A header whose counts are wrong gives a warning.
    ///
    /// The last clause needs no closing 0 if it completes the header's count.
    pub fn parse(text: &Text) -> Result<(Self, Vec<Warning>), FileError> {
        let lines = text.filled_lines().map(|(number, line)| (number, line.trim()));
        let mut lines = lines.filter(|(_, line)| !line.starts_with(['c', 'C'])).skip_while(|it| it.1.starts_with('%'));
        let (header_line, header) = lines.next().ok_or_else(|| text.file_error("it holds no formula", HEADER))?;
        let [variables, claimed] = counts(header).map_err(|cause| text.error(header_line, cause, HEADER))?;
        let lines = lines.take_while(|(_, line)| !line.starts_with('%'));

        let (mut clauses, mut clause, mut last_line, mut highest) = (Vec::new(), Vec::new(), header_line, 0);
        for (number, word) in lines.flat_map(|(number, line)| words(line).map(move |word| (number, word))) {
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
        let mut warnings = Vec::new();
        if !clause.is_empty() {
            clauses.push(clause);
            if clauses.len() as u64 != claimed {
                let cause = format!(
                    "the last clause has no closing 0, and it is clause {} where the header says {claimed}",
                    clauses.len()
                );
                return Err(text.error(last_line, cause, "end each clause with 0, and check that the file is whole"));
            }
        } else if (clauses.len() as u64).checked_sub(1) == Some(claimed)
            && clauses.pop_if(|last| last.is_empty()).is_some()
        {
            let message = "this 0 follows all the clauses that the header counts, so it is not read as an empty clause";
            warnings.push(text.warning(last_line, message));
        }
        if clauses.is_empty() {
            return Err(text.error(header_line, "no clause follows the header", "write one on each line, ending in 0"));
        }
        let found = clauses.len();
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

/// The words of a line, up to a comment. Solvers allow one to start anywhere.
fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split_whitespace().take_while(|&word| word != "c")
}

fn counts(header: &str) -> Result<[u64; 2], String> {
    match words(&header.to_lowercase()).collect::<Vec<_>>()[..] {
        ["p", "cnf", variables, clauses] => match (variables.parse(), clauses.parse()) {
            (Ok(variables), Ok(clauses)) => Ok([variables, clauses]),
            _ => Err("this header's counts are not whole numbers".to_owned()),
        },
        ["p", form, ..] if form != "cnf" => {
            Err(format!("this is a problem of the form {form:?}, and only cnf is read"))
        }
        _ => Err("this is no header".to_owned()),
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
    fn the_headers_count_settles_where_the_clauses_end() {
        for (content, warned) in [
            (include_str!("../../../../tests/cases/last-clause-open.cnf"), 0),
            ("% made today\np cnf 3 2 c small\n1 -2 3 0 c the first\n-1 2 3\n0\n", 0),
            ("p cnf 3 2\n1 -2 3 0\n-1 2 3 0\n0\n", 1),
        ] {
            let (formula, warnings) = parse(content).unwrap();
            assert_eq!((formula.clauses(), warnings.len()), (&[vec![1, -2, 3], vec![-1, 2, 3]][..], warned));
        }
        assert_eq!(parse("p cnf 1 2\n1 0\n0\n").unwrap().0.clauses(), [vec![1], vec![]]);
        assert!(parse("p wcnf 1 1\n5 1 0\n").unwrap_err().cause.contains("wcnf"));
    }

    #[test]
    fn a_malformed_formula_gives_its_line() {
        for (content, line) in
            [("1 2 0", 1), ("p cnf 2 1\n\n1 x 0", 3), ("p cnf 2 3\n1 0\n2", 3), ("p cnf 1 1\n9999999999 0", 2)]
        {
            assert_eq!(parse(content).unwrap_err().line, Some(line), "{content}");
        }
        assert_eq!(parse("p cnf 1 100000000000000\n1 2 0").unwrap().1.len(), 2);
    }
}

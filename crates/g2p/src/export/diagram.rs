//! Decision diagrams over a run of letters. Equal functions are one node, so they can be told equal by their numbers.

use base::LimitError;
use base::limits::Limit;
use rustc_hash::FxHashMap;

pub const REMEDY: &str = "train with `window=5`, or with fewer `max_rules=`";
/// Those that are tried, which bounds time as well as memory.
const BRANCHES: Limit = Limit::new(50_000_000, "branches in the decision diagram of exported rules", REMEDY);

/// A function of the cells to come. Below [`FIRST_TEST`] it is that constant.
pub type Node = u32;
const FIRST_TEST: Node = 1 << 16;
pub const NO: Node = 0;
pub const YES: Node = 1;

/// A cell is a letter's number, or the number of letters for the padding beyond the word.
pub struct Diagrams {
    pub padding: usize,
    branches: Vec<Node>,
    tried: usize,
    numbers: FxHashMap<Box<[Node]>, Node>,
    conjunctions: FxHashMap<[Node; 2], Node>,
}

pub fn is_constant(node: Node) -> bool {
    node < FIRST_TEST
}

impl Diagrams {
    pub fn new(letters: usize) -> Self {
        Self {
            padding: letters,
            branches: Vec::new(),
            tried: 0,
            numbers: FxHashMap::default(),
            conjunctions: FxHashMap::default(),
        }
    }

    /// What is left of a function once the next cell is known.
    pub fn after(&self, node: Node, cell: usize) -> Node {
        node.checked_sub(FIRST_TEST).map_or(node, |test| self.branches[test as usize * (self.padding + 1) + cell])
    }

    /// The function that is `branch(cell)` after each cell.
    pub fn test(
        &mut self,
        mut branch: impl FnMut(&mut Self, usize) -> Result<Node, LimitError>,
    ) -> Result<Node, LimitError> {
        let branches: Box<[Node]> = (0..=self.padding).map(|cell| branch(self, cell)).collect::<Result<_, _>>()?;
        self.tried += branches.len();
        BRANCHES.check(self.tried)?;
        if is_constant(branches[0]) && branches.iter().all(|&branch| branch == branches[0]) {
            return Ok(branches[0]);
        }
        let next = FIRST_TEST + self.numbers.len() as Node;
        Ok(*self.numbers.entry(branches).or_insert_with_key(|branches| {
            self.branches.extend_from_slice(branches);
            next
        }))
    }

    /// Of two functions whose values are [`NO`] and [`YES`].
    pub fn both(&mut self, first: Node, second: Node) -> Result<Node, LimitError> {
        let key @ [low, high] = [first.min(second), first.max(second)];
        if is_constant(low) || low == high {
            return Ok(if low == NO { NO } else { high });
        }
        if let Some(&known) = self.conjunctions.get(&key) {
            return Ok(known);
        }
        let node = self.test(|all, cell| all.both(all.after(low, cell), all.after(high, cell)))?;
        self.conjunctions.insert(key, node);
        Ok(node)
    }

    /// Each value that a function takes, with the condition under which it does.
    pub fn cases(
        &mut self,
        node: Node,
        known: &mut FxHashMap<Node, Vec<[Node; 2]>>,
    ) -> Result<Vec<[Node; 2]>, LimitError> {
        if is_constant(node) {
            return Ok(vec![[node, YES]]);
        }
        if let Some(cases) = known.get(&node) {
            return Ok(cases.clone());
        }
        let below =
            (0..=self.padding).map(|cell| self.cases(self.after(node, cell), known)).collect::<Result<Vec<_>, _>>()?;
        let mut values: Vec<Node> = below.iter().flatten().map(|[value, _]| *value).collect();
        values.sort_unstable();
        values.dedup();
        let condition =
            |cell: usize, value: Node| below[cell].iter().find(|case| case[0] == value).map_or(NO, |case| case[1]);
        let case = |value: Node| Ok([value, self.test(|_, cell| Ok(condition(cell, value)))?]);
        let cases: Vec<[Node; 2]> = values.into_iter().map(case).collect::<Result<_, LimitError>>()?;
        known.insert(node, cases.clone());
        Ok(cases)
    }
}

//! A transducer while it is being learned. Arcs may be missing, and every output is a part of some example's.

use base::Symbol;

/// An input with its output, or what is left of both after some arcs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rest<'a> {
    pub input: &'a [Symbol],
    pub output: &'a [Symbol],
    /// How often the pair is listed.
    pub weight: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arc<'a> {
    pub to: usize,
    pub writes: &'a [Symbol],
}

/// The start is state 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Draft<'a> {
    pub symbols: usize,
    /// At `state × symbols + symbol`.
    pub arcs: Vec<Option<Arc<'a>>>,
    /// What each state writes at the end of the input.
    pub endings: Vec<&'a [Symbol]>,
}

/// Outputs are a few symbols long, which a plain loop compares faster than a call would.
#[inline]
pub fn shared_length(first: &[Symbol], second: &[Symbol]) -> usize {
    first.iter().zip(second).take_while(|(a, b)| a == b).count()
}

impl<'a> Draft<'a> {
    /// One state with no arcs.
    pub fn blank(symbols: usize) -> Self {
        Self { symbols, arcs: vec![None; symbols], endings: vec![&[]] }
    }

    pub fn states(&self) -> usize {
        self.endings.len()
    }

    pub fn add_state(&mut self) -> usize {
        self.arcs.resize(self.arcs.len() + self.symbols, None);
        self.endings.push(&[]);
        self.states() - 1
    }

    pub fn drop_last_state(&mut self) {
        self.endings.pop();
        self.arcs.truncate(self.states() * self.symbols);
    }

    pub fn row(&self, state: usize) -> &[Option<Arc<'a>>] {
        &self.arcs[state * self.symbols..][..self.symbols]
    }

    /// Follows `rest` from `state` until its input ends or its next arc is missing or is `stop`. None if an arc on the
    /// way writes something else.
    #[inline]
    pub fn follow(&self, mut state: usize, mut rest: Rest<'a>, stop: Option<usize>) -> Option<(usize, Rest<'a>)> {
        while let [symbol, input @ ..] = rest.input {
            let number = state * self.symbols + symbol.index();
            let Some(Arc { to, writes }) = self.arcs[number].filter(|_| stop != Some(number)) else { break };
            if shared_length(writes, rest.output) < writes.len() {
                return None;
            }
            (state, rest.input, rest.output) = (to, input, &rest.output[writes.len()..]);
        }
        Some((state, rest))
    }

    pub fn gives(&self, pair: Rest<'a>) -> bool {
        self.follow(0, pair, None)
            .is_some_and(|(state, rest)| rest.input.is_empty() && rest.output == self.endings[state])
    }

    /// Shows `visit` the number of each arc that `input` takes, and of the missing one that stops it, if one does.
    /// Otherwise it gives the last state.
    #[inline]
    pub fn walk(&self, input: &[Symbol], mut visit: impl FnMut(usize)) -> Option<usize> {
        input.iter().try_fold(0, |state, symbol| {
            let number = state * self.symbols + symbol.index();
            visit(number);
            Some(self.arcs[number]?.to)
        })
    }

    /// The same with the arcs to `state` led to `other`, which takes over the arcs that it lacks. None if it lacks none.
    pub fn joining(&self, state: usize, other: usize) -> Option<Self> {
        let is_new = |&symbol: &usize| self.row(state)[symbol].is_some() && self.row(other)[symbol].is_none();
        (0..self.symbols).find(is_new)?;
        let mut joined = self.clone();
        (0..self.symbols)
            .filter(is_new)
            .for_each(|symbol| joined.arcs[other * self.symbols + symbol] = self.row(state)[symbol]);
        joined.arcs.iter_mut().flatten().filter(|arc| arc.to == state).for_each(|arc| arc.to = other);
        Some(joined.starting_at(0))
    }

    /// The same with only the states that `start` reaches, in the order of a breadth-first search.
    pub fn starting_at(&self, start: usize) -> Self {
        let (mut order, mut numbers, mut arcs) = (vec![start], vec![None; self.states()], Vec::new());
        numbers[start] = Some(0);
        let mut visited = 0;
        while let Some(&state) = order.get(visited) {
            let mut renumbered = |old: usize| {
                *numbers[old].get_or_insert_with(|| {
                    order.push(old);
                    order.len() - 1
                })
            };
            arcs.extend(self.row(state).iter().map(|arc| arc.map(|arc| Arc { to: renumbered(arc.to), ..arc })));
            visited += 1;
        }
        Self { symbols: self.symbols, arcs, endings: order.iter().map(|&state| self.endings[state]).collect() }
    }
}

//! The next-state function of a machine, as a dense table.

use base::Symbol;

const MISSING: u32 = u32::MAX;

/// A state's number, counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StateId(u32);

impl StateId {
    /// The state at `index`.
    #[inline]
    pub const fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// The number, for indexing tables.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// States and arcs, without outputs. [`Machine::new`](crate::Machine::new) checks that arcs lead to states that exist.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Transitions {
    states: usize,
    symbols: usize,
    start: StateId,
    next: Vec<u32>,
}

impl Transitions {
    /// A table whose arcs are given by `next`, state by state and symbol by symbol. It starts in state 0.
    pub fn from_fn(states: usize, symbols: usize, mut next: impl FnMut(StateId, Symbol) -> Option<StateId>) -> Self {
        let mut table = Vec::with_capacity(states * symbols);
        for state in (0..states).map(StateId::new) {
            table.extend((0..symbols).map(|symbol| next(state, Symbol::new(symbol)).map_or(MISSING, |to| to.0)));
        }
        Self { states, symbols, start: StateId::new(0), next: table }
    }

    /// The same table, starting in `start`.
    pub fn starting_at(self, start: StateId) -> Self {
        Self { start, ..self }
    }

    /// The initial state.
    #[inline]
    pub fn start(&self) -> StateId {
        self.start
    }

    /// The number of states.
    #[inline]
    pub fn state_count(&self) -> usize {
        self.states
    }

    /// The number of input symbols.
    #[inline]
    pub fn symbol_count(&self) -> usize {
        self.symbols
    }

    /// The position of an arc in any table that has an entry for each: `state × symbols + symbol`.
    #[inline]
    pub fn arc_index(&self, state: StateId, symbol: Symbol) -> usize {
        state.index() * self.symbols + symbol.index()
    }

    /// Where an arc leads, unless it is missing.
    #[inline]
    pub fn next(&self, state: StateId, symbol: Symbol) -> Option<StateId> {
        let to = self.next[self.arc_index(state, symbol)];
        (to != MISSING).then_some(StateId(to))
    }

    /// Adds, redirects or removes an arc.
    #[inline]
    pub fn set(&mut self, state: StateId, symbol: Symbol, to: Option<StateId>) {
        let arc = self.arc_index(state, symbol);
        self.next[arc] = to.map_or(MISSING, |to| to.0);
    }

    /// The state after `word`, unless an arc is missing on the way.
    pub fn state_after(&self, word: &[Symbol]) -> Option<StateId> {
        word.iter().try_fold(self.start, |state, &symbol| self.next(state, symbol))
    }

    /// All states, in order.
    pub fn states(&self) -> impl ExactSizeIterator<Item = StateId> + Clone + use<> {
        (0..self.states).map(StateId::new)
    }

    /// All input symbols, in order.
    pub fn symbols(&self) -> impl ExactSizeIterator<Item = Symbol> + Clone + use<> {
        (0..self.symbols).map(Symbol::new)
    }

    /// The arcs that exist, as source, symbol and target.
    pub fn arcs(&self) -> impl Iterator<Item = (StateId, Symbol, StateId)> {
        self.states().flat_map(move |from| self.symbols().filter_map(move |on| Some((from, on, self.next(from, on)?))))
    }

    /// Whether no arc is missing.
    pub fn is_complete(&self) -> bool {
        !self.next.contains(&MISSING)
    }

    /// The states that some string reaches, in breadth-first order.
    pub fn reachable(&self) -> Vec<StateId> {
        let mut seen = vec![false; self.states];
        let mut order = vec![self.start];
        seen[self.start.index()] = true;
        let mut visited = 0;
        while let Some(&state) = order.get(visited) {
            let targets = self.symbols().filter_map(|symbol| self.next(state, symbol));
            order.extend(targets.filter(|to| !std::mem::replace(&mut seen[to.index()], true)));
            visited += 1;
        }
        order
    }
}

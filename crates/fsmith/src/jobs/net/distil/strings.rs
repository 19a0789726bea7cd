//! The strings that a network is asked about.

use std::ops::RangeInclusive;

use automata::{Machine, PrefixTree, Sample, SampleError, Signature, generate};
use base::{Alphabet, SeededRng, Symbol, seeded};
use rand::{Rng, RngExt};

pub type Word = Vec<Symbol>;

/// The most symbols that follow an arc, or a disagreement, to show where it led.
const LONGEST_TAIL: usize = 6;

/// The prefix tree of `words`, with labels that mean nothing.
pub fn tree_of<W: AsRef<[Symbol]>>(inputs: &Alphabet, words: &[W]) -> Result<PrefixTree, SampleError> {
    let mut sample = Sample::new(Signature::dfa(inputs.clone()));
    words.iter().try_for_each(|word| sample.push(word.as_ref(), &[Symbol::default()]))?;
    Ok(PrefixTree::new(&sample))
}

pub struct Drawer {
    symbols: usize,
    rng: SeededRng,
}

impl Drawer {
    pub fn new(symbols: usize, seed: u64) -> Self {
        Self { symbols, rng: seeded(seed, &[]) }
    }

    fn stream(&mut self) -> SeededRng {
        seeded(self.rng.next_u64(), &[])
    }

    fn symbol(&mut self) -> Symbol {
        Symbol::new(self.rng.random_range(0..self.symbols))
    }

    /// Each length is as likely as any other, and so is each symbol.
    pub fn uniform(&mut self, lengths: RangeInclusive<usize>, count: usize) -> Vec<Word> {
        generate::random_words(self.symbols, lengths, self.stream()).take(count).collect()
    }

    /// As many of each of the machine's labels as it has. There are none if the machine is too large for that.
    pub fn balanced(&mut self, machine: &Machine, lengths: RangeInclusive<usize>, count: usize) -> Vec<Word> {
        generate::balanced_words(machine, lengths, self.stream()).into_iter().flatten().take(count).collect()
    }

    /// [Balanced](Self::balanced) strings, and each again with one symbol changed.
    pub fn guided(&mut self, machine: &Machine, lengths: RangeInclusive<usize>, count: usize) -> Vec<Word> {
        let words = self.balanced(machine, lengths, count / 2);
        let changed = |mut word: Word| {
            let place = self.rng.random_range(0..word.len());
            word[place] = self.symbol();
            word
        };
        let near_misses: Vec<Word> = words.iter().filter(|word| !word.is_empty()).cloned().map(changed).collect();
        [words, near_misses].concat()
    }

    /// Short balanced strings with each symbol repeated. They drive a counter to depths that chance does not reach.
    pub fn stretched(&mut self, machine: &Machine, longest: usize, count: usize) -> Vec<Word> {
        let stretch = |(word, rng): (Word, &mut SeededRng)| {
            let times = rng.random_range(1..=longest / word.len());
            word.into_iter().flat_map(|symbol| std::iter::repeat_n(symbol, times)).collect()
        };
        let words = self.balanced(machine, 1..=(longest / 8).max(1), count);
        words.into_iter().map(|word| stretch((word, &mut self.rng))).collect()
    }

    /// Strings that take the machine's arcs in turn by a shortest way, and go on at random.
    pub fn covering(&mut self, machine: &Machine, count: usize) -> Vec<Word> {
        let (arcs, mut ways) = (machine.transitions(), vec![None; machine.state_count()]);
        ways[machine.start().index()] = Some(Word::new());
        for state in arcs.reachable() {
            let way = ways[state.index()].clone().unwrap_or_default();
            for (symbol, to) in arcs.symbols().filter_map(|on| Some((on, arcs.next(state, on)?))) {
                ways[to.index()].get_or_insert_with(|| [&way[..], &[symbol]].concat());
            }
        }
        let ways: Vec<Word> = ways.into_iter().flatten().collect();
        let word = |turn: usize| {
            let symbol = Symbol::new(turn / ways.len() % self.symbols);
            self.continued([&ways[turn % ways.len()][..], &[symbol]].concat())
        };
        (0..count.max(ways.len())).map(word).collect()
    }

    /// `word` with a short random tail.
    pub fn continued(&mut self, mut word: Word) -> Word {
        let tail = self.rng.random_range(0..=LONGEST_TAIL);
        word.extend((0..tail).map(|_| self.symbol()));
        word
    }
}

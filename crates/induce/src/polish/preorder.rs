//! The prefix tree in depth-first order, so that running a subtree through a machine is one pass along an array.

use automata::{Kind, PrefixTree};
use base::{Meter, Spent, Symbol};

use crate::classes::Classes;

/// Stands for no label.
pub const UNLABELLED: u8 = u8::MAX;
/// Rarer outputs than this many in a context always count as mistakes.
const MOST_RANKS: usize = 250;

#[derive(Clone, Copy, Default)]
pub struct Prefix {
    pub parent: u32,
    /// The first prefix that does not extend this one.
    pub end: u32,
    pub symbol: u16,
    /// The rank of its commonest label.
    pub label: u8,
}

pub struct Preorder {
    pub prefixes: Vec<Prefix>,
    pub classes: Classes,
    /// Every label's rank is below this.
    pub ranks: usize,
    pub symbols: usize,
    pub mealy: bool,
    pub observations: usize,
    label_bounds: Vec<u32>,
    labels: Vec<(u8, u32)>,
}

impl Preorder {
    pub fn of(tree: &PrefixTree, meter: &mut Meter) -> Result<Self, Spent> {
        let classes = Classes::of(tree, meter)?;
        let (mut prefixes, mut label_bounds, mut labels) = (Vec::with_capacity(tree.node_count()), vec![0], Vec::new());
        let mut pending = vec![(0, 0)];
        while let Some((node, parent)) = pending.pop() {
            meter.count(1)?;
            let (symbol, first, number) = (tree.symbol(node), labels.len(), prefixes.len() as u32);
            labels.extend(tree.labels(node).iter().filter_map(|seen| {
                let rank = classes.rank(symbol, seen.label).filter(|&rank| rank < MOST_RANKS)?;
                Some((rank as u8, seen.count))
            }));
            label_bounds.push(labels.len() as u32);
            let label = labels[first..].iter().max_by_key(|(_, count)| count).map_or(UNLABELLED, |&(rank, _)| rank);
            prefixes.push(Prefix { parent, end: number + 1, symbol: symbol.index() as u16, label });
            pending.extend(tree.children(node).map(|child| (child, number)));
        }
        meter.for_each(1..prefixes.len(), |from_last| {
            let Prefix { parent, end, .. } = prefixes[prefixes.len() - from_last];
            prefixes[parent as usize].end = end.max(prefixes[parent as usize].end);
        })?;
        Ok(Self {
            prefixes,
            ranks: classes.widest().clamp(1, MOST_RANKS),
            classes,
            symbols: tree.signature().inputs().len(),
            mealy: tree.signature().kind() == Kind::Mealy,
            observations: tree.observations(),
            label_bounds,
            labels,
        })
    }

    /// The ranks seen at a prefix, with their counts.
    #[inline]
    pub fn labels(&self, prefix: usize) -> &[(u8, u32)] {
        &self.labels[self.label_bounds[prefix] as usize..self.label_bounds[prefix + 1] as usize]
    }

    /// The input whose outputs a slot holds. It means nothing unless the slots are arcs.
    pub fn input_of(&self, slot: usize) -> Symbol {
        Symbol::new(if self.mealy { slot % self.symbols } else { 0 })
    }
}

//! Answers that were given before this run: in a log, or in a checkpoint.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;

use automata::{Kind, Sample};
use base::Symbol;

use super::Oracle;
use super::channel::label_of;
use crate::checkpoint::{Checkpoint, Entry};
use crate::error::Halt;
use crate::graph::{Graph, Node, Word};
use crate::systems::{is_end, symbols_of};
use crate::tree::{ROOT, Tree};

impl Oracle<'_> {
    /// Takes the answers of a log as votes, and gives how many it could not use.
    ///
    /// A trace counts up to its first unknown input. A labelled string counts if all its prefixes are labelled too.
    pub fn absorb(&mut self, log: &Sample) -> Result<usize, Halt> {
        let inputs = log.signature().inputs().translation_to(self.account.signature.inputs());
        let name = |output: Symbol| log.signature().outputs().name(output);
        let mut examples: Vec<_> = log.examples().filter(|example| example.is_labelled()).collect();
        examples.sort_by_key(|example| example.input().len());
        let mut unused = 0;
        for example in examples {
            let word: Vec<Symbol> = example.input().iter().map_while(|input| inputs[input.index()]).collect();
            if self.tree.has_labels() {
                let is_used = word.len() == example.input().len() && self.place(&word, name(example.outputs()[0]))?;
                unused += usize::from(!is_used);
            } else {
                let mut steps = word.iter().zip(example.outputs());
                steps.try_fold(ROOT, |node, (&input, &output)| self.record(node, input, name(output)))?;
                unused += example.input().len() - word.len();
            }
        }
        Ok(unused)
    }

    /// Whether the tree has a place for the label of `word`.
    fn place(&mut self, word: &[Symbol], label: &str) -> Result<bool, Halt> {
        let Some((&last, prefix)) = word.split_last() else { return self.record_at(ROOT, label).map(|()| true) };
        let parent = self.tree.after(ROOT, prefix);
        Ok(parent.map(|parent| self.record(parent, last, label)).transpose()?.is_some())
    }

    /// Writes all further answers to `checkpoint`, and takes the first ones from what it holds.
    pub fn resume(&mut self, checkpoint: Checkpoint, entries: &[Entry]) -> Result<(), Halt> {
        self.account.checkpoint = Some(checkpoint);
        let cost = |entry: &Entry| if let Entry::Return(_, cost) = entry { *cost } else { 1 };
        self.resumed_cost = entries.iter().map(cost).fold(0, u64::saturating_add).min(u64::MAX / 2);
        self.account.spent.store(self.resumed_cost, Ordering::Relaxed);
        for entry in entries {
            if let Entry::Answer(worker, ..) | Entry::Reset([worker]) = entry {
                self.channels.get_mut(*worker).ok_or(Halt::Diverged)?.past.push_back(entry.clone());
            }
        }
        Ok(())
    }

    /// Whether the checkpoint holds answers that this run has not come to.
    pub fn has_past(&self) -> bool {
        self.channels.iter().any(|channel| !channel.past.is_empty())
    }

    /// Starts afresh with all of a checkpoint's answers in the tree, for a run that does not ask for them in their order.
    pub fn recall(&mut self, entries: &[Entry]) -> Result<(), Halt> {
        self.channels.iter_mut().for_each(|channel| channel.forget());
        self.channels[0].cost = self.spent();
        self.tree = Tree::new(self.tree.input_count(), self.tree.has_labels());
        (self.live, self.repeats, self.surprises) = (None, 0, 0);
        let signature = self.account.signature.clone();
        if signature.kind() != Kind::Mealy {
            return self.recall_labels(entries);
        }
        let mut places: BTreeMap<usize, Option<Node>> = BTreeMap::new();
        for entry in entries {
            match entry {
                Entry::Reset([worker]) => drop(places.insert(*worker, Some(ROOT))),
                Entry::Answer(worker, input, output) => {
                    let place = places.entry(*worker).or_default();
                    let step = place.zip(signature.inputs().get(input));
                    *place = step.map(|(node, input)| self.record(node, input, output)).transpose()?;
                }
                Entry::Return(..) => {}
            }
        }
        Ok(())
    }

    fn recall_labels(&mut self, entries: &[Entry]) -> Result<(), Halt> {
        let signature = self.account.signature.clone();
        let mut is_fresh: BTreeMap<usize, bool> = BTreeMap::new();
        for entry in entries {
            match entry {
                Entry::Reset([worker]) => drop(is_fresh.insert(*worker, true)),
                Entry::Answer(worker, string, answer) => {
                    let was_seen = is_fresh.insert(*worker, false) == Some(true) || !is_end(answer);
                    let label = label_of(signature.kind(), string, answer.clone()).ok().filter(|_| was_seen);
                    if let Some((word, label)) = symbols_of(&signature, string).collect::<Option<Word>>().zip(label) {
                        self.place(&word, &label)?;
                    }
                }
                Entry::Return(..) => {}
            }
        }
        Ok(())
    }
}

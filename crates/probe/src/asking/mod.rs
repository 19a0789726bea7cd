//! Asking the system, by way of the tree of its answers.
//!
//! A question walks the tree, and reaches the system only where the tree ends. If the system is still on the way there,
//! it goes on without a reset.

mod batch;
mod channel;
mod past;
mod votes;

use std::sync::atomic::{AtomicU64, Ordering};

use automata::{Kind, Signature};
use base::{Alphabet, Budget, Symbol};

pub use self::batch::Question;
use self::channel::{Account, Channel};
use crate::checkpoint::Checkpoint;
use crate::error::Halt;
use crate::graph::Node;
use crate::systems::is_end;
use crate::tree::{ROOT, Tree};
use crate::{Ending, Progress, System};

/// The most answers that a run keeps, and the most cells in the rows of its tree.
pub const MOST_ANSWERS: usize = 50_000_000;
const MOST_CELLS: usize = 500_000_000;
/// After this many fresh starts for one question, odd answers on its way are only counted.
const MOST_RESTARTS: usize = 3;
/// Answers between two reports of progress, where they come too fast to show.
const ANSWERS_BETWEEN_REPORTS: u64 = 16;

pub struct Oracle<'s> {
    pub tree: Tree,
    pub outputs: Alphabet,
    /// The size of the hypothesis, for reports of progress.
    pub states: usize,
    account: Account,
    channels: Vec<Channel<'s>>,
    /// Where the first channel is.
    live: Option<Node>,
    /// How many answers were to a string that had one already, and how many of those were another.
    repeats: u64,
    surprises: u64,
    answers: u64,
    resumed_cost: u64,
    report: &'s (dyn Fn(Progress) + Sync),
}

impl<'s> Oracle<'s> {
    /// The outputs of `signature` are the first that it knows.
    pub fn new(
        systems: impl IntoIterator<Item = &'s mut dyn System>,
        signature: &Signature,
        budget: Option<u64>,
        clock: &Budget,
        report: &'s (dyn Fn(Progress) + Sync),
    ) -> Self {
        let account = Account {
            signature: signature.clone(),
            clock: clock.clone(),
            checkpoint: None::<Checkpoint>,
            budget: budget.unwrap_or(u64::MAX),
            spent: AtomicU64::new(0),
        };
        Self {
            tree: Tree::new(signature.inputs().len(), signature.kind() != Kind::Mealy),
            outputs: signature.outputs().clone(),
            states: 1,
            account,
            channels: systems.into_iter().enumerate().map(|(worker, system)| Channel::new(system, worker)).collect(),
            live: None,
            repeats: 0,
            surprises: 0,
            answers: 0,
            resumed_cost: 0,
            report,
        }
    }

    /// The kind and the inputs, with the outputs so far.
    pub fn signature(&self) -> Signature {
        let own = &self.account.signature;
        Signature::new(own.kind(), own.inputs().clone(), self.outputs.clone()).written_as(own.split())
    }

    pub fn workers(&self) -> usize {
        self.channels.len()
    }

    /// The cost so far, as if the run had never been stopped.
    pub fn cost(&self) -> u64 {
        self.channels.iter().map(|channel| channel.cost).sum()
    }

    /// The cost that counts against the budget.
    pub fn spent(&self) -> u64 {
        self.account.spent.load(Ordering::Relaxed)
    }

    pub fn resumed_cost(&self) -> u64 {
        self.resumed_cost
    }

    pub fn inputs_sent(&self) -> u64 {
        self.channels.iter().map(|channel| channel.inputs_sent).sum()
    }

    pub fn resets(&self) -> u64 {
        self.channels.iter().map(|channel| channel.resets).sum()
    }

    pub fn warnings(&self) -> Vec<String> {
        self.channels.iter().filter_map(Channel::warning).collect()
    }

    pub fn clock(&self) -> &Budget {
        &self.account.clock
    }

    pub fn check_clock(&self) -> Result<(), Halt> {
        self.account.check_clock()
    }

    /// The node that the system is at, from where a question costs no reset.
    pub fn position(&self) -> Option<Node> {
        self.live
    }

    /// Asks for the label of the empty string, if there is one to know.
    pub fn begin(&mut self) -> Result<(), Halt> {
        if self.tree.has_labels() && self.tree.votes(ROOT) == 0 { self.ask_again(ROOT) } else { Ok(()) }
    }

    /// The child of `node`, which is asked for unless it is known.
    pub fn step(&mut self, node: Node, input: Symbol) -> Result<Node, Halt> {
        if let Some(child) = self.known_child(node, input) {
            return Ok(child);
        }
        if self.tree.has_labels() {
            let word = [self.tree.word(node), vec![input]].concat();
            let label = self.channels[0].label(&self.account, &word)?;
            let child = self.record(node, input, &label)?;
            self.live = Some(child);
            return Ok(child);
        }
        self.go_to(node)?;
        Ok(self.send(node, input)?.0)
    }

    /// The node that `word` leads to from `node`.
    pub fn ask(&mut self, node: Node, word: &[Symbol]) -> Result<Node, Halt> {
        word.iter().try_fold(node, |node, &input| self.step(node, input))
    }

    /// A system that is gone answers everything alike, so that needs no asking.
    fn known_child(&mut self, node: Node, input: Symbol) -> Option<Node> {
        self.tree
            .child(node, input)
            .or_else(|| self.is_gone(node).then(|| self.tree.record(node, input, self.tree.output(node))))
    }

    /// Whether the system has ended, or closed its connection, by this node.
    pub fn is_gone(&self, node: Node) -> bool {
        node != ROOT && !self.tree.has_labels() && is_end(self.outputs.name(self.tree.output(node)))
    }

    /// Brings the system to `node`. An odd answer on the way may mean that it has gone astray, so it then starts again.
    fn go_to(&mut self, node: Node) -> Result<(), Halt> {
        let mut restarts = 0;
        while self.live != Some(node) {
            let mut way: Vec<Node> = self.tree.lineage(node).take_while(|&it| Some(it) != self.live).collect();
            if self.live != Some(way.last().map_or(node, |&first| self.tree.parent(first))) {
                self.live = None;
                self.channels[0].reset(&self.account)?;
                self.live = Some(ROOT);
            }
            while let Some(next) = way.pop() {
                let (_, output) = self.send(self.tree.parent(next), self.tree.input(next))?;
                let is_gone = is_end(self.outputs.name(output));
                if output != self.tree.output(next) && (restarts < MOST_RESTARTS || is_gone) {
                    (self.live, restarts) = (None, restarts + 1);
                    self.check_votes()?;
                    break;
                }
            }
        }
        Ok(())
    }

    /// Gives the child, and the answer that the system gave this time.
    fn send(&mut self, node: Node, input: Symbol) -> Result<(Node, Symbol), Halt> {
        let output = self.channels[0].step(&self.account, input)?;
        let child = self.record(node, input, &output)?;
        self.live = Some(child);
        Ok((child, self.outputs.intern(&output)?))
    }

    /// Gets one more vote on the output of `node`.
    fn ask_again(&mut self, node: Node) -> Result<(), Halt> {
        if !self.tree.has_labels() {
            let parent = self.tree.parent(node);
            self.go_to(parent)?;
            let (_, output) = self.send(parent, self.tree.input(node))?;
            self.live = self.live.filter(|_| output == self.tree.output(node));
            return Ok(());
        }
        let label = self.channels[0].label(&self.account, &self.tree.word(node))?;
        self.record_at(node, &label)
    }

    fn record(&mut self, parent: Node, input: Symbol, output: &str) -> Result<Node, Halt> {
        if let Some(child) = self.tree.child(parent, input) {
            return self.record_at(child, output).map(|()| child);
        }
        if self.tree.len() >= MOST_ANSWERS || self.tree.branches().cells() >= MOST_CELLS {
            return Err(Halt::Ended(Ending::Full));
        }
        let output = self.take_answer(output)?;
        Ok(self.tree.record(parent, input, output))
    }

    fn record_at(&mut self, node: Node, output: &str) -> Result<(), Halt> {
        let output = self.take_answer(output)?;
        if self.tree.votes(node) > 0 {
            self.repeats += 1;
            self.surprises += u64::from(output != self.tree.output(node));
        }
        self.tree.vote(node, output);
        Ok(())
    }

    fn take_answer(&mut self, output: &str) -> Result<Symbol, Halt> {
        self.answers += 1;
        if self.answers < 64 * ANSWERS_BETWEEN_REPORTS || self.answers.is_multiple_of(ANSWERS_BETWEEN_REPORTS) {
            (self.report)(Progress { states: self.states, cost: self.spent() });
        }
        self.outputs.intern(output).map_err(|_| Halt::Ended(Ending::NotFinite))
    }
}

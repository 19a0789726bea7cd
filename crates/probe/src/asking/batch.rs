//! Questions whose answers are predicted: one after another, or side by side on several instances of the system.

use base::Symbol;

use super::Oracle;
use super::channel::{Account, Channel};
use crate::error::Halt;
use crate::graph::{Node, Word};
use crate::tree::ROOT;

/// Inputs to send, each with the output that is expected, if one is. It ends at the first other output.
#[derive(Clone, Debug, Default)]
pub struct Question {
    pub from: Node,
    pub steps: Vec<(Symbol, Option<Symbol>)>,
}

/// What one worker is to send: the inputs that lead to the unknown, and the steps from there.
struct Errand {
    known: Node,
    prefix: Word,
    steps: Vec<(Symbol, Option<String>)>,
}

impl Oracle<'_> {
    /// Where the question ended, and whether all its outputs were as expected.
    pub fn try_out(&mut self, question: &Question) -> Result<(Node, bool), Halt> {
        let mut node = question.from;
        for &(input, expected) in &question.steps {
            node = self.step(node, input)?;
            if expected.is_some_and(|expected| expected != self.tree.output(node)) {
                return Ok((node, false));
            }
        }
        Ok((node, true))
    }

    /// Gets the answers to `questions` into the tree, with all workers at once. With one worker it does nothing, which
    /// leaves the caller free to stop early.
    pub fn prefetch(&mut self, questions: &[Question]) -> Result<(), Halt> {
        if self.workers() == 1 {
            return Ok(());
        }
        let mut errands: Vec<Errand> = Vec::new();
        // The budget must not run out while workers race for it.
        let mut left = self.account.budget.saturating_sub(self.cost());
        for question in questions {
            let Some(errand) = self.errand(question) else { continue };
            let start = |errand: &Errand| (errand.known, errand.steps[0].0);
            let most = 3 * errand.steps.len() as u64 + errand.prefix.len() as u64 + 1;
            // Two errands that start alike would ask the same thing. The later one is left to the caller.
            if most <= left && errands.iter().all(|other| start(other) != start(&errand)) {
                left -= most;
                errands.push(errand);
            }
        }
        if errands.len() < 2 {
            return Ok(());
        }
        let (workers, account, has_labels) = (self.workers(), &self.account, self.tree.has_labels());
        let results: Vec<_> = std::thread::scope(|scope| {
            let threads = self.channels.iter_mut().enumerate().take(errands.len()).map(|(worker, channel)| {
                let own = errands.iter().skip(worker).step_by(workers);
                scope.spawn(move || {
                    let mut answers = Vec::new();
                    let outcome = { own }.try_for_each(|errand| {
                        answers.push((errand, Vec::new()));
                        let last = answers.len() - 1;
                        errand.run(channel, account, has_labels, &mut answers[last].1)
                    });
                    (answers, outcome)
                })
            });
            let threads: Vec<_> = threads.collect();
            threads
                .into_iter()
                .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        });
        self.live = None;
        for (errand, outputs) in results.iter().flat_map(|(answers, _)| answers) {
            let mut node = if has_labels { errand.known } else { ROOT };
            let prefix = errand.prefix.iter().filter(|_| !has_labels);
            for (&input, output) in prefix.chain(errand.steps.iter().map(|step| &step.0)).zip(outputs) {
                node = self.record(node, input, output)?;
                // After an odd answer the system may have gone astray.
                if self.outputs.name(self.tree.output(node)) != output {
                    break;
                }
            }
        }
        results.into_iter().try_for_each(|(_, outcome)| outcome)
    }

    /// None if the tree answers the question.
    fn errand(&mut self, question: &Question) -> Option<Errand> {
        let mut known = question.from;
        for (done, &(input, expected)) in question.steps.iter().enumerate() {
            let Some(child) = self.known_child(known, input) else {
                let named =
                    |&(input, output): &(_, Option<_>)| (input, output.map(|it| self.outputs.name(it).to_owned()));
                let steps = question.steps[done..].iter().map(named).collect();
                return Some(Errand { known, prefix: self.tree.word(known), steps });
            };
            known = Some(child).filter(|&child| expected.is_none_or(|expected| expected == self.tree.output(child)))?;
        }
        None
    }
}

impl Errand {
    fn run(
        &self,
        channel: &mut Channel,
        account: &Account,
        has_labels: bool,
        outputs: &mut Vec<String>,
    ) -> Result<(), Halt> {
        let mut word = self.prefix.clone();
        if !has_labels {
            channel.reset(account)?;
            self.prefix
                .iter()
                .try_for_each(|&input| channel.step(account, input).map(|output| outputs.push(output)))?;
        }
        for (input, expected) in &self.steps {
            word.push(*input);
            outputs.push(if has_labels { channel.label(account, &word)? } else { channel.step(account, *input)? });
            if expected.is_some() && expected.as_ref() != outputs.last() {
                break;
            }
        }
        Ok(())
    }
}

//! One instance of the system. Everything that it is sent passes through here, to be paid for and written down.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use automata::{Kind, Signature};
use base::{Budget, Symbol};

use crate::checkpoint::{Checkpoint, Entry};
use crate::error::Halt;
use crate::graph::Word;
use crate::systems::{is_end, is_no_answer};
use crate::{Ending, SILENCE, System, SystemError};

/// What all channels share.
pub struct Account {
    /// The kind, the inputs, and how strings are spelled.
    pub signature: Signature,
    pub clock: Budget,
    pub checkpoint: Option<Checkpoint>,
    pub budget: u64,
    /// The cost so far, with that of earlier runs on the checkpoint.
    pub spent: AtomicU64,
}

impl Account {
    fn pay(&self) -> Result<(), Halt> {
        self.check_clock()?;
        let paid = self.spent.fetch_update(Relaxed, Relaxed, |spent| (spent < self.budget).then_some(spent + 1));
        paid.map(drop).map_err(|_| Halt::Ended(Ending::Budget))
    }

    pub fn check_clock(&self) -> Result<(), Halt> {
        match self.clock.is_spent() {
            false => Ok(()),
            true => Err(Halt::Ended(if self.clock.is_cancelled() { Ending::Interrupted } else { Ending::Time })),
        }
    }

    fn note(&self, entry: impl Fn() -> Entry) -> Result<(), Halt> {
        Ok(self.checkpoint.iter().try_for_each(|checkpoint| checkpoint.append(&entry()))?)
    }
}

pub struct Channel<'s> {
    system: &'s mut dyn System,
    worker: usize,
    /// What an earlier run did next.
    pub past: VecDeque<Entry>,
    /// The inputs since the last reset. None before the first.
    trail: Option<Word>,
    /// Whether the system itself has been sent the trail.
    is_caught_up: bool,
    /// The output of a system that is gone.
    ending: Option<String>,
    /// The cost that an unbroken run would have had.
    pub cost: u64,
    pub inputs_sent: u64,
    pub resets: u64,
}

impl<'s> Channel<'s> {
    pub fn new(system: &'s mut dyn System, worker: usize) -> Self {
        let past = VecDeque::new();
        Self {
            system,
            worker,
            past,
            trail: None,
            is_caught_up: false,
            ending: None,
            cost: 0,
            inputs_sent: 0,
            resets: 0,
        }
    }

    pub fn warning(&self) -> Option<String> {
        self.system.warning()
    }

    /// Drops what is left of an earlier run.
    pub fn forget(&mut self) {
        self.past.clear();
        (self.trail, self.cost) = (None, 0);
    }

    pub fn reset(&mut self, account: &Account) -> Result<(), Halt> {
        self.is_caught_up = self.past.is_empty();
        match self.past.pop_front() {
            Some(Entry::Reset(_)) => {}
            Some(_) => return Err(Halt::Diverged),
            None => {
                self.reset_system(account)?;
                account.note(|| Entry::Reset([self.worker]))?;
            }
        }
        (self.trail, self.ending, self.cost) = (Some(Word::new()), None, self.cost + 1);
        Ok(())
    }

    /// The output of one more input.
    pub fn step(&mut self, account: &Account, input: Symbol) -> Result<String, Halt> {
        if let Some(ending) = &self.ending {
            return Ok(ending.clone());
        }
        let output = self.exchange(account, account.signature.inputs().name(input))?;
        self.trail.get_or_insert_default().push(input);
        self.ending = is_end(&output).then(|| output.clone());
        Ok(output)
    }

    /// The label of a whole string.
    pub fn label(&mut self, account: &Account, word: &[Symbol]) -> Result<String, Halt> {
        let (string, is_fresh) = (account.signature.spell(word), self.trail.is_none());
        if is_fresh {
            self.reset(account)?;
        }
        let answer = self.exchange(account, &string)?;
        if is_no_answer(&answer) {
            self.trail = None;
            // A program that takes one string and ends has not seen this one.
            if is_end(&answer) && !is_fresh {
                return self.label(account, word);
            }
        }
        Ok(label_of(account.signature.kind(), &string, answer)?)
    }

    fn exchange(&mut self, account: &Account, line: &str) -> Result<String, Halt> {
        let output = match self.past.pop_front() {
            Some(Entry::Answer(_, input, output)) if input == line => output,
            Some(_) => return Err(Halt::Diverged),
            None => {
                self.catch_up(account)?;
                let output = self.send(account, line)?;
                account.note(|| Entry::Answer(self.worker, line.to_owned(), output.clone()))?;
                output
            }
        };
        self.cost += 1;
        Ok(output)
    }

    /// Brings the system to where the earlier run had it.
    fn catch_up(&mut self, account: &Account) -> Result<(), Halt> {
        if std::mem::replace(&mut self.is_caught_up, true) {
            return Ok(());
        }
        let (before, trail) = (self.inputs_sent + self.resets, self.trail.clone().unwrap_or_default());
        let outcome = self.reset_system(account).and_then(|()| {
            trail.iter().try_for_each(|&input| self.send(account, account.signature.inputs().name(input)).map(drop))
        });
        account.note(|| Entry::Return(self.worker, self.inputs_sent + self.resets - before))?;
        outcome
    }

    fn reset_system(&mut self, account: &Account) -> Result<(), Halt> {
        account.pay()?;
        self.resets += 1;
        self.system.reset().or_else(|error| account.check_clock().and(Err(error.into())))
    }

    fn send(&mut self, account: &Account, line: &str) -> Result<String, Halt> {
        account.pay()?;
        self.inputs_sent += 1;
        let output = self.system.step(line)?;
        // The clock may have cut the wait short.
        if output == SILENCE {
            account.check_clock()?;
        }
        Ok(output)
    }
}

/// A DFA's labels are `1` and `0`, however the system words them.
pub fn label_of(kind: Kind, string: &str, answer: String) -> Result<String, SystemError> {
    if kind != Kind::Dfa {
        return Ok(answer);
    }
    match answer.trim().to_lowercase().as_str() {
        "1" | "+" | "true" | "yes" | "accept" | "accepted" | "<exit 0>" => Ok("1".to_owned()),
        "0" | "-" | "false" | "no" | "reject" | "rejected" | "<exit 1>" => Ok("0".to_owned()),
        _ => Err(SystemError::new(
            format!("the system gave {answer:?} for the string {string:?}, which neither accepts nor rejects it"),
            "make it write 1 or 0 and flush that, or keep its answers as they are with `kind=moore`",
        )),
    }
}

//! Whether the pairs at an open arc behave as a state does.
//!
//! The arc's groups are walked beside the state's arcs, and then beside the groups that wait at its open ones. Each
//! meeting is a test, which fails if the two sides write different things. If the state is the right one, a test fails
//! only through noise, or because both sides agreed on too much. Otherwise it also fails at some unknown rate. The gain
//! of a merge is the log of the Bayes factor between the two.

use base::{Meter, Spent, Symbol};

use super::draft::{Arc, shared_length};
use super::waiting::Waiting;
use crate::merge::HOPELESS_NATS;

/// The rates at which another state may fail tests, all equally likely.
const RATES: [f64; 4] = [0.02, 0.1, 0.4, 0.9];
/// Pairs are followed for this many steps. By then a merge is decided.
const DEPTH: usize = 24;
/// A test that would fail this often anyway says nothing.
const TELLING: f64 = 0.3;
/// No group is trusted more than so many pairs that agree.
const SURE_SUPPORT: usize = 4;

/// The best output for a merge, and its gain in nats.
#[derive(Clone, Copy, Default)]
pub struct Verdict<'a> {
    pub writes: &'a [Symbol],
    pub gain: f32,
}

pub struct Likeness {
    /// The chance that a group with each support is wrong.
    wrong: [f64; SURE_SUPPORT + 1],
    /// A test that would fail this often anyway is passed over.
    telling: f64,
}

#[derive(Clone, Copy)]
enum Place {
    State(usize),
    Group(usize),
}

/// One comparison.
struct Trial<'a, 'b> {
    likeness: &'b Likeness,
    fold: &'b mut Waiting<'a>,
    /// What the decided arcs have written.
    written: Vec<Symbol>,
    /// For each of the [`RATES`], the log of how much likelier it makes the tests so far.
    odds: [f64; RATES.len()],
    /// What a test that is passed adds to each.
    passes: [f64; RATES.len()],
    /// The comparison is given up at this gain.
    floor: f64,
}

impl Likeness {
    pub fn new(noise: f64) -> Self {
        // With no noise, a test that may fail must not hide one below it that must not.
        let telling = if noise > 0.0 { TELLING } else { 1e-9 };
        Self { wrong: std::array::from_fn(|support| noise.powi(support as i32).max(1e-100)), telling }
    }

    /// A verdict for each state on `arc`, at which the group `blue` waits.
    pub fn verdicts<'a>(
        &self,
        fold: &mut Waiting<'a>,
        arc: usize,
        blue: usize,
        meter: &mut Meter,
    ) -> Result<Vec<Verdict<'a>>, Spent> {
        let mut verdicts = vec![Verdict { writes: &[], gain: f32::NEG_INFINITY }; fold.draft.states()];
        let (outputs, passes) = (fold.groups.outputs_to_try(blue), RATES.map(|rate| (1.0 - rate).ln()));
        let floor = f64::NEG_INFINITY;
        let mut trial = Trial { likeness: self, fold, written: Vec::new(), odds: [0.0; 4], passes, floor };
        for writes in outputs {
            for (to, verdict) in verdicts.iter_mut().enumerate() {
                let before = trial.fold.groups.work;
                trial.fold.draft.arcs[arc] = Some(Arc { to, writes });
                trial.written.clear();
                trial.written.extend_from_slice(writes);
                trial.odds.fill(0.0);
                let is_finished = trial.compare(blue, Place::State(to), 0);
                trial.fold.draft.arcs[arc] = None;
                meter.count(trial.fold.groups.work - before)?;
                if is_finished && trial.gain() as f32 > verdict.gain {
                    *verdict = Verdict { writes, gain: trial.gain() as f32 };
                    trial.floor = trial.floor.max(trial.gain().min(0.0) + f64::from(HOPELESS_NATS));
                }
            }
        }
        Ok(verdicts)
    }
}

impl Trial<'_, '_> {
    fn gain(&self) -> f64 {
        let most = self.odds.into_iter().fold(f64::NEG_INFINITY, f64::max);
        -most - (self.odds.iter().map(|odds| (odds - most).exp()).sum::<f64>() / RATES.len() as f64).ln()
    }

    /// Tests all that lies below `blue`. False if it was given up.
    fn compare(&mut self, blue: usize, place: Place, depth: usize) -> bool {
        depth == DEPTH
            || self.fold.groups.children(blue).all(|child| {
                let (step, written) = (self.fold.groups[child].step, self.written.len());
                let met = match place {
                    Place::Group(group) => self.fold.groups.child(group, step).map(Place::Group),
                    Place::State(state) => match step.and_then(|step| self.fold.draft.row(state)[step.index()]) {
                        Some(Arc { to, writes }) => {
                            self.written.extend_from_slice(writes);
                            Some(Place::State(to))
                        }
                        None => self.fold.group(state, step).map(Place::Group),
                    },
                };
                self.fold.groups.work += 8;
                let goes_on = met.is_none_or(|met| match self.test(child, met, written) {
                    Some(chance) => self.fail(chance),
                    None => self.compare(child, met, depth + 1),
                });
                self.written.truncate(written);
                goes_on
            })
    }

    /// If the test fails, the chance that it would with the right state. The output up to `known` was tested before.
    fn test(&mut self, blue: usize, met: Place, known: usize) -> Option<f64> {
        let (groups, written) = (&mut self.fold.groups, &self.written[..]);
        let wrong = |support: u32| self.likeness.wrong[SURE_SUPPORT.min(support as usize)];
        let own = &groups[blue];
        let mut shared = shared_length(own.agreed, written);
        if shared < written.len() {
            return (shared < own.agreed.len() || own.is_whole).then(|| wrong(own.support));
        }
        let mut is_telling = shared > known;
        if let Place::Group(group) = met {
            let (other, beyond) = (&groups[group], &own.agreed[shared..]);
            shared = shared_length(beyond, other.agreed);
            // A side has a say on the next symbol if it names one, or says that none comes.
            let say = |agreed: &[Symbol], is_whole: bool| {
                agreed.get(shared).map_or(is_whole.then_some(None), |&it| Some(Some(it)))
            };
            let differ = say(beyond, own.is_whole).zip(say(other.agreed, other.is_whole)).is_some_and(|(a, b)| a != b);
            let (noise, is_lone) = (wrong(own.support) + wrong(other.support), own.support.max(other.support) < 2);
            if is_lone && own.step.is_some() {
                return None;
            }
            if differ {
                let chance = noise + groups.chance_of_excess(blue) * groups.chance_of_excess(group);
                return (chance < self.likeness.telling).then_some(chance);
            }
            is_telling = shared > 0 || own.step.is_none();
        }
        if is_telling {
            self.odds.iter_mut().zip(self.passes).for_each(|(odds, pass)| *odds += pass);
        }
        None
    }

    /// Counts a failed test, and says whether to go on.
    fn fail(&mut self, chance: f64) -> bool {
        self.odds.iter_mut().zip(RATES).for_each(|(odds, rate)| *odds += (1.0 - rate + rate / chance).ln());
        self.gain() >= self.floor
    }
}

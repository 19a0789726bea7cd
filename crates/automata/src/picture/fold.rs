//! Saying once what holds in many places: the rules of the legend, and the exceptions that remain as arrows.
//!
//! An arc that no arrow shows follows the first rule that fits it. The widest rules are chosen first and stand last: one
//! for everything, then one for an input, then one for a state. Each must explain more than those behind it. An arrow
//! on the shortest way to a state always stays, unless that state is a sink. Time is in proportion to the arcs.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use base::Symbol;
use rustc_hash::{FxHashMap, FxHashSet};

use super::access::Arc;
use super::bundle::{Bundle, gathered};
use super::notation::is_character;
use super::part::Part;
use crate::graph::Said;
use crate::{ACCEPT, Kind, StateId};

/// A rule must spare so many arcs, and a sink must have so many sources to be folded.
const WORTHWHILE: usize = 3;
/// What a rule for one state must spare, unless its arcs are loops or lead to a sink.
const MANY_INPUTS: usize = 8;
/// A machine whose arcs make no more labels than this is clearer with no rules, except for a sink.
const FEW_LABELS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Target {
    Same,
    State(StateId),
    Nowhere,
}

/// What an input does in a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Effect {
    pub target: Target,
    pub output: Option<Said>,
}

const NO_ARC: Effect = Effect { target: Target::Nowhere, output: None };

/// A row of the legend.
pub struct Rule {
    /// None is any.
    pub states: Option<Vec<StateId>>,
    pub inputs: Option<Vec<Symbol>>,
    pub effect: Effect,
    pub tally: Tally,
}

/// The arcs that a rule stands for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub arcs: usize,
    pub guesses: usize,
}

/// Which exceptions go into the legend too: those that at least so many states share.
#[derive(Clone, Copy, Debug)]
pub struct Sharing {
    /// Loops with an output.
    pub loops: usize,
    pub others: usize,
}

#[derive(Default)]
pub struct Folded {
    pub bundles: Vec<Bundle>,
    pub rules: Vec<Rule>,
    pub sinks: FxHashSet<StateId>,
}

/// The place of a wide rule in the legend.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Scope {
    State(StateId),
    Input(Symbol),
    All,
}

/// The wide rules of a part.
pub struct Habits<'a> {
    part: &'a Part<'a>,
    open: Vec<StateId>,
    sinks: FxHashSet<StateId>,
    is_small: bool,
    /// Whether each input is one character.
    has_characters: bool,
    rules: BTreeMap<Scope, Effect>,
}

impl<'a> Habits<'a> {
    pub fn of(part: &'a Part<'a>) -> Self {
        let open = part.states.iter().copied().filter(|&state| part.is_open(state)).collect();
        let rules = BTreeMap::from([(Scope::All, NO_ARC)]);
        let has_characters = part.graph.machine.signature().inputs().names().iter().all(|name| is_character(name));
        let mut habits = Self { part, open, sinks: FxHashSet::default(), is_small: false, has_characters, rules };
        habits.sinks = habits.find_sinks();
        let labels = habits.open.iter().flat_map(|&state| habits.by_effect(state).into_keys());
        habits.is_small = labels.filter(|&effect| effect != NO_ARC).nth(FEW_LABELS).is_none();
        habits.choose_overall();
        // A rule for one of many characters would only break up their classes.
        if !habits.is_small && (!habits.has_characters || habits.symbols().count() <= MANY_INPUTS) {
            habits.symbols().for_each(|input| habits.choose_for_input(input));
            // What the other inputs do may now be common enough.
            habits.choose_overall();
        }
        habits.open.clone().into_iter().for_each(|state| habits.choose_for_state(state));
        habits
    }

    fn symbols(&self) -> impl Iterator<Item = Symbol> + Clone + use<> {
        self.part.graph.machine.transitions().symbols()
    }

    /// None for an arc that the part leaves out.
    fn effect(&self, (from, input): Arc) -> Option<Effect> {
        let Some(to) = self.part.graph.machine.next(from, input) else { return Some(NO_ARC) };
        let target = if to == from { Target::Same } else { Target::State(to) };
        self.part.shows(from, input).then(|| Effect { target, output: self.part.graph.said(from, input) })
    }

    fn by_effect(&self, state: StateId) -> BTreeMap<Effect, Vec<Symbol>> {
        let mut groups: BTreeMap<Effect, Vec<Symbol>> = BTreeMap::new();
        for (effect, input) in self.symbols().filter_map(|input| Some((self.effect((state, input))?, input))) {
            groups.entry(effect).or_default().push(input);
        }
        groups
    }

    fn fits(&self, rule: Effect, arc: Arc) -> bool {
        let target = if rule.target == Target::State(arc.0) { Target::Same } else { rule.target };
        self.effect(arc) == Some(Effect { target, ..rule })
    }

    fn rule_for(&self, (state, input): Arc) -> (Scope, Effect) {
        let scopes = [Scope::State(state), Scope::Input(input), Scope::All];
        scopes.into_iter().find_map(|scope| Some((scope, *self.rules.get(&scope)?))).unwrap_or((Scope::All, NO_ARC))
    }

    fn is_usual(&self, arc: Arc) -> bool {
        self.fits(self.rule_for(arc).1, arc)
    }

    fn leads_to_sink(&self, effect: Effect) -> bool {
        matches!(effect.target, Target::State(to) if self.sinks.contains(&to))
    }

    /// States that have arcs, cannot be left, and are entered from many others. One that accepts is a goal, and no sink.
    fn find_sinks(&self) -> FxHashSet<StateId> {
        let (graph, mut sources) = (self.part.graph, FxHashMap::<StateId, usize>::default());
        for &from in &self.open {
            let shown = graph.exits(from).filter(|&(input, to)| to != from && self.part.shows(from, input));
            let targets: FxHashSet<StateId> = shown.map(|(_, to)| to).collect();
            targets.into_iter().for_each(|to| *sources.entry(to).or_default() += 1);
        }
        let is_sink = |&state: &StateId| {
            let accepts = graph.machine.kind() == Kind::Dfa && graph.machine.state_output(state) == Some(ACCEPT);
            let is_closed = graph.exits(state).next().is_some() && graph.exits(state).all(|(_, to)| to == state);
            is_closed && !accepts && state != self.part.root && sources.get(&state) >= Some(&WORTHWHILE)
        };
        self.open.iter().copied().filter(is_sink).collect()
    }

    /// The commonest wanted effect of some arcs, how many it fits, and how many more those are than the rules so far fit.
    fn commonest(
        &self,
        arcs: impl Iterator<Item = Arc> + Clone,
        is_wanted: impl Fn(Effect) -> bool,
    ) -> Option<(Effect, usize, usize)> {
        let mut counts: FxHashMap<Effect, usize> = FxHashMap::default();
        for effect in arcs.clone().filter_map(|arc| self.effect(arc)).filter(|&effect| is_wanted(effect)) {
            *counts.entry(effect).or_default() += 1;
        }
        let (effect, _) = counts.into_iter().max_by_key(|&(effect, count)| (count, Reverse(effect)))?;
        let fitted = arcs.clone().filter(|&arc| self.fits(effect, arc)).count();
        Some((effect, fitted, fitted.saturating_sub(arcs.filter(|&arc| self.is_usual(arc)).count())))
    }

    fn choose_overall(&mut self) {
        let inputs = self.symbols().filter(|&input| !self.rules.contains_key(&Scope::Input(input)));
        let arcs = self.open.iter().flat_map(|&state| inputs.clone().map(move |input| (state, input)));
        let to_sink = self.commonest(arcs.clone(), |effect| self.leads_to_sink(effect));
        let any = || {
            let found = self.commonest(arcs.clone(), |_| !self.is_small);
            found.filter(|&(_, fitted, _)| 3 * fitted >= arcs.clone().count() && self.open.len() >= WORTHWHILE)
        };
        let chosen = to_sink.or_else(any).filter(|&(.., gain)| gain >= WORTHWHILE);
        self.rules.extend(chosen.map(|(effect, ..)| (Scope::All, effect)));
    }

    fn choose_for_input(&mut self, input: Symbol) {
        let arcs = self.open.iter().filter(|state| !self.sinks.contains(state)).map(|&state| (state, input));
        let holds_widely =
            |&(_, fitted, gain): &(Effect, usize, usize)| gain >= WORTHWHILE && 2 * fitted >= arcs.clone().count();
        let chosen = self.commonest(arcs.clone(), |_| true).filter(holds_widely);
        self.rules.extend(chosen.map(|(effect, ..)| (Scope::Input(input), effect)));
    }

    fn choose_for_state(&mut self, state: StateId) {
        let Some((effect, _, gain)) = self.commonest(self.symbols().map(|input| (state, input)), |_| true) else {
            return;
        };
        let is_idle = effect.target == Target::Same && effect.output.is_some();
        let least = match () {
            () if self.sinks.contains(&state) => 1,
            () if effect == NO_ARC || self.leads_to_sink(effect) || (is_idle && !self.is_small) => WORTHWHILE,
            // A class says it better, and on the arrow.
            () if self.has_characters => usize::MAX,
            () => MANY_INPUTS,
        };
        self.rules.extend((gain >= least).then_some((Scope::State(state), effect)));
    }

    /// Splits the part into arrows and rules. The arcs of `backbone` are arrows, unless they lead to a sink.
    pub fn fold(&self, backbone: &FxHashSet<Arc>, sharing: Sharing) -> Folded {
        let (machine, has_characters) = (self.part.graph.machine, self.has_characters);
        let mut drawn: BTreeMap<StateId, Vec<(Effect, Vec<Symbol>)>> = BTreeMap::new();
        let mut exceptions: BTreeMap<(Vec<Symbol>, Effect, bool), Vec<StateId>> = BTreeMap::new();
        let mut tallies: BTreeMap<Scope, Tally> = BTreeMap::new();
        for &state in &self.part.states {
            for (effect, inputs) in
                self.by_effect(state).into_iter().filter(|it| it.0 != NO_ARC || self.part.is_open(state))
            {
                let is_needed = |input| {
                    !self.part.is_open(state) || (backbone.contains(&(state, input)) && !self.leads_to_sink(effect))
                };
                let is_odd = |&input: &Symbol| is_needed(input) || !self.is_usual((state, input));
                // Taking a few characters out of a class would only make it longer.
                let keeps_class =
                    has_characters && effect != NO_ARC && !self.leads_to_sink(effect) && inputs.iter().any(is_odd);
                let (odd, usual): (Vec<_>, Vec<_>) = inputs.into_iter().partition(|input| keeps_class || is_odd(input));
                for input in usual {
                    tallies
                        .entry(self.rule_for((state, input)).0)
                        .or_default()
                        .add(1, usize::from(machine.is_guess(state, input)));
                }
                if odd.iter().any(|&input| is_needed(input)) {
                    drawn.entry(state).or_default().push((effect, odd));
                } else if !odd.is_empty() {
                    let is_guess = odd.iter().all(|&input| machine.is_guess(state, input));
                    exceptions.entry((odd, effect, is_guess)).or_default().push(state);
                }
            }
        }
        let guesses: usize = exceptions.iter().filter(|(key, _)| key.2).map(|(_, states)| states.len()).sum();
        let mut rules = Vec::new();
        for ((inputs, effect, is_guess), states) in exceptions {
            let is_spare_guess = is_guess && guesses >= WORTHWHILE && !self.is_small;
            let is_in_sink = states.iter().all(|state| self.sinks.contains(state));
            if is_spare_guess || is_in_sink || states.len() >= self.least_sharing(effect, sharing) {
                let arcs = states.iter().flat_map(|&state| inputs.iter().map(move |&input| (state, input)));
                let guesses = arcs.filter(|&(state, input)| machine.is_guess(state, input)).count();
                let tally = Tally { arcs: states.len() * inputs.len(), guesses };
                rules.push(Rule { states: Some(states), inputs: Some(inputs), effect, tally });
            } else {
                states.into_iter().for_each(|state| drawn.entry(state).or_default().push((effect, inputs.clone())));
            }
        }
        rules.extend(self.wide_rules(tallies));
        if matches!(rules[..], [Rule { states: None, inputs: None, effect: NO_ARC, .. }]) {
            rules.clear();
        }
        let bundles = drawn.into_iter().flat_map(|(state, groups)| self.bundled(state, &groups)).collect();
        Folded { bundles, rules, sinks: self.sinks.clone() }
    }

    /// How many states must share an exception for it to go into the legend.
    fn least_sharing(&self, effect: Effect, sharing: Sharing) -> usize {
        match (effect.target, effect.output) {
            (Target::Nowhere, _) => 1,
            // An output that only one state gives on its way to a sink is news.
            (_, output) if self.leads_to_sink(effect) => sharing.others.min(1 + usize::from(output.is_some())),
            _ if self.is_small => usize::MAX,
            (Target::Same, Some(_)) => sharing.loops,
            _ => sharing.others,
        }
    }

    /// A guess joins an arrow that has evidence and does the same, except in a small machine.
    fn bundled(&self, state: StateId, groups: &[(Effect, Vec<Symbol>)]) -> Vec<Bundle> {
        let is_guess = |input| self.part.graph.machine.is_guess(state, input);
        let arcs = groups.iter().flat_map(|(_, inputs)| {
            let stands_apart =
                (self.is_small && inputs.len() < WORTHWHILE) || inputs.iter().all(|&input| is_guess(input));
            inputs.iter().map(move |&input| (input, stands_apart && is_guess(input)))
        });
        gathered(self.part.graph, state, arcs)
    }

    /// The wide rules that stand for some arc. States, or inputs, with the same effect share one.
    fn wide_rules(&self, tallies: BTreeMap<Scope, Tally>) -> Vec<Rule> {
        let (mut rules, mut places) = (Vec::<Rule>::new(), FxHashMap::default());
        for (scope, tally) in tallies {
            let effect = self.rules[&scope];
            let place = *places.entry((std::mem::discriminant(&scope), effect)).or_insert(rules.len());
            if place == rules.len() {
                rules.push(Rule { states: None, inputs: None, effect, tally: Tally::default() });
            }
            match scope {
                Scope::State(state) => rules[place].states.get_or_insert_default().push(state),
                Scope::Input(input) => rules[place].inputs.get_or_insert_default().push(input),
                Scope::All => {}
            }
            rules[place].tally.add(tally.arcs, tally.guesses);
        }
        rules
    }
}

impl Tally {
    fn add(&mut self, arcs: usize, guesses: usize) {
        self.arcs += arcs;
        self.guesses += guesses;
    }
}

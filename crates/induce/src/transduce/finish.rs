//! Making a whole transducer of a draft. What no right pair uses is guessed from the state that is most alike.

use automata::{StateId, TransducerArc, TransducerState};

use super::cost::{Costs, Model};
use super::draft::{Draft, Rest};

pub fn completed<'a>(draft: &Draft<'a>, pairs: &[Rest<'a>], costs: &Costs) -> Vec<TransducerState> {
    let right: Vec<_> = pairs.iter().filter(|&&pair| draft.gives(pair)).collect();
    let mut used = Draft { arcs: vec![None; draft.arcs.len()], ..draft.clone() };
    right.iter().for_each(|pair| _ = draft.walk(pair.input, |arc| used.arcs[arc] = draft.arcs[arc]));
    let used = used.starting_at(0);
    let mut is_last = vec![false; used.states()];
    right.iter().filter_map(|pair| used.walk(pair.input, |_| ())).for_each(|state| is_last[state] = true);

    let mut states: Vec<TransducerState> = Vec::new();
    for (state, is_last) in is_last.into_iter().enumerate() {
        let model = costs.description(&used, state).1;
        let arc = |symbol: usize| match (used.row(state)[symbol], model) {
            (Some(arc), _) => TransducerArc { to: StateId::new(arc.to), writes: arc.writes.to_vec(), is_guess: false },
            (None, Some(Model { state: other, held, shares_loops })) => {
                let like = &states[other].arcs[symbol];
                let to = if shares_loops && like.to.index() == other { StateId::new(state) } else { like.to };
                TransducerArc { to, writes: [held, &like.writes].concat(), is_guess: true }
            }
            (None, None) => {
                let like = (0..used.states()).find_map(|other| Some((other, used.row(other)[symbol]?)));
                let to = like.filter(|(other, arc)| arc.to != *other).map_or(state, |(_, arc)| arc.to);
                // If only wrong pairs have the symbol, they are all that there is to go by.
                let any =
                    like.map(|(_, arc)| arc).or_else(|| (0..draft.states()).find_map(|other| draft.row(other)[symbol]));
                let writes = any.map_or(Vec::new(), |arc| arc.writes.to_vec());
                TransducerArc { to: StateId::new(to), writes, is_guess: true }
            }
        };
        let ending = match model.filter(|_| !is_last) {
            Some(model) => [model.held, &states[model.state].ending].concat(),
            None => used.endings[state].to_vec(),
        };
        states.push(TransducerState { arcs: (0..used.symbols).map(arc).collect(), ending });
    }
    states
}

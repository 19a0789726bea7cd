//! What it costs to say where each arc leads.
//!
//! In most logs an event leads to few states, and in a random machine to any. So the targets of one event's arcs are
//! drawn from a Pólya urn, whose evenness is fitted to the machine.

use crate::counts::Counts;

const EVENNESS: [f64; 6] = [0.5, 2.0, 8.0, 32.0, 128.0, 1024.0];

/// Costs are in nats.
pub struct Naming {
    width: usize,
    states: f64,
    evenness: f64,
    /// For each target and event, the arcs that there are.
    arrivals: Vec<u32>,
    /// For each event.
    arcs: Vec<u32>,
    /// The cost of the machine that this was fitted to.
    pub total: f64,
}

impl Naming {
    pub fn fitted(machine: &Counts) -> Self {
        let live: Vec<usize> = (0..machine.states()).filter(|&state| machine.visits(state) > 0).collect();
        let with = |&evenness: &f64| {
            let (width, states) = (machine.width, live.len() as f64);
            // The states have no order, so each of their numberings names the same machine.
            let total = -(1..live.len()).map(|count| (count as f64).ln()).sum::<f64>();
            let mut naming =
                Self { width, states, evenness, arrivals: vec![0; machine.counts.len()], arcs: vec![0; width], total };
            for (event, target, _) in live.iter().flat_map(|&state| machine.arcs_from(state)) {
                naming.total += naming.add(event, target);
            }
            naming
        };
        EVENNESS[1..]
            .iter()
            .map(with)
            .fold(with(&EVENNESS[0]), |best, other| if other.total < best.total { other } else { best })
    }

    /// What one more state saves, by the numberings that it brings.
    pub fn state_refund(&self) -> f64 {
        self.states.ln()
    }

    /// Counts one more arc, and gives its cost.
    pub fn add(&mut self, event: usize, target: usize) -> f64 {
        self.arrivals.resize(self.arrivals.len().max((target + 1) * self.width), 0);
        let cost = self.cost(event, target);
        self.arrivals[target * self.width + event] += 1;
        self.arcs[event] += 1;
        cost
    }

    /// Takes an arc out, and gives the cost that it had.
    pub fn remove(&mut self, event: usize, target: usize) -> f64 {
        self.arrivals[target * self.width + event] -= 1;
        self.arcs[event] -= 1;
        self.cost(event, target)
    }

    fn cost(&self, event: usize, target: usize) -> f64 {
        let alike = f64::from(self.arrivals[target * self.width + event]);
        ((f64::from(self.arcs[event]) + self.evenness) / (alike + self.evenness / self.states.max(2.0))).ln()
    }
}

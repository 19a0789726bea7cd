//! How far counts are trusted. The figures are fitted to traces that were held out, so none needs setting.

use serde::{Deserialize, Serialize};

/// The visits at which `escape` holds as it is. Its decay then hardly moves its best value, so each can be fitted alone.
pub const USUAL_VISITS: f64 = 30.0;

/// The weights that turn counts into probabilities.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Smoothing {
    /// What each arc's count loses. Below zero, it gains.
    pub discount: f64,
    /// The count that a state gives to the prediction from the last few events, for each arc that it has.
    pub escape: f64,
    /// That count falls with this power of the state's visits.
    pub escape_decay: f64,
    /// The share of any state's prediction that comes from the last few events.
    pub blend: f64,
    /// An arc that was taken n times is doubted by 1 / (1 + `trust` n²).
    pub trust: f64,
    /// The doubt that even a busy arc gets.
    pub leak: f64,
    /// The share of the belief that stays where it was after an event with no arc.
    pub stay: f64,
    /// The share of doubted belief that goes to all states alike, and not where the event usually leads.
    pub spread: f64,
    /// What each count of a context loses.
    pub context_discount: f64,
    /// The count that a context gives to the next shorter one, for each event that has followed it.
    pub context_escape: f64,
}

/// One weight, with the values that are tried for it, in rising order.
pub struct Dial {
    pub of: fn(&mut Smoothing) -> &mut f64,
    pub stops: &'static [f64],
}

pub const DIALS: [Dial; 10] = [
    Dial { of: |it| &mut it.spread, stops: &[0.0, 0.03, 0.15, 0.5, 0.8, 1.0] },
    Dial { of: |it| &mut it.stay, stops: &[0.02, 0.1, 0.25, 0.5, 0.75] },
    Dial { of: |it| &mut it.blend, stops: &[0.0, 1e-4, 1e-3, 0.01, 0.03, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9] },
    Dial { of: |it| &mut it.context_escape, stops: &[0.03, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 64.0] },
    Dial {
        of: |it| &mut it.escape,
        stops: &[0.008, 0.015, 0.03, 0.06, 0.12, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0],
    },
    Dial { of: |it| &mut it.escape_decay, stops: &[-0.5, -0.25, 0.0, 0.25, 0.5, 0.75, 1.0] },
    Dial { of: |it| &mut it.discount, stops: &[-2.0, -1.0, -0.5, 0.0, 0.25, 0.5, 0.75] },
    Dial { of: |it| &mut it.context_discount, stops: &[0.0, 0.25, 0.5, 0.7, 0.85] },
    Dial { of: |it| &mut it.trust, stops: &[0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0] },
    Dial { of: |it| &mut it.leak, stops: &[0.0, 0.001, 0.004, 0.015, 0.05, 0.15] },
];

impl Default for Smoothing {
    fn default() -> Self {
        Self {
            discount: 0.0,
            escape: 0.25,
            escape_decay: 0.25,
            blend: 0.0,
            trust: 1.0,
            leak: 0.0,
            stay: 0.25,
            spread: 0.15,
            context_discount: 0.5,
            context_escape: 1.0,
        }
    }
}

impl Smoothing {
    /// Whether each weight lies within the values that are tried, which keeps every probability above zero.
    pub fn is_sound(mut self) -> bool {
        DIALS.iter().all(|dial| (dial.stops[0]..=dial.stops[dial.stops.len() - 1]).contains((dial.of)(&mut self)))
    }
}

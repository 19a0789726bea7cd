//! Where an arc is likely to lead, judging by the machine's other arcs.
//!
//! Machines that people build repeat themselves: a symbol is ignored by most states, or resets them all, and a state
//! treats most symbols alike. The prior is a mixture with a component for each such pattern. Its weights are fitted to
//! the arcs by expectation maximisation (Dempster, Laird and Rubin, 1977). One arc takes O(states + symbols) time.

const COMPONENTS: usize = 4;

/// How likely each component makes one target: any state, a loop, as in other states, as on other symbols.
pub type Chances = [f32; COMPONENTS];

/// A machine of which some arcs are known.
pub trait Sketch {
    /// Every state is below the first number, and every symbol below the second.
    fn shape(&self) -> (usize, usize);

    /// Where an arc leads, if that is known.
    fn target(&self, state: usize, symbol: usize) -> Option<usize>;

    /// Equal for two arcs on one symbol unless their outputs differ.
    fn output(&self, state: usize, symbol: usize) -> u32;
}

/// The targets of the arcs that share a symbol and an output, or a source, with one arc.
#[derive(Default)]
pub struct Precedents {
    source: usize,
    any_state: f32,
    counts: Vec<[f32; 2]>,
    totals: [f32; 2],
}

impl Precedents {
    /// Collects the precedents of the arc from `source` on `symbol`, which may lead to any of `choices` states.
    pub fn gather(&mut self, sketch: &impl Sketch, source: usize, symbol: usize, choices: usize) {
        let (states, symbols) = sketch.shape();
        (self.source, self.any_state, self.totals) = (source, 1.0 / choices as f32, [0.0; 2]);
        self.counts.clear();
        self.counts.resize(states, [0.0; 2]);
        let output = sketch.output(source, symbol);
        for state in (0..states).filter(|&state| state != source) {
            if let Some(target) = sketch.target(state, symbol).filter(|_| sketch.output(state, symbol) == output) {
                self.count(0, if target == state { source } else { target });
            }
        }
        for target in (0..symbols).filter(|&other| other != symbol).filter_map(|other| sketch.target(source, other)) {
            self.count(1, target);
        }
    }

    fn count(&mut self, component: usize, target: usize) {
        self.counts[target][component] += 1.0;
        self.totals[component] += 1.0;
    }

    pub fn chances(&self, target: usize) -> Chances {
        let copied =
            |component: usize| (self.counts[target][component] + 0.5 * self.any_state) / (self.totals[component] + 0.5);
        [self.any_state, f32::from(target == self.source), copied(0), copied(1)]
    }
}

/// How many arcs each component has explained.
#[derive(Clone, Copy)]
pub struct MixtureWeights([f32; COMPONENTS]);

impl Default for MixtureWeights {
    fn default() -> Self {
        Self([1.0, 0.5, 0.5, 0.5])
    }
}

impl MixtureWeights {
    /// The weights that best explain `arcs`, by expectation maximisation.
    pub fn fitted(arcs: &[Chances]) -> Self {
        (0..12).fold(Self::default(), |old, _| arcs.iter().fold(Self::default(), |new, arc| new.updated(&old, arc)))
    }

    pub fn probability(&self, chances: &Chances) -> f32 {
        self.weigh(chances).iter().sum::<f32>() / self.0.iter().sum::<f32>()
    }

    /// These weights, after seeing one more arc.
    pub fn after(&self, chances: &Chances) -> Self {
        self.updated(self, chances)
    }

    fn updated(&self, weights: &Self, chances: &Chances) -> Self {
        let weighed = weights.weigh(chances);
        let total: f32 = weighed.iter().sum();
        Self(std::array::from_fn(|component| self.0[component] + weighed[component] / total))
    }

    fn weigh(&self, chances: &Chances) -> Chances {
        std::array::from_fn(|component| self.0[component] * chances[component])
    }
}

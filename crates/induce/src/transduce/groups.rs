//! The pairs that wait at an open arc, grouped by their next inputs, with the output that each group agrees on.
//!
//! This is OSTIA's onward tree, with a vote in place of the longest common prefix. It is built only as far as it is read.

use std::ops::Range;

use base::Symbol;

use super::draft::Rest;

/// Pairs whose inputs agree for some steps.
#[derive(Clone, Debug)]
pub struct Group<'a> {
    /// The last of those steps. None is the end of the input.
    pub step: Option<Symbol>,
    /// What they agree to write, from the open arc on. With few pairs, it may well be more than those steps write.
    pub agreed: &'a [Symbol],
    /// Whether they also agree that nothing follows.
    pub is_whole: bool,
    /// The weight of those that agree.
    pub support: u32,
    members: Range<usize>,
    depth: usize,
    children: Option<Range<usize>>,
}

/// The groups of any number of open arcs.
#[derive(Clone, Default)]
pub struct Groups<'a> {
    rests: Vec<Rest<'a>>,
    groups: Vec<Group<'a>>,
    noise: f64,
    /// The steps taken since this was last read.
    pub work: usize,
}

impl<'a> std::ops::Index<usize> for Groups<'a> {
    type Output = Group<'a>;

    fn index(&self, group: usize) -> &Group<'a> {
        &self.groups[group]
    }
}

impl<'a> Groups<'a> {
    pub fn new(noise: f64) -> Self {
        Self { noise, ..Self::default() }
    }

    pub fn clear(&mut self) {
        self.rests.clear();
        self.groups.clear();
    }

    /// Adds the group of `rests`, which must be some, and which have all just read `step`.
    pub fn add(&mut self, step: Option<Symbol>, rests: &[Rest<'a>]) -> usize {
        self.rests.extend_from_slice(rests);
        self.push(step, self.rests.len() - rests.len()..self.rests.len(), 0)
    }

    fn push(&mut self, step: Option<Symbol>, members: Range<usize>, depth: usize) -> usize {
        let (rests, noise) = (&mut self.rests[members.clone()], self.noise);
        let (agreed, is_whole, support) = match (&*rests, step) {
            ([only], _) => (only.output, true, only.weight),
            (_, None) => {
                let (output, lead) = leader(rests, |rest| rest.output);
                (output, true, lead)
            }
            _ => common_output(rests, |dissent, all| is_noise(dissent, all, noise)),
        };
        self.work += 8 + members.len() * (2 + agreed.len().min(8));
        self.groups.push(Group { step, agreed, is_whole, support, members, depth, children: None });
        self.groups.len() - 1
    }

    /// The groups that `group` falls into at its next step, in the order of the steps.
    pub fn children(&mut self, group: usize) -> Range<usize> {
        let Group { members, depth, children, step, .. } = self.groups[group].clone();
        children.or(step.is_none().then_some(0..0)).unwrap_or_else(|| {
            let (first, step_of) = (self.groups.len(), |rest: &Rest| rest.input.get(depth).copied());
            self.rests[members.clone()].sort_unstable_by_key(step_of);
            self.work += 4 * members.len();
            let mut start = members.start;
            while start < members.end {
                let step = step_of(&self.rests[start]);
                let end = start + self.rests[start..members.end].partition_point(|rest| step_of(rest) == step);
                self.push(step, start..end, depth + 1);
                start = end;
            }
            self.groups[group].children = Some(first..self.groups.len());
            first..self.groups.len()
        })
    }

    pub fn child(&mut self, group: usize, step: Option<Symbol>) -> Option<usize> {
        let children = self.children(group);
        self.groups[children.clone()].binary_search_by_key(&step, |child| child.step).ok().map(|at| children.start + at)
    }

    /// About how likely it is that a group agrees on more than its steps write. Only pairs that part at once can show
    /// where those steps' output ends.
    pub fn chance_of_excess(&mut self, group: usize) -> f64 {
        let children = self.children(group);
        let Some(largest) = self.groups[children].iter().map(|child| child.members.len()).max() else { return 0.0 };
        let variety = (self.groups[group].members.len() - largest + 1) as f64;
        1.0 / (variety * variety.sqrt())
    }

    /// The outputs worth trying on the arc of a group: prefixes of what a good part of it writes, the likeliest first.
    pub fn outputs_to_try(&mut self, group: usize) -> Vec<&'a [Symbol]> {
        /// Longer outputs are tried only if they are about as long as what is agreed.
        const SHORT: usize = 8;
        let Group { members, agreed, .. } = self.groups[group].clone();
        let mut rests = self.rests[members].to_vec();
        let total: u32 = rests.iter().map(|rest| rest.weight).sum();
        let (common, ..) = common_output(&mut rests, |dissent, all| 2 * u64::from(all - dissent) >= total.into());
        self.work += rests.len() * (2 + common.len().min(8));
        let lengths = (0..=common.len()).filter(|&length| length <= SHORT || length.abs_diff(agreed.len()) <= 2);
        let mut outputs: Vec<_> = lengths.map(|length| &common[..length]).collect();
        outputs.sort_by_key(|output| (output.len() > agreed.len(), output.len().abs_diff(agreed.len())));
        outputs
    }
}

/// The key with most of the weight, if one has it, and a floor on its lead (Boyer and Moore's vote).
fn leader<'a, K: PartialEq + Copy>(rests: &[Rest<'a>], key: impl Fn(&Rest<'a>) -> K) -> (K, u32) {
    rests.iter().fold((key(&rests[0]), 0), |(leader, lead), rest| match key(rest) {
        own if own == leader => (leader, lead + rest.weight),
        _ if lead >= rest.weight => (leader, lead - rest.weight),
        own => (own, rest.weight - lead),
    })
}

/// The longest output at each symbol of which the weight that dissents, of all that is left, `may_be_ignored`. With it
/// come whether the outputs end there, and the weight that agrees. Reorders `rests`.
fn common_output<'a>(
    mut rests: &mut [Rest<'a>],
    may_be_ignored: impl Fn(u32, u32) -> bool,
) -> (&'a [Symbol], bool, u32) {
    let (mut length, mut all) = (0, rests.iter().map(|rest| rest.weight).sum::<u32>());
    loop {
        let next = |rest: &Rest<'a>| rest.output.get(length);
        let (symbol, mut count, mut weight) = (leader(rests, next).0, 0, 0);
        for at in 0..rests.len() {
            if next(&rests[at]) == symbol {
                weight += rests[at].weight;
                rests.swap(count, at);
                count += 1;
            }
        }
        let agreed = &rests[0].output[..length];
        if weight < all && !may_be_ignored(all - weight, all) {
            return (agreed, false, all);
        }
        if symbol.is_none() {
            return (agreed, true, weight);
        }
        (rests, length, all) = (&mut rests[..count], length + 1, weight);
    }
}

/// Whether `noise` explains the `dissent` among `all` better than an unknown rate does.
fn is_noise(dissent: u32, all: u32, noise: f64) -> bool {
    let (dissent, all) = (f64::from(dissent), f64::from(all));
    let (share, assent) = (dissent / all, all - dissent);
    let surprise = dissent * (share / noise).ln() + assent * ((1.0 - share) / (1.0 - noise)).ln();
    share <= noise || (share < 0.5 && surprise < 0.5 * all.ln() - 1.0)
}

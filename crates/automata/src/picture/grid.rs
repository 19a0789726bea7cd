//! Putting states, labels and the bends of arrows into columns: the layering step of Sugiyama's method.
//!
//! Ranks are longest paths in an order that breaks the cycles. Time is in proportion to states times arrows.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::scene::Scene;

/// The room that something takes around the point where arrows meet it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    pub half_width: f64,
    pub above: f64,
    pub below: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    State,
    Label,
    /// Arrows pass through it on their way to one state.
    Bend,
}

#[derive(Clone, Debug)]
pub struct Cell {
    pub role: Role,
    pub column: usize,
    pub extent: Extent,
    pub is_main: bool,
    /// The cells that it is joined to, in the column to its left and in the one to its right.
    pub neighbours: [Vec<usize>; 2],
    pub y: f64,
}

/// States stand in the even columns and labels in the odd ones. The first cells are the states, in their own order.
#[derive(Clone)]
pub struct Grid {
    pub cells: Vec<Cell>,
    /// Cells, from the top down.
    pub columns: Vec<Vec<usize>>,
    /// For each link, the cells from its source to its target. Empty for a loop.
    pub routes: Vec<Vec<usize>>,
}

impl Grid {
    /// The cells have no extents yet.
    pub fn new(scene: &Scene) -> Self {
        let ranks = ranks(scene);
        let columns = vec![Vec::new(); 2 * ranks.iter().max().unwrap_or(&0) + 1];
        let mut grid = Self { cells: Vec::new(), columns, routes: Vec::new() };
        for &rank in &ranks {
            grid.add(Role::State, 2 * rank);
        }
        let mut bends = FxHashMap::default();
        for link in &scene.links {
            let [from, to] = link.ends;
            let (first, last) = (2 * ranks[from], 2 * ranks[to]);
            let mut route = Vec::new();
            if from != to {
                let column = |step: usize| if first < last { first + step } else { first - step };
                route = vec![from, grid.add(Role::Label, column(1))];
                for column in (2..first.abs_diff(last)).map(column) {
                    let bend = bends.entry((to, column, link.bundle.is_guess, link.is_main));
                    route.push(*bend.or_insert_with(|| grid.add(Role::Bend, column)));
                }
                route.push(to);
                route.array_windows().for_each(|&pair| grid.join(pair));
                route.iter().for_each(|&cell| grid.cells[cell].is_main |= link.is_main);
            }
            grid.routes.push(route);
        }
        grid
    }

    fn add(&mut self, role: Role, column: usize) -> usize {
        self.columns[column].push(self.cells.len());
        let (extent, neighbours) = Default::default();
        self.cells.push(Cell { role, column, extent, is_main: false, neighbours, y: 0.0 });
        self.cells.len() - 1
    }

    fn join(&mut self, mut pair: [usize; 2]) {
        pair.sort_by_key(|&cell| self.cells[cell].column);
        let [left, right] = pair;
        if !self.cells[left].neighbours[1].contains(&right) {
            self.cells[left].neighbours[1].push(right);
            self.cells[right].neighbours[0].push(left);
        }
    }
}

/// A rank for each state, such that no arc joins two of one rank, and arcs are short.
fn ranks(scene: &Scene) -> Vec<usize> {
    let count = scene.nodes.len();
    let (mut targets, mut neighbours) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    for [from, to] in scene.links.iter().map(|link| link.ends).filter(|[from, to]| from != to) {
        targets[from].push(to);
        neighbours[from].push(to);
        neighbours[to].push(from);
    }
    let order = reading_order(scene, &targets);
    let mut places = vec![0; count];
    order.iter().enumerate().for_each(|(place, &state)| places[state] = place);
    let mut ranks = vec![0; count];
    let lowest = |ranks: &[usize], state: usize| {
        neighbours[state]
            .iter()
            .filter(|&&other| places[other] < places[state])
            .map(|&other| ranks[other] + 1)
            .max()
            .unwrap_or(0)
    };
    for &state in &order {
        ranks[state] = lowest(&ranks, state);
    }
    for &state in order[1..].iter().rev() {
        let later = neighbours[state].iter().filter(|&&other| places[other] > places[state]);
        if 2 * later.clone().count() > neighbours[state].len() {
            ranks[state] = later.map(|&other| ranks[other] - 1).min().unwrap_or(ranks[state]);
        }
    }
    // A sink whose arcs are all in the legend stands at the end.
    let last = ranks.iter().copied().max().unwrap_or(0);
    (0..count)
        .filter(|&state| neighbours[state].is_empty() && state != scene.root)
        .for_each(|state| ranks[state] = last);
    ranks
}

/// A state comes before those from which there is no way back to it, and otherwise the nearest to the root is first.
/// Nothing comes before the start's arrow.
fn reading_order(scene: &Scene, targets: &[Vec<usize>]) -> Vec<usize> {
    let reached = |from: usize| {
        let (mut is_seen, mut order, mut done) = (vec![false; targets.len()], vec![from], 0);
        is_seen[from] = true;
        while let Some(&state) = order.get(done) {
            order.extend(targets[state].iter().filter(|&&to| !std::mem::replace(&mut is_seen[to], true)));
            done += 1;
        }
        order
    };
    let mut order = reached(scene.root);
    let others: Vec<usize> = (0..targets.len()).filter(|state| !order.contains(state)).collect();
    order.extend(others);
    order[usize::from(scene.has_start_arrow)..].sort_by_cached_key(|&state| Reverse(reached(state).len()));
    order
}

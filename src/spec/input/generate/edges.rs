//! Draws trees and graphs.

use std::collections::HashSet;

use super::Shape;
use crate::spec::input::column::Column;
use crate::spec::input::outlook::{self, Range};
use crate::support::random::Random;

pub struct Graph {
    pub labels: Range,
    pub edges: usize,
    pub is_connected: bool,
    pub is_simple: bool,
    pub is_acyclic: bool,
    pub may_have_loops: bool,
    /// Whether neither the labels nor the edges are shuffled.
    pub is_in_order: bool,
}

/// The vertices are numbered from 0, and the lower end comes first. They are shuffled faster for being small.
type Pair = [u32; 2];

fn pair(from: usize, to: usize) -> Pair {
    [from as u32, to as u32]
}

impl Graph {
    /// It has fewer edges than were asked for if there is no room for more.
    pub fn draw(&self, shape: Shape, random: &mut Random) -> [Column; 2] {
        // No more than these can have an edge.
        let vertices = outlook::width(self.labels).min(2 * self.edges as u128 + 1) as usize;
        let shape = if shape == Shape::Mixed && random.percent(30) {
            random.pick(&Shape::TREES)
        } else {
            shape
        };
        let mut pairs = Vec::with_capacity(self.edges);
        if self.is_connected || shape.is_of_a_graph() {
            pairs.extend(tree(shape, vertices.min(self.edges + 1), random));
        }
        pairs.extend(edges_beside_the_tree(shape, pairs.len() + 1));
        pairs.truncate(self.edges);
        self.fill(&mut pairs, vertices, random);

        let lowest = self.labels[0];
        if !self.is_in_order {
            let width = outlook::width(self.labels);
            if width > vertices as u128 {
                let offsets = random.sample(width, vertices);
                self.shuffle(&mut pairs, random);
                let label = |vertex: u32| lowest.wrapping_add_unsigned(offsets[vertex as usize]);
                return labelled(&pairs, label);
            }
            let mut numbers = Vec::from_iter(0..vertices as u32);
            random.shuffle(&mut numbers);
            self.shuffle(&mut pairs, random);
            for vertex in pairs.as_flattened_mut() {
                *vertex = numbers[*vertex as usize];
            }
        }
        labelled(&pairs, |vertex| lowest + i128::from(vertex))
    }

    fn shuffle(&self, pairs: &mut [Pair], random: &mut Random) {
        random.shuffle(pairs);
        if !self.is_acyclic {
            for pair in pairs {
                pair.swap(0, usize::from(random.percent(50)));
            }
        }
    }

    /// Adds edges at random until there are enough.
    fn fill(&self, pairs: &mut Vec<Pair>, vertices: usize, random: &mut Random) {
        if pairs.len() == self.edges || (vertices == 1 && !self.may_have_loops) {
            return;
        }
        let mut taken: HashSet<Pair> = pairs.iter().copied().collect();
        if self.is_simple && vertices * (vertices - 1) / 2 <= 2 * self.edges {
            let all = (0..vertices).flat_map(|to| (0..to).map(move |from| pair(from, to)));
            let mut free = Vec::from_iter(all.filter(|pair| !taken.contains(pair)));
            random.shuffle(&mut free);
            free.truncate(self.edges - pairs.len());
            pairs.extend(free);
            return;
        }
        while pairs.len() < self.edges {
            let (first, second) = (random.below(vertices), random.below(vertices));
            let pair = pair(first.min(second), first.max(second));
            if (first != second || self.may_have_loops) && (!self.is_simple || taken.insert(pair)) {
                pairs.push(pair);
            }
        }
    }
}

fn labelled(pairs: &[Pair], label: impl Fn(u32) -> i128) -> [Column; 2] {
    [0, 1].map(|end| pairs.iter().map(|pair| label(pair[end])).collect())
}

/// Each vertex but the first, after its parent. That is always a lower one.
fn tree(shape: Shape, vertices: usize, random: &mut Random) -> impl Iterator<Item = Pair> {
    let spine = vertices.div_ceil(2);
    let side = vertices.isqrt();
    let mut parent_of = move |vertex: usize| match shape {
        Shape::Path | Shape::Cycle => vertex - 1,
        Shape::Star => 0,
        Shape::Binary => (vertex - 1) / 2,
        Shape::Broom => vertex.min(spine) - 1,
        Shape::Caterpillar if vertex < spine => vertex - 1,
        Shape::Caterpillar => random.below(spine),
        Shape::Grid if vertex < side => vertex - 1,
        Shape::Grid => vertex - side,
        // Once the labels are shuffled, each tree is as likely as any other (Aldous, 1990).
        _ => random.below(vertices).min(vertex - 1),
    };
    (1..vertices).map(move |vertex| pair(parent_of(vertex), vertex))
}

fn edges_beside_the_tree(shape: Shape, vertices: usize) -> Vec<Pair> {
    let side = vertices.isqrt();
    match shape {
        Shape::Cycle if vertices > 2 => vec![pair(0, vertices - 1)],
        Shape::Grid => (side..vertices)
            .filter(|vertex| vertex % side != 0)
            .map(|vertex| pair(vertex - 1, vertex))
            .collect(),
        _ => Vec::new(),
    }
}

/// As a list of parents has it. The root stays the first vertex.
pub fn parents(
    shape: Shape,
    vertices: usize,
    is_shuffled: bool,
    random: &mut Random,
) -> Vec<usize> {
    let mut labels = Vec::from_iter(0..vertices);
    if is_shuffled {
        random.shuffle(&mut labels[1..]);
    }
    let mut parents = vec![0; vertices - 1];
    for [parent, child] in tree(shape, vertices, random) {
        parents[labels[child as usize] - 1] = labels[parent as usize];
    }
    parents
}

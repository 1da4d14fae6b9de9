//! Draws trees and graphs.

use std::collections::HashSet;

use super::Shape;
use crate::spec::input::graphs::Edge;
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

/// The vertices are numbered from 0, and the lower end comes first.
type Pair = (usize, usize);

impl Graph {
    /// It has fewer edges than were asked for if there is no room for more.
    pub fn draw(&self, shape: Shape, random: &mut Random) -> Vec<Edge> {
        // No more than these can have an edge.
        let vertices = outlook::width(self.labels).min(2 * self.edges as u128 + 1) as usize;
        let shape = if shape == Shape::Mixed && random.percent(30) {
            random.pick(&Shape::TREES)
        } else {
            shape
        };
        let mut pairs = Vec::with_capacity(self.edges);
        if self.is_connected || shape.is_of_a_graph() {
            pairs.extend(
                tree(shape, vertices.min(self.edges + 1), random)
                    .into_iter()
                    .zip(1..),
            );
        }
        pairs.extend(edges_beside_the_tree(shape, pairs.len() + 1));
        pairs.truncate(self.edges);
        self.fill(&mut pairs, vertices, random);

        let lowest = self.labels[0];
        if self.is_in_order {
            return pairs
                .into_iter()
                .map(|(from, to)| (lowest + from as i128, lowest + to as i128))
                .collect();
        }
        let offsets = random.sample(outlook::width(self.labels), vertices);
        let label = |vertex: usize| lowest.wrapping_add_unsigned(offsets[vertex]);
        random.shuffle(&mut pairs);
        let mut turned = |(from, to): Pair| {
            if !self.is_acyclic && random.percent(50) {
                (to, from)
            } else {
                (from, to)
            }
        };
        pairs
            .into_iter()
            .map(&mut turned)
            .map(|(from, to)| (label(from), label(to)))
            .collect()
    }

    /// Adds edges at random until there are enough.
    fn fill(&self, pairs: &mut Vec<Pair>, vertices: usize, random: &mut Random) {
        if pairs.len() == self.edges || (vertices == 1 && !self.may_have_loops) {
            return;
        }
        let mut taken: HashSet<Pair> = pairs.iter().copied().collect();
        if self.is_simple && vertices * (vertices - 1) / 2 <= 2 * self.edges {
            let all = (0..vertices).flat_map(|to| (0..to).map(move |from| (from, to)));
            let mut free = Vec::from_iter(all.filter(|pair| !taken.contains(pair)));
            random.shuffle(&mut free);
            free.truncate(self.edges - pairs.len());
            pairs.extend(free);
            return;
        }
        while pairs.len() < self.edges {
            let (first, second) = (random.below(vertices), random.below(vertices));
            let pair = (first.min(second), first.max(second));
            if (first != second || self.may_have_loops) && (!self.is_simple || taken.insert(pair)) {
                pairs.push(pair);
            }
        }
    }
}

/// The parent of each vertex but the first. It is always a lower one.
fn tree(shape: Shape, vertices: usize, random: &mut Random) -> Vec<usize> {
    let spine = vertices.div_ceil(2);
    let side = vertices.isqrt();
    let parent_of = |vertex: usize| match shape {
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
    (1..vertices).map(parent_of).collect()
}

fn edges_beside_the_tree(shape: Shape, vertices: usize) -> Vec<Pair> {
    let side = vertices.isqrt();
    match shape {
        Shape::Cycle if vertices > 2 => vec![(0, vertices - 1)],
        Shape::Grid => (side..vertices)
            .filter(|vertex| vertex % side != 0)
            .map(|vertex| (vertex - 1, vertex))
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
    for (parent, child) in tree(shape, vertices, random).into_iter().zip(1..) {
        parents[labels[child] - 1] = labels[parent];
    }
    parents
}

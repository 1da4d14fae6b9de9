//! Checks what a list of edges is. Each function gives the reason why it is not, if there is one.

use std::collections::HashSet;

pub type Edge = (i128, i128);

/// Which vertices have been joined.
pub struct Components {
    parents: Vec<usize>,
}

impl Components {
    pub fn new(vertices: usize) -> Self {
        Self {
            parents: (0..vertices).collect(),
        }
    }

    /// The lowest vertex that it is joined with.
    pub fn leader(&mut self, mut vertex: usize) -> usize {
        while self.parents[vertex] != vertex {
            self.parents[vertex] = self.parents[self.parents[vertex]];
            vertex = self.parents[vertex];
        }
        vertex
    }

    /// Says whether they were apart.
    pub fn join(&mut self, first: usize, second: usize) -> bool {
        let (first, second) = (self.leader(first), self.leader(second));
        self.parents[first.max(second)] = first.min(second);
        first != second
    }
}

/// The edges with their ends numbered from 0, and a number above all of those.
pub fn renumbered(edges: &[Edge]) -> (Vec<(usize, usize)>, usize) {
    let ends = || edges.iter().flat_map(|&(from, to)| [from, to]);
    let lowest = ends().min().unwrap_or(0);
    let span = ends().max().unwrap_or(0).abs_diff(lowest);
    if span <= 4 * edges.len() as u128 {
        let number = |end: i128| (end - lowest) as usize;
        return (
            edges
                .iter()
                .map(|&(from, to)| (number(from), number(to)))
                .collect(),
            span as usize + 1,
        );
    }
    let mut labels: Vec<i128> = ends().collect();
    labels.sort_unstable();
    labels.dedup();
    let number = |end: i128| labels.partition_point(|&label| label < end);
    (
        edges
            .iter()
            .map(|&(from, to)| (number(from), number(to)))
            .collect(),
        labels.len(),
    )
}

fn named(index: usize, edges: &[Edge]) -> String {
    let (from, to) = edges[index];
    format!("edge {}, `{from} {to}`,", index + 1)
}

pub fn why_no_tree(vertices: i128, edges: &[Edge]) -> Option<String> {
    if edges.len() as i128 + 1 != vertices {
        return Some(format!(
            "there are {} edges for {vertices} vertices",
            edges.len()
        ));
    }
    let (ends, bound) = renumbered(edges);
    let mut components = Components::new(bound);
    match ends
        .iter()
        .position(|&(from, to)| !components.join(from, to))
    {
        Some(index) => Some(format!("{} closes a cycle", named(index, edges))),
        None => why_not_one_component(vertices, &ends, &mut components, edges.len()),
    }
}

pub fn why_not_connected(vertices: i128, edges: &[Edge]) -> Option<String> {
    let (ends, bound) = renumbered(edges);
    let mut components = Components::new(bound);
    let joins = ends
        .iter()
        .filter(|&&(from, to)| components.join(from, to))
        .count();
    why_not_one_component(vertices, &ends, &mut components, joins)
}

fn why_not_one_component(
    vertices: i128,
    ends: &[(usize, usize)],
    components: &mut Components,
    joins: usize,
) -> Option<String> {
    let count = vertices - joins as i128;
    if count > 1 {
        return Some(format!("the graph has {count} components"));
    }
    let leader = ends.first().map(|&(first, _)| components.leader(first));
    let is_one = ends
        .iter()
        .all(|&(from, _)| Some(components.leader(from)) == leader);
    (!is_one || (count < 1 && joins > 0))
        .then(|| format!("the edges name more than {vertices} vertices"))
}

pub fn why_not_simple(edges: &[Edge]) -> Option<String> {
    let mut seen = HashSet::with_capacity(edges.len());
    for (index, (from, to)) in renumbered(edges).0.into_iter().enumerate() {
        if from == to {
            return Some(format!("{} is a loop", named(index, edges)));
        }
        if !seen.insert((from.min(to), from.max(to))) {
            return Some(format!("{} repeats an earlier one", named(index, edges)));
        }
    }
    None
}

pub fn why_not_acyclic(edges: &[Edge]) -> Option<String> {
    let (mut ends, bound) = renumbered(edges);
    ends.sort_unstable();
    let mut waiting_for = vec![0_usize; bound];
    for &(_, to) in &ends {
        waiting_for[to] += 1;
    }
    let mut free: Vec<usize> = (0..bound)
        .filter(|&vertex| waiting_for[vertex] == 0)
        .collect();
    while let Some(vertex) = free.pop() {
        let first = ends.partition_point(|&(from, _)| from < vertex);
        for &(_, to) in ends[first..]
            .iter()
            .take_while(|&&(from, _)| from == vertex)
        {
            waiting_for[to] -= 1;
            if waiting_for[to] == 0 {
                free.push(to);
            }
        }
    }
    waiting_for
        .iter()
        .any(|&edges| edges > 0)
        .then(|| "there is a directed cycle".to_owned())
}

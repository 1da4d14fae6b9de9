//! Checks what a list of edges is. Each function gives the reason why it is not, if there is one.

use std::borrow::Cow;
use std::collections::HashSet;

/// The two ends of each edge, in lists of the same length.
pub struct Edges<'a> {
    pub from: Cow<'a, [i64]>,
    pub to: Cow<'a, [i64]>,
}

/// Which vertices have been joined.
pub struct Components {
    parents: Vec<u32>,
}

impl Components {
    pub fn new(vertices: usize) -> Self {
        Self {
            parents: (0..vertices as u32).collect(),
        }
    }

    /// The lowest vertex that it is joined with.
    pub fn leader(&mut self, mut vertex: usize) -> usize {
        while self.parents[vertex] as usize != vertex {
            self.parents[vertex] = self.parents[self.parents[vertex] as usize];
            vertex = self.parents[vertex] as usize;
        }
        vertex
    }

    /// Says whether they were apart.
    pub fn join(&mut self, first: usize, second: usize) -> bool {
        let (first, second) = (self.leader(first), self.leader(second));
        self.parents[first.max(second)] = first.min(second) as u32;
        first != second
    }
}

/// The edges with their ends numbered from 0.
struct Renumbered<'a> {
    edges: &'a Edges<'a>,
    lowest: i64,
    /// All the labels in order, if they are too far apart to be numbered from the lowest.
    sparse_labels: Option<Vec<i64>>,
    /// Above all the numbers.
    bound: usize,
}

impl Edges<'_> {
    pub fn len(&self) -> usize {
        self.from.len()
    }

    pub fn highest_degree(&self) -> usize {
        let graph = self.renumbered();
        let mut degrees = vec![0_u32; graph.bound];
        for (from, to) in graph.ends() {
            degrees[from] += 1;
            degrees[to] += 1;
        }
        degrees.into_iter().max().unwrap_or(0) as usize
    }

    fn named(&self, index: usize) -> String {
        let (from, to) = (self.from[index], self.to[index]);
        format!("edge {}, `{from} {to}`,", index + 1)
    }

    fn renumbered(&self) -> Renumbered<'_> {
        let ends = || self.from.iter().chain(self.to.iter()).copied();
        let lowest = ends().min().unwrap_or(0);
        let span = ends().max().unwrap_or(0).abs_diff(lowest);
        let sparse_labels = (span > 4 * self.len() as u64).then(|| {
            let mut labels = Vec::from_iter(ends());
            labels.sort_unstable();
            labels.dedup();
            labels
        });
        Renumbered {
            edges: self,
            lowest,
            bound: sparse_labels
                .as_ref()
                .map_or_else(|| span as usize + 1, Vec::len),
            sparse_labels,
        }
    }
}

impl Renumbered<'_> {
    fn ends(&self) -> impl Iterator<Item = (usize, usize)> {
        let number = |end: i64| match &self.sparse_labels {
            Some(labels) => labels.partition_point(|&label| label < end),
            None => (end - self.lowest) as usize,
        };
        let pairs = self.edges.from.iter().zip(self.edges.to.iter());
        pairs.map(move |(&from, &to)| (number(from), number(to)))
    }
}

pub fn why_no_tree(vertices: i128, edges: &Edges<'_>) -> Option<String> {
    if edges.len() as i128 + 1 != vertices {
        return Some(format!(
            "there are {} edges for {vertices} vertices",
            edges.len()
        ));
    }
    let graph = edges.renumbered();
    let mut components = Components::new(graph.bound);
    let cycle = graph
        .ends()
        .position(|(from, to)| !components.join(from, to));
    match cycle {
        Some(index) => Some(format!("{} closes a cycle", edges.named(index))),
        None => why_not_one_component(vertices, &graph, &mut components, edges.len()),
    }
}

pub fn why_not_connected(vertices: i128, edges: &Edges<'_>) -> Option<String> {
    let graph = edges.renumbered();
    let mut components = Components::new(graph.bound);
    let joins = graph
        .ends()
        .filter(|&(from, to)| components.join(from, to))
        .count();
    why_not_one_component(vertices, &graph, &mut components, joins)
}

fn why_not_one_component(
    vertices: i128,
    graph: &Renumbered<'_>,
    components: &mut Components,
    joins: usize,
) -> Option<String> {
    let count = vertices - joins as i128;
    if count > 1 {
        return Some(format!("the graph has {count} components"));
    }
    if count == 1 && graph.bound as i128 == vertices {
        return None;
    }
    let leader = graph
        .ends()
        .next()
        .map(|(first, _)| components.leader(first));
    let is_one = graph
        .ends()
        .all(|(from, _)| Some(components.leader(from)) == leader);
    (!is_one || (count < 1 && joins > 0))
        .then(|| format!("the edges name more than {vertices} vertices"))
}

pub fn why_not_simple(edges: &Edges<'_>) -> Option<String> {
    let mut seen = HashSet::with_capacity(edges.len());
    for (index, (from, to)) in edges.renumbered().ends().enumerate() {
        if from == to {
            return Some(format!("{} is a loop", edges.named(index)));
        }
        if !seen.insert((from.min(to), from.max(to))) {
            return Some(format!("{} repeats an earlier one", edges.named(index)));
        }
    }
    None
}

pub fn why_not_acyclic(edges: &Edges<'_>) -> Option<String> {
    let graph = edges.renumbered();
    let bound = graph.bound;
    let mut ends = Vec::from_iter(graph.ends());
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

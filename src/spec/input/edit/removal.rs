//! Takes positions out of an input: the items of its lists, and the vertices of its graphs.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::trace::{DrawId, Edit, Run, Trace};
use crate::spec::input::graphs::Components;
use crate::spec::input::value::Value;

/// Positions are only counted out up to here. A larger size is a mere value.
const MOST_POSITIONS: i128 = 20_000_000;

/// What becomes of a value that names a position which is taken out.
#[derive(Clone, Copy, PartialEq)]
pub enum Remedy {
    /// It names the nearest one below.
    Snap,
    /// Its item, such as a query or an edge, is taken out too.
    Drop,
    /// It names what that position has named, as a child is handed to its grandparent.
    Follow,
    /// The values of its list are replaced by their ranks, which keeps the pattern of a permutation.
    Rank,
}

pub const REMEDIES: [Remedy; 4] = [Remedy::Snap, Remedy::Drop, Remedy::Follow, Remedy::Rank];

/// All that has one size: the lists and strings that are so long, and the values that name a position.
#[derive(Default)]
pub struct Dimension {
    /// Absent for a list whose count is no plain variable.
    size: Option<DrawId>,
    runs: Vec<usize>,
    texts: Vec<DrawId>,
    pub labels: Vec<DrawId>,
    pub positions: usize,
    /// The label of the first position.
    lowest: i128,
}

/// An item that names exactly two positions.
pub struct Link {
    run: usize,
    position: usize,
    ends: [usize; 2],
}

/// The outermost first.
pub fn dimensions_of(trace: &Trace) -> Vec<Dimension> {
    let mut sized: BTreeMap<DrawId, Dimension> = BTreeMap::new();
    let mut others = Vec::new();
    for (index, run) in trace.runs.iter().enumerate() {
        match run.size {
            Some(size) => sized.entry(size).or_default().runs.push(index),
            None => others.push(Dimension {
                runs: vec![index],
                positions: run.len(),
                ..Dimension::default()
            }),
        }
    }
    let counts: BTreeSet<DrawId> = sized.keys().copied().collect();
    for (id, draw) in trace.draws.iter().enumerate() {
        match draw.size {
            Some(size) if draw.text().is_some() => sized.entry(size).or_default().texts.push(id),
            Some(size) if !counts.contains(&id) => sized.entry(size).or_default().labels.push(id),
            _ => {}
        }
    }
    let complete = |(size, mut dimension): (DrawId, Dimension)| {
        let value = trace.draws[size]
            .value
            .as_integer()
            .filter(|value| (0..=MOST_POSITIONS).contains(value))?;
        let longest = dimension
            .runs
            .iter()
            .map(|&run| trace.runs[run].len())
            .max();
        dimension.size = Some(size);
        dimension.positions = longest.unwrap_or(0).max(value as usize);
        dimension.lowest = dimension
            .labels
            .iter()
            .map(|&label| trace.draws[label].range[0].clamp(0, 1))
            .min()
            .unwrap_or(1);
        Some(dimension)
    };
    sized
        .into_iter()
        .filter_map(complete)
        .chain(others)
        .collect()
}

impl Dimension {
    fn position_named_by(&self, trace: &Trace, label: DrawId) -> Option<usize> {
        let position =
            usize::try_from(trace.draws[label].number()?.checked_sub(self.lowest)?).ok()?;
        (position < self.positions).then_some(position)
    }

    fn labels_in(&self, draws: Range<DrawId>) -> &[DrawId] {
        let border = |id: DrawId| self.labels.partition_point(|&label| label < id);
        &self.labels[border(draws.start)..border(draws.end)]
    }

    /// The items that have labels and no lists of their own that do, each by its run and position.
    fn labelled_items<'a>(
        &'a self,
        trace: &'a Trace,
    ) -> impl Iterator<Item = (usize, usize, &'a [DrawId])> {
        let lies_below_the_size =
            |(_, run): &(usize, &Run)| self.size < run.borders.first().copied();
        trace
            .runs
            .iter()
            .enumerate()
            .filter(lies_below_the_size)
            .flat_map(move |(index, run)| {
                let items = (0..run.len())
                    .map(move |position| (index, position, self.labels_in(run.item(position))));
                items.filter(|(.., labels)| !labels.is_empty())
            })
    }

    /// Those of the first list that has any, which are the edges and not the queries.
    pub fn links(&self, trace: &Trace) -> Vec<Link> {
        let mut links = self.all_links(trace);
        let first = links.first().map(|link| link.run);
        links.retain(|link| Some(link.run) == first);
        links
    }

    fn all_links(&self, trace: &Trace) -> Vec<Link> {
        let as_link = |(run, position, labels): (usize, usize, &[DrawId])| match *labels {
            [from, to] => {
                let ends = [
                    self.position_named_by(trace, from)?,
                    self.position_named_by(trace, to)?,
                ];
                Some(Link {
                    run,
                    position,
                    ends,
                })
            }
            _ => None,
        };
        self.labelled_items(trace).filter_map(as_link).collect()
    }

    pub fn without(&self, trace: &Trace, removed: Range<usize>, remedy: Remedy) -> Edit {
        let mut removal = Removal::of(
            self,
            trace,
            (0..self.positions)
                .map(|position| removed.contains(&position))
                .collect(),
        );
        let neighbour = removed.start.checked_sub(1).unwrap_or(removed.end);
        let names_removed = |label: DrawId| {
            self.position_named_by(trace, label)
                .is_some_and(|named| removed.contains(&named))
        };
        if remedy == Remedy::Drop {
            for (run, position, labels) in self.labelled_items(trace) {
                if labels.iter().any(|&label| names_removed(label)) {
                    removal.drop_item(run, position);
                }
            }
        }
        let mut heirs = Vec::from_iter(0..self.positions);
        heirs[removed.clone()].fill(neighbour);
        if remedy == Remedy::Follow {
            self.follow(trace, &removed, &mut heirs);
        }
        let mut edit = removal.finish(&heirs);
        if remedy == Remedy::Rank {
            self.rank(trace, &mut edit);
        }
        edit
    }

    fn follow(&self, trace: &Trace, removed: &Range<usize>, heirs: &mut [usize]) {
        let mut runs = self.runs.iter().map(|&run| &trace.runs[run]);
        let Some(run) = runs.find(|run| run.len() > 0 && self.labels_in(run.item(0)).len() == 1)
        else {
            return;
        };
        let next = |position: usize| {
            let item = run.item((position + run.len()).checked_sub(self.positions)?);
            self.position_named_by(trace, *self.labels_in(item).first()?)
        };
        let mut is_settled = vec![false; self.positions];
        for start in removed.clone() {
            let mut chain = Vec::new();
            let mut position = Some(start);
            while let Some(link) =
                position.filter(|&link| removed.contains(&link) && !is_settled[link])
            {
                is_settled[link] = true;
                chain.push(link);
                position = next(link);
            }
            let heir = heirs[position.unwrap_or(start)];
            for link in chain {
                heirs[link] = heir;
            }
        }
    }

    fn rank(&self, trace: &Trace, edit: &mut Edit) {
        for run in self.runs.iter().map(|&run| &trace.runs[run]) {
            let mut kept = self
                .labels_in(run.borders[0]..run.borders[run.len()])
                .to_vec();
            kept.retain(|&label| edit[label].is_some());
            kept.sort_by_key(|&label| trace.draws[label].number());
            for (label, rank) in kept.into_iter().zip(self.lowest..) {
                edit[label] = Some(Value::Integer(rank));
            }
        }
    }

    /// Merges the two ends of each of these edges. With `keeps_simple`, the loops and the repeated
    /// edges that come of it go too.
    pub fn contracted(&self, trace: &Trace, links: &[Link], keeps_simple: bool) -> Edit {
        let mut components = Components::new(self.positions);
        for link in links {
            components.join(link.ends[0], link.ends[1]);
        }
        let heirs = Vec::from_iter((0..self.positions).map(|position| components.leader(position)));
        let mut removal = Removal::of(
            self,
            trace,
            heirs
                .iter()
                .zip(0..)
                .map(|(&heir, position)| heir != position)
                .collect(),
        );
        for link in links {
            removal.drop_item(link.run, link.position);
        }
        let mut seen = BTreeSet::new();
        for link in self.all_links(trace).iter().filter(|_| keeps_simple) {
            let [from, to] = link.ends.map(|end| heirs[end]);
            if from == to || !seen.insert((link.run, from.min(to), from.max(to))) {
                removal.drop_item(link.run, link.position);
            }
        }
        removal.finish(&heirs)
    }

    /// Hands the numbers of one item to the item before it, so that their sums stay.
    pub fn merged_at(&self, trace: &Trace, position: usize) -> Edit {
        let mut edit = self.without(trace, position..position + 1, Remedy::Snap);
        let runs = self.runs.iter().map(|&run| &trace.runs[run]);
        for run in runs.filter(|run| run.len() == self.positions && run.len() > 1) {
            let neighbour = position.checked_sub(1).unwrap_or(1);
            for (kept, removed) in run.item(neighbour).zip(run.item(position)) {
                let (draw, other) = (&trace.draws[kept], &trace.draws[removed]);
                if let (Some(first), Some(second), None) =
                    (draw.number(), other.number(), draw.size)
                {
                    edit[kept] = Some(draw.with_number(first.saturating_add(second)));
                }
            }
        }
        edit
    }

    /// Gives two positions each other's labels and items.
    pub fn exchanged(&self, trace: &Trace, first: usize, second: usize) -> Edit {
        let mut edit = trace.unedited();
        for &label in &self.labels {
            match self.position_named_by(trace, label) {
                Some(named) if named == first || named == second => {
                    edit[label] = Some(Value::Integer(
                        self.lowest + (first + second - named) as i128,
                    ));
                }
                _ => {}
            }
        }
        for run in self
            .runs
            .iter()
            .map(|&run| &trace.runs[run])
            .filter(|run| run.len() == self.positions)
        {
            exchange_items(trace, &mut edit, run.item(first), run.item(second));
        }
        edit
    }
}

/// Only items with the same fields can be exchanged.
pub fn exchange_items(trace: &Trace, edit: &mut Edit, first: Range<DrawId>, second: Range<DrawId>) {
    let sources = |item: Range<DrawId>| trace.draws[item].iter().map(|draw| draw.source);
    if sources(first.clone()).eq(sources(second.clone())) {
        for (one, other) in first.zip(second) {
            edit.swap(one, other);
        }
    }
}

/// The positions that go, and the items of other lists that go with them.
struct Removal<'a> {
    dimension: &'a Dimension,
    trace: &'a Trace,
    is_removed: Vec<bool>,
    /// By their runs.
    dropped: BTreeMap<usize, BTreeSet<usize>>,
}

impl<'a> Removal<'a> {
    fn of(dimension: &'a Dimension, trace: &'a Trace, is_removed: Vec<bool>) -> Self {
        Self {
            dimension,
            trace,
            is_removed,
            dropped: BTreeMap::new(),
        }
    }

    fn drop_item(&mut self, run: usize, position: usize) {
        let is_one_for_each_position = self.dimension.runs.contains(&run)
            && self.trace.runs[run].len() == self.dimension.positions;
        if !is_one_for_each_position {
            self.dropped.entry(run).or_default().insert(position);
        }
    }

    /// Each label comes to name its position's heir.
    fn finish(&self, heirs: &[usize]) -> Edit {
        let Self {
            dimension,
            trace,
            is_removed,
            ..
        } = self;
        let mut edit = trace.unedited();
        let mut kept_before = vec![0];
        for &is_removed in is_removed {
            kept_before.push(kept_before[kept_before.len() - 1] + i128::from(!is_removed));
        }
        for &label in &dimension.labels {
            if let Some(named) = dimension.position_named_by(trace, label) {
                edit[label] = Some(Value::Integer(dimension.lowest + kept_before[heirs[named]]));
            }
        }
        lower(
            trace,
            &mut edit,
            dimension.size,
            is_removed.iter().filter(|&&is_removed| is_removed).count(),
        );
        for &id in &dimension.texts {
            let characters = trace.draws[id]
                .text()
                .unwrap_or_default()
                .iter()
                .zip(is_removed);
            edit[id] = Some(Value::text(Vec::from_iter(
                characters
                    .filter(|(_, is_removed)| !**is_removed)
                    .map(|(&kept, _)| kept),
            )));
        }
        for index in dimension
            .runs
            .iter()
            .filter(|run| !self.dropped.contains_key(run))
        {
            let run = &trace.runs[*index];
            // A list that is shorter, as one of parents is, has no items for the first positions.
            let skipped = dimension.positions - run.len();
            for position in (0..run.len()).filter(|position| is_removed[position + skipped]) {
                edit[run.item(position)].fill(None);
            }
        }
        self.take_out_dropped_items(&mut edit);
        edit
    }

    /// The lists of one size lose the same items.
    fn take_out_dropped_items(&self, edit: &mut Edit) {
        let mut by_size: BTreeMap<DrawId, BTreeSet<usize>> = BTreeMap::new();
        for (&index, positions) in &self.dropped {
            let run = &self.trace.runs[index];
            match run.size.filter(|_| !self.dimension.runs.contains(&index)) {
                Some(size) => by_size.entry(size).or_default().extend(positions),
                None => {
                    for &position in positions {
                        edit[run.item(position)].fill(None);
                    }
                }
            }
        }
        for (&size, positions) in &by_size {
            lower(self.trace, edit, Some(size), positions.len());
        }
        for run in &self.trace.runs {
            let Some(positions) = run.size.and_then(|size| by_size.get(&size)) else {
                continue;
            };
            for &position in positions.range(..run.len()) {
                edit[run.item(position)].fill(None);
            }
        }
    }
}

fn lower(trace: &Trace, edit: &mut Edit, size: Option<DrawId>, amount: usize) {
    if let Some(size) = size.filter(|&size| edit[size].is_some()) {
        edit[size] = trace.draws[size]
            .number()
            .map(|count| Value::Integer(count - amount as i128));
    }
}

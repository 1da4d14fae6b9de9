//! The passes that take out and reorder items and vertices.

use std::ops::Range;

use super::{MOST_DRAWS_FOR_PAIRS, Shrinking};
use crate::spec::input::edit::removal::{self, Dimension, REMEDIES, Remedy};
use crate::spec::input::edit::trace::Trace;
use crate::support::error::Result;
use crate::support::shrinking::halvings;

impl Shrinking<'_> {
    /// Every list is halved before any is quartered, since a large input makes each try slow.
    pub(super) fn remove_positions(&mut self) -> Result<()> {
        let mut dimensions = removal::dimensions_of(&self.best);
        let longest = dimensions
            .iter()
            .map(|dimension| dimension.positions)
            .max()
            .unwrap_or(0);
        for length in halvings(longest) {
            let mut index = 0;
            while index < dimensions.len() && !self.trials.is_out_of_time() {
                let positions = dimensions[index].positions;
                if 2 * positions > length {
                    self.sweep(positions, length, |shrinking, stretch| {
                        if let Some(dimension) = dimensions.get(index)
                            && shrinking.remove_stretch(dimension, stretch)?
                        {
                            dimensions = removal::dimensions_of(&shrinking.best);
                        }
                        Ok(())
                    })?;
                }
                index += 1;
            }
        }
        Ok(())
    }

    fn remove_stretch(&mut self, dimension: &Dimension, stretch: Range<usize>) -> Result<bool> {
        let links = dimension.links(&self.best);
        let edges = stretch.start.min(links.len())..stretch.end.min(links.len());
        // There may be more edges than vertices, and the last vertex stands for all of those.
        let extra = (stretch.len() == 1 && stretch.end == dimension.positions)
            .then_some(stretch.end..links.len());
        let singles = extra
            .into_iter()
            .flatten()
            .map(|edge| edge..edge + 1)
            .take(MOST_DRAWS_FOR_PAIRS);
        for edges in [edges]
            .into_iter()
            .chain(singles)
            .filter(|edges| !edges.is_empty())
        {
            for keeps_simple in [true, false] {
                if self.attempt(|trace| {
                    dimension.contracted(trace, &links[edges.clone()], keeps_simple)
                })? {
                    return Ok(true);
                }
            }
        }
        if stretch.end > dimension.positions {
            return Ok(false);
        }
        let remedies = if dimension.labels.is_empty() {
            &[Remedy::Snap][..]
        } else {
            &REMEDIES
        };
        for &remedy in remedies {
            if self.attempt(|trace| dimension.without(trace, stretch.clone(), remedy))? {
                return Ok(true);
            }
        }
        Ok(
            stretch.len() == 1
                && self.attempt(|trace| dimension.merged_at(trace, stretch.start))?,
        )
    }

    pub(super) fn renumber(&mut self) -> Result<()> {
        let is_small = |dimension: &Dimension| dimension.positions <= MOST_DRAWS_FOR_PAIRS;
        for dimension in removal::dimensions_of(&self.best)
            .into_iter()
            .filter(is_small)
        {
            for second in 0..dimension.positions {
                for first in 0..second {
                    if self.attempt(|trace| dimension.exchanged(trace, first, second))? {
                        return Ok(());
                    }
                }
            }
        }
        Ok(())
    }

    /// Exchanges two items of one list, or two numbers that stand side by side.
    pub(super) fn sort_items(&mut self) -> Result<()> {
        if self.best.draws.len() > MOST_DRAWS_FOR_PAIRS {
            return Ok(());
        }
        let mut pairs = Vec::new();
        for run in &self.best.runs {
            pairs.extend((0..run.len()).flat_map(|second| {
                (0..second).map(move |first| (run.item(first), run.item(second)))
            }));
        }
        for (first, second) in pairs {
            let exchange = |trace: &Trace| {
                let mut edit = trace.unedited();
                removal::exchange_items(trace, &mut edit, first, second);
                edit
            };
            if self.attempt(exchange)? {
                return Ok(());
            }
        }
        for id in 1..self.best.draws.len() {
            let [before, after] = [id - 1, id].map(|id| self.best.draws[id].value.clone());
            if before.as_integer() > after.as_integer()
                && after.as_integer().is_some()
                && self.attempt_with(&[(id - 1, after), (id, before)])?
            {
                return Ok(());
            }
        }
        Ok(())
    }
}

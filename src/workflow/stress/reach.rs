//! How far a search has come: the largest input that it has tried, and the smallest that it could not.

use std::sync::Mutex;

use crate::support::error::Error;
use crate::support::parallel::{lock, unlock};
use crate::tools::Origin;

#[derive(Default)]
pub struct Reach<'a> {
    pub largest: Option<(Origin<'a>, u64)>,
    pub obstacle: Option<Obstacle<'a>>,
    /// How many inputs it has kept from being tried.
    pub passed_over: usize,
}

/// An input on which the generator or the reference was given up.
pub struct Obstacle<'a> {
    pub origin: Origin<'a>,
    /// Unknown if it was the generator.
    pub bytes: Option<u64>,
    pub cause: Error,
}

#[derive(Default)]
pub struct SharedReach<'a>(Mutex<Reach<'a>>);

impl<'a> SharedReach<'a> {
    pub fn note_tried(&self, origin: Origin<'a>, bytes: u64) {
        let largest = &mut lock(&self.0).largest;
        if largest.is_none_or(|(so_far, most)| (most, so_far.size) < (bytes, origin.size)) {
            *largest = Some((origin, bytes));
        }
    }

    pub fn note_given_up(&self, obstacle: Option<Obstacle<'a>>) {
        let mut reach = lock(&self.0);
        reach.passed_over += 1;
        if let Some(new) = obstacle
            && reach
                .obstacle
                .as_ref()
                .is_none_or(|known| !known.blocks(new.origin, new.bytes))
        {
            reach.obstacle = Some(new);
        }
    }

    /// Whether this input is as large as one that had to be given up.
    pub fn passes_over(&self, origin: Origin<'_>, bytes: Option<u64>) -> bool {
        let mut reach = lock(&self.0);
        let is_blocked = reach
            .obstacle
            .as_ref()
            .is_some_and(|known| known.blocks(origin, bytes));
        reach.passed_over += usize::from(is_blocked);
        is_blocked
    }

    pub fn into_inner(self) -> Reach<'a> {
        unlock(self.0)
    }
}

impl Obstacle<'_> {
    fn blocks(&self, origin: Origin<'_>, bytes: Option<u64>) -> bool {
        let is_same_family = origin.family.name == self.origin.family.name;
        // The digits of the values make two inputs of one size differ a little.
        let is_as_long = self
            .bytes
            .zip(bytes)
            .is_some_and(|(own, other)| other >= own - own / 10);
        is_as_long || (is_same_family && origin.size >= self.origin.size)
    }
}

//! Remembers inputs by their hashes, since they may be large.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::sync::Mutex;

use crate::support::parallel::lock;

#[derive(Default)]
pub struct InputSet {
    hasher: RandomState,
    hashes: Mutex<HashSet<u64>>,
}

impl InputSet {
    pub fn holds(&self, input: &[u8]) -> bool {
        let hash = self.hasher.hash_one(input);
        lock(&self.hashes).contains(&hash)
    }

    pub fn add(&self, input: &[u8]) {
        let hash = self.hasher.hash_one(input);
        lock(&self.hashes).insert(hash);
    }
}

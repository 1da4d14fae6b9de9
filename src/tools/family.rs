//! A named generator, and one input drawn from it.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use super::{Generator, ToolRunner};
use crate::model::content::Content;
use crate::support::digest::Digest;
use crate::support::error::{Error, Result};

/// A family of inputs, with one for each seed and each size from 1 to `max_size`.
#[derive(Clone)]
pub struct Family {
    pub name: String,
    pub about: String,
    pub max_size: u32,
    pub generator: Arc<dyn Generator>,
}

/// Where a generated input came from.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub family: &'a Family,
    pub seed: u64,
    pub size: u32,
}

impl Origin<'_> {
    pub fn command(&self) -> Option<String> {
        self.family.generator.command_for(self.seed, self.size)
    }

    /// Completes "the validator rejects what ...".
    pub fn what_gives_it(&self) -> String {
        let Self { family, seed, size } = self;
        match self.command() {
            Some(command) => format!("the command `{command}` gives"),
            None => format!(
                "the generator `{}` gives for seed {seed} and size {size}",
                family.name
            ),
        }
    }
}

impl fmt::Display for Origin<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(command) = self.command() {
            return write!(f, "`{command}`");
        }
        write!(
            f,
            "family {}, seed {}, size {}",
            self.family.name, self.seed, self.size
        )
    }
}

/// All that is needed to generate one input.
pub struct Draw {
    pub generator: Arc<dyn Generator>,
    pub seed: u64,
    pub size: u32,
}

impl Family {
    pub fn named<'a>(name: &str, families: impl IntoIterator<Item = &'a Self>) -> Result<&'a Self> {
        let mut others = BTreeSet::new();
        for family in families {
            if family.name == name {
                return Ok(family);
            }
            others.insert(family.name.as_str());
        }
        let error = Error::input(format!("there is no generator family named `{name}`"));
        Err(error.suggest(name, others))
    }

    /// Whether it is a command line with no range of sizes, whose inputs may all be large.
    pub fn is_of_one_size(&self) -> bool {
        self.max_size == 1 && self.generator.command_for(0, 1).is_some()
    }

    /// Spreads the seeds' sizes over all orders of magnitude. Users store seeds, so this must never
    /// change.
    pub fn size_for(&self, seed: u64) -> u32 {
        let luck = Self::scatter(seed);
        let magnitudes = u64::from(self.max_size.ilog2().max(1));
        let halvings = (luck >> 48) % magnitudes;
        let ceiling = u64::from(self.max_size >> halvings);
        let below_ceiling = (luck >> 16) % ceiling.div_ceil(2);
        (ceiling - below_ceiling) as u32
    }

    /// Sends neighbouring numbers far apart, by Fibonacci hashing. This must never change either.
    pub fn scatter(number: u64) -> u64 {
        number.wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}

impl Draw {
    pub fn generate(&self, runner: &ToolRunner<'_>) -> Result<Content> {
        self.generator.generate(runner, self.seed, self.size)
    }

    /// Changes whenever the input could.
    pub fn digest(&self, runner: &ToolRunner<'_>) -> Result<Digest> {
        Ok(self
            .generator
            .prepare(runner)?
            .with(self.seed)
            .with(self.size))
    }
}

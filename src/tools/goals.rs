//! The bounds and kinds of answer that a full test set should reach.

use std::collections::HashSet;

use super::ToolRunner;
use crate::model::content::Content;
use crate::package::DeclaredTest;
use crate::support::error::Result;

/// One that the validators have accepted.
pub struct ValidInput<'a> {
    pub content: Content,
    pub test: &'a DeclaredTest,
}

pub trait Goals: Send + Sync {
    /// The names of those that none of the inputs reaches.
    fn missed_by(&self, inputs: &[ValidInput<'_>], runner: &ToolRunner<'_>) -> Result<Vec<String>>;
}

/// For goals that are known before any input is read.
pub fn missed_among(
    mut all: Vec<String>,
    inputs: &[ValidInput<'_>],
    runner: &ToolRunner<'_>,
    reached_by: impl Fn(&[u8], &DeclaredTest) -> Vec<String> + Sync,
) -> Result<Vec<String>> {
    let reach = |input: &ValidInput<'_>| Ok(reached_by(&input.content.bytes()?, input.test));
    let reached: HashSet<String> = runner
        .host
        .pool()
        .map(inputs, reach)?
        .into_iter()
        .flatten()
        .collect();
    all.retain(|goal| !reached.contains(goal));
    Ok(all)
}

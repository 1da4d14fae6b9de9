//! Stresses the mutants that pass every test, and picks few new tests that catch all it can.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::{Fate, Survivor, is_failure};
use crate::support::error::{Error, Result};
use crate::support::parallel::{self, lock};
use crate::support::text;
use crate::tools::Case;
use crate::workflow::stress::Search;

/// Every survivor gets a turn of this length, then one of twice that, and so on.
const FIRST_TURN: Duration = Duration::from_millis(100);
const ENOUGH_INPUTS: usize = 5000;
const TIME_TO_SHRINK: Duration = Duration::from_secs(5);

pub fn hunt<'a>(
    search: &Search<'a>,
    survivors: &[Survivor<'_>],
    fates: &mut [Fate],
    deadline: Instant,
    on_step: &(dyn Fn(String) + Sync),
) -> Result<Vec<Case<'a>>> {
    let judge = search.judge;
    let one_thread = Search {
        jobs: 1,
        families: search.families.clone(),
        ..*search
    };
    let found: Mutex<Vec<Case<'a>>> = Mutex::default();
    let catches = |case: &Case<'_>, survivor: &Survivor<'_>| {
        is_failure(&judge.try_case(&survivor.program, case, &|| false)?)
    };
    // Each open survivor, with how many inputs and how many of the found tests it has passed.
    let mut open: Vec<(&Survivor<'_>, usize, usize)> =
        survivors.iter().map(|survivor| (survivor, 0, 0)).collect();
    let mut turn = FIRST_TURN;
    while Instant::now() < deadline && open.iter().any(|(_, tried, _)| *tried < ENOUGH_INPUTS) {
        on_step(format!("stressing {}", text::count(open.len(), "survivor")));
        let turns = parallel::map(search.jobs, &open, |&(survivor, tried, known)| {
            let news = lock(&found)[known..].to_vec();
            for case in &news {
                if catches(case, survivor)? {
                    return Ok(None);
                }
            }
            let (tried, failure) = one_thread.find(
                &survivor.program,
                tried..ENOUGH_INPUTS,
                deadline.min(Instant::now() + turn),
                &|| {},
            )?;
            let Some(failure) = failure else {
                return Ok(Some((survivor, tried, known + news.len())));
            };
            let case = one_thread
                .shrink(&survivor.program, failure, Instant::now() + TIME_TO_SHRINK)?
                .case;
            if is_failure(&judge.try_case(&survivor.original.program, &case, &|| false)?)? {
                let error = Error::input(format!(
                    "the accepted solution {} fails on a generated input",
                    survivor.original.name
                ));
                return Err(error.with_help("`judge stress` on that solution shows the input"));
            }
            lock(&found).push(case);
            Ok(None)
        })?;
        open = turns.into_iter().flatten().collect();
        for &(survivor, inputs_tried, _) in &open {
            fates[survivor.index] = Fate::NoDifferenceFound { inputs_tried };
        }
        let fair_share = deadline.saturating_duration_since(Instant::now()) * search.jobs as u32
            / open.len().max(1) as u32;
        turn = (turn * 2).min(fair_share).max(FIRST_TURN);
    }

    on_step("choosing the new tests".into());
    let mut found = std::mem::take(&mut *lock(&found));
    found.sort_by_key(|case| case.input.size());
    let mut caught_by = parallel::map(search.jobs, &found, |case| {
        let caught = survivors
            .iter()
            .map(|survivor| Ok(catches(case, survivor)?.then_some(survivor.index)));
        caught
            .filter_map(Result::transpose)
            .collect::<Result<Vec<usize>>>()
    })?;
    let mut chosen = Vec::new();
    // Greedily: the test that catches most of those left, and of equals the smallest.
    while let Some(best) = (0..found.len())
        .rev()
        .max_by_key(|&test| caught_by[test].len())
        .filter(|&test| !caught_by[test].is_empty())
    {
        let name = format!("harden-{}", &found[best].input.sha256()?[..8]);
        let caught = std::mem::take(&mut caught_by[best]);
        caught
            .iter()
            .for_each(|&mutant| fates[mutant] = Fate::NewlyCaught { test: name.clone() });
        caught_by
            .iter_mut()
            .for_each(|others| others.retain(|mutant| !caught.contains(mutant)));
        chosen.push(Case {
            name,
            ..found[best].clone()
        });
    }
    Ok(chosen)
}

//! The limits on running programs, and how a time limit is derived where none is given.

use std::time::Duration;

use super::Reader;
use super::problem_file::LimitKeys;
use super::yaml::{Setting, YamlFile};
use crate::model::settings::Settings;
use crate::package::{Timing, ToolLimits};
use crate::support::error::Result;
use crate::support::quantities::{MIB, Size, Time};

const DEFAULT_MEMORY: Size = Size(2048 * MIB);
const LARGEST_MARGIN: f64 = 10_000.0;
const LEGACY_TIMING: Timing = Timing {
    is_derived: true,
    accepted_margin: 5.0,
    rejected_margin: 2.0,
    resolution: Duration::from_secs(1),
};
const MODERN_TIMING: Timing = Timing {
    accepted_margin: 2.0,
    rejected_margin: 1.5,
    ..LEGACY_TIMING
};

pub struct PackageLimits {
    pub settings: Settings,
    pub timing: Timing,
    pub for_tools: ToolLimits,
}

pub fn read(reader: &Reader<'_>) -> Result<PackageLimits> {
    let file = &reader.problem.file;
    let section = reader.problem.limits()?;
    file.refuse_unknown_keys(&section)?;
    let keys = &section.keys;

    let timing = timing(reader, keys)?;
    let settings = Settings {
        memory_limit: file.quantity(&keys.memory, mebibytes)?,
        output_limit: file.quantity(&keys.output, mebibytes)?,
        time_limit: file.quantity(&keys.time_limit, Time::from_seconds)?,
        ..Settings::default()
    };
    let for_tools = tool_limits(file, keys)?;
    Ok(PackageLimits {
        settings,
        timing,
        for_tools,
    })
}

pub fn format_defaults() -> Settings {
    Settings {
        memory_limit: Some(DEFAULT_MEMORY),
        ..Settings::default()
    }
}

pub fn kibibytes(amount: f64) -> Result<Size, String> {
    Size::from_bytes(amount * 1024.0)
}

pub fn mebibytes(amount: f64) -> Result<Size, String> {
    Size::from_bytes(amount * MIB as f64)
}

fn timing(reader: &Reader<'_>, keys: &LimitKeys) -> Result<Timing> {
    let file = &reader.problem.file;
    let multipliers = file.get_or_empty(&keys.time_multipliers)?;
    file.refuse_unknown_keys(&multipliers)?;
    let accepted = margin(
        file,
        &keys.time_multiplier,
        &multipliers.keys.ac_to_time_limit,
    )?;
    let rejected = margin(
        file,
        &keys.time_safety_margin,
        &multipliers.keys.time_limit_to_tle,
    )?;
    let resolution = file.quantity(&keys.time_resolution, Time::from_seconds)?;

    let defaults = if reader.is_legacy() {
        LEGACY_TIMING
    } else {
        MODERN_TIMING
    };
    Ok(Timing {
        accepted_margin: accepted.unwrap_or(defaults.accepted_margin),
        rejected_margin: rejected.unwrap_or(defaults.rejected_margin),
        resolution: resolution.map_or(defaults.resolution, |time| time.0),
        ..defaults
    })
}

/// Each version has its own key for a margin. Both are read in either version.
fn margin(
    file: &YamlFile,
    legacy: &Option<Setting<f64>>,
    modern: &Option<Setting<f64>>,
) -> Result<Option<f64>> {
    let legacy = file.quantity(legacy, check_margin)?;
    let modern = file.quantity(modern, check_margin)?;
    Ok(legacy.or(modern))
}

fn check_margin(margin: f64) -> Result<f64, String> {
    if !(1.0..=LARGEST_MARGIN).contains(&margin) {
        return Err(format!("it must be from 1 to {LARGEST_MARGIN}"));
    }
    Ok(margin)
}

fn tool_limits(file: &YamlFile, keys: &LimitKeys) -> Result<ToolLimits> {
    let mut limits = ToolLimits::default();
    if let Some(time) = file.quantity(&keys.validation_time, Time::from_seconds)? {
        limits.time = time.0;
    }
    if let Some(size) = file.quantity(&keys.validation_memory, mebibytes)? {
        limits.memory = size.0;
    }
    Ok(limits)
}

//! The settings that decide a verdict. They come in layers: defaults, `judge.toml`, a problem's
//! own, flags.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};

use crate::model::comparison::{Case, Comparison, Matcher, parse_tolerance};
use crate::support::quantities::{MIB, Size, Time};

const DEFAULT_TIME_LIMIT: Time = Time(Duration::from_secs(2));
const DEFAULT_MEMORY_LIMIT: Size = Size(256 * MIB);
const DEFAULT_OUTPUT_LIMIT: Size = Size(64 * MIB);

/// One layer. What it leaves out is taken from the layer below.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    pub time_limit: Option<Time>,
    pub memory_limit: Option<Size>,
    pub output_limit: Option<Size>,
    pub compare: Option<Matcher>,
    pub ignore_case: Option<bool>,
    pub tolerance: Option<f64>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub verbatim: Option<bool>,
}

impl Settings {
    /// These settings, with `lower` filling their gaps.
    pub fn over(&self, lower: &Self) -> Self {
        Self {
            time_limit: self.time_limit.or(lower.time_limit),
            memory_limit: self.memory_limit.or(lower.memory_limit),
            output_limit: self.output_limit.or(lower.output_limit),
            compare: self.compare.or(lower.compare),
            ignore_case: self.ignore_case.or(lower.ignore_case),
            tolerance: self.tolerance.or(lower.tolerance),
            input_file: self.input_file.clone().or(lower.input_file.clone()),
            output_file: self.output_file.clone().or(lower.output_file.clone()),
            verbatim: self.verbatim.or(lower.verbatim),
        }
    }

    pub fn time(&self) -> Time {
        self.time_limit.unwrap_or(DEFAULT_TIME_LIMIT)
    }

    pub fn memory(&self) -> Size {
        self.memory_limit.unwrap_or(DEFAULT_MEMORY_LIMIT)
    }

    /// The default grows with the answer, so that a right program never passes it.
    pub fn output(&self, answer_size: u64) -> Size {
        self.output_limit
            .unwrap_or(DEFAULT_OUTPUT_LIMIT.max(Size(2 * answer_size)))
    }

    pub fn is_verbatim(&self) -> bool {
        self.verbatim.unwrap_or(false)
    }

    pub fn changes_comparison(&self) -> bool {
        self.compare.is_some() || self.ignore_case.is_some() || self.tolerance.is_some()
    }

    /// `comparison`, with whatever these settings say about it.
    pub fn applied_to(&self, comparison: Comparison) -> Comparison {
        Comparison {
            matcher: self.compare.unwrap_or(comparison.matcher),
            case: match self.ignore_case {
                Some(true) => Case::Ignored,
                Some(false) => Case::Counts,
                None => comparison.case,
            },
            absolute: self.tolerance.or(comparison.absolute),
            relative: self.tolerance.or(comparison.relative),
            ..comparison
        }
    }
}

pub fn parse_file_name(name: &str) -> Result<String, String> {
    if matches!(name, "" | "." | "..") || name.contains(['/', '\0']) {
        return Err(format!(
            "`{name}` is not a plain file name such as input.txt"
        ));
    }
    Ok(name.to_owned())
}

pub fn file_name_setting<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<String>, D::Error> {
    let name = String::deserialize(deserializer)?;
    parse_file_name(&name).map(Some).map_err(de::Error::custom)
}

/// A number, or the same in quotes.
pub fn tolerance_setting<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<f64>, D::Error> {
    let text = match toml::Value::deserialize(deserializer)? {
        toml::Value::String(text) => text,
        other => other.to_string(),
    };
    parse_tolerance(&text).map(Some).map_err(de::Error::custom)
}

/// Declares a settings file with the keys of [`Settings`] and then its own.
/// Serde's `flatten` would lose both the line numbers and the check for unknown keys.
macro_rules! settings_file {
    ($(#[$meta:meta])* pub struct $name:ident { $($keys:tt)* }) => {
        #[derive(Default, serde::Deserialize, schemars::JsonSchema)]
        $(#[$meta])*
        #[serde(default, deny_unknown_fields)]
        pub struct $name {
            /// The version of this file's format: 1.
            #[allow(dead_code, reason = "checked before the rest is read")]
            format: Option<u32>,
            /// CPU time for each test.
            time_limit: Option<$crate::support::quantities::Time>,
            /// Resident memory of a run.
            memory_limit: Option<$crate::support::quantities::Size>,
            /// Output of a run.
            output_limit: Option<$crate::support::quantities::Size>,
            /// How output must match the answer.
            compare: Option<$crate::model::comparison::Matcher>,
            /// Upper and lower case count as the same.
            ignore_case: Option<bool>,
            /// Numbers match within this absolute or relative error.
            #[serde(deserialize_with = "crate::model::settings::tolerance_setting")]
            tolerance: Option<f64>,
            /// The input is also given as a file of this name.
            #[serde(deserialize_with = "crate::model::settings::file_name_setting")]
            input_file: Option<String>,
            /// The output is taken from a file of this name.
            #[serde(deserialize_with = "crate::model::settings::file_name_setting")]
            output_file: Option<String>,
            /// Inputs and answers are used byte for byte, and not tidied.
            verbatim: Option<bool>,
            $($keys)*
        }

        impl $name {
            pub fn settings(&self) -> $crate::model::settings::Settings {
                $crate::model::settings::Settings {
                    time_limit: self.time_limit,
                    memory_limit: self.memory_limit,
                    output_limit: self.output_limit,
                    compare: self.compare,
                    ignore_case: self.ignore_case,
                    tolerance: self.tolerance,
                    input_file: self.input_file.clone(),
                    output_file: self.output_file.clone(),
                    verbatim: self.verbatim,
                }
            }
        }
    };
}
pub(crate) use settings_file;

/// Where partial credit comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Credit {
    /// The problem's own scoring
    Groups,
    /// Each test earns an equal share
    Tests,
    /// The points need every test
    All,
}

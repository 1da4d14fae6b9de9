//! The settings that decide a verdict. They come in layers: defaults, `judge.toml`, a problem's own, flags.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};

use crate::model::comparison::{Spacing, parse_tolerance};
use crate::support::quantities::{MIB, Size, Time};

/// One layer of the settings that decide a verdict.
#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "Limits and comparison")]
pub struct Settings {
    /// CPU time for each test, such as 1.5s [default: the problem's, else 2s]
    #[arg(long, value_name = "TIME")]
    pub time_limit: Option<Time>,
    /// Resident memory, such as 256M [default: the problem's, else 256M]
    #[arg(long, value_name = "SIZE")]
    pub memory_limit: Option<Size>,
    /// Output for each test [default: the problem's, else 64M or twice the answer]
    #[arg(long, value_name = "SIZE")]
    pub output_limit: Option<Size>,
    /// How output must match the answer [default: tokens]
    #[arg(long, value_name = "MODE")]
    pub compare: Option<Spacing>,
    /// Accept numbers within this absolute or relative error
    #[arg(long, value_name = "ERROR", value_parser = parse_tolerance)]
    pub tolerance: Option<f64>,
    /// Also give the input as a file of this name
    #[arg(long, value_name = "NAME", value_parser = parse_file_name)]
    pub input_file: Option<String>,
    /// Take the output from a file of this name
    #[arg(long, value_name = "NAME", value_parser = parse_file_name)]
    pub output_file: Option<String>,
}

impl Settings {
    /// These settings, with `lower` filling their gaps.
    pub fn over(&self, lower: &Self) -> Self {
        Self {
            time_limit: self.time_limit.or(lower.time_limit),
            memory_limit: self.memory_limit.or(lower.memory_limit),
            output_limit: self.output_limit.or(lower.output_limit),
            compare: self.compare.or(lower.compare),
            tolerance: self.tolerance.or(lower.tolerance),
            input_file: self.input_file.clone().or(lower.input_file.clone()),
            output_file: self.output_file.clone().or(lower.output_file.clone()),
        }
    }

    /// The flags that give these settings.
    pub fn as_flags(&self) -> Vec<String> {
        let values = [
            (
                "time-limit",
                self.time_limit
                    .map(|time| time.to_string().replace(' ', "")),
            ),
            (
                "memory-limit",
                self.memory_limit
                    .map(|size| format!("{}M", size.0 as f64 / MIB as f64)),
            ),
            (
                "output-limit",
                self.output_limit
                    .map(|size| format!("{}M", size.0 as f64 / MIB as f64)),
            ),
            (
                "compare",
                self.compare
                    .map(|spacing| format!("{spacing:?}").to_lowercase()),
            ),
            (
                "tolerance",
                self.tolerance.map(|error| format!("{error:e}")),
            ),
            ("input-file", self.input_file.clone()),
            ("output-file", self.output_file.clone()),
        ];
        values
            .into_iter()
            .filter_map(|(flag, value)| Some([format!("--{flag}"), value?]))
            .flatten()
            .collect()
    }

    pub fn time(&self) -> Time {
        self.time_limit.unwrap_or(Time(Duration::from_secs(2)))
    }

    pub fn memory(&self) -> Size {
        self.memory_limit.unwrap_or(Size(256 * MIB))
    }

    /// The default grows with the answer, so that a right program never passes it.
    pub fn output(&self, answer_size: u64) -> Size {
        self.output_limit
            .unwrap_or(Size((64 * MIB).max(2 * answer_size)))
    }
}

pub fn parse_file_name(name: &str) -> Result<String, String> {
    let is_plain = !matches!(name, "" | "." | "..") && !name.contains(['/', '\0']);
    is_plain
        .then(|| name.into())
        .ok_or_else(|| format!("`{name}` is not a plain file name such as input.txt"))
}

pub fn file_name_setting<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<String>, D::Error> {
    parse_file_name(&String::deserialize(deserializer)?)
        .map(Some)
        .map_err(de::Error::custom)
}

pub fn tolerance_setting<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<f64>, D::Error> {
    let text = toml::Value::deserialize(deserializer)?.to_string();
    parse_tolerance(text.trim_matches('"'))
        .map(Some)
        .map_err(de::Error::custom)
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
            compare: Option<$crate::model::comparison::Spacing>,
            /// Numbers match within this absolute or relative error.
            #[serde(deserialize_with = "crate::model::settings::tolerance_setting")]
            tolerance: Option<f64>,
            /// The input is also given as a file of this name.
            #[serde(deserialize_with = "crate::model::settings::file_name_setting")]
            input_file: Option<String>,
            /// The output is taken from a file of this name.
            #[serde(deserialize_with = "crate::model::settings::file_name_setting")]
            output_file: Option<String>,
            $($keys)*
        }

        impl $name {
            pub fn settings(&self) -> $crate::model::settings::Settings {
                let Self { time_limit, memory_limit, output_limit, compare, tolerance, .. } = *self;
                let (input_file, output_file) = (self.input_file.clone(), self.output_file.clone());
                $crate::model::settings::Settings { time_limit, memory_limit, output_limit, compare, tolerance, input_file, output_file }
            }
        }
    };
}
pub(crate) use settings_file;

/// Where partial credit comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Credit {
    /// The problem's own scoring
    Groups,
    /// Each test earns an equal share
    Tests,
    /// The points need every test
    All,
}

//! `judge.toml`, and the layers of settings: defaults, then that file, then a problem's own, then flags.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};
use toml::Spanned;

use crate::compare::{Spacing, parse_tolerance};
use crate::error::{Context, Result};
use crate::language::{LanguageSettings, Languages};
use crate::limits::{MIB, Size, Time};
use crate::sandbox::Mode;
use crate::toml_file::TomlFile;

pub const FILE_NAME: &str = "judge.toml";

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
            ("time-limit", self.time_limit.map(|time| time.to_string().replace(' ', ""))),
            ("memory-limit", self.memory_limit.map(|size| format!("{}M", size.0 as f64 / MIB as f64))),
            ("output-limit", self.output_limit.map(|size| format!("{}M", size.0 as f64 / MIB as f64))),
            ("compare", self.compare.map(|spacing| format!("{spacing:?}").to_lowercase())),
            ("tolerance", self.tolerance.map(|error| format!("{error:e}"))),
            ("input-file", self.input_file.clone()),
            ("output-file", self.output_file.clone()),
        ];
        values.into_iter().filter_map(|(flag, value)| Some([format!("--{flag}"), value?])).flatten().collect()
    }

    pub fn time(&self) -> Time {
        self.time_limit.unwrap_or(Time(Duration::from_secs(2)))
    }

    pub fn memory(&self) -> Size {
        self.memory_limit.unwrap_or(Size(256 * MIB))
    }

    /// The default grows with the answer, so that a right program never passes it.
    pub fn output(&self, answer_size: u64) -> Size {
        self.output_limit.unwrap_or(Size((64 * MIB).max(2 * answer_size)))
    }
}

pub fn parse_file_name(name: &str) -> Result<String, String> {
    let is_plain = !matches!(name, "" | "." | "..") && !name.contains(['/', '\0']);
    is_plain.then(|| name.into()).ok_or_else(|| format!("`{name}` is not a plain file name such as input.txt"))
}

pub fn file_name_setting<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    parse_file_name(&String::deserialize(deserializer)?).map(Some).map_err(de::Error::custom)
}

pub fn tolerance_setting<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    let text = toml::Value::deserialize(deserializer)?.to_string();
    parse_tolerance(text.trim_matches('"')).map(Some).map_err(de::Error::custom)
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
            time_limit: Option<$crate::limits::Time>,
            /// Resident memory of a run.
            memory_limit: Option<$crate::limits::Size>,
            /// Output of a run.
            output_limit: Option<$crate::limits::Size>,
            /// How output must match the answer.
            compare: Option<$crate::compare::Spacing>,
            /// Numbers match within this absolute or relative error.
            #[serde(deserialize_with = "crate::config::tolerance_setting")]
            tolerance: Option<f64>,
            /// The input is also given as a file of this name.
            #[serde(deserialize_with = "crate::config::file_name_setting")]
            input_file: Option<String>,
            /// The output is taken from a file of this name.
            #[serde(deserialize_with = "crate::config::file_name_setting")]
            output_file: Option<String>,
            $($keys)*
        }

        impl $name {
            pub fn settings(&self) -> $crate::config::Settings {
                let Self { time_limit, memory_limit, output_limit, compare, tolerance, .. } = *self;
                let (input_file, output_file) = (self.input_file.clone(), self.output_file.clone());
                $crate::config::Settings { time_limit, memory_limit, output_limit, compare, tolerance, input_file, output_file }
            }
        }
    };
}
pub(crate) use settings_file;

settings_file! {
    /// The settings of a project. A problem's own file and flags override them.
    #[schemars(title = "judge.toml")]
    pub struct ConfigFile {
        /// How many programs run at once.
        jobs: Option<std::num::NonZeroU16>,
        /// What to do where a protection is missing.
        sandbox: Option<Mode>,
        /// CPU time for one build.
        compile_time_limit: Option<Time>,
        /// The cache is trimmed to this size.
        cache_limit: Option<Size>,
        /// Changes to built-in languages, and new ones, by id.
        #[schemars(with = "BTreeMap<String, LanguageSettings>")]
        languages: BTreeMap<Spanned<String>, LanguageSettings>,
        /// What `judge grade` can be asked for, by name.
        #[schemars(with = "BTreeMap<String, AssignmentTable>")]
        assignments: BTreeMap<String, Spanned<AssignmentTable>>,
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AssignmentTable {
    #[schemars(with = "Vec<AssignedTable>")]
    pub problems: Vec<Spanned<AssignedTable>>,
    /// For problems that do not say.
    pub credit: Option<Credit>,
    /// A regular expression for the names in the class, with the groups `id` and, if wanted, `name`, `file` and `late`.
    #[schemars(with = "Option<String>")]
    pub student_pattern: Option<Spanned<String>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AssignedTable {
    /// A path from this file's folder, a name in `problems/`, or a built-in.
    pub problem: String,
    /// What its full score adds to a grade; by default that score.
    pub weight: Option<f64>,
    /// Patterns for a student's file or folder; by default any name that holds the problem's.
    #[serde(default)]
    pub files: Vec<String>,
    pub credit: Option<Credit>,
}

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

pub struct Config {
    /// The folder of `judge.toml`, else the working folder.
    pub root: PathBuf,
    pub settings: Settings,
    pub jobs: Option<usize>,
    pub sandbox: Mode,
    pub compile_time_limit: Duration,
    pub cache_limit: Size,
    pub languages: std::sync::Arc<Languages>,
    pub assignments: BTreeMap<String, Spanned<AssignmentTable>>,
    /// For errors about an assignment, which is checked when it is used.
    pub file: TomlFile,
}

impl Config {
    /// Reads the nearest `judge.toml` from the working folder upward. One inside any of
    /// `submissions` is a contestant's, and is passed over.
    pub fn find(submissions: &[PathBuf]) -> Result<Self> {
        let here = std::env::current_dir().reading(Path::new("the working folder"))?;
        let untrusted: Vec<PathBuf> = submissions.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let trusted = here.ancestors().filter(|folder| !untrusted.iter().any(|path| folder.starts_with(path)));
        let found = trusted.into_iter().find(|folder| folder.join(FILE_NAME).is_file());
        // Paths are shown as the user would type them.
        let root = found.map_or(PathBuf::new(), |folder| {
            here.ancestors().take_while(|inner| *inner != folder).map(|_| "..").collect()
        });
        let file = if found.is_some() { TomlFile::read(&root.join(FILE_NAME))? } else { TomlFile::default() };
        let parsed: ConfigFile = file.parse()?;
        Ok(Self {
            root,
            settings: parsed.settings(),
            jobs: parsed.jobs.map(|jobs| jobs.get().into()),
            sandbox: parsed.sandbox.unwrap_or_default(),
            compile_time_limit: parsed.compile_time_limit.map_or(Duration::from_secs(30), |time| time.0),
            cache_limit: parsed.cache_limit.unwrap_or(Size(1024 * MIB)),
            languages: Languages::new(parsed.languages, &file)?.into(),
            assignments: parsed.assignments,
            file,
        })
    }
}

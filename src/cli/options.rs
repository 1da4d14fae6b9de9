//! Options that several commands share.

use std::num::NonZeroU16;
use std::path::{Path, PathBuf};

use super::values::{ConventionValue, MatcherValue, ModeValue};
use crate::execute::Overrides;
use crate::model::comparison::{Matcher, parse_tolerance};
use crate::model::settings::{Settings, parse_file_name};
use crate::support::quantities::{MIB, Size, Time};
use crate::workflow::HostOptions;
use crate::workflow::run::BuildOptions;

#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "Running")]
pub struct Running {
    /// How many programs run at once [default: what the CPUs and memory allow]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroU16>,
    /// What to do where a protection is missing [default: auto]
    #[arg(long, value_name = "MODE")]
    sandbox: Option<ModeValue>,
    #[command(flatten)]
    loading: Loading,
}

#[derive(Debug, Clone, Copy, Default, clap::Args)]
pub struct Loading {
    /// Where judge cannot read a problem's settings, go on with its tests alone
    #[arg(long)]
    bare_tests: bool,
}

impl Running {
    /// For a command that loads problems but runs nothing.
    pub fn only(loading: Loading) -> Self {
        Self {
            loading,
            ..Self::default()
        }
    }

    pub fn host_options(&self) -> HostOptions {
        HostOptions {
            jobs: self.jobs.map(|jobs| jobs.get().into()),
            sandbox: self.sandbox.map(Into::into),
            takes_bare_tests: self.loading.bare_tests,
        }
    }

    /// The arguments that give these options again, but for `--jobs`, which changes no result.
    pub fn as_arguments(&self) -> Vec<String> {
        let mut arguments = Vec::new();
        if let Some(mode) = self.sandbox {
            let mode = match mode {
                ModeValue::Auto => "auto",
                ModeValue::Strict => "strict",
                ModeValue::Off => "off",
            };
            arguments.push(format!("--sandbox={mode}"));
        }
        if self.loading.bare_tests {
            arguments.push("--bare-tests".to_owned());
        }
        arguments
    }
}

#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "Building")]
pub struct Building {
    /// The language's id, if the extension does not tell it; `judge doctor` lists them
    #[arg(long, value_name = "ID")]
    language: Option<String>,
    /// Build C and C++ with sanitizers, to show the line of a memory fault or undefined behaviour
    #[arg(long)]
    pub sanitize: bool,
    /// The same, and define LOCAL, for a program's own debug output
    #[arg(long)]
    debug: bool,
}

impl Building {
    pub fn build_options(&self) -> BuildOptions {
        BuildOptions {
            language: self.language.clone(),
            sanitize: self.sanitize,
            debug: self.debug,
            takes_nearby_headers: true,
        }
    }

    /// The arguments that give these options again.
    pub fn as_arguments(&self) -> Vec<String> {
        let mut arguments = Vec::new();
        if let Some(language) = &self.language {
            arguments.extend(["--language".to_owned(), language.clone()]);
        }
        if self.debug {
            arguments.push("--debug".to_owned());
        } else if self.sanitize {
            arguments.push("--sanitize".to_owned());
        }
        arguments
    }
}

#[derive(Debug, Clone, Default, clap::Args)]
pub struct ProblemOptions {
    /// Use the tests in this folder in place of the problem's own
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    /// Only the tests whose names hold this text or match this pattern
    #[arg(long, value_name = "PATTERN")]
    filter: Option<String>,
    #[command(flatten)]
    settings: SettingOptions,
}

#[derive(Debug, Clone, Default, clap::Args)]
pub struct SpecOption {
    /// A description of the input, in place of the problem's input.spec
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
}

impl SpecOption {
    pub fn added_to(&self, mut overrides: Overrides) -> Overrides {
        overrides.tools.spec = self.spec.clone();
        overrides
    }
}

#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "Checker and interactor")]
#[command(group = clap::ArgGroup::new("jury").multiple(true))]
pub struct JuryOptions {
    /// A program that judges the output, where more than one is right
    #[arg(long, value_name = "FILE", group = "jury", conflicts_with_all = ["compare", "ignore_case", "tolerance"])]
    checker: Option<PathBuf>,
    /// A program that talks with the submission
    #[arg(long, value_name = "FILE", group = "jury")]
    interactor: Option<PathBuf>,
    /// How those two are called [default: testlib]
    #[arg(long, value_name = "NAME", requires = "jury")]
    convention: Option<ConventionValue>,
}

impl JuryOptions {
    pub fn added_to(&self, mut overrides: Overrides) -> Overrides {
        overrides.tools.checker.clone_from(&self.checker);
        overrides.tools.interactor.clone_from(&self.interactor);
        overrides.tools.convention = self.convention.map(Into::into).unwrap_or_default();
        overrides
    }

    /// The arguments that give these options again.
    pub fn as_arguments(&self) -> Vec<String> {
        let mut arguments = Vec::new();
        for (option, path) in [("checker", &self.checker), ("interactor", &self.interactor)] {
            arguments.extend(
                path.iter()
                    .map(|path| format!("--{option}={}", path.display())),
            );
        }
        if let Some(ConventionValue::Kattis) = self.convention {
            arguments.push("--convention=kattis".to_owned());
        }
        arguments
    }
}

impl ProblemOptions {
    pub fn tests_folder(&self) -> Option<&Path> {
        self.tests.as_deref()
    }

    pub fn overrides(&self) -> Overrides {
        Overrides {
            tests: self.tests.clone(),
            filter: self.filter.clone(),
            settings: self.settings.settings(),
            ..Overrides::default()
        }
    }

    pub fn selects_tests(&self) -> bool {
        self.tests.is_some() || self.filter.is_some()
    }
}

#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "Limits and comparison")]
pub struct SettingOptions {
    /// CPU time for each test, such as 1.5s [default: the problem's, else 2s]
    #[arg(long, value_name = "TIME")]
    time_limit: Option<Time>,
    /// Resident memory, such as 256M [default: the problem's, else 256M]
    #[arg(long, value_name = "SIZE")]
    memory_limit: Option<Size>,
    /// Output for each test [default: the problem's, else 64M or twice the answer]
    #[arg(long, value_name = "SIZE")]
    output_limit: Option<Size>,
    /// How output must match the answer [default: tokens]
    #[arg(long, value_name = "MODE")]
    compare: Option<MatcherValue>,
    /// Take upper and lower case as the same
    #[arg(long)]
    ignore_case: bool,
    /// Accept numbers within this absolute or relative error
    #[arg(long, value_name = "ERROR", value_parser = parse_tolerance)]
    tolerance: Option<f64>,
    /// Also give the input as a file of this name
    #[arg(long, value_name = "NAME", value_parser = parse_file_name)]
    input_file: Option<String>,
    /// Take the output from a file of this name
    #[arg(long, value_name = "NAME", value_parser = parse_file_name)]
    output_file: Option<String>,
    /// Use inputs and answers byte for byte, whatever their line ends and encoding
    #[arg(long)]
    verbatim: bool,
}

impl SettingOptions {
    pub fn settings(&self) -> Settings {
        Settings {
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            output_limit: self.output_limit,
            compare: self.compare.map(Into::into),
            ignore_case: self.ignore_case.then_some(true),
            tolerance: self.tolerance,
            input_file: self.input_file.clone(),
            output_file: self.output_file.clone(),
            verbatim: self.verbatim.then_some(true),
        }
    }

    /// The arguments that give these options again.
    pub fn as_arguments(&self) -> Vec<String> {
        let mebibytes = |size: Size| format!("{}M", size.0 as f64 / MIB as f64);
        let options = [
            (
                "--time-limit",
                self.time_limit
                    .map(|time| time.to_string().replace(' ', "")),
            ),
            ("--memory-limit", self.memory_limit.map(mebibytes)),
            ("--output-limit", self.output_limit.map(mebibytes)),
            (
                "--compare",
                self.compare
                    .map(|value| Matcher::from(value).name().to_owned()),
            ),
            (
                "--tolerance",
                self.tolerance.map(|error| format!("{error:e}")),
            ),
            ("--input-file", self.input_file.clone()),
            ("--output-file", self.output_file.clone()),
        ];
        let mut arguments = Vec::new();
        for (option, value) in options {
            if let Some(value) = value {
                arguments.extend([option.to_owned(), value]);
            }
        }
        if self.ignore_case {
            arguments.push("--ignore-case".to_owned());
        }
        if self.verbatim {
            arguments.push("--verbatim".to_owned());
        }
        arguments
    }
}

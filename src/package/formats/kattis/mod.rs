//! Loads a Kattis/ICPC package, legacy or 2025-09: its `problem.yaml` and its programs.

mod cases;
mod groups;
mod submissions;
mod yaml;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use self::yaml::{Yaml, scalar};
use crate::build::{BuildRules, Source};
use crate::model::finding::{Code, Finding};
use crate::package::{Convention, Problem, Timing, Tool};
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::quantities::{MIB, Size, Time};
use crate::support::text;

pub const FILE_NAME: &str = "problem.yaml";

const DECISIVE_KEYS: &str = "problem_format_version type limits validation validator_flags grading scoring languages constants";
const DESCRIPTIVE_KEYS: &str = "name uuid author credits source source_url license rights_owner keywords version embargo_until allow_file_writing";
const LIMIT_KEYS: &str = "time_limit time_resolution time_multipliers time_multiplier time_safety_margin memory output code \
    compilation_time compilation_memory validation_time validation_memory validation_output validation_passes";

struct Package<'a> {
    root: &'a Path,
    yaml: Yaml,
    is_legacy: bool,
    is_scoring: bool,
    /// In the legacy format a checker either always gives scores or never does.
    checker_scores: bool,
    problem: Problem,
}

pub fn load(root: &Path) -> Result<Problem> {
    let yaml = Yaml::read(&root.join(FILE_NAME), &BuildRules::default())?;
    let problem = Problem {
        settings_file: yaml.path.clone(),
        ..Problem::default()
    };
    let mut package = Package {
        root,
        yaml,
        is_legacy: true,
        is_scoring: false,
        checker_scores: false,
        problem,
    };
    package.read_version()?;
    package.read_build_rules()?;
    package.read_limits()?;
    package.read_judging()?;
    package.read_input_validators()?;
    package.read_data()?;
    package.read_submissions()?;
    package.read_description()?;
    Ok(package.problem)
}

/// The ids of our languages that a package's language code stands for.
fn language_ids(code: &str) -> Vec<String> {
    let ids: &[&str] = match code {
        "python3" => &["python", "pypy"],
        "bash" => &["shell"],
        other => &[other],
    };
    ids.iter().map(|id| (*id).into()).collect()
}

/// The entries of a folder in the order of their bytes. Other names count as absent in this format.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_allowed = |name: String| {
        !name.starts_with('-')
            && name
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"_.-+".contains(&byte))
    };
    let mut paths = files::children(folder)?;
    paths.retain(|path| is_allowed(files::name_of(path)));
    paths.sort();
    Ok(paths)
}

fn is_prose(path: &Path) -> bool {
    matches!(
        files::extension_of(path).as_str(),
        "md" | "txt" | "h" | "hpp"
    ) || files::stem_of(path) == "README"
}

impl Package<'_> {
    fn deviation(&mut self, path: &Path, message: impl Display) {
        let finding = Finding::new(Code::PackageDeviation, path, message);
        // A habit of the whole package is worth one warning.
        if self
            .problem
            .findings
            .iter()
            .all(|earlier| earlier.message != finding.message)
        {
            self.problem.findings.push(finding);
        }
    }

    fn tool(&self, path: &Path) -> Tool {
        Tool::new(
            Source::tool(path).with(&self.problem.build_rules),
            Convention::Kattis,
        )
    }

    fn programs_in(&self, folder: &str) -> Result<Vec<Tool>> {
        Ok(entries(&self.root.join(folder))?
            .iter()
            .filter(|path| !is_prose(path))
            .map(|path| self.tool(path))
            .collect())
    }

    fn read_version(&mut self) -> Result<()> {
        let path = self.yaml.path.clone();
        let versions = [
            ("legacy", 0),
            ("legacy-icpc", 0),
            ("2025-09", 1),
            ("2023-07-draft", 2),
            ("2023-07", 2),
            ("2025-09-draft", 2),
        ];
        let version = self
            .yaml
            .choice("problem_format_version", &versions)?
            .unwrap_or(0);
        self.is_legacy = version == 0;
        if version == 2 {
            self.deviation(
                &path,
                "the format version is a draft; it is read as 2025-09",
            );
        }
        let known = format!("{DECISIVE_KEYS} {DESCRIPTIVE_KEYS}");
        for key in self.yaml.unknown_keys(&known).cloned().collect::<Vec<_>>() {
            if let Some(meant) = DECISIVE_KEYS
                .split(' ')
                .find(|name| strsim::damerau_levenshtein(name, &key.to_lowercase()) <= 2)
            {
                return Err(self
                    .yaml
                    .error(&key, "is not a known key, and it could change verdicts")
                    .suggest(&key, [meant]));
            }
            self.deviation(&path, format!("the unknown key `{key}` is passed over"));
        }
        Ok(())
    }

    fn read_build_rules(&mut self) -> Result<()> {
        let mut build_rules = BuildRules {
            prefers_pypy: true,
            ..BuildRules::default()
        };
        let constants = self.yaml.section("constants")?;
        for (name, value) in &constants.map {
            let variants = value
                .as_object()
                .cloned()
                .unwrap_or_else(|| [("value".into(), value.clone())].into_iter().collect());
            for (variant, value) in variants {
                let text = scalar(&value)
                    .ok_or_else(|| constants.error(name, "must be a number or text"))?;
                build_rules
                    .constants
                    .extend((variant == "value").then(|| (name.clone(), text.clone())));
                build_rules
                    .constants
                    .insert(format!("{name}.{variant}"), text);
            }
        }
        let languages = self
            .yaml
            .words("languages")?
            .filter(|codes| *codes != ["all"])
            .unwrap_or_default();
        build_rules.languages = languages
            .iter()
            .flat_map(|code| language_ids(code))
            .collect();
        for folder in entries(&self.root.join("include"))?
            .into_iter()
            .filter(|path| path.is_dir())
        {
            build_rules.includes.extend(
                language_ids(&files::name_of(&folder))
                    .into_iter()
                    .map(|id| (id, folder.clone())),
            );
        }
        let limits = self.yaml.section("limits")?;
        build_rules.code_limit = limits.quantity("code", |kib| Size::from_bytes(kib * 1024.0))?;
        build_rules.compile_time_limit = limits.quantity("compilation_time", Time::from_seconds)?;
        build_rules.compile_memory_limit = limits.quantity("compilation_memory", mebibytes)?;
        self.problem.build_rules = Arc::new(build_rules);
        Ok(())
    }

    fn read_limits(&mut self) -> Result<()> {
        let limits = self.yaml.section("limits")?;
        limits.refuse_unknown_keys(LIMIT_KEYS)?;
        let multipliers = limits.section("time_multipliers")?;
        multipliers.refuse_unknown_keys("ac_to_time_limit time_limit_to_tle")?;
        let factor = |number: f64| {
            Some(number)
                .filter(|number| (1.0..=10_000.0).contains(number))
                .ok_or("it must be from 1 to 10000".into())
        };
        let margin = |legacy_key, key, (if_legacy, otherwise)| -> Result<f64> {
            let given = limits
                .quantity(legacy_key, factor)?
                .or(multipliers.quantity(key, factor)?);
            Ok(given.unwrap_or(if self.is_legacy { if_legacy } else { otherwise }))
        };
        self.problem.timing = Timing {
            is_derived: true,
            accepted_margin: margin("time_multiplier", "ac_to_time_limit", (5.0, 2.0))?,
            rejected_margin: margin("time_safety_margin", "time_limit_to_tle", (2.0, 1.5))?,
            resolution: limits
                .quantity("time_resolution", Time::from_seconds)?
                .map_or(Duration::from_secs(1), |time| time.0),
        };
        let Problem {
            settings,
            format_defaults,
            tool_limits,
            ..
        } = &mut self.problem;
        format_defaults.memory_limit = Some(Size(2048 * MIB));
        settings.memory_limit = limits.quantity("memory", mebibytes)?;
        settings.output_limit = limits.quantity("output", mebibytes)?;
        settings.time_limit = limits.quantity("time_limit", Time::from_seconds)?;
        tool_limits.time = limits
            .quantity("validation_time", Time::from_seconds)?
            .map_or(tool_limits.time, |time| time.0);
        tool_limits.memory = limits
            .quantity("validation_memory", mebibytes)?
            .map_or(tool_limits.memory, |size| size.0);
        let fixed = self.root.join(".timelimit");
        if settings.time_limit.is_none() && fixed.is_file() {
            settings.time_limit = Some(
                text::read_text(&fixed)?
                    .parse()
                    .map_err(|cause| Error::at_line(&fixed, 1, cause))?,
            );
            self.deviation(
                &fixed,
                "this file is not part of the format; its time limit is used",
            );
        }
        Ok(())
    }

    fn read_judging(&mut self) -> Result<()> {
        let (types, validation) = (
            self.yaml.words("type")?.unwrap_or_default(),
            self.yaml.words("validation")?.unwrap_or_default(),
        );
        let known = [
            ("type", &types, "pass-fail scoring interactive multi-pass"),
            (
                "validation",
                &validation,
                "default custom interactive score multi-pass",
            ),
        ];
        for (key, words, known) in known {
            if let Some(word) = words
                .iter()
                .find(|word| known.split(' ').all(|name| name != *word))
            {
                return Err(self
                    .yaml
                    .error(key, format!("is `{word}`, which judge cannot honour"))
                    .suggest(word, known.split(' ')));
            }
        }
        for key in ["grading", "scoring"] {
            if self
                .yaml
                .section(key)?
                .choice("objective", &[("max", false), ("min", true)])?
                == Some(true)
            {
                return Err(self.yaml.error(
                    "objective",
                    "is `min`, which judge cannot honour: a higher score is always better",
                ));
            }
        }
        if let Some(folder) = ["static_validator", "static_validators"]
            .map(|name| self.root.join(name))
            .iter()
            .find(|path| path.exists())
        {
            return Err(
                Error::in_file(folder, "judge cannot honour a static validator")
                    .with_help("judge a copy of the package without it"),
            );
        }
        let is = |word: &str| types.iter().chain(&validation).any(|given| given == word);
        (self.is_scoring, self.checker_scores) = (is("scoring"), is("score"));
        if is("multi-pass") {
            let passes = |count: f64| {
                Some(count as u32)
                    .filter(|count| (1..=1000).contains(count))
                    .ok_or("it must be from 1 to 1000".into())
            };
            self.problem.passes = Some(
                self.yaml
                    .section("limits")?
                    .quantity("validation_passes", passes)?
                    .unwrap_or(2),
            );
        }
        let (single, several) = (
            self.root.join("output_validator"),
            self.root.join("output_validators"),
        );
        let mut checkers = match &entries(&single)?[..] {
            [] => self.programs_in("output_validators")?,
            [only] if only.is_dir() => vec![self.tool(only)],
            _ => vec![self.tool(&single)],
        };
        let needs_one = is("custom") || is("interactive") || is("multi-pass");
        if self.is_legacy && !needs_one && !checkers.is_empty() {
            self.deviation(
                &several,
                "`validation` is not `custom`, so the output validator is not used",
            );
            checkers.clear();
        } else if needs_one && checkers.is_empty() {
            let error = Error::in_file(
                &self.yaml.path,
                "the problem needs an output validator, but the package has none",
            );
            self.problem.lacks_checker = Some(error.with_help(
                "add it, or compare output with the answers by giving --compare tokens",
            ));
        }
        if is("interactive") && checkers.len() > 1 {
            return Err(Error::in_file(
                &several,
                "an interactive problem can have only one output validator",
            ));
        } else if is("interactive") {
            self.problem.interactor = checkers.pop();
        }
        self.problem.checkers = checkers;
        Ok(())
    }

    fn read_input_validators(&mut self) -> Result<()> {
        for validator in [
            self.programs_in("input_validators")?,
            self.programs_in("input_format_validators")?,
        ]
        .concat()
        {
            let path = &validator.source.path;
            match files::extension_of(path).as_str() {
                kind @ ("ctd" | "viva") => {
                    let finding = Finding::new(
                        Code::ValidatorNotRun,
                        path,
                        format!("this .{kind} validator was not run"),
                    );
                    self.problem.findings.push(finding.with_help(
                        "run it with its own interpreter, or add a validator in C++ or Python",
                    ));
                }
                _ => self.problem.validators.push(validator),
            }
        }
        Ok(())
    }

    fn read_description(&mut self) -> Result<()> {
        let name = self.yaml.get("name");
        let in_some_language =
            name.and_then(|name| name.get("en").or(name.as_object()?.values().next()));
        self.problem.title = in_some_language
            .or(name)
            .and_then(scalar)
            .unwrap_or_default();
        let mut statements = [
            entries(&self.root.join("statement"))?,
            entries(&self.root.join("problem_statement"))?,
        ]
        .concat();
        statements.retain(|path| {
            files::name_of(path).starts_with("problem.")
                && matches!(files::extension_of(path).as_str(), "md" | "tex")
        });
        self.problem.statement = statements
            .into_iter()
            .min_by_key(|path| !files::name_of(path).contains(".en."));
        Ok(())
    }
}

fn mebibytes(amount: f64) -> Result<Size, String> {
    Size::from_bytes(amount * MIB as f64)
}

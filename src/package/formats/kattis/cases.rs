//! The files of a test, and the arguments that a package gives for it.

use std::path::{Path, PathBuf};

use super::yaml::Yaml;
use super::{Package, entries};
use crate::model::comparison::{Comparison, Spacing, parse_tolerance};
use crate::package::{ExampleOutput, Input, Rules, Test, bare};
use crate::support::error::{Context, Error, Result};
use crate::support::files;

/// What a folder under `data/` holds.
pub enum Item {
    Input(PathBuf),
    Folder(PathBuf),
}

const DEEPEST: usize = 16;

impl Package<'_> {
    pub(super) fn name_in_data(&self, path: &Path) -> String {
        files::relative(path, &self.root.join("data"))
    }

    pub(super) fn items(&mut self, folder: &Path) -> Result<Vec<Item>> {
        if self.name_in_data(folder).matches('/').count() > DEEPEST {
            return Err(
                Error::in_file(folder, format!("groups nest more than {DEEPEST} deep"))
                    .with_help("look for a link that leads to a folder above it"),
            );
        }
        let (mut items, real_root) = (Vec::new(), self.root.canonicalize().reading(self.root)?);
        for path in entries(folder)? {
            let extension = files::extension_of(&path);
            if path.is_symlink()
                && matches!(extension.as_str(), "in" | "ans" | "")
                && !path.canonicalize().reading(&path)?.starts_with(&real_root)
            {
                self.deviation(&path, "links lead out of the package; they are followed");
            }
            match extension.as_str() {
                "files" => {}
                _ if path.is_dir() => items.push(Item::Folder(path)),
                "in" => items.push(Item::Input(path)),
                "ans" if !path.with_extension("in").exists() => {
                    self.problem.findings.push(bare::orphan(&path))
                }
                _ => {}
            }
        }
        items.sort_by_key(|item| match item {
            Item::Input(path) => files::stem_of(path),
            Item::Folder(path) => files::name_of(path),
        });
        Ok(items)
    }

    /// The tests in a folder and all below it, in order.
    pub(super) fn tests_below(&mut self, folder: &Path, inherited: &Rules) -> Result<Vec<Test>> {
        let rules = self.rules_from(&self.group_file(folder)?, inherited)?;
        let mut tests = Vec::new();
        for item in self.items(folder)? {
            match item {
                Item::Input(path) => tests.push(self.test(&path, &rules)?),
                Item::Folder(path) => tests.extend(self.tests_below(&path, &rules)?),
            }
        }
        Ok(tests)
    }

    pub(super) fn test(&self, input: &Path, rules: &Rules) -> Result<Test> {
        let name = self.name_in_data(&input.with_extension(""));
        let mut rules = rules.clone();
        if !self.is_legacy {
            let own = Yaml::read(&input.with_extension("yaml"), &self.problem.build_rules)?;
            rules = Rules {
                files: Some(input.with_extension("files")).filter(|path| path.is_dir()),
                ..self.rules_from(&own, &rules)?
            };
        }
        let answer = Some(input.with_extension("ans")).filter(|path| path.exists());
        Ok(Test {
            is_sample: name.starts_with("sample/"),
            name,
            input: Input::File(input.to_owned()),
            answer,
            rules,
        })
    }

    /// Each key is inherited by itself.
    pub(super) fn rules_from(&self, yaml: &Yaml, inherited: &Rules) -> Result<Rules> {
        let mut rules = inherited.clone();
        rules.arguments = yaml.words("args")?.unwrap_or(rules.arguments);
        for key in ["input_validator_flags", "input_validator_args"] {
            rules.validator_arguments =
                arguments_by_name(yaml, key)?.unwrap_or(rules.validator_arguments);
        }
        for key in ["output_validator_flags", "output_validator_args"] {
            if let Some(given) = arguments_by_name(yaml, key)? {
                let common = self.yaml.words("validator_flags")?.unwrap_or_default();
                rules.checker_arguments = common
                    .into_iter()
                    .chain(given.into_iter().flat_map(|(_, words)| words))
                    .collect();
                rules.comparison = Some(
                    self.comparison(&rules.checker_arguments)
                        .map_err(|cause| yaml.error(key, cause))?,
                );
            }
        }
        Ok(rules)
    }

    pub(super) fn base_rules(&self) -> Result<Rules> {
        let checker_arguments = self.yaml.words("validator_flags")?.unwrap_or_default();
        let comparison = self
            .comparison(&checker_arguments)
            .map_err(|cause| self.yaml.error("validator_flags", cause))?;
        Ok(Rules {
            checker_arguments,
            comparison: Some(comparison),
            ..Rules::default()
        })
    }

    /// The default output validator, as a comparison.
    fn comparison(&self, flags: &[String]) -> Result<Comparison, String> {
        let mut comparison = Comparison {
            ignore_case: true,
            ..Comparison::default()
        };
        let is_custom = !self.problem.checkers.is_empty()
            || self.problem.interactor.is_some()
            || self.problem.lacks_checker.is_some();
        let mut flags = flags.iter().filter(|_| !is_custom);
        while let Some(flag) = flags.next() {
            let Comparison {
                absolute, relative, ..
            } = &mut comparison;
            let tolerances = match flag.as_str() {
                "float_absolute_tolerance" => vec![absolute],
                "float_relative_tolerance" => vec![relative],
                "float_tolerance" => vec![absolute, relative],
                "case_sensitive" => {
                    comparison.ignore_case = false;
                    continue;
                }
                "space_change_sensitive" => {
                    comparison.spacing = Spacing::Exact;
                    continue;
                }
                _ => {
                    return Err(format!(
                        "holds `{flag}`, which the default output validator does not know"
                    ));
                }
            };
            let value = parse_tolerance(flags.next().map_or("", String::as_str))
                .map_err(|cause| format!("has a bad `{flag}`: {cause}"))?;
            for tolerance in tolerances {
                if tolerance.replace(value).is_some() && !self.is_legacy {
                    return Err(format!("gives a tolerance twice, at `{flag}`"));
                }
            }
        }
        Ok(comparison)
    }

    /// The package's tests of its own validators.
    pub(super) fn read_self_tests(&mut self) -> Result<()> {
        let (data, rules) = (self.root.join("data"), self.problem.default_rules.clone());
        for folder in ["invalid_input", "invalid_inputs"] {
            let tests = self.tests_below(&data.join(folder), &rules)?;
            self.problem.invalid_inputs.extend(tests);
        }
        for (folder, is_valid) in [("invalid_output", false), ("valid_output", true)] {
            for test in self.tests_below(&data.join(folder), &rules)? {
                self.problem.example_outputs.push(ExampleOutput {
                    output: data.join(format!("{}.out", test.name)),
                    test,
                    is_valid,
                });
            }
        }
        Ok(())
    }
}

type ArgumentsByName = Vec<(Option<String>, Vec<String>)>;

/// Arguments for all validators, or a legacy `{name, flags}`, or a map from names to arguments.
fn arguments_by_name(yaml: &Yaml, key: &str) -> Result<Option<ArgumentsByName>> {
    if !yaml.get(key).is_some_and(|value| value.is_object()) {
        return Ok(yaml.words(key)?.map(|words| vec![(None, words)]));
    }
    let map = yaml.section(key)?;
    if let Some(flags) = map.words("flags")? {
        return Ok(Some(vec![(map.text("name")?, flags)]));
    }
    map.map
        .keys()
        .map(|name| Ok((Some(name.clone()), map.words(name)?.unwrap_or_default())))
        .collect::<Result<_>>()
        .map(Some)
}

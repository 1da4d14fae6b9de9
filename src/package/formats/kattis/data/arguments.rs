//! The arguments that a package gives for the submission and the validators on each test.

use super::DataReader;
use super::group_file::{ArgumentsSetting, GroupFile};
use crate::model::comparison::{Case, Comparison, Matcher, parse_tolerance};
use crate::package::formats::kattis::yaml::{Complaint, Key, Setting, ValueOrMapping, YamlFile};
use crate::package::{TestRules, ValidatorArguments};
use crate::support::error::Result;
use crate::support::files;

impl DataReader<'_> {
    /// The rules that `problem.yaml` gives to all tests.
    pub(super) fn base_rules(&self) -> Result<TestRules> {
        let problem = &self.package.problem;
        let checker_arguments = self.common_checker_arguments()?;
        let key = Key::of(&problem.keys.validator_flags, "validator_flags");
        let comparison = self
            .comparison(&checker_arguments)
            .map_err(|cause| problem.file.error(&key, cause))?;
        Ok(TestRules {
            checker_arguments,
            comparison: Some(comparison),
            ..TestRules::default()
        })
    }

    /// The inherited rules, with the arguments that a file gives. Each key is inherited by itself.
    pub(super) fn with_arguments(
        &self,
        group: &GroupFile,
        inherited: &TestRules,
    ) -> Result<TestRules> {
        let GroupFile { file, keys } = group;
        let mut rules = inherited.clone();
        if let Some(arguments) = file.get(&keys.args)? {
            rules.arguments = arguments;
        }
        // Where a file has both, the key of 2025-09 wins over the legacy one.
        for setting in [&keys.input_validator_flags, &keys.input_validator_args]
            .into_iter()
            .flatten()
        {
            if let Some(arguments) = arguments_by_name(file, setting)? {
                rules.validator_arguments = arguments;
            }
        }
        for setting in [&keys.output_validator_flags, &keys.output_validator_args]
            .into_iter()
            .flatten()
        {
            if let Some(arguments) = arguments_by_name(file, setting)? {
                self.check_validator_names(&arguments)
                    .map_err(|complaint| file.error(&setting.key, complaint))?;
                self.set_checker_arguments(&mut rules, arguments)?;
                let comparison = self
                    .comparison(&rules.checker_arguments)
                    .map_err(|cause| file.error(&setting.key, cause))?;
                rules.comparison = Some(comparison);
            }
        }
        Ok(rules)
    }

    fn common_checker_arguments(&self) -> Result<Vec<String>> {
        let problem = &self.package.problem;
        problem.file.get_or_empty(&problem.keys.validator_flags)
    }

    /// A group's arguments follow the common ones. A name matters only if there is a choice.
    fn set_checker_arguments(
        &self,
        rules: &mut TestRules,
        of_group: Vec<ValidatorArguments>,
    ) -> Result<()> {
        rules.checker_arguments = self.common_checker_arguments()?;
        rules.named_checker_arguments.clear();
        for given in of_group {
            if given.validator.is_some() && self.judging.checkers.len() > 1 {
                rules.named_checker_arguments.push(given);
            } else {
                rules.checker_arguments.extend(given.arguments);
            }
        }
        Ok(())
    }

    fn check_validator_names(&self, of_group: &[ValidatorArguments]) -> Result<(), Complaint> {
        let checkers = &self.judging.checkers;
        for given in of_group {
            if let Some(name) = &given.validator
                && checkers.len() > 1
                && !checkers.iter().any(|checker| given.are_for(checker))
            {
                let known: Vec<String> = checkers
                    .iter()
                    .map(|checker| files::stem_of(&checker.source.path))
                    .collect();
                let complaint =
                    Complaint::from(format!("names `{name}`, which is no output validator"));
                return Err(complaint.suggest(name, &known));
            }
        }
        Ok(())
    }

    /// The default output validator with these flags, as a comparison.
    fn comparison(&self, flags: &[String]) -> Result<Comparison, String> {
        let mut comparison = Comparison {
            case: Case::IgnoredInAscii,
            ..Comparison::default()
        };
        // A package's own validator gives the flags whatever meaning it likes.
        if !self.judging.uses_default_validator() {
            return Ok(comparison);
        }
        let mut flags = flags.iter().map(String::as_str);
        while let Some(flag) = flags.next() {
            match flag {
                "case_sensitive" => comparison.case = Case::Counts,
                "space_change_sensitive" => comparison.matcher = Matcher::Exact,
                "float_absolute_tolerance" => {
                    self.set_tolerance(&mut comparison.absolute, flag, flags.next())?;
                }
                "float_relative_tolerance" => {
                    self.set_tolerance(&mut comparison.relative, flag, flags.next())?;
                }
                "float_tolerance" => {
                    let value = flags.next();
                    self.set_tolerance(&mut comparison.absolute, flag, value)?;
                    self.set_tolerance(&mut comparison.relative, flag, value)?;
                }
                _ => {
                    return Err(format!(
                        "holds `{flag}`, which the default output validator does not know"
                    ));
                }
            }
        }
        Ok(comparison)
    }

    /// In the legacy format a later tolerance replaces an earlier one. In 2025-09 that is an error.
    fn set_tolerance(
        &self,
        tolerance: &mut Option<f64>,
        flag: &str,
        value: Option<&str>,
    ) -> Result<(), String> {
        let value = parse_tolerance(value.unwrap_or_default())
            .map_err(|cause| format!("has a bad `{flag}`: {cause}"))?;
        if tolerance.is_some() && !self.package.is_legacy() {
            return Err(format!("gives a tolerance twice, at `{flag}`"));
        }
        *tolerance = Some(value);
        Ok(())
    }
}

fn arguments_by_name(
    file: &YamlFile,
    setting: &Setting<ArgumentsSetting>,
) -> Result<Option<Vec<ValidatorArguments>>> {
    let mapping = match file.value_of(setting)? {
        None => return Ok(None),
        Some(ValueOrMapping::Value(for_all)) => {
            return Ok(Some(vec![ValidatorArguments::for_all(for_all)]));
        }
        Some(ValueOrMapping::Mapping(mapping)) => mapping,
    };
    // The legacy form is `{name: ..., flags: ...}`.
    if let Some(flags) = file.get(&mapping.find("flags"))? {
        let name = file
            .get(&mapping.find("name"))?
            .map(|words| words.join(" "));
        return Ok(Some(vec![ValidatorArguments {
            validator: name,
            arguments: flags,
        }]));
    }
    let mut by_name = Vec::new();
    for validator in &mapping.others {
        let arguments = file.value_of(validator)?.unwrap_or_default();
        by_name.push(ValidatorArguments {
            validator: Some(validator.key.name.clone()),
            arguments,
        });
    }
    Ok(Some(by_name))
}

//! How a package's programs are built: its constants, languages, included files and limits.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::limits::{kibibytes, mebibytes};
use super::problem_file::ProblemYaml;
use super::yaml::ValueOrMapping;
use super::{PYTHON_WITH_NUMPY, base_language, entries, language_ids};
use crate::build::BuildRules;
use crate::support::error::Result;
use crate::support::files;
use crate::support::quantities::Time;

/// The variant of a constant that its bare name stands for.
const MAIN_VARIANT: &str = "value";

pub fn read(root: &Path, problem: &ProblemYaml) -> Result<BuildRules> {
    let constants = constants(problem)?;
    let codes = problem.file.get_or_empty(&problem.keys.languages)?;
    let includes = includes(root, &codes)?;
    let limits = problem.limits()?.keys;
    let file = &problem.file;
    Ok(BuildRules {
        constants,
        languages: allowed_languages(&codes),
        includes,
        prefers_pypy: !codes.iter().any(|code| code == PYTHON_WITH_NUMPY),
        wants_newest_standard: true,
        runs_among_own_files: true,
        code_limit: file.quantity(&limits.code, kibibytes)?,
        compile_time_limit: file.quantity(&limits.compilation_time, Time::from_seconds)?,
        compile_memory_limit: file.quantity(&limits.compilation_memory, mebibytes)?,
        ..BuildRules::default()
    })
}

/// The text for each `{{name}}` and `{{name.variant}}`.
fn constants(problem: &ProblemYaml) -> Result<BTreeMap<String, String>> {
    let mut texts = BTreeMap::new();
    for constant in problem.file.get_or_empty(&problem.keys.constants)?.others {
        let Some(variants) = constant.value.valid().and_then(variants_of) else {
            return Err(problem
                .file
                .error(&constant.key, "must be a number or text"));
        };
        let name = &constant.key.name;
        for (variant, text) in variants {
            if variant == MAIN_VARIANT {
                texts.insert(name.clone(), text.to_owned());
            }
            texts.insert(format!("{name}.{variant}"), text.to_owned());
        }
    }
    Ok(texts)
}

/// The name and the text of each variant, if every variant has a text.
fn variants_of(constant: &ValueOrMapping<String>) -> Option<Vec<(&str, &str)>> {
    let by_variant = match constant {
        ValueOrMapping::Value(text) => return Some(vec![(MAIN_VARIANT, text)]),
        ValueOrMapping::Mapping(by_variant) => by_variant,
    };
    let mut variants = Vec::new();
    for variant in &by_variant.others {
        let text = variant.value.valid()?;
        variants.push((variant.key.name.as_str(), text.as_str()));
    }
    Some(variants)
}

/// An empty list allows all.
fn allowed_languages(codes: &[String]) -> Vec<String> {
    if codes == ["all"] {
        return Vec::new();
    }
    codes.iter().flat_map(|code| language_ids(code)).collect()
}

/// The folders in `include/`, by language id.
fn includes(root: &Path, allowed_codes: &[String]) -> Result<BTreeMap<String, PathBuf>> {
    let is_allowed = |wanted: &str| allowed_codes.iter().any(|code| code == wanted);
    let mut includes = BTreeMap::new();
    for folder in entries(&root.join("include"))? {
        let code = files::name_of(&folder);
        // A source is taken for `cppgmp` only where it cannot be plain `cpp`.
        let base = base_language(&code);
        let can_apply = base == code || (is_allowed(&code) && !is_allowed(base));
        if !folder.is_dir() || !can_apply {
            continue;
        }
        for id in language_ids(&code) {
            includes.insert(id, folder.clone());
        }
    }
    Ok(includes)
}

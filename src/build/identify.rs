//! Tells a program's language, and the file that it starts from.

use std::path::Path;

use super::read::{Files, imports};
use super::{BuildError, Builder, Source};
use crate::build::language::Language;
use crate::support::error::{Error, Result};
use crate::support::files;

impl Builder {
    /// None for a ready executable.
    pub(super) fn language_of(
        &self,
        source: &Source,
        files: &Files,
    ) -> Result<Option<&Language>, BuildError> {
        let unrecognised = |message: String, help: &str| {
            Err(BuildError::Unrecognised(
                Error::in_file(&source.path, message).with_help(help),
            ))
        };
        let mut found: Vec<&Language> = match &source.language {
            Some(id) => vec![self.languages.named(id).map_err(BuildError::Unrecognised)?],
            None => files
                .keys()
                .filter_map(|name| self.languages.of_file(Path::new(name)))
                .collect(),
        };
        found.sort_by_key(|language| &language.id);
        found.dedup_by_key(|language| &language.id);
        if found.len() > 1 {
            // A build or test script beside the code is not the submission.
            found.retain(|language| language.id != "shell");
        }
        let only_file = files.values().next().filter(|_| files.len() == 1);
        match found[..] {
            _ if only_file.is_some_and(|content| is_binary_program(content)) => Ok(None),
            [language] => Ok(Some(self.variant_of(language, source, files))),
            [] if only_file.is_some_and(|content| content.starts_with(b"#!")) => Ok(None),
            [] => {
                let known: Vec<_> = self
                    .languages
                    .iter()
                    .filter_map(|language| language.extensions.first())
                    .map(|e| format!(".{e}"))
                    .collect();
                let help = format!(
                    "give a source ({}), a binary or a script with #!; judge.toml can add languages",
                    known.join(" ")
                );
                unrecognised("not a program in a known language".into(), &help)
            }
            _ => {
                let names: Vec<&str> = found
                    .iter()
                    .map(|language| language.name.as_str())
                    .collect();
                unrecognised(
                    format!("mixes {}", names.join(" and ")),
                    "give one file, or choose with --language",
                )
            }
        }
    }

    /// Python's first line may ask for PyPy or for version 2, and some problems prefer PyPy.
    fn variant_of<'a>(
        &'a self,
        language: &'a Language,
        source: &Source,
        files: &Files,
    ) -> &'a Language {
        let asks_for = |name| {
            files.values().any(|content| {
                shebang(content)
                    .first()
                    .is_some_and(|tool| tool.contains(name))
            })
        };
        let pypy = || {
            self.languages
                .get("pypy")
                .filter(|pypy| pypy.toolchain(&self.cache).is_ok())
        };
        let variant = match language.id.as_str() {
            "python" if asks_for("python2") => self.languages.get("python2"),
            "python"
                if source.build_rules.prefers_pypy
                    || (source.language.is_none() && asks_for("pypy")) =>
            {
                pypy()
            }
            _ => None,
        };
        variant.unwrap_or(language)
    }
}

/// `main.*`, else the submission's only file, else the only one that no other imports.
pub fn find_entry(
    source: &Source,
    files: &Files,
    sources: &[String],
    own: &[String],
) -> Result<String, BuildError> {
    let is_main = |name: &&String| {
        matches!(
            files::stem_of(Path::new(name)).to_lowercase().as_str(),
            "main" | "__main__" | "index"
        )
    };
    let is_root = |name: &&String| {
        !sources
            .iter()
            .any(|other| other != *name && imports(&files[other], Path::new(name)))
    };
    let mut roots: Vec<&String> = sources
        .iter()
        .filter(is_root)
        .filter(|name| !name.ends_with("__init__.py"))
        .collect();
    if roots.len() > 1 && roots.iter().any(|name| own.contains(name)) {
        roots.retain(|name| own.contains(name));
    }
    match (
        sources
            .iter()
            .filter(is_main)
            .min_by_key(|name| name.matches('/').count()),
        &roots[..],
    ) {
        (Some(entry), _) | (None, &[entry]) => Ok(entry.clone()),
        _ => {
            let error = Error::in_file(
                &source.path,
                format!(
                    "cannot tell which file to start from: {}",
                    sources.join(", ")
                ),
            );
            Err(BuildError::Unrecognised(
                error.with_help("give that file alone, or name it `main`"),
            ))
        }
    }
}

fn is_binary_program(content: &[u8]) -> bool {
    [b"\x7fELF", b"\xcf\xfa\xed\xfe"]
        .iter()
        .any(|magic| content.starts_with(*magic))
}

/// The interpreter that a script's first line names, and its arguments.
pub fn shebang(content: &[u8]) -> Vec<String> {
    let line = content
        .strip_prefix(b"#!")
        .and_then(|rest| rest.split(|&byte| byte == b'\n').next());
    let line = String::from_utf8_lossy(line.unwrap_or_default());
    line.split_whitespace()
        .skip_while(|word| word.ends_with("/env") || *word == "-S")
        .map(String::from)
        .collect()
}

//! Tells a program's language, and the file that it starts from.

use std::path::Path;

use super::analysis::{self, Analyser};
use super::language::Language;
use super::read::Files;
use super::script::Shebang;
use super::staged::Staged;
use super::{BuildError, Builder, Source};

const ELF_MAGIC: &[u8] = b"\x7fELF";
const MACH_O_MAGIC: &[u8] = b"\xcf\xfa\xed\xfe";

impl Builder {
    /// None for a ready executable.
    pub(super) fn language_of(
        &self,
        source: &Source,
        files: &Files,
    ) -> Result<Option<&Language>, BuildError> {
        let languages = match &source.language {
            Some(id) => vec![self.languages.named(id).map_err(BuildError::Unrecognised)?],
            None => self.languages_among(files),
        };
        if is_one_file_starting_with(files, ELF_MAGIC)
            || is_one_file_starting_with(files, MACH_O_MAGIC)
        {
            return Ok(None);
        }
        match languages[..] {
            [language] => Ok(Some(self.variant_of(language, source, files))),
            [] if is_one_file_starting_with(files, b"#!") => Ok(None),
            [] => Err(self.no_known_language(source)),
            _ => Err(mixed_languages(source, &languages)),
        }
    }

    fn languages_among(&self, files: &Files) -> Vec<&Language> {
        let mut found: Vec<&Language> = files
            .keys()
            .filter_map(|name| self.languages.of_file(Path::new(name)))
            .collect();
        found.sort_by_key(|language| &language.id);
        found.dedup_by_key(|language| &language.id);
        if found.len() > 1 {
            // A build or test script beside the code is not the submission.
            found.retain(|language| language.id != "shell");
        }
        found
    }

    /// Python's first line may ask for PyPy or for version 2, and some problems prefer PyPy.
    fn variant_of<'a>(
        &'a self,
        language: &'a Language,
        source: &Source,
        files: &Files,
    ) -> &'a Language {
        if language.id != "python" {
            return language;
        }
        if asks_for_interpreter(files, "python2") {
            return self.languages.get("python2").unwrap_or(language);
        }
        let wants_pypy = source.build_rules.prefers_pypy
            || (source.language.is_none() && asks_for_interpreter(files, "pypy"));
        if wants_pypy
            && let Some(pypy) = self.languages.get("pypy")
            && pypy.toolchain(&self.cache).is_ok()
        {
            return pypy;
        }
        language
    }

    fn no_known_language(&self, source: &Source) -> BuildError {
        let mut known = Vec::new();
        for language in self.languages.iter() {
            if let Some(extension) = language.extensions.first() {
                known.push(format!(".{extension}"));
            }
        }
        let help = format!(
            "give a source ({}), a binary or a script with #!; judge.toml can add languages",
            known.join(" ")
        );
        BuildError::unrecognised(&source.path, "not a program in a known language", &help)
    }
}

fn mixed_languages(source: &Source, languages: &[&Language]) -> BuildError {
    let names: Vec<&str> = languages
        .iter()
        .map(|language| language.name.as_str())
        .collect();
    let message = format!("mixes {}", names.join(" and "));
    let help = "give one file, or choose with --language";
    BuildError::unrecognised(&source.path, &message, help)
}

fn is_one_file_starting_with(files: &Files, start: &[u8]) -> bool {
    files.len() == 1 && files.values().all(|content| content.starts_with(start))
}

fn asks_for_interpreter(files: &Files, name: &str) -> bool {
    let mut shebangs = files.values().filter_map(|content| Shebang::of(content));
    shebangs.any(|shebang| shebang.interpreter.contains(name))
}

/// The file that was asked for, else the topmost `main.*`, else the only source that no other
/// imports.
///
/// `own_sources` are those that came with the submission. They go before any that the problem adds.
pub fn find_entry(
    source: &Source,
    staged: &Staged<'_>,
    own_sources: &[String],
) -> Result<String, BuildError> {
    if let Some(entry) = &source.entry
        && staged.files.contains_key(entry)
    {
        return Ok(entry.clone());
    }
    let sources = staged.sources.iter();
    let named_main = sources.filter(|name| analysis::is_named_main(Path::new(name)));
    if let Some(topmost) = named_main.min_by_key(|name| name.matches('/').count()) {
        return Ok(topmost.clone());
    }

    let mut roots = sources_that_none_imports(staged);
    roots.retain(|name| !name.ends_with("__init__.py"));
    if roots.iter().any(|name| own_sources.contains(name)) {
        roots.retain(|name| own_sources.contains(name));
    }
    if let [entry] = &roots[..] {
        return Ok(entry.clone());
    }
    let names = staged.sources.join(", ");
    let message = format!("cannot tell which file to start from: {names}");
    let help = "give that file alone, or name it `main`";
    Err(BuildError::unrecognised(&source.path, &message, help))
}

fn sources_that_none_imports(staged: &Staged<'_>) -> Vec<String> {
    let mut roots = staged.sources.clone();
    if roots.len() == 1 {
        return roots;
    }
    let grammar = staged.language.and_then(|language| language.grammar);
    let analyser = Analyser::new();
    for importer in &staged.sources {
        let outline = analyser.outline(grammar, &staged.files[importer]);
        roots.retain(|name| name == importer || !outline.imports_file(Path::new(name)));
    }
    roots
}

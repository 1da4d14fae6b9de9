//! Tells a program's language.

use std::path::Path;

use super::language::{Language, Languages};
use super::read::Files;
use super::script::Shebang;
use super::survey::{self, Kind};
use super::{BuildError, Builder, Source};
use crate::support::files;

const ARCHIVE_ADVICE: &str = "unpack the archive, and give its folder";
const NOTEBOOK_ADVICE: &str = "a notebook has to be saved as a .py file first, as `jupyter nbconvert \
                               --to script` does";

/// Whether it is one binary, or one script whose first line is all that tells its language.
pub fn is_ready_executable(source: &Source, files: &Files, languages: &Languages) -> bool {
    let Some((name, content)) = files.first_key_value().filter(|_| files.len() == 1) else {
        return false;
    };
    let name = survey::without_txt_ending(name, languages).unwrap_or(name);
    let has_language = source.language.is_some() || Kind::by_name(name, languages).is_some();
    files::is_machine_code(content) || (content.starts_with(b"#!") && !has_language)
}

/// What to do about these files, none of which is a program, if that is known.
pub fn advice_on(mut names: impl Iterator<Item = impl AsRef<Path>>) -> Option<&'static str> {
    names.find_map(|name| match files::extension_of(name.as_ref()).as_str() {
        "ipynb" => Some(NOTEBOOK_ADVICE),
        "zip" | "tar" | "gz" | "tgz" => Some(ARCHIVE_ADVICE),
        _ => None,
    })
}

impl Builder {
    pub(super) fn language_of_lone_file(
        &self,
        source: &Source,
        name: &str,
        content: &[u8],
    ) -> Result<&Language, BuildError> {
        let language = match &source.language {
            Some(id) => Some(self.languages.named(id).map_err(BuildError::Unrecognised)?),
            None => self.languages.of_file(Path::new(name)),
        };
        match language {
            Some(language) => self.language_for(source, language, [content].into_iter()),
            None => Err(self.no_known_language(source, [name].into_iter())),
        }
    }

    /// What sources with these contents are built as, if their extension says `language`.
    pub(super) fn language_for<'a>(
        &'a self,
        source: &Source,
        language: &'a Language,
        contents: impl Iterator<Item = impl AsRef<[u8]>>,
    ) -> Result<&'a Language, BuildError> {
        let language = match &source.language {
            Some(id) => self.languages.named(id).map_err(BuildError::Unrecognised)?,
            None => language,
        };
        let language = self.dialect_of(language, source, contents);
        let rules = source.staff_rules();
        rules.allowed_as(language, &self.languages).ok_or_else(|| {
            let refusal = rules.refusal_of(&format!("in {}", language.name), &self.languages);
            BuildError::of_submission(refusal, source)
        })
    }

    pub(super) fn languages_among(&self, files: &Files) -> Vec<&Language> {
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
    pub(super) fn dialect_of<'a>(
        &'a self,
        language: &'a Language,
        source: &Source,
        contents: impl Iterator<Item = impl AsRef<[u8]>>,
    ) -> &'a Language {
        if language.id != "python" {
            return language;
        }
        let shebangs: Vec<Shebang> = contents
            .filter_map(|content| Shebang::of(content.as_ref()))
            .collect();
        let asks_for = |name| {
            shebangs
                .iter()
                .any(|shebang| shebang.interpreter.contains(name))
        };
        if asks_for("python2") {
            return self.languages.get("python2").unwrap_or(language);
        }
        let wants_pypy =
            source.build_rules.prefers_pypy || (source.language.is_none() && asks_for("pypy"));
        if wants_pypy
            && let Some(pypy) = self.languages.get("pypy")
            && pypy.toolchain(&self.cache).is_ok()
        {
            return pypy;
        }
        language
    }

    /// `names` are those of the submission's files.
    pub(super) fn no_known_language(
        &self,
        source: &Source,
        names: impl Iterator<Item = impl AsRef<Path>>,
    ) -> BuildError {
        let mut known = Vec::new();
        for language in self.languages.iter() {
            if let Some(extension) = language.extensions.first() {
                known.push(format!(".{extension}"));
            }
        }
        let usual_help = format!(
            "give a source ({}), a binary or a script with #!; judge.toml can add languages",
            known.join(" ")
        );
        let help = advice_on(names).unwrap_or(&usual_help);
        BuildError::unrecognised(&source.path, "not a program in a known language", help)
    }
}

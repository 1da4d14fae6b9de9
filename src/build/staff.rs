//! What a course's problem lays down about its submissions: their files, and how they are built.

use std::path::Path;

use super::language::{Language, Languages};
use super::read::{Files, Folders};
use super::{BuildRules, analysis, survey};
use crate::support::digest::{Digest, Digestible};
use crate::support::error::{Error, Place, Placed, Result};
use crate::support::files;

#[derive(Debug, Clone, Default)]
pub struct StaffRules {
    /// The ids of the languages that earn a grade.
    pub languages: Option<Placed<Vec<String>>>,
    /// The files that a student must hand in.
    pub submit: Vec<String>,
    /// Laid over the student's files.
    pub provided: Files,
    pub provided_folders: Folders,
    /// Where the settings name the provided files.
    pub place_of_provided: Option<Place>,
    /// Added only where the student has no file of that name.
    pub fallbacks: Files,
    /// A student's files of these names are left out, since they would steer the tests.
    pub barred_names: &'static [&'static str],
    /// The file to start from.
    pub entry: Option<Placed<String>>,
    /// Added to the language's own.
    pub flags: Option<Placed<Vec<String>>>,
    pub method: Method,
    /// What to start in a copy of the built folder, in place of the language's command.
    pub run: Option<Placed<Vec<String>>>,
    /// What a program is told that it is called, as in `./wgrep`.
    pub program_name: Option<String>,
    /// Whether commands may refer to the student's files, which must then keep their names.
    pub keeps_names: bool,
    /// Whether only such commands use a submission, so that one with no `main` is left for them to
    /// build.
    pub may_be_a_library: bool,
}

/// How a submission is built.
#[derive(Debug, Clone, Default)]
pub enum Method {
    #[default]
    ByLanguage,
    /// By this shell line.
    Command(Placed<String>),
    /// Not at all, since the tests build what they need.
    AsSent,
}

impl StaffRules {
    /// Whether even a lone file has to be laid out as a project.
    pub fn shapes_the_files(&self) -> bool {
        !self.submit.is_empty()
            || !self.provided.is_empty()
            || self.entry.is_some()
            || self.run.is_some()
            || self.has_commands()
    }

    /// Whether a mistake in these rules could keep a right program from being built.
    pub fn bears_on_the_build(&self) -> bool {
        !self.provided.is_empty()
            || self.entry.is_some()
            || self.flags.is_some()
            || self.run.is_some()
            || self.builds_by_command()
    }

    /// Whether the problem's own commands see the submission's files.
    pub(super) fn has_commands(&self) -> bool {
        self.keeps_names || !self.builds_by_language()
    }

    /// The names of the provided Python files that hold tests, without their folders or endings.
    pub fn pytest_modules(&self) -> Vec<String> {
        let paths = self.provided.keys().map(Path::new);
        let scripts = paths.filter(|path| files::extension_of(path) == "py");
        scripts
            .map(files::stem_of)
            .filter(|stem| survey::is_named_like_a_test(stem))
            .collect()
    }

    pub fn builds_by_language(&self) -> bool {
        matches!(self.method, Method::ByLanguage)
    }

    pub(super) fn builds_by_command(&self) -> bool {
        matches!(self.method, Method::Command(_))
    }

    /// Whether only sources will do, and no ready executable.
    pub(super) fn needs_sources(&self) -> bool {
        self.entry.is_some()
            || self.flags.is_some()
            || !self.submit.is_empty()
            || self.builds_by_command()
    }

    /// The language that such a source is built as, if the problem takes it. A `.py` file is PyPy's
    /// where only that is listed.
    pub(super) fn allowed_as<'a>(
        &self,
        language: &'a Language,
        all: &'a Languages,
    ) -> Option<&'a Language> {
        let Some(listed) = &self.languages else {
            return Some(language);
        };
        if listed.value.contains(&language.id) {
            return Some(language);
        }
        let mut allowed = listed.value.iter().filter_map(|id| all.get(id));
        allowed.find(|other| other.is_akin_to(language))
    }

    /// Those for this language. A suite in C++ does not get the flags that are meant for C.
    pub(super) fn flags_for(&self, language: &Language) -> &[String] {
        let is_listed = |listed: &Placed<Vec<String>>| listed.value.contains(&language.id);
        match &self.flags {
            Some(flags) if self.languages.as_ref().is_none_or(is_listed) => &flags.value,
            _ => &[],
        }
    }

    /// Makes sure that the languages which are named exist, and that the entry is in one.
    pub fn check_languages(&self, all: &Languages) -> Result<()> {
        if let Some(Placed { value, place }) = &self.languages {
            for id in value {
                all.named(id).map_err(|error| error.at(place.clone()))?;
            }
        }
        if let Some(Placed { value, place }) = &self.entry
            && all.of_file(Path::new(value)).is_none()
        {
            let error = Error::input(format!("`{value}` is not a source in a known language"));
            return Err(error.at(place.clone()).with_help("write it like main.c"));
        }
        let Some(listed) = &self.languages else {
            return Ok(());
        };
        let languages = self
            .submit
            .iter()
            .filter_map(|name| all.of_file(Path::new(name)));
        let mut languages = languages.peekable();
        if languages.peek().is_some()
            && languages.all(|language| self.allowed_as(language, all).is_none())
        {
            let error = Error::input("no file of `submit` is in one of these languages");
            return Err(error.at(listed.place.clone()));
        }
        Ok(())
    }

    /// For a trivial program that tries the flags. Those may name the staff's headers.
    pub(super) fn only_flags_for(&self, language: &Language) -> BuildRules {
        if self.flags_for(language).is_empty() {
            return BuildRules::default();
        }
        let mut headers = self.provided.clone();
        headers.retain(|name, _| analysis::is_header(Path::new(name)) || name.ends_with(".a"));
        let staff = Self {
            flags: self.flags.clone(),
            provided: headers,
            ..Self::default()
        };
        BuildRules {
            staff,
            ..BuildRules::default()
        }
    }

    /// Why a submission of this sort gets no grade.
    pub(super) fn refusal_of(&self, sort: &str, all: &Languages) -> Error {
        let ids = self.languages.iter().flat_map(|listed| &listed.value);
        let names: Vec<&str> = ids
            .filter_map(|id| Some(all.get(id)?.name.as_str()))
            .collect();
        if names.is_empty() {
            return Error::input(format!(
                "the program is {sort}, but this problem needs the sources"
            ));
        }
        let names = names.join(" or ");
        Error::input(format!(
            "the program is {sort}, but this problem takes only {names}"
        ))
    }
}

impl Digestible for StaffRules {
    fn add_to(&self, digest: &mut Digest) {
        let Self {
            languages,
            submit,
            provided,
            provided_folders,
            place_of_provided: _,
            fallbacks,
            barred_names: _,
            entry,
            flags,
            method,
            run,
            program_name,
            keeps_names,
            may_be_a_library,
        } = self;
        for list in [languages, flags, run] {
            digest.add(list.as_ref().map(|list| &list.value));
        }
        digest.add(submit);
        digest.add(provided);
        digest.add(Vec::from_iter(provided_folders));
        digest.add(fallbacks);
        digest.add(entry.as_ref().map(|entry| &entry.value));
        digest.add(match method {
            Method::ByLanguage => "by language",
            Method::Command(line) => &line.value,
            Method::AsSent => "as sent",
        });
        digest.add(program_name);
        digest.add(keeps_names);
        digest.add(may_be_a_library);
    }
}

//! Languages as data: the built-in table, and what `judge.toml` changes in it.

mod locate;
mod settings;
mod toolchain;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use toml::Spanned;

pub use self::locate::LIBRARY_PATH_VARIABLE;
pub use self::settings::{LanguageSettings, Standard};
pub use self::toolchain::{Toolchain, find_on_path};
use super::analysis::Grammar;
use crate::support::cache::Cache;
use crate::support::digest::Digest;
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::quantities::Size;
use crate::support::toml_file::TomlFile;

/// How one language is built and run. [`LanguageSettings`] explains the fields.
#[derive(Debug, Clone, Default)]
pub struct Language {
    pub id: String,
    pub like: Option<String>,
    /// A language that `judge.toml` adds has the grammar of its `like`, or none.
    pub grammar: Option<Grammar>,
    pub name: String,
    pub extensions: Vec<String>,
    pub tool: Vec<String>,
    pub locate: Vec<String>,
    pub locate_after: String,
    pub runs_on: Option<String>,
    /// The language that `runs_on` names.
    runtime: Option<Box<Language>>,
    pub install: String,
    pub flags: Vec<String>,
    pub newest_standard: Option<Standard>,
    pub compile: Vec<String>,
    pub sanitize: Vec<String>,
    pub debug: Vec<String>,
    pub precompile: Vec<String>,
    pub precompiled: Vec<String>,
    pub run: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub readable: Vec<String>,
    pub time_factor: f64,
    pub memory_allowance: Option<Size>,
    pub out_of_memory: Vec<String>,
    pub signs_of_a_crash: Vec<String>,
    pub any_encoding: bool,
    pub hello: String,
    /// The project's, for C and C++.
    pub include_folders: Vec<PathBuf>,
    toolchain: OnceLock<Result<Toolchain>>,
}

impl Language {
    fn new(id: &str) -> Self {
        Self {
            id: id.into(),
            grammar: Grammar::of_built_in(id),
            name: id.into(),
            time_factor: 1.0,
            ..Self::default()
        }
    }

    /// Is looked for once, when it is first needed.
    pub fn toolchain(&self, cache: &Cache) -> Result<&Toolchain> {
        let found = self.toolchain.get_or_init(|| Toolchain::find(self, cache));
        found.as_ref().map_err(Error::clone)
    }

    /// The settings that bear on a source's verdict. They are the same on any machine.
    pub fn digest(&self) -> Digest {
        Digest::of("language")
            .with(&self.id)
            .with(&self.extensions)
            .with(&self.flags)
            .with(&self.compile)
            .with(&self.env)
            .with(self.any_encoding)
            .with(self.how_it_runs())
    }

    /// The settings that bear on a built program's verdict.
    pub fn how_it_runs(&self) -> Digest {
        Digest::of("how it runs")
            .with(&self.run)
            .with(self.time_factor)
            .with(self.memory_allowance.map(|size| size.0))
            .with(&self.out_of_memory)
    }

    pub(super) fn usual_extension(&self) -> &str {
        self.extensions.first().map_or("txt", String::as_str)
    }

    /// Whether its programs are executables, which load the toolchain's libraries by themselves.
    pub(super) fn builds_executables(&self) -> bool {
        self.run
            .first()
            .is_some_and(|word| word.starts_with("{dir}"))
    }

    /// Whether its programs start from a class, as Java's do.
    pub(super) fn starts_from_class(&self) -> bool {
        self.run.iter().any(|word| word.contains("{class}"))
    }

    /// Whether its commands name the one file that a program starts from.
    pub(super) fn starts_from_file(&self) -> bool {
        let mut words = self.compile.iter().chain(&self.run);
        words.any(|word| word.contains("{entry}"))
    }

    pub fn is_c_or_cpp(&self) -> bool {
        matches!(self.grammar, Some(Grammar::C | Grammar::Cpp))
    }

    /// Whether it runs its sources as they are, so that `compile` only checks one of them.
    pub(super) fn is_interpreted(&self) -> bool {
        self.run.iter().any(|word| word.contains("{entry}"))
    }

    /// Whether it is the built-in language with this id, or is like it.
    pub(super) fn is_a_kind_of(&self, id: &str) -> bool {
        self.id == id || self.like.as_deref() == Some(id)
    }

    /// Whether the two can share sources, as Python and PyPy do.
    pub(super) fn is_akin_to(&self, other: &Self) -> bool {
        self.is_a_kind_of(&other.id) || other.is_a_kind_of(&self.id)
    }
}

#[derive(Debug)]
pub struct Languages(Vec<Language>);

impl Languages {
    /// The built-in languages, with the `changes` that `file` makes.
    pub fn new(
        changes: BTreeMap<Spanned<String>, LanguageSettings>,
        file: &TomlFile,
    ) -> Result<Self> {
        let mut languages = Self::built_in()?;
        let keys = Vec::from_iter(changes.keys().cloned());
        for (id, settings) in changes {
            languages.apply_table(&id, settings, file)?;
        }
        for key in &keys {
            let runs_on = languages
                .get(key.get_ref())
                .and_then(|own| own.runs_on.as_ref());
            if let Some(runtime) = runs_on {
                languages
                    .named(runtime)
                    .map_err(|error| error.at(file.place(key)))?;
            }
        }
        languages.attach_runtimes();
        Ok(languages)
    }

    /// This comes last, so that each runtime has the user's settings.
    fn attach_runtimes(&mut self) {
        for index in 0..self.0.len() {
            let runtime = self.0[index].runs_on.as_ref().and_then(|id| self.get(id));
            self.0[index].runtime = runtime.cloned().map(Box::new);
        }
    }

    pub fn with_include_folders(mut self, folders: &[PathBuf]) -> Self {
        for language in self.0.iter_mut().filter(|language| language.is_c_or_cpp()) {
            language.include_folders = folders.to_vec();
        }
        self
    }

    pub fn built_in() -> Result<Self> {
        let tables: BTreeMap<String, LanguageSettings> =
            toml::from_str(include_str!("languages.toml")).map_err(Error::host)?;
        let mut tables = Vec::from_iter(tables);
        // A language must exist before another can be like it.
        tables.sort_by_key(|(_, settings)| settings.like.is_some());

        let mut languages = Self(Vec::new());
        for (id, settings) in tables {
            languages.change(&id, settings)?;
        }
        Ok(languages)
    }

    fn apply_table(
        &mut self,
        key: &Spanned<String>,
        settings: LanguageSettings,
        file: &TomlFile,
    ) -> Result<()> {
        let id = key.get_ref().as_str();
        let is_new = self.get(id).is_none();
        let language = match self.change(id, settings) {
            Ok(language) => language,
            Err(error) => {
                let in_table = table_error(file, key, error.cause());
                return Err(match error.help() {
                    Some(help) => in_table.with_help(help),
                    None => in_table,
                });
            }
        };
        let Some(complaint) = settings::complaint_about(language) else {
            return Ok(());
        };
        if !is_new {
            return Err(table_error(file, key, complaint));
        }
        // Its id may be a slip for a language that exists.
        let others = self.ids().filter(|other| *other != id);
        let error = table_error(file, key, format!("is a new language, and {complaint}"));
        Err(error.suggest(id, others))
    }

    /// Adds or replaces a language. Its extensions are taken away from all the others.
    fn change(&mut self, id: &str, settings: LanguageSettings) -> Result<&Language> {
        let mut language = match (&settings.like, self.get(id)) {
            (Some(model), _) => Language {
                id: id.into(),
                like: Some(model.clone()),
                extensions: Vec::new(),
                ..self.named(model)?.clone()
            },
            (None, Some(existing)) => existing.clone(),
            (None, None) => Language::new(id),
        };
        settings.apply_to(&mut language);

        self.0.retain(|other| other.id != id);
        for other in &mut self.0 {
            other
                .extensions
                .retain(|extension| !language.extensions.contains(extension));
        }
        Ok(self.0.push_mut(language))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Language> {
        self.0.iter()
    }

    fn ids(&self) -> impl Iterator<Item = &str> {
        self.iter().map(|language| language.id.as_str())
    }

    pub fn get(&self, id: &str) -> Option<&Language> {
        self.iter().find(|language| language.id == id)
    }

    /// The language that a user asked for, or an error that suggests one.
    pub fn named(&self, id: &str) -> Result<&Language> {
        if let Some(language) = self.get(id) {
            return Ok(language);
        }
        // An extension such as `py` says better what was meant than its likeness to `pypy`.
        let extension = id.rsplit('.').next().unwrap_or(id);
        let meant = match self.of_extension(extension) {
            Some(language) => &language.id,
            None => id,
        };
        Err(Error::input(format!("unknown language `{id}`")).suggest(meant, self.ids()))
    }

    pub fn of_file(&self, path: &Path) -> Option<&Language> {
        self.of_extension(&files::extension_of(path))
    }

    /// Tries the extension as written first, since `.C` is C++, and then in lower case.
    fn of_extension(&self, extension: &str) -> Option<&Language> {
        let owner_of = |extension: String| {
            self.iter()
                .find(|language| language.extensions.contains(&extension))
        };
        owner_of(extension.into()).or_else(|| owner_of(extension.to_lowercase()))
    }
}

fn table_error(file: &TomlFile, id: &Spanned<String>, complaint: impl Display) -> Error {
    Error::input(format!("[languages.{}] {complaint}", id.get_ref())).at(file.place(id))
}

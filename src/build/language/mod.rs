//! Languages as data: the built-in table, and what `judge.toml` changes in it.

mod toolchain;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::OnceLock;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

pub use self::toolchain::{Toolchain, find_on_path};
use crate::support::cache::Cache;
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::quantities::Size;
use crate::support::toml_file::TomlFile;

/// How to build and run one language. Keys left out keep their built-in values.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LanguageSettings {
    /// A built-in language to take the other keys from, all but `extensions`.
    like: Option<String>,
    /// The name shown to people.
    name: Option<String>,
    /// File extensions, without the dot. They are taken from any built-in language that has them.
    extensions: Option<Vec<String>>,
    /// Names or paths of the compiler or interpreter; the first one found is `{tool}`.
    tool: Option<Vec<String>>,
    /// Arguments that make a shim print the real tool or its folders, one a line.
    locate: Option<Vec<String>>,
    /// What to tell a user who lacks the tool.
    install: Option<String>,
    /// Stands for `{flags}`.
    flags: Option<Vec<String>>,
    /// The command that builds or checks the sources, in their folder.
    compile: Option<Vec<String>>,
    /// Flags added by `--sanitize`.
    sanitize: Option<Vec<String>>,
    /// The command that precompiles `bits/stdc++.h`; empty to never do so.
    precompile: Option<Vec<String>>,
    /// The command that runs the program.
    run: Option<Vec<String>>,
    /// Environment variables for both commands.
    env: Option<BTreeMap<String, String>>,
    /// More files and folders that both commands may read.
    readable: Option<Vec<String>>,
    /// Multiplies the time limit.
    time_factor: Option<f64>,
    /// Is added to the memory limit, for the runtime's own needs.
    memory_allowance: Option<Size>,
    /// Texts on standard error that turn a crash into MLE.
    out_of_memory: Option<Vec<String>>,
    /// Whether the compiler takes sources that are not UTF-8. Otherwise they are converted.
    any_encoding: Option<bool>,
    /// A program that prints `hello`, to tell a broken toolchain from a compile error.
    hello: Option<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Language {
    pub id: String,
    pub like: Option<String>,
    pub name: String,
    pub extensions: Vec<String>,
    pub tool: Vec<String>,
    pub locate: Vec<String>,
    pub install: String,
    pub flags: Vec<String>,
    pub compile: Vec<String>,
    pub sanitize: Vec<String>,
    pub precompile: Vec<String>,
    pub run: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub readable: Vec<String>,
    pub time_factor: f64,
    pub memory_allowance: Option<Size>,
    pub out_of_memory: Vec<String>,
    pub any_encoding: bool,
    pub hello: String,
    toolchain: OnceLock<Result<Toolchain>>,
}

const PLACEHOLDERS: [&str; 11] = [
    "tool",
    "bin",
    "flags",
    "sources",
    "entry",
    "class",
    "dir",
    "shared",
    "memory_mib",
    "heap_mib",
    "stack_kib",
];

impl Language {
    pub fn toolchain(&self, cache: &Cache) -> Result<&Toolchain> {
        self.toolchain
            .get_or_init(|| Toolchain::find(self, cache))
            .as_ref()
            .map_err(Error::clone)
    }

    /// The settings that bear on a built program's verdict.
    pub fn how_it_runs(&self) -> impl std::fmt::Debug {
        (
            &self.run,
            self.time_factor,
            self.memory_allowance,
            &self.out_of_memory,
        )
    }

    fn apply(&mut self, settings: LanguageSettings) {
        macro_rules! take {
            ($($key:ident),*) => { $(if let Some(value) = settings.$key { self.$key = value; })* };
        }
        take!(
            name, extensions, tool, locate, install, flags, compile, sanitize, precompile, run,
            readable
        );
        take!(time_factor, out_of_memory, any_encoding, hello);
        self.env.extend(settings.env.unwrap_or_default());
        self.memory_allowance = settings.memory_allowance.or(self.memory_allowance);
        self.extensions
            .iter_mut()
            .for_each(|extension| *extension = extension.trim_start_matches('.').into());
    }

    fn complaint(&self) -> Option<String> {
        let words = self.compile.iter().chain(&self.run).chain(&self.precompile);
        let mut placeholders = words
            .flat_map(|word| word.split('{').skip(1))
            .filter_map(|rest| Some(rest.split_once('}')?.0));
        let is_unknown = |name: &&str| {
            !name.is_empty()
                && name
                    .bytes()
                    .all(|byte| byte.is_ascii_lowercase() || byte == b'_')
                && !PLACEHOLDERS.contains(name)
        };
        if self.tool.is_empty() || self.run.is_empty() {
            Some("needs `tool` and `run`, or `like`".into())
        } else if !(0.01..=100.0).contains(&self.time_factor) {
            Some("needs a `time_factor` between 0.01 and 100".into())
        } else {
            placeholders.find(is_unknown).map(|name| {
                format!(
                    "uses {{{name}}}, which is not one of: {}",
                    PLACEHOLDERS.join(", ")
                )
            })
        }
    }
}

#[derive(Debug)]
pub struct Languages(Vec<Language>);

impl Languages {
    pub fn new(
        changes: BTreeMap<Spanned<String>, LanguageSettings>,
        file: &TomlFile,
    ) -> Result<Self> {
        let built_in: BTreeMap<String, LanguageSettings> =
            toml::from_str(include_str!("languages.toml")).map_err(Error::host)?;
        let mut languages = Self(Vec::new());
        let (derived, original): (Vec<_>, Vec<_>) = built_in
            .into_iter()
            .partition(|(_, settings)| settings.like.is_some());
        for (id, settings) in original.into_iter().chain(derived) {
            languages.change(&id, settings)?;
        }
        for (id, settings) in changes {
            let is_new = languages.get(id.get_ref()).is_none();
            let at_table =
                |message: &str| file.error(&id, format!("[languages.{}] {message}", id.get_ref()));
            let complaint = match languages.change(id.get_ref(), settings) {
                Ok(language) => language.complaint(),
                Err(error) => {
                    return Err(
                        at_table(&error.message()).with_help(error.help().unwrap_or_default())
                    );
                }
            };
            match complaint {
                Some(complaint) if is_new => {
                    let others = languages
                        .iter()
                        .map(|language| language.id.as_str())
                        .filter(|other| other != id.get_ref());
                    return Err(at_table(&format!("is a new language, and {complaint}"))
                        .suggest(id.get_ref(), others));
                }
                Some(complaint) => return Err(at_table(&complaint)),
                None => {}
            }
        }
        Ok(languages)
    }

    fn change(&mut self, id: &str, settings: LanguageSettings) -> Result<&Language> {
        let base = match (&settings.like, self.get(id)) {
            (Some(model), _) => Language {
                extensions: Vec::new(),
                like: Some(model.clone()),
                ..self.named(model)?.clone()
            },
            (None, Some(existing)) => existing.clone(),
            (None, None) => Language {
                name: id.into(),
                time_factor: 1.0,
                ..Language::default()
            },
        };
        let mut language = Language {
            id: id.into(),
            ..base
        };
        language.apply(settings);
        self.0.retain(|other| other.id != id);
        self.0.iter_mut().for_each(|other| {
            other
                .extensions
                .retain(|taken| !language.extensions.contains(taken))
        });
        Ok(self.0.push_mut(language))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Language> {
        self.0.iter()
    }

    pub fn get(&self, id: &str) -> Option<&Language> {
        self.iter().find(|language| language.id == id)
    }

    pub fn named(&self, id: &str) -> Result<&Language> {
        let known = self.iter().map(|language| language.id.as_str());
        // An extension such as `py` says better what was meant than its likeness to `pypy`.
        let meant = self
            .of_file(&Path::new("a").with_extension(id.replace('/', "")))
            .map_or(id, |language| &language.id);
        self.get(id)
            .ok_or_else(|| Error::input(format!("unknown language `{id}`")).suggest(meant, known))
    }

    /// By extension: as written if that is known (`.C` is C++), else in lower case.
    pub fn of_file(&self, path: &Path) -> Option<&Language> {
        let with = |extension: String| {
            self.iter()
                .find(|language| language.extensions.contains(&extension))
        };
        with(files::extension_of(path)).or_else(|| with(files::extension_of(path).to_lowercase()))
    }
}

//! What to build, and the rules that a problem lays on its programs.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::language::{Language, Languages};
use super::{Candidate, NearbyHeaders, StaffRules, Variant};
use crate::support::quantities::{Size, Time};

/// A source file, a folder of them, or a ready executable.
#[derive(Debug, Clone, Default)]
pub struct Source {
    pub path: PathBuf,
    /// Stands in for the content of `path`.
    pub text: Option<Arc<str>>,
    /// The id of its language, if not told by the extension.
    pub language: Option<String>,
    /// The file or class to start from, if not found by itself.
    pub entry: Option<String>,
    /// If there are any, only one of these files can be the one to start from.
    pub candidates: Vec<String>,
    pub author: Author,
    /// A problem's own program may use the headers and modules beside it, or `build` and `run`
    /// scripts.
    pub is_tool: bool,
    /// Constants go into a package's own files, but not into a contestant's.
    pub takes_no_constants: bool,
    pub sanitize: bool,
    /// Whether it gets the language's `debug` flags.
    pub debug: bool,
    /// Present if a lone file may include headers from round it, as it would on its author's machine.
    pub nearby_headers: Option<Arc<NearbyHeaders>>,
    pub variant: Variant,
    /// `SUM.C` is C++ by its extension, unless it comes from a system where all names are capitals.
    pub takes_capital_c_as_c: bool,
    pub build_rules: Arc<BuildRules>,
}

/// Who wrote a submission.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Author {
    /// Their folder may hold anything, such as drafts or an IDE's stub.
    #[default]
    Contestant,
    /// One of the problem's own submissions, whose `main.*` is where it starts.
    Jury,
    /// The same for the reference solution, which need not hand in all that a student must.
    Reference,
}

/// What a problem adds to its programs, and what it asks of them.
#[derive(Debug, Clone, Default)]
pub struct BuildRules {
    /// Folders copied over a submission, by language id or `default`.
    pub includes: BTreeMap<String, PathBuf>,
    /// Headers that any program may include.
    pub headers: Vec<PathBuf>,
    /// Where to look, in this order, for a header that a program includes and does not have.
    pub header_folders: Vec<PathBuf>,
    /// Each `{{name}}` in a source is replaced by its value.
    pub constants: BTreeMap<String, String>,
    pub prefers_pypy: bool,
    /// Whether the package's own judge builds with a language's newest standard.
    pub wants_newest_standard: bool,
    /// Whether a program that is a folder finds that folder's files where it runs.
    pub runs_among_own_files: bool,
    /// The ids of the languages that submissions may use; empty for all.
    pub languages: Vec<String>,
    pub code_limit: Option<Size>,
    pub compile_time_limit: Option<Time>,
    pub compile_memory_limit: Option<Size>,
    pub staff: StaffRules,
}

impl Source {
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            ..Self::default()
        }
    }

    pub fn tool(path: impl Into<PathBuf>) -> Self {
        Self {
            is_tool: true,
            ..Self::at(path)
        }
    }

    pub fn with_rules(self, build_rules: &Arc<BuildRules>) -> Self {
        Self {
            build_rules: build_rules.clone(),
            ..self
        }
    }

    /// The language's program that prints `hello`, if it has one.
    pub fn hello(language: &Language) -> Option<Self> {
        if language.hello.is_empty() {
            return None;
        }
        Some(Self {
            text: Some(language.hello.as_str().into()),
            language: Some(language.id.clone()),
            ..Self::at(format!("hello.{}", language.usual_extension()))
        })
    }

    pub fn starting_from(&self, candidate: &Candidate) -> Self {
        Self {
            entry: Some(candidate.name.clone()),
            ..self.clone()
        }
    }

    /// The one that `language` names, if there is such a language.
    pub(super) fn chosen_language<'a>(&self, all: &'a Languages) -> Option<&'a Language> {
        all.get(self.language.as_ref()?)
    }

    /// The chosen one, or without a choice the one that its extension tells.
    pub(super) fn apparent_language<'a>(&self, all: &'a Languages) -> Option<&'a Language> {
        match &self.language {
            Some(id) => all.get(id),
            None => all.of_file(&self.path),
        }
    }

    pub(super) fn is_a_contestant_s(&self) -> bool {
        !self.is_tool && self.author == Author::Contestant
    }

    pub fn staff_rules(&self) -> &StaffRules {
        &self.build_rules.staff
    }

    pub(super) fn is_folder(&self) -> bool {
        self.text.is_none() && self.path.is_dir()
    }
}

impl BuildRules {
    /// Replaces each `{{name}}` by the value of that constant.
    pub fn substitute(&self, mut content: Vec<u8>) -> Vec<u8> {
        for (name, value) in &self.constants {
            let pattern = ["{{", name, "}}"].concat();
            let offsets: Vec<usize> = memchr::memmem::find_iter(&content, &pattern).collect();
            // Going backwards keeps the offsets that are left valid.
            for offset in offsets.into_iter().rev() {
                content.splice(offset..offset + pattern.len(), value.bytes());
            }
        }
        content
    }
}

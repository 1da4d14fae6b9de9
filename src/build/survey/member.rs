//! One file of code in a submission.

use std::cell::OnceCell;
use std::path::Path;
use std::rc::Rc;

use super::{binaries, names};
use crate::build::analysis::{self, Analyser, Grammar, Outline};
use crate::build::language::{Language, Languages};
use crate::model::suite::Framework;
use crate::support::files;

/// A program may hold a few tests of these, so the file's name must say "test" too.
const TEST_LIBRARIES: [&str; 6] = ["unittest", "pytest", "testing", "node:test", "chai", "jest"];
const PACKAGING_LIBRARIES: [&str; 2] = ["setuptools", "distutils"];

#[derive(Debug, Clone, Copy)]
pub enum Kind<'a> {
    Source(&'a Language),
    Header,
    /// A binary, or a script with `#!` whose name tells no language.
    Executable,
}

/// How likely a file is to be the program, the likeliest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Source,
    ShellScript,
    Other,
}

pub struct Member<'a> {
    /// Its path in the submission.
    pub name: &'a str,
    pub stem: String,
    pub kind: Kind<'a>,
    pub content: &'a [u8],
    /// Whether it is named as a copy of a file beside it, like `add - Copy.cpp`.
    pub is_leftover: bool,
    analyser: Rc<Analyser>,
    /// A file is parsed only when something is first asked of its code.
    outline: OnceCell<Outline>,
}

impl<'a> Kind<'a> {
    /// None for a file that is no code.
    pub fn of(name: &str, content: &[u8], languages: &'a Languages) -> Option<Self> {
        if let Some(kind) = Self::by_name(name, languages) {
            return Some(kind);
        }
        let is_script = content.starts_with(b"#!") && !name.to_lowercase().ends_with("makefile");
        let is_binary = binaries::is_executable(name, content);
        (is_script || is_binary).then_some(Self::Executable)
    }

    pub fn by_name(name: &str, languages: &'a Languages) -> Option<Self> {
        let path = Path::new(name);
        match languages.of_file(path) {
            Some(language) => Some(Self::Source(language)),
            None => analysis::is_header(path).then_some(Self::Header),
        }
    }
}

impl PartialEq for Kind<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Source(own), Self::Source(other)) => own.id == other.id,
            (Self::Header, Self::Header) | (Self::Executable, Self::Executable) => true,
            _ => false,
        }
    }
}

impl<'a> Member<'a> {
    pub(super) fn new(
        name: &'a str,
        kind: Kind<'a>,
        content: &'a [u8],
        is_leftover: bool,
        analyser: Rc<Analyser>,
    ) -> Self {
        Self {
            name,
            stem: files::stem_of(Path::new(name)),
            kind,
            content,
            is_leftover,
            analyser,
            outline: OnceCell::new(),
        }
    }

    pub(super) fn read_as(&self, language: &'a Language) -> Self {
        Self::new(
            self.name,
            Kind::Source(language),
            self.content,
            self.is_leftover,
            self.analyser.clone(),
        )
    }

    pub fn path(&self) -> &'a Path {
        Path::new(self.name)
    }

    /// How many folders it lies in.
    pub fn depth(&self) -> usize {
        self.name.matches('/').count()
    }

    pub fn language(&self) -> Option<&'a Language> {
        match self.kind {
            Kind::Source(language) => Some(language),
            Kind::Header | Kind::Executable => None,
        }
    }

    pub fn grammar(&self) -> Option<Grammar> {
        match self.kind {
            Kind::Source(language) => language.grammar,
            Kind::Header => Some(Grammar::Cpp),
            Kind::Executable => None,
        }
    }

    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| match self.kind {
            Kind::Executable => Outline::default(),
            _ => self.analyser.outline(self.grammar(), self.content),
        })
    }

    pub(super) fn rank(&self) -> Rank {
        match self.kind {
            Kind::Source(language) if language.id == "shell" => Rank::ShellScript,
            Kind::Source(_) => Rank::Source,
            Kind::Header | Kind::Executable => Rank::Other,
        }
    }

    /// Whether its language starts a program at a `main`, and not at the top of a file.
    pub fn starts_at_main(&self) -> bool {
        self.grammar().and_then(Grammar::main_function).is_some()
    }

    /// Whether it is a program of its own, and so no part of another unless that names it.
    pub fn is_a_rival(&self) -> bool {
        match self.kind {
            Kind::Source(_) if self.starts_at_main() => self.outline().has_main,
            Kind::Source(_) => !self.outline().only_defines && !self.is_package_marker(),
            Kind::Header => false,
            Kind::Executable => true,
        }
    }

    pub fn is_c_or_cpp(&self) -> bool {
        matches!(self.grammar(), Some(Grammar::C | Grammar::Cpp))
    }

    pub fn is_named_main(&self) -> bool {
        analysis::is_named_main(self.path())
    }

    pub(super) fn is_package_marker(&self) -> bool {
        self.stem == "__init__"
    }

    /// Whether it can be part of a program in this language.
    pub fn goes_with(&self, language: &Language) -> bool {
        match (self.kind, language.grammar) {
            (Kind::Header, Some(Grammar::C | Grammar::Cpp)) => true,
            (Kind::Source(own), Some(Grammar::Cpp)) if own.grammar == Some(Grammar::C) => true,
            (Kind::Source(own), _) => own.is_akin_to(language),
            _ => false,
        }
    }

    /// Whether its code names the other file.
    pub fn needs(&self, other: &Member<'_>) -> bool {
        if self.is_c_or_cpp() {
            let name = files::name_of(other.path());
            let mut includes = self.outline().includes.iter();
            return includes.any(|include| include.file_name().eq_ignore_ascii_case(&name));
        }
        if !self.language().is_some_and(|own| other.goes_with(own)) {
            return false;
        }
        if self.grammar() == Some(Grammar::Java) {
            let mut classes = other.outline().classes.top_level.iter();
            return classes.any(|class| self.outline().classes.mentions(class));
        }
        let imports = &self.outline().imports;
        match self.grammar() {
            // `require("./lib")` may mean `lib/index.js`.
            Some(Grammar::JavaScript) if other.stem == "index" => {
                let folder = files::name_of(files::parent_of(other.path()));
                imports.contains(&other.stem) || (other.depth() > 0 && imports.contains(&folder))
            }
            Some(_) => imports.contains(&other.stem),
            // OCaml calls the file `stack.ml` `Stack`, and Pascal lets case vary at will.
            None => imports
                .iter()
                .any(|name| name.eq_ignore_ascii_case(&other.stem)),
        }
    }

    /// The same, but in Java a mere mention is too little.
    pub(super) fn uses(&self, other: &Member<'_>) -> bool {
        match self.grammar() {
            Some(Grammar::Java) => self.outline().classes.uses(&other.stem),
            _ => self.needs(other),
        }
    }

    pub fn imports(&self, framework: Framework) -> bool {
        self.imports_any(framework.modules())
    }

    fn imports_any(&self, modules: &[&str]) -> bool {
        let imports = &self.outline().imports;
        modules.iter().any(|module| imports.contains(*module))
    }

    /// Whether it is surely a unit test or a build script, and so no part of the program.
    pub fn is_tooling(&self) -> bool {
        let is_compiled_test = [Framework::Junit, Framework::Gtest, Framework::Catch2]
            .into_iter()
            .any(|framework| self.starts_at_main() && self.imports(framework));
        is_compiled_test
            || (names::is_named_like_a_test(self.name) && self.imports_any(&TEST_LIBRARIES))
            || (self.stem == "setup" && self.imports_any(&PACKAGING_LIBRARIES))
            || matches!(
                files::name_of(self.path()).as_str(),
                "conftest.py" | "build.rs" | "Setup.hs"
            )
    }
}

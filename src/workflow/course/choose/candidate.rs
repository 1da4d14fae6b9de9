//! What the choice needs to know of each of a student's files.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::path::Path;
use std::rc::Rc;

use crate::build::analysis::{self, Analyser, Outline};
use crate::support::files;
use crate::workflow::course::Assignment;
use crate::workflow::course::collect::{CodeFile, CodeKind};

/// Programs in these languages start at a `main`. Others start at a file that none imports.
const LANGUAGES_WITH_MAIN: [&str; 5] = ["c", "cpp", "java", "go", "rust"];
const TEST_LIBRARIES: [&str; 5] = ["unittest", "pytest", "junit", "testing", "gtest"];
const TEST_SUFFIXES: [&str; 3] = ["_test", "Test", ".test"];

/// A file that may be part of a program.
pub struct Candidate<'a> {
    pub code: &'a CodeFile,
    pub stem: String,
    pub starts_a_program: bool,
    /// The problems that its name or its folder's name fits.
    claimants: Vec<usize>,
    analyser: Rc<Analyser>,
    /// A file is parsed only when something is first asked of its code.
    outline: OnceCell<Outline>,
}

/// How likely a file is to be the answer, the likeliest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Source,
    /// Often only builds or tests the real program.
    ShellScript,
    /// A header, or what a build left.
    Other,
}

/// A student's code, without their own unit tests.
pub fn candidates<'a>(code: &'a [CodeFile], assignment: &Assignment) -> Vec<Candidate<'a>> {
    let analyser = Rc::new(Analyser::new());
    let mut candidates: Vec<_> = code
        .iter()
        .map(|code| Candidate::new(code, assignment, analyser.clone()))
        .collect();
    drop_unit_tests(&mut candidates);
    mark_starts(&mut candidates);
    candidates
}

/// Unit tests import the program, and so would look like its start. They stay if they are all there
/// is.
fn drop_unit_tests(candidates: &mut Vec<Candidate<'_>>) {
    let stems: HashSet<String> = candidates.iter().map(|file| file.stem.clone()).collect();
    let has_other_sources = candidates
        .iter()
        .any(|file| file.language().is_some() && !file.is_unit_test(&stems));
    if has_other_sources {
        candidates.retain(|file| !file.is_unit_test(&stems));
    }
}

fn mark_starts(candidates: &mut [Candidate<'_>]) {
    let imported = imported_by_others(candidates);
    for file in candidates {
        file.starts_a_program = match &file.code.kind {
            CodeKind::Source(id) if LANGUAGES_WITH_MAIN.contains(&id.as_str()) => {
                file.outline().has_main
            }
            CodeKind::Source(_) if file.is_named_main() => true,
            CodeKind::Source(_) => !imported.contains(&file.stem) && !file.is_package_marker(),
            CodeKind::Executable => true,
            CodeKind::Header => false,
        };
    }
}

/// The names that the sources import, apart from each one's own.
fn imported_by_others(candidates: &[Candidate<'_>]) -> HashSet<String> {
    let mut imported = HashSet::new();
    if candidates.len() == 1 {
        return imported;
    }
    for file in candidates.iter().filter(|file| file.language().is_some()) {
        let names = file.outline().imports.iter();
        imported.extend(names.filter(|name| **name != file.stem).cloned());
    }
    imported
}

impl<'a> Candidate<'a> {
    fn new(code: &'a CodeFile, assignment: &Assignment, analyser: Rc<Analyser>) -> Self {
        Self {
            code,
            stem: files::stem_of(Path::new(&code.name)),
            starts_a_program: false,
            claimants: assignment.claimants(&code.name),
            analyser,
            outline: OnceCell::new(),
        }
    }

    fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| match self.code.kind {
            CodeKind::Executable => Outline::default(),
            _ => self.analyser.outline(self.code.grammar, &self.code.content),
        })
    }

    pub fn path(&self) -> &'a Path {
        Path::new(&self.code.name)
    }

    /// The id of its language, if it is a source.
    pub fn language(&self) -> Option<&str> {
        match &self.code.kind {
            CodeKind::Source(id) => Some(id),
            CodeKind::Executable | CodeKind::Header => None,
        }
    }

    pub fn rank(&self) -> Rank {
        match self.language() {
            Some("shell") => Rank::ShellScript,
            Some(_) => Rank::Source,
            None => Rank::Other,
        }
    }

    pub fn is_claimed_by(&self, part: usize) -> bool {
        self.claimants.contains(&part)
    }

    pub fn is_unclaimed(&self) -> bool {
        self.claimants.is_empty()
    }

    pub fn is_java(&self) -> bool {
        self.language() == Some("java")
    }

    pub fn is_c_or_cpp(&self) -> bool {
        matches!(self.language(), Some("c" | "cpp"))
    }

    pub fn is_named_main(&self) -> bool {
        analysis::is_named_main(self.path())
    }

    /// Python's `__init__.py` belongs to a program although nothing imports it by name.
    pub fn is_package_marker(&self) -> bool {
        self.stem == "__init__"
    }

    /// Whether its code names the other file.
    pub fn needs(&self, other: &Candidate<'_>) -> bool {
        if self.is_java() {
            self.outline().classes.mentions(&other.stem)
        } else {
            self.outline().imports.contains(&other.stem)
        }
    }

    pub fn uses_class_of(&self, other: &Candidate<'_>) -> bool {
        self.is_java() && self.outline().classes.uses(&other.stem)
    }

    /// The name alone does not tell, since `prime_test.py` may well be the answer.
    fn is_unit_test(&self, stems: &HashSet<String>) -> bool {
        if self.code.kind == CodeKind::Header {
            return false;
        }
        let Some(tested) = self.stem_of_what_it_tests() else {
            return false;
        };
        let is_imported = |library: &&str| self.outline().imports.contains(*library);
        stems.contains(tested) || TEST_LIBRARIES.iter().any(is_imported)
    }

    /// The `sum` of `test_sum` or `sum_test`.
    fn stem_of_what_it_tests(&self) -> Option<&str> {
        let without_suffix = TEST_SUFFIXES
            .iter()
            .find_map(|suffix| self.stem.strip_suffix(suffix));
        self.stem.strip_prefix("test_").or(without_suffix)
    }
}

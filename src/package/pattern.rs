//! Patterns for the names of tests, as in `--filter` and a group's `tests`.

use std::path::{Path, PathBuf};

use globset::{Glob, GlobMatcher};

pub enum Pattern {
    /// Kept apart because compiling a glob takes longer than running a test.
    Literal(PathBuf),
    Glob(GlobMatcher),
}

impl Pattern {
    pub fn new(text: &str) -> Result<Self, globset::Error> {
        if globset::escape(text) == text {
            return Ok(Self::Literal(text.into()));
        }
        Ok(Self::Glob(Glob::new(text)?.compile_matcher()))
    }

    /// Whether the test's name, or a folder above it, fits.
    pub fn matches(&self, test_name: &str) -> bool {
        let path = Path::new(test_name);
        match self {
            Self::Literal(folder) => path.starts_with(folder),
            Self::Glob(glob) => path.ancestors().any(|part| glob.is_match(part)),
        }
    }
}

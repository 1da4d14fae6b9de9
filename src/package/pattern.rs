//! Patterns for the names of tests, as in `--filter` and a group's `tests`.

use std::path::{Path, PathBuf};

use globset::{Glob, GlobBuilder, GlobSet};

/// Compiling a glob takes about a kilobyte for each character.
const LONGEST: usize = 256;

pub enum Pattern {
    /// Kept apart because compiling a glob takes longer than running a test.
    Literal(PathBuf),
    Glob(GlobSet),
}

impl Pattern {
    pub fn new(text: &str) -> Result<Self, String> {
        if globset::escape(text) == text {
            return Ok(Self::Literal(text.into()));
        }
        Self::compile(&GlobBuilder::new(text)).map(Self::Glob)
    }

    /// Compiles any glob of a user's, unless it is too long.
    pub fn compile(builder: &GlobBuilder<'_>) -> Result<GlobSet, String> {
        let glob: Glob = builder.build().map_err(|cause| cause.to_string())?;
        let text = glob.glob();
        if text.chars().count() > LONGEST {
            return Err(format!(
                "the pattern `{text}` is over the limit of {LONGEST} characters; use several \
                 shorter ones"
            ));
        }
        // A set gives an error where a single matcher would panic.
        GlobSet::new([&glob]).map_err(|_| format!("the pattern `{text}` nests too deeply"))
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

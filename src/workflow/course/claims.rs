//! Tells from its name which problem a student's file is meant for.

use std::path::Path;

use globset::{GlobBuilder, GlobSet};

use crate::package::Pattern;
use crate::support::files;
use crate::support::text::{holds_words, squashed};

/// Only this many parts at the end of a path count, since the work grows with their cube.
const MOST_PARTS: usize = 16;

/// The names that a problem takes for its own.
pub enum Claim {
    /// Any that holds one of these, which are squashed.
    Names(Vec<String>),
    Patterns(Vec<GlobSet>),
}

/// Ordered from worse to better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// The longer name fits better, so that `sum-big.py` goes to `sum-big` and not to `sum`.
    Name {
        length: usize,
    },
    Pattern,
}

/// The indexes of the claims that fit a file best, by its name or else by the nearest folder's.
pub fn best_fits(claims: &[&Claim], file: &str) -> Vec<usize> {
    let file = Path::new(last_parts(file));
    for path in file.ancestors() {
        let name = if path == file {
            files::stem_of(path)
        } else {
            files::name_of(path)
        };
        let fits: Vec<Option<Fit>> = claims.iter().map(|claim| claim.fit(path, &name)).collect();
        if let Some(&best) = fits.iter().flatten().max() {
            return (0..fits.len())
                .filter(|&index| fits[index] == Some(best))
                .collect();
        }
    }
    Vec::new()
}

fn last_parts(path: &str) -> &str {
    match path.rmatch_indices('/').nth(MOST_PARTS - 1) {
        Some((slash, _)) => &path[slash + 1..],
        None => path,
    }
}

impl Claim {
    pub fn by_names(names: &[impl AsRef<str>]) -> Self {
        Self::Names(names.iter().map(|name| squashed(name.as_ref())).collect())
    }

    pub fn by_patterns(patterns: &[String]) -> Result<Self, String> {
        let mut matchers = Vec::new();
        for pattern in patterns {
            let mut glob = GlobBuilder::new(pattern.trim_end_matches('/'));
            matchers.push(Pattern::compile(glob.case_insensitive(true))?);
        }
        Ok(Self::Patterns(matchers))
    }

    fn fit(&self, path: &Path, name: &str) -> Option<Fit> {
        match self {
            Self::Names(own) => {
                let held = own.iter().filter(|own| holds_words(name, own));
                held.map(|own| Fit::Name { length: own.len() }).max()
            }
            Self::Patterns(patterns) if matches_an_end(patterns, path) => Some(Fit::Pattern),
            Self::Patterns(_) => None,
        }
    }
}

/// A student may have put the files in any folders, so those at the start of the path do not count.
fn matches_an_end(patterns: &[GlobSet], path: &Path) -> bool {
    let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
    (0..parts.len()).any(|start| {
        let end = parts[start..].join("/");
        patterns.iter().any(|pattern| pattern.is_match(&end))
    })
}

#[cfg(test)]
mod tests {
    use super::holds_words;

    #[test]
    fn a_name_holds_an_id_only_as_whole_words() {
        for (name, id) in [
            ("hw1_Sum (2)", "sum"),
            ("TwoSum", "twosum"),
            ("Bishop_2", "bishop2"),
            ("my-p1", "p1"),
        ] {
            assert!(holds_words(name, id), "{name}");
        }
        for (name, id) in [("main", "a"), ("p10", "p1"), ("summary", "sum")] {
            assert!(!holds_words(name, id), "{name}");
        }
    }
}

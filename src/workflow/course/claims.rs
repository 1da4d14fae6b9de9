//! Tells from its name which problem a student's file is meant for.

use std::path::Path;

use globset::{GlobBuilder, GlobSet};

use super::squashed;
use crate::package::Pattern;
use crate::support::files;

/// No file system allows a longer name, and the work on one grows with the square of its length.
const LONGEST_NAME: usize = 255;
/// Only this many parts at the end of a path count, since the work grows with their cube.
const MOST_PARTS: usize = 16;

/// The names that a problem takes for its own.
pub enum Claim {
    /// Any that holds this id, which is squashed.
    Id(String),
    Patterns(Vec<GlobSet>),
}

/// Ordered from worse to better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// The longer id fits better, so that `sum-big.py` goes to `sum-big` and not to `sum`.
    Id {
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
    pub fn by_id(id: &str) -> Self {
        Self::Id(squashed(id))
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
            Self::Id(id) if !id.is_empty() && holds_words(name, id) => {
                Some(Fit::Id { length: id.len() })
            }
            Self::Patterns(patterns) if matches_an_end(patterns, path) => Some(Fit::Pattern),
            _ => None,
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

/// Whether some words of `name` in a row, run together, spell `id`.
fn holds_words(name: &str, id: &str) -> bool {
    let words = words_of(name);
    (0..words.len()).any(|start| spell(&words[start..], id))
}

fn spell(words: &[String], id: &str) -> bool {
    let mut rest = id;
    for word in words {
        match rest.strip_prefix(word.as_str()) {
            Some("") => return true,
            Some(shorter) => rest = shorter,
            None => return false,
        }
    }
    false
}

/// Splits at punctuation, between letters and digits, and before a capital: `hw1_TwoSum` has four
/// words.
fn words_of(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word = String::new();
    let mut previous = ' ';
    for character in name.chars().take(LONGEST_NAME) {
        let starts_word = !previous.is_alphanumeric()
            || previous.is_numeric() != character.is_numeric()
            || (previous.is_lowercase() && character.is_uppercase());
        if starts_word {
            words.push(squashed(&word));
            word.clear();
        }
        word.push(character);
        previous = character;
    }
    words.push(squashed(&word));
    words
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

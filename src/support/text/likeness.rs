//! Tells which name was meant by one that is misspelt.

/// Only this many characters of two names are compared, since the work grows with their product.
const COMPARED_LENGTH: usize = 100;
/// On a scale from 0, for names with nothing in common, to 1 for equal ones.
const LIKE_ENOUGH: f64 = 0.8;

/// A typo adds, drops or changes one character, or swaps two neighbours. Letter case counts.
pub fn typos_between(typed: &str, meant: &str) -> usize {
    strsim::damerau_levenshtein(typed, meant)
}

/// The one of the `known` names that is most like `wrong`, unless none is like it.
///
/// This is looser than counting typos, so it suits a suggestion but not a refusal.
pub fn most_alike<'a>(wrong: &str, known: &[&'a str]) -> Option<&'a str> {
    let wrong = comparable(wrong);
    let likeness = |name: &str| strsim::jaro_winkler(&wrong, &comparable(name));
    let names = known.iter().copied();
    let closest = names.max_by(|a, b| likeness(a).total_cmp(&likeness(b)))?;
    (likeness(closest) > LIKE_ENOUGH).then_some(closest)
}

fn comparable(name: &str) -> String {
    let start: String = name.chars().take(COMPARED_LENGTH).collect();
    start.to_lowercase()
}

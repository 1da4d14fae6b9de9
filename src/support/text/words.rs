//! The words in a file's name, as a person reads them.

use unicode_normalization::UnicodeNormalization;

/// No file system allows a longer name, and the work on one grows with the square of its length.
const LONGEST_NAME: usize = 255;

/// Only the letters and digits, in lower case and without accents: `Doé, J.` and `doej` are one name.
pub fn squashed(text: &str) -> String {
    text.nfkd()
        .filter(|character| character.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// In lower case and without separators: `time_limit`, `Time-Limit` and `timeLimit` are one name.
/// Unlike [`squashed`], it keeps accents and other punctuation.
pub fn plain_spelling(name: &str) -> String {
    name.to_lowercase().replace(['_', '-', ' '], "")
}

/// Whether some words of `name` in a row, run together, spell `wanted`.
pub fn holds_words(name: &str, wanted: &str) -> bool {
    let wanted = squashed(wanted);
    let words = words_of(name);
    !wanted.is_empty() && (0..words.len()).any(|start| spell(&words[start..], &wanted))
}

fn spell(words: &[String], wanted: &str) -> bool {
    let mut rest = wanted;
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
pub fn words_of(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word = String::new();
    let mut previous = ' ';
    for character in name.nfc().take(LONGEST_NAME) {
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
    words.retain(|word| !word.is_empty());
    words
}

//! A source file, cut into the pieces that the page colours.

use serde::Serialize;

use crate::build::analysis::{self, Grammar, TokenKind};
use crate::model::results::SourceFile;
use crate::report::terminal::name;
use crate::support::text::escape;

#[derive(Serialize)]
pub struct ShownFile {
    cut: bool,
    name: String,
    /// Each begins with the letter of its kind. They may hold line breaks.
    pieces: Vec<String>,
}

impl ShownFile {
    pub fn of(file: &SourceFile) -> Self {
        let grammar = Grammar::of_built_in(&file.language);
        let mut pieces: Vec<String> = Vec::new();
        for (kind, text) in analysis::tokens_of(grammar, &file.text) {
            let letter = letter_of(kind);
            match pieces.last_mut() {
                Some(last) if last.starts_with(letter) => *last += &visible(text),
                _ => pieces.push(format!("{letter}{}", visible(text))),
            }
        }
        Self {
            cut: file.cut,
            name: name(&file.name),
            pieces,
        }
    }
}

/// `source.js` has the same letters.
fn letter_of(kind: TokenKind) -> char {
    match kind {
        TokenKind::Keyword => 'k',
        TokenKind::Type => 't',
        TokenKind::Number => 'n',
        TokenKind::String => 's',
        TokenKind::Comment => 'c',
        TokenKind::Other => 'o',
    }
}

/// Spells out what would not be seen, apart from line breaks and tabs.
fn visible(text: &str) -> String {
    let mut shown = String::new();
    for part in text.split_inclusive(['\n', '\t']) {
        let content = part.trim_end_matches(['\n', '\t']);
        shown += &escape(content);
        shown += &part[content.len()..];
    }
    shown
}

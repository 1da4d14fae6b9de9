//! The two ways to say what a string may be: a set of characters, and a regular expression.

use regex_automata::meta::Regex;
use regex_syntax::hir::{Class, Hir, HirKind, Look};

/// Some ASCII characters, in the order in which the spec names them.
pub struct Alphabet {
    pub characters: Vec<u8>,
    is_member: [bool; 256],
    pub spelling: String,
}

pub struct Pattern {
    pub syntax: Hir,
    whole: Regex,
    pub may_hold_spaces: bool,
    pub spelling: String,
}

impl Alphabet {
    /// `inside` is what stands between the brackets.
    pub fn parse(inside: &str) -> Result<Self, String> {
        if !inside.is_ascii() {
            return Err(
                "a set of characters is ASCII; use a regular expression for others".to_owned(),
            );
        }
        let mut characters = Vec::new();
        let mut rest = inside.as_bytes();
        while !rest.is_empty() {
            let (first, last, length) = match *rest {
                [b'\\', escaped, ..] => (escaped, escaped, 2),
                [first, b'-', last, ..] if last != b'\\' => (first, last, 3),
                _ => (rest[0], rest[0], 1),
            };
            if first > last {
                return Err(format!(
                    "`{}-{}` runs backwards; write \\- for a dash",
                    first as char, last as char
                ));
            }
            characters.extend(first..=last);
            rest = &rest[length..];
        }
        let mut is_member = [false; 256];
        characters
            .retain(|&character| !std::mem::replace(&mut is_member[usize::from(character)], true));
        if characters.is_empty() {
            return Err("this set has no characters".to_owned());
        }
        Ok(Self {
            characters,
            is_member,
            spelling: format!("[{inside}]"),
        })
    }

    pub fn holds(&self, character: u8) -> bool {
        self.is_member[usize::from(character)]
    }
}

impl Pattern {
    pub fn parse(text: &str) -> Result<Self, String> {
        let syntax = regex_syntax::parse(text).map_err(|cause| {
            let report = cause.to_string();
            let last_line = report.lines().last().unwrap_or_default();
            format!(
                "in this regular expression: {}",
                last_line.trim_start_matches("error: ")
            )
        })?;
        let anchored = Hir::concat(vec![
            Hir::look(Look::Start),
            syntax.clone(),
            Hir::look(Look::End),
        ]);
        let whole = Regex::builder().build_from_hir(&anchored).map_err(|_| {
            "this regular expression is too large; a long string is written like [a-z]{1..n}"
                .to_owned()
        })?;
        Ok(Self {
            may_hold_spaces: may_match_a_space(&syntax),
            syntax,
            whole,
            spelling: format!("/{text}/"),
        })
    }

    pub fn matches(&self, text: &[u8]) -> bool {
        self.whole.is_match(text)
    }
}

/// The first and the last character of each range in it.
pub fn ranges_in(class: &Class) -> Vec<(char, char)> {
    match class {
        Class::Unicode(class) => class
            .iter()
            .map(|range| (range.start(), range.end()))
            .collect(),
        Class::Bytes(class) => class
            .iter()
            .map(|range| (range.start().into(), range.end().into()))
            .collect(),
    }
}

fn may_match_a_space(syntax: &Hir) -> bool {
    match syntax.kind() {
        HirKind::Literal(literal) => literal.0.contains(&b' '),
        HirKind::Class(class) => ranges_in(class)
            .into_iter()
            .any(|(first, last)| (first..=last).contains(&' ')),
        other => other.subs().iter().any(may_match_a_space),
    }
}

//! A regular expression as Python's `re` has it. It is written from the parsed form, since the two
//! dialects differ.

use regex_syntax::hir::{Class, Hir, HirKind, Look};

use crate::spec::input::strings::ranges_in;

/// Nothing if it has an assertion that Python lacks.
pub fn of(syntax: &Hir) -> Option<String> {
    let parts = |parts: &[Hir]| parts.iter().map(of).collect::<Option<Vec<String>>>();
    Some(match syntax.kind() {
        HirKind::Empty => String::new(),
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0)
            .chars()
            .map(letter)
            .collect(),
        HirKind::Class(class) => set_of(class),
        HirKind::Look(Look::Start | Look::StartLF) => r"\A".to_owned(),
        HirKind::Look(Look::End | Look::EndLF) => r"\Z".to_owned(),
        HirKind::Look(Look::WordUnicode) => r"\b".to_owned(),
        HirKind::Look(_) => return None,
        HirKind::Repetition(repetition) => {
            let most = repetition
                .max
                .map(|most| most.to_string())
                .unwrap_or_default();
            format!("(?:{}){{{},{most}}}", of(&repetition.sub)?, repetition.min)
        }
        HirKind::Capture(capture) => of(&capture.sub)?,
        HirKind::Concat(all) => parts(all)?.concat(),
        HirKind::Alternation(any) => format!("(?:{})", parts(any)?.join("|")),
    })
}

/// No surrogate is in it, so that a byte that is not UTF-8 never matches.
fn set_of(class: &Class) -> String {
    let inside: String = ranges_in(class)
        .into_iter()
        .map(|(first, last)| format!("{}-{}", letter(first), letter(last)))
        .collect();
    match inside.as_str() {
        "" => "(?!)".to_owned(),
        _ if inside.contains(r"\U") => format!(r"(?![\ud800-\udfff])[{inside}]"),
        _ => format!("[{inside}]"),
    }
}

fn letter(letter: char) -> String {
    match letter {
        _ if letter.is_ascii_alphanumeric() => letter.to_string(),
        _ if letter.is_ascii() => format!(r"\x{:02x}", letter as u32),
        _ => format!(r"\U{:08x}", letter as u32),
    }
}

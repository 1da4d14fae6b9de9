//! Reads a TOML settings file, with errors that give the line and a suggestion.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use crate::support::error::{Error, Place, Result};
use crate::support::quantities::{MIB, Size};
use crate::support::text::{self, LineIndex};

/// The version of `judge.toml` and `problem.toml` that this release writes. It reads all up to it.
const FORMAT: u32 = 1;
const QUOTED_LINE_WIDTH: usize = 80;

const LARGEST: Size = Size(2 * MIB);
/// Enough for 10,000 recipes that each have every key.
const MOST_KEYS_AND_VALUES: usize = 150_000;
/// Each is compiled, which takes far more time and memory than its text suggests.
const MOST_PATTERNS: usize = 1000;

#[derive(Debug, Clone, Default)]
pub struct TomlFile {
    pub path: PathBuf,
    text: String,
    lines: LineIndex,
}

/// The one key that every version of a file has.
#[derive(Deserialize)]
struct FormatKey {
    format: Spanned<u32>,
}

/// A key or a value that is not among those allowed in its place.
struct UnknownName<'a> {
    /// "key" or "value".
    noun: &'static str,
    name: &'a str,
    allowed: Vec<&'a str>,
}

impl TomlFile {
    pub fn read(path: &Path) -> Result<Self> {
        let text = text::read_text_within(path, LARGEST)?;
        let file = Self {
            path: path.to_owned(),
            lines: LineIndex::of(&text),
            text,
        };
        file.check_limits()?;
        Ok(file)
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        // A newer file is likely to hold unknown keys too, but its version is the real cause.
        self.check_format()?;
        toml::from_str(&self.text).map_err(|error| self.explain::<T>(&error))
    }

    /// An error about one value of this file.
    pub fn error<T>(&self, value: &Spanned<T>, message: impl Display) -> Error {
        Error::input(message).at(self.place(value))
    }

    pub fn place<T>(&self, value: &Spanned<T>) -> Place {
        Place::line(&self.path, self.lines.line_at(value.span().start))
    }

    /// Counts tokens, because the parser has no limits and needs up to a kilobyte for one.
    fn check_limits(&self) -> Result<()> {
        let mut keys_and_values = 0;
        let mut patterns = 0;
        let mut follows_equals = false;
        for token in Source::new(&self.text).lex() {
            let kind = token.kind();
            let span = token.span();
            let refusal = |limit, things| {
                Error::too_many(&self.path, self.lines.line_at(span.start()), limit, things)
            };
            if starts_key_or_value(kind) {
                keys_and_values += 1;
            }
            if keys_and_values > MOST_KEYS_AND_VALUES {
                return Err(refusal(MOST_KEYS_AND_VALUES, "keys and values"));
            }
            // Patterns only ever come in lists.
            if is_string(kind)
                && !follows_equals
                && has_wildcard(&self.text[span.start()..span.end()])
            {
                patterns += 1;
            }
            if patterns > MOST_PATTERNS {
                return Err(refusal(MOST_PATTERNS, "patterns with wildcards"));
            }
            if kind != TokenKind::Whitespace {
                follows_equals = kind == TokenKind::Equals;
            }
        }
        Ok(())
    }

    fn check_format(&self) -> Result<()> {
        let Ok(FormatKey { format }) = toml::from_str(&self.text) else {
            return Ok(());
        };
        let version = format.get_ref();
        if (1..=FORMAT).contains(version) {
            return Ok(());
        }
        let message = format!("format {version} is not known to this release");
        let help = format!("upgrade judge, or write `format = {FORMAT}`");
        Err(self.error(&format, message).with_help(help))
    }

    fn explain<T: DeserializeOwned>(&self, error: &toml::de::Error) -> Error {
        let offset = error.span().map_or(0, |span| span.start);
        let line = self.lines.line_at(offset);
        let message = error.message().trim();
        if let Some(unknown) = unknown_name_in_serde_message(message) {
            let message = format!("unknown {} `{}`", unknown.noun, unknown.name);
            let error = Error::at_line(&self.path, line, message);
            if unknown.noun == "key" && is_key_of::<T>(unknown.name) {
                return error.with_help("this key belongs above the file's first table");
            }
            return error.suggest(unknown.name, unknown.allowed);
        }
        let source = self.text.lines().nth(line - 1).unwrap_or_default();
        let quoted = text::quote(source.trim().as_bytes(), QUOTED_LINE_WIDTH);
        let error = Error::at_line(&self.path, line, format!("{message}\n  | {quoted}"));
        error.with_help(advice(message, &quoted))
    }
}

/// Whether the key is known at the top of such a file, whatever its type.
fn is_key_of<T: DeserializeOwned>(key: &str) -> bool {
    let table = toml::Table::from_iter([(key.to_owned(), toml::Value::Integer(0))]);
    let error = table.try_into::<T>().err();
    error.is_none_or(|error| unknown_name_in_serde_message(error.message()).is_none())
}

fn starts_key_or_value(kind: TokenKind) -> bool {
    use TokenKind::{Atom, LeftCurlyBracket, LeftSquareBracket};
    is_string(kind) || matches!(kind, Atom | LeftCurlyBracket | LeftSquareBracket)
}

fn is_string(kind: TokenKind) -> bool {
    use TokenKind::{BasicString, LiteralString, MlBasicString, MlLiteralString};
    matches!(
        kind,
        BasicString | LiteralString | MlBasicString | MlLiteralString
    )
}

/// A backslash counts too, since an escape may spell a wildcard.
fn has_wildcard(string: &str) -> bool {
    string.contains(['*', '?', '[', ']', '{', '}', '\\'])
}

/// Reads serde's sentence "unknown field `a`, expected one of `b`, `c`".
///
/// The toml crate gives an error only as text, so there is no other way to learn the names.
fn unknown_name_in_serde_message(message: &str) -> Option<UnknownName<'_>> {
    let noun = if message.starts_with("unknown field") {
        "key"
    } else if message.starts_with("unknown variant") {
        "value"
    } else {
        return None;
    };
    let mut in_backticks = message.split('`').skip(1).step_by(2);
    Some(UnknownName {
        noun,
        name: in_backticks.next()?,
        allowed: in_backticks.collect(),
    })
}

/// How to mend a line. If the toml crate rewords its `message`, the advice is only less precise.
fn advice(message: &str, quoted_line: &str) -> &'static str {
    if quoted_line.contains(['“', '”', '‘', '’']) {
        "use straight quotes"
    } else if quoted_line.contains("\\u{") {
        "remove the invisible character"
    } else if message.contains("must be quoted") {
        "put text in quotes, as in time_limit = \"2s\""
    } else if message.starts_with("missing field") {
        "add that key here"
    } else {
        "correct this line; `judge schema` lists every key and its type"
    }
}

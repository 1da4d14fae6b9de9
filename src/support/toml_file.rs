//! Reads a TOML settings file, with errors that give the line and a suggestion.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use toml::Spanned;

use crate::support::error::{Error, Place, Result};
use crate::support::text;

/// The version of `judge.toml` and `problem.toml` that this release writes. It reads all up to it.
const FORMAT: u32 = 1;

#[derive(Debug, Clone, Default)]
pub struct TomlFile {
    pub path: PathBuf,
    text: String,
}

impl TomlFile {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self {
            path: path.to_owned(),
            text: text::read_text(path)?,
        })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        #[derive(serde::Deserialize)]
        struct Version {
            format: Spanned<u32>,
        }
        // A newer file is likely to hold unknown keys too, but its version is the real cause.
        if let Ok(Version { format }) = toml::from_str(&self.text)
            && !(1..=FORMAT).contains(format.get_ref())
        {
            let error = self.error(
                &format,
                format!("format {} is not known to this release", format.get_ref()),
            );
            return Err(error.with_help(format!("upgrade judge, or write `format = {FORMAT}`")));
        }
        toml::from_str(&self.text).map_err(|error| self.explain(&error))
    }

    /// An error about one value of this file.
    pub fn error<T>(&self, value: &Spanned<T>, message: impl std::fmt::Display) -> Error {
        Error::input(message).at(self.place(value))
    }

    pub fn place<T>(&self, value: &Spanned<T>) -> Place {
        Place::line(&self.path, self.line_at(value.span().start))
    }

    fn line_at(&self, offset: usize) -> usize {
        1 + self
            .text
            .bytes()
            .take(offset)
            .filter(|&byte| byte == b'\n')
            .count()
    }

    fn explain(&self, error: &toml::de::Error) -> Error {
        let line = self.line_at(error.span().map_or(0, |span| span.start));
        let message = error.message().trim();
        // Serde says: unknown field `a`, expected one of `b`, `c`.
        let names: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
        let kind = [("unknown field", "key"), ("unknown variant", "value")].into_iter();
        match (
            kind.clone().find(|(start, _)| message.starts_with(start)),
            names.split_first(),
        ) {
            (Some((_, noun)), Some((wrong, known))) => {
                Error::at_line(&self.path, line, format!("unknown {noun} `{wrong}`"))
                    .suggest(wrong, known.iter().copied())
            }
            _ => {
                let source = text::quote(
                    self.text
                        .lines()
                        .nth(line - 1)
                        .unwrap_or_default()
                        .trim()
                        .as_bytes(),
                    80,
                );
                let help = match message {
                    _ if source.contains(['“', '”', '‘', '’']) => "use straight quotes",
                    _ if source.contains("\\u{") => "remove the invisible character",
                    _ if message.contains("must be quoted") => {
                        "put text in quotes, as in time_limit = \"2s\""
                    }
                    _ if message.starts_with("missing field") => "add that key here",
                    _ => "correct this line; `judge schema` lists every key and its type",
                };
                Error::at_line(&self.path, line, format!("{message}\n  | {source}")).with_help(help)
            }
        }
    }
}

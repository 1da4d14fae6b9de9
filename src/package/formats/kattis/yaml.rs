//! A package's YAML file, read loosely, with errors that name the key and its line.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use crate::build::BuildRules;
use crate::support::error::{Error, Result};
use crate::support::text;

#[derive(Debug, Clone, Default)]
pub struct Yaml {
    pub path: PathBuf,
    text: std::rc::Rc<str>,
    pub map: Map<String, Value>,
}

impl Yaml {
    /// A file that is absent has no keys.
    pub fn read(path: &Path, constants: &BuildRules) -> Result<Self> {
        if !path.exists() {
            return Ok(Self {
                path: path.to_owned(),
                ..Self::default()
            });
        }
        let text =
            String::from_utf8_lossy(&constants.substitute(text::read_text(path)?.into_bytes()))
                .into_owned();
        let map = match serde_saphyr::from_str::<Value>(&text) {
            Ok(Value::Object(map)) => map,
            Ok(Value::Null) => Map::new(),
            Ok(_) => {
                return Err(Error::at_line(
                    path,
                    1,
                    "expected lines of the form `key: value`",
                ));
            }
            Err(error) => {
                let line = error
                    .location()
                    .map_or(1, |location| location.line() as usize);
                let cause = text::head(error.without_snippet().to_string().as_bytes(), 1);
                return Err(
                    Error::at_line(path, line, format!("not valid YAML: {cause}"))
                        .with_help("correct this line"),
                );
            }
        };
        Ok(Self {
            path: path.to_owned(),
            text: text.into(),
            map,
        })
    }

    pub fn error(&self, key: &str, message: impl Display) -> Error {
        let line = self.text.lines().position(|line| {
            line.split('#')
                .next()
                .is_some_and(|code| code.contains(&format!("{key}:")))
        });
        Error::at_line(
            &self.path,
            line.unwrap_or(0) + 1,
            format!("`{key}` {message}"),
        )
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.map.get(key).filter(|value| !value.is_null())
    }

    pub fn section(&self, key: &str) -> Result<Self> {
        let map = self.get(key).map(|value| {
            value
                .as_object()
                .cloned()
                .ok_or_else(|| self.error(key, "must hold keys of its own"))
        });
        Ok(Self {
            path: self.path.clone(),
            text: self.text.clone(),
            map: map.transpose()?.unwrap_or_default(),
        })
    }

    pub fn text(&self, key: &str) -> Result<Option<String>> {
        self.get(key)
            .map(|value| scalar(value).ok_or_else(|| self.error(key, "must be a single value")))
            .transpose()
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        let parse = |text: String| {
            text.parse()
                .ok()
                .filter(|number: &f64| number.abs() <= 1e15)
        };
        self.text(key)?
            .map(|text| parse(text).ok_or_else(|| self.error(key, "must be a number")))
            .transpose()
    }

    /// A number turned into a time or a size.
    pub fn quantity<T>(
        &self,
        key: &str,
        convert: impl Fn(f64) -> Result<T, String>,
    ) -> Result<Option<T>> {
        self.number(key)?
            .map(|number| {
                convert(number)
                    .map_err(|cause| self.error(key, format!("is out of range: {cause}")))
            })
            .transpose()
    }

    /// A list, or one text that is split at spaces.
    pub fn words(&self, key: &str) -> Result<Option<Vec<String>>> {
        let words = |value: &Value| match value {
            Value::Array(items) => items.iter().map(scalar).collect(),
            other => scalar(other).map(|text| text.split_whitespace().map(String::from).collect()),
        };
        self.get(key)
            .map(|value| {
                words(value).ok_or_else(|| self.error(key, "must be text or a list of texts"))
            })
            .transpose()
    }

    /// The meaning of a key that takes one of a few words.
    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let Some(word) = self.text(key)? else {
            return Ok(None);
        };
        let found = choices
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(&word))
            .map(|(_, meaning)| Some(*meaning));
        found.ok_or_else(|| {
            self.error(key, format!("cannot be `{word}`"))
                .suggest(&word, choices.iter().map(|(name, _)| *name))
        })
    }

    /// For where any key may bear on verdicts. `known` is separated by spaces.
    pub fn refuse_unknown_keys(&self, known: &str) -> Result<()> {
        match self.unknown_keys(known).next() {
            Some(key) => Err(self
                .error(key, "is not a known key, and it could change verdicts")
                .suggest(key, known.split(' '))),
            None => Ok(()),
        }
    }

    pub fn unknown_keys(&self, known: &str) -> impl Iterator<Item = &String> {
        self.map
            .keys()
            .filter(move |key| known.split(' ').all(|name| name != *key))
    }
}

pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

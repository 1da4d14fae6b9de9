//! The types that a key's value can have, each read as loosely as packages write it.

use std::fmt::Display;

use serde::de::value::StringDeserializer;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Deserializer};
use serde_untagged::UntaggedEnumVisitor;
use serde_untagged::de::{Error, Map, Seq};

use super::section::Mapping;

/// No limit or score comes near this.
const LARGEST_NUMBER: f64 = 1e15;

/// A value as it was found.
#[derive(Clone)]
pub(crate) enum Parsed<T> {
    Null,
    Valid(T),
    Invalid(Complaint),
}

/// What is wrong with a value.
#[derive(Clone)]
pub(crate) struct Complaint {
    /// It follows the key's name, as in "must be a number".
    pub(super) message: String,
    pub(super) suggestion: Option<Suggestion>,
}

#[derive(Clone)]
pub(super) struct Suggestion {
    pub wrong: String,
    pub known: Vec<String>,
}

/// The type of a key's value. It provides the methods for the shapes that it takes.
pub(crate) trait FromYaml: Sized {
    /// The complaint about any other shape.
    const EXPECTED: &str = "must be a single value";

    /// Numbers and booleans arrive as text too, so that quotes make no difference.
    fn from_text(_text: String) -> Result<Self, Complaint> {
        Err(Self::EXPECTED.into())
    }

    fn from_list(_texts: Vec<String>) -> Result<Self, Complaint> {
        Err(Self::EXPECTED.into())
    }

    fn from_map(map: Map<'_, '_>) -> Result<Parsed<Self>, Error> {
        map.deserialize::<IgnoredAny>()?;
        Ok(Parsed::Invalid(Self::EXPECTED.into()))
    }
}

/// An enum that is written as one word, in any letter case.
pub(crate) trait Keyword: DeserializeOwned {}

/// The value of a key that judge has no use for. Since nothing asks for it, it cannot be wrong.
#[derive(Clone)]
pub(crate) struct Unread;

/// A `T`, or a mapping from names to a `T` each.
#[derive(Clone)]
pub(crate) enum ValueOrMapping<T> {
    Value(T),
    Mapping(Mapping<T>),
}

impl FromYaml for Unread {}

impl FromYaml for String {
    fn from_text(text: String) -> Result<Self, Complaint> {
        Ok(text)
    }
}

impl FromYaml for f64 {
    fn from_text(text: String) -> Result<Self, Complaint> {
        // YAML has more spellings than Rust, such as `0x100` and `1_000`.
        match text
            .parse()
            .or_else(|_| serde_saphyr::from_str::<f64>(&text))
        {
            Ok(number) if number.abs() <= LARGEST_NUMBER => Ok(number),
            _ => Err("must be a number".into()),
        }
    }
}

impl FromYaml for bool {
    fn from_text(text: String) -> Result<Self, Complaint> {
        match text.to_ascii_lowercase().as_str() {
            "true" | "yes" | "y" | "on" => Ok(true),
            "false" | "no" | "n" | "off" => Ok(false),
            _ => Err("must be true or false".into()),
        }
    }
}

/// A list, or one text that is split at spaces.
impl FromYaml for Vec<String> {
    const EXPECTED: &str = "must be text or a list of texts";

    fn from_text(text: String) -> Result<Self, Complaint> {
        Ok(text.split_whitespace().map(String::from).collect())
    }

    fn from_list(texts: Vec<String>) -> Result<Self, Complaint> {
        Ok(texts)
    }
}

impl<T: Keyword> FromYaml for T {
    fn from_text(word: String) -> Result<Self, Complaint> {
        let usual_spelling = match bool::from_text(word.clone()) {
            Ok(truth) => truth.to_string(),
            Err(_) => word.to_ascii_lowercase(),
        };
        let error = match T::deserialize(StringDeserializer::new(usual_spelling)) {
            Ok(choice) => return Ok(choice),
            Err(error) => error,
        };
        let complaint = Complaint::from(format!("cannot be `{word}`"));
        match error {
            serde_saphyr::Error::SerdeUnknownVariant { expected, .. } => {
                Err(complaint.suggest(&word, &expected))
            }
            _ => Err(complaint),
        }
    }
}

impl<T: FromYaml> FromYaml for ValueOrMapping<T> {
    const EXPECTED: &str = T::EXPECTED;

    fn from_text(text: String) -> Result<Self, Complaint> {
        T::from_text(text).map(Self::Value)
    }

    fn from_list(texts: Vec<String>) -> Result<Self, Complaint> {
        T::from_list(texts).map(Self::Value)
    }

    fn from_map(map: Map<'_, '_>) -> Result<Parsed<Self>, Error> {
        Ok(match Mapping::from_map(map)? {
            Parsed::Valid(mapping) => Parsed::Valid(Self::Mapping(mapping)),
            Parsed::Invalid(complaint) => Parsed::Invalid(complaint),
            Parsed::Null => Parsed::Null,
        })
    }
}

impl<'de, T: FromYaml> Deserialize<'de> for Parsed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .unit(|| Ok(Self::Null))
            .string(|text| Ok(Self::of_scalar(text)))
            .seq(Self::of_list)
            .map(T::from_map)
            .deserialize(deserializer)
    }
}

impl<T: FromYaml> Parsed<T> {
    fn of_scalar(scalar: &str) -> Self {
        T::from_text(scalar.to_owned()).map_or_else(Self::Invalid, Self::Valid)
    }

    fn of_list(list: Seq<'_, '_>) -> Result<Self, Error> {
        let mut texts = Vec::new();
        for item in list.deserialize::<Vec<Parsed<String>>>()? {
            let Parsed::Valid(text) = item else {
                return Ok(Self::Invalid(T::EXPECTED.into()));
            };
            texts.push(text);
        }
        Ok(T::from_list(texts).map_or_else(Self::Invalid, Self::Valid))
    }
}

impl<T> Parsed<T> {
    pub fn valid(&self) -> Option<&T> {
        match self {
            Self::Valid(value) => Some(value),
            Self::Null | Self::Invalid(_) => None,
        }
    }
}

impl Complaint {
    pub fn out_of_range(cause: impl Display) -> Self {
        format!("is out of range: {cause}").into()
    }

    /// Helps with the closest of the `known` words, or else with all of them.
    pub fn suggest(self, wrong: &str, known: &[impl ToString]) -> Self {
        let suggestion = Suggestion {
            wrong: wrong.to_owned(),
            known: known.iter().map(ToString::to_string).collect(),
        };
        Self {
            suggestion: Some(suggestion),
            ..self
        }
    }
}

impl<M: Into<String>> From<M> for Complaint {
    fn from(message: M) -> Self {
        Self {
            message: message.into(),
            suggestion: None,
        }
    }
}

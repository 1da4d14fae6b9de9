//! A YAML mapping read into a derived struct, whose fields remember their keys.
//!
//! By itself, a derived struct tells a field neither its key nor the key's line, and it drops the
//! keys that it does not know. [`SectionReader`] stands between it and the parser to keep both.

use serde::de::{
    DeserializeOwned, DeserializeSeed, IntoDeserializer, MapAccess, SeqAccess, Visitor,
};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};
use serde_saphyr::Spanned;
use serde_untagged::de::{Error, Map};

use super::value::{FromYaml, Parsed, Unread};

#[derive(Clone)]
pub struct Key {
    pub name: String,
    pub line: usize,
}

/// One `key: value` of a file.
#[derive(Clone)]
pub struct Setting<T> {
    pub key: Key,
    pub value: Parsed<T>,
}

/// A mapping with the keys that the struct `K` declares. Any other key holds a `V`.
#[derive(Clone)]
pub struct Section<K, V = Unread> {
    pub keys: K,
    /// The names of the fields of `K`.
    pub known_keys: &'static [&'static str],
    /// In the order of their names.
    pub others: Vec<Setting<V>>,
}

/// A mapping whose keys are names that the package chooses.
pub type Mapping<V> = Section<NoKeys, V>;

#[derive(Clone, Default, Deserialize)]
pub struct NoKeys {}

impl Key {
    /// The key of a setting. If the file lacks it, errors about its default point at the first
    /// line.
    pub fn of<T>(setting: &Option<Setting<T>>, name: &str) -> Self {
        Self {
            name: name.to_owned(),
            line: setting.as_ref().map_or(1, |setting| setting.key.line),
        }
    }
}

impl<T> Setting<T> {
    /// Whether the key is present and not null, be its value right or wrong.
    pub fn is_given(setting: &Option<Self>) -> bool {
        setting
            .as_ref()
            .is_some_and(|setting| !matches!(setting.value, Parsed::Null))
    }
}

impl<V: Clone> Mapping<V> {
    pub fn find(&self, name: &str) -> Option<Setting<V>> {
        self.others
            .iter()
            .find(|other| other.key.name == name)
            .cloned()
    }
}

impl<K: Default, V> Default for Section<K, V> {
    fn default() -> Self {
        Self {
            keys: K::default(),
            known_keys: &[],
            others: Vec::new(),
        }
    }
}

impl<K: DeserializeOwned, V: FromYaml> FromYaml for Section<K, V> {
    const EXPECTED: &str = "must hold keys of its own";

    fn from_map(map: Map<'_, '_>) -> Result<Parsed<Self>, Error> {
        let mut reader = SectionReader {
            map,
            known_keys: &[],
            current_key: None,
            others: Vec::new(),
        };
        let keys = K::deserialize(&mut reader)?;
        reader.others.sort_by(|a, b| a.key.name.cmp(&b.key.name));
        Ok(Parsed::Valid(Self {
            keys,
            known_keys: reader.known_keys,
            others: reader.others,
        }))
    }
}

/// Hands a derived struct the keys that it knows, and collects the others.
struct SectionReader<'a, 'de, V> {
    map: Map<'a, 'de>,
    known_keys: &'static [&'static str],
    /// The key whose value is read next.
    current_key: Option<Key>,
    others: Vec<Setting<V>>,
}

impl<'de, V: FromYaml> Deserializer<'de> for &mut SectionReader<'_, 'de, V> {
    type Error = Error;

    fn deserialize_struct<W: Visitor<'de>>(
        self,
        _name: &'static str,
        fields: &'static [&'static str],
        visitor: W,
    ) -> Result<W::Value, Error> {
        self.known_keys = fields;
        self.deserialize_any(visitor)
    }

    fn deserialize_any<W: Visitor<'de>>(self, visitor: W) -> Result<W::Value, Error> {
        visitor.visit_map(self)
    }

    forward_to_deserialize_any! {
        <W: Visitor<'de>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

impl<'de, V: FromYaml> MapAccess<'de> for SectionReader<'_, 'de, V> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        while let Some(name) = self.map.next_key::<Spanned<String>>()? {
            let key = Key {
                line: name.referenced.line() as usize,
                name: name.value,
            };
            if self.known_keys.contains(&key.name.as_str()) {
                let field = seed.deserialize(key.name.as_str().into_deserializer())?;
                self.current_key = Some(key);
                return Ok(Some(field));
            }
            let value = self.map.next_value()?;
            self.others.push(Setting { key, value });
        }
        Ok(None)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        let key = self
            .current_key
            .take()
            .expect("serde reads a key before its value");
        seed.deserialize(SettingReader {
            name: Some(key.name),
            line: Some(key.line),
            map: &mut self.map,
        })
    }
}

/// Hands a field its setting as a sequence: the key's name, the key's line and the value.
struct SettingReader<'r, 'a, 'de> {
    name: Option<String>,
    line: Option<usize>,
    map: &'r mut Map<'a, 'de>,
}

impl<'de, T: FromYaml> Deserialize<'de> for Setting<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (name, line, value) = Deserialize::deserialize(deserializer)?;
        Ok(Self {
            key: Key { name, line },
            value,
        })
    }
}

impl<'de> Deserializer<'de> for SettingReader<'_, '_, 'de> {
    type Error = Error;

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(self)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit
        unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl<'de> SeqAccess<'de> for SettingReader<'_, '_, 'de> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        let element = if let Some(name) = self.name.take() {
            seed.deserialize(name.into_deserializer())?
        } else if let Some(line) = self.line.take() {
            seed.deserialize(line.into_deserializer())?
        } else {
            self.map.next_value_seed(seed)?
        };
        Ok(Some(element))
    }
}

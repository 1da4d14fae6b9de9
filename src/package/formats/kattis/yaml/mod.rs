//! Reads a package's YAML files into structs, with errors that name the file, the line and the key.
//!
//! A struct derives `Deserialize`, and each of its fields is an `Option<Setting<T>>`. A wrong value
//! is an error only once it is asked for, because published packages keep keys that their version
//! of the format does not use.

mod limits;
mod scalars;
mod section;
mod value;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde::de::{DeserializeOwned, IgnoredAny};

pub use self::section::{Key, Mapping, Section, Setting};
pub(crate) use self::value::{Complaint, FromYaml, Keyword, Parsed, Unread, ValueOrMapping};
use crate::build::BuildRules;
use crate::support::error::{Error, Result};
use crate::support::text;

#[derive(Clone)]
pub struct YamlFile {
    pub path: PathBuf,
    /// A file that does not exist has no text.
    text: Option<String>,
}

impl YamlFile {
    /// Reads the file, and fills in the constants of `build_rules`.
    pub fn read(path: &Path, build_rules: &BuildRules) -> Result<Self> {
        let mut text = None;
        if path.exists() {
            let as_saved = text::read_text_within(path, limits::LARGEST_FILE)?;
            text = Some(limits::fill_in(&as_saved, &build_rules.constants, path)?);
        }
        Ok(Self {
            path: path.to_owned(),
            text,
        })
    }

    pub fn exists(&self) -> bool {
        self.text.is_some()
    }

    /// A file that is empty or absent has no keys.
    pub fn parse<K, V>(&self) -> Result<Section<K, V>>
    where
        K: DeserializeOwned + Default,
        V: FromYaml,
    {
        let Some(text) = &self.text else {
            return Ok(Section::default());
        };
        let text = &scalars::quoted(text);
        match serde_saphyr::from_str_with_options(text, limits::parser_options()) {
            Ok(Parsed::Valid(section)) => Ok(section),
            Ok(Parsed::Null) => Ok(Section::default()),
            Ok(Parsed::Invalid(_)) => {
                let message = "expected lines of the form `key: value`";
                Err(Error::at_line(&self.path, 1, message))
            }
            Err(error) => Err(self.syntax_error(text, error)),
        }
    }

    fn syntax_error(&self, text: &str, error: serde_saphyr::Error) -> Error {
        // An error loses its place in `serde_untagged`, so the parser alone is asked for it again.
        let error =
            serde_saphyr::from_str_with_options::<IgnoredAny>(text, limits::parser_options())
                .err()
                .unwrap_or(error);
        let line = error.location().map_or(1, |place| place.line() as usize);
        if let Some(breach) = error.budget_breach()
            && let Some(refusal) = limits::refusal(breach, &self.path, line)
        {
            return refusal;
        }
        let cause = text::head(error.without_snippet().to_string().as_bytes(), 1);
        Error::at_line(&self.path, line, format!("not valid YAML: {cause}"))
            .with_help("correct this line")
    }

    /// The value of a key, unless the key is absent or null.
    pub fn get<T: Clone>(&self, setting: &Option<Setting<T>>) -> Result<Option<T>> {
        self.convert(setting, Ok)
    }

    /// The same, but a key that is absent or null gives an empty list or section.
    pub fn get_or_empty<T: Clone + Default>(&self, setting: &Option<Setting<T>>) -> Result<T> {
        Ok(self.get(setting)?.unwrap_or_default())
    }

    /// The value of a key that is present, unless it is null.
    pub fn value_of<T: Clone>(&self, setting: &Setting<T>) -> Result<Option<T>> {
        match &setting.value {
            Parsed::Null => Ok(None),
            Parsed::Valid(value) => Ok(Some(value.clone())),
            Parsed::Invalid(complaint) => Err(self.error(&setting.key, complaint.clone())),
        }
    }

    /// What `convert` makes of the value of a key. Its complaint becomes an error at the key.
    pub fn convert<T: Clone, U>(
        &self,
        setting: &Option<Setting<T>>,
        convert: impl FnOnce(T) -> Result<U, Complaint>,
    ) -> Result<Option<U>> {
        let Some(setting) = setting else {
            return Ok(None);
        };
        let Some(value) = self.value_of(setting)? else {
            return Ok(None);
        };
        match convert(value) {
            Ok(converted) => Ok(Some(converted)),
            Err(complaint) => Err(self.error(&setting.key, complaint)),
        }
    }

    /// A number that `convert` turns into a time, a size or the like, if it is in range.
    pub fn quantity<T, E: Display>(
        &self,
        setting: &Option<Setting<f64>>,
        convert: impl FnOnce(f64) -> Result<T, E>,
    ) -> Result<Option<T>> {
        self.convert(setting, |number| {
            convert(number).map_err(Complaint::out_of_range)
        })
    }

    /// For a section in which any key may bear on verdicts.
    pub fn refuse_unknown_keys<K, V>(&self, section: &Section<K, V>) -> Result<()> {
        match section.others.first() {
            Some(unknown) => Err(self.unknown_key(&unknown.key, section.known_keys)),
            None => Ok(()),
        }
    }

    pub fn unknown_key(&self, key: &Key, known: &[&str]) -> Error {
        self.error(key, "is not a known key, and it could change verdicts")
            .suggest(&key.name, known.iter().copied())
    }

    pub fn error(&self, key: &Key, complaint: impl Into<Complaint>) -> Error {
        let complaint = complaint.into();
        let message = format!("`{}` {}", key.name, complaint.message);
        let error = Error::at_line(&self.path, key.line, message);
        match &complaint.suggestion {
            Some(suggestion) => error.suggest(
                &suggestion.wrong,
                suggestion.known.iter().map(String::as_str),
            ),
            None => error,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    #[derive(Clone, Default, Deserialize)]
    struct Keys {
        size: Option<Setting<f64>>,
        flags: Option<Setting<Vec<String>>>,
        mode: Option<Setting<Mode>>,
        inner: Option<Setting<Section<InnerKeys>>>,
    }

    #[derive(Clone, Default, Deserialize)]
    struct InnerKeys {
        size: Option<Setting<f64>>,
    }

    #[derive(Debug, Clone, PartialEq, Deserialize)]
    #[serde(rename_all = "lowercase")]
    enum Mode {
        Break,
        Continue,
    }

    impl Keyword for Mode {}

    fn file_with(text: &str) -> YamlFile {
        YamlFile {
            path: "a.yaml".into(),
            text: Some(text.to_owned()),
        }
    }

    fn parse(text: &str) -> (YamlFile, Section<Keys>) {
        let file = file_with(text);
        let section = file.parse().unwrap();
        (file, section)
    }

    #[test]
    fn values_are_read_as_packages_write_them() {
        let (file, section) = parse("size: '1.5'\nflags: [a b, 2, 1e-6]\nmode: BREAK\ninner:\n");
        let keys = section.keys;
        assert_eq!(file.get(&keys.size).unwrap(), Some(1.5));
        assert_eq!(
            file.get_or_empty(&keys.flags).unwrap(),
            ["a b", "2", "1e-6"]
        );
        assert_eq!(file.get(&keys.mode).unwrap(), Some(Mode::Break));
        assert!(file.get(&keys.inner).unwrap().is_none());
    }

    #[test]
    fn text_arrives_as_it_was_typed() {
        let words = [
            "n",
            "y",
            "No",
            "on",
            "TRUE",
            "1.50",
            "010",
            "0x1F",
            "0o7",
            "1_000",
            "+1",
            "-0",
            "1E6",
            "1e999",
            ".inf",
            ".NaN",
            "null",
            "~",
            "1:30",
            "2025-09",
            "it's",
            "é",
            "123456789012345678901234567890123456789012",
        ];
        for yaml in [
            format!("flags: [{}]\n", words.join(",")),
            format!("é: é # é\nflags:\n- {}\n", words.join(" # a remark\n- ")),
            format!("other: &a [{}]\nflags: *a\n", words.join(", ")),
            format!("other: &a\n  flags: [{}]\n<<: *a\n", words.join(", ")),
            format!("flags: {}\n", words.join("\n  ")),
        ] {
            let (file, section) = parse(&yaml);
            assert_eq!(file.get_or_empty(&section.keys.flags).unwrap(), words);
        }
        for yaml in ["flags: 1.50", "flags: &a 1.50", "flags: !!float 1.50"] {
            let (file, section) = parse(yaml);
            assert_eq!(file.get_or_empty(&section.keys.flags).unwrap(), ["1.50"]);
        }
    }

    #[test]
    fn numbers_booleans_and_nulls_keep_all_their_spellings() {
        for number in ["256", "0x100", "2_56", "+2.56e2"] {
            let (file, section) = parse(&format!("size: {number}"));
            assert_eq!(file.get(&section.keys.size).unwrap(), Some(256.0));
        }
        for null in ["", "~", "null", "NULL"] {
            let (file, section) = parse(&format!("flags: {null}"));
            assert_eq!(file.get(&section.keys.flags).unwrap(), None);
        }
        for (word, truth) in [("True", true), ("yes", true), ("off", false)] {
            assert_eq!(bool::from_text(word.into()).ok(), Some(truth));
        }
    }

    #[test]
    fn a_wrong_value_is_an_error_only_when_it_is_asked_for() {
        let (file, section) = parse("flags: a b\nmode: contine\n");
        assert_eq!(file.get_or_empty(&section.keys.flags).unwrap(), ["a", "b"]);
        let error = file.get(&section.keys.mode).unwrap_err();
        assert_eq!(error.message(), "a.yaml:2: `mode` cannot be `contine`");
        assert_eq!(error.help(), Some("did you mean `continue`?"));
    }

    #[test]
    fn an_error_names_the_line_of_its_own_key() {
        let (file, section) = parse("size: 1\ninner:\n  size:\n    - 2\n  'sise': 3\n");
        let inner = file.get_or_empty(&section.keys.inner).unwrap();
        let error = file.get(&inner.keys.size).unwrap_err();
        assert_eq!(error.message(), "a.yaml:3: `size` must be a single value");
        let error = file.refuse_unknown_keys(&inner).unwrap_err();
        assert!(
            error
                .message()
                .starts_with("a.yaml:5: `sise` is not a known key")
        );
        assert_eq!(error.help(), Some("did you mean `size`?"));
    }

    #[test]
    fn a_syntax_error_in_a_section_keeps_its_line() {
        let file = file_with("inner:\n  size: 1\n  size: 2\n");
        let error = file.parse::<Keys, Unread>().err().unwrap();
        assert!(error.message().starts_with("a.yaml:3: not valid YAML"));
    }
}

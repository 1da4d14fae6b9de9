//! The JSON of GitHub Classroom's `autograding.json` and of Classroom 50's list, with line numbers.

use std::collections::HashMap;
use std::path::Path;

use serde::{Deserialize, Deserializer, de};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::support::error::{Error, Place, Result};
use crate::support::text::LineIndex;

const MOST_TESTS: usize = 1000;

pub struct Listing {
    pub tests: Vec<ListedTest>,
    /// Classroom 50's choice for the tests that make none.
    pub failure_details: Option<String>,
}

pub struct ListedTest {
    pub keys: TestKeys,
    pub place: Place,
    pub place_of_setup: Place,
    pub place_of_run: Place,
}

/// The keys of both formats. GitHub's editor writes `null` or "" for what is left empty.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct TestKeys {
    pub name: String,
    /// Only Classroom 50 has it.
    #[serde(rename = "type")]
    pub kind: Option<Kind>,
    pub setup: Option<String>,
    pub run: String,
    pub input: Option<String>,
    pub input_file: Option<String>,
    #[serde(alias = "expected")]
    pub output: Option<String>,
    pub expected_file: Option<String>,
    pub comparison: Option<String>,
    #[serde(default, deserialize_with = "exit_code")]
    pub exit_code: Option<u8>,
    #[serde(default, deserialize_with = "amount")]
    pub timeout: Option<f64>,
    #[serde(default, deserialize_with = "amount")]
    pub points: Option<f64>,
    pub failure_details: Option<String>,
    /// These two only say what a report shows.
    #[serde(rename = "show-output")]
    _show_output: Option<bool>,
    #[serde(rename = "show-command")]
    _show_command: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Io,
    Run,
    Python,
}

#[derive(Deserialize)]
struct Wrapper<'a> {
    #[serde(borrow)]
    tests: Vec<&'a RawValue>,
    #[serde(default, alias = "test_defaults")]
    defaults: HashMap<String, Value>,
}

struct Document<'a> {
    path: &'a Path,
    text: &'a str,
    lines: LineIndex,
}

pub fn parse(path: &Path, text: &str) -> Result<Listing> {
    let document = Document {
        path,
        text,
        lines: LineIndex::of(text),
    };
    let parsed = if text.trim_start().starts_with('[') {
        serde_json::from_str(text).map(|tests| Wrapper {
            tests,
            defaults: HashMap::new(),
        })
    } else {
        serde_json::from_str(text)
    };
    let wrapper: Wrapper<'_> = parsed.map_err(|cause| document.error(text, &cause))?;
    if let Some(excess) = wrapper.tests.get(MOST_TESTS) {
        return Err(Error::too_many(
            path,
            document.line_of(excess.get()),
            MOST_TESTS,
            "tests",
        ));
    }
    let tests = wrapper.tests.iter().map(|raw| document.test(raw.get()));
    let details = wrapper
        .defaults
        .get("failure-details")
        .and_then(Value::as_str);
    Ok(Listing {
        tests: tests.collect::<Result<_>>()?,
        failure_details: details.map(String::from),
    })
}

impl Document<'_> {
    fn test(&self, part: &str) -> Result<ListedTest> {
        let keys = self.read(part)?;
        let values: HashMap<String, &RawValue> = self.read(part)?;
        let place_of = |part: &str| Place::line(self.path, self.line_of(part));
        let place_of_key = |key: &str| place_of(values.get(key).map_or(part, |value| value.get()));
        Ok(ListedTest {
            keys,
            place: place_of(part),
            place_of_setup: place_of_key("setup"),
            place_of_run: place_of_key("run"),
        })
    }

    fn read<'p, T: Deserialize<'p>>(&self, part: &'p str) -> Result<T> {
        serde_json::from_str(part).map_err(|cause| self.error(part, &cause))
    }

    /// `part` is a slice of the text.
    fn line_of(&self, part: &str) -> usize {
        self.lines
            .line_at(part.as_ptr().addr() - self.text.as_ptr().addr())
    }

    fn error(&self, part: &str, cause: &serde_json::Error) -> Error {
        let message = cause.to_string();
        let without_position = message
            .rsplit_once(" at line ")
            .map_or(&*message, |(start, _)| start);
        let line = self.line_of(part) + cause.line().saturating_sub(1);
        if cause.is_data() {
            return Error::at_line(self.path, line, without_position);
        }
        let message = format!("this is not valid JSON: {without_position}");
        Error::at_line(self.path, line, message)
    }
}

/// A number, perhaps in quotes.
fn amount<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    const LARGEST: f64 = 1e9;
    let number = match Value::deserialize(deserializer)? {
        Value::Null => return Ok(None),
        Value::String(text) if text.is_empty() => return Ok(None),
        Value::String(text) => text.trim().parse().ok(),
        other => other.as_f64(),
    };
    match number.filter(|number| (0.0..=LARGEST).contains(number)) {
        Some(number) => Ok(Some(number)),
        None => Err(de::Error::custom(
            "this must be a number from 0 to a billion",
        )),
    }
}

fn exit_code<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u8>, D::Error> {
    Option::deserialize(deserializer)
        .map_err(|_| de::Error::custom("this must be a whole number from 0 to 255"))
}

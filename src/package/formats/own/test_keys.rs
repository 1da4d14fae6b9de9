//! The keys of a `[[tests]]` table. Their doc comments are the descriptions in `judge schema problem`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_untagged::UntaggedEnumVisitor;
use toml::Spanned;

use crate::model::comparison::Matcher;
use crate::model::settings::tolerance_setting;
use crate::model::suite::Framework;
use crate::package::{ExpectedExit, SuiteCase};
use crate::support::quantities::Time;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TestTable {
    /// What reports call it; by default its number.
    pub name: Option<String>,
    /// The program's arguments. For a suite, the files of its tests and the framework's options.
    #[schemars(with = "Vec<String>")]
    pub args: Option<Spanned<Vec<String>>>,
    /// Its standard input: a text, or { file }.
    #[schemars(with = "Option<TextOr<InputTable>>")]
    pub stdin: Option<Spanned<TextOr<InputTable>>>,
    /// Files and folders that are copied into the run's folder, under their base names.
    #[schemars(with = "Vec<String>")]
    pub files: Vec<Spanned<String>>,
    /// A shell line to run in place of the program, in a copy of the built folder.
    #[schemars(with = "Option<String>")]
    pub command: Option<Spanned<String>>,
    /// What it must print: a text, or a table.
    #[schemars(with = "Option<TextOr<OutputTable>>")]
    pub stdout: Option<Spanned<TextOr<OutputTable>>>,
    /// The same for standard error.
    #[schemars(with = "Option<TextOr<OutputTable>>")]
    pub stderr: Option<Spanned<TextOr<OutputTable>>>,
    /// The same for each file that it must create, by its name.
    #[schemars(with = "BTreeMap<String, TextOr<OutputTable>>")]
    pub creates: BTreeMap<String, Spanned<TextOr<OutputTable>>>,
    /// The exit code that it must end with, or "any".
    pub exit: Option<ExitCode>,
    /// The framework whose unit tests this is. Each case gets a row.
    pub suite: Option<Framework>,
    /// The file or folder to which `command` writes JUnit XML. Each case gets a row.
    pub report: Option<String>,
    /// A suite's cases, where there is no reference to list them. `judge export` writes these.
    pub cases: Vec<CaseTable>,
    /// Also fail on a leak or a bad access.
    pub memory_check: bool,
    /// What it is worth; 1 by default.
    pub points: Option<f64>,
    /// Its points come on top of the full score.
    pub extra_credit: bool,
    /// Students see it in full.
    pub public: bool,
    /// Students read this when it fails, even if it is hidden.
    pub hint: Option<String>,
    /// In place of the problem's.
    pub time_limit: Option<Time>,
    /// In place of the problem's.
    pub compare: Option<Matcher>,
    /// In place of the problem's.
    pub ignore_case: Option<bool>,
    /// In place of the problem's.
    #[serde(deserialize_with = "tolerance_setting")]
    pub tolerance: Option<f64>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CaseTable {
    /// What reports call it.
    pub name: String,
    /// What the framework's own report calls it.
    pub id: String,
    /// The framework's arguments that run it alone.
    pub args: Option<Vec<String>>,
}

impl CaseTable {
    pub fn of(case: &SuiteCase) -> Self {
        Self {
            name: case.name.clone(),
            id: case.id.clone(),
            args: case.selection.clone(),
        }
    }

    /// It has yet to learn the name of its suite.
    pub fn to_case(&self) -> SuiteCase {
        SuiteCase {
            name: self.name.clone(),
            id: self.id.clone(),
            selection: self.args.clone(),
            suite: String::new(),
        }
    }
}

#[derive(JsonSchema)]
#[serde(untagged)]
pub enum TextOr<Table> {
    Text(String),
    Table(Table),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct InputTable {
    pub file: String,
}

/// It has one of the keys from `file` to `regex`.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct OutputTable {
    /// A file that holds the text.
    pub file: Option<String>,
    /// The text is what the reference solution writes there.
    pub reference: bool,
    /// The output has these tokens, with any white space between them.
    pub tokens: Option<Tokens>,
    /// The output has these lines.
    pub lines: Option<String>,
    /// The output has these bytes.
    pub exact: Option<String>,
    /// The output's last tokens are these, so a prompt may come first.
    pub ending: Option<Tokens>,
    /// The numbers in the output are these, in order, whatever text lies round them.
    pub numbers: Option<Tokens>,
    /// These whole tokens appear in a row.
    pub contains: Option<Tokens>,
    /// This regular expression is found.
    pub regex: Option<String>,
    /// How to compare with `file` or `reference`.
    pub compare: Option<Matcher>,
    /// Upper and lower case count as the same.
    pub ignore_case: Option<bool>,
    /// Numbers match within this absolute or relative error.
    #[serde(deserialize_with = "tolerance_setting")]
    pub tolerance: Option<f64>,
}

/// A text, a number, or a list of those.
#[derive(JsonSchema)]
pub struct Tokens(#[schemars(with = "serde_json::Value")] pub String);

/// A number from 0 to 255, or "any".
#[derive(Clone, Copy, JsonSchema)]
pub struct ExitCode(#[schemars(with = "serde_json::Value")] pub ExpectedExit);

impl<'de, Table: Deserialize<'de>> Deserialize<'de> for TextOr<Table> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .expecting("a text in quotes, or a table such as { file = \"1.txt\" }")
            .string(|text| Ok(Self::Text(text.to_owned())))
            .map(|table| table.deserialize().map(Self::Table))
            .deserialize(deserializer)
    }
}

impl<'de> Deserialize<'de> for Tokens {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .expecting("a text in quotes, a number or a list of those")
            .string(|text| Ok(Self(text.to_owned())))
            .i64(|number| Ok(Self(number.to_string())))
            .f64(|number| Ok(Self(format!("{number:?}"))))
            .seq(|list| {
                let items: Vec<Self> = list.deserialize()?;
                let texts: Vec<String> = items.into_iter().map(|item| item.0).collect();
                Ok(Self(texts.join(" ")))
            })
            .deserialize(deserializer)
    }
}

impl<'de> Deserialize<'de> for ExitCode {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let exit = match toml::Value::deserialize(deserializer)? {
            toml::Value::Integer(code) => u8::try_from(code).ok().map(ExpectedExit::Stated),
            toml::Value::String(word) if word == "any" => Some(ExpectedExit::Any),
            _ => None,
        };
        let complaint = "`exit` is a number from 0 to 255, or \"any\"";
        exit.map(Self).ok_or_else(|| de::Error::custom(complaint))
    }
}

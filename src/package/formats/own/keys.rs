//! The keys of `problem.toml`. Their doc comments are the descriptions in `judge schema problem`.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::de::value::MapAccessDeserializer;
use serde::{Deserialize, Deserializer, de};
use toml::Spanned;

use super::test_keys::TestTable;
use crate::model::settings::settings_file;
use crate::package::Convention;
use crate::support::quantities::Time;

settings_file! {
    /// One problem. Paths start from this file's folder, and tests lie in `tests/`.
    #[schemars(title = "problem.toml")]
    pub struct ProblemFile {
        /// The name shown to people.
        pub title: Option<String>,
        /// Patterns for the tests that contestants may see; by default those named sample, example
        /// or public.
        #[schemars(with = "Option<Vec<String>>")]
        pub samples: Option<Vec<Spanned<String>>>,
        /// Takes the reference, validator, generators and shrinker of a built-in problem.
        #[schemars(with = "Option<String>")]
        pub native: Option<Spanned<String>>,
        /// A right solution, which gives the answers that are missing.
        #[schemars(with = "Option<String>")]
        pub reference: Option<Spanned<String>>,
        /// Reads an input and exits with 0 or 42 if it is valid.
        #[schemars(with = "Option<PathOrTable>")]
        pub validator: Option<Spanned<PathOrTable>>,
        /// Judges the output, in place of `compare`.
        #[schemars(with = "Option<PathOrTable>")]
        pub checker: Option<Spanned<PathOrTable>>,
        /// Talks with the submission.
        #[schemars(with = "Option<PathOrTable>")]
        pub interactor: Option<Spanned<PathOrTable>>,
        /// CPU time for one run of any of the problem's own programs.
        pub tool_time_limit: Option<Time>,
        /// Programs that print an input, by name. One that no `command` names is run as
        /// `GENERATOR SEED SIZE ARGS`.
        #[schemars(with = "BTreeMap<String, PathOrTable>")]
        pub generators: BTreeMap<String, Spanned<PathOrTable>>,
        /// Tests that are generated, not stored.
        #[schemars(with = "Vec<RecipeTable>")]
        pub recipes: Vec<Spanned<RecipeTable>>,
        /// Parts of the score, in the order in which they are run. With none it is all or nothing.
        #[schemars(with = "Vec<GroupTable>")]
        pub groups: Vec<Spanned<GroupTable>>,
        /// What each of the problem's submissions should earn, by its path such as
        /// `partially_accepted/brute.py`.
        #[schemars(with = "BTreeMap<String, SubmissionTable>")]
        pub submissions: BTreeMap<String, Spanned<SubmissionTable>>,
        /// Tests that are written out here, each with what it runs and expects.
        #[schemars(with = "Vec<TestTable>")]
        pub tests: Vec<Spanned<TestTable>>,
        /// The ids of the languages that earn a grade; by default all.
        #[schemars(with = "Option<Vec<String>>")]
        pub languages: Option<Spanned<Vec<String>>>,
        /// The files that a student must hand in.
        #[schemars(with = "Vec<String>")]
        pub submit: Vec<Spanned<String>>,
        /// A folder that is laid over the student's files, for the build and for every run.
        #[schemars(with = "Option<String>")]
        pub provide: Option<Spanned<String>>,
        /// The file to start from: a provided one, or the student's.
        #[schemars(with = "Option<String>")]
        pub entry: Option<Spanned<String>>,
        /// Added to the language's own flags.
        #[schemars(with = "Option<Vec<String>>")]
        pub flags: Option<Spanned<Vec<String>>>,
        /// A shell line that builds a submission, in place of the language's command.
        #[schemars(with = "Option<String>")]
        pub build: Option<Spanned<String>>,
        /// What to start in a copy of the built folder, as in ["./wgrep"].
        #[schemars(with = "Option<Vec<String>>")]
        pub run: Option<Spanned<Vec<String>>>,
    }
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ToolTable {
    /// A source file, a folder of sources or an executable.
    pub path: String,
    /// How a checker, interactor or validator is called, and what its exit code means.
    #[serde(default)]
    pub convention: Convention,
    /// Arguments to add.
    #[serde(default)]
    pub args: Vec<String>,
    /// A language's id, if the extension does not tell it.
    pub language: Option<String>,
    /// For a generator: the largest SIZE that it takes; 100 by default.
    pub max_size: Option<NonZeroU32>,
    /// For a generator: what its inputs are like.
    pub about: Option<String>,
}

#[derive(JsonSchema)]
#[serde(untagged)]
pub enum PathOrTable {
    Path(String),
    Table(ToolTable),
}

/// Written out, because an untagged enum would hide which key is wrong.
impl<'de> Deserialize<'de> for PathOrTable {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> de::Visitor<'de> for Either {
            type Value = PathOrTable;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("a path, or a table with `path`")
            }

            fn visit_str<E>(self, path: &str) -> Result<Self::Value, E> {
                Ok(PathOrTable::Path(path.into()))
            }

            fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
                ToolTable::deserialize(MapAccessDeserializer::new(map)).map(PathOrTable::Table)
            }
        }
        deserializer.deserialize_any(Either)
    }
}

impl PathOrTable {
    /// A path by itself is short for a table with only `path`.
    pub fn to_table(&self) -> ToolTable {
        match self {
            Self::Path(path) => ToolTable {
                path: path.clone(),
                ..ToolTable::default()
            },
            Self::Table(table) => table.clone(),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RecipeTable {
    /// The test's name, as in `large/random-1`.
    pub name: String,
    /// A generator's name and all its arguments, as in `gen -n {1..10} {seed}`.
    pub command: Option<String>,
    /// In place of `command`: the name of a family, or of a shape of `input.spec`.
    pub generator: Option<String>,
    #[serde(default)]
    pub seed: u64,
    /// Makes so many tests, NAME-1, NAME-2 and so on, each with the next seed. With 0, the command
    /// serves only `stress` and `harden`.
    pub count: Option<u32>,
    /// The generator's largest by default.
    pub size: Option<NonZeroU32>,
    /// The input's SHA-256, or its start; judging stops if the input differs.
    pub sha256: Option<String>,
    /// What fields of `input.spec` are to be, as in `{ n = 5, m = "n - 1", w = "1..9" }`.
    #[serde(default)]
    pub fields: BTreeMap<String, FieldValue>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "an integer, or a word, an expression or a range in quotes"
)]
pub enum FieldValue {
    Integer(i64),
    Text(String),
}

impl FieldValue {
    pub fn spelling(&self) -> String {
        match self {
            Self::Integer(integer) => integer.to_string(),
            Self::Text(text) => text.clone(),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GroupTable {
    pub name: String,
    #[serde(default)]
    pub points: f64,
    /// Patterns for its tests; by default those in the folder of its name.
    pub tests: Option<Vec<String>>,
    /// Earlier groups whose tests count for this one too.
    #[serde(default)]
    pub include: Vec<String>,
    /// Earlier groups that must pass first.
    #[serde(default)]
    pub depends_on: Vec<String>,
    #[serde(default)]
    pub scoring: Scoring,
    /// Arguments for the validator on this group's tests.
    #[serde(default)]
    pub validator_args: Vec<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    /// The points need every test.
    #[default]
    All,
    /// Each test earns its share.
    Each,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SubmissionTable {
    /// Its points, or the least and the most that it may earn.
    pub score: Option<ExpectedScore>,
    /// Its verdict in each of these groups, such as "AC", "TLE", "WA or RE", or "rejected" for any
    /// failure.
    #[serde(default)]
    pub groups: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a number, or two in brackets such as [20, 50]")]
pub enum ExpectedScore {
    Exactly(f64),
    Between([f64; 2]),
}

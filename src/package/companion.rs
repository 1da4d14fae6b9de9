//! A problem as the browser extension Competitive Companion sends it, and as the editor plug-in cph
//! saves it. Either becomes a folder with a `problem.toml`.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use super::formats::OWN_FILE_NAME;
use crate::model::settings::parse_file_name;
use crate::support::error::{Error, Result};
use crate::support::quantities::{MIB, Size, Time};
use crate::support::{files, text};

/// Of the JSON for one problem.
pub const LARGEST: Size = Size(16 * MIB);
const MOST_TESTS: usize = 1000;
const LONGEST_NAME: usize = 48;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SentProblem {
    pub name: String,
    tests: Vec<SentTest>,
    #[serde(default)]
    url: String,
    #[serde(default)]
    pub interactive: bool,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In megabytes.
    memory_limit: Option<f64>,
    input: Option<Stream>,
    output: Option<Stream>,
    /// The problems of one contest share it.
    pub batch: Option<Batch>,
    /// From cph: where the source lay when it was saved.
    pub src_path: Option<PathBuf>,
    /// From cph.
    pub custom_checker_path: Option<String>,
}

#[derive(Deserialize)]
struct SentTest {
    input: String,
    /// A test that was added by hand in cph may have none.
    output: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    #[serde(rename = "type")]
    kind: String,
    file_name: Option<String>,
}

#[derive(Deserialize)]
pub struct Batch {
    pub id: String,
    pub size: usize,
}

impl SentProblem {
    /// The error says what is wrong with it.
    pub fn parse(json: &str) -> Result<Self, String> {
        let problem: Self = serde_json::from_str(json).map_err(|error| error.to_string())?;
        if problem.tests.len() > MOST_TESTS {
            return Err(format!("it has more than {MOST_TESTS} tests"));
        }
        Ok(problem)
    }

    /// Reads a file of cph's. There an empty output means that none has been typed.
    pub fn read(path: &Path) -> Result<Self> {
        let mut problem =
            Self::parse(&text::read_text_within(path, LARGEST)?).map_err(|cause| {
                let error = Error::in_file(
                    path,
                    format!("this is not a problem as cph saves it: {cause}"),
                );
                error.with_help("save its tests again in the editor")
            })?;
        for test in &mut problem.tests {
            test.output.take_if(|output| output.trim().is_empty());
        }
        problem
            .tests
            .retain(|test| test.output.is_some() || !test.input.is_empty());
        Ok(problem)
    }

    pub fn test_count(&self) -> usize {
        self.tests.len()
    }

    /// Its name as one safe word: `a-theatre-square` for "A. Theatre Square".
    pub fn folder_name(&self) -> String {
        let name = String::from_iter(self.name.nfc()).to_lowercase();
        let words = name.split(|character: char| !character.is_alphanumeric());
        let joined = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
        let start = String::from_iter(joined.chars().take(LONGEST_NAME));
        match start.trim_end_matches('-') {
            "" => "problem".to_owned(),
            name => name.to_owned(),
        }
    }

    pub fn time_limit(&self) -> Option<Time> {
        Time::from_seconds(self.time_limit? / 1000.0).ok()
    }

    pub fn memory_limit(&self) -> Option<Size> {
        Size::from_bytes(self.memory_limit? * MIB as f64).ok()
    }

    /// What its folder cannot say, and its user has to know.
    pub fn caveats(&self) -> Vec<&'static str> {
        let mut caveats = Vec::new();
        if self.interactive {
            caveats.push("it is interactive, so its samples are saved without answers; --interactor judges it");
        }
        if self.tests.is_empty() {
            caveats.push("it came with no sample; add tests/1.in and tests/1.ans");
        }
        if self.time_limit().is_none() || self.memory_limit().is_none() {
            caveats.push(
                "it came without a usable time or memory limit, so the default holds for that",
            );
        }
        let mut streams = self.input.iter().chain(&self.output);
        if streams.any(|stream| !stream.is_standard() && stream.plain_file_name().is_none()) {
            caveats.push(
                "it names no plain file for its input or output, so the standard streams are used",
            );
        }
        caveats
    }

    /// Whether this problem has been saved in `folder`, whatever has been changed there since.
    pub fn lies_in(&self, folder: &Path) -> bool {
        let Ok(settings) = text::read_text(&folder.join(OWN_FILE_NAME)) else {
            return false;
        };
        let has_line = |wanted: &str| settings.lines().any(|line| line == wanted);
        self.heading().lines().all(has_line)
    }

    /// `folder` is new, so nothing is overwritten.
    pub fn write_to(&self, folder: &Path) -> Result<()> {
        for (number, test) in (1..).zip(&self.tests) {
            let input = folder.join(format!("tests/sample-{number}.in"));
            files::write(&input, with_final_newline(&test.input))?;
            // One right dialogue is no answer that others could be held to.
            if let Some(output) = test.output.as_ref().filter(|_| !self.interactive) {
                files::write(&input.with_extension("ans"), with_final_newline(output))?;
            }
        }
        files::write(&folder.join(OWN_FILE_NAME), self.settings())
    }

    /// The lines that tell it from another problem of the same name.
    fn heading(&self) -> String {
        let mut heading = String::new();
        if !self.url.is_empty() {
            heading += &format!("# {}\n", text::quote(self.url.as_bytes(), 500));
        }
        let title = text::quote(self.name.as_bytes(), 200);
        heading + &format!("title = {}\n", toml::Value::from(title))
    }

    fn settings(&self) -> String {
        let mut settings = self.heading() + "format = 1\n";
        if let Some(Time(limit)) = self.time_limit() {
            settings += &format!("time_limit = \"{}s\"\n", limit.as_millis() as f64 / 1000.0);
        }
        if let Some(Size(limit)) = self.memory_limit() {
            settings += &format!("memory_limit = \"{}M\"\n", limit.div_ceil(MIB));
        }
        for (key, stream) in [("input_file", &self.input), ("output_file", &self.output)] {
            if let Some(name) = stream.as_ref().and_then(Stream::plain_file_name) {
                settings += &format!("{key} = {}\n", toml::Value::from(name));
            }
        }
        settings
    }
}

impl Stream {
    fn is_standard(&self) -> bool {
        matches!(self.kind.as_str(), "stdin" | "stdout")
    }

    fn plain_file_name(&self) -> Option<String> {
        let name = self.file_name.as_ref().filter(|_| self.kind == "file")?;
        parse_file_name(name).ok()
    }
}

fn with_final_newline(text: &str) -> String {
    if text.is_empty() || text.ends_with('\n') {
        return text.to_owned();
    }
    format!("{text}\n")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::package::ProblemFile;

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn any_texts_and_limits_give_a_plain_name_and_settings_that_load(
            name in r#"[a-zÉ界./\\\x00\n"'# -]{0,80}"#,
            time in prop_oneof![any::<f64>(), 0.0..5000.0],
            memory in prop_oneof![any::<f64>(), 0.0..5000.0],
        ) {
            let sent = json!({
                "name": name, "url": name, "tests": [], "timeLimit": time, "memoryLimit": memory,
                "input": {"type": "file", "fileName": name},
            });
            let problem = SentProblem::parse(&sent.to_string()).unwrap();
            let folder = problem.folder_name();
            prop_assert!(folder.starts_with(char::is_alphanumeric) && folder.len() < 200);
            prop_assert!(!folder.contains(['/', '.', '\0']));
            let settings: ProblemFile = toml::from_str(&problem.settings()).unwrap();
            prop_assert_eq!(settings.settings().time_limit, problem.time_limit());
        }
    }
}

//! The tests of GitHub Classroom and of Classroom 50: shell lines that run one after another in the
//! student's folder.

mod keys;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use self::keys::{Kind, ListedTest, TestKeys};
use super::{HeldTests, template};
use crate::build::{self, Download};
use crate::model::command::Shell;
use crate::model::comparison::{Comparison, Matcher};
use crate::model::content::Content;
use crate::model::finding::{Code, Finding};
use crate::model::invocation::Channel;
use crate::model::settings::Settings;
use crate::model::suite::Framework;
use crate::package::formats::foreign;
use crate::package::formats::scenario_parts::{as_written, can_be_an_argument};
use crate::package::{
    DeclaredCommand, DeclaredTest, ExpectedExit, ExpectedOutput, Input, Scenario, Suite,
    SuiteRunner, TestRules,
};
use crate::support::error::{Error, Place, Placed, Result};
use crate::support::quantities::{MIB, Size, Time};
use crate::support::{files, text};

const GITHUB_FILES: [&str; 2] = [".github/classroom/autograding.json", "autograding.json"];
const CLASSROOM_50_FILE: &str = "tests.json";
const LARGEST_FILE: Size = Size(2 * MIB);
/// A line may start a compiler.
const MEMORY_LIMIT: Size = Size(2048 * MIB);
const GITHUB_TIMEOUT: Duration = Duration::from_mins(1);
const CLASSROOM_50_TIMEOUT: Duration = Duration::from_secs(10);
const LONGEST_TIMEOUT: Duration = Duration::from_hours(24);

struct Reader<'a> {
    root: &'a Path,
    /// The files that hold an input or an answer.
    fixtures: Vec<PathBuf>,
    /// Those of the tests so far.
    downloads: Vec<Placed<Download>>,
    findings: Vec<Finding>,
}

pub fn file_in(root: &Path) -> Option<PathBuf> {
    let mut of_github = GITHUB_FILES.iter().map(|name| root.join(name));
    of_github.find(|path| path.is_file()).or_else(|| {
        // Other tools keep a file of this name too.
        let path = root.join(CLASSROOM_50_FILE);
        let keys = foreign::keys_of(&path);
        let has = |wanted: &&str| keys.iter().any(|key| key == wanted);
        ["name", "type", "run"].iter().all(has).then_some(path)
    })
}

pub fn load(root: &Path, file: &Path) -> Result<HeldTests> {
    let listing = keys::parse(file, &text::read_text_within(file, LARGEST_FILE)?)?;
    if listing.tests.is_empty() {
        return Err(Error::in_file(file, "lists no tests"));
    }
    let has_points = listing
        .tests
        .iter()
        .any(|listed| listed.keys.points > Some(0.0));
    let mut reader = Reader {
        root,
        fixtures: Vec::new(),
        downloads: Vec::new(),
        findings: Vec::new(),
    };
    let mut names = HashSet::new();
    let mut tests = Vec::new();
    for (number, listed) in (1..).zip(&listing.tests) {
        let keys = &listed.keys;
        let mut test = reader
            .test(listed)
            .map_err(|error| error.at(listed.place.clone()))?;
        // GitHub lets tests share a name, or have none.
        while test.name.is_empty() || !names.insert(test.name.clone()) {
            test.name = format!("{} ({number})", test.name).trim().to_owned();
        }
        test.rules.points = if has_points {
            keys.points.unwrap_or_default()
        } else {
            1.0
        };
        let details = keys
            .failure_details
            .as_ref()
            .or(listing.failure_details.as_ref());
        test.is_sample = details.is_none_or(|details| details == "full");
        tests.push(test);
    }

    let mut held = HeldTests {
        file: file.to_owned(),
        tests,
        has_points: true,
        defaults: Settings {
            memory_limit: Some(MEMORY_LIMIT),
            ..Settings::default()
        },
        // Any file may be of use to some line.
        used_files: files::children(root)?,
        findings: reader.findings,
        ..HeldTests::default()
    };
    template::add_files(root, &reader.fixtures, &mut held)?;
    Ok(held)
}

impl Reader<'_> {
    fn test(&mut self, listed: &ListedTest) -> Result<DeclaredTest> {
        let keys = &listed.keys;
        if keys.run.trim().is_empty() {
            return Err(Error::input("this test has nothing to `run`"));
        }
        let setup = keys.setup.as_deref().filter(|line| !line.trim().is_empty());
        let command = DeclaredCommand {
            setup: setup
                .map(|line| self.offline(line, &listed.place_of_setup))
                .transpose()?,
            line: self.offline(&keys.run, &listed.place_of_run)?,
            shell: Shell::Sh,
            shown: None,
        };
        let mut scenario = Scenario {
            command: Some(command),
            time_limit: Some(keys.time_limit()),
            shares_folder: true,
            downloads: self.downloads.clone(),
            ..Scenario::at(listed.place.clone())
        };
        let input = self.text_or_file(&keys.input, &keys.input_file)?;
        let expected = self.text_or_file(&keys.output, &keys.expected_file)?;
        let is_compared = match keys.kind {
            None => !input.is_empty() || !expected.is_empty(),
            Some(kind) => kind == Kind::Io,
        };
        let comparison = keys.comparison()?;
        if is_compared {
            let output = ExpectedOutput {
                text: Some(as_written(&keys.answer(&expected, &comparison))),
                settings: Settings::default(),
                place: listed.place.clone(),
            };
            scenario.outputs.insert(Channel::Stdout, output);
        }
        match keys.kind {
            None => {}
            Some(Kind::Run) => {
                scenario.exit = keys.exit_code.map(ExpectedExit::Stated).unwrap_or_default()
            }
            Some(Kind::Io) => scenario.exit = ExpectedExit::Any,
            Some(Kind::Python) => {
                scenario.exit = ExpectedExit::Any;
                scenario.suite = Some(Suite {
                    runner: SuiteRunner::Started(Framework::Pytest),
                    files: Vec::new(),
                    is_counted: true,
                    listed_cases: Vec::new(),
                });
            }
        }
        Ok(DeclaredTest {
            name: text::escape(keys.name.trim()),
            input: Input::Written(as_written(&input)),
            answer: None,
            is_sample: true,
            rules: TestRules {
                comparison: Some(comparison),
                scenario: Some(Arc::new(scenario)),
                ..TestRules::default()
            },
        })
    }

    /// The line without its downloads, which are noted.
    fn offline(&mut self, line: &str, place: &Place) -> Result<Placed<String>> {
        if !can_be_an_argument(line) {
            return Err(Error::input("this test has a line that no shell could run"));
        }
        let (rest, downloads) = build::without_downloads(line);
        if !downloads.is_empty() {
            let message = "this line needs the network, which no run has";
            let help = "install what it fetches on this machine; where that cannot be confirmed, a \
                        submission that fails gets no grade";
            let finding = Finding::in_place(Code::NeedsNetwork, place, message);
            self.findings.push(finding.with_help(help));
        }
        for download in downloads {
            if self.downloads.iter().all(|known| known.value != download) {
                self.downloads.push(Placed {
                    value: download,
                    place: place.clone(),
                });
            }
        }
        Ok(Placed {
            value: rest,
            place: place.clone(),
        })
    }

    fn text_or_file(&mut self, text: &Option<String>, file: &Option<String>) -> Result<String> {
        let Some(name) = file.as_ref().filter(|name| !name.is_empty()) else {
            return Ok(text.clone().unwrap_or_default());
        };
        let path = self.root.join(name);
        let content = Content::of_file(&path).verbatim().bytes()?;
        self.fixtures.push(path);
        Ok(text::decode(&content).text.replace("\r\n", "\n"))
    }
}

impl TestKeys {
    fn is_of_github(&self) -> bool {
        self.kind.is_none()
    }

    /// GitHub counts in minutes, and Classroom 50 in seconds. Both take 0 for the default.
    fn time_limit(&self) -> Time {
        let (unit, default) = if self.is_of_github() {
            (Duration::from_mins(1), GITHUB_TIMEOUT)
        } else {
            (Duration::from_secs(1), CLASSROOM_50_TIMEOUT)
        };
        match self.timeout {
            Some(amount) if amount > 0.0 => Time(unit.mul_f64(amount).min(LONGEST_TIMEOUT)),
            _ => Time(default),
        }
    }

    /// What `comparison` is to look for, if the test expects this text.
    fn answer(&self, expected: &str, comparison: &Comparison) -> String {
        let expected = expected.replace("\r\n", "\n");
        match comparison.matcher {
            // GitHub's `^` and `$` are those of the whole output.
            Matcher::Regex if self.is_of_github() => format!("(?-m){expected}"),
            Matcher::Regex => expected,
            _ if comparison.trims => expected.trim_ascii().to_owned(),
            _ => expected,
        }
    }

    fn comparison(&self) -> Result<Comparison> {
        let matcher = match self.comparison.as_deref() {
            Some("exact") => Matcher::Exact,
            Some("regex") => Matcher::Regex,
            Some("included" | "") | None => Matcher::Substring,
            Some(other) => {
                let error = Error::input(format!("unknown comparison `{other}`"));
                return Err(error.suggest(other, ["included", "exact", "regex"]));
            }
        };
        Ok(Comparison {
            trims: self.is_of_github() || matcher == Matcher::Exact,
            ..Comparison::by(matcher)
        })
    }
}

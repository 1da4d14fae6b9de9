//! Loads a Polygon package from its `problem.xml`.

mod cases;
mod groups;
mod programs;
mod xml;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::xml::Element;
use crate::build::BuildRules;
use crate::model::finding::{Code, Finding};
use crate::model::scoring::CheckerScoring;
use crate::model::settings::Settings;
use crate::package::{Package, TestRules};
use crate::support::error::Result;
use crate::support::files;
use crate::support::quantities::{Size, Time};
use crate::support::text;

pub const FILE_NAME: &str = "problem.xml";
/// The one testset that is judged.
const TESTSET: &str = "tests";
pub const HOW_TESTS_LIE: &str =
    "only the tests that problem.xml lists in the testset `tests` count";
/// These hold examples for the statement, and the tests of the checker and the validator.
const FOLDERS_WITHOUT_TESTS: [&str; 6] = [
    "files",
    "scripts",
    "solutions",
    "statements",
    "statement-sections",
    "stresses",
];

struct Reader<'a> {
    root: &'a Path,
    /// The `<problem>` element.
    top: Element<'a>,
    /// These let the package's own programs include `testlib.h`.
    tool_build_rules: Arc<BuildRules>,
    checker_scoring: CheckerScoring,
}

pub fn load(root: &Path) -> Result<Package> {
    let settings_file = root.join(FILE_NAME);
    let content = text::read_text(&settings_file)?;
    let document = xml::parse(&content, &settings_file)?;
    let top = Element::top_of(&document, root);
    let reader = Reader {
        root,
        top,
        tool_build_rules: Arc::new(programs::tool_build_rules(top)?),
        checker_scoring: checker_scoring(top),
    };

    let checkers = reader.tools("assets/checker")?;
    let protocol = reader.protocol()?;
    let validators = reader.tools("assets/validators/validator")?;
    let solutions = reader.solutions()?;
    let judging = top.child("judging")?;
    let testset = testset_of(judging)?;
    let settings = settings_of(judging, testset)?;
    let scored = groups::arrange(testset, reader.listed_tests(testset)?)?;
    let mut findings = solutions.findings;
    findings.extend(other_testsets(judging, &settings_file));
    Ok(Package {
        id: top.attribute("short-name").unwrap_or_default().to_owned(),
        title: reader.title().unwrap_or_default().to_owned(),
        settings_file,
        statement: reader.statement(),
        settings,
        tests: scored.tests,
        scoring: scored.scoring,
        has_points: scored.has_points,
        checkers,
        protocol,
        validators,
        reference: solutions.reference,
        submissions: solutions.submissions,
        default_rules: reader.default_rules(),
        findings,
        other_files: FOLDERS_WITHOUT_TESTS.map(|name| root.join(name)).to_vec(),
        ..Package::default()
    })
}

impl Reader<'_> {
    /// A percentage means the same for a test from elsewhere. Points do not.
    fn default_rules(&self) -> TestRules {
        let mut rules = TestRules::default();
        if self.checker_scoring == CheckerScoring::OptionalPercent {
            rules.checker_scoring = self.checker_scoring;
        }
        rules
    }

    /// The English name, else the first.
    fn title(&self) -> Option<&str> {
        let names = self.top.all("names/name");
        let english = names.iter().find(|name| name.has("language", "english"));
        english.or(names.first())?.attribute("value")
    }

    /// The English statement in TeX, else the first in TeX.
    fn statement(&self) -> Option<PathBuf> {
        let mut paths = Vec::new();
        for statement in self.top.all("statements/statement") {
            if let Ok(path) = statement.path()
                && files::extension_of(&path) == "tex"
                && path.is_file()
            {
                paths.push(path);
            }
        }
        let english = paths
            .iter()
            .find(|path| path.to_string_lossy().contains("english"));
        english.or(paths.first()).cloned()
    }
}

fn checker_scoring(top: Element<'_>) -> CheckerScoring {
    let says_percent =
        |judging: &Element<'_>| judging.has("treat-points-from-checker-as-percent", "true");
    if top.all("judging").iter().any(says_percent) {
        CheckerScoring::OptionalPercent
    } else {
        CheckerScoring::OptionalPoints
    }
}

/// Their tests may have no files yet, by which they would be noticed.
fn other_testsets(judging: Element<'_>, settings_file: &Path) -> Option<Finding> {
    let is_left_out = |testset: &Element<'_>| {
        !testset.has("name", TESTSET) && !testset.all("tests/test").is_empty()
    };
    let testset = judging.all("testset").into_iter().find(is_left_out)?;
    let name = text::quote(testset.attribute("name").unwrap_or_default().as_bytes(), 40);
    let message = format!("the testset `{name}` is not judged");
    Some(Finding::new(Code::UnusedTest, settings_file, message).with_help(HOW_TESTS_LIE))
}

fn testset_of(judging: Element<'_>) -> Result<Element<'_>> {
    if judging
        .attribute("run-count")
        .is_some_and(|count| count != "1")
    {
        return Err(judging.error("has a `run-count` above 1, which judge cannot honour"));
    }
    let testsets = judging.all("testset");
    let testset = testsets
        .into_iter()
        .find(|testset| testset.has("name", TESTSET));
    testset.ok_or_else(|| judging.error(format!("has no <testset> named `{TESTSET}`")))
}

fn settings_of(judging: Element<'_>, testset: Element<'_>) -> Result<Settings> {
    let time_limit = testset.child("time-limit")?;
    let memory_limit = testset.child("memory-limit")?;
    Ok(Settings {
        input_file: file_for_stream(judging, "input-file")?,
        output_file: file_for_stream(judging, "output-file")?,
        time_limit: Some(time_in(time_limit)?),
        memory_limit: Some(size_in(memory_limit)?),
        ..Settings::default()
    })
}

/// The file that takes the place of a standard stream, if one does.
fn file_for_stream(judging: Element<'_>, attribute: &str) -> Result<Option<String>> {
    match judging.attribute(attribute) {
        Some("" | "stdin" | "stdout") => Ok(None),
        _ => judging.file_name(attribute),
    }
}

fn time_in(element: Element<'_>) -> Result<Time> {
    let milliseconds = element.number()?;
    Time::from_seconds(milliseconds / 1000.0).map_err(|cause| element.error(cause))
}

fn size_in(element: Element<'_>) -> Result<Size> {
    let bytes = element.number()?;
    Size::from_bytes(bytes).map_err(|cause| element.error(cause))
}

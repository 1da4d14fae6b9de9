//! Loads a Polygon package from its `problem.xml`.

mod cases;
mod groups;
mod programs;
mod xml;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::xml::Element;
use crate::build::BuildRules;
use crate::model::settings::Settings;
use crate::package::Package;
use crate::support::error::Result;
use crate::support::files;
use crate::support::quantities::{Size, Time};
use crate::support::text;

pub const FILE_NAME: &str = "problem.xml";
/// The one testset that is judged.
const TESTSET: &str = "tests";

struct Reader<'a> {
    root: &'a Path,
    /// The `<problem>` element.
    top: Element<'a>,
    /// These let the package's own programs include `testlib.h`.
    tool_build_rules: Arc<BuildRules>,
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
    };

    let checkers = reader.tools("assets/checker")?;
    let protocol = reader.protocol()?;
    let validators = reader.tools("assets/validators/validator")?;
    let solutions = reader.solutions()?;
    let judging = top.child("judging")?;
    let testset = testset_of(judging)?;
    let settings = settings_of(judging, testset)?;
    let scored = groups::arrange(testset, reader.listed_tests(testset)?)?;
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
        findings: solutions.findings,
        ..Package::default()
    })
}

impl Reader<'_> {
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

//! The tools and the solutions of a Polygon package.

use std::path::Path;
use std::sync::Arc;

use super::xml::Element;
use super::{FILE_NAME, Reader};
use crate::build::{BuildRules, Source};
use crate::model::finding::{Code, Finding};
use crate::model::protocol::Protocol;
use crate::model::verdict::Verdict::{self, *};
use crate::package::expectation::FAILURES;
use crate::package::{Convention, Expectation, JurySubmission, Tool};
use crate::support::error::Result;
use crate::support::files;

#[derive(Default)]
pub struct Solutions {
    pub submissions: Vec<JurySubmission>,
    pub reference: Option<Source>,
    pub findings: Vec<Finding>,
}

/// Offers the headers among the package's resources to its tools.
pub fn tool_build_rules(top: Element<'_>) -> Result<BuildRules> {
    let mut headers = Vec::new();
    for resource in top.all("files/resources/file") {
        let path = resource.path()?;
        let assets = resource.all("assets/asset");
        if assets.iter().any(|asset| asset.has("name", "solution")) {
            let message = "is a grader to build into each solution, which judge cannot honour";
            return Err(resource.error(message));
        }
        if files::extension_of(&path).starts_with('h') && path.is_file() {
            headers.push(path);
        }
    }
    Ok(BuildRules {
        headers,
        ..BuildRules::default()
    })
}

impl Reader<'_> {
    /// The programs at a path such as `assets/checker`.
    pub(super) fn tools(&self, path: &str) -> Result<Vec<Tool>> {
        let mut tools = Vec::new();
        for element in self.top.all(path) {
            let source = Source {
                is_tool: true,
                ..source_of(element)?.with_rules(&self.tool_build_rules)
            };
            tools.push(Tool::new(source, Convention::Testlib));
        }
        Ok(tools)
    }

    pub(super) fn protocol(&self) -> Result<Protocol<Tool>> {
        match self.tools("assets/interactor")?.pop() {
            Some(interactor) => Ok(Protocol::Interactive(interactor)),
            None => Ok(Protocol::Batch),
        }
    }

    /// The generator that a test's command starts with. Extensions do not count.
    pub(super) fn generator(&self, name: &str) -> Result<Option<Source>> {
        let stem = files::stem_of(Path::new(name));
        let programs = self.tools("files/executables/executable")?;
        let mut sources = programs.into_iter().map(|program| program.source);
        Ok(sources.find(|source| files::stem_of(&source.path) == stem))
    }

    pub(super) fn solutions(&self) -> Result<Solutions> {
        let mut solutions = Solutions::default();
        for solution in self.top.all("assets/solutions/solution") {
            let tag = solution.attribute("tag").unwrap_or_default();
            let source = source_of(solution)?;
            if tag == "do-not-run" {
                continue;
            }
            if tag == "main" {
                solutions.reference = Some(source.clone());
            }
            let expectation = match verdicts_of_tag(tag) {
                Some(verdicts) => Expectation::one_of(verdicts),
                None => {
                    solutions.findings.push(self.unknown_tag(tag));
                    Expectation::anything()
                }
            };
            solutions.submissions.push(JurySubmission {
                name: files::relative(&source.path, self.root),
                source,
                expectation,
            });
        }
        Ok(solutions)
    }

    fn unknown_tag(&self, tag: &str) -> Finding {
        let message = format!("the unknown tag `{tag}` is taken to allow any verdict");
        Finding::new(Code::PackageDeviation, &self.root.join(FILE_NAME), message)
    }
}

/// The extension tells the language, except for which Python or which C++ it is.
fn source_of(program: Element<'_>) -> Result<Source> {
    let element = program.child("source")?;
    let source_type = element.attribute("type").unwrap_or_default();
    let build_rules = Arc::new(BuildRules {
        prefers_pypy: source_type.contains("pypy"),
        wants_newest_standard: source_type.ends_with("++23"),
        ..BuildRules::default()
    });
    let mut source = Source::at(element.path()?).with_rules(&build_rules);
    if source_type.starts_with("python.2") || source_type.starts_with("python.pypy2") {
        source.language = Some("python2".to_owned());
    }
    Ok(source)
}

fn verdicts_of_tag(tag: &str) -> Option<&'static [Verdict]> {
    match tag {
        "main" | "accepted" => Some(&[Accepted]),
        "rejected" | "failed" => Some(&FAILURES),
        "wrong-answer" | "presentation-error" => Some(&[WrongAnswer]),
        "time-limit-exceeded" => Some(&[TimeLimit]),
        "memory-limit-exceeded" => Some(&[MemoryLimit]),
        "time-limit-exceeded-or-accepted" => Some(&[TimeLimit, Accepted]),
        "time-limit-exceeded-or-memory-limit-exceeded" => Some(&[TimeLimit, MemoryLimit]),
        _ => None,
    }
}

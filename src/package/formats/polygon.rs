//! Loads a Polygon package from its `problem.xml`.

use std::fmt::Display;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use roxmltree::{Document, Node};

use crate::build::{BuildRules, Source};
use crate::model::finding::{Code, Finding};
use crate::model::settings::parse_file_name;
use crate::model::verdict::Verdict::*;
use crate::package::expectation::FAILURES;
use crate::package::{
    CheckerScoring, Convention, Expectation, Group, Input, JurySubmission, Maker, Member, Problem,
    Recipe, Rules, Test, Tool,
};
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::quantities::{Size, Time};
use crate::support::text;

pub const FILE_NAME: &str = "problem.xml";

type Element<'a> = Node<'a, 'a>;

struct Package<'a> {
    root: &'a Path,
    top: Element<'a>,
    /// Lets the package's own programs include `testlib.h`.
    for_tools: Arc<BuildRules>,
}

/// The elements at a path such as `assets/checker`.
fn all<'a>(parent: Element<'a>, path: &str) -> Vec<Element<'a>> {
    path.split('/').fold(vec![parent], |found, name| {
        found
            .iter()
            .flat_map(Node::children)
            .filter(|child| child.has_tag_name(name))
            .collect()
    })
}

pub fn load(root: &Path) -> Result<Problem> {
    let path = root.join(FILE_NAME);
    let xml = text::read_text(&path)?;
    let document = Document::parse(&xml).map_err(|cause| {
        Error::at_line(
            &path,
            cause.pos().row as usize,
            format!("not valid XML: {cause}"),
        )
    })?;
    let mut package = Package {
        root,
        top: document.root_element(),
        for_tools: Arc::default(),
    };
    package.for_tools = Arc::new(BuildRules {
        headers: package.headers()?,
        ..BuildRules::default()
    });
    let top = package.top;
    let tools = |path| {
        all(top, path)
            .into_iter()
            .map(|tool| Ok(Tool::new(package.tool(tool)?, Convention::Testlib)))
            .collect::<Result<Vec<_>>>()
    };
    let names = all(top, "names/name");
    let name = names
        .iter()
        .min_by_key(|name| name.attribute("language") != Some("english"));
    let statements = all(top, "statements/statement")
        .into_iter()
        .filter_map(|statement| package.file(statement, statement.attribute("path")?).ok());
    let mut problem = Problem {
        id: top.attribute("short-name").unwrap_or_default().into(),
        title: name
            .and_then(|name| name.attribute("value"))
            .unwrap_or_default()
            .into(),
        settings_file: path,
        statement: statements
            .filter(|path| files::extension_of(path) == "tex" && path.is_file())
            .min_by_key(|path| !path.to_string_lossy().contains("english")),
        checkers: tools("assets/checker")?,
        interactor: tools("assets/interactor")?.pop(),
        validators: tools("assets/validators/validator")?,
        ..Problem::default()
    };
    package.read_solutions(&mut problem)?;
    package.read_judging(&mut problem)?;
    Ok(problem)
}

impl<'a> Package<'a> {
    fn error(&self, element: Element<'_>, message: impl Display) -> Error {
        let line = element.document().text_pos_at(element.range().start).row as usize;
        Error::at_line(
            &self.root.join(FILE_NAME),
            line,
            format!("<{}> {message}", element.tag_name().name()),
        )
    }

    fn child(&self, parent: Element<'a>, name: &str) -> Result<Element<'a>> {
        all(parent, name)
            .first()
            .copied()
            .ok_or_else(|| self.error(parent, format!("has no <{name}>")))
    }

    fn number(&self, element: Element<'_>, text: Option<&str>) -> Result<f64> {
        let text = text.unwrap_or_default().trim();
        text.parse()
            .ok()
            .filter(|number| (0.0..1e15).contains(number))
            .ok_or_else(|| self.error(element, format!("needs a number, not `{text}`")))
    }

    fn points(&self, element: Element<'_>) -> Result<Option<f64>> {
        element
            .attribute("points")
            .map(|text| self.number(element, Some(text)))
            .transpose()
    }

    fn file(&self, element: Element<'_>, path: &str) -> Result<PathBuf> {
        let path = PathBuf::from(path.replace('\\', "/"));
        let is_inside = path
            .components()
            .all(|part| matches!(part, Component::Normal(_)))
            && path.file_name().is_some();
        is_inside.then(|| self.root.join(&path)).ok_or_else(|| {
            self.error(
                element,
                format!(
                    "names `{}`, which is not inside the package",
                    path.display()
                ),
            )
        })
    }

    fn headers(&self) -> Result<Vec<PathBuf>> {
        let mut headers = Vec::new();
        for resource in all(self.top, "files/resources/file") {
            let path = self.file(resource, resource.attribute("path").unwrap_or_default())?;
            if all(resource, "assets/asset")
                .iter()
                .any(|asset| asset.attribute("name") == Some("solution"))
            {
                return Err(self.error(
                    resource,
                    "is a grader to build into each solution, which judge cannot honour",
                ));
            }
            headers.extend(
                Some(path)
                    .filter(|path| files::extension_of(path).starts_with('h') && path.is_file()),
            );
        }
        Ok(headers)
    }

    fn source(&self, owner: Element<'a>) -> Result<Source> {
        let source = self.child(owner, "source")?;
        let language = match source.attribute("type").unwrap_or_default() {
            kind if kind.starts_with("python.2") || kind.starts_with("python.pypy2") => {
                Some("python2".into())
            }
            _ => None,
        };
        let build_rules = BuildRules {
            prefers_pypy: source
                .attribute("type")
                .is_some_and(|kind| kind.contains("pypy")),
            ..BuildRules::default()
        };
        Ok(Source {
            language,
            ..Source::at(self.file(source, source.attribute("path").unwrap_or_default())?)
                .with(&build_rules.into())
        })
    }

    fn tool(&self, owner: Element<'a>) -> Result<Source> {
        Ok(Source {
            is_tool: true,
            ..self.source(owner)?.with(&self.for_tools)
        })
    }

    fn read_solutions(&self, problem: &mut Problem) -> Result<()> {
        for solution in all(self.top, "assets/solutions/solution") {
            let (tag, source) = (
                solution.attribute("tag").unwrap_or_default(),
                self.source(solution)?,
            );
            let expectation = match tag {
                "main" | "accepted" => Expectation::one_of(&[Accepted]),
                "rejected" | "failed" => Expectation::one_of(&FAILURES),
                "wrong-answer" | "presentation-error" => Expectation::one_of(&[WrongAnswer]),
                "time-limit-exceeded" => Expectation::one_of(&[TimeLimit]),
                "memory-limit-exceeded" => Expectation::one_of(&[MemoryLimit]),
                "time-limit-exceeded-or-accepted" => Expectation::one_of(&[TimeLimit, Accepted]),
                "time-limit-exceeded-or-memory-limit-exceeded" => {
                    Expectation::one_of(&[TimeLimit, MemoryLimit])
                }
                "do-not-run" => continue,
                _ => {
                    let message = format!("the unknown tag `{tag}` is taken to allow any verdict");
                    problem.findings.push(Finding::new(
                        Code::PackageDeviation,
                        &problem.settings_file,
                        message,
                    ));
                    Expectation::anything()
                }
            };
            if tag == "main" {
                problem.reference = Some(source.clone());
            }
            problem.submissions.push(JurySubmission {
                name: files::relative(&source.path, self.root),
                source,
                expectation,
            });
        }
        Ok(())
    }

    fn read_judging(&self, problem: &mut Problem) -> Result<()> {
        let judging = self.child(self.top, "judging")?;
        if judging
            .attribute("run-count")
            .is_some_and(|count| count != "1")
        {
            return Err(self.error(
                judging,
                "has a `run-count` above 1, which judge cannot honour",
            ));
        }
        let testset = all(judging, "testset")
            .into_iter()
            .find(|testset| testset.attribute("name") == Some("tests"));
        let testset =
            testset.ok_or_else(|| self.error(judging, "has no <testset> named `tests`"))?;
        let stream = |key| {
            let name = judging
                .attribute(key)
                .filter(|name| !["", "stdin", "stdout"].contains(name));
            name.map(|name| parse_file_name(name).map_err(|cause| self.error(judging, cause)))
                .transpose()
        };
        let (time, memory) = (
            self.child(testset, "time-limit")?,
            self.child(testset, "memory-limit")?,
        );
        let settings = &mut problem.settings;
        (settings.input_file, settings.output_file) =
            (stream("input-file")?, stream("output-file")?);
        settings.time_limit = Some(
            Time::from_seconds(self.number(time, time.text())? / 1000.0)
                .map_err(|cause| self.error(time, cause))?,
        );
        settings.memory_limit = Some(
            Size::from_bytes(self.number(memory, memory.text())?)
                .map_err(|cause| self.error(memory, cause))?,
        );

        let elements = all(testset, "tests/test");
        let count = self.child(testset, "test-count")?;
        if self.number(count, count.text())? != elements.len() as f64 {
            return Err(self.error(
                count,
                format!(
                    "differs from the {} that are listed",
                    text::count(elements.len(), "test")
                ),
            ));
        }
        let tests = (1..)
            .zip(&elements)
            .map(|(number, test)| self.test(testset, *test, number))
            .collect::<Result<Vec<_>>>()?;
        let groups = all(testset, "groups/group");
        problem.has_points = elements
            .iter()
            .chain(&groups)
            .any(|element| self.points(*element).is_ok_and(|points| points > Some(0.0)));
        if problem.has_points {
            return self.arrange(elements.into_iter().zip(tests).collect(), &groups, problem);
        }
        problem.tests = tests;
        problem.forget_groups();
        Ok(())
    }

    fn test(&self, testset: Element<'a>, test: Element<'a>, number: usize) -> Result<Test> {
        let numbered = |name| {
            let element = self.child(testset, name)?;
            let parts = element
                .text()
                .and_then(|pattern| pattern.trim().split_once('%'))
                .and_then(|(start, rest)| Some((start, rest.split_once('d')?)));
            let (start, (width, end)) =
                parts.ok_or_else(|| self.error(element, "must look like tests/%02d"))?;
            self.file(
                element,
                &format!(
                    "{start}{number:0width$}{end}",
                    width = width.parse::<usize>().unwrap_or(0).min(20)
                ),
            )
        };
        let (path, answer) = (
            numbered("input-path-pattern")?,
            numbered("answer-path-pattern")?,
        );
        let name = files::name_of(&path);
        let input = match test.attribute("cmd") {
            _ if path.is_file() => Input::File(path),
            Some(command) => Input::Recipe(self.recipe(test, command)?),
            None => {
                return Err(self.error(
                    test,
                    format!("has neither a command nor its file {}", path.display()),
                ));
            }
        };
        let group = test
            .attribute("group")
            .into_iter()
            .flat_map(|group| ["--group", group]);
        let arguments = ["--testset", "tests"]
            .into_iter()
            .chain(group)
            .map(String::from)
            .collect();
        let (points, checker_scoring) = (
            self.points(test)?.unwrap_or(0.0),
            CheckerScoring::OptionalPoints,
        );
        let rules = Rules {
            validator_arguments: vec![(None, arguments)],
            points,
            checker_scoring,
            ..Rules::default()
        };
        Ok(Test {
            name,
            input,
            answer: Some(answer).filter(|path| path.is_file()),
            is_sample: test.attribute("sample") == Some("true"),
            rules,
        })
    }

    fn recipe(&self, test: Element<'a>, command: &str) -> Result<Recipe> {
        let mut arguments = shlex::split(command)
            .filter(|words| !words.is_empty())
            .ok_or_else(|| self.error(test, "has a broken `cmd`"))?;
        let name = arguments.remove(0);
        let programs = all(self.top, "files/executables/executable")
            .into_iter()
            .map(|program| self.tool(program));
        let generator = programs
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .find(|source| files::stem_of(&source.path) == files::stem_of(Path::new(&name)));
        let maker = Maker::Program(generator.ok_or_else(|| {
            self.error(
                test,
                format!("needs the generator `{name}`, which is not in the package"),
            )
        })?);
        let from_file = test
            .attribute("from-file")
            .map(|name| parse_file_name(name).map_err(|cause| self.error(test, cause)))
            .transpose()?;
        Ok(Recipe {
            maker,
            arguments,
            from_file,
            sha256: None,
        })
    }

    /// Groups run in the order of their first tests, but after those that they depend on.
    fn arrange(
        &self,
        mut rest: Vec<(Element<'a>, Test)>,
        tables: &[Element<'a>],
        problem: &mut Problem,
    ) -> Result<()> {
        let name_of = |test: Element<'a>| test.attribute("group").unwrap_or_default();
        let table_of = |name: &str| {
            tables
                .iter()
                .copied()
                .find(|table| table.attribute("name") == Some(name))
        };
        let needs_of = |name: &str| -> Vec<String> {
            let dependencies = table_of(name)
                .map(|table| all(table, "dependencies/dependency"))
                .unwrap_or_default();
            dependencies
                .iter()
                .filter_map(|dependency| dependency.attribute("group"))
                .map(String::from)
                .collect()
        };
        let mut groups = Vec::new();
        while let Some(&(first, _)) = rest.first() {
            let is_ready = |name: &&str| {
                needs_of(name)
                    .iter()
                    .all(|needed| rest.iter().all(|(test, _)| name_of(*test) != needed))
            };
            let name = rest
                .iter()
                .map(|(test, _)| name_of(*test))
                .find(is_ready)
                .ok_or_else(|| self.error(first, "is in a group that depends on itself"))?;
            let mut tests: Vec<Test> = rest
                .extract_if(.., |(test, _)| name_of(*test) == name)
                .map(|(_, test)| test)
                .collect();
            let is_whole = table_of(name)
                .is_some_and(|table| table.attribute("points-policy") == Some("complete-group"));
            let stated = table_of(name)
                .map(|table| self.points(table))
                .transpose()?
                .flatten()
                .filter(|_| is_whole);
            let total = stated.unwrap_or(tests.iter().map(|test| test.rules.points).sum());
            tests
                .iter_mut()
                .filter(|_| is_whole)
                .for_each(|test| test.rules.points = total);
            let members = (problem.tests.len()..)
                .take(tests.len())
                .map(Member::Test)
                .collect();
            problem.tests.extend(tests);
            let group = if is_whole {
                Group {
                    members,
                    max_score: Some(total),
                    ..Group::default()
                }
            } else {
                Group::sum_of(members, total)
            };
            groups.push(Group {
                name: name.into(),
                depends_on: needs_of(name),
                ..group
            });
        }
        let total = groups.iter().filter_map(|group| group.max_score).sum();
        problem.scoring = Group::sum_of(groups.into_iter().map(Member::from).collect(), total);
        Ok(())
    }
}

//! The tests of a Polygon package: files where it has them, and else the commands that make them.

use std::path::PathBuf;

use super::xml::Element;
use super::{Reader, TESTSET};
use crate::package::{DeclaredTest, GeneratorCall, Input, Recipe, TestRules, ValidatorArguments};
use crate::support::error::Result;
use crate::support::files;
use crate::support::text;

/// A damaged pattern must not be able to ask for an endless name.
const WIDEST_NUMBER: usize = 20;

/// A test, and the `<test>` that lists it.
pub struct ListedTest<'a> {
    pub element: Element<'a>,
    pub test: DeclaredTest,
}

impl Reader<'_> {
    pub(super) fn listed_tests<'a>(&self, testset: Element<'a>) -> Result<Vec<ListedTest<'a>>> {
        let elements = testset.all("tests/test");
        let test_count = testset.child("test-count")?;
        if test_count.number()? != elements.len() as f64 {
            let listed = text::count(elements.len(), "test");
            return Err(test_count.error(format!("differs from the {listed} that are listed")));
        }
        let mut tests = Vec::new();
        for (number, element) in (1..).zip(elements) {
            let test = self.test(testset, element, number)?;
            tests.push(ListedTest { element, test });
        }
        Ok(tests)
    }

    fn test(
        &self,
        testset: Element<'_>,
        element: Element<'_>,
        number: usize,
    ) -> Result<DeclaredTest> {
        let input = numbered_path(testset.child("input-path-pattern")?, number)?;
        let answer = numbered_path(testset.child("answer-path-pattern")?, number)?;
        Ok(DeclaredTest {
            name: files::name_of(&input),
            input: self.input(element, input)?,
            answer: answer.is_file().then_some(answer),
            is_sample: element.has("sample", "true"),
            rules: TestRules {
                validator_arguments: vec![ValidatorArguments::for_all(validator_arguments(
                    element,
                ))],
                points: element.points()?.unwrap_or(0.0),
                checker_scoring: self.checker_scoring,
                ..TestRules::default()
            },
        })
    }

    fn input(&self, test: Element<'_>, path: PathBuf) -> Result<Input> {
        if path.is_file() {
            return Ok(Input::File(path));
        }
        let Some(command) = test.attribute("cmd") else {
            let path = path.display();
            return Err(test.error(format!("has neither a command nor its file {path}")));
        };
        Ok(Input::Recipe(self.recipe(test, command)?))
    }

    fn recipe(&self, test: Element<'_>, command: &str) -> Result<Recipe> {
        let words = shlex::split(command).unwrap_or_default();
        let Some((name, arguments)) = words.split_first() else {
            return Err(test.error("has a broken `cmd`"));
        };
        let Some(generator) = self.generator(name)? else {
            let message = format!("needs the generator `{name}`, which is not in the package");
            return Err(test.error(message));
        };
        Ok(Recipe {
            call: GeneratorCall::Command {
                source: generator,
                arguments: arguments.to_vec(),
                output_file: test.file_name("from-file")?,
            },
            sha256: None,
        })
    }
}

/// The file of one test, by a pattern such as `tests/%02d.a`.
fn numbered_path(pattern: Element<'_>, number: usize) -> Result<PathBuf> {
    let Some(path) = fill_in(pattern.text(), number) else {
        return Err(pattern.error("must look like tests/%02d"));
    };
    pattern.path_in_package(&path)
}

fn fill_in(pattern: &str, number: usize) -> Option<String> {
    let (start, rest) = pattern.split_once('%')?;
    let (width, end) = rest.split_once('d')?;
    let width = width.parse().unwrap_or(0).min(WIDEST_NUMBER);
    Some(format!("{start}{number:0width$}{end}"))
}

/// What testlib's validators expect to be told about a test.
fn validator_arguments(test: Element<'_>) -> Vec<String> {
    let mut arguments = vec!["--testset", TESTSET];
    if let Some(group) = test.attribute("group") {
        arguments.extend(["--group", group]);
    }
    arguments.into_iter().map(String::from).collect()
}

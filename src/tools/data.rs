//! The input and answer of a test, wherever they come from.

use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Tools;
use crate::package::{Input, Maker, Problem, Recipe, Rules, Test};
use crate::support::digest::Digest;
use crate::support::error::{Context, Error, Result};
use crate::support::files;
use crate::support::parallel;
use crate::support::spool::Spool;
use crate::support::text::Clean;

#[derive(Debug, Clone)]
pub enum Data {
    File(PathBuf),
    Bytes(Arc<[u8]>),
    Spool(Arc<Spool>),
}

/// A test that is ready to run.
#[derive(Debug, Clone)]
pub struct Case<'a> {
    pub name: String,
    pub is_sample: bool,
    pub rules: &'a Rules,
    pub input: Data,
    pub answer: Data,
}

impl From<Vec<u8>> for Data {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Bytes(bytes.into())
    }
}

impl Data {
    fn path(&self) -> &Path {
        if let Self::File(path) = self {
            path
        } else {
            Path::new("a generated test")
        }
    }

    pub fn raw(&self) -> Result<Box<dyn Read + '_>> {
        Ok(match self {
            Self::File(path) => Box::new(File::open(path).reading(path)?),
            Self::Bytes(bytes) => Box::new(&bytes[..]),
            Self::Spool(spool) => Box::new(spool.reader()),
        })
    }

    pub fn clean(&self) -> Result<impl BufRead + '_> {
        self.raw().map(Clean::new)
    }

    /// All of it, cleaned.
    pub fn bytes(&self) -> Result<Vec<u8>> {
        self.start(u64::MAX)
    }

    pub fn start(&self, most: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(self.size().min(most) as usize + 1);
        self.clean()?
            .take(most)
            .read_to_end(&mut bytes)
            .reading(self.path())?;
        Ok(bytes)
    }

    pub fn size(&self) -> u64 {
        match self {
            Self::File(path) => path.metadata().map_or(0, |file| file.len()),
            Self::Bytes(bytes) => bytes.len() as u64,
            Self::Spool(spool) => spool.size(),
        }
    }

    /// Of the clean text.
    pub fn sha256(&self) -> Result<String> {
        crate::support::digest::sha256(self.clean()?).reading(self.path())
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let mut content = self.clean()?;
        let file =
            std::fs::create_dir_all(files::parent_of(path)).and_then(|()| File::create(path));
        file.and_then(|mut file| io::copy(&mut content, &mut file))
            .map(drop)
            .writing(path)
    }
}

impl Case<'_> {
    /// Writes `NAME.in` and `NAME.ans`.
    pub fn save(&self, folder: &Path) -> Result<PathBuf> {
        let input = folder.join(format!("{}.in", self.name));
        self.input.save(&input)?;
        self.answer.save(&input.with_extension("ans"))?;
        Ok(input)
    }
}

impl<'a> Tools<'a> {
    pub fn insist_on_tests(&self) -> Result<()> {
        let Problem {
            tests,
            tests_folder,
            root,
            ..
        } = self.problem;
        let error = || {
            Error::in_file(
                tests_folder.as_ref().unwrap_or(root),
                "no tests were found here",
            )
        };
        let help = "a test is a pair of files such as 1.in and 1.ans, 1.in and 1.out, or input1.txt and output1.txt";
        if tests.is_empty() {
            Err(error().with_help(help))
        } else {
            Ok(())
        }
    }

    /// Every test of the problem, with what is missing generated or solved.
    pub fn cases(&self) -> Result<Vec<Case<'a>>> {
        self.insist_on_tests()?;
        let problem = self.problem;
        let tests: Vec<&'a Test> = problem.tests.iter().collect();
        let has_work = tests.iter().any(|test| test.answer.is_none());
        parallel::map(if has_work { self.host.jobs } else { 1 }, &tests, |test| {
            self.case(test)
        })
    }

    pub fn case(&self, test: &'a Test) -> Result<Case<'a>> {
        let input = self.input_of(test)?;
        let answer = match &test.answer {
            Some(path) => path.clone(),
            None => self.missing_answer(test, &input)?,
        };
        Ok(Case {
            name: test.name.clone(),
            is_sample: test.is_sample,
            rules: &test.rules,
            input: Data::File(input),
            answer: Data::File(answer),
        })
    }

    /// A test that is not one of the problem's own.
    pub fn fresh_case(&self, name: String, input: Data) -> Result<Case<'a>> {
        let rules = &self.problem.default_rules;
        Ok(Case {
            name,
            is_sample: true,
            rules,
            answer: self.solve(&input, rules)?,
            input,
        })
    }

    pub fn input_of(&self, test: &Test) -> Result<PathBuf> {
        match &test.input {
            Input::File(path) => Ok(path.clone()),
            Input::Recipe(recipe) => self
                .generated(recipe)
                .map_err(|error| error.about(format!("test {}", test.name))),
        }
    }

    fn generated(&self, recipe: &Recipe) -> Result<PathBuf> {
        let maker = match &recipe.maker {
            Maker::BuiltIn(_) => Digest::default()
                .with_this_build()
                .with(self.problem.native.map_or("", |native| native.id)),
            Maker::Program(source) => self.program("generator", source)?.key.clone(),
        };
        let description = (
            recipe.maker.native_name(),
            &recipe.arguments,
            &recipe.from_file,
            &recipe.sha256,
        );
        self.remembered(&maker.with(format!("{description:?}")), || {
            let input = self.generate(recipe)?;
            let Some(pinned) = &recipe.sha256 else {
                return Ok(input);
            };
            let actual = input.sha256()?;
            if actual.starts_with(&pinned.to_lowercase()) {
                return Ok(input);
            }
            let error = Error::input(format!(
                "the generator's output has changed: its sha256 is not {pinned}"
            ));
            Err(error.with_help(format!(
                "if that was meant, write sha256 = \"{}\" in the recipe",
                &actual[..16]
            )))
        })
    }

    fn missing_answer(&self, test: &Test, input: &Path) -> Result<PathBuf> {
        let problem = self.problem;
        let solver = match &problem.reference {
            _ if problem.is_dialogue() => return Ok("/dev/null".into()),
            Some(source) => self.program("reference", source)?.key.clone(),
            None if problem.native.is_some() => Digest::default()
                .with_this_build()
                .with(problem.native.map_or("", |native| native.id)),
            None => {
                let error = Error::in_file(
                    input,
                    "this input has no answer, and there is no reference solution to give one",
                );
                return Err(error.with_help(format!("add {}.ans, or remove the input", test.name)));
            }
        };
        let data = Data::File(input.to_owned());
        let is_cached = input.starts_with(self.host.cache.root());
        let key = if is_cached {
            solver.with(input.to_string_lossy().as_bytes())
        } else {
            solver.with(data.sha256()?)
        };
        let how = (
            &test.rules.arguments,
            &test.rules.files,
            &problem.settings.input_file,
            &problem.settings.output_file,
        );
        let place = if is_cached {
            format!("test {}", test.name)
        } else {
            input.display().to_string()
        };
        self.remembered(&key.with(format!("{how:?}")), || {
            self.solve(&data, &test.rules)
        })
        .map_err(|error| error.about(place))
    }

    fn remembered(&self, key: &Digest, make: impl FnOnce() -> Result<Data>) -> Result<PathBuf> {
        Ok(self
            .host
            .cache
            .get_or_fill(key, |entry| make()?.save(&entry.join("data")))?
            .join("data"))
    }
}

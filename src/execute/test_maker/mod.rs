//! Turns declared tests into tests that can be run, generating and solving whatever is not stored.

mod scenario;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::checks;
use super::plan::{EvidenceLevel, Plan};
use super::test::Test;
use crate::host::Host;
use crate::model::comparison::{self, Matcher};
use crate::model::content::Content;
use crate::model::invocation::Invocation;
use crate::package::{DeclaredTest, Input, Recipe, TestRules};
use crate::support::digest::Digest;
use crate::support::error::{Context, Error, Place, Result};
use crate::support::text;
use crate::tools::{Objection, Origin, ToolRunner};

/// One problem's data tools, on one host.
pub struct TestMaker<'a> {
    pub plan: &'a Plan,
    pub runner: ToolRunner<'a>,
}

impl<'a> TestMaker<'a> {
    /// From now on no run may read the problem's files, wherever they lie.
    pub fn new(host: &'a Host, plan: &'a Plan) -> Self {
        for path in plan.secrets() {
            host.sandbox.hide(&path);
        }
        Self {
            plan,
            runner: ToolRunner::new(host, plan.package.tool_limits),
        }
    }

    /// The same, but a generator or a reference that is still running at the deadline is given up.
    pub fn until(&self, deadline: Option<Instant>) -> Self {
        Self {
            plan: self.plan,
            runner: self.runner.until(deadline),
        }
    }

    /// The same, with a deadline that lies so far from now.
    pub fn within(&self, time: Option<Duration>) -> Self {
        self.until(time.map(|time| Instant::now() + time))
    }

    pub fn insist_on_tests(&self) -> Result<()> {
        if !self.plan.tests.is_empty() || !self.plan.unanswered.is_empty() {
            return Ok(());
        }
        let folder = self
            .plan
            .tests_folder
            .as_ref()
            .unwrap_or(&self.plan.package.root);
        let help = "a test is a pair of files such as 1.in and 1.ans, 1.in and 1.out, or \
                    input1.txt and output1.txt";
        Err(Error::in_file(folder, "no tests were found here").with_help(help))
    }

    /// Every test of the plan, in its order.
    pub fn all_tests(&self) -> Result<Vec<Test>> {
        self.insist_on_tests()?;
        let mut pool = self.runner.host.pool();
        if self.plan.tests.iter().all(|test| test.answer.is_some()) {
            pool = pool.single_threaded();
        }
        pool.map(&self.plan.tests, |declared| self.test(declared))
    }

    /// The same tests, safe from edits to the problem, so that many submissions all meet one version.
    pub fn snapshot(&self, tests: Vec<Test>) -> Result<Vec<Test>> {
        let folder = self.runner.host.scratch.folder()?;
        let mut copies = 0;
        let mut next_path = || {
            copies += 1;
            folder.join(copies.to_string())
        };
        let mut kept = Vec::new();
        for mut test in tests {
            self.runner.host.cancel.check()?;
            for content in test.contents_mut() {
                *content = content.snapshot(&mut next_path)?;
            }
            kept.push(test);
        }
        Ok(kept)
    }

    pub fn test(&self, declared: &DeclaredTest) -> Result<Test> {
        if let Some(scenario) = &declared.rules.scenario {
            return self.test_of_scenario(declared, scenario);
        }
        let input = self.input_file(declared)?;
        let invocation = self.invocation(Content::of_file(&input), &declared.rules)?;
        let answer = match &declared.answer {
            Some(path) => {
                refuse_lfs_pointer(path)?;
                let answer = Content::of_file(path).verbatim_if(self.plan.settings.is_verbatim());
                self.refuse_bad_regex(&answer, &declared.rules)
                    .map_err(|error| error.at(Place::file(path)))?;
                answer
            }
            None => {
                self.refuse_solving_for_regex(&declared.rules)?;
                self.missing_answer(&declared.name, &input, &invocation)?
                    .verbatim_if(self.keeps_solutions_verbatim(&declared.rules))
            }
        };
        Ok(Test {
            is_sample: declared.is_sample,
            input_path: Some(input),
            ..self.assemble(&declared.name, invocation, answer, &declared.rules)
        })
    }

    /// A test that is not one of the problem's own, and so is no secret.
    pub fn fresh_test(&self, name: &str, input: Content) -> Result<Test> {
        let rules = &self.plan.default_rules;
        self.refuse_solving_for_regex(rules)?;
        let invocation = self.invocation(input, rules)?;
        let answer = self
            .solve(&invocation)?
            .verbatim_if(self.keeps_solutions_verbatim(rules));
        Ok(self.assemble(name, invocation, answer, rules))
    }

    /// For timing a program. Its verdict on this tells nothing of its output.
    pub fn unanswered_test(&self, name: &str, input: Content) -> Result<Test> {
        let rules = &self.plan.default_rules;
        let test = self.assemble(
            name,
            self.invocation(input, rules)?,
            Content::empty(),
            rules,
        );
        Ok(Test {
            checks: checks::needing_no_answer(self.plan, rules),
            ..test
        })
    }

    /// One of the plan's unanswered inputs. Only a crash or a passed limit fails it.
    pub(super) fn test_to_show(&self, declared: &DeclaredTest) -> Result<Test> {
        let rules = &declared.rules;
        let invocation = self.invocation(self.input(declared)?, rules)?;
        Ok(Test {
            checks: checks::needing_no_answer(self.plan, rules),
            evidence: EvidenceLevel::Everything,
            ..self.assemble(&declared.name, invocation, Content::empty(), rules)
        })
    }

    pub fn input(&self, declared: &DeclaredTest) -> Result<Content> {
        let input = match &declared.input {
            Input::Written(content) => content.clone(),
            Input::File(_) | Input::Recipe(_) => Content::of_file(self.input_file(declared)?),
        };
        Ok(input.verbatim_if(self.plan.settings.is_verbatim()))
    }

    /// The stored input, or else the generated one in the cache.
    fn input_file(&self, declared: &DeclaredTest) -> Result<PathBuf> {
        match &declared.input {
            Input::File(path) => {
                refuse_lfs_pointer(path)?;
                Ok(path.clone())
            }
            Input::Recipe(recipe) => self
                .generated_input(recipe, &declared.rules)
                .map_err(|error| error.about(format!("test {}", declared.name))),
            Input::Written(content) => {
                let key = Digest::of("written input").with(content.sha256()?);
                self.cached(&key, || Ok(content.clone()))
            }
        }
    }

    pub fn generate(&self, origin: Origin<'_>) -> Result<Content> {
        origin
            .family
            .generator
            .generate(&self.runner, origin.seed, origin.size)
    }

    /// How many bytes that input has. It is generated only once.
    pub fn bytes_of(&self, origin: Origin<'_>) -> Result<u64> {
        let generator = origin.family.generator.prepare(&self.runner)?;
        let key = Digest::of("bytes of an input")
            .with(generator)
            .with(origin.seed)
            .with(origin.size);
        let measure = || {
            Ok(Content::of_bytes(
                self.generate(origin)?.size().to_string().as_bytes(),
            ))
        };
        let path = self.cached(&key, measure)?;
        serde_json::from_str(&text::read_text(&path)?).reading(&path)
    }

    /// The reference answer for a valid input.
    pub fn solve(&self, invocation: &Invocation) -> Result<Content> {
        if !self.plan.package.protocol.is_batch() {
            return Ok(Content::empty());
        }
        let Some(solver) = &self.plan.tools.solver else {
            let error = Error::input(format!("{} has no reference solution", self.plan.id()));
            return Err(error.with_help("add `reference = \"solution.cpp\"` to its problem.toml"));
        };
        solver.solve(&self.runner, invocation)
    }

    /// Judges `input` exactly as it is. An error means that a validator itself failed.
    pub fn validate(&self, input: &[u8], rules: &TestRules) -> Result<Option<Objection>> {
        self.plan.tools.validate(&self.runner, input, rules)
    }

    /// A generator's invalid input is the problem's fault, and must not be held against anyone.
    pub fn insist_on_valid(&self, origin: Origin<'_>, input: &Content) -> Result<()> {
        if origin.family.generator.is_always_valid() {
            return Ok(());
        }
        let input = &input.bytes()?;
        let Some(objection) = self.validate(input, &self.plan.default_rules)? else {
            return Ok(());
        };
        let Origin { family, seed, size } = origin;
        let culprit = match origin.command() {
            Some(command) => format!("the command `{command}` gives an invalid input"),
            None => format!(
                "the generator `{}` gives an invalid input for seed {seed} and size {size}",
                family.name
            ),
        };
        let message = format!("{culprit}: {}\n{}", objection.message, text::head(input, 6));
        Err(Error::input(message).with_help("mend the generator or the validator"))
    }

    /// How a solution is run on `input`, be it a submission or the reference.
    pub fn invocation(&self, input: Content, rules: &TestRules) -> Result<Invocation> {
        Ok(Invocation {
            arguments: rules.arguments.clone(),
            input: input.verbatim_if(self.plan.settings.is_verbatim()),
            input_file: self.plan.settings.input_file.clone(),
            output_file: self.plan.settings.output_file.clone(),
            files: rules.provided_files()?,
            ..Invocation::default()
        })
    }

    fn compares_by_regex(&self, rules: &TestRules) -> bool {
        self.plan.checkers().is_empty() && self.plan.comparison(rules).matcher == Matcher::Regex
    }

    fn refuse_bad_regex(&self, answer: &Content, rules: &TestRules) -> Result<()> {
        if self.compares_by_regex(rules) {
            let case = self.plan.comparison(rules).case;
            comparison::compile_regex(&answer.bytes()?, case).map_err(Error::input)?;
        }
        Ok(())
    }

    /// An output with a `+` or a bracket in it would not match itself.
    fn refuse_solving_for_regex(&self, rules: &TestRules) -> Result<()> {
        if !self.compares_by_regex(rules) || !self.plan.package.protocol.is_batch() {
            return Ok(());
        }
        Err(no_regex_from_reference())
    }

    /// Where every byte counts, a tidied answer would fail the very solution that gave it.
    fn keeps_solutions_verbatim(&self, rules: &TestRules) -> bool {
        self.plan.settings.is_verbatim() || self.plan.comparison(rules).matcher == Matcher::Exact
    }

    fn assemble(
        &self,
        name: &str,
        invocation: Invocation,
        answer: Content,
        rules: &TestRules,
    ) -> Test {
        Test {
            name: name.to_owned(),
            is_sample: true,
            invocation,
            checks: checks::for_test(self.plan, rules),
            answer,
            interactor_arguments: match self.plan.package.protocol.interactor() {
                Some(interactor) => rules.arguments_for_checker(interactor),
                None => rules.checker_arguments.clone(),
            },
            points: rules.worth(),
            other_answers: BTreeMap::new(),
            setup: None,
            scenario: rules.scenario.clone(),
            case: rules.case.clone(),
            input_path: None,
            missing_download: None,
            evidence: self.plan.evidence,
        }
    }

    fn generated_input(&self, recipe: &Recipe, rules: &TestRules) -> Result<PathBuf> {
        let draw = self.plan.tools.draw_for(&recipe.call, rules)?;
        let key = Digest::of("input")
            .with(draw.digest(&self.runner)?)
            .with(&recipe.sha256);
        self.cached(&key, || {
            let input = draw.generate(&self.runner)?;
            if let Some(pinned) = &recipe.sha256 {
                insist_on_hash(&input, pinned)?;
            }
            Ok(input)
        })
    }

    fn missing_answer(&self, name: &str, input: &Path, invocation: &Invocation) -> Result<Content> {
        if !self.plan.package.protocol.is_batch() {
            return Ok(Content::empty());
        }
        let Some(solver) = &self.plan.tools.solver else {
            let message =
                "this input has no answer, and there is no reference solution to give one";
            return Err(Error::in_file(input, message)
                .with_help(format!("add {name}.ans, or remove the input; `judge run -v` shows its output without judging it")));
        };
        let mut key = Digest::of("answer")
            .with(solver.prepare(&self.runner)?)
            .with(invocation.digest_without_input()?);
        // A file in the cache never changes, so its path can stand for its content.
        let subject = if input.starts_with(self.runner.host.cache.root()) {
            key.add(input);
            key.add(invocation.input.is_verbatim());
            format!("test {name}")
        } else {
            key.add(invocation.input.sha256()?);
            input.display().to_string()
        };
        let answer = self.cached(&key, || solver.solve(&self.runner, invocation));
        answer
            .map(Content::of_file)
            .map_err(|error| error.about(subject))
    }

    pub(super) fn cached(
        &self,
        key: &Digest,
        make: impl FnOnce() -> Result<Content>,
    ) -> Result<PathBuf> {
        const FILE_NAME: &str = "data";
        // Under lower limits the tool might have failed.
        let limits = self.runner.limits;
        let key = key.clone().with(limits.time).with(limits.memory);
        let entry = self.runner.host.cache.get_or_fill(&key, |folder| {
            make()?.verbatim().save(&folder.join(FILE_NAME))
        })?;
        Ok(entry.join(FILE_NAME))
    }
}

fn no_regex_from_reference() -> Error {
    let error = Error::input("a reference solution cannot give a regular expression");
    error.with_help("store an answer for each test, or compare in another way")
}

/// A clone that was made without Git LFS has a few lines of text in place of each large file.
fn refuse_lfs_pointer(path: &Path) -> Result<()> {
    const POINTER_SIZES: Range<u64> = 120..200;
    const POINTER_START: &[u8] = b"version https://git-lfs";
    let content = Content::of_file(path);
    if POINTER_SIZES.contains(&content.size()) && content.bytes()?.starts_with(POINTER_START) {
        let error = Error::in_file(path, "this is a Git LFS pointer, not the test itself");
        return Err(error.with_help("fetch the files with `git lfs pull`"));
    }
    Ok(())
}

fn insist_on_hash(input: &Content, pinned: &str) -> Result<()> {
    let actual = input.sha256()?;
    if actual.starts_with(&pinned.to_lowercase()) {
        return Ok(());
    }
    let message = format!("the generator's output has changed: its sha256 is not {pinned}");
    let help = format!(
        "if that was meant, write sha256 = \"{}\" in the recipe",
        &actual[..16]
    );
    Err(Error::input(message).with_help(help))
}

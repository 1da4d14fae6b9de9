//! Tells which of a submission's several programs is meant, by trying them.
//!
//! A name proves little: `main.py` is often the stub that an IDE made.

use std::collections::BTreeSet;

use super::executor::Executor;
use super::test::Test;
use crate::build::{self, BuildError, Candidate, Program, Source};
use crate::model::verdict::Verdict;
use crate::support::error::Error;
use crate::support::files;
use crate::support::text::{holds_words, listed};

/// Each is built and run.
const MOST_CANDIDATES: usize = 12;
const MOST_TESTS_TRIED: usize = 10;

struct EntryTrial<'a> {
    executor: &'a Executor<'a>,
    tests: &'a [Test],
    source: &'a Source,
}

/// What was chosen, and why.
type Choice<'c> = (&'c Candidate, &'static str);

impl Executor<'_> {
    /// Builds a submission. If it holds several programs, `tests` decide which.
    pub fn build_submission(&self, source: &Source, tests: &[Test]) -> Result<Program, BuildError> {
        let candidates = match self.host.builder.build(source) {
            Err(BuildError::SeveralEntries(candidates)) => candidates,
            outcome => return outcome,
        };
        let trial = EntryTrial {
            executor: self,
            tests,
            source,
        };
        let Some((mut chosen, mut why)) = trial.choose(&candidates)? else {
            let (names, id) = (build::names_of(&candidates), self.plan.id());
            let message =
                format!("cannot tell which of {names} is meant for {id}; remove all but one");
            return Err(BuildError::of_submission(Error::input(message), source));
        };
        if let Some(used) = trial.used_file_that_outdoes(chosen, &candidates)? {
            (chosen, why) = (used, "which passes more tests than the file that uses it");
        }
        let mut program = self.host.builder.build(&source.starting_from(chosen))?;
        let mut others = candidates.clone();
        others.retain(|other| {
            other.name != chosen.name && (other.stands_alone || !chosen.stands_alone)
        });
        if !others.is_empty() {
            let (name, others) = (listed([&chosen.name]), build::names_of(&others));
            program
                .notes
                .push(format!("judged {name}, {why}, and passed over {others}"));
        }
        Ok(program)
    }
}

impl EntryTrial<'_> {
    fn choose<'c>(&self, candidates: &'c [Candidate]) -> Result<Option<Choice<'c>>, BuildError> {
        let favourite = self.favourite(candidates);
        if let Some(favourite) = favourite
            && self.passes_any(favourite.0)?
        {
            return Ok(Some(favourite));
        }
        // The others are its helpers and tests, and cannot be blamed for its compile error.
        if let Some(root) = Candidate::only_root(candidates)
            && favourite.is_some_and(|(favourite, _)| favourite.name == root.name)
            && self.build(root)?.is_none()
        {
            return Ok(favourite);
        }
        let mut passing = Vec::new();
        if candidates.len() <= MOST_CANDIDATES {
            for candidate in candidates {
                let has_failed = favourite.is_some_and(|(failed, _)| failed.name == candidate.name);
                if !has_failed && self.passes_any(candidate)? {
                    passing.push(candidate.clone());
                }
            }
        }
        let original_of = |found: &Candidate| {
            candidates
                .iter()
                .find(|candidate| candidate.name == found.name)
        };
        match &passing[..] {
            // A program that is wrong is still the one that was meant, if no other could be.
            [] => Ok(favourite.filter(|(favourite, _)| favourite.stands_alone)),
            [only] => Ok(original_of(only).map(|only| (only, "which alone passes a test"))),
            several => {
                if let Some(root) = Candidate::only_root(several) {
                    return Ok(original_of(root)
                        .map(|root| (root, "which uses the others that pass a test")));
                }
                let main = several.iter().find(|candidate| candidate.is_named_main);
                match main.and_then(original_of) {
                    Some(main) if self.passes_all(main)? => {
                        Ok(Some((main, "which passes every test")))
                    }
                    _ => Ok(None),
                }
            }
        }
    }

    /// A file that imports another may only try that out, and print the sample's answer as it does.
    fn used_file_that_outdoes<'c>(
        &self,
        chosen: &Candidate,
        candidates: &'c [Candidate],
    ) -> Result<Option<&'c Candidate>, BuildError> {
        let mut used = Vec::from_iter(candidates);
        used.retain(|other| !other.stands_alone && !other.is_a_test);
        if !chosen.stands_alone || used.is_empty() || candidates.len() > MOST_CANDIDATES {
            return Ok(None);
        }
        let Some(program) = self.build(chosen)? else {
            return Ok(None);
        };
        let tried = Vec::from_iter(self.usable_tests().take(MOST_TESTS_TRIED));
        if self.passes_each(&program, tried.iter().copied())? {
            return Ok(None);
        }
        let (mut best, mut passed_by_best) = (None, BTreeSet::new());
        for candidate in used {
            if let Some(rival) = self.build(candidate)? {
                let passed = self.passed_among(&rival, &tried)?;
                if passed.len() > passed_by_best.len() {
                    (best, passed_by_best) = (Some(candidate), passed);
                }
            }
        }
        // Each failure of the chosen one may take the whole time limit, so it runs on only if it must.
        if best.is_none() {
            return Ok(None);
        }
        // A count would not do: a helper that prints nothing passes every test that expects nothing.
        let passed = self.passed_among(&program, &tried)?;
        let is_outdone = passed.is_subset(&passed_by_best) && passed != passed_by_best;
        Ok(best.filter(|_| is_outdone))
    }

    /// Gives the names of the tests.
    fn passed_among<'t>(
        &self,
        program: &Program,
        tests: &[&'t Test],
    ) -> Result<BTreeSet<&'t str>, BuildError> {
        let mut passed = BTreeSet::new();
        for test in tests {
            if self.passes(program, test)? {
                passed.insert(test.name.as_str());
            }
        }
        Ok(passed)
    }

    /// A suite starts from its own tests, so it tells nothing of an entry.
    fn usable_tests(&self) -> impl Iterator<Item = &Test> {
        self.tests.iter().filter(|test| test.suite().is_none())
    }

    /// The only one that is named for the problem, or else the only one that no other calls on.
    fn favourite<'c>(&self, candidates: &'c [Candidate]) -> Option<Choice<'c>> {
        let is_named = |candidate: &&Candidate| {
            holds_words(
                &files::stem_of(candidate.name.as_ref()),
                self.executor.plan.id(),
            )
        };
        let mut named: Vec<&Candidate> = candidates.iter().filter(is_named).collect();
        // `test_sum.py` is named for it too.
        named.retain(|candidate| !candidate.is_a_test);
        match named[..] {
            [only] => Some((only, "which is named for the problem")),
            _ => Candidate::only_root(candidates).map(|root| (root, "which no other file uses")),
        }
    }

    /// Of the public tests, or else of the first.
    fn passes_any(&self, candidate: &Candidate) -> Result<bool, BuildError> {
        let mut tried: Vec<&Test> = self
            .usable_tests()
            .filter(|test| test.is_sample)
            .take(MOST_TESTS_TRIED)
            .collect();
        if tried.is_empty() {
            tried.extend(self.usable_tests().next());
        }
        let Some(program) = self.build(candidate)? else {
            return Ok(false);
        };
        for test in tried {
            if self.passes(&program, test)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn passes_all(&self, candidate: &Candidate) -> Result<bool, BuildError> {
        match self.build(candidate)? {
            Some(program) => self.passes_each(&program, self.tests),
            None => Ok(false),
        }
    }

    fn passes_each<'t>(
        &self,
        program: &Program,
        tests: impl IntoIterator<Item = &'t Test>,
    ) -> Result<bool, BuildError> {
        for test in tests {
            if !self.passes(program, test)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// None if it cannot be built, through a fault of its own.
    fn build(&self, candidate: &Candidate) -> Result<Option<Program>, BuildError> {
        match self
            .executor
            .host
            .builder
            .build(&self.source.starting_from(candidate))
        {
            Ok(program) => Ok(Some(program)),
            Err(BuildError::Rejected(_) | BuildError::Unrecognised(_)) => Ok(None),
            Err(other) => Err(other),
        }
    }

    /// A fault of the host must not make another program the chosen one.
    fn passes(&self, program: &Program, test: &Test) -> Result<bool, BuildError> {
        let result = self.executor.run_test(program, test)?;
        if result.verdict == Verdict::JudgeError {
            let message = "a test could not be run, so it is unclear which program is meant";
            return Err(Error::host(message)
                .with_help("judge one of the files alone to see why")
                .into());
        }
        Ok(result.verdict.is_accepted())
    }
}

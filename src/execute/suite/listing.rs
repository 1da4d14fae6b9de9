//! Takes the cases of each suite from a run of the reference solution.
//!
//! A student's own report cannot say which cases there are: it lacks those that never ran.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{CaseResult, Ending, SuiteRun, selection, with_selection};
use crate::build::{Program, Variant};
use crate::execute::plan::Plan;
use crate::execute::test::Test;
use crate::execute::test_maker::TestMaker;
use crate::host::{Host, RunRules, prepare_for_batch};
use crate::model::content::Content;
use crate::model::invocation::Invocation;
use crate::model::suite::Framework;
use crate::package::{DeclaredTest, Suite, SuiteCase};
use crate::support::digest::Digest;
use crate::support::error::{Context, Error, Result};
use crate::support::text;

const MOST_CASES: usize = 5000;
const NAME_WIDTH: usize = 150;

struct Lister<'a> {
    maker: &'a TestMaker<'a>,
    test: &'a Test,
    suite: &'a Suite,
    reference: Arc<Program>,
}

/// The plan with a test for each case.
pub fn with_cases_listed(host: &Host, plan: &Plan) -> Result<Plan> {
    let maker = TestMaker::new(host, plan);
    let cases = host
        .pool()
        .map(&plan.tests, |declared| match &declared.rules.scenario {
            Some(scenario) if declared.rules.awaits_its_cases() => {
                let test = maker.test(declared)?;
                cases_of(&maker, declared, &test).map_err(|error| error.at(scenario.place.clone()))
            }
            _ => Ok(Vec::new()),
        })?;
    plan.clone().with_cases(cases)
}

fn cases_of(maker: &TestMaker<'_>, declared: &DeclaredTest, test: &Test) -> Result<Vec<SuiteCase>> {
    if let Some(suite) = test.suite().filter(|suite| !suite.listed_cases.is_empty()) {
        let in_this_suite = |case: &SuiteCase| SuiteCase {
            suite: test.name.clone(),
            ..case.clone()
        };
        return Ok(suite.listed_cases.iter().map(in_this_suite).collect());
    }
    let (Some(suite), Some(source)) = (test.suite(), &maker.plan.package.reference) else {
        return Err(Error::input(format!(
            "`{}` needs a reference solution",
            declared.name
        )));
    };
    let mut reference = maker.runner.build("reference", source)?;
    if let Some(code) = suite.code() {
        let variant = Variant {
            suite: Some(code.clone()),
            ..Variant::default()
        };
        let built = maker.runner.host.builder.variant_of(&reference, variant);
        reference = built
            .map_err(|error| with_advice(error.into_error("reference", source), code.framework))?;
    }
    let key = Digest::of("cases")
        .with_this_build()
        .with(&reference.key)
        .with(test.digest(&maker.runner)?);
    let lister = Lister {
        maker,
        test,
        suite,
        reference,
    };
    let path = maker.cached(&key, || {
        let json = serde_json::to_vec(&lister.list()?).trying_to("store the list of cases")?;
        Ok(Content::of_bytes(json))
    })?;
    serde_json::from_slice(&Content::of_file(&path).verbatim().bytes()?).reading(&path)
}

fn with_advice(error: Error, framework: Framework) -> Error {
    let package = match framework {
        Framework::Gtest => "libgtest-dev",
        Framework::Catch2 => "catch2",
        Framework::Junit | Framework::Pytest => return error,
    };
    if error.help().is_some() {
        return error;
    }
    let name = framework.name();
    error.with_help(format!(
        "it is built with the suite, which needs {name} (Debian and Ubuntu: apt install {package})"
    ))
}

impl Lister<'_> {
    fn list(&self) -> Result<Vec<SuiteCase>> {
        let whole = self.run(&self.test.invocation)?;
        self.insist_on_success(&whole)?;
        let mut seen = HashSet::new();
        let mut results: Vec<&CaseResult> = whole.cases.iter().collect();
        results.retain(|case| case.ending == Ending::Passed && seen.insert(&case.id));
        if self.suite.framework() == Some(Framework::Junit) {
            // Its order is arbitrary.
            results.sort_by(|a, b| natord::compare(&a.id, &b.id));
        }

        let files = self.staff_files();
        let short_name = |case| selection::short_name(case, self.suite.framework(), &files);
        let mut namesakes: HashMap<String, usize> = HashMap::new();
        for &case in &results {
            *namesakes.entry(short_name(case)).or_default() += 1;
        }
        let mut cases = Vec::new();
        let mut knows_iterations = false;
        for case in results {
            let name = Some(short_name(case)).filter(|name| namesakes[name] == 1);
            let name = name.unwrap_or(case.id.clone());
            cases.push(SuiteCase {
                id: case.id.clone(),
                name: shown(&name),
                suite: self.test.name.clone(),
                selection: self.selection_for(case, &files, &mut knows_iterations)?,
            });
        }
        Ok(cases)
    }

    /// None where a command of the test's own has named what to run.
    fn staff_files(&self) -> Vec<&String> {
        let has_own_command = self
            .test
            .scenario
            .iter()
            .any(|scenario| scenario.command.is_some());
        if has_own_command {
            return Vec::new();
        }
        let provided = self.maker.plan.package.build_rules.staff.provided.keys();
        provided.chain(self.test.invocation.files.keys()).collect()
    }

    fn run(&self, invocation: &Invocation) -> Result<SuiteRun> {
        let runner = &self.maker.runner;
        let limits = runner.limits.for_one_run();
        let mut slot = runner.host.sandbox.slot()?;
        prepare_for_batch(&mut slot, &self.reference, invocation, limits)?;
        let rules = RunRules {
            limits,
            turn: &runner.host.sandbox.turn(),
            is_unwanted: &|| false,
        };
        SuiteRun::of(&mut slot, &self.reference, self.test, invocation, rules)
    }

    fn insist_on_success(&self, whole: &SuiteRun) -> Result<()> {
        let SuiteRun { run, cases } = whole;
        if let Some(failed) = cases.iter().find(|case| case.ending > Ending::Skipped) {
            let message = format!(
                "the reference fails `{}`: {}\n{}",
                shown(&failed.id),
                failed.message,
                failed.account
            );
            return Err(
                Error::input(message.trim_end()).with_help("correct the test or the reference")
            );
        }
        if cases.len() > MOST_CASES {
            return Err(Error::input(format!(
                "this suite is over the limit of {MOST_CASES} cases"
            )));
        }
        let has_a_pass = cases.iter().any(|case| case.ending == Ending::Passed);
        if has_a_pass && run.facts.stop.is_none() {
            return Ok(());
        }
        let printed = [run.stderr.start(2048), run.stdout.start(2048)].concat();
        let first_words = text::head(self.reference.in_users_terms(&printed).trim_ascii(), 8);
        let message = format!(
            "on the reference, this suite {} and passed no case\n{first_words}",
            run.facts.ending()
        );
        let help = "see that `args` name its files; if it needs longer, raise `tool_time_limit`";
        Err(Error::input(message.trim_end()).with_help(help))
    }

    /// Where there is more than one way, the reference shows which works. Whether JUnit can be asked
    /// for one iteration depends only on its version, so that is tried just once.
    fn selection_for(
        &self,
        case: &CaseResult,
        files: &[&String],
        knows_iterations: &mut bool,
    ) -> Result<Option<Vec<String>>> {
        let Some(framework) = self.suite.framework() else {
            return Ok(None);
        };
        let candidates = selection::candidates(case, framework, files);
        if candidates.len() == 1 || *knows_iterations {
            return Ok(candidates.into_iter().next());
        }
        for (position, selection) in candidates.into_iter().enumerate() {
            let alone = self.run(&with_selection(self.test, &selection))?;
            if alone.cases.iter().any(|other| other.id == case.id) {
                *knows_iterations = framework == Framework::Junit && position == 0;
                return Ok(Some(selection));
            }
        }
        Ok(None)
    }
}

/// A name that is cut keeps a mark of its own, so that no two become one.
fn shown(name: &str) -> String {
    let quoted = text::quote(name.as_bytes(), NAME_WIDTH);
    if quoted.chars().count() <= NAME_WIDTH {
        return quoted;
    }
    format!("{quoted} {}", &Digest::of(name).hex()[..6])
}

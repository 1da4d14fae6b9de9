//! Starts a unit-test suite, whole or one case alone, and reads what it reports.

mod listing;
mod report;
mod selection;

use std::path::Path;
use std::time::Duration;

pub use self::listing::with_cases_listed;
pub use self::report::{CaseResult, Ending};
use super::test::Test;
use crate::build::{Builder, Program};
use crate::host::{Run, RunRules, run_in_place};
use crate::model::command::Shell;
use crate::model::invocation::Invocation;
use crate::model::suite::Framework;
use crate::package::{Scenario, Suite, SuiteRunner};
use crate::sandbox::Slot;
use crate::support::digest::Digest;
use crate::support::error::{Placed, Result};
use crate::support::files;

const REPORT_PREFIX: &str = ".judge-report";
const LARGEST_REPORT: u64 = 16 << 20;
const MOST_REPORTS: usize = 200;
/// Without a root, the names of the cases would depend on which files are asked for.
const PYTEST_OPTIONS: &str = "-q -p no:cacheprovider --rootdir=. --tb=short";
/// Only the suite's own classes are built, so their names need not say "Test".
const JUNIT_OPTIONS: [&str; 3] = [
    "--disable-banner",
    "--details=none",
    "--include-classname=.*",
];
const JUNIT_WHOLE_SUITE: &str = "--scan-classpath";

pub struct SuiteRun {
    pub run: Run,
    pub cases: Vec<CaseResult>,
}

/// Makes the invocation one that runs the whole suite. Its one file to create is then the report.
pub fn prepare(
    suite: &Suite,
    scenario: &Scenario,
    name: &str,
    builder: &Builder,
    invocation: &mut Invocation,
) -> Result<()> {
    let Some(framework) = suite.framework() else {
        if let SuiteRunner::Reporting(report) = &suite.runner {
            invocation.creates = vec![report.clone()];
        }
        return Ok(());
    };
    // In a folder that tests share, an earlier one's report must not be taken for this one's.
    let own_mark = if scenario.shares_folder {
        Digest::of(name).hex()
    } else {
        String::new()
    };
    invocation.creates = vec![format!("{REPORT_PREFIX}{own_mark}.xml")];
    if framework == Framework::Pytest && invocation.command.is_none() {
        let line = Placed {
            value: "pytest".to_owned(),
            place: scenario.place.clone(),
        };
        let mut command = builder.shell_command(&line, Shell::Sh)?;
        command.line = format!("exec pytest {PYTEST_OPTIONS}");
        invocation.command = Some(command);
    }
    if let Some(command) = &mut invocation.command {
        command.line = format!("{} \"$@\"", command.line.trim_end_matches([' ', '\n', ';']));
    } else if framework == Framework::Junit {
        invocation.arguments.push(JUNIT_WHOLE_SUITE.to_owned());
    }
    Ok(())
}

/// What runs only this test's case, if it is one and can be run so.
pub fn alone(test: &Test) -> Option<Invocation> {
    let selection = test.case.as_ref()?.selection.as_ref()?;
    Some(with_selection(test, selection))
}

fn with_selection(test: &Test, selection: &[String]) -> Invocation {
    let mut invocation = test.invocation.clone();
    let files = test
        .suite()
        .map(|suite| &suite.files[..])
        .unwrap_or_default();
    let asks_for_more =
        |argument: &String| files.contains(argument) || argument == JUNIT_WHOLE_SUITE;
    invocation
        .arguments
        .retain(|argument| !asks_for_more(argument));
    invocation.arguments.extend_from_slice(selection);
    invocation
}

/// What a framework takes to start, which is not held against a submission.
pub fn start_up_time(suite: &Suite) -> Duration {
    match suite.framework() {
        Some(Framework::Gtest | Framework::Catch2) => Duration::ZERO,
        Some(Framework::Pytest) => Duration::from_secs(2),
        Some(Framework::Junit) | None => Duration::from_secs(4),
    }
}

impl SuiteRun {
    /// `invocation` is the test's own, or one that runs a part of it. The slot's folder is ready.
    pub fn of(
        slot: &mut Slot<'_>,
        program: &Program,
        test: &Test,
        invocation: &Invocation,
        rules: RunRules<'_>,
    ) -> Result<Self> {
        let framework = test.suite().and_then(Suite::framework);
        let report = invocation.creates.first().map_or("", String::as_str);
        let mut invocation = invocation.clone();
        if let Some(framework) = framework {
            let path = slot.path().join(report).display().to_string();
            invocation
                .arguments
                .extend(reporting_options(framework, path));
        }
        let run = run_in_place(slot, program, &invocation, rules)?;
        let mut cases = Vec::new();
        for xml in reports_in(slot, report) {
            cases.extend(report::cases_in(&xml, framework, program));
        }
        Ok(Self { run, cases })
    }

    /// The worst that is reported of a case. A module that cannot be imported, or a Catch2 test that
    /// fails before its sections, is reported in the place of all that it holds.
    pub fn result_of(&self, id: &str) -> Option<&CaseResult> {
        let own = self.cases.iter().filter(|case| case.id == id);
        let own = own.max_by_key(|case| case.ending);
        let mut above = self.cases.iter().filter(|case| {
            let rest = id.strip_prefix(case.id.as_str());
            rest.is_some_and(|rest| rest.starts_with(['.', '/']))
        });
        match own {
            Some(own) if own.ending != Ending::Passed => Some(own),
            Some(own) => above
                .find(|case| case.ending == Ending::Broken)
                .or(Some(own)),
            None => above.find(|case| case.ending != Ending::Passed),
        }
    }
}

fn reporting_options(framework: Framework, path: String) -> Vec<String> {
    match framework {
        Framework::Pytest => vec![
            format!("--junitxml={path}"),
            "--continue-on-collection-errors".to_owned(),
        ],
        Framework::Gtest => vec![format!("--gtest_output=xml:{path}")],
        Framework::Catch2 => vec!["-r".into(), "junit".into(), "-o".into(), path],
        Framework::Junit => {
            let mut options = JUNIT_OPTIONS.map(String::from).to_vec();
            options.push(format!("--reports-dir={path}"));
            options
        }
    }
}

/// The text of the file, or of each XML file in the folder.
fn reports_in(slot: &Slot<'_>, name: &str) -> Vec<String> {
    let mut paths = files::children(&slot.path().join(name)).unwrap_or_default();
    paths.retain(|path| files::extension_of(path) == "xml");
    paths.truncate(MOST_REPORTS);
    paths.push(Path::new(name).to_owned());
    let reports = paths.into_iter().filter_map(|path| slot.collect(path));
    reports
        .map(|report| String::from_utf8_lossy(&report.start(LARGEST_REPORT)).into_owned())
        .collect()
}

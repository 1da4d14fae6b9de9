//! What a run has to pass once it has kept to its limits. Each kind of check has a file here.

mod answer;
mod checker;
mod exit_code;

use std::sync::Arc;

use super::diagnosis::FinishedRun;
use super::plan::Plan;
use super::ruling::{Fault, Ruling};
use super::test::Test;
use crate::host::Run;
use crate::model::content::Content;
use crate::model::invocation::Channel;
use crate::package::TestRules;
use crate::sandbox::Turn;
use crate::support::digest::Digest;
use crate::support::error::Result;
use crate::support::spool::Spool;
use crate::tools::ToolRunner;
use crate::tools::jury::JuryFolder;

pub type Checks = Vec<Arc<dyn Check>>;

/// Gives the checks of one kind that a test with these rules has. There may be none.
type CheckKind = fn(&Plan, &TestRules) -> Checks;

/// In the order in which they are applied.
const KINDS: &[CheckKind] = &[exit_code::for_test, answer::for_test, checker::for_test];

/// A check looks at the run, at its output or at both. Every check sees the run before any sees the
/// output.
pub trait Check: Send + Sync {
    /// Judges how the program ended, and what it wrote on standard error.
    fn check_run(&self, _run: &FinishedRun<'_>) -> Option<Fault> {
        None
    }

    /// Judges the output. An error is a fault of the problem or the host, and gives JE.
    fn check_output(&self, _output: &Output<'_>, _jury: &mut Jury<'_>) -> Result<Ruling> {
        Ok(Ruling::accepted())
    }

    /// Changes whenever its rulings could, so that no stale result is kept. It holds no path.
    fn digest(&self, test: &Test, runner: &ToolRunner<'_>) -> Result<Digest>;
}

/// What a program gave in one pass of a test.
pub struct Output<'a> {
    pub test: &'a Test,
    /// The test's own in the first pass, and after that the one that the checker wrote.
    pub input: &'a Content,
    pub text: &'a Arc<Spool>,
    /// The run that gave `text`, unless that came from elsewhere.
    pub run: Option<&'a Run>,
    /// For a check that runs a program.
    pub turn: &'a Turn<'a>,
}

impl Output<'_> {
    /// None for a file that was not created.
    pub fn written_to(&self, channel: &Channel) -> Option<&Arc<Spool>> {
        match channel {
            Channel::Stdout => Some(self.text),
            _ => self.run?.written_to(channel),
        }
    }
}

/// The folder of one test's checkers and interactor. Most tests need none, so it is made on demand.
pub struct Jury<'a> {
    runner: &'a ToolRunner<'a>,
    test: &'a Test,
    folder: Option<JuryFolder<'a>>,
}

impl<'a> Jury<'a> {
    pub fn new(runner: &'a ToolRunner<'a>, test: &'a Test) -> Self {
        Self {
            runner,
            test,
            folder: None,
        }
    }

    pub fn folder(&mut self) -> Result<&mut JuryFolder<'a>> {
        let folder = match self.folder.take() {
            Some(folder) => folder,
            None => JuryFolder::new(self.runner, &self.test.name, &self.test.answer)?,
        };
        Ok(self.folder.insert(folder))
    }
}

pub fn for_test(plan: &Plan, rules: &TestRules) -> Checks {
    KINDS.iter().flat_map(|kind| kind(plan, rules)).collect()
}

/// For a run whose output is not judged.
pub fn needing_no_answer(plan: &Plan, rules: &TestRules) -> Checks {
    exit_code::for_test(plan, rules)
}

/// Applies the test's checks to an output, until one rejects it.
pub fn check_output(output: &Output<'_>, jury: &mut Jury<'_>) -> Result<Ruling> {
    let mut ruling = Ruling::accepted();
    for check in &output.test.checks {
        let Ruling::Accepted(so_far) = ruling else {
            break;
        };
        ruling = so_far.followed_by(check.check_output(output, jury)?);
    }
    Ok(ruling)
}

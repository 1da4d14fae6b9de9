//! What a test runs and expects beyond an input and an answer, as course tests do.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::build::{Download, SuiteCode};
use crate::model::command::Shell;
use crate::model::content::Content;
use crate::model::invocation::Channel;
use crate::model::provided::ProvidedFiles;
use crate::model::settings::Settings;
use crate::model::suite::Framework;
use crate::support::error::{Place, Placed};
use crate::support::quantities::Time;

#[derive(Debug, Clone)]
pub struct Scenario {
    /// Where the test is written down.
    pub place: Place,
    pub command: Option<DeclaredCommand>,
    pub files: ProvidedFiles,
    pub exit: ExpectedExit,
    /// What is written anywhere else is not checked.
    pub outputs: BTreeMap<Channel, ExpectedOutput>,
    pub suite: Option<Suite>,
    pub memory_check: bool,
    /// For the student who fails it, even if it is hidden.
    pub hint: Option<String>,
    pub time_limit: Option<Time>,
    /// Whether it goes on in the folder that the test before it has left.
    pub shares_folder: bool,
    /// What this test, or one before it, would have fetched if it had the network.
    pub downloads: Vec<Placed<Download>>,
}

#[derive(Debug, Clone)]
pub struct DeclaredCommand {
    pub line: Placed<String>,
    pub shell: Shell,
    /// The line as its author wrote it, if something has been put round it.
    pub shown: Option<String>,
    /// Runs first, in the same folder, and must succeed.
    pub setup: Option<Placed<String>>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ExpectedExit {
    /// Nothing is stated, so any other code is a crash.
    #[default]
    Zero,
    /// Any other code is a wrong answer.
    Stated(u8),
    Any,
}

#[derive(Debug, Clone)]
pub struct ExpectedOutput {
    /// If absent, the reference solution gives it.
    pub text: Option<Content>,
    /// Its own way of comparing, over the problem's.
    pub settings: Settings,
    pub place: Place,
}

#[derive(Debug, Clone)]
pub struct Suite {
    pub runner: SuiteRunner,
    /// Those of the test's arguments that name its files. One case can be asked for in their place.
    pub files: Vec<String>,
    /// Whether there is no reference to list its cases, so that it stays one test and earns the share
    /// of them that pass.
    pub is_counted: bool,
    /// Its cases, if the settings list them. Otherwise a run of the reference does.
    pub listed_cases: Vec<SuiteCase>,
}

#[derive(Debug, Clone)]
pub enum SuiteRunner {
    /// The framework is built into the submission, which then runs its tests.
    Compiled(Arc<SuiteCode>),
    /// The test's command starts the framework, or else the framework's usual one does.
    Started(Framework),
    /// The test's command writes JUnit XML to this file or folder.
    Reporting(String),
}

/// One case of a suite, as the settings list it or the reference's run has reported it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SuiteCase {
    /// What a report knows it by.
    pub id: String,
    /// The same for people.
    pub name: String,
    /// The name of its suite's test.
    pub suite: String,
    /// The arguments that run it alone, if there are any.
    pub selection: Option<Vec<String>>,
}

impl Scenario {
    /// One that only has to end with exit code 0.
    pub fn at(place: Place) -> Self {
        Self {
            place,
            command: None,
            files: ProvidedFiles::new(),
            exit: ExpectedExit::Zero,
            outputs: BTreeMap::new(),
            suite: None,
            memory_check: false,
            hint: None,
            time_limit: None,
            shares_folder: false,
            downloads: Vec::new(),
        }
    }
}

impl ExpectedExit {
    pub fn allows(self, code: i32) -> bool {
        match self {
            Self::Zero => code == 0,
            Self::Stated(stated) => code == i32::from(stated),
            Self::Any => true,
        }
    }
}

impl Suite {
    pub fn framework(&self) -> Option<Framework> {
        match &self.runner {
            SuiteRunner::Compiled(code) => Some(code.framework),
            SuiteRunner::Started(framework) => Some(*framework),
            SuiteRunner::Reporting(_) => None,
        }
    }

    pub fn code(&self) -> Option<&Arc<SuiteCode>> {
        match &self.runner {
            SuiteRunner::Compiled(code) => Some(code),
            SuiteRunner::Started(_) | SuiteRunner::Reporting(_) => None,
        }
    }
}

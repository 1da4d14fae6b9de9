//! Writes a package in the legacy Kattis format, which is the one that contest systems read.
//!
//! `obstacles` refuses what the format cannot say. `groups` turns the scoring into folders, and `data`
//! fills them. `trial` loads the draft and judges the problem's submissions on it, which also tells in
//! which folder each belongs.

mod data;
mod groups;
mod obstacles;
mod programs;
mod settings;
mod statement;
mod tex;
mod trial;

pub use self::obstacles::refuse_what_cannot_be_expressed;
use super::tree::Tree;
use crate::execute::{Executor, Plan, Test};
use crate::host::Host;
use crate::model::results::Report;
use crate::model::scoring::CheckerScoring;
use crate::support::error::Result;
use crate::workflow::{Judge, Observer, Stage, warn_of_deviations};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Kattis,
    /// It reads the same format, with a few differences.
    Domjudge,
}

/// A package that is being written.
struct Draft<'a> {
    plan: &'a Plan,
    target: Target,
    host: &'a Host,
    observer: &'a dyn Observer,
    /// Those of the plan, in its order.
    tests: &'a [Test],
    tree: Tree,
}

impl Target {
    fn name(self) -> &'static str {
        match self {
            Self::Kattis => "a Kattis package",
            Self::Domjudge => "a DOMjudge package",
        }
    }

    /// Whether the output validator gives each test its score. It has to, if it ever may.
    fn takes_scores_from_validator(self, plan: &Plan) -> bool {
        // DOMjudge does not take `custom interactive score` for interactive.
        let can_take_one = self == Self::Kattis || plan.package.protocol.is_batch();
        plan.has_points && may_give_scores(plan) && can_take_one
    }
}

/// Whether the problem has a checker or an interactor, and lets that give a score.
fn may_give_scores(plan: &Plan) -> bool {
    let lets_it = plan.tests.iter().any(|test| {
        !matches!(
            test.rules.checker_scoring,
            CheckerScoring::Forbidden | CheckerScoring::Ignored
        )
    });
    lets_it && !plan.jury().is_empty()
}

impl Judge {
    /// The report has what the problem's submissions get in it.
    pub(super) fn write_package(
        &self,
        plan: &Plan,
        target: Target,
        host: &Host,
        observer: &dyn Observer,
    ) -> Result<(Tree, Report)> {
        warn_of_deviations(plan, observer);
        let stage = Stage::begin(observer, "preparing the tests");
        let tests = Executor::new(host, plan)?.maker.all_tests()?;
        let mut draft = Draft {
            plan,
            target,
            host,
            observer,
            tests: &tests,
            tree: Tree::default(),
        };
        draft.add_settings()?;
        draft.add_statement()?;
        draft.add_data()?;
        draft.add_output_validator()?;
        draft.add_input_validators()?;
        draft.insist_on_allowed_names()?;

        stage.doing("trying the package");
        let folder = host.scratch.folder()?;
        draft.tree.save_in(&folder)?;
        let exported = self.load(&folder.to_string_lossy(), &host.cancel)?;
        let report = draft.try_and_add_submissions(&exported)?;
        draft.insist_on_allowed_names()?;
        draft.note_what_stays_behind();
        Ok((draft.tree, report))
    }
}

/// With only the characters that the format allows.
fn plain_name(name: &str) -> String {
    let plain = name.replace(|letter: char| !is_allowed_in_a_name(letter), "_");
    if plain.starts_with(['.', '-']) {
        format!("_{plain}")
    } else {
        plain
    }
}

fn is_allowed_in_a_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "_.-".contains(letter)
}

/// JSON's quotes are valid in YAML too.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

//! What the format cannot say. It is refused by name, since leaving it out could change a verdict.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Draft, Target, plain_name};
use crate::execute::Plan;
use crate::model::comparison::Matcher;
use crate::model::protocol::Protocol;
use crate::model::scoring::{CheckerScoring, Group, ScoreRule};
use crate::model::verdict::Verdict;
use crate::package::{DeclaredTest, Input};
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::quantities::MIB;

/// Each completes "cannot express ...".
#[derive(Default)]
struct Obstacles(BTreeSet<String>);

pub fn refuse_what_cannot_be_expressed(plan: &Plan, target: Target, out: &Path) -> Result<()> {
    check_name(target, out)?;
    let mut obstacles = Obstacles::default();
    obstacles.in_settings(plan);
    obstacles.in_programs(plan, target);
    for test in &plan.tests {
        obstacles.in_test(test, plan, target);
    }
    if plan.has_points {
        obstacles.in_group(&plan.scoring, target);
    }
    if obstacles.0.is_empty() {
        return Ok(());
    }
    let list: String = obstacles
        .0
        .iter()
        .map(|obstacle| format!("\n- {obstacle}"))
        .collect();
    let error = Error::input(format!(
        "{} cannot express this, which {} has:{list}",
        target.name(),
        plan.id()
    ));
    Err(error
        .with_help("nothing was written; `judge gen` writes the bare tests for any other judge"))
}

/// The name of what is written becomes the problem's id.
fn check_name(target: Target, out: &Path) -> Result<()> {
    let is_a_zip = files::is_named_like_a_zip(out);
    let id = if is_a_zip {
        files::stem_of(out)
    } else {
        files::name_of(out)
    };
    let plain_id: String = id
        .to_lowercase()
        .chars()
        .filter(char::is_ascii_alphanumeric)
        .collect();
    let example = if plain_id.is_empty() {
        "sum"
    } else {
        &plain_id
    };
    let (rule, ending) = match target {
        Target::Domjudge if !is_a_zip => ("DOMjudge imports a zip", ".zip"),
        Target::Domjudge if plain_name(&id) != id => (
            "an id of DOMjudge has only letters, digits, `_`, `.` and `-`",
            ".zip",
        ),
        Target::Kattis if example != id => (
            "the name of a Kattis package has only lower-case letters and digits",
            if is_a_zip { ".zip" } else { "" },
        ),
        _ => return Ok(()),
    };
    Err(Error::in_file(out, rule).with_help(format!("give --out a name such as {example}{ending}")))
}

impl Obstacles {
    fn add_if(&mut self, condition: bool, obstacle: impl Into<String>) {
        if condition {
            self.0.insert(obstacle.into());
        }
    }

    fn in_settings(&mut self, plan: &Plan) {
        let settings = &plan.settings;
        self.add_if(
            settings.input_file.is_some(),
            "an input that is read from a file (`input_file`)",
        );
        self.add_if(
            settings.output_file.is_some(),
            "an output that is written to a file (`output_file`)",
        );
        self.add_if(
            !settings.memory().0.is_multiple_of(MIB),
            "a memory limit that is not a whole number of MiB",
        );
        self.add_if(
            plan.tests.iter().all(|test| test.is_sample),
            "no test but the samples",
        );
        let rules = &plan.package.build_rules;
        self.add_if(
            !rules.languages.is_empty() || rules.staff.languages.is_some(),
            "a list of the languages that are allowed (`languages`)",
        );
        self.add_if(
            rules.staff.shapes_the_files() || rules.staff.bears_on_the_build(),
            "rules for building a submission (`submit`, `provide`, `entry`, `flags`, `build` or `run`)",
        );
    }

    fn in_programs(&mut self, plan: &Plan, target: Target) {
        let package = &plan.package;
        self.add_if(
            matches!(package.protocol, Protocol::MultiPass { .. }),
            "several passes over one test",
        );
        self.add_if(package.checkers.len() > 1, "several checkers");
        self.add_if(
            package.built_in.is_some()
                && package.validators.is_empty()
                && package.input_spec.is_none(),
            "a validator that is built into judge (`native`) with no input.spec beside it",
        );
        self.add_if(
            target == Target::Domjudge && !package.build_rules.includes.is_empty(),
            "files that are added to each submission (include/)",
        );
        for submission in &package.submissions {
            self.add_if(
                submission.expectation.verdicts == [Verdict::CompileError],
                format!(
                    "a submission that is meant not to compile ({})",
                    submission.name
                ),
            );
        }
    }

    fn in_test(&mut self, test: &DeclaredTest, plan: &Plan, target: Target) {
        let rules = &test.rules;
        let is_written = rules.scenario.is_some() || matches!(test.input, Input::Written(_));
        self.add_if(
            is_written,
            "tests that are written out with their own commands or checks (`[[tests]]`)",
        );
        self.add_if(
            !is_written && !rules.arguments.is_empty(),
            "arguments for the submission",
        );
        self.add_if(rules.files.is_some(), "files for the submission to read");
        self.add_if(
            target == Target::Domjudge && rules.points_if_rejected != 0.0,
            "points for a test that fails (`reject_score`)",
        );
        self.add_if(
            rules.checker_scoring == CheckerScoring::Required
                && plan.has_points
                && !target.takes_scores_from_validator(plan),
            "scores from an interactor",
        );

        let comparison = plan.comparison(rules);
        let has_tolerance = comparison.absolute.or(comparison.relative).is_some();
        let is_known = match comparison.matcher {
            Matcher::Tokens => true,
            Matcher::Exact => !has_tolerance || rules.comparison.is_some(),
            _ => false,
        };
        self.add_if(
            plan.jury().is_empty() && !is_known,
            format!(
                "the comparison `{}`; use `tokens` or a checker",
                comparison.matcher.name()
            ),
        );

        let validators = plan.package.validators.iter();
        let of_validators =
            BTreeSet::from_iter(validators.map(|tool| rules.arguments_for_validator(tool)));
        self.add_if(
            of_validators.len() > 1,
            "different arguments for each of several validators",
        );
        let of_jury = plan
            .jury()
            .into_iter()
            .flat_map(|(_, tool)| rules.arguments_for_checker(tool));
        let groups = plan
            .tools
            .spec
            .iter()
            .flat_map(|spec| spec.groups_of(rules));
        for word in of_validators
            .into_iter()
            .flatten()
            .chain(of_jury)
            .chain(groups)
        {
            self.add_if(
                word.is_empty() || word.contains(char::is_whitespace),
                format!("an argument of a validator or a checker that is empty or has a space (`{word}`)"),
            );
        }
    }

    fn in_group(&mut self, group: &Group, target: Target) {
        let name = &group.name;
        self.add_if(group.is_extra, format!("extra credit (`{name}`)"));
        self.add_if(
            group.is_ignored && name != "sample",
            format!("a group that does not count (`{name}`)"),
        );
        self.add_if(
            target == Target::Domjudge && group.grader_arguments.is_some(),
            "a grader of the package's own",
        );
        for inner in group.subgroups() {
            // There a group keeps its points only by counting as accepted.
            self.add_if(
                inner.keeps_score
                    && inner.score != ScoreRule::Min
                    && !(group.keeps_score && group.goes_on),
                format!(
                    "a group with partial scores (`{}`) inside one that needs every test",
                    inner.name
                ),
            );
            self.in_group(inner, target);
        }
    }
}

impl Draft<'_> {
    /// The names of tests and submissions have been made plain, but those within a program cannot be.
    pub(super) fn insist_on_allowed_names(&self) -> Result<()> {
        let is_plain = |path: &String| {
            path == ".timelimit" || path.split('/').all(|name| plain_name(name) == name)
        };
        let Some(path) = self
            .tree
            .file_names()
            .into_iter()
            .find(|path| !is_plain(path))
        else {
            return Ok(());
        };
        let error = Error::input(format!(
            "{} cannot have a file named `{path}`",
            self.target.name()
        ));
        Err(error.with_help("rename it, with only letters, digits, `_`, `.` and `-`"))
    }

    /// These bear on no verdict, and the format has no place for them.
    pub(super) fn note_what_stays_behind(&self) {
        let package = &self.plan.package;
        let has_claims = package.submissions.iter().any(|submission| {
            let claims = &submission.expectation.claims;
            claims.score.is_some() || !claims.groups.is_empty()
        });
        let has_own_reference = package.reference.as_ref().is_some_and(|reference| {
            package
                .submissions
                .iter()
                .all(|submission| submission.source.path != reference.path)
        });
        let kinds = [
            (!package.generators.is_empty(), "the generators"),
            (
                has_own_reference && self.reference_as_submission().is_none(),
                "the reference",
            ),
            (!package.invalid_inputs.is_empty(), "the invalid inputs"),
            (!package.example_outputs.is_empty(), "the example outputs"),
            (has_claims, "the scores that the submissions should earn"),
        ];
        let present = Vec::from_iter(
            kinds
                .into_iter()
                .filter_map(|(is_there, kind)| is_there.then_some(kind)),
        );
        if !present.is_empty() {
            self.observer.note(&format!(
                "left out, since {} has no place for them and no verdict depends on them: {}",
                self.target.name(),
                present.join(", ")
            ));
        }
    }
}

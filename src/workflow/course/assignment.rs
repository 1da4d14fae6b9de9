//! The problems of an assignment, their weights, and where their partial credit comes from.

use std::path::{Path, PathBuf};

use regex_lite::{Regex, RegexBuilder};
use toml::Spanned;

use super::claims::{self, Claim};
use crate::build::{StaffRules, analysis};
use crate::execute::{Overrides, Plan};
use crate::host::assignment_keys::{AssignedTable, AssignmentTable};
use crate::host::config;
use crate::model::results::{Deadline, Visibility};
use crate::model::settings::Credit;
use crate::package;
use crate::support::cancel::Cancel;
use crate::support::error::{Cause, Error, Result};
use crate::support::files;
use crate::support::toml_file::TomlFile;
use crate::workflow::Judge;

const LARGEST_WEIGHT: f64 = 1e9;
/// In bytes, once compiled. The time to read each name grows with it.
const LARGEST_STUDENT_PATTERN: usize = 64 * 1024;

pub struct Assignment {
    pub name: String,
    pub parts: Vec<Part>,
    pub student_pattern: Option<Regex>,
    pub deadline: Option<Deadline>,
    pub visibility: Option<Visibility>,
}

/// One problem of an assignment.
pub struct Part {
    pub id: String,
    /// What its full score adds to a grade.
    pub weight: f64,
    pub plan: Plan,
    claim: Claim,
}

struct Loader<'a> {
    judge: &'a Judge,
    overrides: &'a Overrides,
    /// From the command line.
    credit: Option<Credit>,
    cancel: &'a Cancel,
}

impl Judge {
    /// `name` is an assignment in `judge.toml`, or else a problem.
    pub(crate) fn load_assignment(
        &self,
        name: &str,
        overrides: &Overrides,
        credit: Option<Credit>,
        cancel: &Cancel,
    ) -> Result<Assignment> {
        let loader = Loader {
            judge: self,
            overrides,
            credit,
            cancel,
        };
        match self.config().assignments.get(name) {
            Some(table) => loader.of_table(name, table),
            None => loader.of_one_problem(name),
        }
    }

    /// Whether `name` is that of an assignment, and of no problem.
    pub(crate) fn names_only_an_assignment(&self, name: &str) -> bool {
        self.config().assignments.contains_key(name) && package::find(name, self.config()).is_err()
    }
}

impl Assignment {
    pub fn plans(&self) -> Vec<&Plan> {
        self.parts.iter().map(|part| &part.plan).collect()
    }

    /// The indexes of the parts that a student's file is meant for.
    pub fn claimants(&self, file: &str) -> Vec<usize> {
        let claims: Vec<&Claim> = self.parts.iter().map(|part| &part.claim).collect();
        claims::best_fits(&claims, file)
    }
}

impl Loader<'_> {
    fn of_one_problem(&self, name: &str) -> Result<Assignment> {
        let assignments = &self.judge.config().assignments;
        let plan = self
            .judge
            .load_with(name, self.overrides, self.cancel)
            .map_err(|error| match error.cause() {
                Cause::UnknownProblem { .. } if !assignments.is_empty() => {
                    let error = Error::from(Cause::UnknownAssignment {
                        name: name.to_owned(),
                    });
                    error.suggest(name, assignments.keys().map(String::as_str))
                }
                _ => error,
            })?;
        let claim = claim_by_names(&plan);
        let part = Part::new(plan, self.credit, None, claim)?;
        Ok(Assignment {
            name: part.id.clone(),
            parts: vec![part],
            student_pattern: None,
            deadline: None,
            visibility: None,
        })
    }

    fn of_table(&self, name: &str, table: &Spanned<AssignmentTable>) -> Result<Assignment> {
        let file = &self.judge.config().file;
        let AssignmentTable {
            problems,
            credit,
            student_pattern,
            visibility,
            ..
        } = table.get_ref();
        if problems.is_empty() {
            let error = file.error(table, format!("the assignment `{name}` has no problems"));
            return Err(
                error.with_help("list them, as in problems = [{ problem = \"sum\", weight = 10 }]")
            );
        }
        if problems.len() > 1 && self.overrides.tests.is_some() {
            let error = Error::input(format!("--tests cannot serve all the problems of `{name}`"));
            return Err(error.with_help("grade one problem at a time, or leave --tests out"));
        }
        let mut parts: Vec<Part> = Vec::new();
        for entry in problems {
            let part = self.part(entry, self.credit.or(entry.get_ref().credit).or(*credit))?;
            if parts.iter().any(|earlier| earlier.id == part.id) {
                let error = file.error(
                    entry,
                    format!("the assignment has two problems named `{}`", part.id),
                );
                return Err(error.with_help("remove one, or rename its folder"));
            }
            parts.push(part);
        }
        let student_pattern = student_pattern
            .as_ref()
            .map(|text| compile_student_pattern(text, file))
            .transpose()?;
        let max_grade = parts.iter().map(|part| part.weight).sum();
        Ok(Assignment {
            name: name.to_owned(),
            parts,
            student_pattern,
            deadline: table.get_ref().deadline(max_grade, file)?,
            visibility: *visibility,
        })
    }

    fn part(&self, entry: &Spanned<AssignedTable>, credit: Option<Credit>) -> Result<Part> {
        let file = &self.judge.config().file;
        let AssignedTable {
            problem,
            weight,
            files,
            ..
        } = entry.get_ref();
        if weight.is_some_and(|weight| !(0.0..=LARGEST_WEIGHT).contains(&weight)) {
            return Err(file.error(
                entry,
                format!("the weight of `{problem}` must be between 0 and a billion"),
            ));
        }
        let plan = self
            .judge
            .load_with(&self.locate(problem), self.overrides, self.cancel)
            .map_err(|error| error.at(file.place(entry)))?;
        let claim = if files.is_empty() {
            claim_by_names(&plan)
        } else {
            Claim::by_patterns(files).map_err(|cause| file.error(entry, cause))?
        };
        Part::new(plan, credit, *weight, claim)
    }

    /// Looks beside `judge.toml` first, since a student's folder in the working folder may have the
    /// same name.
    fn locate(&self, problem: &str) -> String {
        let root = &self.judge.config().root;
        for place in [problem.to_owned(), format!("problems/{problem}")] {
            let path = root.join(place);
            if path.exists() {
                return path.display().to_string();
            }
        }
        problem.to_owned()
    }
}

/// The problem's own name, and those of the files that it asks for. Any problem may ask for a `main`.
fn claim_by_names(plan: &Plan) -> Claim {
    let submit = plan.package.build_rules.staff.submit.iter().map(Path::new);
    let telling =
        submit.filter(|path| !analysis::is_named_main(path) && path.extension().is_some());
    let mut names: Vec<String> = telling.map(files::stem_of).collect();
    names.push(plan.id().to_owned());
    Claim::by_names(&names)
}

impl Part {
    pub fn staff_rules(&self) -> &StaffRules {
        &self.plan.package.build_rules.staff
    }

    /// Whether the problem may start a submission by itself, so that it needs no `main`.
    pub fn decides_the_entry(&self) -> bool {
        let rules = &self.plan.package.build_rules;
        rules.staff.shapes_the_files() || !rules.includes.is_empty()
    }

    pub fn has_patterns(&self) -> bool {
        matches!(self.claim, Claim::Patterns(_))
    }

    fn new(plan: Plan, credit: Option<Credit>, weight: Option<f64>, claim: Claim) -> Result<Self> {
        let weight = weight.unwrap_or(plan.max_score());
        let usual_credit = if plan.has_points {
            Credit::Groups
        } else {
            Credit::Tests
        };
        let plan = match credit.unwrap_or(usual_credit) {
            Credit::Groups if plan.scoring.max_score.is_none() => {
                let message = format!(
                    "{} has no full score, so its points cannot become a grade",
                    plan.id()
                );
                let help = "give it a `range` or `max_score`, or grade with --credit tests";
                return Err(Error::input(message).with_help(help));
            }
            Credit::Groups => plan,
            Credit::Tests => plan.with_equal_shares(),
            Credit::All => plan.all_or_nothing(),
        };
        Ok(Self {
            id: plan.id().to_owned(),
            weight,
            plan,
            claim,
        })
    }
}

/// The name may stand in a `judge.toml` that lies among the students' files.
pub fn explain_ignored_settings(error: Error, untrusted: &[PathBuf]) -> Error {
    let is_unknown_name = matches!(
        error.cause(),
        Cause::UnknownProblem { .. } | Cause::UnknownAssignment { .. }
    );
    let holds_settings = |folder: &PathBuf| folder.join(config::FILE_NAME).exists();
    if !is_unknown_name || !untrusted.iter().any(holds_settings) {
        return error;
    }
    let help = "a judge.toml among the files to judge is never read; keep those files in a folder of \
                their own";
    error.with_help(help)
}

fn compile_student_pattern(text: &Spanned<String>, file: &TomlFile) -> Result<Regex> {
    let refusal = |cause: &str| {
        let error = file.error(text, format!("`student_pattern` cannot be used: {cause}"));
        error.with_help("write it like '^(?<id>\\w+)-(?<file>.+)$'")
    };
    let pattern = RegexBuilder::new(text.get_ref())
        .size_limit(LARGEST_STUDENT_PATTERN)
        .build()
        .map_err(|cause| refusal(&cause.to_string()))?;
    if !pattern.capture_names().any(|group| group == Some("id")) {
        return Err(refusal("it has no group named `id`"));
    }
    Ok(pattern)
}

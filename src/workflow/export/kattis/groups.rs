//! Turns a problem's groups into folders of `data/`.
//!
//! The format has no test in two groups, and no group that depends on another. So such tests are
//! repeated in each folder that needs them.

use std::collections::BTreeSet;

use super::{Draft, Target};
use crate::model::scoring::{Group, Member, ScoreRule, VerdictRule};

pub const SAMPLE: &str = "sample";
pub const SECRET: &str = "secret";

#[derive(Clone)]
pub struct Folder {
    pub name: String,
    pub grading: Grading,
    /// Absent if it is not known.
    pub max_score: Option<f64>,
    pub entries: Vec<Entry>,
}

/// How a folder's result comes from those of its entries.
#[derive(Clone, Default)]
pub struct Grading {
    pub goes_on: bool,
    pub verdict: VerdictRule,
    pub score: ScoreRule,
    pub accepts_if_any: bool,
    pub ignores_sample: bool,
    pub grader_arguments: Option<Vec<String>>,
}

#[derive(Clone)]
pub enum Entry {
    Case(Case),
    Folder(Folder),
}

/// A test in one folder.
#[derive(Clone, Copy)]
pub struct Case {
    /// Among the plan's tests.
    pub index: usize,
    pub points: f64,
    /// Whether only its verdict counts here, and not a score from the checker.
    pub is_pass_fail: bool,
    /// The test whose arguments the validators get.
    pub validated_like: usize,
}

impl Folder {
    fn new(name: &str, grading: Grading, max_score: Option<f64>, entries: Vec<Entry>) -> Self {
        Self {
            name: name.to_owned(),
            grading,
            max_score,
            entries,
        }
    }

    pub fn is_all_or_nothing(&self) -> bool {
        let grading = &self.grading;
        grading.score == ScoreRule::Min
            && grading.verdict != VerdictRule::AlwaysAccept
            && !grading.accepts_if_any
            && grading.grader_arguments.is_none()
    }
}

impl Grading {
    fn of(group: &Group) -> Self {
        Self {
            goes_on: group.goes_on,
            verdict: group.verdict,
            score: group.score,
            // A group that is rejected has no score.
            accepts_if_any: group.accepts_if_any
                || (group.keeps_score && group.score != ScoreRule::Min),
            ignores_sample: false,
            grader_arguments: group.grader_arguments.clone(),
        }
    }

    /// It stops at the first failure.
    fn in_turn() -> Self {
        Self {
            score: ScoreRule::Sum,
            ..Self::default()
        }
    }
}

impl Draft<'_> {
    /// The folder `data/`.
    pub(super) fn root_folder(&self) -> Folder {
        let plan = self.plan;
        let root = &plan.scoring;
        let all = 0..plan.tests.len();
        let (samples, others): (Vec<usize>, Vec<usize>) =
            all.partition(|&index| plan.tests[index].is_sample);
        let sample = self.folder_without_points(SAMPLE, samples);
        if !plan.has_points {
            let folders = [sample, self.folder_without_points(SECRET, others)];
            return Folder::new(
                "",
                Grading::in_turn(),
                None,
                folders.map(Entry::Folder).into(),
            );
        }
        let is_of_this_format = root.subgroups().count() == root.members.len()
            && root
                .subgroups()
                .all(|group| [SAMPLE, SECRET].contains(&&*group.name))
            && plan
                .tests
                .iter()
                .all(|test| test.is_sample != test.name.starts_with("secret/"));
        if is_of_this_format {
            let mut folder = self.folder_of(root);
            folder.grading.ignores_sample = root.subgroups().any(|group| group.is_ignored);
            return folder;
        }

        let mut scored = root.clone();
        scored.members.retain(|member| match member {
            Member::Group(group) => {
                group.max_score != Some(0.0)
                    || group
                        .tests()
                        .iter()
                        .any(|&index| !plan.tests[index].is_sample)
            }
            Member::Test(_) | Member::ScaledTest { .. } => true,
        });
        let secret = Folder {
            name: SECRET.to_owned(),
            ..self.folder_of(&scored)
        };
        let grading = Grading {
            goes_on: true,
            ignores_sample: true,
            ..Grading::in_turn()
        };
        Folder::new(
            "",
            grading,
            root.max_score,
            [sample, secret].map(Entry::Folder).into(),
        )
    }

    fn folder_without_points(&self, name: &str, tests: Vec<usize>) -> Folder {
        let cases = tests
            .into_iter()
            .map(|index| Entry::Case(to_be_passed(index, 0.0)));
        Folder::new(name, Grading::default(), Some(0.0), cases.collect())
    }

    fn folder_of(&self, group: &Group) -> Folder {
        let name = group.name.rsplit('/').next().unwrap_or_default();
        let own = Folder::new(
            name,
            Grading::of(group),
            group.max_score,
            self.entries_of(group),
        );
        let mut earlier = self.tests_needed_by(group);
        if earlier.is_empty() {
            return own;
        }

        let keeps_one_folder = own.is_all_or_nothing()
            && !self.target.takes_scores_from_validator(self.plan)
            && group
                .tests()
                .iter()
                .chain(&earlier)
                .all(|&index| self.validator_flags(index).is_empty());
        if let Some(points) = group.max_score.filter(|_| keeps_one_folder) {
            let own_tests = group.tests();
            earlier.retain(|index| !own_tests.contains(index));
            let earlier = earlier
                .into_iter()
                .map(|index| Entry::Case(to_be_passed(index, points)));
            return Folder {
                entries: earlier.chain(own.entries).collect(),
                ..own
            };
        }
        let earlier = self.folder_without_points("earlier", earlier);
        let own = Folder {
            name: "own".to_owned(),
            ..own
        };
        let entries = [earlier, own].map(Entry::Folder).into();
        Folder::new(name, Grading::in_turn(), group.max_score, entries)
    }

    fn entries_of(&self, group: &Group) -> Vec<Entry> {
        let case = |index: usize, factor: f64| {
            let rules = &self.plan.tests[index].rules;
            // A test that is included from another group has to suit this one's validators too.
            let is_included = !rules.other_validator_arguments.is_empty()
                && self.first_group_of(index) != Some(&group.name);
            let last_own = || {
                group
                    .tests()
                    .into_iter()
                    .rfind(|&own| self.first_group_of(own) == Some(&group.name))
            };
            Entry::Case(Case {
                index,
                points: rules.points * factor,
                is_pass_fail: false,
                validated_like: is_included.then(last_own).flatten().unwrap_or(index),
            })
        };
        let entry_of = |member: &Member| match member {
            Member::Test(index) => case(*index, 1.0),
            Member::ScaledTest { index, factor } => case(*index, *factor),
            Member::Group(inner) => Entry::Folder(self.folder_of(inner)),
        };
        group.members.iter().map(entry_of).collect()
    }

    fn first_group_of(&self, test: usize) -> Option<&String> {
        let mut groups = self.plan.scoring.subgroups();
        groups
            .find(|group| group.tests().contains(&test))
            .map(|group| &group.name)
    }

    /// Those of the groups that it depends on, however indirectly, in the order in which they are run.
    fn tests_needed_by(&self, group: &Group) -> Vec<usize> {
        let mut tests = BTreeSet::new();
        let mut seen = BTreeSet::new();
        let mut names = Vec::from_iter(&group.depends_on);
        while let Some(name) = names.pop() {
            if let Some(needed) = self
                .plan
                .scoring
                .group_named(name)
                .filter(|_| seen.insert(name))
            {
                tests.extend(needed.tests());
                names.extend(&needed.depends_on);
            }
        }
        tests.into_iter().collect()
    }

    /// Whether consecutive tests with the same settings may share a folder inside this one.
    pub(super) fn may_bundle_tests_of(&self, folder: &Folder) -> bool {
        match self.target {
            Target::Kattis => {
                matches!(folder.grading.score, ScoreRule::Min | ScoreRule::Sum)
                    && folder.grading.grader_arguments.is_none()
            }
            Target::Domjudge => !self.needs_a_folder_for_each_test(folder),
        }
    }

    /// DOMjudge gives a folder of tests its `accept_score` once, and passes over a failed test where
    /// the others have scores.
    pub(super) fn needs_a_folder_for_each_test(&self, folder: &Folder) -> bool {
        self.target == Target::Domjudge
            && folder.max_score != Some(0.0)
            && self.plan.has_points
            && (!folder.is_all_or_nothing() || self.target.takes_scores_from_validator(self.plan))
    }
}

fn to_be_passed(index: usize, points: f64) -> Case {
    Case {
        index,
        points,
        is_pass_fail: true,
        validated_like: index,
    }
}

//! Scoring in the legacy format: every folder is a group, whose results a grader combines.

use std::path::Path;

use super::cases::DataItem;
use super::group_file::{GraderKind, GroupFile, OnReject};
use super::{DataReader, SAMPLE, SECRET};
use crate::build::Source;
use crate::model::scoring::{CheckerScoring, FULL_SCORE, Group, Member, ScoreRule, VerdictRule};
use crate::package::TestRules;
use crate::package::formats::kattis::yaml::{Complaint, Key};
use crate::support::error::Result;

const DEFAULT_ACCEPT_SCORE: f64 = 1.0;
/// The flag of the default grader that leaves the samples out of the result.
const IGNORE_SAMPLE: &str = "ignore_sample";

/// The settings in force in a group. Each key is inherited by itself.
struct GraderSettings {
    on_reject: OnReject,
    kind: GraderKind,
    flags: Vec<String>,
    /// The upper end of `range`.
    highest_score: f64,
    rules: TestRules,
}

impl GraderSettings {
    fn ignores(&self, group: &Group) -> bool {
        let has_flag = self.flags.iter().any(|flag| flag == IGNORE_SAMPLE);
        self.kind == GraderKind::Default && has_flag && group.name == SAMPLE
    }
}

impl DataReader<'_> {
    pub(super) fn scoring_by_graders(&mut self, base_rules: TestRules) -> Result<Group> {
        let defaults = GraderSettings {
            on_reject: OnReject::Break,
            kind: GraderKind::Default,
            flags: Vec::new(),
            highest_score: f64::INFINITY,
            rules: TestRules {
                points: DEFAULT_ACCEPT_SCORE,
                checker_scoring: self.checker_scoring(),
                ..base_rules
            },
        };
        // Old packages keep some of a group's keys in problem.yaml.
        let problem = &self.package.problem;
        let in_problem_yaml = GroupFile {
            file: problem.file.clone(),
            keys: problem.file.get_or_empty(&problem.keys.grading)?.keys,
        };
        let settings = self.grader_settings(&in_problem_yaml, &defaults)?;
        self.graded_group(&self.folder.clone(), &settings)
    }

    fn checker_scoring(&self) -> CheckerScoring {
        if self.judging.checker_gives_scores {
            CheckerScoring::Required
        } else if self.package.is_legacy() {
            CheckerScoring::Forbidden
        } else {
            CheckerScoring::Optional
        }
    }

    fn grader_settings(
        &self,
        group: &GroupFile,
        inherited: &GraderSettings,
    ) -> Result<GraderSettings> {
        let GroupFile { file, keys } = group;
        let mut rules = self.with_arguments(group, &inherited.rules)?;
        if let Some(points) = file.get(&keys.accept_score)? {
            rules.points = points;
        }
        if let Some(points) = file.get(&keys.reject_score)? {
            rules.points_if_rejected = points;
        }
        if !self.judging.is_scoring {
            rules.make_pass_fail();
        }
        let highest_score = file.convert(&keys.range, |ends| upper_end(&ends))?;
        let on_reject = file.get(&keys.on_reject)?;
        let kind = file.get(&keys.grading)?;
        let flags = file.get(&keys.grader_flags)?;
        Ok(GraderSettings {
            on_reject: on_reject.unwrap_or(inherited.on_reject),
            kind: kind.unwrap_or(inherited.kind),
            flags: flags.unwrap_or_else(|| inherited.flags.clone()),
            highest_score: highest_score.unwrap_or(inherited.highest_score),
            rules,
        })
    }

    fn graded_group(&mut self, folder: &Path, inherited: &GraderSettings) -> Result<Group> {
        let group_file = self.group_file(folder)?;
        let settings = self.grader_settings(&group_file, inherited)?;
        let mut group = Group {
            name: self.name_of(folder),
            goes_on: settings.on_reject == OnReject::Continue,
            verdict: VerdictRule::WorstError,
            score: ScoreRule::Sum,
            ..Group::default()
        };
        match settings.kind {
            GraderKind::Default => self.apply_flags(&mut group, &settings, &group_file),
            GraderKind::Custom => {
                self.grader = Some(self.custom_grader(&group_file)?);
                group.grader_arguments = Some(settings.flags.clone());
            }
        }
        group.members = self.graded_members(folder, &settings)?;
        if self.judging.is_scoring {
            group.max_score = self.max_score(&group, &settings);
        } else {
            group.score = ScoreRule::Min;
            group.max_score = Some(FULL_SCORE);
        }
        Ok(group)
    }

    /// Makes the group act as the default grader. Of two flags in conflict, the later wins.
    fn apply_flags(
        &mut self,
        group: &mut Group,
        settings: &GraderSettings,
        group_file: &GroupFile,
    ) {
        for flag in &settings.flags {
            match flag.as_str() {
                "worst_error" | "no_errors" => group.verdict = VerdictRule::WorstError,
                "first_error" => group.verdict = VerdictRule::FirstError,
                "always_accept" => group.verdict = VerdictRule::AlwaysAccept,
                "sum" => group.score = ScoreRule::Sum,
                "avg" => group.score = ScoreRule::Average,
                "min" => group.score = ScoreRule::Min,
                "max" => group.score = ScoreRule::Max,
                "accept_if_any_accepted" => group.accepts_if_any = true,
                // This flag acts on a member, not on the group.
                IGNORE_SAMPLE => {}
                _ => {
                    let message = format!("the unknown grader flag `{flag}` is passed over");
                    self.findings.deviation(&group_file.file.path, message);
                }
            }
        }
    }

    /// The first program in `graders/`.
    fn custom_grader(&self, group_file: &GroupFile) -> Result<Source> {
        let Some(program) = self.package.tools_in("graders")?.into_iter().next() else {
            let key = Key::of(&group_file.keys.grading, "grading");
            let message = "is `custom`, but there is no program in graders/";
            return Err(group_file.file.error(&key, message));
        };
        Ok(program.source)
    }

    /// The tests and groups in a folder. Groups without tests are left out.
    fn graded_members(&mut self, folder: &Path, settings: &GraderSettings) -> Result<Vec<Member>> {
        let mut items = self.items(folder)?;
        if folder == self.folder {
            items.retain(is_sample_or_secret);
        }
        let mut members = Vec::new();
        for item in items {
            match item {
                DataItem::Input(path) => {
                    let test = self.test(&path, &settings.rules)?;
                    members.push(self.add_test(test));
                }
                DataItem::Folder(path) => {
                    let mut subgroup = self.graded_group(&path, settings)?;
                    subgroup.is_ignored = settings.ignores(&subgroup);
                    if !subgroup.members.is_empty() {
                        members.push(Member::from(subgroup));
                    }
                }
            }
        }
        Ok(members)
    }

    /// The lesser of what the members can earn and what `range` allows, as far as either is known.
    fn max_score(&self, group: &Group, settings: &GraderSettings) -> Option<f64> {
        let earnable = self.score_if_all_accepted(group, settings);
        if !settings.highest_score.is_finite() {
            return earnable;
        }
        match earnable {
            Some(earnable) => Some(earnable.min(settings.highest_score)),
            None => Some(settings.highest_score),
        }
    }

    /// It is unknown if a custom grader or the checker gives any of the scores.
    fn score_if_all_accepted(&self, group: &Group, settings: &GraderSettings) -> Option<f64> {
        if settings.kind == GraderKind::Custom {
            return None;
        }
        let mut scores = Vec::new();
        for member in &group.members {
            match member {
                Member::Test(_) | Member::ScaledTest { .. }
                    if self.judging.checker_gives_scores =>
                {
                    return None;
                }
                Member::Test(_) => scores.push(settings.rules.points),
                Member::ScaledTest { factor, .. } => scores.push(settings.rules.points * factor),
                Member::Group(subgroup) if subgroup.is_ignored => {}
                Member::Group(subgroup) => scores.push(subgroup.max_score?),
            }
        }
        Some(group.score.combine(&scores))
    }
}

/// Nothing else at the top of `data/` is judged.
fn is_sample_or_secret(item: &DataItem) -> bool {
    match item {
        DataItem::Folder(path) => path.ends_with(SAMPLE) || path.ends_with(SECRET),
        DataItem::Input(_) => false,
    }
}

fn upper_end(range: &[String]) -> Result<f64, Complaint> {
    if let [low, high] = range
        && low.parse::<f64>().is_ok()
        && let Ok(high) = high.parse()
    {
        return Ok(high);
    }
    Err("must be two numbers, as in `0 100`".into())
}

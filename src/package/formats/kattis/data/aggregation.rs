//! Scoring in 2025-09: `secret` and the groups in it each aggregate their scores up to a maximum.

use std::path::{Path, PathBuf};

use super::cases::DataItem;
use super::group_file::{Aggregation, GroupFile, MaxScore, ScoringKeys};
use super::{DataReader, SAMPLE, SECRET};
use crate::model::scoring::{CheckerScoring, FULL_SCORE, Group, Member};
use crate::package::TestRules;
use crate::package::formats::kattis::entries;
use crate::package::formats::kattis::yaml::{Complaint, Key};
use crate::support::error::{Error, Result};
use crate::support::text;

/// The two places where a scored group can be.
#[derive(Clone, Copy, PartialEq)]
enum GroupLevel {
    Secret,
    InSecret,
}

/// How one group is scored.
struct GroupScoring {
    /// An unbounded group has none.
    max_score: Option<f64>,
    /// Errors about the maximum point here.
    max_score_key: Key,
    aggregation: Aggregation,
    depends_on: Vec<String>,
}

impl DataReader<'_> {
    /// The samples are run and shown, but the score is that of `secret` alone.
    pub(super) fn scoring_by_aggregation(&mut self, inherited: TestRules) -> Result<Group> {
        let rules = TestRules {
            points: 0.0,
            checker_scoring: CheckerScoring::Ignored,
            ..inherited
        };
        let sample_tests = self.tests_below(&self.folder.join(SAMPLE), &rules)?;
        let samples = Group {
            name: SAMPLE.to_owned(),
            members: self.add_tests(sample_tests),
            is_ignored: true,
            max_score: Some(0.0),
            ..Group::default()
        };
        let earlier = [SAMPLE.to_owned()];
        let secret = self.scored_group(
            &self.folder.join(SECRET),
            GroupLevel::Secret,
            &rules,
            &earlier,
        )?;
        let max_score = secret.max_score;
        Ok(sum_of(
            vec![Member::from(samples), Member::from(secret)],
            max_score,
        ))
    }

    /// `earlier` names the groups that this one may require.
    fn scored_group(
        &mut self,
        folder: &Path,
        level: GroupLevel,
        inherited: &TestRules,
        earlier: &[String],
    ) -> Result<Group> {
        let group_file = self.group_file(folder)?;
        let scoring = GroupScoring::read(&group_file, level, earlier)?;
        let subgroup_folders = subgroup_folders(folder, level)?;
        let members = if subgroup_folders.is_empty() || scoring.aggregation == Aggregation::PassFail
        {
            self.scored_tests(folder, inherited, &scoring)?
        } else {
            let rules = self.with_arguments(&group_file, inherited)?;
            self.scored_subgroups(folder, &subgroup_folders, &rules, earlier)?
        };

        let group = scoring.group_of(self.name_of(folder), members);
        let earnable = most_from_subgroups(&group);
        if scoring.max_score.is_some_and(|most| earnable > most) {
            let earnable = text::number(earnable);
            let message = format!("is less than its groups can earn, which is {earnable}");
            return Err(group_file.file.error(&scoring.max_score_key, message));
        }
        Ok(group)
    }

    fn scored_tests(
        &mut self,
        folder: &Path,
        inherited: &TestRules,
        scoring: &GroupScoring,
    ) -> Result<Vec<Member>> {
        let mut tests = self.tests_below(folder, inherited)?;
        let points = scoring.points_of_each_test(tests.len());
        for test in &mut tests {
            test.rules.points = points;
            test.rules.checker_scoring = scoring.checker_scoring();
        }
        Ok(self.add_tests(tests))
    }

    /// The groups in `secret`, which may then hold nothing else.
    fn scored_subgroups(
        &mut self,
        secret: &Path,
        subgroup_folders: &[PathBuf],
        rules: &TestRules,
        earlier: &[String],
    ) -> Result<Vec<Member>> {
        let mut earlier = earlier.to_vec();
        let mut members = Vec::new();
        for item in self.items(secret)? {
            let (DataItem::Folder(path) | DataItem::Input(path)) = item;
            if !subgroup_folders.contains(&path) {
                let error = Error::in_file(&path, "lies beside groups, but is in none");
                return Err(error.with_help("give it a folder with a test_group.yaml"));
            }
            let group = self.scored_group(&path, GroupLevel::InSecret, rules, &earlier)?;
            earlier.push(group.name.clone());
            members.push(Member::from(group));
        }
        Ok(members)
    }
}

impl GroupScoring {
    fn read(group_file: &GroupFile, level: GroupLevel, earlier: &[String]) -> Result<Self> {
        let file = &group_file.file;
        let (keys, max_score_key) = scoring_keys(group_file)?;
        let (default_max_score, default_aggregation) = match level {
            GroupLevel::Secret => (MaxScore::Points(FULL_SCORE), Aggregation::Sum),
            GroupLevel::InSecret => (MaxScore::Unbounded, Aggregation::PassFail),
        };
        let max_score = file.get(&keys.score)?.unwrap_or(default_max_score).points();
        let aggregation = file.get(&keys.aggregation)?.unwrap_or(default_aggregation);
        let required = file.convert(&keys.require_pass, |names| check_required(names, earlier))?;
        if max_score.is_none() && aggregation == Aggregation::PassFail {
            return Err(file.error(&max_score_key, "must be a number in a pass-fail group"));
        }
        Ok(Self {
            max_score,
            max_score_key,
            aggregation,
            depends_on: required.unwrap_or_default(),
        })
    }

    fn points_of_each_test(&self, test_count: usize) -> f64 {
        // In an unbounded group all points come from the checker.
        let points = self.max_score.unwrap_or(0.0);
        match self.aggregation {
            Aggregation::Sum => points / test_count as f64,
            Aggregation::PassFail | Aggregation::Min => points,
        }
    }

    fn checker_scoring(&self) -> CheckerScoring {
        if self.aggregation == Aggregation::PassFail {
            CheckerScoring::Forbidden
        } else if self.max_score.is_some() {
            CheckerScoring::Optional
        } else {
            CheckerScoring::Required
        }
    }

    fn group_of(&self, name: String, members: Vec<Member>) -> Group {
        let unnamed = match self.aggregation {
            Aggregation::Sum => sum_of(members, self.max_score),
            Aggregation::PassFail | Aggregation::Min => Group {
                members,
                max_score: self.max_score,
                ..Group::default()
            },
        };
        Group {
            name,
            depends_on: self.depends_on.clone(),
            ..unnamed
        }
    }
}

/// The keys of a draft's `scoring` section, else those of 2025-09, and the key of the maximum.
fn scoring_keys(group_file: &GroupFile) -> Result<(ScoringKeys, Key)> {
    let GroupFile { file, keys } = group_file;
    if let Some(draft) = file.get(&keys.scoring)? {
        let max_score_key = Key::of(&draft.keys.score, "score");
        return Ok((draft.keys, max_score_key));
    }
    let modern = ScoringKeys {
        score: keys.max_score.clone(),
        aggregation: keys.score_aggregation.clone(),
        require_pass: keys.require_pass.clone(),
    };
    Ok((modern, Key::of(&keys.max_score, "max_score")))
}

fn check_required(names: Vec<String>, earlier: &[String]) -> Result<Vec<String>, Complaint> {
    if let Some(unknown) = names.iter().find(|name| !earlier.contains(name)) {
        let complaint =
            Complaint::from(format!("names `{unknown}`, which is not an earlier group"));
        return Err(complaint.suggest(unknown, earlier));
    }
    Ok(names)
}

/// A folder is a group only if it lies directly in `secret` and has a group file.
fn subgroup_folders(folder: &Path, level: GroupLevel) -> Result<Vec<PathBuf>> {
    if level == GroupLevel::InSecret {
        return Ok(Vec::new());
    }
    let mut folders = entries(folder)?;
    folders.retain(|path| GroupFile::exists_in(path));
    Ok(folders)
}

fn most_from_subgroups(group: &Group) -> f64 {
    let mut maxima = Vec::new();
    for subgroup in group.subgroups() {
        maxima.push(subgroup.max_score.unwrap_or(f64::INFINITY));
    }
    group.score.combine(&maxima)
}

/// Like [`Group::sum_of`], for a group that may be unbounded.
fn sum_of(members: Vec<Member>, max_score: Option<f64>) -> Group {
    Group {
        max_score,
        ..Group::sum_of(members, 0.0)
    }
}

//! The two scoring models: legacy graders, and 2025-09 aggregation.

use std::path::Path;

use super::Package;
use super::cases::Item;
use super::yaml::Yaml;
use crate::package::{
    CheckerScoring, FULL_SCORE, Group, Member, Rules, ScoreRule, Test, VerdictRule,
};
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::text;

const LEGACY_KEYS: &str = "on_reject grading grader_flags accept_score reject_score range";
const OTHER_KEYS: &str = "max_score score_aggregation require_pass scoring args input_validator_args output_validator_args \
    input_validator_flags output_validator_flags input_visualizer_args output_visualizer_args static_validator_args full_feedback";

/// The legacy keys in force in a group. Each is inherited by itself.
#[derive(Clone)]
struct Grading {
    goes_on: bool,
    is_custom: bool,
    flags: Vec<String>,
    most: Option<f64>,
    rules: Rules,
}

#[derive(Clone, Copy, PartialEq)]
enum Aggregation {
    PassFail,
    Sum,
    Min,
}

impl Package<'_> {
    pub(super) fn group_file(&self, folder: &Path) -> Result<Yaml> {
        let modern = folder.join("test_group.yaml");
        let yaml = Yaml::read(
            &if modern.exists() {
                modern
            } else {
                folder.join("testdata.yaml")
            },
            &self.problem.build_rules,
        )?;
        yaml.refuse_unknown_keys(&format!("{LEGACY_KEYS} {OTHER_KEYS}"))
            .map(|()| yaml)
    }

    pub(super) fn read_data(&mut self) -> Result<()> {
        let data = self.root.join("data");
        let (top, secret) = (
            self.group_file(&data)?,
            self.group_file(&data.join("secret"))?,
        );
        let mut group_files = vec![top.clone(), secret.clone()];
        for folder in files::children(&data.join("secret"))?
            .iter()
            .filter(|path| path.is_dir())
        {
            group_files.push(self.group_file(folder)?);
        }
        if let Some(old) = group_files.iter().find(|file| {
            !self.is_legacy && file.path.ends_with("testdata.yaml") && file.path.exists()
        }) {
            self.deviation(
                &old.path,
                "this version names the file test_group.yaml; it is read all the same",
            );
        }
        let has_graders = group_files
            .iter()
            .any(|file| LEGACY_KEYS.split(' ').any(|key| file.get(key).is_some()));
        let base = self.base_rules()?;
        let rules = self.rules_from(&top, &base)?;
        self.problem.default_rules = Rules {
            checker_scoring: CheckerScoring::Ignored,
            ..self.rules_from(&secret, &rules)?
        };
        self.problem.has_points = self.is_scoring;
        self.problem.scoring = if self.is_legacy || has_graders {
            let checker_scoring = if self.checker_scores {
                CheckerScoring::Required
            } else if self.is_legacy {
                CheckerScoring::Forbidden
            } else {
                CheckerScoring::Optional
            };
            let rules = Rules {
                points: 1.0,
                checker_scoring,
                ..base
            };
            let defaults = Grading {
                goes_on: false,
                is_custom: false,
                flags: Vec::new(),
                most: None,
                rules,
            };
            // Old packages keep some of these keys in problem.yaml.
            self.legacy_group(
                &data,
                &self.grading_from(&self.yaml.section("grading")?, &defaults)?,
            )?
        } else if self.is_scoring {
            let rules = Rules {
                points: 0.0,
                checker_scoring: CheckerScoring::Ignored,
                ..rules
            };
            let samples = self.tests_below(&data.join("sample"), &rules)?;
            let samples = Group {
                name: "sample".into(),
                is_ignored: true,
                max_score: Some(0.0),
                ..self.group_of(samples)
            };
            let secret =
                self.scored_group(&data.join("secret"), &rules, &mut vec!["sample".into()])?;
            Group {
                max_score: secret.max_score,
                ..Group::sum_of(vec![Member::from(samples), Member::from(secret)], 0.0)
            }
        } else {
            let rules = Rules {
                checker_scoring: CheckerScoring::Forbidden,
                ..rules
            };
            self.problem.tests = [
                self.tests_below(&data.join("sample"), &rules)?,
                self.tests_below(&data.join("secret"), &rules)?,
            ]
            .concat();
            Group::pass_fail(self.problem.tests.len())
        };
        if let Some(test) = self
            .problem
            .tests
            .iter()
            .find(|test| test.answer.is_none() && !self.problem.is_dialogue())
        {
            self.deviation(
                &data.join(format!("{}.in", test.name)),
                "answer files are missing; an accepted solution stands in for them",
            );
        }
        self.read_self_tests()
    }

    fn add(&mut self, test: Test) -> Member {
        self.problem.tests.push(test);
        Member::Test(self.problem.tests.len() - 1)
    }

    fn group_of(&mut self, tests: Vec<Test>) -> Group {
        Group {
            members: tests.into_iter().map(|test| self.add(test)).collect(),
            ..Group::default()
        }
    }

    fn grading_from(&self, yaml: &Yaml, inherited: &Grading) -> Result<Grading> {
        let mut rules = self.rules_from(yaml, &inherited.rules)?;
        rules.points = yaml.number("accept_score")?.unwrap_or(rules.points);
        rules.points_if_rejected = yaml
            .number("reject_score")?
            .unwrap_or(rules.points_if_rejected);
        if !self.is_scoring {
            rules.make_pass_fail();
        }
        let most = match yaml
            .words("range")?
            .as_deref()
            .map(|ends| {
                ends.iter()
                    .map(|end| end.parse::<f64>())
                    .collect::<Vec<_>>()
            })
            .as_deref()
        {
            None => inherited.most,
            Some([Ok(_), Ok(high)]) => Some(*high).filter(|high| high.is_finite()),
            Some(_) => return Err(yaml.error("range", "must be two numbers, as in `0 100`")),
        };
        Ok(Grading {
            goes_on: yaml
                .choice("on_reject", &[("break", false), ("continue", true)])?
                .unwrap_or(inherited.goes_on),
            is_custom: yaml
                .choice("grading", &[("default", false), ("custom", true)])?
                .unwrap_or(inherited.is_custom),
            flags: yaml
                .words("grader_flags")?
                .unwrap_or_else(|| inherited.flags.clone()),
            most,
            rules,
        })
    }

    fn legacy_group(&mut self, folder: &Path, inherited: &Grading) -> Result<Group> {
        let yaml = self.group_file(folder)?;
        let grading = self.grading_from(&yaml, inherited)?;
        let name = self.name_in_data(folder);
        let mut group = Group {
            name,
            goes_on: grading.goes_on,
            verdict: VerdictRule::WorstError,
            score: ScoreRule::Sum,
            ..Group::default()
        };
        let mut ignores_sample = false;
        for flag in grading.flags.iter().filter(|_| !grading.is_custom) {
            match flag.as_str() {
                "worst_error" | "no_errors" => group.verdict = VerdictRule::WorstError,
                "first_error" => group.verdict = VerdictRule::FirstError,
                "always_accept" => group.verdict = VerdictRule::AlwaysAccept,
                "sum" => group.score = ScoreRule::Sum,
                "avg" => group.score = ScoreRule::Average,
                "min" => group.score = ScoreRule::Min,
                "max" => group.score = ScoreRule::Max,
                "accept_if_any_accepted" => group.accepts_if_any = true,
                "ignore_sample" => ignores_sample = true,
                _ => self.deviation(
                    &yaml.path,
                    format!("the unknown grader flag `{flag}` is passed over"),
                ),
            }
        }
        if grading.is_custom {
            let absent = || {
                yaml.error(
                    "grading",
                    "is `custom`, but there is no program in graders/",
                )
            };
            group.grader = Some(
                self.programs_in("graders")?
                    .into_iter()
                    .next()
                    .ok_or_else(absent)?,
            );
            group
                .grader
                .iter_mut()
                .for_each(|grader| grader.arguments.clone_from(&grading.flags));
        }
        let mut best_scores = Vec::new();
        for item in self.items(folder)? {
            match item {
                Item::Folder(path)
                    if !group.name.is_empty()
                        || path.ends_with("sample")
                        || path.ends_with("secret") =>
                {
                    let inner = self.legacy_group(&path, &grading)?;
                    let inner = Group {
                        is_ignored: ignores_sample && inner.name == "sample",
                        ..inner
                    };
                    best_scores.extend(
                        (!inner.is_ignored && !inner.members.is_empty()).then_some(inner.max_score),
                    );
                    group
                        .members
                        .extend((!inner.members.is_empty()).then_some(Member::from(inner)));
                }
                Item::Input(path) if !group.name.is_empty() => {
                    let member = self.add(self.test(&path, &grading.rules)?);
                    group.members.push(member);
                    best_scores.push(Some(grading.rules.points).filter(|_| !self.checker_scores));
                }
                _ => {}
            }
        }
        let best = best_scores
            .into_iter()
            .collect::<Option<Vec<f64>>>()
            .filter(|_| !grading.is_custom)
            .map(|scores| group.score.combine(&scores));
        group.max_score = best.into_iter().chain(grading.most).reduce(f64::min);
        if !self.is_scoring {
            (group.score, group.max_score) = (ScoreRule::Min, Some(FULL_SCORE));
        }
        Ok(group)
    }

    /// `secret`, or a group in it. `earlier` are the groups that it may require.
    fn scored_group(
        &mut self,
        folder: &Path,
        inherited: &Rules,
        earlier: &mut Vec<String>,
    ) -> Result<Group> {
        let (file, name) = (self.group_file(folder)?, self.name_in_data(folder));
        let is_secret = name == "secret";
        // Drafts kept the same facts under `scoring`.
        let (yaml, [score_key, aggregation_key]) = match file.get("scoring") {
            Some(_) => (file.section("scoring")?, ["score", "aggregation"]),
            None => (file.clone(), ["max_score", "score_aggregation"]),
        };
        let max_score = match yaml.text(score_key)?.as_deref() {
            Some("unbounded") => None,
            Some(_) => yaml.quantity(score_key, |score| {
                Some(score)
                    .filter(|score| *score >= 0.0)
                    .ok_or("it is negative".into())
            })?,
            None => is_secret.then_some(FULL_SCORE),
        };
        let choices = [
            ("pass-fail", Aggregation::PassFail),
            ("sum", Aggregation::Sum),
            ("min", Aggregation::Min),
        ];
        let aggregation = yaml
            .choice(aggregation_key, &choices)?
            .unwrap_or(if is_secret {
                Aggregation::Sum
            } else {
                Aggregation::PassFail
            });
        let depends_on = yaml.words("require_pass")?.unwrap_or_default();
        if let Some(unknown) = depends_on.iter().find(|wanted| !earlier.contains(wanted)) {
            let error = yaml.error(
                "require_pass",
                format!("names `{unknown}`, which is not an earlier group"),
            );
            return Err(error.suggest(unknown, earlier.iter().map(String::as_str)));
        } else if max_score.is_none() && aggregation == Aggregation::PassFail {
            return Err(yaml.error(score_key, "must be a number in a pass-fail group"));
        }
        let mut inner = super::entries(folder)?;
        inner.retain(|path| {
            is_secret
                && ["test_group.yaml", "testdata.yaml"]
                    .iter()
                    .any(|name| path.join(name).exists())
        });
        let group = if inner.is_empty() || aggregation == Aggregation::PassFail {
            let mut tests = self.tests_below(folder, inherited)?;
            let points = max_score.unwrap_or(0.0)
                / if aggregation == Aggregation::Sum {
                    tests.len() as f64
                } else {
                    1.0
                };
            let checker_scoring = if aggregation == Aggregation::PassFail {
                CheckerScoring::Forbidden
            } else {
                max_score.map_or(CheckerScoring::Required, |_| CheckerScoring::Optional)
            };
            tests.iter_mut().for_each(|test| {
                (test.rules.points, test.rules.checker_scoring) = (points, checker_scoring)
            });
            self.group_of(tests)
        } else {
            let (rules, mut members) = (self.rules_from(&file, inherited)?, Vec::new());
            for item in self.items(folder)? {
                match item {
                    Item::Folder(path) if inner.contains(&path) => {
                        members.push(Member::from(self.scored_group(&path, &rules, earlier)?))
                    }
                    Item::Folder(path) | Item::Input(path) => {
                        return Err(Error::in_file(&path, "lies beside groups, but is in none")
                            .with_help("give it a folder with a test_group.yaml"));
                    }
                }
            }
            Group {
                members,
                ..Group::default()
            }
        };
        let group = if aggregation == Aggregation::Sum {
            Group::sum_of(group.members, 0.0)
        } else {
            group
        };
        let of_groups = group.score.combine(
            &group
                .subgroups()
                .map(|inner| inner.max_score.unwrap_or(f64::INFINITY))
                .collect::<Vec<_>>(),
        );
        if max_score.is_some_and(|most| of_groups > most) {
            return Err(yaml.error(
                score_key,
                format!(
                    "is less than its groups can earn, which is {}",
                    text::number(of_groups)
                ),
            ));
        }
        earlier.push(name.clone());
        Ok(Group {
            name,
            max_score,
            depends_on,
            ..group
        })
    }
}

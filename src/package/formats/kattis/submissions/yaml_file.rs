//! `submissions.yaml`, which says more about the submissions that match each of its patterns.

use std::path::Path;
use std::sync::Arc;

use globset::{GlobBuilder, GlobMatcher};
use serde::Deserialize;

use super::verdicts;
use crate::build::{BuildRules, Source};
use crate::model::finding::{Code, Finding};
use crate::model::verdict::Verdict;
use crate::package::expectation::{Rule, Score, TimeLimitRole, glob_covers};
use crate::package::formats::kattis::yaml::{
    Complaint, Key, Keyword, Mapping, Section, Setting, Unread, YamlFile,
};
use crate::package::formats::kattis::{PYTHON_WITH_NUMPY, language_ids};
use crate::package::{DeclaredTest, Expectation, JurySubmission};
use crate::support::error::Result;
use crate::support::text;

const PATTERN_WIDTH: usize = 80;

pub struct SubmissionsYaml {
    file: YamlFile,
    pub patterns: Vec<SubmissionPattern>,
}

/// A key at the top of the file, and what it says.
pub struct SubmissionPattern {
    key: Key,
    glob: GlobMatcher,
    section: SubmissionSection,
}

/// Any other key is a pattern for groups or tests, and holds a rule for those alone.
type SubmissionSection = Section<SubmissionKeys, Section<RuleKeys>>;

#[derive(Clone, Default, Deserialize)]
struct SubmissionKeys {
    // These repeat `RuleKeys`, because serde's `flatten` would lose the keys' lines.
    permitted: Option<Setting<Vec<String>>>,
    required: Option<Setting<Vec<String>>>,
    score: Option<Setting<Vec<String>>>,
    message: Option<Setting<String>>,
    use_for_time_limit: Option<Setting<UseForTimeLimit>>,

    language: Option<Setting<String>>,
    entrypoint: Option<Setting<String>>,
    #[expect(dead_code, reason = "it has no bearing on verdicts")]
    authors: Option<Setting<Unread>>,
    model_solution: Option<Setting<bool>>,
}

#[derive(Clone, Deserialize)]
struct RuleKeys {
    permitted: Option<Setting<Vec<String>>>,
    required: Option<Setting<Vec<String>>>,
    score: Option<Setting<Vec<String>>>,
    message: Option<Setting<String>>,
    use_for_time_limit: Option<Setting<UseForTimeLimit>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum UseForTimeLimit {
    False,
    Lower,
    Upper,
    True,
}

impl Keyword for UseForTimeLimit {}

impl UseForTimeLimit {
    fn role(self) -> TimeLimitRole {
        match self {
            Self::False => TimeLimitRole::Unused,
            Self::Lower => TimeLimitRole::LowerBound,
            Self::Upper | Self::True => TimeLimitRole::ByVerdicts,
        }
    }

    /// A lower bound must not time out, and an upper bound must.
    fn implied_rule(self) -> Option<Rule> {
        match self {
            Self::Lower => Some(verdicts::never_too_slow()),
            Self::Upper => Some(verdicts::too_slow()),
            Self::False | Self::True => None,
        }
    }
}

impl SubmissionKeys {
    fn rule_keys(&self) -> RuleKeys {
        RuleKeys {
            permitted: self.permitted.clone(),
            required: self.required.clone(),
            score: self.score.clone(),
            message: self.message.clone(),
            use_for_time_limit: self.use_for_time_limit.clone(),
        }
    }
}

impl SubmissionPattern {
    pub fn matches(&self, name: &str) -> bool {
        self.glob.is_match(name)
    }
}

impl SubmissionsYaml {
    pub fn read(path: &Path, build_rules: &BuildRules) -> Result<Self> {
        let file = YamlFile::read(path, build_rules)?;
        let top: Mapping<SubmissionSection> = file.parse()?;
        let mut patterns = Vec::new();
        for setting in &top.others {
            patterns.push(SubmissionPattern {
                key: setting.key.clone(),
                glob: glob_of(&file, &setting.key)?,
                section: file.value_of(setting)?.unwrap_or_default(),
            });
        }
        Ok(Self { file, patterns })
    }

    pub fn path(&self) -> &Path {
        &self.file.path
    }

    /// Sets the language and the entry point, where the pattern gives them.
    pub fn describe_program(&self, pattern: &SubmissionPattern, source: &mut Source) -> Result<()> {
        let keys = &pattern.section.keys;
        if let Some(code) = self.file.get(&keys.language)? {
            source.language = language_ids(&code).into_iter().next();
            if code == PYTHON_WITH_NUMPY {
                Arc::make_mut(&mut source.build_rules).prefers_pypy = false;
            }
        }
        if let Some(entry) = self.file.get(&keys.entrypoint)? {
            source.entry = Some(entry);
        }
        Ok(())
    }

    pub fn is_model_solution(&self, pattern: &SubmissionPattern) -> Result<bool> {
        let value = self.file.get(&pattern.section.keys.model_solution)?;
        Ok(value == Some(true))
    }

    /// Adds the pattern's rule for all tests, and its rules for single groups and tests.
    pub fn add_rules(
        &self,
        pattern: &SubmissionPattern,
        folder_name: &str,
        expectation: &mut Expectation,
    ) -> Result<()> {
        let rules = &mut expectation.rules;
        // Only a folder's bare name changes the folder's own rule. Other patterns add to it.
        let base = if pattern.key.name == folder_name && !rules.is_empty() {
            rules.remove(0)
        } else {
            Rule::default()
        };
        let section = &pattern.section;
        rules.extend(self.rules_over(base, &section.keys.rule_keys())?);
        for setting in &section.others {
            rules.extend(self.scoped_rules(setting, section.known_keys)?);
        }
        Ok(())
    }

    /// The patterns that match no submission, and those below them that match no test.
    pub fn unmatched_patterns(
        &self,
        submissions: &[JurySubmission],
        tests: &[DeclaredTest],
    ) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        for pattern in &self.patterns {
            if !submissions
                .iter()
                .any(|submission| glob_covers(&pattern.glob, &submission.name))
            {
                findings.push(self.unmatched(&pattern.key, "submission", "submissions/"));
            }
            for scope in &pattern.section.others {
                let glob = glob_of(&self.file, &scope.key)?;
                if !tests.iter().any(|test| glob_covers(&glob, &test.name)) {
                    findings.push(self.unmatched(&scope.key, "test", "data/, with no extension"));
                }
            }
        }
        Ok(findings)
    }

    fn unmatched(&self, key: &Key, noun: &str, start: &str) -> Finding {
        let pattern = text::quote(key.name.as_bytes(), PATTERN_WIDTH);
        let message = format!("the pattern `{pattern}` matches no {noun}");
        Finding::new(Code::UnmatchedPattern, self.path(), message)
            .on_line(key.line)
            .with_help(format!(
                "write the path of a {noun} or its folder from below {start}"
            ))
    }

    fn scoped_rules(
        &self,
        setting: &Setting<Section<RuleKeys>>,
        known_keys: &[&str],
    ) -> Result<Vec<Rule>> {
        let key = &setting.key;
        // A key that holds no keys of its own is more likely a misspelling than a pattern.
        let Some(section) = setting.value.valid() else {
            let error = self.file.error(key, "is not a known key");
            return Err(error.suggest(&key.name, known_keys.iter().copied()));
        };
        let base = Rule {
            scope: Some(glob_of(&self.file, key)?),
            ..Rule::default()
        };
        let rules = self.rules_over(base, &section.keys)?;
        self.file.refuse_unknown_keys(section)?;
        Ok(rules)
    }

    /// The rule that `keys` make of `base`, and any other that they imply for the same tests.
    fn rules_over(&self, base: Rule, keys: &RuleKeys) -> Result<Vec<Rule>> {
        let scope = base.scope.clone();
        let mut rules = vec![self.rule_over(base, keys)?];
        let use_for_time_limit = self.file.get(&keys.use_for_time_limit)?;
        if let Some(implied) = use_for_time_limit.and_then(UseForTimeLimit::implied_rule) {
            rules.push(Rule { scope, ..implied });
        }
        Ok(rules)
    }

    /// `base`, with each part replaced that `keys` gives.
    fn rule_over(&self, base: Rule, keys: &RuleKeys) -> Result<Rule> {
        let file = &self.file;
        let score = file.convert(&keys.score, |ends| score_between(&ends))?;
        let use_for_time_limit = file.get(&keys.use_for_time_limit)?;
        let permitted = file.convert(&keys.permitted, |codes| verdicts_of(&codes))?;
        let required = file.convert(&keys.required, |codes| verdicts_of(&codes))?;
        let message = file.get(&keys.message)?;
        Ok(Rule {
            scope: base.scope,
            permitted: permitted.unwrap_or(base.permitted),
            required: required.unwrap_or(base.required),
            score: score.or(base.score),
            message: message.or(base.message),
            time_limit_role: use_for_time_limit.map_or(base.time_limit_role, UseForTimeLimit::role),
        })
    }
}

fn glob_of(file: &YamlFile, key: &Key) -> Result<GlobMatcher> {
    let pattern = key.name.trim_end_matches('/');
    match GlobBuilder::new(pattern).literal_separator(true).build() {
        Ok(glob) => Ok(glob.compile_matcher()),
        Err(cause) => Err(file.error(key, format!("is not a pattern: {}", cause.kind()))),
    }
}

fn verdicts_of(codes: &[String]) -> Result<Vec<Verdict>, Complaint> {
    let mut listed = Vec::new();
    for code in codes {
        let Some(verdicts) = verdicts::of_code(code) else {
            let complaint = Complaint::from(format!("cannot hold `{code}`"));
            return Err(complaint.suggest(code, &verdicts::CODES));
        };
        listed.extend(verdicts);
    }
    Ok(listed)
}

fn score_between(ends: &[String]) -> Result<Score, Complaint> {
    let numbers: Result<Vec<f64>, _> = ends.iter().map(|end| end.parse()).collect();
    match numbers.as_deref() {
        Ok(&[exact]) => Ok(Score::Between(exact, exact)),
        Ok(&[low, high]) => Ok(Score::Between(low, high)),
        _ => Err("must be a number or a pair of numbers".into()),
    }
}

//! The keys of `test_group.yaml`, of the legacy `testdata.yaml`, and of a test's own YAML file.

use std::path::Path;

use serde::Deserialize;

use crate::build::BuildRules;
use crate::package::formats::kattis::Findings;
use crate::package::formats::kattis::yaml::{
    Complaint, FromYaml, Keyword, Section, Setting, Unread, ValueOrMapping, YamlFile,
};
use crate::support::error::Result;

const MODERN_NAME: &str = "test_group.yaml";
const LEGACY_NAME: &str = "testdata.yaml";
pub const GROUP_FILE_NAMES: [&str; 2] = [MODERN_NAME, LEGACY_NAME];
/// The keys of a test's own file that have no bearing on verdicts.
const DESCRIPTIVE_KEYS: [&str; 2] = ["hint", "description"];

pub struct GroupFile {
    pub file: YamlFile,
    pub keys: GroupKeys,
}

/// Arguments for all validators, a legacy `{name, flags}`, or arguments by the name of a validator.
pub type ArgumentsSetting = ValueOrMapping<Vec<String>>;

/// The keys of all versions, since published packages mix them.
#[derive(Clone, Default, Deserialize)]
pub struct GroupKeys {
    // For the graders of the legacy format.
    pub on_reject: Option<Setting<OnReject>>,
    pub grading: Option<Setting<GraderKind>>,
    pub grader_flags: Option<Setting<Vec<String>>>,
    pub accept_score: Option<Setting<f64>>,
    pub reject_score: Option<Setting<f64>>,
    pub range: Option<Setting<Vec<String>>>,

    // For the aggregation of 2025-09.
    pub max_score: Option<Setting<MaxScore>>,
    pub score_aggregation: Option<Setting<Aggregation>>,
    pub require_pass: Option<Setting<Vec<String>>>,
    /// Drafts keep the three keys above in this section.
    pub scoring: Option<Setting<Section<ScoringKeys>>>,

    // For the submission and the validators.
    pub args: Option<Setting<Vec<String>>>,
    pub input_validator_args: Option<Setting<ArgumentsSetting>>,
    pub output_validator_args: Option<Setting<ArgumentsSetting>>,
    pub input_validator_flags: Option<Setting<ArgumentsSetting>>,
    pub output_validator_flags: Option<Setting<ArgumentsSetting>>,

    #[expect(dead_code, reason = "judge runs no visualizers")]
    input_visualizer_args: Option<Setting<Unread>>,
    #[expect(dead_code, reason = "judge runs no visualizers")]
    output_visualizer_args: Option<Setting<Unread>>,
    #[expect(dead_code, reason = "a package with a static validator is refused")]
    static_validator_args: Option<Setting<Unread>>,
    #[expect(dead_code, reason = "it has no bearing on verdicts")]
    full_feedback: Option<Setting<Unread>>,
}

#[derive(Clone, Default, Deserialize)]
pub struct ScoringKeys {
    pub score: Option<Setting<MaxScore>>,
    pub aggregation: Option<Setting<Aggregation>>,
    pub require_pass: Option<Setting<Vec<String>>>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OnReject {
    Break,
    Continue,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GraderKind {
    Default,
    Custom,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Aggregation {
    PassFail,
    Sum,
    Min,
}

#[derive(Clone, Copy)]
pub enum MaxScore {
    Points(f64),
    Unbounded,
}

impl Keyword for OnReject {}
impl Keyword for GraderKind {}
impl Keyword for Aggregation {}

impl FromYaml for MaxScore {
    fn from_text(text: String) -> Result<Self, Complaint> {
        if text == "unbounded" {
            return Ok(Self::Unbounded);
        }
        let points = f64::from_text(text)?;
        if points < 0.0 {
            return Err(Complaint::out_of_range("it is negative"));
        }
        Ok(Self::Points(points))
    }
}

impl MaxScore {
    pub fn points(self) -> Option<f64> {
        match self {
            Self::Points(points) => Some(points),
            Self::Unbounded => None,
        }
    }
}

impl GroupFile {
    pub fn exists_in(folder: &Path) -> bool {
        folder.join(MODERN_NAME).exists() || folder.join(LEGACY_NAME).exists()
    }

    pub fn of_folder(folder: &Path, build_rules: &BuildRules) -> Result<Self> {
        let mut path = folder.join(MODERN_NAME);
        if !path.exists() {
            path = folder.join(LEGACY_NAME);
        }
        let file = YamlFile::read(&path, build_rules)?;
        let top: Section<GroupKeys> = file.parse()?;
        file.refuse_unknown_keys(&top)?;
        Ok(Self {
            file,
            keys: top.keys,
        })
    }

    pub fn of_test(
        input: &Path,
        build_rules: &BuildRules,
        findings: &mut Findings,
    ) -> Result<Self> {
        let file = YamlFile::read(&input.with_extension("yaml"), build_rules)?;
        let top: Section<GroupKeys> = file.parse()?;
        let mut names = top.others.iter().map(|other| other.key.name.as_str());
        if let Some(name) = names.find(|name| !DESCRIPTIVE_KEYS.contains(name)) {
            findings.unknown_key(&file.path, name);
        }
        Ok(Self {
            file,
            keys: top.keys,
        })
    }

    pub fn has_legacy_name(&self) -> bool {
        self.file.exists() && self.file.path.ends_with(LEGACY_NAME)
    }
}

impl GroupKeys {
    pub fn has_grader_keys(&self) -> bool {
        Setting::is_given(&self.on_reject)
            || Setting::is_given(&self.grading)
            || Setting::is_given(&self.grader_flags)
            || Setting::is_given(&self.accept_score)
            || Setting::is_given(&self.reject_score)
            || Setting::is_given(&self.range)
    }
}

//! The keys of `problem.yaml`.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::Findings;
use super::data::GroupKeys;
use super::yaml::{Keyword, Mapping, Section, Setting, Unread, ValueOrMapping, YamlFile};
use crate::build::BuildRules;
use crate::support::error::Result;
use crate::support::text;

/// The keys that have no bearing on verdicts.
const DESCRIPTIVE_KEYS: [&str; 12] = [
    "name",
    "uuid",
    "author",
    "credits",
    "source",
    "source_url",
    "license",
    "rights_owner",
    "keywords",
    "version",
    "embargo_until",
    "allow_file_writing",
];
/// An unknown key is taken for a misspelling of a key that is at most this many edits away.
const MOST_TYPOS: usize = 2;

pub struct ProblemYaml {
    pub file: YamlFile,
    pub keys: ProblemKeys,
    pub version: FormatVersion,
}

/// The keys that bear on verdicts.
#[derive(Default, Deserialize)]
pub struct ProblemKeys {
    problem_format_version: Option<Setting<FormatVersion>>,
    #[serde(rename = "type")]
    pub problem_type: Option<Setting<Vec<String>>>,
    limits: Option<Setting<Section<LimitKeys>>>,
    pub validation: Option<Setting<Vec<String>>>,
    pub validator_flags: Option<Setting<Vec<String>>>,
    /// Old packages keep the defaults for their groups here.
    pub grading: Option<Setting<Section<GroupKeys>>>,
    #[expect(
        dead_code,
        reason = "only its objective matters, which `ObjectiveSections` reads"
    )]
    scoring: Option<Setting<Unread>>,
    pub languages: Option<Setting<Vec<String>>>,
    /// Each is one text, or a text for each of its variants.
    pub constants: Option<Setting<Mapping<ValueOrMapping<String>>>>,
}

#[derive(Clone, Default, Deserialize)]
pub struct LimitKeys {
    pub time_limit: Option<Setting<f64>>,
    pub time_resolution: Option<Setting<f64>>,
    pub time_multipliers: Option<Setting<Section<TimeMultiplierKeys>>>,
    pub time_multiplier: Option<Setting<f64>>,
    pub time_safety_margin: Option<Setting<f64>>,
    pub memory: Option<Setting<f64>>,
    pub output: Option<Setting<f64>>,
    pub code: Option<Setting<f64>>,
    pub compilation_time: Option<Setting<f64>>,
    pub compilation_memory: Option<Setting<f64>>,
    pub validation_time: Option<Setting<f64>>,
    pub validation_memory: Option<Setting<f64>>,
    #[expect(dead_code, reason = "the key is allowed, but has no effect")]
    validation_output: Option<Setting<Unread>>,
    pub validation_passes: Option<Setting<f64>>,
}

#[derive(Clone, Default, Deserialize)]
pub struct TimeMultiplierKeys {
    pub ac_to_time_limit: Option<Setting<f64>>,
    pub time_limit_to_tle: Option<Setting<f64>>,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub enum FormatVersion {
    #[default]
    #[serde(rename = "legacy")]
    Legacy,
    #[serde(rename = "legacy-icpc")]
    LegacyIcpc,
    #[serde(rename = "2025-09")]
    September2025,
    #[serde(rename = "2023-07-draft")]
    July2023Draft,
    /// This version never became more than a draft.
    #[serde(rename = "2023-07")]
    July2023,
    #[serde(rename = "2025-09-draft")]
    September2025Draft,
    #[serde(rename = "draft")]
    Draft,
}

impl Keyword for FormatVersion {}

/// The two sections that may say whether a high score or a low one is better.
#[derive(Default, Deserialize)]
struct ObjectiveSections {
    grading: Option<Setting<Section<ObjectiveKeys>>>,
    scoring: Option<Setting<Section<ObjectiveKeys>>>,
}

#[derive(Clone, Default, Deserialize)]
struct ObjectiveKeys {
    objective: Option<Setting<Objective>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Objective {
    Max,
    Min,
}

impl Keyword for Objective {}

#[derive(Default, Deserialize)]
struct NameKeys {
    /// One name, or a name for each language.
    name: Option<Setting<ValueOrMapping<String>>>,
}

/// Each is a text. Since 2025-09 some may be a mapping instead.
#[derive(Default, Deserialize)]
struct CreditKeys {
    uuid: Option<Setting<ValueOrMapping<String>>>,
    author: Option<Setting<ValueOrMapping<String>>>,
    credits: Option<Setting<ValueOrMapping<String>>>,
    source: Option<Setting<ValueOrMapping<String>>>,
    source_url: Option<Setting<ValueOrMapping<String>>>,
    license: Option<Setting<ValueOrMapping<String>>>,
    rights_owner: Option<Setting<ValueOrMapping<String>>>,
}

impl FormatVersion {
    pub fn is_legacy(self) -> bool {
        matches!(self, Self::Legacy | Self::LegacyIcpc)
    }

    fn is_draft(self) -> bool {
        matches!(
            self,
            Self::July2023Draft | Self::July2023 | Self::September2025Draft | Self::Draft
        )
    }
}

impl ProblemYaml {
    pub fn read(path: &Path, findings: &mut Findings) -> Result<Self> {
        // Constants are defined in this file, and are never filled into it.
        let file = YamlFile::read(path, &BuildRules::default())?;
        let top: Section<ProblemKeys> = file.parse()?;
        let version = file
            .get(&top.keys.problem_format_version)?
            .unwrap_or_default();
        if version.is_draft() {
            findings.deviation(path, "the format version is a draft; it is read as 2025-09");
        }
        check_unknown_keys(&file, &top, findings)?;
        Ok(Self {
            file,
            keys: top.keys,
            version,
        })
    }

    pub fn limits(&self) -> Result<Section<LimitKeys>> {
        self.file.get_or_empty(&self.keys.limits)
    }

    pub fn refuse_lowest_score_as_best(&self) -> Result<()> {
        let top: Section<ObjectiveSections> = self.file.parse()?;
        for setting in [&top.keys.grading, &top.keys.scoring] {
            let section = self.file.get_or_empty(setting)?;
            self.file
                .convert(&section.keys.objective, |objective| match objective {
                    Objective::Max => Ok(()),
                    Objective::Min => Err(
                        "is `min`, which judge cannot honour: a higher score is always better"
                            .into(),
                    ),
                })?;
        }
        Ok(())
    }

    /// Those that are one text, under their legacy keys.
    pub fn credits(&self) -> Result<BTreeMap<&'static str, String>> {
        let keys = self.file.parse::<CreditKeys, Unread>()?.keys;
        let author = text_of(&keys.author).or(text_at(&keys.credits, "authors"));
        let mut credits = BTreeMap::new();
        for (key, text) in [
            ("uuid", text_of(&keys.uuid)),
            ("author", author),
            ("source", text_at(&keys.source, "name")),
            ("source_url", text_of(&keys.source_url)),
            ("license", text_of(&keys.license)),
            ("rights_owner", text_of(&keys.rights_owner)),
        ] {
            if let Some(text) = text {
                credits.insert(key, text);
            }
        }
        Ok(credits)
    }

    /// The English name, else that in the first language. A name that is not text counts as absent.
    pub fn title(&self) -> Result<Option<String>> {
        let top: Section<NameKeys> = self.file.parse()?;
        let Some(name) = top.keys.name else {
            return Ok(None);
        };
        Ok(match name.value.valid() {
            Some(ValueOrMapping::Value(title)) => Some(title.clone()),
            Some(ValueOrMapping::Mapping(by_language)) => preferred_title(by_language),
            None => None,
        })
    }
}

/// The value, if it is one text.
fn text_of(setting: &Option<Setting<ValueOrMapping<String>>>) -> Option<String> {
    match setting.as_ref()?.value.valid()? {
        ValueOrMapping::Value(text) => Some(text.clone()),
        ValueOrMapping::Mapping(_) => None,
    }
}

/// The same, or else the text that its mapping has at `inner_key`.
fn text_at(setting: &Option<Setting<ValueOrMapping<String>>>, inner_key: &str) -> Option<String> {
    match setting.as_ref()?.value.valid()? {
        ValueOrMapping::Value(text) => Some(text.clone()),
        ValueOrMapping::Mapping(mapping) => mapping.find(inner_key)?.value.valid().cloned(),
    }
}

fn preferred_title(by_language: &Mapping<String>) -> Option<String> {
    let english = by_language.find("en");
    let title = english.as_ref().or(by_language.others.first())?;
    title.value.valid().cloned()
}

/// An unknown key is passed over, unless it looks like a misspelt key that bears on verdicts.
fn check_unknown_keys(
    file: &YamlFile,
    top: &Section<ProblemKeys>,
    findings: &mut Findings,
) -> Result<()> {
    for other in &top.others {
        let name = other.key.name.as_str();
        if DESCRIPTIVE_KEYS.contains(&name) {
            continue;
        }
        if let Some(meant) = top
            .known_keys
            .iter()
            .find(|known| is_misspelling(name, known))
        {
            return Err(file.unknown_key(&other.key, &[meant]));
        }
        findings.unknown_key(&file.path, name);
    }
    Ok(())
}

fn is_misspelling(name: &str, known: &str) -> bool {
    text::typos_between(&name.to_lowercase(), known) <= MOST_TYPOS
}

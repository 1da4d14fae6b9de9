//! How a package judges output: the type of the problem, and its output validators.

use super::yaml::Complaint;
use super::{Findings, Reader, entries};
use crate::model::protocol::Protocol;
use crate::package::Tool;
use crate::support::error::{Error, Result};

/// The words of `type` that judge can honour.
const TYPE_WORDS: [(&str, Feature); 4] = [
    ("pass-fail", Feature::Plain),
    ("scoring", Feature::Scoring),
    ("interactive", Feature::Interactive),
    ("multi-pass", Feature::MultiPass),
];
/// The same for the legacy key `validation`.
const VALIDATION_WORDS: [(&str, Feature); 5] = [
    ("default", Feature::Plain),
    ("custom", Feature::CustomChecker),
    ("interactive", Feature::Interactive),
    ("score", Feature::CheckerScores),
    ("multi-pass", Feature::MultiPass),
];
const DEFAULT_PASSES: u32 = 2;
const MOST_PASSES: u32 = 1000;
/// The folder that is the one output validator, in 2025-09.
const VALIDATOR_FOLDER: &str = "output_validator";
/// The folder that holds any number of them, in the legacy format.
const VALIDATORS_FOLDER: &str = "output_validators";

/// What a word of `type` or `validation` asks for.
#[derive(Clone, Copy, PartialEq)]
enum Feature {
    Plain,
    Scoring,
    Interactive,
    MultiPass,
    CustomChecker,
    CheckerScores,
}

pub struct JudgingRules {
    pub is_scoring: bool,
    /// In the legacy format a checker either always gives scores or never does.
    pub checker_gives_scores: bool,
    pub checkers: Vec<Tool>,
    /// Set if the problem needs an output validator and the package has none.
    pub missing_checker: Option<Error>,
    pub protocol: Protocol<Tool>,
}

impl JudgingRules {
    pub fn uses_default_validator(&self) -> bool {
        self.checkers.is_empty()
            && self.protocol.interactor().is_none()
            && self.missing_checker.is_none()
    }
}

impl Feature {
    fn needs_output_validator(self) -> bool {
        matches!(
            self,
            Self::CustomChecker | Self::Interactive | Self::MultiPass
        )
    }
}

pub fn read(reader: &Reader<'_>, findings: &mut Findings) -> Result<JudgingRules> {
    let features = features(reader)?;
    reader.problem.refuse_lowest_score_as_best()?;
    refuse_static_validator(reader)?;
    let passes = passes(reader, &features)?;

    let mut checkers = output_validators(reader, findings)?;
    let needs_checker = features
        .iter()
        .any(|feature| feature.needs_output_validator());
    if reader.is_legacy() && !needs_checker && !checkers.is_empty() {
        let message = "`validation` is not `custom`, so the output validator is not used";
        findings.deviation(&reader.root.join(VALIDATORS_FOLDER), message);
        checkers.clear();
    }
    let mut missing_checker = None;
    if needs_checker && checkers.is_empty() {
        missing_checker = Some(missing_output_validator(reader));
    }
    let interactor = take_interactor(reader, &features, &mut checkers)?;
    let protocol = match (passes, interactor) {
        (Some(most_passes), interactor) => Protocol::MultiPass {
            most_passes,
            interactor,
        },
        (None, Some(interactor)) => Protocol::Interactive(interactor),
        (None, None) => Protocol::Batch,
    };
    Ok(JudgingRules {
        is_scoring: features.contains(&Feature::Scoring),
        checker_gives_scores: features.contains(&Feature::CheckerScores),
        checkers,
        missing_checker,
        protocol,
    })
}

/// Both keys are read in either version, since published packages mix them.
fn features(reader: &Reader<'_>) -> Result<Vec<Feature>> {
    let file = &reader.problem.file;
    let keys = &reader.problem.keys;
    let of_type = file.convert(&keys.problem_type, |words| look_up(&words, &TYPE_WORDS))?;
    let of_validation =
        file.convert(&keys.validation, |words| look_up(&words, &VALIDATION_WORDS))?;
    let mut features = of_type.unwrap_or_default();
    features.extend(of_validation.unwrap_or_default());
    Ok(features)
}

fn look_up(words: &[String], known: &[(&str, Feature)]) -> Result<Vec<Feature>, Complaint> {
    let mut features = Vec::new();
    for word in words {
        let Some((_, feature)) = known.iter().find(|(name, _)| name == word) else {
            let names: Vec<&str> = known.iter().map(|(name, _)| *name).collect();
            let complaint = Complaint::from(format!("is `{word}`, which judge cannot honour"));
            return Err(complaint.suggest(word, &names));
        };
        features.push(*feature);
    }
    Ok(features)
}

fn refuse_static_validator(reader: &Reader<'_>) -> Result<()> {
    for name in ["static_validator", "static_validators"] {
        let folder = reader.root.join(name);
        if folder.exists() {
            let error = Error::in_file(&folder, "judge cannot honour a static validator");
            return Err(error.with_help("judge a copy of the package without it"));
        }
    }
    Ok(())
}

/// How many times a submission may be run on one test, if the problem is multi-pass.
fn passes(reader: &Reader<'_>, features: &[Feature]) -> Result<Option<u32>> {
    if !features.contains(&Feature::MultiPass) {
        return Ok(None);
    }
    let limits = reader.problem.limits()?.keys;
    let given = reader
        .problem
        .file
        .quantity(&limits.validation_passes, check_passes)?;
    Ok(Some(given.unwrap_or(DEFAULT_PASSES)))
}

fn check_passes(number: f64) -> Result<u32, String> {
    let passes = number as u32;
    if !(1..=MOST_PASSES).contains(&passes) {
        return Err(format!("it must be from 1 to {MOST_PASSES}"));
    }
    Ok(passes)
}

fn output_validators(reader: &Reader<'_>, findings: &mut Findings) -> Result<Vec<Tool>> {
    let folder = reader.root.join(VALIDATOR_FOLDER);
    let legacy = reader.tools_in(VALIDATORS_FOLDER)?;
    let validator = match entries(&folder)?.as_slice() {
        [] => return Ok(legacy),
        [only] if only.is_dir() => reader.tool(only),
        _ => reader.tool(&folder),
    };
    if !legacy.is_empty() {
        let message = format!("these are not run, since there is an {VALIDATOR_FOLDER}/");
        findings.deviation(&reader.root.join(VALIDATORS_FOLDER), message);
    }
    Ok(vec![validator])
}

fn missing_output_validator(reader: &Reader<'_>) -> Error {
    let message = "the problem needs an output validator, but the package has none";
    let help = "add it, or compare output with the answers by giving --compare tokens";
    Error::in_file(&reader.problem.file.path, message).with_help(help)
}

/// In an interactive problem, the output validator is the interactor and not a checker.
fn take_interactor(
    reader: &Reader<'_>,
    features: &[Feature],
    output_validators: &mut Vec<Tool>,
) -> Result<Option<Tool>> {
    if !features.contains(&Feature::Interactive) {
        return Ok(None);
    }
    if output_validators.len() > 1 {
        let message = "an interactive problem can have only one output validator";
        return Err(Error::in_file(
            &reader.root.join(VALIDATORS_FOLDER),
            message,
        ));
    }
    Ok(output_validators.pop())
}

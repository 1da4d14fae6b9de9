//! A package's submissions, and what their folders and `submissions.yaml` expect of them.

use globset::{GlobBuilder, GlobMatcher};

use super::yaml::Yaml;
use super::{Package, entries, is_prose, language_ids};
use crate::model::verdict::Verdict::{self, *};
use crate::package::expectation::{FAILURES, Rule, Score};
use crate::package::{Expectation, JurySubmission};
use crate::support::error::Result;
use crate::support::files;

const RULE_KEYS: &str = "permitted required score message use_for_time_limit";
const PROGRAM_KEYS: &str = "language entrypoint authors model_solution";
/// The quickest languages make the best reference.
const REFERENCE_EXTENSIONS: [&str; 10] =
    ["cpp", "cc", "c", "rs", "go", "java", "py", "js", "sh", ""];

/// The format has four verdicts; it counts our MLE and OLE among them.
fn verdicts_of(code: &str) -> Option<&'static [Verdict]> {
    Some(match code {
        "AC" | "CORRECT" | "ACCEPTED" => &[Accepted],
        "WA" | "WRONG_ANSWER" | "WRONG-ANSWER" | "NO-OUTPUT" => &[WrongAnswer, OutputLimit],
        "TLE" | "TIME_LIMIT_EXCEEDED" | "TIMELIMIT" => &[TimeLimit],
        "RTE" | "RUN_TIME_ERROR" | "RUN-ERROR" => &[RunTimeError, MemoryLimit, OutputLimit],
        _ => return None,
    })
}

fn verdicts(codes: &str) -> Vec<Verdict> {
    codes
        .split([' ', ','])
        .filter_map(verdicts_of)
        .flatten()
        .copied()
        .collect()
}

impl Package<'_> {
    pub(super) fn read_submissions(&mut self) -> Result<()> {
        let root = self.root.join("submissions");
        let yaml = Yaml::read(&root.join("submissions.yaml"), &self.problem.build_rules)?;
        let globs = yaml
            .map
            .keys()
            .map(|key| Ok((key, glob(&yaml, key)?, yaml.section(key)?)))
            .collect::<Result<Vec<_>>>()?;
        let mut model = None;
        for folder in entries(&root)?
            .into_iter()
            .filter(|path| *path != yaml.path && !is_prose(path))
        {
            let folder_name = files::name_of(&folder);
            if !folder.is_dir() {
                self.deviation(
                    &folder,
                    "submissions outside a verdict's folder are passed over",
                );
            }
            for path in entries(&folder)?.into_iter().filter(|path| !is_prose(path)) {
                let (name, mut source) = (
                    files::relative(&path, &root),
                    self.problem.submission(&path),
                );
                let by_folder = self.expectation_of(&folder_name);
                let mut expectation = by_folder.clone().unwrap_or_else(Expectation::anything);
                for (key, _, entry) in globs
                    .iter()
                    .filter(|(_, glob, _)| glob.is_match(&name) || glob.is_match(&folder_name))
                {
                    source.language = entry
                        .text("language")?
                        .map(|code| language_ids(&code).swap_remove(0))
                        .or(source.language);
                    source.entry = entry.text("entrypoint")?.or(source.entry);
                    model = model.or((entry.text("model_solution")?.as_deref() == Some("true"))
                        .then(|| source.clone()));
                    let overrides_folder = **key == folder_name && !expectation.rules.is_empty();
                    let base = if overrides_folder {
                        expectation.rules.remove(0)
                    } else {
                        Rule::default()
                    };
                    add_rules(entry, base, &mut expectation)?;
                }
                let code = crate::support::text::read_text(&path).unwrap_or_default();
                if self.is_legacy
                    && files::extension_of(&path) == "py"
                    && is_unmarked_python2(&code)
                {
                    self.deviation(
                        &path,
                        "this is Python 2, though no first line says so; it is taken as such",
                    );
                    source.language = Some("python2".into());
                }
                if let Some(listed) = expected_results(&code) {
                    self.deviation(
                        &path,
                        "@EXPECTED_RESULTS@ is not part of the format; it is honoured",
                    );
                    expectation = Expectation::one_of(&listed);
                } else if by_folder.is_none()
                    && expectation.rules.len() == 1
                    && expectation.rules[0].permitted.is_empty()
                {
                    self.deviation(
                        &folder,
                        format!("`{folder_name}` is not a verdict's folder, so any verdict will do there"),
                    );
                }
                self.problem.submissions.push(JurySubmission {
                    name,
                    source,
                    expectation,
                });
            }
        }
        let accepted = self
            .problem
            .submissions
            .iter()
            .filter(|bundled| bundled.expectation.is_accepted());
        let rank = |bundled: &JurySubmission| {
            REFERENCE_EXTENSIONS
                .iter()
                .position(|known| *known == files::extension_of(&bundled.source.path))
        };
        let usable = accepted.filter(|bundled| {
            rank(bundled).is_some() && bundled.source.language.as_deref() != Some("python2")
        });
        let best = usable.min_by_key(|bundled| rank(bundled));
        self.problem.reference = model.or(best.map(|bundled| bundled.source.clone()));
        Ok(())
    }

    fn expectation_of(&self, folder: &str) -> Option<Expectation> {
        let (label, permitted, required) = match (folder, self.is_legacy) {
            ("accepted", true) => return Some(Expectation::one_of(&[Accepted])),
            ("partially_accepted", _) => return Some(Expectation::partial()),
            ("accepted", false) => ("AC", "AC", ""),
            ("wrong_answer", _) => ("WA", "AC WA", "WA"),
            ("time_limit_exceeded", true) => ("TLE", "AC WA TLE", "TLE"),
            ("time_limit_exceeded", false) => ("TLE", "AC TLE", "TLE"),
            ("run_time_error", true) => ("RE", "", "RTE"),
            ("run_time_error", false) => ("RE", "AC RTE", "RTE"),
            ("brute_force", _) => ("TLE or RE", "AC TLE RTE", "TLE RTE"),
            ("rejected", _) => {
                return Some(Expectation {
                    verdicts: Vec::new(),
                    rules: vec![Rule {
                        required: FAILURES.to_vec(),
                        ..Rule::default()
                    }],
                    label: "not AC".into(),
                });
            }
            _ => return None,
        };
        // In the legacy format only accepted solutions set the limit, and the overall verdict is enough.
        let sets_time_limit = (self.is_legacy && required != "TLE").then_some(false);
        let rule = Rule {
            permitted: verdicts(permitted),
            required: verdicts(required),
            sets_time_limit,
            ..Rule::default()
        };
        let overall = if self.is_legacy {
            rule.required.clone()
        } else {
            Vec::new()
        };
        Some(Expectation {
            label: label.into(),
            verdicts: overall,
            rules: vec![rule],
        })
    }
}

fn glob(yaml: &Yaml, key: &str) -> Result<GlobMatcher> {
    let glob = GlobBuilder::new(key.trim_end_matches('/'))
        .literal_separator(true)
        .build();
    glob.map(|glob| glob.compile_matcher())
        .map_err(|cause| yaml.error(key, format!("is not a pattern: {}", cause.kind())))
}

/// Adds the rule that `entry` gives over `base`, and those that it gives for single groups and tests.
fn add_rules(entry: &Yaml, base: Rule, expectation: &mut Expectation) -> Result<()> {
    let listed = |key: &str| -> Result<Option<Vec<Verdict>>> {
        let Some(codes) = entry.words(key)? else {
            return Ok(None);
        };
        match codes.iter().find(|code| verdicts_of(code).is_none()) {
            Some(code) => Err(entry
                .error(key, format!("cannot hold `{code}`"))
                .suggest(code, ["AC", "WA", "TLE", "RTE"])),
            None => Ok(Some(verdicts(&codes.join(" ")))),
        }
    };
    let score = match entry
        .words("score")?
        .map(|ends| {
            ends.iter()
                .map(|end| end.parse::<f64>())
                .collect::<Vec<_>>()
        })
        .as_deref()
    {
        None => base.score,
        Some([Ok(exact)]) => Some(Score::Between(*exact, *exact)),
        Some([Ok(low), Ok(high)]) => Some(Score::Between(*low, *high)),
        Some(_) => return Err(entry.error("score", "must be a number or a pair of numbers")),
    };
    let timing = entry.choice(
        "use_for_time_limit",
        &[
            ("false", Some(false)),
            ("lower", Some(true)),
            ("upper", None),
            ("true", None),
        ],
    )?;
    let (permitted, required) = (
        listed("permitted")?.unwrap_or(base.permitted),
        listed("required")?.unwrap_or(base.required),
    );
    let (message, sets_time_limit) = (
        entry.text("message")?.or(base.message),
        timing.unwrap_or(base.sets_time_limit),
    );
    let is_scoped = base.scope.is_some();
    expectation.rules.push(Rule {
        scope: base.scope,
        permitted,
        required,
        score,
        message,
        sets_time_limit,
    });
    if is_scoped {
        return entry.refuse_unknown_keys(RULE_KEYS);
    }
    for key in entry.unknown_keys(&format!("{RULE_KEYS} {PROGRAM_KEYS}")) {
        if !entry.get(key).is_some_and(|value| value.is_object()) {
            return Err(entry
                .error(key, "is not a known key")
                .suggest(key, RULE_KEYS.split(' ').chain(PROGRAM_KEYS.split(' '))));
        }
        add_rules(
            &entry.section(key)?,
            Rule {
                scope: Some(glob(entry, key)?),
                ..Rule::default()
            },
            expectation,
        )?;
    }
    Ok(())
}

/// Packages from when `.py` meant version 2 use names that version 3 lacks.
fn is_unmarked_python2(code: &str) -> bool {
    let needs = |name: &str| {
        code.contains(name)
            && !code.contains(&format!("{name} ="))
            && !code.contains(&format!("def {name}"))
    };
    !code.starts_with("#!") && (needs("raw_input") || needs("xrange"))
}

/// DOMjudge's way to allow several verdicts, in a comment of the source.
fn expected_results(code: &str) -> Option<Vec<Verdict>> {
    Some(verdicts(
        code.split("@EXPECTED_RESULTS@:").nth(1)?.lines().next()?,
    ))
    .filter(|listed| !listed.is_empty())
}

//! A package's submissions, and the one among them that serves as the reference solution.

mod verdicts;
mod yaml_file;

use std::path::{Path, PathBuf};

use self::yaml_file::SubmissionsYaml;
use super::{Findings, Reader, programs_in};
use crate::build::Source;
use crate::build::analysis::{self, Grammar};
use crate::package::{DeclaredTest, Expectation, JurySubmission};
use crate::support::error::Result;
use crate::support::files;
use crate::support::text;

/// The quickest languages make the best reference. A folder has no extension, and comes last.
const REFERENCE_EXTENSIONS: [&str; 17] = [
    "cpp", "cc", "c", "rs", "go", "pas", "ml", "hs", "java", "cs", "kt", "py", "js", "rb", "php",
    "sh", "",
];
const PYTHON_2: &str = "python2";
const PYTHON_2_ONLY_NAMES: [&str; 2] = ["raw_input", "xrange"];

pub struct PackageSubmissions {
    pub all: Vec<JurySubmission>,
    pub reference: Option<Source>,
}

struct SubmissionsReader<'a> {
    package: &'a Reader<'a>,
    findings: &'a mut Findings,
    /// The folder `submissions/`.
    folder: PathBuf,
    yaml: SubmissionsYaml,
    /// The first submission that `submissions.yaml` calls a model solution.
    model: Option<Source>,
}

pub fn read(
    package: &Reader<'_>,
    tests: &[DeclaredTest],
    findings: &mut Findings,
) -> Result<PackageSubmissions> {
    let folder = package.root.join("submissions");
    let yaml = SubmissionsYaml::read(&folder.join("submissions.yaml"), &package.build_rules)?;
    let reader = SubmissionsReader {
        package,
        findings,
        folder,
        yaml,
        model: None,
    };
    reader.read(tests)
}

impl SubmissionsReader<'_> {
    fn read(mut self, tests: &[DeclaredTest]) -> Result<PackageSubmissions> {
        let mut all = Vec::new();
        for entry in programs_in(&self.folder)? {
            if entry == self.yaml.path() {
                continue;
            }
            if !entry.is_dir() {
                let message = "submissions outside a verdict's folder are passed over";
                self.findings.deviation(&entry, message);
                continue;
            }
            for path in programs_in(&entry)? {
                all.push(self.submission(&path, &entry)?);
            }
        }
        for finding in self.yaml.unmatched_patterns(&all, tests)? {
            self.findings.add(finding);
        }
        let reference = self.model.or_else(|| quickest_accepted(&all));
        Ok(PackageSubmissions { all, reference })
    }

    /// Its folder says what to expect, then `submissions.yaml`, and then its own code.
    fn submission(&mut self, path: &Path, verdict_folder: &Path) -> Result<JurySubmission> {
        let folder_name = files::name_of(verdict_folder);
        let of_folder = verdicts::expected_in(&folder_name, self.package.problem.version);
        let is_known_folder = of_folder.is_some();
        let mut submission = JurySubmission {
            name: files::relative(path, &self.folder),
            source: Source::at(path).with_rules(&self.package.build_rules),
            expectation: of_folder.unwrap_or_else(Expectation::anything),
        };
        self.apply_yaml(&mut submission, &folder_name)?;

        // A submission may be a folder or a binary, which has no code to look into.
        let code = text::read_text(path).unwrap_or_default();
        let is_legacy_python = self.package.is_legacy() && files::extension_of(path) == "py";
        if is_legacy_python && is_unmarked_python2(&code) {
            let message = "this is Python 2, though no first line says so; it is taken as such";
            self.findings.deviation(path, message);
            submission.source.language = Some(PYTHON_2.to_owned());
        }
        if let Some(listed) = verdicts::expected_results(&code) {
            let message = "@EXPECTED_RESULTS@ is not part of the format; it is honoured";
            self.findings.deviation(path, message);
            submission.expectation = Expectation::one_of(&listed);
        } else if !is_known_folder && permits_any_verdict(&submission.expectation) {
            let message =
                format!("`{folder_name}` is not a verdict's folder, so any verdict will do there");
            self.findings.deviation(verdict_folder, message);
        }
        Ok(submission)
    }

    /// All the patterns that match a submission or its folder apply together.
    fn apply_yaml(&mut self, submission: &mut JurySubmission, folder_name: &str) -> Result<()> {
        for pattern in &self.yaml.patterns {
            if !pattern.matches(&submission.name) && !pattern.matches(folder_name) {
                continue;
            }
            self.yaml
                .describe_program(pattern, &mut submission.source)?;
            if self.yaml.is_model_solution(pattern)? && self.model.is_none() {
                self.model = Some(submission.source.clone());
            }
            self.yaml
                .add_rules(pattern, folder_name, &mut submission.expectation)?;
        }
        Ok(())
    }
}

fn permits_any_verdict(expectation: &Expectation) -> bool {
    matches!(expectation.rules.as_slice(), [only] if only.permitted.is_empty())
}

fn quickest_accepted(submissions: &[JurySubmission]) -> Option<Source> {
    for extension in REFERENCE_EXTENSIONS {
        for submission in submissions {
            let source = &submission.source;
            if files::extension_of(&source.path) == extension
                && submission.expectation.is_accepted()
                && source.language.as_deref() != Some(PYTHON_2)
            {
                return Some(source.clone());
            }
        }
    }
    None
}

/// Packages from the time when `.py` meant Python 2 use names that Python 3 lacks.
fn is_unmarked_python2(code: &str) -> bool {
    let may_be =
        !code.starts_with("#!") && PYTHON_2_ONLY_NAMES.iter().any(|name| code.contains(name));
    if !may_be {
        return false;
    }
    let tokens = analysis::tokens_of(Some(Grammar::Python), code);
    let mut words = Vec::from_iter(tokens.iter().map(|(_, text)| text.trim()));
    words.retain(|word| !word.is_empty());
    PYTHON_2_ONLY_NAMES
        .iter()
        .any(|name| uses_without_defining(&words, name))
}

fn uses_without_defining(words: &[&str], name: &str) -> bool {
    let is_defined = words
        .windows(2)
        .any(|pair| pair == [name, "="] || pair == ["def", name]);
    words.contains(&name) && !is_defined
}

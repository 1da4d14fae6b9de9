//! Loads a Kattis/ICPC package, in the legacy format or in that of 2025-09.

mod build_rules;
mod data;
mod judging;
mod layout;
mod limits;
mod problem_file;
mod submissions;
mod yaml;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::data::GROUP_FILE_NAMES;
use self::problem_file::ProblemYaml;
use super::domjudge;
use crate::build::{BuildRules, Source};
use crate::model::finding::{Code, Finding};
use crate::package::{Convention, DeclaredTest, Package, Tool};
use crate::support::error::Result;
use crate::support::files;

pub const FILE_NAME: &str = "problem.yaml";
pub const DATA_FOLDER: &str = "data";
pub const HOW_TESTS_LIE: &str = "a test is an X.in and an X.ans below data/sample/ or data/secret/, \
                                 with only ASCII letters, digits, `_`, `.` and `-` in its path";

const PYTHON_WITH_NUMPY: &str = "python3numpy";

/// What every step of loading needs to know.
struct Reader<'a> {
    root: &'a Path,
    problem: ProblemYaml,
    build_rules: Arc<BuildRules>,
}

/// What was noticed while loading, short of an error.
#[derive(Default)]
struct Findings(Vec<Finding>);

pub fn load(root: &Path) -> Result<Package> {
    let mut findings = Findings::default();
    let problem = ProblemYaml::read(&root.join(FILE_NAME), &mut findings)?;
    layout::check_names(root, &mut findings)?;
    let build_rules = Arc::new(build_rules::read(root, &problem)?);
    let reader = Reader {
        root,
        problem,
        build_rules,
    };

    let limits = limits::read(&reader)?;
    let judging = judging::read(&reader, &mut findings)?;
    let validators = reader.input_validators(&mut findings)?;
    let data = data::read(&reader, &judging, &mut findings)?;
    let submissions = submissions::read(&reader, &data.tests, &mut findings)?;
    reader.note_unknown_validators(&data.tests, &mut findings)?;
    let mut package = Package {
        title: reader.problem.title()?.unwrap_or_default(),
        credits: reader.problem.credits()?,
        statement: reader.statement()?,
        sample_exchanges: reader.sample_exchanges()?,
        settings_file: reader.problem.file.path,
        settings: limits.settings,
        format_defaults: limits::format_defaults(),
        timing: limits.timing,
        tool_limits: limits.for_tools,
        has_points: judging.is_scoring,
        checkers: judging.checkers,
        missing_checker: judging.missing_checker,
        protocol: judging.protocol,
        validators,
        tests: data.tests,
        scoring: data.scoring,
        grader: data.grader,
        default_rules: data.default_rules,
        invalid_inputs: data.invalid_inputs,
        example_outputs: data.example_outputs,
        submissions: submissions.all,
        reference: submissions.reference,
        build_rules: reader.build_rules,
        findings: findings.0,
        other_files: [data.other_files, layout::folders_without_tests(root)].concat(),
        ..Package::default()
    };
    domjudge::add_settings(root, &mut package)?;
    Ok(package)
}

impl Reader<'_> {
    fn is_legacy(&self) -> bool {
        self.problem.version.is_legacy()
    }

    /// Of all the tools, only an input validator runs among its own files.
    fn tool(&self, path: &Path) -> Tool {
        let rules = Arc::new(BuildRules {
            runs_among_own_files: false,
            ..BuildRules::clone(&self.build_rules)
        });
        Tool::new(Source::tool(path).with_rules(&rules), Convention::Kattis)
    }

    fn tools_in(&self, folder: &str) -> Result<Vec<Tool>> {
        let paths = programs_in(&self.root.join(folder))?;
        Ok(paths.iter().map(|path| self.tool(path)).collect())
    }

    fn all_input_validators(&self) -> Result<Vec<Tool>> {
        let mut validators = self.tools_in("input_validators")?;
        validators.extend(self.tools_in("input_format_validators")?);
        for validator in &mut validators {
            validator.source.build_rules = self.build_rules.clone();
        }
        Ok(validators)
    }

    fn note_unknown_validators(
        &self,
        tests: &[DeclaredTest],
        findings: &mut Findings,
    ) -> Result<()> {
        let validators = self.all_input_validators()?;
        for given in tests
            .iter()
            .flat_map(|test| &test.rules.validator_arguments)
        {
            if let Some(name) = &given.validator
                && !validators.iter().any(|validator| given.are_for(validator))
            {
                let message = format!(
                    "arguments are given for `{name}`, but no input validator has that name"
                );
                findings.deviation(&self.root.join(DATA_FOLDER), message);
            }
        }
        Ok(())
    }

    /// Those that can be run.
    fn input_validators(&self, findings: &mut Findings) -> Result<Vec<Tool>> {
        let mut runnable = Vec::new();
        for validator in self.all_input_validators()? {
            let path = &validator.source.path;
            if files::extension_of(path) == "viva" {
                let message = "this .viva validator was not run";
                let help = "run it with its own interpreter, or add a validator in C++ or Python";
                findings.add(Finding::new(Code::ValidatorNotRun, path, message).with_help(help));
            } else {
                runnable.push(validator);
            }
        }
        Ok(runnable)
    }

    fn sample_exchanges(&self) -> Result<Vec<PathBuf>> {
        let mut paths = entries(&self.root.join(DATA_FOLDER).join("sample"))?;
        paths.retain(|path| files::extension_of(path) == "interaction");
        Ok(paths)
    }

    /// The English statement, else the first.
    fn statement(&self) -> Result<Option<PathBuf>> {
        let mut paths = entries(&self.root.join("statement"))?;
        paths.extend(entries(&self.root.join("problem_statement"))?);
        paths.retain(|path| is_statement(path));
        let english = paths
            .iter()
            .find(|path| files::name_of(path).contains(".en."));
        Ok(english.or(paths.first()).cloned())
    }
}

impl Findings {
    fn add(&mut self, finding: Finding) {
        self.0.push(finding);
    }

    fn unknown_key(&mut self, path: &Path, name: &str) {
        self.deviation(path, format!("the unknown key `{name}` is passed over"));
    }

    /// Notes where the package strays from the format. A habit of the whole package is noted once.
    fn deviation(&mut self, path: &Path, message: impl Display) {
        let finding = Finding::new(Code::PackageDeviation, path, message);
        let is_repeat = self
            .0
            .iter()
            .any(|earlier| earlier.message == finding.message);
        if !is_repeat {
            self.add(finding);
        }
    }
}

/// The ids of our languages that a package's language code stands for. The usual one comes first.
fn language_ids(code: &str) -> Vec<String> {
    match code {
        "python3" => vec!["python".to_owned(), "pypy".to_owned()],
        // NumPy is installed for the usual Python, not for PyPy.
        PYTHON_WITH_NUMPY => vec!["python".to_owned()],
        "bash" => vec!["shell".to_owned()],
        other => vec![base_language(other).to_owned()],
    }
}

/// The code of the plain language, for a code that adds a library to it.
fn base_language(code: &str) -> &str {
    match code {
        PYTHON_WITH_NUMPY => "python3",
        "cgmp" => "c",
        "cppgmp" => "cpp",
        "javaalgs4" => "java",
        other => other,
    }
}

/// The entries of a folder, in the order of their bytes.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = files::children(folder)?;
    paths.retain(|path| is_allowed_name(&files::name_of(path)));
    paths.sort();
    Ok(paths)
}

/// In this format, a file with any other name counts as absent.
fn is_allowed_name(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_.-+".contains(&byte);
    !name.starts_with('-') && name.bytes().all(is_allowed)
}

/// The entries of a folder, without the notes and headers that lie beside programs.
fn programs_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = entries(folder)?;
    paths.retain(|path| !is_note_or_header(path));
    Ok(paths)
}

fn is_note_or_header(path: &Path) -> bool {
    let extension = files::extension_of(path);
    matches!(extension.as_str(), "md" | "txt" | "h" | "hpp") || files::stem_of(path) == "README"
}

fn is_statement(path: &Path) -> bool {
    let extension = files::extension_of(path);
    files::name_of(path).starts_with("problem.") && matches!(extension.as_str(), "md" | "tex")
}

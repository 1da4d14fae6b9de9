//! Loads a folder with a `problem.toml`.

mod arrangement;
mod cases;
mod claims;
mod groups;
mod keys;
mod needs;
mod outputs;
mod paths;
mod programs;
mod recipes;
mod slips;
mod staff;
mod suites;
mod test_keys;
mod written;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::Spanned;

pub use self::keys::ProblemFile;
pub use self::test_keys::CaseTable;
use self::written::WrittenTest;
use super::held::{self, HeldTests};
use crate::build::{Author, BuildRules, Source, StaffRules};
use crate::model::finding::{Code, Finding};
use crate::package::{DeclaredTest, Package, ToolLimits, expectation};
use crate::support::error::{Placed, Result};
use crate::support::files;
use crate::support::toml_file::TomlFile;

pub const FILE_NAME: &str = "problem.toml";
pub const HOW_TESTS_LIE: &str = "a test is one input and one answer, such as 1.in and 1.ans, and \
                                 if there is a folder tests/ it must lie in there";

struct Reader<'a> {
    root: &'a Path,
    file: TomlFile,
    keys: ProblemFile,
    /// The files and folders that the settings name, apart from programs.
    used_files: RefCell<Vec<PathBuf>>,
    /// For the problem's own programs.
    tool_rules: Arc<BuildRules>,
}

/// The file may be absent from a folder that holds another grader's tests.
pub fn load(root: &Path) -> Result<Package> {
    let path = root.join(FILE_NAME);
    let file = if path.is_file() {
        TomlFile::read(&path)?
    } else {
        TomlFile::default()
    };
    let reader = Reader {
        root,
        keys: file.parse()?,
        file,
        used_files: RefCell::new(vec![root.join("submissions")]),
        tool_rules: Arc::new(BuildRules {
            header_folders: header_folders(root),
            ..BuildRules::default()
        }),
    };
    let mut package = reader.settings_and_programs()?;
    package.invalid_inputs = reader.invalid_inputs()?;
    let mut staff = reader.staff_rules()?;
    let mut written = reader.written_tests(&staff)?;
    package
        .findings
        .extend(reader.look_for_slips(&written, &staff)?);
    if let Some(held) = reader.held_tests()? {
        written.splice(..0, reader.adopt(held, &mut package, &mut staff));
    }

    let tests = reader.tests(written, &mut package.findings)?;
    reader.score(tests, &mut package)?;
    reader.add_claims(&mut package)?;
    reader.fit_to_tests(&mut staff, &package.tests)?;
    apply_staff_rules(staff, &mut package);
    needs::check(&package)?;
    package.other_files = reader.used_files.take();
    Ok(package)
}

/// The reference has to stand for a student wherever it does more than answer inputs.
fn apply_staff_rules(staff: StaffRules, package: &mut Package) {
    let is_a_course_problem =
        staff.shapes_the_files() || staff.bears_on_the_build() || staff.program_name.is_some();
    package.build_rules = Arc::new(BuildRules {
        staff,
        ..BuildRules::default()
    });
    for submission in &mut package.submissions {
        submission.source.build_rules = package.build_rules.clone();
    }
    if let Some(reference) = package.reference.as_mut().filter(|_| is_a_course_problem) {
        *reference = Source {
            author: Author::Reference,
            ..Source::at(&reference.path).with_rules(&package.build_rules)
        };
    }
}

impl Reader<'_> {
    fn settings_and_programs(&self) -> Result<Package> {
        Ok(Package {
            title: self.keys.title.clone().unwrap_or_default(),
            settings_file: self.file.path.clone(),
            statement: self.statement(),
            settings: self.keys.settings(),
            built_in: self.built_in()?,
            reference: self.reference()?,
            validators: self.validators()?,
            checkers: self.checkers()?,
            protocol: self.protocol()?,
            tool_limits: self.tool_limits(),
            submissions: expectation::by_folder(&submissions_folder(self.root))?,
            generators: self.generators()?,
            ..Package::default()
        })
    }

    /// A course's repository may keep a Classroom file beside tests that have taken its place.
    fn held_tests(&self) -> Result<Option<HeldTests>> {
        let has_own_tests = !self.keys.tests.is_empty()
            || !self.keys.recipes.is_empty()
            || (self.root.join(FILE_NAME).is_file() && !self.stored_tests()?.is_empty());
        held::load(self.root, has_own_tests)
    }

    /// Takes over what another grader's format sets, and gives its tests.
    fn adopt(
        &self,
        mut held: HeldTests,
        package: &mut Package,
        staff: &mut StaffRules,
    ) -> Vec<WrittenTest> {
        if !package.settings_file.is_file() {
            package.settings_file = held.file;
        }
        package.format_defaults = held.defaults;
        package.findings.extend(held.findings);
        self.used_files.borrow_mut().extend(held.used_files);
        if self.keys.provide.is_none() {
            // The reference is a secret, and what students hand in must be their own.
            let is_left_out = |name: &String| {
                let mut references = package.reference.iter();
                references.any(|reference| self.root.join(name).starts_with(&reference.path))
                    || staff.submit.contains(name)
            };
            held.provided.retain(|name, _| !is_left_out(name));
            held.fallbacks.retain(|name, _| !is_left_out(name));
            staff.provided = held.provided;
            staff.fallbacks = held.fallbacks;
        }
        let with_worth = |test: DeclaredTest| WrittenTest {
            states_its_worth: held.has_points,
            test,
        };
        held.tests.into_iter().map(with_worth).collect()
    }

    fn placed<T: Clone>(&self, setting: &Spanned<T>) -> Placed<T> {
        Placed {
            value: setting.get_ref().clone(),
            place: self.file.place(setting),
        }
    }

    /// Such a pattern is likely to be misspelt.
    fn unmatched<T>(&self, setting: &Spanned<T>, message: String) -> Finding {
        Finding::in_place(Code::UnmatchedPattern, &self.file.place(setting), message)
    }

    fn statement(&self) -> Option<PathBuf> {
        let path = self.root.join("statement.md");
        path.is_file().then_some(path)
    }

    fn tool_limits(&self) -> ToolLimits {
        let mut limits = ToolLimits::default();
        if let Some(time) = self.keys.tool_time_limit {
            limits.time = time.0;
        }
        limits
    }
}

/// The problem's own `submissions/`, else the project's `submissions/<id>/`.
fn submissions_folder(root: &Path) -> PathBuf {
    let own_folder = root.join("submissions");
    if own_folder.is_dir() {
        return own_folder;
    }
    let real_root = root.canonicalize().unwrap_or_default();
    let id = files::name_of(&real_root);
    if let Some(project) = project_of(root) {
        return project.join("submissions").join(id);
    }
    // A path such as `.` does not show that it lies in a project.
    if project_of(&real_root).is_some() {
        return root.join("../../submissions").join(id);
    }
    own_folder
}

/// The problem's folder, the one that it lies in, and the project's, each with its `include/`.
fn header_folders(root: &Path) -> Vec<PathBuf> {
    let real_root = root.canonicalize().unwrap_or_default();
    let folders = [
        Some(&*real_root),
        real_root.parent(),
        project_of(&real_root),
    ];
    let with_include = |folder: &Path| [folder.to_owned(), folder.join("include")];
    folders
        .into_iter()
        .flatten()
        .flat_map(with_include)
        .collect()
}

/// The folder above `problems/`, if the path is that of a problem in there.
fn project_of(problem: &Path) -> Option<&Path> {
    let parent = problem.parent()?;
    if !parent.ends_with("problems") {
        return None;
    }
    parent.parent()
}

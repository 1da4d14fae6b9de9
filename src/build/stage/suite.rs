//! Lays out a submission together with unit tests that have to be compiled with it.

use std::env;
use std::path::{Path, PathBuf};

use crate::build::project_files::Project;
use crate::build::staged::Staged;
use crate::build::survey::Member;
use crate::build::{BuildError, Builder, SuiteCode, java};
use crate::model::suite::Framework;
use crate::support::error::{Error, Result};
use crate::support::files;

const JUNIT_LAUNCHER: &str = "org.junit.platform.console.ConsoleLauncher";
/// The jar that holds all of JUnit starts so, and may go on with its version.
const JUNIT_JAR: &str = "junit-platform-console-standalone";
const JAR_FOLDERS: [&str; 2] = ["/usr/share/java", "/usr/local/share/java"];
/// A file that defines one of these gets Catch2's `main`, or all that its own needs.
const CATCH2_MAIN_MACROS: [&str; 2] = ["CATCH_CONFIG_MAIN", "CATCH_CONFIG_RUNNER"];

impl Builder {
    pub(super) fn stage_suite(
        &self,
        project: &Project<'_, '_>,
        suite: &SuiteCode,
    ) -> Result<Staged<'_>, BuildError> {
        let roots = roots_of(suite, project)?;
        let id = match suite.framework {
            Framework::Junit => "java",
            _ => "cpp",
        };
        let mut staged = self.stage_code(project, self.languages.named(id)?, &roots)?;
        staged.is_a_suite = true;
        self.finish(&mut staged, project.source)?;
        match suite.framework {
            Framework::Junit => use_junit(&mut staged)?,
            Framework::Gtest => add_libraries(&mut staged, &gtest_libraries(&roots, project)),
            Framework::Catch2 => add_libraries(&mut staged, catch2_libraries(&roots, project)),
            Framework::Pytest => {}
        }
        Ok(staged)
    }
}

/// The sources of the tests, and any of the staff's that holds only the framework's `main`.
fn roots_of<'s, 'a>(suite: &SuiteCode, project: &Project<'s, 'a>) -> Result<Vec<&'s Member<'a>>> {
    let mut roots = Vec::new();
    let mut mains = Vec::new();
    for member in project.survey.members() {
        if project.is_own(member) || member.language().is_none() {
            continue;
        }
        let uses_framework = project.reaches(member, |file| file.imports(suite.framework));
        let is_named = suite.sources.iter().any(|name| name == member.name);
        if is_named || (suite.sources.is_empty() && uses_framework) {
            roots.push(member);
        } else if uses_framework && member.is_c_or_cpp() && has_main(member) {
            mains.push(member);
        }
    }
    if roots.is_empty() {
        let name = suite.framework.name();
        let error = Error::input(format!("none of the staff's files uses {name}"));
        return Err(error.with_help("name the source of the tests in the test's `args`"));
    }
    if !roots.iter().any(|root| has_main(root)) {
        roots.extend(mains.first());
    }
    Ok(roots)
}

fn has_main(member: &Member<'_>) -> bool {
    let outline = member.outline();
    outline.has_main
        || CATCH2_MAIN_MACROS
            .iter()
            .any(|name| outline.macros.contains(*name))
}

impl<'a> Project<'_, 'a> {
    /// Whether the file is such, or includes one of the staff's that is.
    fn reaches(&self, member: &Member<'a>, is_such: impl Fn(&Member<'a>) -> bool) -> bool {
        if !member.is_c_or_cpp() {
            return is_such(member);
        }
        let reached = self.survey.reached_from(&[member]);
        reached
            .into_iter()
            .any(|file| !self.is_own(file) && is_such(file))
    }

    fn includes(&self, roots: &[&Member<'a>], header: &str) -> bool {
        let includes_it = |file: &Member<'a>| file.outline().imports.contains(header);
        roots.iter().any(|root| self.reaches(root, includes_it))
    }
}

fn gtest_libraries<'a>(roots: &[&Member<'a>], project: &Project<'_, 'a>) -> Vec<&'static str> {
    let mut libraries = vec!["-lgtest_main", "-lgtest"];
    if project.includes(roots, "gmock.h") {
        libraries.insert(0, "-lgmock");
    }
    libraries
}

/// Version 2 is one header, and needs a library only for its `main`.
fn catch2_libraries<'a>(
    roots: &[&Member<'a>],
    project: &Project<'_, 'a>,
) -> &'static [&'static str] {
    if project.includes(roots, "catch_amalgamated.hpp") {
        &[]
    } else if !project.includes(roots, "catch.hpp") {
        &["-lCatch2Main", "-lCatch2"]
    } else if roots.iter().any(|root| has_main(root)) {
        &[]
    } else {
        &["-lCatch2WithMain"]
    }
}

fn add_libraries(staged: &mut Staged<'_>, libraries: &[&str]) {
    staged
        .compile
        .extend(libraries.iter().map(|library| library.to_string()));
}

fn use_junit(staged: &mut Staged<'_>) -> Result<()> {
    let is_provided = staged
        .provided
        .iter()
        .any(|name| is_junit_jar(Path::new(name)));
    if !is_provided {
        let jar = installed_junit_jar()?;
        java::add_to_class_path(staged, &jar.display().to_string());
        staged.tools.readable.push(jar);
    }
    for word in &mut staged.run {
        if word == "{class}" {
            *word = JUNIT_LAUNCHER.to_owned();
        }
    }
    Ok(())
}

fn installed_junit_jar() -> Result<PathBuf> {
    let class_path = env::var_os("CLASSPATH").unwrap_or_default();
    let mut jars: Vec<PathBuf> = env::split_paths(&class_path).collect();
    for folder in JAR_FOLDERS {
        jars.extend(files::children(Path::new(folder))?);
    }
    let mut found = jars.into_iter().filter(|jar| is_junit_jar(jar));
    found
        .find_map(|jar| jar.canonicalize().ok())
        .ok_or_else(|| {
            Error::host("JUnit 5 is not installed").with_help(format!(
                "install it (Debian and Ubuntu: apt install junit5), or put {JUNIT_JAR}.jar in the \
             problem's provided folder"
            ))
        })
}

fn is_junit_jar(path: &Path) -> bool {
    files::name_of(path).starts_with(JUNIT_JAR) && files::extension_of(path) == "jar"
}

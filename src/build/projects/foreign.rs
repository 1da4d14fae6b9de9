//! Projects for a build tool that judge does not run, such as Gradle. The plain compiler often builds
//! one all the same. If it does not, the code need not be at fault.

use std::path::Path;

use super::may_be_mended;
use crate::build::BuildError;
use crate::build::compile::Attempt;
use crate::build::language::Language;
use crate::build::read::Files;
use crate::build::staged::Staged;
use crate::model::compiler_messages;
use crate::support::error::Error;

/// A language, and how the names of such a tool's settings end. Only such a tool builds Java with Kotlin.
const MANIFEST_ENDINGS: [(&str, &[&str]); 6] = [
    ("csharp", &[".csproj"]),
    ("haskell", &[".cabal", "stack.yaml", "package.yaml"]),
    ("java", &[".kt"]),
    (
        "kotlin",
        &["build.gradle", "build.gradle.kts", "pom.xml", ".java"],
    ),
    ("ocaml", &["dune-project", "dune"]),
    ("pascal", &[".lpi", ".dproj"]),
];

pub fn manifest_among<'a>(files: &'a Files, language: &Language) -> Option<&'a String> {
    let (_, endings) = MANIFEST_ENDINGS
        .iter()
        .find(|(id, _)| language.is_a_kind_of(id))?;
    files
        .keys()
        .find(|name| endings.iter().any(|ending| name.ends_with(ending)))
}

/// The .NET SDK writes sources of its own into `obj`.
pub fn leave_out_generated_sources(staged: &mut Staged<'_>) {
    let is_generated = |name: &String| {
        Path::new(name)
            .ancestors()
            .any(|folder| folder.ends_with("obj"))
    };
    if staged
        .language
        .is_some_and(|language| manifest_among(&staged.files, language).is_some())
    {
        staged.sources.retain(|name| !is_generated(name));
    }
}

pub fn refuse_to_blame_the_code(
    attempt: &Attempt<'_>,
    staged: &Staged<'_>,
    language: &Language,
) -> Result<(), BuildError> {
    let (Err(rejection), Some(manifest)) = (attempt, manifest_among(&staged.files, language))
    else {
        return Ok(());
    };
    if !may_be_mended(attempt) {
        return Ok(());
    }
    let error = Error::input(format!(
        "{manifest} needs a build tool that judge does not run, and `{}` alone does not build the program: {}",
        language.tool[0],
        compiler_messages::first_error(&rejection.messages)
    ));
    let help = "see whether the code is at fault; `build` in problem.toml can run another command";
    Err(BuildError::Unrecognised(error.with_help(help)))
}

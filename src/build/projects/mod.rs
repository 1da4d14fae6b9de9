//! Builds a project as its author did at home.
//!
//! The sources are first compiled just as they are. Only if that fails does each language's file
//! here try what else its users' tools would have done, such as leaving a draft out.

mod c;
mod c_includes;
mod c_objects;
mod cargo;
mod drafts;
mod foreign;
mod go;
mod java;
mod java_packages;
mod ocaml;

pub use self::go::let_go_find_its_module;
use super::analysis::Grammar;
use super::compile::Attempt;
use super::language::Language;
use super::read::Files;
use super::staged::Staged;
use super::{BuildError, Builder};
use crate::support::error::Error;
use crate::support::text::listed;

/// A language's own tool reads these at the top of a project.
pub const MANIFESTS: [&str; 2] = [go::MANIFEST, cargo::MANIFEST];

/// Whether the files hold one that tells the language's tool how to build them.
pub fn has_manifest(language: &Language, files: &Files) -> bool {
    match language.grammar {
        Some(Grammar::Go) => files.contains_key(go::MANIFEST),
        Some(Grammar::Rust) => files.contains_key(cargo::MANIFEST),
        _ => foreign::manifest_among(files, language).is_some(),
    }
}

/// Applies what the project's own settings say.
pub fn lay_out(staged: &mut Staged<'_>) {
    match staged.grammar() {
        Some(Grammar::CSharp) => foreign::leave_out_generated_sources(staged),
        Some(Grammar::Go) => go::lay_out(staged),
        Some(Grammar::Rust) => cargo::lay_out(staged),
        _ => {}
    }
}

pub fn compile<'a>(builder: &'a Builder, staged: &Staged<'_>) -> Result<Attempt<'a>, BuildError> {
    for script in &staged.also_checked {
        let mut check = staged.variation();
        check.entry = Some(script.clone());
        if staged.entry != check.entry {
            builder.compile(&check)??;
        }
    }
    let Some(language) = staged.language.filter(|_| staged.is_built_by_language) else {
        return builder.compile(staged);
    };
    let attempt = match language.grammar {
        Some(Grammar::C | Grammar::Cpp) => c::compile(builder, staged),
        Some(Grammar::CSharp | Grammar::Kotlin) => drafts::compile(builder, staged),
        Some(Grammar::Go) => go::compile(builder, staged),
        Some(Grammar::Java) => java::compile(builder, staged),
        Some(Grammar::Rust) => cargo::compile(builder, staged),
        None if language.is_a_kind_of("ocaml") => ocaml::compile(builder, staged),
        _ => builder.compile(staged),
    }?;
    foreign::refuse_to_blame_the_code(&attempt, staged, language)?;
    Ok(attempt)
}

/// Whether a try has failed in such a way that another could succeed.
fn may_be_mended(attempt: &Attempt<'_>) -> bool {
    attempt
        .as_ref()
        .is_err_and(|rejection| !rejection.has_passed_a_limit)
}

fn note_on_needless(sources: Vec<String>) -> String {
    let names = listed(sources);
    format!("left out {names}, which the program does not need")
}

/// A package that has to be downloaded is no mistake of the student's, so it must not earn a zero.
fn needs_the_network(manifest: &str, messages: &str) -> BuildError {
    let first_line = messages.lines().next().unwrap_or_default();
    BuildError::Unrecognised(Error::input(format!(
        "the program does not build, and its {manifest} asks for packages that cannot be downloaded here: \
         {first_line}"
    )))
}

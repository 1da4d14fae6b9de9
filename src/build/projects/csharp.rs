//! C#: a project that was written for the .NET SDK, which Mono's compiler may be too old for.

use std::path::Path;

use super::may_be_mended;
use crate::build::compile::Attempt;
use crate::build::read::Files;
use crate::build::staged::Staged;
use crate::build::{BuildError, Builder};
use crate::support::error::Error;
use crate::support::files;

const MONO_COMPILER: &str = "mcs";

pub fn manifest_among(files: &Files) -> Option<&String> {
    files.keys().find(|name| name.ends_with(".csproj"))
}

/// The SDK writes sources of its own into `obj`.
pub fn lay_out(staged: &mut Staged<'_>) {
    if manifest_among(&staged.files).is_some() {
        let is_generated = |name: &String| {
            Path::new(name)
                .ancestors()
                .any(|folder| folder.ends_with("obj"))
        };
        staged.sources.retain(|name| !is_generated(name));
    }
}

pub fn compile<'a>(builder: &'a Builder, staged: &Staged<'_>) -> Result<Attempt<'a>, BuildError> {
    let attempt = builder.compile(staged)?;
    let mut tools = staged
        .toolchain
        .iter()
        .map(|toolchain| files::name_of(&toolchain.tool));
    if let Err(rejection) = &attempt
        && let Some(manifest) = manifest_among(&staged.files)
        && may_be_mended(&attempt)
        && tools.any(|tool| tool == MONO_COMPILER)
    {
        let mut errors = rejection
            .messages
            .lines()
            .filter(|line| line.contains("error CS"));
        let first_error = errors.next().unwrap_or_default();
        let error = Error::input(format!(
            "Mono's compiler knows only C# 7, and does not build the project {manifest}: {first_error}"
        ));
        let help =
            "look whether the code is at fault; `build` in problem.toml can call another compiler";
        return Err(BuildError::Unrecognised(error.with_help(help)));
    }
    Ok(attempt)
}

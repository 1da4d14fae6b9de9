//! Go: the entry's package, and then the entry alone, as `go run main.go` builds it.

use std::path::Path;

use super::{may_be_mended, needs_the_network};
use crate::build::compile::Attempt;
use crate::build::staged::Staged;
use crate::build::{BuildError, Builder};
use crate::model::command::CommandTools;
use crate::support::error::Error;
use crate::support::text;

pub const MANIFEST: &str = "go.mod";
/// Go names this setting when a module asks for a newer version than is installed.
const SIGN_OF_OLD_TOOLCHAIN: &str = "GOTOOLCHAIN=local";

/// Go compiles all the files of a folder, so those of other programs must not be there.
pub fn lay_out(staged: &mut Staged<'_>) {
    let sources = &staged.sources;
    staged
        .files
        .retain(|name, _| !name.ends_with(".go") || sources.contains(name));
    let files = &staged.files;
    staged.data_files.retain(|name| files.contains_key(name));
    if let Some(manifest) = staged.files.get_mut(MANIFEST) {
        *manifest = readable_by_any_version(&text::decode(manifest).text).into_bytes();
        let_go_find_its_module(&mut staged.tools);
    }
}

/// Go passes over a `go.mod` in `$TMPDIR`, which is a run's own folder, unless that path is relative.
pub fn let_go_find_its_module(tools: &mut CommandTools) {
    tools.env.insert("TMPDIR".into(), ".".into());
}

/// Before 1.21, Go knew neither `toolchain` nor a version of three parts.
fn readable_by_any_version(manifest: &str) -> String {
    let mut readable = String::new();
    for line in manifest.lines() {
        let words: Vec<&str> = line.split_whitespace().collect();
        match words[..] {
            ["toolchain", ..] => {}
            ["go", version] => {
                let parts: Vec<&str> = version.split('.').take(2).collect();
                readable += &format!("go {}", parts.join("."));
            }
            _ => readable += line,
        }
        readable += "\n";
    }
    readable
}

pub fn compile<'a>(builder: &'a Builder, staged: &Staged<'_>) -> Result<Attempt<'a>, BuildError> {
    let attempt = builder.compile(staged)?;
    let Some(rejection) = attempt.as_ref().err().filter(|_| may_be_mended(&attempt)) else {
        return Ok(attempt);
    };
    if let Some(alone) = without_neighbours(staged)
        && let Ok(mut compilation) = builder.compile(&alone)?
    {
        let note = "built the file with `main` alone, since its folder does not compile";
        compilation.notes.push(note.to_owned());
        return Ok(Ok(compilation));
    }
    let Some(manifest) = staged.files.get(MANIFEST) else {
        return Ok(attempt);
    };
    let first_line = rejection.messages.lines().next().unwrap_or_default();
    if first_line.starts_with("go: ") && first_line.contains(SIGN_OF_OLD_TOOLCHAIN) {
        let error = Error::host(first_line).with_help("install a newer Go");
        return Err(BuildError::NoToolchain(error));
    }
    let manifest = text::decode(manifest).text;
    if manifest.lines().any(|line| line.starts_with("require")) {
        return Err(needs_the_network(MANIFEST, &rejection.messages));
    }
    Ok(attempt)
}

/// None if the entry has no other sources beside it.
fn without_neighbours<'a>(staged: &Staged<'a>) -> Option<Staged<'a>> {
    let entry = staged.entry.as_ref()?;
    let is_neighbour = |name: &String| {
        name != entry
            && name.ends_with(".go")
            && Path::new(name).parent() == Path::new(entry).parent()
    };
    if !staged.sources.iter().any(is_neighbour) || staged.provided.contains(entry) {
        return None;
    }
    let mut alone = staged.variation();
    alone.files.retain(|name, _| !is_neighbour(name));
    Some(alone)
}

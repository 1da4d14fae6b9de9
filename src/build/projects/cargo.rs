//! Rust: a Cargo package, built as Cargo would but by `rustc` alone, so that no build script runs.

use serde::Deserialize;

use super::needs_the_network;
use crate::build::compile::Attempt;
use crate::build::read;
use crate::build::staged::Staged;
use crate::build::{BuildError, Builder};
use crate::support::text;

pub const MANIFEST: &str = "Cargo.toml";
const USUAL_LIBRARY: &str = "src/lib.rs";
const EDITIONS: [&str; 4] = ["2015", "2018", "2021", "2024"];
/// A real manifest is far smaller, and the parser has no limits of its own.
const LARGEST_MANIFEST: usize = 64 * 1024;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Manifest {
    package: Target,
    lib: Target,
    dependencies: toml::Table,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Target {
    name: Option<String>,
    path: Option<String>,
    edition: Option<toml::Value>,
}

impl Manifest {
    fn of(staged: &Staged<'_>) -> Option<Self> {
        let content = staged
            .files
            .get(MANIFEST)
            .filter(|content| content.len() <= LARGEST_MANIFEST)?;
        toml::from_str(&text::decode(&read::cleaned(content)).text).ok()
    }

    fn library_name(&self) -> Option<String> {
        let name = self.lib.name.as_ref().or(self.package.name.as_ref())?;
        let name = name.replace('-', "_");
        let is_plain = |character: char| character.is_ascii_alphanumeric() || character == '_';
        name.chars().all(is_plain).then_some(name)
    }
}

pub fn lay_out(staged: &mut Staged<'_>) {
    let edition = Manifest::of(staged).and_then(|manifest| manifest.package.edition);
    let edition = edition.as_ref().and_then(toml::Value::as_str);
    if let Some(edition) = edition.filter(|edition| EDITIONS.contains(edition)) {
        set_option(&mut staged.flags, "--edition=", edition);
    }
}

pub fn compile<'a>(builder: &'a Builder, staged: &Staged<'_>) -> Result<Attempt<'a>, BuildError> {
    let Some(manifest) = Manifest::of(staged) else {
        return builder.compile(staged);
    };
    match compile_package(builder, staged, &manifest)? {
        Err(rejection) if !manifest.dependencies.is_empty() => {
            Err(needs_the_network(MANIFEST, &rejection.messages))
        }
        attempt => Ok(attempt),
    }
}

fn compile_package<'a>(
    builder: &'a Builder,
    staged: &Staged<'_>,
    manifest: &Manifest,
) -> Result<Attempt<'a>, BuildError> {
    let path = manifest.lib.path.as_deref().unwrap_or(USUAL_LIBRARY);
    let Some(name) = manifest
        .library_name()
        .filter(|_| staged.files.contains_key(path))
    else {
        return builder.compile(staged);
    };
    let mut library = staged.variation();
    library.entry = Some(path.to_owned());
    set_option(&mut library.compile, "--crate-name=", &name);
    set_option(&mut library.compile, "--crate-type=", "lib");
    let archive = match builder.compile(&library)? {
        Ok(compilation) => compilation.product().unwrap_or_default(),
        rejected => return Ok(rejected),
    };

    let archive_name = format!("lib{name}.rlib");
    let mut program = staged.variation();
    program
        .flags
        .push(format!("--extern={name}={archive_name}"));
    program.files.insert(archive_name, archive);
    builder.compile(&program)
}

/// `rustc` refuses an option that is given twice.
fn set_option(words: &mut [String], option: &str, value: &str) {
    for word in words.iter_mut().filter(|word| word.starts_with(option)) {
        *word = format!("{option}{value}");
    }
}

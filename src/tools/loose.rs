//! Tools that are given on the command line.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Tools;
use super::program::{ReferenceProgram, family_of, validator_of};
use crate::build::Source;
use crate::model::protocol::Protocol;
use crate::package::{
    CommandLine, Convention, DeclaredGenerator, GeneratorArguments, Package, Tool,
};
use crate::support::error::{Context, Result};
use crate::support::files;

/// Each replaces the problem's own.
#[derive(Debug, Clone, Default)]
pub struct LooseTools {
    pub generator: Option<PathBuf>,
    /// The largest size that `generator` takes.
    pub max_size: Option<u32>,
    /// Its first word is the name of a generator of the problem, or else a path.
    pub command: Option<CommandLine>,
    pub validator: Option<PathBuf>,
    pub reference: Option<PathBuf>,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    /// How `checker` and `interactor` are called.
    pub convention: Convention,
    pub spec: Option<PathBuf>,
    /// A group of the spec that all fresh inputs are to be in.
    pub group: Option<String>,
}

impl LooseTools {
    pub fn has_generator(&self) -> bool {
        self.generator.is_some() || self.command.is_some()
    }

    /// Puts the checker and the interactor in the place of the package's own.
    pub fn replace_jury_of(&self, package: &mut Package) -> Result<()> {
        if let Some(path) = &self.interactor {
            let tool = Tool::new(existing_source(path)?, self.convention);
            match &mut package.protocol {
                Protocol::Interactive(own) => *own = tool,
                Protocol::MultiPass { interactor, .. } => *interactor = Some(tool),
                Protocol::Batch => {
                    package.protocol = Protocol::Interactive(tool);
                    // They expect an output, and a dialogue has none.
                    package.checkers.clear();
                }
            }
            package.missing_checker = None;
        }
        if let Some(path) = &self.checker {
            package.checkers = vec![Tool::new(existing_source(path)?, self.convention)];
            package.missing_checker = None;
        }
        Ok(())
    }
}

pub fn provide(package: &Package, loose: &LooseTools, tools: &mut Tools) -> Result<()> {
    if let Some(path) = &loose.generator {
        tools.drawn_families = vec![family_of(DeclaredGenerator {
            name: files::stem_of(path),
            about: String::new(),
            max_size: loose.max_size,
            source: existing_source(path)?,
            arguments: GeneratorArguments::AfterSeedAndSize(Vec::new()),
        })];
    }
    if let Some(line) = &loose.command {
        let mut declared = package.generators.iter();
        let source = match declared.find(|generator| generator.name == line.generator) {
            Some(generator) => generator.source.clone(),
            None => existing_source(Path::new(&line.generator)).map_err(|error| {
                error.with_help(
                    "the first word is the generator's source file, as in \"gen.py {seed}\"",
                )
            })?,
        };
        let name = files::stem_of(&source.path);
        tools.drawn_families = vec![family_of(DeclaredGenerator::of_line(
            &name,
            line.clone(),
            source,
        ))];
    }
    if let Some(path) = &loose.validator {
        let validator = Tool::new(existing_source(path)?, Convention::Testlib);
        tools.validators = vec![validator_of(validator)];
    }
    if let Some(path) = &loose.reference {
        tools.solver = Some(Arc::new(ReferenceProgram(existing_source(path)?)));
    }
    Ok(())
}

fn existing_source(path: &Path) -> Result<Source> {
    path.metadata().reading(path)?;
    Ok(Source {
        nearby_headers: Some(Arc::default()),
        ..Source::tool(path)
    })
}

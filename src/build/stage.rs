//! Lays out a source's files and commands, ready to compile.

use std::path::Path;

use super::analysis::{self, Grammar};
use super::language::Language;
use super::read::{self, Files};
use super::staged::{Renaming, Staged};
use super::{BuildError, Builder, Source, crashes, identify, java};
use crate::support::error::Result;
use crate::support::files;
use crate::support::quantities::Size;

impl Builder {
    pub(super) fn stage(&self, source: &Source) -> Result<Staged<'_>, BuildError> {
        let mut files = read::own_files(source)?;
        let has_scripts = files.contains_key("build") || files.contains_key("run");
        if source.is_tool && has_scripts && source.is_folder() {
            return Ok(self.stage_scripts(files, source));
        }
        match self.language_of(source, &files)? {
            Some(language) => self.stage_code(source, language, files),
            None => {
                let (_, content) = files.pop_first().unwrap_or_default();
                self.stage_executable(content)
            }
        }
    }

    fn stage_code<'a>(
        &'a self,
        source: &Source,
        language: &'a Language,
        files: Files,
    ) -> Result<Staged<'a>, BuildError> {
        obey_build_rules(source, language, &files)?;
        let toolchain = language
            .toolchain(&self.cache)
            .map_err(BuildError::NoToolchain)?;
        let included = self.included_folders.files_for(source, language)?;
        let mut staged = Staged {
            language: Some(language),
            toolchain: Some(toolchain.clone()),
            sources: files.keys().cloned().collect(),
            files,
            compile: language.compile.clone(),
            run: language.run.clone(),
            sanitize: source.sanitize && !language.sanitize.is_empty(),
            build_rules: source.build_rules.clone(),
            ..Staged::default()
        };

        if source.is_folder() {
            staged.sources.retain(|name| self.is_source(name, language));
        } else if included.is_empty() {
            lay_out_lone_file(&mut staged, source, language)?;
        }
        let included_names: Vec<String> = included.keys().cloned().collect();
        let own_sources = self.add_included_files(&mut staged, included, language);
        add_headers(&mut staged, source)?;
        self.prepare_contents(&mut staged, language);
        fill_in_constants(&mut staged, source, &included_names);

        if language.starts_from_class() {
            java::name_files_after_classes(&mut staged);
            staged.entry.clone_from(&source.entry);
            if source.is_tool && language.grammar == Some(Grammar::Java) {
                crashes::add_java_launcher(&mut staged);
            }
        } else if language.starts_from_file() {
            staged.entry = Some(identify::find_entry(source, &staged, &own_sources)?);
        }
        if source.is_folder() && source.build_rules.runs_among_own_files {
            staged.data_files = staged.files.keys().cloned().collect();
        }
        Ok(staged)
    }

    fn is_source(&self, name: &str, language: &Language) -> bool {
        let of_file = self.languages.of_file(Path::new(name));
        of_file.is_some_and(|other| other.is_akin_to(language))
    }

    /// Lays the problem's files over the submission's. Gives the submission's sources that are
    /// left.
    fn add_included_files(
        &self,
        staged: &mut Staged<'_>,
        included: Files,
        language: &Language,
    ) -> Vec<String> {
        let mut included_sources = Vec::new();
        for (name, content) in included {
            if self.is_source(&name, language) {
                included_sources.push(name.clone());
            } else {
                staged.data_files.push(name.clone());
            }
            staged.files.insert(name, content);
        }
        staged
            .sources
            .retain(|name| !included_sources.contains(name));
        let own_sources = staged.sources.clone();
        staged.sources.extend(included_sources);
        own_sources
    }

    /// Cleans the code for the compiler.
    fn prepare_contents(&self, staged: &mut Staged<'_>, language: &Language) {
        for (name, content) in &mut staged.files {
            let is_code = staged.sources.contains(name)
                || self.is_source(name, language)
                || analysis::is_header(Path::new(name));
            if is_code {
                let prepared = read::as_the_compiler_needs(content, language);
                *content = prepared.code;
                staged.converted_from = staged.converted_from.or(prepared.converted_from);
            }
        }
    }
}

fn fill_in_constants(staged: &mut Staged<'_>, source: &Source, included_names: &[String]) {
    for (name, content) in &mut staged.files {
        if !source.takes_no_constants || included_names.contains(name) {
            *content = source.build_rules.substitute(std::mem::take(content));
        }
    }
}

/// The limits on size and language bind submissions, but not a problem's own programs.
fn obey_build_rules(source: &Source, language: &Language, files: &Files) -> Result<(), BuildError> {
    if source.is_tool {
        return Ok(());
    }
    let rules = &source.build_rules;
    let size = Size(files.values().map(|content| content.len() as u64).sum());
    if let Some(limit) = rules.code_limit
        && size > limit
    {
        let message = format!("the source has {size}; this problem allows {limit}");
        return Err(BuildError::Rejected(message));
    }
    if !rules.languages.is_empty() && !rules.languages.contains(&language.id) {
        let allowed = rules.languages.join(", ");
        let message = format!(
            "this problem does not allow {}, only: {allowed}",
            language.name
        );
        return Err(BuildError::Rejected(message));
    }
    Ok(())
}

/// Gives the file a plain name. A problem's own program also gets what it needs from beside it.
fn lay_out_lone_file(staged: &mut Staged<'_>, source: &Source, language: &Language) -> Result<()> {
    let Some((original, content)) = staged.files.pop_first() else {
        return Ok(());
    };
    if source.is_tool {
        staged.files = read::neighbours(&source.path, &content, language)?;
    }
    if source.is_tool && language.grammar == Some(Grammar::Bash) {
        let named = read::named_by_script(&source.path, &content)?;
        staged.data_files = named.keys().cloned().collect();
        staged.files.extend(named);
    }
    let built_as = plain_name(&source.path, language);
    staged.files.insert(built_as.clone(), content);
    staged.sources = vec![built_as.clone()];
    staged.renaming = Renaming::Renamed { original, built_as };
    Ok(())
}

/// Keeps the extension if the language has it, since `.mjs` and `.cjs` mean different things.
fn plain_name(path: &Path, language: &Language) -> String {
    let extension = files::extension_of(path);
    if language.extensions.contains(&extension) {
        return format!("main.{extension}");
    }
    format!("main.{}", language.usual_extension())
}

/// Adds the headers that any program may include, unless it has its own of that name.
fn add_headers(staged: &mut Staged<'_>, source: &Source) -> Result<()> {
    for header in &source.build_rules.headers {
        let content = read::file(header)?;
        staged
            .files
            .entry(files::name_of(header))
            .or_insert(content);
    }
    Ok(())
}

//! Lays out a source's files and commands, ready to compile.
//!
//! Most sources are a `lone` file. A folder is a `project`, and so is any file that the problem adds
//! its own to.

mod by_command;
mod lone;
mod project;
mod suite;

use std::sync::Arc;

use super::analysis::Grammar;
use super::identify::is_ready_executable;
use super::language::Language;
use super::read::{self, Files};
use super::script::Shebang;
use super::staged::Staged;
use super::survey::{self, Kind};
use super::{Author, BuildError, Builder, Method, Source, crashes, java, neighbours};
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
        if self.is_reference_in_another_language(source) {
            return self.stage(&Source {
                is_tool: true,
                build_rules: Arc::default(),
                ..source.clone()
            });
        }
        let rules = source.staff_rules();
        if is_ready_executable(source, &files, &self.languages)
            && !matches!(rules.method, Method::AsSent)
        {
            let (_, content) = files.pop_first().unwrap_or_default();
            return self.stage_ready_executable(source, content);
        }
        if source.takes_capital_c_as_c || self.takes_c_but_not_cpp(source) {
            files = files.into_iter().map(with_small_c).collect();
        }
        let included = self.included_files(source, &files)?;
        let is_joined_by_others = !included.is_empty() || source.variant.suite.is_some();
        if source.is_folder() || rules.shapes_the_files() || is_joined_by_others {
            return self.stage_project(source, files, &included);
        }
        let (name, content) = files.pop_first().unwrap_or_default();
        let name = survey::without_txt_ending(&name, &self.languages).unwrap_or(&name);
        let language = self.language_of_lone_file(source, name, &content)?;
        self.stage_lone_file(source, language, name, content, Files::new())
    }

    /// It gives answers, but cannot stand for a student.
    pub fn is_reference_in_another_language(&self, source: &Source) -> bool {
        let language = self.languages.of_file(&source.path);
        let is_allowed = |language| source.staff_rules().allowed_as(language, &self.languages);
        source.author == Author::Reference
            && !source.is_folder()
            && language.is_some_and(|language| is_allowed(language).is_none())
    }

    fn takes_c_but_not_cpp(&self, source: &Source) -> bool {
        let Some(listed) = &source.staff_rules().languages else {
            return false;
        };
        let has = |grammar| {
            let mut allowed = listed.value.iter().filter_map(|id| self.languages.get(id));
            allowed.any(|language| language.grammar == Some(grammar))
        };
        has(Grammar::C) && !has(Grammar::Cpp)
    }

    pub(super) fn stage_ready_executable(
        &self,
        source: &Source,
        content: Vec<u8>,
    ) -> Result<Staged<'_>, BuildError> {
        let rules = source.staff_rules();
        let is_script = Shebang::of(&content).is_some();
        let size = content.len();
        let mut staged = self.stage_executable(content)?;
        if let Some(language) = staged.language {
            obey_build_rules(source, language, size)?;
        }
        let is_allowed = match staged.language {
            Some(language) => rules.allowed_as(language, &self.languages).is_some(),
            None => rules.languages.is_none(),
        };
        if !is_allowed || rules.needs_sources() || source.variant.suite.is_some() {
            let sort = if is_script {
                "a script"
            } else {
                "a ready executable"
            };
            let refusal = rules.refusal_of(sort, &self.languages);
            return Err(BuildError::of_submission(refusal, source));
        }
        for (name, content) in &rules.provided {
            if !staged.files.contains_key(name) {
                staged.files.insert(name.clone(), content.clone());
                staged.data_files.push(name.clone());
            }
        }
        staged.memory_tool = source.variant.memory_tool;
        staged.build_rules = source.build_rules.clone();
        Ok(staged)
    }

    /// What a Kattis package lays over a submission in this language.
    fn included_files(&self, source: &Source, files: &Files) -> Result<Files, BuildError> {
        if source.is_tool || source.build_rules.includes.is_empty() {
            return Ok(Files::new());
        }
        let mut languages = Vec::from_iter(source.chosen_language(&self.languages));
        languages.extend(self.languages_among(files));
        if files
            .keys()
            .any(|name| Kind::by_name(name, &self.languages) == Some(Kind::Header))
        {
            languages.extend(
                ["cpp", "c"]
                    .into_iter()
                    .filter_map(|id| self.languages.get(id)),
            );
        }
        let dialects: Vec<&Language> = languages
            .into_iter()
            .map(|language| self.dialect_of(language, source, files.values()))
            .collect();
        self.included_folders.files_for(source, &dialects)
    }

    /// A build in this language that has no files yet.
    fn begin(&self, source: &Source, language: &Language) -> Result<Staged<'_>, BuildError> {
        let language = self.languages.named(&language.id)?;
        let toolchain = language
            .toolchain(&self.cache)
            .map_err(BuildError::NoToolchain)?;
        let standard = language.newest_standard.as_ref().filter(|newest| {
            source.build_rules.wants_newest_standard
                && toolchain.takes_flag(&newest.flag, &self.cache)
        });
        let mut staged = Staged {
            standard,
            sanitize: source.sanitize,
            debug: source.debug,
            memory_tool: source.variant.memory_tool,
            build_rules: source.build_rules.clone(),
            ..Staged::default()
        };
        staged.use_language(language, toolchain);
        if source.debug && language.debug.is_empty() {
            let note = format!("--debug changes nothing for {}", language.name);
            staged.notes.push(note);
        }
        Ok(staged)
    }

    /// The last steps for any build by a language's own command.
    fn finish(&self, staged: &mut Staged<'_>, source: &Source) -> Result<()> {
        let Some(language) = staged.language else {
            return Ok(());
        };
        add_headers(staged, source)?;
        neighbours::add_shared_headers(
            &mut staged.files,
            language,
            &source.build_rules.header_folders,
        )?;
        self.prepare_contents(staged);
        for (name, content) in &mut staged.files {
            if !source.takes_no_constants || staged.provided.contains(name) {
                *content = source.build_rules.substitute(std::mem::take(content));
            }
        }
        if language.starts_from_class() {
            java::use_provided_libraries(staged);
            if language.grammar != Some(Grammar::Kotlin) {
                java::name_files_after_classes(staged);
            }
            if source.is_tool {
                crashes::add_java_launcher(staged);
            }
        }
        Ok(())
    }

    /// Cleans the code for the compiler.
    pub(super) fn prepare_contents(&self, staged: &mut Staged<'_>) {
        for (name, content) in &mut staged.files {
            let language = match Kind::by_name(name, &self.languages) {
                _ if staged.sources.contains(name) => staged.language,
                Some(Kind::Source(language)) => Some(language),
                Some(_) => self.languages.get("cpp"),
                None => None,
            };
            if let Some(language) = language {
                let prepared = read::as_the_compiler_needs(content, language);
                *content = prepared.code;
                staged.converted_from = staged.converted_from.or(prepared.converted_from);
            }
        }
    }
}

fn with_small_c((name, content): (String, Vec<u8>)) -> (String, Vec<u8>) {
    match name.strip_suffix(".C") {
        Some(stem) => (format!("{stem}.c"), content),
        None => (name, content),
    }
}

/// The limits on size and language bind submissions, but not a problem's own programs.
fn obey_build_rules(source: &Source, language: &Language, size: usize) -> Result<(), BuildError> {
    if source.is_tool {
        return Ok(());
    }
    let rules = &source.build_rules;
    let size = Size(size as u64);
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

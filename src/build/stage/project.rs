//! Lays out a program of several files: the student's, and any that the problem provides.

use std::path::Path;

use super::obey_build_rules;
use crate::build::analysis::Grammar;
use crate::build::entry::HOW_TO_CHOOSE;
use crate::build::language::Language;
use crate::build::project_files::Project;
use crate::build::read::Files;
use crate::build::staged::Staged;
use crate::build::survey::{Kind, Member, Survey, prefer};
use crate::build::tree::Tree;
use crate::build::{Author, BuildError, Builder, Method, Source, neighbours, projects};
use crate::support::error::Error;
use crate::support::files;
use crate::support::text::listed;

impl Builder {
    pub(super) fn stage_project(
        &self,
        source: &Source,
        own_files: Files,
        included: &Files,
    ) -> Result<Staged<'_>, BuildError> {
        let rules = source.staff_rules();
        let mut provided = included.clone();
        provided.extend(rules.provided.clone());
        if let Some(suite) = &source.variant.suite {
            provided.extend(suite.files.clone());
        }
        let own_files = self.as_a_folder(source, own_files)?;
        let tree = Tree::lay_out(own_files, &provided, source, &self.languages)
            .map_err(|error| BuildError::of_submission(error, source))?;
        let survey = Survey::of(&tree.files, &self.languages);
        let project = Project {
            survey: &survey,
            tree: &tree,
            source,
            languages: &self.languages,
        };
        let own_language = self.own_language(&project)?;

        let mut staged = match (&source.variant.suite, &rules.method) {
            (Some(suite), _) => self.stage_suite(&project, suite)?,
            (None, Method::ByLanguage) => self.stage_program(&project, own_language)?,
            (None, Method::Command(line)) => self.stage_command(&project, own_language, line)?,
            (None, Method::AsSent) => self.stage_as_sent(&project, own_language)?,
        };
        if source.variant.suite.is_none()
            && let Some(run) = &rules.run
        {
            staged.start = Some(self.run_command(run)?);
        }
        if staged.main_file.is_none() {
            staged.main_file = project.main_file(None);
        }
        staged.notes.splice(..0, tree.notes.iter().cloned());
        Ok(staged)
    }

    /// A lone file needs a name that tells its language. The reference brings its headers and modules.
    fn as_a_folder(&self, source: &Source, mut files: Files) -> Result<Files, BuildError> {
        if source.is_folder() {
            return Ok(files);
        }
        let (mut name, content) = files.pop_first().unwrap_or_default();
        let by_name = self.languages.of_file(Path::new(&name));
        if let Some(chosen) = source.chosen_language(&self.languages)
            && by_name.is_none_or(|language| !language.is_akin_to(chosen))
        {
            name = format!(
                "{}.{}",
                files::stem_of(Path::new(&name)),
                chosen.usual_extension()
            );
        }
        if let Some(language) = by_name.filter(|_| source.author == Author::Reference) {
            files = neighbours::headers_and_modules(&source.path, &content, language)?;
        }
        files.insert(name, content);
        Ok(files)
    }

    /// The language that most of the student's code is in, among those that are allowed. There is
    /// none if they sent only headers, say.
    fn own_language(&self, project: &Project<'_, '_>) -> Result<Option<&Language>, BuildError> {
        let mut sources: Vec<&Member<'_>> = project.own_members().collect();
        sources.retain(|member| member.language().is_some());
        prefer(&mut sources, |member| {
            member.grammar() != Some(Grammar::Bash)
        });
        prefer(&mut sources, |member| {
            project.is_in_allowed_language(member)
        });
        prefer(&mut sources, |member| !member.is_tooling());

        let size_in = |language: &&Language| -> usize {
            let in_it = sources
                .iter()
                .filter(|member| member.kind == Kind::Source(language));
            in_it.map(|member| member.content.len() + 1).sum()
        };
        let languages = self
            .languages
            .iter()
            .filter(|language| size_in(language) > 0);
        match languages.max_by_key(size_in) {
            Some(language) => self.as_allowed(language, project).map(Some),
            None => Ok(None),
        }
    }

    fn as_allowed<'a>(
        &'a self,
        language: &'a Language,
        project: &Project<'_, '_>,
    ) -> Result<&'a Language, BuildError> {
        let contents = project.own_members().map(|member| member.content);
        self.language_for(project.source, language, contents)
    }

    fn stage_program<'a>(
        &self,
        project: &Project<'_, 'a>,
        own_language: Option<&'a Language>,
    ) -> Result<Staged<'_>, BuildError> {
        let source = project.source;
        let entry = project.find_entry()?;
        if entry.is_none() && source.staff_rules().may_be_a_library {
            return self.stage_as_sent(project, own_language);
        }
        if let Some(entry) = entry.filter(|entry| entry.kind == Kind::Executable) {
            let mut staged = self.stage_ready_executable(source, entry.content.to_vec())?;
            staged.main_file = project.main_file(Some(entry));
            return Ok(staged);
        }
        let language = match (entry, entry.and_then(Member::language).or(own_language)) {
            (_, None) => return Err(self.no_known_language(source, project.tree.files.keys())),
            // The staff may drive C from C++.
            (Some(entry), Some(language)) if !project.is_own(entry) && entry.is_c_or_cpp() => {
                language
            }
            // Only the first line of the file that is started can ask for a dialect.
            (Some(entry), Some(language)) if project.is_own(entry) => {
                self.language_for(source, language, [entry.content].into_iter())?
            }
            (_, Some(language)) => self.as_allowed(language, project)?,
        };
        if entry.is_none() && language.starts_from_file() {
            return self.stage_without_entry(project, language);
        }
        self.stage_from(project, language, entry)
    }

    /// With one source, the compiler can say what it lacks.
    fn stage_without_entry<'a>(
        &self,
        project: &Project<'_, 'a>,
        language: &'a Language,
    ) -> Result<Staged<'_>, BuildError> {
        let mut sources: Vec<&Member<'a>> = project.own_members().collect();
        sources.retain(|member| member.goes_with(language));
        prefer(&mut sources, |member| member.is_named_main());
        prefer(&mut sources, |member| !project.survey.is_used(member));
        if let [only] = sources[..] {
            return self.stage_from(project, language, Some(only));
        }
        let names = listed(sources.iter().map(|member| member.name));
        let error = Error::input(format!("cannot tell which of {names} to start from"));
        Err(project.refusal(error.with_help(HOW_TO_CHOOSE)))
    }

    fn stage_from<'a>(
        &self,
        project: &Project<'_, 'a>,
        language: &'a Language,
        entry: Option<&Member<'a>>,
    ) -> Result<Staged<'_>, BuildError> {
        let source = project.source;
        let code = project.code_for(language, &Vec::from_iter(entry));
        // Without a grammar, only the compiler knows which files the entry needs.
        let may_need_more = language.grammar.is_none() && project.own_members().count() > 1;
        let may_stand_alone = source.is_a_contestant_s()
            && !may_need_more
            && project.tree.provided.is_empty()
            && !source.staff_rules().shapes_the_files()
            && !source.build_rules.runs_among_own_files
            && !projects::has_manifest(language, &project.tree.files);
        let mut staged = match code[..] {
            [only] if may_stand_alone => {
                let data = project.own_data(Some(only));
                self.stage_lone_file(source, language, only.name, only.content.to_vec(), data)?
            }
            _ => {
                let mut staged = self.stage_code(project, language, &Vec::from_iter(entry))?;
                // A Kattis package may name a Java class.
                let class = source.entry.clone().filter(|name| !project.is_a_file(name));
                let class = class.filter(|_| language.starts_from_class());
                staged.entry = class.or(entry.map(|entry| entry.name.to_owned()));
                self.finish(&mut staged, source)?;
                projects::lay_out(&mut staged);
                staged
            }
        };
        staged.main_file = project.main_file(entry);
        staged
            .notes
            .extend(project.note_on_leftovers(language, &code));
        Ok(staged)
    }

    /// All the files, and those that the compiler is given for a program with these roots.
    pub(super) fn stage_code<'a>(
        &self,
        project: &Project<'_, 'a>,
        language: &'a Language,
        roots: &[&Member<'a>],
    ) -> Result<Staged<'_>, BuildError> {
        let Project { source, tree, .. } = project;
        let own_size = project
            .own_members()
            .map(|member| member.content.len())
            .sum();
        obey_build_rules(source, language, own_size)?;
        let mut staged = self.begin(source, language)?;
        project.add_files_to(&mut staged, roots.first().copied());

        let code = project.code_for(language, roots);
        for member in code.iter().filter(|member| member.language().is_some()) {
            let is_root = roots.iter().any(|root| root.name == member.name);
            let is_included = member.is_c_or_cpp()
                && code
                    .iter()
                    .any(|other| other.name != member.name && other.needs(member));
            if is_root || !is_included {
                staged.sources.push(member.name.to_owned());
            }
        }
        staged.roots = roots.iter().map(|root| root.name.to_owned()).collect();
        if roots.iter().any(|root| tree.provided.contains(root.name)) {
            for member in project.own_members() {
                let is_spare = member.goes_with(language) && member.language().is_some();
                if is_spare && !member.is_tooling() && !member.is_leftover && member.is_a_rival() {
                    staged.spare_sources.push(member.name.to_owned());
                }
            }
        }
        if language.is_interpreted() {
            staged.also_checked = project.submitted_scripts(language);
        }
        Ok(staged)
    }
}

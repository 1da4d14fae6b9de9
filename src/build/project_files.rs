//! Sorts the files of a project: the student's and the staff's, code and data.

use std::path::Path;

use super::language::{Language, Languages};
use super::read::Files;
use super::staged::Staged;
use super::survey::{self, Kind, Member, Survey, prefer};
use super::tree::Tree;
use super::{BuildError, Source};
use crate::support::error::Error;
use crate::support::files;
use crate::support::text::listed;

/// A submission's files with the staff's laid over them, and what is known of the code among them.
pub(super) struct Project<'s, 'a> {
    pub survey: &'s Survey<'a>,
    pub tree: &'s Tree,
    pub source: &'s Source,
    pub languages: &'a Languages,
}

impl<'s, 'a> Project<'s, 'a> {
    pub fn refusal(&self, error: Error) -> BuildError {
        BuildError::of_submission(error, self.source)
    }

    pub fn is_own(&self, member: &Member<'_>) -> bool {
        !self.tree.provided.contains(member.name)
    }

    /// Whether both the user's choice and the problem let its language be used.
    pub fn is_in_allowed_language(&self, member: &Member<'a>) -> bool {
        let rules = self.source.staff_rules();
        let chosen = self.source.chosen_language(self.languages);
        match member.kind {
            Kind::Source(language) => {
                chosen.is_none_or(|chosen| chosen.is_akin_to(language))
                    && rules.allowed_as(language, self.languages).is_some()
            }
            Kind::Header | Kind::Executable => true,
        }
    }

    pub fn own_members(&self) -> impl Iterator<Item = &'s Member<'a>> {
        self.survey
            .members()
            .iter()
            .filter(|member| self.is_own(member))
    }

    pub fn is_a_file(&self, original_name: &str) -> bool {
        let mut names = self.tree.files.keys();
        names.any(|name| self.tree.original_name(name) == original_name)
    }

    /// What the roots name, and the other code in their language that is no program of its own.
    pub fn code_for(&self, language: &Language, roots: &[&'s Member<'a>]) -> Vec<&'s Member<'a>> {
        let mut code = self.survey.reached_from(roots);
        for member in self.survey.members() {
            let is_apart = member.is_leftover || member.is_tooling() || member.is_a_rival();
            let is_wanted = member.goes_with(language) && (roots.is_empty() || !is_apart);
            if is_wanted && code.iter().all(|other| other.name != member.name) {
                code.push(member);
            }
        }
        code.retain(|member| member.goes_with(language));
        code.sort_by_key(|member| member.name);
        code
    }

    /// The scripts that the student was asked for.
    pub fn submitted_scripts(&self, language: &Language) -> Vec<String> {
        let submitted = self.source.staff_rules().submit.iter();
        let is_script = |name: &&String| {
            self.survey
                .get(name)
                .is_some_and(|member| member.goes_with(language))
        };
        submitted.filter(is_script).cloned().collect()
    }

    pub fn add_files_to(&self, staged: &mut Staged<'_>, entry: Option<&Member<'a>>) {
        let Project { source, tree, .. } = self;
        staged.files = tree.files.clone();
        staged.folders = tree.folders.clone();
        staged.provided = tree.provided.clone();
        if source.is_folder() && source.build_rules.runs_among_own_files {
            staged.data_files = tree.files.keys().cloned().collect();
            return;
        }
        for name in &tree.provided {
            // What a Kattis package includes is there only if it is no source.
            let is_for_every_run = source.staff_rules().provided.contains_key(name);
            let is_source = self
                .survey
                .get(name)
                .is_some_and(|member| member.language().is_some());
            if (is_for_every_run || !is_source) && !name.ends_with(".jar") {
                staged.data_files.push(name.clone());
            }
        }
        if !source.is_tool {
            let data = self.own_data(entry);
            staged.own_data_files = data.keys().cloned().collect();
            staged.files.extend(data);
        }
    }

    /// The files that are no code. One beside the entry is also at the top, since a program may have
    /// been started from either folder.
    pub fn own_data(&self, entry: Option<&Member<'a>>) -> Files {
        let mut data = Files::new();
        for (name, content) in &self.tree.files {
            let is_data = Kind::of(name, content, self.languages).is_none()
                && !survey::is_build_product(name, content)
                && !Path::new(name).ancestors().any(files::is_tool_folder);
            if (is_data || self.may_be_loaded_by(entry, name)) && !self.tree.provided.contains(name)
            {
                data.insert(name.clone(), content.clone());
            }
        }
        let Some(folder) = entry.and_then(|entry| entry.path().parent()) else {
            return data;
        };
        for (name, content) in data.clone() {
            let from_entry = files::relative(Path::new(&name), folder);
            if !self.tree.is_taken(&from_entry) {
                data.insert(from_entry, content);
            }
        }
        data
    }

    /// Ruby's `require "./a"` and PHP's look in the working folder.
    fn may_be_loaded_by(&self, entry: Option<&Member<'a>>, name: &str) -> bool {
        let Some(language) = entry
            .filter(|entry| entry.name != name)
            .and_then(Member::language)
        else {
            return false;
        };
        let is_in_language = self
            .survey
            .get(name)
            .is_some_and(|member| member.goes_with(language));
        is_in_language && language.is_interpreted() && language.grammar.is_none()
    }

    /// The student's name for the entry if it is theirs, else for the file that they were asked for.
    pub fn main_file(&self, entry: Option<&Member<'a>>) -> Option<String> {
        let submit = &self.source.staff_rules().submit;
        let mut own: Vec<&Member<'a>> = self.own_members().collect();
        prefer(&mut own, |member| {
            entry.is_some_and(|entry| entry.name == member.name)
        });
        prefer(&mut own, |member| {
            submit.first().is_some_and(|name| name == member.name)
        });
        prefer(&mut own, |member| {
            entry.is_some_and(|entry| entry.needs(member))
        });
        prefer(&mut own, |member| {
            !member.is_leftover && !member.is_tooling()
        });
        prefer(&mut own, |member| member.language().is_some());
        Some(self.tree.original_name(own.first()?.name).to_owned())
    }

    pub fn note_on_leftovers(&self, language: &Language, code: &[&Member<'a>]) -> Option<String> {
        let mut names = Vec::new();
        for member in self.own_members().filter(|member| member.is_leftover) {
            if member.goes_with(language) && code.iter().all(|used| used.name != member.name) {
                names.push(self.tree.original_name(member.name));
            }
        }
        (!names.is_empty()).then(|| format!("passed over {} as a copy", listed(names)))
    }
}

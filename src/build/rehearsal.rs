//! Tries a problem's own part of a build before any student's, so that a mistake in it is an error
//! at its line, and not a class of zeros.

use std::path::Path;
use std::sync::Arc;

use super::language::Language;
use super::staged::Staged;
use super::survey::{Member, Survey};
use super::{BuildError, BuildRules, Builder, Method, Program, Source, StaffRules, projects};
use crate::model::command::Shell;
use crate::support::error::{Error, Result};
use crate::support::files;

/// A language's `hello` may use what the flags forbid, such as exceptions.
const SMALLEST_C_PROGRAM: &str = "int main(void) { return 0; }\n";

impl Builder {
    /// `reference` has been built under these rules, if there is one, which says more than any trial.
    pub fn rehearse(&self, rules: &Arc<BuildRules>, reference: Option<&Program>) -> Result<()> {
        let staff = &rules.staff;
        if let Method::Command(line) = &staff.method {
            self.shell_command(line, Shell::Bash)?;
        }
        if let Some(run) = &staff.run {
            self.run_command(run)?;
        }
        let proven =
            reference.and_then(|program| self.languages.get(program.language_id.as_ref()?));
        if let Some(language) = proven {
            let key = (language.id.clone(), staff.flags_for(language).to_vec());
            self.flag_trials.get_or_init(key, || Ok(()))?;
        }
        for language in self.expected_languages(staff) {
            if language.toolchain(&self.cache).is_ok() {
                self.prove_flags(language, staff)?;
            }
        }
        if reference.is_none() && staff.builds_by_language() {
            self.try_provided_sources(rules)?;
        }
        Ok(())
    }

    fn expected_languages(&self, staff: &StaffRules) -> Vec<&Language> {
        if let Some(listed) = &staff.languages {
            return listed
                .value
                .iter()
                .filter_map(|id| self.languages.get(id))
                .collect();
        }
        let names = staff
            .entry
            .iter()
            .map(|entry| &entry.value)
            .chain(&staff.submit);
        names
            .filter_map(|name| self.languages.of_file(Path::new(name)))
            .collect()
    }

    /// Makes sure that the problem's flags let a trivial program in this language be built.
    pub(super) fn prove_flags(&self, language: &Language, staff: &StaffRules) -> Result<()> {
        let (Some(setting), Some(mut trivial)) = (&staff.flags, Source::hello(language)) else {
            return Ok(());
        };
        let key = (language.id.clone(), staff.flags_for(language).to_vec());
        if key.1.is_empty() {
            return Ok(());
        }
        if language.is_c_or_cpp() {
            trivial.text = Some(SMALLEST_C_PROGRAM.into());
        }
        trivial.build_rules = Arc::new(staff.only_flags_for(language));
        self.flag_trials.get_or_init(key, || {
            let built = self
                .stage(&trivial)
                .and_then(|staged| self.build_staged(&trivial, &staged));
            let messages = match built {
                Ok(_) => return Ok(()),
                Err(BuildError::Rejected(messages)) => messages,
                Err(other) => return Err(other.into_cause()),
            };
            let name = &language.name;
            let error = Error::input(format!(
                "no {name} program compiles with these flags:\n{messages}"
            ));
            let help = "correct them, or say in `languages` which languages they are for";
            Err(error.at(setting.place.clone()).with_help(help))
        })
    }

    /// Those that can be compiled without a student's files.
    fn try_provided_sources(&self, rules: &Arc<BuildRules>) -> Result<()> {
        let staff = &rules.staff;
        let survey = Survey::of(&staff.provided, &self.languages);
        for member in survey.members() {
            let Some(staged) = self.stage_alone(member, &survey, rules) else {
                continue;
            };
            let key = self.cache_key(&staged).with("rehearsal");
            if self.cache.get(&key).is_some() {
                continue;
            }
            let attempt = projects::compile(self, &staged).map_err(BuildError::into_cause)?;
            if let (Err(rejection), Some(place)) = (attempt, &staff.place_of_provided) {
                let (name, messages) = (member.name, rejection.messages);
                let error = Error::input(format!(
                    "the provided `{name}` does not compile:\n{messages}"
                ));
                let help = "correct it, or give a `reference` that it compiles with";
                return Err(error.at(place.clone()).with_help(help));
            }
            self.cache.get_or_fill(&key, |_| Ok(()))?;
        }
        Ok(())
    }

    /// None if it needs more than the provided files, or if that cannot be told.
    fn stage_alone<'a>(
        &'a self,
        member: &Member<'a>,
        survey: &Survey<'a>,
        rules: &Arc<BuildRules>,
    ) -> Option<Staged<'a>> {
        let staff = &rules.staff;
        let language = staff.allowed_as(member.language()?, &self.languages)?;
        let is_provided = |name: &str| {
            staff
                .provided
                .keys()
                .any(|path| files::name_of(Path::new(path)) == name)
        };
        let reached = survey.reached_from(&[member]);
        let mut includes = reached.iter().flat_map(|file| &file.outline().includes);
        let is_complete = includes.all(|include| {
            let may_be_a_student_s = include.is_quoted
                || staff
                    .submit
                    .iter()
                    .any(|name| name.ends_with(&include.path));
            is_provided(include.file_name()) || !may_be_a_student_s
        });
        let is_included = survey.members().iter().any(|other| other.needs(member));
        let can_be_tried =
            language.is_interpreted() || (language.is_c_or_cpp() && is_complete && !is_included);
        if !can_be_tried || language.compile.is_empty() || member.is_tooling() {
            return None;
        }
        let mut staged = Staged {
            files: staff.provided.clone(),
            sources: vec![member.name.to_owned()],
            entry: Some(member.name.to_owned()),
            build_rules: rules.clone(),
            ..Staged::default()
        };
        staged.use_language(language, language.toolchain(&self.cache).ok()?);
        self.prepare_contents(&mut staged);
        if language.is_c_or_cpp() {
            staged.flags.push("-fsyntax-only".into());
        }
        Some(staged)
    }
}

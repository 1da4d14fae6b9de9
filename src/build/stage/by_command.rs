//! Lays out a submission that the problem's own commands build and start.

use crate::build::language::Language;
use crate::build::project_files::Project;
use crate::build::staged::Staged;
use crate::build::survey::Member;
use crate::build::{BuildError, Builder};
use crate::model::command::Shell;
use crate::support::error::Placed;

impl Builder {
    pub(super) fn stage_command<'a>(
        &self,
        project: &Project<'_, 'a>,
        language: Option<&'a Language>,
        line: &Placed<String>,
    ) -> Result<Staged<'_>, BuildError> {
        let mut staged = self.stage_files(project, language)?;
        staged.compile = Shell::Bash.command();
        // Braces in the line are Bash's, as in `${dir}`, and must not be taken for placeholders.
        staged.compile.push(line.value.replace('{', "{brace}"));
        let command = self.shell_command(line, Shell::Bash)?;
        staged.tools.extend(command.tools);
        if staged.memory_tool.is_some() {
            self.make_compilers_record_lines(&mut staged.tools)?;
        }
        Ok(staged)
    }

    /// Only the syntax of the scripts that were asked for is checked, so that a slip there is CE.
    pub(super) fn stage_as_sent<'a>(
        &self,
        project: &Project<'_, 'a>,
        language: Option<&'a Language>,
    ) -> Result<Staged<'_>, BuildError> {
        let mut staged = self.stage_files(project, language)?;
        if let Some(language) = language.filter(|language| language.is_interpreted()) {
            staged.also_checked = project.submitted_scripts(language);
            staged.entry = staged.also_checked.pop();
            if staged.entry.is_some() {
                staged.compile.clone_from(&language.compile);
            }
        }
        Ok(staged)
    }

    /// The files, with the toolchains of all the languages among them.
    fn stage_files<'a>(
        &self,
        project: &Project<'_, 'a>,
        language: Option<&'a Language>,
    ) -> Result<Staged<'_>, BuildError> {
        let source = project.source;
        if project.own_members().next().is_none() && source.staff_rules().submit.is_empty() {
            return Err(self.no_known_language(source, project.tree.files.keys()));
        }
        let language = language.and_then(|language| self.languages.get(&language.id));
        let toolchain = language.map(|language| language.toolchain(&self.cache));
        let toolchain = toolchain.transpose().map_err(BuildError::NoToolchain)?;
        let mut staged = Staged {
            language,
            toolchain: toolchain.cloned(),
            memory_tool: source.variant.memory_tool,
            build_rules: source.build_rules.clone(),
            ..Staged::default()
        };
        project.add_files_to(&mut staged, None);
        self.prepare_contents(&mut staged);

        let members = project.survey.members().iter();
        let mut languages: Vec<&Language> = members.filter_map(Member::language).collect();
        languages.sort_by_key(|language| &language.id);
        languages.dedup_by_key(|language| &language.id);
        for language in languages {
            // A stray file in a language that is not installed is no obstacle.
            if let Ok(tools) = self.tools_of(language) {
                staged.tools.extend(tools);
            }
        }
        Ok(staged)
    }
}

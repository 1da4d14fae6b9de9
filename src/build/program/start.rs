//! The command that starts a program, or a shell line in its place.

use std::path::Path;

use super::{Program, SANITIZER_FACTOR};
use crate::build::analysis::Grammar;
use crate::build::command::add_tools;
use crate::build::staged::Staged;
use crate::build::{BuildError, MemoryTool};
use crate::model::command::ShellCommand;
use crate::model::invocation::Invocation;
use crate::model::suite::Framework;
use crate::sandbox::{Launch, Limits};
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::quantities::MIB;
use crate::support::text::shell_word;

/// A memory tool writes its findings in the run's folder, to files whose names start so.
pub const MEMORY_REPORT: &str = ".judge-memory";

const SANITIZER_OWN_MEMORY: u64 = 512 * MIB;
/// The leak checker needs `ptrace`, which no run has.
const ASAN_OPTIONS: &str = "detect_leaks=0:handle_abort=1";
const UBSAN_OPTIONS: &str = "print_stacktrace=1";

impl Program {
    /// `limits.memory` is the problem's limit. The runtime's allowance is added here.
    pub fn launch(&self, arguments: &[String], limits: Limits) -> Result<Launch> {
        let mut launch = match &self.start {
            Some(command) => self.launch_command(command, limits)?,
            None => self.launch_itself(limits)?,
        };
        launch.argv.extend_from_slice(arguments);
        Ok(launch)
    }

    /// The same for an invocation, which may have a command of its own. `folder` is the run's.
    pub fn launch_for(
        &self,
        invocation: &Invocation,
        limits: Limits,
        folder: &Path,
    ) -> Result<Launch> {
        let mut launch = match &invocation.command {
            Some(command) => {
                let mut launch = self.launch_command(command, limits)?;
                launch.argv.extend_from_slice(&invocation.arguments);
                launch
            }
            None => self.launch(&invocation.arguments, limits)?,
        };
        if self.memory_tool == Some(MemoryTool::AddressSanitizer) {
            // A command may send standard error anywhere.
            let path = folder.join(MEMORY_REPORT);
            launch.env.retain(|(name, _)| name != "ASAN_OPTIONS");
            let options = format!("{ASAN_OPTIONS}:log_path=\"{}\"", path.display());
            launch.env.push(("ASAN_OPTIONS".into(), options));
        }
        Ok(launch)
    }

    pub(super) fn launch_itself(&self, limits: Limits) -> Result<Launch> {
        if self.run.is_empty() {
            let error = Error::input("this problem builds no program that could be started");
            return Err(error.with_help("its tests run commands or suites; `run` would name one"));
        }
        let mut launch = self.launch_words(&self.run, limits)?;
        if !self.wrapper.is_empty() {
            launch.argv.splice(..0, self.wrapper.iter().cloned());
        } else if self.is_one_executable() {
            // A usage message must not hold a path in the cache.
            launch.name = self.own_name().map(|name| format!("./{name}"));
        }
        Ok(launch)
    }

    fn launch_command(&self, command: &ShellCommand, limits: Limits) -> Result<Launch> {
        let mut launch = self.launch_words(&command.shell.command(), limits)?;
        launch
            .argv
            .extend([command.line.clone(), command.shell.name().to_owned()]);
        add_tools(&command.tools, &mut launch);
        if self.memory_tool.is_some() {
            // The tools read their own maps there, and only a run's first process may do so otherwise.
            launch.readable.push("/proc".into());
        }
        Ok(launch)
    }

    fn launch_words(&self, words: &[String], mut limits: Limits) -> Result<Launch> {
        let mut placeholders = self.placeholders.clone();
        placeholders.memory_limit = limits.memory;
        if self.is_sanitized || self.memory_tool.is_some() {
            limits.memory = limits.memory * SANITIZER_FACTOR + SANITIZER_OWN_MEMORY;
        } else {
            limits.memory += placeholders.memory_allowance;
        }

        let mut launch = placeholders.launch(words, &self.env, limits)?;
        launch
            .env
            .push(("ASAN_OPTIONS".into(), ASAN_OPTIONS.into()));
        launch
            .env
            .push(("UBSAN_OPTIONS".into(), UBSAN_OPTIONS.into()));
        if let Some(hooks) = &self.crash_hooks {
            hooks.add_to(&mut launch.env);
            launch.readable.push(hooks.folder.clone());
        }
        launch.readable.push(placeholders.folder);
        Ok(launch)
    }

    pub(super) fn is_one_executable(&self) -> bool {
        self.run == ["{dir}/main"]
    }

    pub(super) fn own_name(&self) -> Option<&str> {
        self.source.staff_rules().program_name.as_deref()
    }

    /// A build that ends well but leaves no program has failed all the same.
    pub(super) fn insist_on_what_it_starts(&self) -> Result<(), BuildError> {
        let lacks_executable =
            self.is_one_executable() && !self.placeholders.folder.join("main").is_file();
        if self.is_built_by_language && lacks_executable {
            let message = "it compiles, but to a module and not to a program";
            return Err(BuildError::Rejected(message.into()));
        }
        let is_built_by_command = self.source.staff_rules().builds_by_command();
        let mut names = self.start.iter().flat_map(|start| &start.program_names);
        match names.find(|name| !self.placeholders.folder.join(name).is_file()) {
            Some(name) if is_built_by_command => Err(BuildError::Rejected(format!(
                "the build did not make `{name}`"
            ))),
            _ => Ok(()),
        }
    }

    pub(super) fn command_to_show(&self, staged: &Staged<'_>) -> String {
        if let Some(start) = &self.start {
            return start.shown.clone();
        }
        match self
            .source
            .variant
            .suite
            .as_ref()
            .map(|suite| suite.framework)
        {
            Some(Framework::Junit) => {
                return "java -jar junit-platform-console-standalone.jar -cp .".into();
            }
            Some(_) => return "./tests".into(),
            None => {}
        }
        if let Some(class) = &self.placeholders.class {
            let runtime = match staged.grammar() {
                Some(Grammar::Kotlin) => "kotlin",
                _ => "java",
            };
            return format!("{runtime} {}", shell_word(class));
        }
        let entry = self
            .renaming
            .undo(staged.entry.as_deref().unwrap_or("main"));
        match staged.language.filter(|language| language.is_interpreted()) {
            Some(language) => format!("{} {}", language.tool[0], shell_word(&entry)),
            None => {
                let stem = files::stem_of(Path::new(&entry));
                shell_word(&format!("./{}", self.own_name().unwrap_or(&stem)))
            }
        }
    }

    pub fn show_command(&self, invocation: &Invocation) -> String {
        invocation.as_typed(&self.shown_command)
    }
}

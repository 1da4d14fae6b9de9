//! Finds the programs that a problem's shell lines call, and lets a run use them.
//!
//! A program that is missing is an error at the line of the setting. In a run it would be exit code
//! 127, and a zero for everyone.

use std::env;
use std::path::{Path, PathBuf};

use super::analysis::shell::ShellLine;
use super::language::{LIBRARY_PATH_VARIABLE, Language, Toolchain, find_on_path};
use super::script::Shebang;
use super::variant::MEMORY_CHECK_FLAGS;
use super::{Builder, projects};
use crate::model::command::{CommandTools, Shell, ShellCommand};
use crate::model::content::Content;
use crate::sandbox::{SYSTEM_PATH, ask_toolchain, is_system_path};
use crate::support::digest::Digest;
use crate::support::error::{Error, Placed, Result};
use crate::support::files;
use crate::support::text::{self, shell_word};

/// Programs that come with a language's own tool, each with the id of that language.
const COMPANIONS: [(&str, &str); 11] = [
    ("python", "python"),
    ("pip", "python"),
    ("pip3", "python"),
    ("java", "java"),
    ("jar", "java"),
    ("kotlin", "kotlin"),
    ("mono", "csharp"),
    ("runghc", "haskell"),
    ("cargo", "rust"),
    ("npm", "javascript"),
    ("npx", "javascript"),
];
const BUILT_INS: &str = ". : [ alias break builtin cd command continue declare echo eval exec exit \
    export false getopts hash kill let local mapfile popd printf pushd pwd read readarray readonly \
    return set shift shopt source test time times trap true type typeset ulimit umask unset wait";
/// A line with one of these looks after its own programs.
const SIGNS_OF_OWN_SEARCH: [&str; 5] = ["PATH=", "command -v", "which ", "source ", "activate"];
const COMPILERS: [&str; 6] = ["cc", "gcc", "clang", "c++", "g++", "clang++"];
/// Prints the folder that holds the module, even if that is in the user's home.
const FIND_PYTEST: &str = "import importlib.util, os; \
    print(os.path.dirname(os.path.dirname(importlib.util.find_spec('pytest').origin)))";

/// pytest imports modules such as `random` as it starts, so the student's folder is searched last.
const START_PYTEST: &str = "import os, sys; sys.path.append(os.path.abspath(sys.path.pop(0))); \
    import pytest; sys.exit(pytest.main())";

impl Builder {
    pub fn shell_command(&self, line: &Placed<String>, shell: Shell) -> Result<ShellCommand> {
        let command = self.read_line(&line.value, shell);
        command.map_err(|error| error.at(line.place.clone()))
    }

    fn read_line(&self, line: &str, shell: Shell) -> Result<ShellCommand> {
        let parsed = ShellLine::parse(line);
        if parsed.is_doubtful {
            check_syntax(line, shell)?;
        }
        let mut command = ShellCommand {
            line: line.to_owned(),
            shown: line.to_owned(),
            shell,
            program_names: parsed.own_programs(),
            ..ShellCommand::default()
        };
        if parsed.words.iter().any(|word| word == "pytest") {
            command.tools = self.pytest.get_or_init((), || self.python_with_pytest())?;
        }
        // A language's tool may also follow a word such as `timeout`.
        for word in &parsed.words {
            if let Some(language) = self.language_with_program(word)
                && let Ok(tools) = self.tools_of(language)
            {
                command.tools.extend(tools);
            }
        }
        let finds_its_own = SIGNS_OF_OWN_SEARCH.iter().any(|sign| line.contains(sign));
        for name in parsed.commands.iter().map(|command| command.name()) {
            if !parsed.functions.iter().any(|function| function == name) {
                match self.add_program(name, &mut command.tools) {
                    Err(_) if finds_its_own => {}
                    outcome => outcome?,
                }
            }
        }
        Ok(command)
    }

    /// The command for a problem's `run`. A test's arguments follow its own.
    pub fn run_command(&self, run: &Placed<Vec<String>>) -> Result<ShellCommand> {
        let words: Vec<String> = run.value.iter().map(|word| shell_word(word)).collect();
        let line = Placed {
            value: words.join(" "),
            place: run.place.clone(),
        };
        let mut command = self.shell_command(&line, Shell::Sh)?;
        command.line = format!("exec {} \"$@\"", line.value);
        Ok(command)
    }

    fn language_with_program(&self, name: &str) -> Option<&Language> {
        if let Some((_, id)) = COMPANIONS.iter().find(|(companion, _)| *companion == name) {
            return self.languages.get(id);
        }
        self.languages
            .iter()
            .find(|language| language.tool[0] == name)
    }

    /// Does nothing for a word that is not the plain name of a program.
    fn add_program(&self, name: &str, tools: &mut CommandTools) -> Result<()> {
        let is_plain = |character: char| character.is_alphanumeric() || "_-+.".contains(character);
        let is_built_in = BUILT_INS.split(' ').any(|built_in| built_in == name);
        if is_built_in || !name.chars().all(is_plain) || find_for_run(name, tools).is_some() {
            return Ok(());
        }
        let Some(found) = find_on_path(name) else {
            let error = Error::input(format!("`{name}` is not installed or not on PATH"));
            return Err(error.with_help(format!(
                "install it, or write ./{name} if it is a file in the run's folder"
            )));
        };
        let toolchain = Toolchain::around(&found, &[], &self.cache);
        tools.extend(tools_of_toolchain(&toolchain));
        Ok(())
    }

    pub(super) fn tools_of(&self, language: &Language) -> Result<CommandTools> {
        let toolchain = language.toolchain(&self.cache)?;
        let mut tools = tools_of_toolchain(toolchain);
        // Go's cache is shared, so a student's Makefile must not get at it.
        let plain_variables = language
            .env
            .iter()
            .filter(|(_, value)| !value.contains('{'));
        tools
            .env
            .extend(plain_variables.map(|(name, value)| (name.clone(), value.clone())));
        if language.id == "go" {
            projects::let_go_find_its_module(&mut tools);
        }
        if language.id == "python" {
            // Debian has no `python`.
            let python = start_of_command(&toolchain.tool);
            self.add_aliases(
                &[("python", python.clone()), ("python3", python)],
                &mut tools,
            )?;
        }
        Ok(tools)
    }

    /// The Python that runs submissions if it has pytest, or else the one that `pytest` on PATH uses.
    fn python_with_pytest(&self) -> Result<CommandTools> {
        let language = self.languages.named("python")?;
        let usual = language.toolchain(&self.cache)?;
        let of_script = find_on_path("pytest").and_then(|script| interpreter_of(&script));
        let other = of_script.map(|python| Toolchain::around(&python, &[], &self.cache));
        for python in [usual].into_iter().chain(&other) {
            let Ok(reply) = ask_toolchain(&python.tool, &["-c".into(), FIND_PYTEST.into()]) else {
                continue;
            };
            let mut tools = self.tools_of(language)?;
            tools.extend(tools_of_toolchain(python));
            let modules = PathBuf::from(text::decode(reply.stdout.trim_ascii()).text.as_ref());
            let is_open = tools.readable.iter().any(|open| modules.starts_with(open));
            if !is_open && !is_system_path(&modules) {
                tools
                    .env
                    .insert("PYTHONPATH".into(), modules.display().to_string());
                tools.readable.push(modules);
            }
            let python = start_of_command(&python.tool);
            let pytest = format!("{python} -c {}", shell_word(START_PYTEST));
            let aliases = [
                ("python", python.clone()),
                ("python3", python),
                ("pytest", pytest),
            ];
            self.add_aliases(&aliases, &mut tools)?;
            return Ok(tools);
        }
        let help = format!(
            "install it, as in: {} -m pip install pytest",
            usual.tool.display()
        );
        Err(Error::host("pytest is not installed").with_help(help))
    }

    /// Whatever flags a Makefile gives, a memory check needs the lines of the source.
    pub(super) fn make_compilers_record_lines(&self, tools: &mut CommandTools) -> Result<()> {
        let flags = MEMORY_CHECK_FLAGS.join(" ") + " -fdebug-prefix-map=\"$HOME\"=.";
        let mut scripts = Vec::new();
        for name in COMPILERS {
            if let Some(real) = find_for_run(name, tools) {
                scripts.push((name, format!("{} \"$@\" {flags}", start_of_command(&real))));
            }
        }
        self.add_scripts(&scripts, tools)
    }

    /// Each name will stand for the start of a command.
    fn add_aliases(&self, aliases: &[(&str, String)], tools: &mut CommandTools) -> Result<()> {
        let with_arguments = aliases
            .iter()
            .map(|(name, start)| (*name, format!("{start} \"$@\"")));
        self.add_scripts(&with_arguments.collect::<Vec<_>>(), tools)
    }

    fn add_scripts(&self, scripts: &[(&str, String)], tools: &mut CommandTools) -> Result<()> {
        let mut key = Digest::of("scripts on the path");
        for (name, command) in scripts {
            key = key.with(*name).with(command);
        }
        let folder = self.cache.get_or_fill(&key, |folder| {
            for (name, command) in scripts {
                files::write(&folder.join(name), format!("#!/bin/sh\nexec {command}\n"))?;
                files::make_executable(&folder.join(name))?;
            }
            Ok(())
        })?;
        tools.path.insert(0, folder.clone());
        tools.readable.push(folder);
        Ok(())
    }
}

/// On the PATH of a run that has these tools.
fn find_for_run(name: &str, tools: &CommandTools) -> Option<PathBuf> {
    let folders = tools
        .path
        .iter()
        .cloned()
        .chain(env::split_paths(SYSTEM_PATH));
    folders
        .map(|folder| folder.join(name))
        .find(|path| path.exists())
}

fn interpreter_of(script: &Path) -> Option<PathBuf> {
    let start = Content::of_file(script).start(4096).ok()?;
    let interpreter = PathBuf::from(Shebang::of(&start)?.interpreter);
    (interpreter.is_absolute() && files::name_of(&interpreter).starts_with("python"))
        .then_some(interpreter)
}

fn start_of_command(program: &Path) -> String {
    shell_word(&program.to_string_lossy())
}

pub(super) fn tools_of_toolchain(toolchain: &Toolchain) -> CommandTools {
    let mut tools = CommandTools {
        readable: toolchain.readable.clone(),
        ..CommandTools::default()
    };
    // A system folder in front would hide another toolchain's programs.
    if env::split_paths(SYSTEM_PATH).all(|folder| folder != toolchain.bin()) {
        tools.path.push(toolchain.bin().to_owned());
    }
    if let Ok(path) = env::join_paths(&toolchain.library_path)
        && !path.is_empty()
    {
        let path = path.to_string_lossy().into_owned();
        tools.env.insert(LIBRARY_PATH_VARIABLE.into(), path);
    }
    tools
}

fn check_syntax(line: &str, shell: Shell) -> Result<()> {
    let Some(program) = find_on_path(shell.name()) else {
        return Err(Error::host(format!("`{}` is not installed", shell.name())));
    };
    match ask_toolchain(&program, &["-n".into(), "-c".into(), line.into()]) {
        Ok(_) => Ok(()),
        Err(_) => {
            let error = Error::input(format!("{} cannot read this line", shell.name()));
            Err(error.with_help("look for a quote or a bracket that is never closed"))
        }
    }
}

//! Lays out the programs that say for themselves how to run: binaries, scripts with `#!`, and
//! folders with `build` and `run` scripts.

use std::path::Path;

use super::language::{Language, Toolchain, find_on_path};
use super::read::Files;
use super::staged::Staged;
use super::{BuildError, Builder, Source};
use crate::sandbox::is_system_path;
use crate::support::cache::Cache;
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::text;

/// A script's first line, such as `#!/usr/bin/env python3 -u`.
pub struct Shebang {
    /// A path, or a name to look for on PATH.
    pub interpreter: String,
    arguments: Vec<String>,
}

impl Shebang {
    pub fn of(script: &[u8]) -> Option<Self> {
        let rest = script.strip_prefix(b"#!")?;
        let line = rest.split(|&byte| byte == b'\n').next()?;
        let line = text::decode(line).text;
        let mut words = line
            .split_whitespace()
            .skip_while(|word| word.ends_with("/env") || *word == "-S")
            .map(String::from);
        let interpreter = words.next()?;
        Some(Self {
            interpreter,
            arguments: words.collect(),
        })
    }

    /// Whether it names any version of the language, as `python` and `python3.11` do of Python.
    pub fn is_for(&self, language: &Language) -> bool {
        let without_version = |name: &str| {
            name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
                .to_owned()
        };
        let name = without_version(&files::name_of(Path::new(&self.interpreter)));
        let is_plain_shell = name == "sh" && language.id == "shell";
        is_plain_shell
            || language
                .tool
                .iter()
                .any(|tool| without_version(tool) == name)
    }
}

impl Builder {
    pub(super) fn stage_executable(&self, content: Vec<u8>) -> Result<Staged<'_>, BuildError> {
        let Some(shebang) = Shebang::of(&content) else {
            return Ok(Staged {
                files: Files::from([("main".into(), content)]),
                run: vec!["{dir}/main".into()],
                ..Staged::default()
            });
        };
        let interpreter = Path::new(&shebang.interpreter);
        let language = self.language_run_by(&files::name_of(interpreter));
        let toolchain = match language {
            Some(language) => language.toolchain(&self.cache).cloned(),
            None => toolchain_of(interpreter, &self.cache),
        };
        let toolchain = toolchain.map_err(BuildError::NoToolchain)?;

        let mut run = vec!["{tool}".into()];
        run.extend(shebang.arguments);
        run.push("{dir}/main".into());
        Ok(Staged {
            language,
            toolchain: Some(toolchain),
            files: Files::from([("main".into(), text::with_unix_line_ends(&content))]),
            flags: language
                .map(|language| language.flags.clone())
                .unwrap_or_default(),
            is_built_by_language: language.is_some(),
            run,
            ..Staged::default()
        })
    }

    fn language_run_by(&self, interpreter: &str) -> Option<&Language> {
        self.languages
            .iter()
            .find(|language| language.run[0] == "{tool}" && language.tool[0] == interpreter)
    }

    pub(super) fn stage_scripts(&self, mut files: Files, source: &Source) -> Staged<'_> {
        for content in files.values_mut() {
            *content = source.build_rules.substitute(std::mem::take(content));
        }
        let compile = if files.contains_key("build") {
            through_the_shell("./build")
        } else {
            Vec::new()
        };
        let run = if source.build_rules.runs_among_own_files {
            among_its_files("{dir}/run")
        } else {
            through_the_shell("{dir}/run")
        };
        // Such scripts often call Python.
        let python = self.languages.get("python");
        let toolchain = python.and_then(|python| python.toolchain(&self.cache).ok());
        Staged {
            toolchain: toolchain.cloned(),
            files,
            compile,
            run,
            ..Staged::default()
        }
    }
}

/// A path counts only in a system folder. Otherwise a first line could open any folder to the
/// sandbox.
fn toolchain_of(interpreter: &Path, cache: &Cache) -> Result<Toolchain> {
    if interpreter.is_absolute() && is_system_path(interpreter) {
        return Ok(Toolchain::around(interpreter, &[], cache));
    }
    let name = files::name_of(interpreter);
    let Some(found) = find_on_path(&name) else {
        let message = format!("the script needs `{name}`, which is not installed or not on PATH");
        return Err(Error::host(message).with_help(format!("install {name}")));
    };
    Ok(Toolchain::around(&found, &[], cache))
}

/// The shell can start a script that has no `#!` line, as these often have not.
fn through_the_shell(script: &str) -> Vec<String> {
    let command = ["/bin/sh", "-c", "exec \"$0\" \"$@\"", script];
    command.map(String::from).to_vec()
}

/// The same, but first the script's folder is copied, with whatever `build` has made in it.
fn among_its_files(script: &str) -> Vec<String> {
    let line = "cp -R \"$(dirname \"$0\")/.\" . && exec \"$0\" \"$@\"";
    ["/bin/sh", "-c", line, script].map(String::from).to_vec()
}

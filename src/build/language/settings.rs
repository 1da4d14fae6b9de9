//! A language's table in `judge.toml`, and the checks on it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::Language;
use crate::support::quantities::Size;

const PLACEHOLDERS: [&str; 15] = [
    "tool",
    "bin",
    "runtime_bin",
    "flags",
    "sources",
    "entry",
    "class",
    "package",
    "dir",
    "shared",
    "precompiled",
    "memory_mib",
    "heap_mib",
    "stack_kib",
    "half_stack_bytes",
];

/// How to build and run one language. Keys left out keep their built-in values.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LanguageSettings {
    /// A built-in language to take the other keys from, all but `extensions`.
    pub(super) like: Option<String>,
    /// The name shown to people.
    name: Option<String>,
    /// File extensions, without the dot. They are taken from any built-in language that has them.
    extensions: Option<Vec<String>>,
    /// Names or paths of the compiler or interpreter; the first one found is `{tool}`.
    tool: Option<Vec<String>>,
    /// Arguments that make a shim print the real tool or its folders, one a line.
    locate: Option<Vec<String>>,
    /// If given, only the lines that hold this text count, on either stream, and the path follows it.
    locate_after: Option<String>,
    /// Another language whose toolchain it needs, and whose folder of programs is `{runtime_bin}`.
    runs_on: Option<String>,
    /// What to tell a user who lacks the tool.
    install: Option<String>,
    /// Stands for `{flags}`.
    flags: Option<Vec<String>>,
    /// For a package that asks for a newer standard than `flags` name. Other `flags` turn it off.
    newest_standard: Option<Standard>,
    /// The command that builds or checks the sources, in their folder.
    compile: Option<Vec<String>>,
    /// Flags added by `--sanitize`.
    sanitize: Option<Vec<String>>,
    /// Flags added by `--debug`, besides those of `--sanitize`.
    debug: Option<Vec<String>>,
    /// The command that precompiles `bits/stdc++.h` for C++, or `hello` for another language; empty to
    /// never do so.
    precompile: Option<Vec<String>>,
    /// Flags that make a build use what `precompile` has left in the folder `{precompiled}`.
    precompiled: Option<Vec<String>>,
    /// The command that runs the program.
    run: Option<Vec<String>>,
    /// Environment variables for both commands.
    env: Option<BTreeMap<String, String>>,
    /// More files and folders that both commands may read.
    readable: Option<Vec<String>>,
    /// Multiplies the time limit.
    time_factor: Option<f64>,
    /// Is added to the memory limit, for the runtime's own needs.
    memory_allowance: Option<Size>,
    /// Texts on standard error that turn a crash into MLE.
    out_of_memory: Option<Vec<String>>,
    /// Texts on standard error that tell a checker's uncaught exception from a rejection.
    signs_of_a_crash: Option<Vec<String>>,
    /// Whether the compiler takes sources that are not UTF-8. Otherwise they are converted.
    any_encoding: Option<bool>,
    /// A program that prints `hello`, to tell a broken toolchain from a failing submission.
    hello: Option<String>,
}

/// An edition of a language.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Standard {
    /// The name shown to people.
    pub name: String,
    /// It is added to `flags`, if the compiler takes it.
    pub flag: String,
}

impl LanguageSettings {
    pub(super) fn apply_to(self, language: &mut Language) {
        // Whoever writes the flags has chosen a standard.
        if self.flags.is_some() || self.newest_standard.is_some() {
            language.newest_standard = self.newest_standard;
        }
        if self.runs_on.is_some() {
            language.runs_on = self.runs_on;
        }
        replace_if_given(&mut language.name, self.name);
        replace_if_given(&mut language.extensions, self.extensions);
        replace_if_given(&mut language.tool, self.tool);
        replace_if_given(&mut language.locate, self.locate);
        replace_if_given(&mut language.locate_after, self.locate_after);
        replace_if_given(&mut language.install, self.install);
        replace_if_given(&mut language.flags, self.flags);
        replace_if_given(&mut language.compile, self.compile);
        replace_if_given(&mut language.sanitize, self.sanitize);
        replace_if_given(&mut language.precompile, self.precompile);
        replace_if_given(&mut language.precompiled, self.precompiled);
        replace_if_given(&mut language.debug, self.debug);
        replace_if_given(&mut language.run, self.run);
        replace_if_given(&mut language.readable, self.readable);
        replace_if_given(&mut language.time_factor, self.time_factor);
        replace_if_given(&mut language.out_of_memory, self.out_of_memory);
        replace_if_given(&mut language.signs_of_a_crash, self.signs_of_a_crash);
        replace_if_given(&mut language.any_encoding, self.any_encoding);
        replace_if_given(&mut language.hello, self.hello);
        language.memory_allowance = self.memory_allowance.or(language.memory_allowance);
        language.env.extend(self.env.unwrap_or_default());
        for extension in &mut language.extensions {
            *extension = extension.trim_start_matches('.').into();
        }
    }
}

fn replace_if_given<T>(value: &mut T, given: Option<T>) {
    if let Some(given) = given {
        *value = given;
    }
}

/// What is wrong with a language's settings, as the rest of a sentence that starts with its table.
pub fn complaint_about(language: &Language) -> Option<String> {
    if language.tool.is_empty() || language.run.is_empty() {
        return Some("needs `tool` and `run`, or `like`".into());
    }
    if !(0.01..=100.0).contains(&language.time_factor) {
        return Some("needs a `time_factor` between 0.01 and 100".into());
    }
    let commands = [&language.compile, &language.run, &language.precompile];
    let mut words = commands.into_iter().flatten();
    let name = words.find_map(|word| unknown_placeholder(word))?;
    let known = PLACEHOLDERS.join(", ");
    Some(format!("uses {{{name}}}, which is not one of: {known}"))
}

/// Only a name in lower case counts, since a command may hold other braces, as in `${HOME}`.
fn unknown_placeholder(word: &str) -> Option<&str> {
    for after_brace in word.split('{').skip(1) {
        let Some((name, _)) = after_brace.split_once('}') else {
            continue;
        };
        let is_lower_case = name
            .bytes()
            .all(|byte| byte.is_ascii_lowercase() || byte == b'_');
        if !name.is_empty() && is_lower_case && !PLACEHOLDERS.contains(&name) {
            return Some(name);
        }
    }
    None
}

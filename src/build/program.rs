//! A built program, and the command that starts it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::stage::{Renaming, Staged};
use super::{BuildError, java};
use crate::build::language::{Toolchain, find_on_path};
use crate::sandbox::{Launch, Limits, SYSTEM_PATH};
use crate::support::digest::Digest;
use crate::support::error::{Error, Result};
use crate::support::quantities::MIB;

/// Sanitizers slow a program down and swell it; that is not the program's fault.
const SANITIZER_FACTOR: u64 = 4;
/// The leak checker needs `ptrace`, and a leak is no reason to fail.
const SANITIZER_ENV: [(&str, &str); 2] = [
    ("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1"),
    ("UBSAN_OPTIONS", "print_stacktrace=1"),
];

pub struct Program {
    pub language: String,
    /// Changes whenever the program could.
    pub key: Digest,
    /// Of the sources alone, so the same on any machine.
    pub content: Digest,
    pub time_factor: f64,
    pub out_of_memory: Vec<String>,
    /// Names and paths of files that each run finds in its working folder.
    pub data_files: Vec<(String, PathBuf)>,
    /// A file that the source seems to open by name, as in `freopen("input.txt", ...)`.
    pub opens_file: Option<String>,
    memory_allowance: u64,
    is_sanitized: bool,
    run: Vec<String>,
    env: BTreeMap<String, String>,
    values: Values,
    renaming: Renaming,
}

impl Program {
    pub(super) fn new(
        staged: &Staged<'_>,
        folder: PathBuf,
        key: Digest,
    ) -> Result<Self, BuildError> {
        let mut values = Values::new(staged, &folder);
        if staged.run.iter().any(|word| word.contains("{class}")) {
            let class = java::main_class(&folder, &staged.entry, &staged.sources)?;
            values.class = class.ok_or(BuildError::Rejected(
                "no class has `public static void main(String[] args)`".into(),
            ))?;
        }
        let language = staged.language;
        let slowdown = if staged.sanitize {
            SANITIZER_FACTOR as f64
        } else {
            1.0
        };
        Ok(Self {
            language: language.map_or("executable".into(), |language| language.name.clone()),
            key: key.with(format!("{:?}", staged.run)),
            content: staged.content_key(),
            time_factor: language.map_or(1.0, |language| language.time_factor) * slowdown,
            out_of_memory: language
                .map(|language| language.out_of_memory.clone())
                .unwrap_or_default(),
            data_files: staged
                .data_files
                .iter()
                .map(|name| (name.clone(), folder.join(name)))
                .collect(),
            opens_file: staged
                .sources
                .iter()
                .find_map(|name| named_input(staged.files.get(name)?)),
            memory_allowance: language
                .and_then(|language| language.memory_allowance)
                .map_or(0, |size| size.0),
            is_sanitized: staged.sanitize,
            run: staged.run.clone(),
            env: staged.env(),
            values,
            renaming: staged.renaming.clone(),
        })
    }

    /// `limits.memory` is the problem's limit; the runtime's allowance is added here.
    pub fn launch(&self, arguments: &[String], limits: Limits) -> Result<Launch> {
        let values = Values {
            memory: limits.memory,
            allowance: self.memory_allowance,
            ..self.values.clone()
        };
        let memory = if self.is_sanitized {
            limits.memory * SANITIZER_FACTOR + 512 * MIB
        } else {
            limits.memory + self.memory_allowance
        };
        let mut launch = values.launch(&self.run, &self.env, Limits { memory, ..limits })?;
        launch.argv.extend_from_slice(arguments);
        launch
            .env
            .extend(SANITIZER_ENV.map(|(name, value)| (name.into(), value.into())));
        launch.readable.push(self.values.folder.clone());
        Ok(launch)
    }

    /// A line of one of its own sources, by the name that `in_users_terms` gives that file.
    pub fn source_line(&self, file: &str, line: usize) -> Option<String> {
        let name = self.values.sources.iter().find(|name| {
            self.renaming
                .undo(name)
                .ends_with(&crate::support::files::name_of(Path::new(file)))
        })?;
        let code = std::fs::read(self.values.folder.join(name)).ok()?;
        String::from_utf8_lossy(&code)
            .lines()
            .nth(line.checked_sub(1)?)
            .map(String::from)
    }

    /// A message of the program's, with the user's file name in place of paths in the cache.
    pub fn in_users_terms(&self, message: &[u8]) -> Vec<u8> {
        match std::str::from_utf8(message) {
            Ok(text) => self
                .renaming
                .undo(&text.replace(&format!("{}/", self.values.folder.display()), ""))
                .into_bytes(),
            Err(_) => message.to_vec(),
        }
    }
}

fn named_input(code: &[u8]) -> Option<String> {
    let code = String::from_utf8_lossy(code);
    let opens = |line: &&str| {
        ["open", "stream", "File", "Path", "read"]
            .iter()
            .any(|word| line.contains(word))
    };
    let mut literals = code
        .lines()
        .filter(opens)
        .flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2));
    let is_input = |name: &&str| {
        [".txt", ".in", ".inp", ".dat"]
            .iter()
            .any(|end| name.to_lowercase().ends_with(end))
            && !name.starts_with("out")
    };
    literals.find(is_input).map(String::from)
}

/// What the placeholders in a language's commands stand for.
#[derive(Clone, Default)]
pub struct Values {
    toolchain: Option<Toolchain>,
    folder: PathBuf,
    pub flags: Vec<String>,
    sources: Vec<String>,
    entry: String,
    class: String,
    pub shared: String,
    memory: u64,
    allowance: u64,
}

impl Values {
    pub fn new(staged: &Staged<'_>, folder: &Path) -> Self {
        // So that no file's name is taken for an option.
        let as_path = |name: &String| {
            if name.starts_with(['-', '@']) {
                format!("./{name}")
            } else {
                name.clone()
            }
        };
        Self {
            toolchain: staged.toolchain.clone(),
            folder: folder.to_owned(),
            flags: staged.flags(),
            sources: staged.sources.iter().map(as_path).collect(),
            entry: as_path(&staged.entry),
            memory: super::COMPILER_MEMORY,
            ..Self::default()
        }
    }

    pub fn launch(
        &self,
        command: &[String],
        env: &BTreeMap<String, String>,
        limits: Limits,
    ) -> Result<Launch> {
        let expand = |word: &String| match word.as_str() {
            "{flags}" => self.flags.iter().map(|flag| self.fill(flag)).collect(),
            "{sources}" => self.sources.clone(),
            _ => vec![self.fill(word)],
        };
        let mut argv: Vec<String> = command.iter().flat_map(expand).collect();
        if let Some(name) = argv.first_mut().filter(|name| !name.contains('/')) {
            let absent = || Error::host(format!("`{name}` is not installed or not on PATH"));
            *name = find_on_path(name).ok_or_else(absent)?.display().to_string();
        }
        let mut env: Vec<_> = env
            .iter()
            .map(|(name, value)| (name.clone(), self.fill(value)))
            .collect();
        if let Some(toolchain) = self
            .toolchain
            .as_ref()
            .filter(|_| env.iter().all(|(name, _)| name != "PATH"))
        {
            env.push((
                "PATH".into(),
                format!("{}:{SYSTEM_PATH}", toolchain.bin().display()),
            ));
        }
        let readable = self
            .toolchain
            .iter()
            .flat_map(|toolchain| toolchain.readable.clone())
            .collect();
        Ok(Launch {
            argv,
            env,
            readable,
            writable: Vec::new(),
            limits,
        })
    }

    /// One pass, so that braces in a user's file name stay as they are.
    fn fill(&self, word: &str) -> String {
        let mut pieces = word.split('{');
        let start = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(start, |filled, piece| {
            match piece
                .split_once('}')
                .and_then(|(name, rest)| Some((self.value(name)?, rest)))
            {
                Some((value, rest)) => filled + &value + rest,
                None => filled + "{" + piece,
            }
        })
    }

    fn value(&self, name: &str) -> Option<String> {
        Some(match name {
            "tool" => self.toolchain.as_ref()?.tool.display().to_string(),
            "bin" => self.toolchain.as_ref()?.bin().display().to_string(),
            "dir" => self.folder.display().to_string(),
            "entry" => self.entry.clone(),
            "class" => self.class.clone(),
            "shared" => self.shared.clone(),
            "memory_mib" => self.memory.div_ceil(MIB).to_string(),
            "heap_mib" => (self.memory + self.allowance / 2).div_ceil(MIB).to_string(),
            // The JVM takes no more than 1 GiB.
            "stack_kib" => (self.memory.clamp(MIB, 1024 * MIB) / 1024).to_string(),
            _ => return None,
        })
    }
}

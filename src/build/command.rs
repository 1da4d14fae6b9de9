//! Fills in the placeholders of a language's commands, such as `{tool}` and `{sources}`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::compile::COMPILER_MEMORY;
use super::language::{LIBRARY_PATH_VARIABLE, Toolchain, find_on_path};
use super::staged::Staged;
use crate::model::command::CommandTools;
use crate::sandbox::{Launch, Limits, SYSTEM_PATH};
use crate::support::error::{Error, Result};
use crate::support::quantities::{KIB, MIB};

/// The JVM takes no more.
const LARGEST_STACK: u64 = 1024 * MIB;

/// What the placeholders stand for.
#[derive(Clone)]
pub struct Placeholders {
    toolchain: Option<Toolchain>,
    pub folder: PathBuf,
    pub flags: Vec<String>,
    pub sources: Vec<String>,
    entry: Option<String>,
    pub class: Option<String>,
    pub tools: CommandTools,
    pub shared_folder: Option<PathBuf>,
    pub precompiled_folder: Option<PathBuf>,
    pub memory_limit: u64,
    pub memory_allowance: u64,
    /// Where the command looks for shared libraries first.
    pub library_path: Vec<PathBuf>,
}

impl Placeholders {
    /// The values for a compiler that works in `folder`.
    pub fn new(staged: &Staged<'_>, folder: &Path) -> Self {
        Self {
            toolchain: staged.toolchain.clone(),
            folder: folder.to_owned(),
            flags: staged.flags.clone(),
            sources: staged
                .sources
                .iter()
                .map(|name| as_argument(name))
                .collect(),
            entry: staged.entry.as_deref().map(as_argument),
            class: None,
            tools: staged.tools.clone(),
            shared_folder: None,
            precompiled_folder: None,
            memory_limit: COMPILER_MEMORY,
            memory_allowance: 0,
            library_path: staged
                .toolchain
                .iter()
                .flat_map(|toolchain| toolchain.library_path.clone())
                .collect(),
        }
    }

    pub fn launch(
        &self,
        command: &[String],
        env: &BTreeMap<String, String>,
        limits: Limits,
    ) -> Result<Launch> {
        let readable = match &self.toolchain {
            Some(toolchain) => toolchain.readable.clone(),
            None => Vec::new(),
        };
        let mut launch = Launch {
            argv: self.fill_command(command)?,
            env: self.fill_env(env),
            readable,
            limits,
            ..Launch::default()
        };
        add_tools(&self.tools, &mut launch);
        Ok(launch)
    }

    fn fill_command(&self, command: &[String]) -> Result<Vec<String>> {
        let mut argv = Vec::new();
        for word in command {
            match word.as_str() {
                "{flags}" => argv.extend(self.flags.iter().map(|flag| self.fill(flag))),
                "{sources}" => argv.extend_from_slice(&self.sources),
                _ => argv.push(self.fill(word)),
            }
        }
        if let Some(program) = argv.first_mut()
            && !program.contains('/')
        {
            let Some(path) = find_on_path(program) else {
                let message = format!("`{program}` is not installed or not on PATH");
                return Err(Error::host(message));
            };
            *program = path.display().to_string();
        }
        Ok(argv)
    }

    fn fill_env(&self, env: &BTreeMap<String, String>) -> Vec<(String, String)> {
        let mut filled = Vec::new();
        for (name, value) in env {
            filled.push((name.clone(), self.fill(value)));
        }
        if let Some(toolchain) = &self.toolchain
            && !env.contains_key("PATH")
        {
            let path = format!("{}:{SYSTEM_PATH}", toolchain.bin().display());
            filled.push(("PATH".into(), path));
        }
        if !self.library_path.is_empty()
            && !env.contains_key(LIBRARY_PATH_VARIABLE)
            && let Ok(path) = std::env::join_paths(&self.library_path)
        {
            filled.push((
                LIBRARY_PATH_VARIABLE.into(),
                path.to_string_lossy().into_owned(),
            ));
        }
        filled
    }

    /// Makes one pass, so that braces in a user's file name stay as they are.
    fn fill(&self, word: &str) -> String {
        let mut pieces = word.split('{');
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            if let Some((name, rest)) = piece.split_once('}')
                && let Some(value) = self.value_of(name)
            {
                filled.push_str(&value);
                filled.push_str(rest);
            } else {
                filled.push('{');
                filled.push_str(piece);
            }
        }
        filled
    }

    fn value_of(&self, name: &str) -> Option<String> {
        let memory = self.memory_limit;
        let stack = memory.clamp(MIB, LARGEST_STACK);
        let value = match name {
            "tool" => self.toolchain.as_ref()?.tool.display().to_string(),
            "bin" => self.toolchain.as_ref()?.bin().display().to_string(),
            "runtime_bin" => {
                let folder = self.toolchain.as_ref()?.runtime_bin.as_ref()?;
                folder.display().to_string()
            }
            "brace" => "{".to_owned(),
            "dir" => self.folder.display().to_string(),
            "entry" => self.entry.clone().unwrap_or_default(),
            "class" => self.class.clone().unwrap_or_default(),
            "package" => {
                let entry = Path::new(self.entry.as_deref().unwrap_or_default());
                format!("./{}", entry.parent().unwrap_or(entry).display())
            }
            "shared" => self
                .shared_folder
                .clone()
                .unwrap_or_default()
                .display()
                .to_string(),
            "precompiled" => self.precompiled_folder.as_ref()?.display().to_string(),
            "memory_mib" => memory.div_ceil(MIB).to_string(),
            "heap_mib" => (memory + self.memory_allowance / 2)
                .div_ceil(MIB)
                .to_string(),
            "stack_kib" => (stack / KIB).to_string(),
            "half_stack_bytes" => (stack / 2).to_string(),
            _ => return None,
        };
        Some(value)
    }
}

/// Lets a run call these tools too. They come first on its PATH.
pub fn add_tools(tools: &CommandTools, launch: &mut Launch) {
    launch.readable.extend_from_slice(&tools.readable);
    for (name, value) in &tools.env {
        if launch.env.iter().all(|(given, _)| given != name) {
            launch.env.push((name.clone(), value.clone()));
        }
    }
    if tools.path.is_empty() {
        return;
    }
    let mut folders: Vec<String> = tools
        .path
        .iter()
        .map(|folder| folder.display().to_string())
        .collect();
    let given = launch.env.extract_if(.., |(name, _)| name == "PATH").last();
    folders.push(given.map_or(SYSTEM_PATH.to_owned(), |(_, path)| path));
    launch.env.push(("PATH".into(), folders.join(":")));
}

/// Keeps a file's name from being taken for an option.
fn as_argument(name: &str) -> String {
    if name.starts_with(['-', '@']) {
        format!("./{name}")
    } else {
        name.into()
    }
}

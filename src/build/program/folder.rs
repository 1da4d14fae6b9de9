//! What a run finds of its program in its working folder.
//!
//! That is the data files alone, or for a shell line a copy of all that was built.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::Path;
use std::time::SystemTime;

use super::Program;
use crate::build::analysis;
use crate::build::read::{self, Folders};
use crate::build::staged::Staged;
use crate::model::command::ShellCommand;
use crate::model::content::Content;
use crate::model::invocation::Invocation;
use crate::model::provided::Provided;
use crate::sandbox::Limits;
use crate::support::error::{Context, Result};
use crate::support::files::{self, Links};
use crate::support::text::shell_word;

/// The names of a build's files, by what they are for.
pub struct Contents {
    /// Sources and headers.
    pub code: Vec<String>,
    pub provided: BTreeSet<String>,
    data: Vec<DataFile>,
    folders: Folders,
}

struct DataFile {
    name: String,
    is_executable: bool,
    is_the_submission_s: bool,
}

impl Contents {
    pub fn of(staged: &Staged<'_>) -> Self {
        let of_the_problem = staged.data_files.iter().map(|name| (name, false));
        let own = staged.own_data_files.iter().map(|name| (name, true));
        let mut data = Vec::new();
        for (name, is_the_submission_s) in of_the_problem.chain(own) {
            if let Some(content) = staged.files.get(name) {
                data.push(DataFile {
                    name: name.clone(),
                    is_executable: content.starts_with(b"#!") || files::is_machine_code(content),
                    is_the_submission_s,
                });
            }
        }
        let is_code = |name: &&String| {
            let path = Path::new(name);
            let is_data = staged.own_data_files.contains(name) && !staged.sources.contains(name);
            analysis::is_header(path) || !is_data
        };
        Self {
            code: staged.files.keys().filter(is_code).cloned().collect(),
            provided: staged.provided.clone(),
            data,
            folders: staged.folders.clone(),
        }
    }
}

impl Program {
    pub fn has_data_file(&self, name: &str) -> bool {
        self.contents.data.iter().any(|file| file.name == name)
    }

    /// Whether `fill_folder` has anything to do.
    pub fn needs_files(&self, invocation: &Invocation) -> bool {
        !self.contents.data.is_empty() || self.command_for(invocation).is_some()
    }

    /// `folder` is empty, and the invocation's own files follow.
    pub fn fill_folder(
        &self,
        folder: &Path,
        invocation: &Invocation,
        limits: Limits,
    ) -> Result<()> {
        if let Some(command) = self.command_for(invocation) {
            self.copy_build(folder, invocation)?;
            self.add_launchers(folder, command, limits)?;
            let mut folders = self.contents.folders.clone();
            folders.retain(|name| {
                !is_in_the_way(name, invocation) && !is_to_be_written(name, invocation)
            });
            read::make_folders(&folders, folder);
            return Ok(());
        }
        for file in &self.contents.data {
            if is_in_the_way(&file.name, invocation)
                || (file.is_the_submission_s && could_mislead(&file.name, invocation))
            {
                continue;
            }
            let content = Content::of_file(self.placeholders.folder.join(&file.name)).verbatim();
            let provided = if file.is_executable {
                Provided::Executable(content)
            } else {
                Provided::File(content)
            };
            provided.save(&folder.join(&file.name))?;
        }
        Ok(())
    }

    fn command_for<'a>(&'a self, invocation: &'a Invocation) -> Option<&'a ShellCommand> {
        invocation.command.as_ref().or(self.start.as_ref())
    }

    /// All the copies are of one age, so that `make` finds nothing to build again.
    fn copy_build(&self, folder: &Path, invocation: &Invocation) -> Result<()> {
        let built = &self.placeholders.folder;
        let now = SystemTime::now();
        for path in files::descendants(built, Links::PassOver)? {
            let name = files::relative(&path, built);
            let is_stale =
                !self.contents.provided.contains(&name) && is_to_be_written(&name, invocation);
            if is_stale || is_in_the_way(&name, invocation) {
                continue;
            }
            let copy = folder.join(name);
            fs::create_dir_all(files::parent_of(&copy)).writing(&copy)?;
            fs::copy(&path, &copy).writing(&copy)?;
            File::open(&copy)
                .and_then(|file| file.set_modified(now))
                .writing(&copy)?;
        }
        Ok(())
    }

    /// Lets the line start the program as `./NAME`, in whatever language it is.
    fn add_launchers(&self, folder: &Path, command: &ShellCommand, limits: Limits) -> Result<()> {
        let built = &self.placeholders.folder;
        let mut names: Vec<&str> = command.program_names.iter().map(String::as_str).collect();
        names.extend(self.own_name());
        for name in names {
            let path = folder.join(name);
            let is_built = path.is_file() && built.join(name).is_file();
            if is_built && !self.wrapper.is_empty() && is_binary(&path)? {
                let program = built.join(name).display().to_string();
                write_launcher(&path, &[self.wrapper.clone(), vec![program]].concat())?;
            } else if path.exists() || self.run.is_empty() || !may_name_the_program(name) {
                continue;
            } else if self.is_one_executable() && self.wrapper.is_empty() {
                fs::copy(built.join("main"), &path).writing(&path)?;
            } else {
                write_launcher(&path, &self.launch_itself(limits)?.argv)?;
            }
        }
        Ok(())
    }
}

/// A script has an extension, and a slip in its name must not start the program.
fn may_name_the_program(name: &str) -> bool {
    name == "a.out" || !name.contains(['.', '/', '$'])
}

fn is_binary(path: &Path) -> Result<bool> {
    Ok(files::is_machine_code(
        &Content::of_file(path).verbatim().start(4)?,
    ))
}

fn write_launcher(path: &Path, argv: &[String]) -> Result<()> {
    let words: Vec<String> = argv.iter().map(|word| shell_word(word)).collect();
    files::write(
        path,
        format!("#!/bin/sh\nexec {} \"$@\"\n", words.join(" ")),
    )?;
    files::make_executable(path)
}

/// Whether the test has a file of this name, or one for which this would have to be a folder.
fn is_in_the_way(name: &str, invocation: &Invocation) -> bool {
    let path = Path::new(name);
    let is_input = invocation
        .input_file
        .iter()
        .any(|input| path.starts_with(input));
    is_input
        || invocation.files.iter().any(|(given, provided)| {
            let is_below_a_file = path.starts_with(given) && !matches!(provided, Provided::Folder);
            Path::new(given).starts_with(path) || is_below_a_file
        })
}

fn is_to_be_written(name: &str, invocation: &Invocation) -> bool {
    let mut outputs = invocation.creates.iter().chain(&invocation.output_file);
    outputs.any(|output| Path::new(name).starts_with(output))
}

/// An old output would be judged as the run's. And many programs read a test of their author's in
/// place of standard input, if they find one.
fn could_mislead(name: &str, invocation: &Invocation) -> bool {
    let lower_case = name.to_lowercase();
    let is_a_test = matches!(lower_case.as_str(), "input.txt" | "in.txt")
        || lower_case.ends_with(".in")
        || lower_case.ends_with(".inp");
    is_to_be_written(name, invocation) || (is_a_test && invocation.input.size() > 0)
}

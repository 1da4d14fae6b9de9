//! Where reports go. The paths are tried before the long run, and the files replaced atomically after it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::ui;
use crate::error::{Error, Result};
use crate::results::Report;
use crate::workspace::Workspace;
use crate::{files, report};

type Format = fn(&Report, &mut dyn Write) -> io::Result<()>;

/// For commands whose only report is JSON.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct JsonOutput {
    /// Write JSON to this file; - for standard output
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-", help_heading = "Reports")]
    pub json: Option<PathBuf>,
}

#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct Outputs {
    #[command(flatten)]
    json: JsonOutput,
}

impl JsonOutput {
    pub fn prepare(&self, workspace: &Workspace) -> Result<()> {
        prepare(self.json.as_deref().as_slice(), workspace)
    }

    pub fn write(&self, value: &impl Serialize) -> Result<()> {
        self.json.iter().try_for_each(|path| deliver(path, |out| report::json::write(value, out)))
    }

    pub fn is_on_stdout(&self) -> bool {
        self.json.as_deref().is_some_and(is_stdout)
    }
}

impl Outputs {
    fn wanted(&self) -> Vec<(&Path, Format)> {
        let formats: [(&Option<PathBuf>, Format); 1] = [(&self.json.json, |all, out| report::json::write(all, out))];
        formats.into_iter().filter_map(|(path, format)| Some((path.as_deref()?, format))).collect()
    }

    pub fn prepare(&self, workspace: &Workspace) -> Result<()> {
        prepare(&self.wanted().into_iter().map(|(path, _)| path).collect::<Vec<_>>(), workspace)
    }

    /// One that fails does not keep the others from being written.
    pub fn write(&self, report: &Report) -> Result<()> {
        let outcomes: Vec<_> =
            self.wanted().into_iter().map(|(path, format)| deliver(path, |out| format(report, out))).collect();
        outcomes.into_iter().collect()
    }
}

fn is_stdout(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new("/dev/stdout")
}

fn prepare(paths: &[&Path], workspace: &Workspace) -> Result<()> {
    for (index, path) in paths.iter().enumerate() {
        if paths[..index].contains(path) && *path != Path::new("/dev/null") {
            return Err(
                Error::input(format!("two reports are sent to `{}`", path.display())).help("give each its own file")
            );
        } else if is_stdout(path) {
            ui::reserve_stdout();
        } else if path.is_dir() || (path.exists() && workspace.config.languages.of_file(path).is_some()) {
            let error = Error::in_file(path, "a report cannot be written over a folder or a source file");
            return Err(error.help("the word after a report's option is its file; - means standard output"));
        } else if !path.exists() || path.is_file() {
            prepare_folder(files::parent_of(path))?;
        }
    }
    Ok(())
}

/// Makes sure that files can be written in `folder`, creating it if need be.
pub fn prepare_folder(folder: &Path) -> Result<()> {
    let tried = std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    let unusable =
        |cause| Error::input(format!("cannot write in {}: {cause}", folder.display())).help("choose another place");
    tried.map(drop).map_err(unusable)
}

pub fn deliver(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    if is_stdout(path) {
        ui::emit(write);
        return Ok(());
    }
    files::replace(path, write)
}

//! `export`: writes a problem, or all those of an assignment, in a form for others to use.
//!
//! It is written in a scratch folder and tried there. Only then does it go to its place.

mod handout;

use std::fs;
use std::io::{self, Cursor, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::course::Assignment;
use super::{Judge, Observer};
use crate::model::provided::Provided;
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};
use crate::support::files;

#[derive(Debug, Clone, Copy)]
pub enum ExportFormat {
    /// The public tests, for students to try their work on.
    Handout,
}

pub struct ExportRequest<'a> {
    pub assignment: &'a Assignment,
    pub format: ExportFormat,
    /// A folder, or a file whose name ends in `.zip`.
    pub out: &'a Path,
}

impl Judge {
    /// Gives the paths of the files in what it has written.
    pub(crate) fn export(
        &self,
        request: &ExportRequest<'_>,
        observer: &dyn Observer,
        cancel: &Cancel,
    ) -> Result<Vec<String>> {
        let out = request.out;
        refuse_to_overwrite(out)?;
        let (host, plans) =
            self.start_on(request.assignment, self.sandbox_mode(), observer, cancel)?;
        let draft = host.scratch.folder()?;
        match request.format {
            ExportFormat::Handout => {
                self.write_handout(&request.assignment.name, &plans, &host, &draft, observer)?;
            }
        }

        let written = Provided::below(&draft)?;
        if files::is_named_like_a_zip(out) {
            files::replace(out, |file| write_zip(&draft, &files::stem_of(out), file))?;
        } else {
            for (name, item) in &written {
                item.save(&out.join(name))?;
            }
        }
        let only_files = written
            .into_iter()
            .filter(|(_, item)| item.content().is_some());
        Ok(only_files.map(|(name, _)| name).collect())
    }
}

/// What an earlier export has left, such as a test that is now hidden, must not go out again.
fn refuse_to_overwrite(out: &Path) -> Result<()> {
    let is_free = match fs::read_dir(out) {
        Ok(mut entries) => entries.next().is_none(),
        Err(_) => !out.exists(),
    };
    if is_free {
        return Ok(());
    }
    Err(Error::in_file(out, "already exists").with_help("remove it, or give --out another name"))
}

/// Everything lies in one folder of the zip, which is called `top`.
fn write_zip(folder: &Path, top: &str, out: &mut dyn Write) -> io::Result<()> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for path in files::whole_tree(folder).map_err(io::Error::other)? {
        let name = format!("{top}/{}", files::relative(&path, folder));
        let mode = path.metadata()?.permissions().mode();
        let options = SimpleFileOptions::default().unix_permissions(mode);
        if path.is_dir() {
            zip.add_directory(name, options)?;
        } else {
            zip.start_file(name, options)?;
            io::copy(&mut fs::File::open(&path)?, &mut zip)?;
        }
    }
    out.write_all(zip.finish()?.get_ref())
}

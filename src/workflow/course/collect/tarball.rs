//! Reads a student's `.tar.gz` or `.tar`, which stands for a folder of its name as a zip does.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use super::sent_file::{SentFile, Storage};
use super::{Collector, MOST_ZIP_ENTRIES, joined};
use crate::support::archive::LONGEST_PATH;
use crate::support::error::{Context, Error, Result};
use crate::support::files;
use crate::support::quantities::{MIB, Size};
use crate::support::text;

const ENDINGS: [&str; 3] = [".tar.gz", ".tgz", ".tar"];
const GZIP_START: [u8; 2] = [0x1f, 0x8b];
/// Even what is passed over has to be unpacked, to get past it.
pub const MOST_UNPACKED: Size = Size(256 * MIB);

/// The name without its ending, if it is a tarball's.
pub fn without_tarball_ending(name: &str) -> Option<&str> {
    ENDINGS.iter().find_map(|ending| {
        let (folder, rest) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        rest.eq_ignore_ascii_case(ending).then_some(folder)
    })
}

impl Collector<'_> {
    pub(super) fn add_contents_of_tarball(
        &mut self,
        path: &Path,
        folder: &str,
        depth: usize,
    ) -> Result<()> {
        let mut stream = open(path)?.take(self.unpacked_bytes_left);
        let outcome = self.add_entries(&mut stream, path, folder, depth);
        self.unpacked_bytes_left = self.unpacked_bytes_left.min(stream.limit());
        if stream.limit() == 0 {
            return Err(Error::in_file(
                path,
                format!("unpacks to more than the limit of {MOST_UNPACKED}"),
            ));
        }
        outcome
    }

    fn add_entries(
        &mut self,
        stream: impl Read,
        path: &Path,
        folder: &str,
        depth: usize,
    ) -> Result<()> {
        let damaged =
            |cause: io::Error| Error::in_file(path, format!("not a readable archive ({cause})"));
        let mut archive = tar::Archive::new(stream);
        for (count, entry) in archive.entries().map_err(damaged)?.enumerate() {
            self.cancel.check()?;
            if count == MOST_ZIP_ENTRIES {
                return Err(Error::in_file(
                    path,
                    format!("has more than {MOST_ZIP_ENTRIES} entries"),
                ));
            }
            let mut entry = entry.map_err(damaged)?;
            let kind = entry.header().entry_type();
            if kind.is_pax_global_extensions() {
                continue;
            }
            let stored_name = text::decode(&entry.path_bytes()).text.into_owned();
            let inner = files::inner_path(&stored_name);
            let Some(inner) = inner.filter(|_| stored_name.len() <= LONGEST_PATH) else {
                self.pass_over(&stored_name, "leads outside its archive")?;
                continue;
            };
            let name = joined(folder, &inner.display().to_string());
            self.add_folder_of(&name, kind.is_dir());
            if kind.is_dir() || inner.ancestors().any(files::is_clutter) {
                continue;
            }
            if !kind.is_file() {
                self.pass_over(&name, "is a link or a special file")?;
                continue;
            }
            self.add_file(SentFile {
                name: &name,
                size: entry.size(),
                depth,
                storage: Storage::Stream(&mut entry),
            })?;
        }
        Ok(())
    }
}

/// Students give either ending to either kind.
fn open(path: &Path) -> Result<Box<dyn Read>> {
    let mut start = [0; GZIP_START.len()];
    let is_compressed = File::open(path)
        .reading(path)?
        .read_exact(&mut start)
        .is_ok()
        && start == GZIP_START;
    let file = BufReader::new(File::open(path).reading(path)?);
    Ok(if is_compressed {
        Box::new(MultiGzDecoder::new(file))
    } else {
        Box::new(file)
    })
}

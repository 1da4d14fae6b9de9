//! One file of a student's, on disk or in an archive, and the quotas on reading such files.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::support::archive::{Archive, ZipEntry};
use crate::support::error::{Context, Error, Result};
use crate::support::files;
use crate::support::quantities::Size;
use crate::support::text::listed;

/// A file that has been listed, but not read yet.
pub struct SentFile<'a> {
    pub name: &'a str,
    pub size: u64,
    /// How many of the student's archives it lies in.
    pub depth: usize,
    pub storage: Storage<'a>,
}

pub enum Storage<'a> {
    Disk(&'a Path),
    Zip(&'a mut Archive, &'a ZipEntry),
    /// It can be read only once.
    Stream(&'a mut dyn Read),
}

impl SentFile<'_> {
    pub fn extension(&self) -> String {
        files::extension_of(Path::new(self.name)).to_lowercase()
    }

    /// Each depth has one place in `scratch`, so a file never overwrites an archive that it lies in.
    pub fn put_on_disk(&mut self, scratch: &Path) -> Result<PathBuf> {
        match &mut self.storage {
            Storage::Disk(path) => Ok(path.to_path_buf()),
            Storage::Zip(zip, entry) => {
                let path = scratch.join(self.depth.to_string());
                zip.unpack_entry(entry, &path)?;
                Ok(path)
            }
            Storage::Stream(stream) => {
                let path = scratch.join(self.depth.to_string());
                let mut content = Vec::new();
                stream
                    .read_to_end(&mut content)
                    .reading(Path::new(self.name))?;
                if content.len() as u64 != self.size {
                    return Err(Error::in_file(
                        Path::new(self.name),
                        "is cut short in its archive",
                    ));
                }
                files::write(&path, content)?;
                Ok(path)
            }
        }
    }

    /// Reads no more than the size that was counted against a quota.
    pub fn read(&mut self, scratch: &Path) -> Result<Vec<u8>> {
        let path = self.put_on_disk(scratch)?;
        let file = File::open(&path).reading(&path)?;
        let mut content = Vec::new();
        file.take(self.size)
            .read_to_end(&mut content)
            .reading(&path)?;
        Ok(content)
    }
}

/// How many bytes of one sort may be read for one student.
pub struct Quota {
    sort: &'static str,
    limit: Size,
    spent: u64,
}

impl Quota {
    pub fn new(sort: &'static str, limit: Size) -> Self {
        Self {
            sort,
            limit,
            spent: 0,
        }
    }

    pub fn spend(&mut self, file: &SentFile<'_>) -> Result<()> {
        if file.size <= self.limit.0 - self.spent {
            self.spent += file.size;
            return Ok(());
        }
        Err(Error::input(format!(
            "{} takes the student's {} over the limit of {}",
            listed([file.name]),
            self.sort,
            self.limit
        )))
    }
}

//! Unpacks zip files from strangers: bounded in size and entries, and never outside the given
//! folder.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use zip::ZipArchive;
use zip::result::ZipResult;

use crate::support::cancel::Cancel;
use crate::support::error::{Context, Error, Result};
use crate::support::quantities::{MIB, Size};
use crate::support::{files, text};

/// In bytes. No file can have a longer path, and no link can lead to one.
pub const LONGEST_PATH: usize = 4095;
/// The zip crate holds the whole list of entries in memory, at several times its size.
const LARGEST_LISTING: Size = Size(24 * MIB);

/// The most that a zip may hold.
#[derive(Debug, Clone, Copy)]
pub struct Budget {
    pub bytes: u64,
    pub entries: usize,
}

pub struct Archive {
    path: PathBuf,
    zip: ZipArchive<BufReader<File>>,
    cancel: Cancel,
    pub entries: Vec<ZipEntry>,
    /// The encoding that was taken for names that are not in UTF-8, if there are any.
    pub legacy_encoding: Option<&'static str>,
}

#[derive(Debug, Clone)]
pub struct ZipEntry {
    index: usize,
    /// As stored, with `/` between its parts. It may be hostile: see `safe_path`.
    pub name: String,
    /// What the archive claims. Unpacking stops if there is more.
    pub size: u64,
    pub is_link: bool,
    pub is_folder: bool,
    is_executable: bool,
}

/// A link that was unpacked as a plain file, which holds the path that it leads to.
struct UnpackedLink<'a> {
    entry: &'a ZipEntry,
    path: PathBuf,
}

/// A reader that fails once it has given so many bytes, from wherever in the file.
struct Rationed<R> {
    reader: R,
    bytes_left: u64,
}

impl<R: Read> Read for Rationed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.bytes_left == 0 {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let amount = self.reader.read(buffer)?;
        self.bytes_left = self.bytes_left.saturating_sub(amount as u64);
        Ok(amount)
    }
}

impl<R: Seek> Seek for Rationed<R> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.reader.seek(position)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.reader.stream_position()
    }
}

impl ZipEntry {
    pub fn has_overlong_name(&self) -> bool {
        self.name.len() > LONGEST_PATH
    }

    /// The entry's place below the folder it is unpacked into, unless it points outside.
    pub fn safe_path(&self) -> Option<PathBuf> {
        files::inner_path(&self.name)
    }
}

pub fn is_zip(path: &Path) -> bool {
    let extension = files::extension_of(path).to_lowercase();
    matches!(extension.as_str(), "zip" | "kpp") && path.is_file()
}

impl Archive {
    /// Lists a zip, and refuses one with more than `most_entries`.
    pub fn open(path: &Path, most_entries: usize, cancel: &Cancel) -> Result<Self> {
        let mut file = BufReader::new(File::open(path).reading(path)?);
        let size = file.get_ref().metadata().reading(path)?.len();
        if size > LARGEST_LISTING.0 && has_overlong_listing(&mut file) {
            let message = format!("its list of entries is over the limit of {LARGEST_LISTING}");
            return Err(over_budget(path, message));
        }
        let zip = ZipArchive::new(file).map_err(|cause| damaged(path, cause))?;
        if zip.len() > most_entries {
            let message = format!("has {} entries; the limit is {most_entries}", zip.len());
            return Err(over_budget(path, message));
        }
        let raw_names = raw_names(&zip).map_err(|cause| damaged(path, cause))?;
        let decoded = text::decode_names(&raw_names);
        let entries = list_entries(&zip, decoded.names).map_err(|cause| damaged(path, cause))?;
        Ok(Self {
            path: path.to_owned(),
            zip,
            cancel: cancel.clone(),
            entries,
            legacy_encoding: decoded.legacy_encoding,
        })
    }

    /// Writes one entry's content to `target` as a plain file, whatever kind of entry it is.
    pub fn unpack_entry(&mut self, entry: &ZipEntry, target: &Path) -> Result<()> {
        self.cancel.check()?;
        let path = &self.path;
        let content = self
            .zip
            .by_index(entry.index)
            .map_err(|cause| damaged(path, cause))?;
        // One byte more is enough to show that the size is false.
        let bounded = content.take(entry.size.saturating_add(1));
        let name = &entry.name;
        match write_file(target, bounded) {
            Ok(written) if written == entry.size => Ok(()),
            Ok(_) => Err(damaged(path, format!("`{name}` is not the size it claims"))),
            Err(cause) if is_disk_full(&cause) => Err(cause).writing(target),
            Err(cause) => Err(damaged(path, format!("`{name}`: {cause}"))),
        }
    }

    /// At most `length` bytes of one entry.
    pub fn start_of(&mut self, entry: &ZipEntry, length: u64) -> Result<Vec<u8>> {
        let path = &self.path;
        let content = self
            .zip
            .by_index(entry.index)
            .map_err(|cause| damaged(path, cause))?;
        let mut start = Vec::new();
        content.take(length).read_to_end(&mut start).reading(path)?;
        Ok(start)
    }

    /// Unpacks a whole zip. Links are kept only if they lead to something inside it.
    pub fn unpack(path: &Path, folder: &Path, budget: Budget, cancel: &Cancel) -> Result<()> {
        let mut archive = Self::open(path, budget.entries, cancel)?;
        let entries = std::mem::take(&mut archive.entries);
        let sizes = entries.iter().map(|entry| entry.size);
        if sizes.fold(0, u64::saturating_add) > budget.bytes {
            let message = format!("unpacks to more than the limit of {}", Size(budget.bytes));
            return Err(over_budget(path, message));
        }
        let mut links = Vec::new();
        for entry in &entries {
            if entry.has_overlong_name() {
                let message = format!(
                    "the name `{}` is over the limit of {LONGEST_PATH} bytes",
                    entry.name
                );
                return Err(Error::in_file(path, message).with_help("pack it again without that"));
            }
            let Some(below_folder) = entry.safe_path() else {
                // Some archivers list the root as `/`.
                if entry.is_folder {
                    continue;
                }
                return Err(archive.leads_outside(entry));
            };
            let path = folder.join(below_folder);
            if entry.is_folder {
                fs::create_dir_all(&path).map_err(|cause| damaged(&archive.path, cause))?;
                continue;
            }
            archive.unpack_entry(entry, &path)?;
            if entry.is_link {
                links.push(UnpackedLink { entry, path });
            } else if entry.is_executable {
                files::make_executable(&path)?;
            }
        }
        // Links come last, in place of plain files, so that nothing is ever written through one.
        archive.make_links(&links)?;
        archive.check_links_stay_inside(&links, folder)
    }

    /// Reads every destination before it makes a link, so that nothing is read through one either.
    fn make_links(&self, links: &[UnpackedLink<'_>]) -> Result<()> {
        let mut destinations = Vec::new();
        for link in links {
            let Some(destination) = link.destination() else {
                return Err(self.leads_outside(link.entry));
            };
            destinations.push(destination);
        }
        for (link, destination) in links.iter().zip(destinations) {
            fs::remove_file(&link.path).map_err(|cause| damaged(&self.path, cause))?;
            symlink(destination, &link.path).map_err(|cause| damaged(&self.path, cause))?;
        }
        Ok(())
    }

    fn check_links_stay_inside(&self, links: &[UnpackedLink<'_>], folder: &Path) -> Result<()> {
        let root = fs::canonicalize(folder).reading(folder)?;
        for link in links {
            let is_inside = fs::canonicalize(&link.path).is_ok_and(|real| real.starts_with(&root));
            if !is_inside {
                return Err(self.leads_outside(link.entry));
            }
        }
        Ok(())
    }

    fn leads_outside(&self, entry: &ZipEntry) -> Error {
        let message = format!("the entry `{}` leads outside the zip", entry.name);
        Error::in_file(&self.path, message)
    }
}

impl UnpackedLink<'_> {
    fn destination(&self) -> Option<String> {
        if self.entry.size > LONGEST_PATH as u64 {
            return None;
        }
        fs::read_to_string(&self.path).ok()
    }
}

/// The zip crate has no limit of its own, and does not tell the size of a list before reading it.
fn has_overlong_listing(file: &mut BufReader<File>) -> bool {
    let mut rationed = Rationed {
        reader: file,
        bytes_left: LARGEST_LISTING.0,
    };
    ZipArchive::new(&mut rationed).is_err() && rationed.bytes_left == 0
}

fn raw_names(zip: &ZipArchive<BufReader<File>>) -> ZipResult<Vec<Vec<u8>>> {
    let mut raw_names = Vec::new();
    for index in 0..zip.len() {
        raw_names.push(zip.by_index_data(index)?.name_raw().to_vec());
    }
    Ok(raw_names)
}

fn list_entries(zip: &ZipArchive<BufReader<File>>, names: Vec<String>) -> ZipResult<Vec<ZipEntry>> {
    let mut entries = Vec::new();
    for (index, name) in names.into_iter().enumerate() {
        let stored = zip.by_index_data(index)?;
        // Backslashes are sought only in decoded text: in GBK or Shift JIS that byte may end a
        // letter.
        let name = name.replace('\\', "/");
        entries.push(ZipEntry {
            index,
            size: stored.size(),
            is_link: stored.is_symlink(),
            is_folder: name.ends_with('/'),
            is_executable: stored.unix_mode().is_some_and(files::is_executable_mode),
            name,
        });
    }
    Ok(entries)
}

/// Writes a file and the folders above it, and gives its size.
fn write_file(path: &Path, mut content: impl Read) -> io::Result<u64> {
    fs::create_dir_all(files::parent_of(path))?;
    let mut file = File::create(path)?;
    io::copy(&mut content, &mut file)
}

fn is_disk_full(error: &io::Error) -> bool {
    use io::ErrorKind::{QuotaExceeded, StorageFull};
    matches!(error.kind(), StorageFull | QuotaExceeded)
}

fn over_budget(path: &Path, message: String) -> Error {
    Error::in_file(path, message).with_help("unpack it yourself and give the folder")
}

fn damaged(path: &Path, cause: impl Display) -> Error {
    Error::in_file(path, format!("not a readable zip ({cause})"))
        .with_help("download or pack it again")
}

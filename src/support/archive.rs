//! Unpacks zip files from strangers: bounded in size and entries, and never outside the given folder.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use zip::ZipArchive;

use crate::support::cancel::Cancel;
use crate::support::error::{Context, Error, Result};
use crate::support::files;
use crate::support::quantities::Size;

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
}

impl ZipEntry {
    /// The entry's place below the folder it is unpacked into, unless it points outside.
    pub fn safe_path(&self) -> Option<PathBuf> {
        let parts = Path::new(&self.name)
            .components()
            .filter(|part| *part != Component::CurDir);
        let path: PathBuf = parts.collect();
        let inside = path
            .components()
            .all(|part| matches!(part, Component::Normal(_)));
        (inside && !self.name.contains('\0')).then_some(path)
    }
}

pub fn is_zip(path: &Path) -> bool {
    path.is_file()
        && matches!(
            files::extension_of(path).to_lowercase().as_str(),
            "zip" | "kpp"
        )
}

impl Archive {
    /// Lists a zip, and refuses one with more than `most_entries`.
    pub fn open(path: &Path, most_entries: usize, cancel: &Cancel) -> Result<Self> {
        let file = BufReader::new(File::open(path).reading(path)?);
        let zip = ZipArchive::new(file).map_err(|cause| damaged(path, cause))?;
        if zip.len() > most_entries {
            let error = Error::in_file(
                path,
                format!("has {} entries; the limit is {most_entries}", zip.len()),
            );
            return Err(error.with_help("unpack it yourself and give the folder"));
        }
        let entry = |index| {
            let stored = zip.by_index_data(index)?;
            // Many tools write UTF-8 without saying so; the crate then takes it for CP437.
            let name = std::str::from_utf8(stored.name_raw())
                .map(Into::into)
                .or_else(|_| stored.name())?;
            let (size, is_link, is_folder) = (stored.size(), stored.is_symlink(), stored.is_dir());
            zip::result::ZipResult::Ok(ZipEntry {
                index,
                name: name.replace('\\', "/"),
                size,
                is_link,
                is_folder,
            })
        };
        let entries = (0..zip.len())
            .map(entry)
            .collect::<Result<_, _>>()
            .map_err(|cause| damaged(path, cause))?;
        Ok(Self {
            path: path.to_owned(),
            zip,
            cancel: cancel.clone(),
            entries,
        })
    }

    /// Writes one entry's content to `target` as a plain file, whatever kind of entry it is.
    pub fn unpack_entry(&mut self, entry: &ZipEntry, target: &Path) -> Result<()> {
        self.cancel.check()?;
        let created =
            fs::create_dir_all(files::parent_of(target)).and_then(|()| File::create(target));
        let mut content = self
            .zip
            .by_index(entry.index)
            .map_err(|cause| damaged(&self.path, cause))?;
        match created
            .and_then(|mut file| io::copy(&mut content.by_ref().take(entry.size + 1), &mut file))
        {
            Ok(written) if written == entry.size => Ok(()),
            Ok(_) => Err(damaged(
                &self.path,
                format!("`{}` is not the size it claims", entry.name),
            )),
            Err(cause)
                if matches!(
                    cause.kind(),
                    io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded
                ) =>
            {
                Err(cause).writing(target)
            }
            Err(cause) => Err(damaged(&self.path, format!("`{}`: {cause}", entry.name))),
        }
    }

    /// Unpacks a whole zip. Links are kept only if they lead to something inside it.
    pub fn unpack(path: &Path, folder: &Path, budget: Budget, cancel: &Cancel) -> Result<()> {
        let mut archive = Self::open(path, budget.entries, cancel)?;
        let entries = std::mem::take(&mut archive.entries);
        if entries
            .iter()
            .fold(0u64, |total, entry| total.saturating_add(entry.size))
            > budget.bytes
        {
            let error = Error::in_file(
                path,
                format!("unpacks to more than the limit of {}", Size(budget.bytes)),
            );
            return Err(error.with_help("unpack it yourself and give the folder"));
        }
        let outside = |entry: &ZipEntry| {
            Error::in_file(
                path,
                format!("the entry `{}` leads outside the zip", entry.name),
            )
        };
        let mut links = Vec::new();
        for entry in entries.iter().filter(|entry| !entry.is_folder) {
            let target = folder.join(entry.safe_path().ok_or_else(|| outside(entry))?);
            archive.unpack_entry(entry, &target)?;
            if entry.is_link {
                links.push((entry, target));
            }
        }
        // Links come last, in place of plain files, so that nothing is ever written through one.
        let mut leads = Vec::new();
        for (entry, link) in &links {
            leads.push(
                fs::read_to_string(link)
                    .ok()
                    .filter(|_| entry.size < 4096)
                    .ok_or_else(|| outside(entry))?,
            );
        }
        for ((_, link), leads_to) in links.iter().zip(leads) {
            let made =
                fs::remove_file(link).and_then(|()| std::os::unix::fs::symlink(leads_to, link));
            made.map_err(|cause| damaged(path, cause))?;
        }
        let root = fs::canonicalize(folder).reading(folder)?;
        let strays = links
            .iter()
            .find(|(_, link)| !fs::canonicalize(link).is_ok_and(|real| real.starts_with(&root)));
        strays.map_or(Ok(()), |(entry, _)| Err(outside(entry)))
    }
}

fn damaged(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::in_file(path, format!("not a readable zip ({cause})"))
        .with_help("download or pack it again")
}

//! An input, an answer or an output, wherever its bytes are kept.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::support::digest;
use crate::support::error::{Context, Result};
use crate::support::files;
use crate::support::spool::Spool;
use crate::support::text::Clean;

/// A snapshot keeps content of up to this size in memory.
const SMALL: u64 = 4096;
/// So much of a file's start shows how it was saved.
const TELLING_START: u64 = 64 * 1024;

/// Cheap to clone. It reads as clean text, with no BOM and with LF line ends, unless it is
/// [`verbatim`](Self::verbatim).
#[derive(Debug, Clone)]
pub struct Content {
    medium: Medium,
    is_verbatim: bool,
}

#[derive(Debug, Clone)]
enum Medium {
    File(PathBuf),
    Memory(Arc<[u8]>),
    Spool(Arc<Spool>),
}

impl Content {
    pub fn empty() -> Self {
        Self::of_bytes([])
    }

    pub fn of_file(path: impl Into<PathBuf>) -> Self {
        Self::stored_in(Medium::File(path.into()))
    }

    pub fn of_bytes(bytes: impl Into<Arc<[u8]>>) -> Self {
        Self::stored_in(Medium::Memory(bytes.into()))
    }

    pub fn of_spool(spool: impl Into<Arc<Spool>>) -> Self {
        Self::stored_in(Medium::Spool(spool.into()))
    }

    fn stored_in(medium: Medium) -> Self {
        Self {
            medium,
            is_verbatim: false,
        }
    }

    /// The same content, read byte for byte.
    pub fn verbatim(self) -> Self {
        Self {
            is_verbatim: true,
            ..self
        }
    }

    pub fn verbatim_if(self, condition: bool) -> Self {
        if condition { self.verbatim() } else { self }
    }

    pub fn is_verbatim(&self) -> bool {
        self.is_verbatim
    }

    /// The same content, safe from edits to its file. A large one is copied to `path`.
    pub fn snapshot(&self, path: impl FnOnce() -> PathBuf) -> Result<Self> {
        let Medium::File(original) = &self.medium else {
            return Ok(self.clone());
        };
        let medium = if self.size() <= SMALL {
            Medium::Memory(fs::read(original).reading(original)?.into())
        } else {
            let copy = path();
            self.clone().verbatim().save(&copy)?;
            Medium::File(copy)
        };
        Ok(Self { medium, ..*self })
    }

    /// Whether it reads differently from how it is stored, going by its start and its end.
    pub fn is_tidied(&self) -> Result<bool> {
        if self.is_verbatim {
            return Ok(false);
        }
        let mut sample = self.clone().verbatim().start(TELLING_START)?;
        if let Medium::File(path) = &self.medium
            && sample.len() as u64 == TELLING_START
        {
            let mut last_byte = [0];
            let file = File::open(path).reading(path)?;
            file.read_exact_at(&mut last_byte, self.size().saturating_sub(1))
                .reading(path)?;
            sample.extend(last_byte);
        }
        Ok(Self::of_bytes(&sample[..]).bytes()? != sample)
    }

    pub fn reader(&self) -> Result<Box<dyn BufRead + '_>> {
        let raw: Box<dyn Read> = match &self.medium {
            Medium::File(path) => Box::new(File::open(path).reading(path)?),
            Medium::Memory(bytes) => Box::new(&bytes[..]),
            Medium::Spool(spool) => Box::new(spool.reader()),
        };
        if self.is_verbatim {
            Ok(Box::new(BufReader::with_capacity(
                self.size().clamp(1, 1 << 16) as usize,
                raw,
            )))
        } else {
            Ok(Box::new(Clean::new(raw)))
        }
    }

    pub fn bytes(&self) -> Result<Vec<u8>> {
        self.start(u64::MAX)
    }

    /// The first `most` bytes.
    pub fn start(&self, most: u64) -> Result<Vec<u8>> {
        // One more, for the final newline that cleaning may add.
        let mut bytes = Vec::with_capacity(self.size().min(most) as usize + 1);
        self.reader()?
            .take(most)
            .read_to_end(&mut bytes)
            .reading(self.name())?;
        Ok(bytes)
    }

    /// The size as stored, before any cleaning.
    pub fn size(&self) -> u64 {
        match &self.medium {
            Medium::File(path) => path.metadata().map_or(0, |metadata| metadata.len()),
            Medium::Memory(bytes) => bytes.len() as u64,
            Medium::Spool(spool) => spool.size(),
        }
    }

    pub fn sha256(&self) -> Result<String> {
        digest::sha256(self.reader()?).reading(self.name())
    }

    /// Writes it to a file, making the folders above that.
    pub fn save(&self, path: &Path) -> Result<()> {
        // Creating the file would empty it before it is read.
        if matches!(&self.medium, Medium::File(own) if files::is_same_file(own, path)) {
            return Ok(());
        }
        let mut reader = self.reader()?;
        fs::create_dir_all(files::parent_of(path)).writing(path)?;
        let mut file = File::create(path).writing(path)?;
        // `io::copy` would cut the reader's chunks into far smaller ones.
        loop {
            let chunk = reader.fill_buf().reading(self.name())?;
            if chunk.is_empty() {
                return Ok(());
            }
            file.write_all(chunk).writing(path)?;
            let length = chunk.len();
            reader.consume(length);
        }
    }

    /// What to call it in an error.
    fn name(&self) -> &Path {
        match &self.medium {
            Medium::File(path) => path,
            Medium::Memory(_) | Medium::Spool(_) => Path::new("a generated test"),
        }
    }
}

impl Default for Content {
    fn default() -> Self {
        Self::empty()
    }
}

//! A file with no name, for a run's standard streams.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::FileExt;

use crate::support::error::{Context, Result};

const LARGEST_BUFFER: u64 = 64 * 1024;

/// Programs can seek, map and reopen it like any file, yet it tells them nothing of where tests
/// lie.
#[derive(Debug)]
pub struct Spool(File);

impl Spool {
    pub fn empty() -> Result<Self> {
        #[cfg(target_os = "linux")]
        if let Ok(memory) = rustix::fs::memfd_create("stream", rustix::fs::MemfdFlags::CLOEXEC) {
            return Ok(Self(memory.into()));
        }
        let file = tempfile::tempfile().trying_to("create a temporary file")?;
        Ok(Self(file))
    }

    pub fn holding(content: impl BufRead) -> Result<Self> {
        Self::empty()?.filled_with(content)
    }

    /// Leaves the file's offset at the start, where a program will begin to read.
    pub fn filled_with(self, mut content: impl BufRead) -> Result<Self> {
        let Self(file) = self;
        let mut offset = 0;
        loop {
            let chunk = content.fill_buf().trying_to("read a program's input")?;
            if chunk.is_empty() {
                return Ok(Self(file));
            }
            file.write_all_at(chunk, offset)
                .trying_to("store a program's input")?;
            let length = chunk.len();
            offset += length as u64;
            content.consume(length);
        }
    }

    pub fn from_file(file: File) -> Self {
        Self(file)
    }

    pub fn size(&self) -> u64 {
        self.0.metadata().map_or(0, |metadata| metadata.len())
    }

    /// Whether no program has moved the shared offset.
    pub fn is_at_start(&self) -> bool {
        rustix::fs::tell(&self.0) == Ok(0)
    }

    /// Reads from the start, wherever a program left the shared offset.
    pub fn reader(&self) -> BufReader<impl Read + '_> {
        let size = self.size();
        // Knowing its end saves a call that finds nothing, on each of a tiny test's streams.
        BufReader::with_capacity(
            size.clamp(1, LARGEST_BUFFER) as usize,
            self.reader_at(0).take(size),
        )
    }

    /// The first `most` bytes.
    pub fn start(&self, most: u64) -> Vec<u8> {
        self.read(0, most)
    }

    /// The last `most` bytes.
    pub fn end(&self, most: u64) -> Vec<u8> {
        self.read(self.size().saturating_sub(most), most)
    }

    /// Gives as much as could be read.
    fn read(&self, offset: u64, most: u64) -> Vec<u8> {
        let mut bytes = Vec::new();
        let _ = self.reader_at(offset).take(most).read_to_end(&mut bytes);
        bytes
    }

    fn reader_at(&self, offset: u64) -> PositionedReader<'_> {
        PositionedReader {
            file: &self.0,
            offset,
        }
    }
}

impl AsFd for Spool {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

/// Keeps an offset of its own, and leaves the file's alone.
struct PositionedReader<'a> {
    file: &'a File,
    offset: u64,
}

impl Read for PositionedReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let amount = self.file.read_at(buffer, self.offset)?;
        self.offset += amount as u64;
        Ok(amount)
    }
}

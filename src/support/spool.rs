//! A file with no name, for a run's standard streams.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::FileExt;

use crate::support::error::{Context, Result};

/// Programs can seek, map and reopen it like any file, yet it tells them nothing of where tests lie.
#[derive(Debug)]
pub struct Spool(File);

impl Spool {
    pub fn empty() -> Result<Self> {
        #[cfg(target_os = "linux")]
        if let Ok(memory) = rustix::fs::memfd_create("stream", rustix::fs::MemfdFlags::CLOEXEC) {
            return Ok(Self(memory.into()));
        }
        tempfile::tempfile()
            .map(Self)
            .trying_to("create a temporary file")
    }

    pub fn holding(mut content: impl BufRead) -> Result<Self> {
        let spool = Self::empty()?;
        let mut offset = 0;
        while let chunk @ [_, ..] = content.fill_buf().trying_to("read a program's input")? {
            spool
                .0
                .write_all_at(chunk, offset)
                .trying_to("store a program's input")?;
            let length = chunk.len();
            offset += length as u64;
            content.consume(length);
        }
        Ok(spool)
    }

    pub fn from_file(file: File) -> Self {
        Self(file)
    }

    pub fn size(&self) -> u64 {
        self.0.metadata().map_or(0, |metadata| metadata.len())
    }

    /// Reads from the start, wherever a program left the shared offset.
    pub fn reader(&self) -> BufReader<impl Read + '_> {
        BufReader::with_capacity(
            self.size().clamp(1, 1 << 16) as usize,
            Positioned {
                file: &self.0,
                offset: 0,
            },
        )
    }

    pub fn start(&self, most: u64) -> Vec<u8> {
        self.read(0, most)
    }

    pub fn end(&self, most: u64) -> Vec<u8> {
        self.read(self.size().saturating_sub(most), most)
    }

    fn read(&self, offset: u64, most: u64) -> Vec<u8> {
        let mut bytes = Vec::new();
        let _ = Positioned {
            file: &self.0,
            offset,
        }
        .take(most)
        .read_to_end(&mut bytes);
        bytes
    }
}

impl AsFd for Spool {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

struct Positioned<'a> {
    file: &'a File,
    offset: u64,
}

impl Read for Positioned<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let amount = self.file.read_at(buffer, self.offset)?;
        self.offset += amount as u64;
        Ok(amount)
    }
}

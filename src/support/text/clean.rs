//! Gives the text of a file without the marks of the editor that saved it.

use std::io::{self, BufRead, Chain, Cursor, Read};
use std::mem;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

const CHUNK_SIZE: u64 = 64 * 1024;

/// A stream with no BOM, UTF-8 in place of UTF-16, LF line ends and a final newline.
///
/// Text in a legacy encoding is not transcoded. Binary data, which is told by a NUL byte near its
/// start, passes unchanged.
pub struct Clean<R> {
    supply: Supply<R>,
    /// It grows with what is read, so that a tiny file costs a tiny buffer.
    chunk: Vec<u8>,
    consumed: usize,
    after_carriage_return: bool,
    line_is_open: bool,
    /// Saves asking a file again and again for what it does not have.
    has_reached_end: bool,
}

/// Where the chunks come from. The first chunk decides.
enum Supply<R> {
    Unread(R),
    Text(R),
    Binary(R),
    /// Text that starts with a BOM. Only such text pays for a decoder and its buffer.
    Marked(DecodeReaderBytes<Rewound<R>, Vec<u8>>),
    /// Not even the first chunk could be read.
    Unreadable,
}

/// A reader with its first chunk put back.
type Rewound<R> = Chain<Cursor<Vec<u8>>, R>;

impl<R: Read> Clean<R> {
    pub fn new(reader: R) -> Self {
        Self {
            supply: Supply::Unread(reader),
            chunk: Vec::new(),
            consumed: 0,
            after_carriage_return: false,
            line_is_open: false,
            has_reached_end: false,
        }
    }

    /// Leaves the chunk empty only at the end.
    fn refill(&mut self) -> io::Result<()> {
        self.consumed = 0;
        self.chunk.clear();
        // A chunk that holds only the LF of a CRLF becomes empty, so another is needed.
        while self.chunk.is_empty() {
            if !self.has_reached_end {
                self.supply.read_chunk(&mut self.chunk)?;
                self.has_reached_end = (self.chunk.len() as u64) < CHUNK_SIZE;
            }
            if matches!(self.supply, Supply::Binary(_)) {
                return Ok(());
            }
            if self.chunk.is_empty() {
                self.close_last_line();
                return Ok(());
            }
            self.unify_line_ends();
        }
        self.line_is_open = !self.chunk.ends_with(b"\n");
        Ok(())
    }

    fn close_last_line(&mut self) {
        if self.line_is_open {
            self.chunk.push(b'\n');
            self.line_is_open = false;
        }
    }

    /// Turns each CR into LF, and drops an LF that follows a CR.
    fn unify_line_ends(&mut self) {
        if !self.after_carriage_return && memchr::memchr(b'\r', &self.chunk).is_none() {
            return;
        }
        self.chunk.retain_mut(|byte| {
            let completes_crlf = self.after_carriage_return && *byte == b'\n';
            self.after_carriage_return = *byte == b'\r';
            if self.after_carriage_return {
                *byte = b'\n';
            }
            !completes_crlf
        });
    }
}

impl<R: Read> Supply<R> {
    /// Fills an empty `chunk`. It stays empty at the end.
    fn read_chunk(&mut self, chunk: &mut Vec<u8>) -> io::Result<()> {
        match self {
            Self::Text(reader) | Self::Binary(reader) => fill_chunk(reader, chunk),
            Self::Marked(decoder) => fill_chunk(decoder, chunk),
            Self::Unread(_) | Self::Unreadable => {
                let Self::Unread(reader) = mem::replace(self, Self::Unreadable) else {
                    return Err(io::Error::other("an earlier read failed"));
                };
                *self = Self::begin(reader, chunk)?;
                Ok(())
            }
        }
    }

    /// Reads the first chunk, and tells from it how to read the rest.
    fn begin(mut reader: R, chunk: &mut Vec<u8>) -> io::Result<Self> {
        fill_chunk(&mut reader, chunk)?;
        if Encoding::for_bom(chunk).is_some() {
            let rewound = Cursor::new(mem::take(chunk)).chain(reader);
            let mut decoder = DecodeReaderBytesBuilder::new()
                .strip_bom(true)
                .utf8_passthru(true)
                .build(rewound);
            fill_chunk(&mut decoder, chunk)?;
            Ok(Self::Marked(decoder))
        } else if memchr::memchr(0, chunk).is_some() {
            Ok(Self::Binary(reader))
        } else {
            Ok(Self::Text(reader))
        }
    }
}

fn fill_chunk(reader: &mut impl Read, chunk: &mut Vec<u8>) -> io::Result<()> {
    reader.take(CHUNK_SIZE).read_to_end(chunk)?;
    Ok(())
}

impl<R: Read> BufRead for Clean<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.consumed == self.chunk.len() {
            self.refill()?;
        }
        Ok(&self.chunk[self.consumed..])
    }

    fn consume(&mut self, amount: usize) {
        self.consumed += amount;
    }
}

impl<R: Read> Read for Clean<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let amount = self.fill_buf()?.read(buffer)?;
        self.consume(amount);
        Ok(amount)
    }
}

/// What is unusual about how these bytes were saved, each with the first line that shows it.
pub fn oddities(raw: &[u8]) -> Vec<(usize, &'static str)> {
    let line_at = |offset: usize| 1 + memchr::memchr_iter(b'\n', &raw[..offset]).count();
    let mut found = Vec::new();
    if let Some((encoding, _)) = Encoding::for_bom(raw) {
        if encoding != UTF_8 {
            return vec![(1, "is saved as UTF-16")];
        }
        found.push((1, "starts with a byte order mark (BOM)"));
    }
    if let Some(offset) = memchr::memchr(0, raw) {
        return vec![(line_at(offset), "holds NUL bytes (UTF-16 without a BOM?)")];
    }
    if let Some(offset) = memchr::memchr(b'\r', raw) {
        found.push((line_at(offset), "has CRLF or CR line ends"));
    }
    if let Err(error) = str::from_utf8(raw) {
        found.push((line_at(error.valid_up_to()), "is not valid UTF-8"));
    }
    if !matches!(raw.last(), None | Some(b'\r' | b'\n')) {
        found.push((line_at(raw.len()), "has no final newline"));
    }
    found
}

/// Changes nothing else, so it suits bytes that are not text.
pub fn with_unix_line_ends(text: &[u8]) -> Vec<u8> {
    let mut unix = Vec::with_capacity(text.len());
    for &byte in text {
        if byte == b'\n' && unix.last() == Some(&b'\r') {
            unix.pop();
        }
        unix.push(byte);
    }
    unix
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn cleaned(raw: &[u8]) -> Vec<u8> {
        let mut bytes = Vec::new();
        Clean::new(raw).read_to_end(&mut bytes).unwrap();
        bytes
    }

    proptest! {
        #![proptest_config(crate::seeded(64))]

        #[test]
        fn every_way_of_saving_gives_the_same_text(
            lines in prop::collection::vec("[a-z0-9 é𝄞]{1,6}", 1..6),
            repeats in prop::sample::select(vec![1, 9000]),
            line_end in prop::sample::select(vec!["\n", "\r\n", "\r"]),
            final_newline: bool,
            encoding in 0..4,
        ) {
            let clean = (lines.join("\n") + "\n").repeat(repeats);
            let text = if final_newline { &clean } else { &clean[..clean.len() - 1] };
            let text = text.replace('\n', line_end);
            let marked = format!("\u{feff}{text}");
            let raw: Vec<u8> = match encoding {
                0 => text.into_bytes(),
                1 => marked.into_bytes(),
                2 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                _ => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            };
            prop_assert!(cleaned(&raw) == clean.as_bytes());
            prop_assert_eq!(oddities(&raw).is_empty(), raw == clean.as_bytes());
        }
    }

    #[test]
    fn empty_and_binary_files_are_left_alone() {
        assert_eq!(cleaned(b""), b"");
        assert_eq!(cleaned(b"\xef\xbb\xbf"), b"");
        assert_eq!(cleaned(b"\0\r\n\xff"), b"\0\r\n\xff");
    }

    #[test]
    fn legacy_encodings_are_not_transcoded() {
        assert_eq!(cleaned(b"\xca\xc7\r\n\xe9"), b"\xca\xc7\n\xe9\n");
        assert_eq!(cleaned(b"\xef\xbb\xbf\xe9\n"), b"\xe9\n");
    }

    #[test]
    fn a_crlf_may_lie_across_two_chunks() {
        let line = "x".repeat(CHUNK_SIZE as usize - 1);
        let raw = format!("{line}\r\n");
        assert!(cleaned(raw.as_bytes()) == format!("{line}\n").as_bytes());
    }

    #[test]
    fn an_empty_file_in_utf16_is_empty() {
        assert_eq!(cleaned(b"\xff\xfe"), b"");
        assert_eq!(cleaned(b"\xfe\xff"), b"");
    }
}

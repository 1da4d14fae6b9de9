//! Gives the text of a file without the marks of the editor that saved it.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;

use encoding_rs::{Decoder, Encoding, GBK, UTF_8, WINDOWS_1252};

use crate::support::error::{Context, Error, Result};
use crate::support::quantities::{MIB, Size};

const CHUNK: u64 = 64 * 1024;
const LARGEST_TEXT_FILE: u64 = 16 * MIB;

/// A stream with no BOM, UTF-8 in place of UTF-16, LF line ends and a final newline.
/// Binary data, told by a NUL byte near its start, passes unchanged.
pub struct Clean<R> {
    source: R,
    form: Option<Form>,
    chunk: Vec<u8>,
    consumed: usize,
    after_cr: bool,
    in_line: bool,
}

enum Form {
    Bytes,
    Utf16(Decoder),
    Binary,
}

impl<R: Read> Clean<R> {
    pub fn new(source: R) -> Self {
        Self {
            source,
            form: None,
            chunk: Vec::new(),
            consumed: 0,
            after_cr: false,
            in_line: false,
        }
    }

    /// Leaves the chunk empty only at the end.
    fn refill(&mut self) -> io::Result<()> {
        self.consumed = 0;
        loop {
            self.chunk.clear();
            let at_end = self
                .source
                .by_ref()
                .take(CHUNK)
                .read_to_end(&mut self.chunk)?
                == 0;
            match self.form.get_or_insert_with(|| take_form(&mut self.chunk)) {
                Form::Binary => return Ok(()),
                Form::Bytes => {}
                Form::Utf16(_) if at_end => {}
                Form::Utf16(decoder) => {
                    let mut text = String::with_capacity(self.chunk.len() * 2 + 16);
                    let _ = decoder.decode_to_string(&self.chunk, &mut text, false);
                    self.chunk = text.into_bytes();
                }
            }
            self.unify_line_ends();
            if at_end && self.in_line {
                self.chunk.push(b'\n');
            }
            if let Some(&last) = self.chunk.last() {
                self.in_line = last != b'\n';
            }
            if at_end || !self.chunk.is_empty() {
                return Ok(());
            }
        }
    }

    fn unify_line_ends(&mut self) {
        if !self.after_cr && memchr::memchr(b'\r', &self.chunk).is_none() {
            return;
        }
        self.chunk.retain_mut(|byte| {
            let keep = !(self.after_cr && *byte == b'\n');
            self.after_cr = *byte == b'\r';
            if self.after_cr {
                *byte = b'\n';
            }
            keep
        });
    }
}

fn take_form(start: &mut Vec<u8>) -> Form {
    match Encoding::for_bom(start) {
        Some((encoding, length)) => {
            start.drain(..length);
            if encoding == UTF_8 {
                Form::Bytes
            } else {
                Form::Utf16(encoding.new_decoder_without_bom_handling())
            }
        }
        None if memchr::memchr(0, start).is_some() => Form::Binary,
        None => Form::Bytes,
    }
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
    match Encoding::for_bom(raw) {
        Some((encoding, _)) if encoding == UTF_8 => {
            found.push((1, "starts with a byte order mark (BOM)"))
        }
        Some(_) => return vec![(1, "is saved as UTF-16")],
        None => {}
    }
    if let Some(offset) = memchr::memchr(0, raw) {
        return vec![(line_at(offset), "holds NUL bytes (UTF-16 without a BOM?)")];
    }
    if let Some(offset) = memchr::memchr(b'\r', raw) {
        found.push((line_at(offset), "has CRLF or CR line ends"));
    }
    if let Err(error) = std::str::from_utf8(raw) {
        found.push((line_at(error.valid_up_to()), "is not valid UTF-8"));
    }
    if raw.last().is_some_and(|last| !b"\r\n".contains(last)) {
        found.push((line_at(raw.len()), "has no final newline"));
    }
    found
}

/// Text that is not UTF-8 is taken as GBK if it looks like it, else as Latin-1.
pub fn to_utf8(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = std::str::from_utf8(bytes) {
        return text.into();
    }
    let high = bytes.iter().filter(|byte| !byte.is_ascii()).count();
    let adjacent = bytes
        .windows(2)
        .filter(|pair| !pair[0].is_ascii() && !pair[1].is_ascii())
        .count();
    let chinese = GBK
        .decode_without_bom_handling_and_without_replacement(bytes)
        .filter(|_| adjacent * 3 > high);
    chinese.unwrap_or_else(|| WINDOWS_1252.decode_without_bom_handling(bytes).0)
}

/// The clean text of a settings file or statement.
pub fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let file = File::open(path).reading(path)?;
    Clean::new(file)
        .take(LARGEST_TEXT_FILE + 1)
        .read_to_end(&mut bytes)
        .reading(path)?;
    if bytes.len() as u64 > LARGEST_TEXT_FILE {
        return Err(Error::in_file(
            path,
            format!("larger than the limit of {}", Size(LARGEST_TEXT_FILE)),
        ));
    }
    if bytes.contains(&0) {
        return Err(Error::in_file(path, "holds NUL bytes, so it is not text")
            .with_help("save it as UTF-8"));
    }
    Ok(to_utf8(&bytes).into_owned())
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
            let text = if final_newline { &clean } else { &clean[..clean.len() - 1] }.replace('\n', line_end);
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
    fn legacy_encodings_are_told_apart() {
        assert_eq!(to_utf8(b"r\xe9sultat"), "résultat");
        assert_eq!(to_utf8(b"// \xc7\xf3\xba\xcd"), "// 求和");
    }
}

//! The text round one offset of a stream that may be far too large to hold.

use std::io::{self, BufRead, Read};

use super::stream::{Stream, is_space};
use crate::support::text::{escape, quote};

const BYTES_AROUND: u64 = 2048;
const LINES_BEFORE: usize = 2;
const LINES_AFTER: usize = 3;
const COLUMNS_BEFORE: usize = 24;
const WIDTH: usize = 72;

pub struct Window {
    /// The line of the offset, from 1.
    pub line: usize,
    before: Vec<u8>,
    after: Vec<u8>,
    /// The next one, which may lie beyond `after`. It is empty at the end of the stream.
    token: Vec<u8>,
}

impl Window {
    pub fn at(mut reader: impl BufRead, offset: u64) -> io::Result<Self> {
        let skipped_lines =
            skip_counting_lines(reader.by_ref().take(offset.saturating_sub(BYTES_AROUND)))?;
        let mut before = Vec::new();
        reader
            .by_ref()
            .take(offset.min(BYTES_AROUND))
            .read_to_end(&mut before)?;
        let mut after = Vec::new();
        reader.by_ref().take(BYTES_AROUND).read_to_end(&mut after)?;
        let mut rest = Stream::new(after.as_slice().chain(reader));
        rest.skip_while(is_space)?;
        let token = rest.read_token(BYTES_AROUND as usize)?.to_vec();
        Ok(Self {
            line: 1 + skipped_lines + count_newlines(&before),
            before,
            after,
            token,
        })
    }

    pub fn token(&self) -> &[u8] {
        &self.token
    }

    /// The text from the offset on.
    pub fn rest(&self) -> &[u8] {
        &self.after
    }

    /// A few lines round the offset, ready to show.
    pub fn lines(&self, show_spacing: bool) -> Vec<String> {
        let line_start = memchr::memrchr(b'\n', &self.before).map_or(0, |newline| newline + 1);
        // A long line is shown from just before the offset, and without the lines above it.
        let is_long = self.before.len() - line_start > WIDTH - COLUMNS_BEFORE;
        let start = if is_long {
            self.before.len() - COLUMNS_BEFORE
        } else {
            let earlier_lines = split_lines(&self.before[..line_start])
                .rev()
                .take(LINES_BEFORE);
            line_start - earlier_lines.map(<[u8]>::len).sum::<usize>()
        };
        let before = &self.before[start..];
        let text = [before, &self.after].concat();
        let mut lines: Vec<String> = split_lines(&text)
            .take(count_newlines(before) + LINES_AFTER)
            .map(|line| show_line(line, show_spacing))
            .collect();
        if is_long && let Some(first) = lines.first_mut() {
            first.insert(0, '…');
        }
        lines
    }
}

fn skip_counting_lines(mut reader: impl BufRead) -> io::Result<usize> {
    let mut lines = 0;
    loop {
        let chunk = reader.fill_buf()?;
        if chunk.is_empty() {
            return Ok(lines);
        }
        lines += count_newlines(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
}

fn count_newlines(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}

fn split_lines(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

fn show_line(line: &[u8], show_spacing: bool) -> String {
    if !show_spacing {
        return quote(line.trim_ascii_end(), WIDTH);
    }
    match line.strip_suffix(b"\n") {
        Some(content) => quote(content, WIDTH).replace(' ', "·") + &escape("\n"),
        None => quote(line, WIDTH).replace(' ', "·"),
    }
}

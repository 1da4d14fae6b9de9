//! A buffered reader that knows its offset and can step over tokens.

use std::io::{self, BufRead};

/// White space as C's `isspace` has it.
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b'\t'..=b'\r' | b' ')
}

pub struct Stream<R> {
    reader: R,
    offset: u64,
    /// Kept from one token to the next, so that reading one allocates nothing.
    token: Vec<u8>,
}

impl<R: BufRead> Stream<R> {
    pub fn new(reader: R) -> Self {
        Self {
            reader,
            offset: 0,
            token: Vec::new(),
        }
    }

    /// How many bytes have been passed.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// Some of what comes next; empty only at the end.
    pub fn window(&mut self) -> io::Result<&[u8]> {
        self.reader.fill_buf()
    }

    pub fn advance(&mut self, amount: usize) {
        self.reader.consume(amount);
        self.offset += amount as u64;
    }

    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.window()?.first().copied())
    }

    /// Gives the byte that it stopped at, or none at the end.
    pub fn skip_while(&mut self, skip: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
        loop {
            let window = self.window()?;
            if window.is_empty() {
                return Ok(None);
            }
            let skipped = window.iter().take_while(|&&byte| skip(byte)).count();
            let next = window.get(skipped).copied();
            self.advance(skipped);
            if next.is_some() {
                return Ok(next);
            }
        }
    }

    /// Skips white space within the line, and says whether a newline comes next.
    pub fn skip_to_line_end(&mut self) -> io::Result<bool> {
        let next = self.skip_while(|byte| is_space(byte) && byte != b'\n')?;
        Ok(next == Some(b'\n'))
    }

    /// Skips white space, and says whether the stream ends there.
    pub fn only_space_remains(&mut self) -> io::Result<bool> {
        let next = self.skip_while(is_space)?;
        Ok(next.is_none())
    }

    /// Reads up to the next white space, or `most` bytes.
    pub fn read_token(&mut self, most: usize) -> io::Result<&[u8]> {
        self.token.clear();
        loop {
            let window = self.reader.fill_buf()?;
            let candidates = window.iter().take(most - self.token.len());
            let length = candidates.take_while(|&&byte| !is_space(byte)).count();
            self.token.extend_from_slice(&window[..length]);
            let is_complete = length < window.len() || window.is_empty();
            self.advance(length);
            if is_complete {
                return Ok(&self.token);
            }
        }
    }
}

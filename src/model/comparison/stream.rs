//! A buffered reader that knows its offset and can step over tokens.

use std::io::{self, BufRead};

pub fn is_space(byte: u8) -> bool {
    matches!(byte, b'\t'..=b'\r' | b' ')
}

pub struct Stream<R> {
    reader: R,
    pub offset: u64,
}

impl<R: BufRead> Stream<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, offset: 0 }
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

    /// Gives the byte that it stopped at.
    pub fn skip_while(&mut self, skip: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
        loop {
            let window = self.window()?;
            let skipped = window.iter().take_while(|&&byte| skip(byte)).count();
            let (next, at_end) = (window.get(skipped).copied(), window.is_empty());
            self.advance(skipped);
            if next.is_some() || at_end {
                return Ok(next);
            }
        }
    }

    /// Reads up to the next white space, or `most` bytes.
    pub fn read_token(&mut self, token: &mut Vec<u8>, most: usize) -> io::Result<()> {
        token.clear();
        loop {
            let window = self.window()?;
            let length = window
                .iter()
                .take(most - token.len())
                .take_while(|&&byte| !is_space(byte))
                .count();
            token.extend_from_slice(&window[..length]);
            let is_complete = length < window.len() || window.is_empty();
            self.advance(length);
            if is_complete {
                return Ok(());
            }
        }
    }
}

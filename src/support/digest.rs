//! The one hash that names every cached or journalled thing.
//!
//! Values go in field by field, never as `Debug` text, so renaming a field or a type changes no
//! name.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::io::{self, BufRead};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sha2::{Digest as _, Sha256};

/// So much of a set of files is read for their digest.
const MOST_BYTES_READ: u64 = 4 << 20;

/// A SHA-256 of a list of parts. Each part follows its length, so no two lists give the same bytes.
///
/// Shards are chosen by the digest of a student's id, so how text goes in must never change.
#[derive(Debug, Clone, Default)]
pub struct Digest(Sha256);

/// A value that can go into a [`Digest`].
///
/// Implement it by taking the value apart with a full pattern, so that a new field does not compile
/// until someone has decided whether it counts.
pub trait Digestible {
    fn add_to(&self, digest: &mut Digest);
}

impl Digest {
    /// Starts with a label, which keeps one kind of thing apart from the others.
    pub fn of(label: &str) -> Self {
        Self::default().with(label)
    }

    pub fn add(&mut self, part: impl Digestible) {
        part.add_to(self);
    }

    pub fn with(mut self, part: impl Digestible) -> Self {
        self.add(part);
        self
    }

    /// Adds which version of a file this is, without reading it.
    pub fn with_stamp(mut self, path: &Path) -> Self {
        self.add(path);
        if let Ok(metadata) = path.metadata() {
            self.add_size_and_time(&metadata);
        }
        self
    }

    fn add_size_and_time(&mut self, metadata: &fs::Metadata) {
        self.add(metadata.len());
        self.add(metadata.mtime());
        self.add(metadata.mtime_nsec());
    }

    /// Like [`with_stamp`](Self::with_stamp), but it also tells a copy that has the same size and time.
    pub fn with_identity(self, path: &Path) -> Self {
        let mut digest = self.with_stamp(path);
        if let Ok(metadata) = path.metadata() {
            digest.add(metadata.ino());
            digest.add(metadata.ctime());
            digest.add(metadata.ctime_nsec());
        }
        digest
    }

    /// Adds the names and contents of files below `root`. Reading a large tree for each command would
    /// be slow, so beyond the first few MiB a file's size and time stand for its content.
    pub fn with_files(mut self, root: &Path, names: &[PathBuf]) -> Self {
        let mut bytes_left = MOST_BYTES_READ;
        for name in names {
            self.add(name);
            let path = root.join(name);
            let Ok(metadata) = path.metadata() else {
                self.add("missing");
                continue;
            };
            self.add(metadata.mode());
            if !metadata.is_file() {
                continue;
            }
            if metadata.len() <= bytes_left {
                bytes_left -= metadata.len();
                self.add(fs::read(&path).ok());
            } else {
                self.add_size_and_time(&metadata);
            }
        }
        self
    }

    /// Adds which build of the judge this is, for things made by its own code.
    pub fn with_this_build(self) -> Self {
        let executable = std::env::current_exe().unwrap_or_default();
        self.with(env!("CARGO_PKG_VERSION")).with_stamp(&executable)
    }

    /// The first 16 bytes, as 32 hexadecimal digits.
    pub fn hex(&self) -> String {
        to_hex(&self.0.clone().finalize()[..16])
    }
}

/// The plain SHA-256 of a stream in hexadecimal, as `sha256sum` prints it.
pub fn sha256(mut content: impl BufRead) -> io::Result<String> {
    let mut hash = Sha256::new();
    loop {
        let chunk = content.fill_buf()?;
        if chunk.is_empty() {
            return Ok(to_hex(&hash.finalize()));
        }
        hash.update(chunk);
        let length = chunk.len();
        content.consume(length);
    }
}

fn to_hex(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(2 * bytes.len());
    for byte in bytes {
        let _ = write!(text, "{byte:02x}");
    }
    text
}

impl Digestible for [u8] {
    fn add_to(&self, digest: &mut Digest) {
        digest.0.update((self.len() as u64).to_le_bytes());
        digest.0.update(self);
    }
}

impl Digestible for Vec<u8> {
    fn add_to(&self, digest: &mut Digest) {
        digest.add(self.as_slice());
    }
}

impl Digestible for str {
    fn add_to(&self, digest: &mut Digest) {
        digest.add(self.as_bytes());
    }
}

impl Digestible for String {
    fn add_to(&self, digest: &mut Digest) {
        digest.add(self.as_str());
    }
}

impl Digestible for Path {
    fn add_to(&self, digest: &mut Digest) {
        digest.add(self.as_os_str().as_bytes());
    }
}

impl Digestible for PathBuf {
    fn add_to(&self, digest: &mut Digest) {
        digest.add(self.as_path());
    }
}

impl Digestible for u64 {
    fn add_to(&self, digest: &mut Digest) {
        digest.add(self.to_le_bytes().as_slice());
    }
}

impl Digestible for i64 {
    fn add_to(&self, digest: &mut Digest) {
        digest.add(self.cast_unsigned());
    }
}

impl Digestible for u32 {
    fn add_to(&self, digest: &mut Digest) {
        digest.add(u64::from(*self));
    }
}

impl Digestible for usize {
    fn add_to(&self, digest: &mut Digest) {
        digest.add(*self as u64);
    }
}

impl Digestible for bool {
    fn add_to(&self, digest: &mut Digest) {
        digest.add(u64::from(*self));
    }
}

impl Digestible for f64 {
    fn add_to(&self, digest: &mut Digest) {
        digest.add(self.to_bits());
    }
}

impl Digestible for Duration {
    fn add_to(&self, digest: &mut Digest) {
        digest.add(self.as_secs());
        digest.add(self.subsec_nanos());
    }
}

impl Digestible for Digest {
    fn add_to(&self, digest: &mut Digest) {
        digest.add(self.hex());
    }
}

impl<T: Digestible + ?Sized> Digestible for &T {
    fn add_to(&self, digest: &mut Digest) {
        T::add_to(self, digest);
    }
}

impl<T: Digestible> Digestible for Option<T> {
    fn add_to(&self, digest: &mut Digest) {
        digest.add(self.as_slice());
    }
}

impl<T: Digestible> Digestible for [T] {
    fn add_to(&self, digest: &mut Digest) {
        digest.add(self.len());
        for item in self {
            digest.add(item);
        }
    }
}

impl<T: Digestible> Digestible for Vec<T> {
    fn add_to(&self, digest: &mut Digest) {
        digest.add(self.as_slice());
    }
}

impl<K: Digestible, V: Digestible> Digestible for BTreeMap<K, V> {
    fn add_to(&self, digest: &mut Digest) {
        digest.add(self.len());
        for (key, value) in self {
            digest.add(key);
            digest.add(value);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hex_of(part: impl Digestible) -> String {
        Digest::default().with(part).hex()
    }

    #[test]
    fn text_goes_in_after_its_length() {
        let by_definition = sha256(&b"\x02\0\0\0\0\0\0\0s1"[..]).unwrap();
        assert_eq!(hex_of("s1"), by_definition[..32]);
    }

    #[test]
    fn the_borders_between_parts_count() {
        assert_ne!(hex_of(vec!["ab", "c"]), hex_of(vec!["a", "bc"]));
        assert_ne!(
            hex_of(vec![vec!["a"], vec![]]),
            hex_of(vec![vec![], vec!["a"]])
        );
        assert_ne!(hex_of(Some("")), hex_of(None::<&str>));
    }
}

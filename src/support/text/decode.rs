//! The one place where bytes of an unknown encoding become text.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::os::unix::fs::FileTypeExt;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use super::clean::Clean;
use crate::support::error::{Context, Error, Result};
use crate::support::quantities::{MIB, Size};

const LARGEST_TEXT_FILE: Size = Size(16 * MIB);
/// The detector is slow, and this many bytes tell it as much as any more would.
const DETECTOR_SAMPLE: usize = 256 * 1024;

pub struct Decoded<'a> {
    /// Without a byte order mark.
    pub text: Cow<'a, str>,
    pub encoding: &'static Encoding,
    /// Whether some bytes mean nothing in that encoding. The text has U+FFFD in their place.
    pub is_lossy: bool,
}

impl Decoded<'_> {
    /// The name of the encoding, unless that is UTF-8.
    pub fn legacy_encoding(&self) -> Option<&'static str> {
        (self.encoding != UTF_8).then(|| self.encoding.name())
    }
}

/// Reads bytes in the encoding that their byte order mark names, or else in the likeliest one.
pub fn decode(bytes: &[u8]) -> Decoded<'_> {
    let (text, encoding, is_lossy) = likeliest_encoding(bytes).decode(bytes);
    Decoded {
        text,
        encoding,
        is_lossy,
    }
}

fn likeliest_encoding(bytes: &[u8]) -> &'static Encoding {
    // The detector would say the same, but only after reading all of it.
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let end = bytes
        .len()
        .min(Encoding::ascii_valid_up_to(bytes) + DETECTOR_SAMPLE);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], end == bytes.len());
    detector.guess(None, Utf8Detection::Deny)
}

pub struct DecodedNames {
    pub names: Vec<String>,
    /// The encoding that was taken for those that are not in UTF-8, if there are any.
    pub legacy_encoding: Option<&'static str>,
}

/// Decodes the names in one zip or folder, and keeps their order.
///
/// One name is too short to show its encoding, so they are decoded as one text. Names in UTF-8 stay
/// out of that text, because a legacy name beside them would spoil them.
pub fn decode_names(names: &[impl AsRef<[u8]>]) -> DecodedNames {
    let mut legacy_text = Vec::new();
    for name in names {
        if str::from_utf8(name.as_ref()).is_err() {
            // The line break comes first, so that no name is taken for a byte order mark.
            legacy_text.push(b'\n');
            legacy_text.extend_from_slice(name.as_ref());
        }
    }
    legacy_text.push(b'\n');
    let legacy = decode(&legacy_text);

    let mut decoded = Vec::new();
    for name in names {
        let text = match str::from_utf8(name.as_ref()) {
            Ok(text) => Cow::Borrowed(text),
            Err(_) => legacy.encoding.decode_without_bom_handling(name.as_ref()).0,
        };
        decoded.push(text.into_owned());
    }
    DecodedNames {
        names: decoded,
        legacy_encoding: legacy.legacy_encoding(),
    }
}

/// The clean text of a statement, a source or the like.
pub fn read_text(path: &Path) -> Result<String> {
    read_text_within(path, LARGEST_TEXT_FILE)
}

/// The clean text of a file, unless it is larger than `limit`.
pub fn read_text_within(path: &Path, limit: Size) -> Result<String> {
    // Opening a pipe would wait for a writer, and no signal would end that.
    if path.metadata().reading(path)?.file_type().is_fifo() {
        let error = Error::in_file(path, "is a pipe, not a file");
        return Err(error.with_help("put a plain file in its place"));
    }
    let file = File::open(path).reading(path)?;
    let mut bounded = Clean::new(file).take(limit.0 + 1);
    let mut bytes = Vec::new();
    bounded.read_to_end(&mut bytes).reading(path)?;
    if bytes.len() as u64 > limit.0 {
        return Err(Error::too_large(path, limit));
    }
    if bytes.contains(&0) {
        let error = Error::in_file(path, "holds NUL bytes, so it is not text");
        return Err(error.with_help("save it as UTF-8"));
    }
    Ok(decode(&bytes).text.into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn legacy_encodings_are_told_apart() {
        assert_eq!(decode(b"r\xe9sultat").text, "résultat");
        assert_eq!(decode(b"// \xc7\xf3\xba\xcd").text, "// 求和");
    }

    #[test]
    fn two_accents_in_a_row_are_not_chinese() {
        assert_eq!(decode(b"Concei\xe7\xe3o").text, "Conceição");
        assert_eq!(decode(b"print(\"Gr\xf6\xdfe\")").text, "print(\"Größe\")");
    }

    #[test]
    fn a_name_in_utf8_is_not_spoiled_by_its_neighbours() {
        let names: [&[u8]; 3] = [b"Concei\xe7\xe3o", "张三".as_bytes(), b"Jo\xe3o"];
        assert_eq!(decode_names(&names).names, ["Conceição", "张三", "João"]);
    }

    #[test]
    fn no_name_is_taken_for_a_byte_order_mark() {
        let names: [&[u8]; 2] = [b"\xff\xfe.py", b"Jos\xe9.py"];
        for name in decode_names(&names).names {
            assert!(name.ends_with(".py"), "{name}");
        }
    }
}

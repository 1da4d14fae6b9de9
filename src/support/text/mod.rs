//! Reading text as people save it, and showing it safely.

mod clean;
mod decode;
mod likeness;
mod lines;
mod names;
mod shorten;
mod show;
mod words;

pub use clean::{Clean, oddities, with_unix_line_ends};
pub use decode::{decode, decode_names, read_text, read_text_within};
pub use likeness::{most_alike, typos_between};
pub use lines::LineIndex;
pub use names::{as_file_name, defused};
pub use shorten::shorten;
pub use show::{
    CUT_MARK, count, escape, excerpt, head, listed, number, printable, quote, seconds, shell_word,
    tail, to_hundredths, whole,
};
pub use words::{holds_words, plain_spelling, squashed, words_of};

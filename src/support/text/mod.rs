//! Reading text as people save it, and showing it safely.

mod clean;
mod decode;
mod show;

pub use clean::{Clean, oddities};
pub use decode::{decode, decode_names, read_text};
pub use show::{
    count, escape, excerpt, head, number, printable, quote, shell_word, tail, to_hundredths,
};

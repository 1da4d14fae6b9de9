//! Reading text as people save it, and showing it safely.

mod clean;
mod decode;
mod show;

pub use clean::{Clean, oddities, read_text, to_utf8};
#[allow(unused_imports)]
pub use decode::decode;
pub use show::{
    count, escape, excerpt, head, number, printable, quote, shell_word, tail, to_hundredths,
};

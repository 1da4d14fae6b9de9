//! Plumbing that knows nothing of judging: errors, hashes, files, text and threads.

pub mod archive;
pub mod cache;
pub mod cancel;
pub mod digest;
pub mod error;
pub mod files;
pub mod moment;
pub mod parallel;
pub mod quantities;
pub mod random;
pub mod scratch;
pub mod shrinking;
pub mod spool;
pub mod text;
pub mod toml_file;
pub mod xml;

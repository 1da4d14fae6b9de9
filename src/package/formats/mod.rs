//! A reader for each package format.

pub mod kattis;
pub mod own;
pub mod own_file;
pub mod polygon;

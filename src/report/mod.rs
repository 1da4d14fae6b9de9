//! One `Report` in, one file per format out. Users' text stays text in all of them.

pub mod json;
pub mod terminal;

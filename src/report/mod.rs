//! One `Report` in, one file per format out. Users' text stays text in all of them.

pub mod class;
pub mod csv;
pub mod findings;
pub mod github;
pub mod gradescope;
pub mod html;
pub mod json;
pub mod junit;
pub mod markdown;
pub mod privacy;
pub mod terminal;
#[cfg(test)]
mod tests;
mod wording;

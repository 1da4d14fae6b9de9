//! Turns a `Report` into each format. Users' text stays text in all of them.

pub mod class;
pub mod csv;
pub mod findings;
pub mod github;
mod grades;
pub mod gradescope;
pub mod html;
pub mod json;
pub mod junit;
pub mod markdown;
pub mod pages;
pub mod privacy;
pub mod terminal;
#[cfg(test)]
mod tests;
mod wording;

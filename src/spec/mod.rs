//! The languages that describe a problem's input. No file is read here, and no program is run.

pub mod ctd;
mod failure;
pub mod input;

pub use self::failure::{Failure, SpecError};

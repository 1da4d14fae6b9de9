use super::Problem;
use crate::error::{Error, Result};
use std::path::Path;
pub const FILE_NAME: &str = "problem.xml";
pub fn load(root: &Path) -> Result<Problem> {
    Err(Error::in_file(root, "this package format is not supported"))
}

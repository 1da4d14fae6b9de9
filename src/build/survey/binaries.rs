//! Tells the files that a compiler has made from those that a person has written.

use std::path::Path;

use crate::support::files;

const EXECUTABLE_EXTENSIONS: [&str; 3] = ["", "out", "bin"];
const PRODUCT_EXTENSIONS: [&str; 9] = ["o", "obj", "a", "so", "exe", "class", "pyc", "gch", "pdb"];

/// Objects and libraries have the same signature, so the name counts too.
pub(super) fn is_executable(name: &str, content: &[u8]) -> bool {
    let extension = files::extension_of(Path::new(name)).to_lowercase();
    files::is_machine_code(content) && EXECUTABLE_EXTENSIONS.contains(&extension.as_str())
}

/// Whether a compiler left it. Such a file may be stale, or built from something else.
pub fn is_build_product(name: &str, content: &[u8]) -> bool {
    let extension = files::extension_of(Path::new(name)).to_lowercase();
    // Models for graphics are text files that end in `.obj`.
    let is_named_so = PRODUCT_EXTENSIONS.contains(&extension.as_str()) && content.contains(&0);
    is_named_so || files::is_machine_code(content)
}

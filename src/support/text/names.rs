//! Users' text where it must not act: as the name of a file, or in a spreadsheet's cell.

use crate::support::digest::Digest;

const LONGEST_FILE_NAME: usize = 48;
const HASH_DIGITS: usize = 8;

/// The id if that is safe on any file system. Otherwise a hash keeps it apart from ids that look
/// alike.
pub fn as_file_name(id: &str) -> String {
    let mut name = String::new();
    for character in id.to_lowercase().chars().take(LONGEST_FILE_NAME) {
        let is_safe = character.is_alphanumeric() || "-_.@".contains(character);
        name.push(if is_safe { character } else { '_' });
    }
    let name = name.trim_start_matches(['.', '-']);
    if name == id {
        return id.to_owned();
    }
    let hash = Digest::default().with(id).hex();
    format!("{name}+{}", &hash[..HASH_DIGITS])
}

/// Text that a spreadsheet will not take for a formula.
pub fn defused(text: &str) -> String {
    let start = text.trim_start_matches([' ', '"']);
    if start.starts_with(['=', '+', '-', '@']) {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}

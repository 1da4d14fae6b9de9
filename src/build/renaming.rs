//! A lone file is built under a plain name, so that its own name cannot upset a compiler. Messages get
//! the user's names back.

#[derive(Debug, Clone, Default)]
pub enum Renaming {
    #[default]
    Unchanged,
    Renamed {
        original: String,
        built_as: String,
        /// The folders that its files were laid out in, the innermost first.
        folders: Vec<RenamedFolder>,
    },
}

/// Both end in a slash, unless they are empty.
#[derive(Debug, Clone)]
pub struct RenamedFolder {
    pub original: String,
    pub built_as: String,
}

impl Renaming {
    /// Notes that the renamed file has got yet another name.
    pub fn follow(&mut self, name: &str) {
        if let Self::Renamed { built_as, .. } = self {
            *built_as = name.into();
        }
    }

    /// Puts the user's name back into a message.
    pub fn undo(&self, message: &str) -> String {
        let Self::Renamed {
            original,
            built_as,
            folders,
        } = self
        else {
            return message.into();
        };
        let mut message = message.to_owned();
        for folder in folders {
            message = message.replace(&folder.built_as, &folder.original);
        }
        let message = replace_file_name(&message, &format!("./{built_as}"), built_as);
        replace_file_name(&message, built_as, original)
    }
}

/// Replaces `old` only where it is a whole path, and not a part of another such as `domain.sh`.
fn replace_file_name(message: &str, old: &str, new: &str) -> String {
    let continues_name = |character: char| character.is_alphanumeric() || "_-".contains(character);
    let continues_path = |character: char| continues_name(character) || "./".contains(character);
    let mut replaced = String::new();
    let mut copied = 0;
    for (start, _) in message.match_indices(old) {
        let end = start + old.len();
        if message[..start].ends_with(continues_path) || message[end..].starts_with(continues_name)
        {
            continue;
        }
        replaced += &message[copied..start];
        replaced += new;
        copied = end;
    }
    replaced + &message[copied..]
}

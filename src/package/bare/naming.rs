//! Tells from a file's path which test it belongs to, and whether it is the input or an answer.

const INPUT_WORDS: [&str; 4] = ["input", "inputs", "in", "inp"];
/// The best comes first: beside `X.ans`, a file `X.out` is some program's output.
const ANSWER_WORDS: [&str; 12] = [
    "ans", "a", "answer", "answers", "expected", "exp", "sol", "ok", "output", "outputs", "out",
    "res",
];
const SEPARATORS: [char; 4] = ['_', '-', '.', ' '];
/// The name of the test in a lone pair such as `input.txt` and `output.txt`.
const NAMELESS_TEST: &str = "1";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Input,
    /// With its rank in `ANSWER_WORDS`.
    Answer(usize),
}

/// What the namings look at.
struct FileName<'a> {
    /// The file's name, without a final `.txt`.
    name: &'a str,
    /// Whether it ends in `.txt`, in a number or in no extension. So `input.cpp` is not data.
    is_data: bool,
    /// The role told by the nearest folder such as `in/` or `out/`.
    folder_role: Option<Role>,
}

/// A word in a file's name that tells a role, and what stands around it.
struct RoleWord<'a> {
    before: &'a str,
    role: Role,
    after: &'a str,
}

/// The test that a file belongs to, and its role there. The first naming that fits decides.
pub fn classify(path: &str) -> Option<(String, Role)> {
    let (folders, file) = split(path);
    let (stem, role) = by_any_naming(&file)?;
    Some((test_name(folders, &stem), role))
}

/// The other reading of a name such as `input_ok.txt`, in which the first word tells the role.
pub fn classify_by_first_word(path: &str) -> Option<(String, Role)> {
    let (folders, file) = split(path);
    if !file.is_data || by_extension(&file).is_some() {
        return None;
    }
    let word = role_words(file.name).into_iter().next()?;
    let stem = join_around_word(word.before, word.after);
    Some((test_name(folders, &stem), word.role))
}

/// Whether the file's name is nothing but its role, as in `output.txt`.
pub fn is_nameless(path: &str) -> bool {
    let (_, file) = split(path);
    by_any_naming(&file).is_some_and(|(stem, _)| stem.is_empty())
}

fn split(path: &str) -> (&str, FileName<'_>) {
    let (folders, file_name) = path.rsplit_once('/').unwrap_or(("", path));
    (folders, FileName::new(folders, file_name))
}

fn by_any_naming(file: &FileName<'_>) -> Option<(String, Role)> {
    by_extension(file)
        .or_else(|| by_letter(file))
        .or_else(|| by_word(file))
        .or_else(|| by_folder(file))
        .or_else(|| by_number(file))
}

impl<'a> FileName<'a> {
    fn new(folders: &str, file_name: &'a str) -> Self {
        let (name, is_data) = match file_name.rsplit_once('.') {
            Some((stem, extension)) if extension.eq_ignore_ascii_case("txt") => (stem, true),
            Some((_, extension)) => (file_name, is_serial(extension)),
            None => (file_name, true),
        };
        Self {
            name,
            is_data,
            folder_role: folders.rsplit('/').find_map(role_of_word),
        }
    }
}

/// As in `1.in` and `1.ans`.
fn by_extension(file: &FileName<'_>) -> Option<(String, Role)> {
    let (stem, extension) = file.name.rsplit_once('.')?;
    let role = role_of_extension(extension)?;
    Some((stem.to_owned(), role))
}

/// As in `I.1` and `O.1`.
fn by_letter(file: &FileName<'_>) -> Option<(String, Role)> {
    let (letter, number) = file.name.split_once('.')?;
    if !is_number(number) {
        return None;
    }
    let role = match letter {
        "I" | "i" => Role::Input,
        "O" | "o" => Role::Answer(0),
        _ => return None,
    };
    Some((number.to_owned(), role))
}

/// As in `input1.txt`, `test_input_1.txt`, `1-out.txt`, `input.1` and `sum.in.1a`.
fn by_word(file: &FileName<'_>) -> Option<(String, Role)> {
    if !file.is_data {
        return None;
    }
    let RoleWord {
        before,
        role,
        after,
    } = role_words(file.name).pop()?;
    if let Some(folder_role) = file.folder_role {
        // In `in/input1.txt` the word repeats the folder. In `in/no_answer.txt` it is part of the
        // name.
        let agrees_with_folder = (role == Role::Input) == (folder_role == Role::Input);
        if !before.is_empty() || !agrees_with_folder {
            return None;
        }
    }
    Some((join_around_word(before, after), role))
}

/// As in `in/first.txt` and `out/first.txt`.
fn by_folder(file: &FileName<'_>) -> Option<(String, Role)> {
    if !file.is_data {
        return None;
    }
    Some((file.name.to_owned(), file.folder_role?))
}

/// As in Polygon's input `01`.
fn by_number(file: &FileName<'_>) -> Option<(String, Role)> {
    if !file.name.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    Some((file.name.to_owned(), Role::Input))
}

fn role_words(name: &str) -> Vec<RoleWord<'_>> {
    let is_gap = |character: char| !character.is_alphabetic();
    let mut words = Vec::new();
    let mut start = 0;
    for word_and_gap in name.split_inclusive(is_gap) {
        let word = word_and_gap.trim_end_matches(is_gap);
        if let Some(role) = role_of_word(word) {
            words.push(RoleWord {
                before: &name[..start],
                role,
                after: &name[start + word.len()..],
            });
        }
        start += word_and_gap.len();
    }
    words
}

/// What is left of a name without the word for its role. In `expected_output`, both words go.
fn join_around_word(before: &str, after: &str) -> String {
    let mut before = before.trim_end_matches(SEPARATORS);
    if let Some(last) = role_words(before).pop()
        && before[last.before.len()..].eq_ignore_ascii_case("expected")
    {
        before = last.before.trim_end_matches(SEPARATORS);
    }
    if before.is_empty() {
        after.trim_start_matches(SEPARATORS).to_owned()
    } else {
        format!("{before}{after}")
    }
}

/// Folders that tell a role are left out, so that an input and its answer get the same name.
fn test_name(folders: &str, stem: &str) -> String {
    let mut parts: Vec<&str> = folders.split('/').collect();
    parts.retain(|folder| role_of_word(folder).is_none());
    parts.push(stem);
    parts.retain(|part| !part.is_empty());
    if parts.is_empty() {
        return NAMELESS_TEST.to_owned();
    }
    parts.join("/")
}

fn role_of_extension(extension: &str) -> Option<Role> {
    let is_same = |word: &&str| word.eq_ignore_ascii_case(extension);
    if INPUT_WORDS.iter().any(is_same) {
        return Some(Role::Input);
    }
    ANSWER_WORDS.iter().position(is_same).map(Role::Answer)
}

/// The role told by a folder's name, or by a word in a file's name.
pub fn role_of_word(word: &str) -> Option<Role> {
    // A lone `a` marks an answer only as an extension.
    if word.eq_ignore_ascii_case("a") {
        return None;
    }
    role_of_extension(word)
}

/// A test's number as an extension. In `1a`, the number is that of a group and a letter follows.
pub fn is_serial(extension: &str) -> bool {
    let number = extension.trim_end_matches(|last: char| last.is_ascii_lowercase());
    is_number(number) && extension != "7z"
}

fn is_number(text: &str) -> bool {
    text.parse::<u128>().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_files_of_each_naming_give_the_same_name() {
        for (input, answer, name) in [
            ("task.g1-2.in", "task.g1-2.sol", "task.g1-2"),
            ("test_input_3.txt", "test_output_3.txt", "test_3"),
            ("case1/input.txt", "case1/expected_output.txt", "case1"),
            ("7.in.txt", "7.out.txt", "7"),
            ("input.2", "output.2", "2"),
            ("in/a.txt", "out/a.txt", "a"),
            ("in/01", "out/01", "01"),
            ("min.in", "min.ans", "min"),
            ("in/no_answer_1.txt", "out/no_answer_1.txt", "no_answer_1"),
            ("no_answer.in", "no_answer.out", "no_answer"),
        ] {
            assert_eq!(classify(input), Some((name.into(), Role::Input)), "{input}");
            assert!(
                matches!(classify(answer), Some((found, Role::Answer(_))) if found == name),
                "{answer}"
            );
        }
        for other in ["main.cpp", "input.py", "README.txt", "out/Main.class"] {
            assert_eq!(classify(other), None, "{other}");
        }
    }

    #[test]
    fn every_name_in_the_table_keeps_its_meaning() {
        for line in include_str!("namings.txt").lines() {
            let (path, expected) = line.split_once(" | ").unwrap();
            let found = match classify(path) {
                None => "none".to_owned(),
                Some((test, Role::Input)) => format!("input of {test}"),
                Some((test, Role::Answer(rank))) => format!("answer {rank} of {test}"),
            };
            assert_eq!(found, expected, "{path}");
        }
    }
}

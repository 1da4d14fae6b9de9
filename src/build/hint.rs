//! Glances at a source, or at a compiler's messages, for the likely cause of a failure.
//!
//! What it finds only words a hint beside a failure. It never decides a build or a verdict, so a
//! glance at each line will do, and no source has to be parsed for it.

use memchr::memmem;

use crate::model::settings::parse_file_name;
use crate::support::text;

const OPENING_WORDS: [&str; 5] = ["open", "stream", "File", "Path", "read"];
const READING_WORDS: [&str; 5] = ["\"r", "'r", "ifstream", "read", "Read"];
const WRITING_WORDS: [&str; 7] = [
    "\"w\"",
    "'w'",
    "\"a\"",
    "'a'",
    "ofstream",
    "Writer",
    "writeFile",
];
const COMMENT_STARTS: [&str; 4] = ["//", "/*", "* ", "# "];
const INPUT_ENDINGS: [&str; 4] = [".txt", ".in", ".inp", ".dat"];

pub const PYTHON_2_HINT: &str = "this looks like Python 2; port it to Python 3, or name the file .py2 \
                                 if Python 2 is installed";
const CLOSED_HEADER_HINT: &str = "the sandbox keeps the compiler from that path; `include_folders` in \
                                  judge.toml opens a folder of headers";
/// What Python 3 says of the older syntax.
const SIGNS_OF_PYTHON_2: [&str; 5] = [
    "Missing parentheses in call to 'print'",
    "Missing parentheses in call to 'exec'",
    "multiple exception types must be parenthesized",
    "parameters cannot be parenthesized",
    "leading zeros in decimal integer literals",
];

/// A text among a compiler's messages, and what it gives away.
const COMMON_REJECTIONS: [(&str, &str); 3] = [
    (
        "because there is no Main module",
        "a program's module must be called Main, or have no `module` line",
    ),
    (
        "Identifier not found \"Result\"",
        "Free Pascal knows `Result` only after {$mode delphi} or {$mode objfpc}",
    ),
    (
        "Can't open resource file",
        "take out the line {$R *.res}, which a console program does not need",
    ),
];

/// An input file that a source seems to open.
pub enum OpenedFile {
    /// The `input.txt` of `freopen("input.txt", "r", stdin)`.
    Named(String),
    /// The name is put together, or is a path that no run could have.
    Unknown,
}

pub fn opened_file(code: &[u8]) -> Option<OpenedFile> {
    for line in code.split(|&byte| byte == b'\n') {
        let pieces: Vec<&[u8]> = line.split(|byte| matches!(byte, b'"' | b'\'')).collect();
        let mut quoted = (1..pieces.len()).step_by(2);
        if let Some(index) = quoted.find(|&index| looks_like_an_input(pieces[index]))
            && seems_to_read_a_file(line)
        {
            return Some(OpenedFile::of(pieces[index - 1], pieces[index]));
        }
    }
    None
}

impl OpenedFile {
    fn of(code_before: &[u8], quoted: &[u8]) -> Self {
        let name = text::decode(quoted).text;
        let is_appended = code_before.trim_ascii_end().ends_with(b"+") || name.starts_with('.');
        let is_template = name.contains(['{', '%', '$', '\\']);
        match parse_file_name(&name) {
            Ok(name) if !is_appended && !is_template => Self::Named(name),
            _ => Self::Unknown,
        }
    }
}

/// `messages` are those of a compiler that has rejected a source.
pub fn for_rejection(messages: &str) -> Option<&'static str> {
    let names_a_closed_header =
        |line: &str| line.contains("fatal error") && line.ends_with("Permission denied");
    if messages.lines().any(names_a_closed_header) {
        return Some(CLOSED_HEADER_HINT);
    }
    let mut known = COMMON_REJECTIONS.iter();
    if let Some((_, hint)) = known.find(|(sign, _)| messages.contains(sign)) {
        return Some(hint);
    }
    let is_python_2 = SIGNS_OF_PYTHON_2.iter().any(|sign| messages.contains(sign));
    is_python_2.then_some(PYTHON_2_HINT)
}

pub fn has_void_main(code: &[u8]) -> bool {
    memmem::find(code, b"void main").is_some()
}

fn looks_like_an_input(name: &[u8]) -> bool {
    let lower_case = name.to_ascii_lowercase();
    let has_ending = INPUT_ENDINGS
        .iter()
        .any(|ending| lower_case.ends_with(ending.as_bytes()));
    has_ending && !name.starts_with(b"out")
}

fn seems_to_read_a_file(line: &[u8]) -> bool {
    let line = line.trim_ascii_start();
    let holds = |word: &&str| memmem::find(line, word.as_bytes()).is_some();
    let is_comment = COMMENT_STARTS
        .iter()
        .any(|start| line.starts_with(start.as_bytes()));
    // Contestants often open the input and the output on one line.
    let only_writes = WRITING_WORDS.iter().any(holds) && !READING_WORDS.iter().any(holds);
    OPENING_WORDS.iter().any(holds) && !is_comment && !only_writes
}

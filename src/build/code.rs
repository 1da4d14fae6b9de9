//! A program's files, for people to read or to be given.

use std::path::Path;

use super::analysis::{self, Analyser, Grammar};
use super::language::Languages;
use super::read::{self, Files};
use super::survey::{self, Kind, Survey};
use super::{BuildError, Source, neighbours};
use crate::model::results::{SourceFile, SubmittedCode};
use crate::support::digest::Digest;
use crate::support::error::Result;
use crate::support::files;
use crate::support::text;

/// In bytes, for one submission.
pub const MOST_CODE_SHOWN: usize = 128 * 1024;
const MOST_FILES_SHOWN: usize = 40;

/// A submission's own sources, headers and scripts. There are none if it cannot be read.
pub fn code_files(source: &Source, languages: &Languages) -> Files {
    let mut files = read::own_files(source).unwrap_or_default();
    files.retain(|name, content| {
        Kind::of(name, content, languages).is_some() && !files::is_machine_code(content)
    });
    files
}

/// All that one of a problem's own programs needs to be built elsewhere, and nothing more.
pub fn files_of_tool(source: &Source, languages: &Languages) -> Result<Files> {
    let mut files = read::own_files(source).map_err(BuildError::into_cause)?;
    let mut at_hand = files.clone();
    let language = source.apparent_language(languages);
    if !source.is_folder()
        && let Some(language) = language
        && let Some(content) = files.values().next().cloned()
    {
        at_hand.extend(neighbours::headers_and_modules(
            &source.path,
            &content,
            language,
        )?);
        if language.grammar == Some(Grammar::Bash) {
            files.extend(neighbours::named_by_script(&source.path, &content)?);
        }
    }
    for header in &source.build_rules.headers {
        at_hand.extend(read::provided_files(header)?);
    }

    let survey = Survey::of(&at_hand, languages);
    let own: Vec<_> = files.keys().filter_map(|name| survey.get(name)).collect();
    for needed in survey.reached_from(&own) {
        files.insert(needed.name.to_owned(), needed.content.to_vec());
    }
    let of_a_file = || {
        files
            .keys()
            .find_map(|name| languages.of_file(Path::new(name)))
    };
    if let Some(language) = language.or_else(of_a_file) {
        neighbours::add_shared_headers(&mut files, language, &source.build_rules.header_folders)?;
    }
    Ok(files)
}

pub fn includes_testlib(source: &Source, languages: &Languages) -> bool {
    let analyser = Analyser::new();
    code_files(source, languages).iter().any(|(name, content)| {
        if analysis::is_testlib(Path::new(name)) {
            return true;
        }
        let (_, grammar) = language_of(name, languages);
        let includes = analyser.outline(grammar, content).includes;
        includes
            .iter()
            .any(|include| analysis::is_testlib(Path::new(&include.path)))
    })
}

/// Keeps at most `most_bytes` of the files' text, with that of `entry` first.
pub fn submitted_code(
    files: &Files,
    entry: &str,
    languages: &Languages,
    most_bytes: usize,
) -> Option<SubmittedCode> {
    let mut in_order = Vec::from_iter(files);
    in_order.sort_by_key(|(name, _)| !Path::new(entry).ends_with(name));
    let mut fingerprints = Vec::new();
    let mut shown = Vec::new();
    let mut bytes_left = most_bytes;
    for (name, content) in in_order {
        let text = text::decode(content).text.replace("\r\n", "\n");
        let (language, grammar) = language_of(name, languages);
        if !survey::is_leftover(name, files) {
            fingerprints.push(analysis::fingerprint(grammar, &text).hex());
        }
        let kept = text.floor_char_boundary(bytes_left);
        bytes_left -= kept;
        shown.push(SourceFile {
            name: name.clone(),
            language: language.to_owned(),
            text: text[..kept].to_owned(),
            cut: kept < text.len(),
        });
    }
    shown.truncate(MOST_FILES_SHOWN);
    fingerprints.sort();
    (!shown.is_empty()).then(|| SubmittedCode {
        fingerprint: Digest::of("code").with(&fingerprints).hex(),
        files: shown,
    })
}

/// The id of the language that a file reads like, and its grammar.
fn language_of<'a>(name: &str, languages: &'a Languages) -> (&'a str, Option<Grammar>) {
    match Kind::by_name(name, languages) {
        Some(Kind::Source(language)) => {
            let id = language.like.as_ref().unwrap_or(&language.id);
            (id, language.grammar)
        }
        Some(Kind::Header) => ("cpp", Some(Grammar::Cpp)),
        Some(Kind::Executable) | None => ("", None),
    }
}

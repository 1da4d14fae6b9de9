//! Gathers the files that go with the one that a program starts from.

use std::collections::HashSet;
use std::path::Path;
use std::ptr;

use super::candidate::Candidate;
use crate::support::files;
use crate::workflow::course::collect::{CodeFile, CodeKind};

/// Gives `start`, and the files that it names, directly or through others.
/// If it is the only program in its language, all the helpers in that language come with it.
pub fn with_helpers<'a>(
    start: &Candidate<'a>,
    part: usize,
    candidates: &[Candidate<'a>],
) -> Vec<&'a CodeFile> {
    let has_rival = candidates
        .iter()
        .any(|file| can_be_built_with(start, file) && is_rival_of(start, file));
    let mut left = possible_helpers(start, candidates);

    let mut chosen = vec![start];
    let comes_unasked = |file: &Candidate<'_>| {
        let is_for_this_problem = file.is_unclaimed() || file.is_claimed_by(part);
        let belongs = !has_rival || file.is_package_marker() || shares_a_folder(start, file, part);
        !file.starts_a_program && is_for_this_problem && belongs
    };
    chosen.extend(left.extract_if(.., |file| comes_unasked(file)));

    // The list grows while it is read, as each file brings in those that it names.
    let mut next = 0;
    while let Some(&user) = chosen.get(next) {
        chosen.extend(left.extract_if(.., |file| user.needs(file)));
        next += 1;
    }
    chosen.into_iter().map(|file| file.code).collect()
}

/// The files that `start` could use, with those beside it first.
fn possible_helpers<'c, 'a>(
    start: &Candidate<'a>,
    candidates: &'c [Candidate<'a>],
) -> Vec<&'c Candidate<'a>> {
    let mut near = Vec::new();
    let mut far = Vec::new();
    for file in candidates {
        // Java lets a class that another uses have a `main` of its own.
        let may_help = !file.starts_a_program || (file.is_java() && is_rival_of(start, file));
        if !may_help || !can_be_built_with(start, file) || ptr::eq(file, start) {
            continue;
        }
        if is_near(start, file) {
            near.push(file);
        } else {
            far.push(file);
        }
    }
    // Of two helpers of one name, the one beside the program is its own.
    let near_names: HashSet<String> = near
        .iter()
        .map(|file| files::name_of(file.path()))
        .collect();
    far.retain(|file| !near_names.contains(&files::name_of(file.path())));
    [near, far].concat()
}

fn can_be_built_with(start: &Candidate<'_>, file: &Candidate<'_>) -> bool {
    match &start.code.kind {
        CodeKind::Executable => false,
        _ if start.is_c_or_cpp() => file.is_c_or_cpp() || file.code.kind == CodeKind::Header,
        kind => *kind == file.code.kind,
    }
}

/// Whether the file starts another program, and not a copy of the same one.
fn is_rival_of(start: &Candidate<'_>, file: &Candidate<'_>) -> bool {
    file.starts_a_program && file.code.content != start.code.content
}

/// Whether the file lies in the folder of `start`, or below it.
fn is_near(start: &Candidate<'_>, file: &Candidate<'_>) -> bool {
    file.path().starts_with(folder_of(start))
}

/// Whether the student has put the file, with `start`, into a folder for this problem.
fn shares_a_folder(start: &Candidate<'_>, file: &Candidate<'_>, part: usize) -> bool {
    let is_in_a_folder = !folder_of(start).as_os_str().is_empty();
    is_in_a_folder && is_near(start, file) && file.is_claimed_by(part)
}

fn folder_of<'a>(file: &Candidate<'a>) -> &'a Path {
    file.path().parent().unwrap_or(Path::new(""))
}

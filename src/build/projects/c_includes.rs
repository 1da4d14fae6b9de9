//! Mends the includes that work only on Windows, or only with an IDE's include folders.

use std::path::{Component, Path, PathBuf};

use memchr::memmem;

use crate::build::Builder;
use crate::build::analysis::Include;
use crate::build::read::Files;
use crate::build::staged::Staged;
use crate::build::survey::{Survey, prefer};
use crate::support::files;

const SYSTEM_HEADERS: &str = "/usr/include";

/// The same build with those includes rewritten, if it has any. Every line keeps its number.
pub fn mend<'a>(builder: &Builder, staged: &Staged<'a>) -> Option<Staged<'a>> {
    let survey = Survey::of(&staged.files, &builder.languages);
    let mut mended: Option<Staged<'a>> = None;
    for member in survey
        .members()
        .iter()
        .filter(|member| member.is_c_or_cpp())
    {
        let folder = member.path().parent().unwrap_or(Path::new(""));
        for include in &member.outline().includes {
            let Some(path) = mended_path(include, folder, staged) else {
                continue;
            };
            let mended = mended.get_or_insert_with(|| staged.variation());
            if let Some(code) = mended.files.get_mut(member.name) {
                *code = with_include_replaced(code, &include.path, &path);
            }
        }
    }
    mended
}

/// What to write in place of an include in a file of `folder`, unless it is right as it is.
fn mended_path(include: &Include, folder: &Path, staged: &Staged<'_>) -> Option<String> {
    let with_slashes = include.path.replace("\\\\", "/").replace('\\', "/");
    let mut places = vec![Path::new("")];
    if include.is_quoted {
        places.insert(0, folder);
    }
    let is_found = |path: &str| {
        let mut resolved = places.iter().filter_map(|place| resolve(place, path));
        resolved.any(|name| staged.files.contains_key(&name))
    };
    let path = if is_found(&with_slashes) {
        with_slashes
    } else if let Some(name) = find_in_project(include, &with_slashes, folder, staged) {
        // The top of the project is searched for both kinds of include.
        let levels = if include.is_quoted {
            folder.components().count()
        } else {
            0
        };
        "../".repeat(levels) + name
    } else if with_slashes.contains('/') && !with_slashes.to_lowercase().starts_with("bits/")
        || Path::new(SYSTEM_HEADERS).join(&with_slashes).exists()
    {
        with_slashes
    } else {
        // The standard headers are all in lower case.
        let lower_case = with_slashes.to_lowercase();
        if include.is_quoted && !Path::new(SYSTEM_HEADERS).join(&lower_case).exists() {
            return None;
        }
        lower_case
    };
    (path != include.path).then_some(path)
}

/// The file that is meant, if one stands out.
fn find_in_project<'a>(
    include: &Include,
    path: &str,
    folder: &Path,
    staged: &'a Staged<'_>,
) -> Option<&'a str> {
    // A student's `String.h` or `time.h` is not what `<string.h>` or `<time.h>` means.
    let is_the_system_s = Path::new(SYSTEM_HEADERS).join(path.to_lowercase()).exists();
    if !include.is_quoted && (is_the_system_s || !path.contains('.')) {
        return None;
    }
    let file_name = include.file_name();
    let mut names: Vec<&str> = staged.files.keys().map(String::as_str).collect();
    names.retain(|name| files::name_of(Path::new(name)).eq_ignore_ascii_case(file_name));
    let as_on_windows = resolve(folder, path).unwrap_or_default();
    prefer(&mut names, |name| staged.provided.contains(*name));
    prefer(&mut names, |name| name.eq_ignore_ascii_case(&as_on_windows));
    prefer(&mut names, |name| {
        name.to_lowercase().ends_with(&path.to_lowercase())
    });
    for above in folder.ancestors() {
        prefer(&mut names, |name| Path::new(name).starts_with(above));
    }
    prefer(&mut names, |name| name.to_lowercase().contains("include/"));
    are_alike(&names, &staged.files).then(|| names[0])
}

fn are_alike(names: &[&str], files: &Files) -> bool {
    !names.is_empty() && names.iter().all(|name| files[*name] == files[names[0]])
}

/// The name in the project that `path` leads to from `folder`, unless it leaves the project.
fn resolve(folder: &Path, path: &str) -> Option<String> {
    let mut resolved = PathBuf::from(folder);
    for part in Path::new(path).components() {
        match part {
            Component::Normal(name) => resolved.push(name),
            Component::CurDir => {}
            Component::ParentDir if resolved.pop() => {}
            _ => return None,
        }
    }
    Some(resolved.display().to_string())
}

fn with_include_replaced(code: &[u8], old: &str, new: &str) -> Vec<u8> {
    let spellings = [format!("\"{old}\""), format!("<{old}>")];
    let mut replaced = Vec::with_capacity(code.len());
    for line in code.split_inclusive(|&byte| byte == b'\n') {
        let is_include =
            line.trim_ascii_start().starts_with(b"#") && memmem::find(line, b"include").is_some();
        let mut offsets = spellings
            .iter()
            .filter_map(|spelling| memmem::find(line, spelling.as_bytes()));
        match is_include.then(|| offsets.next()).flatten() {
            Some(opening) => {
                replaced.extend_from_slice(&line[..=opening]);
                replaced.extend_from_slice(new.as_bytes());
                replaced.extend_from_slice(&line[opening + 1 + old.len()..]);
            }
            None => replaced.extend_from_slice(line),
        }
    }
    replaced
}

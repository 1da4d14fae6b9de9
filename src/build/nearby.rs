//! The headers that a contestant's lone file includes from round it, as with `"../lib/debug.h"`.
//!
//! They are copied into the build, in folders like their own. The compiler itself can read nothing there.

use std::collections::{BTreeMap, HashSet};
use std::path::{Component, Path, PathBuf};

use memchr::memmem;

use super::Source;
use super::analysis::{self, Analyser};
use super::language::{Language, Languages};
use super::read::{self, Files};
use super::renaming::RenamedFolder;
use crate::support::files;

/// All is laid out below this folder, where no `#include <…>` finds it.
const TOP: &str = "judge-nearby/";
const MOST_HEADERS: usize = 500;

/// Which headers a source may take.
#[derive(Debug, Clone, Default)]
pub struct NearbyHeaders {
    /// Files and folders of the problem. One that holds the source itself is its author's own.
    pub closed: Vec<PathBuf>,
}

/// The headers, under their names in the build.
pub struct Layout {
    pub headers: Files,
    /// Where the source goes. It ends in a slash.
    pub source_folder: String,
    pub renamed_folders: Vec<RenamedFolder>,
}

/// What following a source's includes has come to.
#[derive(Default)]
struct Found {
    /// Where each include leads, whether or not a header is there.
    paths: Vec<PathBuf>,
    /// By their paths as the includes spell them, with each `..` taken out.
    headers: BTreeMap<PathBuf, Vec<u8>>,
    /// The source's.
    folder: PathBuf,
    /// The highest folder that any include passes through.
    top: PathBuf,
}

pub fn is_laid_out_here(name: &str) -> bool {
    name.starts_with(TOP)
}

/// Nothing if the source includes none, or may not.
pub fn layout_for(source: &Source, code: &[u8], language: &Language) -> Option<Layout> {
    let found = find(source, code, language).filter(|found| !found.headers.is_empty())?;
    let mut headers = Files::new();
    for (path, content) in found.headers {
        let name = files::relative(&path, &found.top);
        headers.insert(format!("{TOP}{name}"), content);
    }
    let mut source_folder = TOP.to_owned();
    let mut way_to_top = String::new();
    for part in found.folder.strip_prefix(&found.top).ok()? {
        source_folder += &format!("{}/", part.display());
        way_to_top += "../";
    }
    let renamed_folders = vec![
        RenamedFolder {
            original: String::new(),
            built_as: source_folder.clone(),
        },
        RenamedFolder {
            original: way_to_top,
            built_as: TOP.to_owned(),
        },
    ];
    Some(Layout {
        headers,
        source_folder,
        renamed_folders,
    })
}

/// Where a change could bear on the build of `source`, besides its own file.
pub fn paths_included_by(source: &Source, languages: &Languages) -> Vec<PathBuf> {
    let language = source.apparent_language(languages);
    let Some((language, code)) = language.zip(read::file(&source.path).ok()) else {
        return Vec::new();
    };
    find(source, &code, language).unwrap_or_default().paths
}

fn find(source: &Source, code: &[u8], language: &Language) -> Option<Found> {
    let rules = source.nearby_headers.as_ref()?;
    if !language.is_c_or_cpp() || source.is_folder() {
        return None;
    }
    let folder = files::parent_of(&source.path).canonicalize().ok()?;
    let mut closed = Vec::from_iter(rules.closed.iter().flat_map(|path| path.canonicalize()));
    closed.retain(|path| !folder.starts_with(path));

    let mut found = Found {
        top: folder.clone(),
        folder: folder.clone(),
        ..Found::default()
    };
    let mut seen = HashSet::new();
    let mut unread = vec![(folder.clone(), folder, quoted_includes(code, language))];
    while let Some((spelt_folder, real_folder, includes)) = unread.pop() {
        for include in includes {
            let Some((spelt, highest)) = resolve(&spelt_folder, &include) else {
                continue;
            };
            if seen.len() == MOST_HEADERS || !seen.insert(spelt.clone()) {
                continue;
            }
            let path = real_folder.join(&include);
            found.paths.push(path.clone());
            if is_provided(&include, source) {
                continue;
            }
            let Some(header) = read_header(&path, &closed, language) else {
                continue;
            };
            if found.top.starts_with(&highest) {
                found.top = highest;
            }
            unread.push((
                files::parent_of(&spelt).to_owned(),
                files::parent_of(&path).to_owned(),
                quoted_includes(&header, language),
            ));
            found.headers.insert(spelt, header);
        }
    }
    Some(found)
}

fn quoted_includes(code: &[u8], language: &Language) -> Vec<String> {
    // Most sources have none, and need not be parsed.
    let may_be_one = |line: &[u8]| memmem::find(line, b"include").is_some() && line.contains(&b'"');
    if !read::cleaned(code)
        .split(|&byte| byte == b'\n')
        .any(may_be_one)
    {
        return Vec::new();
    }
    let includes = Analyser::new().outline(language.grammar, code).includes;
    let quoted = includes.into_iter().filter(|include| include.is_quoted);
    quoted.map(|include| include.path).collect()
}

/// Where a relative include leads, and the highest folder on its way.
fn resolve(folder: &Path, include: &str) -> Option<(PathBuf, PathBuf)> {
    let mut path = folder.to_owned();
    let mut highest = folder.to_owned();
    for part in Path::new(include).components() {
        match part {
            Component::Normal(name) => path.push(name),
            Component::CurDir => {}
            Component::ParentDir if path.pop() => {}
            _ => return None,
        }
        if highest.starts_with(&path) {
            highest.clone_from(&path);
        }
    }
    Some((path, highest))
}

/// The problem's own header counts, as it will when the program is graded.
fn is_provided(include: &str, source: &Source) -> bool {
    let headers = &source.build_rules.headers;
    headers.iter().any(|header| header.ends_with(include))
}

/// Only a piece of a program is taken. So no include, and no link, can fetch an answer or a whole
/// solution.
fn read_header(path: &Path, closed: &[PathBuf], language: &Language) -> Option<Vec<u8>> {
    let real = path.canonicalize().ok()?;
    let is_source = language.extensions.contains(&files::extension_of(&real));
    let is_code = analysis::is_header(&real) || is_source;
    if !is_code || !real.is_file() || closed.iter().any(|path| real.starts_with(path)) {
        return None;
    }
    let code = read::file(&real).ok()?;
    let is_a_program = is_source && Analyser::new().outline(language.grammar, &code).has_main;
    (!is_a_program && !files::is_machine_code(&code)).then_some(code)
}

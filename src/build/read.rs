//! Reads the files that make up a program.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::{BuildError, Source};
use crate::build::language::Language;
use crate::support::error::{Context, Error, Result};
use crate::support::files;
use crate::support::quantities::{MIB, Size};
use crate::support::text;

const LARGEST_PROGRAM: Size = Size(256 * MIB);
const MOST_FILES: usize = 2000;
const HEADER_EXTENSIONS: [&str; 4] = ["h", "hpp", "hh", "hxx"];

pub type Files = BTreeMap<String, Vec<u8>>;

fn too_large(path: &Path) -> Error {
    Error::in_file(
        path,
        format!("a program may have at most {MOST_FILES} files and {LARGEST_PROGRAM}"),
    )
}

pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path).reading(path)?;
    let size = file.metadata().reading(path)?.len();
    let mut content = Vec::new();
    if size > LARGEST_PROGRAM.0
        || file
            .take(LARGEST_PROGRAM.0 + 1)
            .read_to_end(&mut content)
            .reading(path)? as u64
            > LARGEST_PROGRAM.0
    {
        return Err(too_large(path));
    }
    Ok(content)
}

/// Links inside a submission's folder are passed over: they could lead to the answers.
pub fn read_files(path: &Path, follow_links: bool) -> Result<Files, BuildError> {
    if !path.is_dir() {
        return Ok(Files::from([(
            files::name_of(path),
            read_file(path).map_err(BuildError::Unrecognised)?,
        )]));
    }
    let paths = files::descendants(path, follow_links)?;
    if paths.len() > MOST_FILES
        || paths
            .iter()
            .flat_map(|path| path.metadata())
            .map(|file| file.len())
            .sum::<u64>()
            > LARGEST_PROGRAM.0
    {
        return Err(BuildError::Unrecognised(too_large(path)));
    }
    paths
        .iter()
        .map(|file| Ok((files::relative(file, path), read_file(file)?)))
        .collect()
}

pub fn included_files(source: &Source, language: &Language) -> Result<Files, BuildError> {
    let includes = &source.build_rules.includes;
    let folder = includes
        .get(&language.id)
        .or(includes.get("default"))
        .filter(|_| !source.is_tool);
    folder.map_or(Ok(Files::new()), |folder| read_files(folder, true))
}

/// The headers beside a problem's own program, and the modules there that it names.
pub fn neighbours(source: &Source, content: &[u8]) -> Result<Files> {
    if !source.is_tool {
        return Ok(Files::new());
    }
    let is_module = |path: &Path| {
        *path != source.path
            && path.extension() == source.path.extension()
            && imports(content, path)
    };
    let siblings = files::children(files::parent_of(&source.path))?;
    let wanted = siblings
        .iter()
        .filter(|path| path.is_file() && (is_header(path) || is_module(path)));
    wanted
        .map(|path| Ok((files::name_of(path), read_file(path)?)))
        .collect()
}

pub fn is_header(path: &Path) -> bool {
    HEADER_EXTENSIONS.contains(&files::extension_of(path).as_str())
}

pub fn imports(content: &[u8], module: &Path) -> bool {
    let stem = files::stem_of(module);
    String::from_utf8_lossy(content).lines().any(|line| {
        let mut words =
            line.split(|character: char| !character.is_alphanumeric() && character != '_');
        words
            .clone()
            .any(|word| matches!(word, "import" | "require" | "mod" | "source"))
            && words.any(|word| word == stem)
    })
}

pub fn as_the_compiler_needs(content: &[u8], language: &Language) -> Vec<u8> {
    let mut clean = Vec::new();
    let _ = text::Clean::new(content).read_to_end(&mut clean);
    let declares_encoding = clean.split(|&byte| byte == b'\n').take(2).any(|line| {
        let line = String::from_utf8_lossy(line).to_lowercase();
        line.starts_with('#')
            && (line.contains("coding:") || line.contains("coding="))
            && !line.contains("utf")
    });
    if language.any_encoding || declares_encoding {
        clean
    } else {
        text::to_utf8(&clean).into_owned().into_bytes()
    }
}

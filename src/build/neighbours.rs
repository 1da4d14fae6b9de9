//! Finds the files outside a source that it needs: those beside one of a problem's own programs, and
//! the headers that a package's programs share.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::analysis::{self, Analyser, Grammar};
use super::language::Language;
use super::read::{self, Files};
use crate::support::error::Result;
use crate::support::{files, text};

/// The headers beside a problem's own program, and the modules there that it imports.
pub fn headers_and_modules(tool: &Path, content: &[u8], language: &Language) -> Result<Files> {
    let mut wanted = Vec::new();
    let mut modules = Vec::new();
    for path in files::children(files::parent_of(tool))? {
        if !path.is_file() {
            continue;
        }
        if analysis::is_header(&path) {
            wanted.push(path);
        } else if path != tool && path.extension() == tool.extension() {
            modules.push(path);
        }
    }
    if !modules.is_empty() && imports_sibling_sources(language) {
        let outline = Analyser::new().outline(language.grammar, content);
        modules.retain(|module| outline.imports_file(module));
        wanted.extend(modules);
    }

    let mut neighbours = Files::new();
    for path in wanted {
        neighbours.insert(files::name_of(&path), read::file(&path)?);
    }
    Ok(neighbours)
}

/// Adds each header that these files include in quotes but lack, from the first folder that has it.
pub fn add_shared_headers(
    files: &mut Files,
    language: &Language,
    folders: &[PathBuf],
) -> Result<()> {
    if folders.is_empty() || !language.is_c_or_cpp() {
        return Ok(());
    }
    let is_c_code = |name: &&String| {
        let path = Path::new(name);
        analysis::is_header(path) || language.extensions.contains(&files::extension_of(path))
    };
    let mut unread: Vec<String> = files.keys().filter(is_c_code).cloned().collect();
    while let Some(name) = unread.pop() {
        // It includes nothing of the kind, and is so long that parsing it would slow every command.
        if analysis::is_testlib(Path::new(&name)) {
            continue;
        }
        for include in Analyser::new()
            .outline(language.grammar, &files[&name])
            .includes
        {
            let is_wanted = (include.is_quoted || analysis::is_testlib(Path::new(&include.path)))
                && files::inner_path(&include.path).is_some()
                && !files
                    .keys()
                    .any(|own| Path::new(own).ends_with(include.file_name()));
            let mut places = folders.iter().map(|folder| folder.join(&include.path));
            if is_wanted && let Some(path) = places.find(|path| path.is_file()) {
                files.insert(include.path.clone(), read::file(&path)?);
                unread.push(include.path);
            }
        }
    }
    Ok(())
}

/// The files beside a problem's own shell script that it names. Where any other program would crash
/// for want of one, a script goes on, and may reject every output.
pub fn named_by_script(tool: &Path, script: &[u8]) -> Result<Files> {
    let script = text::decode(script).text;
    let is_in_name = |character: char| character.is_alphanumeric() || "._-".contains(character);
    let words: HashSet<&str> = script.split(|character| !is_in_name(character)).collect();
    let mut named = Files::new();
    for path in files::children(files::parent_of(tool))? {
        let name = files::name_of(&path);
        // A checker is handed its test under such names, which nothing may overwrite.
        let may_clash = matches!(files::extension_of(&path).as_str(), "" | "in" | "ans");
        if words.contains(name.as_str()) && !may_clash && path != tool && path.is_file() {
            named.insert(name, read::file(&path)?);
        }
    }
    Ok(named)
}

/// The imports of the other languages name headers or packages, so Go's `"sort"` is not `sort.go`.
fn imports_sibling_sources(language: &Language) -> bool {
    !matches!(
        language.grammar,
        Some(Grammar::C | Grammar::Cpp | Grammar::Go | Grammar::Java)
    )
}
